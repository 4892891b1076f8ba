-- AlterTable
ALTER TABLE "attempts" ADD COLUMN     "ordinal" BIGSERIAL NOT NULL;

-- CreateTable
CREATE TABLE "endpoint_versions" (
    "id" BIGSERIAL NOT NULL,
    "after_position" BIGINT NOT NULL,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,
    "off_since" TIMESTAMPTZ(3),
    "endpoint_serial" INTEGER NOT NULL,
    "all_groups" BOOLEAN NOT NULL,
    "events" TEXT[],
    "group_ids" BIGINT[],

    CONSTRAINT "endpoint_versions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "group_tenures" (
    "id" BIGSERIAL NOT NULL,
    "group_id" BIGINT NOT NULL,
    "after_position" BIGINT NOT NULL,
    "began_at" TIMESTAMPTZ(3) NOT NULL,
    "through_position" BIGINT,
    "ended_at" TIMESTAMPTZ(3),
    "user_id" TEXT NOT NULL,

    CONSTRAINT "group_tenures_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "roll_up_progress" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "events_counted" BIGINT NOT NULL DEFAULT 0,
    "attempts_counted" BIGINT NOT NULL DEFAULT 0,
    "attempts_settled" BIGINT NOT NULL DEFAULT 0,
    "attempts_issued" BIGINT NOT NULL DEFAULT 0,
    "writers" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "roll_up_progress_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "attempt_counts" (
    "group_id" BIGINT NOT NULL,
    "starts_at" TIMESTAMPTZ(0) NOT NULL,
    "endpoint_serial" INTEGER NOT NULL,
    "width" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,
    "bin" SMALLINT NOT NULL,

    CONSTRAINT "attempt_counts_pkey" PRIMARY KEY ("endpoint_serial","group_id","width","starts_at","bin")
);

-- CreateTable
CREATE TABLE "event_totals" (
    "group_id" BIGINT NOT NULL,
    "counts" BIGINT[],

    CONSTRAINT "event_totals_pkey" PRIMARY KEY ("group_id")
);

-- CreateTable
CREATE TABLE "event_marks" (
    "group_id" BIGINT NOT NULL,
    "starts_at" TIMESTAMPTZ(0) NOT NULL,
    "width" INTEGER NOT NULL,
    "counts" BIGINT[],

    CONSTRAINT "event_marks_pkey" PRIMARY KEY ("group_id","width","starts_at")
);

-- CreateIndex
CREATE INDEX "endpoint_versions_endpoint_serial_after_position_id_idx" ON "endpoint_versions"("endpoint_serial", "after_position", "id");

-- CreateIndex
CREATE INDEX "group_tenures_user_id_group_id_idx" ON "group_tenures"("user_id", "group_id");

-- CreateIndex
CREATE INDEX "attempt_counts_width_starts_at_idx" ON "attempt_counts"("width", "starts_at");

-- CreateIndex
CREATE INDEX "event_marks_width_starts_at_idx" ON "event_marks"("width", "starts_at");

-- CreateIndex
CREATE INDEX "attempts_ordinal_idx" ON "attempts" USING BRIN ("ordinal");
-- Prisma's schema can't state what follows.
-- A roll-up reads whole ranges, so small ones keep it from reading counted attempts again.
ALTER INDEX "attempts_ordinal_idx" SET (pages_per_range = 32);
REINDEX INDEX "attempts_ordinal_idx";
ALTER TABLE "event_totals" SET (fillfactor = 50);
INSERT INTO "roll_up_progress" DEFAULT VALUES;

CREATE FUNCTION keep_endpoint_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO endpoint_versions (endpoint_serial, after_position, changed_at, events, all_groups, group_ids, off_since)
  SELECT NEW.serial, journal_position, clock_timestamp(), NEW.events, NEW.all_groups, NEW.group_ids, NEW.off_since
  FROM installation;
  RETURN NULL;
END $$;

CREATE FUNCTION keep_group_tenure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    INSERT INTO group_tenures (user_id, group_id, after_position, began_at)
    SELECT NEW.user_id, NEW.group_id, journal_position, clock_timestamp() FROM installation;
  ELSE
    UPDATE group_tenures SET through_position = journal_position, ended_at = clock_timestamp() FROM installation
    WHERE user_id = OLD.user_id AND group_id = OLD.group_id AND ended_at IS NULL;
  END IF;
  RETURN NULL;
END $$;

-- Deferred, so that the journal's position is read as near as can be to the moment when publishing sees the change.
CREATE CONSTRAINT TRIGGER keep_version AFTER INSERT OR UPDATE OF events, all_groups, group_ids, off_since ON "endpoints"
  INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION keep_endpoint_version();
CREATE CONSTRAINT TRIGGER keep_tenure AFTER INSERT OR DELETE ON "group_admins"
  INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION keep_group_tenure();

INSERT INTO endpoint_versions (endpoint_serial, after_position, changed_at, events, all_groups, group_ids, off_since)
SELECT serial, coalesce((SELECT max(position) FROM events WHERE stored_at < p.created_at), 0), created_at,
  events, all_groups, group_ids, off_since
FROM endpoints p;
INSERT INTO group_tenures (user_id, group_id, after_position, began_at) SELECT user_id, group_id, 0, now() FROM group_admins;

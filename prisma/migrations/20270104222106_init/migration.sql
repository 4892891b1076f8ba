-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('operator', 'admin');

-- CreateEnum
CREATE TYPE "KeyScope" AS ENUM ('full', 'publish');

-- CreateEnum
CREATE TYPE "EndpointStatus" AS ENUM ('enabled', 'paused', 'disabled');

-- CreateEnum
CREATE TYPE "EndpointKind" AS ENUM ('webhook', 'inbox');

-- CreateTable
CREATE TABLE "users" (
    "id" TEXT NOT NULL,
    "email" TEXT,
    "name" TEXT,
    "role" "Role" NOT NULL,
    "password_hash" TEXT,
    "session_version" INTEGER NOT NULL DEFAULT 0,
    "locale" TEXT NOT NULL DEFAULT 'en',
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "account_tokens" (
    "hash" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "account_tokens_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "api_keys" (
    "id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "scope" "KeyScope" NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "groups" (
    "id" BIGINT NOT NULL,
    "title" TEXT,
    "pruned_through" BIGINT NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "groups_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "group_admins" (
    "group_id" BIGINT NOT NULL,
    "user_id" TEXT NOT NULL,

    CONSTRAINT "group_admins_pkey" PRIMARY KEY ("group_id","user_id")
);

-- CreateTable
CREATE TABLE "audit_entries" (
    "id" BIGSERIAL NOT NULL,
    "actor_id" TEXT NOT NULL,
    "actor_name" TEXT NOT NULL,
    "key_id" TEXT,
    "action" TEXT NOT NULL,
    "target_id" TEXT NOT NULL,
    "detail" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "events" (
    "position" BIGINT NOT NULL,
    "nonce" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "stored_at" TIMESTAMPTZ(3) NOT NULL,
    "group_id" BIGINT,
    "user_id" BIGINT,
    "type" TEXT NOT NULL,
    "idempotency_key" TEXT,
    "data" TEXT NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("position")
);

-- CreateTable
CREATE TABLE "waiting_deliveries" (
    "position" BIGINT NOT NULL,
    "due_at" TIMESTAMPTZ(6) NOT NULL,
    "queued_at" TIMESTAMPTZ(3) NOT NULL,
    "endpoint_serial" INTEGER NOT NULL,
    "size" INTEGER NOT NULL,
    "attempt_count" INTEGER NOT NULL DEFAULT 0,
    "round_attempts" SMALLINT NOT NULL DEFAULT 0,
    "stage" SMALLINT NOT NULL,
    "group_id" BIGINT,
    "lease" BIGINT,
    "failing_since" TIMESTAMPTZ(3),
    "type" TEXT NOT NULL,

    CONSTRAINT "waiting_deliveries_pkey" PRIMARY KEY ("endpoint_serial","position")
);

-- CreateTable
CREATE TABLE "finished_deliveries" (
    "position" BIGINT NOT NULL,
    "finished_at" TIMESTAMPTZ(3) NOT NULL,
    "endpoint_serial" INTEGER NOT NULL,
    "attempt_count" INTEGER NOT NULL,
    "group_id" BIGINT,
    "type" TEXT NOT NULL,
    "status" TEXT NOT NULL,

    CONSTRAINT "finished_deliveries_pkey" PRIMARY KEY ("position","endpoint_serial")
);

-- CreateTable
CREATE TABLE "attempts" (
    "position" BIGINT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "endpoint_serial" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "duration_ms" INTEGER NOT NULL,
    "status_code" SMALLINT,
    "engine" TEXT NOT NULL,
    "error" TEXT,
    "error_detail" TEXT,
    "url" TEXT,
    "address" TEXT,
    "request_record" TEXT,
    "response_headers" TEXT,
    "response_body" TEXT,

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("position","endpoint_serial","number")
);

-- CreateTable
CREATE TABLE "endpoints" (
    "id" TEXT NOT NULL,
    "serial" SERIAL NOT NULL,
    "owner_id" TEXT,
    "kind" "EndpointKind" NOT NULL DEFAULT 'webhook',
    "url" TEXT,
    "description" TEXT,
    "events" TEXT[],
    "all_groups" BOOLEAN NOT NULL,
    "group_ids" BIGINT[],
    "secret" TEXT NOT NULL,
    "next_secret" TEXT,
    "next_secret_at" TIMESTAMPTZ(3),
    "credentials" TEXT,
    "header_names" TEXT[],
    "rate_limit" DOUBLE PRECISION,
    "status" "EndpointStatus" NOT NULL DEFAULT 'enabled',
    "off_since" TIMESTAMPTZ(3),
    "backlog_cancelled_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "endpoints_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "endpoint_gates" (
    "endpoint_serial" INTEGER NOT NULL,
    "claims" BIGINT NOT NULL DEFAULT 0,
    "opens_at" TIMESTAMPTZ(6) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "endpoint_gates_pkey" PRIMARY KEY ("endpoint_serial")
);

-- CreateTable
CREATE TABLE "endpoint_health" (
    "endpoint_serial" INTEGER NOT NULL,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "exhausted" BOOLEAN NOT NULL DEFAULT false,
    "failing_since" TIMESTAMPTZ(3),
    "last_success_at" TIMESTAMPTZ(3),
    "last_attempt_at" TIMESTAMPTZ(3),
    "last_status_code" SMALLINT,
    "last_error" TEXT,
    "alarm" TEXT,

    CONSTRAINT "endpoint_health_pkey" PRIMARY KEY ("endpoint_serial")
);

-- CreateTable
CREATE TABLE "notices" (
    "id" BIGSERIAL NOT NULL,
    "owner_id" TEXT NOT NULL,
    "endpoint_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "status_code" SMALLINT,
    "error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notices_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "installation" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "key_fingerprint" TEXT NOT NULL,
    "journal_position" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "jobs" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "owner_id" TEXT NOT NULL,
    "params" JSONB NOT NULL,
    "cursor" TEXT,
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "sliced_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "jobs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "throttles" (
    "key" TEXT NOT NULL,
    "uses" INTEGER NOT NULL,
    "resets_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "throttles_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

-- CreateIndex
CREATE INDEX "users_role_idx" ON "users"("role");

-- CreateIndex
CREATE INDEX "account_tokens_user_id_idx" ON "account_tokens"("user_id");

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

-- CreateIndex
CREATE INDEX "api_keys_user_id_idx" ON "api_keys"("user_id");

-- CreateIndex
CREATE INDEX "group_admins_user_id_group_id_idx" ON "group_admins"("user_id", "group_id");

-- CreateIndex
CREATE INDEX "audit_entries_actor_id_id_idx" ON "audit_entries"("actor_id", "id");

-- CreateIndex
CREATE INDEX "events_group_id_position_idx" ON "events"("group_id", "position");

-- CreateIndex
CREATE INDEX "events_user_id_position_idx" ON "events"("user_id", "position");

-- CreateIndex
CREATE UNIQUE INDEX "events_group_id_idempotency_key_key" ON "events"("group_id", "idempotency_key") WHERE (idempotency_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "finished_deliveries_endpoint_serial_position_idx" ON "finished_deliveries"("endpoint_serial", "position");

-- CreateIndex
CREATE INDEX "finished_deliveries_endpoint_serial_status_position_idx" ON "finished_deliveries"("endpoint_serial", "status", "position") WHERE (status <> 'succeeded');

-- CreateIndex
CREATE UNIQUE INDEX "endpoints_serial_key" ON "endpoints"("serial");

-- CreateIndex
CREATE INDEX "endpoints_owner_id_idx" ON "endpoints"("owner_id");

-- CreateIndex
CREATE INDEX "notices_owner_id_id_idx" ON "notices"("owner_id", "id");

-- CreateIndex
CREATE INDEX "notices_endpoint_id_idx" ON "notices"("endpoint_id");

-- CreateIndex
CREATE INDEX "jobs_finished_at_sliced_at_idx" ON "jobs"("finished_at", "sliced_at");

-- AddForeignKey
ALTER TABLE "account_tokens" ADD CONSTRAINT "account_tokens_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_admins" ADD CONSTRAINT "group_admins_group_id_fkey" FOREIGN KEY ("group_id") REFERENCES "groups"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_admins" ADD CONSTRAINT "group_admins_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "endpoints" ADD CONSTRAINT "endpoints_owner_id_fkey" FOREIGN KEY ("owner_id") REFERENCES "users"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "endpoint_gates" ADD CONSTRAINT "endpoint_gates_endpoint_serial_fkey" FOREIGN KEY ("endpoint_serial") REFERENCES "endpoints"("serial") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "endpoint_health" ADD CONSTRAINT "endpoint_health_endpoint_serial_fkey" FOREIGN KEY ("endpoint_serial") REFERENCES "endpoints"("serial") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "notices" ADD CONSTRAINT "notices_owner_id_fkey" FOREIGN KEY ("owner_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "notices" ADD CONSTRAINT "notices_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Prisma's schema can't state an index on an expression, or storage parameters.
-- See `inLane` in lib/queue/stage.ts.
CREATE INDEX "waiting_deliveries_lane_idx" ON "waiting_deliveries"(("endpoint_serial" * 4::bigint + "stage"), "due_at", "position")
  WHERE "endpoint_serial" * 4::bigint + "stage" IS NOT NULL;
-- Truncating takes an exclusive lock, which would stall delivery each time the queue empties.
ALTER TABLE "waiting_deliveries" SET (vacuum_truncate = false);
-- These rows are rewritten constantly, and spare room lets that happen in place.
ALTER TABLE "endpoint_gates" SET (fillfactor = 50);
ALTER TABLE "endpoint_health" SET (fillfactor = 50);

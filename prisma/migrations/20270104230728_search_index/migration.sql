-- CreateTable
CREATE TABLE "search_segments" (
    "first_position" BIGINT NOT NULL,
    "last_position" BIGINT NOT NULL,
    "types" TEXT[],
    "height" INTEGER NOT NULL,
    "width" INTEGER NOT NULL,
    "bits" BYTEA NOT NULL,

    CONSTRAINT "search_segments_pkey" PRIMARY KEY ("first_position")
);

-- Uncompressed, so that `substring` reads only the part that it asks for.
ALTER TABLE "search_segments" ALTER COLUMN "bits" SET STORAGE EXTERNAL;

-- AlterEnum
-- This migration adds more than one value to an enum.
-- With PostgreSQL versions 11 and earlier, this is not possible
-- in a single migration. This can be worked around by creating
-- multiple migrations, each migration adding only one value to
-- the enum.


ALTER TYPE "EndpointKind" ADD VALUE 'slack';
ALTER TYPE "EndpointKind" ADD VALUE 'discord';
ALTER TYPE "EndpointKind" ADD VALUE 'telegram';

-- AlterTable
ALTER TABLE "finished_deliveries" ADD COLUMN     "unannounced" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "endpoints" ADD COLUMN     "chat_chosen_by" BIGINT,
ADD COLUMN     "chat_id" BIGINT,
ADD COLUMN     "raid_threshold" INTEGER NOT NULL DEFAULT 20,
ADD COLUMN     "raid_window_seconds" INTEGER NOT NULL DEFAULT 60,
ADD COLUMN     "raids_only" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "endpoint_gates" ADD COLUMN     "watch" TEXT;

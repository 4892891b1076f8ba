-- AlterTable
ALTER TABLE "users" ADD COLUMN     "last_notice_read" BIGINT NOT NULL DEFAULT 0,
ADD COLUMN     "locale_known" BOOLEAN NOT NULL DEFAULT false;

-- CreateEnum
CREATE TYPE "BotStanding" AS ENUM ('admin', 'member', 'absent');

-- AlterTable
ALTER TABLE "group_admins" ADD COLUMN     "from_telegram" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "endpoints" ADD COLUMN     "former_group_ids" BIGINT[] DEFAULT ARRAY[]::BIGINT[];

-- CreateTable
CREATE TABLE "telegram_bots" (
    "id" BIGINT NOT NULL,
    "username" TEXT,
    "problem" TEXT,
    "poller" TEXT,
    "lease_ends_at" TIMESTAMPTZ(3),
    "caught_up_at" TIMESTAMPTZ(3),

    CONSTRAINT "telegram_bots_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "telegram_updates" (
    "bot_id" BIGINT NOT NULL,
    "update_id" BIGINT NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "telegram_updates_pkey" PRIMARY KEY ("bot_id","update_id")
);

-- CreateTable
CREATE TABLE "telegram_bans" (
    "key" TEXT NOT NULL,
    "chat_id" BIGINT NOT NULL,
    "member_id" BIGINT NOT NULL,
    "update_id" BIGINT NOT NULL,
    "happened_at" TIMESTAMPTZ(3) NOT NULL,
    "data" TEXT,
    "due_at" TIMESTAMPTZ(3),
    "received_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "telegram_bans_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "telegram_chats" (
    "id" BIGINT NOT NULL,
    "title" TEXT NOT NULL,
    "is_channel" BOOLEAN NOT NULL,
    "standing" "BotStanding" NOT NULL,
    "admin_ids" BIGINT[],
    "check_at" TIMESTAMPTZ(3),

    CONSTRAINT "telegram_chats_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "telegram_links" (
    "user_id" TEXT NOT NULL,
    "telegram_id" BIGINT NOT NULL,
    "name" TEXT NOT NULL,
    "username" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "telegram_links_pkey" PRIMARY KEY ("user_id")
);

-- CreateTable
CREATE TABLE "group_moves" (
    "former_id" BIGINT NOT NULL,
    "current_id" BIGINT NOT NULL,

    CONSTRAINT "group_moves_pkey" PRIMARY KEY ("former_id")
);

-- CreateIndex
CREATE INDEX "telegram_updates_received_at_idx" ON "telegram_updates"("received_at");

-- CreateIndex
CREATE INDEX "telegram_bans_chat_id_member_id_idx" ON "telegram_bans"("chat_id", "member_id");

-- CreateIndex
CREATE INDEX "telegram_bans_due_at_received_at_idx" ON "telegram_bans"("due_at", "received_at");

-- CreateIndex
CREATE INDEX "telegram_chats_check_at_idx" ON "telegram_chats"("check_at");

-- CreateIndex
CREATE INDEX "telegram_chats_admin_ids_idx" ON "telegram_chats" USING GIN ("admin_ids");

-- CreateIndex
CREATE UNIQUE INDEX "telegram_links_telegram_id_key" ON "telegram_links"("telegram_id");

-- CreateIndex
CREATE UNIQUE INDEX "group_moves_current_id_key" ON "group_moves"("current_id");

-- AddForeignKey
ALTER TABLE "telegram_links" ADD CONSTRAINT "telegram_links_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "group_moves" ADD CONSTRAINT "group_moves_former_id_fkey" FOREIGN KEY ("former_id") REFERENCES "groups"("id") ON DELETE CASCADE ON UPDATE CASCADE;

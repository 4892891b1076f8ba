-- CreateTable
CREATE TABLE "pending_runs" (
    "key" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "pending_runs_pkey" PRIMARY KEY ("key")
);

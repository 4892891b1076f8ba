/** Under plain `next start`, settings are checked and the scheduler is started now, not at the first request. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME !== "nodejs") return;
  const { openAtStart } = await import("./app/_server/open");
  await openAtStart();
}

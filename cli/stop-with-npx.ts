/** npx runs a command through a shell, which dies of a SIGTERM without passing it on. The command must not outlive it. */
export function stopWithNpx(): void {
  if (process.env.npm_lifecycle_event !== "npx") return;
  const shell = process.ppid;
  setInterval(() => process.ppid !== shell && process.kill(process.pid, "SIGTERM"), 250).unref();
}

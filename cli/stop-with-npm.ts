/**
 * npx runs a command through a shell, which dies of a SIGTERM without passing it on. The command must not outlive it.
 * The start scripts `exec` instead, but written so that they also run on Windows, they can't take flags as the demo's must.
 */
export function stopWithNpm(): void {
  if (!["npx", "demo"].includes(process.env.npm_lifecycle_event ?? "")) return;
  const shell = process.ppid;
  setInterval(() => process.ppid !== shell && process.kill(process.pid, "SIGTERM"), 250).unref();
}

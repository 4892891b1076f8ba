import { useSyncExternalStore } from "react";

const TICK_MS = 5000;

// One timer serves every subscriber, however long the list on screen.
const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;
let now = 0;

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  timer ??= setInterval(() => {
    for (const notify of listeners) notify();
  }, TICK_MS);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}

// React needs the same answer from back-to-back reads, so this moves at most once a second.
function readNow(): number {
  if (Math.abs(Date.now() - now) >= 1000) now = Date.now();
  return now;
}

/** The current time in milliseconds, or null on the server and during hydration. */
export function useNow(): number | null {
  return useSyncExternalStore(subscribe, readNow, () => null);
}

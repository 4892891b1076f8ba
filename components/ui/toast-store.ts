import type { Tone } from "./tone";

const MAX_SHOWN = 3;

export interface Toast {
  id: number;
  tone: Tone;
  message: string;
}

interface ToastState {
  toasts: readonly Toast[];
  /** Mounted regions, oldest first. The last is the topmost, and shows the toasts. */
  regions: readonly string[];
}

const listeners = new Set<() => void>();
let state: ToastState = { toasts: [], regions: [] };
let nextId = 0;

function update(change: Partial<ToastState>): void {
  state = { ...state, ...change };
  for (const notify of listeners) notify();
}

function show(tone: Tone, message: string): void {
  const others = state.toasts.filter((shown) => shown.message !== message);
  update({ toasts: [...others, { id: nextId++, tone, message }].slice(-MAX_SHOWN) });
}

export const toast = {
  info: (message: string): void => show("info", message),
  success: (message: string): void => show("success", message),
  error: (message: string): void => show("danger", message),
};

export function dismissToast(id: number): void {
  update({ toasts: state.toasts.filter((shown) => shown.id !== id) });
}

export function registerToastRegion(id: string): () => void {
  update({ regions: [...state.regions, id] });
  return () => update({ regions: state.regions.filter((region) => region !== id) });
}

export function subscribeToToasts(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function readToastState(): ToastState {
  return state;
}

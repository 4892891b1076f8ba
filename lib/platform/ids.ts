import { randomInt } from "node:crypto";

export interface EventKey {
  position: number;
  nonce: number;
}

export interface DeliveryKey extends EventKey {
  serial: number;
}

function digits(value: number, length: number): string {
  return value.toString(32).padStart(length, "0").toUpperCase();
}

/** `randomInt` draws from a cached pool, so this costs no system call. */
export function randomNonce(): number {
  return randomInt(2 ** 48 - 1);
}

/** These sort by age. */
export function newId(prefix: "usr" | "key" | "ep" | "job"): string {
  return `${prefix}_${digits(Date.now(), 9)}${digits(randomNonce(), 10)}`;
}

/** An id as it was typed, in the form that can be looked up. */
export function cleanId(typed: string): string {
  const [, prefix = "", rest = ""] = /^([a-z]+_)([0-9a-v]+)$/i.exec(typed.trim()) ?? [];
  return prefix.toLowerCase() + rest.toUpperCase();
}

// Event and delivery ids spell their rows' primary keys, which saves an index on each of the busiest tables.
// The nonce keeps them unique across installations and restored backups, as receivers deduplicate on them.

export function eventId({ nonce, position }: EventKey): string {
  return `evt_${digits(nonce, 10)}${digits(position, 10)}`;
}

export function deliveryId({ nonce, position, serial }: DeliveryKey): string {
  return `dlv_${digits(nonce, 10)}${digits(position, 10)}${digits(serial, 6)}`;
}

export function parseEventId(typed: string): EventKey | undefined {
  const [, nonce, position] = /^evt_(.{10})(.{10})$/.exec(cleanId(typed)) ?? [];
  if (!nonce || !position) return undefined;
  return { nonce: Number.parseInt(nonce, 32), position: Number.parseInt(position, 32) };
}

export function parseDeliveryId(typed: string): DeliveryKey | undefined {
  const [, event, serial] = /^dlv_(.{20})(.{6})$/.exec(cleanId(typed)) ?? [];
  const key = parseEventId(`evt_${event}`);
  return key && serial ? { ...key, serial: Number.parseInt(serial, 32) } : undefined;
}

export const EVENT_TYPES = [
  "spam.detected",
  "message.suspicious",
  "user.banned",
  "user.kicked",
  "user.muted",
  "user.joined",
  "user.left",
] as const;

export type EventType = (typeof EVENT_TYPES)[number];

export const DELIVERY_TYPES = [...EVENT_TYPES, "ping"] as const;

export type DeliveryType = (typeof DELIVERY_TYPES)[number];

/** `data` arrives exactly as it was published, so an id is a string if its publisher wrote one. */
export type TelegramId = number | string;

export interface Member {
  id: TelegramId;
  username?: string | null;
  first_name?: string | null;
  last_name?: string | null;
  is_bot?: boolean | null;
}

export interface Message {
  id: TelegramId;
  text?: string | null;
}

export interface Decision {
  /** From 0 to 1. */
  score?: number | null;
  reason?: string | null;
  action?: string | null;
}

interface MemberData {
  user: Member;
  /** Present on samples. */
  test?: true;
}

export interface DetectionData extends MemberData {
  message: Message;
  decision: Decision;
}

export interface MembershipData extends MemberData {
  actor?: Member | null;
}

export interface PunishmentData extends MembershipData {
  reason?: string | null;
  /** RFC 3339; absent when permanent. */
  until?: string | null;
  /** Present when a verdict led to the punishment. */
  message?: Pick<Message, "id">;
}

export interface EventData {
  "spam.detected": DetectionData;
  "message.suspicious": DetectionData & { decision: { score: number } };
  "user.banned": PunishmentData;
  "user.kicked": PunishmentData;
  "user.muted": PunishmentData;
  "user.joined": MembershipData;
  "user.left": MembershipData;
}

export interface PingData {
  test: true;
  message: string;
}

/** The body of a delivery. */
export type WebhookEvent =
  | {
      [Type in EventType]: { id: string; type: Type; created_at: string; group_id: number; data: EventData[Type] };
    }[EventType]
  | { id: string; type: "ping"; created_at: string; data: PingData };

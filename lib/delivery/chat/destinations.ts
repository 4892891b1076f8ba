import type { ChatKind } from "@/lib/endpoints/kinds";
import type { Destination } from "./destination";
import { discord } from "./discord";
import { slack } from "./slack";
import { telegram } from "./telegram";

export const DESTINATIONS: Record<ChatKind, Destination> = { slack, discord, telegram };

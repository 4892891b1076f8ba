import type { z } from "zod";
import { invalidField } from "@/lib/platform/errors";
import type { Endpoint } from "@/lib/platform/generated/client";
import { text } from "@/lib/platform/text";
import { isChat, RAID_SIGNS } from "./kinds";
import type { endpointChange } from "./schemas";

type Given = z.infer<typeof endpointChange>;
type RaidColumns = Partial<Pick<Endpoint, "raidsOnly" | "raidThreshold" | "raidWindowSeconds">>;

const RAID_FIELDS = ["raids_only", "raid_threshold", "raid_window_seconds"] as const;

/** Refuses fields that the kind has no use for, and gives the columns for raids. */
export function checkChatFields(endpoint: Pick<Endpoint, "kind" | "events" | "raidsOnly">, given: Given): RaidColumns {
  if (given.chat_id && endpoint.kind !== "telegram") {
    throw invalidField(
      "chat_id",
      text("Only a Telegram endpoint has this.", "Hanya titik akhir Telegram mempunyai ini."),
    );
  }
  if (!isChat(endpoint.kind)) {
    const field = RAID_FIELDS.find((name) => given[name]);
    if (!field) return {};
    throw invalidField(
      field,
      text(
        "Only a Slack, Discord or Telegram endpoint has this. A signed webhook gets every event.",
        "Hanya titik akhir Slack, Discord atau Telegram mempunyai ini. Webhook bertandatangan menerima setiap peristiwa.",
      ),
    );
  }
  if (Object.keys(given.headers ?? {}).length > 0) {
    throw invalidField("headers", text("A chat takes no custom headers.", "Sembang tidak menerima pengepala tersuai."));
  }
  const raidsOnly = given.raids_only ?? endpoint.raidsOnly;
  if (raidsOnly && !(given.events ?? endpoint.events).some((type) => RAID_SIGNS.includes(type))) {
    throw invalidField(
      "events",
      text(
        `A raid is counted from ${RAID_SIGNS.join(", ")}. Choose at least one of them.`,
        `Serbuan dikira daripada ${RAID_SIGNS.join(", ")}. Pilih sekurang-kurangnya satu daripadanya.`,
      ),
    );
  }
  return {
    raidsOnly,
    raidThreshold: given.raid_threshold ?? undefined,
    raidWindowSeconds: given.raid_window_seconds ?? undefined,
  };
}

// Asks Telegram who each chat's admins are: when something has changed there, and hourly in case an update was missed.
import { setTimeout as sleep } from "node:timers/promises";
import { botApi, botRefusal } from "@/lib/outbound/bot-api";
import { type Queryable, sql } from "@/lib/platform/database";
import { perService, type Service } from "@/lib/platform/service";
import { followAdminList } from "./access";
import { setStanding } from "./chats";
import { moveGroup } from "./move-group";

const RECHECK_MS = 3_600_000;
const OUTAGE_REST_MS = 30_000;
/** How long a round of upkeep waits for Telegram before the other chores get their turn. */
const PATIENCE_MS = 50;

interface Check {
  id: number;
  isChannel: boolean;
  /** When the lease on this check ends. */
  checkAt: Date;
}

type Finding = { adminIds: number[] } | { movedTo: number } | "absent";

/** Throws if Telegram gave no answer about the chat. */
async function ask(service: Service, id: number): Promise<Finding> {
  try {
    return { adminIds: (await botApi(service).getChatAdministrators(id)).map(({ user }) => user.id) };
  } catch (error) {
    const { error_code: code, description = "", parameters } = botRefusal(error) ?? {};
    if (parameters?.migrate_to_chat_id) return { movedTo: parameters.migrate_to_chat_id };
    if (code === 403 || (code === 400 && /chat not found/i.test(description))) return "absent";
    // The bot is there, but may not see the list.
    if (code === 400) return { adminIds: [] };
    throw error;
  }
}

async function apply(tx: Queryable, { id, isChannel, checkAt }: Check, finding: Finding, botId: number): Promise<void> {
  // An update that came meanwhile has asked for another check, and may know better than this answer.
  const nextCheck = new Date(Date.now() + RECHECK_MS);
  const { count } = await tx.telegramChat.updateMany({ where: { id, checkAt }, data: { checkAt: nextCheck } });
  if (count === 0) return;
  if (finding === "absent") return setStanding(tx, id, "absent");
  if ("movedTo" in finding) return moveGroup(tx, id, finding.movedTo);
  const { adminIds } = finding;
  const standing = adminIds.includes(botId) ? "admin" : "member";
  await tx.telegramChat.update({ where: { id }, data: { adminIds, standing } });
  if (!isChannel) await followAdminList(tx, id, adminIds);
}

async function claimCheck({ db, settings }: Service): Promise<Check | undefined> {
  const [check] = await db.$queryRaw<Check[]>(sql`
    UPDATE telegram_chats SET check_at = now() + ${settings.timeoutMs + OUTAGE_REST_MS}::int * interval '1 ms'
    WHERE id = (SELECT id FROM telegram_chats WHERE check_at <= now() ORDER BY check_at LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING id::float8, is_channel AS "isChannel", check_at AS "checkAt"`);
  return check;
}

const checker = perService("admin check", () => ({ running: undefined as Promise<void> | undefined, restsUntil: 0 }));

/** The chore. A check that is cut short is made again when its lease ends, so none has to outlive its round. */
export async function checkAdmins(service: Service): Promise<boolean> {
  const { db, log, settings } = service;
  const [state, botId] = [checker(service), settings.telegram?.botId];
  if (botId === undefined || Date.now() < state.restsUntil) return false;
  if (!state.running) {
    const check = await claimCheck(service);
    if (!check) return false;
    state.running = ask(service, check.id)
      .then((finding) => db.$transaction((tx) => apply(tx, check, finding, botId)))
      .catch((error: unknown) => {
        const seconds = botRefusal(error)?.parameters.retry_after;
        state.restsUntil = Date.now() + (seconds ? seconds * 1000 : OUTAGE_REST_MS);
        log.warn({ err: error, chat: check.id }, "A chat's admins could not be checked");
      })
      .finally(() => {
        state.running = undefined;
      });
  }
  await Promise.race([state.running, sleep(PATIENCE_MS)]);
  return true;
}

import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Caller } from "@/lib/accounts/access";
import { publishEvents, publishVerdicts } from "@/lib/events/publish";
import { toDocument } from "@/lib/platform/raw-json";
import type { Service } from "@/lib/platform/service";
import type { EventType, Member } from "@/lib/protocol/events";
import { chance, DOUBTFUL, GROUPS, GUARD_BOT, MODERATOR, newMember, newSpammer, pick, SPAM } from "./made-up";

/** One group, as a moderation engine would report on it. */
interface Stage {
  event(type: EventType, data: object): Promise<unknown>;
  verdict(user: Member, said: { text: string; reason: string }, decision: object, more?: object): Promise<unknown>;
  wait(leastSeconds: number, mostSeconds: number): Promise<void>;
}

type Story = (stage: Stage) => Promise<void>;

const inHours = (hours: number): string => new Date(Date.now() + hours * 3_600_000).toISOString();
const score = (least: number, most: number): number => randomInt(least, most + 1) / 100;

const newcomer: Story = async (stage) => {
  const user = newMember();
  await stage.event("user.joined", { user });
  if (!chance(0.25)) return;
  await stage.wait(20, 120);
  await stage.event("user.left", { user });
};

async function spam(stage: Stage, said: (typeof SPAM)[number], action: string): Promise<void> {
  const user = newSpammer();
  await stage.event("user.joined", { user });
  await stage.wait(2, 8);
  if (chance(0.3)) {
    await stage.verdict(user, pick(DOUBTFUL), { score: score(55, 75) }, { mode: "monitor" });
    await stage.wait(2, 8);
  }
  const until = action === "mute" ? inHours(24) : undefined;
  await stage.verdict(user, said, { score: score(86, 99), action }, { actor: GUARD_BOT, until });
}

const spammer: Story = (stage) => spam(stage, pick(SPAM), pick(["ban", "ban", "ban", "kick", "mute", "delete"]));

const promoter: Story = async (stage) => {
  const [user, said] = [newMember(), pick(DOUBTFUL)];
  await stage.verdict(user, said, { score: score(45, 70) }, { mode: "monitor" });
  if (!chance(0.3)) return;
  await stage.wait(5, 20);
  await stage.event("user.muted", { user, actor: MODERATOR, reason: said.reason, until: inHours(1) });
};

const raid: Story = async (stage) => {
  const said = pick(SPAM);
  const raiders = Array.from({ length: randomInt(12, 25) }, () =>
    stage.wait(0, 3).then(() => spam(stage, said, "ban")),
  );
  await Promise.all(raiders);
};

const EVERYDAY = [newcomer, newcomer, newcomer, newcomer, spammer, spammer, promoter];
const STORIES_BETWEEN_RAIDS = 120;

/** Publishes made-up events until `signal` aborts. It opens with a few stories at once, so that no page starts empty. */
export async function runTraffic(service: Service, caller: Caller, signal: AbortSignal): Promise<void> {
  const wait: Stage["wait"] = (least, most) => setTimeout(randomInt(least * 1000, most * 1000), undefined, { signal });
  let messageId = randomInt(10_000, 90_000);

  function tell(story: Story): void {
    // The first groups are the busiest.
    const where = { group_id: pick(GROUPS.slice(0, randomInt(2, GROUPS.length + 2))).id };
    story({
      wait,
      event: (type, data) => publishEvents(service, caller, toDocument({ ...where, type, data })),
      verdict(user, { text, reason }, decision, more) {
        const verdict = {
          ...where,
          user,
          message: { id: ++messageId, text },
          decision: { ...decision, reason },
          ...more,
        };
        return publishVerdicts(service, caller, toDocument(verdict));
      },
    }).catch((error) => {
      if (!signal.aborted) service.log.error({ err: error }, "A demo event could not be published");
    });
  }

  for (const story of [...EVERYDAY, ...EVERYDAY]) tell(story);
  for (let told = 1; !signal.aborted; told++) {
    tell(told % STORIES_BETWEEN_RAIDS === 20 ? raid : pick(EVERYDAY));
    await setTimeout(randomInt(500, 2500));
  }
}

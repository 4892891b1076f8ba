// The check-up's requests are neither stored nor recorded, so they leave the log and the endpoint's health alone.
import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { type Caller, findOwnEndpoint } from "@/lib/accounts/access";
import { chargeQuota } from "@/lib/accounts/quota";
import { isChat } from "@/lib/endpoints/kinds";
import { AppError } from "@/lib/platform/errors";
import { deliveryId, randomNonce } from "@/lib/platform/ids";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { PING_DATA } from "@/lib/protocol/catalogue";
import { serializeEnvelope } from "@/lib/protocol/envelope";
import { generateSecret } from "@/lib/protocol/signature";
import {
  CHECKS,
  type Check,
  type Finding,
  GRADES,
  gradeAnswer,
  gradeSpeed,
  type Probe,
  SKIPPED,
} from "./check-up-grades";
import { requestHeaders, type Secrets, sign } from "./request-headers";
import { describeResult } from "./send";
import { openTarget, type Target } from "./target";
import type { AttemptResult } from "./types";

export const checkUpReport = z
  .object({
    grade: z.enum(GRADES).exclude(["skipped"]).describe("The worst of the checks' grades."),
    checks: z.array(
      z.object({
        name: z.enum(CHECKS),
        grade: z.enum(GRADES),
        finding: z.string(),
        fix: z.string().nullable(),
        status_code: z.int().nullable(),
        duration_ms: z.int().nullable(),
        response_body: z.string().nullable(),
      }),
    ),
  })
  .meta({ id: "CheckUp" });
export type CheckUpReport = z.infer<typeof checkUpReport>;

const RUNS = { uses: 10, windowSeconds: 60 };
const RUNS_RULE = text(
  `An endpoint can have ${RUNS.uses} check-ups a minute.`,
  `Satu titik akhir boleh menjalani ${RUNS.uses} pemeriksaan seminit.`,
);
const STALE_BY_MS = 3_600_000;

/** Valid JSON that no parser writes back as it was. Its last two letters look alike and differ in bytes. */
const AWKWARD_DATA = `{ "test" : true,\r\n\t"message":  "Привет 你好 مرحبا 🛡️ \\u00e9 \\ud83d\\ude00 a\\/b <&> \u2028 \u00e9 e\u0301", "score": 1.50 }`;

interface Ping {
  nonce: number;
  createdAt: Date;
  data: string;
  secrets: Secrets;
  ageMs: number;
  attempt: number;
}

async function sendPing(target: Target, serial: number, ping: Ping): Promise<AttemptResult> {
  // No event has the position 0, so these ids never match a stored delivery's.
  const subject = { nonce: ping.nonce, position: 0, serial, type: "ping", groupId: null };
  const id = deliveryId(subject);
  const body = Buffer.from(serializeEnvelope({ ...subject, id, createdAt: ping.createdAt, data: ping.data }));
  const [startedAt, start] = [new Date(), performance.now()];
  const signing = sign(ping.secrets, id, body, new Date(startedAt.getTime() - ping.ageMs));
  const result = await target.post(requestHeaders(subject, id, ping.attempt, signing), body);
  return describeResult(result, target, startedAt, Math.round(performance.now() - start));
}

function pingsFor({ secrets }: Target): Record<Probe, Ping> {
  const ping = (changes: Partial<Ping> = {}): Ping => ({
    nonce: randomNonce(),
    createdAt: new Date(),
    data: JSON.stringify(PING_DATA),
    secrets,
    ageMs: 0,
    attempt: 1,
    ...changes,
  });
  const valid = ping();
  return {
    valid,
    forged: ping({ secrets: { current: generateSecret(), next: null } }),
    stale: ping({ ageMs: STALE_BY_MS }),
    duplicate: { ...valid, attempt: 2 },
    awkward: ping({ data: AWKWARD_DATA }),
  };
}

/** Like a ping, it goes at once whatever the endpoint's status. */
export async function runCheckUp(service: Service, caller: Caller, id: string): Promise<CheckUpReport> {
  const endpoint = await findOwnEndpoint(service.db, caller, id);
  if (isChat(endpoint.kind)) {
    const message = text(
      "A chat gets no signed requests to check.",
      "Sembang tidak menerima permintaan bertandatangan untuk diperiksa.",
    );
    throw new AppError("conflict", message);
  }
  await chargeQuota(service.db, { key: `check-up:${endpoint.id}`, ...RUNS }, RUNS_RULE);
  const target = openTarget(service, endpoint);

  const answers = new Map<Check, AttemptResult>();
  const findings = new Map<Check, Finding>();
  for (const [probe, ping] of Object.entries(pingsFor(target)) as [Probe, Ping][]) {
    if (probe !== "valid" && endpoint.rateLimit) await setTimeout(Math.min(1000 / endpoint.rateLimit, 1000));
    const answer = await sendPing(target, endpoint.serial, ping);
    answers.set(probe, answer);
    findings.set(probe, gradeAnswer(probe, answer));
    // A receiver that refuses everything would pass the checks that expect a refusal.
    if (answers.get("valid")?.error) break;
  }
  const slowestMs = Math.max(...[...answers.values()].map(({ durationMs }) => durationMs));
  if (answers.size > 1) findings.set("speed", gradeSpeed(slowestMs, service.settings.timeoutMs));

  const checks = CHECKS.map((name) => {
    const { grade, finding, fix } = findings.get(name) ?? SKIPPED;
    const answer = answers.get(name);
    return {
      name,
      grade,
      finding: finding[caller.locale],
      fix: fix?.[caller.locale] ?? null,
      status_code: answer?.statusCode ?? null,
      duration_ms: name === "speed" && grade !== "skipped" ? slowestMs : (answer?.durationMs ?? null),
      response_body: answer?.responseBody ?? null,
    };
  });
  const worst = (["fail", "warn"] as const).find((grade) => checks.some((check) => check.grade === grade));
  return { grade: worst ?? "pass", checks };
}

// Limits on trying passwords: how many for one address, and how much of the machine they may take together.
import type { Queryable } from "@/lib/platform/database";
import { AppError } from "@/lib/platform/errors";
import { perService, type Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { spendAllowance } from "@/lib/platform/throttle";
import { isRightPassword } from "./passwords";

const GUESSES = { uses: 10, windowSeconds: 15 * 60 };
const LONGEST_QUEUE = 20;

/**
 * Hashes run on the few threads that also look up receivers' names, so each lane runs one at a time.
 * Those who have signed in before have a lane of their own, which strangers can't fill.
 */
const lanes = perService("password lanes", () => {
  const lane = (): { queued: number; last: Promise<unknown> } => ({ queued: 0, last: Promise.resolve() });
  return { strangers: lane(), known: lane() };
});

export interface Guess {
  email: string;
  password: string;
  /** Absent when no account has the address. */
  passwordHash: string | null | undefined;
  /** Names a guesser who has signed in before. Its count is its own, so that nobody else can lock it out. */
  knownAs?: string;
}

function throttleKey(email: string, knownAs = ""): string {
  return `sign-in:${email} ${knownAs}`;
}

export async function forgetGuesses(db: Queryable, email: string, knownAs?: string): Promise<void> {
  await db.throttle.deleteMany({ where: { key: throttleKey(email, knownAs) } });
}

async function countGuess(db: Queryable, { email, knownAs }: Guess): Promise<void> {
  const wait = await spendAllowance(db, { key: throttleKey(email, knownAs), ...GUESSES });
  if (wait === undefined) return;
  const minutes = Math.ceil(wait / 60);
  const message = text(
    `Too many wrong passwords. Try again in ${minutes} min.`,
    `Terlalu banyak kata laluan yang salah. Cuba lagi dalam ${minutes} minit.`,
  );
  throw new AppError("rate_limited", message, [], wait);
}

/** Counts the guess before it is checked, so that guesses made together can't pass the limit. */
export async function isRightGuess(service: Service, guess: Guess): Promise<boolean> {
  const lane = lanes(service)[guess.knownAs ? "known" : "strangers"];
  if (lane.queued >= LONGEST_QUEUE) {
    const message = text(
      "Too many people are signing in at once. Try again in a few seconds.",
      "Terlalu ramai yang sedang log masuk. Cuba lagi dalam beberapa saat.",
    );
    throw new AppError("rate_limited", message, [], 5);
  }
  lane.queued++;
  try {
    await countGuess(service.db, guess);
    const check = (): Promise<boolean> => isRightPassword(guess.password, guess.passwordHash);
    const checked = lane.last.then(check, check);
    lane.last = checked;
    if (!(await checked)) return false;
    await forgetGuesses(service.db, guess.email, guess.knownAs);
    return true;
  } finally {
    lane.queued--;
  }
}

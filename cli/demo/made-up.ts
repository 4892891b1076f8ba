// The people, groups and messages of the demo. None of them exists, and every address is under a reserved domain.
import { randomInt } from "node:crypto";
import type { Member } from "@/lib/protocol/events";

export const GROUPS = [
  { id: -1009000000101, title: "KL Frontend Developers" },
  { id: -1009000000102, title: "Penang Food Hunters" },
  { id: -1009000000103, title: "Crypto Beginners Chat" },
  { id: -1009000000104, title: "Jual Beli Shah Alam" },
] as const;

export const GUARD_BOT: Member = { id: 9000000001, username: "demo_guard_bot", first_name: "Guard", is_bot: true };
export const MODERATOR: Member = { id: 9000000002, username: "demo_moderator", first_name: "Suraya" };

const FIRST_NAMES =
  "Aisyah Arjun Chloé Daniel Farid Hana Iskandar José Kavitha Lena Mei Nurul Omar Priya Siti Tomasz Wei Yusuf Zara Дмитрий 美玲".split(
    " ",
  );
const LAST_NAMES = "Abdullah Chen Fernandez Ismail Kowalski Lim Nair Okafor Rahman Tan Wong Yılmaz".split(" ");
const HANDLES = "kopi durian pixel rimba nasi orbit teh lepak byte ombak".split(" ");
const SPAM_NAMES = [
  "Crypto Signals 🚀",
  "Support Team",
  "Anna VIP ✨",
  "Pinjaman Segera",
  "Airdrop Official",
  "HR Manager",
];

export const SPAM = [
  { text: "Turn $100 into $5,000 in a week, guaranteed. Join at https://profit.example", reason: "Investment scam" },
  { text: "🎁 Last day of the airdrop! Connect your wallet at https://claim.example", reason: "Phishing link" },
  { text: "Pinjaman segera RM5,000 lulus dalam 10 minit, tanpa penjamin. PM sekarang!", reason: "Loan scam" },
  { text: "Part-time job: like videos and earn RM300 a day. Message me.", reason: "Job scam" },
  { text: "Your account will be closed today. Verify it at https://verify.example", reason: "Impersonation" },
  { text: "Набираю людей на удалённую работу, пишите в личку", reason: "Job scam" },
] as const;

export const DOUBTFUL = [
  { text: "Anyone want my referral code? We both get RM20", reason: "Referral link" },
  { text: "I wrote about this on my channel, have a look", reason: "Self-promotion" },
  { text: "Jual tiket konsert, harga boleh runding", reason: "Unsolicited sale" },
] as const;

export function pick<Item>(items: readonly Item[]): Item {
  return items[randomInt(items.length)] as Item;
}

export function chance(share: number): boolean {
  return Math.random() < share;
}

const newUserId = (): number => randomInt(9_100_000_000, 9_999_999_999);

export function newMember(): Member {
  return {
    id: newUserId(),
    username: chance(0.7) ? `${pick(HANDLES)}_${pick(HANDLES)}${randomInt(100)}` : undefined,
    first_name: pick(FIRST_NAMES),
    last_name: chance(0.6) ? pick(LAST_NAMES) : undefined,
  };
}

export function newSpammer(): Member {
  return { id: newUserId(), username: `promo_${randomInt(10_000, 99_999)}`, first_name: pick(SPAM_NAMES) };
}

import { FAILURES } from "@/lib/outbound/failures";
import { type Text, text } from "@/lib/platform/text";
import type { AttemptResult } from "./types";

export const CHECKS = ["valid", "forged", "stale", "duplicate", "awkward", "speed"] as const;
export type Check = (typeof CHECKS)[number];

/** A check that is one request. */
export type Probe = Exclude<Check, "speed">;

export const GRADES = ["pass", "warn", "fail", "skipped"] as const;

export interface Finding {
  grade: (typeof GRADES)[number];
  finding: Text;
  fix?: Text;
}

const QUICK_MS = 1000;

const pass = (finding: Text): Finding => ({ grade: "pass", finding });
const warn = (finding: Text, fix: Text): Finding => ({ grade: "warn", finding, fix });
const fail = (finding: Text, fix: Text): Finding => ({ grade: "fail", finding, fix });

export const SKIPPED: Finding = {
  grade: "skipped",
  finding: text("Not tried, because the valid ping failed.", "Tidak dicuba kerana ping yang sah gagal."),
};

const OUTCOMES: Record<Probe, { accepted: Finding; refused: Finding }> = {
  valid: {
    accepted: pass(text("Accepts a correctly signed ping.", "Menerima ping yang ditandatangani dengan betul.")),
    refused: fail(
      text("Refuses a correctly signed ping.", "Menolak ping yang ditandatangani dengan betul."),
      text(
        "Give the receiver this endpoint's whole secret, whsec_ included, check its clock, and have it answer 2xx to the type ping.",
        "Berikan seluruh rahsia titik akhir ini kepada penerima, termasuk whsec_, semak jamnya, dan pastikan ia menjawab 2xx untuk jenis ping.",
      ),
    ),
  },
  forged: {
    refused: pass(text("Refuses a wrong signature.", "Menolak tandatangan yang salah.")),
    accepted: fail(
      text(
        "Accepts forged requests: anyone who learns the URL can send it events.",
        "Menerima permintaan palsu: sesiapa yang tahu URL ini boleh menghantar peristiwa kepadanya.",
      ),
      text(
        "Check X-Telm-Signature before anything else, on pings too, and answer 401 when it doesn't match.",
        "Semak X-Telm-Signature terlebih dahulu, termasuk pada ping, dan jawab 401 apabila ia tidak sepadan.",
      ),
    ),
  },
  stale: {
    refused: pass(text("Refuses a request signed an hour ago.", "Menolak permintaan yang ditandatangani sejam lalu.")),
    accepted: fail(
      text(
        "Accepts stale requests: anyone who captures one can send it again later.",
        "Menerima permintaan lapuk: sesiapa yang merakamnya boleh menghantarnya semula kemudian.",
      ),
      text(
        "Answer 401 when X-Telm-Timestamp is more than 5 minutes from now. Retries carry a fresh timestamp.",
        "Jawab 401 apabila X-Telm-Timestamp berbeza lebih 5 minit daripada sekarang. Cubaan semula membawa cap masa baharu.",
      ),
    ),
  },
  duplicate: {
    accepted: pass(
      text(
        "Answers 2xx to a repeat. Only its own records can show that it acted once.",
        "Menjawab 2xx kepada ulangan. Hanya rekodnya sendiri dapat menunjukkan bahawa ia bertindak sekali.",
      ),
    ),
    refused: fail(
      text(
        "Refuses a repeat, so that delivery would be retried until it failed.",
        "Menolak ulangan, jadi penghantaran itu akan dicuba semula sehingga gagal.",
      ),
      text(
        "When an id has been seen before, do nothing and answer 2xx.",
        "Apabila sesuatu id pernah dilihat, jangan buat apa-apa dan jawab 2xx.",
      ),
    ),
  },
  awkward: {
    accepted: pass(text("Accepts awkward Unicode and spacing.", "Menerima Unicode dan jarak yang luar biasa.")),
    refused: fail(
      text(
        "Refuses a correctly signed body with awkward Unicode and spacing, so it will refuse some real events.",
        "Menolak badan bertandatangan betul yang mengandungi Unicode dan jarak luar biasa, jadi sebahagian peristiwa sebenar akan ditolak.",
      ),
      text(
        "Check the signature on the raw bytes, not on JSON that was parsed and serialised again, and read them as UTF-8.",
        "Semak tandatangan pada bait mentah, bukan pada JSON yang dihuraikan lalu disusun semula, dan bacanya sebagai UTF-8.",
      ),
    ),
  },
};

const REFUSED_BY_CRASHING = warn(
  text("Refuses it, but with a server error.", "Menolaknya, tetapi dengan ralat pelayan."),
  text(
    "Catch the failed check and answer 401, so that a stranger's requests don't look like faults.",
    "Tangkap semakan yang gagal dan jawab 401, supaya permintaan orang luar tidak kelihatan seperti kerosakan.",
  ),
);

/** What receivers answer when a signature fails, some by way of an uncaught exception. */
const VERIFICATION_STATUSES = [400, 401, 403, 422, 500];

export function gradeAnswer(probe: Probe, { error, statusCode }: AttemptResult): Finding {
  const { accepted, refused } = OUTCOMES[probe];
  if (error === null) return accepted;
  const { cause, fix } = FAILURES[error];
  if (probe === "valid") return VERIFICATION_STATUSES.includes(statusCode ?? 0) ? refused : fail(cause, fix);
  if (statusCode === null || statusCode === 429)
    return warn(text(`Can't tell. ${cause.en}`, `Tidak dapat dipastikan. ${cause.ms}`), fix);
  return refused.grade === "pass" && statusCode >= 500 ? REFUSED_BY_CRASHING : refused;
}

export function gradeSpeed(slowestMs: number, timeoutMs: number): Finding {
  if (slowestMs < Math.min(QUICK_MS, timeoutMs / 2)) return pass(text("Answers quickly.", "Menjawab dengan pantas."));
  const [took, limit] = [(slowestMs / 1000).toFixed(1), timeoutMs / 1000];
  return (slowestMs < timeoutMs / 2 ? warn : fail)(
    text(
      `Answers slowly: it took up to ${took} s, and an attempt fails at ${limit} s.`,
      `Menjawab dengan perlahan: ia mengambil sehingga ${took} s, dan cubaan gagal pada ${limit} s.`,
    ),
    text(
      "Put the event in a queue, answer, and do the work afterwards.",
      "Masukkan peristiwa ke dalam baris gilir, jawab, dan lakukan kerjanya kemudian.",
    ),
  );
}

import { adviceFor } from "@/lib/delivery/advice";
import { utc } from "@/lib/delivery/chat/wording";
import type { Endpoint, Notice } from "@/lib/platform/generated/client";
import { type Locale, type Text, text } from "@/lib/platform/text";
import type { Message } from "./channel";

type Wording = Omit<Message, "id">;

const NOTICES: Record<string, { subject: Text; body: Text }> = {
  "endpoint.failing": {
    subject: text("Endpoint failing", "Titik akhir gagal"),
    body: text(
      "A delivery to this endpoint has failed three times, with no success in between. Retries go on.",
      "Satu penghantaran ke titik akhir ini telah gagal tiga kali tanpa sebarang kejayaan. Percubaan semula diteruskan.",
    ),
  },
  "endpoint.disabled": {
    subject: text("Endpoint disabled", "Titik akhir dilumpuhkan"),
    body: text(
      "This endpoint kept failing, so it has been disabled. Its deliveries are held: fix the receiver, then enable it to send them.",
      "Titik akhir ini terus gagal, jadi ia telah dilumpuhkan. Penghantarannya ditahan: baiki penerima, kemudian aktifkannya untuk menghantarnya.",
    ),
  },
  "endpoint.recovered": {
    subject: text("Endpoint recovered", "Titik akhir pulih"),
    body: text("This endpoint is accepting deliveries again.", "Titik akhir ini menerima penghantaran semula."),
  },
};

const INVITATION = {
  subject: text("You are invited to Telm Webhooks", "Anda dijemput ke Telm Webhooks"),
  body: text(
    "An account has been made for you. Choose its password with this link, which works once, for seven days.",
    "Sebuah akaun telah dibuat untuk anda. Pilih kata laluannya melalui pautan ini, yang sah untuk sekali guna selama tujuh hari.",
  ),
};

const RESET = {
  subject: text("Reset your Telm Webhooks password", "Tetapkan semula kata laluan Telm Webhooks anda"),
  body: text(
    "Choose a new password with this link, which works once, for an hour. If you didn't ask for it, do nothing: your password stays as it is.",
    "Pilih kata laluan baharu melalui pautan ini, yang sah untuk sekali guna selama sejam. Jika anda tidak memintanya, abaikan sahaja: kata laluan anda tidak berubah.",
  ),
};

export function wordNotice(notice: Notice & { endpoint: Endpoint }, publicUrl: string, locale: Locale): Wording {
  const { endpoint, kind, statusCode, createdAt } = notice;
  const { subject, body } = NOTICES[kind] as (typeof NOTICES)[string];
  const { error_cause: cause, error_fix: fix } = adviceFor(notice.error, locale);
  // Many receivers' paths are secrets in themselves, and a message is read in more places than the dashboard.
  const host = endpoint.url ? new URL(endpoint.url).host : endpoint.id;
  const name = endpoint.description ? `${endpoint.description} (${host})` : host;
  return {
    subject: `${subject[locale]}: ${name}`,
    paragraphs: [
      // An outage can delay a message, so it says when the change happened.
      `${name}, ${utc(createdAt.getTime())}`,
      body[locale],
      ...(cause ? [`${statusCode ? `HTTP ${statusCode}. ` : ""}${cause} ${fix}`] : []),
    ],
    link: `${publicUrl}/endpoints/${endpoint.id}`,
  };
}

export function wordLink(purpose: string, link: string, locale: Locale): Wording {
  const { subject, body } = purpose === "invite" ? INVITATION : RESET;
  return { subject: subject[locale], paragraphs: [body[locale]], link };
}

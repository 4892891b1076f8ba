import { type Text, text } from "@/lib/platform/text";

export interface Advice {
  cause: Text;
  fix: Text;
}

function advice(cause: [string, string], fix: [string, string]): Advice {
  return { cause: text(...cause), fix: text(...fix) };
}

/** The keys are stored with attempts and shown in the API, so they never change. */
export const FAILURES = {
  redirect: advice(
    [
      "The receiver answered with a redirect, and redirects are never followed.",
      "Penerima menjawab dengan lencongan, dan lencongan tidak pernah diikuti.",
    ],
    [
      "Change the endpoint's URL to the one in the reply's Location header.",
      "Tukar URL titik akhir kepada URL dalam pengepala Location jawapan itu.",
    ],
  ),
  unauthorized: advice(
    ["The receiver refused the request as not authorised.", "Penerima menolak permintaan kerana tidak dibenarkan."],
    [
      "Check that it has this endpoint's current secret, verifies the raw body, and gets any password or header that it needs.",
      "Pastikan ia mempunyai rahsia semasa titik akhir ini, mengesahkan badan mentah, dan menerima kata laluan atau pengepala yang diperlukannya.",
    ],
  ),
  wrong_path: advice(
    [
      "The receiver has nothing that takes a POST at this URL.",
      "Tiada apa-apa pada penerima yang menerima POST di URL ini.",
    ],
    [
      "Check the URL's path, and that the route accepts POST.",
      "Semak laluan URL, dan pastikan laluan itu menerima POST.",
    ],
  ),
  rate_limited: advice(
    ["The receiver asked for fewer requests.", "Penerima meminta permintaan dikurangkan."],
    [
      "Give the endpoint a rate limit that the receiver can keep up with.",
      "Tetapkan had kadar yang mampu ditampung oleh penerima.",
    ],
  ),
  rejected: advice(
    ["The receiver rejected the request.", "Penerima menolak permintaan itu."],
    [
      "Read its reply for the reason. It must answer with a 2xx status, even for event types that it ignores.",
      "Baca jawapannya untuk mengetahui sebab. Ia mesti menjawab dengan status 2xx, walaupun bagi jenis peristiwa yang diabaikannya.",
    ],
  ),
  server_error: advice(
    ["The receiver failed while handling the request.", "Penerima gagal semasa mengendalikan permintaan."],
    ["Look in the receiver's own log at this time.", "Lihat log penerima itu sendiri pada waktu ini."],
  ),
  dns_failed: advice(
    ["The URL's host name could not be found.", "Nama hos URL tidak ditemui."],
    ["Check the name's spelling and its DNS records.", "Semak ejaan nama itu dan rekod DNS-nya."],
  ),
  address_blocked: advice(
    [
      "The URL leads to an address that is not public, or is public but not over https.",
      "URL itu menuju ke alamat yang bukan awam, atau awam tetapi bukan melalui https.",
    ],
    [
      "Use a public https address. For development, the operator can list the range in TELM_ALLOW_NETWORKS.",
      "Gunakan alamat https awam. Untuk pembangunan, pengendali boleh menyenaraikan julat itu dalam TELM_ALLOW_NETWORKS.",
    ],
  ),
  connection_refused: advice(
    ["Nothing is listening at that address and port.", "Tiada apa-apa yang mendengar di alamat dan port itu."],
    [
      "Check that the receiver is running and that the port is right.",
      "Pastikan penerima sedang berjalan dan portnya betul.",
    ],
  ),
  connection_closed: advice(
    ["The receiver closed the connection without answering.", "Penerima menutup sambungan tanpa menjawab."],
    [
      "Check whether it crashed, or whether a proxy in front of it drops requests.",
      "Semak sama ada ia ranap, atau proksi di hadapannya menggugurkan permintaan.",
    ],
  ),
  timeout: advice(
    ["The receiver did not answer in time.", "Penerima tidak menjawab dalam masa yang ditetapkan."],
    [
      "Answer first and do slow work afterwards. If nothing arrives at all, check the firewall.",
      "Jawab dahulu dan buat kerja yang lambat kemudian. Jika tiada apa-apa yang tiba, semak tembok api.",
    ],
  ),
  certificate_expired: advice(
    [
      "The receiver's TLS certificate has expired or is not valid yet.",
      "Sijil TLS penerima telah tamat tempoh atau belum sah.",
    ],
    ["Renew the certificate.", "Perbaharui sijil itu."],
  ),
  certificate_untrusted: advice(
    [
      "The receiver's TLS certificate is not signed by a trusted authority.",
      "Sijil TLS penerima tidak ditandatangani oleh pihak berkuasa yang dipercayai.",
    ],
    [
      "Use a certificate from a public authority, and serve its whole chain.",
      "Gunakan sijil daripada pihak berkuasa awam, dan sediakan seluruh rantaiannya.",
    ],
  ),
  certificate_mismatch: advice(
    ["The receiver's TLS certificate is for another name.", "Sijil TLS penerima adalah untuk nama lain."],
    ["Use a host name that the certificate covers.", "Gunakan nama hos yang diliputi oleh sijil itu."],
  ),
  tls_failed: advice(
    ["A secure connection could not be set up.", "Sambungan selamat tidak dapat diwujudkan."],
    [
      "Check that this port speaks https, with TLS 1.2 or later.",
      "Pastikan port ini menggunakan https, dengan TLS 1.2 atau lebih baharu.",
    ],
  ),
  bad_response: advice(
    ["The receiver's answer was not valid HTTP.", "Jawapan penerima bukan HTTP yang sah."],
    ["Check that the URL's port belongs to a web server.", "Pastikan port URL itu milik pelayan web."],
  ),
  network_error: advice(
    ["The receiver could not be reached.", "Penerima tidak dapat dihubungi."],
    [
      "Check that its machine is up and reachable from the internet.",
      "Pastikan mesinnya hidup dan boleh dicapai dari internet.",
    ],
  ),
  chat_gone: advice(
    [
      "The chat service no longer takes messages for this chat.",
      "Perkhidmatan sembang tidak lagi menerima mesej untuk sembang ini.",
    ],
    [
      "For Slack or Discord, make a new webhook URL and save it here. For Telegram, add the bot to the chat again, or unblock it, and let it post.",
      "Untuk Slack atau Discord, buat URL webhook baharu dan simpan di sini. Untuk Telegram, tambah semula bot ke dalam sembang, atau nyahsekatnya, dan benarkannya menghantar mesej.",
    ],
  ),
  not_in_chat: advice(
    [
      "The Telegram account that chose this chat can no longer post there, or is no longer linked.",
      "Akaun Telegram yang memilih sembang ini tidak lagi boleh menghantar mesej di situ, atau tidak lagi dipautkan.",
    ],
    [
      "Link an account that can post there and save the endpoint again, or choose another chat.",
      "Pautkan akaun yang boleh menghantar mesej di situ dan simpan semula titik akhir ini, atau pilih sembang lain.",
    ],
  ),
  bot_unavailable: advice(
    ["This installation has no working Telegram bot.", "Pemasangan ini tiada bot Telegram yang berfungsi."],
    ["Ask the operator to check TELEGRAM_BOT_TOKEN.", "Minta pengendali menyemak TELEGRAM_BOT_TOKEN."],
  ),
} satisfies Record<string, Advice>;

export type FailureCode = keyof typeof FAILURES;

export function failureOfStatus(status: number): FailureCode | null {
  if (status < 300) return null;
  if (status < 400) return "redirect";
  if (status === 401 || status === 403) return "unauthorized";
  if (status === 404 || status === 405 || status === 410) return "wrong_path";
  if (status === 429) return "rate_limited";
  return status < 500 ? "rejected" : "server_error";
}

const ERROR_CODES: [RegExp, FailureCode][] = [
  [/^TELM_BLOCKED$/, "address_blocked"],
  [/^(ENOTFOUND|ENODATA|EAI_)/, "dns_failed"],
  [/^ECONNREFUSED$/, "connection_refused"],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, "connection_closed"],
  [/TIMEOUT|TIMEDOUT/, "timeout"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "certificate_expired"],
  [/ALTNAME|HOSTNAME_MISMATCH/, "certificate_mismatch"],
  [/CERT|UNABLE_TO_VERIFY|INVALID_CA/, "certificate_untrusted"],
  [/SSL|TLS|EPROTO/, "tls_failed"],
  [/^(HPE_|HTTPParserError|UND_ERR_(HEADERS_OVERFLOW|RES_))/, "bad_response"],
];

export function failureOfError({ code, name }: NodeJS.ErrnoException): FailureCode {
  return ERROR_CODES.find(([pattern]) => pattern.test(code ?? name))?.[1] ?? "network_error";
}

import { AppError } from "./errors";
import type { Service } from "./service";
import { text } from "./text";
import { noteFullDisk } from "./writable";

interface DriverCause {
  kind?: string;
  originalCode?: string;
  severity?: string;
}

/** What the driver said of a failed statement, whether pg's own error or one of Prisma's carries it. */
function driverCause(error: unknown): DriverCause {
  const { meta, cause, code, severity } = Object(error) as {
    meta?: { driverAdapterError?: { cause?: DriverCause } };
    cause?: DriverCause;
    code?: string;
    severity?: string;
  };
  if (severity) return { originalCode: code, severity };
  return meta?.driverAdapterError?.cause ?? cause ?? {};
}

/** The SQLSTATE of a failed statement. */
function sqlState(error: unknown): string | undefined {
  return driverCause(error).originalCode;
}

export function isUniqueViolation(error: unknown): boolean {
  return sqlState(error) === "23505";
}

/** Connection, sign-in, rollback, resource, shutdown and I/O classes, a missing database, a standby, an abandoned transaction. */
const OUTAGE_STATE = /^(08|28|40|53|57|58|3D000|25006|25P03)/;
const OUTAGE_KIND = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout|TlsConnectionError)$/;
const OUTAGE_CODE = /^(P10\d\d|P2024|P2028|P2037|E[A-Z]+|EAI_AGAIN)$/;
/** pg gives these no code. */
const OUTAGE_MESSAGE = /Connection terminated|timeout exceeded when trying to connect|not queryable/;
const DISK_FULL = "53100";

export function isDatabaseOutage(error: unknown): boolean {
  const { code = "", message = "" } = Object(error) as { code?: string; message?: string };
  const { originalCode = "", kind = "", severity } = driverCause(error);
  return (
    OUTAGE_STATE.test(originalCode) ||
    OUTAGE_KIND.test(kind) ||
    OUTAGE_CODE.test(code) ||
    OUTAGE_MESSAGE.test(message) ||
    severity === "FATAL" ||
    severity === "PANIC"
  );
}

/** Turns whatever an operation threw into something safe to show, and logs what was not a plain refusal. */
export function explain(service: Service, error: unknown): AppError {
  if (error instanceof AppError) return error;
  service.log.error({ err: error }, "An operation failed");
  if (sqlState(error) === DISK_FULL) noteFullDisk(service);
  if (isDatabaseOutage(error)) {
    const message = text(
      "The database can't be used at the moment. Try again shortly.",
      "Pangkalan data tidak dapat digunakan buat masa ini. Cuba lagi sebentar nanti.",
    );
    return new AppError("unavailable", message, [], 5);
  }
  return new AppError(
    "internal_error",
    text(
      "Something went wrong on our side. The service's log has the cause.",
      "Berlaku ralat di pihak kami. Puncanya ada dalam log perkhidmatan.",
    ),
  );
}

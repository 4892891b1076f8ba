import { AppError } from "./errors";
import type { Service } from "./service";
import { text } from "./text";

/** The SQLSTATE of a failed statement, whichever Prisma error carries it. */
export function sqlState(error: unknown): string | undefined {
  type Wrapped = { meta?: { driverAdapterError?: Adapter } } & Adapter;
  type Adapter = { cause?: { originalCode?: string } };
  const wrapped = error as Wrapped | undefined;
  return (wrapped?.meta?.driverAdapterError ?? wrapped)?.cause?.originalCode;
}

export function isUniqueViolation(error: unknown): boolean {
  return sqlState(error) === "23505";
}

/** Connection, rollback, resource, shutdown and I/O classes, and a read-only standby. */
const OUTAGE_STATE = /^(08|40|53|57|58|25006)/;
const OUTAGE_CODE = /^(P10\d\d|P2024|P2028|P2037|E[A-Z]+)$/;
/** pg gives these no code. */
const OUTAGE_MESSAGE =
  /Connection terminated|timeout exceeded when trying to connect|not queryable|Query read timeout|reach database server|closed the connection/;

export function isDatabaseOutage(error: unknown): boolean {
  const { code = "", message = "" } = error as { code?: string; message?: string };
  return OUTAGE_STATE.test(sqlState(error) ?? "") || OUTAGE_CODE.test(code) || OUTAGE_MESSAGE.test(message);
}

/** Turns whatever an operation threw into something safe to show, and logs what was not a plain refusal. */
export function explain({ log }: Pick<Service, "log">, error: unknown): AppError {
  if (error instanceof AppError) return error;
  log.error({ err: error }, "An operation failed");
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

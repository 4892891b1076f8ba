import { type Logger, pino } from "pino";

export type { Logger };

/** Database and HTTP errors carry their parameters and requests as properties, so only these fields are logged. */
function describeError(error: unknown): object {
  const { name, message, code, stack } = Object(error) as NodeJS.ErrnoException;
  return { type: name, message: message ?? String(error), code, stack };
}

export function createLogger(level: string): Logger {
  return pino({
    level,
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: describeError },
  });
}

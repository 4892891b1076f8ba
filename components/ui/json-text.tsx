import type { ReactNode } from "react";

/** A string, with its colon if it is a key, or a number or literal. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*":?|-?\d[\d.eE+-]*|true|false|null)/;

function colourOf(token: string): string {
  if (token.endsWith(":")) return "text-ink";
  return token.startsWith('"') ? "text-success" : "text-accent";
}

/** Colours well-formed JSON without changing a character of it. */
export function JsonText({ json }: { json: string }): ReactNode {
  return (
    <span className="text-muted">
      {json.split(TOKEN).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: a token has no identity but its place
          <span key={index} className={colourOf(part)}>
            {part}
          </span>
        ),
      )}
    </span>
  );
}

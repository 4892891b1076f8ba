function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** For `printf %b`. A member wrote this text, so no quote is left in it, nor any character that a terminal would act on. */
function escapeBody(body: string): string {
  const octal = (byte: number): string => `\\0${byte.toString(8).padStart(3, "0")}`;
  return body
    .replaceAll("\\", "\\\\")
    .replace(/['\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
      Array.from(new TextEncoder().encode(character), octal).join(""),
    );
}

/** A POSIX shell command that sends the same bytes. The body is piped, as an argument can't be as long as an event. */
export function curlCommand(url: string, headers: Record<string, string>, body: string): string {
  return [
    `printf %b '${escapeBody(body)}' | curl --include --globoff --data-binary @-`,
    ...Object.entries(headers).map(([name, value]) => `--header ${quote(`${name}: ${value}`)}`),
    `--url ${quote(url)}`,
  ].join(" \\\n  ");
}

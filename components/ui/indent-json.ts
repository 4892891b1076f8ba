const TOKEN = /"(?:[^"\\]+|\\.)*"|\{\}|\[\]|[{}[\],:]/g;

/** Lays out compact JSON without parsing it, which would round long numbers and reorder keys. */
export function indentJson(json: string): string {
  let depth = 0;
  const newLine = (change: number): string => {
    depth += change;
    return `\n${"  ".repeat(depth)}`;
  };
  return json.replace(TOKEN, (token) => {
    if (token === "{" || token === "[") return token + newLine(1);
    if (token === "}" || token === "]") return newLine(-1) + token;
    if (token === ",") return token + newLine(0);
    return token === ":" ? ": " : token;
  });
}

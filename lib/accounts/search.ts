/** A Prisma filter for text that holds what was typed. Prisma would pass `%` and `_` on as wildcards. */
export function containing(typed: string): { contains: string; mode: "insensitive" } {
  return { contains: typed.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" };
}

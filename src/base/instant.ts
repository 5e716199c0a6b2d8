const INSTANT =
  /^(\d{4}-\d\d)(?:(-\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:\d\d)))?)?$/;

/**
 * Reads an instant that a person wrote, as milliseconds since 1970: a time with its zone, or a plain date or month, which
 * is its first midnight in UTC. Null for anything else. A time without a zone is one such, since it would be a guess.
 */
export function instantIn(text: string): number | null {
  const [, month, day = '-01', time = '00:00Z'] = INSTANT.exec(text.toUpperCase()) ?? [];
  if (month === undefined) return null;
  const instant = Date.parse(`${month}${day}T${time}`);
  // Date.parse takes 30 February for a day in March.
  return instant >= 0 && new Date(month + day).toISOString().startsWith(month + day) ? instant : null;
}

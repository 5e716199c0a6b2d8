/** A level's key without its prefix, unless another of the levels would then have the same name. */
export function levelName(key: string, among: readonly string[] = []): string {
  const short = (other: string): string => other.slice(other.indexOf('/') + 1);
  return among.some((other) => other !== key && short(other) === short(key)) ? key : short(key);
}

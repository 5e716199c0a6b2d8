/** The part of a card's compute in a MIG profile such as `3g.40gb`, as a percentage. Null for another kind of name. */
export function migCorePercent(profile: string, model: string | null): number | null {
  const slices = /(?:^|\.)([1-7])g\./.exec(profile)?.[1];
  if (slices === undefined) return null;
  const slicesPerCard = /\bA30\b|RTX.PRO.6000/i.test(model ?? '') ? 4 : 7;
  return Math.min(100, (100 * Number(slices)) / slicesPerCard);
}

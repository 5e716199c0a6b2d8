// What a pod wants of cards under DRA: by its claims, and by plain requests that a DeviceClass serves.
import type { ClusterContents } from '../cards/derive/cluster-index.js';
import type { Vendor } from '../cards/model/card.js';
import type { ClaimAsk, ClaimRecord, ClassOffer } from '../cards/model/dra.js';
import type { PodRecord } from '../cards/model/pod.js';

export interface DraDemand {
  /** By vendor, the whole cards that the pod's claims ask for. */
  readonly claimed: ReadonlyMap<Vendor, number>;
  /** By resource, the cards that serve a plain request on a node whose device plugins do not offer it. */
  readonly offers: ReadonlyMap<string, ClassOffer>;
  /** The vendors whose cards might serve one of the pod's other plain requests, if classes could be read. */
  readonly doubtful: readonly Vendor[];
  readonly unchecked: readonly string[];
}

/** `resources` are those of the pod's plain requests. Returns null while one of its claims is missing or cannot be read. */
export function draDemandOf(
  record: PodRecord,
  resources: readonly string[],
  dra: ClusterContents['dra'],
  /** The claims that would be made for a pod that is itself yet to be made. */
  templateClaims?: readonly ClaimRecord[],
): DraDemand | null {
  const claims = dra.claimsOf(record);
  if ((record.needs.awaitsClaim && !templateClaims) || claims.length < record.claims.length) return null;

  // A pod's successor gets a backing claim of its own, or none.
  const backing = claims.find(({ use }) => use.backsRequests && resources.length > 0);
  const claimed = new Map<Vendor, number>();
  const unchecked: string[] = [];
  for (const claim of [...claims.flatMap((used) => (used === backing ? [] : used.claim)), ...(templateClaims ?? [])]) {
    const { results, reservedFor } = claim;
    // A claim keeps its cards while the pod waits, and when the pod leaves others behind on them.
    const kept = results.length > 0 && (record.nodeName === null || (reservedFor?.length ?? 0) > 1);
    unchecked.push(...claim.unchecked, ...(kept ? ['the node that an allocated claim ties it to'] : []));
    for (const { vendor, cards } of asksOf(claim))
      claimed.set(vendor, (claimed.get(vendor) ?? 0) + (kept && record.nodeName === null ? 0 : (cards ?? 0)));
  }

  // That a pod has been served from a class shows what the class offers.
  const [served] = !dra.classes.readable && backing && resources.length === 1 ? asksOf(backing.claim) : [];
  const shown = served && { vendor: served.vendor, whole: served.cards !== null, narrowed: false };
  const offers = new Map<string, ClassOffer>();
  for (const resource of resources) {
    const offer = dra.classes.offerFor(resource) ?? shown;
    if (offer) offers.set(resource, offer);
  }
  const doubtful = dra.classes.readable || offers.size === resources.length ? [] : record.vendors;
  return { claimed, offers, doubtful, unchecked };
}

/** A pod's requests for accelerators that no provider reads, leaving out device classes that hold no cards. */
export function unreadRequestsOf({ needs }: PodRecord, { classes }: ClusterContents['dra']): string[] {
  return needs.unreadAccelerators.filter((resource) => !classes.holdsNoCards(resource));
}

/** A claim on a class of the site's own shows what it asks for only by what it was given. */
function asksOf({ asks, vendors: [vendor], results }: ClaimRecord): readonly Omit<ClaimAsk, 'devices'>[] {
  return asks.length > 0 || !vendor ? asks : [{ vendor, cards: results.length }];
}

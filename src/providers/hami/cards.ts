import { parseQuantity } from '../../kube/quantity.js';
import type { Card, Vendor } from '../../model/device.js';
import { MAX_CARDS_PER_NODE, readAnnotation, type NodeInput } from '../provider.js';
import { parseRegistration, type RegisteredCard } from './registration.js';

/** Where one device plugin registers its cards. */
export interface Registration {
  readonly vendor: Vendor;
  readonly annotation: string;
  readonly handshakeAnnotation: string;
  readonly countResource: string;
}

/** The cards of a registration annotation, each passed through the vendor's `refine`. Null when there is none. */
export function readRegistration(
  node: NodeInput,
  registration: Registration,
  refine: (card: Card, entry: RegisteredCard) => Card = (card) => card,
): Card[] | null {
  if (node.annotations[registration.annotation] === undefined) return null;
  const entries = readAnnotation(node, registration.annotation, parseRegistration) ?? [];
  const alive = entries.length === 0 || isPluginAlive(node, registration);
  return entries.map((entry) =>
    refine(cardOf(registration.vendor, { ...entry, healthy: entry.healthy && alive }), entry),
  );
}

export function cardOf(vendor: Vendor, entry: RegisteredCard): Card {
  return {
    key: entry.id,
    uuid: entry.id,
    aliasId: null,
    vendor,
    allocator: 'HAMI',
    model: entry.type,
    index: entry.index,
    numaNode: entry.numaNode,
    mode: entry.mode,
    driverVersion: null,
    healthy: entry.healthy,
    cordoned: false,
    // A plugin that cannot measure a card writes zero.
    memoryMiB: entry.memoryMiB || null,
    corePercent: entry.cores || null,
    slots: entry.slots,
  };
}

/** For vendors that register nothing: the scheduler makes up `count` healthy cards, named `<prefix><index>`. */
export function cardsFromCapacity(
  node: NodeInput,
  vendor: Vendor,
  count: number,
  prefix: string,
  shape: Pick<RegisteredCard, 'slots' | 'memoryMiB' | 'cores' | 'type'>,
): Card[] {
  if (count > MAX_CARDS_PER_NODE) {
    node.report(
      `The capacity amounts to ${count} ${vendor} cards, over the limit of ${MAX_CARDS_PER_NODE}, and is ignored.`,
    );
    return [];
  }
  return Array.from({ length: count }, (_, index) =>
    cardOf(vendor, { ...shape, id: `${prefix}${index}`, index, numaNode: null, healthy: true, mode: null }),
  );
}

/**
 * A registration outlives its plugin, and goes on calling the cards healthy. An old `Requesting` handshake proves
 * nothing, since NVIDIA's plugin stopped answering in HAMi 2.8.
 */
function isPluginAlive(node: NodeInput, { vendor, handshakeAnnotation, countResource }: Registration): boolean {
  const offered = [countResource, ...(node.settings.resourceNames[vendor] ?? [])]
    .map((resource) => parseQuantity(node.allocatable[resource]))
    .filter((amount) => amount !== null);
  if (offered.length > 0 && offered.every((amount) => amount === 0)) {
    node.report(`The registered ${vendor} cards count as unhealthy: the kubelet offers no ${countResource}.`);
    return false;
  }
  if (/^Deleted/.test(node.annotations[handshakeAnnotation] ?? '')) {
    node.report(
      `The registered ${vendor} cards count as unhealthy: ${handshakeAnnotation} says their plugin is silent.`,
    );
    return false;
  }
  return true;
}

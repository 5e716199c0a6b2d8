import type { Random } from '../../base/random.js';

export interface SimulatedCard {
  readonly id: string;
  readonly index: number;
  /** When it fell off the bus. Null while it works. */
  failedAt: number | null;
  /** When its memory wore past repair, which only its exporter reports. */
  wornAt: number | null;
  cordoned: boolean;
}

export function isHealthy({ failedAt }: SimulatedCard): boolean {
  return failedAt === null;
}

/** What a container asks of each of its cards. Percentages are of one card. */
export interface CardRequest {
  readonly cards: number;
  readonly memoryPercent: number;
  readonly corePercent: number;
}

/** A card given to a container, in the units that the allocator records. */
export interface Placement {
  readonly card: SimulatedCard;
  readonly memoryMiB: number;
  readonly corePercent: number;
}

export type Entries = Record<string, string>;

export interface SimulatedTaint {
  readonly key: string;
  readonly value?: string;
  readonly effect: 'NoSchedule' | 'PreferNoSchedule';
}

/** A cloud's machine type. */
export interface Machine {
  readonly type: string;
  readonly cpu: number;
  readonly memoryGiB: number;
}

/** One kind of card, and what its device plugin and scheduler write about it. */
export interface Hardware {
  readonly memoryMiB: number;
  readonly slots: number;
  /** Set for cards that a DRA driver publishes, and that pods get through claims. */
  readonly draProductName?: string;
  /** Whether the kubelet lists a container's cards in `allocatedResourcesStatus`. */
  readonly namedInPodStatus?: boolean;
  readonly machine?: Machine;
  /** The taint on all its nodes, and tolerated by all its pods. */
  readonly taint?: SimulatedTaint;
  /** How a pod asks for this model, where its resource names do not say. */
  readonly choice?: { readonly annotations?: Entries; readonly nodeSelector?: Entries };
  nodeLabels(cards: number): Entries;
  /** Where a node sits and in which pool, by its zone and its place among the cluster's nodes. */
  placeLabels?(zone: string, ordinal: number): Entries;
  cardId(nodeName: string, index: number, random: Random): string;
  nodeAnnotations(cards: readonly SimulatedCard[]): Entries;
  nodeResources(cards: number): Entries;
  limits(cards: number, memoryMiB: number, corePercent: number): Entries;
  podAnnotations(nodeName: string, placements: readonly Placement[]): Entries;
}

import { readAmount, type Report } from '../../../kube/amounts.js';
import type { StringMap } from '../../../kube/objects.js';
import type { PodContainer } from '../../../kube/pod-requests.js';
import type { Selector } from '../../../kube/selector.js';
import type { Card, UnitPool, Vendor } from '../model/card.js';
import type { CardFilter } from '../model/needs.js';
import type { Container, Grant } from '../model/pod.js';

/** The parts of the configuration that decide how objects are read. */
export interface ProviderSettings {
  /** A vendor's cards are read only on the nodes that its selector matches. Without one, on all. */
  readonly nodeSelectors: Partial<Record<Vendor, Selector>>;
  /** Further names for a vendor's count resource, where an operator has changed the default. */
  readonly resourceNames: Partial<Record<Vendor, readonly string[]>>;
  readonly joinLabel: { readonly key: string; readonly value: string };
  readonly taskLabel: string;
  /** The labels and annotations that name a job's owner, and its team. The first that an object has counts. */
  readonly ownerKeys: readonly string[];
  readonly teamKeys: readonly string[];
}

export const DEFAULT_SETTINGS: ProviderSettings = {
  nodeSelectors: {},
  resourceNames: {},
  joinLabel: { key: 'gpu', value: 'on' },
  taskLabel: 'tpi-id',
  ownerKeys: [
    'owner',
    'user',
    'notebooks.kubeflow.org/creator',
    'workflows.argoproj.io/creator-preferred-username',
    'workflows.argoproj.io/creator',
    'opendatahub.io/username',
    'skypilot-user',
  ],
  teamKeys: ['team', 'project', 'department'],
};

export interface NodeInput {
  readonly name: string;
  readonly labels: StringMap;
  readonly annotations: StringMap;
  readonly capacity: StringMap;
  readonly allocatable: StringMap;
  /** The node offers cards under a name that no provider knows. The cards that its labels count may be these. */
  readonly hasRenamedCards?: boolean;
  readonly settings: ProviderSettings;
  readonly report: Report;
}

export interface PodInput {
  /** The node that the pod is bound to, or failing that assigned to. */
  readonly hostName: string;
  readonly annotations: StringMap;
  readonly containers: readonly Container[];
  /** The same containers, as the pod's object has them. */
  readonly sources: readonly PodContainer[];
  readonly settings: ProviderSettings;
  readonly report: Report;
}

export interface NodeCards {
  readonly cards: readonly Card[];
  readonly pools?: readonly UnitPool[];
}

/** Reads what one allocator publishes about one vendor's cards. It reports what is malformed, and does not throw. */
export interface Provider {
  readonly vendor: Vendor;
  /** A provider that only counts cards is used on the nodes where nothing else describes that vendor's. */
  readonly onlyCounts?: true;
  /** Matches every resource through which a container asks for these cards, or for part of one. */
  readonly resources: RegExp;
  /** Matches every node and pod annotation that the provider reads. A snapshot keeps no others. */
  readonly annotations?: RegExp;
  /** The pod annotation that names the chosen node before the pod is bound. */
  readonly assignedNodeAnnotation?: string;
  /** The pod annotation that lists, with commas, the names of the counted units that the pod holds. */
  readonly unitNamesAnnotation?: string;
  /** The pod annotations that list the cards it wants. One with `nouse-` or `no-use-` in its name lists the others. */
  readonly cardChoices?: readonly { readonly annotation: RegExp; readonly by: CardFilter['by'] }[];
  /** Null when the node does not use this provider. Without cards when it does, but none can be read. */
  readCards(node: NodeInput): NodeCards | null;
  /** A pod's grants, in the order of its containers. */
  readGrants?(pod: PodInput): Grant[];
}

/** More cards than any machine has. The limit keeps one absurd node from filling memory. */
export const MAX_CARDS_PER_NODE = 256;
export const MAX_GRANTS_PER_POD = 1024;
/** 16 TiB. */
export const MAX_CARD_MEMORY_MIB = 2 ** 24;

/** Thrown by a parser, and reported by its caller, which knows what was being parsed. */
export class Malformed extends Error {}

/** Runs a parser over an annotation. A malformed one is reported and gives null. */
export function readAnnotation<T>(
  { annotations, report }: Pick<NodeInput, 'annotations' | 'report'>,
  key: string,
  parse: (text: string) => T,
): T | null {
  const text: unknown = annotations[key];
  if (text === undefined) return null;
  try {
    if (typeof text !== 'string') throw new Malformed('it is not text');
    return parse(text.trim());
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    report(`The annotation ${key} is ignored: ${error.message}.`);
    return null;
  }
}

/** The amount of a resource that a node has, healthy or not. */
export function capacityOf(node: NodeInput, resource: string): number {
  return readAmount(node.capacity, resource, 'the capacity', node.report) ?? 0;
}

/** Whether a number of cards is believable. One that is not is reported. */
export function isPlausibleCount(node: Pick<NodeInput, 'report'>, vendor: Vendor, count: number): boolean {
  if (count <= MAX_CARDS_PER_NODE) return true;
  node.report(
    `The node claims ${count} ${vendor} cards, over the limit of ${MAX_CARDS_PER_NODE}, and they are ignored.`,
  );
  return false;
}

/** A pattern that matches these names and no others. */
export function exactly(names: readonly (string | undefined)[]): RegExp {
  return new RegExp(`^(?:${names.flatMap((name) => name?.replaceAll('.', '\\.') ?? []).join('|')})$`);
}

/** The cards of several sources together, or null when the node has none of the sources. */
export function allCards(sources: readonly (NodeCards | null)[]): NodeCards | null {
  return sources.every((source) => source === null) ? null : { cards: sources.flatMap((it) => it?.cards ?? []) };
}

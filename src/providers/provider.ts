import type { Report } from '../kube/amounts.js';
import type { StringMap } from '../kube/objects.js';
import type { ContainerRole, PodContainer } from '../kube/pod-requests.js';
import type { Selector } from '../kube/selector.js';
import type { Card, Vendor } from '../model/device.js';
import type { Grant, ResourceRequest } from '../model/pod.js';

/** The parts of the configuration that decide how objects are read. */
export interface ProviderSettings {
  /** A vendor's cards are read only on the nodes that its selector matches. Without one, on all. */
  readonly nodeSelectors: Partial<Record<Vendor, Selector>>;
  /** Further names for a vendor's count resource, where an operator has changed the default. */
  readonly resourceNames: Partial<Record<Vendor, readonly string[]>>;
  readonly joinLabel: { readonly key: string; readonly value: string };
  readonly taskLabel: string;
}

export const DEFAULT_SETTINGS: ProviderSettings = {
  nodeSelectors: {},
  resourceNames: {},
  joinLabel: { key: 'gpu', value: 'on' },
  taskLabel: 'tpi-id',
};

export interface NodeInput {
  readonly name: string;
  readonly labels: StringMap;
  readonly annotations: StringMap;
  readonly capacity: StringMap;
  readonly allocatable: StringMap;
  readonly settings: ProviderSettings;
  readonly report: Report;
}

export interface ContainerInput {
  readonly name: string;
  readonly role: ContainerRole;
  readonly spec: PodContainer['spec'];
  readonly deviceRequests: readonly ResourceRequest[];
}

export interface PodInput {
  /** The node that the pod is bound to, or failing that assigned to. */
  readonly hostName: string;
  readonly annotations: StringMap;
  readonly containers: readonly ContainerInput[];
  readonly settings: ProviderSettings;
  readonly report: Report;
}

/** Reads what one allocator publishes about one vendor's cards. It reports what is malformed, and does not throw. */
export interface Provider {
  readonly vendor: Vendor;
  /** Matches every resource through which a container asks for these cards, or for part of one. */
  readonly resources: RegExp;
  /** The pod annotation that names the chosen node before the pod is bound. */
  readonly assignedNodeAnnotation?: string;
  /** Null when the node does not use this provider. Empty when it does, but no card can be read. */
  readCards(node: NodeInput): Card[] | null;
  /** In the order of the containers. */
  readGrants(pod: PodInput): Grant[];
}

/** More than any machine has. It keeps one absurd node from filling memory. */
export const MAX_CARDS_PER_NODE = 256;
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

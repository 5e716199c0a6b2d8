// What `top` asks the graph. The first page of a reading, its opening, also brings the totals and the clusters' state.
import type { Problem } from '../../store/problem.js';
import type { Cluster, GpuCapacity, GpuDemand, HealthSummary, Pod } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { namesFilter } from './names.js';
import type { TopOptions } from './options.js';
import { isOfCards, type View } from './view.js';

export type Narrowing = Pick<
  TopOptions,
  'namespace' | 'selector' | 'family' | 'phase' | 'state' | 'severity' | 'kind' | 'node' | 'names' | 'ownNamespace'
>;

export type CardTotals = Pick<
  GpuCapacity,
  'cards' | 'allocatedCards' | 'emptyCards' | 'unhealthyCards' | 'missingCards'
>;

export interface ClusterFacts extends Selected<Cluster, 'name' | 'simulated' | 'state' | 'stateMessage'> {
  readonly access: { readonly seesNodes: boolean; readonly seesAllPods: boolean };
  /** The cluster's first few problems. Those of the cluster as a whole come first. */
  readonly problems: readonly Problem[];
}

export type FailedPod = Selected<Pod, 'nodeName' | 'statusReason' | 'statusMessage'>;

export interface Opening {
  readonly clusters: readonly ClusterFacts[];
  /** The totals of the cards that match. Null for a caller who may not see totals. */
  readonly capacity?: CardTotals | null;
  readonly capacityBy?: readonly { readonly key: string | null; readonly capacity: CardTotals }[] | null;
  /** Each of these two has one entry for all the pods that match, or none when no pod does. */
  readonly held?: readonly { readonly cards: number }[];
  readonly waiting?: readonly { readonly waitingCards: number }[];
  readonly demand?: Omit<GpuDemand, 'states'>;
  /** Of the issues that match, or beside cards, of all. */
  readonly health?: HealthSummary;
  /** The newest few failed pods, where the list leaves them out. */
  readonly failed?: { readonly items: readonly FailedPod[]; readonly totalCount: number };
  /** Those of the named nodes that exist, which a list of their issues does not show. */
  readonly named?: { readonly items: readonly { readonly name: string }[] };
}

export const CLUSTER_FACTS = `name simulated state stateMessage access { seesNodes seesAllPods }
  problems(first: $few) { kind namespace name message }`;
export const CARD_TOTALS = 'cards allocatedCards emptyCards unhealthyCards missingCards';

/** The query's variables are a page's `order`, `first`, `after` and `opening`, the size `few`, and the `filters`. */
export interface TopDocument {
  readonly query: string;
  readonly filters: Readonly<Record<string, object>>;
}

/** A root field that goes beside the list. It takes its `filter` from the variable that is named after its alias. */
interface Beside {
  readonly alias: keyof Opening;
  readonly field: string;
  readonly filterType: string;
  readonly filter: object;
}

/** `isOlder` leaves out what an older gateway lacks, where the view can do without. */
export function documentOf(
  view: View,
  options: Narrowing & Pick<TopOptions, 'output' | 'watch'>,
  isOlder = false,
): TopDocument {
  const { typePrefix, field, selectorKey = '', orders, plainListArguments } = view;
  const selection = `${view.selection} ${isOlder ? '' : (view.newerSelection ?? '')}`;
  const { namespace: namespaces, selector, family: families, phase: phases, state: states } = options;
  const { severity: severities, kind: kinds, node: nodeNames, names } = options;
  const filter = {
    ...given({ namespaces, families, phases, states, severities, kinds, nodeNames, [selectorKey]: selector }),
    ...(names && namesFilter(view, names)),
  };
  const isTable = options.output === 'table';
  // Some totals are too costly to ask for every few seconds, or too long for a screen.
  const fullTotals = isTable && !options.watch;
  const withFaults = isTable && isOfCards(view) && !isOlder && !families && !selector && !names;
  const besides = [...besidesOf(field, filter, options, fullTotals), ...(withFaults ? [besideIssues({})] : [])];
  const declared = besides.map(({ alias, filterType }) => `, $${alias}: ${filterType}!`).join('');
  const hasFirst = field !== 'capacityBy';
  const list =
    plainListArguments === undefined
      ? `${field}(filter: $filter, ${orders ? 'orderBy: $order,' : ''} first: $first, after: $after) {
        totalCount @include(if: $opening) pageInfo { hasNextPage endCursor } items { ${selection} }
      }`
      : `${field}(filter: $filter, ${plainListArguments}, ${hasFirst ? 'first: $first' : ''}) { ${selection} }`;
  return {
    query: `query Top($filter: ${typePrefix}Filter!, ${orders ? `$order: ${typePrefix}Order!,` : ''} ${hasFirst ? '$first: Int!,' : ''} ${plainListArguments === undefined ? '$after: String,' : ''} $opening: Boolean!, $few: Int!${declared}) {
      ... @include(if: $opening) {
        clusters { ${CLUSTER_FACTS} }
        ${besides.map((beside) => `${beside.alias}: ${beside.field}`).join('\n')}
      }
      list: ${list}
    }`,
    filters: { filter, ...Object.fromEntries(besides.map((beside) => [beside.alias, beside.filter])) },
  };
}

function besidesOf(field: string, filter: object, narrowing: Narrowing, fullTotals: boolean): Beside[] {
  if (narrowing.names) {
    // The filter may keep more than was named, so the graph's totals would be too large.
    if (field !== 'healthIssues') return [];
    const nodes = { names: narrowing.names.map(({ name }) => name), gpuOnly: false };
    const named = 'clusterNodes(filter: $named, first: $few) { items { name } }';
    return [besideIssues(filter), { alias: 'named', field: named, filterType: 'NodeFilter', filter: nodes }];
  }
  const demand = 'gpuDemand(filter: $demand) { jobs cards waitingJobs waitingCards }';
  switch (field) {
    case 'pods':
      return besidePods(filter, narrowing, fullTotals);
    case 'gpuJobs':
      return [{ alias: 'demand', field: demand, filterType: 'GpuJobFilter', filter }];
    case 'healthIssues':
      return [besideIssues(filter)];
    case 'gpuQueues':
    case 'idleJobs':
      return [];
    case 'capacityBy':
      return besideCards(narrowing, false);
    default:
      return besideCards(narrowing, fullTotals);
  }
}

function besideIssues(filter: object): Beside {
  const field = 'healthSummary(filter: $health) { faults warnings planned schedulableFaults withoutExporter }';
  return { alias: 'health', field, filterType: 'HealthIssueFilter', filter };
}

function besideCards({ family: families, selector: nodeSelector }: Narrowing, fullTotals: boolean): Beside[] {
  const common = { filterType: 'CapacityFilter', filter: given({ families, nodeSelector }) };
  const total: Beside = { ...common, alias: 'capacity', field: `capacity(filter: $capacity) { ${CARD_TOTALS} }` };
  const field = `capacityBy(by: FAMILY, filter: $capacityBy) { key capacity { ${CARD_TOTALS} } }`;
  return fullTotals ? [total, { ...common, alias: 'capacityBy', field }] : [total];
}

function besidePods(filter: object, { phase: phases }: Narrowing, fullTotals: boolean): Beside[] {
  const beside = (alias: keyof Opening, field: string, only?: string): Beside => ({
    alias,
    field,
    filterType: 'PodFilter',
    filter: only === undefined ? filter : { ...filter, phases: [only] },
  });
  const failed = 'totalCount items { nodeName statusReason statusMessage }';
  return [
    fullTotals && beside('held', 'holdings(by: [], filter: $held, first: 1) { cards }'),
    (phases?.includes('PENDING') ?? true) &&
      beside('waiting', 'holdings(by: [], filter: $waiting, first: 1) { waitingCards }', 'PENDING'),
    !phases && beside('failed', `pods(filter: $failed, orderBy: NEWEST, first: $few) { ${failed} }`, 'FAILED'),
  ].filter((part) => part !== false);
}

function given<T>(fields: Record<string, T | undefined>): Record<string, T> {
  return Object.fromEntries(Object.entries(fields).filter((entry): entry is [string, T] => entry[1] !== undefined));
}

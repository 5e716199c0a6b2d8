import { Refusal } from '../../base/refusal.js';
import type { Names } from '../../query/entity.js';
import { firstNotBefore } from '../../query/paging.js';
import { FleetView } from '../../query/view.js';
import type { ClusterStatus } from '../../store/cluster.js';
import type { ClusterData } from '../../store/cluster-data.js';
import type { Problem } from '../../store/problem.js';
import { ClusterIndex } from './derive/cluster-index.js';
import { NODE } from './entities/node.js';
import { POD } from './entities/pod.js';
import { namesCards } from './filters.js';
import { NODES } from './kinds/nodes.js';
import { PODS } from './kinds/pods.js';
import { Tally, type Capacity } from './model/capacity.js';
import type { Device, CardKind, Node } from './model/node.js';
import { hostNameOf, type Hold, type Pod } from './model/pod.js';
import { problemsOf } from './problems.js';
import type { CapacityKey, CapacityFilter, NodeFilter, PodFilter } from '../generated/schema.js';
import { capacityGrouping, type CapacityGroup } from './totals.js';
import { finish, type Work } from '../../query/work.js';

type NameIndex = Pick<ReadonlyMap<string, unknown>, 'has' | 'keys'>;

/** Adds to the fleet's view the links between nodes, cards and pods, and their totals. */
export class CardView extends FleetView {
  problems({ name }: ClusterStatus, first: number): Problem[] {
    const rights = this.rightsIn(name);
    const sees = (namespace: string | null): boolean =>
      namespace === null ? rights.seesNodes : rights.mayList(PODS, namespace);
    return problemsOf(this.fleet.cluster(name), { first, sees, seesAllPods: rights.seesAllPods, budget: this.budget });
  }

  node(cluster: string, name: string): Node | undefined {
    return this.seen(NODE, cluster, this.indexOf(cluster)?.nodesByName.get(name), ({ record }) => record.name === name);
  }

  pod(cluster: string, uid: string): Pod | undefined {
    return this.seen(POD, cluster, this.indexOf(cluster)?.podsByUid.get(uid), ({ record }) => record.uid === uid);
  }

  holdsOn({ host, holds }: Device): Hold[] | null {
    if (!this.caller.namesNamespaces) this.requireEveryNamespace([host.cluster]);
    return holds && holds.filter(({ pod }) => this.sees(POD, pod));
  }

  podsNamed(namespace: string, name: string, clusters?: Names): Pod[] {
    const isSought = ({ record }: Pod): boolean => record.name === name && record.namespace === namespace;
    return this.open(POD, clusters).flatMap(
      (it) => this.seen(POD, it.name, indexIn(it.data).podNamed(namespace, name), isSought) ?? [],
    );
  }

  /** Of each cluster, the first `count` matches by name from `from` on. No node after them is looked at. It reads the present. */
  nodesFrom(filter: NodeFilter, from: string, count: number): Node[] {
    this.chargeFor(filter);
    const matches = NODE.matcher(filter);
    return this.open(NODE, filter.clusters).flatMap(({ data }) => {
      const { nodeNames, nodesByName } = indexIn(data);
      const found: Node[] = [];
      for (let at = firstNotBefore(nodeNames, from); at < nodeNames.length && found.length < count; at++) {
        this.budget.charge(1 + (filter.selector?.length ?? 0));
        const node = nodesByName.get(nodeNames[at] as string);
        if (node && matches(node)) found.push(node);
      }
      return found;
    });
  }

  podsOn({ record }: Node, filter: PodFilter): Pod[] {
    const pods = this.indexOf(record.cluster)?.[filter.gpuOnly ? 'gpuPodsOn' : 'podsOn'](record.name) ?? [];
    const isOn = (pod: Pod): boolean => hostNameOf(pod.record) === record.name;
    return finish(this.scan(this.select(POD, filter, [record.cluster]), [pods], isOn));
  }

  /** A cluster's total, or null while it is not known. */
  *capacityOf({ name, synced }: ClusterStatus): Work<Capacity | null> {
    return synced && this.rightsIn(name).decided ? yield* this.capacity({ clusters: [name] }) : null;
  }

  *capacity(filter: CapacityFilter): Work<Capacity> {
    if (filter.nodeSelector || namesCards(filter) || this.readsPast)
      return (yield* this.capacityBy(null, null, filter))[0]?.capacity ?? new Tally();
    this.chargeFor(filter);
    this.requireTotals(filter.clusters);
    return this.open(NODE, filter.clusters).reduce((sum, { data }) => sum.add(indexIn(data).capacity), new Tally());
  }

  /** With no key, all are one group. */
  capacityBy(
    by: CapacityKey | null,
    labelKey: string | null | undefined,
    filter: CapacityFilter,
  ): Work<CapacityGroup[]> {
    const { clusters, nodeSelector: selector } = filter;
    this.chargeFor(filter);
    this.requireTotals(clusters);
    return this.fold(NODE, { clusters, selector }, capacityGrouping(filter, by, labelKey));
  }

  /** Each vendor and model that some card has. Null when there may be more than the caller can see. */
  cardKinds(): CardKind[] | null {
    return this.everything('seesNodes')?.flatMap((data) => indexIn(data).cardKinds.all()) ?? null;
  }

  /** The vendor of each model in some clusters. It tells nothing of nodes to someone who already has the model. */
  cardKindsIn(clusters: readonly string[]): CardKind[] {
    return clusters.flatMap((name) => this.indexOf(name)?.cardKinds.all() ?? []);
  }

  /** For each cluster, the names of its nodes. Null when there may be more than the caller can see. */
  nodeNames(): NameIndex[] | null {
    return this.everything('seesNodes')?.map((data) => data.of(NODES).byNamespace.get('') ?? new Map()) ?? null;
  }

  /** The same for the namespaces that have pods. */
  namespaceNames(): NameIndex[] | null {
    return this.everything('seesAllPods')?.map((data) => data.of(PODS).byNamespace) ?? null;
  }

  /** What the caller is told that they lack, where nodes are closed to them. */
  get rightToNodes(): string {
    return this.caller.rightToNodes ?? 'the right to list nodes';
  }

  /** Those of some clusters in which the caller is known to have no right to nodes. */
  closedAmong(clusters: Names): string[] {
    return this.namesAmong(clusters).filter((name) => this.rightsIn(name).decided && !this.rightsIn(name).seesNodes);
  }

  /** A total of only some of what was asked for would be a wrong one. */
  requireTotals(clusters: Names): void {
    const closed = this.closedAmong(clusters);
    if (closed.length > 0) throw new Refusal('FORBIDDEN', `Totals need ${this.rightToNodes} in ${closed.join(', ')}.`);
  }

  private indexOf(cluster: string): ClusterIndex | undefined {
    return this.dataOf(cluster)?.derived(ClusterIndex);
  }

  /** The data of the clusters that have synced, unless there is none, or one in which the caller lacks a right. */
  private everything(right: 'seesNodes' | 'seesAllPods'): ClusterData[] | null {
    const open = this.hasSynced() && this.clusters().every(({ name }) => this.rightsIn(name)[right]);
    return open ? this.open(POD, null).map(({ data }) => data) : null;
  }
}

function indexIn(data: ClusterData): ClusterIndex {
  return data.derived(ClusterIndex);
}

import type { ClusterData } from '../../store/cluster-data.js';
import type { Fleet } from '../../store/fleet.js';
import { NODE } from '../cards/entities/node.js';
import { contentsOf, type ClusterContents } from '../cards/derive/cluster-index.js';
import { Refusal } from '../../base/refusal.js';
import type { CardView } from '../cards/view.js';
import type { Budget } from '../../query/budget.js';
import { InputError, quote } from '../../base/errors.js';
import { ready, sharedWork, type Work } from '../../query/work.js';
import type { Waiting } from '../cards/model/needs.js';
import type { Node } from '../cards/model/node.js';
import type { Pod } from '../cards/model/pod.js';
import { topologyOf } from '../topology/levels.js';
import type { Topology } from '../topology/model.js';
import type { DrainPlan, Fit, Pending } from './answers.js';
import { chargeForKey, type FitContext } from './demand.js';
import { planDrain } from './drain-plan.js';
import { drainRulesOf } from './drain-rules.js';
import { requireDrainRights } from './drain-scope.js';
import { count } from './explain.js';
import { fitOf, type PodFit } from './fit.js';
import { demandOfGang, gangOfRequest, inFlavors, keyOfGang, lonePod } from './gang-demand.js';
import type { Flavors, Gang, GangDemand, SetDemand } from './gang-demand.js';
import { gangFitOf } from './gang-fit.js';
import { checkCardNames, checkLevel, listOf } from './known-names.js';
import { demandOfPod } from './pod-demand.js';
import { useOf } from './node-summary.js';
import { NodeTable } from './node-table.js';
import type { DrainOptions, FitRequest } from '../generated/schema.js';
import { demandOfRequest } from './request-demand.js';
import type { Residents } from './room/moving.js';
import { residentsOf } from './room/residents.js';
import { planRoom } from './room/room-plan.js';
import { WhatIf } from './what-if.js';

/** The nodes of some clusters. */
interface Listed {
  readonly clusters: readonly string[];
  /** Those of `clusters` that were asked about, and have no nodes here since they have not been read. */
  readonly unread?: readonly string[];
  readonly nodes: readonly Node[];
  readonly table: () => Work<NodeTable>;
}

/** Answers for one operation, from what its caller may see. Equal questions are worked out once. */
export class Planner {
  private fits?: Map<string, () => Work<Fit>>;
  private podFits?: Map<string, () => Work<PodFit>>;
  private plans?: Map<string, () => Work<DrainPlan>>;
  private lists?: Map<string, Listed>;

  /** `fleet` is read unfiltered only for what names nobody: device classes, and how much of a card is in use. */
  constructor(
    private readonly fleet: Fleet,
    private readonly view: CardView,
    private readonly budget: Budget,
  ) {}

  /** `flavors` are those of a queue that would admit the pods. */
  fit(request: FitRequest, flavors: Flavors = {}): Work<Fit> {
    const { clusters, models, families } = request;
    for (const list of [clusters, models, families, request.vendors, request.tolerations, request.nodeSelector])
      this.budget.charge(list?.length ?? 0);
    const demand = demandOfRequest(request);
    chargeForKey(demand.key, this.budget);
    return this.fitFor(gangOfRequest(request, inFlavors(demand, flavors, this.budget)), () => this.check(request));
  }

  /** Refuses a request that names a cluster, a card or a level that does not exist. Gives the nodes that it is about. */
  check(request: Pick<FitRequest, 'clusters' | 'models' | 'families' | 'within'>): Listed {
    const { clusters, within } = request;
    const { unread } = this.clustersAmong(clusters);
    const listed = this.listed(this.view.namesAmong(clusters));
    for (const field of ['models', 'families'] as const) {
      const names = request[field];
      if (names) checkCardNames(field, names, { nodes: listed.nodes, unread }, this.budget);
    }
    if (within != null) checkLevel(within, { nodes: listed.nodes, unread }, this.topologiesOf(listed), this.budget);
    return { ...listed, unread };
  }

  /** Refuses a cluster that is misspelt, or whose nodes the caller may not list. */
  clustersAmong(asked: FitRequest['clusters']): { read: string[]; unread: string[] } {
    this.checkClusters(asked);
    const unread = this.unreadAmong(asked);
    return { read: this.view.namesAmong(asked).filter((name) => !unread.includes(name)), unread };
  }

  /** In a cluster that `clustersAmong` gave as read. */
  fitIn(cluster: string, gang: GangDemand): Work<Fit> {
    // Answers are remembered by a demand's key, which does not otherwise name this cluster.
    const sets = gang.sets.map((set) => ({
      ...set,
      demand: { ...set.demand, key: `${set.demand.key} in ${cluster}` },
    }));
    for (const { demand } of sets) chargeForKey(demand.key, this.budget);
    return this.fitFor({ ...gang, sets: sets as [SetDemand, ...SetDemand[]] }, () => this.listed([cluster]));
  }

  /** A demand can be tried only on nodes that a table has summarised. */
  *nodesIn(cluster: string): Work<readonly Node[]> {
    const { nodes, table } = this.listed([cluster]);
    yield* table();
    return nodes;
  }

  /** A waiting gang's fit, or a sentence that says why it has none. */
  *gangFit(gang: Gang): Work<Fit | string> {
    const { cluster } = gang;
    const contents = this.contentsOf(cluster);
    if (!contents || !this.view.rightsIn(cluster).seesNodes)
      return `Working out what is in the way needs ${this.view.rightToNodes}.`;
    const demand = demandOfGang(gang, contents, this.budget);
    return typeof demand === 'string' ? demand : yield* this.fitFor(demand, () => this.listed([cluster]));
  }

  pending(pod: Pod): Pending | null {
    const { waiting } = pod.record;
    if (!waiting) return null;
    const judged = sharedWork(() => this.judge(pod, waiting));
    return {
      ...waiting,
      *fit() {
        const answer = yield* judged();
        return typeof answer === 'string' ? null : answer;
      },
      explanation: () => whyWaiting(waiting, judged),
    };
  }

  /** The nodes are of one cluster. */
  drainPlan(nodes: readonly [Node, ...Node[]], options: Partial<DrainOptions>): Work<DrainPlan | null> {
    const { cluster } = nodes[0].record;
    const { view, budget } = this;
    budget.charge(options.onlyPodUids?.length ?? 0);
    const rules = drainRulesOf(options);
    requireDrainRights(view, cluster);
    const [contents, tables] = [this.contentsOf(cluster), this.fleet.cluster(cluster).data];
    if (!contents || !tables) return ready(null);

    const others = (): Work<WhatIf> => this.whatIfWithout(cluster, nodes);
    const site = { nodes, view, budget, contents, tables, others, newContext: () => this.newContext() };
    const key = JSON.stringify([nodes.map(({ id }) => id), options]);
    const plans = (this.plans ??= new Map<string, () => Work<DrainPlan>>());
    return remembered(plans, key, () => sharedWork(() => planDrain(site, rules)))();
  }

  /** A waiting pod's fit, or a sentence that says why it has none. */
  private *judge({ record, charges, waitingCards }: Pod, waiting: Waiting): Work<Fit | string> {
    const { cluster } = record;
    const contents = this.contentsOf(cluster);
    if (!contents || !this.view.rightsIn(cluster).seesNodes)
      return `Working out what is in the way needs ${this.view.rightToNodes}; ${deferral(waiting)}.`;
    // Its own reservation would count against it.
    if (charges.length > 0)
      return `Cards are reserved for it, but it has not been bound to their node; ${deferral(waiting)}.`;
    const demand = demandOfPod(record, contents, this.budget);
    if (typeof demand === 'string') return demand;
    return yield* this.fitFor(lonePod(demand, waitingCards), () => this.listed([cluster]));
  }

  private fitFor(gang: GangDemand, nodes: () => Listed): Work<Fit> {
    return remembered((this.fits ??= new Map<string, () => Work<Fit>>()), keyOfGang(gang), () => {
      const listed = nodes();
      return sharedWork(() => this.fitOn(listed, gang));
    })();
  }

  private *fitOn(listed: Listed, gang: GangDemand): Work<Fit> {
    const table = yield* listed.table();
    return yield* gangFitOf(gang, {
      table,
      context: this.newContext(),
      fitOf: (demand) =>
        remembered((this.podFits ??= new Map<string, () => Work<PodFit>>()), demand.key, () => {
          const context = this.newContext();
          for (const name of listed.unread ?? []) context.unchecked.add(`the cluster ${name}, which has not been read`);
          return sharedWork(() => fitOf(demand, table, context));
        })(),
      levelsOf: (key) => new Map([...this.topologiesOf(listed)].map(([name, topology]) => [name, topology.level(key)])),
      planRoom: (layout) => planRoom(layout, table, this.residentsOf(listed), this.newContext()),
    });
  }

  /** A plan names pods of any namespace, and one made from only some of them would mislead. */
  private residentsOf({ clusters, unread = [] }: Listed): (cluster: string) => Residents {
    const closed = clusters.filter((name) => !unread.includes(name) && !this.view.rightsIn(name).seesAllPods);
    if (closed.length > 0)
      throw new Refusal('FORBIDDEN', `Making room needs the right to list all pods in ${closed.join(', ')}.`);
    return (name) => residentsOf(this.fleet.cluster(name).data as ClusterData, this.view, () => this.newContext());
  }

  private topologiesOf({ clusters }: Listed): Map<string, Topology> {
    const topologies = new Map<string, Topology>();
    for (const name of clusters) {
      const { data } = this.fleet.cluster(name);
      if (data) topologies.set(name, topologyOf(data));
    }
    return topologies;
  }

  /** The nodes are listed once, so that an operation's fits agree with each other however often it pauses. */
  private listed(clusters: readonly string[]): Listed {
    const key = JSON.stringify(clusters);
    return remembered((this.lists ??= new Map<string, Listed>()), key, () => {
      // A filter would have every node fetched from memory, which takes longer than a fit.
      const isAll = clusters.length === this.fleet.clusters.length;
      const nodes = this.view.list(NODE, isAll ? {} : { clusters });
      const podsOn = ({ record }: Node): Iterable<Pod> => this.contentsOf(record.cluster)?.gpuPodsOn(record.name) ?? [];
      return { clusters, nodes, table: sharedWork(() => NodeTable.of(key, nodes, podsOn, this.budget)) };
    });
  }

  private *whatIfWithout(cluster: string, nodes: readonly Node[]): Work<WhatIf> {
    const whatIf = new WhatIf(yield* this.listed([cluster]).table(), this.budget);
    whatIf.leaveOut(nodes);
    return whatIf;
  }

  newContext(): FitContext {
    return {
      budget: this.budget,
      unchecked: new Set(),
      admittedTaints: new Set(),
      useOf,
      classesIn: (cluster) => this.contentsOf(cluster)?.dra.classes,
    };
  }

  private contentsOf(cluster: string): ClusterContents | null {
    return contentsOf(this.fleet.cluster(cluster));
  }

  /** "It fits nowhere" would be a wrong answer about a cluster that is misspelt, or closed to the caller. */
  private checkClusters(asked: FitRequest['clusters']): void {
    const known = this.view.namesAmong(null);
    const unknown = asked?.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw new InputError(`"clusters" has ${quote(unknown)}, which is no cluster. There are: ${listOf(known)}.`);
    const closed = this.view.closedAmong(asked);
    if (closed.length > 0)
      throw new Refusal('FORBIDDEN', `A fit needs ${this.view.rightToNodes} in ${closed.join(', ')}.`);
  }

  /** Those that have never synced, or could not say what the caller may see. With no others, there is no answer. */
  private unreadAmong(asked: FitRequest['clusters']): string[] {
    const names = this.view.namesAmong(asked);
    const unread = names.filter((name) => !this.contentsOf(name) || !this.view.rightsIn(name).decided);
    if (unread.length > 0 && unread.length === names.length)
      throw new Refusal('NOT_READY', `What is free in ${unread.join(', ')} is not known yet.`);
    return unread;
  }
}

function* whyWaiting(waiting: Waiting, judged: () => Work<Fit | string>): Work<string> {
  const { reason, gates } = waiting;
  if (reason === 'GATED')
    return `It is gated: no scheduler will try it until ${gates.join(' and ')} ${gates.length === 1 ? 'is' : 'are'} lifted.`;
  const answer = yield* judged();
  if (typeof answer === 'string') return answer;
  return answer.explanation ?? `It seems to fit on ${count(answer.nodeCount, 'node')}; ${deferral(waiting)}.`;
}

function deferral({ schedulerMessage }: Waiting): string {
  return schedulerMessage === null ? 'no scheduler has said why it waits' : "see the scheduler's message";
}

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value): Value {
  const value = known.get(key) ?? compute();
  known.set(key, value);
  return value;
}

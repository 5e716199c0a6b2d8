import type { Fleet } from '../../store/fleet.js';
import { NODE } from '../cards/entities/node.js';
import { contentsOf, type ClusterContents } from '../cards/derive/cluster-index.js';
import { Refusal } from '../../base/refusal.js';
import type { CardView } from '../cards/view.js';
import type { Budget } from '../../query/budget.js';
import { InputError, quote } from '../../base/errors.js';
import { sharedWork, type Work } from '../../query/work.js';
import type { Waiting } from '../cards/model/needs.js';
import type { Node } from '../cards/model/node.js';
import type { Pod } from '../cards/model/pod.js';
import type { DrainPlan, Fit, Pending } from './answers.js';
import { chargeForKey, type Demand, type FitContext } from './demand.js';
import { planDrain } from './drain-plan.js';
import { checkDrainRules, type DrainRules } from './drain-rules.js';
import { count } from './explain.js';
import { fitOf } from './fit.js';
import { checkCardNames, listOf } from './known-names.js';
import { demandOfPod } from './pod-demand.js';
import { useOf } from './node-summary.js';
import { NodeTable } from './node-table.js';
import type { FitRequest } from '../generated/schema.js';
import { demandOfRequest } from './request-demand.js';
import { WhatIf } from './what-if.js';

/** The nodes of some clusters. */
interface Listed {
  readonly nodes: readonly Node[];
  readonly table: () => Work<NodeTable>;
}

/** Answers for one operation, from what its caller may see. Equal questions are worked out once. */
export class Planner {
  private fits?: Map<string, () => Work<Fit>>;
  private plans?: Map<string, DrainPlan>;
  private lists?: Map<string, Listed>;

  /** `fleet` is read unfiltered only for what names nobody: device classes, and how much of a card is in use. */
  constructor(
    private readonly fleet: Fleet,
    private readonly view: CardView,
    private readonly budget: Budget,
  ) {}

  fit(request: FitRequest): Work<Fit> {
    const { clusters, models, families } = request;
    for (const list of [clusters, models, families, request.vendors, request.tolerations, request.nodeSelector])
      this.budget.charge(list?.length ?? 0);
    const demand = demandOfRequest(request);
    chargeForKey(demand.key, this.budget);
    return this.fitFor(demand, (context) => {
      this.checkClusters(clusters);
      const listed = this.listed(this.view.namesAmong(clusters));
      const unread = this.unreadAmong(clusters);
      for (const name of unread) context.unchecked.add(`the cluster ${name}, which has not been read`);
      for (const field of ['models', 'families'] as const) {
        const names = request[field];
        if (names) checkCardNames(field, names, { nodes: listed.nodes, unread }, this.budget);
      }
      return listed;
    });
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

  drainPlan(node: Node, rules: DrainRules): DrainPlan | null {
    const { cluster, name } = node.record;
    checkDrainRules(rules);
    const { seesNodes, seesAllPods } = this.view.rightsIn(cluster);
    if (!seesNodes || !seesAllPods)
      throw new Refusal('FORBIDDEN', `A drain plan needs the right to list nodes and all pods in ${cluster}.`);
    const contents = this.contentsOf(cluster);
    if (!contents) return null;

    const key = JSON.stringify([node.id, rules.force, rules.deleteEmptyDirData, rules.gpuPodsOnly]);
    return remembered((this.plans ??= new Map<string, DrainPlan>()), key, () => {
      const pods = this.view.podsOn(node, {}).filter(({ record }) => record.nodeName === name);
      const others = (): Work<WhatIf> => this.whatIfWithout(cluster, [node]);
      return planDrain({ pods, others, contents }, rules, () => this.newContext());
    });
  }

  /** A waiting pod's fit, or a sentence that says why it has none. */
  private *judge({ record, charges }: Pod, waiting: Waiting): Work<Fit | string> {
    const { cluster } = record;
    const contents = this.contentsOf(cluster);
    if (!contents || !this.view.rightsIn(cluster).seesNodes)
      return `Working out what is in the way needs the right to list nodes; ${deferral(waiting)}.`;
    // Its own reservation would count against it.
    if (charges.length > 0)
      return `Cards are reserved for it, but it has not been bound to their node; ${deferral(waiting)}.`;
    const demand = demandOfPod(record, contents, this.budget);
    return typeof demand === 'string' ? demand : yield* this.fitFor(demand, () => this.listed([cluster]));
  }

  private fitFor(demand: Demand, nodes: (context: FitContext) => Listed): Work<Fit> {
    return remembered((this.fits ??= new Map<string, () => Work<Fit>>()), demand.key, () => {
      const context = this.newContext();
      const { table } = nodes(context);
      return sharedWork(function* () {
        return yield* fitOf(demand, yield* table(), context);
      });
    })();
  }

  /** The nodes are listed once, so that an operation's fits agree with each other however often it pauses. */
  private listed(clusters: readonly string[]): Listed {
    const key = JSON.stringify(clusters);
    return remembered((this.lists ??= new Map<string, Listed>()), key, () => {
      // A filter would have every node fetched from memory, which takes longer than a fit.
      const isAll = clusters.length === this.fleet.clusters.length;
      const nodes = this.view.list(NODE, isAll ? {} : { clusters });
      const podsOn = ({ record }: Node): Iterable<Pod> => this.contentsOf(record.cluster)?.gpuPodsOn(record.name) ?? [];
      return { nodes, table: sharedWork(() => NodeTable.of(key, nodes, podsOn, this.budget)) };
    });
  }

  private *whatIfWithout(cluster: string, nodes: readonly Node[]): Work<WhatIf> {
    const whatIf = new WhatIf(yield* this.listed([cluster]).table(), this.budget);
    whatIf.leaveOut(nodes);
    return whatIf;
  }

  private newContext(): FitContext {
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
    const closed = this.view.namesAmong(asked).filter((name) => {
      const { decided, seesNodes } = this.view.rightsIn(name);
      return decided && !seesNodes;
    });
    if (closed.length > 0)
      throw new Refusal('FORBIDDEN', `A fit needs the right to list nodes in ${closed.join(', ')}.`);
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

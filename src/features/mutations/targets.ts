import { InputError, quote } from '../../base/errors.js';
import { withDeadline } from '../../kube/deadline.js';
import type { NodeOperator } from '../../kube/node-operator.js';
import type { Budget } from '../../query/budget.js';
import type { Caller } from '../../query/caller.js';
import type { Fleet } from '../../store/fleet.js';
import type { Tables } from '../../store/kind.js';
import { contentsOf, type ClusterContents } from '../cards/derive/cluster-index.js';
import type { CardView } from '../cards/view.js';
import type { Cause, UserError } from './user-error.js';

/** With null for a token, it acts as the gateway's own account. */
export type OperatorFor = (token: string | null) => NodeOperator;

export interface TargetOptions {
  readonly fleet: Fleet;
  readonly allowed: boolean;
  /** Each cluster's operator. A snapshot has none. */
  readonly operators: ReadonlyMap<string, OperatorFor | undefined>;
}

/** The operation that a mutation is part of. */
export interface Actor {
  readonly caller: Caller;
  readonly view: CardView;
  readonly budget: Budget;
}

/** A cluster, as one caller can change it. */
export interface Target {
  readonly cluster: string;
  readonly contents: ClusterContents;
  readonly tables: Tables;
  /** Makes one call to the cluster, under a deadline. */
  readonly call: <T>(run: (operator: NodeOperator, signal: AbortSignal) => Promise<T>) => Promise<T>;
  /** Gives the watch a moment to bring a change, so that the caller's next query shows it too. */
  readonly untilWatched: (isShown: () => boolean) => Promise<void>;
}

type ClusterName = string | null | undefined;

/** Above the 10 s that an admission webhook has by default. */
const CALL_DEADLINE_MS = 15_000;
const WATCH_WAIT_MS = 1_000;

/** Finds the cluster in which a caller changes a node or its cards, or else why they cannot. */
export class Targets {
  constructor(private readonly options: TargetOptions) {}

  whyReadOnly(cluster: string | null, caller: Caller): string | null {
    if (!this.options.allowed) return 'Mutations are off. Start the gateway with --allow-mutations.';
    if (cluster === null) return null;
    if (!this.options.operators.get(cluster)) return 'A snapshot cannot be changed.';
    return caller.tokenFor(cluster) === undefined
      ? `${cluster} is read-only here, since it is not set to accept your token (clusters.${cluster}.tokenAudiences).`
      : null;
  }

  /** The one cluster that has all of the nodes, or else why there is none. */
  ofAll(actor: Actor, names: readonly string[], named: ClusterName): Target | UserError[] {
    const found = names.map((name) => this.of(actor, name, named));
    const errors = found.filter((each) => 'code' in each);
    if (errors.length > 0) return errors;
    const [first, ...others] = found.filter((each) => 'cluster' in each);
    if (!first) throw new InputError('"names" must have at least one node.');
    const other = others.find(({ cluster }) => cluster !== first.cluster);
    if (!other) return first;
    const message = `A drain is of one cluster, and these nodes are in ${first.cluster} and ${other.cluster}.`;
    return [{ code: 'AMBIGUOUS', message, nodeName: null }];
  }

  of(actor: Actor, nodeName: string, named: ClusterName): Target | UserError {
    const cluster = this.locate(actor, nodeName, named);
    if (typeof cluster !== 'string') return { ...cluster, nodeName };
    const { fleet, operators } = this.options;
    const source = fleet.cluster(cluster);
    const [contents, token] = [contentsOf(source), actor.caller.tokenFor(cluster)];
    const operatorFor = operators.get(cluster);
    if (!contents || !source.data || !operatorFor || token === undefined)
      return { code: 'UNAVAILABLE', message: `The cluster ${cluster} has not synced.`, nodeName };

    const limits = { clock: fleet.clock, ms: CALL_DEADLINE_MS, action: 'change the node' };
    // A drain can outlast a token, and a signed-in caller's is renewed meanwhile.
    const call: Target['call'] = (run) =>
      withDeadline(limits, ({ signal }) => run(operatorFor(actor.caller.tokenFor(cluster) ?? token), signal));
    return { cluster, contents, tables: source.data, call, untilWatched: (isShown) => this.untilWatched(isShown) };
  }

  /** The cluster in which to change a node. Someone who may not list nodes does not learn which ones exist. */
  private locate({ caller, view }: Actor, name: string, named: ClusterName): string | Cause {
    const off = this.whyReadOnly(null, caller);
    if (off !== null) return { code: 'READ_ONLY', message: off };
    const clusters = view.namesAmong(named == null ? null : [named]);
    if (clusters.length === 0) return { code: 'NOT_FOUND', message: `There is no cluster ${quote(named)}.` };
    const unknown = clusters.find((cluster) => !view.rightsIn(cluster).decided || !view.cluster(cluster).synced);
    if (unknown !== undefined) {
      const remedy = clusters.length > 1 ? ' It may have a node of this name, so give "cluster".' : '';
      return { code: 'UNAVAILABLE', message: `The cluster ${unknown} cannot be read at present.${remedy}` };
    }
    const open = clusters.filter((cluster) => view.rightsIn(cluster).seesNodes);
    if (open.length === 0) return { code: 'FORBIDDEN', message: 'Changing a node needs the right to list nodes.' };

    const holders = open.filter((cluster) => view.node(cluster, name));
    if (holders.length > 1)
      return { code: 'AMBIGUOUS', message: `${quote(name)} is a node in ${holders.join(' and ')}. Give "cluster".` };
    // With only one place to look, the API server knows better than a watch whether the node is there.
    const cluster = holders[0] ?? (open.length === 1 ? open[0] : undefined);
    if (cluster === undefined) return { code: 'NOT_FOUND', message: `There is no node ${quote(name)}.` };
    const readOnly = this.whyReadOnly(cluster, caller);
    return readOnly === null ? cluster : { code: 'READ_ONLY', message: readOnly };
  }

  private async untilWatched(isShown: () => boolean): Promise<void> {
    const { clock, log } = this.options.fleet;
    const waiting = new AbortController();
    const cancel = clock.after(WATCH_WAIT_MS, () => waiting.abort());
    while (!isShown() && !waiting.signal.aborted) await log.changed('all', waiting.signal);
    cancel();
  }
}

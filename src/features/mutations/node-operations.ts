import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { Caller } from '../../query/caller.js';
import { contentsOf, type ClusterContents } from '../cards/derive/cluster-index.js';
import type { Fleet } from '../../store/fleet.js';
import type { Tables } from '../../store/kind.js';
import { PODS } from '../cards/kinds/pods.js';
import type { CardView } from '../cards/view.js';
import { withDeadline } from '../../kube/deadline.js';
import { InputError, quote } from '../../base/errors.js';
import type { NodeOperator, NodePatch } from '../../kube/node-operator.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { Node } from '../cards/model/node.js';
import type { DrainOptions } from '../generated/schema.js';
import { Disruptions } from '../planning/disruptions.js';
import { couldUseCards, drainRulesOf, MAX_DRAINED_NODES } from '../planning/drain-rules.js';
import { projectNode } from '../cards/providers/node-record.js';
import { projectPod } from '../cards/providers/pod-record.js';
import type { ProviderSettings } from '../cards/providers/provider.js';
import { failureEntry, loggedArguments, resultEntry, type AuditEntry } from './audit.js';
import { Drain, type DrainResult } from './drain.js';
import type { DrainSite } from './evictions.js';
import { userErrorOf, type UserError } from './user-error.js';

/** With null for a token, it acts as the gateway's own account. */
export type OperatorFor = (token: string | null) => NodeOperator;

export interface OperationsOptions {
  readonly fleet: Fleet;
  readonly settings: ProviderSettings;
  readonly allowed: boolean;
  /** The nodes that are not to be listed as discovered, by name or address. */
  readonly knownNodes: readonly string[];
  /** Each cluster's operator. A snapshot has none. */
  readonly operators: ReadonlyMap<string, OperatorFor | undefined>;
  readonly audit: (entry: AuditEntry) => void;
}

/** The operation that a mutation is part of. */
export interface Actor {
  readonly caller: Caller;
  readonly view: CardView;
}

export interface Scope {
  readonly cluster?: string | null | undefined;
  readonly dryRun: boolean;
}

export interface NodesResult {
  readonly nodes: readonly Node[];
  readonly userErrors: readonly UserError[];
}

interface DrainArguments extends Scope {
  readonly options: DrainOptions;
  readonly timeoutSeconds: number;
  readonly resume?: boolean;
}

/** A cluster, as one caller can change it. */
interface Target {
  readonly cluster: string;
  readonly contents: ClusterContents;
  readonly tables: Tables;
  readonly call: DrainSite['call'];
}

const MAX_NAMES = MAX_DRAINED_NODES;
const MAX_NAME_LENGTH = 253;
const MAX_TIMEOUT_SECONDS = 600;
const MAX_CONCURRENT_PATCHES = 16;
/** Above the 10 s that an admission webhook has by default. */
const CALL_DEADLINE_MS = 15_000;
const WATCH_WAIT_MS = 1_000;

/** Changes to nodes, each made in its caller's name. */
export class NodeOperations {
  private readonly known: ReadonlySet<string>;
  private readonly stopping = new AbortController();

  constructor(private readonly options: OperationsOptions) {
    this.known = new Set(options.knownNodes);
    setMaxListeners(0, this.stopping.signal);
  }

  isKnown({ record: { name, internalIp } }: Node): boolean {
    return this.known.has(name) || (internalIp !== null && this.known.has(internalIp));
  }

  whyReadOnly(cluster: string | null, caller: Caller): string | null {
    if (!this.options.allowed) return 'Mutations are off. Start the gateway with --allow-mutations.';
    if (cluster === null) return null;
    if (!this.options.operators.get(cluster)) return 'A snapshot cannot be changed.';
    return caller.tokenFor(cluster) === undefined
      ? `Only the home cluster can be changed, and ${cluster} is another.`
      : null;
  }

  setSchedulable(actor: Actor, name: string, schedulable: boolean, scope: Scope): Promise<NodesResult> {
    return this.patchAll(actor, [name], { spec: { unschedulable: !schedulable } }, scope);
  }

  setJoined(actor: Actor, names: readonly string[], joined: boolean, scope: Scope): Promise<NodesResult> {
    const { key, value } = this.options.settings.joinLabel;
    return this.patchAll(actor, names, { metadata: { labels: { [key]: joined ? value : null } } }, scope);
  }

  async drain(actor: Actor, names: readonly string[], args: DrainArguments): Promise<NodesResult & DrainResult> {
    const { timeoutSeconds, dryRun, resume = false } = args;
    if (timeoutSeconds < 0 || timeoutSeconds > MAX_TIMEOUT_SECONDS) {
      throw new InputError(`"timeoutSeconds" must be from 0 to ${MAX_TIMEOUT_SECONDS}, and is ${timeoutSeconds}.`);
    }
    const rules = drainRulesOf(args.options);
    checkNames(names, args);
    const nodeNames = [...new Set(names)];
    const target = this.commonTarget(actor, nodeNames, args);
    if (Array.isArray(target)) return { nodes: [], complete: false, pods: [], userErrors: target, foreseenErrors: [] };

    const { cluster, contents, tables, call } = target;
    const { fleet, settings } = this.options;
    const site: DrainSite = {
      nodeNames,
      clock: fleet.clock,
      stopping: this.stopping.signal,
      disruptions: new Disruptions(tables, { charge() {} }),
      watchedPods: tables.of(PODS),
      call,
      patch: (name, patch, isDry) => this.patch(target, name, patch, isDry),
      looksSchedulable: (name) => contents.nodesByName.get(name)?.record.schedulable ?? false,
      podOf: (raw) => contents.previewPod(projectPod(raw, cluster, settings)),
      mayUseCards: (pod) => couldUseCards(pod, contents),
    };
    const { records, ...result } = await new Drain(site, { ...rules, timeoutSeconds, dryRun, resume }).run();
    const gone = result.pods.filter(({ outcome }) => outcome === 'GONE');
    await this.untilWatched(() => gone.every(({ pod }) => !contents.podsByUid.has(pod.record.uid)));
    return { ...result, nodes: records.map((record) => contents.previewNode(record)) };
  }

  /** Leaves one audit entry, however `run` ends. */
  async audited<Result extends NodesResult & Partial<DrainResult>>(
    { caller }: Actor,
    mutation: string,
    args: object,
    run: () => Promise<Result>,
  ): Promise<Result> {
    const call = { user: caller.user, mutation, arguments: loggedArguments(args) };
    const result = await run().catch((error: unknown) => {
      this.options.audit(failureEntry(call, error));
      throw error;
    });
    this.options.audit(resultEntry(call, result));
    return result;
  }

  /** Drains answer with what they have, so that the gateway can shut down. */
  stopWaiting(): void {
    this.stopping.abort();
  }

  private async patchAll(actor: Actor, names: readonly string[], patch: NodePatch, scope: Scope): Promise<NodesResult> {
    checkNames(names, scope);
    const results = await pLimit(MAX_CONCURRENT_PATCHES).map(new Set(names), async (name) => {
      const target = this.targetOf(actor, name, scope);
      if ('code' in target) return target;
      return this.patch(target, name, patch, scope.dryRun).then(
        (record) => target.contents.previewNode(record),
        (error: unknown) => userErrorOf(error, name),
      );
    });
    return {
      nodes: results.flatMap((result) => ('code' in result ? [] : result)),
      userErrors: results.filter((result) => 'code' in result),
    };
  }

  private async patch(
    { cluster, contents, call }: Target,
    name: string,
    patch: NodePatch,
    dryRun: boolean,
  ): Promise<NodeRecord> {
    const raw = await call((operator, signal) => operator.patchNode(name, patch, dryRun, signal));
    const record = projectNode(raw, cluster, this.options.settings);
    if (!dryRun) await this.untilWatched(() => showsSameState(contents.nodesByName.get(name)?.record, record));
    return record;
  }

  /** The one cluster that has all of the nodes, or else why there is none. */
  private commonTarget(actor: Actor, names: readonly string[], scope: Scope): Target | UserError[] {
    const found = names.map((name) => this.targetOf(actor, name, scope));
    const errors = found.filter((each) => 'code' in each);
    if (errors.length > 0) return errors;
    const [first, ...others] = found.filter((each) => 'cluster' in each);
    if (!first) throw new InputError('"names" must have at least one node.');
    const other = others.find(({ cluster }) => cluster !== first.cluster);
    if (!other) return first;
    const message = `A drain is of one cluster, and these nodes are in ${first.cluster} and ${other.cluster}.`;
    return [{ code: 'AMBIGUOUS', message, nodeName: null }];
  }

  private targetOf(actor: Actor, nodeName: string, scope: Scope): Target | UserError {
    const cluster = this.locate(actor, nodeName, scope);
    if (typeof cluster !== 'string') return { ...cluster, nodeName };
    const { fleet, operators } = this.options;
    const source = fleet.cluster(cluster);
    const [contents, token] = [contentsOf(source), actor.caller.tokenFor(cluster)];
    const operator = token === undefined ? undefined : operators.get(cluster)?.(token);
    if (!contents || !source.data || !operator)
      return { code: 'UNAVAILABLE', message: `The cluster ${cluster} has not synced.`, nodeName };

    const limits = { clock: fleet.clock, ms: CALL_DEADLINE_MS, action: 'change the node' };
    const call: DrainSite['call'] = (run) => withDeadline(limits, ({ signal }) => run(operator, signal));
    return { cluster, contents, tables: source.data, call };
  }

  /** The cluster in which to change a node. Someone who may not list nodes does not learn which ones exist. */
  private locate({ caller, view }: Actor, name: string, scope: Scope): string | Omit<UserError, 'nodeName'> {
    const off = this.whyReadOnly(null, caller);
    if (off !== null) return { code: 'READ_ONLY', message: off };
    const clusters = view.namesAmong(scope.cluster == null ? null : [scope.cluster]);
    if (clusters.length === 0) return { code: 'NOT_FOUND', message: `There is no cluster ${quote(scope.cluster)}.` };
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

  /** Gives the watch a moment to bring a change, so that the caller's next query shows it too. */
  private async untilWatched(isShown: () => boolean): Promise<void> {
    const { clock, log } = this.options.fleet;
    const waiting = new AbortController();
    const cancel = clock.after(WATCH_WAIT_MS, () => waiting.abort());
    while (!isShown() && !waiting.signal.aborted) await log.changed('all', waiting.signal);
    cancel();
  }
}

function showsSameState(known: NodeRecord | undefined, patched: NodeRecord): boolean {
  return known?.schedulable === patched.schedulable && known.joined === patched.joined;
}

/** Limits the names' number and length, since the audit log repeats them. */
function checkNames(names: readonly string[], { cluster }: Scope): void {
  if (names.length > MAX_NAMES)
    throw new InputError(`"names" holds at most ${MAX_NAMES} nodes, and has ${names.length}.`);
  const long = [...names, cluster ?? ''].find(({ length }) => length > MAX_NAME_LENGTH);
  if (long !== undefined)
    throw new InputError(`A name has at most ${MAX_NAME_LENGTH} characters, and ${quote(long)} has more.`);
}

import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { Caller } from '../../query/caller.js';
import { PODS } from '../cards/kinds/pods.js';
import { InputError, quote } from '../../base/errors.js';
import type { NodePatch } from '../../kube/node-operator.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { Node } from '../cards/model/node.js';
import type { DrainOptions } from '../generated/schema.js';
import { Disruptions } from '../planning/disruptions.js';
import { couldUseCards, drainRulesOf, MAX_DRAINED_NODES } from '../planning/drain-rules.js';
import { projectNode } from '../cards/providers/node-record.js';
import { projectPod } from '../cards/providers/pod-record.js';
import type { ProviderSettings } from '../cards/providers/provider.js';
import { failureEntry, loggedArguments, resultEntry, type AuditEntry, type Outcome } from './audit.js';
import { DeviceOperations } from './device-operations.js';
import { Drain, type DrainResult } from './drain.js';
import type { DrainSite } from './evictions.js';
import { CORDON, cordonWith, uncordon, uncordonWarnings } from './node-cordon.js';
import { checkedReason } from './reason.js';
import { reviseNode, type Revision } from './revise.js';
import { Targets, type Actor, type Target, type TargetOptions } from './targets.js';
import { userErrorOf, type UserError } from './user-error.js';

export interface OperationsOptions extends TargetOptions {
  readonly settings: ProviderSettings;
  /** The nodes that are not to be listed as discovered, by name or address. */
  readonly knownNodes: readonly string[];
  readonly audit: (entry: AuditEntry) => void;
}

export interface Scope {
  readonly cluster?: string | null | undefined;
  readonly dryRun: boolean;
}

export interface NodesResult {
  readonly nodes: readonly Node[];
  readonly userErrors: readonly UserError[];
}

interface CordonArguments extends Scope {
  readonly reason?: string | null | undefined;
}

interface DrainArguments extends CordonArguments {
  readonly options: DrainOptions;
  readonly timeoutSeconds: number;
  readonly resume?: boolean;
}

const MAX_NAMES = MAX_DRAINED_NODES;
const MAX_NAME_LENGTH = 253;
const MAX_TIMEOUT_SECONDS = 600;
const MAX_CONCURRENT_PATCHES = 16;

/** Changes to nodes, each made in its caller's name. */
export class NodeOperations {
  readonly devices: DeviceOperations;
  private readonly targets: Targets;
  private readonly known: ReadonlySet<string>;
  private readonly stopping = new AbortController();

  constructor(private readonly options: OperationsOptions) {
    this.targets = new Targets(options);
    this.devices = new DeviceOperations(this.targets, options.settings);
    this.known = new Set(options.knownNodes);
    setMaxListeners(0, this.stopping.signal);
  }

  isKnown({ record: { name, internalIp } }: Node): boolean {
    return this.known.has(name) || (internalIp !== null && this.known.has(internalIp));
  }

  whyReadOnly(cluster: string, caller: Caller): string | null {
    return this.targets.whyReadOnly(cluster, caller);
  }

  async cordon(actor: Actor, name: string, args: CordonArguments): Promise<NodesResult> {
    return this.patchAll(actor, [name], this.cordonPatch(args), args);
  }

  async uncordon(actor: Actor, name: string, scope: Scope): Promise<NodesResult & Outcome> {
    let warnings: string[] = [];
    const revision: Revision = (node) => {
      warnings = uncordonWarnings(node);
      return uncordon(node);
    };
    const result = await this.patchAll(actor, [name], revision, scope);
    return { ...result, warnings };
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
    const cordon = this.cordonPatch(args);
    checkNames(names, args);
    const nodeNames = [...new Set(names)];
    const target = this.targets.ofAll(actor, nodeNames, args.cluster);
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
      cordon: (name, isDry) => this.patch(target, name, cordon, isDry),
      looksSchedulable: (name) => contents.nodesByName.get(name)?.record.schedulable ?? false,
      podOf: (raw) => contents.previewPod(projectPod(raw, cluster, settings)),
      mayUseCards: (pod) => couldUseCards(pod, contents),
    };
    const { records, ...result } = await new Drain(site, { ...rules, timeoutSeconds, dryRun, resume }).run();
    const gone = result.pods.filter(({ outcome }) => outcome === 'GONE');
    await target.untilWatched(() => gone.every(({ pod }) => !contents.podsByUid.has(pod.record.uid)));
    return { ...result, nodes: records.map((record) => contents.previewNode(record)) };
  }

  /** Leaves one audit entry, however `run` ends. */
  async audited<Result extends Outcome>(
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

  /** Without a reason, the one that the node has is left alone. */
  private cordonPatch(args: CordonArguments): NodePatch | Revision {
    const reason = checkedReason(args.reason);
    return reason === null ? CORDON : cordonWith(reason, this.options.fleet.clock.now());
  }

  private async patchAll(
    actor: Actor,
    names: readonly string[],
    patch: NodePatch | Revision,
    scope: Scope,
  ): Promise<NodesResult> {
    checkNames(names, scope);
    const results = await pLimit(MAX_CONCURRENT_PATCHES).map(new Set(names), async (name) => {
      const target = this.targets.of(actor, name, scope.cluster);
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

  private async patch(target: Target, name: string, patch: NodePatch | Revision, dryRun: boolean): Promise<NodeRecord> {
    const { cluster, contents, call, untilWatched } = target;
    const raw = await (typeof patch === 'function'
      ? reviseNode(target, name, patch, dryRun)
      : call((operator, signal) => operator.patchNode(name, patch, dryRun, signal)));
    const record = projectNode(raw, cluster, this.options.settings);
    if (!dryRun) await untilWatched(() => showsSameState(contents.nodesByName.get(name)?.record, record));
    return record;
  }
}

function showsSameState(known: NodeRecord | undefined, patched: NodeRecord): boolean {
  return (
    known?.schedulable === patched.schedulable &&
    known.cordonReason === patched.cordonReason &&
    known.joined === patched.joined
  );
}

/** Limits the names' number and length, since the audit log repeats them. */
function checkNames(names: readonly string[], { cluster }: Scope): void {
  if (names.length > MAX_NAMES)
    throw new InputError(`"names" holds at most ${MAX_NAMES} nodes, and has ${names.length}.`);
  const long = [...names, cluster ?? ''].find(({ length }) => length > MAX_NAME_LENGTH);
  if (long !== undefined)
    throw new InputError(`A name has at most ${MAX_NAME_LENGTH} characters, and ${quote(long)} has more.`);
}

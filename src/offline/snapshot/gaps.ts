import { NODES, PODS } from '../../kube/cluster-api.js';
import { CLAIMS, SLICES } from '../../features/cards/kinds/dra.js';
import { quote } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import type { RawObject } from '../../kube/objects.js';
import { QUEUE_GAPS, queueSystemsOf, type QueueGap } from './queue-gaps.js';
import { showsAllNamespaces, visitedNamespace } from './file-names.js';
import { keyOf, type Snapshot } from './objects.js';

const SAVE_ALL = 'Save with: kubectl get nodes,pods -A -o json';
const SAVE_DRA = 'Save with: kubectl get nodes,pods,resourceslices,resourceclaims -A -o json';
const NO_PODS = `The snapshot has no pods, so every card reads as free. ${SAVE_ALL}`;
const NO_NODES = `The snapshot has no nodes, so it has no cards, and every pod reads as holding nothing. ${SAVE_ALL}`;
const OTHERS_READ_FREE = 'cards that are held in other namespaces read as free';

/** An unfinished pod that asks for a claim or an extended resource. */
interface DevicePod {
  readonly namespace: string;
  readonly nodeName: string | null;
  readonly usesClaims: boolean;
  readonly queuedBy: readonly QueueGap[];
}

type Saved = RawObject & { readonly spec?: unknown; readonly status?: unknown };

/** Notes what is read, and then tells what a snapshot lacks. It reports only what the files themselves give away. */
export class GapFinder {
  private readonly devicePods = new Map<string, DevicePod>();
  private readonly podNamespaces = new Set<string>();
  private readonly claimNamespaces = new Set<string>();
  private readonly visited = { dump: new Set<string>(), 'must-gather': new Set<string>() };
  private allNamespaces = false;
  /** Some pod came from an API server, and was not written by hand. */
  private served = false;

  constructor(private readonly snapshot: Snapshot) {}

  noteFile(absolutePath: string): void {
    this.allNamespaces ||= showsAllNamespaces(absolutePath);
    const visit = visitedNamespace(absolutePath);
    if (visit) this.visited[visit.tool].add(visit.namespace);
  }

  notePod(pod: Saved, deleted: boolean): void {
    const [spec, status] = [fieldsOf(pod.spec), fieldsOf(pod.status)];
    const { namespace = 'default' } = pod.metadata;
    this.podNamespaces.add(namespace);
    this.served ||= Boolean(pod.metadata.resourceVersion);
    const usesClaims = listOf(spec.resourceClaims).length > 0 || isRecord(status.extendedResourceClaimStatus);
    const finished = deleted || status.phase === 'Succeeded' || status.phase === 'Failed';
    if (!finished && (usesClaims || listOf(spec.containers).some(asksForExtendedResource))) {
      const nodeName = typeof spec.nodeName === 'string' && spec.nodeName !== '' ? spec.nodeName : null;
      this.devicePods.set(keyOf(PODS, pod), {
        namespace,
        nodeName,
        usesClaims,
        queuedBy: queueSystemsOf(pod.metadata),
      });
    } else {
      this.devicePods.delete(keyOf(PODS, pod));
    }
  }

  noteClaim({ metadata }: RawObject): void {
    this.claimNamespaces.add(metadata.namespace ?? 'default');
  }

  /** Adds a problem to the snapshot for each gap. Slices whose claims are missing are dropped: they would look free. */
  report(): void {
    const { problems, takenAt } = this.snapshot.facts;
    // What `gpugraph snapshot` took from a cluster has its own account of what is missing.
    if (takenAt !== null) return;
    // What it made from files may repeat a gap found here, or have one that another file now fills.
    const kept = problems.filter(
      ({ kind, name, message }) =>
        kind !== 'APIResource' ||
        (name !== 'nodes' && message !== NO_PODS && !QUEUE_GAPS.some((gap) => gap.message === message)),
    );
    const gaps = {
      nodes: this.missingNodes(),
      pods: this.missingPods(),
      'resource.k8s.io': this.missingDra(),
      ...this.missingQueues(),
    };
    problems.splice(0, problems.length, ...kept);
    for (const [name, message] of Object.entries(gaps)) {
      if (message !== null && !problems.some((problem) => problem.kind === 'APIResource' && problem.name === name))
        problems.push({ kind: 'APIResource', namespace: null, name, message });
    }
  }

  private missingNodes(): string | null {
    if (this.snapshot.count(NODES) === 0) return NO_NODES;
    const names = [...this.devicePods.values()].flatMap(({ nodeName }) => nodeName ?? []);
    const missing = new Set(names.filter((name) => !this.snapshot.has(NODES, name)));
    if (missing.size === 0) return null;
    return `Pods that ask for devices are on nodes that the snapshot lacks (${some(missing)}), so they read as holding nothing. ${SAVE_ALL}`;
  }

  private missingPods(): string | null {
    if (this.snapshot.count(PODS) === 0) return NO_PODS;
    const { dump, 'must-gather': gathered } = this.visited;
    if (this.allNamespaces) return null;
    if (dump.size > 0 && [...this.podNamespaces].every((namespace) => dump.has(namespace)))
      return `The dump has the pods of some namespaces only (${some(dump)}), so ${OTHERS_READ_FREE}. Run kubectl cluster-info dump with --all-namespaces.`;
    const onlyGathered = [...this.podNamespaces].every((namespace) => gathered.has(namespace));
    if (onlyGathered && [...gathered].some((namespace) => namespace.startsWith('openshift-')))
      return `A must-gather has the pods of some namespaces only, so ${OTHERS_READ_FREE}. Add the output of: kubectl get pods -A -o json`;
    // A working cluster has its own pods in one namespace, and its users' in others.
    if (this.served && this.podNamespaces.size === 1)
      return `The snapshot has the pods of one namespace only (${some(this.podNamespaces)}). If it was saved without -A, ${OTHERS_READ_FREE}. ${SAVE_ALL}`;
    return null;
  }

  /** By API group. */
  private missingQueues(): Record<string, string> {
    const inUse = new Set([...this.devicePods.values()].flatMap(({ queuedBy }) => queuedBy));
    const missing = QUEUE_GAPS.filter(
      (gap) => inUse.has(gap) && !gap.kinds.some((kind) => this.snapshot.count(kind) > 0),
    );
    return Object.fromEntries(missing.map(({ group, message }) => [group, message]));
  }

  private missingDra(): string | null {
    const { snapshot } = this;
    const [hasSlices, hasClaims] = [snapshot.count(SLICES) > 0, snapshot.count(CLAIMS) > 0];
    const claimants = [...this.devicePods.values()].filter(({ usesClaims }) => usesClaims);
    const holders = claimants.filter(({ nodeName }) => nodeName !== null);
    if (hasSlices && hasClaims) {
      const missing = new Set(holders.map((pod) => pod.namespace).filter((name) => !this.claimNamespaces.has(name)));
      if (missing.size === 0) return null;
      return `The snapshot lacks the ResourceClaims of some namespaces (${some(missing)}), so the cards held there read as free. ${SAVE_DRA}`;
    }
    if (hasSlices && holders.length === 0) {
      // Pods of which none holds a claim show that the cards are really free.
      if (snapshot.count(PODS) > 0) return null;
      return `The snapshot has ResourceSlices and no ResourceClaims, so every card under DRA reads as free. ${SAVE_DRA}`;
    }
    if (!hasClaims && claimants.length === 0) return null;
    snapshot.drop(SLICES);
    snapshot.drop(CLAIMS);
    const missing = [...(hasSlices ? [] : ['ResourceSlices']), ...(hasClaims ? [] : ['ResourceClaims'])].join(' or ');
    return `The cluster uses DRA, and the snapshot has no ${missing}, so any cards under DRA are left out. ${SAVE_DRA}`;
  }
}

function asksForExtendedResource(container: unknown): boolean {
  return Object.keys(fieldsOf(fieldsOf(fieldsOf(container).resources).limits)).some((name) => name.includes('/'));
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function some(names: ReadonlySet<string>): string {
  const shown = [...names].sort().slice(0, 3);
  const more = names.size - shown.length;
  return shown.map((name) => quote(name)).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

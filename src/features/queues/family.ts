import type { ClusterData } from '../../store/cluster-data.js';
import { fromTicks } from '../cards/model/share.js';
import { namesInQueueId } from '../jobs/model/ids.js';
import { quotasUnderCeilings } from './ceilings.js';
import { MAX_DEPTH, type Hierarchy } from './hierarchy.js';
import { kindOf } from './kinds.js';
import { COHORTS } from './kueue/kinds.js';
import { kueueQuotas } from './kueue/quotas.js';
import type { Line, Lines, LineTotals } from './lines.js';
import type { Branch, Queue, Quota } from './model.js';
import { addUpUse } from './quota-use.js';
import { resourceQuotas } from './resource-quotas.js';
import { VOLCANO_ROOT, volcanoQuotas } from './volcano.js';

export const TANGLED = `It is its own ancestor, or has more than ${MAX_DEPTH}.`;

interface Sources {
  readonly data: ClusterData;
  readonly hierarchy: Hierarchy;
  readonly lines: Lines;
}

/** The queues that share quota, worked out together: one tree, or the ResourceQuotas of one namespace. */
export class Family {
  readonly queues = new Map<string, Queue>();
  private readonly branches = new Map<string, Branch>();
  private readonly lines = new Map<string, Line>();

  constructor(
    rootIds: readonly string[],
    private readonly sources: Sources,
  ) {
    const roots = rootIds.map((id) => sources.hierarchy.treeAt(id));
    const quotas = quotasOf(roots, sources.data);
    for (const root of roots) this.add(root, null, quotas);
  }

  lineOf(id: string): Line {
    const known = this.lines.get(id);
    if (known) return known;
    const branch = this.branches.get(id);
    const ids = branch ? idsBelow(branch) : [];
    // The jobs of a queue that is stopped are ahead of nobody else's.
    const those = (active: boolean): string[] => ids.filter((it) => this.queues.get(it)?.active === active);
    const line = this.sources.lines.lineOf(those(true), those(false));
    this.lines.set(id, line);
    return line;
  }

  /** Returns the totals of its line. */
  private add(branch: Branch, stoppedAbove: string | null, quotas: ReadonlyMap<Branch, Quota[]>): LineTotals {
    const { id, system, kind, namespace, name, record, parent, children } = branch;
    const stopped = (parent ? null : this.whyCutOff(branch)) ?? record?.stopped ?? stoppedAbove;
    const stoppedHere = stopped === null ? null : `Its ${kind === 'Queue' ? 'parent' : kind} is not active.`;
    let { jobs, ticks, hash } = this.sources.lines.totalsOf(id);
    // Stopping a queue moves its jobs in the lines above it.
    if (stopped !== null) hash = -hash;
    for (const child of children) {
      const below = this.add(child, stoppedHere, quotas);
      [jobs, ticks, hash] = [jobs + below.jobs, ticks + below.ticks, hash + below.hash];
    }
    const own = quotas.get(branch) ?? [];
    this.branches.set(id, branch);
    this.queues.set(id, {
      id,
      cluster: this.sources.data.cluster,
      system,
      kind,
      namespace,
      name,
      record,
      parentId: parent?.id ?? null,
      childIds: children.map((child) => child.id),
      active: stopped === null,
      message: stopped ?? record?.note ?? null,
      quotas: stopped === null ? own : own.map((quota) => ({ ...quota, available: 0 })),
      waitingCards: fromTicks(ticks),
      waitingJobCount: jobs,
      lineHash: hash,
    });
    return { jobs, ticks, hash };
  }

  /** Why a queue that names a parent has none. One that cannot be read may well exist. */
  private whyCutOff({ id, record }: Branch): string | null {
    if (!record?.parentId) return null;
    if (this.sources.hierarchy.isTangled(id)) return TANGLED;
    const parent = namesInQueueId(record.parentId);
    const kind = kindOf(parent);
    if (!kind || this.sources.data.of(kind).status !== 'read') return null;
    if (parent.system === 'VOLCANO' && parent.name === VOLCANO_ROOT) return null;
    return `Its ${parent.kind === 'Queue' ? 'parent' : parent.kind} does not exist.`;
  }
}

function quotasOf(roots: readonly Branch[], data: ClusterData): Map<Branch, Quota[]> {
  const [root] = roots;
  switch (root?.system) {
    case 'KUEUE':
      return kueueQuotas(root, data.of(COHORTS).status !== 'unread');
    case 'VOLCANO':
      return volcanoQuotas(root, data);
    case 'KAI':
      return quotasUnderCeilings(root, () => 0);
    default:
      return resourceQuotas(roots, (quota, limit) => addUpUse(data, quota, limit));
  }
}

function idsBelow({ id, children }: Branch): string[] {
  return [id, ...children.flatMap(idsBelow)];
}

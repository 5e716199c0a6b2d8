import type { Report } from '../../kube/amounts.js';
import type { RawObject } from '../../kube/objects.js';
import { watchedKind, type DirtyKey, type WatchedKind } from '../../store/kind.js';
import { IDENTITY, type Shape } from '../../store/shape.js';
import { problemCollector, projectSafely } from '../cards/providers/project.js';
import type { ProviderSettings } from '../cards/providers/provider.js';
import type { GpuQueueSystem } from '../generated/schema.js';
import { namespaceOf } from '../jobs/kinds/reading.js';
import { queueId } from '../jobs/model/ids.js';
import { isAccelerator } from './accelerators.js';
import type { QueueRecord } from './model.js';

/** What a kind's `read` has for one object. */
export interface QueueReading {
  readonly report: Report;
  readonly isAccelerator: (resource: string) => boolean;
  /** The id of a queue of the same system that has no namespace. Null without a name. */
  readonly idOf: (kind: string, name: string | null) => string | null;
}

type QueueFacts = Omit<QueueRecord, 'id' | 'uid' | 'name' | 'namespace' | 'problems'>;

interface Declaration<Raw> extends Pick<WatchedKind, 'group' | 'kind' | 'plural' | 'versions' | 'namespaced'> {
  readonly system: GpuQueueSystem;
  /** A sentence on what answers lack without it. */
  readonly without: string;
  readonly shape: Shape;
  /** Null for one that can make no difference to a job. */
  read(raw: Raw, reading: QueueReading): QueueFacts | null;
}

export type QueueKind = WatchedKind<RawObject, QueueRecord> & { readonly system: GpuQueueSystem };

const UNREADABLE: QueueFacts = { parentId: null, stopped: 'It cannot be read.', limits: [] };

export function queueKind<Raw extends RawObject>(declaration: Declaration<Raw>): QueueKind {
  const { system, group, kind, plural, versions, namespaced, without, shape } = declaration;
  const touched = ({ id }: QueueRecord): DirtyKey => `queue/${id}`;

  function project(
    raw: Raw,
    cluster: string,
    settings: ProviderSettings,
    known: readonly string[],
  ): QueueRecord | null {
    const { uid, name } = raw.metadata;
    const { report, problems } = problemCollector(known);
    const reading: QueueReading = {
      report,
      isAccelerator: (resource) => isAccelerator(resource, settings),
      idOf: (other, named) => named && queueId(cluster, { system, kind: other, namespace: null, name: named }),
    };
    const facts = known.length > 0 ? UNREADABLE : declaration.read(raw, reading);
    const namespace = namespaced ? namespaceOf(raw.metadata) : null;
    const id = queueId(cluster, { system, kind, namespace, name });
    return facts && { id, uid, name, ...(namespace !== null && { namespace }), ...facts, problems: problems() };
  }

  const declared: WatchedKind<RawObject, QueueRecord> = watchedKind({
    group,
    kind,
    plural,
    versions,
    namespaced,
    namesTenants: !namespaced,
    need: { feature: 'queues', without },
    shape: { metadata: IDENTITY, ...shape },
    project: (raw, cluster, settings: ProviderSettings) =>
      projectSafely(raw, (it, known) => project(it as Raw, cluster, settings, known)),
    touches: (record) => [touched(record)],
    touchesAll: (tables) => ['queues/', ...[...tables.of(declared).byUid.values()].map(touched)],
    weightOf: () => 1,
  });
  return { ...declared, system };
}

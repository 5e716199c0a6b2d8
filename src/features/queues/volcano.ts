import type { RawObject } from '../../kube/objects.js';
import type { Tables } from '../../store/kind.js';
import { keep } from '../../store/shape.js';
import { textOrNull } from '../cards/providers/project.js';
import { VOLCANO_GROUPS } from '../jobs/kinds/pod-groups.js';
import { amountsOf } from '../jobs/kinds/reading.js';
import { readable } from '../jobs/kinds/tables.js';
import { amountIn } from '../jobs/model/records.js';
import { quotasUnderCeilings } from './ceilings.js';
import type { Branch, Quota } from './model.js';
import { queueKind } from './queue-kind.js';

interface RawQueue extends RawObject {
  spec?: { parent?: string; deserved?: unknown; capability?: unknown };
  status?: { state?: string; allocated?: unknown };
}

/** The parent of a queue that names none. Before queues were a tree, it did not exist. */
export const VOLCANO_ROOT = 'root';

export const VOLCANO_QUEUES = queueKind({
  system: 'VOLCANO',
  group: VOLCANO_GROUPS.group,
  kind: 'Queue',
  plural: 'queues',
  versions: ['v1beta1'],
  namespaced: false,
  without: "Volcano's queues are not listed.",
  shape: { spec: keep('parent', 'deserved', 'capability'), status: keep('state', 'allocated') },
  read({ metadata, spec, status }: RawQueue, { report, isAccelerator, idOf }) {
    const deserved = amountsOf(spec?.deserved, 'what it deserves', report);
    const capability = amountsOf(spec?.capability, 'its capability', report);
    const allocated = amountsOf(status?.allocated, 'what is allocated', report);
    const state = textOrNull(status?.state) ?? 'Open';
    return {
      parentId: idOf('Queue', textOrNull(spec?.parent) ?? (metadata.name === VOLCANO_ROOT ? null : VOLCANO_ROOT)),
      stopped: state === 'Open' ? null : `Its state is ${state}.`,
      limits: Object.keys({ ...deserved, ...capability, ...allocated })
        .sort()
        .map((resource) => ({
          resource,
          flavor: null,
          isAccelerator: isAccelerator(resource),
          nominal: amountIn(deserved, resource),
          ceiling: amountIn(capability, resource),
          used: amountIn(allocated, resource) ?? 0,
        })),
    };
  },
});

/** Volcano counts the gangs that it has let in against a queue's capability, before any of their pods is placed. */
export function volcanoQuotas(root: Branch, tables: Tables): Map<Branch, Quota[]> {
  const groups = readable(tables, VOLCANO_GROUPS);
  return quotasUnderCeilings(root, ({ id }, resource) => {
    let promised = 0;
    for (const { minResources } of groups?.by('admittedTo', id) ?? [])
      promised += amountIn(minResources ?? {}, resource) ?? 0;
    return promised;
  });
}

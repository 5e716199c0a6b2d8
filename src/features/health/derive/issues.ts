import { NONE } from '../../../base/values.js';
import { makeId } from '../../../query/ids.js';
import type { Node } from '../../cards/model/node.js';
import type { Pod } from '../../cards/model/pod.js';
import type { Issue } from '../model.js';

/** What is wrong with one node. */
export function issuesOf({ record: host, devices }: Node, pods: Iterable<Pod>): readonly Issue[] {
  const failed = devices.filter(({ card }) => card.healthy === false);
  if (host.ready ? failed.length === 0 : devices.length === 0) return NONE;
  const kind = failed.some(({ card }) => card.missing) ? 'CARDS_MISSING' : 'CARD_UNHEALTHY';
  const summary = host.ready ? `${failed.length} of its ${devices.length} cards are not offered.` : 'It is not ready.';
  const jobIds = [...pods].flatMap(({ jobId, charges }) => (charges.length > 0 ? (jobId ?? []) : []));
  return [
    {
      id: makeId('health', host.cluster, host.name, '1'),
      host,
      kind: host.ready ? kind : 'NODE_NOT_READY',
      severity: 'FAULT',
      deviceId: null,
      deviceIds: host.ready ? failed.map(({ id }) => id) : null,
      cards: (host.ready ? failed : devices).length,
      code: null,
      since: null,
      summary,
      advice: null,
      stillSchedulable: false,
      signals: [{ source: host.ready ? 'allocatable' : 'Ready', message: summary, since: null }],
      jobIds: [...new Set(jobIds)].sort(),
    },
  ];
}

import { quote } from '../../base/errors.js';
import type { RawObject } from '../../kube/objects.js';
import { keep } from '../../store/shape.js';
import { textOrNull } from '../cards/providers/project.js';
import { KAI_GROUPS } from '../jobs/kinds/pod-groups.js';
import { amountsOf } from '../jobs/kinds/reading.js';
import type { Amounts } from '../jobs/model/records.js';
import type { Limit } from './model.js';
import { queueKind } from './queue-kind.js';

type Name = 'gpu' | 'cpu' | 'memory';

interface RawQueue extends RawObject {
  spec?: { parentQueue?: string; resources?: Partial<Record<Name, { quota?: unknown; limit?: unknown }>> };
  status?: { allocated?: unknown; allocatedNonPreemptible?: unknown };
}

/** KAI has one quota for the cards of all vendors, shares included, and reports it under this name. */
export const KAI_CARDS = 'nvidia.com/gpu';

/** The spec has plain numbers: cards, millicores, and millions of bytes. The status has ordinary quantities. */
const RESOURCES: readonly { name: Name; resource: string; thousandths: number; status: RegExp }[] = [
  { name: 'gpu', resource: KAI_CARDS, thousandths: 1e3, status: /(^|\/)gpu$/ },
  { name: 'cpu', resource: 'cpu', thousandths: 1, status: /^cpu$/ },
  { name: 'memory', resource: 'memory', thousandths: 1e9, status: /^memory$/ },
];
const UNLIMITED = -1;

export const KAI_QUEUES = queueKind({
  system: 'KAI',
  group: KAI_GROUPS.group,
  kind: 'Queue',
  plural: 'queues',
  versions: ['v2'],
  namespaced: false,
  without: "KAI's queues are not listed.",
  shape: { spec: keep('parentQueue', 'resources'), status: keep('allocated', 'allocatedNonPreemptible') },
  read({ spec, status }: RawQueue, { report, idOf }) {
    const allocated = amountsOf(status?.allocated, 'what is allocated', report);
    const forGood = amountsOf(status?.allocatedNonPreemptible, 'what is not preemptible', report);
    const limits = RESOURCES.filter(({ name }) => name === 'gpu' || spec?.resources?.[name]).map(
      ({ name, resource, thousandths, status: pattern }): Limit => {
        const sum = (amounts: Amounts): number =>
          Object.entries(amounts).reduce((total, [key, amount]) => total + (pattern.test(key) ? amount : 0), 0);
        // Unlike elsewhere, what is left out is zero.
        const setting = (field: 'quota' | 'limit'): number | null => {
          const value = spec?.resources?.[name]?.[field] ?? 0;
          if (typeof value === 'number' && value >= 0) return Math.round(value * thousandths);
          if (value !== UNLIMITED) report(`Its ${name} ${field}, ${quote(value)}, is not an amount, and is ignored.`);
          return null;
        };
        return {
          resource,
          flavor: null,
          isAccelerator: name === 'gpu',
          nominal: setting('quota'),
          ceiling: setting('limit'),
          used: sum(allocated),
          usedForGood: sum(forGood),
        };
      },
    );
    return { parentId: idOf('Queue', textOrNull(spec?.parentQueue)), stopped: null, limits };
  },
});

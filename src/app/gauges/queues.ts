import { compareText, groupBy } from '../../base/values.js';
import { concernsCards, type Queue, type Quota } from '../../features/queues/model.js';
import { QueueIndex } from '../../features/queues/queue-index.js';
import { addedUp, capped, OTHER, type Gauges, type Row } from './table.js';

// Each is for one system, kind and level. A parent's figures include its children's, so levels are never added together.
export const MAX_QUEUES = 200;
export const MAX_QUOTAS = 500;
/** Among the quotas that are added up. */
export const MAX_RESOURCES = 20;
/** One queue with absurdly many quotas must not leave the others without a name. */
const MAX_QUOTAS_OF_QUEUE = 50;

const NAMES = ['gpu_namespace', 'gpu_queue'];
const LABEL_NAMES = ['system', 'kind', 'level', ...NAMES];

export const QUEUES: Gauges<'lines' | 'quotas'> = {
  features: ['jobs', 'queues'],
  tables: {
    lines: {
      prefix: 'queue',
      labelNames: LABEL_NAMES,
      helpByColumn: {
        active: '1 while the queue takes jobs.',
        waiting_jobs: 'Jobs that have no quota yet.',
        waiting_cards: 'What those jobs ask for, in whole cards.',
      },
    },
    quotas: {
      prefix: 'queue_quota',
      labelNames: [...LABEL_NAMES, 'resource', 'flavor'],
      helpByColumn: {
        nominal: "The queue's own share, in the resource's units.",
        used: "What is in use, in the resource's units.",
        available: "What a job at the head of the line could be given now, in the resource's units.",
      },
    },
  },
  read(data) {
    const queues = data.derived(QueueIndex).all().filter(concernsCards);
    const tiers = [...groupBy(queues, (it) => `${it.system}/${it.kind}/${levelOf(it)}`).values()];
    for (const tier of tiers) tier.sort(waitedForFirst);
    return { lines: tiers.flatMap(lineRows), quotas: tiers.flatMap(quotaRows) };
  },
};

/** A job waits for the quota of one LEAF. Its LocalQueue, and each PARENT above, count it again. */
function levelOf({ kind, childIds }: Queue): 'LOCAL' | 'LEAF' | 'PARENT' {
  if (kind === 'LocalQueue') return 'LOCAL';
  return kind === 'Cohort' || (kind === 'Queue' && childIds.length > 0) ? 'PARENT' : 'LEAF';
}

/** The length of a line is left out of this, or its queue would come and go at the cap. */
function waitedForFirst(a: Queue, b: Queue): number {
  return Number(b.waitingJobCount > 0) - Number(a.waitingJobCount > 0) || compareText(a.id, b.id);
}

function labelsOf(queue: Queue): Record<string, string> {
  const { system, kind, namespace, name } = queue;
  return { system, kind, level: levelOf(queue), gpu_namespace: namespace ?? '', gpu_queue: name };
}

function lineRows(queues: readonly Queue[]): Row[] {
  const rows = queues.map((queue) => ({
    labels: labelsOf(queue),
    values: { active: Number(queue.active), waiting_jobs: queue.waitingJobCount, waiting_cards: queue.waitingCards },
  }));
  return capped(rows, MAX_QUEUES, { merged: NAMES, sums: ['waiting_jobs', 'waiting_cards'] });
}

/** A queue has all of its quotas under its own name, or none. */
function quotaRows(queues: readonly Queue[]): Row[] {
  const [named, rest]: [Row[], Row[]] = [[], []];
  const resources = new Set<string>();
  for (const [position, queue] of queues.entries()) {
    const quotas = quotasOf(queue);
    const fits = position < MAX_QUEUES && quotas.length <= Math.min(MAX_QUOTAS_OF_QUEUE, MAX_QUOTAS - named.length);
    for (const { resource, flavor, nominal, used, available } of quotas) {
      if (!fits && resources.size < MAX_RESOURCES) resources.add(resource);
      const labels = labelsOf(queue);
      labels.resource = fits || resources.has(resource) ? resource : OTHER;
      labels.flavor = flavor ?? '';
      (fits ? named : rest).push({ labels, values: { nominal, used, available } });
    }
  }
  // Queues that share a cohort can each be given the same cards, so what is available does not add up.
  return [...named, ...addedUp(rest, { merged: [...NAMES, 'flavor'], sums: ['nominal', 'used'] })];
}

/** A ResourceQuota can limit both the requests and HAMi's grants of one resource. Only the first is exported. */
function quotasOf({ quotas }: Queue): Quota[] {
  const ofCards = quotas.filter(({ isAccelerator }) => isAccelerator);
  return [...groupBy(ofCards, ({ resource, flavor }) => `${resource}\n${flavor ?? ''}`).values()].map(([it]) => it);
}

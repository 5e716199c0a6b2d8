import { groupBy } from '../../base/values.js';
import type { GpuQueue, GpuQuota } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { amount, counted, status } from './cells.js';
import { defineView, sum } from './view.js';

type QuotaItem = Selected<
  GpuQuota,
  'resource' | 'flavor' | 'cardsPerUnit' | 'nominal' | 'limit' | 'used' | 'borrowed' | 'available'
>;

interface QueueItem
  extends
    Selected<GpuQueue, 'id' | 'system' | 'kind' | 'namespace' | 'name' | 'active' | 'message'>,
    Selected<GpuQueue, 'waitingJobCount' | 'waitingCards'> {
  cluster: { name: string };
  parent: { id: string; name: string } | null;
  quotas: QuotaItem[];
}

/** One quota of a queue that has its place in the tree. */
interface Line extends QueueItem {
  depth: number;
  quota: QuotaItem | undefined;
}

/** Each queue is followed by those below it. One whose parent is not listed is at the top. */
function tree(queues: readonly QueueItem[], mostUsedFirst: boolean): Line[] {
  const used = ({ quotas }: QueueItem): number => sum(quotas.map((it) => it.used * (it.cardsPerUnit ?? 0))) ?? 0;
  const ids = new Set(queues.map(({ id }) => id));
  const sorted = mostUsedFirst ? queues.toSorted((a, b) => used(b) - used(a)) : queues;
  const children = groupBy(sorted, ({ parent }) => (parent && ids.has(parent.id) ? parent.id : null));
  const below = (id: string | null, depth: number): Line[] =>
    (children.get(id) ?? []).flatMap((queue) => [
      ...(queue.quotas.length > 0 ? queue.quotas : [undefined]).map((quota) => ({ ...queue, depth, quota })),
      ...below(queue.id, depth + 1),
    ]);
  return below(null, 0);
}

export const QUEUES = defineView<Line>()({
  noun: 'queue',
  field: 'gpuQueues',
  typePrefix: 'GpuQueue',
  selection: `id cluster { name } system kind namespace name active message waitingJobCount waitingCards parent { id name }
    quotas { resource flavor cardsPerUnit nominal limit used borrowed available }`,
  arrange: (queues, sort) => tree(queues, sort === 'allocated'),
  fields: {
    cluster: ({ cluster }) => cluster.name,
    system: ({ system }) => system,
    kind: ({ kind }) => kind,
    namespace: ({ namespace }) => namespace,
    name: ({ name }) => name,
    parent: ({ parent }) => parent?.name ?? null,
    depth: ({ depth }) => depth,
    status: ({ active }) => (active ? 'Active' : 'Inactive'),
    resource: ({ quota }) => quota?.resource ?? null,
    flavor: ({ quota }) => quota?.flavor ?? null,
    cardsPerUnit: ({ quota }) => quota?.cardsPerUnit ?? null,
    nominal: ({ quota }) => quota?.nominal ?? null,
    limit: ({ quota }) => quota?.limit ?? null,
    used: ({ quota }) => quota?.used ?? null,
    borrowed: ({ quota }) => quota?.borrowed ?? null,
    available: ({ quota }) => quota?.available ?? null,
    waitingJobs: ({ waitingJobCount }) => waitingJobCount,
    waitingCards: ({ waitingCards }) => waitingCards,
    message: ({ message }) => message,
    id: ({ id }) => id,
  },
  cardsOf: (row) => row.used,
  totals(_, rows) {
    const queues = [...new Map(rows.map((row) => [row.id, row])).values()];
    // A queue's line includes those of the queues below it.
    const tops = queues.filter(({ depth }) => depth === 0);
    const [jobs, cards] = [sum(tops.map((it) => it.waitingJobs)) ?? 0, sum(tops.map((it) => it.waitingCards)) ?? 0];
    const inactive = queues.filter((it) => it.status === 'Inactive').length;
    return [
      ...(jobs > 0 ? [`${counted(jobs, 'job')} waiting for ${counted(cards, 'card')}`] : []),
      ...(inactive > 0 ? [`${inactive} inactive`] : []),
    ];
  },
  columns: [
    {
      title: 'QUEUE',
      shrinks: true,
      cell: ({ depth, namespace, name }) => `${'  '.repeat(depth)}${namespace === null ? '' : `${namespace}/`}${name}`,
    },
    {
      title: 'KIND',
      rank: 3,
      cell: ({ kind, system }) => (kind === 'Queue' ? `${system === 'KAI' ? system : 'Volcano'} queue` : kind),
    },
    { title: 'STATUS', cell: (row) => status(row.status, { good: /^Active$/, bad: /^Inactive$/ }) },
    { title: 'RESOURCE', rank: 4, cell: (row) => row.resource },
    { title: 'FLAVOR', rank: 1, cell: (row) => row.flavor },
    { title: 'USED', alignRight: true, cell: (row) => amount(row.used, '', 2) },
    { title: 'QUOTA', alignRight: true, cell: (row) => amount(row.nominal, '', 2) },
    { title: 'LIMIT', alignRight: true, rank: 5, cell: (row) => amount(row.limit, '', 2) },
    { title: 'BORROWED', alignRight: true, rank: 6, cell: (row) => amount(row.borrowed, '', 2) },
    { title: 'LEFT', alignRight: true, cell: (row) => amount(row.available, '', 2) },
    {
      title: 'WAITING',
      rank: 2,
      cell: ({ waitingJobs, waitingCards }) =>
        waitingJobs === 0
          ? '0'
          : { text: `${counted(waitingJobs, 'job')}, ${counted(waitingCards, 'card')}`, tone: 'warning' },
    },
    { title: 'MESSAGE', rank: 7, cell: (row) => row.message },
  ],
});

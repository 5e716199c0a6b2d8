import type { GpuJob, GpuJobWaiting, GpuJobWaitReason } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { age, amount, cardsCell, capitalized, counted, status } from './cells.js';
import { defineView, distinct } from './view.js';

interface JobItem
  extends
    Selected<GpuJob, 'namespace' | 'kind' | 'name' | 'state' | 'cards' | 'waitingCards' | 'families'>,
    Selected<GpuJob, 'placedPods' | 'minPods' | 'priority' | 'owner' | 'team'> {
  cluster: { name: string };
  createdAt: string | null;
  queue: { name: string } | null;
  usage: { utilizationPercent: number | null } | null;
  waiting:
    | (Selected<GpuJobWaiting, 'reason' | 'explanation' | 'position' | 'cardsAhead' | 'shortCards'> & {
        since: string | null;
      })
    | null;
}

const WAITS_FOR: Readonly<Record<GpuJobWaitReason, string>> = {
  QUOTA_IN_USE: 'quota in use',
  QUOTA_TOO_SMALL: 'quota too small',
  BEHIND_OTHERS: 'behind others',
  QUEUE_UNAVAILABLE: 'queue unavailable',
  ADMISSION_CHECK: 'admission check',
  NO_ROOM: 'no room',
  TOPOLOGY: 'no room in one domain',
  SUSPENDED: 'suspended',
  UNKNOWN: 'unknown',
};

/** Waiting does not end these. */
const HOPELESS: readonly unknown[] = ['QUOTA_TOO_SMALL', 'QUEUE_UNAVAILABLE'];

export const JOBS = defineView<JobItem>()({
  noun: 'job',
  field: 'gpuJobs',
  typePrefix: 'GpuJob',
  orders: { name: 'NAME', allocated: 'MOST_CARDS', waiting: 'LONGEST_WAITING' },
  selection: `cluster { name } namespace kind name state cards waitingCards families placedPods minPods priority
    owner team createdAt queue { name } usage { utilizationPercent }
    waiting { since reason explanation position cardsAhead shortCards }`,
  fields: {
    cluster: ({ cluster }) => cluster.name,
    namespace: ({ namespace }) => namespace,
    kind: ({ kind }) => kind,
    name: ({ name }) => name,
    status: ({ state }) => capitalized(state),
    queue: ({ queue }) => queue?.name ?? null,
    cards: ({ cards }) => cards,
    waitingCards: ({ waitingCards }) => waitingCards,
    placedPods: ({ placedPods }) => placedPods,
    minPods: ({ minPods }) => minPods,
    family: ({ families }) => distinct(families),
    utilizationPercent: ({ usage }) => usage?.utilizationPercent ?? null,
    priority: ({ priority }) => priority,
    owner: ({ owner }) => owner,
    team: ({ team }) => team,
    createdAt: ({ createdAt }) => createdAt,
    waitingSince: ({ waiting }) => waiting?.since ?? null,
    reason: ({ waiting }) => waiting?.reason ?? null,
    position: ({ waiting }) => waiting?.position ?? null,
    cardsAhead: ({ waiting }) => waiting?.cardsAhead ?? null,
    shortCards: ({ waiting }) => waiting?.shortCards ?? null,
    explanation: ({ waiting }) => waiting?.explanation ?? null,
  },
  cardsOf: (row) => row.cards,
  totals({ demand }) {
    if (!demand || demand.jobs === 0) return [];
    const waiting = `${counted(demand.waitingJobs, 'job')} waiting for ${counted(demand.waitingCards, 'card')}`;
    return [`${counted(demand.cards, 'card')} held`, ...(demand.waitingJobs > 0 ? [waiting] : [])];
  },
  columns: [
    { title: 'NAMESPACE', cell: (row) => row.namespace },
    { title: 'JOB', shrinks: true, cell: (row) => row.name },
    { title: 'KIND', rank: 4, cell: (row) => row.kind },
    { title: 'STATUS', cell: (row) => status(row.status, { good: /^(Running|Finished)$/, bad: /^Partial$/ }) },
    { title: 'CARDS', barRank: 10, cell: (row, { mostCards }) => cardsCell(row, mostCards) },
    { title: 'QUEUE', rank: 3, cell: (row) => row.queue },
    {
      title: 'REASON',
      rank: 1,
      cell: ({ reason }) => reason && { text: WAITS_FOR[reason], tone: HOPELESS.includes(reason) ? 'bad' : 'warning' },
    },
    { title: 'PLACE', alignRight: true, rank: 2, cell: (row) => amount(row.position) },
    { title: 'WAITED', alignRight: true, rank: 6, cell: (row, { now }) => age(row.waitingSince, now) },
    { title: 'USE', alignRight: true, rank: 5, cell: (row) => amount(row.utilizationPercent, '%') },
    { title: 'AGE', alignRight: true, rank: 8, cell: (row, { now }) => age(row.createdAt, now) },
    { title: 'FAMILY', rank: 7, cell: (row) => row.family },
    { title: 'OWNER', rank: 9, cell: (row) => row.owner },
  ],
});

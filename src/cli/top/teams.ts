import { compareText, groupBy } from '../../base/values.js';
import type { GpuJob } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { amount, cardsCell } from './cells.js';
import { JOBS } from './jobs.js';
import { defineView, distinct, sum } from './view.js';

type JobItem = Selected<GpuJob, 'team' | 'namespace' | 'owner' | 'state' | 'cards' | 'waitingCards' | 'families'>;

/** The graph lists jobs, and `arrange` makes an item of all those of one team. */
export interface TeamItem extends JobItem {
  jobs: readonly JobItem[];
}

const WAITING: readonly string[] = ['QUEUED', 'PENDING', 'PARTIAL'];

const waitingIn = ({ jobs }: TeamItem): JobItem[] => jobs.filter(({ state }) => WAITING.includes(state));
/** Shares are fractions, whose sum would otherwise end in noise. */
const cardsIn = (parts: number[]): number => Number((sum(parts) ?? 0).toFixed(6));
const heldBy = ({ jobs }: TeamItem): number => cardsIn(jobs.map(({ cards }) => cards));

export const TEAMS = defineView<TeamItem>()({
  noun: 'team',
  field: 'gpuJobs',
  typePrefix: 'GpuJob',
  // Between the pages of an order by amount, a job could be skipped or counted twice.
  orders: { name: 'NAME', allocated: 'NAME' },
  selection: 'team namespace state cards waitingCards families',
  isOfGroups: true,
  arrange: (all, sort) =>
    [...groupBy(all, ({ team }) => team).values()]
      .map((jobs) => ({ ...jobs[0], jobs }))
      .sort((a, b) => (sort === 'allocated' ? heldBy(b) - heldBy(a) : 0) || compareText(a.team ?? '', b.team ?? '')),
  fields: {
    name: ({ team }) => team,
    jobs: ({ jobs }) => jobs.length,
    cards: heldBy,
    waitingJobs: (team) => waitingIn(team).length,
    waitingCards: (team) => cardsIn(waitingIn(team).map(({ waitingCards }) => waitingCards)),
    namespaces: ({ jobs }) => distinct(jobs.map(({ namespace }) => namespace).sort()),
    family: ({ jobs }) => distinct(jobs.flatMap(({ families }) => families).sort()),
  },
  cardsOf: (row) => row.cards,
  totals: (opening) => JOBS.totals?.(opening, []) ?? [],
  columns: [
    { title: 'TEAM', shrinks: true, cell: (row) => row.name ?? '(none)' },
    { title: 'JOBS', alignRight: true, cell: (row) => amount(row.jobs) },
    { title: 'WAITING', alignRight: true, cell: (row) => amount(row.waitingJobs) },
    { title: 'CARDS', barRank: 2, cell: (row, { mostCards }) => cardsCell(row, mostCards) },
    { title: 'NAMESPACES', rank: 1, cutTo: 24, growRank: 4, cell: (row) => row.namespaces },
    { title: 'FAMILY', rank: 3, cell: (row) => row.family },
  ],
});

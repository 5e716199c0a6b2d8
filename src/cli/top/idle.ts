import type { GpuJob } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { age, amount, cardsCell, counted } from './cells.js';
import type { TopOptions } from './options.js';
import { defineView, distinct, sum, type View } from './view.js';

interface IdleItem {
  peakUtilizationPercent: number;
  heldSince: string;
  job: Selected<GpuJob, 'namespace' | 'kind' | 'name' | 'cards' | 'families' | 'owner' | 'team'> & {
    cluster: { name: string };
    queue: { name: string } | null;
  };
}

const WINDOW_UNITS = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;

function inWords(seconds: number): string {
  const [unit, length] = WINDOW_UNITS.find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return counted(seconds / length, unit);
}

export function idleView({ below = 5, window = 3_600 }: Pick<TopOptions, 'below' | 'window'>): View {
  return defineView<IdleItem>()({
    noun: 'idle job',
    field: 'idleJobs',
    typePrefix: 'GpuJob',
    plainListArguments: `belowPercent: ${below}, windowSeconds: ${window}`,
    selection: `peakUtilizationPercent heldSince
      job { cluster { name } namespace kind name cards families owner team queue { name } }`,
    fields: {
      cluster: ({ job }) => job.cluster.name,
      namespace: ({ job }) => job.namespace,
      kind: ({ job }) => job.kind,
      name: ({ job }) => job.name,
      owner: ({ job }) => job.owner,
      team: ({ job }) => job.team,
      queue: ({ job }) => job.queue?.name ?? null,
      cards: ({ job }) => job.cards,
      family: ({ job }) => distinct(job.families),
      peakUtilizationPercent: ({ peakUtilizationPercent }) => peakUtilizationPercent,
      heldSince: ({ heldSince }) => heldSince,
    },
    cardsOf: (row) => row.cards,
    totals: (_, rows) => [
      `${counted(sum(rows.map(({ cards }) => cards)) ?? 0, 'card')} below ${below}% for ${inWords(window)}`,
    ],
    columns: [
      { title: 'NAMESPACE', cell: (row) => row.namespace },
      { title: 'JOB', shrinks: true, cell: (row) => row.name },
      { title: 'KIND', rank: 6, cell: (row) => row.kind },
      { title: 'OWNER', rank: 1, cell: (row) => row.owner },
      { title: 'TEAM', rank: 4, cell: (row) => row.team },
      {
        title: 'CARDS',
        barRank: 7,
        cell: ({ cards }, { mostCards }) => cardsCell({ cards, waitingCards: 0 }, mostCards),
      },
      { title: 'PEAK', alignRight: true, rank: 3, cell: (row) => amount(row.peakUtilizationPercent, '%', 1) },
      { title: 'HELD', alignRight: true, rank: 2, cell: (row, { now }) => age(row.heldSince, now) },
      { title: 'FAMILY', rank: 5, cell: (row) => row.family },
    ],
  });
}

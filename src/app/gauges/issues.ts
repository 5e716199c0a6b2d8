import { compareText, groupBy } from '../../base/values.js';
import type { HealthIssueKind, HealthSeverity } from '../../features/generated/schema.js';
import { HealthIndex } from '../../features/health/health-index.js';
import { SEVERITIES, type Issue } from '../../features/health/model.js';
import { capped, type Gauges, type Row } from './table.js';

/** For each severity. */
export const MAX_NODES = 250;

/** Lower tells more of what is wrong. Lost nodes come last, since they come by the thousand and would crowd out the rest. */
const RANKS: Readonly<Record<HealthIssueKind, number>> = {
  CARD_ERROR: 0,
  CARD_UNHEALTHY: 1,
  CARDS_MISSING: 2,
  REJECTING_PODS: 3,
  NODE_CONDITION: 4,
  MAINTENANCE: 5,
  NODE_NOT_READY: 6,
};

const OF_NODE = {
  issues: 'Health issues of a node that has some.',
  schedulable_issues: 'Those in which the scheduler would still put work on what is broken.',
  notice_issues: "Those that are a cloud's notice of work to come.",
  issue_cards: 'The cards that they concern.',
  issue_jobs: 'The jobs that they hit.',
};
type Column = keyof typeof OF_NODE;

/** One node's issues of one severity, the most telling first. */
type Trouble = readonly [Issue, ...Issue[]];

export const ISSUES: Gauges<'kinds' | 'totals' | 'nodes' | 'causes'> = {
  features: ['DRA'],
  tables: {
    kinds: { prefix: 'health', labelNames: ['severity', 'kind'], helpByColumn: { issues: 'Health issues.' } },
    totals: {
      prefix: 'health',
      labelNames: ['severity'],
      helpByColumn: { nodes: 'Nodes that have health issues.', jobs: 'Jobs that health issues hit.' },
    },
    nodes: { prefix: 'node', labelNames: ['severity', 'gpu_node'], helpByColumn: OF_NODE },
    // Apart from the figures, so that their series last while a trouble's kind and code change.
    causes: {
      prefix: 'node',
      labelNames: ['severity', 'gpu_node', 'kind', 'code'],
      helpByColumn: { issue_info: "1, with the kind and error code of the most telling of a node's issues." },
    },
  },
  read(data) {
    const bySeverity = groupBy(data.derived(HealthIndex).byId.values(), ({ severity }) => severity);
    const parts = SEVERITIES.map((severity) => rowsOf(severity, bySeverity.get(severity) ?? []));
    const all = (table: keyof (typeof parts)[number]): Row[] => parts.flatMap((part) => part[table]);
    return { kinds: all('kinds'), totals: all('totals'), nodes: all('nodes'), causes: all('causes') };
  },
};

function rowsOf(severity: HealthSeverity, issues: readonly Issue[]): ReturnType<typeof ISSUES.read> {
  const byKind = groupBy(issues, ({ kind }): string => kind);
  const troubles: Trouble[] = [...groupBy(issues, ({ host }) => host.name).values()]
    .map((own) => own.sort(mostTellingFirst))
    .sort(([a], [b]) => RANKS[a.kind] - RANKS[b.kind] || compareText(a.host.name, b.host.name));
  return {
    kinds: Object.keys(RANKS).map((kind) => ({
      labels: { severity, kind },
      values: { issues: byKind.get(kind)?.length ?? 0 },
    })),
    totals: [{ labels: { severity }, values: { nodes: troubles.length, jobs: jobsHitBy(issues) } }],
    nodes: capped(troubles.map(nodeRow), MAX_NODES, { merged: ['gpu_node'], sums: Object.keys(OF_NODE) as Column[] }),
    causes: troubles.slice(0, MAX_NODES).map(([{ host, kind, code }]) => ({
      labels: { severity, gpu_node: host.name, kind, code: String(code ?? '') },
      values: { issue_info: 1 },
    })),
  };
}

function mostTellingFirst(a: Issue, b: Issue): number {
  return Number(a.code === null) - Number(b.code === null) || RANKS[a.kind] - RANKS[b.kind] || compareText(a.id, b.id);
}

function nodeRow(issues: Trouble): Row<Column> {
  const [{ severity, host }] = issues;
  return {
    labels: { severity, gpu_node: host.name },
    values: {
      issues: issues.length,
      schedulable_issues: issues.filter(({ stillSchedulable }) => stillSchedulable).length,
      notice_issues: issues.filter(({ isNotice }) => isNotice).length,
      issue_cards: cardsIn(issues),
      issue_jobs: jobsHitBy(issues),
    },
  };
}

/** An issue of the whole node takes in the cards of the others. */
function cardsIn(issues: Trouble): number {
  if (issues.length === 1) return issues[0].cards;
  const named = new Set(issues.flatMap(({ deviceIds }) => deviceIds ?? []));
  return Math.max(named.size, ...issues.map(({ cards }) => cards));
}

function jobsHitBy(issues: readonly Issue[]): number {
  if (issues.length <= 1) return issues[0]?.jobIds.length ?? 0;
  const ids = new Set<string>();
  for (const { jobIds } of issues) for (const id of jobIds) ids.add(id);
  return ids.size;
}

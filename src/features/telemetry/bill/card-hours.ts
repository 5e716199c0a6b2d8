// Answers `cardHours`: which clusters are asked, what the caller may see, and what the answer leaves out.
import { InputError } from '../../../base/errors.js';
import { PODS } from '../../../kube/cluster-api.js';
import { COSTS } from '../../../query/budget.js';
import type { CardHoursKey, QueryCardHoursArgs } from '../../generated/schema.js';
import { OTHER } from '../accounts.js';
import type { PastReading } from '../past/holders.js';
import { periodOf } from '../ranges.js';
import { measuredOf, type Entry, type Period, type StatementScope } from '../telemetry.js';
import { rowsOf, type CardHoursRow, type ClusterStatement } from './rows.js';

export type BillQuestion = QueryCardHoursArgs & { readonly by: readonly CardHoursKey[] };

export async function cardHoursOf(question: BillQuestion, reading: PastReading): Promise<CardHoursRow[] | null> {
  const { by, clusters, namespaces = null } = question;
  const { telemetry, view, budget, warn } = reading;
  const { from, to } = periodOf(question);
  budget.charge((clusters?.length ?? 0) + (namespaces?.length ?? 0));
  const names = view.namesAmong(clusters);
  if (measuredOf(names, telemetry, 'card-hours', warn).length === 0) return null;
  if (by.includes('TEAM') && !telemetry.knowsTeams)
    throw new InputError('Grouping by TEAM needs "teamLabel" in the configuration of the gateway.');
  view.requireReady();
  if (!namespaces) view.requireEveryNamespace(clusters);
  const period = { from, to: Math.min(to, telemetry.now()) };
  if (period.to <= from) {
    warn('The period has not begun.');
    return null;
  }

  budget.charge(names.length * COSTS.report);
  const scope = { byJob: by.includes('JOB'), namespaces };
  const statements = await Promise.all(names.map((cluster) => statementFor(cluster, period, scope, reading)));
  for (const sentence of statements.flatMap(({ warnings }) => warnings)) warn(sentence);
  return rowsOf(statements, by, view.cardKindsIn(names), warn);
}

/** As much of a cluster's statement as the caller may see. */
async function statementFor(
  cluster: string,
  period: Period,
  scope: StatementScope,
  { telemetry, view, ask, decideOn }: PastReading,
): Promise<ClusterStatement> {
  const use = (): ReturnType<ClusterStatement['use']> => Promise.resolve({ measured: [], used: [] });
  const unknown = { cluster, entries: [], coverage: 0, warnings: [], use };
  if (!view.rightsIn(cluster).decided || !telemetry.clusters.has(cluster)) return unknown;
  const statement = await ask(cluster, ({ ledger }) => ledger.hours(period, scope));
  if (!scope.namespaces) await decideOn(cluster, statement.entries);
  const rights = view.rightsIn(cluster);
  if (!rights.decided) return unknown;
  const named = scope.namespaces && new Set(scope.namespaces);
  const seen = (entries: readonly Entry[]): Entry[] =>
    entries.filter(({ namespace }) => rights.mayList(PODS, namespace) && (named?.has(namespace) ?? true));
  const entries = seen(statement.entries);
  const hidesOthers = statement.entries.some(isOfOthers) && !entries.some(isOfOthers);
  const short = `${cluster} had more accounts than are recorded by name, so the hours of its smallest may be too low or missing.`;
  return {
    ...statement,
    cluster,
    entries,
    warnings: [...statement.warnings, ...(hidesOthers ? [short] : [])],
    async use() {
      const { measured, used } = await ask(cluster, () => statement.use());
      return { measured: seen(measured), used: seen(used) };
    },
  };
}

/** The accounts past the gauge's limit are added up under one namespace. */
function isOfOthers({ namespace }: Entry): boolean {
  return namespace === OTHER;
}

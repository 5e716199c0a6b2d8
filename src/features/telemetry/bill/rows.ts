import { familyOf } from '../../cards/model/family.js';
import type { CardKind } from '../../cards/model/node.js';
import { compareText, once } from '../../../base/values.js';
import { NO_VALUE, OTHER } from '../accounts.js';
import type { Entry, Statement, Warn } from '../telemetry.js';
import { mean } from '../values.js';
import type { CardHours, CardHoursKey } from '../../generated/schema.js';

/** A pod's first seconds are never measured, so a row counts as measured throughout from this part of its hours. */
const MEASURED_THROUGHOUT = 0.95;

export interface ClusterStatement extends Statement {
  readonly cluster: string;
}

type Use = Pick<CardHours, 'measuredHours' | 'usedHours'>;
type Keys = Omit<CardHours, keyof Use | 'hours' | 'coverage'>;

/** Use takes further queries, so it is read only when it is selected. */
export type CardHoursRow = Omit<CardHours, keyof Use> & { use(): Promise<Use> };

/**
 * Most hours first. Null when nothing was measured, which is not the same as nothing having been held. The gauges do
 * not keep a model's vendor, so it is taken from the `kinds` of card that there are today, or else from the model's words.
 */
export function rowsOf(
  statements: readonly ClusterStatement[],
  by: readonly CardHoursKey[],
  kinds: readonly CardKind[],
  warn: Warn,
): CardHoursRow[] | null {
  if (statements.every(({ coverage }) => coverage === 0)) return null;
  const keysOf = grouping(by, kinds);
  const addUp = (lists: readonly (readonly Entry[])[]): Map<string, { keys: Keys; hours: number }> => {
    const totals = new Map<string, { keys: Keys; hours: number }>();
    for (const [position, { cluster }] of statements.entries()) {
      for (const entry of lists[position] ?? []) {
        const keys = keysOf(cluster, entry);
        const id = JSON.stringify(Object.values(keys));
        totals.set(id, { keys, hours: (totals.get(id)?.hours ?? 0) + entry.hours });
      }
    }
    return totals;
  };

  const totals = [...addUp(statements.map(({ entries }) => entries))]
    .map(([id, { keys, hours }]) => ({ id, keys, hours: withoutNoise(hours) }))
    .filter(({ hours }) => hours > 0)
    .sort((a, b) => b.hours - a.hours || compareText(a.id, b.id));
  if (by.includes('JOB') && totals.some(({ keys }) => keys.jobName === null))
    warn('The rows without a job have the hours that were not recorded by job, such as those from before an upgrade.');

  const uses = once(async () => {
    const parts = await Promise.all(statements.map((statement) => statement.use()));
    const [measured, used] = [addUp(parts.map((it) => it.measured)), addUp(parts.map((it) => it.used))];
    const all = totals.map(({ id, hours }) => {
      const measuredHours = Math.min(hours, Math.max(0, withoutNoise(measured.get(id)?.hours ?? 0)));
      const usedHours = Math.min(measuredHours, Math.max(0, withoutNoise(used.get(id)?.hours ?? 0)));
      return { hours, measuredHours, usedHours: measuredHours > 0 ? usedHours : null };
    });
    const partial = all.filter((it) => it.usedHours !== null && it.measuredHours < MEASURED_THROUGHOUT * it.hours);
    if (partial.length > 0)
      warn(
        `In ${partial.length} of ${all.length} rows, use was measured for only a part of the hours. ` +
          'Their used hours are of that part: compare them with the measured hours, and not with all.',
      );
    return all;
  });

  let hasFailed = false;
  /** One error tells of a failure. One for each row would cost the operation its answer. */
  const orUnknown = (error: unknown): Use => {
    if (hasFailed) return { measuredHours: null, usedHours: null };
    hasFailed = true;
    throw error;
  };

  const coverages = new Map(statements.map(({ cluster, coverage }) => [cluster, coverage]));
  // A row that spans clusters may be missing hours from any of them, even one in which it shows none.
  const overall = mean([...coverages.values()]);
  return totals.map(({ keys, hours }, position) => ({
    ...keys,
    hours,
    coverage: Number((coverages.get(keys.cluster ?? '') ?? overall).toFixed(12)),
    use: () => uses().then((all) => all[position] as Use, orUnknown),
  }));
}

function grouping(by: readonly CardHoursKey[], kinds: readonly CardKind[]): (cluster: string, entry: Entry) => Keys {
  const keys = new Set<CardHoursKey>(by.includes('JOB') ? [...by, 'CLUSTER', 'NAMESPACE'] : by);
  const vendors = new Map(kinds.map(({ model, vendor }) => [model, vendor]));
  const families = new Map<string | null, string | null>([[OTHER, OTHER]]);
  const familyIn = (model: string | null): string | null => {
    if (!families.has(model)) families.set(model, familyOf(vendors.get(model) ?? null, model));
    return families.get(model) ?? null;
  };
  const named = (text: string | undefined): string | null => (text === undefined || text === NO_VALUE ? null : text);
  return (cluster, { namespace, model, team, job }) => ({
    cluster: keys.has('CLUSTER') ? cluster : null,
    namespace: keys.has('NAMESPACE') ? namespace : null,
    model: keys.has('MODEL') ? model : null,
    family: keys.has('FAMILY') ? familyIn(model) : null,
    team: keys.has('TEAM') ? team : null,
    jobKind: keys.has('JOB') ? named(job?.kind) : null,
    jobName: keys.has('JOB') ? named(job?.name) : null,
  });
}

/** Adding thousands of fractions leaves 743.9999999998 for 744. */
function withoutNoise(hours: number): number {
  return Math.round(hours * 1e6) / 1e6;
}

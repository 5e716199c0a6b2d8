// Answers `pastHolders`: which cluster is meant, what the caller may see, and what the answer leaves out.
import { InputError, quote } from '../../../base/errors.js';
import { Refusal } from '../../../base/refusal.js';
import { compareText } from '../../../base/values.js';
import { PODS } from '../../../kube/cluster-api.js';
import { COSTS, type Budget } from '../../../query/budget.js';
import { only } from '../../../query/lookup.js';
import type { CardView } from '../../cards/view.js';
import type { PastHolder, QueryPastHoldersArgs } from '../../generated/schema.js';
import { periodOf } from '../ranges.js';
import { measuredOf, type ClusterTelemetry, type Period, type Telemetry, type Warn } from '../telemetry.js';
import { HOUR_MS } from '../values.js';
import type { NodePast, Stay } from './past.js';
import { clipped, lengthOf, MAX_SILENCE_MS, overlap, without } from './spans.js';

const MAX_PERIOD_DAYS = 31;
/** About a month of a node with eight jobs, scraped every 30 s from two replicas. */
const MAX_SAMPLES = 3_000_000;
const MAX_NODE_NAME = 253;
const MAX_GAPS_NAMED = 3;

export type PastQuestion = QueryPastHoldersArgs & { readonly first: number };

/** What one operation lends to the question. */
export interface PastReading {
  readonly telemetry: Telemetry;
  readonly view: CardView;
  readonly budget: Budget;
  readonly warn: Warn;
  readonly ask: <T>(cluster: string, read: (source: ClusterTelemetry) => Promise<T>) => Promise<T>;
  /** Settles the caller's rights in namespaces that may have no pods now. */
  readonly decideOn: (cluster: string, holders: readonly Pick<Stay, 'namespace'>[]) => Promise<void>;
}

export async function pastHoldersOf(args: PastQuestion, reading: PastReading): Promise<PastHolder[] | null> {
  const { nodeName, namespaces, first } = args;
  const { telemetry, view, budget, warn } = reading;
  const asked = checked(args);
  const period = { from: asked.from, to: Math.min(asked.to, telemetry.now()) };
  const clusters = clustersToAsk(args, reading);
  if (clusters.length === 0) return null;
  if (period.from > period.to) {
    warn('The period has not begun.');
    return null;
  }

  budget.charge(clusters.length * COSTS.report + (namespaces?.length ?? 0));
  const pasts = await Promise.all(
    clusters.map(async (cluster) => ({
      cluster,
      ...(await reading.ask(cluster, ({ past }) => past.of(nodeName, period, (samples) => admit(samples, budget)))),
    })),
  );
  const known = pasts.filter(({ watched }) => watched.some((part) => overlap(part, period)));
  const past = only(known, 'nodes', '"cluster"', ({ cluster }) => `${nodeName} in ${cluster}`);
  if (!past) {
    warn(
      `Prometheus has no samples that say who was on ${quote(nodeName)} in ${clusters.join(' or ')} in this period. ` +
        "They come from an exporter's series that name the node, or from scraping the gateway's --metrics-port.",
    );
    return null;
  }

  const { cluster } = past;
  const named = namespaces && new Set(namespaces);
  const stays = past.stays.filter((stay) => overlap(stay, period) && (named?.has(stay.namespace) ?? true));
  if (!named) await reading.decideOn(cluster, stays);
  const rights = view.rightsIn(cluster);
  const rows = stays
    .filter(({ namespace }) => rights.mayList(PODS, namespace))
    .map((stay) => ({ ...clipped(stay, period), cluster }))
    .sort(latestFirst);
  for (const sentence of [...caveatsOf(past, period, nodeName), ...(past.warnings ?? [])]) warn(sentence);
  if (!rights.seesAllPods) warn('Past holders are only those of the namespaces in which you may list pods.');
  if (rows.length > first)
    warn(`These are the last ${first} of ${rows.length} stays on ${nodeName}. Raise "first", or shorten the period.`);
  return rows.slice(0, first);
}

function checked({ nodeName, from, to }: QueryPastHoldersArgs): Period {
  if (nodeName === '' || nodeName.length > MAX_NODE_NAME)
    throw new InputError(`"nodeName" must have from 1 to ${MAX_NODE_NAME} characters.`);
  if (to - from > MAX_PERIOD_DAYS * 24 * HOUR_MS)
    throw new InputError(`Past holders can be asked for at most ${MAX_PERIOD_DAYS} days at a time.`);
  return periodOf({ from, to });
}

/** The cluster that has the node now, or else all that may have had it. If there is none, a warning says why. */
function clustersToAsk({ nodeName, cluster }: QueryPastHoldersArgs, { view, telemetry, warn }: PastReading): string[] {
  view.requireReady();
  // An unknown cluster has its warning already.
  const listed = view.namesAmong(cluster == null ? null : [cluster]);
  const open = listed.filter((name) => view.rightsIn(name).seesNodes);
  if (open.length === 0 && listed.length > 0)
    throw new Refusal('FORBIDDEN', `Past holders need ${view.rightToNodes} in ${listed.join(' or ')}.`);
  const having = open.filter((name) => view.node(name, nodeName));
  const present = only(having, 'nodes', '"cluster"', (name) => `${nodeName} in ${name}`);
  return measuredOf(present === undefined ? open : [present], telemetry, 'past holders', warn);
}

function admit(samples: number, budget: Budget): void {
  if (samples > MAX_SAMPLES) {
    throw new Refusal(
      'LIMIT_EXCEEDED',
      `The node has ${samples} samples in the period, and at most ${MAX_SAMPLES} are read. Ask for a shorter one.`,
    );
  }
  budget.charge(samples);
}

function latestFirst(a: Stay, b: Stay): number {
  return b.to - a.to || b.from - a.from || compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}

/** Having no samples is not the same as having had no holders. */
function caveatsOf({ watched, mayBeBlind }: NodePast, period: Period, nodeName: string): string[] {
  const gaps = without(period, watched).filter((gap) => lengthOf(gap) > MAX_SILENCE_MS);
  const iso = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, '');
  const times = gaps.slice(0, MAX_GAPS_NAMED).map(({ from, to }) => `from ${iso(from)} to ${iso(to)}`);
  const more = gaps.length > times.length ? `, and in ${gaps.length - times.length} more gaps` : '';
  return [
    gaps.length > 0 &&
      `It is not known who was on ${nodeName} ${times.join(', ')}${more}: Prometheus has no samples that say.`,
    mayBeBlind &&
      `The exporter of ${nodeName} named no pod in this period. Either the node was idle, or the exporter is not set up to name pods.`,
  ].filter((sentence) => sentence !== false);
}

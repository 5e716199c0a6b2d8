// Makes one list of stays from what exporters say of pods and what the gateway's own gauges say of jobs.
import { Refusal } from '../../../base/refusal.js';
import { groupBy } from '../../../base/values.js';
import { sumFractions } from '../../cards/model/share.js';
import type { Period } from '../telemetry.js';
import type { NodePast, Stay } from './past.js';
import { joined, lasting, lengthOf, overlap, staysIn, widened, without } from './spans.js';
import type { Joined, Run } from './spans.js';

/** A pod on one card, or on one slice or replica of a card. */
export interface PodRun extends Run {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string | undefined;
  /** The same for all series of that card, slice or replica. */
  readonly unit: string;
  readonly cards: number | null;
}

export interface JobRun extends Run, Stay {
  readonly cards: number;
}

export interface Sightings {
  readonly pods: readonly PodRun[];
  /** When an exporter of the node was scraped. */
  readonly exported: readonly Run[];
  readonly jobs: readonly JobRun[];
  /** What the gateway counted as allocated of each model on the node. */
  readonly totals: readonly (Run & { readonly value: number })[];
}

type JobStay = JobRun & Joined<JobRun>;

/** An exporter learns of a pod's start and end this much later than the gateway may, beside the wait for a scrape. */
const EXPORTER_LAG_MS = 90_000;
/** Controllers cut a long name before they add to it, but keep at least this much. */
const KEPT_OF_NAME = 40;
/** The allocator and a profile's name differ a little on the size of a MIG slice. */
const ROUNDING = 1.2;
const MAX_NAME = 253;
/** Matching pods with jobs takes time in proportion to both. */
const MAX_STAYS = 5_000;

export function pastOf({ pods, exported, jobs, totals }: Sightings): NodePast {
  const [byExporter, byGateway] = [joined(exported), joined([...totals, ...jobs])];
  const podStays = [...groupBy(pods, ({ namespace, name, uid }) => `${namespace}/${name}/${uid ?? ''}`).values()]
    .flatMap((runs) => staysIn(runs, byExporter))
    .map(({ from, to, parts }): Stay => {
      const [{ namespace, name }] = parts;
      return { namespace, kind: 'Pod', name, from, to, cards: mostHeld(parts) };
    });
  const jobStays = [...groupBy(jobs, identityOf).values()]
    .flatMap((runs) => staysIn(runs, byGateway))
    .map((stay): JobStay => ({ ...stay.parts[0], ...stay }));

  if (podStays.length + jobStays.length > MAX_STAYS) {
    throw new Refusal(
      'LIMIT_EXCEEDED',
      `Pods and jobs came to the node over ${MAX_STAYS} times in the period. Ask for a shorter one.`,
    );
  }
  const podsByJob = podsOfJobs(podStays, jobStays);
  const stays = [...groupBy(jobStays, identityOf)].flatMap(([job, own]) => staysOfJob(own, podsByJob.get(job) ?? []));

  // While cards were allocated and no job's series says to whom, the gateway was not watching.
  const held = joined(totals.filter(({ value }) => value > 0));
  const byOwnGauges = lasting([...joined(totals).flatMap((run) => without(run, held)), ...jobs]);
  return {
    stays: [...stays, ...(podsByJob.get(undefined) ?? [])],
    watched: lasting<Period>([...byExporter, ...byOwnGauges]),
    mayBeBlind:
      pods.length === 0 &&
      byExporter.some((run) => without(run, byOwnGauges).some((rest) => lengthOf(rest) > EXPORTER_LAG_MS)),
  };
}

function identityOf({ namespace, kind, name }: Stay): string {
  return `${namespace}/${kind}/${name}`;
}

/** A card counts once, however many series it has. */
function mostHeld(runs: readonly PodRun[]): number | null {
  if (runs.some(({ cards }) => cards === null)) return null;
  const units = [...groupBy(runs, ({ unit }) => unit).values()].flatMap((same) => lasting(same));
  const heldAt = (at: number): number =>
    sumFractions(units, ({ from, to, parts: [{ cards }] }) => (from <= at && at <= to ? (cards ?? 0) : 0));
  return units.reduce((most, { from }) => Math.max(most, heldAt(from)), 0);
}

/**
 * By the identity of their job, or undefined for none. A pod's owners are gone with it, so its job is the one that was
 * there with the longest start of its name. Failing that, it is one that was there throughout and has no such pod.
 */
function podsOfJobs(pods: readonly Stay[], jobs: readonly JobStay[]): Map<string | undefined, Stay[]> {
  const byNamespace = groupBy(jobs, ({ namespace }) => namespace);
  const around = ({ namespace, from, to }: Stay): JobStay[] =>
    byNamespace.get(namespace)?.filter((job) => job.from <= to + EXPORTER_LAG_MS && from <= job.to + EXPORTER_LAG_MS) ??
    [];
  const named = new Map(
    pods.map((pod) => {
      const namesakes = around(pod).filter((job) => sharedName(pod, job) > 0);
      const [job] = namesakes.sort((a, b) => sharedName(pod, b) - sharedName(pod, a));
      return [pod, job && identityOf(job)];
    }),
  );
  const claimed = new Set(named.values());
  return groupBy(pods, (pod) => {
    if (named.get(pod) !== undefined) return named.get(pod);
    const [job] = around(pod)
      .filter((it) => it.kind !== 'Pod' && !claimed.has(identityOf(it)))
      .filter((it) => without(pod, [widened(it, EXPORTER_LAG_MS)]).length === 0)
      .sort((a, b) => lengthOf(a) - lengthOf(b));
    return job && identityOf(job);
  });
}

function sharedName(pod: Stay, { kind, name }: Stay): number {
  if (kind === 'Pod') return pod.name === name ? MAX_NAME : 0;
  if (pod.name === name || pod.name.startsWith(`${name}-`)) return name.length;
  return name.length > KEPT_OF_NAME && pod.name.startsWith(name.slice(0, KEPT_OF_NAME)) ? KEPT_OF_NAME : 0;
}

/** The job's pods where an exporter names them, and the job itself for the rest of its time. */
function staysOfJob(stays: readonly [JobStay, ...JobStay[]], pods: readonly Stay[]): Stay[] {
  const [{ namespace, kind, name, step }] = stays;
  const cardsIn = (period: Period): number | null =>
    stays
      .filter((stay) => overlap(stay, period))
      .flatMap(({ parts }) => parts.filter((run) => overlap(run, widened(period, step / 2))))
      .reduce<number | null>((most, { cards }) => Math.max(most ?? 0, cards), null);
  const during = ({ from, to }: Period): Stay => ({ namespace, kind, name, from, to, cards: cardsIn({ from, to }) });
  const isNamed = (stay: Period): boolean => pods.some((pod) => overlap(pod, widened(stay, EXPORTER_LAG_MS)));
  if (kind === 'Pod') {
    // A lone pod is its own job, so both sources tell of the same stay. Only a short one can miss itself in the other.
    const kept = stays.filter((stay) => pods.some((pod) => overlap(pod, stay)) || !isNamed(stay));
    return joined([...kept, ...pods]).map((all) => ({ ...during(all), cards: cardsIn(all) ?? all.parts[0].cards }));
  }

  const sized = pods.map((pod): Stay => {
    const ofJob = cardsIn(pod);
    // An exporter that does not know of sharing gives one holder the whole card.
    if (pod.cards !== null) return ofJob !== null && pod.cards > ofJob * ROUNDING ? { ...pod, cards: null } : pod;
    return pods.some((other) => other !== pod && overlap(other, pod)) ? pod : { ...pod, cards: ofJob };
  });
  const rest = stays.flatMap((stay) =>
    isNamed(stay) ? without(stay, pods).filter((part) => lengthOf(part) > EXPORTER_LAG_MS + step) : stay,
  );
  return [...sized, ...rest.map(during)];
}

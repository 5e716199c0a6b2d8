import { messageOf } from '../../base/errors.js';
import type { Device, Node } from '../cards/model/node.js';
import type { Card, Vendor } from '../cards/model/card.js';
import type { ExportedCard } from '../cards/model/exported-card.js';
import type { Hold, Pod } from '../cards/model/pod.js';
import type { CardError } from '../health/card-error.js';
import type { DeviceMetric } from '../generated/schema.js';
import type { Past } from './past/past.js';

/** What exporters measure, in the schema's units. */
export type Measure = Exclude<DeviceMetric, 'ALLOCATED_CARDS'> | 'LAST_ERROR_CODE';

export type Subject = Device | Node | Hold;

/** Evenly spaced instants, at least one. All times are in milliseconds. */
export interface Grid {
  readonly from: number;
  readonly step: number;
  readonly count: number;
}

/** One value for each instant of a grid, or a single value for the present. Null where there is no sample. */
export type Values = readonly (number | null)[];

/** The sum over some cards, and how many of them it is over. */
export interface Total {
  readonly sums: Values;
  readonly counts: Values;
}

/** The cards of one cluster that a filter matches today, and as much of the filter as also applies to those of the past. */
export interface CardScope {
  readonly devices: readonly Device[];
  readonly everyNode: boolean;
  readonly vendors: readonly Vendor[] | null;
  /** The filter's models and families, with its vendors. Null when it names neither. */
  readonly isOfKind: ((kind: Pick<Card, 'vendor' | 'model'>) => boolean) | null;
}

/** A held card, and the most that it did during a window for which it has samples. */
export interface Peak {
  /** Where cards are only counted, one of the node's placeholders. */
  readonly device: Device;
  readonly uuid: string | null;
  readonly peakUtilizationPercent: number;
  readonly pods: readonly Pod[];
  /** Since when one of its present holders has had it. */
  readonly heldSince: number | null;
}

/** The most that one holder did with one card during a window for which it has samples. */
export interface HoldPeak {
  readonly percent: number;
  /** False for the figure of a card or node that it shares, which its own cannot have passed. */
  readonly isOwn: boolean;
}

/** What only an exporter knows about a card. */
export interface CardIdentity {
  /** The hardware's UUID, set only where it differs from the id that the card is registered under. */
  readonly uuid: string | null;
  readonly driverVersion: string | null;
}

/** What the cards of one cluster are doing. */
export interface Sensors {
  /** In the order of `subjects`, with null for one that has no series. Without a grid, the present. */
  read(subjects: readonly Subject[], measure: Measure, grid: Grid | null): Promise<(Values | null)[]>;
  totals(scope: CardScope, measure: Measure, grid: Grid): Promise<Total[]>;
  peaks(nodes: readonly Node[], windowSeconds: number): Promise<Peak[]>;
  /** Gives the way to find the peak of each of `holds`, which must have lasted for the whole window. */
  holdPeaks(holds: readonly Hold[], windowSeconds: number): Promise<(hold: Hold) => HoldPeak | null>;
  /** Answers from memory, without asking Prometheus. */
  identityOf(device: Device): CardIdentity | undefined;
  /** Set for a moment after the start, while `identityOf` may be about to know more. It never rejects. */
  readonly identifying: Promise<void> | null;
}

export interface Period {
  readonly from: number;
  readonly to: number;
}

export interface Account {
  readonly namespace: string;
  readonly model: string | null;
  readonly team: string | null;
}

export interface JobName {
  readonly kind: string;
  readonly name: string;
}

/** An account or a job can have several entries, which are to be added. Some may be negative. */
export interface Entry extends Account {
  /** Null for hours that are not known by job. */
  readonly job: JobName | null;
  readonly hours: number;
}

export interface StatementScope {
  readonly byJob: boolean;
  /** A statement need not be right about any others. */
  readonly namespaces: readonly string[] | null;
}

export interface Statement {
  readonly entries: readonly Entry[];
  readonly coverage: number;
  /** What is missing, or could not be told apart. */
  readonly warnings: readonly string[];
  /** The hours whose use is known, and those weighted by utilisation. */
  use(): Promise<{ readonly measured: readonly Entry[]; readonly used: readonly Entry[] }>;
}

/** Adds a sentence to the warnings of an answer. */
export type Warn = (sentence: string) => void;

/** What was allocated in one cluster, in whole cards. `warn` is told of series that were left out or may be another's. */
export interface Ledger {
  read(subjects: readonly (Device | Node)[], grid: Grid, warn: Warn): Promise<(Values | null)[]>;
  total(scope: CardScope, grid: Grid, warn: Warn): Promise<Values | null>;
  /** The period must have passed. */
  hours(period: Period, scope: StatementScope): Promise<Statement>;
}

export interface ClusterTelemetry {
  readonly sensors: Sensors;
  readonly ledger: Ledger;
  readonly past: Past;
  /** False while Prometheus is not known to have an exporter that reports errors. A simulation has no need of it. */
  readonly readsErrors?: () => boolean;
}

/** One cluster's present records, which series are joined with. They are not narrowed to any caller's view. */
export interface ClusterRecords {
  nodes(): Iterable<Node>;
  node(name: string): Node | undefined;
  podsOn(nodeName: string): Iterable<Pod>;
  podNamed(namespace: string, name: string): Pod | undefined;
}

/** Takes what exporters say of one cluster's counted cards. */
export interface CardSink {
  /** Replaces what was said of the node before. */
  setCards(nodeName: string, cards: readonly ExportedCard[] | null): void;
  /** Wraps the writing of about so many cards, which may be too many to tell subscribers of one by one. */
  inBulk(cards: number, write: () => Promise<void>): Promise<void>;
  /** Why the names may be old or missing. Null when they are current. */
  setProblem(message: string | null): void;
}

/** Takes what exporters report as wrong with one cluster's cards. */
export interface ErrorSink {
  /** Replaces what was said of the node before. */
  setCardErrors(nodeName: string, errors: readonly CardError[] | null): void;
  /** Why the errors may be old or missing. Null when they are current. */
  setErrorsProblem(message: string | null): void;
}

/** The telemetry of every cluster. Its calls fail with a `TelemetryFailure`. */
export interface Telemetry {
  /** The clusters that have telemetry, by name. */
  readonly clusters: ReadonlyMap<string, ClusterTelemetry>;
  readonly knowsTeams: boolean;
  /** Resolves once each cluster's exporters have been read for names and errors, or could not be. */
  readonly settled: Promise<unknown>;
  now(): number;
  stop(): Promise<void>;
}

/** Those of some clusters that have telemetry. A warning says that `what`, a plural, is not known of the others. */
export function measuredOf(
  names: readonly string[],
  { clusters }: Pick<Telemetry, 'clusters'>,
  what: string,
  warn: Warn,
): string[] {
  const unmeasured = names.filter((name) => !clusters.has(name)).join(', ');
  if (unmeasured)
    warn(`The gateway has no Prometheus for ${unmeasured}, so ${what} there are not known. Give it --prometheus.`);
  return names.filter((name) => clusters.has(name));
}

/** The message ends a sentence that starts with "Prometheus", and is fit for any caller. `detail` is for the log. */
export class TelemetryFailure extends Error {
  constructor(
    message: string,
    readonly detail = '',
  ) {
    super(message);
  }
}

/** Why a read in the background failed, as a sentence. */
export function causeOf(error: unknown): string {
  return error instanceof TelemetryFailure
    ? `Prometheus ${error.message}.`
    : `The exporters' series could not be used: ${messageOf(error)}.`;
}

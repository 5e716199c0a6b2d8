import { own } from '../../kube/objects.js';
import type { Charge, Pod } from '../cards/model/pod.js';
import { sumFractions } from '../cards/model/share.js';
import { namesInJobId } from '../jobs/model/ids.js';
import { compareText, groupBy } from '../../base/values.js';
import type { Work } from '../../query/work.js';
import type { JobName } from './telemetry.js';

/** The gauges that the gateway exports, and reads back as card-hours and as ALLOCATED_CARDS. */
export const OWN_METRICS = {
  known: 'gpugraph_allocation_known',
  byAccount: 'gpugraph_allocated_cards',
  measuredByAccount: 'gpugraph_measured_cards',
  usedByAccount: 'gpugraph_used_cards',
  byJob: 'gpugraph_job_allocated_cards',
  measuredByJob: 'gpugraph_job_measured_cards',
  usedByJob: 'gpugraph_job_used_cards',
  byNode: 'gpugraph_node_allocated_cards',
  byDevice: 'gpugraph_device_allocated_cards',
} as const;

/** What the recording rule makes of them. `label` names the gauge, or is `covered` for the part of the hour with samples. */
export const RECORDED_HOURS = { metric: 'gpugraph:card_hours:sum1h', label: 'gpu_gauge', covered: 'covered' } as const;

/** They have a prefix so that a scrape target's own labels cannot displace them. */
export const JOB_LABELS = {
  namespace: 'gpu_namespace',
  model: 'gpu_model',
  team: 'gpu_team',
  jobKind: 'gpu_job_kind',
  jobName: 'gpu_job',
} as const;

// Kubernetes allows neither as a namespace or a label's value. An empty label would give way to the scrape target's.
export const NO_VALUE = '(none)';
export const OTHER = '(other)';

/** Tenants write their own pods' labels, and one must not be able to use up the series of all. */
const MAX_TEAMS_PER_NAMESPACE = 50;
const MAX_ACCOUNTS = 5_000;
const MAX_JOBS = 5_000;
/** No object has a longer name, but a pod's reference to its owner can say anything, and would be in every scrape. */
const MAX_NAME_LENGTH = 253;

/** The parts of a pod's cards, from 0 to 1, whose use is known, and that are in use. */
export interface PodUse {
  readonly measured: number;
  readonly used: number;
}

/** The amounts are in whole cards. */
export interface Balance extends PodUse {
  readonly namespace: string;
  readonly model: string;
  readonly team: string;
  readonly cards: number;
}

export type JobBalance = Balance & { readonly job: JobName };

export interface Balances {
  readonly accounts: Balance[];
  readonly jobs: JobBalance[];
}

/** What a pod or a job is charged. The names are replaced when it falls outside a limit. */
interface Holding extends PodUse {
  namespace: string;
  model: string;
  team: string;
  jobId: string | null;
  readonly cards: number;
}

/**
 * What a cluster's pods hold now. Past the limits, the smallest holders are merged, so that the total stays right. An
 * account's jobs add up to the account.
 */
export function* balancesOf(
  pods: readonly Pod[],
  teamLabel: string | undefined,
  useOf: (pod: Pod) => PodUse | undefined = () => undefined,
): Work<Balances> {
  // This is part of every scrape, so the pods are added up first, and nothing is sorted that is within its limit.
  const ofPods = charged(pods, teamLabel, useOf);
  yield;
  const holdings = merged(ofPods, jobKeyOf);
  yield;
  for (const held of groupBy(holdings, ({ namespace }) => namespace).values())
    rename(
      beyond(MAX_TEAMS_PER_NAMESPACE, held, ({ team }) => team),
      { team: OTHER },
    );
  rename(beyond(MAX_ACCOUNTS, holdings, accountKeyOf), { namespace: OTHER, model: OTHER, team: OTHER, jobId: OTHER });
  yield;
  rename(jobsBeyond(MAX_JOBS, holdings), { jobId: OTHER });
  yield;
  const jobs = merged(holdings, jobKeyOf);
  return {
    accounts: merged(jobs, accountKeyOf).map(balanceOf),
    jobs: jobs.map((holding) => Object.assign(balanceOf(holding), { job: jobNameOf(holding.jobId) })),
  };
}

/** Objects of two API groups can have one kind and name. They are then one job here. */
export function jobNameOf(jobId: string | null): JobName {
  if (jobId === null || jobId === OTHER) return { kind: jobId ?? NO_VALUE, name: jobId ?? NO_VALUE };
  const { kind, name } = namesInJobId(jobId);
  return { kind: kind.slice(0, MAX_NAME_LENGTH), name: name.slice(0, MAX_NAME_LENGTH) };
}

function charged(
  pods: Iterable<Pod>,
  teamLabel: string | undefined,
  useOf: (pod: Pod) => PodUse | undefined,
): Holding[] {
  // Pods that share a claim hold its cards once between them. The first by name pays, on every replica.
  const payers = new Map<Charge | string, { pod: Pod; charge: Charge }>();
  for (const pod of pods) {
    for (const charge of pod.charges) {
      const earlier = payers.get(charge.sharedAs ?? charge);
      if (!earlier || pod.record.name < earlier.pod.record.name) payers.set(charge.sharedAs ?? charge, { pod, charge });
    }
  }
  return [...payers.values()]
    .filter(({ charge }) => charge.cards > 0)
    .map(({ pod, charge: { model, cards } }) => {
      const { namespace, labels } = pod.record;
      const team = teamLabel === undefined ? '' : (own(labels, teamLabel) ?? '');
      const { measured = 0, used = 0 } = useOf(pod) ?? {};
      return {
        namespace,
        model: model ?? NO_VALUE,
        team: team || NO_VALUE,
        jobId: pod.jobId,
        cards,
        measured: measured * cards,
        used: used * cards,
      };
    });
}

/** The holdings outside the `limit` largest groups. Every replica agrees on which they are. */
function beyond(limit: number, holdings: readonly Holding[], groupOf: (holding: Holding) => string): Holding[] {
  const groups = holdings.length > limit ? [...groupBy(holdings, groupOf)] : [];
  if (groups.length <= limit) return [];
  return groups
    .map(([name, members]) => ({ name, members, cards: sumFractions(members, ({ cards }) => cards) }))
    .sort((a, b) => b.cards - a.cards || compareText(a.name, b.name))
    .slice(limit)
    .flatMap(({ members }) => members);
}

/** Namespaces have equal shares of the limit, and pass on what they do not need, so that none can use it up. */
function jobsBeyond(limit: number, holdings: readonly Holding[]): Holding[] {
  if (holdings.length <= limit) return [];
  const namespaces = [...groupBy(holdings, ({ namespace }) => namespace)].sort(
    ([a, ofA], [b, ofB]) => ofA.length - ofB.length || compareText(a, b),
  );
  let room = limit;
  return namespaces.flatMap(([, held], position) => {
    const share = Math.min(held.length, Math.floor(room / (namespaces.length - position)));
    room -= share;
    return beyond(share, held, jobKeyOf);
  });
}

function rename(holdings: readonly Holding[], names: Partial<Holding>): void {
  for (const holding of holdings) Object.assign(holding, names);
}

function accountKeyOf({ namespace, model, team }: Holding): string {
  return `${namespace}\n${team}\n${model}`;
}

function jobKeyOf(holding: Holding): string {
  return `${accountKeyOf(holding)}\n${holding.jobId}`;
}

function merged(holdings: readonly Holding[], keyOf: (holding: Holding) => string): Holding[] {
  return [...groupBy(holdings, keyOf).values()].map((same) => {
    if (same.length === 1) return same[0];
    const added = (amount: 'cards' | keyof PodUse): number => sumFractions(same, (holding) => holding[amount]);
    return { ...same[0], cards: added('cards'), measured: added('measured'), used: added('used') };
  });
}

function balanceOf({ namespace, model, team, cards, measured, used }: Holding): Balance {
  return { namespace, model, team, cards, measured, used };
}

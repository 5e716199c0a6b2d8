import { balancesOf, JOB_LABELS, OWN_METRICS, type Balance, type JobBalance } from '../features/telemetry/accounts.js';
import type { Balances, PodUse } from '../features/telemetry/accounts.js';
import { UseMeter, type MeterOptions } from '../features/telemetry/bill/use-meter.js';
import type { Telemetry } from '../features/telemetry/telemetry.js';
import { contentsOf, type ClusterContents } from '../features/cards/derive/cluster-index.js';
import type { Pod } from '../features/cards/model/pod.js';
import { sharedWork, type Work } from '../query/work.js';
import type { Fleet } from '../store/fleet.js';
import { oncePerScrape, type Sample } from './fleet-metrics.js';

export type UseOf = (pod: Pod) => PodUse | undefined;

export interface Gauge {
  readonly name: string;
  readonly help: string;
  readonly labelNames: string[];
  readonly samplesOf: (contents: ClusterContents) => Work<Sample[]>;
}

const AMOUNTS = [
  ['cards', 'What pods hold', OWN_METRICS.byAccount, OWN_METRICS.byJob],
  ['measured', 'What pods hold whose use is known', OWN_METRICS.measuredByAccount, OWN_METRICS.measuredByJob],
  ['used', 'What pods hold, weighted by utilisation', OWN_METRICS.usedByAccount, OWN_METRICS.usedByJob],
] as const;

/** What each account and each job holds and uses. Where no use is known, there is no series of it. */
export function accountGauges(teamLabel: string | undefined, useOf?: UseOf): Gauge[] {
  const balances = oncePerScrape((contents: ClusterContents) => {
    const pods = [...contents.gpuPods];
    return sharedWork(() => balancesOf(pods, teamLabel, useOf));
  });
  return AMOUNTS.flatMap(([amount, help, ofAccounts, ofJobs]): Gauge[] => {
    function* samples<T extends Balance>(
      work: Work<Balances>,
      listIn: (balances: Balances) => readonly T[],
      labelsOf: (balance: T) => Sample[0],
    ): Work<Sample[]> {
      const known = listIn(yield* work).filter((it) => amount === 'cards' || it.measured > 0);
      return known.map((it) => [labelsOf(it), it[amount]]);
    }
    return [
      {
        name: ofAccounts,
        help: `${help}, in whole cards.`,
        labelNames: ['namespace', 'model', 'team'],
        samplesOf: (contents) => samples(balances(contents)(), ({ accounts }) => accounts, accountLabels),
      },
      {
        name: ofJobs,
        help: `${help}, in whole cards, by job.`,
        labelNames: Object.values(JOB_LABELS),
        samplesOf: (contents) => samples(balances(contents)(), ({ jobs }) => jobs, jobLabels),
      },
    ];
  });
}

/** Reads the use of every cluster that has telemetry, until `stop`. */
export function startMeters(
  fleet: Fleet,
  telemetry: Telemetry,
  onInternalError: MeterOptions['onInternalError'],
): { useOf: UseOf; stop(): Promise<void> } {
  const meters = new Map(
    [...telemetry.clusters].map(([name, { sensors }]) => {
      const pods = (): Iterable<Pod> => contentsOf(fleet.cluster(name))?.gpuPods ?? [];
      return [name, new UseMeter({ sensors, pods, clock: fleet.clock, ready: telemetry.settled, onInternalError })];
    }),
  );
  return {
    useOf: (pod) => meters.get(pod.record.cluster)?.useOf(pod),
    stop() {
      for (const meter of meters.values()) meter.stop();
      return Promise.resolve();
    },
  };
}

function accountLabels({ namespace, model, team }: Balance): Sample[0] {
  return { namespace, model, team };
}

function jobLabels({ namespace, model, team, job }: JobBalance): Sample[0] {
  return {
    [JOB_LABELS.namespace]: namespace,
    [JOB_LABELS.model]: model,
    [JOB_LABELS.team]: team,
    [JOB_LABELS.jobKind]: job.kind,
    [JOB_LABELS.jobName]: job.name,
  };
}

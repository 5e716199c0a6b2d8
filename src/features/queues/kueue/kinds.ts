// Kueue's queues, in both API versions.
import type { RawObject } from '../../../kube/objects.js';
import { selectorIn, type RawLabelSelector } from '../../../kube/selector.js';
import { keep } from '../../../store/shape.js';
import { textOrNull } from '../../cards/providers/project.js';
import { amountOf, conditionOf, CONDITIONS, type RawCondition } from '../../jobs/kinds/reading.js';
import type { Limit } from '../model.js';
import { queueKind, type QueueReading } from '../queue-kind.js';

interface RawFlavor {
  name?: string;
  resources?: ({ name?: string } & Partial<
    Record<'nominalQuota' | 'borrowingLimit' | 'lendingLimit' | 'total', unknown>
  >)[];
}

interface RawQueue extends RawObject {
  spec?: Partial<Record<'cohortName' | 'cohort' | 'parentName' | 'parent' | 'clusterQueue', string>> & {
    stopPolicy?: string;
    queueingStrategy?: string;
    namespaceSelector?: RawLabelSelector;
    resourceGroups?: { coveredResources?: string[]; flavors?: RawFlavor[] }[];
  };
  status?: Partial<Record<(typeof USAGE_FIELDS)[number], RawFlavor[]>> & { conditions?: RawCondition[] };
}

export const KUEUE = { system: 'KUEUE', group: 'kueue.x-k8s.io', versions: ['v1beta2', 'v1beta1'] } as const;

/** The first is what is charged. The others leave out what awaits an admission check, and are for want of it. */
const USAGE_FIELDS = ['flavorsReservation', 'flavorsUsage', 'flavorUsage'] as const;
const USAGE = { name: true, resources: keep('name', 'total') };
const STATUS = { conditions: CONDITIONS, ...Object.fromEntries(USAGE_FIELDS.map((field) => [field, USAGE])) };

export const COHORTS = queueKind({
  ...KUEUE,
  kind: 'Cohort',
  plural: 'cohorts',
  versions: [...KUEUE.versions, 'v1alpha1'],
  namespaced: false,
  without: 'What is left to the queues of a cohort is not known.',
  shape: { spec: keep('parentName', 'parent', 'resourceGroups') },
  read: (raw: RawQueue, reading) => ({
    parentId: reading.idOf('Cohort', textOrNull(raw.spec?.parentName ?? raw.spec?.parent)),
    stopped: null,
    limits: limitsOf(raw, reading),
  }),
});

export const CLUSTER_QUEUES = queueKind({
  ...KUEUE,
  kind: 'ClusterQueue',
  plural: 'clusterqueues',
  namespaced: false,
  without: "Kueue's quotas, and what is left of them, are not known.",
  shape: {
    spec: keep('cohortName', 'cohort', 'stopPolicy', 'queueingStrategy', 'namespaceSelector', 'resourceGroups'),
    status: STATUS,
  },
  read(raw: RawQueue, reading) {
    const { spec } = raw;
    const groups = (spec?.resourceGroups ?? []).map(({ coveredResources, flavors }) =>
      (coveredResources ?? flavors?.[0]?.resources?.map(({ name }) => name) ?? []).map(String),
    );
    return {
      parentId: reading.idOf('Cohort', textOrNull(spec?.cohortName ?? spec?.cohort)),
      stopped: whyStopped(raw),
      limits: limitsOf(raw, reading),
      resourceGroups: groups,
      isStrict: spec?.queueingStrategy === 'StrictFIFO',
      namespaceSelector: spec?.namespaceSelector ? selectorIn(spec.namespaceSelector) : null,
    };
  },
});

export const LOCAL_QUEUES = queueKind({
  ...KUEUE,
  kind: 'LocalQueue',
  plural: 'localqueues',
  namespaced: true,
  without: "Jobs are not linked to Kueue's queues, and have no place in line.",
  shape: { spec: keep('clusterQueue', 'stopPolicy'), status: STATUS },
  read: (raw: RawQueue, reading) => ({
    parentId: reading.idOf('ClusterQueue', textOrNull(raw.spec?.clusterQueue)),
    stopped: whyStopped(raw),
    limits: rowsOf(
      usageOf(raw),
      ({ total }, what) => ({ nominal: null, ceiling: null, used: amountOf(total, what, reading.report) ?? 0 }),
      reading,
    ),
  }),
});

/** In a cohort with a cycle, Kueue makes `Active` false and leaves the words of a queue that is well. */
function whyStopped({ spec, status }: RawQueue): string | null {
  const policy = textOrNull(spec?.stopPolicy) ?? 'None';
  if (policy !== 'None') return `It is stopped, with the policy ${policy}.`;
  const active = conditionOf(status?.conditions, 'Active');
  if (!active || active.holds) return null;
  if (active.reason === 'ClusterQueueIsInactive') return 'Its ClusterQueue is not active.';
  if (active.reason === 'ClusterQueueDoesNotExist') return 'Its ClusterQueue does not exist.';
  return (active.reason === 'Ready' ? null : active.message) ?? 'Kueue says that it is not active.';
}

function usageOf({ status }: RawQueue): RawFlavor[] {
  return USAGE_FIELDS.map((field) => status?.[field]).find(Boolean) ?? [];
}

function limitsOf(raw: RawQueue, reading: QueueReading): Limit[] {
  const usage = usageOf(raw);
  return rowsOf(
    (raw.spec?.resourceGroups ?? []).flatMap(({ flavors }) => flavors ?? []),
    ({ name, nominalQuota, borrowingLimit, lendingLimit }, what, flavor) => {
      const amount = (quantity: unknown): number | null => amountOf(quantity, what, reading.report);
      const used = usage.find((it) => it.name === flavor)?.resources?.find((it) => it.name === name)?.total;
      return {
        nominal: amount(nominalQuota) ?? 0,
        ceiling: amount(borrowingLimit),
        lendingLimit: amount(lendingLimit),
        used: amount(used) ?? 0,
      };
    },
    reading,
  );
}

type Amounts = Omit<Limit, 'resource' | 'flavor' | 'isAccelerator'>;

function rowsOf(
  flavors: readonly RawFlavor[],
  read: (entry: NonNullable<RawFlavor['resources']>[number], what: string, flavor: string) => Amounts,
  { isAccelerator, report }: QueueReading,
): Limit[] {
  return flavors.flatMap(({ name, resources }) =>
    (resources ?? []).flatMap((entry) => {
      const [flavor, resource] = [textOrNull(name), textOrNull(entry.name)];
      if (flavor !== null && resource !== null)
        return {
          resource,
          flavor,
          isAccelerator: isAccelerator(resource),
          ...read(entry, `${resource} in ${flavor}`, flavor),
        };
      report('One of its flavors or resources has no name, and is ignored.');
      return [];
    }),
  );
}

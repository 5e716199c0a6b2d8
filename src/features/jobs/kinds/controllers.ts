// The kinds that tell what a pod cannot: who is above its controller, and which pods have yet to be made.
import { instantOf, type RawObject } from '../../../kube/objects.js';
import { keep } from '../../../store/shape.js';
import { textOrNull } from '../../cards/providers/project.js';
import { countOf } from '../marks.js';
import { controllerKind, type Wanted } from './controller-kind.js';
import { CONDITIONS, heldCondition, type RawCondition } from './reading.js';
import { TEMPLATE, type RawTemplate } from './template.js';

type Counts<Name extends string> = Partial<Record<Name, unknown>>;

interface RawJob extends RawObject {
  spec?: Counts<'parallelism' | 'completions'> & { suspend?: boolean; template?: RawTemplate };
  status?: Counts<'active' | 'succeeded' | 'failed'> & { startTime?: string; conditions?: RawCondition[] };
}

const JOB_ENDINGS = ['Complete', 'Failed', 'SuccessCriteriaMet', 'FailureTarget'];

export const BATCH_JOBS = controllerKind({
  group: 'batch',
  kind: 'Job',
  plural: 'jobs',
  versions: ['v1'],
  without: 'A Job that is suspended or refused may not be listed, and a CronJob is guessed from the names of its Jobs.',
  shape: {
    spec: { ...keep('parallelism', 'completions', 'suspend'), template: TEMPLATE },
    // A failure's message can quote a container's output.
    status: {
      ...keep('active', 'succeeded', 'failed', 'startTime'),
      conditions: { ...CONDITIONS, message: () => undefined },
    },
  },
  read({ metadata, spec, status }: RawJob) {
    const [parallelism, completions] = [countOf(spec?.parallelism) ?? 1, countOf(spec?.completions)];
    const [active, succeeded] = [countOf(status?.active) ?? 0, countOf(status?.succeeded) ?? 0];
    // Without a number of completions, one success ends the making of pods.
    const left = completions === null ? (succeeded > 0 ? active : parallelism) : Math.max(0, completions - succeeded);
    const finished = JOB_ENDINGS.some((type) => heldCondition(status?.conditions, type));
    const hasRun = active + succeeded + (countOf(status?.failed) ?? 0) > 0;
    const start = hasRun ? null : instantOf(status?.startTime ?? metadata.creationTimestamp);
    return {
      state: finished ? 'finished' : spec?.suspend === true ? 'suspended' : 'active',
      replicas: [{ template: spec?.template, wanted: Math.min(parallelism, left), made: active }],
      completions,
      since: heldCondition(status?.conditions, 'Suspended')?.since ?? start,
    };
  },
});

interface RawReplicated extends RawObject {
  spec?: { replicas?: unknown; template?: RawTemplate };
  status?: { replicas?: unknown; conditions?: RawCondition[] };
}

const REPLICATED = {
  group: 'apps',
  versions: ['v1'],
  shape: { spec: { replicas: true, template: TEMPLATE }, status: { replicas: true, conditions: CONDITIONS } },
  read({ spec, status }: RawReplicated): Wanted {
    const failure = heldCondition(status?.conditions, 'ReplicaFailure');
    const [wanted, made] = [countOf(spec?.replicas) ?? 1, countOf(status?.replicas) ?? 0];
    return {
      state: 'active',
      replicas: [{ template: spec?.template, wanted, made }],
      since: failure?.since,
      message: failure?.message,
    };
  },
} as const;

export const DEPLOYMENTS = controllerKind({
  ...REPLICATED,
  kind: 'Deployment',
  plural: 'deployments',
  without: "A Deployment's replicas that a quota refuses are not counted, and an operator above it is not seen.",
});

export const STATEFUL_SETS = controllerKind({
  ...REPLICATED,
  kind: 'StatefulSet',
  plural: 'statefulsets',
  without: "A StatefulSet's replicas that have no pod are not counted, and an operator above it is not seen.",
});

interface RawJobSet extends RawObject {
  spec?: { replicatedJobs?: { template?: { spec?: { template?: RawTemplate } } }[] };
}

export const JOB_SETS = controllerKind({
  group: 'jobset.x-k8s.io',
  kind: 'JobSet',
  plural: 'jobsets',
  versions: ['v1alpha2'],
  without: 'A TrainJob may be listed as its JobSet.',
  shape: { spec: { replicatedJobs: { template: { spec: { template: TEMPLATE } } } } },
  // Its Jobs, which exist while it is suspended too, say what it wants.
  read: ({ spec }: RawJobSet) => ({
    state: 'active',
    replicas: (spec?.replicatedJobs ?? []).map((job) => ({
      template: job.template?.spec?.template,
      wanted: 0,
      made: 0,
    })),
  }),
});

type RayGroup = Counts<'replicas' | 'maxReplicas' | 'numOfHosts'> & { suspend?: boolean; template?: RawTemplate };

interface RawRayCluster extends RawObject {
  spec?: { suspend?: boolean; headGroupSpec?: RayGroup; workerGroupSpecs?: RayGroup[] };
}

export const RAY_CLUSTERS = controllerKind({
  group: 'ray.io',
  kind: 'RayCluster',
  plural: 'rayclusters',
  versions: ['v1', 'v1alpha1'],
  without: 'A RayJob or RayService may be listed as its RayCluster, and a suspended RayCluster not at all.',
  shape: {
    spec: {
      suspend: true,
      headGroupSpec: { template: TEMPLATE },
      workerGroupSpecs: { ...keep('replicas', 'maxReplicas', 'numOfHosts', 'suspend'), template: TEMPLATE },
    },
  },
  read({ spec }: RawRayCluster) {
    const suspended = spec?.suspend === true;
    const groups: RayGroup[] = [{ ...spec?.headGroupSpec, replicas: 1 }, ...(spec?.workerGroupSpecs ?? [])];
    return {
      state: suspended ? 'suspended' : 'active',
      // Its status does not count pods by group, so only the pods themselves tell how many are missing.
      replicas: groups.map(({ template, replicas, maxReplicas, numOfHosts, suspend }) => {
        const count = suspend === true ? 0 : Math.min(countOf(replicas) ?? 0, countOf(maxReplicas) ?? Infinity);
        return { template, wanted: count * (countOf(numOfHosts) ?? 1), made: 0 };
      }),
    };
  },
});

const VOLCANO_COUNTS = ['pending', 'running', 'succeeded', 'failed', 'terminating', 'unknown'] as const;
const VOLCANO_STATES = new Map<unknown, Wanted['state']>([
  ['Aborting', 'suspended'],
  ['Aborted', 'suspended'],
  ...['Completing', 'Completed', 'Terminating', 'Terminated', 'Failed'].map((phase) => [phase, 'finished'] as const),
]);

interface RawVolcanoJob extends RawObject {
  spec?: { queue?: string; tasks?: { replicas?: unknown; template?: RawTemplate }[] };
  status?: Counts<(typeof VOLCANO_COUNTS)[number]> & { state?: { phase?: string; lastTransitionTime?: string } };
}

export const VOLCANO_JOBS = controllerKind({
  group: 'batch.volcano.sh',
  kind: 'Job',
  plural: 'jobs',
  versions: ['v1alpha1'],
  without: 'A Volcano Job that has no pods counts only for the least that it can start with.',
  shape: {
    spec: { queue: true, tasks: { replicas: true, template: TEMPLATE } },
    status: { ...keep(...VOLCANO_COUNTS), state: keep('phase', 'lastTransitionTime') },
  },
  read({ spec, status }: RawVolcanoJob) {
    const state = VOLCANO_STATES.get(status?.state?.phase) ?? 'active';
    // It makes all of its pods at once, when its group is let in.
    const hasPods = state === 'active' && VOLCANO_COUNTS.some((name) => countOf(status?.[name]));
    return {
      state,
      replicas: (spec?.tasks ?? []).map(({ template, replicas }) => {
        const wanted = countOf(replicas) ?? 0;
        return { template, wanted, made: hasPods ? wanted : 0 };
      }),
      since: instantOf(status?.state?.lastTransitionTime),
      volcanoQueue: textOrNull(spec?.queue) ?? 'default',
    };
  },
});

export const CONTROLLER_KINDS = [BATCH_JOBS, DEPLOYMENTS, STATEFUL_SETS, JOB_SETS, RAY_CLUSTERS, VOLCANO_JOBS];

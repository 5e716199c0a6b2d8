// Where each kind of manifest keeps its pod templates, and how many pods it makes of each.
import { InputError, quote } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { volcanoLevelOf } from '../../features/jobs/kinds/pod-groups.js';
import { countOf } from '../../features/jobs/marks.js';

/** Like pods of a manifest. */
export interface Part {
  readonly name: string;
  readonly count: number;
  readonly template: unknown;
  /** The level in one of whose domains all of them must be. */
  readonly within?: string | undefined;
}

export interface Contents {
  readonly parts: readonly Part[];
  /** The level in one of whose domains all of the parts must be. */
  readonly within?: string | undefined;
  /** As `FitRequest.queue`, where the kind has a field for it. */
  readonly queue?: string | undefined;
  readonly unchecked?: readonly string[];
}

/** More copies that each need a domain are judged without that need. */
const MAX_BOUND_COPIES = 32;

/** What is at a path of keys. Anything on the way that is no mapping has nothing in it. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (inner, key) => (isRecord(inner) && Object.hasOwn(inner, key) ? (inner[key] ?? undefined) : undefined),
    value,
  );
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = at(value, ...path);
  return (typeof found === 'string' && found !== '') || typeof found === 'number' ? String(found) : undefined;
}

export function annotationOf(object: unknown, key: string): string | undefined {
  return textAt(object, 'metadata', 'annotations', key);
}

function countAt(value: unknown, key: string, otherwise = 1): number {
  const given = at(value, key) ?? otherwise;
  const count = countOf(given);
  if (count === null) throw new InputError(`"${key}" must be a whole number, and is ${quote(given)}`);
  return count;
}

function listAt(value: unknown, key: string): unknown[] {
  const list = at(value, key) ?? [];
  if (!Array.isArray(list)) throw new InputError(`"${key}" must be a list`);
  return list;
}

function part(name: string | undefined, count: number, template: unknown): Part {
  return {
    name: name ?? 'pods',
    count,
    template,
    within: annotationOf(template, 'kueue.x-k8s.io/podset-required-topology'),
  };
}

function ofJob(spec: unknown, name?: string): Part {
  const parallelism = countAt(spec, 'parallelism');
  return part(name, Math.min(parallelism, countAt(spec, 'completions', parallelism)), at(spec, 'template'));
}

/** Copies of a part that each need a domain are sets of their own. */
function copiesOf(one: Part, copies: number, level: string | undefined): Contents {
  if (level !== undefined && copies <= MAX_BOUND_COPIES)
    return { parts: Array.from({ length: copies }, () => ({ ...one, within: level })) };
  const all = { ...one, count: one.count * copies };
  if (level === undefined) return { parts: [all] };
  return {
    parts: [{ ...all, within: undefined }],
    unchecked: [`that each copy of ${one.name} is in one domain of ${level}`],
  };
}

function together(all: readonly Contents[], ...unchecked: (string | false)[]): Contents {
  const notes = [...all.flatMap((it) => it.unchecked ?? []), ...unchecked.filter((note) => note !== false)];
  return { parts: all.flatMap(({ parts }) => parts), unchecked: notes };
}

function ofJobSet(object: unknown): Contents {
  const key = 'alpha.jobset.sigs.k8s.io/exclusive-topology';
  const jobs = listAt(at(object, 'spec'), 'replicatedJobs');
  const levelOf = (job: unknown): string | undefined =>
    annotationOf(at(job, 'template'), key) ?? annotationOf(object, key);
  return together(
    jobs.map((job) =>
      copiesOf(ofJob(at(job, 'template', 'spec'), textAt(job, 'name')), countAt(job, 'replicas'), levelOf(job)),
    ),
    jobs.some((job) => levelOf(job) !== undefined) && 'that each of its Jobs has its domain to itself',
  );
}

function ofLeaderWorkerSet(object: unknown): Contents {
  const group = at(object, 'spec', 'leaderWorkerTemplate');
  const [groups, size, leader] = [
    countAt(at(object, 'spec'), 'replicas'),
    countAt(group, 'size'),
    at(group, 'leaderTemplate'),
  ];
  const workers = part('worker', Math.max(0, size - Number(leader !== undefined)), at(group, 'workerTemplate'));
  const parts = leader === undefined ? [workers] : [part('leader', 1, leader), workers];
  const exclusive = annotationOf(object, 'leaderworkerset.sigs.k8s.io/exclusive-topology');
  const level = exclusive ?? workers.within;
  if (groups === 1 && exclusive !== undefined) return { parts, within: exclusive };
  return together(
    parts.map((one) => copiesOf(one, groups, one === workers ? level : undefined)),
    exclusive !== undefined && 'that each group has its domain to itself',
    level !== undefined && leader !== undefined && "that each leader is in its workers' domain",
  );
}

/** PyTorchJob, TFJob, MPIJob and their kin differ only in the name of this field. */
function ofKubeflow(object: unknown): Contents {
  const spec = at(object, 'spec');
  const roles = Object.entries(isRecord(spec) ? spec : {}).find(([key]) => key.endsWith('ReplicaSpecs'))?.[1];
  const parts = Object.entries(isRecord(roles) ? roles : {}).map(([role, it]) =>
    part(role, countAt(it, 'replicas'), at(it, 'template')),
  );
  const queue = textAt(spec, 'runPolicy', 'schedulingPolicy', 'queue');
  return { parts, queue: queue && `Volcano/${queue}` };
}

function ofRay(cluster: unknown): Contents {
  const head = at(cluster, 'headGroupSpec');
  const workers = listAt(cluster, 'workerGroupSpecs')
    .filter((group) => at(group, 'suspend') !== true)
    .map((group) => {
      const wanted = Math.max(countAt(group, 'replicas', 0), countAt(group, 'minReplicas', 0));
      const replicas = Math.min(wanted, countAt(group, 'maxReplicas', wanted));
      return part(textAt(group, 'groupName'), replicas * countAt(group, 'numOfHosts'), at(group, 'template'));
    });
  return { parts: head === undefined ? workers : [part('head', 1, at(head, 'template')), ...workers] };
}

function ofVolcanoJob(object: unknown): Contents {
  const spec = at(object, 'spec');
  const topology = at(spec, 'networkTopology');
  return {
    parts: listAt(spec, 'tasks').map((task) =>
      part(textAt(task, 'name'), countAt(task, 'replicas', 0), at(task, 'template')),
    ),
    queue: `Volcano/${textAt(spec, 'queue') ?? 'default'}`,
    within: volcanoLevelOf(isRecord(topology) ? topology : undefined) ?? undefined,
  };
}

function ofWorkload(object: unknown): Contents {
  const parts = listAt(at(object, 'spec'), 'podSets').map((set) => {
    const one = part(textAt(set, 'name'), countAt(set, 'count'), at(set, 'template'));
    return { ...one, within: textAt(set, 'topologyRequest', 'required') ?? one.within };
  });
  const queue = textAt(object, 'spec', 'queueName');
  return { parts, queue: queue && `LocalQueue/${queue}` };
}

function ofReplicated(object: unknown): Contents {
  return { parts: [part(undefined, countAt(at(object, 'spec'), 'replicas'), at(object, 'spec', 'template'))] };
}

/** The first row whose pattern matches `GROUP/KIND` reads a manifest. */
export const JOB_KINDS: readonly (readonly [RegExp, (object: unknown) => Contents])[] = [
  [/^\/Pod$/, (pod) => ({ parts: [part(undefined, 1, pod)] })],
  [/^batch\/Job$/, (job) => ({ parts: [ofJob(at(job, 'spec'))] })],
  [/^batch\/CronJob$/, (job) => ({ parts: [ofJob(at(job, 'spec', 'jobTemplate', 'spec'))] })],
  [/^apps\/(Deployment|StatefulSet|ReplicaSet)$/, ofReplicated],
  [/^jobset\.x-k8s\.io\/JobSet$/, ofJobSet],
  [/^leaderworkerset\.x-k8s\.io\/LeaderWorkerSet$/, ofLeaderWorkerSet],
  [/^kubeflow\.org\/\w+Job$/, ofKubeflow],
  [/^ray\.io\/RayCluster$/, (cluster) => ofRay(at(cluster, 'spec'))],
  [/^ray\.io\/RayJob$/, (job) => ofRay(at(job, 'spec', 'rayClusterSpec'))],
  [/^ray\.io\/RayService$/, (service) => ofRay(at(service, 'spec', 'rayClusterConfig'))],
  [/^batch\.volcano\.sh\/Job$/, ofVolcanoJob],
  [/^kueue\.x-k8s\.io\/Workload$/, ofWorkload],
];

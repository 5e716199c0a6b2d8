import { compareText } from '../base/values.js';
import type { ClusterContents } from '../features/cards/derive/cluster-index.js';
import type { Pod } from '../features/cards/model/pod.js';
import { fromTicks, toTicks } from '../features/cards/model/share.js';
import { namesInJobId } from '../features/jobs/model/ids.js';
import { jobNameOf } from '../features/telemetry/accounts.js';
import { eachOf, type Work } from '../query/work.js';
import type { Sample } from './fleet-metrics.js';

/** Two jobs on each of 5,000 nodes. More would hold up the gateway at every scrape. */
const MAX_NODE_JOB_SERIES = 10_000;

/** Adding up one node's pods takes about as long as testing this many items. */
const COST_PER_NODE = 10;

export const NODE_JOB_LABELS = ['gpu_node', 'gpu_namespace', 'gpu_job_kind', 'gpu_job'];

/**
 * What each job holds on each node, from which `pastHolders` is later read. Past the limit, the nodes with the most jobs are
 * left out whole, since cards that are allocated to no series can be told from an idle node, and a part of a list cannot.
 */
export function nodeJobSamples(
  contents: Pick<ClusterContents, 'nodeNames' | 'gpuPodsOn'>,
  limit = MAX_NODE_JOB_SERIES,
): Work<Sample[]> {
  const hosts = contents.nodeNames.map((name) => ({ name, pods: [...contents.gpuPodsOn(name)] }));
  return samplesOn(hosts, limit);
}

function* samplesOn(hosts: readonly { name: string; pods: readonly Pod[] }[], limit: number): Work<Sample[]> {
  const nodes: { name: string; jobs: Map<string, number> }[] = [];
  yield* eachOf(hosts, COST_PER_NODE, ({ name, pods }) => nodes.push({ name, jobs: ticksByJob(pods) }));
  let room = limit;
  return nodes
    .sort((a, b) => a.jobs.size - b.jobs.size || compareText(a.name, b.name))
    .filter(({ jobs }) => (room -= jobs.size) >= 0)
    .flatMap(({ name: node, jobs }) =>
      [...jobs].map(([id, ticks]): Sample => {
        const [{ namespace }, { kind, name }] = [namesInJobId(id), jobNameOf(id)];
        return [{ gpu_node: node, gpu_namespace: namespace, gpu_job_kind: kind, gpu_job: name }, fromTicks(ticks)];
      }),
    );
}

/** A job's pods that share a claim hold its cards once between them. */
function ticksByJob(pods: Iterable<Pod>): Map<string, number> {
  const ticks = new Map<string, number>();
  const claims = new Set<string>();
  for (const { jobId, charges } of pods) {
    for (const { cards, sharedAs } of charges) {
      if (jobId === null || cards === 0) continue;
      if (sharedAs !== undefined && claims.size === claims.add(`${jobId} ${sharedAs}`).size) continue;
      ticks.set(jobId, (ticks.get(jobId) ?? 0) + toTicks(cards));
    }
  }
  return ticks;
}

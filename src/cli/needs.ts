// The optional kinds that a command reads only if it uses them. On a large cluster each is a long list.
import { CLAIM_TEMPLATES } from '../features/jobs/kinds/claim-templates.js';
import { BATCH_JOBS, DEPLOYMENTS, STATEFUL_SETS } from '../features/jobs/kinds/controllers.js';
import { NAMESPACES } from '../features/jobs/kinds/namespaces.js';
import { jobs } from '../features/jobs/index.js';
import { DRAIN_KINDS } from '../features/planning/drain-kinds.js';
import { queues } from '../features/queues/index.js';
import { topology } from '../features/topology/index.js';
import type { Resource } from '../kube/cluster-api.js';
import type { Need } from './connection.js';

const JOB_KINDS: readonly Resource[] = jobs.kinds ?? [];
/** These have no say in which pods are of a gang. */
const PLAIN_KINDS: readonly Resource[] = [BATCH_JOBS, DEPLOYMENTS, STATEFUL_SETS, NAMESPACES, CLAIM_TEMPLATES];

const KINDS: Readonly<Record<Need, readonly Resource[]>> = {
  jobs: [...JOB_KINDS, ...(queues.kinds ?? [])],
  topology: topology.kinds ?? [],
  moves: [...DRAIN_KINDS, ...JOB_KINDS.filter((kind) => !PLAIN_KINDS.includes(kind))],
  uid: [NAMESPACES],
};

/** The ids of the kinds that only other needs have. */
export function kindsBeyond(needs: readonly Need[]): string[] {
  const needed = new Set(needs.flatMap((need) => KINDS[need]));
  return Object.values(KINDS).flatMap((kinds) => kinds.filter((kind) => !needed.has(kind)).map(({ id }) => id));
}

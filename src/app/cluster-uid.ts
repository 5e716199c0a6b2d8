import { NAMESPACES } from '../features/jobs/kinds/namespaces.js';
import type { Cluster } from '../store/cluster.js';

const lastKnown = new WeakMap<Cluster, string>();

/**
 * The UID of `kube-system`, which tells two clusters of one name apart. It takes the right to list namespaces, or to get
 * that one. Once known it is kept, whatever becomes of the right, until the cluster turns out to have another.
 */
export function clusterUidOf(cluster: Cluster): string | null {
  const watched = cluster.data?.of(NAMESPACES).named('kube-system')?.uid;
  const uid = watched ?? lastKnown.get(cluster) ?? cluster.identity ?? null;
  if (uid !== null) lastKnown.set(cluster, uid);
  return uid;
}

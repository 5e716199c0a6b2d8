import type { RawNode, RawPod } from '../kube/objects.js';
import type { NodeRecord } from '../model/node.js';
import { isGpuPod, type PodRecord } from '../model/pod.js';
import { projectNode } from '../providers/node-record.js';
import { projectPod } from '../providers/pod-record.js';
import type { ProviderSettings } from '../providers/provider.js';
import type { ClusterIndex } from './cluster-index.js';
import type { Table } from './table-store.js';

export function nodeTable(
  index: ClusterIndex,
  cluster: string,
  settings: ProviderSettings,
): Table<RawNode, NodeRecord> {
  return {
    project: (raw) => projectNode(raw, cluster, settings),
    get: (uid) => index.nodesByUid.get(uid)?.record,
    uids: () => index.nodesByUid.keys(),
    put: (record) => index.putNode(record),
    remove: (uid) => index.removeNode(uid),
    concernsCards: () => true,
  };
}

export function podTable(index: ClusterIndex, cluster: string, settings: ProviderSettings): Table<RawPod, PodRecord> {
  return {
    project: (raw) => projectPod(raw, cluster, settings),
    get: (uid) => index.podsByUid.get(uid)?.record,
    uids: () => index.podsByUid.keys(),
    put: (record) => index.putPod(record),
    remove: (uid) => index.removePod(uid),
    concernsCards: isGpuPod,
  };
}

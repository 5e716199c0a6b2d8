import type { RawNode, RawObject, RawPod } from '../kube/objects.js';
import type { ClaimRecord, SliceRecord, TaintRuleRecord } from '../model/dra.js';
import type { NodeRecord } from '../model/node.js';
import type { PodRecord } from '../model/pod.js';
import { projectClaim, type RawClaim } from '../providers/dra/claims.js';
import { projectSlice, projectTaintRule, type RawSlice, type RawTaintRule } from '../providers/dra/slices.js';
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
    concernsCards: ({ vendors, claims, taskId }) => vendors.length > 0 || claims.length > 0 || taskId !== null,
  };
}

export function sliceTable(index: ClusterIndex): Table<RawSlice, SliceRecord> {
  const { dra } = index;
  return {
    ...draTable(dra.slices, (uid, slice) => index.refresh(dra.setSlice(uid, slice))),
    project: projectSlice,
    concernsCards: ({ vendor }) => vendor !== null,
  };
}

export function claimTable(index: ClusterIndex): Table<RawClaim, ClaimRecord> {
  const { dra } = index;
  return {
    ...draTable(dra.claims, (uid, claim) => index.refresh(dra.setClaim(uid, claim))),
    project: projectClaim,
    concernsCards: ({ vendors }) => vendors.length > 0,
  };
}

export function taintRuleTable(index: ClusterIndex): Table<RawTaintRule, TaintRuleRecord> {
  const { dra } = index;
  return {
    ...draTable(dra.rules, (uid, rule) => index.refresh(dra.setRule(uid, rule))),
    project: projectTaintRule,
    concernsCards: () => true,
  };
}

function draTable<Kept extends { uid: string }>(
  records: ReadonlyMap<string, Kept>,
  set: (uid: string, record: Kept | null) => void,
): Omit<Table<RawObject, Kept>, 'project' | 'concernsCards'> {
  return {
    get: (uid) => records.get(uid),
    uids: () => records.keys(),
    put: (record) => set(record.uid, record),
    remove: (uid) => set(uid, null),
  };
}

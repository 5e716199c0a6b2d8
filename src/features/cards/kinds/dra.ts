// The kinds of dynamic resource allocation.
import { watchedKind, type DirtyKey, type Tables, type WatchedKind } from '../../../store/kind.js';
import { IDENTITY, keep, type Shape } from '../../../store/shape.js';
import { REASON_ANNOTATION, RULE_CARD_ANNOTATION } from '../model/cordon.js';
import { appliesToPool, poolKey, type ClaimRecord, type SliceRecord } from '../model/dra.js';
import { projectClaim, type RawClaim } from '../providers/dra/claims.js';
import { projectClass } from '../providers/dra/classes.js';
import { projectSlice, projectTaintRule, type RawSlice } from '../providers/dra/slices.js';
import { POD_AND_NODE, PODS } from './pods.js';

const DRA = { group: 'resource.k8s.io', versions: ['v1', 'v1beta2', 'v1beta1'], namespaced: false } as const;
const feature = 'DRA';
/** Cards whose claims are unknown would look free, so slices and claims count together or not at all. */
const FOR_CARDS = { feature, without: 'Any cards under DRA are left out.', essential: true };

const taint = keep('key', 'effect');
const device: Shape = {
  ...keep('name', 'nodeName', 'attributes', 'allowMultipleAllocations', 'capacity'),
  consumesCounters: keep('counterSet'),
  taints: { ...taint, ...keep('value', 'timeAdded') },
};
const request: Shape = {
  ...keep('deviceClassName', 'adminAccess', 'allocationMode', 'count'),
  capacity: {},
  selectors: {},
  tolerations: {},
};

export const SLICES: WatchedKind<RawSlice, SliceRecord, 'pool' | 'node'> = watchedKind({
  ...DRA,
  kind: 'ResourceSlice',
  plural: 'resourceslices',
  need: FOR_CARDS,
  shape: {
    metadata: IDENTITY,
    spec: { ...keep('driver', 'nodeName', 'pool', 'sharedCounters'), devices: { ...device, basic: device } },
  },
  project: projectSlice,
  indexes: { pool: (slice) => [poolKey(slice)], node: ({ devices }) => devices.map(({ nodeName }) => nodeName) },
  // A slice of a new generation retires the others of its pool.
  touches: (slice, tables) => nodesOf([slice, ...tables.of(SLICES).by('pool', poolKey(slice))]),
  touchesAll: (tables) => (tables.of(CLAIMS).status === 'unread' ? [] : allUnderDra(tables)),
  weightOf: ({ devices }) => 2 * devices.length,
});

export const CLAIMS: WatchedKind<RawClaim, ClaimRecord, 'pool'> = watchedKind({
  ...DRA,
  kind: 'ResourceClaim',
  plural: 'resourceclaims',
  namespaced: true,
  need: FOR_CARDS,
  shape: {
    metadata: IDENTITY,
    spec: { devices: { requests: { ...request, exactly: request, firstAvailable: request }, constraints: {} } },
    status: {
      allocation: {
        devices: { results: keep('request', 'driver', 'pool', 'device', 'adminAccess', 'consumedCapacity') },
      },
      reservedFor: keep('resource', 'name'),
    },
  },
  project: projectClaim,
  indexes: { pool: ({ results }) => results.map(poolKey) },
  touches: ({ namespace, name, results }, tables) => [
    ...[...new Set(results.map(poolKey))].flatMap((pool) => nodesOf(tables.of(SLICES).by('pool', pool))),
    ...podsUsing(`${namespace}/${name}`, tables),
    `claims/${namespace}`,
  ],
  touchesAll: (tables) => (tables.of(SLICES).status === 'unread' ? [] : allUnderDra(tables)),
  weightOf: ({ vendors, results }) => (vendors.length > 0 ? POD_AND_NODE + results.length : 0),
});

export const TAINT_RULES = watchedKind({
  ...DRA,
  kind: 'DeviceTaintRule',
  plural: 'devicetaintrules',
  versions: ['v1', 'v1beta2', 'v1alpha3'],
  need: { feature, without: 'Cards that a DeviceTaintRule taints may not show as cordoned.' },
  shape: {
    metadata: { ...IDENTITY, annotations: keep(REASON_ANNOTATION, RULE_CARD_ANNOTATION) },
    spec: { deviceSelector: true, taint },
  },
  project: projectTaintRule,
  touches: (rule, tables) =>
    nodesOf([...tables.of(SLICES).byUid.values()].filter((slice) => appliesToPool(rule, slice))),
  weightOf: () => 1,
});

export const CLASSES = watchedKind({
  ...DRA,
  kind: 'DeviceClass',
  plural: 'deviceclasses',
  need: {
    feature,
    without: 'Plans cannot tell whether cards under DRA serve a plain request, such as for nvidia.com/gpu.',
  },
  shape: {
    metadata: { ...IDENTITY, creationTimestamp: true },
    spec: { extendedResourceName: true, selectors: { cel: keep('expression') } },
  },
  project: projectClass,
});

function nodesOf(slices: Iterable<SliceRecord>): DirtyKey[] {
  return [...slices].flatMap(({ devices }) => devices.map(({ nodeName }) => `node/${nodeName}` as const));
}

function podsUsing(claim: string, tables: Tables): DirtyKey[] {
  return [...tables.of(PODS).by('claim', claim)].map(({ uid }) => `pod/${uid}` as const);
}

function allUnderDra(tables: Tables): DirtyKey[] {
  const pods = [...tables.of(PODS).keysOf('claim')].flatMap((claim) => podsUsing(claim, tables));
  return [...nodesOf(tables.of(SLICES).byUid.values()), ...pods];
}

import * as core from '../../../kube/cluster-api.js';
import { isRecord } from '../../../base/json.js';
import { watchedKind } from '../../../store/kind.js';
import { keep } from '../../../store/shape.js';
import { readConditions } from '../providers/conditions.js';
import { projectNode } from '../providers/node-record.js';
import { SLICES } from './dra.js';
import { METADATA } from './metadata.js';
import { PODS } from './pods.js';
import { SYSTEM_FIELDS } from '../model/node-record.js';

export const NODES = watchedKind({
  ...core.NODES,
  versions: ['v1'],
  need: 'required',
  shape: {
    metadata: METADATA,
    spec: { unschedulable: true, taints: keep('key', 'value', 'effect', 'timeAdded') },
    status: {
      ...keep('capacity', 'allocatable'),
      addresses: (list) =>
        Array.isArray(list) ? list.filter((entry) => isRecord(entry) && entry.type === 'InternalIP') : undefined,
      images: false,
      conditions: readConditions,
      nodeInfo: keep(...SYSTEM_FIELDS),
    },
  },
  project: projectNode,
  touches: ({ name }) => [`node/${name}`],
  // Pods may have been read before the nodes were refused.
  touchesAll: (tables) =>
    tables.hidesNodes ? [...tables.of(PODS).byUid.keys()].map((uid) => `pod/${uid}` as const) : [],
  weightOf: ({ name, cards }, tables) =>
    [...tables.of(SLICES).by('node', name)].reduce((sum, { devices }) => sum + devices.length, 1 + cards.length),
});

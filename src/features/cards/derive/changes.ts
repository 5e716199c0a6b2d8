import type { Device, Node } from '../model/node.js';
import { isGpuPod, type Pod } from '../model/pod.js';
import { equal, NONE } from '../../../base/values.js';
import { comparerOf } from '../../../query/entity.js';
import type { EntityChange } from '../../../store/change-log.js';
import { internData } from '../providers/interning.js';
import { DEVICE_FIELDS, NODE_FIELDS, POD_FIELDS } from '../entities/fields.js';

const changedPodFields = comparerOf<Pod>(POD_FIELDS);
const changedDeviceFields = comparerOf<Device>(DEVICE_FIELDS);
const changedNodeFields = comparerOf<Node>(NODE_FIELDS);

/**
 * What subscribers are to hear when one version of a pod replaces another. A new record is a change even where no field
 * of the pod shows it, since filters and its node's fields read the record too. So are new charges, which totals read.
 */
export function podChanges(
  before: Pod | null,
  after: Pod | null,
  moreFields: readonly string[] = NONE,
): EntityChange[] {
  if (before === after) return [];
  const fields = before && after ? internData(changedPodFields(before, after).concat(moreFields)) : NONE;
  const readAlike = before?.record === after?.record && equal(before?.vendors, after?.vendors);
  if (fields.length === 0 && readAlike && equal(before?.charges, after?.charges)) return [];
  const scope = (before && isGpuPod(before)) || (after && isGpuPod(after)) ? 'gpu' : 'all';
  return [{ type: 'Pod', scope, before, after, fields }];
}

/**
 * The same for a node and its cards. A node is announced before its cards, and removed after them. Requested CPU and
 * memory alone are no change: they move with every pod, and would drown what happens to the cards.
 */
export function nodeChanges(before: Node | null, after: Node | null): EntityChange[] {
  if (before === after) return [];
  const devices = deviceChanges(before?.devices ?? NONE, after?.devices ?? NONE);
  if (!after) return [...devices, change('ClusterNode', before, after)];
  if (!before) return [change('ClusterNode', before, after), ...devices];
  const same = before.record === after.record && equal(before.problems, after.problems);
  if (same && devices.length === 0 && equal(before.groups, after.groups)) return [];
  return [change('ClusterNode', before, after, changedNodeFields(before, after)), ...devices];
}

function deviceChanges(previous: readonly Device[], current: readonly Device[]): EntityChange[] {
  if (previous === current) return [];
  const unmatched = new Map(previous.filter((device, i) => device !== current[i]).map((device) => [device.id, device]));
  const upserts = current
    .filter((device, i) => device !== previous[i])
    .flatMap((after) => {
      const before = unmatched.get(after.id);
      if (!before) return change('Device', null, after);
      unmatched.delete(after.id);
      const fields = changedDeviceFields(before, after);
      return fields.length > 0 || !equal(before.host.labels, after.host.labels)
        ? change('Device', before, after, fields)
        : [];
    });
  return [...[...unmatched.values()].map((before) => change('Device', before, null)), ...upserts];
}

function change<T>(type: string, before: T | null, after: T | null, fields: readonly string[] = NONE): EntityChange {
  return { type, scope: 'gpu', before, after, fields: fields.length === 0 ? NONE : internData(fields) };
}

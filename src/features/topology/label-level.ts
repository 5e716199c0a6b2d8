import { own } from '../../kube/objects.js';
import type { Labels } from '../cards/model/node-record.js';
import { ZONE } from './label-families.js';
import type { Hierarchy, Level, Path } from './model.js';

/** OCI writes this where it has no answer. */
const NO_DATA = 'no-imds-data';

/** Undefined for a label that is absent or only a placeholder, since nodes that share one are not neighbours. */
export function placeAt(labels: Labels, key: string): string | undefined {
  const value = own(labels, key);
  if (!value || value === NO_DATA) return undefined;
  return key === ZONE && isFaultDomain(value, labels) ? undefined : value;
}

/** An Azure node that is in no zone has the number of its fault domain as its zone. */
function isFaultDomain(zone: string, labels: Labels): boolean {
  return /^\d+$/.test(zone) && Object.keys(labels).some((key) => key.startsWith('kubernetes.azure.com/'));
}

/** Each hierarchy ends in `key`. A node's path is from the first for which it has every label. */
export function labelLevel(key: string, hierarchies: readonly Hierarchy[]): Level {
  return {
    key,
    identity: JSON.stringify(hierarchies),
    pathOf({ labels }) {
      for (const keys of hierarchies) {
        const path = pathAlong(keys, labels);
        if (path) return path;
      }
      return null;
    },
  };
}

function pathAlong(keys: Hierarchy, labels: Labels): Path | null {
  const path: string[] = [];
  for (const key of keys) {
    const value = placeAt(labels, key);
    if (value === undefined) return null;
    path.push(value);
  }
  return path;
}

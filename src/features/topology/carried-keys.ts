import { own } from '../../kube/objects.js';
import type { Labels } from '../cards/model/node-record.js';
import { CAPACITY_BLOCK, familyKeysAmong } from './label-families.js';
import { placeAt } from './label-level.js';

/** The nodes that carry the same keys. */
interface Sort {
  readonly keys: readonly string[];
  nodes: number;
}

/** Which of the families' label keys a cluster's nodes carry, kept current one node at a time. */
export class CarriedKeys {
  /** Rises when `sorts` changes. */
  version = 0;
  private readonly sortsByKeys = new Map<string, Sort>();
  private readonly sortsByNode = new Map<string, Sort>();

  /** Each set of keys that some node has. */
  get sorts(): (readonly string[])[] {
    return [...this.sortsByKeys.values()].map(({ keys }) => keys);
  }

  /** A node that has gone has no labels. */
  set(nodeName: string, labels: Labels | undefined): void {
    const [before, after] = [this.sortsByNode.get(nodeName), labels && this.sortOf(keysIn(labels))];
    if (after) {
      after.nodes++;
      this.sortsByNode.set(nodeName, after);
    } else this.sortsByNode.delete(nodeName);
    if (before && --before.nodes === 0) {
      this.sortsByKeys.delete(before.keys.join());
      this.version++;
    }
  }

  private sortOf(keys: readonly string[]): Sort {
    let sort = this.sortsByKeys.get(keys.join());
    if (!sort) {
      this.sortsByKeys.set(keys.join(), (sort = { keys, nodes: 0 }));
      this.version++;
    }
    return sort;
  }
}

function keysIn(labels: Labels): string[] {
  return familyKeysAmong(Object.keys(labels)).filter(
    (key) => placeAt(labels, key) !== undefined && (key !== CAPACITY_BLOCK || isUltraServer(labels)),
  );
}

/** A capacity block is a reservation, which is an NVLink domain only on these machines. */
function isUltraServer(labels: Labels): boolean {
  return /\bp\d+e?-gb\d+/.test(own(labels, 'node.kubernetes.io/instance-type') ?? '');
}

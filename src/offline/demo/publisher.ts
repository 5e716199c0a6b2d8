import { equal } from '../../base/values.js';
import type { Resource } from '../../kube/cluster-api.js';
import type { RawObject } from '../../kube/objects.js';
import type { MemoryCluster } from '../memory-cluster.js';

export type Published = readonly [Resource, RawObject & { spec?: object; status?: object }];

/** Keeps some of a cluster's objects equal to a list, and writes only those that differ. */
export class Publisher {
  private byUid = new Map<string, Published>();

  constructor(private readonly api: MemoryCluster) {}

  publish(objects: readonly Published[]): void {
    const before = this.byUid;
    this.byUid = new Map(objects.map((entry) => [entry[1].metadata.uid, entry]));
    for (const [uid, entry] of before) if (!this.byUid.has(uid)) this.api.delete(...entry);
    for (const [uid, entry] of this.byUid) if (!equal(before.get(uid)?.[1], entry[1])) this.api.put(...entry);
  }
}

import type { Fleet } from '../../store/fleet.js';
import { topologyOf } from './levels.js';

/** Topology as one operation's caller may see it. */
export class TopologyView {
  constructor(private readonly fleet: Fleet) {}

  /** The keys name no node, so they need no right. */
  levels(cluster: string): readonly string[] {
    const { data } = this.fleet.cluster(cluster);
    return data ? topologyOf(data).levels : [];
  }
}

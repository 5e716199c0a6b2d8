// The states that moves can leave one node in. Each is made once, and remembers where each change leads.
import { equal } from '../../../base/values.js';
import type { Pod } from '../../cards/model/pod.js';
import type { FitContext } from '../demand.js';
import { moveOut } from '../move-out.js';
import { moveIn, roomOnNode } from '../node-room.js';
import type { PlannedNode } from '../unit-room.js';
import { contextForVersionsOf } from './clearing.js';
import { MOVE_COST, type Seeker } from './moving.js';

/** A pod that could move, and what its successor needs. */
export interface Resident {
  readonly pod: Pod;
  readonly seeker: Seeker;
}

/** What the versions of one node share. */
interface Lineage {
  readonly original: PlannedNode;
  readonly versions: Map<string, NodeVersion>;
}

export class NodeVersion {
  /** Tells it from the node's other versions. */
  readonly serial: number;
  /** Those of its residents that are worth trying: of pods that need and hold the same, only the first. */
  readonly leavers: readonly Resident[];
  private emptied?: NodeVersion;
  private readonly rooms = new Map<Seeker, number>();
  private readonly next = new Map<Seeker | Resident, NodeVersion>();

  /** Without `lineage`, `node` must be of a table. */
  constructor(
    private readonly node: PlannedNode,
    private readonly residents: readonly Resident[],
    private readonly lineage: Lineage = { original: node, versions: new Map() },
  ) {
    this.serial = node === lineage.original ? 0 : lineage.versions.size + 1;
    this.leavers = residents.filter((it) => residents.find((other) => areAlike(it, other)) === it);
  }

  roomFor(seeker: Seeker): number {
    let room = this.rooms.get(seeker);
    if (room === undefined) {
      const found = roomOnNode(this.node, seeker.demand, this.contextOf(seeker), seeker.enough);
      this.rooms.set(seeker, (room = typeof found === 'number' ? found : 0));
    }
    return room;
  }

  /** The room if all of its residents left. */
  mostRoomFor(seeker: Seeker): number {
    this.emptied ??= this.residents.reduce<NodeVersion>((version, resident) => version.without(resident), this);
    return this.emptied.roomFor(seeker);
  }

  /** The pod must have room. Once it has come, it does not leave. */
  with(seeker: Seeker): NodeVersion {
    return (
      this.next.get(seeker) ??
      this.lead(seeker, moveIn(this.node, seeker.demand, this.contextOf(seeker)).after, this.residents)
    );
  }

  without(resident: Resident): NodeVersion {
    const others = (): Resident[] => this.residents.filter((other) => other !== resident);
    return this.next.get(resident) ?? this.lead(resident, moveOut(this.node, [resident.pod]), others());
  }

  private lead(change: Seeker | Resident, node: PlannedNode, residents: readonly Resident[]): NodeVersion {
    const { versions } = this.lineage;
    const { requested, devices, plannedUnits = [] } = node;
    ('pod' in change ? change.seeker : change).context.budget.charge(
      MOVE_COST + devices.length + residents.length ** 2,
    );
    const key = JSON.stringify([
      residents.map(({ pod }) => pod.record.uid),
      requested,
      [...plannedUnits].sort(),
      devices.map(({ allocated }) => allocated),
    ]);
    const version = versions.get(key) ?? new NodeVersion(node, residents, this.lineage);
    versions.set(key, version);
    this.next.set(change, version);
    return version;
  }

  private contextOf({ context }: Seeker): FitContext {
    return contextForVersionsOf(this.lineage.original, context);
  }
}

function areAlike(a: Resident, b: Resident): boolean {
  return a.seeker === b.seeker && equal(a.pod.charges, b.pod.charges);
}

import { quote } from '../kube/errors.js';
import { podKey, type Assignments, type Holder, type Unit } from '../kube/node-agent.js';
import type { Card, Device, UnitPool } from '../model/device.js';
import { deviceId } from '../model/ids.js';
import type { Hardware, Node, NodeRecord } from '../model/node.js';
import type { Allocation, Hold, Pod, PodRecord } from '../model/pod.js';
import { allocatedShare, freeShare, sumFractions } from '../model/share.js';
import { compact, compareText, groupBy, NONE } from '../model/values.js';

/** What marks a replica: NVIDIA's `<uuid>::<n>`, GKE's `nvidia0/vgpu<n>`, and Intel's `card0-<n>`. */
const REPLICA = /::\d+$|\/vgpu\d+$|(?<=^card\d+)-\d+$/;

export type Placement = Pick<Allocation, 'deviceId' | 'deviceUuid'>;

/** A pool of cards that are offered whole or as replicas. A slice's id does not say which card it is cut from. */
function isNameable({ cards }: Hardware, { key, units }: UnitPool): boolean {
  const whole = units.length === 1 && units[0]?.profile === null;
  return whole && cards.every(({ pool, uuid }) => pool !== key || uuid === null);
}

/**
 * What a node's agent adds to cards that are only counted. It is laid over a node whose charges and totals have
 * already been worked out, and touches neither, so no total can change because an agent comes or goes.
 */
export class Naming {
  readonly problems: string[] = [];
  /**
   * Those that the node had, and now has nothing in the place of. A restarted kubelet publishes a capacity of zero until
   * the device plugin is back, while its pods go on holding their cards.
   */
  readonly lapsedPools: readonly UnitPool[];
  /** By pool, and then by the kubelet's name for the card. */
  private readonly cards = new Map<string, ReadonlyMap<string, Card>>();
  private readonly holders: ReadonlyMap<string, readonly Holder[]>;

  constructor(
    private readonly hardware: Hardware,
    private readonly assignments: Assignments,
    previous: Naming | undefined,
  ) {
    this.holders = groupBy(assignments.held, podKey);
    if (assignments.problem !== null && hardware.pools.length > 0)
      this.problems.push(`It is not known which card each pod holds. ${assignments.problem}`);
    for (const pool of hardware.pools) if (isNameable(hardware, pool)) this.name(pool);

    this.lapsedPools = (previous ? [...previous.hardware.pools, ...previous.lapsedPools] : []).filter(
      ({ vendor }) => !hardware.cards.some((card) => card.vendor === vendor),
    );
    const inUse = new Set(assignments.held.flatMap(({ units }) => units.map(({ resource }) => resource)));
    for (const { resource } of this.lapsedPools.flatMap(({ units }) => units))
      if (assignments.problem !== null || inUse.has(resource))
        this.problems.push(
          `The node counts no ${resource}, as when its kubelet has just restarted, so those cards are in no total.`,
        );
  }

  /** Where the units of a resource that a container holds are, as far as that is known. */
  placementsOf(record: PodRecord, container: string, pool: UnitPool, resource: string): Placement[] {
    const holder = this.holders.get(nodeKeyOf(record))?.find((candidate) => candidate.container === container);
    const isSlice = pool.units.some((unit) => unit.resource === resource && unit.profile !== null);
    return (holder?.units ?? []).flatMap((unit): Placement[] => {
      if (unit.resource !== resource) return [];
      if (isSlice) return [{ deviceId: null, deviceUuid: unit.id }];
      if (this.lapsedPools.includes(pool)) return [{ deviceId: null, deviceUuid: cardNameOf(unit) }];
      const card = this.cards.get(pool.key)?.get(cardNameOf(unit));
      return card ? [{ deviceId: deviceId(this.hardware.host, card), deviceUuid: card.uuid }] : [];
    });
  }

  /** The node, with named cards in the place of its first placeholders. `pods` were resolved with this naming. */
  applyTo(node: Node, pods: readonly Pod[]): Node {
    if (this.cards.size === 0) return node;
    const named = new Map<string | undefined, Device[]>(
      this.hardware.pools.map((pool) => [pool.key, this.devicesOf(node.record, pool, pods)]),
    );
    return { ...node, devices: node.devices.map((device) => named.get(device.card.pool)?.shift() ?? device) };
  }

  private name(pool: UnitPool): void {
    const placeholders = this.hardware.cards.filter((card) => card.pool === pool.key);
    const [template] = placeholders;
    if (!template) return;
    const { offered, held, withdrawn } = this.assignments;
    const byCard = (units: readonly Unit[]): Map<string, [Unit, ...Unit[]]> =>
      groupBy(
        units.filter(({ resource }) => resource === pool.key),
        cardNameOf,
      );
    const present = [...offered, ...held.flatMap(({ units }) => units)];
    // A card that has failed is no longer offered, and is still counted.
    const found = [byCard([...present, ...withdrawn]), byCard(present)].find(({ size }) => size <= placeholders.length);
    if (!found) {
      const names = `${byCard(present).size} cards for ${quote(pool.key)}`;
      this.problems.push(`The kubelet names ${names}, and the node counts ${placeholders.length}, so none is named.`);
      return;
    }

    const healthy = byCard(offered);
    // The API server says how many have failed, and the kubelet which. They must agree.
    const agreed = this.assignments.problem === null && healthy.size === placeholders.length - pool.failedCards;
    const others = [...this.hardware.cards, ...[...this.cards.values()].flatMap((cards) => [...cards.values()])];
    const cards = [...found]
      .filter(([uuid]) => !others.some(({ vendor, key }) => vendor === pool.vendor && key === uuid))
      .sort(([a], [b]) => compareText(a, b))
      .map(([uuid, [{ numaNodes }]]): [string, Card] => [
        uuid,
        {
          ...template,
          key: uuid,
          uuid,
          numaNode: numaNodes.length === 1 ? (numaNodes[0] ?? null) : null,
          healthy: template.healthy ?? (agreed ? healthy.has(uuid) : null),
        },
      ]);
    this.cards.set(pool.key, new Map(cards));
  }

  private devicesOf(host: NodeRecord, pool: UnitPool, pods: readonly Pod[]): Device[] {
    const cards = [...(this.cards.get(pool.key)?.values() ?? [])];
    const ids = new Set<string | null>(cards.map((card) => deviceId(host, card)));
    const holders = pods.filter(({ charges }) => charges.some((charge) => charge.pool === pool.key));
    const holds = holders
      .flatMap((pod) => pod.allocations.map((allocation): Hold => ({ pod, allocation })))
      .filter(({ allocation }) => ids.has(allocation.deviceId))
      .sort((a, b) => compareText(nodeKeyOf(a.pod.record), nodeKeyOf(b.pod.record)));
    const charges = holders.flatMap((pod) => pod.charges.filter((charge) => charge.pool === pool.key));
    // The kubelet lists no card that only an init container was given, nor yet those of a pod that is starting.
    const unplaced =
      this.assignments.problem !== null || charges.reduce((sum, { slots }) => sum + slots, 0) > holds.length;
    // Nor is a card free while the node still sees a holder that the API server has let go.
    const known = new Set(holders.map(({ record }) => nodeKeyOf(record)));
    const strangers = new Set(
      this.assignments.held
        .flatMap((holder) => (known.has(podKey(holder)) ? NONE : holder.units))
        .flatMap((unit) => (unit.resource === pool.key ? [cardNameOf(unit)] : [])),
    );

    return cards.map((card): Device => {
      const id = deviceId(host, card);
      const usable = host.ready && host.schedulable && card.healthy;
      const onCard = holds.filter(({ allocation }) => allocation.deviceId === id);
      const hasRoom = onCard.length < (card.slots ?? 1);
      if (hasRoom && (unplaced || strangers.has(card.key)))
        return { id, card, host, usable, allocated: null, free: null, holds: null };
      const shares = onCard.map(({ allocation }) => ({ ...allocation, slots: 1 }));
      // A time-sliced replica reserves nothing, and is a part of the card all the same.
      const allocated = { ...allocatedShare(card, shares), cards: sumFractions(shares, (share) => share.cards) };
      return { id, card, host, usable, allocated, free: freeShare(card, allocated), holds: compact(onCard) };
    });
  }
}

function cardNameOf({ id }: Unit): string {
  return id.replace(REPLICA, '');
}

/** As the pod's node knows it. */
export function nodeKeyOf({ namespace, name, uid, mirrorOf }: PodRecord): string {
  return podKey({ namespace, name, uid: mirrorOf ?? uid });
}

import { podKey, type Assignments, type Holder } from '../../../agent-api/node-agent.js';
import type { Card, IdentitySource, UnitPool } from '../model/card.js';
import type { ExportedCard } from '../model/exported-card.js';
import { deviceId } from '../model/ids.js';
import type { Hardware } from '../model/node.js';
import type { Pod, PodRecord } from '../model/pod.js';
import { compareText, groupBy, NONE } from '../../../base/values.js';
import { quote } from '../../../base/errors.js';
import type { Row } from './resolve/holds.js';

/** What marks a replica: NVIDIA's `<uuid>::<n>`, GKE's `nvidia0/vgpu<n>`, and Intel's `card0-<n>`. */
const REPLICA = /::\d+$|\/vgpu\d+$|(?<=^card\d+)-\d+$/;

/** The name of the card that a device plugin's unit is, or is a replica of. */
export function cardNameOf(unitId: string): string {
  return unitId.replace(REPLICA, '');
}

/** A counted card whose name is known. */
export interface NamedCard {
  readonly card: Card;
  /** What its sources say of its health. The node's count has the last word on how many have failed. */
  readonly evidence: 'healthy' | 'suspect' | 'failed' | null;
  /** The keys of the pods that the agent sees on it, or null when no source would tell of a holder. */
  readonly seenHolders: readonly string[] | null;
}

/**
 * The names of one node's counted cards, from its agent, its pods' status and its exporter, in that order. No charge
 * and no total depends on the agent or the exporter.
 */
export class CardNames {
  readonly problems: string[] = [];
  /** The named cards by pool, in order of index and then of name. */
  private readonly named = new Map<string, readonly NamedCard[]>();
  /** The cards by pool, and then by each name that a card goes by. */
  private readonly lookup = new Map<string, ReadonlyMap<string, Card>>();
  private readonly holders: ReadonlyMap<string, readonly Holder[]>;

  constructor(
    private readonly hardware: Hardware,
    private readonly assignments: Assignments | null = null,
    private readonly exported: readonly ExportedCard[] = NONE,
  ) {
    this.holders = groupBy(assignments?.held ?? NONE, podKey);
    const isCounted = hardware.cards.some(({ pool }) => pool !== undefined);
    if (assignments?.problem != null && isCounted)
      this.problems.push(`Its agent cannot tell which card each pod holds. ${assignments.problem}`);
    for (const pool of hardware.pools) this.name(pool);
  }

  /** A pod's allocations, each on its card as far as that is known. */
  place(record: PodRecord, rows: readonly Row[]): readonly Row[] {
    const batches = groupBy(rows, ({ containerName, resource }) => `${containerName ?? ''}/${resource ?? ''}`);
    const placed = new Map<Row, Row>();
    for (const batch of batches.values()) {
      const places = this.placesOf(record, batch[0]);
      batch.forEach((row, i) => placed.set(row, { ...row, ...places[i] }));
    }
    return rows.map((row) => placed.get(row) ?? row);
  }

  /** A pool's named cards, with those that only the status of `pods` names. */
  cardsOf(pool: UnitPool, pods: readonly Pod[]): NamedCard[] {
    const cards = new Map(this.named.get(pool.key)?.map((named) => [named.card.key, named]));
    for (const { record } of this.takesNames(pool) && !isSliced(pool) ? pods : NONE) {
      for (const { resource, id, healthy } of record.statusUnits) {
        if (resource !== pool.key) continue;
        const card = this.cardCalled(pool, id);
        const { evidence = null, seenHolders = null } = cards.get(card.key) ?? {};
        cards.set(card.key, {
          card: card.identifiedBy === 'EXPORTER' ? { ...card, identifiedBy: 'POD_STATUS' } : card,
          evidence: healthy === false || evidence === 'failed' ? 'failed' : healthy ? 'healthy' : evidence,
          seenHolders,
        });
      }
    }
    const all = [...cards.values()].sort(byIndex);
    // Where the two call one card by names that cannot be matched, as with AMD's PCI addresses, the status comes first.
    const isTooMany = all.length > this.hardware.cards.filter((card) => card.pool === pool.key).length;
    return isTooMany ? all.filter(({ card }) => card.identifiedBy !== 'EXPORTER') : all;
  }

  /** The keys of the cards on which the agent or the exporter sees a pod, whether or not it has allocations. */
  keysUnder(record: PodRecord, pool: UnitPool): string[] {
    const names = [
      ...(this.holders.get(nodeKeyOf(record)) ?? NONE).flatMap(({ units }) => units.map(({ id }) => id)),
      ...record.statusUnits.map(({ id }) => id),
      ...this.exported.flatMap(({ uuid, holders }) =>
        holders.some(({ podUid }) => podUid === record.uid) ? uuid : [],
      ),
    ];
    return names.map((name) => this.cardCalled(pool, name).key);
  }

  /** Where the units that one container has of one resource are. */
  private placesOf(record: PodRecord, row: Row): Pick<Row, 'deviceId' | 'deviceUuid'>[] {
    const { containerName, resource, profile = null } = row;
    const pool = this.hardware.pools.find(({ units }) => units.some((unit) => unit.resource === resource));
    if (!pool || !this.takesNames(pool)) return [];
    const on = (card: Card): Pick<Row, 'deviceId' | 'deviceUuid'> => ({
      deviceId: deviceId(this.hardware.host, card),
      deviceUuid: card.uuid,
    });

    const fromAgent = this.holders.get(nodeKeyOf(record))?.find(({ container }) => container === containerName)?.units;
    const units = fromAgent ?? record.statusUnits.filter((unit) => unit.containerName === containerName);
    const ids = units.flatMap((unit) => (unit.resource === resource ? unit.id : []));
    if (ids.length > 0 && resource === pool.key && !isSliced(pool))
      return ids.map((id) => on(this.cardCalled(pool, id)));

    const cards = this.exported.flatMap(({ uuid, holders }) =>
      holders
        .filter((holder) => holder.podUid === record.uid && holder.container === containerName)
        .flatMap((holder) => (holder.profile === profile ? (this.lookup.get(pool.key)?.get(uuid) ?? []) : [])),
    );
    // A slice's id does not say which card it is cut from, so the two are paired only where there is one card.
    const [parent] = cards;
    return ids.length > 0 && cards.every((card) => card === parent)
      ? ids.map((id) => ({ deviceId: parent ? on(parent).deviceId : null, deviceUuid: id }))
      : cards.map(on);
  }

  /** Some allocators name the cards of a pool themselves. */
  private takesNames(pool: UnitPool): boolean {
    return this.hardware.cards.every((card) => card.pool !== pool.key || card.uuid === null);
  }

  private cardCalled(pool: UnitPool, unitId: string): Card {
    const name = cardNameOf(unitId);
    return this.lookup.get(pool.key)?.get(name) ?? namedCard(pool, name, 'POD_STATUS');
  }

  private name(pool: UnitPool): void {
    if (!this.takesNames(pool)) return;
    const count = this.hardware.cards.filter((card) => card.pool === pool.key).length;
    const fromAgent = isSliced(pool) ? [] : this.agentCards(pool, count);
    const isKnown = ({ uuid }: ExportedCard): boolean => fromAgent.some(({ card }) => card.uuid === uuid);
    const others = this.exportedIn(pool).filter((card) => !isKnown(card));
    const room = count - fromAgent.length;
    // A card that was replaced is remembered for a while beside its successor.
    const fitting = [others, others.filter(({ suspect }) => !suspect)].find(({ length }) => length <= room);
    if (!fitting && fromAgent.length === 0 && count > 0) this.reportExcess('exporter', others.length, pool, count);
    const fromExporter = (fitting ?? NONE).map((exported): NamedCard => ({
      card: namedCard(pool, exported.uuid, 'EXPORTER', exported),
      evidence: exported.suspect ? 'suspect' : null,
      seenHolders: NONE,
    }));

    const named = [...fromAgent, ...fromExporter].sort(byIndex);
    const namesOf = ({ key, uuid }: Card): string[] => [key, uuid ?? key, ...(this.exportedAs(key)?.aliases ?? NONE)];
    this.named.set(pool.key, named);
    this.lookup.set(pool.key, new Map(named.flatMap(({ card }) => namesOf(card).map((name) => [name, card] as const))));
  }

  private agentCards(pool: UnitPool, count: number): NamedCard[] {
    if (!this.assignments) return [];
    const { offered, held, withdrawn, problem } = this.assignments;
    const byCard = (units: Assignments['offered']): Map<string, Assignments['offered']> =>
      groupBy(
        units.filter(({ resource }) => resource === pool.key),
        ({ id }) => cardNameOf(id),
      );
    const present = [...offered, ...held.flatMap(({ units }) => units)];
    // A card that has failed is no longer offered, and is still counted. A node that counts none has lost its plugin.
    const found = [byCard([...present, ...withdrawn]), byCard(present)].find(({ size }) => size <= (count || Infinity));
    if (!found) this.reportExcess('kubelet', byCard(present).size, pool, count);

    const healthy = byCard(offered);
    const heldCards = held.map((holder) => ({ key: podKey(holder), cards: byCard(holder.units) }));
    const taken = [...this.hardware.cards, ...[...this.named.values()].flat().map(({ card }) => card)];
    return [...(found ?? [])]
      .filter(([name]) => !taken.some(({ vendor, key }) => vendor === pool.vendor && key === name))
      .map(([name, [unit]]) => ({
        card: {
          ...namedCard(pool, name, 'AGENT', this.exportedAs(name)),
          numaNode: unit?.numaNodes.length === 1 ? (unit.numaNodes[0] ?? null) : null,
        },
        evidence: !healthy.has(name) ? 'suspect' : problem === null ? 'healthy' : null,
        seenHolders:
          problem === null || this.exportedAs(name)
            ? heldCards.flatMap(({ key, cards }) => (cards.has(name) ? key : []))
            : null,
      }));
  }

  /** An exporter does not say under which resource a card is offered, so only one pool may be able to have it. */
  private exportedIn(pool: UnitPool): ExportedCard[] {
    const isAlike = (other: UnitPool): boolean =>
      other.vendor === pool.vendor &&
      isSliced(other) === isSliced(pool) &&
      this.hardware.cards.some((card) => card.pool === other.key);
    if (this.hardware.pools.some((other) => other !== pool && isAlike(other))) return [];
    return this.exported.filter(({ vendor, sliced }) => vendor === pool.vendor && sliced === isSliced(pool));
  }

  private exportedAs(name: string): ExportedCard | undefined {
    return this.exported.find(({ uuid, aliases }) => uuid === name || aliases.includes(name));
  }

  private reportExcess(source: string, names: number, pool: UnitPool, count: number): void {
    this.problems.push(
      `The ${source} names ${names} cards for ${quote(pool.key)}, and the node counts ${count}, so those names are not used.`,
    );
  }
}

function namedCard(pool: UnitPool, key: string, identifiedBy: IdentitySource, exported?: ExportedCard): Card {
  const uuid = exported?.uuid ?? key;
  return { ...pool.card, key, uuid, aliasId: uuid === key ? null : key, index: exported?.index ?? null, identifiedBy };
}

/** Whether a pool's units are slices, whose ids do not say which card they are cut from. */
function isSliced({ units }: UnitPool): boolean {
  return units.some(({ profile }) => profile !== null);
}

function byIndex({ card: a }: NamedCard, { card: b }: NamedCard): number {
  return (a.index ?? Infinity) - (b.index ?? Infinity) || compareText(a.key, b.key);
}

/** A pod's key, as its node knows it. */
export function nodeKeyOf({ namespace, name, uid, mirrorOf }: PodRecord): string {
  return podKey({ namespace, name, uid: mirrorOf ?? uid });
}

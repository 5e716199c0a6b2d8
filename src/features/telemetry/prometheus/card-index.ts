import type { Device, Node } from '../../cards/model/node.js';
import { groupBy } from '../../../base/values.js';
import { nameOf } from '../card-names.js';
import type { ClusterRecords, Measure, Values } from '../telemetry.js';
import { highest, merge, overSeries } from '../values.js';
import type { Series } from './answers.js';
import { LABEL, type Selection, type VendorQueries } from './queries.js';

/** Finds the series of one vendor's cards in an answer. */
export class CardIndex {
  private readonly byId: ReadonlyMap<string | undefined, Series[]>;
  private readonly byNode: ReadonlyMap<string | undefined, Series[]>;

  constructor(
    series: readonly Series[],
    private readonly queries: VendorQueries,
    private readonly records: ClusterRecords,
  ) {
    this.byId = groupBy(series, ({ labels }) => labels[LABEL.card]);
    this.byNode = groupBy(series, ({ labels }) => labels[LABEL.node]);
  }

  /** A card that is only counted has no series of its own. */
  ofDevice({ card, host }: Device): Series[] {
    const { id, index } = nameOf(card);
    // An id can repeat across nodes. A node label that names no node, such as an exporter's pod, says nothing.
    const mayBeHere = ({ labels: { [LABEL.node]: node } }: Series): boolean =>
      node === undefined || node === host.name || !this.records.node(node);
    const found = id === null ? [] : (this.byId.get(id) ?? []).filter(mayBeHere);
    if (found.length > 0 || index === null) return found;
    return (this.byNode.get(host.name) ?? []).filter(({ labels }) => labels[LABEL.index] === index);
  }

  /** A node's series include those of cards that it only counts. */
  ofNode({ record, devices }: Node): Series[] {
    const own = devices.filter(({ card }) => card.vendor === this.queries.vendor);
    return [...new Set([...own.flatMap((device) => this.ofDevice(device)), ...(this.byNode.get(record.name) ?? [])])];
  }

  keyOf({ labels }: Series): string {
    return this.queries.key.map((label) => labels[label] ?? '').join('\n');
  }

  /** Gives one list of values for each card, however many series it has. */
  valuesOf(series: readonly Series[], measure: Measure): Values[] {
    const cards = [...groupBy(series, (one) => this.keyOf(one)).values()];
    return cards.map((same) => overSeries(measure, same.map(figuresOf)) ?? []);
  }
}

/** An error code comes as a label, and the values only say when the card had it. */
function figuresOf({ labels: { [LABEL.code]: code }, values }: Series): Values {
  return code === undefined ? values : values.map((value) => value && Number(code));
}

export function highestOf(series: readonly Series[]): Values | null {
  return merge(
    series.map(({ values }) => values),
    highest,
  );
}

/** Some cards, and every card on some nodes. */
export function selectionOf(devices: readonly Device[], nodes: readonly string[]): Selection {
  const whole = new Set(nodes);
  const names = devices.map(({ card, host }) => ({ ...nameOf(card), node: host.name }));
  return {
    ids: names.flatMap(({ id }) => id ?? []),
    nodes: [...whole],
    places: names.flatMap(({ node, index }) => (index === null || whole.has(node) ? [] : `${node}/${index}`)),
  };
}

import { compareText } from '../../base/values.js';
import { own } from '../../kube/objects.js';
import { meets, type Requirement } from '../../kube/selector.js';
import { COSTS, type Budget } from '../../query/budget.js';
import { eachOf, type Work } from '../../query/work.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { Hardware } from '../cards/model/node.js';
import type { NodeRules, Term } from './node-rules.js';
import { Numbering } from './numbering.js';

/** The values that the nodes have for one label, each once. */
interface LabelColumn {
  readonly values: Numbering<string | undefined>;
  readonly valueAt: Int32Array;
}

/** The cost, for each row, of a pass that reads a number or two of every row. */
export const ROW_COST = 1 / 32;
/** A further label takes the place of the one that was read first. */
const MAX_LABEL_COLUMNS = 32;

/**
 * Finds rows of a `NodeTable` by what pods do not change: labels, names and the keys of cards. Each part is made, and
 * charged for, when an operation first needs it.
 */
export class HostIndex {
  private readonly labelColumns = new Map<string, LabelColumn>();
  private nameColumn?: LabelColumn;
  private rowsByName?: Map<string, number>;
  private nameRanks?: Int32Array;
  private rowsByCard?: Map<string, number | number[]>;

  constructor(readonly hardware: readonly Hardware[]) {}

  /** For each row, 1 if its node meets the selector and the affinity. Null when there are none to meet. */
  *selectedBy({ selector, terms }: NodeRules, budget: Budget): Work<Uint8Array | null> {
    if (selector.length === 0 && !terms) return null;
    const selected = yield* this.matching({ labels: selector, fields: [] }, budget);
    if (!terms) return selected;
    const inAnyTerm = new Uint8Array(selected.length);
    for (const term of terms) addRows(inAnyTerm, yield* this.matching(term, budget), selected);
    return inAnyTerm;
  }

  /** The rows that have a named card with one of these keys. */
  *rowsWithCards(keys: readonly string[], budget: Budget): Work<Set<number>> {
    if (keys.length === 0) return new Set();
    const rowsByCard = (this.rowsByCard ??= yield* this.indexCards(budget));
    const rows = [...new Set(keys)].flatMap((key) => rowsByCard.get(key) ?? []);
    budget.charge(keys.length + rows.length);
    return new Set(rows);
  }

  rowOf(cluster: string, name: string, budget: Budget): number | undefined {
    if (!this.rowsByName) {
      budget.charge(this.hardware.length);
      this.rowsByName = new Map(this.hardware.map(({ host }, row) => [`${host.name}/${host.cluster}`, row]));
    }
    return this.rowsByName.get(`${name}/${cluster}`);
  }

  /** For each row, its place in the order of clusters and names. */
  ranksByName(budget: Budget): Int32Array {
    if (this.nameRanks) return this.nameRanks;
    budget.charge(this.hardware.length * COSTS.placing);
    const rows = this.hardware.map(({ host: { cluster, name } }, row) => ({ cluster, name, row }));
    rows.sort((a, b) => compareText(a.cluster, b.cluster) || compareText(a.name, b.name));
    const ranks = new Int32Array(rows.length);
    rows.forEach(({ row }, rank) => (ranks[row] = rank));
    return (this.nameRanks = ranks);
  }

  private *matching({ labels, fields }: Term, budget: Budget): Work<Uint8Array> {
    budget.charge(Math.ceil(this.hardware.length * ROW_COST));
    const rows = new Uint8Array(this.hardware.length).fill(1);
    for (const requirement of labels) {
      narrow(rows, requirement, this.labelColumn(requirement.key, budget), budget);
      yield;
    }
    for (const requirement of fields) {
      if (requirement.key === 'metadata.name')
        narrow(rows, requirement, (this.nameColumn ??= this.columnOf(({ name }) => name, budget)), budget);
      else if (!meets(requirement, undefined)) return rows.fill(0);
      yield;
    }
    return rows;
  }

  private labelColumn(key: string, budget: Budget): LabelColumn {
    const { labelColumns } = this;
    let column = labelColumns.get(key);
    if (column) return column;
    labelColumns.set(key, (column = this.columnOf(({ labels }) => own(labels, key), budget)));
    const [oldest = key] = labelColumns.keys();
    if (labelColumns.size > MAX_LABEL_COLUMNS) labelColumns.delete(oldest);
    return column;
  }

  private columnOf(valueOf: (host: NodeRecord) => string | undefined, budget: Budget): LabelColumn {
    budget.charge(this.hardware.length);
    const values = new Numbering<string | undefined>();
    const valueAt = new Int32Array(this.hardware.length);
    this.hardware.forEach(({ host }, row) => (valueAt[row] = values.add(valueOf(host))));
    return { values, valueAt };
  }

  /** A key is nearly always one node's, so most entries are a bare row. */
  private *indexCards(budget: Budget): Work<Map<string, number | number[]>> {
    const rowsByCard = new Map<string, number | number[]>();
    yield* eachOf([...this.hardware.entries()], COSTS.grouping, ([row, { cards }]) => {
      budget.charge(cards.length * COSTS.placing);
      for (const { key, pool } of cards) {
        if (pool !== undefined) continue;
        const known = rowsByCard.get(key);
        if (Array.isArray(known)) known.push(row);
        else rowsByCard.set(key, known === undefined ? row : [known, row]);
      }
    });
    return rowsByCard;
  }
}

/** Clears the rows that miss a requirement, which is tested once for each value. */
function narrow(rows: Uint8Array, requirement: Requirement, { values, valueAt }: LabelColumn, budget: Budget): void {
  const isList = 'values' in requirement;
  budget.charge(Math.ceil(rows.length * ROW_COST) + (isList ? requirement.values : values.items).length);
  const isMet = new Uint8Array(values.items.length);
  if (isList) {
    const listed = Number(requirement.operator === 'in');
    isMet.fill(1 - listed);
    for (const value of requirement.values) {
      const number = values.find(value);
      if (number !== undefined) isMet[number] = listed;
    }
  } else values.items.forEach((value, number) => (isMet[number] = Number(meets(requirement, value))));
  for (let row = 0; row < rows.length; row++)
    rows[row] = (rows[row] as number) & (isMet[valueAt[row] as number] as number);
}

/** Sets in `rows` those that are in both `added` and `within`. */
function addRows(rows: Uint8Array, added: Uint8Array, within: Uint8Array): void {
  for (let row = 0; row < rows.length; row++) if (added[row] && within[row]) rows[row] = 1;
}

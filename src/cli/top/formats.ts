import { inert } from '../terminal.js';
import { amount } from './cells.js';
import type { Reading } from './reader.js';
import { tableLines, type Style } from './table.js';
import type { Row, View } from './view.js';

export function table(view: View, { rows, clusters }: Reading, now: number, style: Style): string[] {
  const context = { now, mostCards: rows.reduce((most, row) => Math.max(most, view.cardsOf(row) ?? 0), 0) };
  const columns = view.columns.map((column) => ({ ...column, cells: rows.map((row) => column.cell(row, context)) }));
  const cluster = { title: 'CLUSTER', cells: rows.map((row) => String(row.cluster)) };
  return tableLines(clusters.length > 1 ? [cluster, ...columns] : columns, style);
}

export function summary({ noun }: View, { totalCount, capacity }: Reading): string {
  const count = `${totalCount} ${noun}${totalCount === 1 ? '' : 's'}`;
  if (!capacity) return count;
  const { allocatedCards, cards, emptyCards, unhealthyCards } = capacity;
  return `${count}: ${amount(allocatedCards, '', 2) ?? ''} of ${cards} cards allocated, ${emptyCards} empty, ${unhealthyCards} unhealthy`;
}

/** Every reason for which the rows may be old or incomplete. */
export function warnings({ noun }: View, { rows, clusters, staleClusters, errors }: Reading): string[] {
  const stale = staleClusters.map((name) => {
    const { state, stateMessage } = clusters.find((cluster) => cluster.name === name) ?? {};
    const effect = state === 'STALE' ? 'is STALE, and is shown as last known' : 'is not live, and may be left out';
    return `The cluster ${name} ${effect}. ${stateMessage ?? ''}`.trimEnd();
  });
  const closed = clusters
    .filter(({ name }) => !staleClusters.includes(name))
    .flatMap(({ name, access }) => {
      if (noun !== 'pod')
        return access.seesNodes
          ? []
          : `You may not list the nodes of ${name}, so its ${noun}s are left out. Try "top pods".`;
      // A tenant expects only their own pods, but would take an empty list to mean that there are none.
      return access.seesAllPods || rows.length > 0
        ? []
        : `You may not list all the pods of ${name}, so some may be left out.`;
    });
  return [...stale, ...closed, ...errors];
}

export function csvLine(values: readonly Row[string][]): string {
  return values.map((value) => (typeof value === 'string' ? csvText(value) : (value ?? ''))).join(',');
}

/** A spreadsheet runs a cell that starts like a formula, and in many countries it starts a cell at a semicolon too. */
function csvText(raw: string): string {
  const text = inert(raw).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

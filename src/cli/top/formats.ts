import { inert } from '../terminal.js';
import type { Reading } from './reader.js';
import { tableLines, type Style } from './table.js';
import type { Row, View } from './view.js';

export function table(view: View, { rows, clusters }: Reading, now: number, style: Style): string[] {
  const context = { now, mostCards: rows.reduce((most, row) => Math.max(most, view.cardsOf(row) ?? 0), 0) };
  const columns = view.columns.map((column) => ({ ...column, cells: rows.map((row) => column.cell(row, context)) }));
  const cluster = { title: 'CLUSTER', cells: rows.map((row) => String(row.cluster)) };
  return tableLines(clusters.length > 1 && !view.isOfGroups ? [cluster, ...columns] : columns, style);
}

export function csvLine(values: readonly Row[string][]): string {
  return values.map((value) => (typeof value === 'string' ? csvText(value) : (value ?? ''))).join(',');
}

/** A spreadsheet runs a cell that starts like a formula, and in many countries it starts a cell at a semicolon too. */
function csvText(raw: string): string {
  const text = inert(raw).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

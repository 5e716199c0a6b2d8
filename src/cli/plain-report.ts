// The parts of a report that is printed once, without colour and at any width. All text is made harmless here.
import type { Cell } from './top/cells.js';
import { tableLines, textLine, type ColumnLayout, type Style } from './top/table.js';

const STYLE: Style = { color: false, width: Infinity, clip: false };

export function text(...lines: string[]): string[] {
  return lines.map((line) => textLine(line, STYLE));
}

/** Without rows it has no heading either. */
export function table<Row>(rows: readonly Row[], columns: (ColumnLayout & { cell(row: Row): Cell })[]): string[] {
  const filled = columns.map((column) => ({ ...column, cells: rows.map((row) => column.cell(row)) }));
  return rows.length === 0 ? [] : tableLines(filled, STYLE);
}

/** Puts a blank line between those sections that have any lines. */
export function paragraphs(sections: readonly (readonly string[])[]): string[] {
  return sections.filter((lines) => lines.length > 0).flatMap((lines, i) => (i === 0 ? lines : ['', ...lines]));
}

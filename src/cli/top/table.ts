import stringWidth from 'string-width';
import { inert } from '../terminal.js';
import type { Cell, Tone } from './cells.js';

/** How a column behaves on a narrow screen. Room is given out by rank, lowest first. */
export interface ColumnLayout {
  readonly title: string;
  readonly alignRight?: true;
  /** A column that has a rank is left out when there is no room for it, or nothing in it. */
  readonly rank?: number;
  /** The rank of the bars in the column's cells. Without one, they are always drawn. */
  readonly barRank?: number;
  /** The column holds long text. It enters at this width, and takes what room is left when `growRank` comes. */
  readonly cutTo?: number;
  readonly growRank?: number;
  /** The column holds names. Where lines are clipped a name loses its middle, so that the figures after it stay on the screen. */
  readonly shrinks?: true;
}

export interface TableColumn extends ColumnLayout {
  readonly cells: readonly Cell[];
}

export interface Style {
  readonly color: boolean;
  /** What has a rank is shown only if it fits. */
  readonly width: number;
  /** What is still too wide is cut, so that no line wraps. */
  readonly clip: boolean;
}

const GAP = '  ';
const UNKNOWN = '-';
/** Kubernetes' longest name. Only an annotation can hold more, and one such would widen every line. */
const MAX_CELL_WIDTH = 253;
/** Enough for the start of a name and the suffix that tells it from its siblings. */
const MIN_NAME_WIDTH = 20;
const TONE_CODES: Readonly<Record<Tone, number>> = { heading: 1, bad: 31, good: 32, warning: 33 };

interface Span {
  readonly text: string;
  readonly width: number;
  readonly tone?: Tone | undefined;
}

interface LaidOut extends ColumnLayout {
  readonly spans: readonly Span[];
  readonly width: number;
}

/** A form that a column would like to have, if there is room when its rank comes. */
interface Wish {
  readonly rank: number;
  readonly place: number;
  readonly form: LaidOut;
  readonly grows?: boolean;
}

/** A heading, and a line for each row. All text is made harmless here. */
export function tableLines(columns: readonly TableColumn[], style: Style): string[] {
  const fitting = fit(columns, style.width);
  const laidOut = style.clip ? shrink(fitting, style.width) : fitting;
  const lines = (laidOut[0]?.spans ?? []).map(() => '');
  let room = style.clip ? style.width : Infinity;
  for (const { spans, width: fullWidth, alignRight } of laidOut) {
    if (room <= 0) break;
    const width = Math.min(fullWidth, room);
    spans.forEach((whole, row) => {
      const span = cut(whole, width);
      const [text, padding] = [paint(span, style), ' '.repeat(width - span.width)];
      lines[row] = `${lines[row] ?? ''}${alignRight ? padding + text : text + padding}${GAP}`;
    });
    room -= width + GAP.length;
  }
  return lines.map((line) => line.trimEnd());
}

/** A line of its own, above or below a table. */
export function textLine(cell: Cell, style: Style): string {
  return paint(spanOf(cell, true, style.clip ? style.width : Infinity), style);
}

/** Text above a table, broken only between its `phrases`. What `maxLines` cannot hold is cut. */
export function textLines(phrases: readonly string[], maxLines: number, style: Style, tone?: Tone): string[] {
  const lines: string[] = [];
  for (const phrase of phrases.map(inert)) {
    const longer = `${lines.at(-1) ?? ''} ${phrase}`;
    if (lines.length === 0 || (lines.length < maxLines && widthOf(longer) > style.width)) lines.push(phrase);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => paint(cut({ text: line, width: widthOf(line), tone }, style.width), style));
}

function fit(columns: readonly TableColumn[], width: number): LaidOut[] {
  // A place for each column, which is empty while the column is left out.
  let places = columns.map((column) =>
    column.rank === undefined ? layOut(column, column.barRank === undefined) : null,
  );
  const wishes = columns.flatMap((column, place): Wish[] => [
    ...(column.rank === undefined || column.cells.every((cell) => cell === null)
      ? []
      : [{ rank: column.rank, place, form: narrowed(layOut(column, column.barRank === undefined), column.cutTo) }]),
    ...(column.growRank === undefined
      ? []
      : [{ rank: column.growRank, place, form: layOut(column, true), grows: true }]),
    ...(column.barRank === undefined ? [] : [{ rank: column.barRank, place, form: layOut(column, true) }]),
  ]);
  for (const { place, form, grows } of wishes.sort((a, b) => a.rank - b.rank)) {
    const present = places[place];
    if (grows && !present) continue;
    const spare = Math.max(0, width - totalWidth(places.filter((column) => column !== null)));
    const granted = places.with(place, grows && present ? narrowed(form, present.width + spare) : form);
    if (totalWidth(granted.filter((column) => column !== null)) <= width) places = granted;
  }
  return places.filter((column) => column !== null);
}

function layOut({ cells, ...column }: TableColumn, withBars: boolean): LaidOut {
  const spans = [{ text: column.title, tone: 'heading' } as const, ...cells].map((cell) => spanOf(cell, withBars));
  return { ...column, spans, width: spans.reduce((widest, { width }) => Math.max(widest, width), 0) };
}

/** Its cells are cut as they are drawn. */
function narrowed(column: LaidOut, width = Infinity): LaidOut {
  return { ...column, width: Math.min(column.width, width) };
}

function totalWidth(columns: readonly LaidOut[]): number {
  return columns.reduce((total, { width }) => total + GAP.length + width, -GAP.length);
}

function shrink(columns: readonly LaidOut[], screenWidth: number): LaidOut[] {
  const excess = totalWidth(columns) - screenWidth;
  return columns.map((column) => {
    const width = Math.max(MIN_NAME_WIDTH, column.width - excess);
    if (!column.shrinks || width >= column.width) return column;
    return { ...column, width, spans: column.spans.map((span) => cutMiddle(span, width)) };
  });
}

/** Kubernetes' names are ASCII. Any other text is left for `cut`. */
function cutMiddle(span: Span, width: number): Span {
  if (span.width <= width || !/^[ -~]*$/.test(span.text)) return span;
  const tail = Math.floor(width / 2);
  return { ...span, width, text: `${span.text.slice(0, width - tail - 1)}…${span.text.slice(-tail)}` };
}

function spanOf(cell: Cell, withBar: boolean, maxWidth = MAX_CELL_WIDTH): Span {
  const rich = typeof cell === 'object' && cell ? cell : { text: cell ?? UNKNOWN, tone: undefined, bar: undefined };
  const text = (withBar ? (rich.bar ?? '') : '') + inert(rich.text);
  return cut({ text, width: widthOf(text), tone: rich.tone }, maxWidth);
}

/** Measuring by graphemes is slow, and nearly every cell is plain. */
function widthOf(text: string): number {
  return /^[ -~█░°]*$/.test(text) ? text.length : stringWidth(text);
}

function cut(span: Span, maxWidth: number): Span {
  if (span.width <= maxWidth) return span;
  let [text, width] = ['', 1];
  for (const { segment } of new Intl.Segmenter().segment(span.text)) {
    if (width + widthOf(segment) > maxWidth) break;
    [text, width] = [text + segment, width + widthOf(segment)];
  }
  return { ...span, text: `${text}…`, width };
}

function paint({ text, tone }: Span, { color }: Style): string {
  return color && tone ? `\x1b[${TONE_CODES[tone]}m${text}\x1b[0m` : text;
}

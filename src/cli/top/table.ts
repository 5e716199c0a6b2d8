import stringWidth from 'string-width';
import { inert } from '../terminal.js';
import type { Cell, Tone } from './cells.js';

export interface TableColumn {
  readonly title: string;
  readonly alignRight?: true;
  readonly optional?: true;
  readonly cells: readonly Cell[];
}

export interface Style {
  readonly color: boolean;
  /** Optional columns are dropped, from the right, until the table fits. */
  readonly width: number;
  /** What is still too wide is cut, so that no line wraps. */
  readonly clip: boolean;
}

const GAP = '  ';
const UNKNOWN = '-';
/** Kubernetes' longest name. Only an annotation can hold more, and one such would widen every line. */
const MAX_CELL_WIDTH = 253;
const TONE_CODES: Readonly<Record<Tone, number>> = { heading: 1, bad: 31, good: 32, warning: 33 };

interface Span {
  readonly text: string;
  readonly width: number;
  readonly tone?: Tone | undefined;
}

/** A heading, and a line for each row. All text is made harmless here. */
export function tableLines(columns: readonly TableColumn[], style: Style): string[] {
  const laidOut = columns
    .filter(({ optional, cells }) => !optional || cells.some((cell) => cell !== null))
    .map(({ title, cells, ...column }) => {
      const spans = [{ text: title, tone: 'heading' } as const, ...cells].map((cell) => spanOf(cell, MAX_CELL_WIDTH));
      return { ...column, spans, width: spans.reduce((widest, { width }) => Math.max(widest, width), 0) };
    });
  while (laidOut.reduce((total, { width }) => total + GAP.length + width, -GAP.length) > style.width) {
    const last = laidOut.findLastIndex(({ optional }) => optional);
    if (last < 0) break;
    laidOut.splice(last, 1);
  }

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
  return paint(spanOf(cell, style.clip ? style.width : Infinity), style);
}

function spanOf(cell: Cell, maxWidth: number): Span {
  const { text: raw, tone } = typeof cell === 'object' && cell ? cell : { text: cell ?? UNKNOWN, tone: undefined };
  const text = inert(raw);
  return cut({ text, width: widthOf(text), tone }, maxWidth);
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

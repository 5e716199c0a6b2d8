import { printMessage, printResult } from '../terminal.js';
import type { TopOptions } from '../usage/top.js';
import { csvLine, summary, table, warnings } from './formats.js';
import type { Reading } from './reader.js';
import { textLine, type Style } from './table.js';
import type { View } from './view.js';

/** Where readings go. */
export interface Display {
  /** How many rows it has room for. */
  room(): number;
  /** With a `fault`, the reading is the last good one, taken `at` that time. */
  show(reading: Reading, at: number, fault?: string): Promise<void>;
}

export interface Terminal {
  readonly isTTY?: boolean;
  readonly columns?: number;
  readonly rows?: number;
}

/** A terminal that gives no size, such as a serial line, is taken for the classic one. */
const sizeOf = ({ columns, rows }: Terminal): { width: number; height: number } => ({
  width: columns ? columns : 80,
  height: rows ? rows : 24,
});

export function displayFor(view: View, options: TopOptions, terminal: Terminal, env: NodeJS.ProcessEnv): Display {
  const capable = terminal.isTTY === true && env.TERM !== 'dumb';
  const color = !env.NO_COLOR && (env.FORCE_COLOR ? !/^(0|false)$/.test(env.FORCE_COLOR) : capable);
  if (options.watch && options.output === 'table' && capable) return screen(view, terminal, color);
  return stream(view, options, { color, width: terminal.isTTY ? sizeOf(terminal).width : Infinity, clip: false });
}

/** Prints each reading that differs from the one before. Whatever is not a row goes to standard error, once. */
function stream(view: View, { output, watch }: TopOptions, style: Style): Display {
  let printed: string | null = null;
  let warned: readonly string[] = [];

  function lines(reading: Reading, at: number): string[] {
    const stamp: Record<string, string> = watch ? { at: new Date(at).toISOString() } : {};
    const { rows, staleClusters } = reading;
    switch (output) {
      case 'json':
        return [JSON.stringify({ ...stamp, items: rows, staleClusters }, null, watch ? 0 : 2)];
      case 'csv':
        return [
          ...(printed === null ? [Object.keys({ ...stamp, ...view.fields })] : []),
          ...rows.map((row) => [...Object.values(stamp), ...Object.values(row)]),
        ].map(csvLine);
      case 'table':
        return watch
          ? [`${stamp.at ?? ''}  ${summary(view, reading)}`, ...table(view, reading, at, style), '']
          : table(view, reading, at, style);
    }
  }

  return {
    room: () => Infinity,
    async show(reading, at, fault) {
      const current = fault === undefined ? warnings(view, reading) : [`Not updating. ${fault}`];
      for (const warning of current) if (!warned.includes(warning)) printMessage(warning);
      if (current.length === 0 && warned.length > 0) printMessage('All is up to date again.');
      warned = current;

      const content = JSON.stringify([reading.rows, reading.staleClusters]);
      if (content === printed) return;
      const text = lines(reading, at).join('\n');
      printed = content;
      if (text !== '') await printResult(text);
      if (output === 'table' && !watch) printMessage(`${summary(view, reading)}.`);
    },
  };
}

const [HOME, CLEAR_LINE, CLEAR_BELOW] = ['\x1b[H', '\x1b[2K', '\x1b[J'];
/** The summary, a blank line, the heading, and the line that the cursor rests on. */
const FIXED_LINES = 4;
const MAX_WARNING_LINES = 5;

/** Redraws in place. It changes no mode of the terminal, so there is nothing to restore, however the process ends. */
function screen(view: View, terminal: Terminal, color: boolean): Display {
  let opened = false;
  const room = (): number => Math.max(1, sizeOf(terminal).height - FIXED_LINES);

  return {
    room,
    show(reading, at, fault) {
      const { width, height } = sizeOf(terminal);
      const style = { color, width, clip: true };
      const time = new Date(at).toTimeString().slice(0, 8);
      const notes = [
        ...(fault === undefined ? [] : [`NOT UPDATING since ${time}. ${fault}`]),
        ...warnings(view, reading),
      ];
      if (notes.length > MAX_WARNING_LINES)
        notes.splice(
          MAX_WARNING_LINES - 1,
          Infinity,
          `There are ${notes.length - MAX_WARNING_LINES + 1} more warnings.`,
        );
      const rows = reading.rows.slice(0, Math.max(0, room() - notes.length));
      const shown = rows.length < reading.totalCount ? `first ${rows.length} of ` : '';
      const simulated = reading.clusters.some((cluster) => cluster.simulated) ? 'simulated  ' : '';
      const lines = [
        textLine(`${time}  ${simulated}${shown}${summary(view, reading)}`, style),
        ...notes.map((text) => textLine({ text, tone: 'bad' }, style)),
        '',
        ...table(view, { ...reading, rows }, at, style),
      ].slice(0, Math.max(1, height - 1));
      // What was on the screen scrolls up into the history.
      const opening = opened ? '' : '\n'.repeat(height - 1);
      opened = true;
      return printResult(`${opening}${HOME}${lines.map((line) => CLEAR_LINE + line).join('\n')}\n${CLEAR_BELOW}`, '');
    },
  };
}

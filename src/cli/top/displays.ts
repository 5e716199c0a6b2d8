import type { Messages } from '../messages.js';
import { printMessage, printResult } from '../terminal.js';
import type { TopOptions } from './options.js';
import { csvLine, table } from './formats.js';
import type { Reading } from './reader.js';
import { familyTotals, faultLines, faultsOf, summary } from './summary.js';
import { textLines, type Style } from './table.js';
import { objectsIn, type View } from './view.js';
import { caveats, outages } from './warnings.js';

/** Where readings go. */
export interface Display {
  /** How many rows the display has room for. */
  room(): number;
  /** With a `fault`, the reading is the last good one, taken `at` that time. */
  show(reading: Reading, at: number, fault?: string): Promise<void>;
}

type Terminal = Partial<Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'rows'>>;

/** A terminal that gives no size, such as a serial line, is taken for the classic one. */
const sizeOf = ({ columns, rows }: Terminal): { width: number; height: number } => ({
  width: columns ? columns : 80,
  height: rows ? rows : 24,
});

export interface Surroundings {
  readonly stdout: Terminal;
  readonly stderr: Terminal;
  readonly env: NodeJS.ProcessEnv;
  /** Prints warnings on standard error. */
  readonly messages: Messages;
}

export function displayFor(view: View, options: TopOptions, surroundings: Surroundings): Display {
  const { stdout: terminal, env, messages } = surroundings;
  const style = styleOf(terminal, env);
  if (options.watch && options.output === 'table' && isCapable(terminal, env))
    return screen(view, surroundings, style.color);
  // As in kubectl, a wide table keeps every column, and may wrap.
  return stream(view, options, messages, options.wide ? { ...style, width: Infinity } : style);
}

/** For lines that are printed once, and may wrap. */
export function styleOf(terminal: Surroundings['stdout'], env: NodeJS.ProcessEnv): Style {
  const color = !env.NO_COLOR && (env.FORCE_COLOR ? !/^(0|false)$/.test(env.FORCE_COLOR) : isCapable(terminal, env));
  return { color, width: terminal.isTTY ? sizeOf(terminal).width : Infinity, clip: false };
}

function isCapable(terminal: Surroundings['stdout'], env: NodeJS.ProcessEnv): boolean {
  return terminal.isTTY === true && env.TERM !== 'dumb';
}

function report(messages: Messages, view: View, reading: Reading, fault: string | undefined): void {
  messages.report(caveats(view, reading), fault === undefined ? outages(reading) : [`Not updating. ${fault}`]);
}

/** Prints each reading that differs from the one before. Whatever is not a row goes to standard error, once. */
function stream(view: View, { output, watch }: TopOptions, messages: Messages, style: Style): Display {
  let printed: string | null = null;

  function lines(reading: Reading, at: number): string[] {
    const stamp: Record<string, string> = watch ? { at: new Date(at).toISOString() } : {};
    const { rows, staleClusters, staleFeatures } = reading;
    switch (output) {
      case 'json':
        return [JSON.stringify({ ...stamp, items: rows, staleClusters, staleFeatures }, null, watch ? 0 : 2)];
      case 'csv':
        return [
          ...(printed === null ? [Object.keys({ ...stamp, ...view.fields })] : []),
          ...rows.map((row) => [...Object.values(stamp), ...Object.values(row)]),
          // Without a line of its own, an update that has no rows would leave the last rows standing.
          ...(rows.length === 0 && printed !== null
            ? [[...Object.values(stamp), ...Object.keys(view.fields).map(() => null)]]
            : []),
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
      // A failure's message can differ from one try to the next, which is no reason to print the rows again.
      const features = reading.staleFeatures.map(({ cluster, name }) => [cluster, name]);
      const content = JSON.stringify([reading.rows, reading.staleClusters, features]);
      const text = content === printed ? null : lines(reading, at).join('\n');
      printed = content;
      // Warnings come last, where a long table does not scroll them away.
      if (text !== null) await printResult(text);
      if (output === 'table' && !watch) {
        for (const line of (style.width < Infinity && view.inFull?.(reading.rows)) || []) printMessage(line);
        for (const line of [...familyTotals(reading), summary(view, reading), ...faultLines(view, reading)])
          printMessage(`${line}.`);
      }
      report(messages, view, reading, fault);
    },
  };
}

const [HOME, CLEAR_LINE, CLEAR_BELOW] = ['\x1b[H', '\x1b[2K', '\x1b[J'];
/** The summary's two lines, the heading, and the line that the cursor rests on. */
const FIXED_LINES = 4;
const MAX_WARNING_LINES = 5;

/** Redraws in place. It changes no mode of the terminal, so there is nothing to restore, however the process ends. */
function screen(view: View, { stdout: terminal, stderr, messages }: Surroundings, color: boolean): Display {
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
        ...new Set([...outages(reading), ...caveats(view, reading)]),
      ];
      if (notes.length > MAX_WARNING_LINES)
        notes.splice(
          MAX_WARNING_LINES - 1,
          Infinity,
          `There are ${notes.length - MAX_WARNING_LINES + 1} more warnings.`,
        );
      const linesEach = Math.floor(MAX_WARNING_LINES / notes.length);
      const noteLines = notes.flatMap((text) => textLines(text.split(' '), linesEach, style, 'bad'));
      const rows = reading.rows.slice(0, Math.max(0, room() - noteLines.length));
      const listed = objectsIn(view, rows);
      const shown = listed < reading.totalCount ? `first ${listed} of ` : '';
      const simulated = reading.clusters.some((cluster) => cluster.simulated) ? 'simulated  ' : '';
      const totals = `${time}  ${simulated}${faultsOf(view, reading)}${shown}${summary(view, reading)}`;
      const [heading = '', ...rest] = textLines(totals.split(/(?<=[:,]) /), 2, style);
      const lines = [
        heading,
        ...rest,
        ...noteLines,
        ...(rest.length === 0 ? [''] : []),
        ...table(view, { ...reading, rows }, at, style),
      ].slice(0, Math.max(1, height - 1));
      // On the same terminal, a message would be drawn over, unless it comes before the first picture.
      if (!opened || !stderr.isTTY) report(messages, view, reading, fault);
      // What was on the screen scrolls up into the history.
      const opening = opened ? '' : '\n'.repeat(height - 1);
      opened = true;
      return printResult(`${opening}${HOME}${lines.map((line) => CLEAR_LINE + line).join('\n')}\n${CLEAR_BELOW}`, '');
    },
  };
}

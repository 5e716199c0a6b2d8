import { printable } from '../base/errors.js';
import { COMMAND } from './command-name.js';

/** A change that is `notStarted` has changed nothing, and such a job still waits. One that is `incomplete` may have changed some. */
export const EXIT = { success: 0, failure: 1, usage: 2, notStarted: 3, incomplete: 4 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A terminal acts on these, or reorders the text around them, and `JSON.stringify` lets them through. */
const HIDDEN_CONTROLS = /[\x7f-\x9f\u2028\u2029\p{Bidi_Control}]/gu;

/** The escapes are JSON's own, so JSON keeps its meaning. */
export function withoutHiddenControls(text: string): string {
  return text.replace(HIDDEN_CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Outside text, on one line, with nothing in it that a terminal would act on. */
export function inert(text: string): string {
  return withoutHiddenControls(printable(text));
}

/** Resolves once the text is written, so that a slow pipe slows the producer instead of filling memory. */
export function printResult(text: string, ending = '\n'): Promise<void> {
  return new Promise((resolve) => process.stdout.write(withoutHiddenControls(text) + ending, () => resolve()));
}

export function printMessage(message: string): void {
  // The results may still be wanted when the reader of these has gone.
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  process.stderr.write(`${COMMAND}: ${inert(message)}\n`);
}

export function noticeText(cluster: string, message: string): string {
  return `The cluster ${cluster}: ${message}`;
}

/** Aborts at the first SIGINT or SIGTERM. A second one ends the process as usual. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const interrupt = (): void => {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    controller.abort();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}

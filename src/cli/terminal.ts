import { printable } from '../kube/errors.js';

export const EXIT = { success: 0, failure: 1, usage: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A command could not do its work, through no fault in how it was called. The message says all there is to say. */
export class Failure extends Error {}

/** Resolves once the text is written, so that a slow pipe slows the producer instead of filling memory. */
export function printResult(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, () => resolve()));
}

export function printMessage(message: string): void {
  process.stderr.write(`gpugraph: ${printable(message)}\n`);
}

export function printNotice(cluster: string, message: string): void {
  printMessage(`The cluster ${cluster}: ${message}`);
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

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });
}

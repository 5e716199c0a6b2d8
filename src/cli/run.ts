import { CommanderError } from 'commander';
import { InputError } from '../base/errors.js';
import { tuneCollector } from './collector.js';
import { IS_KUBECTL_COMPLETER, IS_KUBECTL_PLUGIN } from './command-name.js';
import { createProgram } from './program.js';
import { Failure } from '../app/failure.js';
import { EXIT, printMessage, printResult } from './terminal.js';
import { fromKubectlWords } from './usage/kubectl-words.js';

// graphql-js otherwise spends time on every type check looking for a second copy of itself.
process.env.NODE_ENV ??= 'production';

// A command that is over within a second has no heap to speak of.
setTimeout(tuneCollector, 1_000).unref();

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') printMessage(`Cannot write the output: ${error.message}.`);
  process.exit(error.code === 'EPIPE' ? EXIT.success : EXIT.failure);
});

async function dispatch(words: string[]): Promise<void> {
  const program = createProgram();
  if (IS_KUBECTL_COMPLETER || words[0] === '__complete') {
    const { completionLines } = await import('./completion/candidates.js');
    const lines = await completionLines(program, IS_KUBECTL_COMPLETER ? words : words.slice(1), IS_KUBECTL_PLUGIN);
    return printResult(lines.join('\n'));
  }
  await program.parseAsync(IS_KUBECTL_PLUGIN ? fromKubectlWords(program, words) : words, { from: 'user' });
}

async function run(): Promise<void> {
  try {
    await dispatch(process.argv.slice(2));
  } catch (error) {
    if (error instanceof CommanderError) {
      // Commander has printed its own message.
      process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
    } else if (error instanceof InputError || error instanceof Failure) {
      printMessage(error.message);
      process.exitCode = error instanceof InputError ? EXIT.usage : EXIT.failure;
    } else {
      throw error;
    }
  }

  // A plugin's own children can hold its pipes open, which would otherwise keep the process alive.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

void run();

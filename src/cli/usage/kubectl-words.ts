import type { Command } from 'commander';
import { subjectIn } from './subjects.js';

const ABOUT_PROGRAM = ['-h', '--help', '-V', '--version'];

/**
 * Rewrites what follows `kubectl gpu` as the program takes it. There `top` can be left out or be called `get`, and flags can
 * come before the command.
 */
export function fromKubectlWords(program: Command, words: readonly string[]): string[] {
  const options = program.commands.flatMap((command) => command.options).filter(({ required }) => required);
  const valueFlags = new Set(options.flatMap(({ short, long }) => [short, long].filter((flag) => flag !== undefined)));
  const commands = new Set(['get', 'help', ...program.commands.map((command) => command.name())]);
  const isOperand = (word: string, at: number): boolean =>
    !word.startsWith('-') && !valueFlags.has(words[at - 1] ?? '');

  const at = words.findIndex((word, at) => isOperand(word, at) && (commands.has(word) || subjectIn(word)));
  const found = words[at];
  if (found === undefined) {
    // An unknown word is left for the program to refuse, unless it can be a snapshot's path.
    const isUnknown = words.some(isOperand) && !words.some((word) => word.startsWith('--snapshot'));
    return isUnknown || words.some((word) => ABOUT_PROGRAM.includes(word)) ? [...words] : ['top', ...words];
  }
  if (found === 'help' && subjectIn(words[at + 1] ?? '')) return ['help', 'top'];
  return commands.has(found) ? [found === 'get' ? 'top' : found, ...words.toSpliced(at, 1)] : ['top', ...words];
}

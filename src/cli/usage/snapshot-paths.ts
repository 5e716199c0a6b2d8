import type { Argument } from 'commander';

const FLAG = '--snapshot';
/** Standard input, `@FILE`, or an operation, which always has a brace. */
const DOCUMENT = /^-$|^@|\{/;

/**
 * Rewrites `--snapshot a b`, as a shell's glob gives it, to `--snapshot a --snapshot b`. Commander's variadic options
 * would also swallow the command's own `argument`, as in `top --snapshot a pods`. Here the last word that can be that
 * argument stays so, unless it was given right after the command's name, which is the first of `words`.
 */
export function spreadSnapshotPaths(words: readonly string[], argument: Argument | undefined): string[] {
  const further = new Set<number>();
  let afterPath = false;
  for (const [at, word] of words.entries()) {
    if (words[at - 1] === FLAG || word.startsWith(`${FLAG}=`)) afterPath = true;
    else if (word === '--') break;
    else if (isOption(word)) afterPath = false;
    else if (afterPath) further.add(at);
  }
  if (argument && isOption(words[1] ?? ''))
    further.delete(words.findLastIndex((word, at) => further.has(at) && accepts(argument, word)));
  return words.flatMap((word, at) => (further.has(at) ? [FLAG, word] : [word]));
}

function isOption(word: string): boolean {
  return word.startsWith('-') && word !== '-';
}

function accepts(argument: Argument, word: string): boolean {
  if (!argument.parseArg) return DOCUMENT.test(word);
  // A path such as nodes/a.json also reads as a subject with a name.
  if (argument.name() === 'subject' && word.includes('/')) return false;
  try {
    argument.parseArg(word, undefined);
    return true;
  } catch {
    return false;
  }
}

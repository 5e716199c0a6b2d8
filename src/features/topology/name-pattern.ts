// Go's regular expressions (RE2), for matching the names of objects in bounded time.
import { setFlagsFromString } from 'node:v8';

const MAX_PATTERN_LENGTH = 1_024;
const MAX_EXPANDED_LENGTH = 4_096;
const MAX_NAME_LENGTH = 253;
/** Room for two unbounded repeats. A pattern with more ways to match runs on the linear engine, which is far slower. */
const MAX_WAYS_TO_BACKTRACK = 70_000;

const TOKEN =
  /\\x[\da-fA-F]{2}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\(\?(?::|P?<\w+>)?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
const REPEAT = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/;
/** The escapes that mean the same to both languages. JavaScript would take any other letter as itself. */
const COMMON_ESCAPE = /^\\([^a-zA-Z\d]|[dDwWsSbBfnrtv]|x[\da-fA-F]{2})$/;
const TRANSLATED: Readonly<Record<string, string>> = {
  '\\A': '^',
  '\\z': '$',
  '[:alnum:]': 'a-zA-Z0-9',
  '[:alpha:]': 'a-zA-Z',
  '[:digit:]': '0-9',
  '[:lower:]': 'a-z',
  '[:upper:]': 'A-Z',
  '[:word:]': '\\w',
  '[:xdigit:]': '0-9a-fA-F',
};

/** Tests a name against a pattern, which is not anchored. Throws an error that says why a pattern cannot be run. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new Error(`it is longer than ${MAX_PATTERN_LENGTH} characters`);
  const tokens = (withoutCaseFlag(pattern).match(TOKEN) ?? []).map(translated);
  let expression = compiled(tokens.join(''), '', 'it is not a valid regular expression');
  if (waysToMatch(tokens) > MAX_WAYS_TO_BACKTRACK) {
    // This only makes V8 accept the flag `l`, for its linear engine. Other expressions run as before.
    setFlagsFromString('--enable-experimental-regexp-engine');
    expression = compiled(expanded(tokens), 'l', 'it repeats a group too many times');
  }
  return (name) => name.length <= MAX_NAME_LENGTH && expression.test(name);
}

function compiled(source: string, flags: string, fault: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (cause) {
    throw new Error(fault, { cause });
  }
}

/** Names are in lower case, so a pattern that ignores case is the same as one in lower case. */
function withoutCaseFlag(pattern: string): string {
  if (!pattern.startsWith('(?i)')) return pattern;
  return pattern.slice(4).replace(/\\.|\(\?P|[A-Z]/gs, (part) => (part.length === 1 ? part.toLowerCase() : part));
}

function translated(token: string): string {
  if (token === '(?') throw new Error('it has a flag or a kind of group that is not supported');
  if (token.startsWith('(')) return '(?:';
  // To Go, a bracket that comes first in a class is a member of it.
  const escaped = token.replace(/^(\[\^?)\]/, '$1\\]');
  return escaped.replace(/\\x[\da-fA-F]{2}|\\.|(?<!^)\[:\^?\w+:\]/gs, (part) => {
    const meaning = COMMON_ESCAPE.test(part) ? part : TRANSLATED[part];
    if (meaning === undefined) throw new Error(`${part} is not supported`);
    return meaning;
  });
}

/** The least and most times that a token repeats what is before it. Null for any other token. */
function repeatsOf(token: string): [least: number, most: number] | null {
  const [found, sign, least, comma, most] = REPEAT.exec(token) ?? [];
  if (!found) return null;
  if (sign) return [sign === '+' ? 1 : 0, sign === '?' ? 1 : Infinity];
  return [Number(least), comma ? Number(most || Infinity) : Number(least)];
}

/** At least as many as the ways in which a valid pattern can be tried at one place in a name. */
function waysToMatch(tokens: readonly string[]): number {
  const branches = [1];
  let ways = 1;
  tokens.forEach((token, at) => {
    const [least, most] = repeatsOf(token) ?? [1, 1];
    ways *= most > 1 && tokens[at - 1] === ')' ? Infinity : 1 + Math.min(most - least, MAX_NAME_LENGTH);
    if (token === '(?:') branches.push(1);
    else if (token === '|') branches.push((branches.pop() ?? 1) + 1);
    else if (token === ')') ways *= branches.pop() ?? 1;
  });
  return ways * (branches[0] ?? 1);
}

/** The linear engine takes a count of at most 16, so counted characters are written out. */
function expanded(tokens: readonly string[]): string {
  const parts: string[] = [];
  for (const token of tokens) {
    const repeats = token.startsWith('{') && parts.at(-1) !== ')' && repeatsOf(token);
    if (!repeats) {
      parts.push(token);
      continue;
    }
    const atom = parts.pop() ?? '';
    const [least, most] = [Math.min(repeats[0], MAX_NAME_LENGTH + 1), repeats[1]];
    parts.push(atom.repeat(least) + (most > MAX_NAME_LENGTH ? `${atom}*` : `${atom}?`.repeat(most - least)));
  }
  const source = parts.join('');
  if (source.length > MAX_EXPANDED_LENGTH) throw new Error('its counts are too large');
  return source;
}

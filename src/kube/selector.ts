import { InputError, quote } from '../base/errors.js';
import { own, stringMap, type StringMap } from './objects.js';

export type Requirement =
  | { readonly key: string; readonly operator: 'exists' | 'absent' }
  | { readonly key: string; readonly operator: 'in' | 'notin'; readonly values: readonly string[] }
  | { readonly key: string; readonly operator: '>' | '<'; readonly bound: bigint };

/** Labels match when they meet every requirement, so an empty selector matches everything. */
export type Selector = readonly Requirement[];

export const MAX_SELECTOR_LENGTH = 4096;

const TOKEN = /!=|==|[!=(),<>]|[^\s!=(),<>]+/g;
const WORD = /^[^!=(),<>]/;
const NAME = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/;
const INTEGER = /^\d+$/;

export function isLabelKey(key: string): boolean {
  const slash = key.indexOf('/');
  if (slash < 0) return NAME.test(key);
  const prefix = key.slice(0, slash);
  return slash <= 253 && prefix.split('.').every((part) => DNS_LABEL.test(part)) && NAME.test(key.slice(slash + 1));
}

export function isLabelValue(value: string): boolean {
  return value === '' || NAME.test(value);
}

export function matchesSelector(selector: Selector, labels: StringMap): boolean {
  return selector.every((requirement) => meets(requirement, own(labels, requirement.key)));
}

export function meets(requirement: Requirement, value: string | undefined): boolean {
  switch (requirement.operator) {
    case 'exists':
      return value !== undefined;
    case 'absent':
      return value === undefined;
    case 'in':
      return value !== undefined && requirement.values.includes(value);
    case 'notin':
      return value === undefined || !requirement.values.includes(value);
    case '>':
      return value !== undefined && INTEGER.test(value) && BigInt(value) > requirement.bound;
    case '<':
      return value !== undefined && INTEGER.test(value) && BigInt(value) < requirement.bound;
  }
}

/** A selector as an object's spec has it. */
export interface RawLabelSelector {
  matchLabels?: StringMap | undefined;
  matchExpressions?: { key?: unknown; operator?: unknown; values?: unknown[] | undefined }[] | undefined;
}

/** Throws for one that the API server would not accept. */
export function selectorIn({ matchLabels, matchExpressions }: RawLabelSelector): Selector {
  return [
    ...Object.entries(stringMap(matchLabels)).map(([key, value]): Requirement => ({
      key,
      operator: 'in',
      values: [value],
    })),
    ...(matchExpressions ?? []).map(({ key, operator, values }): Requirement => {
      if (typeof key !== 'string') throw new Error('an expression of its selector has no key');
      if (operator === 'Exists') return { key, operator: 'exists' };
      if (operator === 'DoesNotExist') return { key, operator: 'absent' };
      if (operator !== 'In' && operator !== 'NotIn')
        throw new Error('an operator of its selector is not In, NotIn, Exists or DoesNotExist');
      return { key, operator: operator === 'In' ? 'in' : 'notin', values: (values ?? []).map(String) };
    }),
  ];
}

/** Reads a selector as `kubectl -l` does. Throws an `InputError` that says where it went wrong. */
export function parseSelector(text: string): Selector {
  if (text.length > MAX_SELECTOR_LENGTH) {
    throw new InputError(`Invalid label selector: it is longer than ${MAX_SELECTOR_LENGTH} characters.`);
  }
  return new SelectorParser(text).selector();
}

class SelectorParser {
  private readonly tokens: RegExpExecArray[];
  private position = 0;

  constructor(private readonly text: string) {
    this.tokens = [...text.matchAll(TOKEN)];
  }

  /** selector = [ requirement { "," requirement } ] */
  selector(): Selector {
    if (this.peek() === undefined) return [];
    const requirements = [this.requirement()];
    while (this.accept(',')) requirements.push(this.requirement());
    if (this.peek() !== undefined) this.fail('"," or the end');
    return requirements;
  }

  /** requirement = "!" key | key [ ("=" | "==" | "!=") value | ("in" | "notin") set | (">" | "<") integer ] */
  private requirement(): Requirement {
    if (this.accept('!')) return { key: this.key(), operator: 'absent' };
    const key = this.key();
    if (this.accept('=') || this.accept('==')) return { key, operator: 'in', values: [this.value()] };
    if (this.accept('!=')) return { key, operator: 'notin', values: [this.value()] };
    if (this.accept('in')) return { key, operator: 'in', values: this.set() };
    if (this.accept('notin')) return { key, operator: 'notin', values: this.set() };
    if (this.accept('>')) return { key, operator: '>', bound: this.integer() };
    if (this.accept('<')) return { key, operator: '<', bound: this.integer() };
    if (this.peek() !== undefined && this.peek() !== ',') this.fail('one of = == != in notin > <');
    return { key, operator: 'exists' };
  }

  /** set = "(" value { "," value } ")" */
  private set(): string[] {
    if (!this.accept('(')) this.fail('"("');
    const values = [this.value()];
    while (this.accept(',')) values.push(this.value());
    if (!this.accept(')')) this.fail('"," or ")"');
    return values;
  }

  private key(): string {
    return this.expect(isLabelKey, 'a label key');
  }

  /** A value that is left out is the empty one. */
  private value(): string {
    return WORD.test(this.peek() ?? '') ? this.expect(isLabelValue, 'a label value') : '';
  }

  private integer(): bigint {
    return BigInt(this.expect((token) => INTEGER.test(token), 'a whole number'));
  }

  private peek(): string | undefined {
    return this.tokens[this.position]?.[0];
  }

  private accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position++;
    return true;
  }

  private expect(isValid: (token: string) => boolean, expected: string): string {
    const token = this.peek();
    if (token === undefined || !isValid(token)) this.fail(expected);
    this.position++;
    return token;
  }

  private fail(expected: string): never {
    const token = this.tokens[this.position];
    const found = token ? `${quote(token[0])} at character ${token.index + 1}` : 'the end';
    throw new InputError(`Invalid label selector ${quote(this.text)}: expected ${expected}, but found ${found}.`);
  }
}

import { NONE } from '../../base/values.js';
import type { StringMap } from '../../kube/objects.js';
import { matchesSelector, type Selector } from '../../kube/selector.js';
import { nameMatcher } from './name-pattern.js';

/** A node's or a HyperNode's record. */
export interface Candidate {
  readonly name: string;
  readonly labels: StringMap;
}

export type Search = { readonly pattern: string } | { readonly selector: Selector };

/** Tries each pattern and selector once on each record, so that a change to one HyperNode does not run the others' again. */
export class MemberSearches {
  private readonly numbers = new Map<string, number>();
  private readonly tests: ((candidate: Candidate) => boolean)[] = [];
  private readonly results = new WeakMap<Candidate, { readonly tried: number; readonly found: readonly number[] }>();

  get size(): number {
    return this.tests.length;
  }

  /** Equal searches get one number. */
  numberOf(search: Search): number {
    const key = JSON.stringify(search);
    let number = this.numbers.get(key);
    if (number === undefined) this.numbers.set(key, (number = this.tests.push(testOf(search)) - 1));
    return number;
  }

  /** The numbers of the searches that find a record. */
  finding(candidate: Candidate): readonly number[] {
    const { tests } = this;
    const { tried, found: known } = this.results.get(candidate) ?? { tried: 0, found: NONE };
    if (tried === tests.length) return known;
    const found = [...known];
    for (let number = tried; number < tests.length; number++) if (tests[number]?.(candidate)) found.push(number);
    this.results.set(candidate, { tried: tests.length, found });
    return found;
  }
}

function testOf(search: Search): (candidate: Candidate) => boolean {
  if ('selector' in search) return ({ labels }) => matchesSelector(search.selector, labels);
  const matches = nameMatcher(search.pattern);
  return ({ name }) => matches(name);
}

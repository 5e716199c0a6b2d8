// Checks a graph against the files of fixtures/jobs, whose README says how to read them.
import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';

const FOLDER = new URL('../../fixtures/jobs/', import.meta.url);

export const JOB_CASES = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.json'))
  .map((file) => JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8')));

export const objectsOfCase = (name: string) => structuredClone(JOB_CASES.find((it) => it.name === name).objects);

function matcherOf(expected) {
  if (typeof expected === 'number') return expect.closeTo(expected, 3);
  if (expected === null || typeof expected !== 'object') return expected;
  if (!Array.isArray(expected))
    return expect.objectContaining(Object.fromEntries(Object.entries(expected).map(([k, v]) => [k, matcherOf(v)])));
  if (expected[0] === 'ordered') return expected.slice(1).map(matcherOf);
  const hasAll = expect.arrayContaining(expected.map(matcherOf));
  return { ...hasAll, asymmetricMatch: (list) => list?.length === expected.length && hasAll.asymmetricMatch(list) };
}

/** `query` gives a query's data. */
export async function expectAsked(query, ask) {
  for (const { query: text, data } of ask) {
    const actual = await query(text);
    expect(
      matcherOf(data).asymmetricMatch(actual),
      `${JSON.stringify(actual)}\nshould have\n${JSON.stringify(data)}`,
    ).toBe(true);
  }
}

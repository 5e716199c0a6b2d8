import { expect, it } from 'vitest';
import { CASE_QUERY, CASES, expectAnswers } from '../support/cases.js';
import { startGraph } from '../support/graph.js';

it.each(CASES)('$name: $why', async ({ name, objects, expect: expected }) => {
  const graph = await startGraph(objects);
  expectAnswers(await graph.query(CASE_QUERY), expected);
  const { clusters } = await graph.query('{ clusters { problems { name } } }');
  expect(clusters[0].problems).toEqual(
    name === 'hami-malformed-beside-good' ? [{ name: 'medlar' }, { name: 'garbled' }] : [],
  );
});

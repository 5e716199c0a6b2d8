import { expect, it } from 'vitest';
import { followDrain } from '../../src/cli/drain/follow.js';
import { ManualClock } from '../support/manual-clock.js';

const nodes = [{ name: 'oak', schedulable: false }];
const answer = (outcomes: object, more = {}) => ({
  nodes,
  complete: false,
  userErrors: [],
  pods: Object.entries(outcomes).map(([uid, outcome]) => ({ pod: { uid }, outcome })),
  ...more,
});
const AWAY = { nodes: [], userErrors: [{ code: 'UNAVAILABLE' }] };

/** Each call takes as long as it was given, and no pause takes any time. */
async function follow(answers, { timeoutSeconds = 600, interruptAfter = Infinity } = {}) {
  const [calls, interrupt] = [[], new AbortController()];
  let now = 0;
  const clock = Object.assign(new ManualClock(), {
    now: () => now,
    after: (_ms, run) => (queueMicrotask(run), () => {}),
  });
  const result = await followDrain({
    async call(seconds, resume) {
      now += seconds * 1000;
      if (calls.push([seconds, resume]) >= interruptAfter) interrupt.abort();
      return answers[calls.length - 1];
    },
    nodeCount: 1,
    timeoutSeconds,
    clock,
    signal: interrupt.signal,
    onProgress() {},
  });
  return {
    calls,
    nodes: result.nodes,
    outcomes: Object.fromEntries(result.pods.map((it) => [it.pod.uid, it.outcome])),
  };
}

it('goes on through an outage, and counts the pods that went between calls', async () => {
  const answers = [answer({ a: 'GONE', b: 'TERMINATING' }), answer({}, AWAY), answer({}, { complete: true })];
  expect(await follow(answers)).toMatchObject({ outcomes: { a: 'GONE', b: 'GONE' }, calls: { length: 3 } });
});

it('takes no pod for gone, and no node for uncordoned, when time runs out in an outage', async () => {
  expect(await follow([answer({ a: 'TERMINATING' }), answer({}, AWAY)], { timeoutSeconds: 13 })).toEqual({
    calls: [
      [10, false],
      [3, true],
    ],
    nodes,
    outcomes: { a: 'TERMINATING' },
  });
});

it.each([
  ['an interrupt', answer({ a: 'REFUSED_BY_BUDGET' }), 1],
  ['an uncordon', answer({ a: 'TO_EVICT' }, { userErrors: [{ code: 'UNCORDONED' }] }), Infinity],
  ['a cordon that failed', answer({}, AWAY), Infinity],
  ['only pods that cannot be evicted', answer({ a: 'FAILED' }, { userErrors: AWAY.userErrors }), Infinity],
])('makes no further call after %s', async (_, first, interruptAfter) => {
  expect((await follow([first], { interruptAfter })).calls).toHaveLength(1);
});

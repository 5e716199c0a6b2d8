import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { ownedBy } from '../../support/objects/drain-objects.js';
import { countedNode, podWith } from './support.js';

const PLAN = `{ drainPlan(nodes: { names: ["old"] }) {
  strandedPods strandedRange { fewest most } pods { pod { cards } stranded dependsOnScheduler } } }`;

/** `free` has the cards of each other node. Pods of one size have one controller, unless `owners` tells them apart. */
async function planOf(sizes, free, { kind = 'ReplicaSet', owners = sizes } = {}) {
  const pods = sizes.map((cards, i) =>
    podWith(`p${i}`, { 'nvidia.com/gpu': String(cards) }, { on: 'old', metadata: ownedBy(kind, `of-${owners[i]}`) }),
  );
  const nodes = free.map((cards, i) => countedNode(`new-${i}`, cards));
  return (await (await startGraph([countedNode('old', 64), ...nodes, ...pods])).query(PLAN)).drainPlan;
}

const doubtsOf = ({ pods }) => pods.map(({ dependsOnScheduler }) => dependsOnScheduler);

/** The sizes that are left without room, for every run of choices that a scheduler can make. */
function everyOutcome([size, ...rest], free) {
  if (size === undefined) return [[]];
  const choices = [...new Set(free)].filter((cards) => cards >= size).map((cards) => free.indexOf(cards));
  if (choices.length === 0) return everyOutcome(rest, free).map((stranded) => [size, ...stranded]);
  return choices.flatMap((at) => everyOutcome(rest, free.with(at, free[at] - size)));
}

it('says that the outcome depends on the scheduler just where trying all of its choices gives several', async () => {
  const anyCase = fc.tuple(
    fc.array(fc.constantFrom(1, 2, 2, 3, 3, 4, 5, 6), { minLength: 5, maxLength: 8, size: 'max' }),
    fc.array(fc.constantFrom(3, 4, 5, 6, 7, 8), { minLength: 3, maxLength: 5, size: 'max' }),
  );
  const seen = { several: 0, one: 0, missed: 0 };
  for (const [sizes, free] of fc.sample(anyCase, Number(process.env.RUNS ?? 150))) {
    const plan = await planOf(sizes, free);
    const outcomes = everyOutcome(
      sizes.toSorted((a, b) => b - a),
      free,
    );
    const spreadOf = (size) => {
      const counts = outcomes.map((stranded) => stranded.filter((each) => each === size).length);
      return Math.max(...counts) - Math.min(...counts);
    };
    const doubted = (size) => plan.pods.filter((it) => it.pod.cards === size && it.dependsOnScheduler).length;
    for (const size of sizes) expect(doubted(size), `${sizes} on ${free}`).toBeLessThanOrEqual(spreadOf(size));
    seen[sizes.some((size) => spreadOf(size) > 0) ? 'several' : 'one']++;
    if (sizes.some((size) => doubted(size) < spreadOf(size))) seen.missed++;
  }
  if (process.env.RUNS) console.info(seen);
  expect(Math.min(seen.several, seen.one)).toBeGreaterThan(5);
  expect(seen.missed).toBeLessThanOrEqual(seen.several / 20);
}, 120_000);

it('gives a range where a scheduler that spreads would strand a pod', async () => {
  const plan = await planOf([5, 3, 3], [6, 5]);
  expect([plan.strandedPods, plan.strandedRange, doubtsOf(plan)]).toEqual([
    0,
    { fewest: 0, most: 1 },
    [false, false, true],
  ]);
});

it('relies on the order of evictions only for replacements that are made at once', async () => {
  expect(doubtsOf(await planOf([8, 1], [8, 1]))).toEqual([false, false]);
  expect(doubtsOf(await planOf([8, 1], [8, 1], { kind: 'StatefulSet' }))).toEqual([true, false]);
});

it('does not say which of several workloads gets the last room', async () => {
  const plan = await planOf([8, 8, 8], [8], { owners: ['a', 'b', 'c'] });
  expect([plan.strandedRange, doubtsOf(plan)]).toEqual([{ fewest: 2, most: 2 }, [true, true, true]]);
  expect(doubtsOf(await planOf([8, 8, 8], [8]))).toEqual([false, false, false]);
});

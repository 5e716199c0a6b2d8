import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import {
  afterMove,
  cardsOf,
  CASES,
  fewestCardsToMove,
  fitsOn,
  objectsOf,
  requestOf,
  TANGLED,
} from './small-clusters.js';

const QUERY = `query ($request: FitRequest!) { fit(request: $request) {
  fits makeRoomGaveUp makeRoom { movedCards unchecked nodes { name } moves { pod { name } destination { name } } } } }`;
const RUNS = Number(process.env.RUNS ?? 150);

/** Replays the plan, and gives the cards that it moves beyond the fewest, or null if there is rightly none. */
async function excessOf(kind, { hosts, gang }) {
  const graph = await startGraph(objectsOf(kind, hosts));
  const { fits, makeRoomGaveUp, makeRoom: plan } = (await graph.query(QUERY, { request: requestOf(gang) })).fit;
  await graph.stop();
  const message = JSON.stringify({ hosts, gang, plan });
  expect([fits, makeRoomGaveUp], message).toEqual([false, false]);
  const fewest = fewestCardsToMove(hosts, gang);
  expect(plan !== null, message).toBe(fewest < Infinity);
  if (!plan) return null;

  const after = plan.moves.reduce(
    (state, { pod, destination }) => state && afterMove(state, pod.name, destination.name),
    hosts,
  );
  expect(after, message).not.toBeNull();
  const named = after.filter((host) => plan.nodes.some(({ name }) => name === host.name));
  expect(fitsOn(named, gang), message).toBe(true);
  const moved = hosts.flatMap(({ pods }) => pods).filter(({ name }) => plan.moves.some(({ pod }) => pod.name === name));
  expect(plan.movedCards).toBe(moved.reduce((sum, pod) => sum + cardsOf(pod), 0));
  if (plan.movedCards > fewest)
    expect(plan.unchecked, message).toContain('whether a plan that moves fewer cards exists');
  return plan.movedCards - fewest;
}

it.each(Object.keys(CASES))(
  'makes room on %s cards whenever any moves do, and mostly with the fewest',
  { timeout: 120_000 },
  async (kind) => {
    let [plans, cheapest] = [0, 0];
    for (const sample of fc.sample(CASES[kind], { numRuns: RUNS, unbiased: true })) {
      const excess = await excessOf(kind, sample);
      plans += Number(excess !== null);
      cheapest += Number(excess === 0);
    }
    expect(plans).toBeGreaterThan(RUNS / 2);
    expect(cheapest / plans).toBeGreaterThanOrEqual(0.9);
  },
);

it.each(TANGLED)('settles a cluster of shares that $title', { timeout: 60_000 }, async ({ excess, ...sample }) => {
  expect(await excessOf('shared', sample)).toBe(excess);
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { afterMove, cardsOf, CASES, fewestCardsToMove, fitsOn, objectsOf, requestOf } from './small-clusters.js';

const QUERY = `query ($request: FitRequest!) { fit(request: $request) {
  fits makeRoom { movedCards nodes { name } moves { pod { name } destination { name } } } } }`;
const RUNS = Number(process.env.RUNS ?? 150);

it.each(Object.keys(CASES))(
  'makes room on %s cards whenever any moves do, and mostly with the fewest',
  { timeout: 120_000 },
  async (kind) => {
    let [plans, cheapest] = [0, 0];
    for (const sample of fc.sample(CASES[kind], { numRuns: RUNS, unbiased: true })) {
      const { hosts, gang } = sample;
      const graph = await startGraph(objectsOf(kind, hosts));
      const { fits, makeRoom: plan } = (await graph.query(QUERY, { request: requestOf(gang) })).fit;
      await graph.stop();
      const message = JSON.stringify({ ...sample, plan });
      expect(fits, message).toBe(false);
      const fewest = fewestCardsToMove(hosts, gang);
      expect(plan !== null, message).toBe(fewest < Infinity);
      if (!plan) continue;

      const after = plan.moves.reduce(
        (state, { pod, destination }) => state && afterMove(state, pod.name, destination.name),
        hosts,
      );
      expect(after, message).not.toBeNull();
      const named = after.filter((host) => plan.nodes.some(({ name }) => name === host.name));
      expect(fitsOn(named, gang), message).toBe(true);
      const moved = hosts
        .flatMap(({ pods }) => pods)
        .filter(({ name }) => plan.moves.some(({ pod }) => pod.name === name));
      expect(plan.movedCards).toBe(moved.reduce((sum, pod) => sum + cardsOf(pod), 0));
      plans++;
      cheapest += Number(plan.movedCards === fewest);
    }
    expect(plans).toBeGreaterThan(RUNS / 2);
    expect(cheapest / plans).toBeGreaterThanOrEqual(0.9);
  },
);

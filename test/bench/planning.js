// A generated fleet in this process, for the benchmarks that call the planner itself.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { systemClock as clock } from '../../dist/base/clock.js';
import { NODES } from '../../dist/features/cards/kinds/nodes.js';
import { PODS } from '../../dist/features/cards/kinds/pods.js';
import { DEFAULT_SETTINGS } from '../../dist/features/cards/providers/provider.js';
import { CardView } from '../../dist/features/cards/view.js';
import { Planner } from '../../dist/features/planning/planner.js';
import { FEATURES, KINDS } from '../../dist/features/registry.js';
import { MemoryCluster } from '../../dist/offline/memory-cluster.js';
import { Budget } from '../../dist/query/budget.js';
import { ANYONE } from '../../dist/query/caller.js';
import { DEFAULT_OPERATION_LIMITS } from '../../dist/query/limits.js';
import { ChangeLog } from '../../dist/store/change-log.js';
import { startFleet } from '../../dist/store/fleet.js';
import { trim } from '../../dist/store/shape.js';
import { times } from './fleet.js';
import { seededRandom } from './random.js';

/** Before each case: what 200 changes a second come to between three polls a second. */
const CHANGES = 68;

/** Unlike the time on the clock, this leaves out other programs, and includes the collector's threads. */
export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Its one cluster is called `bench`. */
export async function startPlanning(generated) {
  const api = new MemoryCluster(clock, 'v1.34.3');
  const pods = times(generated.pods, (i) => trim(generated.podAt(i), PODS.shape));
  for (let i = 0; i < generated.nodes; i++) api.put(NODES, trim(generated.nodeAt(i), NODES.shape));
  for (const pod of pods) api.put(PODS, pod);
  const fleet = startFleet([{ name: 'bench', api }], {
    kinds: KINDS,
    derivations: FEATURES.flatMap(({ derivations = [] }) => derivations),
    onInternalError: console.error,
    settings: DEFAULT_SETTINGS,
    log: new ChangeLog(clock, 'bench', 1000),
    clock,
    random: Math.random,
    onStateChange() {},
    onNotice() {},
  });
  await fleet.settled;
  const random = seededRandom(1);
  let gone = [];
  async function churn() {
    for (const pod of gone) api.put(PODS, pod);
    gone = times(CHANGES / 2, () => pods[Math.floor(random() * generated.placed)]);
    for (const pod of gone) api.delete(PODS, pod);
    await nextTurn();
  }
  function operation(cost = DEFAULT_OPERATION_LIMITS.cost) {
    const budget = new Budget(cost);
    return { budget, planner: new Planner(fleet, new CardView(fleet, budget, ANYONE.callerFor()), budget) };
  }
  return { fleet, churn, operation };
}

/** All that the resolvers ask of a fit for copies, ten candidates with their cards, and why not elsewhere. */
export function readFit(answer, budget) {
  for (const candidate of budget.run(answer.candidates(10))) candidate.devices();
  for (const obstacle of answer.obstacles()) obstacle.nodes(5);
  return budget.run(answer.copies());
}

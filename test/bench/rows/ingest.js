import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { startFloor, startGpugraph, startStock } from '../contenders.js';
import { ask, costOf, interleaved, warmed } from '../measure.js';

const TOTALS =
  '{ capacity { nodes cards allocatedCards } pods(filter: { gpuOnly: false }) { totalCount } clusters { state problems { message } } }';
let stamps = 0;

async function checkedTotals(gpugraph, { nodes, cards, pods }) {
  const totals = await ask(gpugraph, TOTALS);
  assert.deepEqual(totals, {
    capacity: { ...totals.capacity, nodes, cards },
    pods: { totalCount: pods },
    clusters: [{ state: 'LIVE', problems: [] }],
  });
  return totals;
}

/** From spawn to ready, in time and in the CPU time of all threads, and the peak of resident memory by then. */
export function startUp(fleet, { rounds, withStock }) {
  const once = (begin, check) => async () => {
    const running = await begin(fleet);
    const cpuSeconds = await running.call('cpuSeconds');
    await check?.(running, fleet);
    const figures = { seconds: running.readySeconds, cpuSeconds, peakMiB: await running.call('peakMiB') };
    await running.stop();
    return figures;
  };
  return interleaved(rounds, {
    floor: once(startFloor),
    gpugraph: once(startGpugraph, checkedTotals),
    ...(withStock && { stock: once(startStock) }),
  });
}

/** Has the server play some events, and resolves once the client has applied the last. */
export async function play(fleet, contender, events, isFloor) {
  const stamp = `stamp-${++stamps}`;
  await Promise.all([isFloor && contender.call('hasSeen', stamp), fleet.call(events, contender.client, stamp)]);
  const query = `{ pod(uid: "${fleet.markerUid}") { label(key: "stamp") } }`;
  while (!isFloor && (await ask(contender, query)).pod?.label !== stamp) await delay(5);
}

export async function watchEvents(fleet, { floor, gpugraph }, { rounds }) {
  const before = await checkedTotals(gpugraph, fleet);
  const churn = (contender) => () =>
    costOf([contender], fleet.churnEvents, () => play(fleet, contender, 'churn', contender === floor));
  const figures = await warmed(rounds, { floor: churn(floor), gpugraph: churn(gpugraph) });
  assert.deepEqual(await checkedTotals(gpugraph, fleet), before);
  return figures;
}

export function relistStalls(fleet, { floor, gpugraph }, { rounds }) {
  const relist = (contender) => async () => {
    await play(fleet, contender, 'crash', contender === floor);
    await contender.call('watchStalls');
    await fleet.call('expire', contender.client);
    return { ms: await contender.call('longestStallMs') };
  };
  return interleaved(rounds, { floor: relist(floor), gpugraph: relist(gpugraph) });
}

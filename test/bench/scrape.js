// For how long a scrape of the metrics holds the thread.
// Usage: npm run bench:scrape -- [--nodes 5000] [--jobs 20000] [--queues 500] [--rounds 9]
import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Registry } from 'prom-client';
import { registerAllocationMetrics } from '../../dist/app/allocation-metrics.js';
import { registerFleetMetrics } from '../../dist/app/fleet-metrics.js';
import { registerGauges } from '../../dist/app/gauges/register.js';
import { busyFleet } from './busy-fleet.js';
import { table, whole } from './busy-gateway.js';
import { parsed, startEngine } from './engine.js';
import { withJobs } from './job-fleet.js';
import { warmed } from './measure.js';
import { cpuMs } from './planning.js';

const defaults = { nodes: '5000', jobs: '20000', queues: '500', rounds: '9' };
const { values } = parseArgs({
  options: Object.fromEntries(Object.entries(defaults).map(([name, it]) => [name, { type: 'string', default: it }])),
});
const [nodes, jobs, queues, rounds] = Object.keys(defaults).map((name) => Number(values[name]));

const generated = withJobs(busyFleet({ nodes, allocator: 'operator' }), { jobs, queues });
const { fleet, writerOf, ask, stop } = await startEngine(generated);
const [gauges, everything] = [new Registry(), new Registry()];
registerGauges(fleet, gauges);
registerGauges(fleet, everything);
registerFleetMetrics(fleet, everything);
registerAllocationMetrics(fleet, {}, everything, () => ({ measured: 1, used: 0.5 }));

let changes = 0;
async function costOf(registry) {
  async function run() {
    // Every queue changes between two scrapes, so that all have to be worked out again.
    for (let i = 0; i < queues; i++)
      writerOf('clusterqueues').put(parsed(generated.others.clusterqueues.changeAt(changes++)));
    await nextTurn();
    const began = cpuMs();
    let [text, longest] = [null, 0];
    void registry.metrics().then((it) => (text = it));
    for (let turnBegan = began; text === null; turnBegan = cpuMs()) {
      await nextTurn();
      longest = Math.max(longest, cpuMs() - turnBegan);
    }
    return { ms: cpuMs() - began, longest, series: text.match(/^gpugraph_/gm).length };
  }
  const { ms, longest, series } = (await warmed(rounds, { run })).run;
  return [ms.toFixed(1), whole(series), longest.toFixed(1)];
}

const rows = [];
async function measure(when) {
  rows.push([`Capacity, demand, queues and issues, ${when}`, ...(await costOf(gauges))]);
  rows.push([`All of the clusters' metrics, ${when}`, ...(await costOf(everything))]);
}

await measure('as usual');
for (let i = 0; i < nodes; i++) {
  const node = parsed(generated.nodeAt(i));
  node.status.conditions = [{ type: 'Ready', status: 'Unknown' }];
  writerOf('nodes').put(node);
}
await fleet.cluster('bench').store.queue.drained;
assert.ok((await ask('{ healthIssues { totalCount } }')).healthIssues.totalCount >= nodes);
await measure('with every node down');
await stop();

console.log(`${nodes} nodes, ${jobs} Jobs, ${queues} ClusterQueues.\n`);
console.log(table([['A scrape', 'CPU, ms', 'Series', 'Longest turn, ms'], ...rows]));

// How long the overview's charts take on a real Prometheus, with the recording rules and without them.
// Usage: npm run bench:history -- [--nodes 5000] [--rounds 3]
//
// Each node has eight cards, which dcgm-exporter and two replicas of the gateway report every 30 s for an hour. The hour is
// over before the run, so the gateway's background reads find nothing.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { table, whole } from './busy-gateway.js';
import { nodeName, times } from './fleet.js';
import { medianAnswer, rulesIn, startGateway, startPrometheus, store, targetOf, timed } from './real-prometheus.js';
import { support } from './test-support.js';

const { values } = parseArgs({
  options: { nodes: { type: 'string', default: '5000' }, rounds: { type: 'string', default: '3' } },
});
const [nodeCount, rounds] = [Number(values.nodes), Number(values.rounds)];

const [MINUTE, HOUR] = [60_000, 3_600_000];
const FROM = (Math.floor(Date.now() / HOUR) - 3) * HOUR;
/** The chart's oldest stretch can begin this long before the chart. */
const LEAD_MS = 8 * MINUTE;
/** By metric, what the names of its rules have in them. */
const METRICS = { UTILIZATION_PERCENT: 'utilization_percent', ALLOCATED_CARDS: 'allocated_cards' };

const cards = { 'nvidia.com/gpu': '8' };
const nodes = times(nodeCount, (n) => ({ metadata: { name: nodeName(n) }, status: { capacity: cards } }));
const { dcgmCards, dcgmSamples } = await support('servers/dcgm.ts');

function* scrapes() {
  const instants = times((HOUR + LEAD_MS) / 30_000 + 1, (n) => FROM - LEAD_MS + n * 30_000);
  // A value lasts a minute, as a rule's does, so that both ways give one chart.
  const varying = (seed, most) => instants.map((at) => [at, (seed + 7 * Math.floor(at / MINUTE)) % (most + 1)]);
  for (const [n, node] of nodes.entries()) {
    const exported = dcgmSamples(dcgmCards([node])).filter(({ name }) => name === 'DCGM_FI_DEV_GPU_UTIL');
    yield* exported.map(({ name, labels }, card) => ({ name, labels, samples: varying(8 * n + card, 100) }));
    for (const replica of [0, 1]) {
      const labels = { ...targetOf(replica), gpu_node: node.metadata.name, gpu_vendor: 'NVIDIA', gpu_model: 'H100' };
      yield { name: 'gpugraph_node_allocated_cards', labels, samples: varying(n, 8) };
    }
  }
  for (const replica of [0, 1])
    yield { name: 'gpugraph_allocation_known', labels: targetOf(replica), samples: instants.map((at) => [at, 1]) };
}

/** Runs a metric's rules at each minute, as a ruler would, and stores what they give. */
async function record(prometheus, metric) {
  const rules = rulesIn('history').filter(({ record }) => record.includes(METRICS[metric]));
  const recorded = new Map();
  for (let at = FROM; at <= FROM + HOUR; at += MINUTE) {
    for (const { record: name, labels: own, expr } of rules) {
      for (const { labels, value } of await prometheus.query(expr, at)) {
        const series = { name, labels: { ...labels, ...own } };
        const key = JSON.stringify(series);
        if (!recorded.has(key)) recorded.set(key, { ...series, samples: [] });
        recorded.get(key).samples.push([at, value]);
      }
    }
  }
  await store(prometheus, recorded.values());
}

const prometheus = await startPrometheus();
let engine;
try {
  await store(prometheus, scrapes());
  engine = await startGateway(prometheus.url, nodes);
  const [from, to] = [FROM, FROM + HOUR].map((at) => new Date(at).toISOString());
  const rows = [];
  for (const metric of Object.keys(METRICS)) {
    const query = `{ chart: capacityHistory(metric: ${metric}, range: { from: "${from}", to: "${to}" }) { value } }`;
    const raw = await medianAnswer(engine, query, rounds);
    const rules = await timed(() => record(prometheus, metric));
    const ruled = await medianAnswer(engine, query, rounds);
    assert.equal(raw.data.chart.filter(({ value }) => value !== null).length, 121);
    assert.deepEqual(ruled.data, raw.data);
    const ratio = `${(raw.ms / ruled.ms).toFixed(1)}×`;
    rows.push([metric, whole(raw.ms), whole(ruled.ms), ratio, whole(rules.ms / (HOUR / MINUTE + 1))]);
  }
  console.log(`An hour in 121 steps, over ${whole(8 * nodeCount)} cards.\n`);
  console.log(table([['Chart', 'Without rules, ms', 'With them, ms', 'Ratio', 'The rules, ms a minute'], ...rows]));
} finally {
  await engine?.stop();
  await prometheus.stop();
}

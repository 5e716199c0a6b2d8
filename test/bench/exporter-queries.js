// What the queries for cards' errors and for idle jobs cost a real Prometheus. Every card is held by a job of 4, and has
// dcgm-exporter's default series for 70 minutes. One in ten has an old XID 43, and one in a hundred old remapped rows.
// Usage: npm run bench:exporter-queries -- [--nodes 5000] [--sick 20]
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startEngine } from '../../dist/app/engine.js';
import { runOn } from '../../dist/app/run-operation.js';
import { times } from './fleet.js';
import { requireProgram, support } from './test-support.js';

const { values } = parseArgs({
  options: { nodes: { type: 'string', default: '5000' }, sick: { type: 'string', default: '20' } },
});
const [nodeCount, sick] = [Number(values.nodes), Number(values.sick)];
const [MINUTE, SCRAPE_MS, NODES_PER_WRITE] = [60_000, 30_000, 50];
/** Loading takes a while, so the samples go on into the future. */
const [START, FUTURE_MS] = [Date.now(), 20 * MINUTE];
const INSTANTS = times((70 * MINUTE + FUTURE_MS) / SCRAPE_MS, (n) => START - 70 * MINUTE + n * SCRAPE_MS);
const isIdle = (n) => n % 10 === 0;

function seriesOf(n) {
  return times(8, (gpu) => {
    const labels = {
      ...{ UUID: `GPU-${n}-${gpu}`, gpu: `${gpu}`, Hostname: `node-${n}`, instance: `node-${n}:9400` },
      ...{ namespace: 'gpu-operator', pod: `dcgm-${n}`, container: 'dcgm' },
      ...{ exported_namespace: 'default', exported_pod: `job-${n}-${gpu >> 2}`, exported_container: 'main' },
    };
    const card = 8 * n + gpu;
    return Object.entries({
      GPU_UTIL: () => (isIdle(n) ? 0 : 80),
      FB_USED: () => 40_000,
      XID_ERRORS: (at) => (n < sick && gpu === 0 && at > START - MINUTE ? 79 : card % 10 === 5 ? 43 : 0),
      ROW_REMAP_FAILURE: () => 0,
      UNCORRECTABLE_REMAPPED_ROWS: () => Number(card % 100 === 1),
      PCIE_REPLAY_COUNTER: () => card % 7,
    }).map(([name, value]) => ({
      name: `DCGM_FI_DEV_${name}`,
      labels,
      samples: INSTANTS.map((at) => [at, value(at)]),
    }));
  }).flat();
}

function objectsOf(n, { node, pod, container }) {
  const metadata = { creationTimestamp: new Date(START - 180 * MINUTE).toISOString() };
  const containers = [container('main', { 'nvidia.com/gpu': '4' })];
  return [
    node(`node-${n}`, { resources: { 'nvidia.com/gpu': '8' } }),
    ...times(2, (job) => pod(`job-${n}-${job}`, { on: `node-${n}`, metadata, containers })),
  ];
}

function titleOf(query, path) {
  if (query.includes('vector(time())')) return 'Errors: finding faults';
  if (query.includes('"exported"')) return 'Errors: finding warnings';
  if (query.includes('"stopped"')) return `Errors: stopped cards${query.includes('offset 1d') ? ', at the start' : ''}`;
  if (query.includes('"pulse"')) return `Errors: the suspects' ${path.endsWith('range') ? 'past' : 'present'}`;
  return query.includes('[3600s') ? 'Idle jobs' : query.includes('timestamp(') ? 'Names' : 'Driver versions';
}

/** Passes queries on one at a time, so that each is timed alone. */
async function startTimer(upstream, rows) {
  let queue = Promise.resolve();
  const server = createServer((request, response) => {
    queue = queue.then(async () => {
      const [body, began] = [new URLSearchParams(await text(request)), performance.now()];
      const answer = await (await fetch(upstream + request.url, { method: 'POST', body })).text();
      const ms = Math.round(performance.now() - began);
      rows.push({ query: titleOf(body.get('query'), request.url), ms, series: answer.split('"metric":').length - 1 });
      response.end(answer);
    });
    // A query can still be waiting when Prometheus is stopped. Before then, the gateway reports the failure.
    queue = queue.catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

await requireProgram('setup/find-prometheus.ts', 'prometheus');
const [{ startPrometheus }, objects] = [await support('servers/prometheus.ts'), await support('objects/objects.ts')];
const [folder, rows] = [mkdtempSync(join(tmpdir(), 'gpugraph-queries-')), []];
const prometheus = await startPrometheus();
const timer = await startTimer(prometheus.url, rows);
let engine;
try {
  const all = times(nodeCount, (n) => n);
  for (let from = 0; from < nodeCount; from += NODES_PER_WRITE)
    await prometheus.write(all.slice(from, from + NODES_PER_WRITE).flatMap(seriesOf));
  const snapshot = join(folder, 'cluster.json');
  writeFileSync(snapshot, JSON.stringify({ kind: 'List', items: all.flatMap((n) => objectsOf(n, objects)) }));
  engine = await startEngine(
    { snapshots: [snapshot], prometheus: { url: `http://127.0.0.1:${timer.address().port}`, timeoutMs: 600_000 } },
    { onStateChange() {}, onNotice: console.error, onInternalError: console.error },
  );
  const ask = async (query) => {
    for await (const { result } of runOn(engine, { query })) return result.data ?? assert.fail(JSON.stringify(result));
  };
  assert.equal((await ask('{ healthIssues { totalCount } }')).healthIssues.totalCount, Math.min(sick, nodeCount));
  for (const query of ['Idle jobs: the whole operation', 'Idle jobs: again, from the cache']) {
    const began = performance.now();
    const { idleJobs } = await ask('{ idleJobs(first: 1000) { job { name } } }');
    rows.push({ query, ms: Math.round(performance.now() - began) });
    assert.equal(idleJobs.length, Math.min(1_000, 2 * all.filter(isIdle).length));
  }
  const refreshes = () => rows.filter(({ query }) => query.endsWith(sick > 0 ? 'present' : 'faults')).length;
  while (refreshes() < 2 || !rows.some(({ query }) => query.endsWith('stopped cards'))) await delay(500);
  console.table(rows);
} finally {
  await engine?.stop();
  timer.close().closeAllConnections();
  await prometheus.stop();
  rmSync(folder, { recursive: true });
}
process.exit();

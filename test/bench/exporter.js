// What naming cards from dcgm-exporter costs a gateway, against JSON.parse of the same answer. Prometheus is played by
// another process, on loopback. Every card is held, by pods of 4, 2, 1 and 1 cards on each node.
// Usage: npm run build:server && node --expose-gc test/bench/exporter.js [NODES]
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { connectionOf } from '../../dist/app/prometheus-settings.js';
import { recordsOf, sinkOf } from '../../dist/app/telemetry.js';
import { ChangeLog } from '../../dist/store/change-log.js';
import { startFleet } from '../../dist/store/fleet.js';
import { systemClock } from '../../dist/base/clock.js';
import { NODES, PODS } from '../../dist/kube/cluster-api.js';
import { MemoryCluster } from '../../dist/offline/memory-cluster.js';
import { DEFAULT_SETTINGS } from '../../dist/features/cards/providers/provider.js';
import { CardReader, PrometheusClient } from '../../dist/features/telemetry/prometheus/index.js';
import { contentsOf } from '../../dist/features/cards/derive/cluster-index.js';
import { cards as feature } from '../../dist/features/cards/index.js';

const NODE_COUNT = Number(process.argv[2] ?? 5_000);
const POD_OF_CARD = [0, 0, 0, 0, 1, 1, 2, 3];
const ROUNDS = 7;
const GPU = 'nvidia.com/gpu';

const nodeNames = Array.from({ length: NODE_COUNT }, (_, n) => `ip-10-0-${n >> 8}-${n & 255}.ec2.internal`);
const podName = (n, pod) => `train-${n}-7d9f8c6b5-${pod}`;
const uuidOf = (text) =>
  createHash('md5')
    .update(text)
    .digest('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

/** With `swapped`, the last two pods of every hundredth node have each other's cards. Series come in no useful order. */
function answer(swapped) {
  const now = Date.now() / 1000;
  const result = nodeNames.flatMap((Hostname, n) =>
    POD_OF_CARD.map((pod, gpu) => ({
      metric: {
        Hostname,
        UUID: `GPU-${uuidOf(`${Hostname}/${gpu}`)}`,
        container: 'nvidia-dcgm-exporter',
        device: `nvidia${gpu}`,
        exported_container: 'main',
        exported_namespace: `team-${n % 50}`,
        exported_pod: podName(n, swapped && n % 100 === 0 && pod >= 2 ? 5 - pod : pod),
        gpu: String(gpu),
        namespace: 'gpu-operator',
        pod: `nvidia-dcgm-exporter-${n}`,
      },
      value: [now, String(now - (n % 15))],
    })),
  );
  result.sort((a, b) => (a.metric.UUID < b.metric.UUID ? -1 : 1));
  return JSON.stringify({ status: 'success', data: { resultType: 'vector', result } });
}

function playPrometheus() {
  const answers = { '/': answer(false), '/swapped': answer(true) };
  let [shown, queries] = ['/', 0];
  const server = createServer((request, response) => {
    if (request.method === 'POST') queries++;
    else shown = request.url;
    request
      .resume()
      .on('end', () => response.writeHead(200, { queries }).end(request.method === 'HEAD' ? '' : answers[shown]));
  });
  server.listen(0, '127.0.0.1', () => process.send(server.address().port));
  process.on('disconnect', () => process.exit());
}

async function startCluster() {
  const api = new MemoryCluster(systemClock, 'v1.34.3');
  const capacity = { cpu: '192', memory: '2Ti', pods: '110', [GPU]: '8' };
  const labels = { [`${GPU}.count`]: '8', [`${GPU}.product`]: 'NVIDIA-H100-80GB-HBM3', [`${GPU}.memory`]: '81559' };
  nodeNames.forEach((nodeName, n) => {
    const status = { capacity, allocatable: capacity, conditions: [{ type: 'Ready', status: 'True' }] };
    api.put(NODES, { metadata: { name: nodeName, uid: uuidOf(nodeName), labels }, spec: {}, status });
    for (const pod of new Set(POD_OF_CARD)) {
      const limits = { [GPU]: String(POD_OF_CARD.filter((other) => other === pod).length) };
      api.put(PODS, {
        metadata: { name: podName(n, pod), namespace: `team-${n % 50}`, uid: uuidOf(podName(n, pod)) },
        spec: { nodeName, containers: [{ name: 'main', resources: { limits } }] },
        status: { phase: 'Running' },
      });
    }
  });
  const fleet = startFleet([{ name: 'bench', api }], {
    ...feature,
    onInternalError: console.error,
    settings: DEFAULT_SETTINGS,
    log: new ChangeLog(systemClock, 'bench', 20_000),
    clock: systemClock,
    random: Math.random,
    onStateChange() {},
    onNotice() {},
  });
  await fleet.settled;
  return fleet;
}

/** Unlike the time on the clock, this leaves out other programs, and includes the collector's threads. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function heapMiB() {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** A stall is the time between two turns of the event loop, or the CPU time in between where that is less. */
async function measure(run) {
  globalThis.gc();
  const began = cpuMs();
  let [stallMs, last] = [0, [performance.now(), began]];
  const turn = () => {
    const now = [performance.now(), cpuMs()];
    stallMs = Math.max(stallMs, Math.min(now[0] - last[0], now[1] - last[1]));
    last = now;
  };
  const timer = setInterval(turn, 1);
  await run();
  turn();
  clearInterval(timer);
  return { cpuMs: cpuMs() - began, stallMs };
}

async function playGateway() {
  const prometheus = fork(process.argv[1], process.argv.slice(2));
  const [[port], fleet] = await Promise.all([once(prometheus, 'message'), startCluster()]);
  const url = `http://127.0.0.1:${port}`;
  /** Resolves to the number of queries so far. */
  const show = async (path) => Number((await fetch(url + path, { method: 'HEAD' })).headers.get('queries'));
  const client = new PrometheusClient(await connectionOf({ url, timeoutMs: 600_000 }), systemClock, assert.fail);
  const cluster = fleet.cluster('bench');
  const options = { client, matchers: {}, records: recordsOf(cluster), sink: sinkOf(cluster), clock: systemClock };
  const reader = new CardReader(options);

  async function refresh(path) {
    const [asked, before] = [await show(path), new Set(contentsOf(cluster).nodesByName.values())];
    const cost = await measure(() => reader.refresh());
    assert.deepEqual(cluster.problems, []);
    const derived = [...contentsOf(cluster).nodesByName.values()].filter((node) => !before.has(node)).length;
    return { ...cost, queries: (await show(path)) - asked, derived };
  }

  try {
    await show('/');
    const heapBefore = heapMiB();
    const rounds = {
      'first refresh': [await refresh('/')],
      unchanged: [],
      '1% of nodes changed': [],
      'JSON.parse': [],
    };
    await nextTurn();
    const heapAfter = heapMiB();
    const devices = [...contentsOf(cluster).nodesByName.values()].flatMap((node) => node.devices);
    assert.equal(devices.filter(({ card, holds }) => card.uuid && holds?.length === 1).length, 8 * NODE_COUNT);

    // The cases take turns, so that they meet the same machine.
    const text = await (await fetch(url)).text();
    for (let round = 0; round < ROUNDS; round++) {
      const path = round % 2 === 0 ? '/swapped' : '/';
      rounds['1% of nodes changed'].push(await refresh(path));
      rounds.unchanged.push(await refresh(path));
      rounds['JSON.parse'].push(await measure(() => JSON.parse(text)));
    }
    assert.ok(rounds.unchanged.every(({ derived }) => derived === 0));

    const median = (runs) => runs.map((run) => run.cpuMs).sort((a, b) => a - b)[runs.length >> 1];
    const row = (runs) => ({
      cpuMs: Math.round(median(runs)),
      ratio: Number((median(runs) / median(rounds['JSON.parse'])).toFixed(1)),
      longestStallMs: Math.round(Math.max(...runs.map(({ stallMs }) => stallMs))),
      ...(runs[0].queries && { queries: runs[0].queries, nodesDerived: runs[0].derived }),
    });
    console.log(
      `${devices.length} cards on ${NODE_COUNT} nodes, in an answer of ${(text.length / 2 ** 20).toFixed(1)} MiB`,
    );
    console.table(Object.fromEntries(Object.entries(rounds).map(([name, runs]) => [name, row(runs)])));
    console.log(`Heap: ${Math.round(heapBefore)} MiB with placeholders, and ${Math.round(heapAfter)} MiB with names`);
  } finally {
    reader.stop();
    prometheus.disconnect();
    await Promise.all([client.stop(), fleet.stop()]);
  }
}

if (process.send) playPrometheus();
else await playGateway();

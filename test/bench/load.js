// Start to ready, and peak memory, against the floor. Usage: npm run bench:load [-- NODES]
import assert from 'node:assert/strict';
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { PODS_PER_NODE } from './fleet.js';

const nodes = Number(process.argv[2] ?? 5000);
const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const REPORT_PEAK = `data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

/** Runs a script. The time is until `ready` resolves; the memory is the peak over its whole life. */
async function measure(args, ready, check = async () => {}) {
  const start = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_PEAK, ...args], {
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    timeout: 300_000,
  });
  const peak = text(child.stdio[3]);
  let seconds;
  try {
    const handle = await ready(child);
    seconds = (performance.now() - start) / 1000;
    await check(handle);
  } finally {
    child.kill();
  }
  return { seconds: Number(seconds.toFixed(1)), peakMiB: Math.round(Number(await peak) / 1024) };
}

async function gatewayReady(child) {
  const [line] = await once(createInterface(child.stdout), 'line');
  const [, url] = /(http\S+)\/graphiql/.exec(line);
  while (!(await fetch(`${url}/readyz`)).ok) await delay(50);
  return url;
}

async function checkAnswers(url) {
  const query =
    '{ capacity { nodes cards allocatedCards } pods(filter: { gpuOnly: false }) { totalCount } clusters { problems { message } } }';
  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ query }),
  });
  assert.deepEqual((await response.json()).data, {
    capacity: { nodes, cards: nodes * 8, allocatedCards: nodes * 4 },
    pods: { totalCount: nodes * PODS_PER_NODE },
    clusters: [{ problems: [] }],
  });
}

const fleet = fork(pathOf('fleet-server.js'), [String(nodes)]);
const folder = mkdtempSync(join(tmpdir(), 'gpugraph-bench-'));
try {
  const [{ port, podBytes }] = await once(fleet, 'message');
  const server = `http://127.0.0.1:${port}`;
  const kubeconfig = join(folder, 'kubeconfig');
  writeFileSync(
    kubeconfig,
    JSON.stringify({
      clusters: [{ name: 'c', cluster: { server } }],
      contexts: [{ name: 'bench', context: { cluster: 'c' } }],
    }),
  );

  const floor = await measure([pathOf('floor.js'), server], (child) => once(child, 'exit'));
  const serve = ['serve', '--kubeconfig', kubeconfig, '--port', '0', '--log-level', 'error'];
  const gpugraph = await measure([pathOf('../../dist/cli/main.js'), ...serve], gatewayReady, checkAnswers);

  console.log(
    `${nodes} nodes and ${nodes * PODS_PER_NODE} pods of ${(podBytes / 1000).toFixed(1)} kB, on Node ${process.version}`,
  );
  console.table({ floor, gpugraph });
  console.log(`Start to ready: ${(gpugraph.seconds / floor.seconds).toFixed(2)} times the floor`);
} finally {
  fleet.kill();
  rmSync(folder, { recursive: true });
}

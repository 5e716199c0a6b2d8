// The graph in this process, with telemetry wired as the command wires it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { configSchema } from '../../src/app/config-schema.js';
import { prepareTelemetry } from '../../src/app/telemetry.js';
import { memoryCluster, startGraph } from './graph.js';
import { ManualClock } from './manual-clock.js';
import type { Series } from './servers/prometheus.js';
import { callerWith } from './rights.js';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const MIB = 2 ** 20;
/** The real time, since Prometheus has a clock of its own, on a whole minute. */
export const NOW = Math.floor(Date.now() / MINUTE) * MINUTE;

export const iso = (at: number) => new Date(at).toISOString().replace('.000Z', 'Z');

/** By default a sample each minute, from two hours ago until a slow test run has ended. `value` can depend on the minutes before now. */
export function series(
  name,
  labels,
  value,
  { from = NOW - 2 * HOUR, to = NOW + 8 * MINUTE, every = MINUTE } = {},
): Series {
  const samples = [];
  for (let at = from; at <= to; at += every) {
    const sample = typeof value === 'function' ? value((NOW - at) / MINUTE) : value;
    if (sample !== null) samples.push([at, sample]);
  }
  return { name, labels, samples };
}

/** `clusters` maps names to objects. A list is the one cluster `test`. It `waits` for the exporters' first read. */
export async function startTelemetry(
  clusters: object[] | Record<string, object[]>,
  settings: object,
  { waits = true, ...options } = {},
) {
  const clock = new ManualClock();
  await clock.advance(NOW - clock.now());
  const memory = Object.entries(Array.isArray(clusters) ? { test: clusters } : clusters).map(([name, objects]) => ({
    name,
    ...memoryCluster(objects, clock),
  }));
  const sources = memory.map(({ name, api }) => ({ name, api }));
  const attach = await prepareTelemetry(configSchema.parse(settings), sources);
  const warnings = [];
  const telemetry = (parts) => attach({ ...parts, sources, onNotice: (_, message) => warnings.push(message) });
  const graph = await startGraph([], { clock, sources, telemetry, ...options });
  if (waits) await graph.telemetry.settled;
  return { ...graph, put: memory[0].put, delete: memory[0].delete, warnings };
}

/** A caller who may list pods in these namespaces only. */
export function tenant(namespaces: string[], { seesNodes = false, coversEveryNamespace = true } = {}) {
  return callerWith({
    user: 'tenant',
    namespaces,
    seesNodes,
    coversEveryNamespace: () => coversEveryNamespace,
    patchesNodes: false,
  });
}

/** Records what is asked, and passes it on to `upstream` until `answer` is set. It ends with the test. */
export async function startFront(upstream?: string) {
  const front = { url: '', requests: [], answer: undefined };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    front.requests.push({ path: request.url, headers: request.headers, query: new URLSearchParams(body).get('query') });
    if (front.answer) return front.answer(response);
    const passed = await fetch(upstream + request.url, { method: 'POST', body: new URLSearchParams(body) });
    response.writeHead(passed.status).end(await passed.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  front.url = `http://127.0.0.1:${server.address().port}`;
  return front;
}

// A real Prometheus with a large past, and a gateway in this process that reads it.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { startEngine } from '../../dist/app/engine.js';
import { runOn } from '../../dist/app/run-operation.js';
import { percentile } from './measure.js';
import { requireProgram, support } from './test-support.js';

await requireProgram('setup/find-prometheus.ts', 'prometheus');
export const { startPrometheus } = await support('servers/prometheus.ts');

const SAMPLES_PER_WRITE = 500_000;

/** The labels of one of the gateway's replicas. */
export const targetOf = (replica) => ({
  cluster: 'snapshot',
  gpu_cluster: 'snapshot',
  gpu_cluster_uid: 'bench',
  job: 'gpugraph-metrics',
  instance: `10.0.0.${replica}:9464`,
});

/** The rules of the first group in one of the chart's files. */
export function rulesIn(name) {
  const file = new URL(`../../deploy/helm/gpugraph/monitoring/${name}.rules.yaml`, import.meta.url);
  return load(readFileSync(file, 'utf8')).groups[0].rules;
}

export async function store(prometheus, all) {
  let [batch, size] = [[], 0];
  for (const series of all) {
    batch.push(series);
    if ((size += series.samples.length + 30) < SAMPLES_PER_WRITE) continue;
    await prometheus.write(batch);
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) await prometheus.write(batch);
}

export async function timed(work) {
  const start = performance.now();
  return { result: await work(), ms: performance.now() - start };
}

/** Its one cluster has the UID of `targetOf`. Nothing is cached, and the timeout is raised so that a slow answer is measured. */
export async function startGateway(url, nodes) {
  const folder = mkdtempSync(join(tmpdir(), 'gpugraph-bench-'));
  const items = [
    { kind: 'Namespace', metadata: { name: 'kube-system', uid: 'bench' } },
    ...nodes.map((node) => ({ ...node, kind: 'Node', metadata: { uid: node.metadata.name, ...node.metadata } })),
  ].map((item) => ({ apiVersion: 'v1', ...item }));
  writeFileSync(join(folder, 'cluster.json'), JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  const config = {
    snapshots: [join(folder, 'cluster.json')],
    teamLabel: 'team',
    prometheus: { url, cacheMs: 0, timeoutMs: 600_000 },
  };
  const listener = { onStateChange() {}, onNotice() {}, onInternalError: console.error };
  return startEngine(config, listener).finally(() => rmSync(folder, { recursive: true }));
}

/** A query's data, and the median time that it takes. */
export async function medianAnswer(engine, query, rounds) {
  const ask = async () => {
    for await (const { result } of runOn(engine, { query })) return result;
  };
  const runs = [];
  for (let round = 0; round < rounds; round++) runs.push(await timed(ask));
  const { data, errors } = runs[0].result;
  assert.equal(errors, undefined);
  const times = runs.map(({ ms }) => ms);
  return { data, ms: percentile(times, 0.5) };
}

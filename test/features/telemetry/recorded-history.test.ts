// The chart's history.rules.yaml is written from the gateway's own queries. After changing one, run this file with `-u`.
import { readFileSync } from 'node:fs';
import { dump, load } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { EXPORTERS } from '../../../src/features/telemetry/prometheus/exporters.js';
import { VendorQueries } from '../../../src/features/telemetry/prometheus/queries.js';
import * as recorded from '../../../src/features/telemetry/prometheus/recorded-totals.js';
import { node } from '../../support/objects/objects.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { HOUR, iso, MINUTE, NOW, series, startFront, startTelemetry } from '../../support/telemetry.js';

const FILE = new URL('../../../deploy/helm/gpugraph/monitoring/history.rules.yaml', import.meta.url);
const MEASURES = ['UTILIZATION_PERCENT', 'MEMORY_USED_MIB', 'TEMPERATURE_CELSIUS', 'POWER_WATTS'];

it("the rules are the gateway's own queries, kept apart by cluster", async () => {
  const byCluster = (query) => query.replace(/\b(by|or on) \(/g, '$1 (cluster,');
  const ofExporters = EXPORTERS.flatMap((exporters) =>
    MEASURES.flatMap((measure) =>
      recorded.operatorsFor(measure).map((operator) => ({
        record: recorded.recordedName(measure, operator),
        labels: { gpu_vendor: exporters.vendor },
        expr: `${operator} by (cluster) (${byCluster(new VendorQueries(exporters, {}).eachOnce(measure, null))})`,
      })),
    ),
  );
  const allocations = {
    record: recorded.RECORDED_ALLOCATIONS,
    expr: 'sum without (gpu_node) (gpugraph_node_allocated_cards)',
  };
  const groups = [{ name: 'gpugraph-history', interval: '1m', rules: [allocations, ...ofExporters] }];
  const head =
    "# Totals that spare `capacityHistory` reading every card. Generated from the gateway's queries: do not edit.\n";
  await expect(head + dump({ groups }, { lineWidth: -1 })).toMatchFileSnapshot(FILE.pathname);
});

describe.runIf(hasPrometheus)('a large fleet', () => {
  const wave = (phase) => (ago) => (ago > 50 && ago < 62 ? null : 50 + 40 * Math.sin(phase + ago / 7));
  const cardsOf = (cluster, phase) => {
    const of = (name, labels, value) => series(name, { cluster, site: cluster, ...labels }, value);
    const dcgm = (field, labels, value) => of(`DCGM_FI_${field}`, labels, value);
    const fraction = (at) => (ago) => wave(at)(ago) && wave(at)(ago) / 100;
    return [
      // Clusters have cards of one id here, so that a rule which mixed them would be found out.
      ...['DEV_GPU_UTIL', 'DEV_FB_USED', 'DEV_GPU_TEMP', 'DEV_POWER_USAGE'].flatMap((field) => [
        dcgm(field, { UUID: 'GPU-shared', pod: 'a' }, wave(phase)),
        dcgm(field, { UUID: 'GPU-shared', pod: 'b' }, wave(phase)),
        dcgm(field, { uuid: 'GPU-legacy' }, wave(phase + 1)),
        dcgm(field, { UUID: 'GPU-blank' }, 2147483632),
      ]),
      ...['1g.10gb', '3g.40gb'].map((GPU_I_PROFILE, id) =>
        dcgm('PROF_GR_ENGINE_ACTIVE', { UUID: 'GPU-mig', GPU_I_ID: `${id}`, GPU_I_PROFILE }, fraction(phase + id)),
      ),
      of('hami_host_gpu_utilization_ratio', { device_uuid: 'GPU-shared' }, wave(9)),
      of('hami_host_gpu_utilization_ratio', { device_uuid: 'GPU-hami' }, wave(phase + 2)),
    ];
  };
  // Replica b is there for half of the time, and neither knows the cluster for ten minutes.
  const allocations = ['a', 'b'].flatMap((instance) => {
    const when = (value) => (ago) => ((ago > 20 && ago < 32) || (instance === 'b' && ago > 70) ? null : value(ago));
    const labels = { instance, cluster: 'east', site: 'east', gpu_cluster: 'east' };
    const on = (gpu_node, gpu_model, value) =>
      series('gpugraph_node_allocated_cards', { ...labels, gpu_node, gpu_vendor: 'NVIDIA', gpu_model }, when(value));
    return [
      series(
        'gpugraph_allocation_known',
        labels,
        when(() => 1),
      ),
      on('n0', 'NVIDIA-A100', (ago) => Math.abs(ago) % 8),
      on('n1', 'NVIDIA-A100', () => 3),
      on('n2', 'NVIDIA-L4', () => 1),
    ];
  });
  const RAW = [...cardsOf('east', 0), ...cardsOf('west', 4), ...allocations];
  const FLEET = Array.from({ length: 300 }, (_, i) =>
    node(`n${i}`, { labels: { 'nvidia.com/gpu.product': 'NVIDIA-A100' }, resources: { 'nvidia.com/gpu': '8' } }),
  );
  const servers = {};

  /** What a ruler would have written each minute, with a staleness marker where a series ends. */
  async function evaluate(prometheus, from) {
    const [{ rules }] = load(readFileSync(FILE, 'utf8')).groups;
    const range = { start: `${from / 1000}`, end: `${NOW / 1000}`, step: '60' };
    const results = rules.map(async ({ record, labels, expr }) => {
      const body = new URLSearchParams({ query: expr, ...range });
      const { data } = await (await fetch(`${prometheus.url}/api/v1/query_range`, { method: 'POST', body })).json();
      return data.result.map(({ metric, values }) => ({
        name: record,
        labels: { ...metric, ...labels },
        samples: values.flatMap(([at, value], i) => [
          [at * 1000, Number(value)],
          ...(values[i + 1]?.[0] > at + 60 ? [[at * 1000 + MINUTE, 'stale']] : []),
        ]),
      }));
    });
    return (await Promise.all(results)).flat();
  }

  beforeAll(async () => {
    servers.raw = await startPrometheus({ backfill: RAW });
    const [whole, late] = [await evaluate(servers.raw, NOW - 2 * HOUR), await evaluate(servers.raw, NOW - 45 * MINUTE)];
    const twice = ['0', '1'].flatMap((replica) => whole.map((one) => ({ ...one, labels: { ...one.labels, replica } })));
    servers.recordedOnly = await startPrometheus({ backfill: whole });
    servers.late = await startPrometheus({ backfill: [...RAW, ...late] });
    servers.twice = await startPrometheus({ backfill: [...RAW, ...twice] });
  });
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

  async function chartsFrom(server, { matchers = { cluster: 'east' }, minutes = 120, stepSeconds = 60 } = {}) {
    const front = await startFront(server.url);
    const graph = await startTelemetry({ east: FLEET }, { prometheus: { url: front.url, matchers } });
    const range = `range: { from: "${iso(NOW - minutes * MINUTE)}", stepSeconds: ${stepSeconds} }`;
    const fields = [...MEASURES, 'ALLOCATED_CARDS'].map(
      (it) => `${it}: capacityHistory(metric: ${it}, ${range}) { value }`,
    );
    const a100 = `capacityHistory(metric: ALLOCATED_CARDS, filter: { families: ["A100"] }, ${range}) { value }`;
    const data = await graph.query(`{ ${fields.join(' ')} }`);
    const all = Object.entries(data).map(([name, samples]) => [name, samples.map(({ value }) => value?.toFixed(6))]);
    const rawReads = front.requests.filter(({ query }) => /sum\(.*DCGM_FI_DEV_POWER_USAGE/.test(query)).length;
    const ofFamily = (await graph.query(`{ ${a100} }`)).capacityHistory;
    return { charts: { ...Object.fromEntries(all), ofFamily }, rawReads };
  }

  it('has the same charts from the recorded series alone as from its cards, gaps included', async () => {
    const { charts } = await chartsFrom(servers.raw);
    expect([charts.POWER_WATTS[120], charts.ALLOCATED_CARDS[120], charts.ofFamily[120].value]).toEqual([
      (100 + 40 * Math.sin(1)).toFixed(6),
      '4.000000',
      3,
    ]);
    expect([charts.POWER_WATTS[68], charts.ALLOCATED_CARDS[98]]).toEqual([undefined, undefined]);
    expect((await chartsFrom(servers.recordedOnly)).charts).toEqual(charts);
  });

  it('reads its cards only for the time before the rules were there', async () => {
    const [raw, late] = [await chartsFrom(servers.raw), await chartsFrom(servers.late)];
    expect(late.charts).toEqual(raw.charts);
    expect(raw.rawReads - late.rawReads).toBeOneOf([2, 3]);
    expect((await chartsFrom(servers.late, { minutes: 40, stepSeconds: 20 })).rawReads).toBe(0);
  });

  it.each([
    ['two servers have recorded them', 'twice', { cluster: 'east' }],
    ['the rules drop the label that tells its cluster', 'late', { site: 'east' }],
    ['a matcher asks for the absence of a label', 'late', { cluster: 'east', pod: '' }],
    ['no matcher picks one cluster', 'late', {}],
  ])('reads its cards when %s', async (_, name, matchers) => {
    expect(await chartsFrom(servers[name], { matchers })).toEqual(await chartsFrom(servers.raw, { matchers }));
  });
});

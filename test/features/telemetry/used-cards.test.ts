import { Registry } from 'prom-client';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startMeters } from '../../../src/app/account-metrics.js';
import { registerAllocationMetrics } from '../../../src/app/allocation-metrics.js';
import { container, gpuNode, gpuPod, node, pod } from '../../support/objects/objects.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { series, startFront, startTelemetry } from '../../support/telemetry.js';

const asking = (name, on, limits) => pod(name, { on, uid: name, containers: [container('main', limits)] });
const OBJECTS = [
  node('plain', { resources: { 'nvidia.com/gpu': '4' }, labels: { 'nvidia.com/gpu.product': 'L4' } }),
  asking('whole', 'plain', { 'nvidia.com/gpu': '2' }),
  asking('unseen', 'plain', { 'nvidia.com/gpu': '1' }),
  node('mig', {
    resources: { 'nvidia.com/mig-3g.40gb': '2' },
    labels: {
      'nvidia.com/gpu.product': 'NVIDIA-A100-SXM4-80GB',
      'nvidia.com/gpu.count': '1',
      'nvidia.com/mig.strategy': 'mixed',
    },
  }),
  asking('slice', 'mig', { 'nvidia.com/mig-3g.40gb': '1' }),
  gpuNode('oak', ['GPU-h']),
  gpuPod('share', 'oak', [['GPU-h', 10_000, 10]]),
  gpuPod('greedy', 'oak', [['GPU-h', 10_000, 10]]),
];
const of = (name) => ({ namespace: 'default', pod: name, container: 'main' });
const SERIES = [
  series('DCGM_FI_DEV_GPU_UTIL', { UUID: 'GPU-0', gpu: '0', Hostname: 'plain', ...of('whole') }, 90),
  series('DCGM_FI_DEV_GPU_UTIL', { UUID: 'GPU-1', gpu: '1', Hostname: 'plain', ...of('whole') }, 30),
  series(
    'DCGM_FI_PROF_GR_ENGINE_ACTIVE',
    { UUID: 'GPU-m', gpu: '0', Hostname: 'mig', GPU_I_ID: '1', GPU_I_PROFILE: '3g.40gb', ...of('slice') },
    0.5,
  ),
  series('hami_container_device_utilization_ratio', { device_uuid: 'GPU-h', ...of('share') }, 20),
  series('hami_container_device_utilization_ratio', { device_uuid: 'GPU-h', ...of('greedy') }, 70),
];

describe.runIf(hasPrometheus)('the gauges of use', () => {
  let prometheus;
  beforeAll(async () => void (prometheus = await startPrometheus({ backfill: SERIES })));
  afterAll(() => prometheus?.stop());

  it('weigh whole cards, slices and shares, leave out what has no sample, and end when Prometheus fails', async () => {
    const front = await startFront(prometheus.url);
    const graph = await startTelemetry(OBJECTS, { prometheus: front.url });
    const faults = [];
    const meters = startMeters(graph.fleet, graph.telemetry, (error) => faults.push(error));
    onTestFinished(meters.stop);
    const registry = new Registry();
    registerAllocationMetrics(graph.fleet, {}, registry, meters.useOf);
    async function byJob(amount) {
      const lines = (await registry.metrics()).matchAll(
        new RegExp(`^gpugraph_job_${amount}_cards.*gpu_job="(.*)"} (.*)`, 'gm'),
      );
      return Object.fromEntries([...lines].map(([, job, cards]) => [job, Number(cards)]));
    }

    const { unseen, ...seen } = await byJob('allocated');
    expect({ unseen, ...seen }).toMatchObject({ whole: 2, unseen: 1, share: 0.25, greedy: 0.25 });
    await expect.poll(() => byJob('measured'), { timeout: 30_000 }).toEqual(seen);
    expect(await byJob('used')).toEqual({
      whole: 1.2,
      slice: expect.closeTo(seen.slice / 2, 6),
      share: 0.2,
      greedy: 0.25,
    });

    front.answer = (response) => response.writeHead(503).end();
    await graph.clock.advance(30_000);
    await expect.poll(() => byJob('measured'), { timeout: 30_000 }).toEqual({});
    expect(faults).toEqual([]);
  });
});

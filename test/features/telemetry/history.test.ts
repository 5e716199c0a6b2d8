import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { anyOf, literal } from '../../../src/features/telemetry/prometheus/promql.js';
import { container, gpuNode, gpuPod, node, pod } from '../../support/objects/objects.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { HOUR, iso, MINUTE, NOW, series, startFront, startTelemetry, tenant } from '../../support/telemetry.js';

const util = (UUID, value, labels) => series('DCGM_FI_DEV_GPU_UTIL', { UUID, site: 'idle', ...labels }, value);
const card = (site, UUID, Hostname, use, watts) => [
  series('DCGM_FI_DEV_GPU_UTIL', { site, UUID, Hostname }, use),
  series('DCGM_FI_DEV_POWER_USAGE', { site, UUID, Hostname }, watts),
];
const counted = (gpu, value, holder) =>
  util(`GPU-c${gpu}`, value, {
    Hostname: 'plain',
    gpu,
    namespace: 'monitoring',
    pod: 'dcgm-x',
    ...(holder && { exported_namespace: 'default', exported_pod: holder }),
  });
const MANY = Array.from({ length: 1_200 }, (_, i) => `GPU-${i}`);

const SERIES = [
  ...card('east', 'GPU-e1', 'oak', (ago) => 60 - ago / 2, 100),
  ...card('east', 'GPU-e2', 'oak', (ago) => (ago > 10 && ago < 30 ? null : 30), 200),
  ...card(
    'east',
    'GPU-gone',
    'gone',
    () => null,
    (ago) => (ago >= 40 ? 1_000 : null),
  ),
  series('hami_host_gpu_utilization_ratio', { site: 'east', device_uuid: 'GPU-e1' }, 99),
  ...card('west', 'GPU-w1', 'oak', 0, 50),

  util('GPU-quiet', (ago) => (ago === 30 ? 4 : 1)),
  util('GPU-zero', 0),
  util('GPU-spike', (ago) => (ago === 50 ? 5 : 0)),
  util('GPU-earlier', (ago) => (ago > 70 ? 100 : 2)),
  util('GPU-free', 0),
  util('GPU-young', (ago) => (ago <= 20 ? 0 : null)),
  util('GPU-gap', (ago) => (ago > 15 && ago < 45 ? null : 0)),
  util('GPU-ended', (ago) => (ago >= 7 ? 0 : null)),
  util('GPU-blank', 2147483632),
  util('GPU-disputed', 0),
  series('hami_host_gpu_utilization_ratio', { site: 'idle', device_uuid: 'GPU-disputed' }, 50),
  ...[0, 0.06].map((value, id) =>
    series('DCGM_FI_PROF_GR_ENGINE_ACTIVE', { site: 'idle', UUID: 'GPU-mig', GPU_I_ID: `${id}` }, value),
  ),
  counted('0', 90, 'worker'),
  counted('1', 0),
  counted('2', 3, 'sleeper'),

  ...MANY.flatMap((UUID, i) =>
    ['GPU_UTIL', 'FB_USED'].map((name) =>
      series(`DCGM_FI_DEV_${name}`, { site: 'many', UUID }, i % 100, { from: NOW - 8 * MINUTE, every: 4 * MINUTE }),
    ),
  ),
];

const RANGE = `range: { from: "${iso(NOW - HOUR)}", stepSeconds: 1200 }`;
const values = (samples) => samples?.map(({ value }) => value) ?? null;
const whole = (name, on, id, options) => gpuPod(name, on, [[id, 40_000, 100]], options);

describe.runIf(hasPrometheus)('against a real Prometheus', () => {
  let prometheus;
  beforeAll(async () => void (prometheus = await startPrometheus({ backfill: SERIES })));
  afterAll(() => prometheus?.stop());
  const start = (site, objects, url = prometheus.url) =>
    startTelemetry(objects, { prometheus: { url, matchers: { site } } });

  describe('history', () => {
    const east = [gpuNode('oak', ['GPU-e1', { id: 'GPU-e2', type: 'L4' }], { labels: { zone: 'a' } })];
    const west = [gpuNode('oak', ['GPU-w1'], { uid: 'west' })];
    const twoSites = (more) =>
      startTelemetry(
        { east, west },
        {
          prometheus: prometheus.url,
          clusters: {
            east: { prometheus: { matchers: { site: 'east' } } },
            west: { prometheus: { matchers: { site: 'west' } } },
          },
          ...more,
        },
      );

    it('has a sample for each step, and null in a gap', async () => {
      const graph = await start('east', east);
      const history = `history(metric: UTILIZATION_PERCENT, ${RANGE}) { at value }`;
      const { clusterNode } = await graph.query(`{ clusterNode(name: "oak") { ${history} devices { ${history} } } }`);
      expect(clusterNode.devices.map((device) => values(device.history))).toEqual([
        [30, 40, 50, 60],
        [30, 30, null, 30],
      ]);
      expect(clusterNode.history).toEqual(
        [30, 35, 50, 45].map((value, i) => ({ at: iso(NOW - (3 - i) * 20 * MINUTE), value })),
      );
    });

    it('of the fleet weighs each card the same, across clusters that share a store and a node name', async () => {
      const graph = await twoSites();
      const read = async (metric, filter = '{}') =>
        values(
          (await graph.query(`{ h: capacityHistory(metric: ${metric}, filter: ${filter}, ${RANGE}) { value } }`)).h,
        );
      expect(await read('UTILIZATION_PERCENT')).toEqual([20, 70 / 3, 25, 30]);
      // With the card that left 40 minutes ago.
      expect(await read('POWER_WATTS')).toEqual([1_350, 1_350, 350, 350]);
      expect(await read('POWER_WATTS', '{ clusters: ["west"] }')).toEqual([50, 50, 50, 50]);
      expect(await read('POWER_WATTS', '{ models: ["L4"] }')).toEqual([200, 200, 200, 200]);
      expect(await read('POWER_WATTS', '{ families: ["l4"] }')).toEqual([200, 200, 200, 200]);
      expect(await read('POWER_WATTS', '{ models: ["nvidia-l4"] }')).toEqual([200, 200, 200, 200]);
      expect(await read('POWER_WATTS', '{ nodeSelector: "zone=a" }')).toEqual([300, 300, 300, 300]);
      expect(await read('POWER_WATTS', '{ vendors: [AMD] }')).toBeNull();
      expect(await read('TEMPERATURE_CELSIUS')).toBeNull();
      const { clusterNodes } = await graph.query('{ clusterNodes { items { usage { powerWatts } } } }');
      expect(clusterNodes.items.map(({ usage }) => usage.powerWatts).sort()).toEqual([300, 50]);
      expect(graph.warnings).toEqual([]);
    });

    it('of the fleet keeps the past of a cluster that has scaled down to no cards', async () => {
      const graph = await start('east', []);
      const { h } = await graph.query(`{ h: capacityHistory(metric: POWER_WATTS, ${RANGE}) { value } }`);
      expect(values(h)).toEqual([1_300, 1_300, 300, 300]);
    });

    it('counts a card once when clusters share a store without matchers, and warns of it', async () => {
      const graph = await startTelemetry(
        { east, elm: [gpuNode('elm', ['GPU-none'])] },
        { prometheus: { url: prometheus.url, matchers: { site: 'east' } } },
      );
      expect(values((await graph.query(`{ h: capacityHistory(metric: POWER_WATTS, ${RANGE}) { value } }`)).h)).toEqual([
        300, 300, 300, 300,
      ]);
      expect(graph.warnings).toEqual(Array(2).fill(expect.stringContaining('no matchers tell their series apart')));
    });

    it('counts a card once when only one of two clusters in a store has matchers, and warns of the other', async () => {
      const graph = await startTelemetry(
        { east, west },
        { prometheus: prometheus.url, clusters: { west: { prometheus: { matchers: { site: 'west' } } } } },
      );
      const { h } = await graph.query(`{ h: capacityHistory(metric: POWER_WATTS, ${RANGE}) { value } }`);
      expect(values(h)).toEqual([350, 350, 350, 350]);
      expect(graph.warnings).toEqual([expect.stringContaining('no matchers tell their series apart')]);
    });

    it('refuses a total that would leave out a cluster without Prometheus', async () => {
      const graph = await startTelemetry({ east, west }, { clusters: { east: { prometheus: prometheus.url } } });
      expect(await graph.request('{ capacityHistory(metric: POWER_WATTS) { value } }')).toMatchObject({
        data: { capacityHistory: null },
        errors: [{ message: 'west has no Prometheus. Leave it out with "clusters".' }],
      });
    });

    it("gives a tenant their own allocation's, from when they got it, and no total", async () => {
      const status = {
        conditions: [{ type: 'PodScheduled', status: 'True', lastTransitionTime: iso(NOW - 30 * MINUTE) }],
      };
      const graph = await start('east', [
        ...east,
        whole('mine', 'oak', 'GPU-e1', { namespace: 'a', status }),
        whole('theirs', 'oak', 'GPU-e2', { namespace: 'b' }),
      ]);
      const response = await graph.request(
        `{
          pods { items { allocations {
            device { id }
            used: history(metric: UTILIZATION_PERCENT, ${RANGE}) { value }
            held: history(metric: ALLOCATED_CARDS, ${RANGE}) { value }
          } } }
          idleDevices(belowPercent: 100) { uuid }
          capacityHistory(metric: POWER_WATTS) { value }
        }`,
        {},
        undefined,
        tenant(['a']),
      );
      const [allocation, ...others] = response.data.pods.items.flatMap(({ allocations }) => allocations);
      expect([allocation.device, values(allocation.used), values(allocation.held), others]).toEqual([
        null,
        [null, null, 50, 60],
        [null, null, 1, 1],
        [],
      ]);
      expect(response.data).toMatchObject({ idleDevices: [], capacityHistory: null });
      expect(response.errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
    });
  });

  describe('idle cards', () => {
    const held = ['quiet', 'zero', 'spike', 'earlier', 'young', 'gap', 'ended', 'blank', 'disputed', 'mig', 'absent'];
    const named = [
      gpuNode(
        'oak',
        [...held, 'free'].map((name) => `GPU-${name}`),
      ),
      ...held.map((name) => whole(name, 'oak', `GPU-${name}`, { namespace: name })),
    ];
    const idle = async (graph, args = 'first: 100', identity) => {
      const query = `{ idleDevices(${args}) { uuid peakUtilizationPercent pods { name } } }`;
      const { data, errors } = await graph.request(query, {}, undefined, identity);
      expect(errors).toBeUndefined();
      return data.idleDevices.map(({ uuid, peakUtilizationPercent, pods }) =>
        [uuid, peakUtilizationPercent, ...pods.map(({ name }) => name)].join(' '),
      );
    };

    it('are held, measured throughout, and below the threshold on every slice and for every exporter', async () => {
      const graph = await start('idle', named);
      expect(await idle(graph)).toEqual(['GPU-zero 0 zero', 'GPU-earlier 2 earlier', 'GPU-quiet 4 quiet']);
      expect(await idle(graph, 'belowPercent: 7, windowSeconds: 5400')).toEqual([
        'GPU-zero 0 zero',
        'GPU-quiet 4 quiet',
        'GPU-spike 5 spike',
        'GPU-mig 6 mig',
      ]);
      expect(await idle(graph, 'windowSeconds: 600, first: 2, filter: { search: "g" }')).toEqual([
        'GPU-gap 0 gap',
        'GPU-spike 0 spike',
      ]);
      expect(await idle(graph, 'filter: { search: "quiet" }')).toEqual(['GPU-quiet 4 quiet']);
    });

    it("do not name another tenant's pods", async () => {
      const graph = await start('idle', named);
      expect(await idle(graph, 'first: 9', tenant(['quiet'], { seesNodes: true }))).toEqual([
        'GPU-zero 0',
        'GPU-earlier 2',
        'GPU-quiet 4 quiet',
      ]);
    });

    it('are found among counted cards, by the holder on the series or because all are taken', async () => {
      const asking = (name) => pod(name, { on: 'plain', containers: [container('main', { 'nvidia.com/gpu': '1' })] });
      const graph = await start('idle', [
        node('plain', { resources: { 'nvidia.com/gpu': '3' } }),
        asking('worker'),
        asking('sleeper'),
      ]);
      expect(await idle(graph)).toEqual(['GPU-c2 3 sleeper']);
      await graph.put(asking('unlabelled'));
      expect(await idle(graph)).toEqual(['GPU-c1 0', 'GPU-c2 3 sleeper']);
      await graph.delete(asking('sleeper'));
      expect(await idle(graph)).toEqual([]);
    });
  });

  it('asks as many queries for 1,000 cards as for 10, and none while the cache is fresh', async () => {
    async function queriesFor(count) {
      const front = await startFront(prometheus.url);
      const ids = MANY.slice(0, count);
      const nodes = Array.from({ length: count / 10 }, (_, i) =>
        gpuNode(`n${i}`, ids.slice(i * 10, i * 10 + 10), { labels: { zone: 'a' } }),
      );
      const graph = await start(
        'many',
        [...nodes, ...ids.map((id, i) => whole(`p${i}`, `n${Math.floor(i / 10)}`, id))],
        front.url,
      );
      const use = 'usage { utilizationPercent memoryUsedMiB }';
      const range = 'metric: MEMORY_USED_MIB, range: { stepSeconds: 60, from: "' + iso(NOW - 2 * MINUTE) + '" }';
      const query = `{
        clusterNodes { items { ${use} history(${range}) { value } } }
        devices(first: 1000) { items { uuid driverVersion ${use} history(${range}) { value } allocations { ${use} } } }
        capacityHistory(${range}, filter: { nodeSelector: "zone=a" }) { value }
      }`;
      const { devices, capacityHistory } = await graph.query(query);
      expect(devices.items).toHaveLength(count);
      for (const { uuid, usage, history, allocations } of devices.items)
        expect([usage.utilizationPercent, history[2].value, allocations[0].usage.memoryUsedMiB]).toEqual(
          Array(3).fill(Number(uuid.slice(4)) % 100),
        );
      expect(capacityHistory[2].value).toBe(count === 10 ? 45 : 49_500);
      const asked = front.requests.length;
      await Promise.all([graph.query(query), graph.query(query)]);
      expect(front.requests).toHaveLength(asked);
      return asked;
    }
    // Identities; three for errors; two measures for cards and two for containers; the cards' history; and the total.
    expect([await queriesFor(10), await queriesFor(1_000)]).toEqual([10, 10]);
  });

  it('totals a selection too large to repeat in each selector', async () => {
    const nodes = Array.from({ length: 120 }, (_, i) =>
      gpuNode(`n${i}`, MANY.slice(i * 10, i * 10 + 10), { labels: { zone: i < 110 ? 'a' : 'b' } }),
    );
    const graph = await start('many', nodes);
    const args = `filter: { nodeSelector: "zone=a" }, range: { from: "${iso(NOW)}" }`;
    const { sum, mean } = await graph.query(`{
      sum: capacityHistory(metric: MEMORY_USED_MIB, ${args}) { value }
      mean: capacityHistory(metric: UTILIZATION_PERCENT, ${args}) { value }
    }`);
    expect([values(sum), values(mean)]).toEqual([[11 * 4_950], [49.5]]);
  });

  it("totals a large fleet in parts, with the same result, and asks again only for a chart's latest steps", async () => {
    const read = async (graph, minutes) => {
      const range = `from: "${iso(NOW - (120 - minutes) * MINUTE)}", stepSeconds: 60`;
      return (
        await graph.query(`{ h: capacityHistory(metric: UTILIZATION_PERCENT, range: { ${range} }) { at value } }`)
      ).h;
    };
    const front = await startFront(prometheus.url);
    const fleet = Array.from({ length: 300 }, (_, i) => node(`n${i}`, { resources: { 'nvidia.com/gpu': '8' } }));
    const [small, large] = [await start('east', fleet.slice(0, 1)), await start('east', fleet, front.url)];
    const asked = () => front.requests.splice(0).filter(({ query }) => /sum\(.*DCGM/.test(query)).length;
    const expected = await read(small, 0);
    expect([expected.length, expected[0].value, expected[100].value, expected[120].value]).toEqual([121, 15, 50, 45]);
    expect(await read(large, 0)).toEqual(expected);
    expect(asked()).toBeOneOf([8, 9]);
    await Promise.all([small.clock.advance(MINUTE), large.clock.advance(MINUTE)]);
    expect(await read(large, 1)).toEqual(await read(small, 1));
    expect(asked()).toBeOneOf([1, 2]);
  });

  it('reads any text back from PromQL as it was, and matches it and nothing else', async () => {
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom(...'"\\\'`.*+?()[]{}|^$\n\t\0-a\ufffd'),
        fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
      ),
      minLength: 1,
      maxLength: 6,
    });
    await fc.assert(
      fc.asyncProperty(text, fc.array(text, { maxLength: 3 }), fc.boolean(), async (value, others, listed) => {
        const names = listed ? [...others, value] : others;
        const labelled = `label_join(vector(1),"text",${literal(value)},"none","none")`;
        const [{ labels }] = await prometheus.query(`label_replace(${labelled},"hit","1","text",${anyOf(names)})`);
        expect(labels).toEqual({ text: value, hit: names.includes(value) ? '1' : undefined });
      }),
    );
  });
});

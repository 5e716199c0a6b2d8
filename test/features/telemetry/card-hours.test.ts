import fc from 'fast-check';
import { Registry } from 'prom-client';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { nodeJobSamples } from '../../../src/app/node-job-metrics.js';
import { registerAllocationMetrics } from '../../../src/app/allocation-metrics.js';
import { balancesOf } from '../../../src/features/telemetry/accounts.js';
import { jobId } from '../../../src/features/jobs/model/ids.js';
import { finish } from '../../../src/query/work.js';
import { claim, claimingPod, draCard, slice } from '../../support/objects/dra-objects.js';
import { indexOf, memoryCluster, startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import { container, gpuNode, gpuPod, node, pod } from '../../support/objects/objects.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { DAY, HOUR, iso, MINUTE, NOW, series, startTelemetry, tenant } from '../../support/telemetry.js';
import { callerWith } from '../../support/rights.js';

const END = Math.floor(NOW / HOUR) * HOUR - HOUR;
const START = END - 31 * DAY;
const MONTH = `from: "${iso(START)}", to: "${iso(END)}"`;

/** A replica's series, scraped every four minutes, while `isUp` at that many hours into the month. */
function replica(target, accounts, isUp = () => true) {
  const over = (name, labels, value) =>
    series(
      name,
      { ...target, ...labels },
      (ago) => {
        const hour = (NOW - ago * MINUTE - START) / HOUR;
        return (isUp(hour) ? value(hour) : null) ?? 'stale';
      },
      { from: START, to: END, every: 4 * MINUTE },
    );
  return [
    over('gpugraph_allocation_known', {}, () => 1),
    ...accounts.map(([labels, value, name = 'gpugraph_allocated_cards']) => over(name, labels, value)),
  ];
}

// As a ServiceMonitor has them scraped, by a Prometheus that has its own name for the cluster.
const EAST = [
  [{ exported_namespace: 'research', model: 'H100', exported_team: 'llm' }, () => 8],
  [{ exported_namespace: 'research', model: 'L4', exported_team: '(none)' }, () => 0.25],
  [
    { exported_namespace: 'vision', model: 'L4', exported_team: 'llm' },
    (hour) => (hour >= 100 && hour < 110 ? 1.5 : null),
  ],
  [{ gpu_node: 'oak', gpu_vendor: 'NVIDIA', gpu_model: 'NVIDIA A40' }, () => 0.5, 'gpugraph_node_allocated_cards'],
  [{ gpu_node: 'oak', gpu_vendor: 'NVIDIA', gpu_model: 'L4' }, () => 1, 'gpugraph_node_allocated_cards'],
  [
    { gpu_node: 'gone', gpu_vendor: 'NVIDIA', gpu_model: 'L4' },
    (hour) => (hour < 1 ? 4 : null),
    'gpugraph_node_allocated_cards',
  ],
  [{ gpu_device: 'device/east/oak/NVIDIA/GPU-a' }, () => 0.5, 'gpugraph_device_allocated_cards'],
];
const inEast = (instance) => ({
  instance,
  cluster: 'west',
  exported_cluster: 'east',
  namespace: 'gpugraph',
  team: 'platform',
});
/** Scraped each minute for a day, in which a job runs from 1 to 4 minutes past every hour. */
const scheduled = (name, labels, value) =>
  series(name, { cluster: 'cron', ...labels }, (ago) => value((NOW / MINUTE - ago) % 60), {
    from: START,
    to: START + DAY - MINUTE,
  });
const SPELLINGS = ['NVIDIA-A100-SXM4-80GB', 'NVIDIA A100-SXM4-80GB', 'nvidia-tesla-a100', 'K100', '(other)', '(none)'];
const SERIES = [
  series('gpugraph_allocation_known', { cluster: 'today' }, 1, { from: NOW - 12 * HOUR }),
  series('gpugraph_allocated_cards', { cluster: 'today', namespace: 'research' }, 3, { from: NOW - 12 * HOUR }),
  ...replica(
    { cluster: 'spelt' },
    SPELLINGS.flatMap((model, i) => [
      [{ namespace: 'research', model }, () => 2 ** i],
      [{ gpu_node: `n${i}`, gpu_vendor: 'NVIDIA', gpu_model: model }, () => 2 ** i, 'gpugraph_node_allocated_cards'],
    ]),
  ).map((one) => ({ ...one, samples: one.samples.slice(0, 16) })),
  scheduled('gpugraph_allocation_known', {}, () => 1),
  scheduled('gpugraph_allocated_cards', { namespace: 'batch' }, (minute) => (minute >= 1 && minute < 4 ? 2 : 'stale')),
  ...replica(
    { cluster: 'churn' },
    Array.from({ length: 201 }, (_, i) => [{ namespace: `ci-${i}` }, () => 1]),
  ).map((one) => ({ ...one, samples: one.samples.slice(0, 1) })),
  ...replica(
    { cluster: 'crowded' },
    ['vision', '(other)'].map((namespace) => [{ namespace }, () => 1]),
  ).map((one) => ({ ...one, samples: one.samples.slice(0, 16) })),
  ...replica(inEast('one'), EAST),
  ...replica(inEast('two'), EAST, (hour) => hour < 300),
  // A quarter of the month is missing.
  ...replica(
    { cluster: 'west' },
    [
      [{ namespace: 'research', model: '(none)', team: 'llm' }, () => 2],
      [{ gpu_node: 'elm', gpu_vendor: 'NVIDIA' }, () => 2, 'gpugraph_node_allocated_cards'],
    ],
    (hour) => hour < 200 || hour >= 386,
  ),
];

describe.runIf(hasPrometheus)('card-hours, against a real Prometheus', () => {
  let prometheus;
  // Too few for a month in one query.
  beforeAll(
    async () => void (prometheus = await startPrometheus({ backfill: SERIES, args: ['--query.max-samples=20000'] })),
  );
  afterAll(() => prometheus?.stop());

  const clusters = {
    east: [gpuNode('oak', ['GPU-a', { id: 'GPU-b', type: 'L4' }], { labels: { zone: 'a' } })],
    west: [gpuNode('elm', ['GPU-c'])],
  };
  const start = () => startTelemetry(clusters, { prometheus: prometheus.url, teamLabel: 'team' });
  async function rows(graph, args, identity) {
    const query = `{ cardHours(${args}) { cluster namespace model team hours coverage } }`;
    const { data, errors } = await graph.request(query, {}, undefined, identity);
    expect(errors).toBeUndefined();
    return data.cardHours?.map((row) => Object.values(row).filter((value) => value !== null)) ?? null;
  }

  it('integrates a month: fractions as fractions, replicas once, and a gap as lower coverage', async () => {
    const graph = await start();
    // 744 hours × 8.25; 558 × 2; 10 × 1.5.
    expect(await rows(graph, `${MONTH}, by: [CLUSTER, NAMESPACE]`)).toEqual([
      ['east', 'research', 6138, 1],
      ['west', 'research', 1116, 0.75],
      ['east', 'vision', 15, 1],
    ]);
    expect(await rows(graph, `${MONTH}, by: [TEAM]`)).toEqual([
      ['llm', 5952 + 1116 + 15, 0.875],
      [186, 0.875],
    ]);
    expect(await rows(graph, `${MONTH}, by: [MODEL], clusters: ["east"]`)).toEqual([
      ['H100', 5952, 1],
      ['L4', 201, 1],
    ]);
    expect(await rows(graph, `${MONTH}, by: [], namespaces: ["vision", ".*"]`)).toEqual([[15, 0.875]]);
    expect(await rows(graph, `${MONTH}, namespaces: []`)).toEqual([]);
  });

  it('bills one chip once by FAMILY, and finds its past under every spelling', async () => {
    const hygon = node('dcu', {
      annotations: { 'hami.io/node-dcu-register': 'DCU-0,4,65520,100,K100,0,true,0,hami:' },
    });
    const graph = await startTelemetry({ spelt: [hygon] }, { prometheus: prometheus.url });
    const held = (filter) =>
      `capacityHistory(metric: ALLOCATED_CARDS, filter: ${filter}, range: { from: "${iso(START)}", to: "${iso(START)}" }) { value }`;
    const data = await graph.query(`{
      cardHours(from: "${iso(START)}", to: "${iso(START + HOUR)}", by: [FAMILY]) { family model hours }
      family: ${held('{ families: ["a100"] }')}
      model: ${held('{ models: ["a100 sxm4 80gb"] }')}
      none: ${held('{ families: ["h100"] }')}
    }`);
    expect(data).toEqual({
      cardHours: [
        { family: null, model: null, hours: 32 },
        { family: '(other)', model: null, hours: 16 },
        { family: 'Hygon K100', model: null, hours: 8 },
        { family: 'NVIDIA A100', model: null, hours: 7 },
      ],
      family: [{ value: 7 }],
      model: [{ value: 3 }],
      none: [{ value: 0 }],
    });
  });

  it('is exact for a steady holder over any period, and null where nothing was measured', async () => {
    const graph = await start();
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 0, max: 20 * DAY }),
        fc.oneof(fc.integer({ min: 1000, max: HOUR }), fc.integer({ min: HOUR, max: DAY })),
        async (offset, length) => {
          const period = `from: "${iso(START + offset)}", to: "${iso(START + offset + length)}"`;
          expect(await rows(graph, `${period}, clusters: ["east"], namespaces: ["research"]`)).toEqual([
            ['research', expect.closeTo((8.25 * length) / HOUR, 5), 1],
          ]);
        },
      ),
      { numRuns: 15 },
    );
    expect(await rows(graph, `from: "${iso(START - DAY)}", to: "${iso(START)}"`)).toBeNull();
    expect(await rows(graph, `from: "${iso(NOW + HOUR)}", to: "${iso(NOW + DAY)}"`)).toBeNull();
  });

  it('does not count the future against coverage, and says why there is no answer', async () => {
    const ask = async (graph, from, to) => {
      const { data, extensions } = await graph.request(
        `{ cardHours(from: "${iso(from)}", to: "${iso(to)}") { hours coverage } }`,
      );
      return [data.cardHours, ...(extensions?.warnings ?? [])];
    };
    const graph = await startTelemetry({ today: [] }, { prometheus: prometheus.url });
    expect(await ask(graph, NOW - 10 * HOUR, NOW + 20 * DAY)).toEqual([[{ hours: 30, coverage: 1 }]]);
    expect(await ask(graph, NOW + HOUR, NOW + DAY)).toEqual([null, 'The period has not begun.']);
    expect(await ask(graph, NOW - 20 * HOUR, NOW)).toEqual([
      [{ hours: expect.closeTo(36, 0), coverage: expect.closeTo(0.6, 1) }],
      expect.stringMatching(/no card-hours of today before .* retention/),
    ]);
    expect(await ask(graph, NOW - 9 * DAY, NOW - DAY)).toEqual([null, expect.stringContaining('retention')]);
    expect(await ask(await startTelemetry([], {}), NOW - HOUR, NOW)).toEqual([
      null,
      expect.stringContaining('no Prometheus for test'),
    ]);
  });

  it('gives a tenant their own only', async () => {
    const graph = await start();
    expect(await rows(graph, `${MONTH}, by: [TEAM]`, tenant(['vision']))).toEqual([['llm', 15, 0.875]]);
    expect(await rows(graph, `${MONTH}, namespaces: ["research"]`, tenant(['vision']))).toEqual([]);
    const crowded = tenant(['vision'], { coversEveryNamespace: false });
    const { errors } = await graph.request(`{ cardHours(${MONTH}) { hours } }`, {}, undefined, crowded);
    expect(errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
  });

  it('says that hours may be short to whoever is not shown those of the accounts past the limit', async () => {
    const graph = await startTelemetry({ crowded: [] }, { prometheus: prometheus.url });
    const warnings = async (args, identity?) => {
      const query = `{ cardHours(from: "${iso(START)}", to: "${iso(START + HOUR)}" ${args}) { hours } }`;
      return (await graph.request(query, {}, undefined, identity)).extensions?.warnings ?? [];
    };
    const short = expect.stringContaining('may be too low or missing');
    expect(await warnings('')).toEqual([]);
    expect(await warnings('namespaces: ["vision"]')).toContainEqual(short);
    expect(await warnings('', tenant(['vision']))).toEqual([short]);
  });

  it('gives a tenant the hours of a namespace that has no pods now, or says that there are too many to ask about', async () => {
    const asked = new Set();
    const namespaces = [];
    const ask = (namespace) => asked.add(namespace) && namespace === 'vision' && namespaces.push(namespace);
    const caller = callerWith({ namespaces, seesNodes: false }).callerFor();
    caller.inquire = (place) =>
      !place || asked.has(place.namespace) ? null : Promise.resolve().then(() => ask(place.namespace));
    const identity = { callerFor: () => caller };
    expect(await rows(await start(), MONTH, identity)).toEqual([['vision', 15, 0.875]]);

    const graph = await startTelemetry({ churn: [] }, { prometheus: prometheus.url });
    const hour = `from: "${iso(START)}", to: "${iso(START + 15 * MINUTE)}"`;
    const { errors } = await graph.request(`{ cardHours(${hour}) { hours } }`, {}, undefined, identity);
    expect(errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
    expect(asked.size).toBe(2);
    expect(await rows(graph, `${hour}, by: []`)).toHaveLength(1);
  });

  it.each([1, 3, 7, 10, 31, 100, 366])(
    'finds a short job that runs by the clock, in a period of %i days',
    async (days) => {
      const graph = await startTelemetry({ cron: [] }, { prometheus: prometheus.url });
      // 24 runs of 3 minutes on 2 cards.
      expect(await rows(graph, `from: "${iso(START + DAY - days * DAY)}", to: "${iso(START + DAY)}"`)).toEqual([
        ['batch', 2.4, expect.closeTo(1 / days, 9)],
      ]);
    },
  );

  it('keeps the past of a cluster that has no matching cards today', async () => {
    const graph = await startTelemetry({ ...clusters, east: [] }, { prometheus: prometheus.url });
    const args = `metric: ALLOCATED_CARDS, range: { from: "${iso(START)}", to: "${iso(START)}" }`;
    expect(
      await graph.query(`{
        all: capacityHistory(${args}) { value }
        l4: capacityHistory(${args}, filter: { models: ["L4"] }) { value }
      }`),
    ).toEqual({ all: [{ value: 7.5 }], l4: [{ value: 5 }] });
  });

  it('has the history of what was allocated, with null while a cluster was not measured', async () => {
    const graph = await start();
    const args = `metric: ALLOCATED_CARDS, range: { from: "${iso(START)}", to: "${iso(START + 500 * HOUR)}", stepSeconds: ${250 * 3600} }`;
    const data = await graph.query(`{
      all: capacityHistory(${args}) { value }
      l4: capacityHistory(${args}, filter: { models: ["L4"], vendors: [NVIDIA] }) { value }
      zone: capacityHistory(${args}, filter: { nodeSelector: "zone=a" }) { value }
      clusterNode(name: "oak") { history(${args}) { value } devices { history(${args}) { value } } }
    }`);
    const { history, devices } = data.clusterNode;
    const lists = [data.all, data.l4, data.zone, history, ...devices.map((device) => device.history)];
    expect(lists.map((samples) => samples?.map(({ value }) => value))).toEqual([
      [7.5, null, 3.5],
      // West has no L4 today, which says nothing of the time in which it was not measured.
      [5, null, 1],
      [1.5, 1.5, 1.5],
      [1.5, 1.5, 1.5],
      [0.5, 0.5, 0.5],
      undefined,
    ]);
  });
});

describe('the allocation gauges', () => {
  async function exported(fleet) {
    const registry = new Registry();
    registerAllocationMetrics(fleet, { teamLabel: 'team' }, registry);
    return (await registry.metrics()).split('\n').filter((line) => line.startsWith('gpugraph_'));
  }

  it('have what each account, node and card holds, and a shared claim once', async () => {
    const { fleet } = await startGraph([
      gpuNode('oak', ['GPU-a', 'GPU-b']),
      gpuPod('one', 'oak', [['GPU-a', 10_000, 10]], { labels: { team: 'llm' } }),
      gpuPod('two', 'oak', [['GPU-a', 20_000, 10]], { labels: { team: 'llm' } }),
      gpuPod('done', 'oak', [['GPU-b', 20_000, 10]], { phase: 'Succeeded' }),
      node('plain', { resources: { 'nvidia.com/gpu': '2' }, labels: { 'nvidia.com/gpu.product': 'L4' } }),
      pod('counted', { on: 'plain', namespace: 'vision', containers: [container('main', { 'nvidia.com/gpu': '2' })] }),
      node('ash'),
      slice('ash', [draCard('gpu-0', 'GPU-d')]),
      claim('c', 'ash', ['gpu-0']),
      ...['y', 'x'].map((team) => claimingPod(team, 'c', { on: 'ash', labels: { team } })),
    ]);
    expect((await exported(fleet)).sort()).toEqual([
      'gpugraph_allocated_cards{cluster="test",gpu_cluster="test",namespace="default",model="NVIDIA A100",team="x"} 1',
      'gpugraph_allocated_cards{cluster="test",gpu_cluster="test",namespace="default",model="NVIDIA A40",team="llm"} 0.75',
      'gpugraph_allocated_cards{cluster="test",gpu_cluster="test",namespace="vision",model="L4",team="(none)"} 2',
      'gpugraph_allocation_known{cluster="test",gpu_cluster="test"} 1',
      'gpugraph_device_allocated_cards{cluster="test",gpu_cluster="test",gpu_device="device/test/ash/NVIDIA/GPU-d"} 1',
      'gpugraph_device_allocated_cards{cluster="test",gpu_cluster="test",gpu_device="device/test/oak/NVIDIA/GPU-a"} 0.75',
      'gpugraph_device_allocated_cards{cluster="test",gpu_cluster="test",gpu_device="device/test/oak/NVIDIA/GPU-b"} 0',
      'gpugraph_job_allocated_cards{cluster="test",gpu_cluster="test",gpu_namespace="default",gpu_model="NVIDIA A100",gpu_team="x",gpu_job_kind="Pod",gpu_job="x"} 1',
      'gpugraph_job_allocated_cards{cluster="test",gpu_cluster="test",gpu_namespace="default",gpu_model="NVIDIA A40",gpu_team="llm",gpu_job_kind="Pod",gpu_job="one"} 0.25',
      'gpugraph_job_allocated_cards{cluster="test",gpu_cluster="test",gpu_namespace="default",gpu_model="NVIDIA A40",gpu_team="llm",gpu_job_kind="Pod",gpu_job="two"} 0.5',
      'gpugraph_job_allocated_cards{cluster="test",gpu_cluster="test",gpu_namespace="vision",gpu_model="L4",gpu_team="(none)",gpu_job_kind="Pod",gpu_job="counted"} 2',
      'gpugraph_node_allocated_cards{cluster="test",gpu_cluster="test",gpu_node="ash",gpu_vendor="NVIDIA",gpu_model="NVIDIA A100"} 1',
      'gpugraph_node_allocated_cards{cluster="test",gpu_cluster="test",gpu_node="oak",gpu_vendor="NVIDIA",gpu_model="NVIDIA A40"} 0.75',
      'gpugraph_node_allocated_cards{cluster="test",gpu_cluster="test",gpu_node="plain",gpu_vendor="NVIDIA",gpu_model="L4"} 2',
      'gpugraph_node_job_cards{cluster="test",gpu_cluster="test",gpu_node="ash",gpu_namespace="default",gpu_job_kind="Pod",gpu_job="x"} 1',
      'gpugraph_node_job_cards{cluster="test",gpu_cluster="test",gpu_node="ash",gpu_namespace="default",gpu_job_kind="Pod",gpu_job="y"} 1',
      'gpugraph_node_job_cards{cluster="test",gpu_cluster="test",gpu_node="oak",gpu_namespace="default",gpu_job_kind="Pod",gpu_job="one"} 0.25',
      'gpugraph_node_job_cards{cluster="test",gpu_cluster="test",gpu_node="oak",gpu_namespace="default",gpu_job_kind="Pod",gpu_job="two"} 0.5',
      'gpugraph_node_job_cards{cluster="test",gpu_cluster="test",gpu_node="plain",gpu_namespace="vision",gpu_job_kind="Pod",gpu_job="counted"} 2',
    ]);
  });

  const asking = (name) =>
    pod(name, { on: 'plain', uid: name, containers: [container('main', { 'nvidia.com/gpu': '1' })] });

  it('are of the instant at which the scrape began, although they are added up in later turns', async () => {
    const { fleet, put } = await startGraph([node('plain', { resources: { 'nvidia.com/gpu': '3' } }), asking('first')]);
    const before = await exported(fleet);
    const scraped = exported(fleet);
    await put(asking('second'));
    expect(await scraped).toEqual(before);
    expect(await exported(fleet)).not.toEqual(before);
  });

  it("have a named card's share only where it is known, and not where it was dealt", async () => {
    const { fleet, put } = await startGraph([node('plain', { resources: { 'nvidia.com/gpu': '3' } }), asking('seen')]);
    const holders = [{ podUid: 'seen', container: 'main', profile: null }];
    const card = { vendor: 'NVIDIA', aliases: [], sliced: false, suspect: false };
    const cards = [0, 1, 2].map((index) => ({
      ...card,
      uuid: `GPU-${index}`,
      index,
      holders: index === 1 ? holders : [],
    }));
    indexOf(fleet).setExportedCards('plain', cards);
    const ofCards = async () => (await exported(fleet)).flatMap((line) => /GPU-.*/.exec(line) ?? []);
    expect(await ofCards()).toEqual(['GPU-0"} 0', 'GPU-1"} 1', 'GPU-2"} 0']);
    await put(asking('unseen'));
    expect(await ofCards()).toEqual(['GPU-1"} 1']);
  });

  it('go on billing the pods of a node whose plugin has died', async () => {
    const labels = { 'nvidia.com/gpu.product': 'L4', 'nvidia.com/gpu.count': '2' };
    const offering = (count) => node('plain', { labels, resources: { 'nvidia.com/gpu': count } });
    const { fleet, put } = await startGraph([offering('2'), asking('job')]);
    const before = await exported(fleet);
    await put(offering('0'));
    expect(await exported(fleet)).toEqual(before);
    expect(before).toContain(
      'gpugraph_allocated_cards{cluster="test",gpu_cluster="test",namespace="default",model="L4",team="(none)"} 1',
    );
  });

  it('have nothing of a snapshot', async () => {
    const clock = new ManualClock();
    const { api } = memoryCluster([gpuNode('oak', ['GPU-a'])], clock);
    const { fleet } = await startGraph([], {
      clock,
      sources: [{ name: 'old', api, snapshot: { takenAt: 0, problems: [] } }],
    });
    expect(await exported(fleet)).toEqual([]);
  });

  it.each([
    ['teams', 200, (i) => ['noisy', `t${i}`], 52],
    ['namespaces', 6_000, (i) => [`n${i}`, 'a'], 5_001],
  ])(
    'stay bounded however many %s there are, and keep the total and the larger holders',
    (_, count, placeOf, bound) => {
      const holder = ([namespace, team], cards) => ({
        jobId: null,
        record: { namespace, labels: { team } },
        charges: [{ cards }],
      });
      const pods = [...Array.from({ length: count }, (_, i) => holder(placeOf(i), 0.25)), holder(['quiet', 'z'], 1)];
      const { accounts: balances } = finish(balancesOf(pods, 'team'));
      expect(balances).toHaveLength(bound);
      expect(balances.reduce((sum, { cards }) => sum + cards, 0)).toBe(count / 4 + 1);
      expect(balances).toContainEqual({
        namespace: 'quiet',
        model: '(none)',
        team: 'z',
        cards: 1,
        measured: 0,
        used: 0,
      });
    },
  );

  it("cut a job's kind and name, which a pod can make as long as it likes", () => {
    const long = 'x'.repeat(100_000);
    const pod = {
      jobId: jobId({ cluster: 'test', namespace: 'lab' }, { apiGroup: '', kind: long, name: long }),
      record: { namespace: 'lab', labels: {} },
      charges: [{ cards: 1 }],
    };
    const cut = 'x'.repeat(253);
    expect(finish(balancesOf([pod], undefined)).jobs).toMatchObject([{ job: { kind: cut, name: cut } }]);
    expect(finish(nodeJobSamples({ nodeNames: ['oak'], gpuPodsOn: () => [pod] }))).toMatchObject([
      [{ gpu_job_kind: cut, gpu_job: cut }, 1],
    ]);
  });

  it("name a bounded number of jobs, a small namespace's among them, which add up to their accounts", () => {
    const holder = (namespace, name, cards) => ({
      jobId: jobId({ cluster: 'test', namespace }, { apiGroup: 'batch', kind: 'Job', name }),
      record: { namespace, labels: {} },
      charges: [{ cards }],
    });
    const pods = [
      ...Array.from({ length: 6_000 }, (_, i) => holder('noisy', `j${i}`, 2)),
      holder('quiet', 'small', 0.5),
    ];
    const { accounts, jobs } = finish(balancesOf(pods, undefined, () => ({ measured: 1, used: 0.5 })));
    expect(jobs).toHaveLength(5_001);
    expect(jobs.filter(({ cards }) => cards !== 2)).toMatchObject([
      { namespace: 'noisy', job: { kind: '(other)', name: '(other)' }, cards: 2_002, used: 1_001 },
      { namespace: 'quiet', job: { kind: 'Job', name: 'small' }, cards: 0.5 },
    ]);
    expect(accounts).toMatchObject([{ cards: 12_000, measured: 12_000, used: 6_000 }, { cards: 0.5 }]);
  });
});

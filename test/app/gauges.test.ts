import { readFileSync } from 'node:fs';
import { Registry } from 'prom-client';
import { describe, expect, it } from 'vitest';
import { registerFleetMetrics } from '../../src/app/fleet-metrics.js';
import { MAX_FAMILIES } from '../../src/app/gauges/capacity.js';
import { MAX_NODES } from '../../src/app/gauges/issues.js';
import { MAX_QUEUES, MAX_RESOURCES } from '../../src/app/gauges/queues.js';
import { registerGauges } from '../../src/app/gauges/register.js';
import { HealthIndex } from '../../src/features/health/health-index.js';
import { Metrics } from '../../src/server/metrics.js';
import { faulty } from '../support/faulty-api.js';
import { memoryCluster, startGraph } from '../support/graph.js';
import { ManualClock } from '../support/manual-clock.js';
import { ALERTS, GRAFANA_DASHBOARD } from '../support/monitoring.js';
import { CASES } from '../support/objects/cases.js';
import { draCard, slice } from '../support/objects/dra-objects.js';
import { JOB_CASES } from '../support/objects/job-cases.js';
import { gpuNode, gpuPod, node } from '../support/objects/objects.js';
import { batchJob, cardNode, cardPod, clusterQueue, GPU, localQueue } from '../support/objects/queue-objects.js';
import { resourceQuota, template, workload } from '../support/objects/queue-objects.js';

const times = (count: number, make) => Array.from({ length: count }, (_, i) => make(i));
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const failedNode = (name: string) => node(name, { resources: { [GPU]: 8 }, status: { allocatable: { [GPU]: 7 } } });
const lostNode = (name: string) => node(name, { resources: { [GPU]: 8 }, ready: false });

async function start(objects: object[], options?: object) {
  const graph = await startGraph(objects, options);
  const registry = new Registry();
  registerGauges(graph.fleet, registry);
  async function scrape() {
    const metrics = await registry.getMetricsAsJSON();
    const series = (name: string, wanted = {}) =>
      metrics
        .find((it) => it.name === `gpugraph_${name}`)
        .values.filter(({ labels }) => Object.entries(wanted).every(([key, value]) => labels[key] === value));
    return {
      series,
      /** Null without any series. */
      total: (name, wanted?) => (series(name, wanted).length ? sum(series(name, wanted).map((it) => it.value)) : null),
      by: (label: string, name: string, wanted?) =>
        Object.fromEntries(series(name, wanted).map(({ labels, value }) => [labels[label], value])),
    };
  }
  return { ...graph, registry, scrape };
}

describe('the gauges equal the graph', () => {
  it.each(CASES)('in the capacity and issues of $name', async ({ objects }) => {
    const graph = await start(objects);
    const { total } = await graph.scrape();
    const { capacity, capacityBy, devices, healthIssues } = await graph.query(`{
      capacity { nodes }
      capacityBy(by: FAMILY) { key capacity { cards allocatedCards usableCards emptyCards unhealthyCards missingCards } }
      devices(first: 1000) { items { cordoned node { schedulable } } }
      healthIssues { items { kind severity node { name } } }
    }`);
    for (const { key, capacity: figures } of capacityBy) {
      for (const [field, value] of Object.entries(figures))
        expect(total(`capacity_${field.replace('Cards', '_cards')}`, { gpu_family: key ?? '' }), field).toBeCloseTo(
          value,
        );
    }
    expect(total('capacity_nodes')).toBe(capacity.nodes);
    expect(total('capacity_cordoned_cards') ?? 0).toBe(
      devices.items.filter(({ cordoned, node }) => cordoned || !node.schedulable).length,
    );
    expect(total('health_issues')).toBe(healthIssues.items.length);
    for (const { kind, severity, node } of healthIssues.items) {
      const like = healthIssues.items.filter((it) => it.severity === severity);
      expect(total('health_issues', { kind, severity })).toBe(like.filter((it) => it.kind === kind).length);
      expect(total('node_issues', { gpu_node: node.name, severity })).toBe(
        like.filter((it) => it.node.name === node.name).length,
      );
    }
  });

  it.each(JOB_CASES)('in the demand and queues of $name', async ({ objects }) => {
    const graph = await start(objects);
    const { total, series } = await graph.scrape();
    const { gpuDemand, gpuQueues } = await graph.query(`{
      gpuDemand { jobs states { state jobs waitingCards } }
      gpuQueues { items {
        system kind namespace name active waitingJobCount waitingCards quotas { resource flavor nominal used available }
      } }
    }`);
    expect(total('demand_jobs')).toBe(gpuDemand.jobs);
    for (const { state, jobs, waitingCards } of gpuDemand.states)
      expect([total('demand_jobs', { state }), total('demand_waiting_cards', { state })]).toEqual([jobs, waitingCards]);
    expect(series('queue_active')).toHaveLength(gpuQueues.items.length);
    for (const { system, kind, namespace, name, quotas, ...queue } of gpuQueues.items) {
      const own = { system, kind, gpu_namespace: namespace ?? '', gpu_queue: name };
      expect({
        active: total('queue_active', own) === 1,
        waitingJobCount: total('queue_waiting_jobs', own),
        waitingCards: total('queue_waiting_cards', own),
      }).toEqual(queue);
      for (const { resource, flavor, ...amounts } of quotas) {
        for (const [field, value] of Object.entries(amounts))
          expect(total(`queue_quota_${field}`, { ...own, resource, flavor: flavor ?? '' }), field).toBe(value);
      }
    }
  });
});

it('a healthy cluster has zeros, and a failed card names its node until it is repaired', async () => {
  const graph = await start([cardNode('oak', 8), cardNode('elm', 8), cardPod('train', 8, { on: 'oak' })]);
  const healthy = await graph.scrape();
  expect(healthy.series('health_issues').map(({ value }) => value)).toEqual(Array(21).fill(0));
  expect(healthy.by('severity', 'health_nodes')).toEqual({ FAULT: 0, WARNING: 0, PLANNED: 0 });

  await graph.put(failedNode('oak'));
  const { by, series, total } = await graph.scrape();
  const [issue] = (await graph.query('{ healthIssues { items { cards stillSchedulable jobs { name } } } }'))
    .healthIssues.items;
  expect(issue).toEqual({ cards: 1, stillSchedulable: false, jobs: [{ name: 'train' }] });
  expect(
    ['issues', 'issue_cards', 'issue_jobs', 'schedulable_issues'].map((it) => by('gpu_node', `node_${it}`)),
  ).toEqual([{ oak: 1 }, { oak: 1 }, { oak: 1 }, { oak: 0 }]);
  expect(series('node_issue_info')).toMatchObject([
    { labels: { severity: 'FAULT', kind: 'CARD_UNHEALTHY', code: '' } },
  ]);
  expect(total('health_jobs')).toBe(1);

  await graph.put(cardNode('oak', 8));
  expect((await graph.scrape()).series('node_issues')).toEqual([]);
});

it("a cloud's notice of work is told from work that is under way", async () => {
  const labelled = (name, labels) => node(name, { resources: { [GPU]: 8 }, labels });
  const graph = await start([
    labelled('oak', { 'cloud.google.com/scheduled-maintenance-time': '4102444800' }),
    labelled('elm', { 'nvidia.com/gpu-driver-upgrade-state': 'drain-required' }),
  ]);
  const { by } = await graph.scrape();
  expect(by('gpu_node', 'node_notice_issues', { severity: 'PLANNED' })).toEqual({ oak: 1, elm: 0 });
});

it("exporters' errors give their code, and are schedulable until the node is cordoned", async () => {
  const cards = ['GPU-a', 'GPU-b', 'GPU-c'];
  const holds = cards.map((card) => [card, 1000, 10]);
  const graph = await start([gpuNode('oak', cards), gpuPod('train', 'oak', holds)]);
  const error = { vendor: 'NVIDIA', source: 'DCGM_FI_DEV_XID_ERRORS', verdict: 'xid', code: 79, live: true };
  const errors = [0, 1].map((index) => ({ ...error, uuid: cards[index], index, message: '', advice: null, since: 0 }));
  graph.fleet.cluster('test').store.derived(HealthIndex).setCardErrors('oak', errors);
  async function figures() {
    const { total } = await graph.scrape();
    return ['issues', 'schedulable_issues', 'issue_cards', 'issue_jobs'].map((name) => total(`node_${name}`));
  }
  await expect.poll(figures).toEqual([2, 2, 2, 1]);
  expect((await graph.scrape()).by('code', 'node_issue_info', { kind: 'CARD_ERROR' })).toEqual({ 79: 1 });
  await graph.put(gpuNode('oak', cards, { spec: { unschedulable: true } }));
  expect(await figures()).toEqual([2, 0, 2, 1]);
});

it('free cards are on usable ones alone, and each node is in one state', async () => {
  const { total, by } = await (
    await start([
      cardNode('oak', 8),
      cardPod('train', 3, { on: 'oak' }),
      gpuNode('ash', ['GPU-a', 'GPU-b'], { annotations: { 'hami.io/device-cordon': 'GPU-b' } }),
      node('elm', { resources: { [GPU]: 4 }, spec: { unschedulable: true } }),
      lostNode('fir'),
      node('plain'),
    ])
  ).scrape();
  expect([total('capacity_free_cards'), total('capacity_cordoned_cards')]).toEqual([6, 5]);
  expect(by('state', 'capacity_nodes')).toEqual({ IN_SERVICE: 2, CORDONED: 1, NOT_READY: 1 });
});

it('the longest wait is that of the oldest job in each state, and is unknown where none says', async () => {
  const clock = new ManualClock();
  const since = (seconds: number) => ({ metadata: { creationTimestamp: new Date(clock.now() - seconds * 1000) } });
  const graph = await start([cardPod('undated', 1)], { clock });
  const waits = async () => (await graph.scrape()).by('state', 'demand_longest_wait_seconds');
  expect(await waits()).toEqual({ QUEUED: 0, SUSPENDED: 0, PARTIAL: 0, RUNNING: 0 });
  await graph.put(cardPod('new', 1, since(60)), cardPod('old', 1, since(600)));
  expect(await waits()).toMatchObject({ PENDING: 600, QUEUED: 0 });
});

describe('past a cap', () => {
  /** Two replicas that met the objects in opposite orders must export the same series. */
  async function scrapeOfReplicas(objects: object[]) {
    const [one, other] = [await start(objects), await start(objects)];
    await other.delete(...objects);
    await other.put(...objects.toReversed());
    const lines = async ({ registry }) => (await registry.metrics()).split('\n').sort();
    await expect.poll(() => lines(other)).toEqual(await lines(one));
    return one.scrape();
  }

  it('lost nodes are added up, and do not crowd out a failed card', async () => {
    const lost = times(MAX_NODES + 20, (i) => lostNode(`lost-${i}`));
    const { series, total, by } = await scrapeOfReplicas([...lost, failedNode('yew')]);
    expect([series('node_issues').length, series('node_issue_info').length]).toEqual([MAX_NODES + 1, MAX_NODES]);
    expect(by('gpu_node', 'node_issues')).toMatchObject({ yew: 1, '(other)': 21 });
    expect([total('health_nodes'), total('node_issue_cards')]).toEqual([lost.length + 1, 8 * lost.length + 1]);
  });

  it('the smallest families are added up', async () => {
    const of = (i: number, cards: number) => cardNode(`node-${i}`, cards, { 'nvidia.com/gpu.product': `Zeta-${i}x` });
    const { by, total } = await scrapeOfReplicas(times(MAX_FAMILIES + 5, (i) => of(i, i < 5 ? 1 : 2)));
    expect(Object.keys(by('gpu_family', 'capacity_cards'))).toHaveLength(MAX_FAMILIES + 1);
    expect([total('capacity_cards', { gpu_family: '(other)' }), total('capacity_cards')]).toEqual([5, 105]);
  });

  it('queues without a line are added up, each level by itself', async () => {
    const queues = times(MAX_QUEUES + 9, (i) => clusterQueue(`q-${i}`, { [GPU]: 4 }, { used: { [GPU]: 1 } }));
    const waiting = [
      clusterQueue('zoo', { [GPU]: 4 }, { spec: { cohortName: 'all' } }),
      localQueue('zoo'),
      batchJob('train', template(8), { spec: { suspend: true } }),
      workload('train', template(8)),
    ];
    const { series, total, by } = await scrapeOfReplicas([...queues, ...waiting]);
    const level = 'LEAF';
    expect(series('queue_waiting_jobs', { level })).toHaveLength(MAX_QUEUES + 1);
    expect(series('queue_waiting_cards').filter(({ value }) => value === 8)).toHaveLength(3);
    expect(by('gpu_queue', 'queue_waiting_cards', { level })).toMatchObject({ zoo: 8, '(other)': 0 });
    expect([total('queue_quota_nominal', { level }), total('queue_quota_used', { level })]).toEqual([840, 209]);
    expect(total('queue_quota_available', { gpu_queue: '(other)' })).toBeNull();
  });

  it("one queue with absurdly many quotas takes no other's name", async () => {
    const many = Object.fromEntries(times(600, (i) => [`requests.nvidia.com/mig-${i + 1}g.5gb`, 1]));
    const { series, total } = await scrapeOfReplicas([
      resourceQuota('absurd', many),
      resourceQuota('plain', { [`requests.${GPU}`]: 4 }),
    ]);
    expect(series('queue_quota_nominal', { gpu_queue: '(other)' })).toHaveLength(MAX_RESOURCES + 1);
    expect([total('queue_quota_nominal', { gpu_queue: 'plain' }), total('queue_quota_nominal')]).toEqual([4, 604]);
  });
});

it('a large scrape lets other work run, and is still of one instant', async () => {
  const nodes = times(200, (i) => lostNode(`lost-${i}`));
  const graph = await start(nodes);
  let isDone = false;
  const scraping = graph.scrape().finally(() => (isDone = true));
  await graph.delete(...nodes);
  expect(isDone).toBe(false);
  const { total } = await scraping;
  expect([total('health_nodes'), total('node_issues'), total('node_issue_info')]).toEqual([200, 200, 200]);
});

describe('gauges that are not current are left out, and say so', () => {
  const OBJECTS = [
    failedNode('oak'),
    node('dra'),
    slice('dra', [draCard('gpu-0', 'a')]),
    batchJob('train', template(1)),
    resourceQuota('gpus', { [`requests.${GPU}`]: 4 }),
  ];
  const ONE_OF_EACH = {
    capacity: 'capacity_cards',
    demand: 'demand_jobs',
    queues: 'queue_active',
    issues: 'node_issues',
  };

  it.each([
    ['nodes', ['capacity', 'demand', 'queues', 'issues']],
    ['resourceslices', ['capacity', 'demand', 'issues']],
    ['jobs', ['demand', 'queues']],
    ['resourcequotas', ['queues']],
    // The cluster has none.
    ['resourceclaims', []],
  ])('while %s cannot be watched: %j', async (plural, expected) => {
    const clock = new ManualClock();
    const { api } = memoryCluster(OBJECTS, clock);
    const [kind, rest] = [faulty(api), faulty(api)];
    const routed =
      (method) =>
      (resource, ...args) =>
        (resource.plural === plural ? kind : rest).api[method](resource, ...args);
    const sources = [{ name: 'test', api: { ...rest.api, list: routed('list'), watch: routed('watch') } }];
    const graph = await start([], { clock, sources });
    async function stale() {
      const { by, series } = await graph.scrape();
      const absent = Object.keys(ONE_OF_EACH).filter((gauges) => series(ONE_OF_EACH[gauges]).length === 0);
      expect(Object.entries(by('gauges', 'gauges_current')).flatMap(([name, is]) => (is ? [] : [name]))).toEqual(
        absent,
      );
      return absent;
    }
    kind.fail();
    await clock.advance(0);
    expect(await stale()).toEqual(expected);
    kind.recover();
    await clock.advance(1000);
    expect(await stale()).toEqual([]);
  });
});

describe('what ships', () => {
  const manual = readFileSync('docs/alerts.md', 'utf8');
  const namesIn = (registry: Registry) => registry.getMetricsAsArray().map(({ name }) => name);

  it('is what the manual lists', async () => {
    const listed = [...manual.matchAll(/^\| `(Gpu\w+)` +\| (\w+) +\| (\w+) /gm)].map((match) => match.slice(1));
    expect(listed.sort()).toEqual(ALERTS.map((it) => [it.alert, it.labels.severity, it.for]).sort());
    const gauges = [...manual.matchAll(/^\| `([a-z_]+)` /gm)].map(([, name]) => `gpugraph_${name}`);
    expect(gauges.sort()).toEqual(namesIn((await start([])).registry).sort());
  });

  it('reads only metrics that exist', async () => {
    const { fleet, registry } = await start([]);
    registerFleetMetrics(fleet, registry);
    const exported = [...namesIn(registry), ...namesIn(new Metrics().registry)];
    const read = JSON.stringify([ALERTS, GRAFANA_DASHBOARD]).match(/(?<!:)gpugraph_\w+/g);
    expect(read.filter((name) => !exported.includes(name))).toEqual([]);
  });
});

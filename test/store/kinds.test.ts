import { setImmediate as nextTurn } from 'node:timers/promises';
import { Registry } from 'prom-client';
import { describe, expect, it, vi } from 'vitest';
import { registerAllocationMetrics } from '../../src/app/allocation-metrics.js';
import { FEATURES } from '../../src/features/registry.js';
import { OWN_METRICS } from '../../src/features/telemetry/accounts.js';
import { ApiError, PODS } from '../../src/kube/cluster-api.js';
import { SLICE_SIZE } from '../../src/store/dirty-queue.js';
import { watchedKind } from '../../src/store/kind.js';
import { faulty } from '../support/faulty-api.js';
import { indexOf, memoryCluster, startGraph } from '../support/graph.js';
import { startStore } from '../support/kinds.js';
import { ManualClock } from '../support/manual-clock.js';
import { claim, claimingPod, deviceClass, draCard, slice } from '../support/objects/dra-objects.js';
import { gpuNode, gpuPod, node } from '../support/objects/objects.js';
import { widget, WIDGETS, widgets, WITH_WIDGETS } from '../support/widgets.js';
import { registerFleetMetrics } from '../../src/app/fleet-metrics.js';

const STATE = '{ clusters { state staleFeatures { name } problems { kind name } } capacity { cards } }';
const stateOf = (cards, problems = [], staleFeatures = []) => ({
  clusters: [{ state: 'LIVE', staleFeatures, problems }],
  capacity: { cards },
});
const taintRule = (deviceSelector) => ({
  apiVersion: 'resource.k8s.io/v1',
  kind: 'DeviceTaintRule',
  metadata: { name: 'repair', uid: 'repair' },
  spec: { deviceSelector, taint: { key: 'repair', effect: 'NoSchedule' } },
});

describe('an optional kind', () => {
  const DRA = [
    node('d'),
    slice('d', [draCard('gpu-0', 'b')]),
    claim('c', 'd', ['gpu-0']),
    taintRule({ pool: 'none' }),
    deviceClass('gpu'),
  ];

  /** One link carries the kind, and another all the rest. */
  async function start(plural, more = [], { down = false } = {}) {
    const clock = new ManualClock();
    const { api } = memoryCluster([...DRA, ...more], clock);
    const [kind, rest] = [faulty(api, { down }), faulty(api)];
    const routed =
      (method) =>
      (resource, ...args) =>
        (resource.plural === plural ? kind : rest).api[method](resource, ...args);
    const sources = [{ name: 'test', api: { ...rest.api, list: routed('list'), watch: routed('watch') } }];
    return { ...(await startGraph([], { clock, sources })), kind, rest };
  }

  it.each(['resourceslices', 'resourceclaims', 'devicetaintrules', 'deviceclasses'])(
    'that fails makes only its feature stale, and stops no gauge: %s',
    async (plural) => {
      const graph = await start(plural);
      const registry = new Registry();
      registerAllocationMetrics(graph.fleet, {}, registry);
      registerFleetMetrics(graph.fleet, registry);
      graph.kind.fail();
      await graph.clock.advance(0);
      const message = `Cannot watch ${plural}: it is down. The ${plural} that were last read are used.`;
      expect(await graph.request(STATE)).toEqual({
        data: stateOf(1, [{ kind: 'APIResource', name: `${plural}.resource.k8s.io` }], [{ name: 'DRA' }]),
        extensions: { staleFeatures: [{ cluster: 'test', name: 'DRA', message }] },
      });
      expect(await registry.metrics()).toContain(`${OWN_METRICS.known}{cluster="test",gpu_cluster="test"} 1`);
      expect(await registry.metrics()).toContain(
        'gpugraph_feature_stale{cluster="test",gpu_cluster="test",feature="DRA"} 1',
      );
      expect(graph.notices).toEqual([message]);

      graph.kind.recover();
      await graph.clock.advance(1000);
      expect(await graph.request(STATE)).toEqual({ data: stateOf(1) });
    },
  );

  it.each(['liveClusters', 'liveCapacity', 'liveDevices'])('is heard to fail and to recover in %s', async (field) => {
    const graph = await start('resourceclaims');
    const stale = [];
    const results = await graph.open(`subscription { live: ${field} { staleFeatures { cluster name message } } }`);
    void (async () => {
      for await (const { data, extensions } of results) {
        expect([data.live].flat()[0].staleFeatures).toEqual(extensions?.staleFeatures ?? []);
        stale.push(extensions?.staleFeatures[0].message.split(':')[0]);
      }
    })();
    for (const step of [() => {}, graph.kind.fail, graph.kind.recover]) {
      step();
      for (let i = 0; i < 4; i++) await graph.clock.advance(500);
    }
    expect(stale).toEqual([undefined, 'Cannot watch resourceclaims', 'Cannot list resourceclaims', undefined]);
  });

  it.each([
    ['resourceslices', false],
    ['resourceclaims', false],
    ['devicetaintrules', true],
    ['deviceclasses', true],
  ])(
    'that fails while a pod has a claim is a gap in the bill only if the claim is read from it: %s',
    async (plural, billed) => {
      const graph = await start(plural, [claimingPod('p', 'c', { on: 'd' })]);
      const registry = new Registry();
      registerAllocationMetrics(graph.fleet, {}, registry);
      const isBilled = async () =>
        (await registry.metrics()).includes(`${OWN_METRICS.known}{cluster="test",gpu_cluster="test"} 1`);
      const before = await isBilled();
      graph.kind.fail();
      await graph.clock.advance(0);
      expect([before, await isBilled()]).toEqual([true, billed]);
    },
  );

  it('that recovers is stale until every node has been derived', async () => {
    const nodes = Array.from({ length: 3 * SLICE_SIZE }, (_, i) => [
      node(`n${i}`),
      slice(`n${i}`, [draCard('gpu-0', `GPU-${i}`)]),
    ]);
    const graph = await start('resourceclaims', nodes.flat(), { down: true });
    const [cluster] = graph.fleet.clusters;
    const seen = [];
    graph.kind.recover();
    void graph.clock.advance(500);
    for (; cluster.staleFeatures.length > 0; await nextTurn()) seen.push(indexOf(graph.fleet).capacity.cards);
    expect([seen.includes(SLICE_SIZE), indexOf(graph.fleet).capacity.cards]).toEqual([true, nodes.length + 1]);
  });

  it('that becomes forbidden is left out, instead of served as it was', async () => {
    const clock = new ManualClock();
    const { api } = memoryCluster([], clock);
    api.put(WIDGETS, widget('a'));
    const graph = await startGraph([], { features: WITH_WIDGETS, clock, sources: [{ name: 'test', api }] });
    const watch = api.watch.bind(api);
    const countAfter = async (forbidden) => {
      api.watch = (resource, ...rest) =>
        resource.id === forbidden ? Promise.reject(new ApiError('forbidden', 'No.')) : watch(resource, ...rest);
      for (let i = 0; i < 6; i++) await clock.advance(10_000);
      return (await graph.query('{ widgets { totalCount } }')).widgets.totalCount;
    };
    expect([await countAfter(WIDGETS.id), await countAfter(null)]).toEqual([0, 1]);
  });

  it('is not named while the whole cluster is stale, and is if it is the last to come back', async () => {
    const graph = await start('resourceclaims');
    for (const link of [graph.rest, graph.kind]) link.fail();
    await graph.clock.advance(0);
    expect((await graph.request(STATE)).extensions).toEqual({ staleClusters: ['test'] });
    graph.rest.recover();
    await graph.clock.advance(1000);
    expect((await graph.request(STATE)).extensions).toEqual({
      staleFeatures: [expect.objectContaining({ name: 'DRA' })],
    });
  });

  it('that the server does not have is not mentioned', async () => {
    const graph = await startGraph([gpuNode('n', ['a'])], { features: WITH_WIDGETS });
    expect([await graph.request(STATE), graph.notices]).toEqual([{ data: stateOf(1) }, []]);
  });

  it("is kept apart from another group's of the same name", async () => {
    const OTHERS = watchedKind({ ...WIDGETS, group: 'example.org' });
    const clock = new ManualClock();
    const { api } = memoryCluster([], clock);
    api.put(WIDGETS, widget('ours'));
    api.put(OTHERS, widget('theirs'));
    const features = [...WITH_WIDGETS, { kinds: [OTHERS], resolvers: [] }];
    const [{ data, watches }] = (await startGraph([], { features, clock, sources: [{ name: 'test', api }] })).fleet
      .clusters;
    expect([WIDGETS, OTHERS].map((kind) => [...data.of(kind).byUid.keys()])).toEqual([
      ['widget-ours'],
      ['widget-theirs'],
    ]);
    expect(watches.map(({ resource }) => resource)).toEqual([
      'nodes',
      'pods',
      'widgets.example.com',
      'widgets.example.org',
    ]);
  });
});

describe('a taint rule', () => {
  function start(count) {
    const started = startStore();
    for (let i = 0; i < count; i++)
      [node(`n${i}`), slice(`n${i}`, [draCard('gpu-0', `GPU-${i}`)])].forEach(started.put);
    return { ...started, refresh: vi.spyOn(started.index, 'refresh') };
  }

  it('derives only the nodes whose pools it selects', () => {
    const { put, refresh, index } = start(3);
    put(taintRule({ pool: 'n1' }));
    put(taintRule({ pool: 'n2' }));
    expect(refresh.mock.calls.map(([, name]) => name)).toEqual(['n1', 'n1', 'n2']);
    expect([...index.nodesByName.values()].map(({ devices }) => devices[0].usable)).toEqual([true, true, false]);
  });

  it('that selects every node derives a slice of them to a turn, and holds up no other write', async () => {
    const { put, refresh, index, store } = start(2 * SLICE_SIZE + 1);
    put(taintRule({}));
    put(node('new'));
    expect(refresh.mock.calls).toEqual([['node', 'new']]);
    await nextTurn();
    expect(refresh).toHaveBeenCalledTimes(1 + SLICE_SIZE);
    await store.queue.drained;
    expect([refresh.mock.calls.length, index.capacity.emptyCards]).toEqual([2 + 2 * SLICE_SIZE, 0]);
  });
});

describe('a fault of our own', () => {
  const FAULT = { kind: 'Gateway', name: 'gpugraph' };
  const holder = (name, options) => gpuPod(name, 'n', [['a', 1000, 0]], options);

  it('in derivation is logged with its stack, costs no relist, and holds up no other object', async () => {
    let broken = true;
    class Picky {
      refresh(scope, key) {
        if (broken && scope === 'pod' && key.endsWith('bad')) throw new TypeError('It cannot be.');
      }
    }
    const graph = await startGraph([gpuNode('n', ['a']), holder('bad'), holder('good')], {
      features: [...FEATURES, { derivations: [Picky], resolvers: [] }],
    });
    await graph.put(holder('bad', { labels: { a: 'b' } }), holder('later'));
    await graph.clock.advance(60_000);
    expect(await graph.query(STATE)).toEqual(stateOf(1, [FAULT]));
    expect((await graph.query('{ capacity { allocatedSlots } }')).capacity.allocatedSlots).toBe(3);
    expect(graph.fleet.clusters[0].watches.map(({ lists }) => lists)).toEqual([1, 1]);
    expect(graph.internalErrors).toMatchObject([
      {
        message: 'Cannot work out pod/uid-default-bad in test.',
        cause: { stack: expect.stringContaining('Picky.refresh') },
      },
    ]);

    broken = false;
    await graph.put(holder('bad'));
    expect(await graph.query(STATE)).toEqual(stateOf(1));
  });

  it('in deriving a node ends when the node goes', async () => {
    let calls = 0;
    class FailsOnce {
      refresh(scope) {
        if (scope === 'occupancy' && calls++ === 0) throw new Error('It cannot be.');
      }
    }
    const features = [...FEATURES, { derivations: [FailsOnce], resolvers: [] }];
    const graph = await startGraph([gpuNode('n', ['a'])], { features });
    await graph.put(holder('p'));
    expect(await graph.query(STATE)).toEqual(stateOf(1, [FAULT]));
    await graph.delete(gpuNode('n', ['a']), holder('p'));
    expect(await graph.query(STATE)).toEqual(stateOf(0));
  });

  it('in projection leaves that object as it was last read, until it goes', async () => {
    const clock = new ManualClock();
    const { api } = memoryCluster([], clock);
    const write = (method, object) => (api[method](WIDGETS, object), nextTurn());
    await write('put', widget('a'));
    const graph = await startGraph([], { features: [...FEATURES, widgets], clock, sources: [{ name: 'test', api }] });
    await write('put', { ...widget('a'), spec: null });
    await write('put', widget('b'));
    expect([await graph.query(STATE), await graph.query('{ widgets { totalCount } }')]).toEqual([
      stateOf(0, [FAULT]),
      { widgets: { totalCount: 2 } },
    ]);
    await write('delete', widget('a'));
    expect([await graph.query(STATE), graph.internalErrors.length]).toEqual([stateOf(0), 1]);
  });
});

it.each(['a list', 'an event'])('an object with no UID in %s is a problem, until a list has none', async (where) => {
  const clock = new ManualClock();
  const cluster = memoryCluster([gpuNode('n', ['a'])], clock);
  const link = faulty(cluster.api);
  const nameless = { metadata: { name: 'p' } };
  if (where === 'a list') cluster.api.put(PODS, nameless);
  const graph = await startGraph([], { clock, sources: [{ name: 'test', api: link.api }] });
  if (where === 'an event') cluster.api.put(PODS, nameless);
  await nextTurn();
  expect(await graph.query(STATE)).toEqual(stateOf(1, [{ kind: 'APIResource', name: 'pods' }]));
  expect(graph.notices).toEqual(['The API server sent pods with no name or no UID, which are left out.']);

  link.fail();
  cluster.api.delete(PODS, nameless);
  await clock.advance(0);
  link.recover({ history: false });
  await clock.advance(10_000);
  await expect.poll(() => graph.query(STATE)).toEqual(stateOf(1));
});

import { describe, expect, it } from 'vitest';
import { contentsOf } from '../../../src/features/cards/derive/cluster-index.js';
import { projectPod } from '../../../src/features/cards/providers/pod-record.js';
import { DEFAULT_SETTINGS } from '../../../src/features/cards/providers/provider.js';
import { finish } from '../../../src/query/work.js';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import { node } from '../../support/objects/objects.js';
import { countedNode, fitIn, pendingOf, plannerOf, podWith, verdictsOf, waitingWith } from './support.js';

const GPU = 'nvidia.com/gpu';
const GANG = `query ($request: FitRequest!) { fit(request: $request) {
  fits podsWithRoom copies explanation domains { copies domain { level path capacity { emptyCards } } } } }`;
const gangIn = async (graph, request) => (await graph.query(GANG, { request })).fit;
const refusalOf = async (graph, request) => (await graph.request(GANG, { request })).errors[0].message;

/** Rack a has two free nodes, b three, and c one that is half used. One more node is in no rack. */
const RACKS = [
  ...['a1', 'a2', 'b1', 'b2', 'b3', 'c1'].map((name) => countedNode(name, 8, { labels: { rack: name[0] } })),
  countedNode('loose', 8),
  podWith('resident', { [GPU]: '4' }, { on: 'c1' }),
];

describe('a request for several pods', () => {
  it('lists the domains that take it, tightest first, and then the nearest misses', async () => {
    const fit = await gangIn(await startGraph(RACKS), { cards: 8, pods: 2, within: 'rack' });
    expect(fit).toMatchObject({ fits: true, podsWithRoom: 2, copies: 6, explanation: null });
    expect(fit.domains).toEqual([
      { copies: 2, domain: { level: 'rack', path: ['a'], capacity: { emptyCards: 16 } } },
      { copies: 3, domain: { level: 'rack', path: ['b'], capacity: { emptyCards: 24 } } },
      { copies: 0, domain: { level: 'rack', path: ['c'], capacity: { emptyCards: 4 } } },
    ]);
  });

  it.each([
    [
      { pods: 4, within: 'rack' },
      'Needs room for 4 pods in one domain of rack; the most in any is 3, which is 8 cards short; it would fit across domains.',
    ],
    [
      { pods: 7, within: 'rack' },
      'Needs room for 7 pods in one domain of rack; the most in any is 3, which is 32 cards short; across domains there is room for 6.',
    ],
    [{ pods: 7 }, 'Needs room for 7 pods at once; there is room for 6, which is 8 cards short.'],
    [{ pods: 2, cards: 9 }, 'Needs 9 cards on one node; the most on any usable node is 8.'],
  ])('says why %j does not fit', async (request, explanation) => {
    expect(await gangIn(await startGraph(RACKS), { cards: 8, ...request })).toMatchObject({ fits: false, explanation });
  });

  it.each([
    [{ pods: 4, cpuCores: 20 }, 'there is room for 2, since nodes with free cards lack CPU.'],
    [{ pods: 4, resources: [{ resource: 'rdma/ib', quantity: 1 }] }, 'since nodes with free cards lack rdma/ib.'],
    [{ pods: 5, cpuCores: 20 }, 'there is room for 2, which is 12 cards short.'],
  ])('does not say that %j lacks cards which are free', async (request, ending) => {
    const graph = await startGraph([countedNode('a', 8, { resources: { 'rdma/ib': '2' } }), countedNode('b', 8)]);
    expect((await gangIn(graph, { cards: 4, ...request })).explanation).toContain(ending);
  });

  it('keeps to one cluster, and tells equal racks of two clusters apart', async () => {
    const clock = new ManualClock();
    const sources = ['east', 'west'].map((name) => ({ name, api: memoryCluster(RACKS, clock).api }));
    const graph = await startGraph([], { sources, clock });
    expect(await gangIn(graph, { cards: 8, pods: 7 })).toMatchObject({
      fits: false,
      copies: 12,
      explanation: 'Needs room for 7 pods in one cluster; the most in any is 6, which is 8 cards short.',
    });
    expect(await gangIn(graph, { cards: 8, pods: 4, within: 'rack' })).toMatchObject({ fits: false, podsWithRoom: 3 });
  });

  it('follows a node into another rack', async () => {
    const graph = await startGraph(RACKS);
    const request = { cards: 8, pods: 4, within: 'rack' };
    expect((await gangIn(graph, request)).fits).toBe(false);
    await graph.put(countedNode('loose', 8, { labels: { rack: 'b' } }));
    expect((await gangIn(graph, request)).fits).toBe(true);
  });

  it.each([
    [{ pods: 0 }, '"pods" must be from 1 to 150000, and is 0.'],
    [{ within: 'a b' }, '"within" must be a level'],
    [{ within: 'row' }, 'no node is in a domain of that level. The levels are: "topology.kubernetes.io/zone".'],
    [{ resources: [{ resource: 'cpu', quantity: 1 }] }, 'which is asked for with "cpuCores"'],
    [{ resources: [{ resource: GPU, quantity: 1 }] }, 'which is asked for with "cards"'],
    [{ resources: [{ resource: 'rdma/ib', quantity: 0 }] }, '"resources[0].quantity" must be above zero'],
    [{ resources: Array(2).fill({ resource: 'rdma/ib', quantity: 1 }) }, 'which is listed twice'],
  ])('refuses %j', async (request, message) => {
    const graph = await startGraph([countedNode('n', 8, { labels: { 'topology.kubernetes.io/zone': 'z' } })]);
    expect(await refusalOf(graph, request)).toContain(message);
  });
});

describe('other resources', () => {
  const resources = { 'rdma/ib': '3', 'hugepages-1Gi': '4Gi', 'ephemeral-storage': '100Gi' };
  const user = podWith('user', { 'rdma/ib': '1', 'ephemeral-storage': '40Gi' }, { on: 'fast' });
  const cluster = [countedNode('fast', 8, { resources }), countedNode('plain', 8), user];

  it('limit the copies, and come back when a pod goes', async () => {
    const graph = await startGraph(cluster);
    const request = { resources: [{ resource: 'rdma/ib', quantity: 1 }] };
    expect(verdictsOf(await fitIn(graph, request))).toEqual({ fast: 2, plain: 'HOST_RESOURCE' });
    await graph.delete(user);
    expect(verdictsOf(await fitIn(graph, request))).toEqual({ fast: 3, plain: 'HOST_RESOURCE' });
  });

  it.each([
    [{ 'rdma/ib': '3' }, 'Needs 3 of rdma/ib; the most free on any node that otherwise has room is 2.'],
    [
      { 'hugepages-1Gi': '8Gi' },
      'Needs 8 GiB of hugepages-1Gi; the most free on any node that otherwise has room is 4 GiB.',
    ],
    [
      { 'rdma/ib': '1', 'ephemeral-storage': '61Gi' },
      'Needs 61 GiB of ephemeral-storage; the most free on any node that otherwise has room is 60 GiB.',
    ],
  ])('explain why a pod with %j waits', async (limits, explanation) => {
    expect(await pendingOf(...cluster, waitingWith({ [GPU]: '1', ...limits }))).toMatchObject({ explanation });
  });

  it('get a request past the taint that is named after them', async () => {
    const spec = { taints: [{ key: 'rdma/ib', effect: 'NoSchedule' }] };
    const graph = await startGraph([countedNode('fast', 8, { resources, spec })]);
    expect(verdictsOf(await fitIn(graph))).toEqual({ fast: 'TAINT' });
    expect(verdictsOf(await fitIn(graph, { resources: [{ resource: 'rdma/ib', quantity: 1 }] }))).toEqual({ fast: 3 });
  });

  it('take no memory in a pod that has none', async () => {
    const { podsByUid } = contentsOf((await startGraph(RACKS)).fleet.cluster('test'));
    expect(podsByUid.get('uid-default-resident').record.requests).not.toHaveProperty('others');
  });
});

describe('a waiting gang', () => {
  const set = (count, limits, more = {}) => ({
    pod: projectPod(waitingWith(limits), 'test', DEFAULT_SETTINGS),
    count,
    within: null,
    ...more,
  });
  const workers = (count, more?) => set(count, { [GPU]: '8', cpu: '30' }, more);
  const fitOf = async (objects, podSets, more = {}) =>
    finish(
      plannerOf(await startGraph(objects)).gangFit({ cluster: 'test', podSets, within: null, placedOn: [], ...more }),
    );

  it('gives no room twice', async () => {
    const podSets = [set(1, { cpu: '4' }), workers(3)];
    expect(await fitOf(RACKS, podSets, { within: 'rack' })).toMatchObject({
      fits: false,
      podsWithRoom: 3,
      fitsAnywhere: true,
      unchecked: expect.arrayContaining(['other ways to pack its sets of pods on the nodes']),
    });
    const withHost = [...RACKS, node('b4', { labels: { rack: 'b' } })];
    expect(await fitOf(withHost, podSets, { within: 'rack' })).toMatchObject({ fits: true, podsWithRoom: 4 });
  });

  it("says when it fits only if the scheduler keeps its head off its workers' nodes", async () => {
    const doubtsOf = async (count) => {
      const fit = await fitOf([...RACKS, node('host')], [set(1, { cpu: '4' }), workers(count)]);
      return [fit.fits, fit.unchecked.filter((it) => it.includes('whether the scheduler')).length];
    };
    expect([await doubtsOf(5), await doubtsOf(6)]).toEqual([
      [true, 0],
      [true, 1],
    ]);
  });

  it('keeps each set to a domain of its own level', async () => {
    const inRack = (count) => workers(count, { within: 'rack' });
    expect(await fitOf(RACKS, [inRack(2), inRack(3)])).toMatchObject({ fits: true });
    expect(await fitOf(RACKS, [inRack(3), inRack(3)])).toMatchObject({
      podsWithRoom: 5,
      shortCards: 8,
      explanation:
        'Needs room for 6 pods, each set in one domain of rack; the most in any is 5, which is 8 cards short; it would fit across domains.',
    });
  });

  it.each([
    [[workers(3)], 'rack'],
    [[workers(3, { within: 'rack' })], null],
  ])('stays in the domain of its placed pods', async (podSets, within) => {
    expect(await fitOf(RACKS, podSets, { within, placedOn: ['b1'] })).toMatchObject({ fits: true });
    expect((await fitOf(RACKS, podSets, { within, placedOn: ['a1', 'loose'] })).explanation).toContain(
      'the one that its placed pods are in has room for 2',
    );
  });

  it('says which set fits on no node, and when no node has the level', async () => {
    expect(await fitOf(RACKS, [workers(2), set(1, { cpu: '40' })])).toMatchObject({
      podsWithRoom: 2,
      shortCards: 0,
      explanation: 'For 1 of its 3 pods: needs 40 CPU cores; the most free on any usable node is 32.',
    });
    expect(await fitOf(RACKS, [workers(2)], { within: 'row' })).toMatchObject({
      shortCards: 16,
      explanation:
        'Needs room for 2 pods in one domain of row; no node is in such a domain; it would fit across domains.',
    });
  });

  it("keeps to its flavors' nodes, with their tolerations", async () => {
    const spec = { taints: [{ key: 'spot', effect: 'NoSchedule' }] };
    const cluster = [...RACKS, countedNode('s1', 8, { labels: { rack: 's' }, spec })];
    const nodeLabels = [{ rack: 'a' }, { rack: 's' }];
    const tolerations = [{ key: 'spot', operator: 'Exists', value: '', effect: '' }];
    expect(await fitOf(cluster, [workers(4, { nodeLabels })])).toMatchObject({ podsWithRoom: 2 });
    expect(await fitOf(cluster, [workers(4, { nodeLabels, tolerations })])).toMatchObject({ podsWithRoom: 3 });
  });

  it('gives a template the toleration that admission would, and a pod that exists none', async () => {
    const tainted = countedNode('n', 8, { spec: { taints: [{ key: GPU, effect: 'NoSchedule' }] } });
    expect(await fitOf([tainted], [workers(1)])).toMatchObject({ fits: true });
    expect(await fitOf([tainted, waitingWith({ [GPU]: '8' })], [workers(1)])).toMatchObject({ fits: false });
  });

  it('is worked out once in an operation', async () => {
    const planner = plannerOf(await startGraph(RACKS));
    const ask = (count) =>
      finish(planner.gangFit({ cluster: 'test', podSets: [workers(count)], within: 'rack', placedOn: [] }));
    expect(ask(2)).toBe(ask(2));
    expect(ask(2)).not.toBe(ask(3));
  });

  it('says why it cannot be judged', async () => {
    expect(await fitOf(RACKS, [set(2, { 'example.com/tpu': '1' })])).toContain('which gpugraph does not count');
  });
});

import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { isReady } from '../../src/store/fleet.js';
import { ApiError } from '../../src/kube/cluster-api.js';
import { claim, draCard, slice } from '../support/objects/dra-objects.js';
import { faulty } from '../support/faulty-api.js';
import { memoryCluster, startGraph } from '../support/graph.js';
import { ManualClock } from '../support/manual-clock.js';
import { gpuNode, gpuPod, node } from '../support/objects/objects.js';

const objects = (memory) => [gpuNode('n', ['a']), gpuPod('p', 'n', [['a', memory, 0]])];
const refuse = (failure) => () => Promise.reject(new ApiError(failure, `It is ${failure}.`));

/** Each cluster is its objects, and any methods of its API to replace. */
async function start(described, options) {
  const clock = new ManualClock();
  const entries = Object.entries(described).map(([name, [contents, methods]]) => {
    const cluster = memoryCluster(contents, clock);
    const link = faulty(cluster.api, { down: methods?.down });
    return [name, { ...cluster, ...link, api: Object.assign(link.api, methods) }];
  });
  const graph = await startGraph([], { ...options, clock, sources: entries.map(([name, { api }]) => ({ name, api })) });
  return { ...graph, ...Object.fromEntries(entries) };
}

describe('several clusters', () => {
  it('span lists, totals and events, and never mix equal names', async () => {
    const graph = await start({ west: [objects(10_000)], east: [objects(20_000)] });
    const { events } = await graph.subscribe('subscription { podDeleted { pod { cluster { name } } } }');
    const data = await graph.query(`{
      capacity { nodes allocatedCards } holdings(by: [NODE]) { cards } devices(orderBy: MOST_FREE) { items { allocations { pod { cards } } } }
      pods(filter: { clusters: ["west"] }) { items { node { capacity { allocatedCards } } } } clusterNode(name: "n", cluster: "east") { pods { cards } }
    }`);
    expect(data).toEqual({
      capacity: { nodes: 2, allocatedCards: 0.75 },
      holdings: [{ cards: 0.5 }, { cards: 0.25 }],
      devices: { items: [0.25, 0.5].map((cards) => ({ allocations: [{ pod: { cards } }] })) },
      pods: { items: [{ node: { capacity: { allocatedCards: 0.25 } } }] },
      clusterNode: { pods: [{ cards: 0.5 }] },
    });
    expect((await graph.request('{ clusterNode(name: "n") { id } }')).errors[0].message).toContain(
      'n in east; n in west',
    );
    await graph.west.delete(objects(0)[1]);
    await graph.east.delete(objects(0)[1]);
    expect(events.map(({ pod }) => pod.cluster.name)).toEqual(['west', 'east']);
  });

  it('are not held up by one that never answers', async () => {
    const hang = (...args) => once(args.at(-1), 'abort').then(refuse('unavailable'));
    const graph = await start({ good: [objects(0)], silent: [[], { version: hang, list: hang }] }, { wait: false });
    await graph.clock.advance(0);
    expect(await graph.request('{ capacity { cards } }')).toEqual({
      data: { capacity: { cards: 1 } },
      extensions: { staleClusters: ['silent'] },
    });
    await graph.clock.advance(5000);
    expect([isReady(graph.fleet), graph.fleet.cluster('silent').state]).toEqual([true, 'UNREACHABLE']);
  });

  it.each([
    ['one identity', async () => 'same', async () => 'same', ['z']],
    ['two identities, although their nodes were cloned', async () => 'one', async () => 'other', ['a', 'z']],
    ['no right to read it, but the same nodes', refuse('forbidden'), async () => 'same', ['z']],
  ])('with %s count as %j', async (_, first, second, names) => {
    const graph = await start({ z: [objects(0), { identity: first }], a: [objects(0), { identity: second }] });
    const { clusters, capacity } = await graph.query('{ clusters { name } capacity { cards } }');
    expect([clusters.map(({ name }) => name), capacity.cards, graph.notices.length]).toEqual([
      names,
      names.length,
      2 - names.length,
    ]);
  });

  it('go by the first name even when that context comes up last', async () => {
    const identity = async () => 'same';
    const graph = await start({ first: [objects(0), { identity, down: true }], second: [objects(0), { identity }] });
    const stream = await graph.subscribe('subscription { podChanged(filter: { clusters: ["second"] }) { type } }');
    graph.first.recover();
    await graph.clock.advance(1000);
    expect(await graph.request('{ clusters { name } capacity { cards } }')).toEqual({
      data: { clusters: [{ name: 'first' }], capacity: { cards: 1 } },
    });
    expect(stream.error.extensions.code).toBe('REVISION_EXPIRED');
  });

  it.each([
    ['filtered to it', '(filter: { clusters: ["second"] })', []],
    ['of all', '', ['first']],
  ])('take the rows of a dropped duplicate out of a live view %s', async (_, args, left) => {
    const identity = async () => 'same';
    const graph = await start({ first: [objects(0), { identity, down: true }], second: [objects(0), { identity }] });
    const { events } = await graph.subscribe(
      `subscription { livePods${args} { reset upserted { cluster { name } } } }`,
    );
    graph.first.recover();
    for (let i = 0; i < 3; i++) await graph.clock.advance(1000);
    const sinceReset = (all) =>
      all
        .slice(all.findLastIndex(({ reset }) => reset))
        .flatMap(({ upserted }) => upserted.map(({ cluster }) => cluster.name));
    expect([sinceReset(events.slice(0, 1)), sinceReset(events)]).toEqual([['second'], left]);
  });
});

describe('DRA', () => {
  const dra = [slice('d', [draCard('gpu-0', 'b')]), claim('c', 'd', ['gpu-0'])];
  const STATE = '{ clusters { state problems { name } } capacity { cards } }';
  const state = (cards, ...problems) => ({
    clusters: [{ state: 'LIVE', problems: problems.map((name) => ({ name })) }],
    capacity: { cards },
  });

  it('is noticed when it appears, and forgotten when it goes', async () => {
    const graph = await start({ test: [[node('d')]] });
    await graph.test.put(...dra);
    await graph.clock.advance(30_000);
    expect(await graph.query(STATE)).toEqual(state(1));
    graph.test.api.resourcesAt = async () => [];
    await graph.clock.advance(30_000);
    expect(await graph.query(STATE)).toEqual(state(0));
  });

  it('shows no card as free while its claims have not been listed', async () => {
    const graph = await start({ test: [[node('d')]] });
    const { list } = graph.test.api;
    graph.test.api.list = (resource, ...rest) =>
      resource.plural === 'resourceclaims' ? refuse('unavailable')() : list(resource, ...rest);
    await graph.test.put(...dra);
    await graph.clock.advance(30_000);
    expect((await graph.query(STATE)).capacity).toEqual({ cards: 0 });
    graph.test.api.list = list;
    await graph.clock.advance(10_000);
    expect(await graph.query(STATE)).toEqual(state(1));
  });

  const ofDra = (answer) => async (path) => (path.startsWith('/apis/resource.k8s.io/') ? answer(path) : []);

  it('works when only an older version cannot be asked', async () => {
    const resourcesAt = ofDra(async (path) =>
      path.endsWith('/v1') ? ['resourceslices', 'resourceclaims'] : refuse('unavailable')(),
    );
    expect(await (await start({ test: [[node('d'), ...dra], { resourcesAt }] })).query(STATE)).toEqual(
      state(1, 'resource.k8s.io'),
    );
  });

  it('that cannot be discovered is a problem at first, and is not taken for absent later', async () => {
    const graph = await start({
      test: [[...objects(0), node('d'), ...dra], { resourcesAt: ofDra(refuse('unavailable')) }],
    });
    expect(await graph.query(STATE)).toEqual(state(1, 'resource.k8s.io'));
    graph.test.api.resourcesAt = async () => ['resourceslices', 'resourceclaims'];
    await graph.clock.advance(5000);
    expect(await graph.query(STATE)).toEqual(state(2));
    graph.test.api.resourcesAt = refuse('unavailable');
    await graph.clock.advance(60_000);
    expect(await graph.query(STATE)).toEqual(state(2));
  });
});

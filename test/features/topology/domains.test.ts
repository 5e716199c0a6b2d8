import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isSpot, poolOf } from '../../../src/features/cards/providers/node-pools.js';
import { ManualClock } from '../../support/manual-clock.js';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { container, node, pod } from '../../support/objects/objects.js';
import { kueueTopology, placedNode } from '../../support/objects/topology-objects.js';
import { callerWith } from '../../support/rights.js';

const holder = (on, cards) =>
  pod(`on-${on}`, { on, containers: [container('main', { 'nvidia.com/gpu': `${cards}` })] });
const codeOf = ({ errors }) => errors?.[0].extensions.code;

const RACKS = [
  kueueTopology('racks', 'block', 'rack'),
  placedNode('a', { block: 'x', rack: '1' }),
  placedNode('b', { block: 'x', rack: '2', fast: 'yes' }),
  placedNode('c', { block: 'x', rack: '2' }),
  placedNode('loose'),
  node('cpu', { labels: { block: 'x', rack: '2' } }),
  node('cpu-only', { labels: { block: 'x', rack: '3' } }),
  holder('b', 3),
];

describe('domains', () => {
  it('come with the most empty cards first, and count what the filter picks', async () => {
    const graph = await startGraph(RACKS);
    const ask = async (args = '') =>
      (
        await graph.query(`{ topologyDomains(level: "rack" ${args}) { path capacity { nodes emptyCards } } }`)
      ).topologyDomains.map(({ path, capacity }) => `${path} ${capacity.nodes} ${capacity.emptyCards}`);
    expect(await ask()).toEqual(['x,2 2 13', 'x,1 1 8']);
    expect(await ask('first: 1')).toEqual(['x,2 2 13']);
    expect(await ask('filter: { nodeSelector: "fast" }')).toEqual(['x,2 1 5']);
    expect(await ask('filter: { vendors: [AMD] }')).toEqual([]);
  });

  it('are found by path with their nodes, and a node says where it sits', async () => {
    const graph = await startGraph(RACKS);
    const query = `{
      topologyDomain(level: "rack", path: ["x", "2"]) {
        nodes { totalCount }
        all: nodes(filter: { gpuOnly: false }) { items { name } }
      }
      none: topologyDomain(level: "rack", path: ["2"]) { level }
      a: clusterNode(name: "a") { places { level value } }
      loose: clusterNode(name: "loose") { places { value } }
    }`;
    expect(await graph.query(query)).toEqual({
      topologyDomain: { nodes: { totalCount: 2 }, all: { items: ['b', 'c', 'cpu'].map((name) => ({ name })) } },
      none: null,
      a: {
        places: [
          { level: 'block', value: 'x' },
          { level: 'rack', value: '1' },
        ],
      },
      loose: { places: [{ value: null }, { value: null }] },
    });
  });

  it('are never shared by two clusters', async () => {
    const clock = new ManualClock();
    const sources = ['east', 'west'].map((name) => ({
      name,
      api: memoryCluster([{ ...placedNode(name, { rack: '1' }) }], clock).api,
    }));
    const graph = await startGraph([], { clock, sources });
    expect(await graph.query('{ topologyDomains(level: "rack") { cluster { name } nodes { totalCount } } }')).toEqual({
      topologyDomains: ['east', 'west'].map((name) => ({ cluster: { name }, nodes: { totalCount: 1 } })),
    });
    expect(codeOf(await graph.request('{ topologyDomain(level: "rack", path: ["1"]) { level } }'))).toBe('AMBIGUOUS');
  });

  it('warn of a misspelt level, and refuse a bad range', async () => {
    const graph = await startGraph(RACKS);
    expect(await graph.request('{ topologyDomains(level: "rak") { path } }')).toEqual({
      data: { topologyDomains: [] },
      extensions: { warnings: ['No node with these cards has the level "rak". The levels are block, rack.'] },
    });
    expect(codeOf(await graph.request('{ nodesByDomain(level: "rack", offset: -1) { sizes } }'))).toBe(
      'BAD_USER_INPUT',
    );
    expect(codeOf(await graph.request('{ topologyDomains(level: "rack", first: 1001) { path } }'))).toBe(
      'LIMIT_EXCEEDED',
    );
  });

  it('are closed to a caller who may not list nodes', async () => {
    const graph = await startGraph(RACKS);
    const ask = (query) => graph.request(query, {}, undefined, callerWith({ seesNodes: false }));
    expect(codeOf(await ask('{ topologyDomains(level: "rack") { path } }'))).toBe('FORBIDDEN');
    expect(codeOf(await ask('{ topologyDomain(level: "rack", path: ["x", "1"]) { path } }'))).toBe('FORBIDDEN');
    expect(await ask('{ nodesByDomain(level: "rack") { sizes } }')).toEqual({ data: { nodesByDomain: { sizes: [] } } });
  });
});

describe('nodes by domain', () => {
  const SIZE = 24;
  const QUERY = `query ($orderBy: NodeOrder!, $offset: Int!, $first: Int!) {
    nodesByDomain(level: "rack", filter: { minEmptyCards: 1 }, orderBy: $orderBy, offset: $offset, first: $first) {
      sizes
      groups { index domain { path } capacity { emptyCards } nodes { name } }
    }
  }`;
  const anyValue = fc.constantFrom('1', '2', undefined);
  const anyNode = fc.record({ block: anyValue, rack: anyValue, held: fc.nat(8) });
  const anyStep = fc.record({
    at: fc.nat(SIZE - 1),
    facts: fc.option(anyNode),
    isNested: fc.constantFrom(true, true, true, false),
    orderBy: fc.constantFrom('NAME', 'MOST_FREE'),
    offset: fc.nat(SIZE),
    first: fc.nat(SIZE),
  });

  function expected(truth, { isNested, orderBy, offset, first }) {
    const byKey = new Map();
    for (const [name, { block, rack, held }] of [...truth].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const path = isNested ? [block, rack] : [rack];
      const key = path.includes(undefined) ? 'none' : path.join();
      byKey.set(key, [...(byKey.get(key) ?? []), { name, empty: 8 - held }]);
    }
    const byRoom = (a, b) => (orderBy === 'NAME' ? 0 : b.empty - a.empty);
    const all = [...byKey]
      .map(([key, nodes]) => ({
        key,
        empty: nodes.reduce((sum, { empty }) => sum + empty, 0),
        nodes: nodes.filter(({ empty }) => empty > 0).sort(byRoom),
      }))
      .filter(({ nodes }) => nodes.length > 0)
      .sort((a, b) => Number(a.key === 'none') - Number(b.key === 'none') || byRoom(a, b) || (a.key < b.key ? -1 : 1));
    const wanted = all.flatMap(({ nodes }) => nodes).slice(offset, offset + first);
    const groups = all.map(({ key, empty, nodes }, index) => ({
      index,
      domain: key === 'none' ? null : { path: key.split(',') },
      capacity: { emptyCards: empty },
      nodes: nodes.filter((it) => wanted.includes(it)).map(({ name }) => ({ name })),
    }));
    return { sizes: all.map(({ nodes }) => nodes.length), groups: groups.filter(({ nodes }) => nodes.length > 0) };
  }

  it('equal a grouping from scratch, as nodes, pods and levels change', async () => {
    const start = fc.array(anyNode, { minLength: SIZE, maxLength: SIZE });
    await fc.assert(
      fc.asyncProperty(start, fc.array(anyStep, { minLength: 15, maxLength: 25 }), async (initial, steps) => {
        const objectsOf = (name, { block, rack, held }) => [placedNode(name, { block, rack }), holder(name, held)];
        const truth = new Map(initial.map((facts, at) => [`n${at}`, facts]));
        const graph = await startGraph([RACKS[0], ...[...truth].flatMap(([name, facts]) => objectsOf(name, facts))]);
        for (const { at, facts, isNested, ...variables } of steps) {
          const name = `n${at}`;
          if (facts) await graph.put(...objectsOf(name, facts));
          else if (truth.has(name)) await graph.delete(...objectsOf(name, truth.get(name)));
          if (facts) truth.set(name, facts);
          else truth.delete(name);
          await graph.put(kueueTopology('racks', ...(isNested ? ['block'] : []), 'rack'));
          expect((await graph.query(QUERY, variables)).nodesByDomain).toEqual(
            expected(truth, { isNested, ...variables }),
          );
        }
        await graph.stop();
      }),
      { numRuns: 15 },
    );
  });
});

it.each([
  [{ 'cloud.google.com/gke-nodepool': 'a3' }, 'a3', false],
  [{ 'cloud.google.com/gke-nodepool': 'a3', 'cloud.google.com/gke-preemptible': 'true' }, 'a3', true],
  [{ 'eks.amazonaws.com/nodegroup': 'g' }, 'g', null],
  [{ 'eks.amazonaws.com/nodegroup': 'g', 'eks.amazonaws.com/capacityType': 'SPOT' }, 'g', true],
  [
    { 'karpenter.sh/nodepool': 'k', 'kubernetes.azure.com/agentpool': '', 'karpenter.sh/capacity-type': 'reserved' },
    'k',
    false,
  ],
  [{ agentpool: 'gpu' }, 'gpu', false],
  [{ 'kubernetes.azure.com/agentpool': 'gpu', 'kubernetes.azure.com/scalesetpriority': 'spot' }, 'gpu', true],
  [{ 'compute.coreweave.com/node-pool': 'h100' }, 'h100', null],
  [{}, null, null],
])('a node with the labels %j is in pool %s, with spot %s', (labels, pool, spot) => {
  expect([poolOf(labels), isSpot(labels)]).toEqual([pool, spot]);
});

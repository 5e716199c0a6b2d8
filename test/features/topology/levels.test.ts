import { describe, expect, it } from 'vitest';
import { topologyOf } from '../../../src/features/topology/levels.js';
import { startGraph } from '../../support/graph.js';
import {
  exactly,
  hyperNode,
  kaiTopology,
  kueueTopology,
  labelled,
  matching,
} from '../../support/objects/topology-objects.js';
import { placedNode, ZONE } from '../../support/objects/topology-objects.js';

const CLIQUE = 'nvidia.com/gpu.clique';
const HOST = 'kubernetes.io/hostname';
const tier = (n) => `topology.volcano.sh/tier-${n}`;
const keys = (prefix, ...names) => names.map((name) => prefix + name);
const carrying = (list) => Object.fromEntries(list.map((key) => [key, 'x']));

async function start(objects, settings = undefined) {
  const graph = await startGraph(objects, { settings });
  return {
    ...graph,
    levels: async () => (await graph.query('{ clusters { topologyLevels } }')).clusters[0].topologyLevels,
    /** By path, the names of each domain's nodes. */
    async domains(level) {
      const query = 'query ($level: String!) { topologyDomains(level: $level) { path nodes { items { name } } } }';
      const { topologyDomains } = await graph.query(query, { level });
      return Object.fromEntries(
        topologyDomains.map(({ path, nodes }) => [path.join('/'), nodes.items.map(({ name }) => name).join(' ')]),
      );
    },
    problems: async () =>
      (await graph.query('{ clusters { problems { name message } } }')).clusters[0].problems.map(
        ({ name, message }) => `${name}: ${message}`,
      ),
  };
}

describe("the clouds' labels", () => {
  it.each([
    ['GKE', keys('cloud.google.com/gce-topology-', 'block', 'subblock', 'host')],
    ['AWS', keys('topology.k8s.aws/', ...[1, 2, 3, 10].map((n) => `network-node-layer-${n}`), 'ultraserver-id')],
    [
      'OCI',
      keys(
        'oci.oraclecloud.com/',
        'rdma.hpc_island_id',
        'rdma.network_block_id',
        'rdma.local_block_id',
        'host.gpu_memory_fabric_id',
      ),
    ],
    ['CoreWeave', [...keys('backend.coreweave.cloud/', 'fabric', 'leafgroup'), 'ds.coreweave.com/nvlink.domain']],
    ['CoreWeave on InfiniBand', keys('ib.coreweave.cloud/', 'fabric', 'superpod', 'leafgroup')],
    ['Nebius', keys('topology.nebius.com/', 'gpu-cluster-id', 'tier-2', 'tier-1', 'tier-0')],
    ['Crusoe', [...keys('crusoe.ai/', 'ib.partition.id', 'pod.id'), CLIQUE]],
    [
      'Topograph',
      [...keys('fabric.topograph.run/tier-', 10, 2, 0), ...keys('accelerator.topograph.run/', 'domain', 'sub-domain')],
    ],
    ['Topograph 0.5', keys('network.topology.nvidia.com/', 'core', 'spine', 'leaf', 'accelerator')],
    ['Azure', [CLIQUE]],
  ])('give the levels of %s, widest first', async (_, own) => {
    const levels = ['topology.kubernetes.io/region', ZONE, ...own];
    const graph = await start([placedNode('a', carrying([HOST, ...levels].toReversed()))]);
    expect(await graph.levels()).toEqual(levels);
  });

  it('make a domain of the nodes that agree on every level above, and none of those that lack one', async () => {
    const [spine, leaf] = keys('fabric.topograph.run/tier-', 1, 0);
    const graph = await start([
      placedNode('a', { [spine]: 's1', [leaf]: '3', [CLIQUE]: 'u.1' }),
      placedNode('b', { [spine]: 's1', [leaf]: '3', [CLIQUE]: 'u.2' }),
      placedNode('c', { [spine]: 's2', [leaf]: '3', [CLIQUE]: 'u.1' }),
      placedNode('d', { [leaf]: '3' }),
      placedNode('e', { [spine]: 's1', [leaf]: '' }),
      // Only a node outside the fabric has a zone.
      placedNode('f', { [ZONE]: 'z', constructor: 'x' }),
    ]);
    expect(await graph.levels()).toEqual([spine, leaf, CLIQUE]);
    expect(await graph.domains(leaf)).toEqual({ 's1/3': 'a b', 's2/3': 'c' });
    expect(await graph.domains(CLIQUE)).toEqual({ 'u.1': 'a c', 'u.2': 'b' });
    expect(await graph.domains(ZONE)).toEqual({ z: 'f' });
    expect(await graph.domains('constructor')).toEqual({ x: 'f' });
  });

  it('are not stacked with those of Topograph, which keep their own paths', async () => {
    const [layer, spine, leaf] = ['topology.k8s.aws/network-node-layer-1', ...keys('fabric.topograph.run/tier-', 1, 0)];
    const graph = await start([placedNode('a', { [ZONE]: 'z', [layer]: 'n', [spine]: 's', [leaf]: 'l' })]);
    expect(await graph.levels()).toEqual([ZONE, layer]);
    expect(await graph.domains(leaf)).toEqual({ 'z/s/l': 'a' });
  });

  it('count as missing where they are placeholders', async () => {
    const block = 'oci.oraclecloud.com/rdma.local_block_id';
    const graph = await start([
      placedNode('oci', { [block]: 'no-imds-data' }),
      placedNode('aks', { [ZONE]: '0', 'kubernetes.azure.com/agentpool': 'gpu' }),
    ]);
    expect([await graph.levels(), await graph.domains(block), await graph.domains(ZONE)]).toEqual([[], {}, {}]);
    await graph.put(placedNode('own', { [ZONE]: '0' }));
    expect(await graph.domains(ZONE)).toEqual({ 0: 'own' });
  });

  it('make a capacity block an NVLink domain only on UltraServers', async () => {
    const block = 'topology.k8s.aws/capacity-block-id';
    const on = (type) => placedNode('a', { [block]: 'cr-1', 'node.kubernetes.io/instance-type': type });
    const graph = await start([on('p5.48xlarge')]);
    expect(await graph.levels()).toEqual([]);
    await graph.put(on('p6e-gb200.36xlarge'));
    expect(await graph.levels()).toEqual([block]);
    await graph.delete(on(''));
    expect(await graph.levels()).toEqual([]);
  });
});

describe('declared levels', () => {
  const nodes = [
    placedNode('a', { [ZONE]: 'z', block: 'b1', rack: '1', [HOST]: 'host-a', [CLIQUE]: 'u.1' }),
    placedNode('b', { [ZONE]: 'z', block: 'b2', rack: '1', [HOST]: 'host-b' }),
    placedNode('c', { [ZONE]: 'z', hall: 'h', [HOST]: 'host-c' }),
  ];

  it("come from the cluster's configuration, then the common one, then a Topology", async () => {
    const objects = [...nodes, kueueTopology('racks', 'block', 'rack')];
    const levelsWith = async (settings) => (await start(objects, settings)).levels();
    const topologyLevels = [ZONE, 'rack'];
    expect(await levelsWith({ topologyLevels, clusters: { test: { topologyLevels: ['hall'] } } })).toEqual([
      'hall',
      CLIQUE,
    ]);
    expect(await levelsWith({ topologyLevels, clusters: { test: { topologyLevels: [] } } })).toEqual([
      'block',
      'rack',
      CLIQUE,
    ]);
    const graph = await start(objects, { topologyLevels });
    expect(await graph.levels()).toEqual([ZONE, 'rack', CLIQUE]);
    expect(await graph.domains('rack')).toEqual({ 'z/1': 'a b' });
  });

  it('give each key the path of the Topology that has it, also by its alias', async () => {
    const kai = kaiTopology('halls', { nodeLabel: 'hall', alias: 'room' }, HOST);
    const graph = await start([...nodes, kueueTopology('racks', 'block', 'rack', HOST), kai]);
    expect(await graph.levels()).toEqual(['block', 'rack', 'hall', HOST, CLIQUE]);
    expect(await graph.domains(HOST)).toEqual({ 'b1/1/host-a': 'a', 'b2/1/host-b': 'b', 'h/host-c': 'c' });
    expect(await graph.query('{ topologyDomains(level: "room") { level path } }')).toEqual({
      topologyDomains: [{ level: 'hall', path: ['h'] }],
    });
  });

  it('leave out a malformed Topology, and no other', async () => {
    const graph = await start([
      ...nodes,
      kueueTopology('a-empty'),
      kueueTopology('b-spaces', 'no key', 'rack'),
      kueueTopology('c-twice', 'rack', 'rack'),
      { ...kueueTopology('d-shape'), spec: { levels: 'rack' } },
      kueueTopology('good', 'block'),
    ]);
    expect(await graph.levels()).toEqual(['block', CLIQUE]);
    expect(await graph.problems()).toEqual([
      'a-empty: It is left out: it has 0 levels, and must have from 1 to 16.',
      'b-spaces: It is left out: the level "no key" is not a label key.',
      'c-twice: It is left out: it has the level "rack" twice.',
      expect.stringContaining('d-shape: Only the name could be read'),
    ]);
  });

  it('stay the same objects until their answers change', async () => {
    const graph = await start([
      ...nodes,
      kueueTopology('racks', 'block', 'rack'),
      hyperNode('leaf', 1, [exactly('a')]),
    ]);
    const current = () => ['rack', tier(1)].map((key) => topologyOf(graph.fleet.cluster('test').data).level(key));
    const before = current();
    const kept = () => current().map((level, at) => level === before[at]);
    await graph.put(placedNode('d', { 'crusoe.ai/pod.id': 'p' }), kueueTopology('z', 'hall'));
    expect(kept()).toEqual([true, true]);
    await graph.put(kueueTopology('racks', 'rack'));
    expect(kept()).toEqual([false, true]);
    await graph.put(hyperNode('leaf', 1, [exactly('b')]));
    expect(kept()).toEqual([false, false]);
  });
});

describe('HyperNodes', () => {
  const nodes = ['gpu-01', 'gpu-02', 'gpu-11', 'gpu-21', 'stray'].map((name) =>
    placedNode(name, name === 'gpu-21' ? { row: '2' } : {}),
  );
  const child = (name) => exactly(name, 'HyperNode');

  it('make a tree of nodes without labels, in which a tier can be skipped', async () => {
    const graph = await start([
      ...nodes,
      hyperNode('leaf-0', 1, [matching('^gpu-0')], { tierName: 'leaf' }),
      hyperNode('leaf-1', 1, [exactly('gpu-11')]),
      hyperNode('lone', 1, [labelled({ matchExpressions: [{ key: 'row', operator: 'In', values: ['2'] }] })], {
        labels: { under: 'core' },
      }),
      hyperNode('spine', 2, [matching('^leaf-', 'HyperNode')]),
      hyperNode('core', 3, [child('spine'), labelled({ matchLabels: { under: 'core' } }, 'HyperNode')]),
    ]);
    expect(await graph.levels()).toEqual([3, 2, 1].map(tier));
    expect(await graph.domains('leaf')).toEqual({
      'core/spine/leaf-0': 'gpu-01 gpu-02',
      'core/spine/leaf-1': 'gpu-11',
      'core/lone': 'gpu-21',
    });
    expect(await graph.domains(tier(2))).toEqual({ 'core/spine': 'gpu-01 gpu-02 gpu-11', 'core/lone': 'gpu-21' });
    expect(await graph.domains(tier(7))).toEqual({ core: 'gpu-01 gpu-02 gpu-11 gpu-21' });
    expect(await graph.domains(tier(0))).toEqual({});
    expect(await graph.problems()).toEqual([]);
  });

  it('have a problem for each fault, which hurts no other member', async () => {
    const graph = await start([
      ...nodes,
      hyperNode('a', 1, [matching('^gpu-0'), child('top'), exactly('gone'), exactly('late')]),
      hyperNode('b', 1, [matching('gpu-(0|1)'), matching('gpu-('), { type: 'Rack' }]),
      hyperNode('c', 'high', [exactly('stray')]),
      hyperNode('top', 2, [child('a'), child('b'), child('none')]),
      hyperNode('up', 2, [child('b'), child('up')]),
    ]);
    expect(await graph.domains(tier(1))).toEqual({ 'top/a': 'gpu-01 gpu-02', 'top/b': 'gpu-11' });
    const cycle = 'A member is left out, since one that is not of a lower tier can make a cycle';
    expect((await graph.problems()).sort()).toEqual([
      'a: A Node that it names does not exist: "gone" and 1 more.',
      `a: ${cycle}: "top".`,
      'b: A member has two parents, and counts under "a": "gpu-01" and 1 more.',
      'b: Member 2 is left out: the pattern "gpu-(" cannot be run, since error parsing regexp: missing closing ): `gpu-(`.',
      'b: Member 3 is left out: its type must be Node or HyperNode.',
      'c: It is left out: its tier must be a whole number from 0 to 99.',
      'top: A HyperNode that it names does not exist: "none".',
      'up: A member has two parents, and counts under "top": "b".',
      `up: ${cycle}: "up".`,
    ]);
    await graph.put(placedNode('late'));
    expect(await graph.problems()).toContain('a: A Node that it names does not exist: "gone".');
    expect(graph.internalErrors).toEqual([]);
  });

  it('are limited in their patterns and selectors', async () => {
    const many = Array.from({ length: 2_000 }, () => matching('^gpu-01$'));
    const graph = await start([
      ...nodes,
      hyperNode('a', 1, many),
      hyperNode('b', 1, [matching('02'), exactly('stray')]),
    ]);
    expect(await graph.domains(tier(1))).toEqual({ a: 'gpu-01', b: 'stray' });
    expect(await graph.problems()).toEqual([expect.stringMatching(/^b: .* can have 2000 patterns and selectors/)]);
  });
});

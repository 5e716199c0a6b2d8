import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { run, serve } from '../../support/cli.js';
import {
  exactly,
  hyperNode,
  kaiTopology,
  kueueTopology,
  labelled,
  matching,
} from '../../support/objects/topology-objects.js';
import { placedNode } from '../../support/objects/topology-objects.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { definitionOf } from '../../support/objects/definitions.js';

// Kueue's and KAI's have the same kind and the same name.
const KUEUE = { ...kueueTopology('default', 'block', 'rack'), apiVersion: 'kueue.x-k8s.io/v1beta1' };
const KAI = kaiTopology('default', { nodeLabel: 'hall', alias: 'room' });
const HYPER_NODES = [
  hyperNode('leaf-0', 1, [matching('^(gpu-)+0'), exactly('gone')], { tierName: 'leaf' }),
  hyperNode('leaf-1', 1, [labelled({ matchLabels: { block: 'y' } })], { labels: { spine: 'one' } }),
  hyperNode('spine', 2, [exactly('leaf-0', 'HyperNode'), labelled({ matchLabels: { spine: 'one' } }, 'HyperNode')]),
];
const QUERY = `{
  clusters { topologyLevels problems { kind name } }
  rack: topologyDomains(level: "rack") { path }
  room: topologyDomains(level: "room") { path }
  leaf: topologyDomains(level: "leaf") { path }
}`;
const paths = (...texts) => texts.map((text) => ({ path: text.split('/') }));
const ANSWER = {
  clusters: [{ topologyLevels: ['block', 'rack', 'hall'], problems: [{ kind: 'HyperNode', name: 'leaf-0' }] }],
  rack: paths('x/1', 'y/1'),
  room: paths('h'),
  leaf: paths('spine/leaf-0', 'spine/leaf-1'),
};

describe.runIf(hasControlPlane)("schedulers' topologies on a real API server", { timeout: 120_000 }, () => {
  let kube;
  const source = () => [
    '--kubeconfig',
    scratchFolder().write('kubeconfig', kube.kubeconfigFor({ token: kube.tokens.admin })),
  ];
  const answerFrom = async (args) => JSON.parse((await run(['query', ...args, QUERY])).stdout).data;

  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll([
      placedNode('gpu-01', { block: 'x', rack: '1', hall: 'h' }),
      placedNode('gpu-11', { block: 'y', rack: '1' }),
      definitionOf(KUEUE, 'topologies'),
      definitionOf(KAI, 'topologies'),
      definitionOf(HYPER_NODES[0], 'hypernodes'),
    ]);
    for (const object of [KUEUE, KAI, ...HYPER_NODES]) await vi.waitFor(() => kube.create(object), { timeout: 30_000 });
  });
  afterAll(() => kube?.stop());

  it('give the same answer from a snapshot', async () => {
    expect(await answerFrom(source())).toEqual(ANSWER);
    const { stdout } = await run(['snapshot', ...source()]);
    expect(await answerFrom(['--snapshot', scratchFolder().write('taken.json', stdout)])).toEqual(ANSWER);
  });

  it('yield to the flag', async () => {
    const { clusters, rack } = await answerFrom([...source(), '--topology-level', 'hall', '--topology-level', 'rack']);
    expect([clusters[0].topologyLevels, rack]).toEqual([['hall', 'rack'], paths('h/1')]);
  });

  it('are followed as they go', async () => {
    const gateway = await serve(source());
    const levels = async () => (await gateway.query(QUERY)).clusters[0].topologyLevels;
    await expect.poll(() => gateway.query(QUERY)).toEqual(ANSWER);
    await kube.delete(definitionOf(KUEUE, 'topologies'));
    await expect.poll(levels, { timeout: 60_000 }).toEqual(['hall']);
    await kube.delete(KAI);
    await expect.poll(levels).toEqual(['topology.volcano.sh/tier-2', 'topology.volcano.sh/tier-1']);
  });
});

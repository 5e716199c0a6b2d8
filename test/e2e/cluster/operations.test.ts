import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { findKubeconfig } from '../../../src/kube/kubeconfig.js';
import { HttpNodeOperator } from '../../../src/kube/node-operator.js';
import { serve } from '../../support/cli.js';
import { GATEWAY_RULES, hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode, gpuPod, node, pod } from '../../support/objects/objects.js';
import { scratchFolder, startProcess } from '../../support/servers/processes.js';

const DRAIN = `mutation ($name: String!, $options: DrainOptions! = {}, $timeout: Int! = 20, $dryRun: Boolean! = false) {
  nodeDrain(name: $name, options: $options, timeoutSeconds: $timeout, dryRun: $dryRun) {
    complete node { schedulable } pods { pod { name } outcome message } userErrors { code } } }`;
const outcomesOf = ({ pods }) => Object.fromEntries(pods.map(({ pod, outcome }) => [pod.name, outcome]));
const owned = (kind, name = 'owner', apiVersion = 'apps/v1') => ({
  ownerReferences: [{ apiVersion, kind, name, uid: '1', controller: true }],
});
const codesOf = ({ userErrors }) => userErrors.map(({ code }) => code);

describe.runIf(hasControlPlane)('mutations against a real API server', () => {
  let kube, operator, reader;
  beforeAll(async () => {
    kube = await startControlPlane();
    [operator, reader] = [await kube.account('operator'), await kube.account('reader')];
    // The least that the manual asks for. The gateway's own account can write nothing.
    await kube.grant(operator.user, [
      ['list patch', 'nodes'],
      ['list', 'pods'],
      ['create', 'pods/eviction'],
      ['get', 'daemonsets', 'apps'],
    ]);
    await kube.grant(reader.user, [['list', 'nodes']]);
    await kube.grant('nobody', GATEWAY_RULES);
  });
  afterAll(() => kube?.stop());

  async function start(settings = {}, user: object = { token: kube.tokens.nobody }) {
    const folder = scratchFolder();
    const config = {
      auth: 'kubernetes',
      allowMutations: true,
      kubeconfig: folder.write('kubeconfig', kube.kubeconfigFor(user)),
      ...settings,
    };
    const gateway = await serve(['--config', folder.write('config', config)]);
    const client = gateway.as(operator.token);
    return { ...gateway, ...client, drain: async (variables) => (await client.query(DRAIN, variables)).nodeDrain };
  }

  const nodeOf = (name) => kube.call('GET', `/api/v1/nodes/${name}`);
  const podsIn = async (namespace) =>
    (await kube.call('GET', `/api/v1/namespaces/${namespace}/pods`)).items.map(({ metadata }) => metadata.name);
  /** With no kubelet, only a pod that asks for no grace goes away by itself. */
  const podOn = (on, name, { spec, ...options } = {}) =>
    pod(name, {
      on,
      namespace: on,
      metadata: owned('ReplicaSet'),
      spec: { terminationGracePeriodSeconds: 0, ...spec },
      ...options,
    });

  /** A node with one pod of every kind that drain tells apart, in a namespace of the node's name. */
  function fixture(on) {
    const volumes = [{ name: 'scratch', emptyDir: {} }];
    const template = { metadata: { labels: { app: 'agent' } }, spec: podOn(on, '').spec };
    return kube.createAll([
      node(on),
      {
        apiVersion: 'apps/v1',
        kind: 'DaemonSet',
        metadata: { name: 'agent', namespace: on },
        spec: { selector: { matchLabels: { app: 'agent' } }, template },
      },
      podOn(on, 'replica'),
      podOn(on, 'daemon', { metadata: owned('DaemonSet', 'agent'), spec: { volumes } }),
      podOn(on, 'daemon-done', { metadata: owned('DaemonSet', 'agent'), phase: 'Failed' }),
      podOn(on, 'foreign-daemon', { metadata: owned('DaemonSet', 'agent', 'example.com/v1') }),
      podOn(on, 'mirror', { metadata: {}, annotations: { 'kubernetes.io/config.mirror': 'x' } }),
      podOn(on, 'bare-done', { metadata: {}, phase: 'Succeeded', spec: { volumes } }),
      podOn(on, 'bare', { metadata: {} }),
      podOn(on, 'orphan', { metadata: owned('DaemonSet', 'gone') }),
      podOn(on, 'scratch', { spec: { volumes } }),
    ]);
  }

  /** Resolves to the way to set how many disruptions the budget allows. */
  async function guardedPod(on) {
    const ready = { conditions: [{ type: 'Ready', status: 'True' }] };
    const [, , , budget] = await kube.createAll([
      node(on),
      podOn(on, 'guarded', { labels: { app: 'guarded' }, status: ready }),
      podOn(on, 'free'),
      {
        apiVersion: 'policy/v1',
        kind: 'PodDisruptionBudget',
        metadata: { name: 'budget', namespace: on },
        spec: { minAvailable: 1, selector: { matchLabels: { app: 'guarded' } } },
      },
    ]);
    const allow = (count) =>
      kube.patchStatus(budget, {
        observedGeneration: 1,
        disruptionsAllowed: count,
        currentHealthy: 1 + count,
        desiredHealthy: 1,
        expectedPods: 1 + count,
      });
    await allow(0);
    return allow;
  }

  it('a drain evicts the same pods as kubectl drain --ignore-daemonsets, whatever the options', async () => {
    await Promise.all([fixture('ours'), fixture('theirs')]);
    const gateway = await start();
    const kubectl = (...flags) =>
      startProcess(inject('controlPlane').kubectl, [
        '--kubeconfig',
        kube.kubeconfig,
        '--cache-dir',
        scratchFolder().path,
        'drain',
        'theirs',
        '--ignore-daemonsets',
        '--timeout=30s',
        ...flags,
      ]).exited;

    const planned = await gateway.drain({
      name: 'ours',
      dryRun: true,
      options: { force: true, deleteEmptyDirData: true },
    });
    expect(planned).toMatchObject({ complete: false, userErrors: [] });
    expect(outcomesOf(planned).replica).toBe('TO_EVICT');
    const { clusterNode } = await gateway.query(`{ clusterNode(name: "ours") {
      drainPlan(options: { force: true, deleteEmptyDirData: true }) { pods { pod { name } outcome } } } }`);
    // This gateway may not read DaemonSets, so its plan cannot know that one is gone.
    expect(outcomesOf(clusterNode.drainPlan)).toEqual({ ...outcomesOf(planned), orphan: 'SKIPPED_DAEMON_SET' });
    expect([(await nodeOf('ours')).spec.unschedulable, (await podsIn('ours')).length]).toEqual([undefined, 9]);

    const blocked = await gateway.drain({ name: 'ours' });
    expect(blocked).toMatchObject({ complete: false, node: { schedulable: false }, userErrors: [{ code: 'BLOCKED' }] });
    expect(outcomesOf(blocked)).toEqual({
      replica: 'TO_EVICT',
      daemon: 'SKIPPED_DAEMON_SET',
      'daemon-done': 'TO_EVICT',
      'foreign-daemon': 'TO_EVICT',
      mirror: 'SKIPPED_MIRROR',
      'bare-done': 'TO_EVICT',
      bare: 'BLOCKS_UNMANAGED',
      orphan: 'BLOCKS_UNMANAGED',
      scratch: 'BLOCKS_LOCAL_DATA',
    });
    for (const [options, flags] of [
      [{}, []],
      [{ force: true }, ['--force']],
      [{ deleteEmptyDirData: true }, ['--delete-emptydir-data']],
      [{ force: true, deleteEmptyDirData: true }, ['--force', '--delete-emptydir-data']],
    ]) {
      const [{ complete }, { code }] = await Promise.all([gateway.drain({ name: 'ours', options }), kubectl(...flags)]);
      expect([complete, await podsIn('ours')]).toEqual([code === 0, await podsIn('theirs')]);
    }
    expect(await podsIn('ours')).toEqual(['daemon', 'mirror']);
  }, 120_000);

  it('a budget is retried until the timeout, and a gateway killed meanwhile finishes when called again', async () => {
    const allow = await guardedPod('kept');
    const first = await start();
    const killed = first.drain({ name: 'kept', timeout: 300 }).catch(() => 'cut');
    await expect.poll(() => podsIn('kept')).toEqual(['guarded']);
    await first.stop('SIGKILL');
    expect(await killed).toBe('cut');

    const second = await start();
    expect(await second.drain({ name: 'kept', timeout: 1 })).toMatchObject({
      complete: false,
      pods: [{ outcome: 'REFUSED_BY_BUDGET', message: expect.stringContaining('disruption budget') }],
    });
    await kube.create(podOn('kept', 'witness'));
    const finishing = second.drain({ name: 'kept', timeout: 60 });
    await expect.poll(() => podsIn('kept')).toEqual(['guarded']);
    await allow(1);
    const finished = await finishing;
    expect([finished.complete, outcomesOf(finished), await podsIn('kept')]).toEqual([
      true,
      { guarded: 'GONE', witness: 'GONE' },
      [],
    ]);
  }, 120_000);

  it('a drain never evicts the replacement of a pod, and SIGTERM makes a drain answer with what it has', async () => {
    await guardedPod('moved');
    await kube.create(podOn('moved', 'slow', { spec: { terminationGracePeriodSeconds: 300 } }));
    const gateway = await start();
    const draining = gateway.drain({ name: 'moved', timeout: 300 });
    await expect.poll(() => podsIn('moved')).toEqual(['guarded', 'slow']);
    await kube.delete(podOn('moved', 'guarded'));
    await kube.create(podOn('moved', 'guarded'));
    // Time for a retry, which would find the namesake under no budget.
    await delay(6_000);
    expect((await gateway.stop()).code).toBe(0);
    expect(outcomesOf(await draining)).toEqual({ free: 'GONE', guarded: 'GONE', slow: 'TERMINATING' });
    expect(await podsIn('moved')).toEqual(['guarded', 'slow']);
  });

  it('an eviction names the UID, and so fails on a namesake', async () => {
    const first = await kube.create(podOn('reborn', 'web'));
    await kube.delete(first);
    await kube.create(podOn('reborn', 'web'));
    const credentials = (await findKubeconfig({ path: kube.kubeconfig, env: {} })).credentials('test');
    await expect(
      new HttpNodeOperator(credentials).evict(first, {}, new AbortController().signal),
    ).rejects.toMatchObject({ status: { code: 409 } });
    expect(await podsIn('reborn')).toEqual(['web']);
  });

  it('gpuPodsOnly leaves other pods, and gracePeriodSeconds is passed on', async () => {
    await kube.createAll([
      gpuNode('mixed', ['GPU-a']),
      gpuPod('job', 'mixed', [['GPU-a', 1000, 100]], { namespace: 'mixed', metadata: owned('ReplicaSet') }),
      podOn('mixed', 'bare', { metadata: {} }),
    ]);
    const gateway = await start();
    const { nodeDrain } =
      await gateway.query(`mutation { nodeDrain(name: "mixed", options: { gpuPodsOnly: true, gracePeriodSeconds: 0 }) {
      complete pods { pod { name } outcome } node { capacity { allocatedCards } } } }`);
    expect(outcomesOf(nodeDrain)).toEqual({ job: 'GONE', bare: 'SKIPPED_NO_CARDS' });
    expect(nodeDrain).toMatchObject({ complete: true, node: { capacity: { allocatedCards: 0 } } });
  });

  it('cordon, join and leave show their effect, keep other labels, and leave one audit line each', async () => {
    const addresses = [{ type: 'InternalIP', address: '10.0.0.9' }];
    await kube.createAll([
      gpuNode('j-card', ['GPU-a'], { labels: { keep: 'me' } }),
      node('j-bare'),
      node('j-known', { status: { addresses } }),
    ]);
    const gateway = await start({ knownNodes: ['10.0.0.9'], logLevel: 'error' });
    const discovered = async () =>
      (await gateway.query('{ discoveredNodes { items { name } } }')).discoveredNodes.items
        .map(({ name }) => name)
        .filter((name) => name.startsWith('j-'));
    expect(await discovered()).toEqual(['j-bare', 'j-card']);

    const [{ nodesJoin }] = await Promise.all([
      gateway.query(
        'mutation { nodesJoin(names: ["j-card", "..", "j-bare", "j-none", "j-bare"]) { nodes { name joined } userErrors { code nodeName } } }',
      ),
      kube.patch(node('j-card'), { metadata: { labels: { meanwhile: 'too' } } }),
    ]);
    expect(nodesJoin).toEqual({
      nodes: [
        { name: 'j-card', joined: true },
        { name: 'j-bare', joined: true },
      ],
      userErrors: [
        { code: 'NOT_FOUND', nodeName: '..' },
        { code: 'NOT_FOUND', nodeName: 'j-none' },
      ],
    });
    expect(await discovered()).toEqual([]);
    const node_ = '{ node { schedulable devices { usable } } }';
    expect(
      await gateway.socket()
        .request(`mutation { a: nodeCordon(name: "j-card") ${node_} b: nodeUncordon(name: "j-card") ${node_}
      nodesLeave(names: ["j-card"]) { nodes { joined } } }`),
    ).toEqual({
      data: {
        a: { node: { schedulable: false, devices: [{ usable: false }] } },
        b: { node: { schedulable: true, devices: [{ usable: true }] } },
        nodesLeave: { nodes: [{ joined: false }] },
      },
    });
    expect((await nodeOf('j-card')).metadata.labels).toEqual({ keep: 'me', meanwhile: 'too' });
    await expect
      .poll(() =>
        gateway.logs().map(({ audit, user, mutation, result, nodes }) => [audit, user, mutation, result, nodes.length]),
      )
      .toEqual([
        [true, operator.user, 'nodesJoin', 'partial', 2],
        [true, operator.user, 'nodeCordon', 'done', 1],
        [true, operator.user, 'nodeUncordon', 'done', 1],
        [true, operator.user, 'nodesLeave', 'done', 1],
      ]);
  });

  it("a caller never borrows the gateway's rights, and nothing changes while mutations are off", async () => {
    await kube.createAll([node('safe'), podOn('safe', 'stays')]);
    const cordon = 'mutation { nodeCordon(name: "safe") { node { name } userErrors { code } } }';
    const access = async (client) =>
      (await client.query('{ clusters { access { changesNodes } } }')).clusters[0].access.changesNodes;
    await kube.grant('mighty', [['*', '*', '*']]);
    const mighty = await start({}, { token: kube.tokens.admin, as: 'mighty' });
    expect(await mighty.as(reader.token).query(cordon)).toEqual({
      nodeCordon: { node: null, userErrors: [{ code: 'FORBIDDEN' }] },
    });
    const off = await start({ allowMutations: false });
    expect(codesOf((await off.query(cordon)).nodeCordon)).toEqual(['READ_ONLY']);
    expect([await access(mighty), await access(mighty.as(reader.token)), await access(off)]).toEqual([
      true,
      false,
      false,
    ]);
    expect((await nodeOf('safe')).spec.unschedulable).toBeUndefined();

    const half = await kube.account('half');
    await kube.grant(half.user, [
      ['list patch', 'nodes'],
      ['list', 'pods'],
    ]);
    const { nodeDrain } = await mighty.as(half.token).query(DRAIN, { name: 'safe' });
    expect([codesOf(nodeDrain), outcomesOf(nodeDrain), await podsIn('safe')]).toEqual([
      ['FORBIDDEN'],
      { stays: 'FAILED' },
      ['stays'],
    ]);
    expect((await nodeOf('safe')).spec.unschedulable).toBeUndefined();
  });
});

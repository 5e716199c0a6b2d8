import { buildSchema } from 'graphql';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { CASE_QUERY, CASES, expectAnswers } from '../../support/objects/cases.js';
import { run, serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode, gpuPod, pod } from '../../support/objects/objects.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { selectAll } from '../../support/select-all.js';
import { startProxy } from '../../support/servers/tcp-proxy.js';

describe.runIf(hasControlPlane)('against a real API server', () => {
  let kube;
  beforeAll(async () => void (kube = await startControlPlane({ 'feature-gates': 'ResourceHealthStatus=true' })));
  afterAll(() => kube?.stop());

  /** Creates objects that last until the end of the test. */
  async function create(...objects) {
    const created = await kube.createAll(objects);
    onTestFinished(async () => {
      for (const object of objects.filter(({ kind }) => kind !== 'Namespace'))
        await kube.delete(object).catch(() => {});
    });
    return created;
  }

  it("a pod's life and a cordon show in queries and reach a client once, in order; a heartbeat reaches nobody", async () => {
    const [host] = await create(gpuNode('oak', ['GPU-a']));
    const gateway = await serve(['--kubeconfig', kube.kubeconfig]);
    const socket = gateway.socket();
    const pods = await socket.subscribe('subscription { podChanged { type reason pod { name phase cards } } }');
    const [added, deleted] = [
      await socket.subscribe('subscription { podAdded { pod { name } } }'),
      await socket.subscribe('subscription { podDeleted { pod { name } } }'),
    ];
    const nodes = await socket.subscribe(
      'subscription { nodeChanged { node { schedulable capacity { allocatedCards } } } }',
    );
    const devices = await socket.subscribe(
      'subscription { deviceChanged { device { usable allocated { memoryMiB } } } }',
    );
    const shows = (state) =>
      expect
        .poll(() => gateway.query('{ pod(name: "job") { phase } capacity { allocatedCards usableCards } }'))
        .toMatchObject(state);

    expect((await gateway.query('{ clusters { name state simulated kubernetesVersion } }')).clusters).toEqual([
      { name: 'test', state: 'LIVE', simulated: false, kubernetesVersion: expect.stringMatching(/^v1\./) },
    ]);
    const [job] = await create(gpuPod('job', 'oak', [['GPU-a', 10_000, 10]]));
    await shows({ pod: { phase: 'RUNNING' }, capacity: { allocatedCards: 0.25 } });
    await kube.patchStatus(job, { phase: 'Succeeded' });
    await shows({ pod: { phase: 'SUCCEEDED' }, capacity: { allocatedCards: 0 } });
    await kube.delete(job);
    await shows({ pod: null });

    const beat = await kube.patchStatus(host, {
      conditions: [{ type: 'Ready', status: 'True', lastHeartbeatTime: '2026-03-02T09:00:00Z' }],
    });
    expect(beat.metadata.resourceVersion).not.toBe(host.metadata.resourceVersion);
    await kube.patch(host, { spec: { unschedulable: true } });
    await shows({ capacity: { usableCards: 0 } });
    // Whatever was sent before this answer has arrived by the time it does.
    await socket.request('{ __typename }');

    expect(pods.events).toEqual([
      { type: 'ADDED', reason: null, pod: { name: 'job', phase: 'PENDING', cards: 0.25 } },
      { type: 'UPDATED', reason: null, pod: { name: 'job', phase: 'RUNNING', cards: 0.25 } },
      { type: 'DELETED', reason: 'FINISHED', pod: { name: 'job', phase: 'SUCCEEDED', cards: 0 } },
    ]);
    expect([added.events, deleted.events]).toEqual([[{ pod: { name: 'job' } }], [{ pod: { name: 'job' } }]]);
    expect(nodes.events.map(({ node }) => [node.schedulable, node.capacity.allocatedCards])).toEqual([
      [true, 0.25],
      [true, 0],
      [false, 0],
    ]);
    expect(devices.events.map(({ device }) => [device.usable, device.allocated.memoryMiB])).toEqual([
      [true, 10_000],
      [true, 0],
      [false, 0],
    ]);
  });

  it.each(CASES)(
    '$name gives its answers, and a snapshot of it gives the same',
    async ({ objects, expect: expected }) => {
      await create(...objects);
      const everything = `${CASE_QUERY.slice(0, -1)} all: clusterNodes { items ${selectAll(buildSchema((await run(['schema'])).stdout), 'ClusterNode', 2, ['id', 'cluster'])} } }`;
      // Warnings name the cluster, so it has the name that a snapshot gets.
      const config = kube.kubeconfigFor({ token: kube.tokens.admin });
      config['current-context'] = config.contexts[0].name = 'snapshot';
      const kubeconfig = scratchFolder().write('config', config);
      const live = JSON.parse((await run(['query', '--kubeconfig', kubeconfig, everything])).stdout);
      expectAnswers(live.data, expected);
      const { stdout: input } = await run(['snapshot', '--kubeconfig', kubeconfig]);
      expect(JSON.parse((await run(['query', '--snapshot', '-', everything], { input })).stdout)).toEqual(live);
    },
  );

  it('a list of several pages is read whole', async () => {
    onTestFinished(() => kube.call('DELETE', '/api/v1/namespaces/many/pods'));
    const waiting = (i) => ({ ...pod(`p${i}`, { namespace: 'many' }), status: undefined });
    await kube.create(waiting(0));
    for (let i = 1; i <= 520; i += 20)
      await Promise.all(Array.from({ length: 20 }, (_, j) => kube.create(waiting(i + j))));
    const { stdout } = await run([
      'query',
      '--kubeconfig',
      kube.kubeconfig,
      '{ pods(filter: { gpuOnly: false }) { totalCount } }',
    ]);
    expect(JSON.parse(stdout)).toEqual({ data: { pods: { totalCount: 521 } } });
  });

  it('a lost watch is stale, and after a 410 the relist sends only the differences', async () => {
    const holder = (name) => gpuPod(name, 'pine', [['GPU-a', 1000, 0]]);
    const [, , gone, reborn] = await create(
      gpuNode('pine', ['GPU-a']),
      holder('same'),
      holder('gone'),
      holder('reborn'),
    );
    const proxy = await startProxy(kube.port);
    const kubeconfig = scratchFolder().write(
      'config',
      kube.kubeconfigFor({ token: kube.tokens.admin }, `https://127.0.0.1:${proxy.port}`),
    );
    const gateway = await serve(['--kubeconfig', kubeconfig]);
    const { events } = await gateway.socket().subscribe('subscription { podChanged { type pod { name uid } } }');
    const STATE = '{ clusters { state } pods { totalCount } }';

    proxy.cut();
    await kube.delete(gone);
    await kube.delete(reborn);
    const [again] = await create(holder('reborn'));
    await expect
      .poll(() => gateway.request(STATE))
      .toEqual({
        data: { clusters: [{ state: 'STALE' }], pods: { totalCount: 3 } },
        extensions: { staleClusters: ['test'] },
      });

    // A server that has restarted has no history from before.
    await kube.stopApiServer();
    await kube.startApiServer();
    proxy.mend();
    await expect
      .poll(() => gateway.request(STATE), { timeout: 90_000 })
      .toEqual({ data: { clusters: [{ state: 'LIVE' }], pods: { totalCount: 2 } } });
    await expect
      .poll(() => events)
      .toEqual([
        { type: 'DELETED', pod: { name: 'gone', uid: gone.metadata.uid } },
        { type: 'DELETED', pod: { name: 'reborn', uid: reborn.metadata.uid } },
        { type: 'ADDED', pod: { name: 'reborn', uid: again.metadata.uid } },
      ]);
  }, 180_000);
});

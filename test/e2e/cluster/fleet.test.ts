import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { run, serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { claim, draCard, slice } from '../../support/objects/dra-objects.js';
import { gpuNode, gpuPod, node } from '../../support/objects/objects.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { startProxy } from '../../support/servers/tcp-proxy.js';

const RBAC = 'rbac.authorization.k8s.io';
const serving = (...versions) => ({
  'runtime-config': ['v1', 'v1beta2', 'v1beta1']
    .map((version) => `resource.k8s.io/${version}=${versions.includes(version)}`)
    .join(),
});

/** A kubeconfig with a context for each `[control plane, user, address]`. */
function kubeconfigOf(contexts) {
  const parts = Object.entries(contexts).map(([name, [kube, user = 'admin', address]]) => {
    const { clusters, users } = kube.kubeconfigFor({ token: kube.tokens[user] }, address);
    return {
      cluster: { ...clusters[0], name },
      user: { ...users[0], name },
      context: { name, context: { cluster: name, user: name } },
    };
  });
  const [clusters, users, all] = ['cluster', 'user', 'context'].map((key) => parts.map((part) => part[key]));
  return scratchFolder().write('config', { clusters, users, contexts: all });
}

describe.runIf(hasControlPlane)('against two real API servers', () => {
  let east, west;
  beforeAll(async () => {
    east = await startControlPlane();
    west = await startControlPlane();
    for (const kube of [east, west])
      await kube.createAll([
        gpuNode('n', ['a']),
        node('dra'),
        slice('dra', [draCard('gpu-0', 'b')]),
        claim('c', 'dra', ['gpu-0']),
      ]);
  });
  afterAll(() => Promise.all([east?.stop(), west?.stop()]));

  it('a missing permission for DRA is reported, and the rest works until it is granted', async () => {
    async function grant(name, apiGroup, resources) {
      const base = { apiVersion: `${RBAC}/v1`, metadata: { name } };
      await east.create({
        ...base,
        kind: 'ClusterRole',
        rules: [{ apiGroups: [apiGroup], resources, verbs: ['list', 'watch'] }],
      });
      await east.create({
        ...base,
        kind: 'ClusterRoleBinding',
        subjects: [{ kind: 'User', name: 'nobody' }],
        roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name },
      });
    }
    await grant('core', '', ['nodes', 'pods', 'namespaces', 'resourcequotas']);
    await grant('jobs', 'batch', ['jobs']);
    await grant('budgets', 'policy', ['poddisruptionbudgets']);
    await grant('daemons', 'apps', ['daemonsets', 'deployments', 'statefulsets']);
    await grant('slices', 'resource.k8s.io', ['resourceslices', 'deviceclasses', 'resourceclaimtemplates']);
    const kubeconfig = kubeconfigOf({ limited: [east, 'nobody'] });
    const gateway = await serve(['--kubeconfig', kubeconfig]);
    const STATE = '{ clusters { state problems { message } } capacity { cards allocatedCards } }';
    const problems = [{ message: expect.stringContaining('Grant this account "list resourceclaims"') }];
    expect(await gateway.query(STATE)).toEqual({
      clusters: [{ state: 'LIVE', problems }],
      capacity: { cards: 1, allocatedCards: 0 },
    });

    const { stdout: input } = await run(['snapshot', '--kubeconfig', kubeconfig]);
    const offline = JSON.parse((await run(['query', '--snapshot', '-', STATE], { input })).stdout);
    expect(offline.data).toEqual({
      clusters: [{ state: 'SNAPSHOT', problems }],
      capacity: { cards: 1, allocatedCards: 0 },
    });

    await grant('claims', 'resource.k8s.io', ['resourceclaims']);
    await expect
      .poll(() => gateway.query(STATE))
      .toEqual({ clusters: [{ state: 'LIVE', problems: [] }], capacity: { cards: 2, allocatedCards: 1 } });
  });

  it('a snapshot refuses to mix their equal names', async () => {
    const { code, stdout, stderr } = await run([
      'snapshot',
      '--kubeconfig',
      kubeconfigOf({ east: [east], west: [west] }),
      '--all-contexts',
    ]);
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining('Choose one with --context')]);
  });

  it('one that stops goes stale and delays nothing in the other, and a second route to one counts once', async () => {
    const proxy = await startProxy(east.port);
    const kubeconfig = kubeconfigOf({
      east: [east],
      west: [west],
      again: [east, 'admin', `https://127.0.0.1:${proxy.port}`],
    });
    const gateway = await serve(['--kubeconfig', kubeconfig, '--all-contexts']);
    const STATE = '{ clusters { name state } capacity { cards } }';
    const states = (state) => ({
      clusters: [
        { name: 'east', state: 'LIVE' },
        { name: 'west', state },
      ],
      capacity: { cards: 4 },
    });
    expect(await gateway.request(STATE)).toEqual({ data: states('LIVE') });
    const { results } = await gateway.socket().subscribe('subscription { podAdded { pod { cluster { name } } } }');

    await west.stopApiServer();
    await expect
      .poll(() => gateway.request(STATE))
      .toEqual({ data: states('STALE'), extensions: { staleClusters: ['west'] } });
    await east.create(gpuPod('p', 'n', [['a', 1, 1]]));
    await expect
      .poll(() => results)
      .toEqual([
        { data: { podAdded: { pod: { cluster: { name: 'east' } } } }, extensions: { staleClusters: ['west'] } },
      ]);
  });

  it('DRA is noticed when it comes to be served, at each of its versions', async () => {
    await west.stopApiServer();
    await west.startApiServer(serving());
    const gateway = await serve(['--kubeconfig', west.kubeconfig]);
    const shows = (cards, allocatedCards) =>
      expect
        .poll(() => gateway.request('{ clusters { problems { message } } capacity { cards allocatedCards } }'), {
          timeout: 90_000,
        })
        .toEqual({ data: { clusters: [{ problems: [] }], capacity: { cards, allocatedCards } } });
    await shows(1, 0);
    for (const version of ['v1beta1', 'v1beta2']) {
      await west.stopApiServer();
      await west.startApiServer(serving(version));
      await shows(2, 1);
    }
  }, 300_000);
});

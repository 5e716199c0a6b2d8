import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { run } from '../../support/cli.js';
import { placedNode } from '../../support/objects/topology-objects.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder } from '../../support/servers/processes.js';

const KUEUE = 'kueue.x-k8s.io';
const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
const definition = (kind, scope) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${KUEUE}` },
  spec: {
    group: KUEUE,
    scope,
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [{ name: 'v1beta2', served: true, storage: true, schema, subresources: { status: {} } }],
  },
});
const spec = { containers: [{ name: 'c', image: 'i', resources: { limits: { 'nvidia.com/gpu': '2' } } }] };
const inTeam = (name) => ({ name, namespace: 'team' });

describe.skipIf(!hasControlPlane)('an account with rights in one namespace', () => {
  let kube, token, user;
  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll([
      definition('LocalQueue', 'Namespaced'),
      definition('ClusterQueue', 'Cluster'),
      definition('ResourceFlavor', 'Cluster'),
      placedNode('n'),
      { kind: 'Pod', metadata: inTeam('waiting'), spec },
      { kind: 'Pod', metadata: { name: 'theirs', namespace: 'other' }, spec },
      { kind: 'ResourceQuota', metadata: inTeam('cards'), spec: { hard: { 'requests.nvidia.com/gpu': '3' } } },
      {
        apiVersion: 'batch/v1',
        kind: 'Job',
        metadata: inTeam('refused'),
        spec: { template: { spec: { ...spec, restartPolicy: 'Never' } } },
      },
    ]);
    const status = { flavorsReservation: [{ name: 'h100', resources: [{ name: 'nvidia.com/gpu', total: '4' }] }] };
    const queue = {
      apiVersion: `${KUEUE}/v1beta2`,
      kind: 'LocalQueue',
      metadata: inTeam('main'),
      spec: { clusterQueue: 'shared' },
      status,
    };
    await vi.waitFor(() => kube.create(queue), { timeout: 20_000 });
    const account = await kube.account('tenant');
    await kube.grant(
      account.user,
      [
        ['list', 'pods'],
        ['list', 'resourcequotas'],
        ['list', 'jobs', 'batch'],
        ['list', 'localqueues', KUEUE],
      ],
      'team',
    );
    ({ token, user } = account);
  });
  afterAll(() => kube?.stop());

  async function asTenant(...args) {
    const config = kube.kubeconfigFor({ token });
    config.contexts[0].context.namespace = 'team';
    const { code, stdout, stderr } = await run([
      ...args,
      '-o',
      'json',
      '--kubeconfig',
      scratchFolder().write('config', config),
    ]);
    return { code, answer: JSON.parse(stdout), warnings: stderr.trim().split('\n') };
  }

  it('gets its jobs, and one line on the kinds that it may not list', async () => {
    const { code, answer, warnings } = await asTenant('top', 'jobs');
    expect([code, answer.items.map(({ name }) => name)]).toEqual([0, ['refused', 'waiting']]);
    expect(warnings).toEqual([
      expect.stringContaining('You may not list the nodes of test'),
      expect.stringContaining('only the namespace team'),
      expect.stringMatching(/Not read in test, .*clusterqueues, deployments, /),
    ]);
  });

  it('gets its queues, which are not taken to have lost their ClusterQueue', async () => {
    const { answer, warnings } = await asTenant('top', 'queues', '-n', 'team');
    expect(answer.items).toMatchObject([
      { name: 'main', status: 'Active', used: 4, available: null },
      { name: 'cards', nominal: 3, available: 1 },
    ]);
    expect(warnings).toHaveLength(2);
  });

  it('is told why a job waits, and not that nodes which it cannot see have no room', async () => {
    expect(await asTenant('why', 'refused')).toMatchObject({ code: 3, answer: { reason: 'QUOTA_IN_USE' } });
    const { answer, warnings } = await asTenant('why', 'team/waiting');
    expect(answer.explanation).toContain('needs the right to list nodes');
    expect(warnings).toHaveLength(2);
  });

  it('is told of the right that it still lacks once it may list nodes', async () => {
    await kube.grant(user, [['list', 'nodes']]);
    await vi.waitFor(
      async () => {
        const { answer, warnings } = await asTenant('why', 'team/waiting');
        expect(warnings.join()).not.toContain('You may not list the nodes');
        expect(answer.explanation).toContain('needs the right to list nodes and all pods');
      },
      { timeout: 20_000 },
    );
  });
});

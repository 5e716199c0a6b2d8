// What a tenant and an operator first type, on the stock GPU Operator.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startAssistant } from '../../support/assistant.js';
import { installedEnv } from '../../support/cli.js';
import { holder, operatorNode } from '../../support/objects/health-objects.js';
import { container, pod } from '../../support/objects/objects.js';
import { hasControlPlane, startControlPlane, type ControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder, startProcess } from '../../support/servers/processes.js';

describe.runIf(hasControlPlane)('kubectl gpu on the GPU Operator', { timeout: 120_000 }, () => {
  let kube: ControlPlane;
  let tenant;

  beforeAll(async () => {
    kube = await startControlPlane();
    const asking = (cards) => ({ namespace: 'vision', containers: [container('main', { 'nvidia.com/gpu': cards })] });
    await kube.createAll([
      operatorNode('gpu-01', { cards: 8, allocatable: 7 }),
      holder('train', 4, { on: 'gpu-01', namespace: 'vision', status: {} }),
      pod('done', { ...asking('2'), on: 'gpu-01', phase: 'Succeeded' }),
      pod('big', { ...asking('8'), phase: 'Pending' }),
    ]);
    tenant = await kube.account('ada', 'vision');
    await kube.grant(tenant.user, [['list watch', 'pods']], 'vision');
  }, 240_000);
  afterAll(() => kube?.stop());

  function kubeconfigOf(token: string, namespace?: string) {
    const config = kube.kubeconfigFor({ token });
    config.contexts[0].context.namespace = namespace;
    return scratchFolder().write('config', config);
  }
  const runWith = (KUBECONFIG: string, line: string) =>
    startProcess('kubectl-gpu', line.split(' '), { env: { ...installedEnv(), KUBECONFIG } }).exited;
  const asTenant = (line: string) => runWith(kubeconfigOf(tenant.token, 'vision'), line);
  const asOperator = (line: string) => runWith(kubeconfigOf(kube.tokens.admin), line);

  it("counts a tenant's cards, although their nodes cannot be read", async () => {
    const { code, stdout, stderr } = await asTenant('pods --phase all -o wide');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/done +Succeeded +░+ 0 .*train +Running +█+ 4 /s)]);
    expect(stderr.trim().split('\n')).toEqual([
      'kubectl gpu: 3 pods: 4 cards held, 8 cards wanted.',
      expect.stringContaining('Shared cards may be miscounted'),
      expect.stringMatching(/Not read in test.*Any cards under DRA are left out/),
    ]);

    const { call } = await startAssistant(['--kubeconfig', kubeconfigOf(tenant.token, 'vision')]);
    expect((await call('overview')).answer).toMatchObject({ demand: { cards: 4, waitingCards: 8 }, health: null });
  });

  it('tells a tenant who is refused the nodes what to try', async () => {
    expect(await asTenant('nodes')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/\(403\).*try "kubectl gpu top jobs"/),
    });
  });

  it('says each thing once, and what to do next', async () => {
    expect((await asOperator('pods')).stderr).toMatch(/^kubectl gpu: 0 pods.\nkubectl gpu: Only the context's .*\n$/);
    expect(await asOperator('nodes gpu-1')).toMatchObject({
      code: 1,
      stderr: 'kubectl gpu: 0 nodes.\nkubectl gpu: There is no node called "gpu-1". The nearest is "gpu-01".\n',
    });
    expect((await asOperator('teams')).stderr).toContain('No job has a team. Label');
    expect(await asOperator('nods')).toMatchObject({ code: 2, stderr: expect.stringContaining('teams, nodes') });
  });
});

import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { run, serve } from '../../support/cli.js';
import { draCard, slice } from '../../support/objects/dra-objects.js';
import { eks, GPU, holder, LOST, operatorNode, READY } from '../../support/objects/health-objects.js';
import { node } from '../../support/objects/objects.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder } from '../../support/servers/processes.js';

const FIELDS = 'kind severity code stillSchedulable node { name } device { uuid } jobs { name } signals { source }';
const LIST = `{ healthIssues { items { ${FIELDS} } } }`;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

describe.skipIf(!hasControlPlane)('health issues on a real API server', () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane({ 'feature-gates': 'DRADeviceTaints=true,ResourceHealthStatus=true' });
  });
  afterAll(() => kube?.stop());

  it('a card fails, sign by sign, and is repaired', async () => {
    const [oak, cards] = [operatorNode('oak'), slice('elm', [draCard('gpu-0', 'GPU-e')])];
    const train = (health) => holder('train', { 'GPU-2': health }, { on: 'oak', namespace: 'team' });
    await kube.createAll([oak, node('elm'), cards, train('Healthy')]);
    const account = await kube.account('tenant');
    await kube.grant(account.user, [['list', 'pods']], 'team');
    const gateway = await serve(['--kubeconfig', kube.kubeconfig, '--auth', 'kubernetes']);
    const [admin, tenant] = [gateway.as(kube.tokens.admin), gateway.as(account.token)];
    const { events } = await admin
      .socket()
      .subscribe('subscription { healthIssueChanged { type issue { id node { name } } } }');
    const expectIssues = (issues) =>
      eventually(async () => expect((await admin.query(LIST)).healthIssues.items).toMatchObject(issues));
    await expectIssues([]);

    await kube.patchStatus(train(), train('Unhealthy').status);
    await expectIssues([{ device: { uuid: 'GPU-2' }, stillSchedulable: true, jobs: [{ name: 'train' }] }]);
    await kube.patchStatus(oak, { allocatable: { [GPU]: '3' }, conditions: [READY, eks('NvidiaXID79Error')] });
    const fallen = {
      kind: 'CARD_UNHEALTHY',
      severity: 'FAULT',
      code: 79,
      stillSchedulable: false,
      signals: { length: 3 },
    };
    await expectIssues([fallen]);

    const taints = [{ key: 'gpu.nvidia.com/xid', value: '48', effect: 'NoSchedule' }];
    await kube.patch(cards, { spec: { devices: [draCard('gpu-0', 'GPU-e', { taints })] } });
    await expectIssues([
      fallen,
      { node: { name: 'elm' }, code: 48, device: { uuid: 'GPU-e' }, stillSchedulable: false },
    ]);

    expect(
      await tenant.request('{ healthIssues { totalCount } gpuJobs { items { healthSeverity healthIssues { id } } } }'),
    ).toEqual({
      data: { healthIssues: { totalCount: 0 }, gpuJobs: { items: [{ healthSeverity: 'FAULT', healthIssues: [] }] } },
      extensions: {
        warnings: [expect.stringContaining('may not list nodes'), expect.stringContaining('healthSeverity')],
      },
    });

    const snapshot = await run(['snapshot', '--kubeconfig', kube.kubeconfig]);
    const saved = await run(['query', '--snapshot', scratchFolder().write('saved.json', snapshot.stdout), LIST]);
    expect(JSON.parse(saved.stdout).data).toEqual(await admin.query(LIST));

    await kube.patchStatus(oak, { conditions: [LOST] });
    await expectIssues([{ kind: 'NODE_NOT_READY' }, { code: 48 }]);
    await kube.delete(train());
    await kube.patchStatus(oak, oak.status);
    await kube.patch(cards, { spec: cards.spec });
    await expectIssues([]);
    const ofOak = () => events.filter(({ issue }) => issue.node.name === 'oak');
    await eventually(() =>
      expect(
        ofOak()
          .map(({ type }) => type)
          .join(' '),
      ).toMatch(/^ADDED( UPDATED)+ DELETED$/),
    );
    expect(new Set(ofOak().map(({ issue }) => issue.id)).size).toBe(1);
  });
});

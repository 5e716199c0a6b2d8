import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { startAssistant } from '../../support/assistant.js';
import { installedEnv, serve } from '../../support/cli.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { hasControlPlane, startControlPlane, type ControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder, startProcess } from '../../support/servers/processes.js';

describe.runIf(hasControlPlane)('on a real API server', { timeout: 240_000 }, () => {
  let kube: ControlPlane;
  let tenant;

  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll(['vision', 'speech'].map((name) => ({ kind: 'Namespace', metadata: { name } })));
    await kube.createAll([
      gpuNode('gpu-07', ['A0', 'A1']),
      gpuPod('train', 'gpu-07', [['A0', 1024, 10]], { namespace: 'vision' }),
      gpuPod('serve', 'gpu-07', [['A1', 1024, 10]], { namespace: 'speech' }),
    ]);
    tenant = await kube.account('ada', 'vision');
    await kube.grant(tenant.user, [['list watch', 'pods']], 'vision');
  }, 240_000);
  afterAll(() => kube?.stop());

  function kubeconfigIn(namespace: string | undefined, user: object = { token: kube.tokens.admin }) {
    const contexts = [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }];
    return scratchFolder().write('config', { ...kube.kubeconfigFor(user), contexts });
  }
  const runWith = (KUBECONFIG: string, program: string, line: string) =>
    startProcess(program, line.split(' '), { env: { ...installedEnv(), KUBECONFIG } }).exited;
  const kubectl = (kubeconfig: string, line: string) => runWith(kubeconfig, inject('controlPlane').kubectl, line);
  const podsIn = ({ stdout }) => stdout.match(/\b(train|serve)\b/g);

  it("kubectl gpu keeps to the context's namespace, and gpugraph does not", async () => {
    const [vision, unset] = [kubeconfigIn('vision'), kubeconfigIn(undefined)];
    expect(await kubectl(vision, 'gpu')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^NODE .*\ngpu-07 /),
      stderr: expect.stringMatching(/^kubectl gpu: 1 node/),
    });
    expect(podsIn(await kubectl(vision, 'gpu pods'))).toEqual(['train']);
    expect(podsIn(await kubectl(vision, 'gpu pods -A'))).toEqual(['serve', 'train']);
    expect(podsIn(await kubectl(vision, 'gpu get po speech/serve'))).toEqual(['serve']);
    expect(podsIn(await runWith(vision, 'gpugraph', 'top pods'))).toEqual(['serve', 'train']);
    expect((await kubectl(unset, 'gpu pods')).stderr).toContain('namespace, "default", was read. Add -A');

    expect(await kubectl(vision, 'gpu why train')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('vision/train'),
    });
    expect(await kubectl(vision, 'gpu why serve')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('in the namespace "vision" that you can see. The nearest is speech/pod/serve'),
    });
    expect((await kubectl(vision, 'gpu -A why serve')).code).toBe(0);

    const containers = [{ name: 'a', resources: { limits: { 'nvidia.com/gpu': 1 } } }];
    const manifest = scratchFolder().write('pod.json', { apiVersion: 'v1', kind: 'Pod', spec: { containers } });
    expect((await kubectl(vision, `gpu fit -f ${manifest}`)).stdout).toContain('in namespace vision');
  });

  it('kubectl shows its help, and completes it', async () => {
    expect((await kubectl(kube.kubeconfig, 'gpu --help')).stdout).toMatch(/^Usage: kubectl gpu .*kubectl gpu pods -A/s);
    expect((await kubectl(kube.kubeconfig, '__complete gpu pods -o w')).stdout).toBe('wide\n:4\n');
  });

  it("a gateway gets a plugin's token, which is renewed when it is refused", async () => {
    const gateway = await serve(['--kubeconfig', kube.kubeconfig, '--auth', 'kubernetes']);
    const folder = scratchFolder();
    const credential = (token) => JSON.stringify({ status: { token } });
    const [first, next] = [
      folder.write('first', credential('expired')),
      folder.write('next', credential(tenant.token)),
    ];
    const args = ['-c', 'cat "$0"; cp "$1" "$0"', first, next];
    const kubeconfig = kubeconfigIn('vision', {
      exec: { apiVersion: 'client.authentication.k8s.io/v1beta1', command: 'sh', args },
    });
    const source = `--url ${gateway.url} --kubeconfig-token`;
    expect(podsIn(await kubectl(kubeconfig, `gpu pods ${source}`))).toEqual(['train']);
    expect((await kubectl(kubeconfig, `gpu teams ${source}`)).stderr).toContain('only the jobs that you can see');
    expect(await kubectl(kubeconfig, `gpu families ${source}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('nodes'),
    });

    const { call } = await startAssistant(source.split(' '), { KUBECONFIG: kubeconfig });
    expect(await call('overview')).toMatchObject({
      answer: { capacity: null, demand: { jobs: 1 } },
      warnings: expect.arrayContaining([expect.stringContaining("Only some namespaces' pods")]),
    });
    const refused = await startAssistant(['--url', gateway.url], { GPUGRAPH_TOKEN: 'expired' });
    expect(await refused.call('issues')).toMatchObject({
      staleClusters: null,
      error: expect.stringContaining('token'),
    });
  });

  it("an assistant is told what a tenant's kubeconfig hides, and of a cluster that is lost later", async () => {
    const own = await startAssistant(['--kubeconfig', kubeconfigIn('vision', { token: tenant.token })]);
    expect(await own.call('issues')).toMatchObject({
      answer: { summary: 'It is not known whether there are issues' },
      warnings: expect.arrayContaining([expect.stringContaining('only the namespace vision is shown')]),
    });

    const { call } = await startAssistant(['--kubeconfig', kube.kubeconfig]);
    expect(await call('overview')).toMatchObject({ staleClusters: [], answer: { capacity: { cards: 2 } } });
    await kube.stopApiServer();
    await expect
      .poll(() => call('why', { name: 'train' }), { timeout: 120_000 })
      .toMatchObject({
        staleClusters: ['test'],
        warnings: expect.arrayContaining([expect.stringContaining('is STALE')]),
      });
  });
});

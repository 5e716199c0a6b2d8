import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { callJson } from '../../../src/kube/http-transport.js';
import { gpugraph, run, serve } from '../../support/cli.js';
import { GATEWAY_RULES, hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { credentialsFor } from '../../support/credentials.js';
import { httpProxy, socksProxy } from '../../support/servers/forward-proxies.js';
import { container, gpuNode, gpuPod, node, pod, waitingPod } from '../../support/objects/objects.js';
import { scratchFolder, startProcess } from '../../support/servers/processes.js';

/** Only the tests' proxies know this name. It is not among those in the API server's certificate. */
const BEHIND_PROXY = { server: 'https://api.test:6443', 'tls-server-name': 'kubernetes.default' };

describe.runIf(hasControlPlane)('connecting as kubectl does', () => {
  let kube;
  const counted = (name, namespace) =>
    pod(name, { namespace, on: 'plain', containers: [container('main', { 'nvidia.com/gpu': '2' })] });

  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll([
      node('plain', { resources: { 'nvidia.com/gpu': '8' }, labels: { 'nvidia.com/gpu.product': 'NVIDIA-L4' } }),
      gpuNode('hami', ['a']),
      counted('train', 'team'),
      gpuPod('shared', 'hami', [['a', 10_000, 0]], { namespace: 'team' }),
      waitingPod('waiting', { namespace: 'team' }),
      counted('experiment', 'lab'),
      counted('theirs', 'other'),
    ]);
  });
  afterAll(() => kube?.stop());

  function kubeconfig(user, cluster = {}, context = {}) {
    const config = kube.kubeconfigFor(user);
    Object.assign(config.clusters[0].cluster, cluster);
    Object.assign(config.contexts[0].context, context);
    return scratchFolder().write('config', config);
  }
  const kubectl = (path, args, env = {}) =>
    startProcess(inject('controlPlane').kubectl, ['--kubeconfig', path, ...args], {
      env: { HOME: scratchFolder().path, ...env },
    }).exited;
  const cards = (path, env?) => run(['query', '--kubeconfig', path, '{ capacity { cards } }'], { env });

  it.each(['HTTPS_PROXY', 'https_proxy', 'proxy-url', 'socks5'])('goes through a proxy named by %s', async (way) => {
    const proxy = await (way === 'socks5' ? socksProxy : httpProxy)(kube.port, { login: 'ann:p@ss' });
    const url = `${way === 'socks5' ? way : 'http'}://ann:p%40ss@127.0.0.1:${proxy.port}`;
    const decoy = await httpProxy(kube.port, { refusal: 403 });
    const [settings, env] = /_/.test(way)
      ? [{}, { [way]: url, NO_PROXY: '.api.test,api.test:443' }]
      : [{ 'proxy-url': url }, { HTTPS_PROXY: `127.0.0.1:${decoy.port}` }];
    const path = kubeconfig({ token: kube.tokens.admin }, { ...BEHIND_PROXY, ...settings });
    expect((await kubectl(path, ['get', '--raw', '/readyz'], env)).stdout).toBe('ok');
    const { stdout, stderr } = await cards(path, env);
    expect([stderr, JSON.parse(stdout).data]).toEqual(['', { capacity: { cards: 9 } }]);
    expect([[...new Set(proxy.asked)], decoy.asked]).toEqual([['CONNECT api.test:6443'], []]);
  });

  it("leaves loopback out of the environment's proxy, and names a proxy that refuses", async () => {
    const proxy = await httpProxy(kube.port, { refusal: 403 });
    const env = { HTTPS_PROXY: `127.0.0.1:${proxy.port}` };
    expect([(await cards(kube.kubeconfig, env)).code, proxy.asked]).toEqual([0, []]);
    const { code, stderr } = await cards(kubeconfig({ token: kube.tokens.admin }, BEHIND_PROXY), env);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining('(from HTTPS_PROXY) refuses to connect to api.test:6443 (403'),
    ]);
  });

  it('impersonates the same person', async () => {
    const user = {
      token: kube.tokens.admin,
      as: 'Zoë 张',
      'as-uid': '42',
      'as-groups': ['ops', 'cn=a,ou=b'],
      'as-user-extra': { 'example.com/Team': ['x', 'y'], '100% é': ['z'] },
    };
    const { stdout } = await kubectl(kubeconfig(user), ['auth', 'whoami', '-o', 'json']);
    const { status } = await callJson(
      credentialsFor(kube.kubeconfigFor().clusters[0].cluster, user),
      { method: 'POST', path: '/apis/authentication.k8s.io/v1/selfsubjectreviews', body: {} },
      new AbortController().signal,
    );
    expect(status).toEqual(JSON.parse(stdout).status);
    expect(status.userInfo).toMatchObject({ username: 'Zoë 张', uid: '42', extra: { '100% é': ['z'] } });
  });

  it("reads and reviews with an impersonated group's rights, and changes nodes with the caller's alone", async () => {
    await kube.grant({ kind: 'Group', name: 'gateways' }, GATEWAY_RULES);
    await kube.grant('visitor', [['list patch', 'nodes']]);
    const proxy = await httpProxy(kube.port);
    const user = { token: kube.tokens.admin, as: 'robot', 'as-groups': ['other', 'gateways'] };
    const path = kubeconfig(user, { 'proxy-url': `http://127.0.0.1:${proxy.port}` });
    const config = scratchFolder().write('config', { auth: 'kubernetes', allowMutations: true, accessCacheMs: 0 });
    const visitor = (await serve(['--kubeconfig', path, '--config', config])).as(kube.tokens.visitor);
    await visitor.query('mutation { nodeCordon(name: "plain") { userErrors { message } } }');
    expect((await kube.call('GET', '/api/v1/nodes/plain')).spec.unschedulable).toBe(true);
    for (let i = 0; i < 20; i++) await visitor.query('{ capacity { cards } }');
    // That is over a hundred reviews.
    expect(proxy.asked.length).toBeLessThan(20);
  });

  it.each([
    {},
    {
      'tls-server-name': 'kubernetes.default',
      'disable-compression': true,
      extensions: [
        { name: 'other', extension: { a: 1 } },
        { name: 'client.authentication.k8s.io/exec', extension: { audience: 'gpus', nested: [1, { b: true }] } },
      ],
    },
    { 'certificate-authority': undefined, 'insecure-skip-tls-verify': true },
  ])('tells a plugin the same of a cluster with %j', async (settings) => {
    const folder = scratchFolder();
    const plugin = folder.write(
      'plugin.cjs',
      `const { KUBERNETES_EXEC_INFO: info, TOKEN: token } = process.env;
      require('node:fs').appendFileSync(__dirname + '/told', info.trim() + '\\n');
      console.log(JSON.stringify({ ...JSON.parse(info), status: { token } }));`,
    );
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: process.execPath,
      args: [plugin],
      env: [{ name: 'TOKEN', value: kube.tokens.admin }],
      interactiveMode: 'IfAvailable',
      provideClusterInfo: true,
    };
    const path = kubeconfig(
      { exec },
      { ...settings, 'proxy-url': `http://127.0.0.1:${(await httpProxy(kube.port)).port}` },
    );
    expect([(await kubectl(path, ['get', '--raw', '/readyz'])).code, (await cards(path)).code]).toEqual([0, 0]);
    const [byKubectl, ...byUs] = readFileSync(join(folder.path, 'told'), 'utf8').trim().split('\n');
    expect(byUs.map((info) => JSON.parse(info))).toEqual([JSON.parse(byKubectl)]);
  });

  it('ends with the install hint of a missing plugin, which a static token does not need', async () => {
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1beta1',
      command: 'no-such-plugin',
      installHint: 'Ask IT.',
    };
    expect(await cards(kubeconfig({ exec }))).toMatchObject({ code: 1, stderr: expect.stringContaining('Ask IT.') });
    const path = kubeconfig({ exec, token: kube.tokens.admin });
    expect([(await kubectl(path, ['get', '--raw', '/readyz'])).code, (await cards(path)).code]).toEqual([0, 0]);
  });

  describe('top pods, for an account with rights in some namespaces only', () => {
    const tokens = {};
    beforeAll(async () => {
      for (const [name, verbs] of [
        ['lister', 'list'],
        ['watcher', 'list watch'],
      ]) {
        const { user, token } = await kube.account(name);
        for (const namespace of ['team', 'lab']) await kube.grant(user, [[verbs, 'pods']], namespace);
        tokens[name] = token;
      }
    });
    async function top(path, ...args) {
      const { code, stdout, stderr } = await run(['top', '--kubeconfig', path, '-o', 'json', ...args]);
      const { items, staleClusters } = JSON.parse(stdout || '{}');
      return { code, stderr, items, staleClusters, names: items?.map(({ name }) => name) };
    }

    it('needs only the right to list them, and says what it cannot know', async () => {
      const path = kubeconfig({ token: tokens.lister });
      const result = await top(path, 'pods', '-n', 'team');
      expect(result).toMatchObject({ code: 0, names: ['shared', 'train', 'waiting'], staleClusters: [] });
      expect(result.stderr).toContain('You may not list the nodes of test');
      expect((await top(path, '-n', 'team,lab,team')).names).toEqual(['experiment', 'shared', 'train', 'waiting']);
    });

    it("falls back on the context's namespace, which limits nobody who may read more", async () => {
      const own = await top(kubeconfig({ token: tokens.lister }, {}, { namespace: 'lab' }), 'pods');
      expect(own).toMatchObject({ names: ['experiment'], stderr: expect.stringContaining('only the namespace lab') });
      const all = await top(kubeconfig({ token: kube.tokens.admin }, {}, { namespace: 'lab' }), 'pods');
      expect([all.names.length, all.stderr]).toEqual([5, '']);
    });

    it('fails for a forbidden namespace and for nodes, instead of showing none', async () => {
      const path = kubeconfig({ token: tokens.lister });
      expect(await top(path, '-n', 'other')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('namespace "other" (403)'),
      });
      expect(await top(path, 'nodes')).toMatchObject({ code: 1, stderr: expect.stringContaining('(403)') });
    });

    it('follows each of them with --watch', async () => {
      const args = ['top', '-n', 'team,lab', '--watch', '--interval', '0.1', '-o', 'json'];
      const { output } = gpugraph([...args, '--kubeconfig', kubeconfig({ token: tokens.watcher })]);
      const shown = () => JSON.parse(output.stdout.trim().split('\n').at(-1)).items.map(({ name }) => name);
      await expect.poll(shown).toEqual(['experiment', 'shared', 'train', 'waiting']);
      await kube.create(counted('late', 'lab'));
      await kube.delete(counted('train', 'team'));
      await expect.poll(shown).toEqual(['experiment', 'late', 'shared', 'waiting']);
      expect(output.stderr).not.toContain('STALE');
    });
  });
});

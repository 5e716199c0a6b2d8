// Chromium, an ingress, two replicas, a real issuer with a private CA, and a real API server that trusts it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { serve } from '../../support/cli.js';
import { certificate } from '../../support/credentials.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { GATEWAY_RULES, hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { startIngress } from '../../support/servers/ingress.js';
import { CLIENT, startIssuer } from '../../support/servers/issuer.js';
import { scratchFolder } from '../../support/servers/processes.js';

const WHO = '{ clusters { access { user } } }';
const LEASE_MS = 12_000;

describe.runIf(hasChromium && hasControlPlane)('single sign-on', { timeout: 240_000 }, () => {
  const accounts = {
    ann: { email: 'ann@example.com', groups: ['ml', 'system:masters'] },
    olga: { email: 'olga@example.com', groups: ['ops'] },
    root: { email: 'system:admin' },
  };
  let folder, tls, ingress, issuer, kube;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'gpugraph-'));
    tls = certificate('localhost', undefined, folder);
    ingress = await startIngress(tls, '/gpu');
    issuer = await startIssuer({ publicUrl: ingress.url, accounts, tls });
    kube = await startCluster();
    const pod = (name, namespace) => gpuPod(name, 'oak', [['GPU-a', 1_000, 10]], { metadata: { namespace } });
    await kube.createAll([pod('mine', 'blue'), pod('secret', 'red')]);
    await kube.grant({ kind: 'Group', name: 'ml' }, [['list', 'pods']], 'blue');
  }, 180_000);
  afterAll(async () => {
    await Promise.all([kube, issuer, ingress].map((server) => server?.stop()));
    rmSync(folder, { recursive: true });
  });

  /** It trusts the issuer. The group `ops` may change its node, and the gateway's own account may not. */
  async function startCluster() {
    const cluster = await startControlPlane({
      'oidc-issuer-url': issuer.url,
      'oidc-ca-file': tls.certFile,
      'oidc-client-id': CLIENT.clientId,
      'oidc-username-claim': 'email',
      'oidc-groups-claim': 'groups',
    });
    await cluster.create(gpuNode('oak', ['GPU-a']));
    const { user, token } = await cluster.account('gateway');
    await cluster.grant(user, GATEWAY_RULES);
    await cluster.grant({ kind: 'Group', name: 'ops' }, [
      ['list patch', 'nodes'],
      ['list', 'pods'],
    ]);
    return { ...cluster, access: cluster.kubeconfigFor({ token }) };
  }

  async function startReplicas({ east, oidc = {}, ...settings } = {}) {
    const files = scratchFolder();
    const far = east && JSON.parse(JSON.stringify(east.access).replaceAll('"test"', '"east"'));
    const entries = ['clusters', 'users', 'contexts'].map((key) => [key, [...kube.access[key], ...(far?.[key] ?? [])]]);
    const config = files.write('config', {
      ...{ auth: 'oidc', homeCluster: 'test', allContexts: true, ...settings },
      kubeconfig: files.write('kubeconfig', Object.fromEntries(entries)),
      oidc: {
        ...{ issuerUrl: issuer.url, caFile: tls.certFile, publicUrl: ingress.url, clientId: CLIENT.clientId },
        clientSecretFile: files.write('client', CLIENT.secret),
        cookieSecretFile: files.write('cookie', randomUUID()),
        ...{ usernameClaim: 'email', groupsClaim: 'groups', audiences: ['portal'], ...oidc },
      },
    });
    const replicas = await Promise.all([serve(['--config', config]), serve(['--config', config])]);
    ingress.ports.splice(0, 2, ...replicas.map(({ url }) => Number(new URL(url).port)));
    return replicas;
  }

  async function signedIn(account, path) {
    const browser = await openBrowser({ ignoreHTTPSErrors: true });
    await browser.page.goto(ingress.url + path);
    await browser.click('button', 'Sign in');
    await browser.click('link', account);
    return browser;
  }

  const cookieOf = async (page) =>
    (await page.context().cookies(`${ingress.url}/`)).map(({ name, value }) => `${name}=${value}`).join('; ');

  /** A request straight to a replica, as our own page would send it. */
  const post = ({ url }, path, cookie, body = { query: WHO }) =>
    fetch(url + path, {
      method: 'POST',
      headers: { cookie, origin: new URL(ingress.url).origin, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  const statusesOf = (replicas, cookie) =>
    Promise.all(replicas.map(async (replica) => (await post(replica, '/graphql', cookie)).status));

  it('signs a researcher in, keeps their place through reloads and renewals, and signs every tab out', async () => {
    const replicas = await startReplicas({ oidc: { leaseMs: LEASE_MS } });
    const { page, text, click, screenshot, errors } = await signedIn('ann', '/#/pods?search=i');
    await expect.poll(() => text('main')).toContain('blue/mine');
    expect(page.url()).toBe(`${ingress.url}/#/pods?search=i`);
    expect(await text('banner')).toContain('ann@example.com Sign out');
    expect(await page.evaluate(() => document.cookie)).toBe('');

    const graphiql = await page.context().newPage();
    await graphiql.goto(`${ingress.url}/graphiql`);
    await graphiql.getByText('Signed in as').waitFor();
    await graphiql.getByRole('button', { name: 'Run operation' }).waitFor();
    await graphiql.screenshot({ path: 'test-results/sign-on-graphiql.png' });

    await page.goto(`${ingress.url}/#/pods`);
    await page.reload();
    await expect.poll(() => text('main')).toContain('blue/mine');
    expect(await text('main')).not.toContain('secret');
    let sockets = 0;
    page.on('websocket', () => sockets++);
    const first = await cookieOf(page);
    expect(await statusesOf(replicas, first)).toEqual([200, 200]);
    await expect.poll(() => statusesOf(replicas, first), { timeout: 60_000 }).toEqual([401, 401]);
    await kube.create(gpuPod('later', 'oak', [['GPU-a', 1_000, 10]], { metadata: { namespace: 'blue' } }));
    await expect.poll(() => text('main')).toContain('blue/later');
    expect([sockets, issuer.state.refusals, errors]).toEqual([0, [], []]);
    await screenshot('sign-on-dashboard');

    // A page that cannot renew loses its socket with its lease, and comes back by itself.
    issuer.state.down = true;
    await expect.poll(() => text('main'), { timeout: 60_000 }).toContain('The sign-in service cannot be used');
    expect((await replicas[0].as(kube.tokens.admin).query(WHO)).clusters[0].access.user).toBe('admin');
    issuer.state.down = false;
    await click('link', 'blue/mine');
    await expect.poll(() => page.title()).toContain('mine');

    const old = await cookieOf(page);
    const key = await page.evaluate(() => localStorage.getItem('gpugraph sign-in /gpu/'));
    await click('button', 'Sign out');
    await click('button', 'Yes');
    await graphiql.getByRole('button', { name: 'Sign in' }).waitFor();
    expect(await graphiql.getByRole('button', { name: 'Run operation' }).count()).toBe(0);
    await expect.poll(() => page.title()).toBe('Sign in · gpugraph');
    expect([page.url(), await cookieOf(page)]).toEqual([`${ingress.url}/`, '']);
    await screenshot('sign-on');
    await expect.poll(() => statusesOf(replicas, old), { timeout: 60_000 }).toEqual([401, 401]);
    const renewed = await post(replicas[1], '/auth/session', old, { key, page: '' });
    expect(await renewed.json()).toMatchObject({ admitted: false });

    // The issuer has forgotten ann too, and asks who this is.
    await click('button', 'Sign in');
    await click('link', 'root');
    await expect.poll(() => text('main')).toContain('The name "system:admin" is reserved for Kubernetes.');
    expect(await cookieOf(page)).toBe('');
  });

  it('takes a pasted Kubernetes token too, and signs it out without a complaint', async () => {
    await startReplicas();
    const { page, text, click, urls } = await openBrowser({ ignoreHTTPSErrors: true });
    await page.goto(`${ingress.url}/`);
    await page.getByLabel('Or a Kubernetes token').fill(kube.tokens.admin);
    await click('button', 'Use token');
    await click('button', 'Sign out');
    // Signing in again waits for the gateway, so any call about the sign-out has been sent by then.
    await page.getByLabel('Or a Kubernetes token').fill(kube.tokens.admin);
    await click('button', 'Use token');
    await expect.poll(() => text('banner')).toContain('admin Sign out');
    expect(urls.filter((url) => url.includes('/auth/sign-out'))).toEqual([]);
  });

  it('lets an operator change the clusters that accept their token, and lets no other page act for them', async () => {
    const foreign = createServer(tls, (_, response) => response.end('Another site')).listen(0, '127.0.0.1');
    onTestFinished(() => (foreign.close(), foreign.closeAllConnections()));
    await once(foreign, 'listening');
    // The first is the same site as ours, so the browser does send it the cookie.
    const origins = ['localhost', '127.0.0.1'].map((host) => `https://${host}:${foreign.address().port}`);
    const east = await startCluster();
    onTestFinished(east.stop);
    const clusters = { east: { trustHomeIdentities: true, tokenAudiences: [CLIENT.clientId] } };
    const replicas = await startReplicas({ east, clusters, allowMutations: true, corsOrigins: origins });
    const { page, text, click, urls, screenshot } = await signedIn('olga', '/#/node/east/oak');
    await click('button', 'Cordon…');
    await page.getByRole('dialog').getByRole('button', { name: 'Cordon', exact: true }).click();
    await expect.poll(async () => (await east.call('GET', '/api/v1/nodes/oak')).spec.unschedulable).toBe(true);
    await expect
      .poll(() => replicas.flatMap(({ logs }) => logs().filter((line) => line.audit && !line.arguments.dryRun)))
      .toMatchObject([{ user: 'olga@example.com', nodes: ['east/oak'], result: 'done' }]);

    await page.goto(`${ingress.url}/#/node/test/oak`);
    await page.getByTitle('not set to accept your token').waitFor();
    await screenshot('sign-on-read-only');
    await page.setViewportSize({ width: 390, height: 700 });
    await page.emulateMedia({ colorScheme: 'dark' });
    await screenshot('sign-on-narrow');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);

    const cookie = await cookieOf(page);
    const uncordon = (cluster) =>
      `mutation { nodeUncordon(cluster: "${cluster}", name: "oak") { userErrors { code message } } }`;
    const refused = await post(replicas[0], '/graphql', cookie, { query: uncordon('test') });
    expect((await refused.json()).data.nodeUncordon.userErrors).toEqual([
      { code: 'READ_ONLY', message: expect.stringContaining('not set to accept your token') },
    ]);

    const tokenFor = (aud) => issuer.sign({ sub: 'olga', ...accounts.olga, aud });
    const ACCESS = '{ clusters { name access { user changesNodes } } }';
    async function changeable(aud) {
      const { clusters } = await replicas[1].as(await tokenFor(aud)).query(ACCESS);
      return Object.fromEntries(clusters.map(({ name, access }) => [name, access.changesNodes]));
    }
    expect(await changeable('portal')).toEqual({ test: false, east: false });
    // This one is a Kubernetes token, which the home cluster reviews.
    expect(await changeable(CLIENT.clientId)).toEqual({ test: true, east: true });
    const { errors } = await replicas[1].as(await tokenFor('wiki')).request(WHO);
    expect(errors[0].message).toContain('Its audience, "wiki", is the wrong one');

    expect(await statusesOf(replicas, cookie.replace(/.{8}(?=.{40}$)/, 'AAAAAAAA'))).toEqual([401, 401]);
    const elsewhere = { key: randomUUID(), page: origins[1] };
    expect((await post(replicas[0], '/auth/sign-in', '', elsewhere)).status).toBe(403);
    expect((await fetch(`${replicas[0].url}/auth/sign-out`)).status).toBe(404);

    await page.goto(urls.find((url) => url.includes('/auth/callback?')));
    expect(await text('main')).toContain('This sign-in was not begun in this browser, is used up');

    const graphql = `${ingress.url}/graphql`;
    const socketFate = (url) =>
      new Promise((resolve) => {
        const socket = new WebSocket(url.replace('http', 'ws'), 'graphql-transport-ws');
        socket.onopen = () => socket.send('{"type":"connection_init"}');
        socket.onmessage = () => resolve('admitted');
        socket.onclose = ({ code }) => resolve(code);
      });
    for (const origin of origins) {
      await page.goto(origin);
      expect(await page.evaluate(socketFate, graphql)).toBe(4403);
      for (const [url, method, status] of [
        [`${graphql}?query={__typename}`, 'GET', 401],
        [graphql, 'POST', 401],
        [`${ingress.url}/auth/sign-out`, 'POST', 403],
        [`${ingress.url}/auth/sign-in`, 'POST', 403],
      ]) {
        const answered = page.waitForResponse((response) => response.url().startsWith(url.split('?')[0]));
        await page.evaluate((sent) => void fetch(sent.url, { ...sent, mode: 'no-cors', credentials: 'include' }), {
          url,
          method,
        });
        expect((await answered).status(), `${method} ${url} from ${origin}`).toBe(status);
      }
    }
    await page.goto(`${ingress.url}/`);
    expect(await page.evaluate(socketFate, graphql)).toBe('admitted');
    expect(replicas.map(({ output }) => output.stderr).join()).not.toContain('eyJ');
  });
});

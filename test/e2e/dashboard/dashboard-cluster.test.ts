import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode, gpuPod, registration, waitingPod } from '../../support/objects/objects.js';
import { startFailingProxy } from '../../support/servers/failing-paths.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { startProxy } from '../../support/servers/tcp-proxy.js';

describe.runIf(hasChromium && hasControlPlane)('the dashboard on a real API server', { timeout: 180_000 }, () => {
  let kube;
  const oak = gpuNode('oak', ['GPU-a', 'GPU-b']);

  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll([
      oak,
      gpuPod('mine', 'oak', [['GPU-a', 10_000, 10]], { namespace: 'blue' }),
      waitingPod('hopeful', { namespace: 'blue' }),
      gpuPod('secret-pod', 'oak', [['GPU-a', 10_000, 10]], { namespace: 'secret-team' }),
    ]);
  });
  afterAll(() => kube?.stop());

  const serveWith = (settings) =>
    serve(['--kubeconfig', kube.kubeconfig, '--config', scratchFolder().write('config', settings)]);

  async function signIn({ page, click }, token) {
    await page.getByLabel('Token').fill(token);
    await click('button', 'Use token');
  }

  it('waits for the first sync, follows changes, and says when the cluster is stale', async () => {
    const proxy = await startProxy(kube.port);
    proxy.cut();
    const kubeconfig = kube.kubeconfigFor({ token: kube.tokens.admin }, `https://127.0.0.1:${proxy.port}`);
    const { url } = await serve(['--kubeconfig', scratchFolder().write('kubeconfig', kubeconfig)], { ready: false });
    const { page, text, click, screenshot } = await openBrowser();
    await page.goto(url);
    await expect.poll(() => text('main')).toMatch(/Waiting for the first sync.*test Unreachable/);
    await screenshot('dashboard-first-sync');
    proxy.mend();
    await expect.poll(() => text('group', 'Allocated')).toBe('Allocated 0.5 25% of all cards');
    expect(await text('status')).toBe('Live');
    // The feed asks for the newest pods after it has opened its streams.
    await expect.poll(() => text('region', 'Changes')).toContain('blue/mine created');

    const visitor = gpuPod('visitor', 'oak', [['GPU-b', 20_000, 50]]);
    const setHealth = (health) =>
      kube.patch(oak, {
        metadata: {
          annotations: { 'hami.io/node-nvidia-register': registration({ id: 'GPU-a' }, { id: 'GPU-b', health }) },
        },
      });
    await kube.create(visitor);
    await setHealth(false);
    await expect.poll(() => text('group', 'Allocated')).toBe('Allocated 1 50% of all cards');
    await expect.poll(() => text('region', 'Changes')).toMatch(/Card 1 of oak is unhealthy/);
    await expect
      .poll(() => text('region', 'Changes'))
      .toMatch(/default\/visitor started on oak.*default\/visitor created/);

    await click('link', 'Nodes');
    await page.getByRole('link', { name: 'Card 1: Unhealthy, allocation 50%' }).waitFor();
    proxy.cut();
    await expect.poll(() => text('alert')).toContain('test is stale: this is its last known state');
    expect(await text('status')).toBe('Not live');
    await screenshot('dashboard-stale');
    await Promise.all([setHealth(true), kube.delete(visitor)]);
    proxy.mend();
    await page.getByRole('link', { name: 'Card 1: Healthy, allocation 0%' }).waitFor();
    await expect.poll(() => text('alert')).toBe('');
  });

  it('says when only a feature is stale, and still lets a drain be confirmed', async () => {
    const proxy = await startFailingProxy(kube, 'resourceslices');
    const { url } = await serve(['--kubeconfig', proxy.kubeconfig, '--allow-mutations']);
    const { page, text, click, screenshot } = await openBrowser();
    const status = () => page.locator('.connection').innerText();
    await page.goto(url);
    await expect.poll(status).toBe('Live');

    proxy.fail();
    await expect.poll(() => text('alert')).toMatch(/^DRA is stale in test\. .*resourceslices/);
    expect(await status()).toBe('Partly live');
    expect(await text('region', 'Clusters')).toMatch(/test Live, DRA stale .*resourceslices/);
    await page.getByRole('region', { name: 'Clusters' }).scrollIntoViewIfNeeded();
    await screenshot('dashboard-stale-feature');

    await page.goto(`${url}/#/node/test/oak`);
    await click('button', 'Drain…');
    await page.getByLabel('Also evict pods that no controller would recreate').check();
    await expect.poll(() => text('dialog')).toContain('DRA is stale, so this plan may be wrong');
    await expect.poll(() => page.getByRole('button', { name: 'Cordon and drain' }).isEnabled()).toBe(true);
    await screenshot('dashboard-stale-feature-drain');

    proxy.mend();
    await expect.poll(() => text('dialog')).not.toContain('stale');
    await expect.poll(status).toBe('Live');
  });

  it('asks for a token, shows a tenant their own pods alone, and follows their rights', async () => {
    const tenant = await kube.account('tenant');
    const binding = await kube.grant(tenant.user, [['list', 'pods']], 'blue');
    const { url } = await serveWith({
      auth: 'kubernetes',
      allowMutations: true,
      accessCacheMs: 100,
      accessRecheckMs: 1_000,
    });
    const browser = await openBrowser();
    const { page, text, click, operations, screenshot } = browser;
    await page.goto(url);
    await signIn(browser, 'wrong');
    await expect.poll(() => text('status')).toBe('The token is not accepted.');
    expect(await page.getByLabel('Token').inputValue()).toBe('');
    await screenshot('dashboard-token');
    await signIn(browser, `Bearer ${tenant.token}`);
    await expect.poll(() => text('region', 'Largest holders')).toContain('blue/mine 0.25 1 blue/hopeful 0 1 0');
    expect(await text('main')).toContain('Totals need the right to list nodes');
    await screenshot('dashboard-tenant');

    for (const [link, shows] of [
      ['Nodes', 'Nodes are not visible to you'],
      ['Waiting', 'blue/hopeful'],
      ['Pods', 'blue/mine'],
      ['blue/mine', 'GPU-a main 25% 9.7 GiB'],
    ]) {
      await click('link', link);
      await expect.poll(() => text('main')).toContain(shows);
      expect(await text('alert')).toBe('');
    }

    const [graphiql] = await Promise.all([page.waitForEvent('popup'), click('link', 'Open in GraphiQL')]);
    await graphiql.getByRole('button', { name: 'Pod', exact: true }).click();
    await graphiql.getByRole('button', { name: 'Run operation' }).click();
    await expect
      .poll(() => graphiql.getByRole('region', { name: 'Result Window' }).innerText())
      .toMatch(/"name":\s"mine"/);
    await graphiql.screenshot({ path: 'test-results/dashboard-in-graphiql.png' });
    const kept = await graphiql.evaluate(() =>
      JSON.stringify([localStorage, sessionStorage, document.cookie, location.href]),
    );
    expect(kept + page.url()).not.toContain(tenant.token);
    await graphiql.getByText('Signed in as').waitFor();
    await page.bringToFront();

    await kube.grant(tenant.user, [['list', 'nodes']]);
    await click('link', 'oak');
    await expect.poll(() => text('region', 'Cards')).toContain('Card 0 Healthy 50% 19.5 GiB blue/mine');
    expect(await page.getByRole('button', { name: /Cordon|Drain/ }).count()).toBe(0);
    await kube.delete(binding);
    await expect.poll(() => text('region', 'Pods that you can see')).toContain('No pod');
    expect(await text('main')).not.toContain('mine');
    expect(JSON.stringify(operations)).not.toContain('secret');

    await kube.delete(tenant.object);
    await expect.poll(() => text('status')).toMatch(/^The token is not accepted.*or it is revoked/);
    expect(await text('main')).not.toContain('oak');
    await expect.poll(() => page.title()).toBe('Sign in · gpugraph');
    // GraphiQL finds out at its next request, if it has not checked by itself.
    await graphiql.bringToFront();
    const refusal = graphiql.getByText('The token is not accepted');
    await graphiql.getByRole('button', { name: 'Run operation' }).or(refusal).click();
    await refusal.waitFor();
  });

  it('cordons and drains only after showing the plan', async () => {
    const elm = gpuNode('elm', ['GPU-e']);
    const owner = { apiVersion: 'batch/v1', kind: 'Job', name: 'job', uid: '1', controller: true };
    const options = { spec: { terminationGracePeriodSeconds: 0 } };
    await kube.createAll([
      elm,
      gpuPod('owned', 'elm', [['GPU-e', 1_000, 10]], { ...options, metadata: { ownerReferences: [owner] } }),
      gpuPod('bare', 'elm', [['GPU-e', 1_000, 10]], options),
    ]);
    const isCordoned = async () => (await kube.call('GET', '/api/v1/nodes/elm')).spec.unschedulable === true;
    const podsOnElm = async () => (await kube.call('GET', '/api/v1/pods?fieldSelector=spec.nodeName=elm')).items.length;
    const { url } = await serveWith({ auth: 'kubernetes', allowMutations: true });
    const browser = await openBrowser();
    const { page, text, click, screenshot } = browser;
    await page.goto(`${url}/#/node/test/elm`);
    await signIn(browser, kube.tokens.admin);

    await click('button', 'Cordon…');
    await expect.poll(() => text('dialog')).toContain('takes 1 usable card out of service');
    await page.keyboard.press('Escape');
    await expect.poll(() => text('dialog')).toBe('');
    expect(await isCordoned()).toBe(false);
    for (const [action, cordoned] of [
      ['Cordon', true],
      ['Uncordon', false],
    ]) {
      await click('button', `${action}…`);
      await click('button', action);
      await expect.poll(() => text('dialog')).toBe('');
      expect(await isCordoned()).toBe(cordoned);
    }

    await click('button', 'Drain…');
    await expect.poll(() => text('dialog')).toMatch(/The drain is blocked.*default\/bare 0.1 Blocks: no controller/);
    expect(await page.getByRole('button', { name: 'Cordon and drain' }).isDisabled()).toBe(true);
    await screenshot('dashboard-drain');
    await page.getByLabel('no controller would recreate').check();
    // Each asks for a whole card, and oak has one to spare, for whichever comes first.
    await expect
      .poll(() => text('dialog'))
      .toMatch(
        /2 pods evicted.*room for 1 of them.*bare 0.1 To be evicted Perhaps oak.*owned 0.1 To be evicted .* Perhaps nowhere/,
      );
    expect([await isCordoned(), await podsOnElm()]).toEqual([false, 2]);

    await click('button', 'Cordon and drain');
    await expect.poll(() => text('dialog')).toMatch(/The node is drained.*default\/bare Gone/);
    expect([await isCordoned(), await podsOnElm()]).toEqual([true, 0]);
    await click('button', 'Close');
    await expect.poll(() => text('main')).toMatch(/^elm Cordoned/);
  });

  it('lets no drain be confirmed, and calls nothing live, on what was read before a gap', async () => {
    await kube.create(gpuNode('fir', ['GPU-f']));
    const proxy = await startProxy(kube.port);
    const kubeconfig = kube.kubeconfigFor({ token: kube.tokens.admin }, `https://127.0.0.1:${proxy.port}`);
    const folder = scratchFolder();
    const { url } = await serve([
      ...['--kubeconfig', folder.write('kubeconfig', kubeconfig)],
      ...['--config', folder.write('config', { allowMutations: true })],
    ]);
    const { page, text, click } = await openBrowser();
    /** While `held` is a list, the requests for a plan wait in it. */
    let held = null;
    let socket;
    await page.routeWebSocket(/graphql/, (route) => {
      const gateway = (socket = route).connectToServer();
      route.onMessage((message) => {
        if (held && message.includes('DrainPlan')) held.push(() => gateway.send(message));
        else gateway.send(message);
      });
    });
    const mayConfirm = () => page.getByRole('button', { name: 'Cordon and drain' }).isEnabled();
    const status = () => page.locator('.connection').innerText();
    await page.goto(`${url}/#/node/test/fir`);
    await click('button', 'Drain…');
    await expect.poll(mayConfirm).toBe(true);

    const setHidden = (value) =>
      page.evaluate((hidden) => {
        Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    for (const interrupt of [() => socket.close(), () => setHidden(true).then(() => setHidden(false))]) {
      held = [];
      await interrupt();
      await expect.poll(status).toBe('Updating');
      await expect.poll(() => held.length).toBeGreaterThan(0);
      expect([await mayConfirm(), await status()]).toEqual([false, 'Updating']);
      for (const send of held) send();
      held = null;
      await expect.poll(async () => [await mayConfirm(), await status()]).toEqual([true, 'Live']);
    }

    proxy.cut();
    await expect.poll(() => text('dialog')).toContain('The cluster is stale');
    expect(await mayConfirm()).toBe(false);
    proxy.mend();
    await expect.poll(mayConfirm).toBe(true);
  });

  it('shows a tenant among many namespaces their pods on a node and a card, with nothing typed', async () => {
    await kube.create(gpuNode('yew', ['GPU-y']));
    await Promise.all(
      Array.from({ length: 101 }, (_, index) =>
        kube.create(gpuPod(`job-${index}`, 'yew', [['GPU-y', 100, 0]], { namespace: `team-${index}` })),
      ),
    );
    const tenant = await kube.account('one-of-many');
    await kube.grant(tenant.user, [['list', 'pods']], 'team-7');
    await kube.grant(tenant.user, [['list', 'nodes']]);
    const { url } = await serveWith({ auth: 'kubernetes' });
    const browser = await openBrowser();
    const { page, text, click, operations, screenshot } = browser;
    await page.goto(`${url}/#/node/test/yew`);
    await signIn(browser, tenant.token);
    await expect.poll(() => text('region', 'Pods that you can see')).toContain('team-7/job-7');
    await click('link', 'Card 0');
    await expect.poll(() => text('region', 'Holders that you can see')).toContain('team-7/job-7');
    await screenshot('dashboard-tenant-among-many');

    const picker = page.getByLabel('Namespace');
    expect(await picker.locator('option').allTextContents()).toEqual(['All your namespaces', 'team-7']);
    await picker.selectOption('team-7');
    await expect.poll(() => text('region', 'Holders that you can see')).toContain('team-7/job-7');
    await expect.poll(() => text('alert')).toBe('');
    await click('link', 'yew');
    await expect.poll(() => text('region', 'Pods in team-7')).toContain('team-7/job-7');
    expect(await text('region', 'Cards')).toContain('team-7/job-7');
    expect(await text('alert')).toBe('');
    await page.goto(`${url}/#/search?search=job&namespace=team-7`);
    await expect.poll(() => text('region', 'Pods')).toContain('team-7/job-7');
    expect(JSON.stringify(operations)).not.toMatch(/team-(?!7\b)/);
  });
});

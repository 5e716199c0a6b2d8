import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { serve } from '../../support/cli.js';
import { container, node } from '../../support/objects/objects.js';
import { ownedBy } from '../../support/objects/drain-objects.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { GATEWAY_RULES, hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { createRack, DRAINER_RULES } from '../../support/servers/drain-cluster.js';
import { scratchFolder } from '../../support/servers/processes.js';

const BARE = { metadata: {} };
const FORCE = 'no controller would recreate';

describe.runIf(hasControlPlane && hasChromium)("the dashboard's drain", { timeout: 120_000 }, () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane();
    kube.startControllers('disruption');
  });
  afterAll(() => kube?.stop());

  async function open(route, token = kube.tokens.admin, kubeconfig = kube.kubeconfig) {
    const { url } = await serve(['--kubeconfig', kubeconfig, '--auth', 'kubernetes', '--allow-mutations']);
    const browser = await openBrowser();
    const { page, text } = browser;
    // While `isFrozen`, no newer plan reaches the page.
    const plans = { isFrozen: false };
    await page.routeWebSocket(/graphql/, (socket) => {
      socket.connectToServer().onMessage((message) => {
        if (!plans.isFrozen || !message.includes('"drainPlan"')) socket.send(message);
      });
    });
    await page.goto(`${url}/#/${route}`);
    await page.getByLabel(/token/i).fill(token);
    await page.keyboard.press('Enter');
    const confirm = page.getByRole('button', { name: 'Cordon and drain' });
    return { ...browser, plans, confirm, dialog: () => expect.poll(() => text('dialog'), { timeout: 20_000 }) };
  }

  it('evicts no pod that was not shown, by a late click or a double one', async () => {
    const { add, pods } = await createRack(kube, 'unseen', 1);
    await add('shown', 1, BARE);
    const { page, text, click, plans, confirm, dialog, screenshot } = await open('node/test/unseen-1');
    await click('button', 'Drain…');
    await page.getByLabel(FORCE).check();
    await expect.poll(() => confirm.isEnabled()).toBe(true);
    plans.isFrozen = true;
    await add('late', 1, BARE);
    await confirm.click();
    await dialog().toMatch(/not complete. Left cordoned: unseen-1.*late Blocks: not in the plan.*shown Not evicted/);
    expect(await text('dialog')).not.toMatch(/"/);
    await screenshot('dashboard-drain-unagreed');

    plans.isFrozen = false;
    await page.getByRole('button', { name: 'Plan the rest' }).dblclick({ delay: 100 });
    await dialog().toMatch(/late 0 To be evicted/);
    expect([await pods(), await page.getByRole('dialog').getByRole('alert').count()]).toEqual([['late', 'shown'], 0]);
    await expect.poll(() => confirm.isEnabled()).toBe(true);

    // The button is off in the very frame in which the plan grows.
    const wasDisabled = page.evaluate(
      () =>
        new Promise((resolve) => {
          const dialog = document.querySelector('dialog');
          new MutationObserver(() => {
            if (dialog.textContent.includes('latest')) resolve(dialog.querySelector('.danger').disabled);
          }).observe(dialog, { childList: true, subtree: true });
        }),
    );
    await add('latest', 1, BARE);
    expect(await wasDisabled).toBe(true);
    await dialog().toContain('New since this plan was first shown: late, latest.');
    await confirm.click();
    await dialog().toContain('The node is drained');
    expect(await pods()).toEqual([]);
  });

  it("shows each pod's real fate, and after an uncordon the result of a dialog that was closed", async () => {
    const { add, guard, pods, uncordon } = await createRack(kube, 'fates', 1);
    await Promise.all([
      add('guarded', 1, { labels: { app: 'guarded' } }),
      add('orphan', 1, { metadata: ownedBy('DaemonSet', 'gone') }),
      add('worst', 1, { ...BARE, spec: { volumes: [{ name: 's', emptyDir: {} }] } }),
      add('leaving', 1, { spec: { terminationGracePeriodSeconds: 300 } }),
    ]);
    await kube.call('DELETE', '/api/v1/namespaces/fates/pods/leaving');
    await guard('guarded', { minAvailable: 1 });
    const { page, text, click, confirm, dialog, screenshot } = await open('node/test/fates-1');
    await click('button', 'Drain…');
    await dialog().toMatch(
      /orphan 0 Blocks: no controller, its DaemonSet is gone.*worst 0 Blocks: emptyDir data; no controller.*guarded 0 Held by a disruption budget.*leaving 0 Stopping/,
    );
    await screenshot('dashboard-drain-fates');
    await page.getByLabel(FORCE).check();
    await page.getByLabel('emptyDir').check();
    await confirm.click();
    await expect.poll(pods).toEqual(['guarded', 'leaving']);
    await click('button', 'Close');
    await click('link', 'Pods');
    await expect.poll(() => text('status')).toContain('Drain of fates-1 in test: It is still running.');

    await uncordon(1);
    await expect.poll(() => text('status')).toContain('was stopped by an uncordon. No node is left cordoned.');
    await screenshot('dashboard-drain-banner');
    await click('button', 'Show');
    await dialog().toMatch(/fates-1 has been uncordoned.*guarded Held by a disruption budget.*orphan Gone/);
    await click('button', 'Close');
    await expect.poll(() => text('status')).not.toContain('Drain of');
  });

  it('tells stranded pods from uncertain and unknown ones, and shows the cards that stop elsewhere', async () => {
    const { add } = await createRack(kube, 'gang', 3);
    const using = (cards, owner, more = {}) => ({
      containers: [container('main', { 'nvidia.com/gpu': String(cards) })],
      spec: { nodeSelector: { rack: 'gang' } },
      metadata: ownedBy('StatefulSet', owner),
      ...more,
    });
    const inGang = { annotations: { 'leaderworkerset.sigs.k8s.io/size': '2' } };
    await Promise.all([
      ...[1, 2].map((on) => add(`train-${on}`, on, using(6, 'train', inGang))),
      add('resident', 3, using(8, 'resident')),
      ...['a', 'b'].map((name) => add(name, 1, using(2, name))),
      add('share', 1, { annotations: { 'gpu-fraction': '0.5' }, spec: { schedulerName: 'kai-scheduler' } }),
    ]);
    const { page, click, dialog, screenshot } = await open('node/test/gang-1');
    await click('button', 'Drain…');
    await dialog().toMatch(
      /room for 2 of them. For 2 pods, finding room depends.*For 1 pod, it is not known.*idles 6 cards/,
    );
    await dialog().toContain('gang/train 12 As a gang, with 6 cards on 1 other node');
    await dialog().toMatch(/Perhaps gang-2.*Perhaps nowhere.*Not known.*train-1 6 To be evicted Needs.*Nowhere/);
    await screenshot('dashboard-drain-gang');
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 390, height: 760 });
    await screenshot('dashboard-drain-gang-narrow');
    await page.getByRole('dialog').getByRole('link', { name: 'gang/train', exact: true }).click();
    await expect.poll(() => page.url()).toContain('#/job/');
  });

  it('does not say that a pod stays when confirming may evict it', async () => {
    const { add } = await createRack(kube, 'doubt', 1);
    await add('orphan', 1, { metadata: ownedBy('DaemonSet', 'gone') });
    // This gateway may not read DaemonSets.
    await kube.grant('nobody', GATEWAY_RULES);
    const kubeconfig = scratchFolder().write('kubeconfig', kube.kubeconfigFor({ token: kube.tokens.nobody }));
    const { page, click, dialog } = await open('node/test/doubt-1', kube.tokens.admin, kubeconfig);
    await click('button', 'Drain…');
    await dialog().toContain('orphan 0 Stays: DaemonSet');
    await page.getByLabel(FORCE).check();
    await dialog().toContain('orphan 0 May be evicted');
  });

  it('is not offered to a caller who may cordon and not evict', async () => {
    await createRack(kube, 'rights');
    const half = await kube.account('half');
    await kube.grant(half.user, DRAINER_RULES.slice(0, 2));
    const { page, text, click } = await open('nodes?group=rack&search=rights', half.token);
    await expect.poll(() => text('main')).toMatch(/rights 16 of 16 cards empty.*rights-2/);
    expect(await page.getByRole('button', { name: /Drain/ }).count()).toBe(0);
    await page
      .getByRole('link', { name: /rights-1/ })
      .first()
      .click();
    await click('button', 'Cordon…');
    expect(await page.getByRole('button', { name: /Drain/ }).count()).toBe(0);
  });

  it('takes a whole domain of the map, or the nodes that its filter selects', async () => {
    const [first, second] = [await createRack(kube, 'map-a', 3), await createRack(kube, 'map-b', 1)];
    await kube.create(node('map-a-storage', { labels: { rack: 'map-a' } }));
    const training = {
      containers: [container('main', { 'nvidia.com/gpu': '8' })],
      spec: { nodeSelector: { rack: 'map-b' } },
    };
    await Promise.all([1, 2, 3].map((on) => first.add(`train-${on}`, on, training)));
    const { page, click, confirm, dialog, screenshot, errors } = await open('nodes?group=rack');
    const drainRack = page.getByRole('button', { name: 'Drain map-a in test' });
    await drainRack.waitFor();
    expect(await page.getByRole('button', { name: /Drain \d+ node/ }).count()).toBe(0);
    await screenshot('dashboard-drain-map');
    await drainRack.dblclick();
    await dialog().toMatch(
      /4 nodes will be cordoned, and 3 pods evicted.*room for 2 of them.*train-1 map-a-1 8 To be evicted map-b-1/,
    );
    await expect.poll(() => confirm.isEnabled()).toBe(true);
    await screenshot('dashboard-drain-rack');
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 390, height: 760 });
    await screenshot('dashboard-drain-rack-narrow');
    await confirm.click();
    await dialog().toContain('4 nodes are drained, and stay cordoned.');
    expect([await first.pods(), await first.cordoned()]).toEqual([[], [...first.names, 'map-a-storage']]);
    await click('button', 'Close');

    await second.add('web');
    await page.evaluate(() => (location.hash = '#/nodes?search=map-&state=available'));
    await click('button', 'Drain 1 node…');
    await dialog().toContain('map-b/web');
    await confirm.click();
    await dialog().toContain('The node is drained');
    expect([await second.pods(), await second.cordoned(), errors]).toEqual([[], second.names, []]);
  });
});

import { describe, expect, it, onTestFinished } from 'vitest';
import { serve } from '../../support/cli.js';
import { gpuNode, node } from '../../support/objects/objects.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';

describe.runIf(hasControlPlane && hasChromium)("the dashboard's cordons", { timeout: 120_000 }, () => {
  it('take a reason, show it, warn before they are confirmed, and say what to do where they cannot work', async () => {
    const kube = await startControlPlane();
    onTestFinished(kube.stop);
    const labels = { 'dgxc.nvidia.com/nvsentinel-state': 'quarantined', 'nvidia.com/gpu.product': 'NVIDIA-H200' };
    await kube.createAll([
      node('oak', { labels, resources: { 'nvidia.com/gpu': '2' }, spec: { unschedulable: true } }),
      gpuNode('elm', ['GPU-a', 'GPU-b']),
    ]);
    const gateway = await serve(['--kubeconfig', kube.kubeconfig, '--allow-mutations']);
    const { page, text, click, screenshot, errors } = await openBrowser();
    const shown = (role, name?) => expect.poll(() => text(role, name), { timeout: 20_000 });
    const openCard = async (name) => {
      const { clusterNode } = await gateway.query(`{ clusterNode(name: "${name}") { devices { id } } }`);
      await page.goto(`${gateway.url}/#/card/${encodeURIComponent(clusterNode.devices[0].id)}`);
    };

    await page.goto(`${gateway.url}/#/node/test/oak`);
    await shown('note').toContain('Cordoned: Quarantined by NVSentinel');
    await click('button', 'Uncordon…');
    await shown('dialog').toContain('Uncordoning oak overrides that');
    expect((await kube.call('GET', '/api/v1/nodes/oak')).spec.unschedulable).toBe(true);
    await screenshot('dashboard-uncordon-quarantined');
    await click('button', 'Uncordon');

    await click('button', 'Cordon…');
    await page.getByLabel('Reason').fill('<b>Fan</b> swap');
    await click('button', 'Cordon');
    await shown('note').toBe('Cordoned: <b>Fan</b> swap');
    await click('button', 'Drain…');
    await page.getByLabel('Reason').fill('New switch');
    await screenshot('dashboard-drain-reason');
    await click('button', 'Cordon and drain');
    await shown('dialog').toContain('The node is drained');
    await click('button', 'Close');
    await shown('note').toBe('Cordoned: New switch');

    await openCard('oak');
    await shown('region', 'Cordon').toMatch(/device plugin cannot.*node instead\. Go to oak/);
    expect(await page.getByRole('button', { name: /ordon/ }).count()).toBe(0);
    await screenshot('dashboard-card-unsupported');

    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 420, height: 900 });
    await openCard('elm');
    await click('button', 'Cordon…');
    await shown('dialog').toContain("HAMi's version cannot be told");
    await page.getByLabel('Reason').fill('XID 48');
    await screenshot('dashboard-card-cordon');
    await click('button', 'Cordon');
    await shown('note').toBe('Cordoned: XID 48');
    await screenshot('dashboard-card-cordoned');
    await click('button', 'Uncordon…');
    await click('button', 'Uncordon');
    await shown('note').toBe('');
    expect(errors).toEqual([]);
  });
});

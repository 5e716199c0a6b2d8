import { describe, expect, it } from 'vitest';
import { serve } from '../../support/cli.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { countedPod, operatorCluster } from '../../web/operator-cluster.js';

const POOL = 'gke-prod-ml-training-us-central1-a3-highgpu-8g-pool-7f3c9a1b';
const ownedBy = (kind, name) => ({
  ownerReferences: [{ apiVersion: 'apps/v1', kind, name, uid: name, controller: true }],
});
const BACK_OFF = { reason: 'ImagePullBackOff', message: 'Back-off pulling image "example.invalid/app:1"' };

function fleet() {
  const items = [
    ...operatorCluster(),
    ...['x1k2', 'x9z8'].map((end) =>
      gpuNode(`${POOL}-${end}`, [{ id: `GPU-${end}`, type: 'NVIDIA L40S', devmem: 46_068 }]),
    ),
    countedPod('chat-0', 'h100-01', 8, { metadata: ownedBy('StatefulSet', 'chat') }),
    countedPod('chat-large-0', 'h100-11', 1, { metadata: ownedBy('StatefulSet', 'chat-large') }),
    countedPod('stuck', 'h100-11', 1, {
      phase: 'Pending',
      status: { containerStatuses: [{ name: 'main', state: { waiting: BACK_OFF } }] },
    }),
    gpuPod('stranded', 'gone', [['GPU-gone', 10_000, 0]]),
  ];
  return ['--snapshot', scratchFolder().write('fleet.json', { kind: 'List', items })];
}

async function open(source) {
  const [gateway, browser] = await Promise.all([serve(source), openBrowser()]);
  const go = (to) => browser.page.goto(`${gateway.url}/#/${to}`);
  return { ...browser, gateway, go, shows: (role, name?) => expect.poll(() => browser.text(role, name)) };
}

describe.runIf(hasChromium)('finding things in the dashboard', { timeout: 180_000 }, () => {
  it('finds an object by the name that is printed, and says what is known of it', async () => {
    const { page, go, shows, click, text, errors, screenshot } = await open(fleet());
    await go('');
    for (const [search, region, found] of [
      ['research/refused', 'Pods', 'research/refused Failed'],
      ['pod/chat-0', 'Pods', 'research/chat-0'],
      ['node/h100-03', 'Nodes', 'h100-03'],
      ['statefulset.apps/chat-large', 'Jobs', 'research/chat-large'],
    ]) {
      await page.getByLabel('Search everything').fill(search);
      await page.keyboard.press('Enter');
      await shows('region', region).toContain(found);
    }
    await go('pods?search=refused');
    await click('link', 'search everything');
    await shows('region', 'Pods').toContain('research/refused Failed');

    await go('');
    await shows('region', 'Largest holders').toContain('These are only the 8 largest.');
    await click('button', 'Workload');
    await page.getByRole('link', { name: 'research/chat', exact: true }).click();
    await shows('main').toMatch(/^Pods 1 pod .*research\/chat-0 /);
    expect(page.url()).toContain('cluster=snapshot');
    await screenshot('finding-workload');

    await go('pod/snapshot/research/stuck');
    await shows('region', 'Why it waits').toContain(`Cannot start on h100-11 ImagePullBackOff: ${BACK_OFF.message}`);
    await go('pod/snapshot/default/stranded');
    await shows('region', 'Cards').toContain('GPU-gone main — 9.7 GiB');
    expect(await text('note')).toBe('Its node is no longer in the cluster.');

    await go('nodes?search=gke&tiles=compact');
    const ends = () =>
      page.locator('.tile-name').evaluateAll((names) =>
        names.map(({ lastChild, parentElement }) => {
          const range = document.createRange();
          range.selectNode(lastChild);
          return range.getBoundingClientRect().right <= parentElement.getBoundingClientRect().right && range.toString();
        }),
      );
    await expect.poll(ends).toEqual(['b-x1k2', 'b-x9z8']);

    await go('cards?family=l40s');
    await shows('main').toContain('44.9 GiB');
    for (const [query, role, says] of [
      ['family=l40s&memory=44.9+GiB', 'status', /It fits/],
      ['family=l40s&memory=45Gi', 'status', /Needs 45 GiB.* 44\.9 GiB/],
      ['selector=zone+in+(', 'alert', /^Invalid label selector "zone in \("/],
      ['tolerations=spot:Never', 'alert', /^The effect of a tolerated taint must be/],
    ]) {
      await go(`fit?${query}`);
      await shows(role).toMatch(says);
    }
    expect(errors).toEqual([]);
  });

  it('pages both ways, comes back to the same place, and says when a filter cannot apply', async () => {
    const { page, go, shows, click, gateway, screenshot } = await open(['--demo']);
    const scrolled = () => page.evaluate(() => Math.round(scrollY));
    await go('cards');
    await shows('navigation', 'Pages').toMatch(/^1–50 of \d+ Next page$/);
    for (const range of ['51–100', '101–150']) {
      await click('link', 'Next page');
      await shows('navigation', 'Pages').toContain(range);
    }
    expect(await page.evaluate(() => [document.activeElement.className, scrollY])).toEqual(['panel', 0]);
    await click('link', 'Previous page');
    await shows('navigation', 'Pages').toContain('51–100');

    const link = page.locator('tbody tr:last-child a').first();
    await link.scrollIntoViewIfNeeded();
    const place = await scrolled();
    expect(place).toBeGreaterThan(0);
    await screenshot('finding-pager');
    await link.click();
    await page.getByRole('region', { name: 'Labels' }).waitFor();
    await page.goBack();
    await expect.poll(scrolled).toBe(place);

    const { clusterNodes } = await gateway.query(
      '{ clusterNodes(filter: { ready: true, schedulable: true }, first: 1000) { items { name cluster { name } } } }',
    );
    const nodes = clusterNodes.items;
    const { name, cluster } = nodes.find((node) => nodes.every((it) => it === node || !it.name.includes(node.name)));
    const other = nodes.find((node) => node.cluster.name !== cluster.name).cluster.name;
    await go(`search?search=node/${name}&cluster=${other}`);
    await shows('region', 'Nodes').toContain(`No GPU node in ${other} has that`);
    await click('link', 'Search all clusters');
    await shows('region', 'Nodes').toMatch(new RegExp(`${name} .*${cluster.name}`));

    await go('');
    await shows('region', 'Changes').toContain('created');
    await gateway.query(
      `mutation { nodeCordon(name: "${name}", cluster: "${cluster.name}") { userErrors { message } } }`,
    );
    const cordoned = `${name} was cordoned · ${cluster.name}`;
    await shows('region', 'Changes').toContain(cordoned);
    await page.getByRole('region', { name: 'Changes' }).getByRole('link', { name, exact: true }).first().click();
    await page.getByRole('region', { name: 'Labels' }).waitFor();
    await page.goBack();
    await shows('region', 'Changes').toMatch(new RegExp(`Changes may be missing here.*${cordoned}`));
    await screenshot('finding-feed');

    await go('nodes?state=cordoned');
    await shows('article', name).toMatch(new RegExp(`${cluster.name} .*Cordoned`));
    await gateway.stop('SIGKILL');
    await shows('alert').toContain('Disconnected');
    await page.getByLabel('State').selectOption('empty');
    await shows('main').toContain('Your change does not apply until the gateway is back.');
    await screenshot('finding-disconnected');
    await page.getByLabel('State').selectOption('cordoned');
    await shows('main').not.toContain('does not apply');
  });
});

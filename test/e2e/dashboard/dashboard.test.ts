import { describe, expect, it } from 'vitest';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { serve } from '../../support/cli.js';
import { gpuNode, gpuPod, node, waitingPod } from '../../support/objects/objects.js';
import { freePorts, scratchFolder } from '../../support/servers/processes.js';
import { startProxy } from '../../support/servers/tcp-proxy.js';

const snapshotOf = (...items) => ['--snapshot', scratchFolder().write('snapshot.json', { kind: 'List', items })];

/** Five cards: one full, one a quarter held, one failed, and two that are only counted. */
const smallFleet = () =>
  snapshotOf(
    gpuNode('oak', ['GPU-a', 'GPU-b', { id: 'GPU-c', health: false }], { labels: { zone: 'north' } }),
    node('elm', { resources: { 'nvidia.com/gpu': '2' }, labels: { 'nvidia.com/gpu.product': 'L4' } }),
    gpuPod('train', 'oak', [['GPU-a', 40_000, 100]], { namespace: 'red' }),
    gpuPod('serve', 'oak', [['GPU-b', 10_000, 10]], { namespace: 'blue' }),
    { ...gpuPod('counted', 'elm', [['', 0, 0]]), metadata: { name: 'counted', namespace: 'blue', uid: 'c' } },
    waitingPod('greedy', { containers: [{ name: 'main', resources: { limits: { 'nvidia.com/gpu': '9' } } }] }),
  );

const tileNames = (page) => page.locator('.tile-name').allInnerTexts();

describe.runIf(hasChromium)('the dashboard', { timeout: 180_000 }, () => {
  it('shows every view of the demo under a base path, from the public graph alone and within its policy', async () => {
    const { url } = await serve(['--demo', '--base-path', '/gpu']);
    const { page, text, click, urls, errors, screenshot } = await openBrowser();
    const charts = page.locator('.chart .area');

    async function visit(name, shows) {
      await shows.first().waitFor();
      expect(await page.getByRole('link', { name: 'Open in GraphiQL' }).getAttribute('href')).toContain('query');
      expect(await text('alert')).toBe('');
      await screenshot(`dashboard-${name}`);
      await page.setViewportSize({ width: 375, height: 700 });
      await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
      await page.setViewportSize({ width: 1280, height: 760 });
    }

    await page.goto(url);
    await visit('overview', charts);
    expect(await text('banner')).toContain('Simulated data');
    await expect.poll(() => text('region', 'Changes')).toMatch(/started on|finished/);
    await click('link', 'Nodes');
    await click('button', 'Use');
    await visit('map', page.getByRole('link', { name: /utilisation [1-9]\d*%/ }));
    await click('link', 'dgx-h100-01');
    await visit('node', charts);
    await expect.poll(() => text('region', 'Cards')).toMatch(/Named by the exporter.* Card 0 .* research\/foundation/);
    await click('link', 'Card 0');
    await page.getByRole('region', { name: 'Identity' }).waitFor();
    await visit('card', charts);
    await page.getByRole('region', { name: 'Holders' }).getByRole('link').first().click();
    await page.getByRole('region', { name: 'Containers' }).waitFor();
    await visit('pod', charts);
    await page.goto(`${url}/#/node/demo-cloud/plain-l4-2`);
    await visit('agent', page.getByText('but is still on the node'));
    for (const [link, shows] of [
      ['Cards', 'Next page'],
      ['Pods', 'Controller'],
      ['Jobs', 'Deployment'],
      ['Waiting', 'No room'],
      ['Will it fit?', 'could start now'],
    ]) {
      await click('link', link);
      await visit(link.replace(/\W/g, '').toLowerCase(), page.getByText(shows));
    }

    expect(errors).toEqual([]);
    expect(urls.filter((address) => !address.startsWith(`${url}/assets/`))).toEqual(
      ['', '/', '/auth/session', '/graphql'].map((path) => url + path),
    );
    // GraphiQL's scripts are several times this.
    const scripts = await Promise.all(
      urls.filter((address) => address.endsWith('.js')).map((address) => fetch(address)),
    );
    expect(scripts.reduce((sum, { headers }) => sum + Number(headers.get('content-length')), 0)).toBeLessThan(600_000);
  });

  it('gives the right totals, and shows what is unknown or unhealthy by more than colour', async () => {
    const { url } = await serve(smallFleet());
    const { page, text, click, screenshot } = await openBrowser();
    await page.goto(url);
    await expect.poll(() => text('group', 'Allocated')).toBe('Allocated 2.25 45% of all cards');
    expect(await text('group', 'Cards')).toBe('Cards 5 on 2 nodes');
    expect(await text('group', 'Empty')).toBe('Empty 1 of 4 usable');
    await expect.poll(() => text('group', 'Waiting jobs')).toBe('Waiting jobs 1 for 9 cards');
    expect(await text('group', 'Demand')).toBe('Demand 11.25 held or awaited 281% of usable');
    await expect.poll(() => text('region', 'Largest holders')).toContain('red/train 1 1 blue/serve 0.25 1');
    await click('button', 'Namespace');
    await expect.poll(() => text('region', 'Largest holders')).toContain('blue 1.25 2 red 1 1');
    await expect
      .poll(() => text('region', 'Capacity by model'))
      .toContain('NVIDIA A40 1.25 / 3 0 1 29.2 GiB 1 0 NVIDIA L4 1 / 2 1 0 22.4 GiB 1 0');
    await expect.poll(() => text('region', 'History')).toContain('--prometheus');
    expect(await text('status')).toBe('Snapshot');
    await screenshot('dashboard-without-prometheus');

    await click('link', 'Nodes');
    const cells = () =>
      page
        .locator('a.cell')
        .evaluateAll((all) => all.map((cell) => [cell.ariaLabel, cell.textContent, cell.style.backgroundSize]));
    await expect.poll(cells).toEqual([
      ['Unnamed card: Healthy, allocation 100%', '', '100% 100%'],
      ['Unnamed card: Healthy, allocation 0%', '', '100% 0%'],
      ['Card 0: Healthy, allocation 100%', '', '100% 100%'],
      ['Card 1: Healthy, allocation 25%', '', '100% 25%'],
      ['Card 2: Unhealthy, allocation 0%', '×', '100% 0%'],
    ]);
    await click('button', 'Use');
    await expect.poll(() => page.locator('a.cell.hatched').allInnerTexts()).toEqual(['', '', '', '', '×']);
    expect(await text('main')).toContain('No use is known');

    await click('link', 'oak');
    await expect.poll(() => text('region', 'Cards')).toContain('Card 1 Healthy 25% 29.2 GiB blue/serve');
    expect(await page.getByRole('button', { name: /Cordon|Drain/ }).count()).toBe(0);
    await click('link', 'Waiting');
    await expect.poll(() => text('main')).toMatch(/default\/greedy Pod 9 cards No room Needs 9 cards/);
    await click('button', 'By pod');
    await expect.poll(() => text('main')).toMatch(/default\/greedy.*Needs 9 cards.*Too few cards 2 nodes/);
  });

  it('keeps the inventory on show while Prometheus is down', async () => {
    const [port] = await freePorts(1);
    const { url } = await serve([...smallFleet(), '--prometheus', `http://127.0.0.1:${port}`]);
    const { page, text } = await openBrowser();
    await page.goto(`${url}/#/node/snapshot/oak`);
    await expect
      .poll(() => page.getByRole('region', { name: 'History' }).getByRole('alert').allInnerTexts())
      .toEqual([expect.stringContaining('Prometheus')]);
    expect(await text('region', 'History')).not.toContain('No samples');
    await expect.poll(() => text('region', 'Cards')).toContain('Card 1 Healthy 25% — 29.2 GiB blue/serve');
  });

  it('keeps searches, filters and the fit form in the URL, and explains bad ones', async () => {
    const { url } = await serve(smallFleet());
    const { page, text, click, errors } = await openBrowser();
    await page.goto(`${url}/#/nodes`);
    await page.getByLabel('Label selector').fill('zone=north');
    await expect.poll(() => tileNames(page)).toEqual(['oak']);
    expect(page.url()).toBe(`${url}/#/nodes?selector=zone%3Dnorth`);
    await page.reload();
    await expect.poll(() => tileNames(page)).toEqual(['oak']);
    expect(await page.getByLabel('Label selector').inputValue()).toBe('zone=north');
    await page.getByLabel('Model').selectOption('NVIDIA L4');
    await click('link', 'Clear the filters');
    await expect.poll(() => tileNames(page)).toEqual(['elm', 'oak']);
    expect(await page.getByLabel('Label selector').inputValue()).toBe('');

    await click('link', 'Will it fit?');
    await page.getByLabel('Memory per card').fill('12');
    await page.getByLabel('Model').selectOption('NVIDIA A40');
    await expect.poll(() => text('status', 'Verdict')).toContain('It fits 2 such pods could start now, on 1 node.');
    await page.getByLabel('Memory per card').fill('30');
    await expect.poll(() => text('status', 'Verdict')).toMatch(/It does not fit Needs 30 GiB.*29\.2 GiB/);

    for (const [fragment, explanation] of [
      ['nodes?selector=zone+in+(', /selector/i],
      ['pods?after=nonsense', /not a cursor/],
      ['fit?cards=-1', /whole number above 0/],
      ['nodes?cluster=other', /No such cluster/],
      ['node/snapshot/%zz', /no node named %zz/],
      ['card/nonsense', /No such card/],
      ['pod/snapshot/red/gone', /No such pod/],
      ['nodes?order=__proto__&state=toString', /2 nodes/],
      ['nonsense', /No such page/],
    ]) {
      await page.goto(`${url}/#/${fragment}`);
      await expect.poll(() => text('main')).toMatch(explanation);
    }
    expect(errors).toEqual([]);
  });

  it('can be worked by keyboard, and remembers its theme', async () => {
    const { url } = await serve(smallFleet());
    const { page, text } = await openBrowser({ colorScheme: 'dark' });
    const focused = () => page.evaluate(() => (document.activeElement as HTMLElement).innerText);
    async function follow(name) {
      await page.getByRole('main').getByRole('link', { name, exact: true }).first().waitFor();
      for (let presses = 0; presses < 20 && (await focused()) !== name; presses++) await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
    }
    await page.goto(url);
    await page.getByRole('search').waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type('oak\n');
    await follow('oak');
    await follow('Card 1');
    await expect.poll(() => text('heading')).toContain('Card 1 of oak');

    const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
    expect(await isDark()).toBe(true);
    await page.getByLabel('Theme').selectOption('Light');
    await page.reload();
    await page.getByRole('search').waitFor();
    expect(await isDark()).toBe(false);
  });

  it('shows markup in a label, model or name as text', async () => {
    const markup = '<img src=x onerror="document.title=1"></a><b>&amp;';
    const labels = { note: markup, [markup]: 'key' };
    const name = `oak/../?#%${markup}`;
    const { url } = await serve(
      snapshotOf(
        gpuNode(name, [{ id: 'GPU-a', type: markup }], { labels }),
        gpuPod(markup, name, [['GPU-a', 1000, 10]], { labels, namespace: markup }),
      ),
    );
    const { page, text, click, errors } = await openBrowser();
    async function expectAsText(role, label, wanted) {
      await expect.poll(() => text(role, label)).toContain(wanted);
      expect(await page.locator('img, b').count()).toBe(0);
    }
    await page.goto(url);
    await expectAsText('region', 'Largest holders', markup);
    await click('link', 'Nodes');
    await page.getByLabel('Model').selectOption({ index: 1 });
    await expectAsText('article', name, markup);
    await click('link', name);
    await expectAsText('main', undefined, `Node in snapshot · ${markup}`);
    await expectAsText('region', 'Labels', `note=${markup}`);
    await page.getByRole('region', { name: 'Pods' }).getByRole('link').click();
    await expectAsText('region', 'Details', `Namespace ${markup}`);
    await expectAsText('region', 'Labels', `${markup}=key`);
    expect(await page.title()).toBe(`${markup} · gpugraph`);
    expect(errors).toEqual([]);
  });

  it('says when the gateway has gone, and recovers without a reload when it restarts', async () => {
    const first = await serve(smallFleet());
    const { page, text, urls, screenshot } = await openBrowser();
    await page.goto(first.url);
    await expect.poll(() => text('group', 'Cards')).toBe('Cards 5 on 2 nodes');

    await first.stop('SIGKILL');
    await expect.poll(() => text('alert')).toMatch(/^Disconnected from the gateway\. This is the state as of \d\d:/);
    expect(await text('group', 'Cards')).toBe('Cards 5 on 2 nodes');
    await screenshot('dashboard-disconnected');

    await serve([...snapshotOf(gpuNode('ash', ['GPU-z'])), '--port', new URL(first.url).port]);
    await expect.poll(() => text('group', 'Cards')).toBe('Cards 1 on 1 node');
    await expect.poll(() => text('region', 'Largest holders')).toContain('No job');
    await expect.poll(() => text('region', 'Changes')).toContain('Changes may be missing here');
    expect(await text('alert')).toBe('');
    expect(urls.filter((address) => address === `${first.url}/`)).toHaveLength(1);
  });

  it('notices a connection that has only gone silent', async () => {
    const { url } = await serve(smallFleet());
    const proxy = await startProxy(Number(new URL(url).port));
    const { page, text } = await openBrowser();
    await page.goto(`http://127.0.0.1:${proxy.port}/#/nodes`);
    await expect.poll(() => tileNames(page)).toEqual(['elm', 'oak']);
    proxy.stall();
    await expect.poll(() => text('status')).toBe('Disconnected');
    proxy.mend();
    await page.getByLabel('Name or address').fill('elm');
    await expect.poll(() => tileNames(page)).toEqual(['elm']);
    await expect.poll(() => text('status')).toBe('Snapshot');
  });
});

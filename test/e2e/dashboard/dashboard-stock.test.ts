import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { countedPod, operatorCluster, operatorNode, statusNaming, uuidOf } from '../../web/operator-cluster.js';

/** By node, its cells as drawn: the sign of each, or else `#` when full, `.` when blank and `:` between. */
const pictures = (page) =>
  page.locator('article.tile').evaluateAll((tiles) => {
    const lookOf = ({ textContent, style }) =>
      textContent || ({ '100% 100%': '#', '100% 0%': '.' }[style.backgroundSize] ?? ':');
    return Object.fromEntries(
      tiles.map((tile) => [tile.ariaLabel, [...tile.querySelectorAll('a.cell')].map(lookOf).join('')]),
    );
  });

describe.runIf(hasChromium && hasControlPlane)('the dashboard on a GPU Operator cluster', { timeout: 180_000 }, () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane({ 'feature-gates': 'ResourceHealthStatus=true' });
    await kube.createAll(operatorCluster());
  });
  afterAll(() => kube?.stop());

  /** The window is tall enough for the whole map. */
  async function open(fragment) {
    const { url } = await serve(['--kubeconfig', kube.kubeconfig]);
    const browser = await openBrowser({ viewport: { width: 1280, height: 1400 } });
    const go = (to) => browser.page.goto(`${url}/#/${to}`);
    await go(fragment);
    return { ...browser, url, go };
  }

  const offer = (name, capacity, allocatable = capacity) =>
    kube.call('PATCH', `/api/v1/nodes/${name}/status`, {
      status: { capacity: { 'nvidia.com/gpu': `${capacity}` }, allocatable: { 'nvidia.com/gpu': `${allocatable}` } },
    });

  it('draws every node as its totals count it', async () => {
    const { page, text, url, errors, screenshot } = await open('nodes');
    await expect
      .poll(() => pictures(page))
      .toMatchObject({
        'h100-00': '########',
        'h100-01': '........',
        'h100-02': '∅∅∅∅∅∅∅∅',
        'h100-03': '###....×',
        'h100-05': '#######∅',
        'h100-06': '!!!!!!!!',
        'h100-07': '!!!!!!!!',
        'h100-09': '––––––––',
        'h100-10': '#×–.....',
        'l4-00': '#.',
      });
    await screenshot('dashboard-operator-map');
    const tiles = await Promise.all(['02', '03', '06', '07'].map((number) => text('article', `h100-${number}`)));
    expect(tiles).toEqual(
      ['4 / 8 NVIDIA H100 8 missing', '1 unhealthy', 'Tainted for repair', 'Leaving'].map((it) =>
        expect.stringContaining(it),
      ),
    );

    const query = '{ clusterNodes { items { name capacity { cards emptyCards unhealthyCards missingCards } } } }';
    const headers = { 'content-type': 'application/json' };
    const answer = await fetch(`${url}/graphql`, { method: 'POST', headers, body: JSON.stringify({ query }) });
    const { items } = (await answer.json()).data.clusterNodes;
    const drawn = Object.entries(await pictures(page)).map(([name, cells]) => {
      const count = (signs) => [...cells].filter((cell) => signs.includes(cell)).length;
      const capacity = {
        cards: cells.length,
        emptyCards: count('.!'),
        unhealthyCards: count('×∅'),
        missingCards: count('∅'),
      };
      return { name, capacity };
    });
    expect(drawn).toHaveLength(40);
    expect(drawn).toEqual(items);
    expect(errors).toEqual([]);
  });

  it('leads from each figure of the overview to that many cards or nodes', async () => {
    const { page, text, go, screenshot } = await open('');
    await expect.poll(() => text('group', 'Missing')).toBe('Missing 9 of the unhealthy');
    expect(await text('group', 'Empty nodes')).toContain('Empty nodes 9 ');
    await expect.poll(() => text('group', 'Waiting jobs')).toContain('Waiting jobs 1 for 16 cards');
    const families = page.getByRole('region', { name: 'Capacity by model' });
    await expect
      .poll(() => families.locator('td:first-child').allInnerTexts())
      .toEqual(['NVIDIA H100', 'NVIDIA A100', 'NVIDIA L4']);
    await expect.poll(() => text('region', 'Health')).toMatch(/Not ready a100-03 .*Missing cards h100-05 .*h100-02/);
    expect(await text('region', 'Problems')).toBe('');
    await screenshot('dashboard-operator-overview');

    const figures = await page
      .locator('main a:is([href^="#/cards"], [href*="state="])')
      .evaluateAll((links) => links.map((link) => [link.getAttribute('href').slice(2), link.textContent]));
    expect(figures.map(([, count]) => count).join(' ')).toBe('268 127 9 11 9 82 11 5 40 3 5 1');
    const listed = async () => {
      const names = await page.locator('tbody td:nth-child(2), article.tile .tile-name').allInnerTexts();
      return names.reduce((sum, name) => sum + Number(/^(\d+) unnamed/.exec(name)?.[1] ?? 1), 0);
    };
    for (const [fragment, count] of figures) {
      await go(fragment);
      await expect
        .poll(() => page.locator('.summary').innerText())
        .toMatch(new RegExp(`^${count} ${fragment.slice(0, 4)}s?$`));
      await expect.poll(listed).toBe(Math.min(Number(count), 50));
    }
    await go('cards?state=empty&family=h100');
    await expect.poll(() => text('main')).toContain('h100-06 8 unnamed cards Empty, node tainted for repair');
    expect(await page.getByRole('link', { name: /unnamed card/i }).count()).toBe(0);
  });

  it('filters the map by family, by a model in any spelling, by room and by failures', async () => {
    const { page, text, go } = await open('nodes?model=NVIDIA+A100-80GB-PCIe');
    const names = async () => Object.keys(await pictures(page));
    await expect.poll(names).toEqual(['a100pcie-00', 'a100pcie-01', 'a100pcie-02', 'a100pcie-03']);
    expect(await page.getByLabel('Model').inputValue()).toBe('NVIDIA A100-80GB-PCIe (this model only)');
    await page.getByLabel('Model').selectOption('NVIDIA A100');
    await expect.poll(names).toHaveLength(14);
    await page.getByLabel('Empty cards').selectOption('8');
    await expect.poll(names).toEqual(['a100-01', 'a100-06']);
    await go('nodes?state=unhealthy');
    await expect.poll(names).toEqual(['h100-02', 'h100-03', 'h100-05', 'h100-10']);

    await go('fit?cards=8&family=NVIDIA+A100');
    await expect.poll(() => text('status', 'Verdict')).toContain('2 such pods could start now, on 2 nodes');
    for (const view of ['nodes', 'cards']) {
      await go(`${view}?model=H100`);
      await page.getByRole('heading', { name: view }).waitFor();
      await expect.poll(() => text('note')).toContain('H100');
    }
  });

  it('says on the pages of nodes and pods what is known, and what is not', async () => {
    const { page, text, go, errors } = await open('node/test/h100-03');
    await expect
      .poll(() => text('region', 'Cards'))
      .toMatch(
        /3 unnamed cards Healthy 100% None Pods of this node 4 unnamed cards Healthy 0% 79.6 GiB each Nobody 1 unnamed card Unhealthy/,
      );
    expect(await page.getByRole('region', { name: 'Cards' }).getByRole('link').count()).toBe(0);

    for (const [fragment, role, says] of [
      ['node/test/h100-02', 'main', /Fault: Missing cards h100-02, 8 cards .* To do Check the node's driver/],
      ['node/test/h100-06', 'note', /^Tainted for repair: example.com\/repair:NoSchedule\. Only pods that tolerate/],
      ['node/test/h100-07', 'main', /^h100-07 Leaving.*Empty 8 but leaving/],
      [
        'node/test/h100-10',
        'main',
        /Named by a pod’s status.*Unhealthy 100% None serving\/job-h100-10 1 unnamed card Held back/,
      ],
      ['pod/test/serving/job-h100-10', 'main', /On a failed card.*Card …1b00e1 is unhealthy/],
      ['pod/test/vision/job-h100-02', 'note', /^Every card of this pod’s node is missing/],
      [
        'pod/test/research/job-h100-03',
        'main',
        /It is not known whether this pod holds one.*Unnamed card main.*Model NVIDIA-H100/,
      ],
      ['pod/test/research/refused', 'main', /Failed: UnexpectedAdmissionError.*no healthy devices present/],
      ['pods?phase=failed', 'main', /1 pod .*research\/refused Failed: UnexpectedAdmissionError/],
      ['search?search=refused', 'main', /research\/refused Failed/],
      ['waiting', 'main', /research\/too-big \w+ 16 cards/],
      ['waiting?by=pod', 'main', /research\/too-big 16 cards/],
    ]) {
      await go(fragment);
      await expect.poll(() => text(role)).toMatch(says);
    }
    expect(errors).toEqual([]);
  });

  it('gives a change to a node’s cards one line in the feed, and their naming none', async () => {
    const node = operatorNode('h100-new');
    const job = countedPod('late', 'h100-new', 2);
    await kube.createAll([node, job]);
    const { page, text, operations } = await open('');
    const lines = async () =>
      (await page.locator('.feed .status').allInnerTexts()).filter((line) => /(^|of )h100-new /.test(line)).reverse();
    const expected = [];
    async function expectLine(line) {
      expected.push(`h100-new ${line}`);
      await expect.poll(lines).toEqual(expected);
      // The feed takes events within 250 ms of each other for one change.
      await page.waitForTimeout(300);
    }
    // The socket keeps its order, so the streams are open once an answer that was asked for later has come.
    await expect.poll(() => text('region', 'Changes')).toContain('research/late created');
    expect(operations.map(({ name }) => name)).toContain('CardFailures');

    await offer('h100-new', 8, 7);
    await expectLine('has 1 newly unhealthy card');
    const status = statusNaming('h100-new', ['Healthy', 'Unhealthy']);
    await kube.call('PATCH', '/api/v1/namespaces/research/pods/late/status', { status });
    await expect.poll(() => JSON.stringify(operations).includes(uuidOf('h100-new', 1))).toBe(true);
    await offer('h100-new', 0);
    await expectLine('has 8 newly missing cards');
    await kube.patch(node, { spec: { taints: [{ key: 'example.com/repair', effect: 'NoSchedule' }] } });
    await expectLine('is tainted for repair');
    await offer('h100-new', 8);
    await expectLine('has 1 unhealthy card left');
    await kube.delete(job);
    await kube.delete(node);
  });
});

it.runIf(hasChromium)('counts only the chosen family on a node that has two', { timeout: 180_000 }, async () => {
  const items = [
    gpuNode('oak', ['GPU-a', { id: 'GPU-b', health: false }, { id: 'GPU-c', type: 'NVIDIA L4' }]),
    gpuPod('job', 'oak', [
      ['GPU-a', 40_000, 100],
      ['GPU-c', 20_000, 50],
    ]),
  ];
  const { url } = await serve(['--snapshot', scratchFolder().write('snapshot.json', { kind: 'List', items })]);
  const { page, text } = await openBrowser();
  await page.goto(`${url}/#/nodes?family=l4`);
  await expect.poll(() => text('article', 'oak')).toBe('oak 0.5 / 1 NVIDIA L4, and 2 not shown');
  expect(await pictures(page)).toEqual({ oak: ':' });
  await page.getByLabel('Model').selectOption('Any model');
  await expect.poll(() => pictures(page)).toEqual({ oak: '#×:' });
});

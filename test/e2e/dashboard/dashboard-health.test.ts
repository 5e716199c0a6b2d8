import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { serve } from '../../support/cli.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { dcgmCards, dcgmHistory } from '../../support/servers/dcgm.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { HOUR, iso, NOW } from '../../support/telemetry.js';
import { countedPod, operatorNode } from '../../web/operator-cluster.js';

const snapshotOf = (items) => ['--snapshot', scratchFolder().write('cluster.json', { kind: 'List', items })];

describe.runIf(hasChromium && hasControlPlane)('health in the dashboard', { timeout: 180_000 }, () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll([
      operatorNode('h100-01'),
      operatorNode('h100-02'),
      countedPod('train', 'h100-01', 4, { labels: { owner: 'nightly-runs' } }),
      countedPod('secret', 'h100-01', 2, { namespace: 'serving' }),
      countedPod('spared', 'h100-02', 1),
    ]);
  });
  afterAll(() => kube?.stop());

  const offer = (cards) =>
    kube.call('PATCH', '/api/v1/nodes/h100-01/status', {
      status: { capacity: { 'nvidia.com/gpu': `${cards}` }, allocatable: { 'nvidia.com/gpu': `${cards}` } },
    });

  async function open(token) {
    const config = scratchFolder().write('config', {
      auth: 'kubernetes',
      allowMutations: true,
      ownerKeys: ['owner'],
      accessCacheMs: 100,
      accessRecheckMs: 1_000,
    });
    const gateway = await serve(['--kubeconfig', kube.kubeconfig, '--config', config]);
    const browser = await openBrowser();
    const go = (to) => browser.page.goto(`${gateway.url}/#/${to}`);
    await go('health');
    await browser.page.getByLabel('Token').fill(token);
    await browser.click('button', 'Use token');
    return { ...browser, gateway, go };
  }

  it('shows a failure as it comes and goes, on every page that it touches', async () => {
    await offer(8);
    const { page, text, click, go, gateway, errors, screenshot } = await open(kube.tokens.admin);
    const issues = () => text('region', 'Issues');
    await expect.poll(issues).toMatch(/^No issues\. No exporter’s errors are read in test,/);

    await offer(7);
    await expect.poll(issues).toContain('Fault: Missing cards h100-01, 1 card');
    expect(await issues()).toMatch(/Jobs hit research\/train 4 cards · nightly-runs serving\/secret 2 cards/);
    await expect.poll(() => text('navigation', 'Views')).toContain('Health 1');
    await page.getByLabel('Severity').selectOption('warning');
    await expect.poll(issues).toContain('No issue matches');
    expect(page.url()).toContain('health?severity=warning');
    await go('health?kind=cards_missing');

    await click('button', 'Cordon…');
    await click('button', 'Cordon');
    await page.getByRole('button', { name: 'Uncordon…' }).waitFor();
    await screenshot('dashboard-health');
    await kube.call('PATCH', '/api/v1/nodes/h100-01', { spec: { unschedulable: false } });

    await click('link', 'research/train');
    await expect.poll(() => text('region', 'Health')).toContain('Fault: Missing cards');
    expect(await text('region', 'Pods')).toContain('Running, health fault');
    await go('pods');
    await expect.poll(() => text('row')).toMatch(/train Running, health fault .* research\/spared Running None/);
    await go('jobs');
    await expect.poll(() => text('row')).toMatch(/train Running, health fault .* research\/spared Running Pod/);
    await go('pod/test/research/train');
    await expect.poll(() => text('region', 'Health')).toContain('Fault: Missing cards');
    expect(await page.locator('.summary .status.good').count()).toBe(0);
    await go('');
    await expect.poll(() => text('region', 'Health')).toMatch(/1 fault .*Fault: Missing cards h100-01/);
    expect(await text('region', 'Problems')).toBe('');

    await go('node/test/h100-01');
    await expect.poll(() => text('region', 'Pods')).toContain('train Running, health fault');
    await offer(8);
    await expect.poll(() => text('region', 'Health')).toBe('');
    await expect.poll(() => text('region', 'Pods')).toContain('train Running None');
    await expect.poll(() => text('navigation', 'Views')).toContain('Health Nodes');
    await click('link', 'Health');
    await expect.poll(issues).toMatch(/^No issues\./);
    expect(errors).toEqual([]);

    await gateway.stop('SIGKILL');
    await expect.poll(issues).toMatch(/^It is not known whether all is well\./);
  });

  it('tells a tenant that their job is hit, and no more than they may see', async () => {
    await offer(7);
    const tenant = await kube.account('tenant');
    await kube.grant(tenant.user, [['list', 'pods']], 'research');
    const { page, text, click, go, operations } = await open(tenant.token);
    await expect.poll(() => text('main')).toContain('Nodes are not visible to you');
    await click('link', 'your jobs');
    await click('link', 'research/train');
    await expect.poll(() => text('note')).toContain('A node or card that it uses has a health fault.');
    await go('pod/test/research/train');
    await expect.poll(() => text('main')).toContain('Running, health fault Pod in research');
    expect(await text('alert')).toBe('');

    await go('health');
    await kube.grant(tenant.user, [['list', 'nodes']]);
    await expect.poll(() => text('region', 'Issues')).toContain('nightly-runs and any that you may not see');
    expect(await page.getByRole('button', { name: /Cordon|Drain/ }).count()).toBe(0);
    expect(JSON.stringify(operations)).not.toContain('secret');
  });
});

describe.runIf(hasChromium)('health in the dashboard, in an outage of 5,000 nodes', { timeout: 180_000 }, () => {
  it('is sent only what is on the screen', async () => {
    const names = Array.from({ length: 5_000 }, (_, i) => `l4-${String(i).padStart(4, '0')}`);
    const { url } = await serve(snapshotOf(names.map((name) => operatorNode(name, { ready: false }))));
    const { page, text, click, operations } = await openBrowser();
    await page.goto(`${url}/#/health`);
    await expect.poll(() => text('navigation', 'Pages')).toContain('1–50 of 5,000');
    await expect.poll(() => text('navigation', 'Views')).toContain('Health 5,000');
    await click('link', 'Next page');
    await expect.poll(() => text('region', 'Issues')).toContain('l4-0050');
    await click('link', 'Nodes');
    await expect.poll(() => operations.find(({ name }) => name === 'MapIssues')?.results.length).toBeGreaterThan(0);
    const sent = operations.filter(({ name }) => /Health|Issues/.test(name)).flatMap(({ results }) => results);
    expect(sent.join('').length).toBeLessThan(250_000);
  });
});

describe.runIf(hasChromium && hasPrometheus)("a node's past holders", { timeout: 180_000 }, () => {
  it('are shown for a chosen period, also when the node is gone', async (context) => {
    const cards = (pod) => dcgmCards([operatorNode('l4-09')], [countedPod(pod, 'l4-09', 2)]);
    const prometheus = await startPrometheus({
      backfill: [
        ...dcgmHistory(cards('last-week'), NOW - 100 * HOUR, NOW - 99 * HOUR),
        ...dcgmHistory(cards('last-night'), NOW - 12 * HOUR, NOW - 9 * HOUR),
      ],
    });
    context.onTestFinished(() => prometheus.stop());
    const { url, query } = await serve([...snapshotOf([operatorNode('l4-01')]), '--prometheus', prometheus.url]);
    const { page, text, click, errors, screenshot } = await openBrowser({ timezoneId: 'UTC' });
    const { clusters } = await query('{ clusters { name } }');
    await page.goto(`${url}/#/node/${clusters[0].name}/l4-09`);
    const past = () => text('region', 'Past holders');
    await expect.poll(past).toMatch(/It is not known who was on l4-09 .* research\/last-night Pod .* 3 h 2$/);
    expect(await text('main')).toContain('No such node');
    await click('button', '7 d');
    await expect.poll(past).toMatch(/last-night .* research\/last-week Pod .* 60 min 2$/);
    await screenshot('dashboard-past-holders');
    await click('button', '6 h');
    await expect.poll(past).toContain('Prometheus has no samples');
    await page.getByLabel('until').fill(iso(NOW - 10 * HOUR).slice(0, 16));
    await expect.poll(past).toMatch(/last-night Pod .* or later 2 h 2$/);
    expect(errors).toEqual([]);
  });
});

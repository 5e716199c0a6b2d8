import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { serve } from '../../support/cli.js';
import { definitionOf } from '../../support/objects/definitions.js';
import { objectsOfCase } from '../../support/objects/job-cases.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { startFailingProxy } from '../../support/servers/failing-paths.js';
import { scratchFolder } from '../../support/servers/processes.js';

const serveObjects = (items) => serve(['--snapshot', scratchFolder().write('snapshot.json', { kind: 'List', items })]);
const serveCases = (...names) => serveObjects(names.flatMap(objectsOfCase));

/** `shows` waits until a part of the page says something, and then holds the page free of errors and of overflow. */
async function open(url) {
  const browser = await openBrowser();
  const { page, text, errors } = browser;
  await page.goto(url);
  async function shows(wanted, region?: string) {
    await expect.poll(() => (region ? text('region', region) : text('main'))).toMatch(wanted);
    expect([await text('alert'), ...errors]).toEqual(['']);
    await page.setViewportSize({ width: 375, height: 700 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await page.setViewportSize({ width: 1280, height: 760 });
  }
  return { ...browser, shows };
}

describe.runIf(hasChromium)('the pages of jobs and queues', { timeout: 120_000 }, () => {
  it('lead from the overview to a job, its pods and back, and filter by what is in the URL', async () => {
    const { url } = await serveCases('jobset', 'kueue-preempted');
    const { page, text, click, shows, screenshot } = await open(url);
    await shows('Waiting jobs 2 for 10 cards');
    await click('link', 'pretraining/base-model');
    await shows(/base-model Running JobSet in pretraining.* Cards held 16/);
    await shows(/Pod Role Rank Phase Node Cards .* workers 3 Running \S+ 4/, 'Pods');
    await screenshot('dashboard-job');
    await page.getByRole('region', { name: 'Pods' }).getByRole('link').first().click();
    await shows('Job pretraining/base-model Role coordinator', 'Details');

    await click('link', 'Jobs');
    await shows(/4 jobs .* agents\/background Queued 1st in line Job main 0 6/);
    await page.getByLabel('Queue').selectOption('agents (ClusterQueue)');
    await shows('3 jobs');
    await page.getByLabel('State').selectOption('Queued');
    await page.getByLabel('Order').selectOption('By name');
    await page.reload();
    await shows(/2 jobs .* agents\/background .* agents\/later Queued 2nd in line/);
    await page.getByLabel('Team').fill('nobody');
    await shows('No job matches');

    await page.getByLabel('Search everything').fill('backg');
    await page.keyboard.press('Enter');
    await click('link', 'agents/background');
    await shows(/^Why it waits Quota in use Needs 6 cards.* evicted: Preempted.* insufficient unused/, 'Why it waits');
    expect(await text('group', 'Waits for')).toBe('Waits for 6 cards 3 short');
    await screenshot('dashboard-queued-job');
    for (const view of ['job', 'queue']) {
      await page.goto(`${url}/#/${view}/nonsense`);
      await shows(`No such ${view}`);
    }
  });

  it('list the idle jobs, or say why they cannot', async () => {
    const { page, click, shows, screenshot } = await open(`${(await serve(['--demo'])).url}/#/jobs`);
    await click('link', 'Idle jobs');
    await shows(/cards? in \d+ jobs? Job Kind .*Cards Peak Held for \S+\/\S+ /, 'Idle jobs');
    await screenshot('dashboard-idle-jobs');
    await page.getByLabel('Team').fill('nobody');
    await shows('No job is known to have held its cards', 'Idle jobs');
    await page.goto(`${(await serveCases('jobset')).url}/#/jobs?state=idle`);
    await shows('The gateway has no Prometheus for snapshot', 'Idle jobs');
  });

  it('show the queues of all four systems as trees, and each with its line', async () => {
    const { url } = await serveCases('kueue-cohort-tree', 'kai-queues', 'volcano-gang', 'resource-quotas');
    const { page, click, shows, screenshot } = await open(`${url}/#/queues`);
    await shows('vehicles KAI Queue nvidia.com/gpu 7 8 12 5 1 job 4 cards perception');
    await shows('science Cohort h100 nvidia.com/gpu 9 8 10 1 1 1 job 4 cards chemistry ClusterQueue');
    await shows('compute Volcano Queue nvidia.com/gpu 3 8 20 1');
    await shows('interns/project ResourceQuota nvidia.com/gpu 5 6 6 1');
    await screenshot('dashboard-queues');

    await page.getByLabel('Queue name').fill('CHEM');
    await expect
      .poll(() => page.getByRole('table').getByRole('link').allInnerTexts())
      .toEqual(['company', 'science', 'chemistry', 'chemistry/main']);
    await click('link', 'chemistry');
    await shows('chemistry Active ClusterQueue in snapshot Under Cohort science');
    await shows('chemistry/main LocalQueue', 'Queues under it');
    await shows(/1 job for 4 cards.* chemistry\/next Job 4 cards main 1st in line Quota in use/, 'In line');
    await shows(/Age chemistry\/train Running Job main 2 \d+ \w+$/, 'Admitted jobs');
    await screenshot('dashboard-queue');
  });

  it('say which pods to move for a gang that has no room, on its page and for a request like it', async () => {
    const objects = objectsOfCase('kueue-topology');
    // Kueue has pinned the running pods to their nodes.
    for (const { kind, spec } of objects) if (kind === 'Pod') delete spec.nodeSelector;
    const { url } = await serveObjects(objects);
    const { page, text, click, shows, screenshot } = await open(`${url}/#/waiting`);
    await click('link', 'frontier/one-rack');
    await shows('No room in one domain', 'Why it waits');
    await shows(/Pods with room Empty cards .* 1 7 of 8 .* 1 7 of 8$/, 'Nearest domains');
    await shows(/Move this pod with 1 card, and it can start.* frontier\/small-/, 'Making room');
    await screenshot('dashboard-gang');

    await click('link', 'Will it fit?');
    await page.getByLabel('Cards per pod').fill('4');
    await page.getByLabel('Pods that start together').fill('2');
    await shows('It fits All 2 pods have room together');
    await page.getByLabel('All within one').selectOption('rack');
    await shows(/It does not fit .*Move this pod with 1 card, and it can start/);
    await page.getByLabel('Pods that start together').fill('4');
    await page.getByLabel('Queue').fill('frontier');
    await shows(/ClusterQueue frontier .* h100-racks nvidia.com\/gpu 2 16 16 14 16$/, 'Quota');
    expect(await text('region', 'Making room')).toBe('');
    await screenshot('dashboard-fit-quota');

    await click('link', 'Jobs');
    await click('link', 'frontier/small-1');
    await shows(/rack 1 domain .*Nodes maple-\d$/, 'Spread');
  });

  it('say what would be listed, in a cluster that has nothing', async () => {
    const { url } = await serveObjects(objectsOfCase('jobset').filter(({ kind }) => kind === 'Node'));
    const { click, shows } = await open(`${url}/#/jobs`);
    await shows('even while it is queued');
    await click('link', 'Queues');
    await shows('Those of Kueue, Volcano and KAI');
    await click('link', 'Waiting');
    await shows('No job that you can see is waiting');
  });
});

describe.runIf(hasChromium && hasControlPlane)('those pages on a real API server', { timeout: 120_000 }, () => {
  const objects = objectsOfCase('kueue-strict-fifo').filter(({ kind }) => kind !== 'WorkloadPriorityClass');
  const named = (kind, name) => objects.find((it) => it.kind === kind && it.metadata.name.startsWith(name));
  let kube;

  async function withdraw(job) {
    await kube.call('DELETE', `/apis/batch/v1/namespaces/pricing/jobs/${job}`, { propagationPolicy: 'Background' });
    await kube.delete(named('Workload', `job-${job}`));
  }

  beforeAll(async () => {
    kube = await startControlPlane();
    for (const kind of ['ResourceFlavor', 'ClusterQueue', 'LocalQueue', 'Workload']) {
      const object = named(kind, '');
      const definition = definitionOf(object);
      await kube.create(definition);
      await vi.waitFor(() => kube.call('GET', `/apis/${object.apiVersion}/${definition.spec.names.plural}`), 30_000);
    }
    // A recorded Job selects by the UID that it had then.
    for (const { kind, spec } of objects) if (kind === 'Job') spec.manualSelector = true;
    // No Kueue runs here to take its finalizers off.
    for (const { metadata } of objects) delete metadata.finalizers;
    // The server gives each a new age, which would decide between two of one priority.
    for (const first of ['job-urgent', 'job-sweep']) named('Workload', first).spec.priority += 1;
    await kube.createAll(objects);
  }, 120_000);
  afterAll(() => kube?.stop());

  it('show a tenant their jobs, their place and what is left for them, and nothing of another', async () => {
    const tenant = await kube.account('tenant');
    await kube.grant(tenant.user, [['list', 'pods']], 'forecast');
    const settings = { auth: 'kubernetes', accessCacheMs: 100, accessRecheckMs: 1_000 };
    const { url } = await serve(['--kubeconfig', kube.kubeconfig, '--config', scratchFolder().write('c', settings)]);
    const { page, click, shows, operations, screenshot } = await open(url);
    await page.getByLabel('Token').fill(tenant.token);
    await click('button', 'Use token');
    await shows(/Waiting jobs 2 for 6 cards .*Demand 12 held or awaited Largest holders/);
    await click('link', 'Queues');
    await shows('No queue or quota that you may list');
    await page.getByRole('main').getByRole('link', { name: 'Waiting' }).click();
    await shows(/2 jobs for 6 cards.* forecast\/sweep Job 4 cards 3rd in line .*has 2 left/);
    await click('link', 'forecast/sweep');
    await shows('Place in line 3rd behind 8 cards');
    await screenshot('dashboard-tenant-job');

    await kube.grant(tenant.user, [['list', 'localqueues', 'kueue.x-k8s.io']], 'forecast');
    await shows('forecast/main LocalQueue h100 nvidia.com/gpu 6 None None 2 2 jobs 6 cards', 'Its queue');
    await click('link', 'Queues');
    await shows('Queues 1 queue');
    await click('link', 'forecast/main');
    await shows(/forecast\/also-urgent .* 2nd in line .* forecast\/sweep .* 3rd in line/, 'In line');
    await shows('forecast/resident Running', 'Admitted jobs');
    await screenshot('dashboard-tenant-queue');
    await click('link', 'Jobs');
    await shows('Jobs 3 jobs');
    expect(operations.flatMap(({ results }) => results).join()).not.toMatch(/pricing|analytics|"errors"/);
  });

  it('follow a change, and say when queues are stale', async () => {
    const proxy = await startFailingProxy(kube, 'clusterqueues');
    const { url } = await serve(['--kubeconfig', proxy.kubeconfig]);
    const { page, text, click, shows } = await open(`${url}/#/queues`);
    await shows('analytics ClusterQueue h100 nvidia.com/gpu 6 8 8 2 4 jobs 13 cards');
    await withdraw('tiny');
    await shows('analytics ClusterQueue h100 nvidia.com/gpu 6 8 8 2 3 jobs 12 cards');

    await click('link', 'Jobs');
    await click('link', 'forecast/sweep');
    await shows('Place in line 3rd behind 8 cards');
    await withdraw('urgent');
    await shows('Place in line 2nd behind 2 cards');

    proxy.fail();
    await expect.poll(() => text('alert')).toMatch(/^Queues are stale in test\. .*clusterqueues/);
    expect(await page.locator('.connection').innerText()).toBe('Partly live');
    expect(await text('main')).toContain('Place in line 2nd');
  });
});

import { describe, expect, it, onTestFinished } from 'vitest';
import { Tab } from '../../bench/tabs/tab.js';
import { emptyTally } from '../../bench/tabs/tally.js';
import { serve } from '../../support/cli.js';
import { hasChromium, openBrowser } from '../../support/servers/browser.js';

/** The names of variables, and of the fields of those that are objects, as they go over the wire. */
const namesIn = (variables) =>
  Object.entries(JSON.parse(JSON.stringify(variables)))
    .flatMap(([name, value]) =>
      value?.constructor === Object ? [name, ...namesIn(value).map((inner) => `${name}.${inner}`)] : [name],
    )
    .sort();

const outline = ({ query, variables, extensions }) =>
  `${/\w+ (\w+)/.exec(query)[1]}(${namesIn(variables)}) ${JSON.stringify(extensions ?? {})}`;
const outlines = (operations) => [...new Set(operations.map(outline))].sort();

describe.runIf(hasChromium)("the benchmark's played tabs", { timeout: 180_000 }, () => {
  it('send the operations, variables and refresh periods of the real pages', async () => {
    const { url, query } = await serve(['--demo']);
    const { clusterNodes, gpuJobs, gpuQueues } = await query(`{
      clusterNodes(first: 1) { items { name cluster { name } devices { family } } }
      gpuJobs(first: 1) { items { id } }
      gpuQueues(filter: { kinds: ["LocalQueue"] }, first: 1) { items { id } }
    }`);
    const [[{ name: node, cluster, devices }], [largest], [queue]] = [
      clusterNodes.items,
      gpuJobs.items,
      gpuQueues.items,
    ];
    const [kind, namespace] = [devices[0].family, 'default'];
    const family = `family=${encodeURIComponent(kind)}`;
    const map = { page: 'map', columns: 5, rows: 17 };
    const views = {
      '': { page: 'overview' },
      '?namespace=default&holders=workload': { page: 'overview', namespace, holders: 'WORKLOAD' },
      health: { page: 'health' },
      'health?severity=fault': { page: 'health', severity: 'FAULT' },
      nodes: map,
      [`nodes?${family}&colour=use`]: { ...map, kind, showsUse: true },
      'nodes?group=kubernetes.io/hostname': { ...map, level: 'kubernetes.io/hostname' },
      [`node/${cluster.name}/${node}`]: { page: 'node', node },
      'pods?namespace=default&search=a': { page: 'pods', namespace, search: 'a' },
      [`cards?${family}&state=usable`]: { page: 'cards', kind, usable: true },
      'waiting?namespace=default': { page: 'waiting', namespace },
      'waiting?by=pod': { page: 'waiting', byPod: true },
      'jobs?namespace=default&search=a': { page: 'jobs', namespace, search: 'a' },
      [`job/${encodeURIComponent(largest.id)}`]: { page: 'job', id: largest.id },
      queues: { page: 'queues' },
      [`queue/${encodeURIComponent(queue.id)}`]: { page: 'queue', id: queue.id },
    };

    const { page, operations } = await openBrowser();
    for (const [route, view] of Object.entries(views)) {
      const [played, tally] = [[], emptyTally()];
      const tab = new Tab({ url, dashboard: 'current', view, tally: () => tally, onSend: (it) => played.push(it) });
      onTestFinished(() => tab.close());
      await expect.poll(() => tab.isLoaded).toBe(true);
      tab.close();
      expect(tally.faults).toEqual({});

      await page.goto('about:blank');
      operations.length = 0;
      await page.goto(`${url}/#/${route}`);
      await expect.poll(() => outlines(operations), { message: route }).toEqual(outlines(played));
      // A page may ask for more once it has its answers.
      const isSettled = ({ name, results }) => results.length > 0 || /Changes|Failures|Clusters/.test(name);
      await expect.poll(() => operations.filter((it) => !isSettled(it)), { message: route }).toEqual([]);
      await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
      expect(outlines(operations), route).toEqual(outlines(played));
    }
  });
});

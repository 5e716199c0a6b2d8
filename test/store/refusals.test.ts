import { expect, it } from 'vitest';
import { ApiError } from '../../src/kube/cluster-api.js';
import { memoryCluster, startGraph } from '../support/graph.js';
import { ManualClock } from '../support/manual-clock.js';
import { objectsOfCase } from '../support/objects/job-cases.js';

it('kinds that are refused are one problem, and one notice however they come and go', async () => {
  const clock = new ManualClock();
  const { api } = memoryCluster(objectsOfCase('kueue-preempted'), clock);
  const refused = new Set(['jobs', 'namespaces', 'workloads', 'clusterqueues']);
  const list = api.list.bind(api);
  api.list = async (resource) => {
    for (let turn = 0; turn < resource.plural.length; turn++) await new Promise(setImmediate);
    if (refused.has(resource.plural)) throw new ApiError('forbidden', `Cannot list ${resource.plural}.`);
    return list(resource);
  };
  const graph = await startGraph([], { clock, sources: [{ name: 'test', api }] });
  const problems = async () => (await graph.query('{ clusters { problems { name message } } }')).clusters[0].problems;
  const message =
    'The API server forbids this account to read 4 kinds (403), so these features are incomplete: jobs, queues. The rules to add are ' +
    '{apiGroups: ["batch"], resources: [jobs], verbs: [list, watch]}, ' +
    '{apiGroups: ["kueue.x-k8s.io"], resources: [workloads, clusterqueues], verbs: [list, watch]}, ' +
    '{apiGroups: [""], resources: [namespaces], verbs: [list, watch]}.';
  expect(await problems()).toEqual([{ name: 'RBAC', message }]);

  for (const [plural, names] of [
    ['jobs', ['RBAC']],
    ['namespaces', ['RBAC']],
    ['workloads', ['clusterqueues.kueue.x-k8s.io']],
    ['clusterqueues', []],
  ]) {
    refused.delete(plural);
    await expect
      .poll(async () => {
        await clock.advance(1_000);
        const found = await problems();
        return found.some((it) => it.message.includes(`[${plural}`)) ? null : found.map(({ name }) => name);
      })
      .toEqual(names);
  }
  expect(graph.notices).toEqual([message]);
});

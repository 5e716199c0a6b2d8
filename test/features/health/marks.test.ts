import { expect, it } from 'vitest';
import { condition, holder, operatorNode, UPGRADE, xid } from '../../support/objects/health-objects.js';
import { callerWith } from '../../support/rights.js';
import { startHealth } from './support.js';

const SUMMARY = '{ healthSummary { faults warnings planned schedulableFaults withoutExporter } }';

it('the summary counts what the list has, as issues come and go', async () => {
  const graph = await startHealth([
    operatorNode('a', { labels: { [UPGRADE]: 'drain-required' } }),
    operatorNode('b', { conditions: [condition('GPUClockThrottling', 'True')] }),
    operatorNode('c', { allocatable: 3 }),
    operatorNode('d', { conditions: [condition('KernelDeadlock', 'True')] }),
  ]);
  const counts = { faults: 2, warnings: 1, planned: 1, schedulableFaults: 1, withoutExporter: ['test'] };
  expect((await graph.query(SUMMARY)).healthSummary).toEqual(counts);
  await graph.put(operatorNode('d'));
  expect((await graph.query(SUMMARY)).healthSummary).toEqual({ ...counts, faults: 1, schedulableFaults: 0 });

  const { data, extensions } = await graph.request(SUMMARY, {}, undefined, callerWith({ seesNodes: false }));
  expect(data.healthSummary).toEqual({ faults: 0, warnings: 0, planned: 0, schedulableFaults: 0, withoutExporter: [] });
  expect(extensions.warnings).toEqual([expect.stringContaining('you may not list nodes')]);
});

it('a pod is marked for the card that it holds, and not for the others of its job', async () => {
  const owner = { apiVersion: 'batch/v1', kind: 'Job', name: 'train', uid: 'train', controller: true };
  const pods = ['hit', 'beside', 'elsewhere'].map((name) => holder(name, 1, { on: name === 'elsewhere' ? 'm' : 'n' }));
  for (const { metadata } of pods) metadata.ownerReferences = [owner];
  const graph = await startHealth([operatorNode('n'), operatorNode('m'), ...pods], [xid(79, 0)]);
  graph.exportCards(['hit', 'beside', null, null]);
  const tenant = callerWith({ seesNodes: false, namespaces: ['default'] });
  const { data } = await graph.request('{ pods { items { name healthSeverity } } }', {}, undefined, tenant);
  expect(data.pods.items).toEqual([
    { name: 'beside', healthSeverity: null },
    { name: 'elsewhere', healthSeverity: null },
    { name: 'hit', healthSeverity: 'FAULT' },
  ]);
});

import { expect, it } from 'vitest';
import { NO_USAGE } from '../../../src/web/dashboard/gateway/request.js';
import { startGraph } from '../../support/graph.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';

const OBJECTS = [gpuNode('n', ['a', 'b']), gpuPod('p', 'n', [['a', 100, 10]])];
const USAGE = 'it: usage { utilizationPercent }';
const HISTORY = 'it: history(metric: UTILIZATION_PERCENT) { value }';
const PERIOD = 'from: "1970-01-01", to: "1970-01-02"';

it.each([
  ...[USAGE, HISTORY].flatMap((field) => [
    `clusterNodes { items { ${field} } }`,
    `devices { items { ${field} } }`,
    `pods { items { allocations { ${field} } } }`,
  ]),
  `gpuJobs { items { ${USAGE} } }`,
  'it: capacityHistory(metric: ALLOCATED_CARDS) { value }',
  'it: idleDevices { uuid }',
  'it: idleJobs { heldSince }',
  `it: cardHours(${PERIOD}) { hours }`,
  `it: pastHolders(nodeName: "n", ${PERIOD}) { name }`,
])('without Prometheus, { %s } is null, and says why once', async (selection) => {
  const { data, errors, extensions } = await (await startGraph(OBJECTS)).request(`{ ${selection} }`);
  expect(errors).toBeUndefined();
  expect(JSON.stringify(data)).toContain('"it":null');
  expect(extensions.warnings).toEqual([expect.stringMatching(/no Prometheus for test\b.*--prometheus/)]);
});

it('the warning on use begins as the dashboard and older commands expect, since they drop it', async () => {
  const { extensions } = await (await startGraph(OBJECTS)).request(`{ devices { items { ${USAGE} } } }`);
  expect(extensions.warnings[0].split(':')[0]).toBe(NO_USAGE);
});

it('an answer that asks for no telemetry has no word of it', async () => {
  const graph = await startGraph(OBJECTS);
  expect(await graph.request('{ devices { items { uuid } } }')).not.toHaveProperty('extensions');
});

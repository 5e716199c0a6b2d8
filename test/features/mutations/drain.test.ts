// Answers that a real API server gives only by chance.
import { expect, it } from 'vitest';
import { ApiError } from '../../../src/kube/cluster-api.js';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import { ownedBy } from '../../support/objects/drain-objects.js';
import { node, pod } from '../../support/objects/objects.js';

const DRAIN = `mutation ($dryRun: Boolean!) { nodesDrain(names: ["oak"], dryRun: $dryRun) {
  nodes { name } pods { outcome } userErrors { code message } foreseenErrors { code } } }`;
const refusal = (failure, code) =>
  Object.assign(new ApiError(failure, 'No.'), { status: { code, message: 'No.', causes: [] } });

async function drainWith(calls, dryRun) {
  const [clock, web] = [new ManualClock(), pod('web', { on: 'oak', metadata: ownedBy() })];
  const operator = {
    patchNode: async (name) => node(name, { spec: { unschedulable: true } }),
    podsOn: async () => [web],
    mayEvict: async () => true,
    ...calls,
  };
  const sources = [{ name: 'test', api: memoryCluster([node('oak')], clock).api, operatorFor: () => operator }];
  return (await startGraph([], { clock, sources })).request(DRAIN, { dryRun });
}

it('names a node whose cordon got no answer', async () => {
  const { data } = await drainWith({ patchNode: () => Promise.reject(refusal('unavailable', 504)) }, false);
  expect(data.nodesDrain).toMatchObject({
    nodes: [],
    userErrors: [{ code: 'UNAVAILABLE', message: 'oak may have been cordoned. No.' }],
  });
});

it.each([
  ['a webhook refuses', refusal('forbidden', 403), 'FAILED', [{ code: 'FORBIDDEN' }]],
  ['has just gone', refusal('not-found', 404), 'GONE', []],
])('a dry run does not fail on a pod that %s', async (_, error, outcome, foreseenErrors) => {
  const { data, extensions } = await drainWith({ evict: () => Promise.reject(error) }, true);
  expect(data.nodesDrain).toMatchObject({ pods: [{ outcome }], userErrors: [], foreseenErrors });
  expect(extensions?.incompleteMutations ?? []).toEqual(
    foreseenErrors.map(({ code }) => expect.stringContaining(`would meet ${code}`)),
  );
});

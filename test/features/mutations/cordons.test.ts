// Refusals that need no API server, and answers that a real one gives only by chance.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ruleNameOf } from '../../../src/features/mutations/taint-rules.js';
import { errorFromStatus } from '../../../src/kube/status.js';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import { draCard, slice } from '../../support/objects/dra-objects.js';
import { container, gpuNode, node, pod } from '../../support/objects/objects.js';

const CORDON = `mutation ($id: ID!, $reason: String) { it: deviceCordon(id: $id, reason: $reason, dryRun: true) {
  device { cordoned } warnings userErrors { code message } } }`;
const OAK = gpuNode('oak', ['GPU-a']);
const CARD = 'device/test/oak/NVIDIA/GPU-a';

function startWith(objects, calls = {}) {
  const clock = new ManualClock();
  const operator = {
    patchNode: async (_, { metadata }) => gpuNode('oak', ['GPU-a'], { annotations: metadata?.annotations }),
    objects: { may: async () => true },
    ...calls,
  };
  const sources = [{ name: 'test', api: memoryCluster(objects, clock).api, operatorFor: () => operator }];
  return startGraph([], { clock, sources });
}

const scheduler = (tag) =>
  pod(`scheduler-${tag}`, {
    on: 'oak',
    labels: { 'app.kubernetes.io/component': 'hami-scheduler' },
    containers: ['kube-scheduler:v1.34.3', `projecthami/hami:${tag}`].map((image, i) =>
      container(`c${i}`, {}, { image }),
    ),
  });

it.each([
  [['v2.10.0'], 'does not confirm'],
  [['v3.0.1'], 'does not confirm'],
  [[], 'cannot be told'],
  [['latest'], 'cannot be told'],
  [['v2.9.0', 'v2.10.0'], 'cannot be told'],
])("with HAMi's schedulers at %j, a cordon warns: %s", async (tags, warning) => {
  const { data, extensions } = await (await startWith([OAK, ...tags.map(scheduler)])).request(CORDON, { id: CARD });
  expect(data.it).toEqual({ device: { cordoned: true }, userErrors: [], warnings: [expect.stringContaining(warning)] });
  expect(extensions).toEqual({ warnings: data.it.warnings });
});

const volcano = { 'volcano.sh/node-vgpu-register': 'GPU-v,10,23028,NVIDIA-NVIDIA A10,true,hami-core:' };
const hygon = { 'hami.io/node-dcu-register': 'DCU-1,4,65520,100,DCU-K100_AI,0,true,0,hami:' };
const labelled = { labels: { 'nvidia.com/gpu.count': '2', 'nvidia.com/gpu.product': 'NVIDIA-A100' } };

it.each([
  ['older than 2.10', [OAK, scheduler('v2.9.3')]],
  ['A device plugin', [node('oak', { resources: { 'nvidia.com/gpu': '1' } })]],
  ['Volcano', [node('oak', { annotations: volcano })]],
  ["only NVIDIA's", [node('oak', { annotations: hygon })]],
  ['only counted', [node('oak', labelled), slice('oak', [draCard('gpu-0', 'GPU-a')])]],
])('is UNSUPPORTED, and says so beforehand: %s', async (why, objects) => {
  const graph = await startWith(objects, { patchNode: () => expect.unreachable() });
  const { devices } = await graph.query('{ devices { items { id cordonRefusal { code message } } } }');
  const { id, cordonRefusal } = devices.items.at(-1);
  expect(cordonRefusal).toEqual({ code: 'UNSUPPORTED', message: expect.stringMatching(`${why}.*node instead`) });
  const { data, extensions } = await graph.request(CORDON, { id });
  expect(data.it).toEqual({ device: null, warnings: [], userErrors: [cordonRefusal] });
  expect(extensions.incompleteMutations).toEqual([expect.stringContaining('deviceCordon met UNSUPPORTED')]);
});

it.each([
  '',
  'device/test',
  'node/test/oak',
  'device/other/oak/NVIDIA/GPU-a',
  'device/test/elm/NVIDIA/GPU-a',
  `${CARD}b`,
])('finds no card with the id %j', async (id) => {
  expect((await (await startWith([OAK])).query(CORDON, { id })).it.userErrors).toMatchObject([{ code: 'NOT_FOUND' }]);
});

it('changes no card of a snapshot', async () => {
  expect((await (await startGraph([OAK])).query(CORDON, { id: CARD })).it.userErrors).toMatchObject([
    { code: 'READ_ONLY' },
  ]);
});

it.each(['x'.repeat(257), 'two\nlines', '\u001b[31m', '\ud800'])(
  'refuses a reason that is not a short line of text (%#)',
  async (reason) => {
    const graph = await startWith([OAK], { patchNode: () => expect.unreachable() });
    for (const call of [`deviceCordon(id: "${CARD}"`, 'nodeCordon(name: "oak"', 'nodeDrain(name: "oak"']) {
      const { errors } = await graph.request(
        `mutation ($reason: String) { ${call}, reason: $reason) { __typename } }`,
        { reason },
      );
      expect(errors).toMatchObject([
        { message: expect.stringMatching(/^A reason/), extensions: { code: 'BAD_USER_INPUT' } },
      ]);
    }
  },
);

it('gives up on a node that others always change first', async () => {
  const patchNode = async (_, { metadata }) =>
    metadata ? Promise.reject(errorFromStatus('patch nodes', 409, null)) : OAK;
  expect((await (await startWith([OAK], { patchNode })).query(CORDON, { id: CARD })).it.userErrors).toEqual([
    { code: 'UNAVAILABLE', message: expect.stringContaining('20 times') },
  ]);
});

it("asks about the caller's right once, however many cards are listed", async () => {
  let asked = 0;
  const graph = await startWith([gpuNode('oak', ['a', 'b']), gpuNode('elm', ['c'])], {
    objects: { may: async () => ++asked < 0 },
  });
  const { devices } = await graph.query('{ devices { items { cordonRefusal { code nodeName } } } }');
  expect(devices.items.map(({ cordonRefusal }) => cordonRefusal)).toEqual(
    ['elm', 'oak', 'oak'].map((nodeName) => ({ code: 'FORBIDDEN', nodeName })),
  );
  expect(asked).toBe(1);
});

it("says beforehand that it cannot lift a driver's taint", async () => {
  const taints = [{ key: 'gpu.nvidia.com/xid', effect: 'NoSchedule' }];
  const graph = await startWith([node('oak'), slice('oak', [draCard('gpu-0', 'GPU-a', { taints })])]);
  expect(
    (await graph.query(`{ device(id: "${CARD}") { cordonRefusal { code message } } }`)).device.cordonRefusal,
  ).toEqual({
    code: 'BLOCKED',
    message: expect.stringContaining('its driver\'s taint "gpu.nvidia.com/xid"'),
  });
});

it('gives each device a rule name of its own that is a DNS label', () => {
  const selector = fc.record({
    driver: fc.domain(),
    pool: fc.string({ maxLength: 253, size: 'max' }),
    device: fc.string(),
  });
  fc.assert(
    fc.property(selector, (one) => {
      expect(ruleNameOf(one)).toMatch(/^[a-z][-a-z0-9]{0,61}[a-z0-9]$/);
      expect(ruleNameOf(one)).not.toBe(ruleNameOf({ ...one, pool: `.${one.pool}` }));
    }),
  );
});

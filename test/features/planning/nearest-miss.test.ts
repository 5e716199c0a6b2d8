import { expect, it } from 'vitest';
import { claim, draCard, slice } from '../../support/objects/dra-objects.js';
import { startGraph } from '../../support/graph.js';
import { container, gpuNode, gpuPod, node, pod, registration } from '../../support/objects/objects.js';
import { countedNode, fitIn, podWith } from './support.js';

const asking = (name, gpumem) => container(name, { 'nvidia.com/gpumem': String(gpumem) });
const holding = (on, memoryMiB, cores = 0) => [gpuNode(on, ['a']), gpuPod(`on-${on}`, on, [['a', memoryMiB, cores]])];

async function whyWaiting(objects, options) {
  const graph = await startGraph([...objects, pod('w', { phase: 'Pending', ...options })]);
  return (await graph.query('{ pod(namespace: "default", name: "w") { pending { explanation } } }')).pod.pending
    .explanation;
}

const whyNot = async (objects, request) => (await fitIn(await startGraph(objects), request)).explanation;

it("says when it is a pod's own containers that leave no room", async () => {
  expect(
    await whyWaiting([...holding('full', 20_000), gpuNode('empty', ['a'])], {
      containers: [asking('a', 25_600), asking('b', 25_600)],
    }),
  ).toBe(
    'Once its earlier containers are placed, the next needs 25 GiB on one card; the most free on any usable card is 14 GiB.',
  );
});

it("does not set one container's need against the room that another lacked", async () => {
  expect(
    await whyWaiting([...holding('a', 35_000), ...holding('b', 19_520)], {
      containers: [asking('small', 10_240), asking('large', 30_720)],
    }),
  ).toBe('Needs 30 GiB on one card; the most free on any usable card is 20 GiB.');
});

it('gives the need as the nearest card would round it', async () => {
  const ascend = node('b', {
    annotations: { 'hami.io/node-register-Ascend910B3': registration({ id: 'a', devmem: 20_480, devcore: 20 }) },
  });
  expect(await whyNot([...holding('a', 35_000), ascend], { memoryMiB: 17_408 })).toBe(
    'Needs 32 GiB on one card; the most free on any usable card is 20 GiB.',
  );
});

it.each([
  ['counted', [countedNode('other', 1), podWith('p', { 'nvidia.com/gpu': '1' }, { on: 'other' })]],
  ['DRA', [node('other'), slice('other', [draCard('gpu-0', 'a')]), claim('held', 'other', ['gpu-0'])]],
])('is not hidden by a %s card that is taken', async (_, taken) => {
  expect(await whyNot([...holding('n', 29_760), ...taken], { memoryMiB: 20_480 })).toBe(
    'Needs 20 GiB on one card; the most free on any usable card is 10 GiB.',
  );
});

it('does not blame the holders when no card is large enough for a pod that shares with nobody', async () => {
  expect(
    await whyWaiting([...holding('a', 1000), gpuNode('b', ['a'])], {
      containers: [asking('main', 51_200)],
      annotations: { 'hami.io/gpu-scheduler-policy': 'mutex' },
    }),
  ).toBe('Needs 50 GiB on one card; the most free on any usable card is 39 GiB.');
});

it('names the memory that rules out some counted cards', async () => {
  const large = countedNode('large', 2, { labels: { 'nvidia.com/gpu.memory': '81920' } });
  const objects = [countedNode('small', 8), large, podWith('p', { 'nvidia.com/gpu': '1' }, { on: 'large' })];
  expect(await whyNot(objects, { cards: 2, memoryMiB: 40_960 })).toBe(
    'Needs 2 cards on one node, each with 40 GiB; the most available on any usable node is 1.',
  );
});

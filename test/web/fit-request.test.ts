import { expect, it } from 'vitest';
import { memory } from '../../src/web/dashboard/format.js';
import { fitRequestOf } from '../../src/web/dashboard/scheduling/fit-request.js';

it('reads GiB, rounding up, and taints as kubectl writes them', () => {
  const tolerations = 'example.com/gpu=on:NoSchedule, spot  drain:NoExecute,';
  expect(fitRequestOf({ cards: '2', memory: '29.3', hostMemory: '.5', model: 'L4', tolerations })).toEqual({
    problems: [],
    request: {
      cards: 2,
      memoryMiB: 30_004,
      hostMemoryBytes: 2 ** 29,
      models: ['L4'],
      tolerations: [
        { key: 'example.com/gpu', operator: 'Equal', value: 'on', effect: 'NoSchedule' },
        { key: 'spot', operator: 'Exists' },
        { key: 'drain', operator: 'Exists', effect: 'NoExecute' },
      ],
    },
  });
});

it.each([
  [{ memory: '40Gi' }, { memoryMiB: 40_960 }],
  [{ memory: '46,068 MiB' }, { memoryMiB: 46_068 }],
  [{ memory: '40GB' }, { memoryMiB: 38_147 }],
  [
    { hostMemory: '1.5Ti', cpu: '500m', compute: '30%' },
    { hostMemoryBytes: 1.5 * 2 ** 40, cpuCores: 0.5, corePercent: 30 },
  ],
])('takes the units of %j', (params, request) => {
  expect(fitRequestOf(params).request).toEqual(request);
});

it('never asks for more than there is when it is given the memory that a page shows', () => {
  const sizes = [46_068, 23_034, 15_360, ...Array.from({ length: 3_000 }, (_, i) => 1 + 97 * i)];
  expect(sizes.filter((size) => !(fitRequestOf({ memory: memory(size) }).request?.memoryMiB <= size))).toEqual([]);
});

it('reads a gang, and other resources in units or in bytes', () => {
  expect(fitRequestOf({ pods: '4', within: 'rack', resources: 'rdma/ib=1, hugepages-1Gi=1.5Gi' }).request).toEqual({
    pods: 4,
    within: 'rack',
    resources: [
      { resource: 'rdma/ib', quantity: 1 },
      { resource: 'hugepages-1Gi', quantity: 1.5 * 2 ** 30 },
    ],
  });
});

it.each([
  ['cards', '0'],
  ['cards', '1.5'],
  ['compute', '101'],
  ['memory', '40Xi'],
  ['memory', '40toString'],
  ['memory', '1,5'],
  ['memory', 'Gi'],
  ['cards', '2Gi'],
  ['memory', '1e3'],
  ['memory', '9999999'],
  ['cpu', '-1'],
  ['pods', '150001'],
  ['resources', 'rdma/ib'],
  ['resources', 'rdma/ib=1Xi'],
])('asks nothing when %s is %j, and quotes it', (name, value) => {
  expect(fitRequestOf({ [name]: value })).toEqual({ request: null, problems: [expect.stringContaining(`“${value}”`)] });
});

it('asks for the family in a URL, in place of its model', () => {
  expect(fitRequestOf({ family: 'NVIDIA H100', model: 'L4' }).request).toEqual({ families: ['NVIDIA H100'] });
});

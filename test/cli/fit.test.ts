import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { matchingModels } from '../../src/cli/commands/fit.js';
import { parseMemory, parseToleration } from '../../src/cli/fit/values.js';
import { countedNode, podWith } from '../features/planning/support.js';
import { run, serve } from '../support/cli.js';
import { gpuNode, gpuPod } from '../support/objects/objects.js';
import { scratchFolder } from '../support/servers/processes.js';

const snapshot = () =>
  scratchFolder().write('lab.json', {
    kind: 'List',
    items: [
      gpuNode('oak', ['a', 'b']),
      gpuNode('elm', [{ id: 'c', type: 'Evil\u001b[2J', devmem: 20_000 }]),
      gpuNode('ash', ['d'], { spec: { taints: [{ key: 'team', value: 'red', effect: 'NoSchedule' }] } }),
      gpuPod('p', 'oak', [['a', 10_000, 0]]),
    ],
  });

it.each([
  ['40Gi', 40_960],
  ['40GiB', 40_960],
  ['40 gib', 40_960],
  ['40G', 38_147],
  ['40GB', 38_147],
  ['40960', 40_960],
  ['1.5Gi', 1536],
  ['512M', 489],
  ['1k', 1],
])('reads %s as %i MiB, and says so', (text, mib) => {
  expect(parseMemory(text)).toMatchObject({ mib, reading: expect.stringContaining(`${text} is read as ${mib} MiB`) });
});

it('reads any text as a size above zero, or refuses it', () => {
  for (const text of ['', '0', '-1Gi', '40Gb/s', '40,5G', 'Gi', '42949672960'])
    expect(() => parseMemory(text)).toThrow(/^It /);
  fc.assert(
    fc.property(fc.stringMatching(/^[\d.]{0,12} ?[kKMGTP]?i?B?$/), (text) => {
      try {
        const { mib } = parseMemory(text);
        return Number.isInteger(mib) && mib > 0 && mib < 2 ** 31;
      } catch (error) {
        return error.code === 'commander.invalidArgument';
      }
    }),
  );
});

it('reads a toleration as kubectl writes a taint', () => {
  expect(parseToleration('a/b')).toEqual({ key: 'a/b', operator: 'Exists' });
  expect(parseToleration('a=b:NoExecute')).toEqual({ key: 'a', operator: 'Equal', value: 'b', effect: 'NoExecute' });
  expect(() => parseToleration('=b')).toThrow('KEY[=VALUE][:EFFECT]');
});

it('takes part of a model name, whole words first', () => {
  const known = ['NVIDIA A10', 'NVIDIA A100-SXM4-80GB', 'NVIDIA-A100-PCIE-40GB', 'Ascend910B3'];
  expect(matchingModels('a10', known)).toEqual(['NVIDIA A10']);
  expect(matchingModels('nvidia a100', known)).toEqual(known.slice(1, 3));
  expect(matchingModels('910', known)).toEqual(['Ascend910B3']);
  expect(matchingModels('', known)).toEqual(['']);
});

it('prints where it fits and what is in the way, the same from a gateway', async () => {
  const file = snapshot();
  const flags = ['fit', '--memory', '30G', '--model', 'a40'];
  const local = await run([...flags, '--snapshot', file]);
  expect(local.code).toBe(0);
  expect(local.stderr).toContain(
    '--memory 30G is read as 28611 MiB (27.9 GiB). G is decimal; for the binary unit, write 30Gi.',
  );
  expect(local.stdout).toMatchInlineSnapshot(`
    "Asking for 28611 MiB on 1 card (NVIDIA A40).
    It fits on 1 node, with room for 2 copies in all.

    CLUSTER   NODE  COPIES  MODEL       CARDS  FREE GiB
    snapshot  oak        2  NVIDIA A40  1      39

    IN THE WAY             NODES  SUCH AS
    taint not tolerated        1  snapshot/ash
    no cards of that kind      1  snapshot/elm
    "
  `);
  const gateway = await serve(['--snapshot', file]);
  expect(await run([...flags, '--url', gateway.url])).toMatchObject({ code: 0, stdout: local.stdout });
});

it('explains a request that fits nowhere, and passes every flag on', async () => {
  const flags =
    '--memory 40Gi --cores 50% --vendor nvidia --toleration team=red --cpu 500m --host-memory 1Gi -l !x -o json';
  const { code, stdout } = await run(['fit', '--snapshot', snapshot(), ...flags.split(' ')]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    request: {
      memoryMiB: 40_960,
      corePercent: 50,
      vendors: ['NVIDIA'],
      cpuCores: 0.5,
      hostMemoryBytes: 2 ** 30,
      nodeSelector: '!x',
    },
    copies: 0,
    explanation: 'Needs 40 GiB on one card; the most free on any usable card is 39 GiB.',
    obstacles: [{ reason: 'CARD_MEMORY', nodeCount: 3 }],
  });
});

it('shows the free units of counted cards, and takes a family', async () => {
  const a100 = { 'nvidia.com/gpu.product': 'NVIDIA-A100-SXM4-40GB', 'nvidia.com/gpu.memory': '40960' };
  const file = scratchFolder().write('cloud.json', {
    kind: 'List',
    items: [
      countedNode('small', 4),
      podWith('p', { 'nvidia.com/gpu': '1' }, { on: 'small' }),
      countedNode('sliced', 1, {
        labels: { ...a100, 'nvidia.com/gpu.count': '2', 'nvidia.com/mig-1g.5gb.memory': '4864' },
        resources: { 'nvidia.com/mig-1g.5gb': '7' },
      }),
    ],
  });
  expect((await run(['fit', '--snapshot', file, '--memory', '4Gi'])).stdout).toMatchInlineSnapshot(`
    "Asking for 4096 MiB on 1 card.
    It fits on 2 nodes, with room for 11 copies in all.

    FAMILY       NODES  COPIES
    NVIDIA A100      1       8
    NVIDIA L4        1       3

    CLUSTER   NODE    COPIES  MODEL                  CARDS                    FREE GiB
    snapshot  small        3  L4                     3 free                   23.4 each
    snapshot  sliced       8  NVIDIA-A100-SXM4-40GB  1 free, 7 × 1g.5gb free  40, 4.7 each
    "
  `);
  const { stdout } = await run(['fit', '--snapshot', file, '--family', 'l4', '-o', 'json']);
  expect(JSON.parse(stdout)).toMatchObject({
    request: { families: ['l4'] },
    candidates: [{ node: { name: 'small' }, devices: [], units: [{ resource: 'nvidia.com/gpu', free: 3 }] }],
  });
});

it("prints a gateway's warnings on standard error", async () => {
  const fit = { copies: 0, nodeCount: 0, unchecked: [], candidates: [], domains: [], families: [], obstacles: [] };
  const answer = JSON.stringify({ data: { fit, clusters: [] }, extensions: { warnings: ['Mind the gap.'] } });
  const server = createServer((_, response) => response.setHeader('content-type', 'application/json').end(answer));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { code, stdout, stderr } = await run(['fit', '--url', `http://127.0.0.1:${server.address().port}`]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('Mind the gap.') });
  expect(stdout).not.toContain('Mind the gap.');
});

it('prints text from the cluster as text', async () => {
  const { stdout } = await run(['fit', '--snapshot', snapshot(), '--model', 'evil']);
  expect(stdout).toContain('Evil\\u001b[2J');
  expect(stdout).not.toContain('\u001b');
});

it.each([
  ['--cards 0', 'above zero'],
  ['--cores 101', 'from 1 to 100'],
  ['--vendor nvida', 'NVIDIA, CAMBRICON'],
  ['--model B200', '"NVIDIA A40"'],
  ['--family b200', '"NVIDIA A40"'],
  ['--toleration a:Never', 'tolerations[0].effect'],
])('refuses %s', async (flags, message) => {
  const result = await run(['fit', '--snapshot', snapshot(), ...flags.split(' ')]);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

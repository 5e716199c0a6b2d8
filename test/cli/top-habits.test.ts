import { describe, expect, it } from 'vitest';
import { run, serve } from '../support/cli.js';
import { gpuNode, gpuPod, node, waitingPod } from '../support/objects/objects.js';
import { scratchFolder } from '../support/servers/processes.js';

const card = (id: string) => ({ id, devmem: 40_960 });
const OBJECTS = [
  gpuNode('gpu-1', [card('GPU-A0'), card('GPU-A1')]),
  gpuNode('gpu-10', [card('GPU-B0'), { ...card('GPU-B1'), health: false }]),
  node('cpu-1'),
  gpuPod('train', 'gpu-1', [['GPU-A0', 40_960, 100]], { namespace: 'vision', labels: { team: 'red' } }),
  gpuPod('train-2', 'gpu-10', [['GPU-B0', 10_240, 10]], { namespace: 'vision', labels: { team: 'red' } }),
  gpuPod('train', 'gpu-1', [['GPU-A1', 20_480, 50]], { namespace: 'speech' }),
  waitingPod('wait', { namespace: 'vision', labels: { team: 'red' } }),
];
const top = (line: string) =>
  run(['top', ...line.split(' '), '--snapshot', scratchFolder().write('a.json', { kind: 'List', items: OBJECTS })]);
const itemsOf = async (line: string) => JSON.parse((await top(`${line} -o json`)).stdout).items;

describe('names after the subject', () => {
  it.each([
    ['no gpu-1', 'gpu-1'],
    ['node/gpu-10 nodes/gpu-1', 'gpu-1 gpu-10'],
    ['pods train', 'speech/train vision/train'],
    ['po speech/train train-2 -n vision', 'speech/train vision/train-2'],
    ['job/vision/train', 'vision/train'],
    ['family/a40', 'NVIDIA A40'],
    ['cards gpu-1 GPU-B1', 'GPU-A0 GPU-A1 GPU-B1'],
  ])('top %s lists just %s', async (line, expected) => {
    const items = await itemsOf(line);
    expect(items.map((it) => it.uuid ?? [it.namespace, it.name].filter(Boolean).join('/')).join(' ')).toBe(expected);
  });

  it('prints what is found and fails for the rest, even under --watch', async () => {
    const { code, stdout, stderr } = await top('pods vision/train vision/trai --watch');
    expect([code, stdout]).toEqual([1, expect.stringMatching(/ 1 pod\n.*\nvision +train .*\n\n$/)]);
    expect(stderr).toBe('gpugraph: There is no GPU pod called "trai" in the namespace "vision" that you can see.\n');
  });

  it('tells a node without issues from one that does not exist', async () => {
    expect(await top('issues cpu-1')).toMatchObject({ code: 0, stderr: expect.stringContaining('No issue matches') });
    expect(await top('issues gpu-2')).toMatchObject({ code: 1, stderr: expect.stringContaining('no node called') });
  });

  it.each([
    ['node/gpu-1 pod/train', 'each name must begin as that one does'],
    ['pods a/b/c', 'is not a NAME or NAMESPACE/NAME'],
    ['nodes gpu-1 -l a=b', 'Give names or --selector'],
    ['queues --by team', '--by team adds up jobs or pods'],
  ])('refuses top %s', async (line, cause) => {
    expect(await top(line)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
  });
});

it('adds up by family and by team', async () => {
  expect(await itemsOf('--by family')).toMatchObject([
    { name: 'NVIDIA A40', nodes: 2, cards: 4, allocatedCards: 1.75, emptyCards: 0, unhealthyCards: 1 },
  ]);
  expect(await top('teams --sort allocated')).toEqual({
    code: 0,
    stdout: `\
TEAM    JOBS  WAITING  CARDS                     NAMESPACES  FAMILY
red        3        1  ██████████ 1.25, wants 1  vision      NVIDIA A40
(none)     1        0  ████░░░░░░ 0.5            speech      NVIDIA A40
`,
    stderr: 'gpugraph: 2 teams: 1.75 cards held, 1 job waiting for 1 card.\n',
  });
});

it('-o wide has more columns for every subject', { timeout: 240_000 }, async () => {
  const { url } = await serve(['--demo']);
  for (const [subject, titles] of [
    ['nodes', /POOL .*NAMESPACES +LOCATION/],
    ['devices', /POWER .*PODS/],
    ['pods', /CARD# +WORKLOAD/],
    ['jobs', /NODES +EXPLANATION/],
    ['queues', /PARENT +FIRST-WAITING/],
    ['issues', /SINCE +SOURCES/],
    ['idle', /SINCE +NODES/],
    ['families', /EMPTY-NODES +FREE-GiB/],
    ['teams', /LARGEST-JOB +OWNERS/],
  ] as const) {
    const { code, stdout } = await run(['top', subject, '--url', url, '-o', 'wide']);
    expect([code, stdout.split('\n')[0]]).toEqual([0, expect.stringMatching(titles)]);
  }
});

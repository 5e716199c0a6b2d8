import { describe, expect, it } from 'vitest';
import { kindsBeyond } from '../../src/cli/needs.js';
import { targetsOf } from '../../src/cli/why/find.js';
import { run, serve } from '../support/cli.js';
import { objectsOfCase } from '../support/objects/job-cases.js';
import { scratchFolder } from '../support/servers/processes.js';

const source = (name, items = objectsOfCase(name)) => [
  '--snapshot',
  scratchFolder().write('cluster.json', { kind: 'List', items }),
];
const COHORT = 'kueue-cohort-borrowing';

describe('top', () => {
  it('lists the jobs that wait, with reason and place', async () => {
    const { stdout, stderr } = await run(['top', '--state', 'waiting', ...source(COHORT)]);
    expect(stdout).toMatch(/never .* quota too small +2 .*\n.* next .* wants 4 +main +quota in use +1 /);
    expect(stderr).toContain('2 jobs: 0 cards held, 2 jobs waiting for 18 cards.');
  });

  it('narrows jobs by family', async () => {
    const { stdout } = await run(['top', 'jobs', '--family', 'a100', '-o', 'json', ...source('kueue-two-flavors')]);
    expect(JSON.parse(stdout).items.map(({ name }) => name)).toEqual(['spilled']);
  });

  it('puts each queue under its parent, and counts a waiting job once', async () => {
    const { stdout, stderr } = await run(['top', 'queues', '--sort', 'allocated', ...source(COHORT)]);
    const names = stdout.match(/^ *\S+/gm);
    expect(names).toEqual([
      'QUEUE',
      'research',
      '  vision',
      '    vision/main',
      '  speech',
      '    speech/main',
      '  tools',
      '    tools/main',
    ]);
    expect(stderr).toContain('7 queues: 2 jobs waiting for 18 cards.');
  });

  it('refuses a flag that the subject has no use for', async () => {
    expect(await run(['top', 'queues', '--family', 'h100'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Leave out --family'),
    });
  });

  it('reads no kind of jobs or queues for nodes, and no built-in one for moves', () => {
    const plurals = (needs) => kindsBeyond(needs).join();
    expect(plurals([])).toMatch(/workloads/);
    expect(plurals(['moves'])).toMatch(/deployments.*resourcequotas/);
    expect(plurals(['moves'])).not.toMatch(/workloads|podgroups|poddisruptionbudgets/);
    expect(kindsBeyond(['jobs', 'topology', 'moves'])).toEqual([]);
  });
});

it.each([
  [['train'], undefined, { name: 'train' }],
  [['vision', 'train'], undefined, { namespace: 'vision', name: 'train' }],
  [['pod', 'train'], undefined, { kind: 'pod', name: 'train' }],
  [['notebook', 'train'], 'vision', { namespace: 'vision', kind: 'notebook', name: 'train' }],
  [['vision', 'job', 'train'], undefined, { namespace: 'vision', kind: 'job', name: 'train' }],
])('why reads %j with the namespace %s', (parts, namespace, target) => {
  expect(targetsOf(parts, namespace)[0]).toEqual(target);
});

it('answers why and fit through a gateway', { timeout: 90_000 }, async () => {
  const { url } = await serve(source(COHORT));
  const ask = (...args) => run([...args, '--url', url]);
  const waits = await ask('why', 'vision/next');
  expect(waits).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^Needs 4 cards; queue vision has 2 left of 16;/),
  });
  expect(waits.stdout).toMatch(/Message: .*insufficient unused quota/);
  const runs = await ask('why', '-n', 'speech', 'Jobs/train', '-o', 'json');
  expect([runs.code, JSON.parse(runs.stdout)]).toMatchObject([
    0,
    { waits: false, cards: 8, nodes: ['elm-2'], reason: null },
  ]);
  expect(await ask('why', 'train-gxbs4')).toMatchObject({ code: 0, stdout: expect.stringContaining('holds 8 cards') });
  expect(await ask('why', 'train')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('speech/job/train; vision/job/train'),
  });
  expect(await ask('why', 'vision/nxet')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nearest is vision/job/next'),
  });

  const gang = await ask(
    'fit',
    '--pods',
    '2',
    '--cards',
    '2',
    '--within',
    'kubernetes.io/hostname',
    '-n',
    'vision',
    '--queue',
    'main',
  );
  expect(gang.stdout).toMatch(/It does not fit\. Needs 4 cards;[^]*ClusterQueue vision .* 2 +4\n[^]*elm-1 +4 pods/);
  const pod = (name, cards) =>
    `apiVersion: v1\r\nkind: Pod\r\nmetadata: {name: ${name}}\r\nspec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: ${cards}}}}]}\r\n`;
  const input = `\ufeff${[pod('small', 2), pod('large', 3), pod('bad', 'x')].join('---\r\n')}`;
  const file = await run(['fit', '-f', '-', '--queue', 'vision', '-o', 'json', '--url', url], { input });
  expect([file.code, JSON.parse(file.stdout).items.map(({ fits }) => fits)]).toEqual([2, [true, false, null]]);
});

it('why does not search for room for a job that waits on quota', async () => {
  const { code, stdout, stderr } = await run(['why', 'chat/llm-405b', '--demo', '-o', 'json']);
  expect([code, JSON.parse(stdout).reason]).toEqual([3, expect.stringMatching(/^QUOTA_/)]);
  expect(stdout + stderr).not.toContain('gave up');
});

it('why gives the moves that would make room', async () => {
  const objects = objectsOfCase('kai-queues').filter(({ kind }) => kind === 'Node' || kind === 'Pod');
  const large = objects.find(({ metadata }) => metadata.name === 'capped-gtpgq');
  large.spec.containers[0].resources = { limits: { 'nvidia.com/gpu': '8' } };
  large.metadata = { name: 'large', namespace: 'autonomy', uid: 'large' };
  const { code, stdout } = await run(['why', 'autonomy/large', ...source('', objects)]);
  expect([code, stdout]).toEqual([
    3,
    expect.stringMatching(/It would fit on walnut-3 after moving 1 pod with 3 cards:\nMOVE.*\nautonomy\/neighbour/),
  ]);
});

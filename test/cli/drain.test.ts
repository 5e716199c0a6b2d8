import { expect, it } from 'vitest';
import { run } from '../support/cli.js';
import { ownedBy } from '../support/objects/drain-objects.js';
import { container, node, pod } from '../support/objects/objects.js';

it.each([
  [[], 'Give either node names or --selector.'],
  [['a100-1', '-l', 'a=b'], 'Give either node names or --selector.'],
  [['-l', ' '], 'would select every node'],
  [['-l', 'rack=none'], 'No node matches'],
  [['a100-1', 'a100-9'], 'There is no node "a100-9".'],
  [['-l', 'kubernetes.io/hostname'], 'A drain is of one cluster'],
  [['a100-1', '--timeout', '5m'], 'a whole number of seconds'],
])('drain %j is refused as wrong usage', async (args, message) => {
  expect(await run(['drain', '--demo', '--yes', ...args])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it('a snapshot can be planned on, and not drained', async () => {
  const drain = (flag) => run(['drain', 'n', flag, '--snapshot', '-'], { input: JSON.stringify(node('n')) });
  expect(await drain('--dry-run')).toMatchObject({ code: 0, stdout: expect.stringContaining('To go: 0 pods') });
  expect(await drain('--yes')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('A snapshot cannot be drained'),
  });
});

it('tells stranded pods from uncertain and unknown ones, and counts the cards that stop elsewhere', async () => {
  const cards = (count) => ({ 'nvidia.com/gpu': String(count) });
  const using = (name, on, count, more = {}) =>
    pod(name, { on, containers: [container('main', cards(count))], metadata: ownedBy('ReplicaSet', name), ...more });
  const inGang = {
    metadata: ownedBy('StatefulSet', 'train'),
    annotations: { 'leaderworkerset.sigs.k8s.io/size': '2' },
  };
  const items = [
    ...Object.entries({ old: 24, full: 8, spare: 4 }).map(([name, count]) => node(name, { resources: cards(count) })),
    ...[using('train-0', 'old', 8, inGang), using('train-1', 'full', 8, inGang)],
    ...[
      using('a', 'old', 4),
      using('b', 'old', 4),
      using('share', 'old', 0, { annotations: { 'gpu-fraction': '0.5' }, spec: { schedulerName: 'kai-scheduler' } }),
    ],
  ];
  const { stdout } = await run(['drain', 'old', '--dry-run', '--snapshot', '-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
  for (const line of [
    /default\/a .* perhaps spare/,
    /default\/b .* perhaps nowhere/,
    /default\/share .* not known/,
    /default\/train-0 .*evict +nowhere/,
    /default\/train .* as a gang +2 +16 +8 cards on 1 other node/,
    /Stopping with their gangs: 8 more cards/,
    /Stranded, with no room on another node: 2 pods/,
    /Not known to fit or to be stranded: 1 pod/,
  ])
    expect(stdout).toMatch(line);
});

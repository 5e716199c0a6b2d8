import { expect, it } from 'vitest';
import { run } from '../support/cli.js';
import { node } from '../support/objects/objects.js';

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

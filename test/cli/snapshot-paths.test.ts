import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { run, serve } from '../support/cli.js';
import { gpuNode, gpuPod } from '../support/objects/objects.js';
import { scratchFolder } from '../support/servers/processes.js';

const CAPACITY = '{ capacity { cards allocatedCards } }';
const [HOST, HOLDER] = [gpuNode('n', ['a', 'b']), gpuPod('p', 'n', [['a', 40_000, 100]])];

it.each([
  ['serve --snapshot a b c --port 0', 'a b c', ''],
  ['fit --snapshot=a b --cards 2 --snapshot c d', 'a b c d', ''],
  ['snapshot --snapshot a - -o out', 'a -', ''],
  ['top --snapshot a pods', 'a', 'pods'],
  ['top --snapshot a b GPUs -n lab', 'a b', 'GPUs'],
  ['top --snapshot a pods --snapshot b c', 'a b c', 'pods'],
  ['top --snapshot a b -o csv pods', 'a b', 'pods'],
  ['top --snapshot a --snapshot pods', 'a pods', ''],
  ['top devices --snapshot a nodes pods', 'a nodes pods', 'devices'],
  ['top --snapshot east=a west=b', 'east=a west=b', ''],
  ['top --snapshot nodes/a pods/b', 'nodes/a pods/b', ''],
  ['query --snapshot a {x}', 'a', '{x}'],
  ['query --snapshot - a b {x} --variables {}', '- a b', '{x}'],
  ['query --snapshot a b -', 'a b', '-'],
  ['query --snapshot a @x b', 'a b', '@x'],
  ['query {x} --snapshot a -', 'a -', '{x}'],
  ['query --snapshot a b -- x', 'a b', 'x'],
])('gpugraph %s has the paths "%s" and the argument "%s"', async (line, paths, argument) => {
  const words = line.split(' ');
  const program = createProgram();
  const command = program.commands.find((candidate) => candidate.name() === words[0]).action(() => {});
  await program.parseAsync(words, { from: 'user' });
  expect([command.opts().snapshot.join(' '), command.args.join(' ')]).toEqual([paths, argument]);
});

it('reads a folder, and gzip on standard input, after one flag', async () => {
  const folder = scratchFolder();
  folder.write('nodes.json', HOST);
  const { code, stdout, stderr } = await run(['query', '--snapshot', '-', folder.path, CAPACITY], {
    input: gzipSync(JSON.stringify(HOLDER)),
  });
  expect([code, stderr, JSON.parse(stdout)]).toEqual([0, '', { data: { capacity: { cards: 2, allocatedCards: 1 } } }]);
});

it.each([['top'], ['fit'], ['query', CAPACITY], ['snapshot']])(
  '%s says once what a snapshot lacks',
  async (...args) => {
    const { code, stderr } = await run([...args, '--snapshot', scratchFolder().write('nodes.json', HOST)]);
    expect([code, stderr.match(/has no pods, so every card reads as free/g)?.length]).toEqual([0, 1]);
  },
);

it('serve logs what a snapshot lacks, and has it as a problem', async () => {
  const gateway = await serve(['--snapshot', scratchFolder().write('pods.json', HOLDER)]);
  const message = expect.stringContaining('has no nodes');
  expect(gateway.logs()).toContainEqual(expect.objectContaining({ level: 'warn', msg: message }));
  expect((await gateway.query('{ clusters { problems { message } } }')).clusters[0].problems).toContainEqual({
    message,
  });
});

import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { bounded } from '../../src/cli/mcp/bounded.js';
import { replyTo } from '../../src/cli/mcp/reply.js';
import { TOOLS } from '../../src/cli/mcp/tools.js';
import { startAssistant } from '../support/assistant.js';
import { gpugraph, run, serve } from '../support/cli.js';
import { ManualClock } from '../support/manual-clock.js';
import { gpuNode } from '../support/objects/objects.js';
import { scratchFolder } from '../support/servers/processes.js';

it('answers with each of its read-only tools', async () => {
  const { client, call } = await startAssistant(['--demo']);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['overview', 'why', 'fit', 'issues', 'schema', 'query']);
  for (const { annotations } of tools) expect(annotations.readOnlyHint).toBe(true);

  const overview = await call('overview');
  expect(overview).toMatchObject({ staleClusters: [], staleFeatures: [], warnings: ['The data is simulated.'] });
  const { capacity, families, longestWaiting } = overview.answer;
  expect(families.reduce((sum, it) => sum + it.capacity.cards, 0)).toBe(capacity.cards);

  const [{ name, namespace, kind }] = longestWaiting.items;
  expect((await call('why', { name, namespace, kind })).answer).toMatchObject({ name, waits: true });
  expect(await call('why', { name: 'no-such' })).toMatchObject({
    error: expect.stringContaining('There is no job or pod called "no-such"'),
    warnings: ['The data is simulated.'],
  });

  expect((await call('fit', { tolerations: [{ key: 'a' }] })).answer).toMatchObject({ fits: true });
  expect((await call('fit', { cards: 64 })).answer).toMatchObject({ fits: false, candidates: [] });
  expect(await client.callTool({ name: 'fit', arguments: { gpus: 64 } })).toMatchObject({ isError: true });

  const issues = await call('issues', { severity: ['FAULT'], limit: 1 });
  expect(issues.answer.items).toMatchObject([{ severity: 'FAULT', advice: expect.any(String) }]);
  expect(issues.warnings).toContainEqual(expect.stringMatching(/^Only the first 1 of \d+ issues/));

  const index = await call('schema');
  expect([index.cut, index.answer.rootFields]).toEqual([
    undefined,
    expect.arrayContaining([expect.stringMatching(/^fit\(/)]),
  ]);
  expect((await call('schema', { types: ['PodFilter'] })).answer.types.PodFilter).toContain('input PodFilter {');
  expect((await call('schema', { search: 'empty cards' })).answer.matches[0]).toMatch(/^\w+\.\w*emptyCards/i);
  expect((await call('schema', { types: ['GpuJobs'] })).error).toContain('The nearest is');

  const [example] = /\{ gpuJobs.*\}/.exec(tools.at(-1).description);
  expect((await call('query', { query: example })).answer.data.gpuJobs.items).toHaveLength(5);
  expect((await call('query', { query: '{ gpus }' })).error).toContain('Cannot query field "gpus"');
});

it('changes nothing on a gateway that would allow it, and says when that gateway is gone or back', async () => {
  const gateway = await serve(['--demo']);
  const { call } = await startAssistant(['--url', gateway.url]);
  const cordon = 'mutation M { nodeCordon(name: "a100-2") { node { name } } }';
  for (const query of [cordon, `query Q { revision } ${cordon}`, 'subscription { podAdded { type } }'])
    expect((await call('query', { query })).error).toMatch(/^A (mutation|subscription) is refused/);
  expect(await gateway.query('{ clusterNode(name: "a100-2") { schedulable } }')).toEqual({
    clusterNode: { schedulable: true },
  });

  await gateway.stop('SIGKILL');
  expect(await call('overview')).toMatchObject({ staleClusters: null, error: expect.stringContaining('Cannot reach') });
  await serve([
    '--snapshot',
    scratchFolder().write('a.json', gpuNode('n', ['a'])),
    '--port',
    new URL(gateway.url).port,
  ]);
  expect(await call('overview')).toMatchObject({
    answer: { capacity: { cards: 1 } },
    warnings: expect.arrayContaining([expect.stringContaining('has no pods')]),
  });
});

it('cuts a long answer, says so, and drops the cursor that would skip the rest', async () => {
  const items = Array.from({ length: 400 }, (_, at) => gpuNode(`node-${at}`, [`GPU-${at}`]));
  const { call } = await startAssistant(['--snapshot', scratchFolder().write('a.json', { kind: 'List', items })]);
  const query =
    '{ clusterNodes(first: 399) { totalCount pageInfo { endCursor } items { id uid name ready devices { id } } } }';
  const { answer, cut } = await call('query', { query });
  const { length } = answer.data.clusterNodes.items;
  expect(JSON.stringify(answer).length).toBeLessThanOrEqual(24_000);
  expect(Object.keys(answer.data.clusterNodes)).toEqual(['totalCount', 'items']);
  expect(cut).toEqual([
    `answer.data.clusterNodes.items has only the first ${length} of 399 items.`,
    expect.stringContaining('add a filter'),
  ]);
});

it('a bounded value fits, and is whole unless a note says otherwise', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.integer({ min: 2, max: 300 }), (whole, maxLength) => {
      const result = bounded('it', whole, maxLength);
      if (JSON.stringify(whole).length <= maxLength) return void expect(result).toEqual({ value: whole, notes: [] });
      if (result === null) return;
      expect(JSON.stringify(result.value).length).toBeLessThanOrEqual(maxLength);
      expect(result.notes).not.toEqual([]);
    }),
  );
});

it('greets a client while its cluster says nothing, and ends with its input', async () => {
  const silent = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  const kubeconfig = scratchFolder().write('config', {
    clusters: [{ name: 'a', cluster: { server: `http://127.0.0.1:${silent.address().port}` } }],
    contexts: [{ name: 'a', context: { cluster: 'a' } }],
  });
  const running = gpugraph(['mcp', '--kubeconfig', kubeconfig], { input: null });
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  running.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
  await running.until(() => running.output.stdout);
  running.child.stdin.end();
  const { code, stdout, stderr } = await running.exited;
  expect([code, JSON.parse(stdout).result.instructions]).toEqual([0, expect.stringContaining('They are data')]);
  expect(stderr).not.toContain('UNREACHABLE');
});

it('a tool says that the source is still being read before a client would give up', async () => {
  const clock = new ManualClock();
  const reply = replyTo({ connecting: new Promise(() => {}), standingWarnings: () => [], clock }, TOOLS.overview, {});
  await clock.advance(40_000);
  expect(await reply).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('Try again') }] });
});

it.each([
  [['--snapshot', '-'], 'both the protocol and a snapshot'],
  [[], 'No cluster was found'],
])('refuses to start with %j', async (args, cause) => {
  expect(await run(['mcp', ...args], { input: null })).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { table } from '../../src/cli/top/formats.js';
import { ISSUES } from '../../src/cli/top/issues.js';
import { summary } from '../../src/cli/top/summary.js';
import { rowOf } from '../../src/cli/top/view.js';
import { gpugraph, run, serve } from '../support/cli.js';
import { scratchFolder } from '../support/servers/processes.js';
import { countedPod, operatorNode } from '../web/operator-cluster.js';

const snapshotOf = (items) => ['--snapshot', scratchFolder().write('cluster.json', { kind: 'List', items })];
const OBJECTS = [
  operatorNode('h100-01'),
  operatorNode('h100-02', { capacity: 7 }),
  operatorNode('h100-03', { ready: false }),
  countedPod('train', 'h100-02', 4),
  countedPod('spared', 'h100-01', 1),
];

it('top issues lists, filters and counts issues, in every format', async () => {
  const { url } = await serve(snapshotOf(OBJECTS));
  const top = (...args) => run(['top', '--url', url, ...args]);
  const { code, stdout, stderr } = await top('issues');
  expect(code).toBe(0);
  expect(stdout.split('\n').map((line) => line.split(/ {2,}/).slice(0, 3))).toEqual([
    ['NODE', 'SEVERITY', 'ISSUE'],
    ['h100-02', 'Fault', '1 card missing'],
    ['h100-03', 'Fault', 'not ready'],
    [''],
  ]);
  expect(stderr).toMatch(/^gpugraph: 2 issues: 2 faults\.\n[^]*No exporter's errors are read in/);
  expect(JSON.parse((await top('--kind', 'cards_missing', '-o', 'json')).stdout).items).toMatchObject([
    { node: 'h100-02', severity: 'FAULT', cards: 1, jobCount: 1, jobs: 'research/train' },
  ]);
  expect((await top('issues', '--node', 'h100-03', '-o', 'csv')).stdout).toMatch(
    /^cluster,node,severity,kind,.*\n.*,h100-03,FAULT,NODE_NOT_READY,.*\n$/,
  );
  expect((await top('issues', '--severity', 'planned')).stderr).toContain('No issue matches.');
  expect((await top('issues', '--node', 'h100-3')).stderr).toContain('There is no node called "h100-3"');
  expect(await top('nodes', '--severity', 'fault')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Only issues have a severity/),
  });
  expect((await top()).stderr).toMatch(/gpugraph: 2 faults.*\. See "top issues"\./);

  const watching = gpugraph(['top', 'issues', '--watch', '--url', url]);
  await watching.until(() => /Z {2}2 issues: 2 faults\nNODE/.test(watching.output.stdout));

  const why = async (name) => (await run(['why', `research/${name}`, '--url', url])).stdout;
  expect(await why('train')).toContain('\nFault on h100-02: ');
  expect(await why('spared')).not.toContain('Fault');
});

it('top says that there are no issues only when that is known', async () => {
  expect((await run(['top', 'issues', ...snapshotOf([OBJECTS[0]])])).stderr).toContain('gpugraph: No issues.');
  const clusters = [{ access: { seesNodes: true } }];
  const reading = { totalCount: 0, clusters, staleClusters: [], staleFeatures: [], errors: [], narrowing: {} };
  for (const doubt of [
    { staleClusters: ['east'] },
    { staleFeatures: [{ name: 'card errors' }] },
    { clusters: [...clusters, { access: { seesNodes: false } }] },
  ])
    expect(summary(ISSUES, { ...reading, ...doubt })).toBe('It is not known whether there are issues');
});

it('top does without faults and reasons on a gateway that has none', async () => {
  const { url } = await serve(snapshotOf(OBJECTS));
  // To the gateway, the renamed fields are as unknown as they are to an older one.
  const older = createServer(async (request, response) => {
    const body = (await text(request)).replace(/health(Summary|Issues)|cordonReason/g, 'unknown');
    const answer = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    response.writeHead(answer.status).end(await answer.text());
  });
  await once(older.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => older.close().closeAllConnections());
  const top = (subject) => run(['top', subject, '--url', `http://127.0.0.1:${older.address().port}`]);
  const nodes = await top('nodes');
  expect([nodes.code, nodes.stdout.includes('h100-02'), nodes.stderr.includes('fault')]).toEqual([0, true, false]);
  expect(await top('issues')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/may be older than this command/),
  });
});

it('an issue keeps to one line, and gives what room there is to its advice and jobs', () => {
  const row = rowOf(ISSUES, {
    ...{ cluster: { name: 'east' }, node: { name: 'h100-07' }, device: { index: 3 }, severity: 'FAULT', cards: 1 },
    ...{ kind: 'CARD_ERROR', code: 79, since: new Date(0).toISOString(), stillSchedulable: true, signals: [] },
    summary: 'Card 3 has fallen off the bus.',
    advice: 'Drain the node and restart the machine. If it happens again, have the card replaced.',
    jobs: ['pretrain', 'evaluate'].map((name) => ({ namespace: 'research', name, owner: 'llm-runs' })),
  });
  const at = (width) => table(ISSUES, { rows: [row], clusters: [] }, 600_000, { width, color: false, clip: false });
  expect(at(80)).toEqual([
    'NODE     SEVERITY  ISSUE                 OPEN  AGE  JOBS  ADVICE',
    'h100-07  Fault     error on card 3 (79)  yes   10m     2  Drain the node and re…',
  ]);
  expect(at(160)[1]).toHaveLength(160);
  expect(at(160)[1]).toContain('research/pretrain, research…  llm-runs  Drain the node and restart the machine. If');
  expect(at(Infinity)[1]).toMatch(/research\/evaluate .* replaced\. {2}Card 3 has fallen off the bus\.$/);
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, it, onTestFinished } from 'vitest';
import { reportSyncProgress } from '../../src/cli/sync-progress.js';
import { bar, gibibytes } from '../../src/cli/top/cells.js';
import { csvLine } from '../../src/cli/top/formats.js';
import { NODES } from '../../src/cli/top/nodes.js';
import { Reader } from '../../src/cli/top/reader.js';
import { tableLines } from '../../src/cli/top/table.js';
import { gpugraph, run, serve } from '../support/cli.js';
import { hasControlPlane, startControlPlane } from '../support/servers/control-plane.js';
import { ManualClock } from '../support/manual-clock.js';
import { gpuNode, gpuPod, waitingPod } from '../support/objects/objects.js';
import { freePorts, scratchFolder, startProcess } from '../support/servers/processes.js';
import { find, PATH } from '../support/setup/programs.js';

const CARD = { devmem: 40_960 };
const OBJECTS = [
  gpuNode(
    'alpha',
    [
      { id: 'A0', ...CARD },
      { id: 'A1', ...CARD, health: false },
    ],
    { labels: { zone: 'a' } },
  ),
  gpuNode('beta', [{ id: 'B0', ...CARD }], { spec: { unschedulable: true } }),
  gpuPod('serve', 'alpha', [['A0', 10_240, 10]], { namespace: 'speech' }),
  gpuPod('train', 'beta', [['B0', 40_960, 100]], { namespace: 'vision', labels: { team: 'red' } }),
  waitingPod('wait', { namespace: 'vision' }),
];
const snapshotOf = (items = OBJECTS) => ['--snapshot', scratchFolder().write('cluster.json', { kind: 'List', items })];
const namesIn = ({ stdout }) => JSON.parse(stdout).items.map(({ name, uuid }) => name ?? uuid);
const ESCAPE = '\x1b';

describe('top', () => {
  it('prints aligned tables, with the totals on standard error', async () => {
    const source = snapshotOf();
    expect(await run(['top', ...source])).toEqual({
      code: 0,
      stdout: `\
NODE   STATUS             ALLOCATED         CARDS  EMPTY    GiB  FAMILY
alpha  Ready,1 unhealthy  █░░░░░░░░░  13%  0.25/2      0  10/80  NVIDIA A40
beta   Cordoned           ██████████ 100%     1/1      0  40/40  NVIDIA A40
`,
      stderr:
        'gpugraph: 2 nodes: 1.25 of 3 cards allocated, 0 empty, 1 unhealthy.\ngpugraph: 1 fault. See "top issues".\n',
    });
    expect((await run(['top', 'gpus', ...source])).stdout).toBe(`\
NODE   #  STATUS           ALLOCATED          GiB  FAMILY      SLOTS  UUID
alpha  0  Held             ███░░░░░░░  25%  10/40  NVIDIA A40   1/10  A0
alpha  1  Unhealthy        ░░░░░░░░░░   0%   0/40  NVIDIA A40   0/10  A1
beta   0  NodeUnavailable  ██████████ 100%  40/40  NVIDIA A40   1/10  B0
`);
    expect((await run(['top', '-n', 'vision', ...source])).stdout).toBe(`\
NAMESPACE  POD    STATUS   CARDS               GiB  NODE  FAMILY
vision     train  Running  ██████████ 1         40  beta  NVIDIA A40
vision     wait   Pending  ░░░░░░░░░░ wants 1    -  -     -
`);
  });

  it('filters, sorts and pages through a gateway whose pages are small', async () => {
    const config = scratchFolder().write('config.yaml', 'limits: { pageSize: 1 }');
    const { url } = await serve([...snapshotOf(), '--config', config]);
    const top = (...args) => run(['top', '--url', url, ...args]);
    expect(namesIn(await top('devices', '--sort', 'allocated', '-o', 'json'))).toEqual(['B0', 'A0', 'A1']);
    expect(namesIn(await top('devices', '-l', 'zone=a', '-o', 'json'))).toEqual(['A0', 'A1']);
    expect((await top('pods', '-l', 'team=red', '-o', 'csv')).stdout).toBe(`\
cluster,namespace,name,status,node,model,cards,memoryMiB,utilizationPercent,createdAt,vendor,family,waitingCards,statusReason,statusMessage,measuredCards
snapshot,vision,train,Running,beta,NVIDIA A40,1,40960,,,NVIDIA,NVIDIA A40,0,,,
`);
    expect((await top('-l', 'zone=none', '-o', 'csv')).stdout).toMatch(/^cluster,name,.*\n$/);
  });

  it('prints cluster text as text, in every format', async () => {
    const model = `=1+1${ESCAPE}[2J\u009b\u202e\n"x",`;
    const taints = [{ key: `example.com/${ESCAPE}[2J\u009b\u202e\n`, effect: 'NoSchedule' }];
    const source = snapshotOf([gpuNode('alpha', [{ id: 'A0', type: model }], { spec: { taints } })]);
    const [table, csv, json] = await Promise.all(
      ['table', 'csv', 'json'].map((to) => run(['top', '-o', to, ...source])),
    );
    for (const { stdout } of [table, csv, json]) expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(table.stdout).toContain('example.com/\\u001b[2J\\u009b\\u202e\\u000a');
    expect(csv.stdout).toContain(`,"'=1+1\\u001b[2J\\u009b\\u202e\\u000a""x"",",`);
    expect(JSON.parse(json.stdout).items[0].model).toBe(model);
  });

  it('is quiet when its reader goes away', async () => {
    const watcher = gpugraph(['top', '--watch', ...snapshotOf()]);
    watcher.child.stdout.destroy();
    expect(await watcher.exited).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  it('goes on when nobody reads its messages', async () => {
    const command = gpugraph(['top', '--demo']);
    command.child.stderr.destroy();
    expect(await command.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('h100-1') });
  });

  it.each([
    [
      'redirects',
      (response) => response.writeHead(308, { location: 'https://gpus.example.com/graphql' }).end(),
      'redirects to https://gpus.example.com/graphql',
    ],
    ['breaks off', (response) => response.writeHead(200).write('{"data":', () => response.destroy()), 'broke off'],
  ])('says so when the gateway %s', async (_, answer, cause) => {
    const proxy = createServer((request, response) => request.resume().on('end', () => answer(response))).listen(
      0,
      '127.0.0.1',
    );
    onTestFinished(() => void proxy.close().closeAllConnections());
    await once(proxy, 'listening');
    expect(await run(['top', '--url', `http://127.0.0.1:${proxy.address().port}`])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  it.each([
    [['racks'], 'nodes, devices, pods, jobs, queues, issues or idle'],
    [['nodes', '-n', 'vision'], 'Only pods, jobs, queues and idle jobs have a namespace'],
    [['jobs', '--window', '1h'], 'Only idle jobs have a window'],
    [['idle', '--window', '5'], 'from 1m to 31d'],
    [['idle', '--below', '0'], 'above 0'],
    [['-n', ''], 'needs a name'],
    [['--family', 'h100,'], 'needs a name'],
    [['devices', '--phase', 'failed'], 'Only pods have a phase'],
    [['--phase', 'broken'], 'pending, running'],
    [['-l', 'zone in (a'], 'selector'],
    [['-o', 'xml'], 'table, json, csv'],
    [['--interval', '0'], '0.1 to 3600'],
  ])('refuses %j', async (args, cause) => {
    expect(await run(['top', '--demo', ...args])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  it('fails with the cause when no cluster can be read, after saying what it waits for', async () => {
    const silent = createServer(() => {}).listen(0, '127.0.0.1');
    onTestFinished(() => void silent.close().closeAllConnections());
    await once(silent, 'listening');
    const kubeconfig = scratchFolder().write('config', {
      'current-context': 'slow',
      clusters: [
        {
          name: 'slow',
          cluster: { server: `http://127.0.0.1:${silent.address().port}`, 'insecure-skip-tls-verify': true },
        },
      ],
      contexts: [{ name: 'slow', context: { cluster: 'slow' } }],
    });
    expect(await run(['top', '--kubeconfig', kubeconfig])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(
        /Still reading after \d+ s: slow \(waiting for nodes, waiting for pods\)\.\n.*No cluster has synced/s,
      ),
    });
  });
});

describe('top --watch', () => {
  it('prints only changes, says when the gateway is lost, and goes on when it is back', async () => {
    const port = String((await freePorts(1))[0]);
    const gateway = await serve([...snapshotOf(), '--port', port]);
    const watcher = gpugraph(['top', '--url', gateway.url, '-w', '--interval', '0.1', '-o', 'json']);
    await watcher.until(() => watcher.output.stdout.includes('\n'));
    await gateway.stop();
    await watcher.until(() => watcher.output.stderr.includes('Not updating. Cannot reach'));
    await serve([...snapshotOf(OBJECTS.slice(0, 1)), '--port', port]);
    await watcher.until(() => watcher.output.stdout.split('\n').length > 2);
    const { code, stdout, stderr } = await watcher.stop('SIGINT');
    const lines = stdout.trimEnd().split('\n');
    expect([code, lines.map((line) => namesIn({ stdout: line }))]).toEqual([0, [['alpha', 'beta'], ['alpha']]]);
    expect(stderr).toContain('up to date again');
  });

  // util-linux's `script` gives the command a real terminal.
  const script = process.platform === 'linux' ? find('script', PATH) : undefined;
  it.skipIf(!script).each([
    [{}, true],
    [{ NO_COLOR: '1' }, false],
  ])('redraws what fits a terminal, with %j', async (env, colored) => {
    const command = `stty rows 6 cols 50; exec "$NODE" dist/cli/main.js top devices -w --interval 0.1 --sort allocated --snapshot "$FILE"`;
    const terminal = startProcess(script, ['-qec', command, '/dev/null'], {
      env: { PATH: process.env.PATH, TERM: 'xterm', NODE: process.execPath, FILE: snapshotOf()[1], ...env },
    });
    onTestFinished(async () => void (await terminal.stop()));
    const frame = await terminal.until(() => terminal.output.stdout.split(`${ESCAPE}[H`).slice(2, -1)[0]);
    expect(frame.includes(`${ESCAPE}[32m`)).toBe(colored);
    expect(frame.replace(new RegExp(`${ESCAPE}\\[\\d*[A-Za-z]`, 'g'), '').split('\r\n')).toEqual([
      expect.stringMatching(/^\d\d:\d\d:\d\d {2}1 fault {2}first 2 of 3 devices:$/),
      '1.25 of 3 cards allocated, 0 empty, 1 unhealthy',
      'NODE   #  STATUS           ALLOCATED  FAMILY',
      'beta   0  NodeUnavailable  100%       NVIDIA A40',
      'alpha  0  Held              25%       NVIDIA A40',
      '',
    ]);
  });
});

it.skipIf(!hasControlPlane)('top shows a tenant their own pods, and says when the cluster is stale', async () => {
  const plane = await startControlPlane();
  onTestFinished(plane.stop);
  await plane.createAll(OBJECTS);
  await plane.grant('nobody', [['list', 'pods']], 'speech');
  const gateway = await serve(['--kubeconfig', plane.kubeconfig, '--auth', 'kubernetes']);
  const top = (subject, token) =>
    run(['top', subject, '--url', gateway.url, '-o', 'json'], { env: { GPUGRAPH_TOKEN: token } });

  expect(namesIn(await top('pods', plane.tokens.nobody))).toEqual(['serve']);
  const nodes = await top('nodes', plane.tokens.nobody);
  expect([nodes.code, namesIn(nodes), nodes.stderr]).toEqual([
    0,
    [],
    expect.stringContaining('may not list the nodes'),
  ]);
  const foreign = await run(['top', '-n', 'vision', '--url', gateway.url], {
    env: { GPUGRAPH_TOKEN: plane.tokens.nobody },
  });
  expect(foreign.stderr).toContain('may not list all the pods of test');
  expect(await top('pods', '')).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('GPUGRAPH_TOKEN') });

  const watcher = gpugraph(['top', '--kubeconfig', plane.kubeconfig, '-w', '--interval', '0.1', '-o', 'json']);
  await watcher.until(() => watcher.output.stdout.includes('"staleClusters":[]'));
  await plane.stopApiServer();
  await watcher.until(() => watcher.output.stdout.includes('"staleClusters":["test"]'));
  await expect.poll(() => watcher.output.stderr).toContain('The cluster test is STALE, and is shown as last known.');
});

it.each([
  ['You need more than 100 new access reviews a second. Slow down.', [1000]],
  ['The operation costs more than 1 (limits.cost).', [1000, 500, 250, 125, 63, 32, 16, 8, 4, 2, 1]],
])('pages are whole again after a failure with "%s"', async (message, tried) => {
  const sizes = [];
  let result = { errors: [{ message, extensions: { code: 'LIMIT_EXCEEDED' } }] };
  const connection = {
    async *run({ variables }) {
      sizes.push(variables.first);
      yield { result };
    },
  };
  const reader = new Reader(connection, NODES, { sort: 'name' });
  await expect(reader.read()).rejects.toThrow(message);
  result = { data: { list: { items: [], pageInfo: { hasNextPage: false } } } };
  await reader.read();
  expect(sizes).toEqual([...tried, 1000]);
});

it('progress is reported only while a first sync is long', async () => {
  const [clock, messages] = [new ManualClock(), []];
  const watches = [
    { resource: 'nodes', lists: 1, lastContactAt: 1 },
    { resource: 'pods', lists: 0, lastContactAt: 1 },
  ];
  const clusters = [
    { name: 'east', state: 'SYNCING', watches },
    { name: 'west', state: 'LIVE', watches },
  ];
  const stop = reportSyncProgress({ clock, clusters, settled: new Promise(() => {}) }, (text) => messages.push(text));
  await clock.advance(7_000);
  stop();
  await clock.advance(60_000);
  expect(messages).toEqual(
    [2, 7].map((seconds) => `Still reading after ${seconds} s: east (nodes done, pods arriving).`),
  );
});

it('a request for the memory that is shown fits', () => {
  expect([46_068, 40_960, 196_592, null].map(gibibytes)).toEqual(['44.9', '40', '191', null]);
});

it('a bar is empty or full only when the card is', () => {
  expect([0, 0.001, 0.999, 1, 1.5].map(bar)).toEqual([
    '░░░░░░░░░░ ',
    '█░░░░░░░░░ ',
    '█████████░ ',
    '██████████ ',
    '██████████+',
  ]);
});

const anyText = fc.string({ unit: fc.constantFrom(...'a =+-@;,"\t\r\n\x1b\x9b\u202e显卡é🙂＝') });

it('a narrow screen gives room by rank, and shortens names in the middle before it cuts figures', () => {
  const columns = [
    { title: 'POD', shrinks: true, cells: ['llama-70b-instruct-5ecd32762b-0949b'] },
    { title: 'CARDS', barRank: 3, cells: [{ bar: bar(1), text: '8', tone: 'good' }] },
    { title: 'AGE', rank: 2, cells: ['2d'] },
    { title: 'FAMILY', rank: 1, cells: ['NVIDIA H100'] },
  ];
  const rowAt = (width, clip = true) => tableLines(columns, { color: false, width, clip })[1];
  expect([rowAt(80), rowAt(60), rowAt(55), rowAt(50), rowAt(30), rowAt(30, false)]).toEqual([
    'llama-70b-instruct-5ecd32762b-0949b  ██████████ 8  2d   NVIDIA H100',
    'llama-70b-instruct-5ecd32762b-0949b  8      2d   NVIDIA H100',
    'llama-70b-instruct-5ecd32762b-0949b  8      NVIDIA H100',
    'llama-70b-instruct-5ecd32762b-0949b  8      2d',
    'llama-70b-i…2762b-0949b  8',
    'llama-70b-instruct-5ecd32762b-0949b  8',
  ]);
});

it('a table stays aligned and within its screen, whatever its text', () => {
  fc.assert(
    fc.property(fc.array(anyText), fc.integer({ min: 1, max: 60 }), (cells, width) => {
      const columns = [
        { title: 'A', cells },
        { title: 'B', cells: cells.map(() => 'x') },
      ];
      const whole = tableLines(columns, { color: false, width, clip: false });
      expect(new Set(whole.map((line) => stringWidth(line))).size).toBe(1);
      for (const line of tableLines(columns, { color: false, width, clip: true })) {
        expect(stringWidth(line)).toBeLessThanOrEqual(width);
        expect(line).not.toMatch(/[\p{Cc}\p{Cf}]/u);
      }
    }),
  );
});

it('no CSV cell starts a formula or splits in two, whatever its text', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const line = csvLine([text]);
      expect(line).toMatch(/^([^",\n]*|"([^"\n]|"")*")$/);
      expect(line).not.toMatch(/(^|;)[\s"]*[=+\-@＝]/);
    }),
  );
});

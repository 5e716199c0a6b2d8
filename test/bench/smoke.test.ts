import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startFleet } from './contenders.js';
import { OPERATIONS } from './heavy/operations.js';
import { hasControlPlane } from '../support/servers/control-plane.js';
import { startProcess } from '../support/servers/processes.js';
import { hasPrometheus } from '../support/servers/prometheus.js';

async function run(script, flags) {
  const bench = startProcess(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...flags.split(' ')]);
  onTestFinished(async () => void (await bench.stop()));
  const { code, stdout, stderr } = await bench.exited;
  expect(code, stderr).toBe(0);
  return stdout;
}

/** The cells of a table, by the title of each row. */
const rowsIn = (stdout) =>
  Object.fromEntries(
    stdout
      .match(/^\|.*\|$/gm)
      .map((line) =>
        line
          .slice(1, -1)
          .split('|')
          .map((cell) => cell.trim()),
      )
      .map(([title, ...cells]) => [title, cells]),
  );

it('the benchmark finds all answers equal and fills every row, at a tiny size', { timeout: 300_000 }, async () => {
  const stdout = await run('main.js', '--nodes 5 --rounds 1 --effort 0.005');
  expect(stdout.match(/^\|.* \| (\*\*short:\*\* )?[\d.,]+(×| MiB| µs| \/s).*\|$/gm)).toHaveLength(18);
  expect(stdout).toContain('Peak memory at 30 pods, against stock');
  expect(stdout.match(/^top on 5 nodes .*\d× .*\d× /gm)).toHaveLength(2);
});

describe('played tabs', { timeout: 300_000 }, () => {
  async function play(flags) {
    const stdout = await run(
      'dashboards.js',
      `--nodes 40 --churn 30 --tabs 20 --tenants 0.3 --seconds 3 --patience 100 ${flags}`,
    );
    // A busy machine may make the gateway refuse work for a while, which is not an error in an operation.
    expect(stdout).not.toMatch(/ × \w+ in \w+/);
    return rowsIn(stdout);
  }

  it('of the released dashboard all load', async () => {
    const [arrived] = (await play('--dashboard released'))['Tabs loaded at the end'];
    expect(arrived).toBe('20');
  });

  it('of the current dashboard all load, and are all there again after a crowd', async () => {
    const [arrived, , , recovered] = (await play('--allocator operator --jobs 100 --queues 10 --overload'))[
      'Tabs loaded at the end'
    ];
    expect([arrived, recovered]).toEqual(['20', '20']);
  });
});

it("the jobs' benchmark fills every row, at a tiny size", { timeout: 300_000 }, async () => {
  const rows = rowsIn(await run('jobs.js', '--nodes 50 --jobs 200 --queues 10 --rounds 1'));
  expect(Object.values(rows).filter(([figure]) => /^[\d.,]+$/.test(figure))).toHaveLength(13);
  expect(rows['100 waiting jobs, with why'][1]).toBe('50');
});

it("the scrape's benchmark fills every row, at a tiny size", { timeout: 300_000 }, async () => {
  const rows = rowsIn(await run('scrape.js', '--nodes 20 --jobs 50 --queues 4 --rounds 1'));
  expect(Object.values(rows).filter(([ms, series]) => ms > 0 && parseInt(series) > 0)).toHaveLength(4);
});

it('one build can be compared with another, on a fleet with jobs', { timeout: 300_000 }, async () => {
  const rows = rowsIn(await run('builds.js', '--gateway . --nodes 5 --jobs 20 --queues 2 --rounds 1'));
  expect(Object.values(rows).filter((cells) => /^[\d.]+×$/.test(cells[2]))).toHaveLength(6);
});

it('the heaviest operations are valid, but for the one that is meant not to be', { timeout: 300_000 }, async () => {
  const rows = rowsIn(await run('stalls.js', '--nodes 10 --churn 30'));
  const isInvalid = (name) => !/answered|LIMIT_EXCEEDED|OVERLOADED|in part, FORBIDDEN/.test(rows[name].at(-1));
  expect(Object.keys(OPERATIONS).filter(isInvalid)).toEqual(['document-of-mistakes']);
});

it('the played API server tells one history, to each watch and from any version', { timeout: 60_000 }, async () => {
  const fleet = await startFleet({ nodes: 3, waiting: 5, allocator: 'operator' });
  onTestFinished(() => fleet.stop());
  const get = (path) => fetch(`${fleet.url}/test/api/v1/${path}`);
  async function watch(after, count) {
    const input = Readable.fromWeb((await get(`pods?watch=true&resourceVersion=${after}`)).body);
    const events = [];
    for await (const line of createInterface(input)) if (events.push(JSON.parse(line)) === count) break;
    input.destroy();
    return events;
  }
  const uids = new Set((await (await get('pods')).json()).items.map(({ metadata }) => metadata.uid));
  expect(uids.size).toBe(95);
  await fleet.call('startChurn', 'test', 1_000);

  const [events, beside] = await Promise.all([watch(1, 600), watch(1, 600)]);
  expect(beside).toEqual(events);
  for (const [i, { type, object }] of events.entries()) {
    const { uid, resourceVersion } = object.metadata;
    expect([resourceVersion, uids.has(uid)]).toEqual([String(i + 2), type !== 'ADDED']);
    if (type === 'ADDED') uids.add(uid);
    if (type === 'DELETED') uids.delete(uid);
  }
  expect(await watch(501, 100)).toEqual(events.slice(500));
  for (const path of ['pods?limit=1', 'namespaces/team-1/pods?fieldSelector=metadata.name%3Dnone'])
    expect(Number((await (await get(path)).json()).metadata.resourceVersion)).toBeGreaterThan(600);
});

it.runIf(hasControlPlane)(
  "the tenants' benchmark answers every poll, at a tiny size",
  { timeout: 300_000 },
  async () => {
    const script = fileURLToPath(new URL('tenants.js', import.meta.url));
    const bench = startProcess(process.execPath, [
      script,
      ...'--case bindings --tenants 6 --namespaces 3 --seconds 1'.split(' '),
    ]);
    onTestFinished(async () => void (await bench.stop()));
    const { code, stdout, stderr } = await bench.exited;
    expect(code, stderr).toBe(0);
    expect(stdout).toContain('| Failed polls (target 0) | 0 | 0 |');
    expect(stdout).toContain('| Tenants never answered | 0 | 0 |');
  },
);

it.runIf(hasPrometheus)(
  'the bill has the same hours from the rule as from the gauges, at a tiny size',
  { timeout: 300_000 },
  async () => {
    const rows = rowsIn(await run('bill.js', '--accounts 5 --jobs 5 --days 2 --rounds 1'));
    expect(rows['2 days with the rule, allocated and used'][0]).toMatch(/^[\d,]+$/);
  },
);

it.runIf(hasPrometheus)('a chart is the same from the rules as from the cards', { timeout: 300_000 }, async () => {
  // Rules are read only for more than about 2,000 cards.
  const rows = rowsIn(await run('history.js', '--nodes 260 --rounds 1'));
  expect(rows.UTILIZATION_PERCENT.join(' ')).toMatch(/^[\d,]+ [\d,]+ [\d.,]+× [\d,]+$/);
});

it.runIf(hasPrometheus)(
  'the queries for errors find the sick cards, and those for idle jobs the idle ones, at a tiny size',
  { timeout: 300_000 },
  async () => {
    const stdout = await run('exporter-queries.js', '--nodes 3 --sick 1');
    expect(stdout).toMatch(/Errors: stopped cards' +│ \d+ +│ 0 /);
  },
);

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configSchema } from '../../../src/app/config-schema.js';
import { DateTime } from '../../../src/graph/scalars.js';
import { gridOf } from '../../../src/features/telemetry/ranges.js';
import { startGraph } from '../../support/graph.js';
import { gpuNode, gpuPod, node } from '../../support/objects/objects.js';
import { freePorts, scratchFolder } from '../../support/servers/processes.js';
import { DAY, iso, MINUTE, NOW, startFront, startTelemetry } from '../../support/telemetry.js';

const OBJECTS = [gpuNode('oak', ['GPU-a']), gpuPod('job', 'oak', [['GPU-a', 40_000, 100]])];
const USAGE = '{ device(uuid: "GPU-a") { usage { utilizationPercent } } }';
const EVERYTHING = `{
  device(uuid: "GPU-a") {
    uuid aliasId driverVersion
    usage { powerWatts }
    history(metric: POWER_WATTS) { value }
    allocations { usage { memoryUsedMiB } }
  }
  idleDevices { uuid }
  cardHours(from: "${iso(NOW - DAY)}", to: "${iso(NOW)}") { hours }
  capacityHistory(metric: POWER_WATTS) { value }
}`;
const INVENTORY = { uuid: 'GPU-a', aliasId: null, driverVersion: null };
const NO_REPORTS = { idleDevices: null, cardHours: null, capacityHistory: null };

const json =
  (body, status = 200) =>
  (response) =>
    response.writeHead(status).end(JSON.stringify(body));
const vector = (result, more) => json({ status: 'success', data: { resultType: 'vector', result }, ...more });
const reading = (value, metric = { gg_card: 'GPU-a' }) => vector([{ metric, value: [0, String(value)] }]);

async function start(answer, settings, objects = OBJECTS) {
  const front = await startFront();
  front.answer = answer;
  return { front, graph: await startTelemetry(objects, { prometheus: { url: front.url, ...settings } }) };
}

function expectUnavailable({ data, errors }, reason) {
  expect(data).toEqual({
    device: {
      ...INVENTORY,
      usage: { powerWatts: null },
      history: null,
      allocations: [{ usage: { memoryUsedMiB: null } }],
    },
    ...NO_REPORTS,
  });
  const error = { message: `The Prometheus of test ${reason}.`, extensions: { code: 'UPSTREAM_UNAVAILABLE' } };
  expect(errors).toMatchObject(Array(6).fill(error));
}

describe('a Prometheus in trouble costs only its own fields', () => {
  it.each([
    ['HTML', (response) => response.end('<html>Sign in</html>'), 'sent an unusable answer'],
    ['a bad gateway', (response) => response.writeHead(502).end(), 'sent an unusable answer'],
    ['a redirect', (response) => response.writeHead(307, { location: '/again' }).end(), 'sent an unusable answer'],
    ['401', (response) => response.writeHead(401).end('no'), 'refused the credentials'],
    ['an error', json({ status: 'error', error: 'secret-pod' }, 422), 'could not run the query'],
    ['its own timeout', json({ status: 'error', errorType: 'timeout' }, 503), 'did not answer in time'],
    ['warnings', vector([], { warnings: ['store secret-1 is down'] }), 'has only part of the data'],
    ['isPartial', vector([], { isPartial: true }), 'has only part of the data'],
    ['a broken series', vector([{ metric: {}, value: null }]), 'sent an unusable answer'],
    ['half a body', (response) => response.write('{"status":"succ', () => response.destroy()), 'cannot be reached'],
    ['too much', (response) => response.end(' '.repeat(5_000)), 'sent too large an answer'],
  ])('%s', async (_, answer, reason) => {
    const { graph, front } = await start(answer, { maxResponseBytes: 4_096 });
    expectUnavailable(await graph.request(EVERYTHING), reason);
    expect(graph.warnings).toEqual([expect.stringContaining(`${front.url} ${reason}`)]);
  });

  it('down', async () => {
    const [port] = await freePorts(1);
    const graph = await startTelemetry(OBJECTS, { prometheus: `http://127.0.0.1:${port}` });
    expectUnavailable(await graph.request(EVERYTHING), 'cannot be reached');
  });

  it('silent: inventory fields wait a second at the start and never again, and the rest until the deadline', async () => {
    const front = await startFront();
    front.answer = () => {};
    const graph = await startTelemetry(OBJECTS, { prometheus: { url: front.url, timeoutMs: 3_000 } }, { waits: false });
    const inventory = () => graph.query('{ device(uuid: "GPU-a") { uuid aliasId driverVersion } }');
    const first = inventory();
    await graph.clock.advance(1_000);
    expect([await first, await inventory()]).toEqual(Array(2).fill({ device: INVENTORY }));
    const response = graph.request(EVERYTHING);
    await expect.poll(() => front.requests.length).toBe(8);
    await graph.clock.advance(3_000);
    expectUnavailable(await response, 'did not answer in time');
  });

  it("in one cluster leaves another's alone", async () => {
    const [good, bad] = [await startFront(), await startFront()];
    [good.answer, bad.answer] = [reading(7), json({}, 500)];
    const graph = await startTelemetry(
      { a: OBJECTS, b: [gpuNode('pine', ['GPU-b'])] },
      { prometheus: { url: good.url, headers: { 'X-Key': 'k' } }, clusters: { b: { prometheus: bad.url } } },
    );
    const { data, errors } = await graph.request('{ devices { items { usage { powerWatts } } } }');
    expect([data.devices.items.map(({ usage }) => usage.powerWatts), errors.length]).toEqual([[7, null], 1]);
    expect(bad.requests.filter(({ headers }) => 'x-key' in headers)).toEqual([]);
  });

  it('keeps a hardware UUID through an outage, and drops it once the card has long been unseen', async () => {
    const register = { 'hami.io/node-dcu-register': 'DCU-0,4,65520,100,K100,0,true,0,hami:' };
    const labels = { gg_source: '2', gg_card: 'SER1', gg_node: 'dcu', gg_index: '0' };
    const { graph, front } = await start(reading(1, labels), { timeoutMs: 600_000 }, [
      node('dcu', { annotations: register }),
    ]);
    const uuid = async () => (await graph.query('{ devices { items { uuid } } }')).devices.items[0].uuid;
    expect(await uuid()).toBe('SER1');
    front.answer = json({}, 500);
    await graph.clock.advance(MINUTE);
    await expect.poll(() => graph.warnings).toHaveLength(1);
    expect(await uuid()).toBe('SER1');
    front.answer = vector([]);
    await expect.poll(() => graph.clock.advance(MINUTE).then(uuid)).toBe('DCU-0');
    expect(graph.clock.now() - NOW).toBeGreaterThan(15 * MINUTE);
  });
});

it('each event of a subscription has fresh values, to within the cache, which also remembers a failure', async () => {
  const { graph, front } = await start(reading(10));
  const stream = await graph.subscribe('subscription { deviceChanged { device { usage { utilizationPercent } } } }');
  const afterEvent = async () => {
    const count = stream.events.length + 1;
    await graph.put(gpuNode('oak', [{ id: 'GPU-a', devmem: 50_000 + count }]));
    await expect.poll(() => stream.events.length).toBe(count);
    return stream.events.at(-1).device?.usage.utilizationPercent ?? stream.events.at(-1)[0].extensions.code;
  };
  expect(await afterEvent()).toBe(10);
  front.answer = json({}, 500);
  expect(await afterEvent()).toBe(10);
  await graph.clock.advance(5_000);
  expect(await afterEvent()).toBe('UPSTREAM_UNAVAILABLE');
  front.answer = reading(20);
  expect(await afterEvent()).toBe('UPSTREAM_UNAVAILABLE');
  await graph.clock.advance(5_000);
  expect(await afterEvent()).toBe(20);
});

it('without Prometheus every field is null, and none is an error', async () => {
  expect(await (await startGraph(OBJECTS)).query(EVERYTHING)).toEqual({
    device: { ...INVENTORY, usage: null, history: null, allocations: [{ usage: null }] },
    ...NO_REPORTS,
  });
});

describe('bad input is refused before anything is asked', () => {
  const history = (range) => `capacityHistory(metric: POWER_WATTS, range: { ${range} }) { value }`;
  const hours = (from, to, more = '') => `cardHours(from: ${JSON.stringify(from)}, to: "${to}" ${more}) { hours }`;
  it.each([
    [history(`from: "${iso(NOW)}", to: "${iso(NOW - 1000)}"`), 'reversed'],
    [history(`from: "${iso(NOW - DAY)}", stepSeconds: 7`), 'raise "stepSeconds" to 8'],
    [history(`from: "${iso(NOW - 367 * DAY)}"`), 'at most 366 days'],
    [history('stepSeconds: 0'), 'at least 1'],
    [hours(iso(NOW), iso(NOW - DAY)), 'reversed'],
    [hours(iso(NOW), iso(NOW)), 'at least a second'],
    [hours(iso(NOW - 367 * DAY), iso(NOW)), 'at most 366 days'],
    ...['2026-02-30T00:00:00Z', '2026-13-01T00:00:00Z', '2026-02-30', '2026-02-01T00:00:00', 'yesterday'].map(
      (from) => [hours(from, iso(NOW)), `"${from}" is not an instant`],
    ),
    [hours(17, iso(NOW)), 'is written as a string'],
    [hours(iso(NOW - DAY), iso(NOW), 'by: [TEAM]'), 'needs "teamLabel"'],
    ['idleDevices(windowSeconds: 59) { uuid }', 'from 60 to 2678400'],
    ['idleDevices(belowPercent: 0) { uuid }', 'above 0'],
    ['idleJobs(windowSeconds: 59) { heldSince }', 'from 60 to 2678400'],
    ['idleJobs(belowPercent: 101) { heldSince }', 'at most 100'],
    ['idleJobs(first: -1) { heldSince }', 'negative'],
    ['idleDevices(first: -1) { uuid }', 'negative'],
  ])('%s', async (field, message) => {
    const { graph, front } = await start(vector([]));
    front.requests.length = 0;
    const { errors } = await graph.request(`{ ${field} }`);
    expect(errors).toMatchObject([
      { message: expect.stringContaining(message), extensions: { code: 'BAD_USER_INPUT' } },
    ]);
    expect(front.requests.filter(({ query }) => !query.includes('gg_driver'))).toEqual([]);
  });

  it('aliases cannot multiply queries past the budget', async () => {
    const { graph } = await start(vector([]));
    const aliases = Array.from({ length: 60 }, (_, i) => `a${i}: idleDevices(windowSeconds: ${60 + i}) { uuid }`);
    expect((await graph.request(`{ ${aliases.join(' ')} }`)).errors).toMatchObject([
      { extensions: { code: 'LIMIT_EXCEEDED' } },
    ]);
  });

  it('a grid stays within its range and in the past', () => {
    const minutes = fc.integer({ min: -5_000, max: 5_000 });
    fc.assert(
      fc.property(minutes, minutes, fc.option(fc.integer({ min: 60, max: 10 ** 6 })), (a, b, stepSeconds) => {
        const [from, to] = [Math.min(a, b), Math.max(a, b)].map((offset) => NOW + offset * MINUTE);
        const grid = gridOf({ from, to, stepSeconds }, NOW);
        if (from > NOW) return void expect(grid).toBeNull();
        const left = Math.min(to, NOW) - (grid.from + (grid.count - 1) * grid.step);
        expect([grid.from, left >= 0 && left < grid.step]).toEqual([from, true]);
      }),
    );
    expect(gridOf({}, NOW + 29_999)).toEqual({ from: NOW - 60 * MINUTE, step: 30_000, count: 121 });
    expect(gridOf({ stepSeconds: 10 ** 8 }, NOW)).toEqual({ from: NOW, step: 10 ** 11, count: 1 });
  });

  it('an instant may have an offset and a fraction, and a variable is checked like a literal', async () => {
    expect(DateTime.parseValue('2026-03-01T01:00:00.5+01:00')).toBe(Date.parse('2026-03-01') + 500);
    const graph = await startGraph(OBJECTS);
    const query = 'query($range: MetricRange!) { capacityHistory(metric: POWER_WATTS, range: $range) { value } }';
    expect((await graph.request(query, { range: { from: 'today' } })).errors).toMatchObject([
      { message: expect.stringContaining('"today" is not an instant'), extensions: { code: 'BAD_USER_INPUT' } },
    ]);
  });
});

describe('configuration', () => {
  it('sends the token as its file has it now, the headers, the path prefix and the matchers', async () => {
    const [front, folder] = [await startFront(), scratchFolder()];
    front.answer = reading(1);
    const graph = await startTelemetry(OBJECTS, {
      prometheus: { url: `${front.url}/select/0/`, tokenFile: folder.write('token', '\ufefffirst\r\n'), cacheMs: 0 },
      clusters: { test: { prometheus: { headers: { 'X-Scope-OrgID': 7 }, matchers: { site: 'a"\\' } } } },
    });
    await graph.query('{ device(uuid: "GPU-a") { driverVersion } }');
    const atStart = front.requests.splice(0);
    for (const { query } of atStart) expect(query).toContain(String.raw`{site="a\"\\"`);
    await graph.query(USAGE);
    folder.write('token', 'second');
    await graph.query(USAGE);
    expect(front.requests).toMatchObject(
      ['first', 'second'].map((token) => ({
        path: '/select/0/api/v1/query',
        headers: { authorization: `Bearer ${token}`, 'x-scope-orgid': '7' },
        query: expect.stringContaining(String.raw`{site="a\"\\",`),
      })),
    );
  });

  const url = 'http://127.0.0.1:1';
  it.each([
    [() => ({ matchers: { a: 'b' } }), 'prometheus has no url'],
    [(file) => ({ url, tokenFile: `${file}-absent` }), 'there is no such file'],
    [(file) => ({ url, tokenFile: file }), 'does not hold one token'],
    [(file) => ({ url, caFile: file }), 'does not hold a PEM certificate'],
    [(file) => ({ url, tokenFile: file, username: 'u' }), 'both tokenFile and basic auth'],
    [() => ({ url, username: 'u' }), 'needs both username and passwordFile'],
  ])('is refused at the start: %#', async (settings, message) => {
    const prometheus = settings(scratchFolder().write('file', 'two words'));
    await expect(startTelemetry([], { prometheus })).rejects.toThrow(message);
  });

  it('refuses a matcher whose name is not a label', () => {
    expect(configSchema.safeParse({ prometheus: { url, matchers: { 'a="b",c': 'd' } } }).success).toBe(false);
  });
});

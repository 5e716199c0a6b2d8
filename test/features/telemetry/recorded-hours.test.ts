import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { groupBy } from '../../../src/base/values.js';
import { cardHours, hour, kubeSystem, labelled, replica } from '../../support/gauges.js';
import { MONITORING, RULE_GROUPS } from '../../support/monitoring.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { iso, startFront, startTelemetry, tenant } from '../../support/telemetry.js';

const {
  interval,
  rules: [RULE],
} = RULE_GROUPS.find(({ name }) => name === 'gpugraph-card-hours');

/** The account's gauges and its one job's. */
function holder(namespace, job, cards, utilization) {
  const scaled = (factor) => (at) => (cards(at) === null || factor(at) === null ? null : cards(at) * factor(at));
  const amounts = {
    allocated: cards,
    measured: scaled((at) => (utilization(at) === null ? null : 1)),
    used: scaled(utilization),
  };
  const ofJob = { gpu_namespace: namespace, gpu_model: 'L4', gpu_team: 'llm', gpu_job_kind: 'Job', gpu_job: job };
  return Object.entries(amounts).flatMap(([amount, value]) => [
    [`gpugraph_${amount}_cards`, { namespace, model: 'L4', team: 'llm' }, value],
    [`gpugraph_job_${amount}_cards`, ofJob, value],
  ]);
}
const minuteOf = (at) => Math.round(at * 60) % 60;
const GAUGES = [
  ...holder(
    'research',
    'train',
    () => 8,
    () => 0.5,
  ),
  // Two minutes in each hour, which is less than a step.
  ...holder(
    'batch',
    'cron',
    (at) => (minuteOf(at) === 7 || minuteOf(at) === 8 ? 3 : null),
    () => null,
  ),
  ...holder(
    'vision',
    'serve',
    () => 0.5,
    (at) => (at < 30 ? 0.2 : null),
  ),
];
const RELEASED = GAUGES.filter(([name]) => name === 'gpugraph_allocated_cards');
const NEW = { ...labelled('test', 'me'), zone: 'a' };
// The upgrade is at hour 10.5, and nothing is scraped from 20.25 to 22.25. Another installation watches the same cluster for a while.
const SCRAPED = [
  ...replica({ cluster: 'test', zone: 'a', instance: 'old' }, [[0, 10.75]], RELEASED),
  ...replica(
    { ...NEW, instance: 'one' },
    [
      [10.5, 20.25],
      [22.25, 50],
    ],
    GAUGES,
    7_000,
  ),
  ...replica(
    { ...NEW, instance: 'two' },
    [
      [12.1, 15.3],
      [25.9, 31.2],
      [40, 40.2],
    ],
    GAUGES,
    31_000,
  ),
  ...replica(
    { ...labelled('test', 'other'), zone: 'a', instance: 'one' },
    [[0, 50]],
    holder(
      'theirs',
      'x',
      () => 9,
      () => 1,
    ),
  ),
  ...replica(
    { ...NEW, zone: 'b', instance: 'staging' },
    [[35.5, 37.5]],
    holder(
      'staging',
      'x',
      () => 9,
      () => 1,
    ),
  ),
];

/** What a ruler stores that runs at these hours. */
async function recordedAt(prometheus, hours) {
  const byLabels = new Map();
  for (const at of hours.map(hour)) {
    const body = new URLSearchParams({ query: RULE.expr, time: String(at / 1000) });
    const { data, error } = await (await fetch(`${prometheus.url}/api/v1/query`, { method: 'POST', body })).json();
    expect(error).toBeUndefined();
    for (const { metric, value } of data.result) {
      const key = JSON.stringify(metric);
      if (!byLabels.has(key)) byLabels.set(key, { name: RULE.record, labels: metric, samples: [] });
      byLabels.get(key).samples.push([at, Number(value[1])]);
    }
  }
  return [...byLabels.values()];
}
const hourly = (first, last) => Array.from({ length: Math.floor(last - first) + 1 }, (_, i) => first + i);
const relabelled = (all, labels) => all.map((one) => ({ ...one, labels: { ...one.labels, ...labels } }));

describe.runIf(hasPrometheus)('the bill, with and without the recording rule', () => {
  const RULERS = {
    throughout: hourly(0.37, 51),
    'on the very edge of a step': hourly(0, 51),
    'installed late, down for a while, and back at another minute': [
      ...hourly(14.6, 27),
      ...hourly(31.1, 44),
      ...hourly(44.5, 51),
    ],
  };
  let raw, store;
  // `site` stands for an external label, which the store adds to the gauges and to what the rule made of them.
  beforeAll(async () => {
    raw = await startPrometheus({ backfill: SCRAPED });
    const backfill = [];
    for (const [site, hours] of Object.entries(RULERS))
      backfill.push(...relabelled([...SCRAPED, ...(await recordedAt(raw, hours))], { site }));
    const recorded = await recordedAt(raw, RULERS.throughout);
    backfill.push(...relabelled(recorded, { site: 'only recorded' }));
    for (const ruler of ['0', '1'])
      backfill.push(...relabelled([...SCRAPED, ...recorded], { site: 'two servers', ruler }));
    store = await startPrometheus({ backfill });
  }, 120_000);
  afterAll(() => Promise.all([raw?.stop(), store?.stop()]));

  const start = (url, matchers) =>
    startTelemetry([kubeSystem('me')], {
      prometheus: { url, matchers: { zone: 'a', ...matchers } },
      teamLabel: 'team',
    });
  const BY_JOB = { args: 'by: [JOB]', fields: 'namespace jobKind jobName hours measuredHours usedHours coverage' };

  it('has jobs and use, and says which hours have neither', async () => {
    const coverage = expect.closeTo(46 / 48, 9);
    // 10.5 hours before the upgrade, and 35.5 after it, in 17.5 of which the last holder's use was measured.
    expect(await cardHours(await start(raw.url), [0, 48], BY_JOB)).toEqual({
      rows: [
        ['research', 'Job', 'train', 284, 284, 142, coverage],
        ['research', 84, 0, coverage],
        ['vision', 'Job', 'serve', 17.75, 8.75, 1.75, coverage],
        ['vision', 5.25, 0, coverage],
        ['batch', 'Job', 'cron', expect.closeTo(3.5, 1), 0, coverage],
        ['batch', 1.1, 0, coverage],
      ],
      warnings: expect.arrayContaining([
        expect.stringContaining('rows without a job'),
        expect.stringContaining('In 1 of 6 rows'),
      ]),
    });
    const byTeam = await cardHours(await start(raw.url), [12, 19], {
      args: 'by: [TEAM, FAMILY], namespaces: ["research"]',
      fields: 'team family hours usedHours',
    });
    expect(byTeam).toEqual({
      rows: [['llm', 'NVIDIA L4', 56, 28]],
      warnings: [expect.stringContaining('no namespace with pods')],
    });
  });

  it('gives a tenant only their own jobs and use', async () => {
    const graph = await start(raw.url);
    const as = tenant(['vision']);
    expect((await cardHours(graph, [12, 19], { ...BY_JOB, as })).rows).toEqual([
      ['vision', 'Job', 'serve', 3.5, 3.5, 0.7, 1],
    ]);
    expect((await cardHours(graph, [12, 19], { args: 'by: []', fields: 'hours usedHours', as })).rows).toEqual([
      [3.5, 0.7],
    ]);
    expect(
      (await cardHours(graph, [12, 19], { ...BY_JOB, args: 'by: [JOB], namespaces: ["research"]', as })).rows,
    ).toEqual([]);
  });

  it.each([...Object.keys(RULERS), 'two servers'])('has the same hours with a ruler: %s', async (site) => {
    const front = await startFront(store.url);
    const [plain, ruled] = [await start(raw.url), await start(front.url, { site })];
    for (const period of [
      [0, 48],
      [9.013, 41.377],
    ]) {
      const [expected, actual] = [await cardHours(plain, period, BY_JOB), await cardHours(ruled, period, BY_JOB)];
      const roughly = (value) => (typeof value === 'number' ? expect.closeTo(value, 5) : value);
      expect(actual).toEqual({ ...expected, rows: expected.rows.map((row) => row.map(roughly)) });
    }
    // Of an hour that was recorded twice, the gauges are read.
    const usesRule = front.requests.some(({ query }) => query.includes('gpu_gauge="gpugraph_job_used_cards"'));
    if (site in RULERS) expect(usesRule).toBe(true);
  });

  it('reads the hours of the rule where the gauges are gone', async () => {
    expect(interval).toBe('1h');
    const { rows } = await cardHours(await start(store.url, { site: 'only recorded' }), [23.25, 33.25], BY_JOB);
    expect(rows[0]).toEqual(['research', 'Job', 'train', 80, 80, 40, 1]);
  });

  it.runIf(inject('promtool'))('reads the hours that promtool has backfilled', async () => {
    const promtool = async (...args) =>
      (await promisify(execFile)(inject('promtool'), ['tsdb', ...args], { maxBuffer: 2 ** 26 })).stdout;
    const { path } = scratchFolder();
    const span = ['--start', iso(hour(23)), '--end', iso(hour(35))];
    await promtool(
      'create-blocks-from',
      'rules',
      '--url',
      raw.url,
      ...span,
      '--output-dir',
      path,
      join(MONITORING, 'card-hours.rules.yaml'),
    );
    mkdirSync(join(path, 'wal'));
    const lines = [...(await promtool('dump', path)).matchAll(/^{__name__="(.*?)", (.*)} (\S+) (\d+)$/gm)];
    const backfill = [...groupBy(lines, ([, , labels]) => labels)].map(([labels, same]) => ({
      name: same[0][1],
      labels: JSON.parse(`{${labels.replace(/(\w+)="/g, '"$1":"')}}`),
      samples: same.map(([, , , value, at]) => [Number(at), Number(value)]),
    }));
    const backfilled = await startPrometheus({ backfill });
    onTestFinished(() => backfilled.stop());
    // The ruler's minute depends on the file's path, so nine or ten of its hours lie within these ten.
    const [[, , , hours, , used, coverage]] = (await cardHours(await start(backfilled.url), [23, 33], BY_JOB)).rows;
    expect(coverage).toBeGreaterThanOrEqual(0.9);
    expect([hours, used]).toEqual([expect.closeTo(80 * coverage, 6), expect.closeTo(40 * coverage, 6)]);
  });

  it('fails only the use, and once, when that cannot be read', async () => {
    const front = await startFront(raw.url);
    const graph = await start(front.url);
    const ask = (fields) =>
      graph.request(`{ cardHours(from: "${iso(hour(12))}", to: "${iso(hour(13))}") { ${fields} } }`);
    await ask('hours');
    expect(front.requests.filter(({ query }) => /used|measured/.test(query))).toEqual([]);
    front.answer = (response) => response.writeHead(503).end();
    const { data, errors } = await ask('hours usedHours');
    expect(data.cardHours).toEqual(
      [8, 0.5, 0.1].map((hours) => ({ hours: expect.closeTo(hours, 2), usedHours: null })),
    );
    expect(errors).toMatchObject([{ extensions: { code: 'UPSTREAM_UNAVAILABLE' } }]);
  });
});

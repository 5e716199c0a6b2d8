// Exporters' error metrics, from a real Prometheus to the list of health issues.
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { HealthIndex } from '../../../src/features/health/health-index.js';
import { run } from '../../support/cli.js';
import { draCard, slice } from '../../support/objects/dra-objects.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { gpuNode, node } from '../../support/objects/objects.js';
import { dcgmCards, startDcgmPrometheus } from '../../support/servers/dcgm.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { HOUR, iso, MINUTE, NOW, series, startFront, startTelemetry } from '../../support/telemetry.js';

const BLANK = 2147483632;
/** Samples come a few seconds into each half minute, as a scrape's do. `ago` is in minutes before `NOW`. */
const SCRAPES = { from: NOW - 3 * HOUR + 7_000, every: 30_000 };
/** The value from so many minutes ago on. Null stops the series, as a scrape that no longer finds it does. */
const steps =
  (first, ...changes) =>
  (ago) =>
    changes.findLast(([from]) => ago <= from)?.slice(1)[0] ?? (changes.some(([from]) => ago <= from) ? null : first);

function scraped(name, labels, value) {
  const all = series(name, labels, (ago) => (typeof value === 'function' ? value(ago) : value) ?? 'stale', SCRAPES);
  const isKept = ([, sample], at) => sample !== 'stale' || (at > 0 && all.samples[at - 1][1] !== 'stale');
  return { ...all, samples: all.samples.filter(isKept) };
}

const labelsOf = (host, gpu, more) => ({ Hostname: host, UUID: `GPU-${host}-${gpu}`, gpu, instance: host, ...more });
const metric = (host, name, value, more?, gpu = '0') => scraped(`DCGM_${name}`, labelsOf(host, gpu, more), value);
const pulse = (host, gpu, value = 100, more?) => metric(host, 'FI_DEV_FB_USED', value, more, gpu);
const xid = (host, value, more?, gpu?) => metric(host, 'FI_DEV_XID_ERRORS', value, more, gpu);
const use = (host, value) => metric(host, 'FI_DEV_GPU_UTIL', value);
const activity = (host, value, id) => metric(host, 'FI_PROF_GR_ENGINE_ACTIVE', value, { GPU_I_ID: `${id}` });
/** As newer exporters write it: a series for each code, and none without one. */
const labelledXid = (host, value) =>
  [45, 79].map((code) => xid(host, (ago) => (value(ago) === code ? code : null), { err_code: `${code}` }));
const before = (minutes, value) => steps(value, [minutes, null]);
const after = (minutes, value) => steps(null, [minutes, value]);

/** By node: the series beside those of two measured cards, and each error as source, code, minutes ago and whether it is old. */
const CASES = {
  sound: [
    (h) => [
      xid(h, steps(0, [5, 43])),
      xid(h, BLANK, {}, '1'),
      metric(h, 'FI_DEV_ROW_REMAP_FAILURE', BLANK),
      metric(h, 'FI_DEV_UNCORRECTABLE_REMAPPED_ROWS', steps(2, [60, 3])),
      metric(h, 'FI_DEV_ECC_DBE_VOL_TOTAL', steps(4, [10, 0])),
      metric(h, 'FI_DEV_ECC_DBE_AGG_TOTAL', steps(4, [10, BLANK])),
      metric(h, 'FI_DEV_CLOCKS_EVENT_REASONS', 0x117),
      metric(h, 'FI_DEV_PCIE_REPLAY_COUNTER', (ago) => 180 - Math.floor(ago)),
      metric(h, 'EXP_GPU_HEALTH_STATUS', 0),
      metric(h, 'EXP_XID_ERRORS_COUNT', 0, { xid: '79' }),
    ],
    [],
  ],
  fresh: [(h) => [xid(h, steps(0, [10, 79]))], ['XID_ERRORS 79 10']],
  labelled: [(h) => labelledXid(h, after(10, 79)), ['XID_ERRORS 79 10']],
  old: [(h) => [xid(h, steps(0, [120, 79]))], ['XID_ERRORS 79 120 old']],
  // A fatal code is live until the card is seen to work, after its first half hour.
  unused: [(h) => [xid(h, steps(0, [120, 119])), use(h, steps(100, [110, 0]))], ['XID_ERRORS 119 120']],
  recovered: [(h) => [xid(h, steps(0, [120, 119])), use(h, steps(0, [60, 80], [55, 0]))], ['XID_ERRORS 119 120 old']],
  'unused-reset': [(h) => [xid(h, steps(0, [120, 119], [10, 0])), use(h, 0)], []],
  'unused-minor': [(h) => [xid(h, steps(0, [120, 63])), use(h, 0)], ['XID_ERRORS 63 120 old']],
  'unused-always': [(h) => [xid(h, 79), use(h, 0)], ['XID_ERRORS 79 ? old']],
  'one-slice-works': [
    (h) => [xid(h, steps(0, [120, 119])), ...[0, 0.4].map((value, id) => activity(h, value, id))],
    ['XID_ERRORS 119 120 old'],
  ],
  'no-slice-works': [(h) => [xid(h, steps(0, [120, 119])), activity(h, 0.00001, 0)], ['XID_ERRORS 119 120']],
  always: [(h) => [xid(h, 79)], ['XID_ERRORS 79 ? old']],
  overwritten: [(h) => [xid(h, steps(0, [10, 79], [9.5, 45]))], ['XID_ERRORS 45 10', 'XID_ERRORS 79 10']],
  between: [
    (h) => labelledXid(h, steps(null, [60, 45], [10, 79], [9.5, 45])),
    ['XID_ERRORS 45 60 old', 'XID_ERRORS 79 10'],
  ],
  rebooted: [(h) => [xid(h, steps(0, [15, 79], [10, null], [6, 0]))], []],
  'rebooted-since': [(h) => [xid(h, steps(0, [15, 79], [10, 0], [5, 13]))], ['XID_ERRORS 13 5']],
  'new-holder': [
    (h) => [xid(h, steps(0, [60, 79], [5, null])), xid(h, after(5, 79), { exported_pod: 'job' })],
    ['XID_ERRORS 79 60 old'],
  ],
  repeated: [
    (h) => [
      xid(h, steps(0, [120, 119])),
      metric(h, 'EXP_XID_ERRORS_COUNT', steps(null, [12, 1], [7, 0]), { xid: '119' }),
    ],
    ['XID_ERRORS 119 12'],
  ],
  recurring: [
    (h) => [
      xid(h, steps(0, [120, 119])),
      metric(h, 'EXP_XID_ERRORS_COUNT', (ago) => Number(ago <= 120 && (ago + 20) % 20 > 15), { xid: '119' }),
    ],
    ['XID_ERRORS 119 120'],
  ],
  'only-counted': [
    (h) => [metric(h, 'EXP_XID_ERRORS_COUNT', steps(null, [12, 1], [7, 0]), { xid: '62' })],
    ['XID_ERRORS_COUNT 62 12'],
  ],
  unrepaired: [
    (h) => [metric(h, 'FI_DEV_ROW_REMAP_FAILURE', steps(0, [100, 1])), metric(h, 'FI_DEV_ROW_REMAP_PENDING', 1)],
    ['ROW_REMAP_FAILURE 100', 'ROW_REMAP_PENDING 180'],
  ],
  retiring: [(h) => [metric(h, 'FI_DEV_RETIRED_PENDING', steps(0, [3, 1]))], ['RETIRED_PENDING 3']],
  growing: [
    (h) => [
      metric(h, 'FI_DEV_UNCORRECTABLE_REMAPPED_ROWS', steps(2, [10, 3])),
      metric(h, 'FI_DEV_ECC_DBE_VOL_TOTAL', before(8, 0), { exported_pod: 'job' }),
      metric(h, 'FI_DEV_ECC_DBE_VOL_TOTAL', after(8, 1)),
    ],
    ['ECC_DBE_VOL_TOTAL 8', 'UNCORRECTABLE_REMAPPED_ROWS 10'],
  ],
  hot: [
    (h) => [metric(h, 'FI_DEV_CLOCKS_EVENT_REASONS', (ago) => (ago <= 20 && Math.floor(ago) % 2 ? 0x48 : 0x4))],
    ['CLOCKS_EVENT_REASONS 20'],
  ],
  links: [
    (h) =>
      ['PCIE_REPLAY_COUNTER', 'NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL'].map((name) =>
        metric(h, `FI_DEV_${name}`, (ago) => Math.max(0, 20 - ago) * 10_000),
      ),
    ['NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL 17', 'PCIE_REPLAY_COUNTER 17'],
  ],
  burst: [(h) => [metric(h, 'FI_DEV_PCIE_REPLAY_COUNTER', steps(0, [5, 90_000]))], []],
  watched: [
    (h) => [
      metric(h, 'EXP_GPU_HEALTH_STATUS', steps(0, [4, 20]), { health_watch: 'MEM' }),
      metric(h, 'EXP_GPU_HEALTH_STATUS', steps(0, [6, 10]), { health_watch: 'PCIE' }),
    ],
    ['GPU_HEALTH_STATUS 4', 'GPU_HEALTH_STATUS 6'],
  ],
};

/** The same, for nodes whose cards' own series come and go. */
const COMINGS = {
  silent: [(h) => [pulse(h, '0', before(100, 1)), pulse(h, '1')], ['FB_USED 100']],
  blank: [(h) => [pulse(h, '0', steps(1, [5, BLANK])), pulse(h, '1')], ['FB_USED 5']],
  fallen: [
    (h) => [pulse(h, '0', before(4.5, 1)), xid(h, steps(0, [5, 79], [4.5, null])), pulse(h, '1')],
    ['FB_USED 5', 'XID_ERRORS 79 5'],
  ],
  'long-fallen': [
    (h) => [pulse(h, '0', before(99.5, 1)), xid(h, steps(0, [100, 79], [99.5, null])), pulse(h, '1')],
    ['FB_USED 100', 'XID_ERRORS 79 100'],
  ],
  'fallen-and-swapped': [
    (h) => [
      pulse(h, '0', before(99.5, 1)),
      xid(h, steps(0, [100, 79], [99.5, null])),
      pulse(h, '0', after(50, 1), { UUID: 'GPU-other' }),
      pulse(h, '1'),
    ],
    [],
  ],
  unscraped: [
    (h) => [pulse(h, '0', before(2, 1)), use(h, before(2, 0)), xid(h, steps(0, [120, 119], [2, null]))],
    ['XID_ERRORS 119 120'],
  ],
  'no-exporter': [(h) => [pulse(h, '0', before(5, 1)), pulse(h, '1', before(5, 1))], []],
  swapped: [(h) => [pulse(h, '0', before(6, 1)), pulse(h, '0', after(4, 1), { UUID: 'GPU-new' }), pulse(h, '1')], []],
  resliced: [
    (h) => [
      pulse(h, '0', before(6, 1), { GPU_I_ID: '1' }),
      pulse(h, '0', after(4, 1), { GPU_I_ID: '7' }),
      pulse(h, '1'),
    ],
    [],
  ],
  'new-exporter': [
    (h) => [
      ...['0', '1'].flatMap((gpu) => [pulse(h, gpu, before(6, 1)), pulse(h, gpu, after(5, 1), { instance: 'new' })]),
      xid(h, after(5, 79), { instance: 'new' }),
    ],
    ['XID_ERRORS 79 ? old'],
  ],
  'no-node-label': [
    (h) => [pulse(h, '0', 1, { Hostname: '' }), xid(h, steps(0, [10, 48]), { Hostname: '' })],
    ['XID_ERRORS 48 10'],
  ],
};

const measured = (host) => [pulse(host, '0'), pulse(host, '1')];
const hami = (name) => gpuNode(name, [`GPU-${name}-0`, `GPU-${name}-1`]);
const counted = (name, count, allocatable = count, resource = 'nvidia.com/gpu') =>
  node(name, { resources: { [resource]: `${count}` }, status: { allocatable: { [resource]: `${allocatable}` } } });

const OTHER_VENDORS = [
  ['amd.com/gpu', 'amd_gpu_used_vram', 'amd_gpu_health', { hostname: 'amd', serial_number: 'N/A', gpu_id: '0' }],
  [
    'huawei.com/Ascend910',
    'npu_chip_info_utilization',
    'npu_chip_info_health_status',
    { node: 'npu', vdie_id: 'D', id: '0' },
  ],
  ['cambricon.com/mlu', 'mlu_utilization', 'mlu_health', { node: 'mlu', uuid: 'MLU-a', mlu: '0' }],
];

const SERIES = [
  ...Object.entries(CASES).flatMap(([host, [own]]) => [...measured(host), ...own(host)]),
  ...Object.entries(COMINGS).flatMap(([host, [own]]) => own(host)),
  ...OTHER_VENDORS.flatMap(([, used, health, labels]) => [
    scraped(used, labels, 1),
    scraped(health, labels, steps(1, [7, 0])),
  ]),
  ...['two-xids', 'hidden'].flatMap((host) => [...measured(host), pulse(host, '2')]),
  xid('two-xids', steps(0, [120, 79])),
  xid('two-xids', steps(0, [10, 48]), {}, '1'),
  xid('hidden', steps(0, [120, 79], [119, 45]), {}, '2'),
  ...[94, 79, 0].map((code, id) => xid('mig', code, { GPU_I_ID: `${id}` })),
  xid('mig', 154, {}, '1'),
  ...measured('lone'),
  xid('lone', steps(0, [5, 43]), { site: 'sound' }),
  pulse('lone', '0', 1, { site: 'sound' }),
];

afterEach(() => vi.restoreAllMocks());

/** Starts a graph, and records the errors that health is given. */
async function start(objects, prometheus, { matchers = undefined, ...options } = {}) {
  const given = vi.spyOn(HealthIndex.prototype, 'setCardErrors');
  const front = await startFront(prometheus.url);
  const graph = await startTelemetry(
    objects,
    { prometheus: { url: front.url, timeoutMs: 600_000, matchers } },
    options,
  );
  const health = graph.fleet.cluster('test').store.derived(HealthIndex);
  const errorsOn = (name) =>
    given.mock.calls.findLast(([host], at) => host === name && given.mock.contexts[at] === health)?.[1] ?? [];
  return {
    ...graph,
    front,
    errorsOn,
    outline: (name) =>
      errorsOn(name)
        .map(({ source, code, since, live }) =>
          [
            source.replace(/^DCGM_(FI_DEV|EXP)_/, ''),
            code,
            since === null ? '?' : (NOW - since) / MINUTE,
            !live && 'old',
          ]
            .filter((part) => part !== null && part !== false)
            .join(' '),
        )
        .sort(),
    async refresh() {
      const reported = vi.spyOn(graph.fleet.cluster('test'), 'setInputProblem').mockClear();
      const read = vi.spyOn(health, 'setErrorsProblem').mockClear();
      await graph.clock.advance(15_000);
      await expect.poll(() => [reported.mock.calls.length, read.mock.calls.length]).toEqual([1, 1]);
    },
  };
}

describe.runIf(hasPrometheus)('with the past in a real Prometheus', { timeout: 120_000 }, () => {
  let prometheus;
  beforeAll(async () => void (prometheus = await startPrometheus({ backfill: SERIES })));
  afterAll(() => prometheus?.stop());

  it('each error is found and dated, and stays the same at the next refresh', async () => {
    const cases = Object.entries({ ...CASES, ...COMINGS });
    const graph = await start(
      cases.map(([name]) => hami(name)),
      prometheus,
    );
    const outlines = () => Object.fromEntries(cases.map(([name]) => [name, graph.outline(name)]));
    const expected = Object.fromEntries(cases.map(([name, [, errors]]) => [name, errors]));
    expect(outlines()).toEqual(expected);
    expect(graph.errorsOn('hot')[0].message).toBe('The card is slowed down by heat.');

    // The day is searched once. After that a refresh reads only the last minutes.
    graph.front.requests.length = 0;
    await graph.refresh();
    expect(outlines()).toEqual(expected);
    expect(graph.front.requests.map(({ path }) => path.slice(8)).sort()).toEqual([
      ...Array(4).fill('query'),
      'query_range',
    ]);
  });

  it('live errors are issues under every allocator, and old or harmless ones are not', async () => {
    const dra = [
      node('labelled'),
      slice(
        'labelled',
        [0, 1].map((i) => draCard(`gpu-${i}`, `GPU-labelled-${i}`)),
      ),
    ];
    const graph = await start(
      [...['sound', 'old', 'overwritten', 'fallen', 'hot'].map(hami), counted('unrepaired', 2), ...dra],
      prometheus,
    );
    const { healthIssues } = await graph.query(
      '{ healthIssues { items { node { name } device { uuid } kind severity code since } } }',
    );
    const issues = healthIssues.items.map(({ node, device, kind, severity, code, since }) => {
      expect([kind, device.uuid]).toEqual(['CARD_ERROR', `GPU-${node.name}-0`]);
      return [node.name, severity, code, (NOW - Date.parse(since)) / MINUTE];
    });
    expect(issues.sort()).toEqual([
      ['fallen', 'FAULT', 79, 5],
      ['hot', 'WARNING', null, 20],
      ['labelled', 'FAULT', 79, 10],
      ['overwritten', 'FAULT', 79, 10],
      ['unrepaired', 'FAULT', null, 180],
    ]);
  });

  it('a command waits for the first read', async () => {
    const snapshot = scratchFolder().write('cluster.json', { kind: 'List', items: [hami('fresh')] });
    const query = '{ healthIssues { items { code } } }';
    const { stdout } = await run(['query', query, '--snapshot', snapshot, '--prometheus', prometheus.url]);
    expect(JSON.parse(stdout).data.healthIssues.items).toEqual([{ code: 79 }]);
  });

  it('a sound fleet takes three instant queries, which return only the time and a count', async () => {
    const graph = await start([hami('lone')], prometheus, { matchers: { site: 'sound' } });
    graph.front.requests.length = 0;
    await graph.refresh();
    const answers = await Promise.all(graph.front.requests.map(({ query }) => prometheus.query(query)));
    expect(answers.map(({ length }) => length).sort()).toEqual([0, 1, 1]);
  });

  it("a large fleet's faults are looked for at every refresh, and its warnings less often", async () => {
    const others = Array.from({ length: 110 }, (_, i) =>
      gpuNode(
        `n${i}`,
        Array.from({ length: 64 }, (_, j) => `GPU-${i}-${j}`),
      ),
    );
    const graph = await start([hami('lone'), ...others], prometheus, { matchers: { site: 'sound' } });
    const counts = [];
    for (let round = 0; round < 4; round++) {
      graph.front.requests.length = 0;
      await graph.refresh();
      counts.push(graph.front.requests.filter(({ query }) => !query.includes('DRIVER_VERSION')).length);
      expect((await graph.query('{ healthSummary { withoutExporter } }')).healthSummary.withoutExporter).toEqual([]);
    }
    expect(counts).toEqual([1, 3, 1, 3]);
  });

  it('the summary says when Prometheus has no exporter of a cluster', async () => {
    const unread = async (site) => {
      const graph = await start([hami('lone')], prometheus, { matchers: { site } });
      return (await graph.query('{ healthSummary { withoutExporter } }')).healthSummary.withoutExporter;
    };
    expect([await unread('sound'), await unread('bare')]).toEqual([[], ['test']]);
  });

  it("other vendors' health gauges are faults", async () => {
    const nodes = OTHER_VENDORS.map(([resource, , , labels]) =>
      counted(labels.node ?? labels.hostname, 1, 1, resource),
    );
    const graph = await start(nodes, prometheus, { settings: { resourceNames: { CAMBRICON: ['cambricon.com/mlu'] } } });
    expect(['amd', 'npu', 'mlu'].map((name) => graph.errorsOn(name))).toMatchObject(
      OTHER_VENDORS.map(([, , source]) => [
        { source, verdict: 'fault', index: 0, since: NOW - 7 * MINUTE, live: true },
      ]),
    );
  });

  it('what came before the Node object is not its own', async () => {
    const successors = ['fresh', 'silent'].map(hami);
    for (const { metadata } of successors) metadata.creationTimestamp = iso(NOW - 4 * MINUTE);
    const graph = await start(successors, prometheus);
    expect([graph.outline('fresh'), graph.outline('silent')]).toEqual([['XID_ERRORS 79 ? old'], []]);
  });

  it('an outage keeps the errors, and says how old they are', async () => {
    const graph = await start([hami('fresh')], prometheus);
    const stale = async () => (await graph.request('{ healthIssues { totalCount } }')).extensions?.staleFeatures;
    graph.front.answer = (response) => response.destroy();
    await graph.refresh();
    expect(graph.outline('fresh')).toEqual(['XID_ERRORS 79 10']);
    expect(await stale()).toMatchObject([
      { name: 'card errors', message: expect.stringContaining(`are as of ${new Date(NOW).toISOString()}`) },
    ]);
    graph.front.answer = undefined;
    await graph.refresh();
    expect(await stale()).toBeUndefined();
  });

  it('the failed card is the one with the latest XID, or with one that was overwritten long ago', async () => {
    const graph = await start([counted('two-xids', 3, 2), counted('hidden', 3, 2)], prometheus);
    const failed = async () =>
      (await graph.query('{ devices(filter: { healthy: false }) { items { uuid } } }')).devices.items
        .map(({ uuid }) => uuid)
        .sort();
    expect(await failed()).toEqual(['GPU-hidden-2', 'GPU-two-xids-1']);
    await graph.put(counted('two-xids', 3, 1));
    await graph.refresh();
    expect(await failed()).toEqual(['GPU-hidden-2', 'GPU-two-xids-0', 'GPU-two-xids-1']);
  });

  it('the last error code is the gravest, of a node and of a card with several series', async () => {
    const graph = await start([hami('mig')], prometheus);
    const { clusterNode } = await graph.query(
      '{ clusterNode(name: "mig") { usage { lastErrorCode lastErrorMeaning } devices { usage { lastErrorCode } } } }',
    );
    expect(clusterNode).toEqual({
      usage: { lastErrorCode: 79, lastErrorMeaning: 'the card fell off the bus' },
      devices: [{ usage: { lastErrorCode: 79 } }, { usage: { lastErrorCode: 154 } }],
    });
  });
});

describe.runIf(hasPrometheus)('with a real Prometheus that scrapes dcgm-exporter', { timeout: 120_000 }, () => {
  it('an XID is live at the next refresh, is dated alike by a later replica, and goes with the restart', async () => {
    const nodes = [counted('oak', 2)];
    const withXid = (xid) => dcgmCards(nodes).map((card) => ({ ...card, xid: card.index === 1 ? xid : 0 }));
    const prometheus = await startDcgmPrometheus(withXid(0));
    try {
      const graph = await start(nodes, prometheus);
      await prometheus.show(withXid(79));
      await graph.refresh();
      expect(graph.errorsOn('oak')).toMatchObject([{ index: 1, code: 79, live: true, since: expect.any(Number) }]);
      expect((await start(nodes, prometheus)).errorsOn('oak')).toEqual(graph.errorsOn('oak'));
      await prometheus.show(withXid(0));
      await graph.refresh();
      expect(graph.errorsOn('oak')).toEqual([]);
    } finally {
      await prometheus.stop();
    }
  });
});

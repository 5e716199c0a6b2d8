import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { run } from '../../support/cli.js';
import { startGraph } from '../../support/graph.js';
import { claim, claimingPod, draCard, slice } from '../../support/objects/dra-objects.js';
import { container, gpuNode, gpuPod, node, pod } from '../../support/objects/objects.js';
import { dcgmCards, dcgmHistory } from '../../support/servers/dcgm.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { HOUR, iso, MINUTE, NOW, series, startFront, startTelemetry, tenant } from '../../support/telemetry.js';

const GPU = 'nvidia.com/gpu';
const SLICE = 'nvidia.com/mig-1g.10gb';

/** A pod's options: when it was made, and the Job that it is of. */
const made = (job, minutesAgo = 180) => ({
  metadata: {
    creationTimestamp: iso(NOW - minutesAgo * MINUTE),
    ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name: job, uid: `job-${job}`, controller: true }],
  },
});
const asking = (name, on, count = 1, { resource = GPU, minutesAgo = 180, ...options } = {}) =>
  pod(name, {
    on,
    containers: [container('main', { [resource]: `${count}` })],
    ...made(name.replace(/-\d$/, ''), minutesAgo),
    ...options,
  });
const counted = (name, count, labels?, resources = { [GPU]: `${count}` }) =>
  node(name, {
    labels: { [`${GPU}.count`]: `${count}`, [`${GPU}.product`]: 'NVIDIA-H100-80GB-HBM3', ...labels },
    resources,
  });
const timeSliced = (name) => counted(name, 1, { [`${GPU}.replicas`]: '4' }, { [GPU]: '4' });
const cardsOf = ([host, ...pods], uses) =>
  dcgmCards([host], pods).map((card, i) => ({ ...card, utilization: uses[i] }));
const stored = (cards, from = NOW - 2 * HOUR, to = NOW + 8 * MINUTE) => dcgmHistory(cards, from, to);
const ended = (minutesAgo) => ({
  phase: 'Succeeded',
  status: {
    containerStatuses: [{ name: 'main', state: { terminated: { finishedAt: iso(NOW - minutesAgo * MINUTE) } } }],
  },
});

const STOCK = [
  counted('stock', 12),
  asking('wide-0', 'stock', 2, { labels: { team: 'vision', owner: 'ada' } }),
  asking('wide-1', 'stock', 1, { minutesAgo: 90, labels: { team: 'vision', owner: 'ada' } }),
  asking('notebook', 'stock', 1, { namespace: 'lab' }),
  asking('half-busy', 'stock', 2),
  asking('young', 'stock', 1, { minutesAgo: 10 }),
  asking('replaced-0', 'stock'),
  asking('replaced-1', 'stock', 1, { minutesAgo: 20 }),
  asking('straggler-0', 'stock'),
  asking('straggler-1', 'stock', 1, ended(15)),
  asking('wide-2', 'stock', 1, ended(100)),
  asking('heir', 'stock', 1, { minutesAgo: 70 }),
  asking('unmeasured', 'stock'),
];
const stock = cardsOf(STOCK, [0, 2, 1, 4, 0, 90, 0, 0, 0, 0, 0, 0]);
const [heirs, unmeasured] = stock.splice(10);

const MIG = [
  counted('mig', 1, {}, { [SLICE]: '7' }),
  ...['idle-slice', 'busy-slice'].map((name) => asking(name, 'mig', 1, { resource: SLICE })),
  asking('two-slices', 'mig', 2, { resource: SLICE }),
];
const slices = Object.entries({
  1: ['idle-slice', 1],
  2: ['busy-slice', 80],
  3: ['two-slices', 0],
  4: ['two-slices', 9],
}).map(([GPU_I_ID, [name, utilization]]) => ({
  ...dcgmCards([MIG[0]])[0],
  utilization,
  labels: { GPU_I_ID, GPU_I_PROFILE: '1g.10gb' },
  holders: [{ namespace: 'default', pod: name, container: 'main' }],
}));

const APART = [timeSliced('apart'), asking('quiet', 'apart'), asking('loud', 'apart'), asking('twice', 'apart', 2)];
const [apart] = cardsOf(APART, [70]);
for (const holder of apart.holders)
  holder.own = { utilization: { quiet: 1, loud: 60, twice: 8 }[holder.pod], memoryMiB: 1 };
const ALIKE = [timeSliced('alike'), asking('named', 'alike'), asking('unnamed', 'alike')];
const BLURRED = [timeSliced('blurred'), asking('left', 'blurred'), asking('right', 'blurred')];
const onlyFirstHolder = (card) => ({ ...card, holders: [{ ...card.holders[0], labels: {} }] });

const HAMI = [
  gpuNode('hami', ['GPU-busy', 'GPU-still']),
  ...['share-idle', 'share-busy', 'share-unseen'].map((name) =>
    gpuPod(name, 'hami', [['GPU-busy', 1000, 10]], made(name)),
  ),
  gpuPod('share-still', 'hami', [['GPU-still', 1000, 10]], made('share-still')),
];
const share = (name, value, exporter, period?) =>
  series(
    'hami_container_device_utilization_ratio',
    {
      device_uuid: 'GPU-busy',
      exported_namespace: 'default',
      exported_pod: name,
      exported_container: 'main',
      pod: exporter,
    },
    value,
    period,
  );

const DRA = [
  node('dra'),
  slice('dra', [draCard('gpu-0', 'GPU-dra-0'), draCard('gpu-1', 'GPU-dra-1')]),
  ...['claims-idle', 'claims-busy'].flatMap((name, i) => [
    claim(name, 'dra', [`gpu-${i}`]),
    claimingPod(name, name, { on: 'dra', ...made(name) }),
  ]),
];

const SERIES = [
  ...stored(stock),
  ...stored(
    [{ ...heirs, utilization: 95, holders: [{ ...heirs.holders[0], pod: 'gone' }] }],
    NOW - 2 * HOUR,
    NOW - 71 * MINUTE,
  ),
  ...stored([heirs], NOW - 70 * MINUTE),
  ...stored([unmeasured], NOW - 10 * MINUTE),
  ...stored(slices),
  ...stored([apart]),
  ...stored(cardsOf(ALIKE, [2]).map(onlyFirstHolder)),
  ...stored(cardsOf(BLURRED, [50]).map(onlyFirstHolder)),
  series('hami_host_gpu_utilization_ratio', { device_uuid: 'GPU-busy' }, 70),
  series('hami_host_gpu_utilization_ratio', { device_uuid: 'GPU-still' }, 3),
  share('share-idle', 2, 'monitor-a', { to: NOW - 30 * MINUTE }),
  share('share-idle', 1, 'monitor-b', { from: NOW - 29 * MINUTE }),
  share('share-busy', (ago) => (ago === 40 ? 60 : 0), 'monitor-b'),
  share('share-unseen', 0, 'monitor-b', { from: NOW - 10 * MINUTE }),
  ...[0, 50].map((value, i) => series('DCGM_FI_DEV_GPU_UTIL', { UUID: `GPU-dra-${i}`, Hostname: 'dra' }, value)),
];

const unknown = (jobs) => [expect.stringContaining(`${jobs} not listed, and may be idle too`)];

describe.runIf(hasPrometheus)('against a real Prometheus', { timeout: 120_000 }, () => {
  let prometheus;
  beforeAll(async () => void (prometheus = await startPrometheus({ backfill: SERIES })));
  afterAll(() => prometheus?.stop());

  const start = (objects, url = prometheus.url) => startTelemetry(objects, { prometheus: { url, timeoutMs: 600_000 } });

  /** Each job as its name, cards, peak and the minutes for which it has held them. */
  async function idle(graph, args = 'first: 100', caller?) {
    const query = `{ idleJobs(${args}) { peakUtilizationPercent heldSince job { name cards } } }`;
    const { data, errors, extensions } = await graph.request(query, {}, undefined, caller);
    expect(errors).toBeUndefined();
    const jobs = data.idleJobs.map(({ job, peakUtilizationPercent: peak, heldSince }) =>
      [job.name, Number(job.cards.toFixed(2)), peak, (NOW - Date.parse(heldSince)) / MINUTE].join(' '),
    );
    return { jobs, warnings: extensions?.warnings };
  }

  it('on a GPU Operator cluster, a job has held every card for the whole window and used none', async () => {
    const graph = await start(STOCK);
    expect(await idle(graph)).toEqual({
      jobs: ['wide 3 2 90', 'heir 1 0 70', 'notebook 1 4 180'],
      warnings: unknown('1 job is'),
    });
    expect((await idle(graph, 'belowPercent: 4, windowSeconds: 4800')).jobs).toEqual(['wide 3 2 90']);
    expect((await idle(graph, 'windowSeconds: 300, first: 3, filter: { namespaces: ["default"] }')).jobs).toEqual([
      'wide 3 2 90',
      'replaced 2 0 20',
      'heir 1 0 70',
    ]);
  });

  it('a tenant gets their own, without a right to nodes', async () => {
    expect(await idle(await start(STOCK), 'first: 9', tenant(['lab']))).toEqual({ jobs: ['notebook 1 4 180'] });
  });

  it('an idle MIG slice beside a busy one is idle', async () => {
    expect(await idle(await start(MIG))).toEqual({ jobs: ['idle-slice 0.14 1 180'] });
  });

  it('a time-sliced replica goes by its own figure, or by a card that is wholly idle', async () => {
    expect(await idle(await start([...APART, ...ALIKE, ...BLURRED]))).toEqual({
      jobs: ['named 0.25 2 180', 'quiet 0.25 1 180', 'unnamed 0.25 2 180'],
      warnings: unknown('2 jobs are'),
    });
  });

  it("so does a HAMi share, through a restart of HAMi's monitor", async () => {
    expect(await idle(await start(HAMI))).toEqual({
      jobs: ['share-idle 0.1 2 180', 'share-still 0.1 3 180'],
      warnings: unknown('1 job is'),
    });
  });

  it("a DRA claim goes by its card's figure, with no label for the holder", async () => {
    expect(await idle(await start(DRA))).toEqual({ jobs: ['claims-idle 1 0 180'] });
  });

  it('takes two queries, which are shared for a minute', async () => {
    const front = await startFront(prometheus.url);
    const graph = await start([...STOCK, ...MIG, ...APART, ...HAMI, ...DRA], front.url);
    const asked = () => front.requests.filter(({ query }) => query.includes('[3600s')).length;
    const first = await idle(graph);
    graph.clock.stall(59_000);
    expect([await idle(graph), asked()]).toEqual([first, 2]);
    graph.clock.stall(1_000);
    expect([await idle(graph), asked()]).toEqual([first, 4]);
  });

  it('top idle lists them in each format, and fails with the cause when it cannot', async () => {
    const snapshot = scratchFolder().write('cluster.json', { kind: 'List', items: STOCK });
    const top = (...args) => run(['top', 'idle', '--snapshot', snapshot, ...args]);
    const table = await top('--prometheus', prometheus.url);
    expect(table.stdout.split('\n').slice(0, 2)).toEqual([
      expect.stringMatching(/^NAMESPACE +JOB +KIND +OWNER +TEAM +CARDS +PEAK +HELD +FAMILY$/),
      expect.stringMatching(/^default +wide +Job +ada +vision +█+ +3 +2% +9\dm +NVIDIA H100$/),
    ]);
    expect(table.stderr).toMatch(/3 idle jobs: 5 cards below 5% for 1 hour\.\n.*1 job is not listed/s);
    expect((await top('--prometheus', prometheus.url, '--window', '80m', '--below', '4%', '-o', 'csv')).stdout).toBe(
      'cluster,namespace,kind,name,owner,team,queue,cards,family,peakUtilizationPercent,heldSince\n' +
        `snapshot,default,Job,wide,ada,vision,,3,NVIDIA H100,2,${iso(NOW - 90 * MINUTE)}\n`,
    );
    const json = await top('--prometheus', prometheus.url, '-n', 'lab', '-o', 'json');
    expect(JSON.parse(json.stdout).items).toMatchObject([{ name: 'notebook', peakUtilizationPercent: 4 }]);

    expect(await top()).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('has no Prometheus for snapshot'),
    });
    const front = await startFront();
    front.answer = (response) => response.destroy();
    expect(await top('--prometheus', front.url)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('The Prometheus of snapshot cannot be reached'),
    });
  });

  it('an idle card says since when it is held, and can be left out until that is the whole window', async () => {
    const graph = await start(STOCK);
    const holders = async (args) =>
      (await graph.query(`{ idleDevices(${args}) { heldSince pods { name } } }`)).idleDevices.map(
        ({ heldSince, pods }) => `${pods[0].name} ${(NOW - Date.parse(heldSince)) / MINUTE}`,
      );
    const [all, throughout] = [await holders('first: 100'), await holders('heldThroughout: true')];
    expect(all.filter((one) => !throughout.includes(one)).sort()).toEqual(['replaced-1 20', 'young 10']);
  });
});

it('without Prometheus both lists are null, and a warning says why', async () => {
  const { data, extensions } = await (
    await startGraph(STOCK)
  ).request('{ idleJobs { heldSince } idleDevices { uuid } }');
  expect(data).toEqual({ idleJobs: null, idleDevices: null });
  expect(extensions.warnings).toEqual(
    ['jobs', 'cards'].map((what) =>
      expect.stringContaining(`no Prometheus for test, so idle ${what} there are not known`),
    ),
  );
});

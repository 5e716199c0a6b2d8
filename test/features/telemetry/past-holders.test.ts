import fc from 'fast-check';
import { Registry } from 'prom-client';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { registerAllocationMetrics } from '../../../src/app/allocation-metrics.js';
import { finish } from '../../../src/query/work.js';
import { nodeJobSamples } from '../../../src/app/node-job-metrics.js';
import { runsOf, staysIn, without } from '../../../src/features/telemetry/past/spans.js';
import { indexOf, startGraph } from '../../support/graph.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { DAY, HOUR, iso, MINUTE, NOW, startTelemetry, tenant } from '../../support/telemetry.js';

/** Times are in minutes after this, and everything is scraped twice a minute. */
const START = NOW - 10 * HOUR;
const at = (minutes) => START + minutes * MINUTE;

function scraped(name, labels, spans, value = 1, offsetMs = 0) {
  const instants = spans.flatMap(([from, to]) => Array.from({ length: 2 * (to - from) + 1 }, (_, i) => from + i / 2));
  return { name, labels, samples: instants.map((minute) => [at(minute) + offsetMs, value]) };
}

const EXPORTER = { job: 'dcgm', namespace: 'monitoring', pod: 'gpu-metrics-x7' };
const card = (node, index, spans, labels = {}) =>
  ['DCGM_FI_DEV_FB_USED', 'DCGM_FI_DEV_GPU_UTIL'].map((name) =>
    scraped(name, { ...EXPORTER, instance: node, Hostname: node, UUID: `${node}-${index}`, ...labels }, spans),
  );
const held = (node, index, holder, spans, labels = {}) => {
  const [exported_namespace, exported_pod] = holder.split('/');
  return card(node, index, spans, { exported_namespace, exported_pod, ...labels });
};
/** As two replicas export it, with their scrapes 7 s apart. */
const own = (name, labels, spans, value, cluster) =>
  [0, 1].map((i) => scraped(name, { gpu_cluster: cluster, instance: `r${i}`, ...labels }, spans, value, i * 7_000));
const job = (gpu_node, holder, spans, cards, cluster = 'test') => {
  const [gpu_namespace, gpu_job_kind, gpu_job] = holder.split('/');
  return own('gpugraph_node_job_cards', { gpu_node, gpu_namespace, gpu_job_kind, gpu_job }, spans, cards, cluster);
};
const total = (gpu_node, spans, cards, cluster = 'test') =>
  own('gpugraph_node_allocated_cards', { gpu_node, gpu_model: String(cards) }, spans, cards, cluster);

const ALL = [[0, 120]];
const ODD_NAME = 'x"} or up{a=~".*\\';
const SERIES = [
  held('oak', 0, 'vision/train-0', [[10, 40]]),
  held('oak', 0, 'vision/train-0', [[10, 40]], { job: 'second-scrape' }),
  held('oak', 1, 'vision/train-0', [[10, 40]]),
  // prettier-ignore
  held('oak', 2, 'speech/web-0', [[0, 20], [22, 120]]),
  held('oak', 3, 'speech/blink', [[61.5, 61.5]]),
  card('oak', 4, ALL),
  job('oak', 'vision/Job/train', [[9.5, 39.5]], 2),
  job('oak', 'speech/StatefulSet/web', ALL, 1),
  job('oak', 'lab/Deployment/unnamed', [[50, 70]], 0.5),
  total('oak', ALL, 0),

  // A scrape with honor_labels leaves its own pod's labels only on idle cards.
  card('elm', 0, [[10, 20]], { namespace: 'vision', pod: 'model-exporter' }),
  card('elm', 1, ALL),
  [scraped('up', { ...EXPORTER, instance: 'elm' }, ALL)],
  card('idle', 0, ALL, { pod: 'nvidia-dcgm-exporter-b2' }),

  held('mig', 0, 'lab/slices', [[0, 9]], { GPU_I_ID: '1', GPU_I_PROFILE: '3g.40gb', modelName: 'NVIDIA A100 80GB' }),
  held('mig', 0, 'lab/slices', [[0, 9]], { GPU_I_ID: '2', GPU_I_PROFILE: '1g.10gb', modelName: 'NVIDIA A100 80GB' }),
  held('mig', 1, 'lab/replica', [[0, 8]], { vgpu: '2' }),
  held('mig', 1, 'lab/notebook', [[0, 7]], { vgpu: '3' }),
  job('mig', 'lab/Pod/notebook', [[0, 6]], 0.25),
  held('mig', 2, 'lab/sliced-abc', [[0, 6]]),
  job('mig', 'lab/Deployment/sliced', [[0, 6]], 0.5),
  held('mig', 3, 'lab/step-1', [[0, 5]]),
  job('mig', 'lab/Workflow/pipeline', [[0, 5]], 1),
  [
    scraped('hami_vgpu_memory_used_bytes', { node: 'hami', device_uuid: 'a', namespace: 'lab', pod: 'tune-1' }, ALL),
    scraped('container_npu_used_memory', { node: 'npu', vdie_id: 'a', namespace: 'lab', pod_name: 'whole' }, ALL),
    scraped('mlu_container', { node: 'mlu', uuid: 'a', mlu: '0', namespace: 'lab', pod: 'linked' }, ALL),
  ],
  job('hami', 'lab/Job/tune', ALL, 0.3),

  // The exporter comes at 60, and misses three minutes. The gateway is away from 80 to 100.
  // prettier-ignore
  held('ash', 0, 'vision/long-x', [[60, 70], [73, 120]]),
  // prettier-ignore
  job('ash', 'vision/Job/long', [[0, 80], [100, 120]], 1),
  // Before 60, the gateway was one that counted cards and named no jobs.
  total('fir', [[0, 90]], 4),
  job('fir', 'vision/Job/late', [[60, 90]], 4),
  total('fir', [[90.5, 120]], 0),

  job('gone', 'lab/Job/eastern', ALL, 1, 'east'),
  job('twin', 'lab/Job/eastern', ALL, 1, 'east'),
  job('twin', 'lab/Job/western', ALL, 1, 'west'),
  held(ODD_NAME, 0, 'lab/odd', ALL),
  held('now', 0, 'lab/running', [[590, 605]]),
  Array.from({ length: 201 }, (_, i) => job('churn', `ci-${i}/Job/build`, [[1, 1]], 1)).flat(),
  // Over 100,000 samples, which take more than one query.
  [0, 1, 2].map((index) => held('month', index, 'lab/steady', [[-20_000, 0]])[0]),
].flat();

describe.runIf(hasPrometheus)('past holders, against a real Prometheus', () => {
  let prometheus;
  beforeAll(async () => void (prometheus = await startPrometheus({ backfill: SERIES })));
  afterAll(() => prometheus?.stop());

  const start = (clusters = [gpuNode('oak', ['GPU-a'])]) => startTelemetry(clusters, { prometheus: prometheus.url });
  async function ask(graph, node, { from = at(0), to = at(120), more = '', identity = undefined } = {}) {
    const query = `query ($node: String!) {
      pastHolders(nodeName: $node, from: "${iso(from)}", to: "${iso(to)}" ${more}) { namespace kind name from to cards }
    }`;
    const { data, errors, extensions } = await graph.request(query, { node }, undefined, identity);
    const minutes = (time) => Math.round((Date.parse(time) - START) / 6_000) / 10;
    const rows = data?.pastHolders?.map(
      (it) => `${it.namespace}/${it.kind}/${it.name} ${minutes(it.from)}-${minutes(it.to)} ${it.cards?.toFixed(2)}`,
    );
    return {
      rows,
      warnings: extensions?.warnings,
      error: errors && `${errors[0].extensions.code} ${errors[0].message}`,
    };
  }

  it('names each pod once, with the job where no exporter names one, to the scrape', async () => {
    expect(await ask(await start(), 'oak')).toEqual({
      rows: [
        'speech/Pod/web-0 22-120 1.00',
        'lab/Deployment/unnamed 50-70.1 0.50',
        'speech/Pod/blink 61.5-61.5 1.00',
        'vision/Pod/train-0 10-40 2.00',
        'speech/Pod/web-0 0-20 1.00',
      ],
    });
  });

  it('finds one scrape in a month, and cuts stays to the period', async () => {
    const graph = await start();
    const { rows, warnings } = await ask(graph, 'oak', { from: NOW - 31 * DAY, to: NOW });
    expect(rows).toContain('speech/Pod/blink 61.5-61.5 1.00');
    expect(warnings).toEqual([
      `It is not known who was on oak from ${iso(NOW - 31 * DAY)} to ${iso(at(0))}, from ${iso(at(120) + 7_000)} to ${iso(NOW)}: Prometheus has no samples that say.`,
    ]);
    expect(await ask(graph, 'oak', { from: at(30.1), to: at(30.2) })).toEqual({
      rows: ['speech/Pod/web-0 30.1-30.2 1.00', 'vision/Pod/train-0 30.1-30.2 2.00'],
    });
    expect((await ask(graph, 'oak', { from: at(41), to: at(45) })).rows).toEqual(['speech/Pod/web-0 41-45 1.00']);
    expect(await ask(graph, 'month', { from: at(-20_000), to: at(0) })).toEqual({
      rows: ['lab/Pod/steady -20000-0 3.00'],
    });
  });

  it('stops at the present', async () => {
    const graph = await start();
    expect(await ask(graph, 'now', { from: at(595), to: at(900) })).toEqual({ rows: ['lab/Pod/running 595-600 1.00'] });
    expect(await ask(graph, 'now', { from: at(601), to: at(900) })).toEqual({
      warnings: ['The period has not begun.'],
    });
  });

  it("never takes the exporter's own pod for a holder", async () => {
    const graph = await start();
    expect(await ask(graph, 'elm')).toEqual({ rows: ['vision/Pod/model-exporter 10-20 1.00'] });
    expect(await ask(graph, 'idle')).toEqual({ rows: [], warnings: [expect.stringContaining('named no pod')] });
  });

  it('gives shares as fractions where they can be told, from every exporter that names holders', async () => {
    const graph = await start();
    expect((await ask(graph, 'mig', { to: at(10) })).rows).toEqual([
      'lab/Pod/slices 0-9 0.57',
      'lab/Pod/replica 0-8 undefined',
      'lab/Pod/notebook 0-7 0.25',
      'lab/Pod/sliced-abc 0-6 undefined',
      'lab/Pod/step-1 0-5 1.00',
    ]);
    const others = await Promise.all(['hami', 'npu', 'mlu'].map((node) => ask(graph, node)));
    expect(others.flatMap(({ rows }) => rows)).toEqual([
      'lab/Pod/tune-1 0-120 0.30',
      'lab/Pod/whole 0-120 1.00',
      'lab/Pod/linked 0-120 1.00',
    ]);
  });

  it('covers the time that only one source has, and says what neither has', async () => {
    const graph = await start();
    expect(await ask(graph, 'ash')).toEqual({ rows: ['vision/Pod/long-x 60-120 1.00', 'vision/Job/long 0-60 1.00'] });
    expect(await ask(graph, 'fir')).toEqual({
      rows: ['vision/Job/late 60-90.1 4.00'],
      warnings: [expect.stringContaining(`not known who was on fir from ${iso(at(0))} to ${iso(at(60))}:`)],
    });
    expect(await ask(graph, 'fir', { from: at(100) })).toEqual({ rows: [] });
    expect(await ask(graph, 'nowhere')).toEqual({ warnings: [expect.stringContaining('has no samples')] });
  });

  it('says when `first` leaves some out', async () => {
    expect(await ask(await start(), 'oak', { more: 'first: 1' })).toEqual({
      rows: ['speech/Pod/web-0 22-120 1.00'],
      warnings: ['These are the last 1 of 5 stays on oak. Raise "first", or shorten the period.'],
    });
  });

  it('takes a name as text, and refuses a bad period', async () => {
    const graph = await start();
    expect((await ask(graph, ODD_NAME)).rows).toEqual(['lab/Pod/odd 0-120 1.00']);
    expect((await ask(graph, 'o.k')).rows).toBeUndefined();
    expect((await ask(graph, '')).error).toContain('BAD_USER_INPUT "nodeName" must');
    expect((await ask(graph, 'oak', { from: at(0) - 32 * DAY })).error).toContain('at most 31 days');
    expect((await ask(graph, 'oak', { from: at(121) })).error).toContain('reversed');
  });

  it('finds the cluster that had the node, and refuses to guess', async () => {
    const graph = await start({ east: [gpuNode('both', ['GPU-a'])], west: [gpuNode('both', ['GPU-b'])] });
    expect((await ask(graph, 'gone')).rows).toEqual(['lab/Job/eastern 0-120 1.00']);
    expect((await ask(graph, 'twin')).error).toBe(
      'AMBIGUOUS 2 nodes match: twin in east; twin in west. Give "cluster".',
    );
    expect((await ask(graph, 'both')).error).toContain('AMBIGUOUS');
    expect((await ask(graph, 'twin', { more: 'cluster: "west"' })).rows).toEqual(['lab/Job/western 0-120 1.00']);
    expect(await ask(graph, 'twin', { more: 'cluster: "wesst"' })).toEqual({
      warnings: ['There is no cluster called "wesst". The nearest is "west".'],
    });
  });

  it("needs nodes, and shows only a tenant's namespaces", async () => {
    const graph = await start();
    expect((await ask(graph, 'oak', { identity: tenant(['vision']) })).error).toBe(
      'FORBIDDEN Past holders need the right to list nodes in test.',
    );
    const identity = tenant(['vision', 'ci-7'], { seesNodes: true });
    expect(await ask(graph, 'oak', { identity, more: 'first: 1' })).toEqual({
      rows: ['vision/Pod/train-0 10-40 2.00'],
      warnings: ['Past holders are only those of the namespaces in which you may list pods.'],
    });
    expect((await ask(graph, 'churn', { identity })).error).toContain('Name yours in "namespaces"');
    expect((await ask(graph, 'churn', { identity, more: 'namespaces: ["ci-7", "ci-8"]' })).rows).toEqual([
      'ci-7/Job/build 1-1.1 1.00',
    ]);
  });

  it('is null without Prometheus, and says why', async () => {
    expect(await ask(await startTelemetry([gpuNode('oak', ['GPU-a'])], {}), 'oak')).toEqual({
      warnings: [expect.stringContaining('no Prometheus for test')],
    });
  });
});

describe('the gauge of jobs on nodes', () => {
  const owned = (name, on, uuid, owner) => {
    const pod = gpuPod(name, on, [[uuid, 1024, 25]]);
    pod.metadata.ownerReferences = [{ apiVersion: 'batch/v1', kind: 'Job', name: owner, uid: owner, controller: true }];
    return pod;
  };
  const objects = [
    gpuNode('oak', ['GPU-a', 'GPU-b', 'GPU-c']),
    gpuNode('elm', ['GPU-d']),
    owned('train-0', 'oak', 'GPU-a', 'train'),
    owned('train-1', 'oak', 'GPU-b', 'train'),
    owned('train-2', 'elm', 'GPU-d', 'train'),
    gpuPod('alone', 'oak', [['GPU-c', 1024, 25]]),
  ];

  it("adds up each job's pods on each node", async () => {
    const [graph, registry] = [await startGraph(objects), new Registry()];
    registerAllocationMetrics(graph.fleet, {}, registry);
    const { values } = await registry.getSingleMetric('gpugraph_node_job_cards').get();
    const { cards } = (await graph.request('{ pod(name: "alone") { cards } }')).data.pod;
    expect(values.map(({ labels: it, value }) => [it.gpu_node, it.gpu_job_kind, it.gpu_job, value]).sort()).toEqual([
      ['elm', 'Job', 'train', cards],
      ['oak', 'Job', 'train', 2 * cards],
      ['oak', 'Pod', 'alone', cards],
    ]);
  });

  it('leaves out whole nodes past its limit', async () => {
    expect(
      finish(nodeJobSamples(indexOf((await startGraph(objects)).fleet), 2)).map(([{ gpu_node }]) => gpu_node),
    ).toEqual(['elm']);
  });
});

describe('stretches of time', () => {
  it('make one stay of each unbroken row of scrapes that found a holder', () => {
    // A scrape finds it (#), finds the node without it (.), or fails (?).
    fc.assert(
      fc.property(fc.array(fc.constantFrom('#', '.', '?'), { maxLength: 9 }), (scrapes) => {
        const times = (...kinds) => scrapes.flatMap((kind, i) => (kinds.includes(kind) ? i * 30_000 : []));
        const stays = staysIn(runsOf(times('#'), 30_000), runsOf(times('#', '.'), 30_000));
        const expected = [...scrapes.join('').matchAll(/#(?:[#?]*#)?/g)];
        expect(stays.map(({ from, to }) => [from / 30_000, to / 30_000])).toEqual(
          expected.map(({ index, 0: text }) => [index, index + text.length - 1]),
        );
      }),
    );
  });

  it('leave exactly what no other covers', () => {
    const span = fc.tuple(fc.nat(20), fc.nat(6)).map(([from, length]) => ({ from, to: from + length }));
    const has = (spans, instant) => spans.some(({ from, to }) => from < instant && instant < to);
    fc.assert(
      fc.property(span, fc.array(span, { maxLength: 5 }), fc.nat(26), (whole, others, n) => {
        expect(has(without(whole, others), n + 0.5)).toBe(has([whole], n + 0.5) && !has(others, n + 0.5));
      }),
    );
  });
});

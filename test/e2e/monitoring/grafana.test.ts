// No Grafana runs here. The dashboard's queries are put to Prometheus as Grafana would put them.
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { serve } from '../../support/cli.js';
import { GRAFANA_DASHBOARD } from '../../support/monitoring.js';
import { node } from '../../support/objects/objects.js';
import { batchJob, cardNode, cardPod, GPU, resourceQuota, template } from '../../support/objects/queue-objects.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { freePorts, scratchFolder, startProcess } from '../../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';

const PANELS = GRAFANA_DASHBOARD.panels.filter(({ type }) => type !== 'row');
const [, CLUSTER] = GRAFANA_DASHBOARD.templating.list;

it('no two panels overlap or share an id, and all use the chosen data source and clusters', () => {
  const { panels } = GRAFANA_DASHBOARD;
  const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) => {
    expect(x + w).toBeLessThanOrEqual(24);
    return Array.from({ length: w * h }, (_, i) => `${x + (i % w)},${y + Math.floor(i / w)}`);
  });
  expect([new Set(cells).size, new Set(panels.map(({ id }) => id)).size]).toEqual([cells.length, panels.length]);
  for (const { datasource } of [CLUSTER, ...PANELS]) expect(datasource.uid).toBe('${datasource}');
  expect(JSON.stringify(PANELS)).not.toMatch(/gpugraph_\w+\b(?!\{gpu_cluster=~\\"\$cluster\\")/);
});

it.runIf(inject('promtool'))(
  'counts a lost cluster as stale beside its namesake, and not one that was renamed',
  async () => {
    const [{ expr }] = PANELS.find(({ title }) => title === 'Stale clusters').targets;
    const [STAYS, GOES] = ['1x10', '1x4 stale'];
    const staleAmong = (value: number, ...clusters: string[][]) => ({
      interval: '1m',
      input_series: clusters.map(([name, uid, values]) => ({
        series: `gpugraph_gauges_current{gauges="issues",gpu_cluster="${name}",gpu_cluster_uid="${uid}"}`,
        values,
      })),
      promql_expr_test: [
        {
          expr: expr.replaceAll('$cluster', '.*').replaceAll('$__range', '1h'),
          eval_time: '10m',
          exp_samples: [{ labels: '{}', value }],
        },
      ],
    });
    const tests = [
      staleAmong(1, ['in-cluster', 'a', STAYS], ['in-cluster', 'b', GOES]),
      staleAmong(0, ['in-cluster', 'a', GOES], ['prod', 'a', STAYS]),
    ];
    const file = scratchFolder().write('test.yaml', { tests });
    const { code, stdout, stderr } = await startProcess(inject('promtool'), ['test', 'rules', file]).exited;
    expect(code, stdout + stderr).toBe(0);
  },
);

const H100 = { 'nvidia.com/gpu.product': 'NVIDIA-H100-80GB-HBM3' };
const OBJECTS = [
  node('oak', { labels: H100, resources: { [GPU]: 8 }, status: { allocatable: { [GPU]: 7, pods: 110 } } }),
  cardNode('elm', 8, H100),
  node('fir', {
    labels: { 'nvidia.com/gpu.product': 'NVIDIA-L4' },
    resources: { [GPU]: 4 },
    spec: { unschedulable: true },
  }),
  cardPod('train', 7, { on: 'oak' }),
  cardPod('serve', 3, { on: 'elm' }),
  cardPod('large', 16),
  resourceQuota('gpus', { [`requests.${GPU}`]: 2 }, { namespace: 'vision', used: { [`requests.${GPU}`]: 1 } }),
  batchJob('detect', template(4, { restartPolicy: 'Never' }), { namespace: 'vision' }),
];

const WAITED = expect.toSatisfy((seconds) => seconds > 0 && seconds < 600);
const QUOTA = { Cluster: 'test', Kind: 'ResourceQuota', Namespace: 'vision', Queue: 'gpus' };
const FAMILY = { Vendor: 'NVIDIA', Unhealthy: 0, Cordoned: 0 };
const SHOWN = {
  'Stale clusters': 0,
  'Stale features': 0,
  'Nodes with faults': 1,
  'Faults still schedulable': 0,
  'Jobs hit by faults': 1,
  'Unhealthy cards': 1,
  'Nodes in trouble': [
    {
      ...{ Severity: 'FAULT', Cluster: 'test', Node: 'oak', Kind: 'CARD_UNHEALTHY' },
      ...{ Issues: 1, 'Still schedulable': 0, Cards: 1, 'Jobs hit': 1 },
    },
  ],
  'Nodes with issues': { FAULT: 1, WARNING: 0, PLANNED: 0 },
  'Faults by kind': { CARD_UNHEALTHY: 1 },
  Cards: 20,
  Allocated: 0.5,
  'Empty cards': 5,
  'Nodes out of service': 1,
  'Cards over time': { All: 20, Allocated: 10, Free: 5, Unhealthy: 1, Cordoned: 4 },
  'Cards by family': [
    { ...FAMILY, Family: 'NVIDIA H100', Cards: 16, Allocated: 10, Free: 5, Unhealthy: 1 },
    { ...FAMILY, Family: 'NVIDIA L4', Cards: 4, Allocated: 0, Free: 0, Cordoned: 4 },
  ],
  'Waiting jobs': { QUEUED: 1, PENDING: 1, PARTIAL: 0 },
  'Cards asked for': { QUEUED: 4, PENDING: 16, PARTIAL: 0 },
  'Longest wait': { QUEUED: WAITED, PENDING: WAITED, PARTIAL: 0 },
  'Queues with a line': [{ ...QUOTA, 'Waiting jobs': 1, 'Cards asked for': 4 }],
  Quotas: [{ ...QUOTA, Resource: GPU, Used: 1, Quota: 2, Left: 1 }],
};
const NOTHING = Object.fromEntries(
  PANELS.map(({ title, type }) => [title, { stat: 'Unknown', timeseries: {}, table: [] }[type]]),
);

/** What a panel makes of its answers: a figure, the latest value of each line, or rows that are merged and renamed. */
function drawn({ type, targets, fieldConfig, transformations }, answers) {
  if (type === 'stat')
    return answers[0].length > 1 ? answers[0] : (answers[0][0]?.value ?? fieldConfig.defaults.noValue);
  const series = targets.flatMap((target, i) => answers[i].map((it) => ({ ...target, ...it })));
  if (type === 'timeseries') {
    const nameOf = ({ legendFormat, labels }) => legendFormat.replace(/\{\{(\w+)\}\}/, (_, name) => labels[name]);
    return Object.fromEntries(series.map((it) => [nameOf(it), it.value]));
  }
  const rows = [];
  for (const { labels, refId, value } of series) {
    const row = rows.find((it) => Object.entries(labels).every(([name, text]) => it[name] === text));
    Object.assign(row ?? rows[rows.push({}) - 1], labels, { [`Value #${refId}`]: value });
  }
  const { excludeByName, renameByName } = transformations.find(({ id }) => id === 'organize').options;
  const shown = (row) => Object.entries(row).filter(([name]) => !excludeByName[name]);
  return rows
    .map((row) => Object.fromEntries(shown(row).map(([name, value]) => [renameByName[name] ?? name, value])))
    .sort((a, b) => b.Cards - a.Cards);
}

describe.runIf(hasControlPlane && hasPrometheus && inject('promtool'))('with two gateways', () => {
  it(
    'every panel shows the right figures, once, and none while the cluster is stale',
    { timeout: 240_000 },
    async () => {
      const kube = await startControlPlane();
      onTestFinished(kube.stop);
      await kube.createAll(OBJECTS);
      const ports = await freePorts(2);
      const targets = ports.map((port) => `127.0.0.1:${port}`);
      // As a ServiceMonitor's relabelling and a shared store would add.
      const labels = { cluster: 'other', namespace: 'gpugraph', node: 'host', pod: 'gpugraph-0' };
      const [prometheus] = await Promise.all([
        startPrometheus({
          config: {
            scrape_configs: [{ job_name: 'gpugraph', scrape_interval: '1s', static_configs: [{ targets, labels }] }],
          },
        }).then((started) => (onTestFinished(started.stop), started)),
        ...ports.map((port) => serve(['--kubeconfig', kube.kubeconfig, '--metrics-port', `${port}`])),
      ]);
      async function dashboard(clusters = CLUSTER.allValue) {
        const ask = ({ expr }) =>
          prometheus.query(expr.replaceAll('$cluster', clusters).replaceAll('$__range', '21600s'));
        const shown = {};
        for (const panel of PANELS) shown[panel.title] = drawn(panel, await Promise.all(panel.targets.map(ask)));
        return shown;
      }
      const patiently = { timeout: 90_000, interval: 500 };
      await expect.poll(() => prometheus.query('gpugraph_node_issues'), patiently).toHaveLength(2);
      await expect.poll(dashboard, patiently).toEqual(SHOWN);
      await expect.poll(() => dashboard('(test|west)'), patiently).toEqual(SHOWN);
      expect(await dashboard('west')).toEqual(NOTHING);

      const [, metric, label] = /^label_values\((\w+), (\w+)\)$/.exec(CLUSTER.query);
      const choices = await fetch(`${prometheus.url}/api/v1/label/${label}/values?match[]=${metric}`);
      expect((await choices.json()).data).toEqual(['test']);

      const text = await (await fetch(`http://${targets[0]}/metrics`)).text();
      const input = `${text.match(/^(# \w+ )?gpugraph_(gauges|capacity|demand|queue|health|node)_.*/gm).join('\n')}\n`;
      expect(await startProcess(inject('promtool'), ['check', 'metrics'], { input }).exited).toMatchObject({ code: 0 });

      await kube.stopApiServer();
      await expect.poll(dashboard, patiently).toEqual({ ...NOTHING, 'Stale clusters': 1, 'Stale features': 0 });
    },
  );
});

// Each alert, by `promtool test rules`. Time is in minutes, with a scrape and an evaluation at each.
import { basename } from 'node:path';
import { describe, expect, inject, it } from 'vitest';
import { ALERTS, RULE_FILES } from '../../support/monitoring.js';
import { scratchFolder, startProcess } from '../../support/servers/processes.js';

const PROD = { gpu_cluster: 'prod', gpu_cluster_uid: 'u1' };
const NO_UID = { gpu_cluster_uid: '' };
const [A, B, C] = ['a', 'b', 'c'].map((instance) => ({ instance }));
const OAK = { gpu_node: 'oak' };
const FAULT = { severity: 'FAULT' };

const selector = (labels: object) =>
  `{${Object.entries(labels).flatMap(([name, value]) => (value ? [`${name}="${value}"`] : []))}}`;

/** Each minute's scrape is half a minute before its evaluation, since Prometheus 2 and 3 differ on a sample at a range's edge. */
const scraped = ([first, second, ...rest]: unknown[]) => [first, second, ...rest.map((it) => `_ ${it}`)].join(' ');

/** A series of the cluster `prod`, which has `value` from one minute until before another. */
const gauge = (name: string, labels: object, value: number, from = 0, until = 300) => ({
  series: `gpugraph_${name}${selector({ ...PROD, ...A, ...labels })}`,
  values: scraped([...Array(from).fill('_'), ...Array(until - from).fill(value), 'stale']),
});
/** A replica that is current from one minute until before another, and is not scraped otherwise. */
const replica = (labels = {}, from = 0, until = 300) =>
  gauge('gauges_current', { gauges: 'issues', ...labels }, 1, from, until);
/** The replica A, which is stale from one minute until before another. */
const staleBetween = (from: number, until: number) => ({
  ...replica(),
  values: scraped(Array.from({ length: 300 }, (_, minute) => Number(minute < from || minute >= until))),
});
const fault = (labels: object, from: number, until?: number) =>
  gauge('node_issues', { ...OAK, ...FAULT, ...labels }, 1, from, until);
const schedulable = (count: number, from: number, until?: number) =>
  gauge('node_schedulable_issues', { ...OAK, ...FAULT }, count, from, until);
const down = (faulty: number, nodes: number, until?: number) =>
  [A, B].flatMap((it) => [
    gauge('health_nodes', { ...it, ...FAULT }, faulty, 0, until),
    gauge('capacity_nodes', { ...it, state: 'NOT_READY' }, faulty, 0, until),
    gauge('capacity_nodes', { ...it, state: 'IN_SERVICE' }, nodes - faulty, 0, until),
  ]);
const waiting = (state: string, seconds: number, cards: number, empty: number) => [
  gauge('demand_longest_wait_seconds', { state }, seconds),
  gauge('demand_waiting_cards', { state }, cards),
  ...[A, B].flatMap((it) =>
    ['H100', 'L4'].map((gpu_family) => gauge('capacity_empty_cards', { ...it, gpu_family }, empty / 2)),
  ),
];
const VISION = { kind: 'ClusterQueue', gpu_queue: 'vision' };
function queue({ cards = 8, left = [2, 2], active = 1, level = 'LEAF' } = {}) {
  const own = { ...VISION, level };
  const quota = (labels: object, used: number, available: number) => [
    gauge('queue_quota_used', { ...own, ...labels }, used),
    gauge('queue_quota_available', { ...own, ...labels }, available),
  ];
  return [
    gauge('queue_active', own, active),
    gauge('queue_waiting_jobs', own, Math.min(cards, 2)),
    gauge('queue_waiting_cards', own, cards),
    ...left.flatMap((available, i) => quota({ resource: 'nvidia.com/gpu', flavor: `f${i}` }, 6, available)),
    // It has none of this, and uses none.
    ...quota({ resource: 'amd.com/gpu' }, 0, 0),
  ];
}
const live = (labels: object, value: number, until?: number) =>
  gauge('cluster_state', { ...labels, state: 'LIVE' }, value, 0, until);
const refusals = (perMinute: number) => ({
  series: 'gpugraph_refusals_total{code="OVERLOADED",job="gpugraph",instance="a"}',
  values: scraped(Array.from({ length: 60 }, (_, minute) => minute * perMinute)),
});

/** An alert that fires without a break from one minute through another. */
const fires = (alertname: string, from: number, through: number, labels = {}) => ({
  labels: { alertname, ...PROD, ...labels },
  from,
  through,
});
const nodeFault = (from: number, through: number, labels = {}) =>
  fires('GpuNodeFault', from, through, { ...OAK, ...labels });
const stillSchedulable = (from: number, through: number) => fires('GpuFaultStillSchedulable', from, through, OAK);
const NO_CLUSTER = { gpu_cluster: '', ...NO_UID };

/** What happens, until which minute it is watched, its series, and every alert that ever fires. */
const CASES = [
  ['a healthy cluster', 30, [replica(A), replica(B), ...down(0, 10), live(A, 1), live(B, 1), refusals(0)], []],
  ['a fault on two replicas', 30, [replica(A), replica(B), fault(A, 2, 20), fault(B, 3, 21)], [nodeFault(7, 21)]],
  ['a blip', 30, [replica(), fault(A, 2, 4)], []],
  [
    'the only replica is replaced',
    30,
    [replica(A, 0, 10), fault(A, 0, 10), replica(B, 14), fault(B, 15, 25)],
    [nodeFault(5, 25)],
  ],
  [
    'a replica does not know the UID',
    30,
    [replica(A), replica({ ...B, ...NO_UID }), fault(A, 0), fault({ ...B, ...NO_UID }, 0)],
    [nodeFault(5, 30)],
  ],
  ['no replica knows the UID', 10, [replica(NO_UID), fault(NO_UID, 0)], [nodeFault(5, 10, NO_UID)]],
  [
    'two installations have one name, and one of them is lost',
    30,
    [replica(A), fault(A, 0), replica({ gpu_cluster_uid: 'u2' }, 0, 10), fault({ gpu_cluster_uid: 'u2' }, 0, 10)],
    [
      nodeFault(5, 30),
      nodeFault(5, 30, { gpu_cluster_uid: 'u2' }),
      fires('GpugraphClusterStale', 15, 30, { gpu_cluster_uid: 'u2' }),
    ],
  ],
  [
    'a fault is repaired while the cluster is stale, and an earlier one does not come back',
    60,
    [staleBetween(20, 50), fault(A, 0, 20), fault({ gpu_node: 'elm' }, 0, 10)],
    [nodeFault(5, 52), nodeFault(5, 10, { gpu_node: 'elm' }), fires('GpugraphClusterStale', 25, 49)],
  ],
  [
    'the gateway restarts in an outage, and does not learn the UID',
    40,
    [replica(A, 0, 10), fault(A, 0, 10), gauge('gauges_current', { gauges: 'issues', ...C, ...NO_UID }, 0, 12)],
    [nodeFault(5, 40), fires('GpugraphClusterStale', 15, 40)],
  ],
  [
    'the cluster was never reached',
    10,
    [gauge('gauges_current', { gauges: 'issues', ...NO_UID }, 0)],
    [fires('GpugraphClusterStale', 5, 10, NO_UID)],
  ],
  [
    'the gateway is gone',
    40,
    [replica(A, 0, 10), fault(A, 0, 10), schedulable(1, 0, 10), fault({ gpu_node: 'elm' }, 0, 10), ...down(3, 10, 10)],
    [
      nodeFault(5, 40, { gpu_node: 'elm' }),
      stillSchedulable(4, 40),
      fires('GpuNodesDown', 4, 40),
      fires('GpugraphAbsent', 15, 40, NO_CLUSTER),
    ],
  ],
  [
    'the gateway goes while its cluster is stale',
    30,
    [gauge('gauges_current', { gauges: 'issues' }, 0, 0, 10)],
    [fires('GpugraphClusterStale', 5, 30), fires('GpugraphAbsent', 15, 30, NO_CLUSTER)],
  ],
  [
    'the gateway comes back, and cannot read its cluster',
    40,
    [replica(A, 0, 10), gauge('gauges_current', { gauges: 'issues', ...B }, 0, 20)],
    [fires('GpugraphAbsent', 15, 19, NO_CLUSTER), fires('GpugraphClusterStale', 25, 40)],
  ],
  ['the cluster is renamed', 30, [replica(A, 0, 10), replica({ gpu_cluster: 'east' }, 11)], []],
  ['it is a snapshot', 10, [staleBetween(0, 300), gauge('cluster_state', { state: 'SNAPSHOT' }, 1)], []],
  [
    'a node is crowded out by others',
    40,
    [replica(), fault(A, 0, 10), fault({ gpu_node: '(other)' }, 10, 30)],
    [nodeFault(5, 31), nodeFault(15, 31, { gpu_node: '(other)' })],
  ],
  [
    'a fault goes with the exporters, and outlasts the start of their alert',
    40,
    [replica(), fault(A, 0, 10), gauge('feature_stale', { feature: 'card errors' }, 1, 10)],
    [nodeFault(5, 26), fires('GpugraphExportersUnreadable', 20, 40)],
  ],
  [
    'a sick card is schedulable until it is cordoned',
    30,
    [replica(), fault(A, 0), schedulable(1, 0, 10)],
    [stillSchedulable(4, 10), nodeFault(16, 30)],
  ],
  [
    'a sick card is schedulable until it is repaired',
    30,
    [replica(), fault(A, 0, 20), schedulable(1, 0, 20)],
    [stillSchedulable(4, 20)],
  ],
  [
    'a sick card is uncordoned',
    30,
    [replica(), fault(A, 0), schedulable(1, 10)],
    [nodeFault(5, 30), stillSchedulable(14, 30)],
  ],
  ['a sick card has been withdrawn', 10, [replica(), fault(A, 0), schedulable(0, 0)], [nodeFault(5, 10)]],
  ['2 of 4 nodes are down', 10, [replica(), ...down(2, 4)], []],
  ['9 of 100 nodes are down', 10, [replica(), ...down(9, 100)], []],
  ['10 of 100 nodes are down', 10, [replica(), ...down(10, 100)], [fires('GpuNodesDown', 4, 10)]],
  ['100 of 5,000 nodes are down', 10, [replica(), ...down(100, 5000)], [fires('GpuNodesDown', 4, 10)]],
  [
    'warnings and planned work last, or end in time',
    260,
    [
      replica(),
      fault({ severity: 'WARNING' }, 0, 130),
      fault({ severity: 'PLANNED' }, 0, 250),
      fault({ severity: 'WARNING', gpu_node: 'elm' }, 0, 110),
      fault({ severity: 'PLANNED', gpu_node: 'elm' }, 0, 230),
    ],
    [fires('GpuNodeWarning', 120, 130, OAK), fires('GpuMaintenanceOverdue', 240, 250, OAK)],
  ],
  [
    'a cloud gives notice of work days ahead, on one node beside an upgrade that hangs',
    260,
    [
      replica(),
      ...Object.entries({ oak: 2, elm: 1 }).flatMap(([gpu_node, issues]) => [
        gauge('node_issues', { gpu_node, severity: 'PLANNED' }, issues, 0, 250),
        gauge('node_notice_issues', { gpu_node, severity: 'PLANNED' }, 1, 0, 250),
      ]),
    ],
    [fires('GpuMaintenanceOverdue', 240, 250, OAK)],
  ],
  [
    'a job waits beside enough cards',
    20,
    [replica(), ...waiting('PENDING', 4000, 8, 8)],
    [fires('GpuJobsWaitBesideEmptyCards', 15, 20)],
  ],
  ['a job waits beside too few cards', 20, [replica(), ...waiting('PENDING', 4000, 8, 6)], []],
  ['a job has not waited long', 20, [replica(), ...waiting('PENDING', 3000, 8, 8)], []],
  ['a job waits for quota', 20, [replica(), ...waiting('QUEUED', 4000, 8, 8)], []],
  ['a queue is at its quota', 125, [replica(), ...queue()], [fires('GpuQueueAtQuota', 120, 125, VISION)]],
  ['a queue has enough in its flavors', 125, [replica(), ...queue({ left: [4, 4] })], []],
  ['a full queue has no line', 125, [replica(), ...queue({ cards: 0, left: [0] })], []],
  ['a cohort repeats its queues', 125, [replica(), ...queue({ level: 'PARENT' })], []],
  ['a queue is stopped', 125, [replica(), ...queue({ active: 0 })], [fires('GpuQueueStopped', 30, 125, VISION)]],
  ['a stopped queue is empty', 40, [replica(), ...queue({ active: 0, cards: 0 })], []],
  [
    'one replica stays stale',
    20,
    [replica(), live(A, 1), live({ ...B, ...NO_UID }, 0)],
    [fires('GpugraphReplicaStale', 15, 20, NO_UID)],
  ],
  ['one replica is slow to start', 20, [replica(), live(A, 1), live(B, 0, 5)], []],
  [
    'one feature stays stale, and others recover',
    20,
    [
      replica(),
      ...[A, B].map((it) => gauge('feature_stale', { ...it, feature: 'queues' }, 1)),
      ...['jobs', 'card errors'].map((feature) => gauge('feature_stale', { feature }, 1, 0, 5)),
    ],
    [fires('GpugraphFeatureStale', 10, 20, { feature: 'queues' })],
  ],
  [
    'the gateway is overloaded',
    20,
    [replica(), refusals(60)],
    [fires('GpugraphOverloaded', 11, 20, { ...NO_CLUSTER, job: 'gpugraph' })],
  ],
  ['the gateway refuses a few', 20, [replica(), refusals(1)], []],
];

async function promtool(test: object) {
  const file = scratchFolder().write('test.yaml', {
    rule_files: RULE_FILES.filter((path) => /^(demand|gateway|health)\./.test(basename(path))),
    // Groups run side by side, so the one that reads another's series goes first, and finds them a minute old.
    group_eval_order: ['gpugraph-health', 'gpugraph-gateway', 'gpugraph-demand'],
    tests: [{ interval: '30s', ...test }],
  });
  const { code, stdout, stderr } = await startProcess(inject('promtool'), ['test', 'rules', file]).exited;
  expect(code, stdout + stderr).toBe(0);
}

it('every alert has a case in which it fires, a severity, a summary and a line on what to do', () => {
  const fired = new Set(CASES.flatMap(([, , , alerts]) => alerts.map(({ labels }) => labels.alertname)));
  expect([...fired].sort()).toEqual(ALERTS.map(({ alert }) => alert).sort());
  for (const rule of ALERTS) {
    expect(rule).toMatchObject({
      labels: { severity: expect.stringMatching(/^(critical|warning|info)$/) },
      annotations: { summary: expect.any(String), action: expect.any(String) },
    });
  }
});

describe.runIf(inject('promtool'))('the alerts', () => {
  it.each(CASES)('when %s', (_, minutes, series, alerts) => {
    const firing = `(0 * max without (alertstate, severity) (ALERTS{alertstate="firing"}) + time() / 60)[1d:1m]`;
    const check = (summary: string, valueOf) => ({
      expr: `${summary}_over_time(${firing})`,
      eval_time: `${minutes}m`,
      exp_samples: alerts.map((alert) => ({ labels: selector(alert.labels), value: valueOf(alert) })),
    });
    return promtool({
      input_series: series,
      promql_expr_test: [
        check('min', ({ from }) => from),
        check('max', ({ through }) => through),
        check('count', ({ from, through }) => through - from + 1),
      ],
    });
  });

  it("describe a node's fault as signals join, under the same labels", () => {
    const { action } = ALERTS.find(({ alert }) => alert === 'GpuNodeFault').annotations;
    const at = (minute: number, description: string) => ({
      alertname: 'GpuNodeFault',
      eval_time: `${minute}m`,
      exp_alerts: [
        {
          exp_labels: { ...PROD, ...OAK, severity: 'warning' },
          exp_annotations: { summary: 'GPU fault on oak in prod.', description, action },
        },
      ],
    });
    const own = { ...OAK, ...FAULT };
    return promtool({
      input_series: [
        staleBetween(20, 300),
        fault(A, 0, 20),
        gauge('node_issue_info', { ...own, kind: 'CARD_UNHEALTHY' }, 1, 0, 10),
        gauge('node_issue_info', { ...own, kind: 'CARD_ERROR', code: '79' }, 1, 10, 20),
        gauge('node_issue_cards', own, 1, 0, 20),
        gauge('node_issue_jobs', own, 2, 0, 20),
      ],
      alert_rule_test: [
        at(6, 'CARD_UNHEALTHY. Cards: 1. Jobs hit: 2.'),
        at(15, 'CARD_ERROR, code 79. Cards: 1. Jobs hit: 2.'),
        at(30, 'Its present state is not known.'),
      ],
    });
  });

  it('give the figures of jobs and queues in their summaries', () => {
    const says = (alertname: string, labels: object, summary: string) => {
      const rule = ALERTS.find(({ alert }) => alert === alertname);
      const exp_labels = { ...PROD, ...labels, ...rule.labels };
      return {
        alertname,
        eval_time: '2h',
        exp_alerts: [{ exp_labels, exp_annotations: { ...rule.annotations, summary } }],
      };
    };
    return promtool({
      input_series: [...queue(), ...waiting('PENDING', 5400, 8, 8)],
      alert_rule_test: [
        says(
          'GpuQueueAtQuota',
          VISION,
          'ClusterQueue vision in prod has been at its quota for over 2 hours, and 8 cards are asked for.',
        ),
        says(
          'GpuJobsWaitBesideEmptyCards',
          {},
          'A job in prod has waited 1h 30m 0s for a node, though enough cards are empty for all that wait.',
        ),
      ],
    });
  });
});

import { Registry } from 'prom-client';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { registerFleetMetrics } from '../../../src/app/fleet-metrics.js';
import { statementOf } from '../../../src/features/telemetry/prometheus/statement.js';
import { cardHours, hour, kubeSystem, labelled, replica, STILL } from '../../support/gauges.js';
import { startGraph } from '../../support/graph.js';
import { cardNode } from '../../support/objects/queue-objects.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { iso, startTelemetry } from '../../support/telemetry.js';

const IN = 'in-cluster';
const holding = (labels, [from, to], cards, namespace = 'ours') => [labels, from, to, cards, namespace];
const theirs = (labels, span, cards = 7) => holding(labels, span, cards, 'theirs');
const thanos = (labels, cluster = 'prod') => ({ ...labels, cluster });
const [ME, RELEASED] = [labelled(IN, 'me'), { cluster: IN }];
const WHOLE = [['ours', 8, 1]];
const SECOND_HALF = [['ours', 4, 0.5]];
const says = (...parts) => parts.map((part) => expect.stringContaining(part));
const [LEFT_OUT, TAKEN, MIXED, EARLIER] = ['were left out', 'were taken for', 'cannot be told', 'has no card-hours'];

/** Each is asked for hours 0 to 4, in which we hold two cards. By default we are called in-cluster, with the UID `me`. */
const CASES = {
  'Thanos overwrites cluster': { stored: [holding(thanos(ME), [0, 4], 2)] },
  'matchers name what Thanos wrote': {
    stored: [holding(thanos(ME), [0, 4], 2), theirs(thanos(labelled(IN, 'b'), 'dev'), [0, 4])],
    matchers: { cluster: 'prod' },
  },
  "matchers name the target's cluster, and our labels were honoured": {
    stored: [holding(RELEASED, [0, 2], 2), holding(ME, [2, 4], 2)],
    matchers: { cluster: 'prod' },
  },
  'our cluster became exported_cluster': {
    stored: [
      holding({ cluster: 'prod', exported_cluster: IN }, [0, 2], 2),
      holding({ ...thanos(ME), exported_cluster: IN }, [2, 4], 2),
      theirs({ cluster: 'dev', exported_cluster: IN }, [0, STILL]),
    ],
  },
  'another installation has our name': { stored: [holding(ME, [0, 4], 2), theirs(labelled(IN, 'b'), [0, STILL])] },
  'another installation has our name and has not been upgraded': {
    stored: [holding(ME, [0, 2], 2), holding(ME, [3, 4], 2), theirs(RELEASED, [0, STILL])],
    rows: [['ours', 6, 0.75]],
  },
  'old and new replicas overlap in a rolling upgrade': {
    stored: [holding(RELEASED, [0, 2.1], 2), holding(RELEASED, [0, 2.25], 2), holding(ME, [2, 4], 2)],
  },
  'an upgrade is rolled back and tried again': {
    stored: [
      [0, 1.1],
      [2, 3.1],
    ]
      .map((span) => holding(RELEASED, span, 2))
      .concat(
        [
          [1, 2.1],
          [3, 4],
        ].map((span) => holding(ME, span, 2)),
      ),
  },
  'Thanos overwrote released series, and matchers name that': {
    stored: [holding({ cluster: 'prod' }, [0, 4], 2), theirs({ cluster: 'dev' }, [0, 4])],
    matchers: { cluster: 'prod' },
  },
  'Thanos overwrote released series as it does the new': {
    stored: [
      holding({ cluster: 'prod' }, [0, 2], 2),
      holding(thanos(ME), [2, 4], 2),
      theirs({ cluster: 'dev' }, [0, 4]),
    ],
  },
  'Thanos overwrote released series, and other matchers pick them out': {
    stored: [holding({ cluster: 'prod', site: 'a' }, [0, 4], 2), theirs({ cluster: 'dev', site: 'b' }, [0, 4])],
    matchers: { site: 'a' },
    warnings: says(TAKEN),
  },
  'Thanos overwrote the released series of a gateway with two clusters': {
    stored: [holding({ cluster: 'prod' }, [0, 4], 2)],
    matchers: { cluster: 'prod' },
    beside: { west: [] },
    rows: null,
    warnings: says(LEFT_OUT, EARLIER),
  },
  'two released installations have one name': {
    stored: [holding(RELEASED, [0, 4], 2), theirs(RELEASED, [0, 4], 1)],
    rows: [
      ['ours', 4, 1],
      ['theirs', 2, 1],
    ],
    warnings: says(MIXED),
  },
  'the cluster was renamed after the upgrade': {
    name: 'prod',
    stored: [
      holding({ cluster: 'old' }, [0, 4], 2),
      holding(labelled('old', 'me'), [4, 20], 2),
      holding(labelled('prod', 'me'), [20, STILL], 2),
    ],
  },
  'the cluster was named by the upgrade': {
    name: 'prod',
    stored: [holding(RELEASED, [0, 2.1], 2), holding(labelled('prod', 'me'), [2, 4], 2)],
    warnings: says(TAKEN),
  },
  'a named cluster is installed beside a released in-cluster': {
    name: 'prod',
    stored: [theirs(RELEASED, [0, STILL]), holding(labelled('prod', 'me'), [2, 4], 2)],
    rows: SECOND_HALF,
    warnings: says(LEFT_OUT, EARLIER),
  },
  'the cluster was rebuilt': {
    stored: [holding(labelled(IN, 'before'), [0, 1], 2), holding(ME, [2, 4], 2)],
    rows: [['ours', 6, 0.75]],
    warnings: says('"before" were taken for'),
  },
  'the cluster was rebuilt beside the old one': {
    stored: [holding(labelled(IN, 'before'), [0, 3], 2), holding(ME, [2, 4], 2)],
    rows: SECOND_HALF,
    warnings: says(`add "before" to clusters.${IN}.formerly`, EARLIER),
  },
  'the configuration names the old one': {
    stored: [holding(labelled(IN, 'before'), [0, 3], 2), holding(ME, [2, 4], 2)],
    formerly: ['before'],
  },
  'we were just installed beside an older namesake': {
    stored: [theirs(labelled(IN, 'b'), [0, STILL])],
    rows: null,
    warnings: says(LEFT_OUT, EARLIER),
  },
  'we may not read namespaces': {
    uid: null,
    stored: [holding(labelled(IN), [0, 4], 2), holding(labelled(IN), [0, 4], 2), theirs(labelled(IN, 'b'), [0, STILL])],
  },
  'the right to namespaces came later': { stored: [holding(labelled(IN), [0, 2.1], 2), holding(ME, [2, 4], 2)] },
  'the right to namespaces was lost': {
    uid: null,
    stored: [holding(ME, [0, 2.1], 2), holding(labelled(IN), [2, 4], 2)],
    warnings: says(TAKEN),
  },
  'neither of two namesakes may read namespaces': {
    uid: null,
    stored: [holding(labelled(IN), [0, 4], 2), holding(labelled(IN), [0, 4], 4)],
    rows: [['ours', 12, 1]],
    warnings: says(MIXED),
  },
  'matchers tell such namesakes apart': {
    uid: null,
    stored: [holding(thanos(labelled(IN)), [0, 4], 2), theirs(thanos(labelled(IN), 'dev'), [0, 4])],
    matchers: { cluster: 'prod' },
  },
};

describe.runIf(hasPrometheus)('card-hours in a shared store', () => {
  let store;
  // Cases are kept apart by a matcher.
  beforeAll(async () => {
    const backfill = Object.entries(CASES).flatMap(([title, { stored }]) =>
      stored.flatMap(([labels, from, to, cards, namespace], i) =>
        replica(
          { ...labels, case: title, instance: `r${i}` },
          [[from, to]],
          [
            ['gpugraph_allocated_cards', { namespace }, cards],
            ['gpugraph_node_allocated_cards', { gpu_node: 'oak' }, cards],
          ],
        ),
      ),
    );
    store = await startPrometheus({ backfill });
  });
  afterAll(() => store?.stop());

  function start(title) {
    const { name = IN, uid = 'me', matchers, formerly, beside } = CASES[title];
    return startTelemetry(
      { [name]: uid ? [kubeSystem(uid)] : [], ...beside },
      { prometheus: { url: store.url, matchers: { ...matchers, case: title } }, clusters: { [name]: { formerly } } },
    );
  }

  it.each(Object.keys(CASES))('%s', async (title) => {
    const { name = IN, rows = WHOLE, warnings = [] } = CASES[title];
    expect(await cardHours(await start(title), [0, 4], { args: `clusters: ["${name}"]` })).toEqual({ rows, warnings });
  });

  it('gives each of two namesakes its own hours', async () => {
    const prometheus = { url: store.url, matchers: { case: 'another installation has our name' } };
    const other = await startTelemetry({ [IN]: [kubeSystem('b')] }, { prometheus });
    expect(await cardHours(other, [0, 4])).toEqual({ rows: [['theirs', 28, 1]], warnings: [] });
  });

  it('draws ALLOCATED_CARDS through an upgrade, and leaves a namesake out of our gap', async () => {
    const range = `{ from: "${iso(hour(0.5))}", to: "${iso(hour(3.5))}", stepSeconds: 1800 }`;
    const chart = async (title) =>
      (
        await (await start(title)).query(`{ capacityHistory(metric: ALLOCATED_CARDS, range: ${range}) { value } }`)
      ).capacityHistory.map(({ value }) => value);
    expect(await chart('old and new replicas overlap in a rolling upgrade')).toEqual([2, 2, 2, 2, 2, 2, 2]);
    expect(await chart('another installation has our name and has not been upgraded')).toEqual([
      2,
      2,
      2,
      null,
      null,
      2,
      2,
    ]);
  });

  it.each([
    ['the cluster was rebuilt beside the old one', LEFT_OUT],
    ['the cluster was rebuilt', TAKEN],
    ['neither of two namesakes may read namespaces', MIXED],
  ])('warns in histories of ALLOCATED_CARDS too when %s', async (title, warning) => {
    const graph = await start(title);
    await graph.put(cardNode('oak', 8));
    const period = `from: "${iso(hour(0.5))}", to: "${iso(hour(3.5))}"`;
    const history = `(metric: ALLOCATED_CARDS, range: { ${period}, stepSeconds: 1800 }) { value }`;
    for (const field of [`capacityHistory${history}`, `clusterNodes { items { history${history} } }`]) {
      const { errors, extensions } = await graph.request(`{ ${field} }`);
      expect([errors, extensions?.warnings]).toEqual([undefined, says(warning)]);
    }
  });
});

it('answers when the first scrape of all comes between the search for series and the sums', async () => {
  const query = async (text) => (text.startsWith('count_over_time(') ? [{ labels: {}, values: [1] }] : []);
  const source = { client: { query }, cluster: IN, uid: () => 'me', matchers: {}, clock: { now: () => hour(1) } };
  const statement = await statementOf(source, { from: hour(0), to: hour(1) }, { byJob: false, namespaces: null });
  expect(statement).toMatchObject({
    coverage: expect.closeTo(1 / 240, 6),
    warnings: says(`${EARLIER} of ${IN} before`),
  });
});

it('labels metrics with the UID once it is known, and keeps it', async () => {
  const graph = await startGraph([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default', uid: 'd' } }]);
  const registry = new Registry();
  registerFleetMetrics(graph.fleet, registry);
  const labels = async () => /^gpugraph_cluster_state{(.*),state=/m.exec(await registry.metrics())[1];
  expect(await labels()).toBe('cluster="test",gpu_cluster="test"');
  await graph.put(kubeSystem('u1'));
  expect(await labels()).toBe('cluster="test",gpu_cluster="test",gpu_cluster_uid="u1"');
  await graph.delete(kubeSystem('u1'));
  expect(await labels()).toContain('"u1"');
});

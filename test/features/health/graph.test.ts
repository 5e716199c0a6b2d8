import { describe, expect, it } from 'vitest';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import {
  condition,
  holder,
  LOST,
  operatorNode,
  rejectedPod,
  UPGRADE,
  xid,
} from '../../support/objects/health-objects.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { callerWith } from '../../support/rights.js';
import { startHealth } from './support.js';

const names = (items) => items.map(({ name }) => name);
const hami = (health) => gpuNode('n', ['GPU-0', { id: 'GPU-1', health }]);
const onCard = (name, card) => gpuPod(name, 'n', [[card, 1000, 10]]);

describe('the list', () => {
  const fleet = [
    operatorNode('a', { labels: { [UPGRADE]: 'drain-required' } }),
    operatorNode('b', { conditions: [condition('GPUClockThrottling', 'True')] }),
    ...['c', 'd', 'e'].map((name) => operatorNode(name, { allocatable: 3 })),
    holder('planned', 4, { on: 'a' }),
    holder('small', 1, { on: 'd', namespace: 'red' }),
    holder('large', 3, { on: 'e', namespace: 'blue' }),
  ];
  async function walk(graph, identity?, filter = {}) {
    const [seen, cursors] = [[], []];
    for (;;) {
      const { data } = await graph.request(
        `query ($filter: HealthIssueFilter!, $after: String) {
          healthIssues(filter: $filter, first: 2, after: $after) { items { node { name } } pageInfo { hasNextPage endCursor } }
        }`,
        { filter, after: cursors.at(-1) },
        undefined,
        identity,
      );
      seen.push(...data.healthIssues.items.map(({ node }) => node.name));
      cursors.push(data.healthIssues.pageInfo.endCursor);
      if (!data.healthIssues.pageInfo.hasNextPage) return { order: seen.join(''), cursors };
    }
  }

  it('is gravest first, and then by the cards of the jobs that are hit', async () => {
    const graph = await startGraph(fleet);
    expect((await walk(graph)).order).toBe('edcba');
    expect((await walk(graph, undefined, { severities: ['FAULT', 'PLANNED'], nodeNames: ['a', 'b', 'c'] })).order).toBe(
      'ca',
    );
    expect((await walk(graph, undefined, { kinds: ['NODE_CONDITION'] })).order).toBe('b');
  });

  it('has the order and the cursors that it would have without the jobs that the caller may not see', async () => {
    const seen = await walk(await startGraph(fleet), callerWith({ namespaces: ['red'] }));
    expect(seen).toEqual(
      await walk(
        await startGraph(fleet.filter(({ kind, metadata }) => kind === 'Node' || metadata.namespace === 'red')),
      ),
    );
    expect(seen.order).toBe('dceba');
  });

  it('warns of a cluster or a node that does not exist', async () => {
    const graph = await startGraph(fleet);
    const { extensions } = await graph.request(
      '{ healthIssues(filter: { clusters: ["tset"], nodeNames: ["zzz"] }) { totalCount } }',
    );
    expect(extensions.warnings).toEqual([
      expect.stringContaining('no cluster called "tset"'),
      expect.stringContaining('no node called "zzz"'),
    ]);
  });
});

describe('links', () => {
  it("a card's issue is on that card, its node and its jobs, and a node's is on them all", async () => {
    const graph = await startGraph([hami(false), onCard('spared', 'GPU-0'), onCard('hit', 'GPU-1')]);
    async function counts() {
      const selection = 'items { healthIssues { id } }';
      const data = await graph.query(
        `{ clusterNodes { ${selection} } devices { ${selection} } gpuJobs(orderBy: NAME) { ${selection} } }`,
      );
      return Object.values(data).map(({ items }) => items.map(({ healthIssues }) => healthIssues.length));
    }
    expect(await counts()).toEqual([[1], [0, 1], [1, 0]]);
    await graph.put(gpuNode('n', ['GPU-0', 'GPU-1'], { ready: false }));
    expect(await counts()).toEqual([[1], [1, 1], [1, 1]]);
  });

  it('a failure that nothing names is on the placeholder that stands for it', async () => {
    const { devices } = await (
      await startGraph([operatorNode('n', { allocatable: 3 })])
    ).query('{ devices { items { healthy healthIssues { kind } } } }');
    expect(devices.items.filter(({ healthIssues }) => healthIssues.length > 0)).toEqual([
      { healthy: false, healthIssues: [{ kind: 'CARD_UNHEALTHY' }] },
    ]);
  });
});

it('another subgraph can refer to an issue, for a caller who may list nodes', async () => {
  const graph = await startHealth([hami(false)]);
  const keys = [(await graph.issues())[0].id, 'health/test/n/2'].map((id) => ({ __typename: 'HealthIssue', id }));
  const query = 'query ($keys: [_Any!]!) { _entities(representations: $keys) { ... on HealthIssue { kind } } }';
  const pipeline = await graph.openSubgraphPipeline();
  const { operation } = pipeline.prepare({ query, variables: { keys } });
  const found = async (seesNodes) => (await pipeline.execute(operation, callerWith({ seesNodes }))).data._entities;
  expect([await found(true), await found(false)]).toEqual([
    [{ kind: 'CARD_UNHEALTHY' }, null],
    [null, null],
  ]);
});

describe('rights', () => {
  it('a tenant keeps the job, learns how grave it is, and is told what is left out', async () => {
    const graph = await startGraph([hami(false), onCard('hit', 'GPU-1')]);
    const ask = (query) =>
      graph.request(query, {}, undefined, callerWith({ namespaces: ['default'], seesNodes: false }));
    const ofJobs = '{ gpuJobs { items { name healthSeverity healthIssues { id } } } }';
    expect(await ask(ofJobs)).toEqual({
      data: { gpuJobs: { items: [{ name: 'hit', healthSeverity: 'FAULT', healthIssues: [] }] } },
      extensions: { warnings: [expect.stringContaining('they need the right to list nodes in test')] },
    });
    expect(await ask('{ healthIssues { totalCount } }')).toEqual({
      data: { healthIssues: { totalCount: 0 } },
      extensions: { warnings: [expect.stringContaining('may not list nodes')] },
    });
    await graph.put(hami(true));
    expect(await ask(ofJobs)).toEqual({
      data: { gpuJobs: { items: [{ name: 'hit', healthSeverity: null, healthIssues: [] }] } },
    });
  });

  it('events are refused to one who would get none, and warn one who gets only some', async () => {
    const clock = new ManualClock();
    const [open, closed] = [memoryCluster([hami(true)], clock), memoryCluster([], clock)];
    const sources = Object.entries({ open, closed }).map(([name, { api }]) => ({ name, api }));
    const graph = await startGraph([], { clock, sources });
    const rightsIn = (name) =>
      callerWith({ seesNodes: name === 'open' })
        .callerFor()
        .rightsIn(name);
    const caller = { callerFor: () => ({ ...callerWith().callerFor(), rightsIn }) };
    const follow = (filter) =>
      graph.open(`subscription { healthIssueChanged(filter: ${filter}) { type } }`, {}, caller);

    await expect((await follow('{ clusters: ["closed"] }')).next()).rejects.toMatchObject({
      extensions: { code: 'FORBIDDEN' },
    });
    const next = (await follow('{}')).next();
    await open.put(hami(false));
    expect((await next).value.extensions.warnings).toEqual([expect.stringContaining('left out in closed')]);
  });

  it('one who sees only nodes reads nothing of pods', async () => {
    const pods = [1, 2, 3].map((i) => rejectedPod(`secret-${i}`, i, { namespace: 'secret' }));
    const graph = await startGraph([
      operatorNode(),
      ...pods,
      holder('secret-job', { 'GPU-0': 'Unhealthy' }, { namespace: 'secret' }),
    ]);
    const query = '{ healthIssues { items { id summary advice signals { source message } jobs { id } } } }';
    const textFor = async (namespaces) =>
      JSON.stringify(await graph.request(query, {}, undefined, callerWith({ namespaces })));
    expect(await textFor(['secret'])).toContain('Allocate failed for secret-1.');
    expect(await textFor([])).toContain('refused the last 3 GPU pods');
    expect(await textFor([])).not.toContain('secret');
  });
});

describe('streams', () => {
  it('events follow an issue and its jobs, and outlast its node', async () => {
    const graph = await startGraph([hami(true)]);
    const { events } = await graph.subscribe(
      'subscription { healthIssueChanged { type changedFields issue { node { name } jobs { name } } } }',
    );
    for (const object of [hami(false), onCard('spared', 'GPU-0'), onCard('hit', 'GPU-1')]) await graph.put(object);
    await graph.delete(hami(false));
    await graph.clock.advance(0);
    expect(
      events.map(({ type, changedFields, issue }) => [type, changedFields, issue.node.name, names(issue.jobs)]),
    ).toEqual([
      ['ADDED', [], 'n', []],
      ['UPDATED', ['jobs'], 'n', ['hit']],
      ['DELETED', [], 'n', ['hit']],
    ]);
  });

  it.each(['liveNodes', 'liveDevices', 'liveGpuJobs'])('%s follows issues, for one who reads them', async (field) => {
    const graph = await startHealth([hami(true), onCard('spared', 'GPU-0'), onCard('hit', 'GPU-1')]);
    const reading = await graph.subscribe(`subscription { ${field} { upserted { healthIssues { code } } } }`);
    const other = await graph.subscribe(`subscription { ${field} { upserted { id } } }`);
    for (const errors of [null, [xid(79, 1)], null]) {
      graph.health.setCardErrors('n', errors);
      await graph.clock.advance(1000);
    }
    expect(reading.events.slice(1)).toEqual([
      { upserted: [{ healthIssues: [{ code: 79 }] }] },
      { upserted: [{ healthIssues: [] }] },
    ]);
    expect(other.events).toHaveLength(1);
  });

  it("a tenant's live jobs follow their severity", async () => {
    const graph = await startGraph([hami(true), onCard('hit', 'GPU-1')]);
    const tenant = callerWith({ namespaces: ['default'], seesNodes: false });
    const { events } = await graph.subscribe(
      'subscription { liveGpuJobs { upserted { healthSeverity } } }',
      {},
      tenant,
    );
    await graph.put(hami(false));
    await graph.clock.advance(1000);
    expect(events.map(({ upserted }) => upserted[0].healthSeverity)).toEqual([null, 'FAULT']);
  });

  it('errors that could not be read make answers and live views stale', async () => {
    const graph = await startHealth([operatorNode()]);
    const { events } = await graph.subscribe('subscription { liveHealthIssues { staleFeatures { name message } } }');
    const stale = { name: 'card errors', message: 'Down.' };
    graph.health.setErrorsProblem('Down.');
    await graph.clock.advance(1000);
    expect((await graph.request('{ healthIssues { totalCount } }')).extensions).toMatchObject({
      staleFeatures: [stale],
    });
    graph.health.setErrorsProblem(null);
    await graph.clock.advance(1000);
    expect(events.map(({ staleFeatures }) => staleFeatures)).toEqual([[], [stale], []]);
  });

  it('an outage of 5,000 nodes under one job streams in pieces, and pages within the budget', async () => {
    const nodeNames = Array.from({ length: 5000 }, (_, i) => `n${i}`);
    const metadata = {
      ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name: 'all', uid: 'all', controller: true }],
    };
    const pods = nodeNames.map((on) => holder(on, 1, { on, metadata }));
    const graph = await startGraph([
      ...nodeNames.map((name) => operatorNode(name, { cards: 1, ready: LOST })),
      ...pods,
    ]);
    const { events } = await graph.subscribe(
      'subscription { liveHealthIssues { synced upserted { jobs { cards } } } }',
    );
    await expect.poll(() => events.at(-1)?.synced, { timeout: 30_000 }).toBe(true);
    expect(events.map(({ upserted }) => upserted.length)).toEqual(Array(20).fill(250));

    const changes = await graph.subscribe('subscription { healthIssueChanged { type } }');
    await graph.delete(pods[0]);
    const { healthIssues } = await graph.query(
      '{ healthIssues(first: 1) { totalCount items { node { name } jobs { cards } } } }',
    );
    expect(healthIssues).toEqual({ totalCount: 5000, items: [{ node: { name: 'n1' }, jobs: [{ cards: 4999 }] }] });
    expect(changes.events).toHaveLength(1);
  }, 60_000);
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { contentsOf } from '../../../src/features/cards/derive/cluster-index.js';
import { CardView } from '../../../src/features/cards/view.js';
import { placeAll } from '../../../src/features/planning/drain-placement.js';
import { outlookOf } from '../../../src/features/planning/drain-outlook.js';
import { Planner } from '../../../src/features/planning/planner.js';
import { Budget } from '../../../src/query/budget.js';
import { ANYONE } from '../../../src/query/caller.js';
import { finish, ready } from '../../../src/query/work.js';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { trimObject } from '../../support/kinds.js';
import { ManualClock } from '../../support/manual-clock.js';
import { daemonSet, disruptionBudget, ownedBy, READY } from '../../support/objects/drain-objects.js';
import { claimingPod } from '../../support/objects/dra-objects.js';
import { gpuNode, gpuPod, container, node, pod } from '../../support/objects/objects.js';
import { countedNode, podWith, tenant } from './support.js';

const PLAN = `query ($nodes: NodeFilter! = { selector: "rack=a", gpuOnly: false }, $options: DrainOptions! = {}) {
  drainPlan(nodes: $nodes, options: $options) { nodes { name } blocked strandedPods roomUnknownPods podUids unchecked
    pods { pod { name cards } outcome blockers message stranded roomUnknown destination { name } } } }`;
const planIn = async (graph, variables = {}) => (await graph.query(PLAN, variables)).drainPlan;
const by = (field, { pods }) => Object.fromEntries(pods.map((it) => [it.pod.name, it[field]?.name ?? it[field]]));
const inRack = { labels: { rack: 'a' } };
const cardPod = (name, on, cards, options = {}) =>
  podWith(name, { 'nvidia.com/gpu': String(cards) }, { on, metadata: ownedBy(), ...options });
const asSaved = (objects) => objects.map((object) => ({ kind: object.kind, ...trimObject(object.kind, object) }));

/** What it takes to place the pods of the node `a1` without a graph. */
async function placing(nodes, objects) {
  const { fleet } = await startGraph([...nodes, ...objects]);
  const [budget, contents] = [new Budget(Infinity), contentsOf(fleet.cluster('test'))];
  const view = new CardView(fleet, budget, ANYONE.callerFor());
  const planner = new Planner(fleet, view, budget);
  return {
    pods: objects.map(({ metadata }) => view.pod('test', metadata.uid)),
    whatIf: () => finish(planner.whatIfWithout('test', [view.node('test', 'a1')])),
    tools: { view, budget, contents, newContext: () => planner.newContext() },
  };
}

describe('a plan of several nodes', () => {
  it('sends no pod to one of them, and gives no room twice', async () => {
    const rack = [1, 2, 3, 4].flatMap((i) => [countedNode(`a${i}`, 8, inRack), cardPod(`p${i}`, `a${i}`, 8)]);
    const plan = await planIn(await startGraph([...rack, countedNode('a5', 8, inRack), countedNode('b1', 8)]));
    expect(by('destination', plan)).toEqual({ p1: 'b1', p2: null, p3: null, p4: null });
    expect([plan.nodes.length, plan.strandedPods, plan.blocked]).toEqual([5, 3, false]);
  });

  it('lists the jobs that lose a pod, and does not vouch for a gang or its domain', async () => {
    const ofJob = (name) => ({ metadata: ownedBy('Job', name, 'batch/v1') });
    const inGang = { ...ofJob('train'), annotations: { 'pod-group-name': 'train' } };
    const graph = await startGraph([
      ...[countedNode('a1', 8, inRack), countedNode('a2', 8, inRack), countedNode('b1', 8), countedNode('c1', 8)],
      {
        apiVersion: 'scheduling.run.ai/v2alpha2',
        kind: 'PodGroup',
        metadata: { name: 'train', namespace: 'default', uid: 'group', ...ofJob('train').metadata },
        spec: { minMember: 3, topologyConstraint: { requiredTopologyLevel: 'block' } },
      },
      ...['a1', 'a2', 'b1'].map((on) => cardPod(`train-${on}`, on, 2, inGang)),
      cardPod('small', 'a1', 1, ofJob('small')),
      cardPod('done', 'a1', 1, { ...ofJob('done'), phase: 'Succeeded' }),
      cardPod('elsewhere', 'b1', 1, ofJob('elsewhere')),
    ]);
    const { drainPlan } = await graph.query(`{ drainPlan(nodes: { selector: "rack=a" }) {
      interruptions { job { name } stopsGang pods cards cardsElsewhere nodesElsewhere }
      jobs { name cards } pods { pod { name } unchecked } } }`);
    expect(drainPlan.jobs).toEqual([
      { name: 'train', cards: 6 },
      { name: 'small', cards: 1 },
    ]);
    expect(drainPlan.interruptions).toEqual([
      { job: { name: 'train' }, stopsGang: true, pods: 3, cards: 6, cardsElsewhere: 2, nodesElsewhere: 1 },
      { job: { name: 'small' }, stopsGang: false, pods: 1, cards: 1, cardsElsewhere: 0, nodesElsewhere: 0 },
    ]);
    expect(by('unchecked', drainPlan)).toMatchObject({
      small: [],
      'train-a1': ['that a gang starts again as a whole', 'that a gang keeps to one domain of block'],
    });
  });

  it("stops neither a job's other gangs, nor the other pods of a job that is no gang", async () => {
    const inGroup = (group) => ({
      metadata: ownedBy('LeaderWorkerSet', 'serve', 'leaderworkerset.x-k8s.io/v1'),
      labels: { 'leaderworkerset.sigs.k8s.io/group-index': group },
      annotations: { 'leaderworkerset.sigs.k8s.io/size': '2' },
    });
    const graph = await startGraph([
      ...[countedNode('a1', 8, inRack), countedNode('b1', 8), countedNode('c1', 8)],
      ...['a1', 'b1'].map((on) => cardPod(`first-${on}`, on, 2, inGroup('0'))),
      ...['b1', 'c1'].map((on) => cardPod(`second-${on}`, on, 2, inGroup('1'))),
      ...['a1', 'b1'].map((on) => cardPod(`web-${on}`, on, 1)),
    ]);
    const { drainPlan } = await graph.query(`{ drainPlan(nodes: { selector: "rack=a" }) {
      interruptions { job { cards } cards cardsElsewhere } } }`);
    expect(drainPlan.interruptions).toEqual([
      { job: { cards: 8 }, cards: 4, cardsElsewhere: 2 },
      { job: { cards: 2 }, cards: 1, cardsElsewhere: 0 },
    ]);
  });

  it('places the largest pods first', async () => {
    const graph = await startGraph([
      countedNode('a1', 8, inRack),
      ...[cardPod('a', 'a1', 1), cardPod('b', 'a1', 1), cardPod('z', 'a1', 4)],
      countedNode('b1', 4),
    ]);
    expect(by('destination', await planIn(graph))).toEqual({ a: null, b: null, z: 'b1' });
  });

  it('places like pods together as it would one by one', async () => {
    const size = fc.record({ cards: fc.integer({ min: 0, max: 3 }), cpu: fc.constantFrom(1, 6), shared: fc.boolean() });
    const hosts = fc.array(fc.record({ size, copies: fc.integer({ min: 1, max: 3 }) }), { maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(
        hosts,
        fc.uniqueArray(size, { selector: JSON.stringify, maxLength: 4 }),
        async (others, sizes) => {
          const spare = others.map(({ size: { cards, cpu, shared }, copies }, i) => {
            const resources = { cpu: String(cpu * 3) };
            const ids = Array.from({ length: cards + 1 }, (_, card) => `${i}-${card}`);
            return shared ? gpuNode(`b${i}`, ids, { resources }) : countedNode(`b${i}`, cards * copies, { resources });
          });
          const objects = sizes.flatMap(({ cards, cpu, shared }, i) => {
            const limits = { cpu: String(cpu), 'nvidia.com/gpu': String(cards) };
            const share = { containers: [container('main', { ...limits, 'nvidia.com/gpumem': '15000' })] };
            return [0, 1, 2, 3].map((copy) =>
              shared && cards > 0
                ? gpuPod(`p${i}-${copy}`, 'a1', [['a', 1, 0]], share)
                : podWith(`p${i}-${copy}`, limits, { on: 'a1' }),
            );
          });
          const { pods, whatIf, tools } = await placing([gpuNode('a1', ['a']), ...spare], objects);
          const together = finish(placeAll([pods], whatIf(), tools)).places;
          const single = whatIf();
          const outline = ({ destination, message }) => destination?.record.name ?? message;
          expect(pods.map((each) => outline(together.get(each)))).toEqual(
            pods.map((each) => outline(finish(single.place(each, tools.contents, tools.newContext())))),
          );
        },
      ),
      { numRuns: 60 },
    );
  });

  it('promises no room past its limit on shapes, and says so', async () => {
    const objects = [4, 2, 1].map((cards) => cardPod(`p${cards}`, 'a1', cards));
    const { pods, whatIf, tools } = await placing([countedNode('a1', 8), countedNode('b1', 8)], objects);
    const placed = finish(placeAll([pods], whatIf(), tools, 4));
    const places = [...placed.places.values()];
    expect(placed.shapes.flatMap((shape) => shape.pods)).toEqual(pods.slice(0, 2));
    expect(places.map(({ destination }) => destination?.record.name)).toEqual(['b1', 'b1', undefined]);
    expect(places[2].unchecked).toEqual([expect.stringContaining('too many shapes')]);
  });

  it('does not count as stranded a pod of which it is not known where it fits', async () => {
    const byShare = {
      on: 'a1',
      metadata: ownedBy(),
      annotations: { 'gpu-fraction': '0.5' },
      spec: { schedulerName: 'kai-scheduler' },
    };
    const pods = [
      cardPod('large', 'a1', 4),
      pod('share', byShare),
      claimingPod('unread', 'missing', { on: 'a1', metadata: ownedBy() }),
    ];
    const plan = await planIn(await startGraph([countedNode('a1', 8, inRack), countedNode('b1', 2), ...pods]));
    expect(by('stranded', plan)).toEqual({ large: true, share: false, unread: false });
    expect(by('roomUnknown', plan)).toEqual({ large: false, share: true, unread: true });
    expect([plan.strandedPods, plan.roomUnknownPods]).toEqual([1, 2]);
  });

  it('vouches for no pod that competes for room, when it has no time to try other choices', async () => {
    const objects = [4, 4].map((cards, i) => cardPod(`p${i}`, 'a1', cards));
    const { pods, whatIf, tools } = await placing([countedNode('a1', 8), countedNode('b1', 8)], objects);
    const { shapes } = finish(placeAll([pods], whatIf(), tools));
    const outlook = (maxCost) => finish(outlookOf(shapes, () => ready(whatIf()), tools.newContext(), maxCost));
    expect(outlook(Infinity)).toEqual({ uncertain: new Set(), strandedRange: { fewest: 0, most: 0 } });
    expect(outlook(0)).toEqual({ uncertain: new Set(pods), strandedRange: { fewest: 0, most: 2 } });
  });

  it('fits a whole block of racks in the default budget, and refuses more than 1,000 nodes', async () => {
    const block = Array.from({ length: 1001 }, (_, i) => [
      countedNode(`a${i}`, 8, { labels: { rack: i < 1000 ? 'a' : 'b', block: 'x' } }),
      countedNode(`spare${i}`, 8),
      ...[4, 2, 1].map((cards) => cardPod(`p${i}-${cards}`, `a${i}`, cards)),
    ]);
    const graph = await startGraph(block.flat());
    const plan = await planIn(graph);
    expect([plan.pods.length, plan.strandedPods]).toEqual([3000, 0]);
    const { drainPlan } = await graph.query('{ drainPlan(nodes: { selector: "rack=a" }) { strandedRange { most } } }');
    expect(drainPlan.strandedRange.most).toBe(0);
    const { errors } = await graph.request(PLAN, { nodes: { selector: 'block=x' } });
    expect(errors[0].message).toBe('A drain is of at most 1000 nodes, and 1001 match.');
  });

  it('is refused, with the cause, unless the filter means some nodes of one cluster', async () => {
    const clock = new ManualClock();
    const sources = ['east', 'west'].map((name) => ({
      name,
      api: memoryCluster([countedNode(name, 1, inRack), node(`${name}-cpu`)], clock).api,
    }));
    const graph = await startGraph([], { clock, sources });
    const errorOf = async (nodes, caller?) =>
      (await graph.request(PLAN, { nodes }, undefined, caller)).errors?.[0].message;
    expect(await errorOf({ selector: 'rack=a' })).toMatch(/one cluster, and nodes of .*east.*west.* match/);
    expect(await errorOf({ selector: 'rack=a', clusters: ['west'] })).toBeUndefined();
    expect(await errorOf({ selector: 'rack=z' })).toMatch(/^No node matches/);
    expect(await errorOf({ names: ['east-cpu'] })).toMatch(/gpuOnly: false/);
    expect(await errorOf({ names: ['east', 'eats'] })).toBe('There is no node "eats".');
    expect(await errorOf({ clusters: ['north'] })).toMatch(/"north", which is no cluster/);
    for (const seesNodes of [true, false])
      for (const name of ['east', 'nowhere'])
        expect(await errorOf({ names: [name] }, tenant('blue', { seesNodes }))).toMatch(/needs the right to list/);

    sources[1].api.list = () => Promise.reject(new Error('down'));
    const { errors } = await (await startGraph([], { clock, sources })).request(PLAN);
    expect(errors[0].message).toMatch(/^The cluster west cannot be read/);
  });
});

describe("a pod's fate", () => {
  const hosts = [node('a1', inRack), node('a2', inRack), node('b1')];
  const member = (name, labels, options = {}) =>
    pod(name, { on: 'a1', labels, metadata: ownedBy(), status: READY, ...options });

  it("follows the budgets, whose allowance the plan's pods use up across nodes", async () => {
    const allowing = (disruptionsAllowed, currentHealthy = 3) => ({
      disruptionsAllowed,
      currentHealthy,
      desiredHealthy: 2,
    });
    const budget = (app, status, spec = {}) =>
      disruptionBudget(app, { selector: { matchLabels: { app } }, ...spec }, status);
    const unready = { status: {} };
    const graph = await startGraph(
      asSaved([
        ...hosts,
        ...[budget('one', allowing(1)), member('one-1', { app: 'one' }), member('one-2', { app: 'one' }, { on: 'a2' })],
        ...[
          member('one-unready', { app: 'one' }, unready),
          member('elsewhere', { app: 'sick' }, { namespace: 'other' }),
        ],
        ...[budget('sick', allowing(0, 1)), member('sick', { app: 'sick' }, unready)],
        ...[
          member('pending', { app: 'sick' }, { phase: 'Pending' }),
          member('done', { app: 'sick' }, { phase: 'Failed' }),
        ],
        budget('lenient', allowing(0, 1), { unhealthyPodEvictionPolicy: 'AlwaysAllow' }),
        ...[member('lenient', { app: 'lenient' }), member('lenient-unready', { app: 'lenient' }, unready)],
        ...[budget('behind', { ...allowing(5), observedGeneration: 0 }), member('behind', { app: 'behind' })],
        disruptionBudget(
          'tiers',
          { selector: { matchExpressions: [{ key: 'tier', operator: 'Exists' }] } },
          allowing(9),
        ),
        member('twice', { app: 'one', tier: 'x' }),
        disruptionBudget('of-nothing', {}, allowing(0)),
        disruptionBudget('garbled', { selector: { matchExpressions: 7 } }, allowing(0)),
        disruptionBudget('of-all', { selector: {} }, allowing(0), 'strict'),
        member('strict', {}, { namespace: 'strict' }),
      ]),
    );
    const plan = await planIn(graph);
    const having = (outcome) => plan.pods.filter((it) => it.outcome === outcome).map(({ pod }) => pod.name);
    expect(having('REFUSED_BY_BUDGET')).toEqual(['behind', 'lenient', 'one-2', 'sick', 'strict']);
    expect(having('FAILED')).toEqual(['twice']);
    expect(having('TO_EVICT')).toEqual(['done', 'lenient-unready', 'one-1', 'one-unready', 'pending', 'elsewhere']);
    expect(by('message', plan)).toMatchObject({
      'one-2': expect.stringContaining('one allows 1 at a time'),
      twice: expect.stringContaining('one and tiers'),
    });
    expect(by('destination', plan)).toMatchObject({ 'one-2': 'b1', twice: null });
    expect([plan.blocked, plan.strandedPods, plan.unchecked]).toEqual([false, 0, []]);
  });

  it('knows a DaemonSet that is gone, and says so where budgets and DaemonSets are not read', async () => {
    const daemons = ['here', 'gone'].map((name) => pod(name, { on: 'a1', metadata: ownedBy('DaemonSet', name) }));
    const knowing = await planIn(await startGraph(asSaved([...hosts, ...daemons, daemonSet('here')])));
    expect(by('outcome', knowing)).toEqual({ here: 'SKIPPED_DAEMON_SET', gone: 'BLOCKS_UNMANAGED' });

    const graph = await startGraph([...hosts, ...daemons]);
    const [plain, forced] = [await planIn(graph), await planIn(graph, { options: { force: true } })];
    expect([plain.unchecked, plain.podUids]).toEqual([['disruption budgets', 'whether DaemonSets still exist'], []]);
    expect([forced.podUids.length, by('message', forced).gone]).toEqual([2, expect.stringContaining('not known')]);
  });

  it('has every blocker, and a terminating pod blocks as with kubectl but needs no agreement', async () => {
    const leaving = { deletionTimestamp: '2026-01-01T00:00:00Z' };
    const graph = await startGraph([
      ...hosts,
      pod('worst', { on: 'a1', spec: { volumes: [{ name: 's', emptyDir: {} }] } }),
      ...[member('agreed', {}), member('new', {}), pod('leaving', { on: 'a1', metadata: leaving })],
      member('replaced', {}, { metadata: { ...ownedBy(), ...leaving } }),
      member('stateful', {}, { metadata: { ...ownedBy('StatefulSet'), ...leaving } }),
    ]);
    const plan = await planIn(graph, { options: { onlyPodUids: ['uid-default-agreed'] } });
    expect(
      plan.pods.map(({ pod, outcome, blockers, destination }) => [pod.name, outcome, blockers, destination]),
    ).toEqual([
      ['agreed', 'TO_EVICT', [], { name: 'b1' }],
      ['leaving', 'BLOCKS_UNMANAGED', ['NO_CONTROLLER'], null],
      ['new', 'BLOCKS_NOT_AGREED', ['NOT_AGREED'], null],
      ['replaced', 'TERMINATING', [], null],
      ['stateful', 'TERMINATING', [], { name: 'b1' }],
      ['worst', 'BLOCKS_LOCAL_DATA', ['LOCAL_DATA', 'NO_CONTROLLER', 'NOT_AGREED'], null],
    ]);
    const { errors } = await graph.request(PLAN, { options: { onlyPodUids: Array(20_001).fill('x') } });
    expect(errors[0].message).toContain('at most 20000');
  });
});

import { expect, it } from 'vitest';
import { projectPod } from '../../../src/features/cards/providers/pod-record.js';
import { DEFAULT_SETTINGS } from '../../../src/features/cards/providers/provider.js';
import { Budget } from '../../../src/query/budget.js';
import { COST_PER_CHUNK, finish } from '../../../src/query/work.js';
import { startGraph } from '../../support/graph.js';
import { claim, draCard, slice } from '../../support/objects/dra-objects.js';
import { disruptionBudget, ownedBy } from '../../support/objects/drain-objects.js';
import { node, pod } from '../../support/objects/objects.js';
import { countedNode, plannerOf, podWith, tenant, waitingWith } from './support.js';

const GPU = 'nvidia.com/gpu';
const PLAN =
  'makeRoom { movedCards unchecked nodes { name } moves { pod { name } destination { name } message unchecked } }';
const QUERY = `query ($request: FitRequest!) { fit(request: $request) { fits ${PLAN} } }`;

const planIn = async (objects, request) => (await (await startGraph(objects)).query(QUERY, { request })).fit.makeRoom;
const movesOf = (plan) => plan && plan.moves.map(({ pod, destination }) => `${pod.name} to ${destination.name}`);
const holder = (name, on, cards, more = {}, limits = {}) =>
  podWith(name, { [GPU]: `${cards}`, ...limits }, { on, metadata: ownedBy(), ...more });
const fixed = (on, cards) => holder(`fixed-${on}`, on, cards, { metadata: {} });
const hosts = (cards, ...names) =>
  names.map((name) => countedNode(name, cards, { labels: { rack: name[0], host: name } }));

/** Only `small` is in the way of eight cards on `a`. */
const withSmall = (more?) => [...hosts(8, 'a', 'b'), holder('small', 'a', 1, more), fixed('b', 4)];

it('moves the fewest cards, into the tightest gaps', async () => {
  const cluster = [
    ...hosts(8, 'a', 'b', 'c'),
    holder('one', 'a', 1),
    holder('two', 'a', 1),
    holder('big', 'b', 4),
    fixed('c', 7),
  ];
  const plan = await planIn(cluster, { cards: 8 });
  expect(movesOf(plan)).toEqual(['one to c', 'two to b']);
  expect(plan).toMatchObject({ movedCards: 2, nodes: [{ name: 'a' }] });
  expect(await planIn(cluster, { cards: 6 })).toBeNull();
});

it('moves the fewest pods among plans of as many cards', async () => {
  const pods = [holder('one', 'a', 1), holder('two', 'a', 1), holder('pair', 'a', 2), fixed('b', 6)];
  expect(movesOf(await planIn([...hosts(8, 'a', 'b'), ...pods], { cards: 6 }))).toEqual(['pair to b']);
});

it('first makes room for a pod that has nowhere to go', async () => {
  const pods = [holder('pair', 'a', 2), holder('one', 'b', 1), fixed('b', 2), fixed('c', 3)];
  expect(movesOf(await planIn([...hosts(4, 'a', 'b', 'c'), ...pods], { cards: 4 }))).toEqual(['one to c', 'pair to b']);
});

it('moves a pod without cards that holds what else is needed', async () => {
  const cluster = [
    countedNode('a', 8, { resources: { 'rdma/ib': '1' } }),
    node('b', { resources: { 'rdma/ib': '1' } }),
  ];
  const pods = [
    holder('net', 'a', 0, {}, { 'rdma/ib': '1' }),
    holder('web', 'a', 0, {}, { cpu: '20' }),
    holder('idle', 'a', 0),
  ];
  const plan = await planIn([...cluster, ...pods], { cpuCores: 16, resources: [{ resource: 'rdma/ib', quantity: 1 }] });
  expect([movesOf(plan).sort(), plan.movedCards]).toEqual([['net to b', 'web to b'], 0]);
});

it.each([
  ['has no controller', { metadata: {} }],
  ['is of a DaemonSet', { metadata: ownedBy('DaemonSet') }],
  [
    'is of a gang',
    { labels: { 'kueue.x-k8s.io/pod-group-name': 'g' }, annotations: { 'kueue.x-k8s.io/pod-group-total-count': '2' } },
  ],
  ['is a mirror', { annotations: { 'kubernetes.io/config.mirror': 'x' } }],
  ['is already going', { metadata: { ...ownedBy(), deletionTimestamp: '2026-01-01T00:00:00Z' } }],
  ['may run nowhere else', { spec: { nodeSelector: { rack: 'a' } } }],
])('does not move a pod that %s', async (_, more) => {
  expect(await planIn(withSmall(more), { cards: 8 })).toBeNull();
});

const KUBEFLOW = ownedBy('PyTorchJob', 'train', 'kubeflow.org/v1');
const IN_POD_GROUP = { annotations: { 'scheduling.k8s.io/group-name': 'unread' } };

it.each([
  ['is of a distributed job that no scheduler gangs', { metadata: KUBEFLOW }],
  ['names a PodGroup that cannot be read', IN_POD_GROUP],
])("moves a pod that %s only if it is the job's one pod", async (_, more) => {
  expect(movesOf(await planIn(withSmall(more), { cards: 8 }))).toEqual(['small to b']);
  expect(await planIn([...withSmall(more), holder('peer', 'b', 1, more)], { cards: 8 })).toBeNull();
});

it('says what the request itself relies on where it would start', async () => {
  const tainted = countedNode('a', 8, { spec: { taints: [{ key: GPU, effect: 'NoSchedule' }] } });
  const plan = await planIn([tainted, ...withSmall().slice(1)], { cards: 8 });
  expect(plan.unchecked).toContainEqual(expect.stringContaining('ExtendedResourceToleration'));
});

it('frees the CPU beside idle cards before it moves a card', async () => {
  const full = Array.from({ length: 40 }, (_, i) => [...hosts(1, `z${i}`), fixed(`z${i}`, 1)]).flat();
  const cluster = [
    ...[...hosts(8, 'a'), holder('web', 'a', 0, {}, { cpu: '30' })],
    ...[...hosts(4, 'b'), holder('one', 'b', 1)],
    ...[...hosts(1, 'c'), node('d'), ...full],
  ];
  expect(movesOf(await planIn(cluster, { cpuCores: 4, pods: 4, within: 'rack' }))).toEqual(['web to d']);
});

it('moves a pod only if its disruption budget allows an eviction', async () => {
  const guarded = (allowed) => [
    ...withSmall({ labels: { app: 'web' } }),
    disruptionBudget('web', { selector: { matchLabels: { app: 'web' } } }, { disruptionsAllowed: allowed }),
  ];
  expect(await planIn(guarded(0), { cards: 8 })).toBeNull();
  expect(await planIn(guarded(1), { cards: 8 })).toMatchObject({ movedCards: 1, unchecked: [] });
});

it('says what a move would lose, and what it did not evaluate', async () => {
  const volumes = [
    { name: 'a', emptyDir: {} },
    { name: 'b', persistentVolumeClaim: { claimName: 'b' } },
  ];
  expect((await planIn(withSmall({ spec: { volumes } }), { cards: 8 })).moves).toMatchObject([
    { message: 'Its emptyDir data would be lost.', unchecked: ['persistent volumes'] },
  ]);
});

it('frees a card under DRA, unless another pod shares its claim', async () => {
  const dra = (name, ids) => [
    node(name),
    slice(
      name,
      ids.map((id) => draCard(id, id)),
    ),
  ];
  const spec = { resourceClaims: [{ name: 'gpu', resourceClaimName: 'held' }] };
  const cluster = [...dra('a', ['a0', 'a1']), ...dra('b', ['b0']), claim('held', 'a', ['a0'])];
  const user = pod('user', { on: 'a', metadata: ownedBy(), spec });
  expect(movesOf(await planIn([...cluster, user], { cards: 2 }))).toEqual(['user to b']);
  expect(await planIn([...cluster, user, pod('other', { on: 'a', spec })], { cards: 2 })).toBeNull();
});

it('makes room for every set of a gang in one rack', async () => {
  const pods = [holder('x', 'a1', 1), holder('y', 'a2', 1), holder('web', 'a3', 0, {}, { cpu: '30' }), fixed('a3', 8)];
  const graph = await startGraph([...hosts(8, 'a1', 'a2', 'a3', 'b1'), ...pods, fixed('b1', 4)]);
  const set = (count, limits) => ({
    pod: projectPod(waitingWith(limits), 'test', DEFAULT_SETTINGS),
    count,
    within: null,
  });
  const podSets = [set(1, { cpu: '8' }), set(2, { [GPU]: '8', cpu: '30' })];
  const fit = finish(plannerOf(graph).gangFit({ cluster: 'test', podSets, within: 'rack', placedOn: [] }));
  const { moves, nodes } = finish(fit.makeRoom());
  expect(moves.map(({ pod, destination }) => pod.record.name + destination.record.name)).toEqual([
    'xb1',
    'yb1',
    'webb1',
  ]);
  expect(nodes.map(({ record }) => record.name).sort()).toEqual(['a1', 'a2', 'a3']);
});

it("serves a waiting pod, and names nobody to that pod's tenant", async () => {
  const graph = await startGraph([...withSmall({ namespace: 'other' }), waitingWith({ [GPU]: '8' })]);
  const query = `{ pod(namespace: "default", name: "w") { pending { fit { fits ${PLAN} } } } }`;
  expect(movesOf((await graph.query(query)).pod.pending.fit.makeRoom)).toEqual(['small to b']);
  const { data, errors } = await graph.request(query, undefined, undefined, tenant('default', { seesNodes: true }));
  expect(data.pod.pending.fit).toEqual({ fits: false, makeRoom: null });
  expect(errors).toMatchObject([{ message: 'Making room needs the right to list all pods in test.' }]);
});

/** Forty nodes, of which seven have a free card. */
function nearlyFull(more = {}) {
  const names = Array.from({ length: 40 }, (_, i) => `n${i}`);
  const pods = names.flatMap((name, at) =>
    Array.from({ length: at < 7 ? 7 : 8 }, (_, i) => holder(`${name}-${i}`, name, 1, more)),
  );
  return [...hosts(8, ...names), ...pods];
}
/** Its cards count as free, and no pod can go there. */
const CLOSED = countedNode('closed', 4, { spec: { taints: [{ key: 'closed', effect: 'NoSchedule' }] } });

it.each([
  ['too few cards are free', nearlyFull(), false],
  ['no pod may move', [...nearlyFull({ metadata: {} }), CLOSED], false],
  ['it has tried every move', [...hosts(8, 'a', 'b', 'c'), holder('x', 'a', 5), fixed('b', 4), fixed('c', 4)], false],
  ['it has not', [...nearlyFull(), CLOSED], true],
])('says whether it gave up, when %s', async (_, cluster, makeRoomGaveUp) => {
  const graph = await startGraph(cluster);
  const { data, extensions } = await graph.request(
    '{ fit(request: { cards: 8 }) { makeRoomGaveUp makeRoom { movedCards } } }',
  );
  expect(data.fit).toEqual({ makeRoom: null, makeRoomGaveUp });
  expect(JSON.stringify(extensions ?? {}).includes('gave up')).toBe(makeRoomGaveUp);
});

it('does not go by the number of free cards where a move can change it', async () => {
  const replicas = countedNode('b', 4, {
    labels: {
      'nvidia.com/gpu.count': '1',
      'nvidia.com/gpu.replicas': '4',
      'nvidia.com/gpu.sharing-strategy': 'time-slicing',
    },
  });
  const cluster = [...hosts(2, 'a'), replicas, holder('x', 'a', 1), holder('y', 'a', 1)];
  expect(movesOf(await planIn(cluster, { cards: 2 }))).toEqual(['x to b', 'y to b']);
});

it.each([null, 'host'])('gives up within %s after a bounded effort, with pauses', async (within) => {
  const graph = await startGraph([...nearlyFull(), CLOSED]);
  const budget = new Budget(200_000);
  const work = finish(plannerOf(graph, budget).fit({ cards: 8, within })).makeRoom();
  let [step, longest] = [{ done: false }, 0];
  while (!step.done) {
    const before = budget.spent;
    step = work.next();
    longest = Math.max(longest, budget.spent - before);
  }
  expect(step.value).toBe('gave up');
  expect(longest).toBeLessThan(2 * COST_PER_CHUNK);
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { equal } from '../../../src/base/values.js';
import { ClusterIndex } from '../../../src/features/cards/derive/cluster-index.js';
import { toTicks } from '../../../src/features/cards/model/share.js';
import { JobIndex } from '../../../src/features/jobs/derive/job-index.js';
import { QueueIndex } from '../../../src/features/queues/queue-index.js';
import { KINDS } from '../../../src/features/registry.js';
import { resourceOf } from '../../support/graph.js';
import { startStore } from '../../support/kinds.js';
import { Truth } from '../../support/objects/histories.js';
import { anyJobSteps, anyPodChange } from '../../support/objects/job-histories.js';
import { gpuNode } from '../../support/objects/objects.js';

function startIndexes(truth) {
  const { store, index } = startStore({}, [ClusterIndex, JobIndex, QueueIndex]);
  async function list(kind, objects) {
    const staged = store.storeFor(kind).beginList();
    for (const object of objects) staged.add(object);
    await staged.commit();
  }
  /** As the follower does it. A kind that is forbidden keeps its records. */
  async function become(kind, status) {
    if (status === 'absent') await list(kind, []);
    if (status === 'read') await list(kind, objectsOf(kind, truth));
    store.setStatus(kind, status);
    await store.queue.drained;
  }
  return { store, pods: index, jobs: store.derived(JobIndex), queues: store.derived(QueueIndex), become };
}

const objectsOf = (kind, truth) => truth.all(kind.kind).filter((object) => resourceOf(object) === kind);
const byId = (items) => Object.fromEntries([...items].map((item) => [item.id, item]));
const uidsOf = (parts) => parts.map((part) => (part.record ?? part.gang ?? part.controller).uid).sort();

/** Reading them fills every cache. */
const queuesOf = ({ queues }) =>
  byId(
    queues
      .all()
      .map((queue) => ({ ...queue, line: [...queues.lineOf(queue)], waiting: byId(queues.waitingUnder(queue.id)) })),
  );

const contentsOf = (indexes) => ({
  jobs: byId(indexes.jobs.byId.values()),
  parts: Object.fromEntries([...indexes.jobs.parts.keys()].map((id) => [id, uidsOf(indexes.jobs.partsOf(id))])),
  jobsOfPods: Object.fromEntries([...indexes.pods.podsByUid].map(([uid, { jobId }]) => [uid, jobId])),
  queues: queuesOf(indexes),
  troubles: [indexes.jobs, indexes.queues]
    .flatMap((index) => index.troubles())
    .flatMap(({ kind, objects }) => objects.map((object) => JSON.stringify([kind, object])))
    .sort(),
});

/** The paths of the maps and sets within an index that have something in them. */
function leftoversIn(value, path = '') {
  if (value instanceof Map || value instanceof Set) return value.size > 0 ? [path] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value)
    .filter(([key]) => !['data', 'holder', 'jobs', 'queues'].includes(key))
    .flatMap(([key, part]) => leftoversIn(part, `${path}.${key}`));
}

const anyLuck = fc.oneof(
  { weight: 4, arbitrary: fc.constant('none') },
  fc.constantFrom('lost', 'lost', 'read', 'read', 'read', 'read', 'unread', 'absent'),
);
const anyHistory = fc.array(fc.tuple(anyJobSteps, anyLuck), { maxLength: 70, size: 'max' });

/** Calls `check` after each step. It ends with every kind that is read up to date. */
async function play(history, check) {
  const truth = new Truth();
  const live = startIndexes(truth);
  for (const kind of KINDS) live.store.setStatus(kind, 'read');
  const behind = new Set();
  for (const [steps, luck] of history) {
    const kind = resourceOf(steps[0].object);
    if (luck === 'lost') behind.add(kind);
    const isWatched = !behind.has(kind) && live.store.of(kind).status === 'read';
    for (const event of steps.map((step) => truth.apply(step)))
      if (event && isWatched) live.store.storeFor(kind)[event.type](event.object);
    if (luck === 'read' || (luck !== 'none' && luck !== 'lost' && ['jobs', 'queues'].includes(kind.need.feature))) {
      behind.delete(kind);
      await live.become(kind, luck);
    }
    check(live);
  }
  for (const kind of behind) if (live.store.of(kind).status === 'read') await live.become(kind, 'read');
  return { truth, live };
}

function expectNoStaleQueue(indexes) {
  const remembered = queuesOf(indexes);
  indexes.queues.refresh('queues', '');
  const afresh = queuesOf(indexes);
  // Vitest's own comparison is too slow for every step.
  if (!equal(remembered, afresh)) expect(remembered).toStrictEqual(afresh);
}

/** A rebuild shares its arithmetic, so each job is also checked against its pods. */
function expectCardsOfPods({ pods, jobs }) {
  const held = {};
  for (const { jobId, cards } of pods.podsByUid.values())
    if (cards > 0) held[jobId] = (held[jobId] ?? 0) + toTicks(cards);
  const holders = [...jobs.byId.values()].filter(({ cards }) => cards > 0);
  expect(Object.fromEntries(holders.map(({ id, cards }) => [id, toTicks(cards)]))).toEqual(held);
}

it('after any events, with some lost and some kinds not read, jobs and queues equal a rebuild, and leave nothing behind', async () => {
  const anyOrder = fc.shuffledSubarray([...KINDS], { minLength: KINDS.length });
  await fc.assert(
    fc.asyncProperty(anyHistory, anyOrder, async (history, kinds) => {
      const { truth, live } = await play(history, expectNoStaleQueue);
      const rebuilt = startIndexes(truth);
      for (const kind of KINDS) await rebuilt.become(kind, live.store.of(kind).status);
      expect(contentsOf(live)).toEqual(contentsOf(rebuilt));
      expectCardsOfPods(live);

      for (const kind of kinds) {
        await live.store.storeFor(kind).beginList().commit();
        queuesOf(live);
      }
      expect([...leftoversIn(live.jobs, 'jobs'), ...leftoversIn(live.queues, 'queues')]).toEqual([]);
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 2) },
  );
});

it('a pod that changes in one way leaves its job as if it had always been so', () => {
  function jobsAfter(pods) {
    const { put, store } = startStore({}, [ClusterIndex, JobIndex]);
    for (const object of [gpuNode('shared', ['x']), ...pods]) put(object);
    return byId(store.derived(JobIndex).byId.values());
  }
  fc.assert(
    fc.property(anyPodChange, ([before, after]) => {
      fc.pre(before.metadata.uid === after.metadata.uid);
      expect(jobsAfter([before, after])).toEqual(jobsAfter([after]));
    }),
    { numRuns: 5 * fc.readConfigureGlobal().numRuns },
  );
});

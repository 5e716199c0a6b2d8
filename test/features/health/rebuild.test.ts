import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ClusterIndex } from '../../../src/features/cards/derive/cluster-index.js';
import { HealthIndex } from '../../../src/features/health/health-index.js';
import { JobIndex } from '../../../src/features/jobs/derive/job-index.js';
import { startStore, trimObject } from '../../support/kinds.js';
import { ManualClock } from '../../support/manual-clock.js';
import { draCard, slice } from '../../support/objects/dra-objects.js';
import {
  condition,
  eks,
  holder,
  LOST,
  MIG_STATE,
  operatorNode,
  quarantine,
  READY,
} from '../../support/objects/health-objects.js';
import { rejectedPod, REPAIR, sentinelXid, UPGRADE, xid } from '../../support/objects/health-objects.js';
import { anyStep, Truth } from '../../support/objects/histories.js';

const NAMES = ['n1', 'n2', 'n3', 'n4'];
const on = fc.constantFrom('n1', 'n1', ...NAMES);
const rarely = (...values) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values));

const anyNode = fc
  .record({
    name: fc.constantFrom(...NAMES),
    cards: rarely(3, 1),
    capacity: rarely(0, 3),
    failed: rarely(1, 2, 4),
    age: rarely(5),
    ready: fc.constantFrom(READY, READY, READY, LOST, condition('Ready', 'True')),
    conditions: fc.subarray([eks('NvidiaXID79Error'), sentinelXid(48, 1), condition('KernelDeadlock', 'True')], {
      maxLength: 1,
    }),
    annotations: rarely(quarantine(79, 2)),
    labels: rarely({ [UPGRADE]: 'drain-required' }, { [MIG_STATE]: 'rebooting' }, { [REPAIR]: 'drain-failed' }),
  })
  .map(({ name, cards = 4, capacity = cards, failed = 0, labels, ...more }) =>
    operatorNode(name, {
      ...more,
      cards,
      capacity,
      allocatable: Math.max(0, capacity - failed),
      labels: { ...labels, 'node.kubernetes.io/instance-type': 'big' },
    }),
  );

const anyPod = fc
  .record({
    name: fc.constantFrom('a', 'b', 'c', 'd', 'r0'),
    on,
    minutes: fc.nat(30),
    card: fc.nat(3),
    state: fc.nat(4),
  })
  .map(({ name, card, state, minutes, on }) =>
    state < 2
      ? rejectedPod(name, minutes, { on })
      : holder(
          name,
          { [`GPU-${card}`]: state === 2 ? 'Unhealthy' : 'Healthy' },
          { on, minutes, phase: state === 4 ? 'Succeeded' : 'Running' },
        ),
  );

const anySlice = fc
  .tuple(on, fc.constantFrom('79', '31'), fc.constantFrom('None', 'NoSchedule'))
  .map(([name, value, effect]) =>
    slice(name, [
      draCard('gpu-1', 'GPU-1', {
        taints: [{ key: 'gpu.nvidia.com/xid', value, effect, timeAdded: READY.lastTransitionTime }],
      }),
    ]),
  );

const anyErrors = fc.array(
  fc
    .tuple(fc.constantFrom(31, 63, 79), fc.nat(3), fc.record({ live: fc.boolean(), minutes: fc.nat(2) }))
    .map((args) => xid(...args)),
  { maxLength: 3 },
);

const anyEvent = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      type: fc.constantFrom('put', 'put', 'put', 'put', 'remove'),
      object: fc.oneof(anyNode, anyNode, anyPod, anyPod, anySlice),
    }),
  },
  { weight: 2, arbitrary: anyStep },
  { weight: 2, arbitrary: fc.record({ on, errors: anyErrors }) },
  fc.record({ minutes: fc.nat(25) }),
);

/** Short histories seldom have enough peers or rejected pods by chance. */
const START = [
  ...NAMES.map((name, i) =>
    operatorNode(name, { cards: i === 3 ? 3 : 4, labels: { 'node.kubernetes.io/instance-type': 'big' } }),
  ),
  ...[0, 1, 2].map((i) => rejectedPod(`r${i}`, 10, { on: 'n1' })),
].map((object) => ({ type: 'put', object }));

function startIndex(clock) {
  const started = startStore({}, [ClusterIndex, JobIndex, HealthIndex], clock);
  return { ...started, health: started.store.derived(HealthIndex) };
}

/** A node's record is left out, since an issue that has not changed may keep an equal one. */
const contentsOf = ({ health }) =>
  Object.fromEntries([...health.byId].map(([id, { host, ...issue }]) => [id, { ...issue, uid: host.uid }]));

it("after any events and any time, the issues equal a rebuild from a snapshot's objects, and leave nothing behind", async () => {
  const anyOrder = fc.shuffledSubarray(['Node', 'Pod', 'ResourceSlice', 'ResourceClaim', 'DeviceTaintRule'], {
    minLength: 5,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(anyEvent, { maxLength: 30, size: 'max' }), anyOrder, async (history, kinds) => {
      const [clock, truth, errors] = [new ManualClock(), new Truth(), new Map()];
      const live = startIndex(clock);
      for (const step of [...START, ...history]) {
        const event = step.object && truth.apply(step);
        if (event) live.storeOf(event.object.kind)[event.type](event.object);
        if (step.errors) live.health.setCardErrors(step.on, errors.set(step.on, step.errors).get(step.on));
        if (step.minutes) await clock.advance(step.minutes * 60_000);
      }
      const rebuilt = startIndex(clock);
      for (const [name, list] of errors) rebuilt.health.setCardErrors(name, list.toReversed());
      for (const kind of kinds)
        for (const object of truth.all(kind).toReversed()) rebuilt.storeOf(kind).put(trimObject(kind, object));
      expect(contentsOf(live)).toEqual(contentsOf(rebuilt));
      for (const { cards, summary, signals } of live.health.byId.values()) {
        expect([cards, signals.length]).not.toContain(0);
        expect(summary).toMatch(/^[A-Z\d](?!.*(null|undefined| {2})).*\.$/);
      }

      rebuilt.store.alarms.stop();
      for (const kind of kinds) await live.storeOf(kind).beginList().commit();
      const { byId, byNode, byJob, rejected, peers } = live.health;
      expect([byId, byNode, byJob, rejected, peers.kinds].flatMap((map) => [...map.keys()])).toEqual([]);
      expect(clock.pendingTimers).toBe(0);
    }),
    { numRuns: 2 * fc.readConfigureGlobal().numRuns },
  );
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ClusterIndex } from '../../../src/features/cards/derive/cluster-index.js';
import { JobIndex } from '../../../src/features/jobs/derive/job-index.js';
import { COHORTS, CLUSTER_QUEUES } from '../../../src/features/queues/kueue/kinds.js';
import { QueueIndex } from '../../../src/features/queues/queue-index.js';
import { startStore } from '../../support/kinds.js';

const GPU = 'nvidia.com/gpu';
const limit = fc.option(fc.nat(6), { nil: undefined, freq: 2 });
const anyMember = fc.record({ above: fc.nat(), nominalQuota: fc.nat(6), borrowingLimit: limit, lendingLimit: limit });

/** The first cohort is the root, which may have no limits. Each other member is below an earlier cohort. */
function treeOf(cohorts, queues) {
  const members = [];
  for (const [i, member] of [...cohorts, ...queues].entries()) {
    const parent = i === 0 ? null : members[member.above % Math.min(i, cohorts.length)];
    const limits = parent ? {} : { borrowingLimit: undefined, lendingLimit: undefined };
    members.push({ ...member, ...limits, name: `m${i}`, parent, used: 0 });
  }
  return members;
}

/** What a member has to spare for those above it. It is negative by what it borrows. */
function spare(member, members) {
  const children = members.filter(({ parent }) => parent === member);
  const lent = children.map((child) => Math.min(spare(child, members), child.lendingLimit ?? Infinity));
  return lent.reduce((sum, cards) => sum + cards, member.nominalQuota - member.used);
}

/** Kueue's manual: nobody borrows more than its limit, and the root has nobody to borrow from. */
const isAllowed = (members) =>
  members.every((it) => -spare(it, members) <= (it.parent ? (it.borrowingLimit ?? Infinity) : 0));

/** Admits one card after another, up to `most`, and returns how many got in. */
function admit(queue, members, most) {
  const before = queue.used;
  for (; queue.used < before + most; queue.used++) {
    queue.used++;
    const allowed = isAllowed(members);
    queue.used--;
    if (!allowed) break;
  }
  return queue.used - before;
}

function roomIn(queue, members) {
  const room = admit(queue, members, Infinity);
  queue.used -= room;
  return room;
}

function objectOf({ name, parent, nominalQuota, borrowingLimit, lendingLimit, used }) {
  const flavors = (amounts) => [{ name: 'h100', resources: [{ name: GPU, ...amounts }] }];
  return {
    metadata: { name, uid: name },
    spec: {
      parentName: parent?.name,
      cohortName: parent?.name,
      resourceGroups: [{ flavors: flavors({ nominalQuota, borrowingLimit, lendingLimit }) }],
    },
    status: { flavorsReservation: flavors({ total: used }) },
  };
}

it('what is available to a ClusterQueue is what it could be admitted card by card, in any cohort tree', () => {
  const some = (maxLength) => fc.array(anyMember, { minLength: 1, maxLength });
  fc.assert(
    fc.property(some(4), some(6), fc.array(fc.tuple(fc.nat(), fc.nat(8))), (cohorts, leaves, admissions) => {
      const members = treeOf(cohorts, leaves);
      const queues = members.slice(cohorts.length);
      const potentials = queues.map((queue) => roomIn(queue, members));
      for (const [which, cards] of admissions) admit(queues[which % queues.length], members, cards);

      const { store } = startStore({}, [ClusterIndex, JobIndex, QueueIndex]);
      for (const kind of [COHORTS, CLUSTER_QUEUES]) store.setStatus(kind, 'read');
      for (const member of members)
        store.storeFor(queues.includes(member) ? CLUSTER_QUEUES : COHORTS).put(objectOf(member));
      const all = store.derived(QueueIndex).all();
      expect(queues.map((queue) => all.find(({ name }) => name === queue.name).quotas[0])).toMatchObject(
        queues.map((queue, i) => ({ available: roomIn(queue, members), potential: potentials[i] })),
      );
    }),
  );
});

// What jobs and queues cost: in memory, for each event, and to read while they change.
// Usage: npm run bench:jobs -- [--nodes 5000] [--jobs 20000] [--queues 500] [--allocator operator|hami] [--rounds 9]
//   [--only memory,events,reads]
import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { jobs as JOBS } from '../../dist/features/jobs/index.js';
import { queues as QUEUES } from '../../dist/features/queues/index.js';
import { FEATURES } from '../../dist/features/registry.js';
import { busyFleet } from './busy-fleet.js';
import { table, whole } from './busy-gateway.js';
import { parsed, startEngine } from './engine.js';
import { times } from './fleet.js';
import { heapMiB } from './heap.js';
import { withJobs } from './job-fleet.js';
import { warmed } from './measure.js';
import { cpuMs } from './planning.js';

const { values: options } = parseArgs({
  options: {
    nodes: { type: 'string', default: '5000' },
    jobs: { type: 'string', default: '20000' },
    queues: { type: 'string', default: '500' },
    allocator: { type: 'string', default: 'operator' },
    rounds: { type: 'string', default: '9' },
    only: { type: 'string', default: 'memory,events,reads' },
  },
});
const [nodes, jobs, queues, rounds] = ['nodes', 'jobs', 'queues', 'rounds'].map((name) => Number(options[name]));
const wanted = (part) => options.only.split(',').includes(part);
const MAX_GROWTH_MIB = 60;
/** A cost that grew with a tenfold size would be far above this. Larger tables do miss the processor's caches more. */
const FLAT = 1.5;
/** The pods of the first job and of the second. */
const SIZES = [Math.ceil(jobs / 10), 2];
const CHANGES = Math.min(1000, jobs);

const fleetAt = (scale, sizes) =>
  withJobs(busyFleet({ nodes: Math.ceil(nodes * scale), allocator: options.allocator }), {
    jobs: Math.ceil(jobs * scale),
    queues,
    sizes,
  });
const judged = (text, isShort) => (isShort ? `**short:** ${text}` : text);
const print = (rows) => console.log(`\n${table(rows)}`);

async function started(generated, features) {
  const before = heapMiB();
  const engine = await startEngine(generated, features);
  return { ...engine, generated, mib: heapMiB() - before };
}

/** By kind of event, the store that it goes to, and a change to one of a job's objects. The next event undoes it. */
const EVENTS = {
  'A pod restarts': ['pods', ({ status }) => (status.containerStatuses[0].restartCount = 1)],
  'A pod finishes': ['pods', ({ status }) => (status.phase = 'Succeeded')],
  'A Job loses a pod': ['jobs', ({ status }) => status.active--],
  'A Workload goes back in line': ['workloads', ({ status }) => (status.conditions = [])],
  "A ClusterQueue's use changes": [
    'clusterqueues',
    ({ status }) => (status.flavorsReservation[0].resources[2].total = '1000'),
  ],
};

/** Gives the way to play `CHANGES` such events, each on the job that `jobAt` picks. */
function playerOf({ generated, writerOf }, [plural, change], jobAt) {
  const { put, table } = writerOf(plural);
  const objects = times(CHANGES / 2, (i) => {
    const job = jobAt(i);
    const pods = generated.podsOfJobs[job];
    const { count, objectAt } = generated.others[plural] ?? {};
    const object = objectAt ? objectAt(job % count) : generated.podAt(pods[(i * 7919) % pods.length]);
    const after = parsed(object);
    change(after);
    return [after, parsed(object)];
  }).flat();
  return () => {
    const [writes, began] = [table.writes, cpuMs()];
    for (const object of objects) put(object);
    const micros = ((cpuMs() - began) * 1000) / objects.length;
    assert.equal(table.writes - writes, objects.length, 'Some event changed nothing.');
    return { micros };
  };
}

async function measureEvents(large) {
  const small = await started(fleetAt(0.1));
  const anyJob =
    ({ generated }) =>
    (i) =>
      SIZES.length + ((i * 7919) % (generated.podsOfJobs.length - SIZES.length));
  const rows = [];
  for (const [title, event] of Object.entries(EVENTS)) {
    const costs = await warmed(rounds, {
      few: playerOf(small, event, anyJob(small)),
      many: playerOf(large, event, anyJob(large)),
      little: playerOf(large, event, () => 1),
      big: playerOf(large, event, () => 0),
    });
    const [few, many, little, big] = Object.values(costs).map(({ micros }) => micros);
    const ratio = (a, b) => judged(`${(a / b).toFixed(2)}×`, a / b > FLAT);
    rows.push([title, whole(few), whole(many), ratio(many, few), whole(little), whole(big), ratio(big, little)]);
  }
  const [counts, sizes] = [[jobs / 10, jobs].map((it) => `${whole(it)} jobs`), SIZES.map((it) => `${whole(it)} pods`)];
  print([['CPU for an event, µs', ...counts, `≤ ${FLAT}×`, ...sizes.reverse(), `≤ ${FLAT}×`], ...rows]);
  await small.stop();
}

const WAITING = 'id name state waitingCards waiting { position explanation }';
const QUEUE = 'id name active waitingCards waitingJobCount quotas { flavor nominal used borrowed available }';
const QUERIES = {
  '100 jobs with the most cards': '{ gpuJobs { totalCount items { id name state cards queue { name } } } }',
  '100 waiting jobs, with why': `{ gpuJobs(filter: { states: [QUEUED] }, orderBy: LONGEST_WAITING) { items { ${WAITING} } } }`,
  'All ClusterQueues': `{ gpuQueues(filter: { kinds: ["ClusterQueue"] }, first: ${queues}) { items { ${QUEUE} } } }`,
  gpuDemand: '{ gpuDemand { jobs cards waitingCards states { state jobs } } }',
};
const LIVE = {
  'A round of all waiting jobs, live': `liveGpuJobs(filter: { states: [QUEUED] }, throttleMs: 0) { synced upserted { ${WAITING} } }`,
  "A round of a namespace's waiting jobs, live": `liveGpuJobs(filter: { states: [QUEUED], namespaces: ["team-0"] }, throttleMs: 0) { synced upserted { ${WAITING} } }`,
  'A round of all queues, live': `liveGpuQueues(throttleMs: 0) { synced upserted { ${QUEUE} } }`,
};
/** Of Workloads and of ClusterQueues alike: what ten a second come to between two rounds of a live list. */
const CHANGES_BETWEEN_READS = 3;
const QUIET_MS = 100;

async function measureReads({ generated: { others }, writerOf, ask, subscribe }) {
  let changes = 0;
  function churn() {
    for (let i = 0; i < CHANGES_BETWEEN_READS; i++, changes++)
      for (const plural of ['workloads', 'clusterqueues'])
        writerOf(plural).put(parsed(others[plural].changeAt(changes)));
  }
  async function medianOf(read) {
    async function run() {
      churn();
      const began = cpuMs();
      const items = await read();
      return { ms: cpuMs() - began, items };
    }
    const { ms, items } = (await warmed(rounds, { run })).run;
    return [ms.toFixed(1), items === undefined ? '' : whole(items)];
  }
  const rows = [];
  for (const [title, query] of Object.entries(QUERIES))
    rows.push([title, ...(await medianOf(async () => Object.values(await ask(query))[0].items?.length))]);
  for (const [title, field] of Object.entries(LIVE)) {
    let [sent, isOpen] = [0, false];
    const end = await subscribe(`subscription { ${field} }`, ({ synced, upserted }) => {
      sent += upserted.length;
      isOpen ||= synced;
    });
    async function round() {
      const before = sent;
      for (let seen; !isOpen || seen !== sent; await delay(QUIET_MS)) seen = sent;
      return sent - before;
    }
    await round();
    rows.push([title, ...(await medianOf(round))]);
    await end();
  }
  print([['After some changes', 'CPU, ms', 'Items'], ...rows]);
}

const generated = fleetAt(1, SIZES);
console.log(`${nodes} nodes (${options.allocator}), ${generated.pods} pods, ${jobs} Jobs, ${queues} ClusterQueues.`);
const engine = await started(generated);
const { gpuDemand } = await engine.ask('{ gpuDemand { jobs waitingJobs } }');
assert.deepEqual({ ...gpuDemand }, { jobs, waitingJobs: jobs - generated.podsOfJobs.length });
if (wanted('events')) await measureEvents(engine);
if (wanted('reads')) await measureReads(engine);
await engine.stop();
if (wanted('memory')) {
  const plain = await started(
    generated,
    FEATURES.filter((feature) => feature !== JOBS && feature !== QUEUES),
  );
  const growth = engine.mib - plain.mib;
  print([
    ['Heap, MiB', 'Without jobs and queues', 'With them', `Growth, ≤ ${MAX_GROWTH_MIB}`],
    ['After the first sync', whole(plain.mib), whole(engine.mib), judged(whole(growth), growth > MAX_GROWTH_MIB)],
  ]);
  await plain.stop();
}

import { expect, it, onTestFinished } from 'vitest';

import { KINDS } from '../../src/features/registry.js';
import { SCENARIOS } from '../../src/offline/demo/scenario.js';
import { startSimulation } from '../../src/offline/demo/simulation.js';
import { startGraph } from '../support/graph.js';
import { ManualClock } from '../support/manual-clock.js';

async function startDemo(seed) {
  const clock = new ManualClock();
  const simulation = startSimulation(SCENARIOS[0], { clock, seed });
  onTestFinished(simulation.stop);
  const graph = await startGraph([], { clock, sources: [{ name: 'demo', api: simulation.api, simulated: true }] });
  return { ...graph, simulation };
}

const QUEUES = 'gpuQueues { items { id kind namespace name waitingCards quotas { flavor used borrowed available } } }';
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

it.each([1, 2, 3])('opens with a line, a borrower, a preempted job, a gang and a refusal, on seed %i', async (seed) => {
  const demo = await startDemo(seed);
  const { gpuJobs, gpuQueues } = await demo.query(`{
    gpuJobs { items {
      namespace name state owner team
      waiting { reason position cardsAhead lastEviction fit { makeRoom { movedCards nodes { name } } } }
    } }
    ${QUEUES}
  }`);
  const job = (name) => gpuJobs.items.find((it) => it.name.startsWith(name));
  expect(gpuJobs.items.filter(({ owner, team, namespace }) => owner === null || team !== namespace)).toEqual([]);
  expect(job('video-distil')).toMatchObject({
    state: 'QUEUED',
    waiting: { reason: 'QUOTA_IN_USE', lastEviction: 'Preempted', position: 1 },
  });
  expect(job('pose').waiting).toMatchObject({ position: 2, cardsAhead: 8, lastEviction: null });
  expect(job('mixture').waiting).toMatchObject({
    reason: 'TOPOLOGY',
    fit: { makeRoom: { movedCards: 8, nodes: [{ name: 'dgx-a100-03' }, { name: 'dgx-a100-01' }] } },
  });
  expect(job('llm-405b')).toMatchObject({ state: 'PARTIAL', waiting: { reason: 'QUOTA_IN_USE' } });
  expect(gpuQueues.items.find(({ name }) => name === 'vision').quotas).toEqual([
    { flavor: 'h100', used: 12, borrowed: 4, available: 0 },
  ]);
  expect(new Set(gpuQueues.items.map(({ kind }) => kind))).toEqual(
    new Set(['Cohort', 'ClusterQueue', 'LocalQueue', 'ResourceQuota']),
  );
});

it.each([4, 5])("keeps each queue's usage equal to what its admitted jobs ask for, on seed %i", async (seed) => {
  const demo = await startDemo(seed);
  const [preempted, admitted] = [new Set(), new Set()];
  for (let step = 0; step < 80; step++) {
    await demo.clock.advance(7_000);
    const { gpuJobs, gpuQueues, pods } = await demo.query(`{
      gpuJobs { items { name namespace state cards waitingCards queue { kind } waiting { reason lastEviction } } }
      pods(filter: { namespaces: ["chat"], phases: [PENDING, RUNNING] }) { items { name uid } }
      ${QUEUES}
    }`);
    const queued = gpuJobs.items.filter(({ queue }) => queue?.kind === 'LocalQueue');
    for (const { kind, namespace, name, quotas, waitingCards } of gpuQueues.items) {
      const used = sum(quotas.map((quota) => quota.used));
      if (kind === 'ResourceQuota') {
        const asked = ({ name: pod }) => (pod.startsWith('preference') ? 2 : 4);
        expect([used, used + quotas[0].available]).toEqual([sum(pods.items.map(asked)), 18]);
        continue;
      }
      const own = queued.filter((job) => kind === 'Cohort' || job.namespace === (namespace ?? name));
      const [waiting, running] = [true, false].map((is) => own.filter(({ state }) => (state === 'QUEUED') === is));
      expect(used).toBe(sum(running.map((job) => job.cards + job.waitingCards)));
      expect(waitingCards).toBe(sum(waiting.map((job) => job.waitingCards)));
      if (kind === 'Cohort') expect(quotas.map(({ borrowed }) => borrowed)).toEqual([0, 0]);
    }
    for (const { name, state, waiting } of queued) {
      if (waiting?.lastEviction) preempted.add(name);
      if (state === 'RUNNING') admitted.add(name);
    }
    expect(queued.filter(({ waiting }) => waiting?.reason === 'UNKNOWN')).toEqual([]);
    const lists = await Promise.all(KINDS.map((kind) => demo.simulation.api.list(kind)));
    expect(sum(lists.map(({ items }) => items.length))).toBeLessThan(260);
  }
  expect(admitted.size).toBeGreaterThan(20);
  expect([...preempted].filter((name) => admitted.has(name)).length).toBeGreaterThan(2);
});

import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Pipeline, plainGraph } from '../../../src/graph/pipeline.js';
import { Runner } from '../../../src/graph/runner.js';
import { ANYONE } from '../../../src/query/caller.js';
import { RunningFolds } from '../../../src/query/running-folds.js';
import { dataOf } from '../../support/client.js';
import { startGraph } from '../../support/graph.js';
import { Truth } from '../../support/objects/histories.js';
import { anyJobSteps, oneOfEachKind } from '../../support/objects/job-histories.js';

const KINDS = oneOfEachKind();
const OWN = 'id state createdAt startedAt owner team priority cards waitingCards families minPods placedPods';
const JOB = `${OWN} pods { totalCount } waiting { since position cardsAhead }`;
const QUEUE = `id active message waitingCards waitingJobCount waitingJobs { id } parent { id } children { id }
  quotas { resource flavor nominal limit used borrowed available }`;
const EVERY_STATE = '{ states: [QUEUED, SUSPENDED, PENDING, PARTIAL, RUNNING, FINISHED] }';

const byId = (items) => Object.fromEntries(items.map((item) => [item.id, item]));

function afterBatches({ events }) {
  let items = {};
  for (const { reset, upserted, removedIds } of events) {
    items = { ...(!reset && items), ...byId(upserted) };
    for (const id of removedIds) delete items[id];
  }
  return items;
}

function afterEvents({ events }) {
  const jobs = {};
  for (const { type, job } of events) {
    expect(job.id in jobs).toBe(type !== 'ADDED');
    if (type === 'DELETED') delete jobs[job.id];
    else jobs[job.id] = job;
  }
  return jobs;
}

/** Calls what `prepare` returns after each burst of a history. */
function forAnyHistory(prepare) {
  const bursts = fc.array(fc.array(anyJobSteps, { minLength: 1, maxLength: 5 }), { minLength: 10, maxLength: 25 });
  const property = fc.asyncProperty(bursts, async (history) => {
    const [graph, truth] = [await startGraph(KINDS, { changeLog: 10_000 }), new Truth()];
    await graph.delete(...KINDS);
    const check = await prepare(graph);
    for (const burst of history) {
      for (const event of burst.flat().map((step) => truth.apply(step)))
        if (event) await (event.type === 'put' ? graph.put(event.object) : graph.delete(event.object));
      await check();
    }
    expect(graph.internalErrors).toEqual([]);
    await graph.stop();
  });
  return fc.assert(property, { endOnFailure: true, numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 10) });
}

it('replaying the events and live lists of jobs and queues gives what a query gives', () =>
  forAnyHistory(async (graph) => {
    const live = (field, selection) =>
      graph.subscribe(`subscription { ${field} { reset removedIds upserted { ${selection} } } }`);
    const events = await graph.subscribe(
      `subscription { gpuJobChanged(filter: ${EVERY_STATE}) { type job { ${OWN} } } }`,
    );
    const [jobs, queues] = [await live('liveGpuJobs', JOB), await live('liveGpuQueues', QUEUE)];
    const queued = await live('liveGpuJobs(filter: { states: [QUEUED] })', JOB);
    return async () => {
      await graph.clock.advance(250);
      await nextTurn();
      const answer = await graph.query(`{
        all: gpuJobs(filter: ${EVERY_STATE}) { items { ${OWN} } }
        jobs: gpuJobs { items { ${JOB} } }
        queued: gpuJobs(filter: { states: [QUEUED] }) { items { ${JOB} } }
        queues: gpuQueues { items { ${QUEUE} } }
      }`);
      expect(afterEvents(events)).toEqual(byId(answer.all.items));
      for (const [name, stream] of Object.entries({ jobs, queued, queues }))
        expect(afterBatches(stream), name).toEqual(byId(answer[name].items));
    };
  }));

it('running totals and pages of jobs and their pods equal those that are worked out afresh', () =>
  forAnyHistory(({ runner, own, fleet }) => {
    const jobIds = JSON.stringify(['a', 'b', 'c'].map((name) => `job/test/default/batch/Job/${name}`));
    const DEMAND = 'jobs cards waitingJobs waitingCards states { state jobs cards waitingCards }';
    const query = `{
      gpuDemand { ${DEMAND} }
      team: gpuDemand(filter: { teams: ["a"] }) { ${DEMAND} }
      queue: gpuDemand(filter: { queueIds: ["queue/test/KUEUE/ClusterQueue//a"] }) { ${DEMAND} }
      node: gpuDemand(filter: { nodeNames: ["counted"] }) { ${DEMAND} }
      gpuJobs(orderBy: LONGEST_WAITING, first: 2) { totalCount items { id } }
      pods(filter: { jobIds: ${jobIds} }, first: 3) { totalCount items { uid job { id } } }
    }`;
    const [running, afresh] = [new RunningFolds(fleet.log, 0), undefined].map((folds) => {
      const pipeline = new Pipeline(new Runner({ ...runner.environment, folds }), own.schema, () => plainGraph(own));
      return async () => dataOf(await pipeline.execute(pipeline.prepare({ query }).operation, ANYONE));
    });
    return async () => expect(await running()).toEqual(await afresh());
  }));

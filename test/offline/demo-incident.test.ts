import { expect, it, onTestFinished } from 'vitest';
import { prepareTelemetry } from '../../src/app/telemetry.js';
import { SCENARIOS } from '../../src/offline/demo/scenario.js';
import { startSimulation } from '../../src/offline/demo/simulation.js';
import { startGraph } from '../support/graph.js';
import { ManualClock } from '../support/manual-clock.js';

const NODE = 'dgx-h100-04';

async function startDemo(name = 'demo') {
  const clock = new ManualClock();
  const simulation = startSimulation(
    SCENARIOS.find((it) => it.name === name),
    { clock, seed: 1 },
  );
  onTestFinished(simulation.stop);
  const sources = [{ ...simulation, operatorFor: () => simulation.operator }];
  const graph = await startGraph([], { clock, sources, telemetry: await prepareTelemetry({ demo: true }, sources) });
  await graph.telemetry.settled;
  const opening = clock.now();
  return {
    ...graph,
    until: (second) => clock.advance(opening + second * 1000 - clock.now()),
    node: async () =>
      (
        await graph.query(`{ clusterNode(name: "${NODE}") {
          schedulable cordonReason capacity { unhealthyCards allocatedCards } usage { lastErrorCode }
          healthIssues { id severity code device { index } jobs { name } signals { source } } } }`)
      ).clusterNode,
  };
}

it('opens with a driver upgrade, failed cards, and a sick card that is still schedulable', async () => {
  const { healthIssues } = await (
    await startDemo()
  ).query('{ healthIssues { items { node { name } kind severity code stillSchedulable } } }');
  const on = (name) => healthIssues.items.filter(({ node }) => node.name === name);
  expect(on('viz-02')).toMatchObject([{ kind: 'MAINTENANCE', severity: 'PLANNED' }]);
  expect(on('dgx-a100-04')).toMatchObject([{ kind: 'CARD_ERROR', severity: 'FAULT', stillSchedulable: true }]);
  expect(on('dgx-h200-02')).toMatchObject([{ severity: 'FAULT', code: 79, stillSchedulable: false }]);
  expect(on(NODE)).toEqual([]);
});

it('has a held card fall off the bus as one issue, which ends with its repair, and comes again', async () => {
  const demo = await startDemo();
  await demo.until(20);
  const failed = await demo.node();
  expect(failed).toMatchObject({
    schedulable: true,
    capacity: { unhealthyCards: 1, allocatedCards: 8 },
    usage: { lastErrorCode: 79 },
    healthIssues: [{ severity: 'FAULT', code: 79, device: { index: 4 }, jobs: [{ name: 'foundation' }] }],
  });
  const [{ id, signals }] = failed.healthIssues;
  expect(signals.map(({ source }) => source)).toEqual(expect.arrayContaining(['GpuBus', 'DCGM_FI_DEV_XID_ERRORS']));

  await demo.until(70);
  expect(await demo.node()).toMatchObject({
    cordonReason: expect.stringContaining('Card 4 fell off the bus'),
    capacity: { allocatedCards: 0 },
    healthIssues: [{ id, jobs: [] }],
  });

  await demo.until(120);
  expect(await demo.node()).toMatchObject({
    schedulable: true,
    cordonReason: null,
    capacity: { unhealthyCards: 0 },
    usage: { lastErrorCode: 0 },
    healthIssues: [],
  });

  await demo.until(260);
  const { healthIssues } = await demo.query('{ healthIssues { items { code jobs { name } } } }');
  expect(healthIssues.items).toContainEqual({ code: 79, jobs: [{ name: 'foundation' }] });
});

it.each([
  [
    'cordons the node first',
    30,
    `nodeCordon(name: "${NODE}", reason: "Mine")`,
    { schedulable: false, cordonReason: 'Mine' },
  ],
  ['cordons it again', 50, `nodeCordon(name: "${NODE}", reason: "Mine")`, { schedulable: false, cordonReason: 'Mine' }],
  ['uncordons it', 50, `nodeUncordon(name: "${NODE}")`, { schedulable: true, cordonReason: null }],
])('leaves the node and its pods to a user who %s', async (_, second, call, state) => {
  const demo = await startDemo();
  await demo.until(second);
  await demo.query(`mutation { ${call} { __typename } }`);
  for (const later of [70, 120]) {
    await demo.until(later);
    expect(await demo.node()).toMatchObject({ ...state, capacity: { allocatedCards: 8 } });
  }
});

it.each([
  ['HAMi', 'demo', 'h100-2'],
  ['DRA', 'demo-cloud', 'dra-h200-2'],
])("the demo's scheduler gives out no card that is cordoned under %s", async (_, cluster, name) => {
  const demo = await startDemo(cluster);
  const read = async () =>
    (await demo.query(`{ clusterNode(name: "${name}") { devices { id cordonReason allocated { slots } } } }`))
      .clusterNode.devices;
  const setAll = async (call) =>
    Promise.all((await read()).map(({ id }) => demo.query(`mutation { ${call}id: "${id}") { __typename } }`)));
  const { events } = await demo.subscribe(`subscription { podChanged(filter: { nodeNames: ["${name}"] }) { type } }`);
  const arrivals = () => events.filter(({ type }) => type === 'ADDED').length;

  await setAll('deviceCordon(reason: "Test", ');
  expect(new Set((await read()).map(({ cordonReason }) => cordonReason))).toEqual(new Set(['Test']));
  // Nothing but the cordons keeps pods from the node.
  if (cluster === 'demo-cloud') await demo.query('mutation { nodeCordon(name: "dra-h200-1") { __typename } }');
  await demo.until(120);
  expect(arrivals()).toBe(0);

  await setAll('deviceUncordon(');
  await demo.until(180);
  expect(arrivals()).toBeGreaterThan(0);
});

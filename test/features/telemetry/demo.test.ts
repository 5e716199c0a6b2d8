import { expect, it, onTestFinished } from 'vitest';
import { prepareTelemetry } from '../../../src/app/telemetry.js';
import { SCENARIOS } from '../../../src/offline/demo/scenario.js';
import { startSimulation } from '../../../src/offline/demo/simulation.js';
import { startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import { DAY, iso, MINUTE } from '../../support/telemetry.js';

async function startDemo() {
  const clock = new ManualClock();
  const sources = SCENARIOS.map((scenario) => startSimulation(scenario, { clock, seed: 1 }));
  onTestFinished(() => sources.forEach((source) => source.stop()));
  return startGraph([], { clock, sources, telemetry: await prepareTelemetry({ demo: true }, sources) });
}

it("the demo's figures agree with who holds what", async () => {
  const graph = await startDemo();
  await graph.clock.advance(2 * MINUTE);
  const now = graph.clock.now();
  const data = await graph.query(`{
    capacity { allocatedCards }
    capacityHistory(metric: ALLOCATED_CARDS) { value }
    devices(first: 1000) { items { memoryMiB allocations { id } allocated { slots } usage { utilizationPercent memoryUsedMiB } } }
    pods(first: 1000, filter: { phases: [RUNNING] }) { items { allocations { usage { memoryUsedMiB } } } }
    idleJobs { peakUtilizationPercent job { usage { utilizationPercent } } }
    idleDevices { peakUtilizationPercent pods { name } }
    cardHours(from: "${iso(now - 30 * DAY)}", to: "${iso(now + 10 * DAY)}", by: [TEAM]) { team coverage }
  }`);
  expect(data.capacityHistory.at(-1).value).toBeCloseTo(data.capacity.allocatedCards, 6);
  for (const { memoryMiB, allocated, usage } of data.devices.items.filter(
    ({ allocated, allocations }) => allocated && allocations,
  )) {
    expect(usage.memoryUsedMiB > 0).toBe(allocated.slots > 0);
    expect(usage.memoryUsedMiB).toBeLessThanOrEqual(memoryMiB ?? Infinity);
    expect(usage.utilizationPercent).toBeLessThanOrEqual(allocated.slots > 0 ? 100 : 0);
  }
  for (const { usage } of data.pods.items.flatMap(({ allocations }) => allocations))
    expect(usage.memoryUsedMiB).toBeGreaterThan(0);
  expect(data.idleJobs).not.toEqual([]);
  for (const { job } of data.idleJobs) expect(job.usage.utilizationPercent).toBeLessThan(5);
  expect(data.idleDevices.length).toBeGreaterThanOrEqual(2);
  for (const { pods } of data.idleDevices) expect(pods).not.toEqual([]);
  expect(data.cardHours).toContainEqual({ team: 'research', coverage: 1 });
});

it("the demo's counted NVIDIA cards have names, holders and a past", async () => {
  const graph = await startDemo();
  await graph.telemetry.settled;
  await graph.clock.advance(30_000);
  const { devices, pods, clusterNodes } = await graph.query(`{
    devices(first: 1000, filter: { vendors: [NVIDIA] }) {
      items { id uuid identifiedBy history(metric: POWER_WATTS, range: { stepSeconds: 1800 }) { value } }
    }
    pods(first: 1000, filter: { vendors: [NVIDIA], phases: [RUNNING] }) { items { name allocations { device { id } } } }
    clusterNodes(first: 1000) { items { problems } }
  }`);
  expect(devices.items.filter(({ uuid, history }) => uuid === null || history?.[0].value == null)).toEqual([]);
  expect(devices.items.filter(({ identifiedBy }) => identifiedBy === 'EXPORTER').length).toBeGreaterThan(100);
  expect(pods.items.filter(({ allocations }) => allocations.some(({ device }) => device === null))).toEqual([]);
  expect(clusterNodes.items.flatMap(({ problems }) => problems).join()).not.toMatch(/names/);
});

it("the demo's past is smooth, and stays put while pods come and go", async () => {
  const graph = await startDemo();
  await graph.clock.advance(MINUTE);
  const range = `range: { to: "${iso(graph.clock.now() - MINUTE)}" }`;
  const read = async () =>
    (await graph.query(`{ h: capacityHistory(metric: UTILIZATION_PERCENT, ${range}) { value } }`)).h.map(
      ({ value }) => value,
    );
  const before = await read();
  expect(Math.max(...before) - Math.min(...before)).toBeGreaterThan(1);
  expect(Math.max(...before.slice(1).map((value, i) => Math.abs(value - before[i])))).toBeLessThan(1);
  await graph.clock.advance(3 * MINUTE);
  expect(await read()).toEqual(before);
});

it("a job's usage is that of its allocations: utilisation averaged by share, and memory summed", async () => {
  const graph = await startDemo();
  await graph.telemetry.settled;
  const usage = 'usage { utilizationPercent memoryUsedMiB }';
  const { gpuJobs } = await graph.query(
    `{ gpuJobs(first: 1000) { items { ${usage} pods { items { allocations { cards ${usage} } } } } } }`,
  );
  const jobs = gpuJobs.items.map((job) => ({ ...job, holds: job.pods.items.flatMap((pod) => pod.allocations) }));
  const measured = jobs.filter(
    ({ holds }) => holds.length > 1 && holds.every((it) => it.usage.utilizationPercent !== null),
  );
  expect(measured.length).toBeGreaterThan(2);
  for (const { usage: actual, holds } of measured) {
    const sum = (read) => holds.reduce((total, hold) => total + read(hold), 0);
    expect(actual).toEqual({
      utilizationPercent: expect.closeTo(
        sum((it) => it.cards * it.usage.utilizationPercent) / sum((it) => it.cards),
        6,
      ),
      memoryUsedMiB: expect.closeTo(
        sum((it) => it.usage.memoryUsedMiB),
        6,
      ),
    });
  }
  expect(new Set(jobs.filter(({ holds }) => holds.length === 0).map((job) => job.usage))).toEqual(new Set([null]));
});

it('the demo remembers who was on a node after they have left', async () => {
  const graph = await startDemo();
  await graph.telemetry.settled;
  await graph.clock.advance(10_000);
  const running = async () =>
    (await graph.query('{ pods(filter: { phases: [RUNNING] }, first: 1000) { items { name nodeName cards } } }')).pods
      .items;
  const [before, then] = [await running(), graph.clock.now()];
  await graph.clock.advance(2 * MINUTE);
  const staying = new Set((await running()).map(({ name }) => name));
  const { name, nodeName, cards } = before.find((pod) => pod.cards > 0 && !staying.has(pod.name));
  const { pastHolders } = await graph.query(
    `{ pastHolders(nodeName: "${nodeName}", from: "${iso(then - DAY)}", to: "${iso(then + DAY)}") { name cards from to } }`,
  );
  const stay = pastHolders.find((it) => it.name === name);
  expect(stay.cards).toBe(cards);
  expect(Date.parse(stay.from)).toBeLessThanOrEqual(then);
  expect(Date.parse(stay.to)).toBeGreaterThanOrEqual(then);
  expect(pastHolders[0].to).toBe(iso(graph.clock.now()));
});

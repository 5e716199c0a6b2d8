// Real ReplicaSets replace the pods of a real drain, and the real scheduler, which spreads pods, places them.
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { groupBy } from '../../../src/base/values.js';
import { serve } from '../../support/cli.js';
import { controller, NO_GRACE } from '../../support/objects/drain-objects.js';
import { container, node, pod } from '../../support/objects/objects.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';

const PLAN = `query ($selector: LabelSelector) { drainPlan(nodes: { selector: $selector }) {
  nodes { name } podUids strandedPods strandedRange { fewest most }
  pods { stranded dependsOnScheduler pod { cards workload { name } } } } }`;
const DRAIN = `mutation ($names: [String!]!, $uids: [String!]) {
  nodesDrain(names: $names, options: { onlyPodUids: $uids }) { complete } }`;
const CLUSTERS = Number(process.env.RUNS ?? 12);

const workloads = (maxLength) =>
  fc.array(fc.record({ cards: fc.constantFrom(0, 1, 1, 2, 3, 4, 5, 6, 8) }), { minLength: 1, maxLength });
const host = (maxLength) =>
  fc.record({
    cards: fc.constantFrom(4, 8, 8),
    workloads: workloads(maxLength),
    state: fc.integer({ min: 0, max: 9 }),
  });
const cluster = fc.record({
  drained: fc.array(host(6), { minLength: 3, maxLength: 4 }),
  others: fc.array(host(1), { minLength: 3, maxLength: 5 }),
});

const hostOf = (sizes) => ({ cards: 8, workloads: sizes.map((cards) => ({ cards })), state: 0 });
/** Sizes that divide badly, and little room to spare. */
const tightCluster = fc.record({
  drained: fc.array(fc.constantFrom([5, 3], [3, 3, 2], [6, 2], [4, 3]).map(hostOf), { minLength: 2, maxLength: 2 }),
  others: fc.array(fc.constantFrom([1], [2], [3], [4]).map(hostOf), { minLength: 3, maxLength: 3 }),
});
/** The scheduler puts the 5 on the emptier node, where both 3s would have fitted. */
const SPOILT = { drained: [[5, 3], [3]].map(hostOf), others: [[2], [3]].map(hostOf) };

/** Each cluster is a pool of nodes, to which the pods of its namespace keep. A ReplicaSet adopts the pods made for it. */
function objectsOf(pool, { drained, others }) {
  const placed = [];
  const nodes = [...drained, ...others].map(({ cards, workloads, state }, i) => {
    const [name, isDrained] = [`${pool}-${i}`, i < drained.length];
    let free = cards;
    for (const each of workloads) if (each.cards <= free && placed.push({ ...each, on: name })) free -= each.cards;
    return node(name, {
      labels: { pool, rack: isDrained ? pool : 'other' },
      resources: { 'nvidia.com/gpu': String(cards) },
      spec: { unschedulable: !isDrained && state === 9 },
    });
  });
  const sets = [...groupBy(placed, ({ cards }) => cards)].flatMap(([cards, members]) => {
    const app = `cards-${cards}`;
    const containers = [container('main', { cpu: `${500 + cards * 1000}m`, 'nvidia.com/gpu': String(cards) })];
    const spec = { ...NO_GRACE, nodeSelector: { pool }, containers };
    // Names that sort against the sizes, so that only an order by size puts the largest first.
    const pods = members.map(({ on }, i) => pod(`${app}-${i}`, { namespace: pool, on, labels: { app }, spec }));
    return [...pods, controller('ReplicaSet', app, pool, { replicas: members.length }, spec)];
  });
  return { objects: [...nodes, ...sets], podCount: placed.length };
}

describe.runIf(hasControlPlane)('a real drain', () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane();
    kube.startScheduler();
    kube.startControllers('replicaset');
  });
  afterAll(() => kube?.stop());

  it(
    'strands the pods that its plan said, and no others, unless the plan left that to the scheduler',
    { timeout: 240_000 },
    async () => {
      const gateway = await serve(['--kubeconfig', kube.kubeconfig, '--allow-mutations']);
      const totals = { moved: 0, stranded: 0, certain: 0, uncertain: 0, differed: 0 };

      async function replay(sample, pool) {
        const { objects, podCount } = objectsOf(pool, sample);
        await kube.createAll(objects);
        const owned = `{ pods(filter: { namespaces: ["${pool}"], gpuOnly: false }) { items { workload { name } } } }`;
        const countOwned = async () =>
          (await gateway.query(owned)).pods.items.filter(({ workload }) => workload).length;
        await expect.poll(countOwned, { timeout: 60_000 }).toBe(podCount);

        const { drainPlan: plan } = await gateway.query(PLAN, { selector: `rack=${pool}` });
        const names = plan.nodes.map(({ name }) => name);
        expect(await gateway.query(DRAIN, { names, uids: plan.podUids })).toEqual({ nodesDrain: { complete: true } });

        let pods;
        const isDecided = ({ spec, status }) => spec.nodeName || status.conditions?.[0]?.reason === 'Unschedulable';
        const countDecided = async () =>
          (pods = (await kube.call('GET', `/api/v1/namespaces/${pool}/pods`)).items).filter(isDecided).length;
        await expect.poll(countDecided, { timeout: 60_000 }).toBe(podCount);
        const waiting = pods.filter(({ spec }) => !spec.nodeName).map(({ metadata }) => metadata.labels.app);
        const about = JSON.stringify(sample);
        for (const [app, fates] of groupBy(plan.pods, ({ pod }) => pod.workload.name)) {
          const count = waiting.filter((each) => each === app).length;
          const fewest = fates.filter((it) => it.stranded && !it.dependsOnScheduler).length;
          expect.soft(count, about).toBeGreaterThanOrEqual(fewest);
          expect.soft(count, about).toBeLessThanOrEqual(fewest + fates.filter((it) => it.dependsOnScheduler).length);
        }
        expect.soft(waiting.length, about).toBeGreaterThanOrEqual(plan.strandedRange.fewest);
        expect.soft(waiting.length, about).toBeLessThanOrEqual(plan.strandedRange.most);
        const foreseen = plan.pods.filter(({ stranded }) => stranded).map(({ pod }) => pod.workload.name);
        if (waiting.sort().join() !== foreseen.sort().join()) totals.differed++;
        totals[plan.pods.some((it) => it.dependsOnScheduler) ? 'uncertain' : 'certain']++;
        totals.moved += plan.pods.length - plan.strandedPods;
        totals.stranded += plan.strandedPods;
      }

      const samples = [...[SPOILT, ...fc.sample(fc.oneof(cluster, tightCluster), CLUSTERS)].entries()];
      // Three at a time, which stays within the controller manager's own limit on requests.
      const lane = async () => {
        for (let next; (next = samples.shift());) await replay(next[1], `pool-${next[0]}`);
      };
      await Promise.all([lane(), lane(), lane()]);
      if (process.env.RUNS) console.info(totals);
      expect(Math.min(totals.moved, totals.stranded, totals.certain, totals.differed)).toBeGreaterThan(0);
    },
  );
});

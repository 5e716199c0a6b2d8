import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { ownedBy } from '../../support/objects/drain-objects.js';
import { container, pod } from '../../support/objects/objects.js';
import {
  exactly,
  hyperNode,
  kueueTopology,
  matching,
  placedNode,
  ZONE,
} from '../../support/objects/topology-objects.js';

/** The last two declare no level. With them, the cluster has their kinds from the start. */
const NODES = [
  placedNode('a', { rack: '1' }),
  placedNode('b', { rack: '2' }),
  kueueTopology('racks'),
  hyperNode('x', null, []),
];

/** What a live list sends after `change`, once it has opened. */
async function sentAfter(objects, subscription, change) {
  const graph = await startGraph(objects);
  const { events } = await graph.subscribe(`subscription { ${subscription} }`);
  await graph.clock.advance(250);
  const opening = events.length;
  await change(graph);
  await graph.clock.advance(250);
  await nextTurn();
  return events.slice(opening).flatMap(({ upserted }) => upserted);
}

it.each([
  ['a Topology', (graph) => graph.put(kueueTopology('racks', 'rack')), '1'],
  ['HyperNodes', (graph) => graph.put(hyperNode('x', 1, [exactly('a')]), hyperNode('y', 1, [exactly('b')])), 'x'],
  ["another node's labels", (graph) => graph.put(placedNode('c', { [ZONE]: 'z' })), null],
])('sends a node again, to those who read its places, when they follow from %s', async (_, change, value) => {
  const live = (fields) => `liveNodes(filter: { names: ["a"] }) { upserted { ${fields} } }`;
  expect(await sentAfter(NODES, live('places { value }'), change)).toEqual([{ places: [{ value }] }]);
  expect(await sentAfter(NODES, live('pods { name }'), change)).toEqual([]);
});

it("sends a job's spread again when the levels change", async () => {
  const containers = [container('main', { 'nvidia.com/gpu': '1' })];
  const pods = ['a', 'b'].map((on) => pod(`on-${on}`, { on, containers, metadata: ownedBy() }));
  const live = 'liveGpuJobs { upserted { spread { level domains } } }';
  expect(await sentAfter([...NODES, ...pods], live, (graph) => graph.put(kueueTopology('racks', 'rack')))).toEqual([
    { spread: [{ level: 'rack', domains: 2 }] },
  ]);
});

it("tries a HyperNode's patterns on many nodes over several turns, and not when problems are read", async () => {
  const nodes = Array.from({ length: 1000 }, (_, i) => placedNode(`n${i}`));
  const graph = await startGraph([...nodes, hyperNode('a', 1, [matching('^n')])]);
  const problems = async () => (await graph.query('{ clusters { problems { message } } }')).clusters[0].problems;
  const all = [{ message: 'A member has two parents, and counts under "a": "n0" and 999 more.' }];
  await graph.put(hyperNode('b', 1, [matching('^n\\d')]));
  expect(await problems()).not.toEqual(all);
  await graph.fleet.cluster('test').store.queue.drained;
  expect(await problems()).toEqual(all);
});

import fc from 'fast-check';
import { parse } from 'graphql';
import { expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { gpuNode, gpuPod, waitingPod } from '../../support/objects.js';
import { comparable, queriesOn } from '../../support/operations.js';
import { startSubgraph } from '../../support/subgraph.js';

const OBJECTS = [
  gpuNode('n', ['a', 'b']),
  gpuPod('p', 'n', [
    ['a', 100, 10],
    ['b', 200, 0],
  ]),
  gpuPod('secret', 'n', [['a', 1, 1]]),
  waitingPod('w'),
];

const SDL = `
  type Pod @key(fields: "uid") {
    uid: String!  name: String! @external  allocations: [DeviceAllocation!]! @external
    owner: String @requires(fields: "name")
    tags: [String]
    held: Float @requires(fields: "allocations { cards }")
    serial: ID
    padded(to: Int): String
    team: Team
  }
  type Team { title: String }
  type DeviceAllocation { cards: Float! @external }
  type Device @key(fields: "id") { id: ID!  rack: String }
  type Container @key(fields: "id") { id: ID!  signed: Boolean }`;
const JOINED = ['owner', 'held', 'serial', 'rack', 'signed'];

async function start() {
  const refused = Object.assign(new Error('Not yours.'), { extensions: { code: 'FORBIDDEN' } });
  const remote = await startSubgraph('extras', SDL, {
    Pod: {
      __resolveReference: (pod) => (pod.uid === 'uid-default-w' ? null : pod),
      owner: ({ name }) => (name === 'secret' ? Promise.reject(refused) : `owner of ${name}`),
      held: ({ allocations }) => allocations.reduce((sum, { cards }) => sum + cards, 0),
      serial: ({ uid }) => uid.length,
    },
    Device: { rack: ({ id }) => `rack ${id}` },
    Container: { signed: () => true },
  });
  const [direct, planned] = [
    await startGraph(OBJECTS, { subgraphs: [remote] }),
    await startGraph(OBJECTS, { subgraphs: [remote], alwaysPlan: true }),
  ];
  const takesKeyJoin = (query, graph = direct) => {
    const { joined, interpreted } = graph.supergraph.current.targetFor(parse(query));
    return joined === true && !interpreted;
  };
  return { remote, direct, planned, takesKeyJoin };
}

it.each([
  ['answers', undefined],
  ['is down', (response) => response.destroy()],
])('a plain join gives what the planner gives, while the subgraph %s', async (_, fault) => {
  const { remote, direct, planned, takesKeyJoin } = await start();
  remote.fault = fault;
  const queries = queriesOn(direct.pipeline.schema, {
    values: { name: ['n', 'p', 'secret', 'w'], first: [1, 5] },
    favoured: ['pods', 'devices', 'containers', 'items', ...JOINED],
    except: ['tags', 'padded', 'team', 'clusterNode', 'pod', 'device'],
    conditions: true,
  });
  await fc.assert(
    fc.asyncProperty(queries, async ({ query, variables }) => {
      fc.pre(takesKeyJoin(query));
      expect(takesKeyJoin(query, planned)).toBe(false);
      const [actual, expected] = [await direct.request(query, variables), await planned.request(query, variables)];

      expect(comparable(actual).errors).toEqual(comparable(expected).errors);
      expect(actual.data).toEqual(expected.data);
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3), endOnFailure: true },
  );
});

it('leaves fields with arguments, objects or lists to the planner', async () => {
  const { takesKeyJoin } = await start();
  const on = (fields) => takesKeyJoin(`{ pods { items { ${fields} } } }`);
  expect(['owner held', 'owner padded', 'owner team { title }', 'tags'].map(on)).toEqual([true, false, false, false]);
});

it('asks once for several types and fields, and about each entity once', async () => {
  const { remote, direct } = await start();
  await direct.query(
    '{ pod(uid: "uid-default-p") { owner serial again: owner } devices { items { rack } } clusterNodes { items { devices { rack } } } }',
  );
  expect(
    remote.calls
      .flatMap(({ variables }) => Object.values(variables).flat())
      .map(({ __typename }) => __typename)
      .sort(),
  ).toEqual(['Device', 'Device', 'Pod']);
  expect(remote.calls).toHaveLength(1);
});

it('the planner keeps a field that is skipped once, and takes a selection that is skipped whole', async () => {
  const { planned } = await start();
  const query = `query ($no: Boolean! = true) {
    devices(first: 1) { items @skip(if: $no) { index rack } items { rack } pageInfo { hasNextPage @skip(if: $no) } }
  }`;
  expect(await planned.query(query)).toEqual({
    devices: { items: [{ rack: 'rack device/test/n/NVIDIA/a' }], pageInfo: {} },
  });
});

it('leaves a subgraph whose requirements clash to the planner', async () => {
  const sdl = String.raw`type Pod @key(fields: "uid") {
    uid: String!  label(key: String!): String @external  plain: String
    first: String @requires(fields: "label(key: \"a\")")  second: String @requires(fields: "label(key: \"b\")")
  }`;
  const echo = ({ label }) => label;
  const remote = await startSubgraph('labels', sdl, { Pod: { first: echo, second: echo, plain: () => 'plain' } });
  const graph = await startGraph([waitingPod('w', { labels: { a: 'A', b: 'B' } })], { subgraphs: [remote] });
  const ask = async (fields) => (await graph.query(`{ pod(name: "w") { ${fields} } }`)).pod;
  expect([await ask('first'), await ask('plain'), await ask('first second')]).toEqual([
    { first: 'A' },
    { plain: 'plain' },
    { first: 'A', second: 'B' },
  ]);
});

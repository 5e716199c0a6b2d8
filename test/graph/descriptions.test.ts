// The explorer, code generators and assistants know of the schema only what its descriptions say.
import { readFileSync } from 'node:fs';
import { buildClientSchema, buildSchema, getIntrospectionQuery, isEnumType, isSpecifiedScalarType } from 'graphql';
import { describe, expect, it } from 'vitest';
import { buildClientSchema as buildOwnSchema } from '../../src/graph/schema.js';
import { ANYONE } from '../../src/query/caller.js';
import { run } from '../support/cli.js';
import { startGraph } from '../support/graph.js';
import { startSubgraph } from '../support/servers/subgraph.js';

/** Each type, field, argument and enum value by its coordinate, and whether it must have a description. */
function partsOf(schema) {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  const types = Object.values(schema.getTypeMap()).filter((it) => !/^__/.test(it.name) && !isSpecifiedScalarType(it));
  return types.flatMap((type) => [
    { at: type.name, part: type, required: true },
    ...(isEnumType(type) ? type.getValues() : Object.values(type.getFields?.() ?? {})).flatMap((field) => [
      { at: `${type.name}.${field.name}`, part: field, required: roots.includes(type) },
      ...(field.args ?? []).map((arg) => ({
        at: `${type.name}.${field.name}(${arg.name})`,
        part: arg,
        required: true,
      })),
    ]),
  ]);
}

const wordsOf = (text) =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? [];

/** A description that has only the words of the coordinate is none. */
function undescribed(schema) {
  return partsOf(schema)
    .filter(({ at, part: { description }, required }) => {
      const known = ['a', 'an', 'the', 'of', 'its', 's', ...wordsOf(at)];
      return description == null ? required : wordsOf(description).every((word) => known.includes(word));
    })
    .map(({ at }) => at);
}

it('finds what has no description, or one that repeats its name', () => {
  const schema = buildSchema(`
    "Where to start." type Query { "The pods." pods(first: Int): [Pod]  count: Int }
    type Pod { name: String  "A pod's node name." nodeName: String }`);
  expect(undescribed(schema)).toEqual(['Query.pods', 'Query.pods(first)', 'Query.count', 'Pod', 'Pod.nodeName']);
});

it.each([
  ['gateway', buildOwnSchema()],
  ['agent', buildSchema(readFileSync('schema/agent/agent.graphql', 'utf8'))],
])('every type, root field and argument of the %s is described', (_, schema) => {
  expect(undescribed(schema)).toEqual([]);
});

describe('every description reaches', () => {
  const INTROSPECTION = getIntrospectionQuery({ schemaDescription: true });
  const descriptionsOf = (schema) =>
    Object.fromEntries(partsOf(schema).map(({ at, part }) => [at, part.description ?? undefined]));
  const fromSdl = (sdl) => buildSchema(sdl, { assumeValidSDL: true });
  const own = buildOwnSchema();

  function expectAllIn(schema, { isSubgraph = false } = {}) {
    expect(descriptionsOf(schema)).toMatchObject(descriptionsOf(own));
    // A subgraph does not speak for the graph that it is a part of.
    expect(schema.description ?? null).toEqual(isSubgraph ? null : expect.stringContaining('The GPUs of'));
  }

  it('introspection', async () => {
    expectAllIn(buildClientSchema(await (await startGraph([])).query(INTROSPECTION)));
  });

  it('gpugraph schema', async () => {
    expectAllIn(fromSdl((await run(['schema'])).stdout));
    expectAllIn(fromSdl((await run(['schema', '--subgraph'])).stdout), { isSubgraph: true });
  });

  it("the subgraph's SDL", async () => {
    const pipeline = await (await startGraph([])).openSubgraphPipeline();
    const { data } = await pipeline.execute(pipeline.prepare({ query: '{ _service { sdl } }' }).operation, ANYONE);
    expectAllIn(fromSdl(data._service.sdl), { isSubgraph: true });
  });

  it('a composed graph, also with a subgraph that describes its own schema', async () => {
    const racks = await startSubgraph(
      'racks',
      `"Where things stand." schema { query: Query }  type Query { rows: Int }
      type Device @key(fields: "id") { id: ID!  "By row." rack: String }`,
    );
    const graph = await startGraph([], { subgraphs: [racks] });
    expect(graph.subgraphMessages).toEqual(['The graph is composed with: racks.']);
    const schema = buildClientSchema(await graph.query(INTROSPECTION));
    expectAllIn(schema);
    expect(schema.getType('Device').getFields().rack.description).toBe('By row.');
  });
});

// The React example's cache policies, against real answers and against the whole schema.
import { gql, InMemoryCache } from '@apollo/client';
import { getNamedType, getNullableType, isObjectType, print } from 'graphql';
import { expect, it, onTestFinished, vi } from 'vitest';
import { typePolicies } from '../../examples/react/src/type-policies.js';
import { buildClientSchema } from '../../src/graph/schema.js';
import { startGraph } from '../support/graph.js';
import { gpuNode } from '../support/objects/objects.js';

async function startCache(policies = typePolicies) {
  const graph = await startGraph(['a', 'b', 'c'].map((name) => gpuNode(name, [`GPU-${name}`])));
  const cache = new InMemoryCache({ typePolicies: policies });
  return {
    graph,
    read: (text, variables?) => cache.readQuery({ query: gql(text), variables }),
    async fetch(text, variables?) {
      const data = await graph.query(print(cache.transformDocument(gql(text))), variables);
      cache.writeQuery({ query: gql(text), variables, data });
      return data;
    },
  };
}

it.each([
  ['clusterNode(name: "a") { id capacity { FIELD } }', 'cards', 'emptyCards'],
  ['clusterNode(name: "a") { id resources { cpuCores { FIELD } } }', 'capacity', 'requested'],
  ['capacity { FIELD }', 'cards', 'memoryMiB'],
  ['clusterNodes { FIELD }', 'items { id }', 'totalCount'],
  ['clusterNodes { pageInfo { FIELD } }', 'endCursor', 'hasNextPage'],
])('two queries of %s keep each other’s fields, as they would not by default', async (shape, ...fields) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const [first, second] = fields.map((field) => `{ ${shape.replace('FIELD', field)} }`);
  for (const policies of [typePolicies, {}]) {
    const { fetch, read } = await startCache(policies);
    const answers = [await fetch(first), await fetch(second)];
    expect([read(first), read(second)]).toEqual([policies === typePolicies ? answers[0] : null, answers[1]]);
  }
});

it('adds later pages to a list, once each, and starts again with a first page', async () => {
  const PAGE = `query ($after: String, $filter: NodeFilter! = {}) { clusterNodes(filter: $filter, first: 2, after: $after) {
    items { id name } edges { cursor node { id name } } pageInfo { endCursor hasNextPage } } }`;
  const { fetch, read } = await startCache();
  function held() {
    const { items, edges, pageInfo } = read(PAGE).clusterNodes;
    expect(edges.map(({ node }) => node)).toEqual(items);
    return [items.map(({ name }) => name).join(''), pageInfo.hasNextPage];
  }
  const { edges, pageInfo } = (await fetch(PAGE)).clusterNodes;
  await fetch(PAGE, { filter: { names: ['c'] } });
  expect(held()).toEqual(['ab', true]);
  await fetch(PAGE, { after: pageInfo.endCursor });
  expect(held()).toEqual(['abc', false]);
  await fetch(PAGE, { after: edges[0].cursor });
  expect(held()).toEqual(['abc', false]);
  await fetch(PAGE);
  expect(held()).toEqual(['ab', true]);
});

it('has a policy for every field that gives a page or an object without an id, and no other', () => {
  const [pages, values] = [[], new Set()];
  const seen = new Set([buildClientSchema().getQueryType()]);
  const hasId = (type) => 'id' in type.getFields();
  // The items of a list without ids are replaced whole, so nothing below them is merged, but for other entities.
  const merged = new Set(seen);
  for (const parent of seen)
    for (const { type } of Object.values(parent.getFields())) {
      if (isObjectType(getNamedType(type))) seen.add(getNamedType(type));
    }
  for (const type of seen) if (hasId(type)) merged.add(type);
  for (const parent of merged) {
    for (const { name, type: wrapped } of Object.values(parent.getFields())) {
      const type = getNullableType(wrapped);
      if (!isObjectType(type) || hasId(type)) continue;
      merged.add(type);
      if (type.name.endsWith('Connection')) pages.push(`${parent.name}.${name}`);
      else values.add(type.name);
    }
  }
  const policies = Object.entries(typePolicies);
  const paged = policies.flatMap(([type, { fields = {} }]) => Object.keys(fields).map((name) => `${type}.${name}`));
  expect(paged.sort()).toEqual(pages.sort());
  expect(new Set(policies.filter(([, { merge }]) => merge).map(([type]) => type))).toEqual(values);
});

import { getNamedType, isLeafType, parse } from 'graphql';
import { expect, it } from 'vitest';
import { FEATURES } from '../../src/features/registry.js';
import { buildClientSchema } from '../../src/graph/schema.js';
import { followsChangeLog } from '../../src/query/sharing.js';
import { traitsOf } from '../../src/query/traits.js';
import { startGraph } from '../support/graph.js';
import { container, gpuNode, pod, waitingPod } from '../support/objects/objects.js';
import { WITH_WIDGETS } from '../support/widgets.js';

const schema = buildClientSchema(WITH_WIDGETS);

it.each(FEATURES.flatMap(({ entities = [] }) => entities))(
  "$name's table has every plain field of the schema, so that changedFields misses none",
  ({ name, fields }) => {
    const inSchema = Object.values(schema.getType(name).getFields());
    const plain = inSchema.filter(({ type, args }) => isLeafType(getNamedType(type)) && args.length === 0);
    expect(Object.keys(fields)).toEqual(expect.arrayContaining(plain.map((field) => field.name)));
    expect(inSchema.map((field) => field.name)).toEqual(expect.arrayContaining(Object.keys(fields)));
  },
);

it.each([
  ['subscription { podChanged { pod { cluster { ...C } } } } fragment C on Cluster { who: access { user } }', true],
  ['subscription access { podChanged(filter: { search: "access" }) { access: type } } # access', false],
])('whether %s tells who is asking is %s', (text, personal) => {
  expect(traitsOf(parse(text), schema, schema)({}).personal).toBe(personal);
});

it('an operation needs the rights of the entity types that it reaches', () => {
  const rightsOf = (text) => traitsOf(parse(text), schema, schema)({}).rights.map(({ id }) => id);
  expect(
    ['{ widgets { totalCount } }', '{ clusters { name } }', '{ pod(name: "p") { node { id } } }'].map(rightsOf),
  ).toEqual([['widgets.example.com'], [], ['pods', 'nodes']]);
});

it('a field is an event stream by its declaration, whatever its arguments are called', () => {
  const paged = buildClientSchema([
    ...FEATURES,
    { resolvers: [], sdl: 'extend type Subscription { paged(after: String): Int }' },
  ]);
  const follows = (field) => followsChangeLog(paged, { document: parse(`subscription { ${field} }`) });
  expect(['podAdded { type }', 'livePods { reset }', 'paged'].map(follows)).toEqual([true, false, false]);
});

it("liveNodes follows a pod's resize in place, which changes no field of the pod", async () => {
  const resized = (cpu) =>
    pod('p', {
      on: 'n',
      containers: [container('main', {}, { resources: { requests: { cpu: '1' } } })],
      status: { containerStatuses: [{ name: 'main', resources: { requests: { cpu } }, allocatedResources: { cpu } }] },
    });
  const graph = await startGraph([gpuNode('n', ['a']), resized('4')]);
  const nodes = await graph.subscribe(
    'subscription { liveNodes { upserted { resources { cpuCores { requested } } } } }',
  );
  const pods = await graph.subscribe('subscription { podChanged(filter: { gpuOnly: false }) { type } }');
  await graph.clock.advance(0);
  await graph.put(resized('1'));
  await graph.clock.advance(1000);
  expect(nodes.events.map(({ upserted }) => upserted[0].resources.cpuCores.requested)).toEqual([4, 1]);
  expect(pods.events).toEqual([]);
});

it("a namespace's pods cost in proportion to that namespace", async () => {
  const others = Array.from({ length: 600 }, (_, i) => waitingPod(`p${i}`, { namespace: 'big' }));
  const own = [waitingPod('a', { namespace: 'small' }), pod('plain', { namespace: 'small' })];
  const graph = await startGraph([...others, ...own], { limits: { cost: 500 } });
  const namesIn = (namespaces) =>
    graph.request(`{ pods(filter: { namespaces: ${JSON.stringify(namespaces)} }) { items { name } } }`);
  expect(await namesIn(['small', 'small'])).toEqual({ data: { pods: { items: [{ name: 'a' }] } } });
  expect((await namesIn(['big'])).errors).toMatchObject([{ extensions: { code: 'LIMIT_EXCEEDED' } }]);
});

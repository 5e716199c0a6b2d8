// Every operation that the manual and the examples show, against the demo with its telemetry, agents and subgraph.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { getOperationAST, parse, print, separateOperations } from 'graphql';
import { expect, it, onTestFinished } from 'vitest';
import { startCostSubgraph } from '../examples/cost-subgraph/subgraph.js';
import { prepareAgents } from '../src/app/agents.js';
import { openSources } from '../src/app/sources.js';
import { prepareTelemetry } from '../src/app/telemetry.js';
import { startGraph } from './support/graph.js';
import { ManualClock } from './support/manual-clock.js';

const pathOf = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(pathOf(path), 'utf8');
const filesIn = (folder) => readdirSync(pathOf(folder)).map((file) => `${folder}/${file}`);
const PAGES = ['README.md', ...filesIn('docs')].filter((file) => file.endsWith('.md'));

const OPERATIONS = [
  ...['examples/operations.graphql', ...filesIn('src/web/examples')].map((file) => [file, read(file)]),
  ...PAGES.flatMap((file) => [...read(file).matchAll(/```graphql\n(.*?)```/gs)].map(([, text]) => [file, text])),
].flatMap(([file, text]) =>
  Object.entries(separateOperations(parse(text))).map(([name, document]) => [name, file, document]),
);

async function startDemo() {
  const [config, clock, onNotice] = [{ demo: true }, new ManualClock(), () => {}];
  const { clusters: sources, stop } = await openSources(config, clock, onNotice);
  const cost = await startCostSubgraph();
  onTestFinished(() => (stop(), cost.stop()));
  const [agents, telemetry] = await Promise.all([prepareAgents(config, sources), prepareTelemetry(config, sources)]);
  const demo = await startGraph([], {
    clock,
    sources,
    subgraphs: [{ name: 'cost', url: cost.url }],
    agents: (attachment) => agents({ ...attachment, sources, onNotice }),
    telemetry: (attachment) => telemetry({ ...attachment, sources, onNotice }),
  });
  await clock.advance(5000);
  return demo;
}

/** For the variables that an operation cannot do without. */
async function variablesFor({ variableDefinitions }, demo) {
  const { devices, pods } = await demo.query(`{
    devices(filter: { clusters: ["demo"] }, first: 1) { items { uuid } }
    pods(filter: { namespaces: ["research"], phases: [RUNNING], search: "notebook" }, first: 1) { items { name } }
  }`);
  const names = variableDefinitions
    .filter(({ type, defaultValue }) => type.kind === 'NonNullType' && !defaultValue)
    .map(({ variable }) => variable.name.value);
  const [from, to] = [demo.clock.now() - 86_400_000, demo.clock.now()].map((time) => new Date(time).toISOString());
  const node = names.includes('cluster') ? 'h100-1' : 'plain-l4-1';
  const values = {
    uuid: devices.items[0].uuid,
    namespace: 'research',
    name: names.includes('namespace') ? pods.items[0].name : node,
    cluster: 'demo',
    from,
    to,
  };
  return Object.fromEntries(names.map((name) => [name, values[name]]));
}

it.each(OPERATIONS)('answers operation %#, %s of %s', async (_name, _file, document) => {
  const [demo, operation] = [await startDemo(), getOperationAST(document)];
  const request = [print(document), await variablesFor(operation, demo)];
  if (operation.operation !== 'subscription')
    return void expect(Object.values(await demo.query(...request))).not.toContain(null);
  const first = (await demo.open(...request)).next();
  await demo.clock.advance(60_000);
  expect((await first).value).toEqual({ data: expect.anything() });
});

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].filter(([, link]) => {
    const target = new URL(link, pathOf(page));
    return (
      !existsSync(target) ||
      (target.hash !== '' && !anchorsOf(readFileSync(target, 'utf8')).includes(target.hash.slice(1)))
    );
  });
  expect(broken.map(([, link]) => link)).toEqual([]);
});

it('lists every page in the README', () => {
  const listed = [...read('README.md').matchAll(/^\|.*\]\((docs\/[^)]+)\)/gm)].map(([, page]) => page);
  expect(['README.md', ...listed].sort()).toEqual(PAGES.toSorted());
});

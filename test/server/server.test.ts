import { once } from 'node:events';
import { Agent, get, request } from 'node:http';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { serverAudits } from 'graphql-http';
import pino from 'pino';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { admitAnyone } from '../../src/access/session.js';
import { directPostOf } from '../../src/server/direct-post.js';
import { Metrics } from '../../src/server/metrics.js';
import { DEFAULT_TRANSPORT_LIMITS } from '../../src/server/options.js';
import { startServer } from '../../src/server/server.js';
import { clientOf } from '../support/client.js';
import { startGraph } from '../support/graph.js';
import { gpuNode, waitingPod } from '../support/objects/objects.js';
import { queriesOn } from '../support/operations.js';
import { finish } from '../../src/query/work.js';

async function start({ limits, isReady = () => true, changeLog, ...options } = {}) {
  const graph = await startGraph([gpuNode('n', ['a'])], { changeLog });
  const server = await startServer(
    {
      ...graph,
      log: graph.fleet.log,
      subgraphPipeline: await graph.openSubgraphPipeline(),
      authenticate: admitAnyone,
      signOn: null,
      isReady,
      metrics: new Metrics(),
      logger: pino({ level: 'silent' }),
    },
    {
      host: '127.0.0.1',
      port: 0,
      basePath: '',
      allowedHosts: [],
      corsOrigins: [],
      shutdownDelayMs: 0,
      ...options,
      limits: { ...DEFAULT_TRANSPORT_LIMITS, ...limits },
    },
  );
  onTestFinished(() => server.stop());
  return { graph, ...server, ...clientOf(server.url) };
}

/** The status of the upgrade, and the socket. */
function connect(url, headers = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), 'graphql-transport-ws', { headers });
  onTestFinished(() => socket.terminate());
  return new Promise((resolve) => {
    socket.on('open', () => resolve({ status: 101, socket })).on('error', () => {});
    socket.on('unexpected-response', (_, response) => resolve({ status: response.statusCode }));
  });
}

const statusOf = async (url, headers) =>
  (await once(get(url, { headers, agent: false }), 'response'))[0].resume().statusCode;

it('a plain POST is answered as Apollo Server answers it', async () => {
  const { url, graph } = await start();
  const accepts = [
    '*/*',
    'application/json, text/plain, */*',
    'application/graphql-response+json,application/json;q=0.9',
    'application/graphql-response+json, application/json, multipart/mixed',
  ];
  const queries = queriesOn(graph.pipeline.schema, {
    values: { name: ['n'], first: [1, -1], NodeFilter: [{}, { unknown: 1 }] },
    conditions: true,
  });
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(queries, fc.constantFrom(...accepts), async (operation, accept) => {
      const answers = [];
      // Media types know no letter case, but only the usual spelling is answered directly.
      for (const type of ['application/json', 'Application/JSON']) {
        const request = { method: 'POST', headers: { accept, 'content-type': type } };
        expect(finish(directPostOf(graph.pipeline, { ...request, body: operation })) !== null).toBe(
          type === 'application/json',
        );
        const response = await fetch(`${url}/graphql`, { ...request, body: JSON.stringify(operation) });
        answers.push([response.status, { ...Object.fromEntries(response.headers), date: '' }, await response.text()]);
      }
      expect(answers[0]).toEqual(answers[1]);
      statuses.add(answers[0][0]);
    }),
    { endOnFailure: true },
  );
  expect(statuses).toEqual(new Set([200, 400]));
});

describe('both transports', () => {
  it.each([
    ['a query', '{ capacity { cards } }'],
    ['a syntax error', '{ capacity'],
    ['an unknown field', '{ gpus }'],
    ['a bad selector', '{ pods(filter: { selector: "!" }) { totalCount } }'],
    ['a bad cursor', '{ pods(after: "x") { totalCount } }'],
    ['a missing variable', 'query ($name: String!) { pod(name: $name) { id } }'],
    ['too many tokens', `{ ${'revision '.repeat(10_001)} }`],
    ['one field over and over', `{ ${'revision '.repeat(2000)} }`],
    ['too many fields', `{ ${'revision '.repeat(2001)} }`],
    ['brackets without end', `{ pods(first: ${'['.repeat(9900)}`],
    ['an operation that is not named', 'query A { revision } query B { revision }'],
  ])('answer %s alike, without a stack trace', async (_, query) => {
    const gateway = await start();
    const response = await gateway.request(query);
    expect(await gateway.socket().request(query)).toEqual(response);
    expect(JSON.stringify(response)).not.toMatch(/stacktrace|INTERNAL_SERVER_ERROR/);
  });
});

describe('HTTP', () => {
  it.each(['/graphql', '/subgraph'])('passes the GraphQL over HTTP audits at %s without an error', async (route) => {
    const { url } = await start();
    const fetchFn = (address, init) =>
      fetch(address, { ...init, headers: { ...init?.headers, 'apollo-require-preflight': 'yes' } });
    const results = await Promise.all(serverAudits({ url: url + route, fetchFn }).map((audit) => audit.fn()));
    expect(results.length).toBeGreaterThan(50);
    expect(results.filter(({ status }) => status === 'error').map(({ name }) => name)).toEqual([]);
  });

  it.each([
    ['{"query":', 400, 'BAD_REQUEST'],
    [JSON.stringify({ query: 'subscription { podAdded { type } }' }), 400, 'BAD_REQUEST'],
    [JSON.stringify({ query: ' '.repeat(2000) }), 413, 'LIMIT_EXCEEDED'],
  ])('refuses bad body %#', async (body, status, code) => {
    const { url } = await start({ limits: { bodyBytes: 1024 } });
    const response = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    expect([response.status, (await response.json()).errors[0].extensions.code]).toEqual([status, code]);
  });

  it('is alive before it is ready', async () => {
    let ready = false;
    const { url } = await start({ isReady: () => ready });
    expect([await statusOf(`${url}/healthz`), await statusOf(`${url}/readyz`)]).toEqual([200, 503]);
    ready = true;
    expect(await statusOf(`${url}/readyz`)).toBe(200);
  });

  it.each([
    ['', '/', 'gpugraph'],
    ['/', '/', 'gpugraph'],
    ['/graphql', '/graphiql', 'gpugraph · GraphiQL'],
    ['/graphiql/', '/graphiql', 'gpugraph · GraphiQL'],
  ])('sends a browser from %j under a base path to %j', async (path, page, title) => {
    const { url } = await start({ basePath: '/gpu' });
    const response = await fetch(url + path, { headers: { accept: 'text/html' } });
    expect([response.url, await response.text()]).toEqual([
      url + page,
      expect.stringContaining(`<title>${title}</title>`),
    ]);
  });

  it('serves the dashboard under a policy that allows nothing inline and no other host', async () => {
    const { url } = await start();
    const policy = (await fetch(`${url}/`)).headers.get('content-security-policy');
    const sources = policy.split('; ').flatMap((directive) => directive.split(' ').slice(1));
    expect(policy).toContain("default-src 'none'");
    expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'script'"]));
  });
});

describe("another site's page", () => {
  it('cannot come in under its own DNS name', async () => {
    const { url } = await start({ allowedHosts: ['gpu.example.com'] });
    for (const [host, allowed] of [
      ['rebound.example.com', false],
      ['GPU.example.com:8080', true],
      ['localhost:1', true],
      ['[::1]', true],
    ]) {
      expect(await statusOf(`${url}/graphiql`, { host })).toBe(allowed ? 200 : 403);
      expect((await connect(`${url}/graphql`, { host })).status).toBe(allowed ? 101 : 403);
      expect(await statusOf(`${url}/healthz`, { host })).toBe(200);
    }
  });

  it('can read answers or open a socket only if its origin is listed', async () => {
    const listed = 'https://dashboard.example.com';
    for (const corsOrigins of [[], [listed]]) {
      const { url } = await start({ corsOrigins });
      for (const origin of [listed, 'https://other.example.com', 'http://127.0.0.1:1', 'null']) {
        const allowed = corsOrigins.includes(origin);
        const preflight = await fetch(`${url}/graphql`, {
          method: 'OPTIONS',
          headers: { origin, 'access-control-request-method': 'POST' },
        });
        expect(preflight.headers.get('access-control-allow-origin')).toBe(allowed ? origin : null);
        expect((await connect(`${url}/graphql`, { origin })).status).toBe(allowed ? 101 : 403);
      }
      expect((await connect(`${url}/graphql`, { origin: url })).status).toBe(101);
    }
  });
});

describe('sockets', () => {
  const PODS = 'subscription ($after: WatchRevision) { podAdded(after: $after) { pod { name } } }';

  it('are limited in number and in message size, and served at one path', async () => {
    const { url } = await start({ limits: { sockets: 1, bodyBytes: 1024 } });
    expect((await connect(`${url}/elsewhere`)).status).toBe(404);
    const { socket } = await connect(`${url}/graphql`);
    expect((await connect(`${url}/graphql`)).status).toBe(503);
    socket.send('x'.repeat(1025));
    expect((await once(socket, 'close'))[0]).toBe(1009);
  });

  it('run a limited number of operations, and free a place when one is left', async () => {
    const socket = (await start({ limits: { operationsPerSocket: 1 } })).socket();
    const stream = await socket.subscribe(PODS);
    expect(await socket.request('{ __typename }')).toMatchObject({
      errors: [{ extensions: { code: 'LIMIT_EXCEEDED' } }],
    });
    stream.unsubscribe();
    await expect.poll(() => socket.request('{ __typename }')).toEqual({ data: { __typename: 'Query' } });
  });

  it('are limited in their subscriptions together, and in the size of what each has running', async () => {
    const gateway = await start({ limits: { subscriptions: 1, bodyBytes: 1024 } });
    const [first, second] = [gateway.socket(), gateway.socket()];
    const stream = await first.subscribe(PODS + ' '.repeat(600));
    expect((await first.request(`{ __typename }${' '.repeat(600)}`)).errors[0].message).toContain('limits.bodyBytes');
    expect((await second.subscribe(PODS)).error[0].message).toContain('limits.subscriptions');
    stream.unsubscribe();
    await expect.poll(async () => (await second.subscribe(PODS)).error).toBeUndefined();
  });

  it('count a subscription from the time that it is asked for, however long it takes to open', async () => {
    const gateway = await start({ limits: { subscriptions: 1 } });
    const { pipeline } = gateway.graph;
    const subscribe = pipeline.subscribe.bind(pipeline);
    let open;
    const opening = new Promise((resolve) => (open = resolve));
    pipeline.subscribe = (...args) => opening.then(() => subscribe(...args));
    const [socket, query] = [gateway.socket(), 'subscription { liveNodes { reset } }'];
    const [first, second] = [await socket.subscribe(query), await socket.subscribe(query)];
    open();
    await expect.poll(() => first.events).toEqual([{ reset: true }]);
    expect(second).toMatchObject({ results: [], error: [{ extensions: { code: 'LIMIT_EXCEEDED' } }] });
  });

  it("are not what an offer of HTTP/2 asks for, as Java's client and curl --http2 make one", async () => {
    const { url } = await start();
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    onTestFinished(() => agent.destroy());
    const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'content-type': 'application/json' };
    for (const reused of [false, true]) {
      const asked = request(`${url}/graphql`, { method: 'POST', headers, agent }).end('{"query":"{ __typename }"}');
      const [response] = await once(asked, 'response');
      expect([await text(response), asked.reusedSocket]).toEqual(['{"data":{"__typename":"Query"}}\n', reused]);
    }
    expect(await statusOf(`${url}/healthz`, headers)).toBe(200);
  });

  it('put a deep request, and a long id that is used twice, down to the client', async () => {
    const { socket } = await connect(`${(await start()).url}/graphql`);
    const answerTo = async (message) => (socket.send(message), JSON.parse((await once(socket, 'message'))[0]));
    await answerTo('{"type":"connection_init"}');
    const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
    const query = 'subscription ($v: PodFilter!) { podAdded(filter: $v) { type } }';
    expect(
      await answerTo(`{"id":"a","type":"subscribe","payload":{"query":"${query}","variables":{"v":${deep}}}}`),
    ).toMatchObject({ type: 'error', payload: [{ extensions: { code: 'BAD_USER_INPUT' } }] });
    for (let i = 0; i < 2; i++)
      socket.send(JSON.stringify({ id: '😀'.repeat(250), type: 'subscribe', payload: { query: PODS } }));
    expect((await once(socket, 'close'))[0]).toBe(4409);
  });

  it('end a stream with a coded error, and go on serving the others', async () => {
    const gateway = await start();
    const socket = gateway.socket();
    const [good, expired] = [await socket.subscribe(PODS), await socket.subscribe(PODS, { after: 'other.1' })];
    await gateway.graph.put(waitingPod('p'));
    await expect.poll(() => good.events).toEqual([{ pod: { name: 'p' } }]);
    expect(expired).toMatchObject({ results: [], error: [{ extensions: { code: 'REVISION_EXPIRED' } }] });
  });
});

describe('a query that is kept fresh', () => {
  const COUNT = '{ pods { totalCount } }';

  it('is answered at once, and again only when the answer differs', async () => {
    const { graph, socket } = await start();
    const stream = await socket().subscribe(COUNT, {}, { refreshMs: 250 });
    const other = await socket().subscribe('{ revision }', {}, { refreshMs: 250 });
    await graph.put(gpuNode('m', ['a']));
    await expect.poll(() => other.events.length).toBe(2);
    await graph.put(waitingPod('p'));
    await expect.poll(() => stream.events).toEqual([{ totalCount: 0 }, { totalCount: 1 }]);
    expect(stream.complete).toBe(false);
  });

  it('counts as a subscription until it is left', async () => {
    const { socket } = await start({ limits: { subscriptions: 1 } });
    const client = socket();
    const first = await client.subscribe(COUNT, {}, { refreshMs: 60_000 });
    const refused = await client.subscribe(COUNT, {}, { refreshMs: 60_000 });
    expect(refused.error).toMatchObject([{ extensions: { code: 'LIMIT_EXCEEDED' } }]);
    first.unsubscribe();
    const second = await client.subscribe(COUNT, {}, { refreshMs: 60_000 });
    await expect.poll(() => second.events).toEqual([{ totalCount: 0 }]);
  });

  it('ends after an answer that has no data', async () => {
    const stream = await (
      await start()
    )
      .socket()
      .subscribe('query ($n: Int!) { pods(first: $n) { totalCount } }', {}, { refreshMs: 250 });
    await expect.poll(() => stream.complete).toBe(true);
    expect(stream.results).toMatchObject([{ errors: [{ extensions: { code: 'BAD_USER_INPUT' } }] }]);
  });

  it.each([
    [COUNT, 10],
    [COUNT, '3000'],
    ['mutation { nodeCordon(name: "n") { __typename } }', 3000],
    ['subscription { podAdded { type } }', 3000],
  ])('cannot be %s every %j ms', async (query, refreshMs) => {
    const stream = await (await start()).socket().subscribe(query, {}, { refreshMs });
    expect(stream.error).toMatchObject([{ message: '"refreshMs" is for queries, and must be from 250 to 3600000.' }]);
  });
});

it('puts deep variables in a POST down to the client', async () => {
  const { url } = await start();
  const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
  const body = `{"query":"query ($n: Int!) { pods(first: $n) { totalCount } }","variables":{"n":${deep}}}`;
  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  expect(response.status).toBe(400);
});

it('refuses a request of too many values before it parses it, on both transports', async () => {
  const { request, socket } = await start();
  const query = 'query ($names: [String!]) { clusterNodes(filter: { names: $names }) { totalCount } }';
  const naming = (count) => ({ names: Array.from({ length: count }, () => 'n') });
  const message = 'The request has more than 65536 values (limits.bodyBytes).';
  expect(await request(query, naming(65_000))).toEqual({ data: { clusterNodes: { totalCount: 1 } } });
  expect(await request(query, naming(66_000))).toEqual({
    errors: [{ message, extensions: { code: 'LIMIT_EXCEEDED' } }],
  });
  expect(await socket().request(query, naming(66_000))).toMatchObject({ errors: { code: 1009, reason: message } });
});

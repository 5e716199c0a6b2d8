import { once } from 'node:events';
import { createClient } from 'graphql-ws';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { nodeAt, podAt, PODS_PER_NODE } from '../../bench/fleet.js';
import { serve } from '../../support/cli.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { startSubgraph } from '../../support/servers/subgraph.js';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const metricsOf = async ({ output }) => (await fetch(/http\S+\/metrics/.exec(output.stdout)[0])).text();

it('under a 512 MiB heap, hostile operations and a reader that has stopped leave the gateway answering others', async () => {
  const input = JSON.stringify([...times(100, nodeAt), ...times(100 * PODS_PER_NODE, podAt)]);
  const gateway = await serve(['--snapshot', '-', '--metrics-port', '0'], {
    input,
    env: { NODE_OPTIONS: '--max-old-space-size=512' },
  });
  const expectAnswering = async () =>
    expect(await gateway.query('{ capacity { cards } }')).toEqual({ capacity: { cards: 800 } });

  const cyclic = `{ clusterNodes { items { ${'pods(filter: { gpuOnly: false }) { node { '.repeat(8)} name ${'} }'.repeat(8)} } } }`;
  const bomb = `{ ...F0 } ${times(30, (i) => `fragment F${i} on Query { ...F${i + 1} ...F${i + 1} }`).join(' ')} fragment F30 on Query { revision }`;
  const aliases = `{ ${times(10_000, (i) => `a${i}: pods { totalCount }`)} }`;
  for (const query of [cyclic, bomb, aliases]) {
    for (const request of [gateway.request, gateway.socket().request]) {
      expect((await request(query)).errors).toMatchObject([{ extensions: { code: 'LIMIT_EXCEEDED' } }]);
      await expectAnswering();
    }
  }

  // Each answer is about 10 MB, and none is ever read.
  const heavy = `{ ${times(10, (i) => `a${i}: pods(first: 1000, filter: { gpuOnly: false }) { items { id labels { key value } containers { id image runtimeId } } }`)} }`;
  const stopped = new WebSocket(`${gateway.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  onTestFinished(() => stopped.terminate());
  await once(
    stopped.on('error', () => {}),
    'open',
  );
  stopped.send('{"type":"connection_init"}');
  await once(stopped, 'message');
  stopped.pause();
  for (let id = 0; id < 200; id++)
    stopped.send(JSON.stringify({ type: 'subscribe', id: String(id), payload: { query: heavy } }));
  await expectAnswering();
  await expect.poll(() => metricsOf(gateway)).toContain('gpugraph_refusals_total{code="SLOW_CONSUMER"} 1');
  await expectAnswering();
  expect(await metricsOf(gateway)).toContain('gpugraph_refusals_total{code="LIMIT_EXCEEDED"} 6');
}, 180_000);

it('metrics are on their own port, and count subscribers, events and operations', async () => {
  const gateway = await serve(['--demo', '--metrics-port', '0']);
  const stream = await gateway.socket().subscribe('subscription { podChanged { type } }');
  await expect.poll(() => stream.events.length).toBeGreaterThan(0);
  await gateway.query('{ revision }');
  const metrics = await metricsOf(gateway);
  for (const line of [
    /^gpugraph_subscribers 1$/m,
    /^gpugraph_sockets 1$/m,
    /^gpugraph_event_lag_seconds_count [1-9]/m,
    /^gpugraph_operation_duration_seconds_count{transport="http"} 1$/m,
    /^gpugraph_cluster_state{cluster="demo",gpu_cluster="demo",state="LIVE"} 1$/m,
    /^gpugraph_watch_age_seconds{cluster="demo",gpu_cluster="demo",resource="pods"} \d/m,
    /^gpugraph_problems{cluster="demo",gpu_cluster="demo",kind="Pod"} 0$/m,
  ]) {
    expect(metrics).toMatch(line);
  }
  expect((await fetch(`${gateway.url}/metrics`)).status).toBe(404);
  stream.unsubscribe();
  await expect.poll(() => metricsOf(gateway)).toMatch(/^gpugraph_subscribers 0$/m);
});

it('on SIGTERM it fails readiness, finishes requests on both transports, and a stock client moves to the next gateway', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  let waiting = 0;
  const slow = await startSubgraph('slow', 'type Query { slow: String }', { Query: { slow: () => (waiting++, held) } });
  const config = scratchFolder().write(
    'config',
    `shutdownDelayMs: 1000\nsubgraphs: { slow: { url: "${slow.url}", timeoutMs: 60000 } }`,
  );
  const [first, second] = [await serve(['--demo', '--config', config]), await serve(['--demo'])];

  const urls = [first, second].map(({ url }) => `${url.replace('http', 'ws')}/graphql`);
  const client = createClient({ url: () => urls.shift(), webSocketImpl: WebSocket, retryWait: async () => {} });
  onTestFinished(() => client.dispose());
  const openings = [];
  const sink = {
    next: ({ data }) => data.liveNodes.reset && openings.push(data),
    error: expect.unreachable,
    complete() {},
  };
  client.subscribe({ query: 'subscription { liveNodes { reset } }' }, sink);
  const answers = Promise.all([first.request('{ slow }'), first.socket().request('{ slow }')]);
  await expect.poll(() => [waiting, openings.length]).toEqual([2, 1]);

  const exited = first.stop('SIGTERM');
  const readiness = () =>
    fetch(`${first.url}/readyz`).then(
      ({ status }) => status,
      () => 'closed',
    );
  await expect.poll(readiness).toBe(503);
  await expect.poll(readiness).toBe('closed');
  release('done');
  expect(await answers).toEqual([{ data: { slow: 'done' } }, { data: { slow: 'done' } }]);
  expect((await exited).code).toBe(0);
  await expect.poll(() => openings).toHaveLength(2);
});

it('past its capacity it refuses with a time to retry on both transports, answers probes, and recovers', async () => {
  const input = JSON.stringify([...times(100, nodeAt), ...times(100 * PODS_PER_NODE, podAt)]);
  const gateway = await serve(['--snapshot', '-', '--metrics-port', '0'], { input });
  const post = (query, variables) =>
    fetch(`${gateway.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
    });
  // Each takes several turns, and no two are alike.
  const heavy = `query ($first: Int!) { ${times(3, (i) => `a${i}: holdings(by: [WORKLOAD, NODE], first: $first, filter: { gpuOnly: false, selector: "!k${i}" }) { __typename }`)} }`;
  await post(heavy, { first: 0 });
  const admitted = gateway.socket();
  await admitted.subscribe('subscription { liveClusters { name } }');

  const flood = Promise.all(
    times(300, async (i) => {
      const response = await post(heavy, { first: i + 1 });
      return { status: response.status, retryAfter: response.headers.get('retry-after'), ...(await response.json()) };
    }),
  );
  const busy = expect.stringMatching(/^The gateway is busy. Try again in [3-6] s.$/);
  await expect
    .poll(() => gateway.socket().request('{ revision }'))
    .toMatchObject({ errors: { code: 1013, reason: busy } });
  expect((await fetch(`${gateway.url}/healthz`)).status).toBe(200);

  const refused = (await flood).filter(({ status }) => status !== 200);
  expect(refused.length).toBeGreaterThan(0);
  for (const { status, retryAfter, errors } of refused) {
    expect([status, errors]).toMatchObject([503, [{ message: busy, extensions: { code: 'OVERLOADED' } }]]);
    expect(Number(retryAfter)).toBe(Math.ceil(errors[0].extensions.retryAfterMs / 1000));
  }
  for (const client of [admitted, gateway.socket(), gateway])
    expect(await client.request('{ capacity { cards } }')).toEqual({ data: { capacity: { cards: 800 } } });
  expect(await metricsOf(gateway)).toMatch(/^gpugraph_refusals_total{code="OVERLOADED"} [1-9]/m);
}, 180_000);

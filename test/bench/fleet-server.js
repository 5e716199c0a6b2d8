// Plays an API server on loopback, as a child process. Pages and events are made beforehand, so it costs little to run.
// Each client has a path prefix of its own, by which it can be sent events while the others stay idle.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { generatedFleet, times } from './fleet.js';
import { answerCalls } from './ipc.js';
import { tracedFleet } from './trace.js';

const PAGE_SIZE = 500;
/** The stock client gives up on a watch after 30 s. */
const STOCK_WATCH_SECONDS = 15;
/** Every token is good, and may do anything. */
const REVIEW = JSON.stringify({ status: { authenticated: true, user: { username: 'bench' }, allowed: true } });
const CHURNING_PODS = 7_500;
const { nodes, trace } = JSON.parse(process.argv[2]);
const fleet = trace ? tracedFleet(trace) : generatedFleet(nodes);

const pagesOf = (count, objectAt) =>
  times(Math.ceil(count / PAGE_SIZE), (page) =>
    Buffer.from(
      times(Math.min(PAGE_SIZE, count - page * PAGE_SIZE), (i) =>
        JSON.stringify(objectAt(page * PAGE_SIZE + i)),
      ).join(),
    ),
  );
const pages = { nodes: pagesOf(fleet.nodes, fleet.nodeAt), pods: pagesOf(fleet.pods, fleet.podAt) };

let version = 1;
const line = (type, object) => `${JSON.stringify({ type, object })}\n`;
function changed(index, change) {
  const pod = fleet.podAt(index);
  change(pod);
  pod.metadata.resourceVersion = String(++version);
  return line('MODIFIED', pod);
}
const labelled = (index, stamp) => changed(index, ({ metadata }) => (metadata.labels.stamp = stamp));

// Each pod crashes, restarts, is deleted and comes back as it was, so the same events can be played again. A prime
// stride spreads them over the whole fleet.
const churning = [...new Set(times(Math.min(CHURNING_PODS, fleet.pods), (i) => (i * 7919) % fleet.pods))];
const churn = [
  (index) => changed(index, ({ status }) => (status.containerStatuses[0].ready = false)),
  (index) => changed(index, ({ status }) => (status.containerStatuses[0].restartCount = 1)),
  (index) => line('DELETED', fleet.podAt(index)),
  (index) => line('ADDED', fleet.podAt(index)),
].map((eventOf) => Buffer.from(churning.map(eventOf).join('')));

/** By client, its open watch of pods. One that is being written to is not ended. */
const watches = new Map();
const opened = new EventEmitter();

function list(response, plural, searchParams) {
  const [all, at] = [pages[plural], Number(searchParams.get('continue'))];
  const chosen = searchParams.has('limit') ? [all[at]] : all;
  const metadata = { resourceVersion: '1', continue: at + chosen.length < all.length ? String(at + 1) : '' };
  response.write(`{"metadata":${JSON.stringify(metadata)},"items":[`);
  for (const [i, page] of chosen.entries()) {
    if (i > 0) response.write(',');
    response.write(page);
  }
  response.end(']}');
}

function watch(response, client, plural, seconds) {
  const entry = { response, busy: false };
  response.flushHeaders();
  const endsAt = Date.now() + seconds * 1000;
  const timer = setInterval(() => entry.busy || Date.now() < endsAt || response.end(), 250);
  response.once('close', () => clearInterval(timer));
  if (plural !== 'pods') return;
  watches.set(client, entry);
  opened.emit(client);
}

async function writingTo(client, write) {
  const { response } = watches.get(client) ?? {};
  if (!response || response.writableEnded || response.destroyed) await once(opened, client);
  const entry = watches.get(client);
  entry.busy = true;
  await write((text) => new Promise((resolve) => entry.response.write(text, resolve)));
  entry.busy = false;
}

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  const [, client, plural] = /^\/([\w-]+)\/api\/v1\/(nodes|pods)$/.exec(pathname) ?? [];
  response.setHeader('content-type', 'application/json');
  if (pathname.endsWith('reviews')) request.resume().once('end', () => response.writeHead(201).end(REVIEW));
  else if (!plural || searchParams.has('labelSelector')) response.writeHead(404).end('{}');
  else if (searchParams.has('watch'))
    watch(response, client, plural, Number(searchParams.get('timeoutSeconds') ?? STOCK_WATCH_SECONDS));
  else list(response, plural, searchParams);
}).listen(0, '127.0.0.1');
await once(server, 'listening');

const markerIndex = times(Math.min(fleet.pods, 100), (i) => i).find(
  (i) => fleet.podAt(i).metadata.annotations['hami.io/vgpu-node'],
);

answerCalls({
  describe: () => ({
    url: `http://127.0.0.1:${server.address().port}`,
    nodes: fleet.nodes,
    pods: fleet.pods,
    cards: fleet.cards,
    podBytes: pages.pods.reduce((sum, page) => sum + page.length, 0) / fleet.pods,
    churnEvents: churning.length * churn.length + 1,
    markerUid: fleet.podAt(markerIndex).metadata.uid,
  }),
  /** The last event puts `stamp` on the marker pod. */
  churn: (client, stamp) =>
    writingTo(client, async (write) => {
      for (const events of churn) await write(events);
      await write(labelled(markerIndex, stamp));
    }),
  /** In one write, an event for each stamp. */
  stamp: (client, stamps) =>
    writingTo(client, (write) => write(stamps.map((stamp) => labelled(markerIndex, stamp)).join(''))),
  /** Each event is stamped with the machine's monotonic clock, in microseconds. */
  trickle: (client, count, perSecond) =>
    writingTo(client, async (write) => {
      for (let [sent, start] = [0, performance.now()]; sent < count; await delay(1)) {
        const due = Math.min(count, ((performance.now() - start) * perSecond) / 1000);
        for (; sent < due; sent++) void write(labelled(markerIndex, String(process.hrtime.bigint() / 1000n)));
      }
    }),
  /** Leaves the churning pods as the list does not have them, so that a relist has work to do. */
  crash: (client, stamp) =>
    writingTo(client, (write) => write(churn[0]).then(() => write(labelled(markerIndex, stamp)))),
  /** Resolves once the client has listed again, and watches. */
  async expire(client) {
    await writingTo(client, (write) =>
      write(line('ERROR', { kind: 'Status', code: 410, reason: 'Expired', message: 'too old' })),
    );
    await once(opened, client);
  },
});

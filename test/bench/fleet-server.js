// Plays an API server on loopback, as a child process. Pages and events are made beforehand, so it costs little to run.
// Each client has a path prefix of its own, by which it can be sent events while the others stay idle.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { busyFleet } from './busy-fleet.js';
import { times } from './fleet.js';
import { answerCalls } from './ipc.js';
import { withJobs } from './job-fleet.js';
import { SteadyChurn } from './steady-churn.js';
import { tracedFleet } from './trace.js';

const PAGE_SIZE = 500;
/** The stock client gives up on a watch after 30 s. */
const STOCK_WATCH_SECONDS = 15;
const BRIEF_WATCH_SECONDS = 5;
const CHURNING_PODS = 7_500;
/** Under steady churn, a kind that has `changeAt` changes once for so many changes of pods. */
const POD_CHANGES_PER_OTHER = 20;
const { trace, ...shape } = JSON.parse(process.argv[2]);
const fleet = trace ? tracedFleet(trace) : withJobs(busyFleet(shape), shape);
const others = fleet.others ?? {};

const pagesOf = (count, objectAt) =>
  times(Math.ceil(count / PAGE_SIZE), (page) =>
    Buffer.from(
      times(Math.min(PAGE_SIZE, count - page * PAGE_SIZE), (i) =>
        JSON.stringify(objectAt(page * PAGE_SIZE + i)),
      ).join(),
    ),
  );
const pages = { nodes: pagesOf(fleet.nodes, fleet.nodeAt), pods: pagesOf(fleet.pods, fleet.podAt) };
for (const [plural, { count, objectAt }] of Object.entries(others)) pages[plural] = pagesOf(count, objectAt);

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
const placed = fleet.placed ?? fleet.pods;
const churning = [...new Set(times(Math.min(CHURNING_PODS, placed), (i) => (i * 7919) % placed))];
const churn = [
  (index) => changed(index, ({ status }) => (status.containerStatuses[0].ready = false)),
  (index) => changed(index, ({ status }) => (status.containerStatuses[0].restartCount = 1)),
  (index) => line('DELETED', fleet.podAt(index)),
  (index) => line('ADDED', fleet.podAt(index)),
].map((eventOf) => Buffer.from(churning.map(eventOf).join('')));

/** The watches of pods. One that is being written to is not ended. */
const watches = new Set();
const opened = new EventEmitter();
/** By client, its steady churn. */
const churns = new Map();
/** By client without one, the version of the last pod that it was sent. */
const sentVersions = new Map();

/** Every token is a user of that name. `tenant-N` may list nodes and the pods of `team-N`, and others may do anything. */
function review({ token, user, resourceAttributes: asked }) {
  if (token !== undefined) return { authenticated: true, user: { username: token } };
  const [, team] = /^tenant-(\d+)$/.exec(user) ?? [];
  const isTheirs = asked.resource === 'nodes' || (asked.resource === 'pods' && asked.namespace === `team-${team}`);
  return { allowed: team === undefined || (asked.verb === 'list' && isTheirs) };
}

/** A list that is asked for only to learn the present version. Nodes never change. */
function tellVersion(response, client, plural) {
  const present = plural === 'pods' ? (churns.get(client)?.version ?? sentVersions.get(client)) : undefined;
  response.end(JSON.stringify({ metadata: { resourceVersion: String(present ?? 1) }, items: [] }));
}

const watchesOf = (client) => [...watches].filter((it) => it.client === client && !it.response.writableEnded);

/** The gateway may open a brief watch beside this one, to check on it. */
const mainWatchOf = (client) => watchesOf(client).findLast(({ isBrief }) => !isBrief);

/** Sends a client's watches the steady changes that they have not had. */
function catchUp(client) {
  const steady = churns.get(client);
  for (const entry of watchesOf(client)) {
    const lines = times(Math.max(0, steady.version - entry.version), () => steady.lineAt(++entry.version));
    if (lines.length > 0) entry.response.write(lines.join(''));
  }
}

function list(response, plural, searchParams) {
  if (searchParams.has('fieldSelector')) return void response.end('{"metadata":{"resourceVersion":"1"},"items":[]}');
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

/** These events all have the list's version, so a watch that resumes has missed none that it could ask for. */
function keepChanging(response, client, { changeAt }) {
  const due = () => Math.floor((churns.get(client)?.version ?? 0) / POD_CHANGES_PER_OTHER);
  let sent = due();
  const timer = setInterval(() => {
    while (sent < due() && !response.writableEnded) response.write(line('MODIFIED', changeAt(sent++)));
  }, 50);
  response.once('close', () => clearInterval(timer));
}

function watch(response, client, plural, searchParams) {
  const seconds = Number(searchParams.get('timeoutSeconds') ?? STOCK_WATCH_SECONDS);
  const version = Math.max(1, Number(searchParams.get('resourceVersion')));
  const entry = { client, response, version, isBrief: seconds <= BRIEF_WATCH_SECONDS, busy: false };
  response.flushHeaders();
  const endsAt = Date.now() + seconds * 1000;
  const timer = setInterval(() => entry.busy || Date.now() < endsAt || response.end(), 250);
  response.once('close', () => {
    clearInterval(timer);
    watches.delete(entry);
  });
  if (others[plural]?.changeAt && !entry.isBrief) keepChanging(response, client, others[plural]);
  if (plural !== 'pods') return;
  watches.add(entry);
  if (entry.isBrief) return;
  sentVersions.set(client, version);
  opened.emit(client);
}

async function writingTo(client, write) {
  if (!mainWatchOf(client)) await once(opened, client);
  const entry = mainWatchOf(client);
  entry.busy = true;
  await write((text) => {
    // Events that were made beforehand have old versions, which must not look like a lag.
    sentVersions.set(client, typeof text === 'string' ? version : 1);
    return new Promise((resolve) => entry.response.write(text, resolve));
  });
  entry.busy = false;
}

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  const [, client, apiVersion, namespace, named] =
    /^\/([\w-]+)\/(?:api|apis(?=\/.+\/v))\/((?:[^/]+\/)??v\w+)(\/namespaces\/[^/]+)?(?:\/(\w+))?$/.exec(pathname) ?? [];
  const served = Object.keys(pages).filter((it) => (others[it]?.apiVersion ?? 'v1') === apiVersion);
  const plural = served.find((it) => it === named);
  const asksVersion = searchParams.get('limit') === '1' || searchParams.has('fieldSelector');
  response.setHeader('content-type', 'application/json');
  if (pathname.endsWith('reviews'))
    json(request).then(
      ({ spec }) => response.writeHead(201).end(JSON.stringify({ status: review(spec) })),
      () => response.destroy(),
    );
  else if (!named && !namespace && served.length > 0)
    response.end(JSON.stringify({ resources: served.map((name) => ({ name })) }));
  else if (plural && asksVersion && !searchParams.has('watch')) tellVersion(response, client, plural);
  else if (!plural || namespace || searchParams.has('labelSelector')) response.writeHead(404).end('{}');
  else if (searchParams.has('watch')) watch(response, client, plural, searchParams);
  else list(response, plural, searchParams);
}).listen(0, '127.0.0.1');
// As kube-apiserver does. Node's 5 s would reset a busy client's next request.
server.keepAliveTimeout = 90_000;
await once(server, 'listening');

const markerIndex = times(Math.min(fleet.pods, 100), (i) => i).find(
  fleet.holdsCard ?? ((i) => fleet.podAt(i).metadata.annotations['hami.io/vgpu-node']),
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
  /** Goes on until `stopChurn`. A watch resumes from any version, and a list stays that of version 1. */
  startChurn: (client, perSecond) => void churns.set(client, new SteadyChurn(fleet, perSecond, () => catchUp(client))),
  stampAfter: (client, stamp) => churns.get(client).stampAfter(stamp),
  stopChurn(client) {
    churns.get(client).stop();
    churns.delete(client);
  },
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

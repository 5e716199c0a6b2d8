// One played tab: a socket that connects, pings, asks and retries as src/web/dashboard/gateway does.
import { WebSocket } from 'ws';
import { DOCUMENTS } from './documents.js';
import { openPage } from './pages.js';

const PING_EVERY_MS = 5_000;
const MAX_SILENCE_MS = 10_000;
const [FIRST_RETRY_MS, MAX_RETRY_MS] = [250, 5_000];
const RESUBSCRIBE_MS = 2_000;
/** A map opens new views all the time. A tab that has loaded once stays so while they take less than this. */
const RELOAD_MS = 2_000;
const [FORBIDDEN, TRY_AGAIN_LATER] = [4403, 1013];

/** The overview's counts, in the current and the released dashboard. They change with every pod. */
const COUNTS = ['Demand', 'PodCounts'];

/** Ids have one length, and those of event streams one initial, so that an event is known without being parsed. */
const ID_DIGITS = 6;
const [ID_START, ID_END] = ['{"id":"'.length, '{"id":"e'.length + ID_DIGITS];
const EVENT_INITIAL = 'e'.charCodeAt(0);
const DATA_FOLLOWS = Buffer.from('","type":"next","payload":{"data":{');
const [ERRORS, STALE] = ['"errors":', '"staleClusters":["'].map((text) => Buffer.from(text));

function carriesData(message) {
  for (let i = 0; i < DATA_FOLLOWS.length; i++) if (message[ID_END + i] !== DATA_FOLLOWS[i]) return false;
  return true;
}

export class Tab {
  #options;
  #socket = null;
  #timers = new Set();
  /** By id, the operations that have been sent and have not ended. */
  #running = new Map();
  /** The operations whose first data the page still lacks. */
  #awaited = new Set();
  #sent = 0;
  #pings = 0;
  #isAdmitted = false;
  #hasHeard = false;
  #openedAt = 0;
  #arrivedAt = performance.now();
  #retryMs = FIRST_RETRY_MS;

  /** `dashboard` is "current" or "released", `tally` gives the present phase's, and `onSend` hears of each operation. */
  constructor(options) {
    this.#options = options;
    this.isReleased = options.dashboard === 'released';
    this.#connect();
  }

  get isLoaded() {
    const since = this.#arrivedAt === null ? performance.now() - RELOAD_MS : Infinity;
    return this.#isAdmitted && [...this.#awaited].every(({ keptAt }) => keptAt > since);
  }

  // Each of these four returns the way to stop it. Without `onData`, a result is not parsed unless it has errors.

  /** A query that the gateway is asked to keep fresh, or that the released dashboard polls. */
  query(name, variables, againMs, onData) {
    const extensions = this.isReleased ? undefined : { refreshMs: againMs };
    return this.#keep({ name, variables, extensions, againMs, onData });
  }

  poll(name, variables, againMs, onData) {
    return this.#keep({ name, variables, againMs, onData });
  }

  live(name, variables, onData) {
    return this.#keep({ name, variables, againMs: RESUBSCRIBE_MS, onData });
  }

  events(name, variables) {
    return this.#keep({ name, variables, againMs: RESUBSCRIBE_MS, isEvents: true });
  }

  /** The timer ends with the socket. */
  after(ms, run) {
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      run();
    }, ms);
    this.#timers.add(timer);
  }

  close() {
    for (const timer of this.#timers) clearTimeout(timer);
    for (const each of [this.#timers, this.#running, this.#awaited]) each.clear();
    this.#isAdmitted = false;
    this.#socket.removeAllListeners('message').removeAllListeners('close').terminate();
  }

  #connect() {
    const { url, view } = this.#options;
    const endpoint = `${url.replace(/^http/, 'ws')}/graphql`;
    this.#openedAt = performance.now();
    this.#socket = new WebSocket(endpoint, 'graphql-transport-ws', { skipUTF8Validation: true })
      .on('open', () => this.#send({ type: 'connection_init', payload: { authorization: `Bearer ${view.token}` } }))
      .on('message', (message) => this.#receive(message))
      // The socket then closes, and that is counted.
      .on('error', () => {})
      .on('close', (code, reason) => this.#lose(code, reason.toString()));
    this.#expectAnswer();
  }

  #send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  #expectAnswer() {
    this.#hasHeard = false;
    const pings = ++this.#pings;
    this.after(MAX_SILENCE_MS, () => this.#hasHeard || pings !== this.#pings || this.#lose('by silence', ''));
  }

  #pingLater() {
    this.after(PING_EVERY_MS, () => {
      this.#send({ type: 'ping' });
      this.#expectAnswer();
    });
  }

  #lose(code, reason) {
    const wasAdmitted = this.#isAdmitted;
    this.close();
    this.#count(`socket closed ${code}`);
    if (code === TRY_AGAIN_LATER && !wasAdmitted)
      this.#options.tally().refusalTimes.push(performance.now() - this.#openedAt);
    if (code === FORBIDDEN) return wasAdmitted && this.#connect();
    const [, seconds = 0] = (!this.isReleased && /Try again in (\d+) s/.exec(reason)) || [];
    this.after(seconds * 1000 + this.#retryMs * (0.5 + Math.random() / 2), () => this.#connect());
    this.#retryMs = Math.min(this.#retryMs * 2, MAX_RETRY_MS);
  }

  #count(fault) {
    const { faults } = this.#options.tally();
    faults[fault] = (faults[fault] ?? 0) + 1;
  }

  #keep(operation) {
    operation.keptAt = performance.now();
    if (!operation.isEvents) this.#awaited.add(operation);
    this.#start(operation);
    return () => {
      operation.isStopped = true;
      this.#awaited.delete(operation);
      this.#cancel(operation);
    };
  }

  #start(operation) {
    if (operation.isStopped) return;
    const { name, variables, extensions, isEvents } = operation;
    const id = (isEvents ? 'e' : 'q') + String(++this.#sent).padStart(ID_DIGITS, '0');
    const payload = { query: DOCUMENTS[this.#options.dashboard][name], variables, extensions };
    Object.assign(operation, { id, sentAt: performance.now() });
    this.#running.set(id, operation);
    this.#options.onSend?.(payload);
    this.#send({ id, type: 'subscribe', payload });
  }

  #cancel({ id }) {
    if (this.#running.delete(id)) this.#send({ id, type: 'complete' });
  }

  #receive(message) {
    const tally = this.#options.tally();
    tally.messages++;
    tally.bytes += message.length;
    this.#hasHeard = true;
    const hasData = carriesData(message);
    if (hasData && message[ID_START] === EVENT_INITIAL) return;
    if (message.includes(STALE)) tally.staleAnswers++;
    if (hasData && !message.includes(ERRORS)) {
      const operation = this.#running.get(message.toString('latin1', ID_START, ID_END));
      if (operation) this.#take(operation, operation.onData ? JSON.parse(message).payload : { data: {} });
    } else {
      this.#handle(JSON.parse(message));
    }
  }

  #handle({ id, type, payload }) {
    const operation = this.#running.get(id);
    if (type === 'connection_ack') {
      [this.#isAdmitted, this.#retryMs] = [true, FIRST_RETRY_MS];
      openPage(this, this.#options.view);
    }
    if (type === 'connection_ack' || type === 'pong') this.#pingLater();
    if (type === 'ping') this.#send({ type: 'pong' });
    if (!operation) return;
    if (type !== 'next') this.#running.delete(id);
    if (type !== 'complete') this.#take(operation, type === 'next' ? payload : { errors: payload });
    if (type !== 'next') this.after(operation.retryAfterMs ?? operation.againMs, () => this.#start(operation));
  }

  #take(operation, { data, errors = [] }) {
    const [tally, now] = [this.#options.tally(), performance.now()];
    const { code, retryAfterMs } = errors[0]?.extensions ?? {};
    if (errors.length > 0) this.#count(code === 'OVERLOADED' ? code : `${code} in ${operation.name}`);
    if (operation.sentAt !== null && !operation.isEvents)
      (code === 'OVERLOADED' ? tally.refusalTimes : tally.answerTimes).push(now - operation.sentAt);
    operation.sentAt = null;
    operation.retryAfterMs = data || this.isReleased ? undefined : retryAfterMs;
    if (!data) return;
    if (COUNTS.includes(operation.name) && !operation.variables.namespaces && operation.answeredAt)
      tally.refreshGaps.push(now - operation.answeredAt);
    operation.answeredAt = now;
    operation.onData?.(data);
    this.#awaited.delete(operation);
    if (this.isLoaded && this.#arrivedAt !== null) {
      tally.loadTimes.push(now - this.#arrivedAt);
      this.#arrivedAt = null;
    }
  }
}

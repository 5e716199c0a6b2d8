import {
  ask,
  comeBack,
  dropKey,
  ensureKey,
  leaveFor,
  SHARED_NAME,
  storedKey,
  type Answer,
  type Page,
} from './gateway.js';

export interface Standing {
  /** It is `unknown` until the gateway has said, and while it cannot. */
  readonly phase: 'unknown' | 'admitted' | 'refused';
  /** One that was pasted or borrowed. Without one, the cookie says who calls. */
  readonly token: string;
  /** Null where the gateway checks nobody. */
  readonly user: string | null;
  /** Why the caller was refused, or why the last check came to nothing. */
  readonly notice: string;
  readonly signOnUrl: string | null;
}

const TOKEN_CHECK_MS = 60_000;
const RETRY_MS = 3_000;
const MIN_RENEWAL_MS = 100;

/** Who this tab is signed in as. It keeps the cookie renewed and follows the other tabs, for as long as the page lasts. */
export class SignIn {
  private standing: Standing = { phase: 'unknown', token: '', user: null, notice: '', signOnUrl: null };
  private readonly listeners = new Set<() => void>();
  private readonly sockets = new Set<WebSocket>();
  private readonly tabs = new BroadcastChannel(SHARED_NAME);
  private ticket: string | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Only the answer to the latest question counts. */
  private asked = 0;
  private doubtedAt = -Infinity;

  /** Restores the URL's fragment after a visit to the issuer, so it comes before anything that reads it. */
  constructor(private readonly page: Page) {
    if (comeBack()) this.tabs.postMessage('in');
    this.tabs.onmessage = ({ data }) => (data === 'out' ? this.forget() : void this.check());
    // Timers stand still while a machine sleeps.
    document.addEventListener('visibilitychange', () => {
      if (!document.hidden && this.standing.user !== null) void this.check();
    });
  }

  readonly current = (): Standing => this.standing;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Starts afresh with a token, or with the cookie if it is empty. */
  enter(token: string): void {
    this.update({ phase: 'unknown', token, user: null, notice: '' });
    void this.check();
  }

  /** Sends the browser to the issuer. */
  async signOn(): Promise<void> {
    const { signOnUrl } = this.standing;
    if (signOnUrl !== null && new URL(signOnUrl).origin !== location.origin) {
      location.assign(signOnUrl + this.page + location.hash);
      return;
    }
    const noStorage: Answer = { refusal: 'Signing in needs this site to be allowed storage.' };
    const answer = ensureKey() ? await ask('sign-in', this.page) : noStorage;
    if (answer.location) leaveFor(answer.location);
    else this.update({ notice: answer.refusal ?? '' });
  }

  /** In every tab, and at the issuer if it can. */
  async signOut(): Promise<void> {
    // A browser that has only ever been given a pasted token has no key, and no session to end.
    const hasSession = this.standing.signOnUrl !== null && storedKey() !== null;
    const answering = hasSession ? ask('sign-out', this.page) : null;
    // The key goes at once, so that nothing is renewed even if the gateway never hears of this.
    dropKey();
    this.tabs.postMessage('out');
    this.forget();
    const answer = await answering;
    if (answer?.location) location.assign(answer.location);
    else if (answer?.refusal) this.update({ notice: `${answer.refusal} You may still be signed in at the issuer.` });
  }

  /** Keeps a socket that has just been admitted open from one lease to the next. */
  readonly keepOpen = (opened: unknown): void => {
    const socket = opened as WebSocket;
    this.sockets.add(socket);
    socket.addEventListener('close', () => this.sockets.delete(socket));
    this.sendTicket(socket);
  };

  /** For a page whose socket was refused. If the gateway goes on admitting the page but not its socket, `reason` is shown. */
  doubt(reason: string): void {
    const isRepeated = Date.now() - this.doubtedAt < 3 * RETRY_MS;
    this.doubtedAt = Date.now();
    this.update({ phase: 'unknown', notice: isRepeated ? reason : '' });
    this.checkIn(isRepeated ? RETRY_MS : 0);
  }

  async check(): Promise<void> {
    clearTimeout(this.timer);
    const asked = ++this.asked;
    const answer = await ask('session', this.page, this.standing.token);
    const { admitted, user = null, refusal: notice = '', signOnUrl = this.standing.signOnUrl } = answer;
    // The issuer has to be asked again, and this answer has taken the cookie away, so no later one would say so.
    if (answer.location) leaveFor(answer.location);
    if (answer.location || asked !== this.asked) return;
    if (admitted === undefined) {
      this.update({ notice, signOnUrl });
      this.checkIn(RETRY_MS);
      return;
    }
    this.ticket = answer.ticket;
    for (const socket of this.sockets) this.sendTicket(socket);
    this.update({ phase: admitted ? 'admitted' : 'refused', user, signOnUrl, notice });
    if (user !== null) this.checkIn(Math.max(answer.renewInMs ?? TOKEN_CHECK_MS, MIN_RENEWAL_MS));
  }

  private checkIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.check(), ms);
  }

  private sendTicket(socket: WebSocket): void {
    if (this.ticket && socket.readyState === socket.OPEN)
      socket.send(JSON.stringify({ type: 'ping', payload: { ticket: this.ticket } }));
  }

  /** Leaves nothing of the last user, such as their pod's name in the address. */
  private forget(): void {
    clearTimeout(this.timer);
    this.asked++;
    this.ticket = undefined;
    this.update({ phase: 'refused', token: '', user: null, notice: '' });
    if (location.hash !== '') location.replace('#/');
  }

  private update(change: Partial<Standing>): void {
    this.standing = { ...this.standing, ...change };
    for (const listener of this.listeners) listener();
  }
}

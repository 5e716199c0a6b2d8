// Sign-on against a real issuer, with a played browser and a clock that the test moves.
import { randomBytes, randomUUID } from 'node:crypto';
import { parseSetCookie } from 'cookie';
import { generateKeyPair } from 'jose';
import { describe, expect, it, onTestFinished } from 'vitest';
import { validated } from '../../src/app/config.js';
import { completeOidc } from '../../src/app/oidc-config.js';
import { prepareSingleSignOn } from '../../src/app/single-sign-on.js';
import { userOf } from '../../src/server/requester.js';
import { ManualClock } from '../support/manual-clock.js';
import { CLIENT, startIssuer } from '../support/servers/issuer.js';
import { scratchFolder } from '../support/servers/processes.js';

const PUBLIC = 'https://gpus.example.com';
const [OLD, NEW] = ['o'.repeat(32), 'n'.repeat(32)];
const MINUTE = 60_000;

async function start({ settings = {}, groups = ['ml'], ...issuerOptions } = {}) {
  const accounts = { ann: { groups } };
  const issuer = await startIssuer({ publicUrl: PUBLIC, accounts, ...issuerOptions });
  onTestFinished(issuer.stop);
  const [clock, folder, logged, reviewed] = [new ManualClock(), scratchFolder(), [], []];
  clock.stall(Date.now() - clock.now());

  async function replica(secrets = [OLD], more = {}) {
    const config = {
      ...{ issuerUrl: issuer.url, publicUrl: PUBLIC, clientId: CLIENT.clientId, usernamePrefix: '-' },
      ...{ groupsClaim: 'groups', audiences: ['portal'], clientSecretFile: folder.write('client', CLIENT.secret) },
      ...{ cookieSecretFile: folder.write('cookie', secrets.join('\n')), ...settings, ...more },
    };
    const reviewer = { userOf: async (token) => (reviewed.push(token), token === 'kube' ? { username: 'kim' } : null) };
    const started = (await prepareSingleSignOn(config, { info() {}, warn: (line) => logged.push(line) }))({
      ...{ fleet: { clock, clusters: [] }, home: { name: 'c', authority: { reviewer } } },
      ...{ trusting: new Map(), tokenAudiences: new Map(), cacheMs: 10_000, recheckMs: MINUTE, random: () => 0.5 },
    });
    onTestFinished(started.stop);
    return started;
  }

  const [first, jar, key] = [await replica(), new Map(), randomUUID()];
  const headers = () => ({ origin: PUBLIC, cookie: [...jar].map((pair) => pair.join('=')).join('; ') });
  function take(outcome) {
    for (const { name, value, maxAge } of outcome.cookies.map((line) => parseSetCookie(line))) {
      if (maxAge === 0) jar.delete(name);
      else jar.set(name, value);
    }
    return outcome;
  }
  const call = async (step, at = first) => take(await at.signOn[step]({ headers: headers(), key, page: '' }));
  async function follow({ location }) {
    const { searchParams } = await issuer.visit(location, 'ann');
    return take(await first.signOn.finish(searchParams, headers(), 'here'));
  }
  return {
    ...{ issuer, accounts, clock, logged, reviewed, jar, key, first, replica, headers, call, follow },
    signIn: async () => follow(await call('begin')),
    who: (sent = headers(), at = first) => at.authenticate(undefined, 'here', sent).then(userOf, ({ code }) => code),
    bearer: (token) => first.authenticate(`Bearer ${token}`, 'here').then(userOf, ({ message }) => message),
  };
}

describe('the cookie', () => {
  it('is closed to scripts and other sites, and no changed character of it passes', async () => {
    const { signIn, who, headers, jar } = await start();
    const { cookies, location } = await signIn();
    expect(location).toBe(`${PUBLIC}/`);
    expect(cookies).toContainEqual(
      expect.stringMatching(/^__Host-gpugraph\.0=.+; Path=\/; HttpOnly; Secure; SameSite=Strict$/),
    );
    expect(jar.size).toBe(1);
    const { cookie } = headers();
    expect(await who()).toBe('ann');
    expect(await who({ cookie, 'sec-fetch-site': 'same-origin' })).toBe('ann');
    for (const from of [
      {},
      { origin: 'null' },
      { origin: 'https://wiki.example.com' },
      { 'sec-fetch-site': 'same-site' },
      { 'sec-fetch-site': 'none' },
      { origin: PUBLIC, 'sec-fetch-site': 'cross-site' },
    ])
      expect(await who({ cookie, ...from }), JSON.stringify(from)).toBe('UNAUTHENTICATED');
    // The last character of a part of base64 has spare bits.
    for (let i = 0; i < cookie.length - 1; i += 7) {
      const changed = cookie.slice(0, i) + (cookie[i] === 'A' ? 'B' : 'A') + cookie.slice(i + 1);
      if (cookie[i + 1] !== '.') expect(await who({ origin: PUBLIC, cookie: changed })).toBe('UNAUTHENTICATED');
    }
  });

  it('is read by a replica with its secret on any line, and moves to the first at a renewal', async () => {
    const { signIn, who, replica, headers, call, clock } = await start();
    await signIn();
    const [both, later] = [await replica([NEW, OLD]), await replica([NEW])];
    expect([await who(headers(), both), await who(headers(), later)]).toEqual(['ann', 'UNAUTHENTICATED']);
    expect(await who(headers(), await replica([OLD], { clientId: 'other' }))).toBe('UNAUTHENTICATED');
    await clock.advance(3 * MINUTE);
    await call('renew', both);
    expect(await who(headers(), later)).toBe('ann');
  });

  it('is split for hundreds of groups, shrinks again, and says when there are too many', async () => {
    const groupsOf = (length) => Array.from({ length }, () => `research-group-${randomBytes(4).toString('hex')}`);
    const { signIn, who, jar, accounts, call, clock } = await start({ groups: groupsOf(500) });
    await signIn();
    expect([jar.size, await who()]).toEqual([2, 'ann']);
    accounts.ann.groups = ['ml'];
    await clock.advance(3 * MINUTE);
    await call('renew');
    expect([jar.size, await who()]).toEqual([1, 'ann']);
    accounts.ann.groups = groupsOf(2_000);
    await expect(signIn()).rejects.toThrow(/cookie of \d+ bytes, and the limit is 7600 \(oidc.maxCookieBytes\)/);
  });
});

describe('the code', () => {
  it('is refused if its ID token has the nonce of another attempt', async () => {
    const { call, follow, logged } = await start();
    const location = (await call('begin')).location.replace(/nonce=[^&]+/, 'nonce=another');
    await expect(follow({ location })).rejects.toThrow();
    expect(logged).toEqual([expect.stringContaining('"nonce"')]);
  });

  it('works once, and only in the browser that asked for it', async () => {
    const { call, issuer, first, headers, clock } = await start();
    const finish = (query, sent) => first.signOn.finish(query, sent, 'here');
    const { searchParams } = await issuer.visit((await call('begin')).location, 'ann');
    const own = headers();
    await expect(finish(searchParams, {})).rejects.toThrow('was not begun in this browser');

    const state = new URL((await call('begin')).location).searchParams.get('state');
    const injected = new URLSearchParams({ ...Object.fromEntries(searchParams), state });
    await expect(finish(injected, headers())).rejects.toThrow('invalid_grant');
    await finish(searchParams, own);
    await expect(finish(searchParams, own)).rejects.toThrow('invalid_grant');
    await clock.advance(11 * MINUTE);
    await expect(finish(searchParams, own)).rejects.toThrow('took too long');
  });
});

describe('a session', () => {
  it.each([
    ['a refresh token', {}],
    ['no refresh token', { refresh: false }],
    ['no revocation', { revocation: false }],
    ['neither', { refresh: false, revocation: false }],
  ])('is renewed, and its old cookie is dead five minutes after sign-out, with %s', async (_, options) => {
    const { signIn, call, clock, who, headers, replica, key, jar } = await start(options);
    await signIn();
    const other = await replica();
    await clock.advance(6 * MINUTE);
    expect(await who()).toBe('UNAUTHENTICATED');
    expect((await call('renew', other)).lease).toMatchObject({ user: 'ann', renewInMs: 2.5 * MINUTE });
    expect(await who()).toBe('ann');

    const old = headers();
    expect((await call('end')).location).toMatch(/session\/end\?post_logout_redirect_uri=[^&]*&client_id=gpugraph$/);
    expect(jar.size).toBe(0);
    await clock.advance(5 * MINUTE);
    expect(await who(old, other)).toBe('UNAUTHENTICATED');
    const renewed = async (shown) => (await other.signOn.renew({ headers: old, key: shown, page: '' })).lease;
    expect(await renewed(randomUUID())).toBeUndefined();
    if (options.revocation !== false) expect(await renewed(key)).toBeUndefined();
  });

  it('uses a refresh token once for requests that come together', async () => {
    const { signIn, call, clock, issuer } = await start();
    await signIn();
    await call('renew');
    await clock.advance(3 * MINUTE);
    const outcomes = await Promise.all([call('renew'), call('renew'), call('renew')]);
    expect(outcomes.map(({ lease }) => lease.user)).toEqual(['ann', 'ann', 'ann']);
    expect(issuer.state).toMatchObject({ grants: ['authorization_code', 'refresh_token'], refusals: [] });
  });

  it('goes on silently when its ID token cannot be renewed, but never past its limit', async () => {
    const options = { refresh: false, idTokenSeconds: 600, settings: { maxSessionMs: 20 * MINUTE } };
    const { signIn, call, follow, clock, issuer, jar } = await start(options);
    await signIn();
    await clock.advance(11 * MINUTE);
    const resumed = await call('renew');
    expect(resumed.location).toContain('prompt=none');
    // The issuer's clock has not moved, so this token too has ten minutes by ours.
    issuer.state.idTokenSeconds = 21 * 60;
    await follow(resumed);
    await clock.advance(9 * MINUTE);
    expect((await call('renew')).refusal).toBe('Your session has reached its time limit.');

    issuer.state.idTokenSeconds = 30 * 60;
    await signIn();
    issuer.forgetBrowser();
    await clock.advance(11 * MINUTE);
    expect((await follow(await call('renew'))).location).toBe(`${PUBLIC}/`);
    expect(jar.size).toBe(0);
  });

  it('is refused, and not sent round again, when the ID token has expired by our clock', async () => {
    const { signIn, clock } = await start({ refresh: false, idTokenSeconds: 60 });
    await clock.advance(2 * MINUTE);
    await expect(signIn()).rejects.toThrow('has expired already');
  });

  it('outlasts an issuer that says it is unavailable, asks it sparingly, and goes back to it for a spent grant', async () => {
    const { signIn, call, clock, issuer } = await start();
    await signIn();
    await clock.advance(3 * MINUTE);
    Object.assign(issuer.state, { fault: [400, 'temporarily_unavailable'], paths: [] });
    for (let i = 0; i < 3; i++) expect((await call('renew')).lease).toMatchObject({ user: 'ann' });
    expect(issuer.state.paths).toEqual(['/token']);
    issuer.state.fault = [401, 'invalid_grant'];
    await clock.advance(10_000);
    expect((await call('renew')).location).toContain('prompt=none');
  });

  it('troubles the issuer only a few times, however often it is signed out', async () => {
    const { signIn, first, headers, key, issuer } = await start();
    await signIn();
    issuer.state.paths = [];
    for (let i = 0; i < 6; i++) await first.signOn.end({ headers: headers(), key, page: '' });
    expect(issuer.state.paths).toEqual(Array(3).fill('/token/revocation'));
  });

  it('takes no ticket for a cookie, and no cookie for a ticket', async () => {
    const { signIn, call, clock, first, headers, jar, who } = await start();
    await signIn();
    const [session, lapses] = [await first.authenticate(undefined, 'here', headers()), []];
    session.watch((cause) => lapses.push(cause));
    await clock.advance(3 * MINUTE);
    const { ticket } = (await call('renew')).lease;
    expect(await who({ origin: PUBLIC, cookie: `__Host-gpugraph.0=${ticket}` })).toBe('UNAUTHENTICATED');
    await session.extend(jar.get('__Host-gpugraph.0'));
    await clock.advance(3 * MINUTE);
    expect(lapses).toEqual(['changed']);
  });

  it('ends when the issuer no longer has the account', async () => {
    const { signIn, call, clock, accounts, who } = await start();
    await signIn();
    delete accounts.ann;
    await clock.advance(3 * MINUTE);
    expect([(await call('renew')).lease, await who()]).toEqual([undefined, 'UNAUTHENTICATED']);
  });

  it('holds a socket open only while tickets come, of its own sign-in and for the same groups', async () => {
    const { signIn, call, clock, first, headers, accounts } = await start();
    async function open() {
      const socket = { session: await first.authenticate(undefined, 'here', headers()), lapse: null };
      socket.session.watch((cause) => (socket.lapse = cause));
      return socket;
    }
    await signIn();
    const earlier = await open();
    await clock.advance(1);
    await signIn();
    const [kept, left] = [await open(), await open()];
    await clock.advance(3 * MINUTE);
    const { ticket } = (await call('renew')).lease;
    await Promise.all([kept.session.extend(ticket), earlier.session.extend(ticket), left.session.extend('junk')]);
    await clock.advance(3 * MINUTE);
    expect([kept.lapse, earlier.lapse, left.lapse]).toEqual([null, 'changed', 'changed']);
    accounts.ann.groups = [];
    await kept.session.extend((await call('renew')).lease.ticket);
    await clock.advance(0);
    expect([kept.lapse, clock.pendingTimers]).toEqual(['changed', 0]);
  });
});

it('verifies a bearer JWT for a listed audience, and leaves any other token to Kubernetes', async () => {
  const { issuer, bearer, reviewed } = await start();
  const [claims, { privateKey }] = [{ sub: 'ann', aud: ['portal', 'more'] }, await generateKeyPair('RS256')];
  expect(await bearer(await issuer.sign(claims))).toBe('ann');
  expect(await bearer(await issuer.sign(claims, privateKey))).toContain('The issuer has not signed it');
  expect(await bearer((await issuer.sign(claims)).replace(/^[^.]*(.*\.).*/, 'eyJhbGciOiJub25lIn0$1'))).toContain(
    'not signed',
  );
  expect(await bearer(await issuer.sign({ ...claims, exp: 1 }))).toContain('It has expired');
  expect(await bearer(await issuer.sign({ ...claims, exp: undefined }))).toContain('"exp" does not hold');
  expect(reviewed).toEqual([]);
  expect(await bearer(await issuer.sign({ ...claims, aud: 'wiki' }))).toContain('Its audience, "wiki", is the wrong');
  expect(await bearer('kube')).toBe('kim');
});

it("allows a bearer JWT for an issuer's clock that is ahead, and ends it and its socket at its expiry", async () => {
  const { issuer, bearer, clock, first } = await start();
  const now = Math.floor(clock.now() / 1000);
  const sign = (times) => issuer.sign({ sub: 'ann', aud: 'portal', ...times });
  expect(await bearer(await sign({ nbf: now + 30 }))).toBe('ann');
  expect(await bearer(await sign({ nbf: now + 120 }))).toContain('"nbf" does not hold');
  const [token, lapses] = [await sign({ exp: now + 60 }), []];
  (await first.authenticate(`Bearer ${token}`, 'here')).watch((cause) => lapses.push(cause));
  await clock.advance(58_000);
  expect([await bearer(token), lapses]).toEqual(['ann', []]);
  await clock.advance(2_000);
  expect([await bearer(token), lapses]).toEqual([expect.stringContaining('It has expired'), ['changed']]);
});

it("fetches the issuer's keys at most every 5 s whatever tokens come, and keeps them while it is down", async () => {
  const { issuer, bearer, clock } = await start();
  const claims = { sub: 'ann', aud: 'portal', exp: Math.floor(clock.now() / 1000) + 3600 };
  const [good, unknown] = [await issuer.sign(claims), await issuer.sign(claims, undefined, 'two')];
  const fetches = () => issuer.state.paths.filter((path) => path === '/jwks').length;
  async function expectThrice(token, answer, fetched) {
    for (let i = 0; i < 3; i++) expect(await bearer(token)).toMatch(answer);
    expect(fetches()).toBe(fetched);
  }
  await expectThrice(unknown, 'has not signed it', 1);
  await clock.advance(5_000);
  await expectThrice(good, /^ann$/, 1);
  await expectThrice(unknown, 'has not signed it', 2);
  await clock.advance(10 * MINUTE);
  await expectThrice(good, /^ann$/, 3);
  issuer.state.down = true;
  await clock.advance(10 * MINUTE);
  await expectThrice(unknown, 'cannot be used at present', 4);
  expect([await bearer(good), fetches()]).toEqual(['ann', 4]);
});

it('outlasts an issuer that is down, at the start or later, and takes Kubernetes tokens meanwhile', async () => {
  const { signIn, issuer, replica, call, clock, logged, who, bearer } = await start();
  await signIn();
  issuer.state.down = true;
  const late = await replica();
  await expect(call('begin', late)).rejects.toMatchObject({ code: 'UPSTREAM_UNAVAILABLE' });
  expect(logged).toEqual([`The issuer ${issuer.url} cannot be used: unexpected HTTP response status code (503).`]);
  expect(userOf(await late.authenticate('Bearer kube', 'here'))).toBe('kim');
  expect(await bearer(await issuer.sign({ sub: 'ann', aud: 'portal' }))).toContain('cannot be used at present');
  await clock.advance(3 * MINUTE);
  expect((await call('renew')).lease).toMatchObject({ user: 'ann', renewInMs: 5_000 });
  await clock.advance(3 * MINUTE);
  await expect(call('renew')).rejects.toMatchObject({ code: 'UPSTREAM_UNAVAILABLE' });
  expect(await who()).toBe('UNAUTHENTICATED');
  issuer.state.down = false;
  await call('renew', late);
  expect(await who()).toBe('ann');
});

it('names what is wrong with its settings', async () => {
  const check = (oidc) => () => completeOidc(validated({ oidc }, (keys) => keys.join('.')).oidc);
  const whole = { issuerUrl: 'http://[::1]:1', publicUrl: PUBLIC, clientId: 'a', cookieSecretFile: 'b' };
  expect(check(whole)).not.toThrow();
  expect(check({ clientId: 'a' })).toThrow('needs oidc.issuerUrl, oidc.publicUrl, oidc.cookieSecretFile in');
  expect(check({ ...whole, issuerUrl: 'http://id.example.com' })).toThrow('oidc.issuerUrl must be an https URL');
  expect(check({ ...whole, publicUrl: `${PUBLIC}/#/` })).toThrow('oidc.publicUrl must be an https URL with no');
  expect(check({ ...whole, publicUrl: 'gpus' })).toThrow('oidc.publicUrl must be an http or https URL');
  expect(check({ ...whole, groupsPrefix: 'system:' })).toThrow('oidc.groupsPrefix must not start with');

  const { replica, call, issuer, follow, logged } = await start({ settings: { clientSecretFile: undefined } });
  await expect(replica([OLD, 'short'])).rejects.toThrow('each line must be a secret of at least 32 characters');
  await expect(replica([OLD], { caFile: 'package.json' })).rejects.toThrow('it holds no PEM certificate');
  await expect(follow(await call('begin'))).rejects.toThrow('cannot be used at present');
  await expect(call('begin', await replica([OLD], { issuerUrl: `${issuer.url}/` }))).rejects.toThrow();
  expect(logged).toEqual([expect.stringContaining('invalid_client'), expect.stringContaining('it calls itself')]);
});

// A real OpenID Connect issuer on loopback. Its sign-in page has a link for each account, and asks for no password.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';

export const CLIENT = { clientId: 'gpugraph', secret: 'the secret of the client' };

/** `accounts` has each one's claims, and a test may change it. A refresh token is good for one use. */
export async function startIssuer({
  publicUrl,
  accounts,
  tls,
  refresh = true,
  revocation = true,
  idTokenSeconds = 3600,
}) {
  const server = (tls ? https.createServer(tls) : http.createServer()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const page = (context, body) => Object.assign(context, { type: 'html', body: `<!doctype html>${body}` });
  const provider = new Provider(url, {
    clients: [
      {
        client_id: CLIENT.clientId,
        client_secret: CLIENT.secret,
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`${publicUrl}/auth/callback`],
        post_logout_redirect_uris: [`${publicUrl}/`],
      },
    ],
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'one' }] },
    cookies: { keys: [randomUUID()] },
    claims: { email: ['email', 'email_verified'], groups: ['groups'] },
    conformIdTokenClaims: false,
    pkce: { required: () => true },
    issueRefreshToken: () => refresh,
    rotateRefreshToken: true,
    ttl: {
      IdToken: () => state.idTokenSeconds,
      AccessToken: 3600,
      RefreshToken: 3600,
      Grant: 3600,
      Session: 3600,
      Interaction: 600,
    },
    findAccount: (_, sub) => accounts[sub] && { accountId: sub, claims: () => ({ ...accounts[sub], sub }) },
    async loadExistingGrant({ oidc }) {
      const grant = new provider.Grant({ clientId: CLIENT.clientId, accountId: oidc.session.accountId });
      grant.addOIDCScope('openid email groups');
      await grant.save();
      return grant;
    },
    // The stock pages load a font from another host.
    renderError: (context, { error }) => void page(context, error),
    features: {
      devInteractions: { enabled: false },
      revocation: { enabled: revocation },
      rpInitiatedLogout: {
        logoutSource: (context, form) =>
          void page(context, `${form}<button form="op.logoutForm" name="logout" value="yes">Yes</button>`),
      },
    },
  });

  // `fault` is a status and an OAuth error, with which the token endpoint then answers.
  const state = { down: false, fault: null, idTokenSeconds, paths: [], grants: [], refusals: [] };
  provider.on('grant.success', ({ oidc }) => state.grants.push(oidc.params.grant_type));
  provider.on('grant.error', (_, error) => state.refusals.push(error.error_detail ?? error.message));
  const serve = provider.callback();
  server.on('request', (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const accountId = searchParams.get('as');
    state.paths.push(pathname);
    if (state.down) response.writeHead(503).end();
    else if (state.fault && pathname === '/token')
      response
        .writeHead(state.fault[0], { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: state.fault[1] }));
    else if (pathname === '/favicon.ico') response.writeHead(204).end();
    else if (!pathname.startsWith('/interaction/')) serve(request, response);
    else if (accountId) provider.interactionFinished(request, response, { login: { accountId } });
    else {
      const links = Object.keys(accounts).map((name) => `<a href="?as=${name}">${name}</a>`);
      response.writeHead(200, { 'content-type': 'text/html' }).end(links.join(' '));
    }
  });

  const cookies = new Map();
  /** Plays a browser with one jar at an http issuer, and resolves to the URL to which it is sent back. */
  async function visit(location, account) {
    while (location.startsWith(url)) {
      const response = await fetch(location.includes('/interaction/') ? `${location}?as=${account}` : location, {
        redirect: 'manual',
        headers: { cookie: [...cookies.values()].join('; ') },
      });
      for (const line of response.headers.getSetCookie()) cookies.set(line.split('=')[0], line.split(';')[0]);
      location = new URL(response.headers.get('location'), url).href;
    }
    return new URL(location);
  }

  return {
    url,
    state,
    visit,
    forgetBrowser: () => cookies.clear(),
    /** A JWT such as a portal would hold. */
    sign: (claims, key = privateKey, kid = 'one') =>
      new SignJWT({ iss: url, exp: Math.floor(Date.now() / 1000) + 600, ...claims })
        .setProtectedHeader({ alg: 'RS256', kid })
        .sign(key),
    stop: () => (server.close(), server.closeAllConnections()),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { contextToken } from '../../src/cli/kube-context.js';
import { run } from '../support/cli.js';
import { certificate } from '../support/credentials.js';
import { scratchFolder } from '../support/servers/processes.js';

/** Notes each request's path and token. It redirects what comes under /moved. */
async function startRecorder() {
  const seen = [];
  const server = createServer(({ url, headers }, response) => {
    seen.push([url, headers.authorization]);
    if (url.startsWith('/moved')) response.writeHead(307, { location: '/graphql' }).end();
    else response.end('{"data":{}}');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

const kubeconfigOf = (server: string, users: Record<string, object>) =>
  scratchFolder().write('config', {
    'current-context': Object.keys(users)[0],
    clusters: [{ name: 'a', cluster: { server } }],
    users: Object.entries(users).map(([name, user]) => ({ name, user })),
    contexts: Object.keys(users).map((name) => ({ name, context: { cluster: 'a', user: name } })),
  });

it("sends the context's token only for the flag, and not across a redirect", async () => {
  const { url, seen } = await startRecorder();
  const env = { KUBECONFIG: kubeconfigOf(url, { a: { token: 'first' }, b: { token: 'second' } }) };
  const query = (args, more = {}) => run(['query', '{ revision }', ...args], { env: { ...env, ...more } });
  await query(['--url', url], { GPUGRAPH_KUBECONFIG_TOKEN: 'true' });
  await query(['--url', url, '--kubeconfig-token', '--context', 'b'], { GPUGRAPH_TOKEN: 'other' });
  expect((await query(['--url', `${url}/moved`, '--kubeconfig-token'])).stderr).toContain('redirects to');
  expect(await query(['--kubeconfig-token'])).toMatchObject({ code: 2, stderr: expect.stringContaining('its --url') });
  expect(seen).toEqual([
    ['/graphql', undefined],
    ['/graphql', 'Bearer second'],
    ['/moved/graphql', 'Bearer first'],
  ]);
});

// Getting a token opens no connection, so these addresses are only read.
const tokenFor = async (address: string, user: object) => {
  const tokens = await contextToken(address, {
    flags: [],
    options: {},
    env: { KUBECONFIG: kubeconfigOf(address, { a: user }) },
  });
  onTestFinished(tokens.stop);
  return (await tokens.get()).token;
};

it.each(['https://gateway.invalid', 'http://localhost:4000', 'http://[::1]:4000'])(
  'gives a token for %s',
  async (address) => {
    expect(await tokenFor(address, { token: 'secret' })).toBe('secret');
  },
);

it.each([
  ['http://gateway.invalid', { token: 'secret' }, 'over plain HTTP'],
  ['http://127.0.0.1.invalid', { token: 'secret' }, 'over plain HTTP'],
  ['https://gateway.invalid', { token: 'secret', as: 'ada' }, 'impersonates a user'],
  ['https://gateway.invalid', { username: 'ada', password: 'secret' }, 'takes no client certificate or password'],
])('gives none for %s and %j', async (address, user, cause) => {
  await expect(tokenFor(address, user)).rejects.toThrow(cause);
});

it('says what to do with a client certificate', async () => {
  const { certFile, keyFile } = certificate('ada');
  await expect(
    tokenFor('https://localhost', { 'client-certificate': certFile, 'client-key': keyFile }),
  ).rejects.toThrow(/takes no client certificate.*GPUGRAPH_TOKEN/);
});

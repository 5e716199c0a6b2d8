import { KubeConfig } from '@kubernetes/client-node';
import { expect, it } from 'vitest';
import { clientCredentials } from '../../src/kube/credentials.js';

it("a caller's token goes without the gateway's certificate, which would outrank it", async () => {
  const [caData, certData, keyData] = ['our-ca', 'our-cert', 'our-key'].map((text) => btoa(text));
  const cluster = { name: 'c', server: 'https://127.0.0.1:1', caData, skipTLSVerify: false };
  const ours = clientCredentials(
    cluster,
    { name: 'u', certData, keyData, impersonateUser: 'root' },
    () => new KubeConfig(),
  );
  async function sent(credentials) {
    const { agent, headers, ...options } = await credentials.requestOptions(new AbortController().signal);
    const { ca, cert, key } = { ...options, ...agent.options };
    return { headers, tls: [ca, cert, key].map((data) => data?.toString()) };
  }
  expect(await sent(ours)).toEqual({ headers: { 'Impersonate-User': 'root' }, tls: ['our-ca', 'our-cert', 'our-key'] });
  expect(await sent(ours.withToken('theirs'))).toEqual({
    headers: { Authorization: 'Bearer theirs' },
    tls: ['our-ca', undefined, undefined],
  });
});

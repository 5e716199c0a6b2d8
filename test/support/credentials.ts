import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { systemClock } from '../../src/base/clock.js';
import { openCredentials } from '../../src/kube/credentials.js';
import { parseCluster, parseUser } from '../../src/kube/kubeconfig-entries.js';
import { scratchFolder } from './servers/processes.js';

/** From a kubeconfig's `cluster` and `user`. They last as long as the test. */
export function credentialsFor(cluster: object, user: object = {}, { env = {}, clock = systemClock } = {}) {
  const credentials = openCredentials(parseCluster(cluster, '/'), parseUser(user, '/'), {
    env,
    clock,
    onPluginOutput() {},
  });
  onTestFinished(credentials.stop);
  return credentials;
}

/** A certificate for a user or a loopback server called `name`, signed by itself or by `issuer`. */
export function certificate(name: string, issuer?: { certFile: string; keyFile: string }, path = scratchFolder().path) {
  const [certFile, keyFile] = [join(path, 'cert'), join(path, 'key')];
  const options = `-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -addext subjectAltName=DNS:${name},IP:127.0.0.1`;
  const signer = issuer ? ['-CA', issuer.certFile, '-CAkey', issuer.keyFile] : [];
  execFileSync('openssl', ['req', ...options.split(' '), ...signer, '-out', certFile, '-keyout', keyFile], {
    stdio: 'pipe',
  });
  return { certFile, keyFile, cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
}

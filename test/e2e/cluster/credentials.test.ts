import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { systemClock } from '../../../src/base/clock.js';
import { NODES } from '../../../src/kube/cluster-api.js';
import { HttpClusterApi } from '../../../src/kube/http-api.js';
import { findKubeconfig } from '../../../src/kube/kubeconfig.js';
import { run, serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder } from '../../support/servers/processes.js';

const RBAC = 'rbac.authorization.k8s.io';

describe.runIf(hasControlPlane)('credentials for a real API server', () => {
  let kube;
  beforeAll(async () => void (kube = await startControlPlane()));
  afterAll(() => kube?.stop());

  async function grant(name, subject, resources, verbs) {
    const base = { apiVersion: `${RBAC}/v1`, metadata: { name } };
    await kube.create({ ...base, kind: 'ClusterRole', rules: [{ apiGroups: [''], resources, verbs }] });
    await kube.create({
      ...base,
      kind: 'ClusterRoleBinding',
      subjects: [subject],
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name },
    });
  }

  /** The way to list nodes with whatever credentials are found. */
  async function lister(search) {
    const kubeconfig = await findKubeconfig({ env: {}, homeDirectory: scratchFolder().path, ...search });
    const api = new HttpClusterApi(kubeconfig.credentials(kubeconfig.defaultContext(), systemClock, () => {}));
    return () =>
      api.list(NODES, { limit: 1, continueToken: null }, AbortSignal.timeout(30_000)).then(
        () => 'listed',
        (error) => error.message,
      );
  }

  it('that are refused give one message, and no token is shown', async () => {
    const kubeconfig = scratchFolder().write('config', kube.kubeconfigFor({ token: 'hunter2' }));
    const { code, stdout, stderr } = await run(['query', '--kubeconfig', kubeconfig, '{ capacity { cards } }']);
    expect(stderr).toMatch(
      /^gpugraph: The cluster test is UNREACHABLE\. Cannot list (nodes|pods): .* credentials \(401\)\.\n$/,
    );
    expect([code, JSON.parse(stdout).errors[0].extensions.code]).toEqual([1, 'NOT_READY']);
    expect(stdout).not.toContain('hunter2');
  });

  it('that lack a permission name its verb and resource, once, and work when it is granted', async () => {
    const nobody = { kind: 'User', name: 'nobody' };
    await grant('nodes', nobody, ['nodes'], ['list', 'watch']);
    const kubeconfig = scratchFolder().write('config', kube.kubeconfigFor({ token: kube.tokens.nobody }));
    const gateway = await serve(['--kubeconfig', kubeconfig], { ready: false });
    const shows = (state, stateMessage) =>
      expect
        .poll(() => gateway.query('{ clusters { state stateMessage } }'))
        .toEqual({ clusters: [{ state, stateMessage }] });

    await shows('UNREACHABLE', expect.stringContaining('(403). Grant this account "list pods"'));
    expect((await fetch(`${gateway.url}/readyz`)).status).toBe(503);
    await grant('list-pods', nobody, ['pods'], ['list']);
    await shows('STALE', expect.stringContaining('(403). Grant this account "watch pods"'));
    await grant('watch-pods', nobody, ['pods'], ['watch']);
    await shows('LIVE', null);
    const warnings = gateway.logs().filter(({ level }) => level === 'warn');
    const refusals = warnings.map(({ msg }) => /Grant this account "(.*?)"/.exec(msg)?.[1] ?? msg);
    expect(refusals.sort()).toEqual([
      expect.stringContaining(
        'to read 9 kinds (403), so these features are incomplete: DRA, jobs, queues, Drain planning. The rules to add are ' +
          '{apiGroups: ["resource.k8s.io"], resources: [deviceclasses, resourceclaimtemplates], verbs: [list, watch]}, ' +
          '{apiGroups: ["batch"], resources: [jobs], verbs: [list, watch]}, ' +
          '{apiGroups: ["apps"], resources: [deployments, statefulsets, daemonsets], verbs: [list, watch]}, ' +
          '{apiGroups: [""], resources: [namespaces, resourcequotas], verbs: [list, watch]}, ' +
          '{apiGroups: ["policy"], resources: [poddisruptionbudgets], verbs: [list, watch]}.',
      ),
      'list pods',
      'list resourceclaims',
      'list resourceslices',
      'watch pods',
    ]);
  });

  it('come from an exec plugin, which runs once until its token is refused', async () => {
    const folder = scratchFolder();
    folder.write(
      'plugin.cjs',
      `#!/usr/bin/env node
      const fs = require('node:fs');
      fs.appendFileSync(__dirname + '/runs', JSON.parse(process.env.KUBERNETES_EXEC_INFO).apiVersion + '\\n');
      const token = fs.readFileSync(__dirname + '/token', 'utf8');
      console.log(JSON.stringify({ status: { token } }));`,
      0o700,
    );
    const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: './plugin.cjs' };
    const list = await lister({ path: folder.write('config', kube.kubeconfigFor({ exec })) });
    expect(await list()).toMatch(/for want of credentials: the credential plugin .* failed \(exit code 1\)/);
    folder.write('runs', '');
    folder.write('token', 'revoked');
    expect(await list()).toContain('(401)');
    folder.write('token', kube.tokens.admin);
    expect([...(await Promise.all([list(), list()])), await list()]).toEqual(['listed', 'listed', 'listed']);
    expect(readFileSync(join(folder.path, 'runs'), 'utf8')).toBe(`${exec.apiVersion}\n`.repeat(2));
  });

  it("come from the pod's service account, and follow its token when it rotates", async () => {
    const folder = scratchFolder();
    const account = { kind: 'ServiceAccount', name: 'gpugraph', namespace: 'default' };
    await kube.create({
      apiVersion: 'v1',
      kind: account.kind,
      metadata: { name: account.name, namespace: account.namespace },
    });
    await grant('account', account, ['nodes'], ['list']);
    copyFileSync(kube.caFile, join(folder.path, 'ca.crt'));
    folder.write('token', 'expired');
    const env = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(kube.port) };
    const list = await lister({ env, serviceAccountDirectory: folder.path });

    expect(await list()).toContain('(401)');
    const { status } = await kube.call('POST', '/api/v1/namespaces/default/serviceaccounts/gpugraph/token', {
      spec: {},
    });
    folder.write('token', status.token);
    await expect.poll(list).toBe('listed');
  });

  it('come from a tokenFile that ends with a newline', async () => {
    const folder = scratchFolder();
    folder.write('token', `${kube.tokens.admin}\n`);
    const list = await lister({ path: folder.write('config', kube.kubeconfigFor({ tokenFile: 'token' })) });
    expect(await list()).toBe('listed');
  });

  it('are not sent to a server whose certificate cannot be verified', async () => {
    const config = kube.kubeconfigFor({ token: kube.tokens.admin });
    delete config.clusters[0].cluster['certificate-authority'];
    const list = await lister({ path: scratchFolder().write('config', config) });
    expect(await list()).toContain('certificate');
  });
});

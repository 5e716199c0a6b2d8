// A real etcd and kube-apiserver on loopback. No controller runs, so tests play the kubelet, and most the scheduler.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { request as httpsRequest } from 'node:https';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { inject } from 'vitest';
import { freePorts, startProcess } from './processes.js';

export const hasControlPlane = inject('controlPlane') !== null;

/** The least that the manual asks for the gateway's own account. */
export const GATEWAY_RULES = [
  ['list watch', 'nodes'],
  ['list watch', 'pods'],
  ['create', 'tokenreviews', 'authentication.k8s.io'],
  ['create', 'subjectaccessreviews', 'authorization.k8s.io'],
];

/** What lets the gateway find a tenant's namespaces without asking about each. */
export const RBAC_RULES = ['rolebindings', 'roles', 'clusterroles'].map((it) => [
  'list watch',
  it,
  'rbac.authorization.k8s.io',
]);

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;

const flags = (values: object) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

export async function startControlPlane(extraFlags = {}) {
  const programs = inject('controlPlane');
  const folder = mkdtempSync(join(tmpdir(), 'gpugraph-kube-'));
  const file = (name: string, content: string) => (writeFileSync(join(folder, name), content), join(folder, name));
  const [etcdPort, peerPort, port] = await freePorts(3);
  const [etcdUrl, peerUrl, server] = [
    `http://127.0.0.1:${etcdPort}`,
    `http://127.0.0.1:${peerPort}`,
    `https://127.0.0.1:${port}`,
  ];
  /** `nobody` has no permissions until a test grants some. `visitor` is in a plain group and a `system:` one. */
  const tokens = { admin: randomUUID(), nobody: randomUUID(), visitor: randomUUID() };
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signingKey = file('accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }).toString());
  // The server makes its own certificate, and this file holds the issuer too.
  const caFile = join(folder, 'apiserver.crt');

  const etcdFlags = flags({
    'data-dir': join(folder, 'etcd'),
    'listen-client-urls': etcdUrl,
    'advertise-client-urls': etcdUrl,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
    'heartbeat-interval': 20,
    'election-timeout': 100,
  });
  const apiServerFlags = flags({
    'etcd-servers': etcdUrl,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'cert-dir': folder,
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '10.96.0.0/24',
    // No test node has such an address, so the server never dials a made-up one.
    'kubelet-preferred-address-types': 'ExternalDNS',
    'token-auth-file': file(
      'tokens.csv',
      `${tokens.admin},admin,admin,system:masters\n${tokens.nobody},nobody,nobody\n${tokens.visitor},visitor,visitor,"staff,system:staff"\n`,
    ),
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': signingKey,
    'service-account-signing-key-file': signingKey,
    'disable-admission-plugins': 'ServiceAccount,TaintNodesByCondition',
  });

  function call(method: string, path: string, body?: object) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${tokens.admin}`,
      'content-type': type,
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise<string>((resolve, reject) => {
      httpsRequest(server + path, { method, headers, ca: readFileSync(caFile) }, async (response) => {
        const answer = await text(response).catch(String);
        if (response.statusCode < 300) resolve(answer);
        else reject(new Error(`${method} ${path}: ${response.statusCode} ${answer}`));
      })
        .on('error', reject)
        .end(payload);
    }).then((answer) => (answer.startsWith('{') ? JSON.parse(answer) : answer));
  }

  let etcd: ReturnType<typeof startProcess>;
  async function startEtcd() {
    etcd = startProcess(programs.etcd, etcdFlags);
    await etcd.until(async () => (await fetch(`${etcdUrl}/health`)).ok);
  }
  let apiServer: ReturnType<typeof startProcess>;
  async function startApiServer(moreFlags = extraFlags) {
    apiServer = startProcess(programs.apiServer, [...apiServerFlags, ...flags(moreFlags)]);
    await apiServer.until(async () => (await call('GET', '/readyz')) && call('GET', '/api/v1/namespaces/default'));
  }
  let scheduler: ReturnType<typeof startProcess>;
  let controllers: ReturnType<typeof startProcess>;
  async function stop() {
    await Promise.all([controllers, scheduler, apiServer, etcd].map((running) => running?.stop('SIGKILL')));
    rmSync(folder, { recursive: true, force: true });
  }
  try {
    await startEtcd();
    await startApiServer();
  } catch (error) {
    await stop();
    throw error;
  }

  function collectionOf({ apiVersion = 'v1', kind, metadata }) {
    const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
    return `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${scope}/${kind.toLowerCase().replace(/y$/, 'ie')}${kind.endsWith('s') ? 'es' : 's'}`;
  }
  const pathOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;
  const namespaces = new Set(['default']);

  /** Creates an object with its status, which for most kinds takes a second write. The server chooses the UID. */
  async function create(object) {
    const { namespace = 'default' } = object.metadata;
    if (!namespaces.has(namespace))
      await create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    if (object.kind === 'Namespace') namespaces.add(object.metadata.name);
    const created = await call('POST', collectionOf(object), {
      ...object,
      metadata: { ...object.metadata, uid: undefined },
    });
    if (!object.status || object.kind === 'Node') return created;
    return call('PATCH', `${pathOf(object)}/status`, { status: object.status });
  }

  /** Creates objects in order. Those that refer to an earlier one by UID get the UID that it was given. */
  async function createAll(objects) {
    const [created, uids] = [[], new Map()];
    for (const object of objects) {
      const rewritten = JSON.parse(JSON.stringify(object), (key, value) =>
        key === 'uid' ? (uids.get(value) ?? value) : value,
      );
      created.push(await create(rewritten));
      uids.set(object.metadata.uid, created.at(-1).metadata.uid);
    }
    return created;
  }

  /** Makes etcd forget its history up to now. */
  async function compact() {
    const { metadata } = await create({ kind: 'ConfigMap', metadata: { name: randomUUID(), namespace: 'default' } });
    const response = await fetch(`${etcdUrl}/v3/kv/compaction`, {
      method: 'POST',
      body: JSON.stringify({ revision: metadata.resourceVersion }),
    });
    if (!response.ok) throw new Error(await response.text());
  }

  /** Copies etcd's data, and returns the way to go back to it. */
  async function backUp() {
    const [data, copy] = [join(folder, 'etcd'), join(folder, 'backup')];
    etcd.child.kill('SIGSTOP');
    cpSync(data, copy, { recursive: true });
    etcd.child.kill('SIGCONT');
    return async () => {
      await Promise.all([apiServer.stop('SIGKILL'), etcd.stop('SIGKILL')]);
      rmSync(data, { recursive: true });
      renameSync(copy, data);
      await startEtcd();
      await startApiServer();
    };
  }

  /** Lets a user, or another kind of subject, do things in one namespace or in all. Resolves to the binding. */
  async function grant(subject, rules: [verbs: string, resource: string, group?: string][], namespace?: string) {
    const [apiVersion, kind] = ['rbac.authorization.k8s.io/v1', namespace ? 'Role' : 'ClusterRole'];
    const metadata = { name: randomUUID(), namespace };
    await create({
      apiVersion,
      kind,
      metadata,
      rules: rules.map(([verbs, resource, group = '']) => ({
        verbs: verbs.split(' '),
        resources: [resource],
        apiGroups: [group],
      })),
    });
    const subjects = [typeof subject === 'string' ? { kind: 'User', name: subject } : subject];
    return create({ apiVersion, kind: `${kind}Binding`, metadata, subjects, roleRef: { kind, name: metadata.name } });
  }

  /** A new service account. */
  async function account(name: string, namespace = 'default') {
    const object = await create({ kind: 'ServiceAccount', metadata: { name, namespace } });
    const { status } = await call('POST', `${pathOf(object)}/token`, { spec: {} });
    return { object, user: `system:serviceaccount:${namespace}:${name}`, token: status.token };
  }

  const kubeconfigFor = (user: object, address = server) => ({
    'current-context': 'test',
    clusters: [{ name: 'test', cluster: { server: address, 'certificate-authority': caFile } }],
    users: [{ name: 'test', user }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
  });
  const kubeconfig = file('kubeconfig', JSON.stringify(kubeconfigFor({ token: tokens.admin })));

  /** The real kube-scheduler, one at a time. It stops with the rest, if not before. */
  function startScheduler(moreFlags = {}) {
    const schedulerFlags = flags({ kubeconfig, 'leader-elect': false, 'secure-port': 0, ...moreFlags });
    return (scheduler = startProcess(join(dirname(programs.apiServer), 'kube-scheduler'), schedulerFlags));
  }

  /** The real kube-controller-manager, with only these controllers. It stops with the rest, if not before. */
  function startControllers(...names: string[]) {
    const managerFlags = flags({ kubeconfig, 'leader-elect': false, 'secure-port': 0, controllers: names.join() });
    return (controllers = startProcess(join(dirname(programs.apiServer), 'kube-controller-manager'), managerFlags));
  }

  return {
    server,
    port,
    caFile,
    tokens,
    kubeconfigFor,
    kubeconfig,
    call,
    create,
    createAll,
    grant,
    account,
    compact,
    backUp,
    patch: (object, patch: object) => call('PATCH', pathOf(object), patch),
    patchStatus: (object, status: object) => call('PATCH', `${pathOf(object)}/status`, { status }),
    delete: (object) => call('DELETE', pathOf(object), { gracePeriodSeconds: 0 }),
    stopApiServer: () => apiServer.stop('SIGKILL'),
    startApiServer,
    startScheduler,
    startControllers,
    stop,
  };
}

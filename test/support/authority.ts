import { onTestFinished } from 'vitest';
import { WatchedBindings } from '../../src/access/bindings.js';
import { Finder } from '../../src/access/finder.js';
import { kubernetesAuthenticator } from '../../src/access/kubernetes.js';
import { Reviewer } from '../../src/access/reviewer.js';
import { sleep } from '../../src/base/clock.js';
import { ApiError, PODS } from '../../src/kube/cluster-api.js';
import { CLUSTER_ROLES, ROLE_BINDINGS } from '../../src/kube/rbac.js';
import { MemoryCluster } from '../../src/offline/memory-cluster.js';
import { whenSettled } from '../../src/query/caller.js';
import { IndexedTable } from '../../src/store/table.js';
import { ManualClock } from './manual-clock.js';
import { WIDGETS } from './widgets.js';

/**
 * The access layer over a played cluster, in which a token is its user's name. `bind` grants through a RoleBinding, and
 * `grantUnseen` as another authorizer would. `isAlone` is what the server says of RBAC.
 */
export async function startAccess({ namespaces = 0, readsBindings = true, isAlone = true, reviewMs = 0 } = {}) {
  const clock = new ManualClock();
  const [asked, notices, bound, unseen] = [[], [], new Map(), new Set()];
  const server = { failing: () => false, reviewMs };
  const tables = new Map([PODS, WIDGETS].map(({ id }) => [id, new IndexedTable()]));
  const occupy = (namespace, resource = PODS) =>
    tables.get(resource.id).replace(undefined, { uid: namespace, name: 'a', namespace });
  const vacate = (namespace) => tables.get(PODS.id).replace(tables.get(PODS.id).byUid.get(namespace), null);
  for (let i = 0; i < namespaces; i++) occupy(`n${i}`);

  const api = new MemoryCluster(clock, 'v1.34.3');
  for (const name of ['pods', 'secrets']) {
    const rules = [{ apiGroups: [''], resources: [name], verbs: ['list'] }];
    api.put(CLUSTER_ROLES, { metadata: { name, uid: name }, rules });
  }
  if (!readsBindings) api.list = () => Promise.reject(new ApiError('forbidden', 'No.'));

  const reviews = {
    userOf: async (username) => ({ username, groups: ['everyone'] }),
    listsEveryRule: async () => isAlone,
    async allows({ username }, permission, signal) {
      const { resource, namespace } = permission;
      asked.push({ username, ...permission });
      if (server.reviewMs > 0) await sleep(clock, server.reviewMs, signal);
      if (server.failing(permission)) throw new ApiError('unavailable', 'Down.');
      return isGranted(username, namespace, resource);
    },
  };
  const isGranted = (name, namespace, resource = 'pods') =>
    [name, 'everyone'].some((it) => bound.has(`${it}.${namespace}.${resource}`)) ||
    unseen.has(`${name}.${namespace}.${resource}`);

  const tablesByRight = new Map([...tables].map(([id, table]) => [id, [table]]));
  const cluster = { name: 'c', state: 'LIVE', data: { tables, tablesByRight } };
  let seed = 0;
  const shared = { clock, random: () => (seed = (seed + 0.618) % 1), cacheMs: 10_000, recheckMs: 60_000 };
  const reviewer = new Reviewer({ ...shared, cluster: 'c', api: reviews, onFailure() {} });
  const bindings = new WatchedBindings({ ...shared, api, reviews, onNotice: (it) => notices.push(it) });
  const finder = new Finder({ ...shared, cluster, reviewer, bindings });
  onTestFinished(async () => void (await Promise.all([finder, reviewer, bindings].map((part) => part.stop()))));
  const authority = { reviewer, bindings, finder };
  const fleet = { clock, clusters: [cluster] };
  const authenticate = kubernetesAuthenticator({
    ...shared,
    fleet,
    home: { name: 'c', authority },
    trusting: new Map(),
    tokenAudiences: new Map(),
  });
  await bindings.starting;

  /** A request, or with `watch` a socket. */
  async function open(user, { watch = false, named = [], rights = [] } = {}) {
    const session = await authenticate(`Bearer ${user}`, 'here');
    const caller = session.callerFor({ namespaces: () => named, rights: () => rights });
    const opened = { caller, rights: caller.rightsIn('c'), lapse: null, read };
    if (watch) session.watch((cause) => (opened.lapse = cause));
    function read(other = null) {
      return whenSettled(caller, other && { cluster: 'c', namespace: other }, () => ({
        namespaces: opened.rights.coversEveryNamespace(PODS) ? opened.rights.namespacesFor(PODS) : null,
        warned: caller.warnings().length > 0,
      }));
    }
    return opened;
  }

  return {
    ...{ clock, asked, notices, server, cluster, authority, occupy, vacate, open, isGranted },
    request: async (user, options) => (await open(user, options)).read(),
    grantUnseen: (user, namespace, resource = 'pods') => unseen.add(`${user}.${namespace}.${resource}`),
    bind(name, namespace, role = 'pods') {
      const uid = `${name}.${namespace}.${role}`;
      const subjects = [{ kind: name === 'everyone' ? 'Group' : 'User', name }];
      bound.set(uid, {
        metadata: { name: uid, namespace, uid },
        subjects,
        roleRef: { kind: 'ClusterRole', name: role },
      });
      api.put(ROLE_BINDINGS, bound.get(uid));
    },
    unbind(name, namespace) {
      const uid = `${name}.${namespace}.pods`;
      if (bound.has(uid)) api.delete(ROLE_BINDINGS, bound.get(uid));
      bound.delete(uid);
    },
  };
}

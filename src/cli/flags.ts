import type { FlagKey } from '../app/config.js';

export interface Flag extends FlagKey {
  /** What the help calls its value. A switch has none. */
  readonly value?: string;
  readonly help: string;
}

const flag = (name: string, key: Flag['key'], value: string, help: string): Flag => ({ name, key, value, help });
const repeatable = (...parts: Parameters<typeof flag>): Flag => ({ ...flag(...parts), repeatable: true });

const KUBECONFIG = flag('kubeconfig', 'kubeconfig', 'file', 'the kubeconfig to use (default: as kubectl finds it)');
const HOST = flag('host', 'host', 'address', 'the address to listen on (default: 127.0.0.1)');
const LOG_LEVEL = flag('log-level', 'logLevel', 'level', 'debug, info, warn, error or silent (default: info)');

export const CONTEXT_FLAGS: readonly Flag[] = [
  KUBECONFIG,
  repeatable('context', 'contexts', 'name', 'a context to follow (default: the current one)'),
  { name: 'all-contexts', key: 'allContexts', help: 'follow every context of the kubeconfig' },
];

export const SOURCE_FLAGS: readonly Flag[] = [
  ...CONTEXT_FLAGS,
  flag('cluster-name', 'clusterName', 'name', 'what to call the one cluster (default: its context, or in-cluster)'),
  repeatable(
    'snapshot',
    'snapshots',
    'path',
    'files or folders with the output of "kubectl get nodes,pods -A -o json", or - for standard input',
  ),
  { name: 'demo', key: 'demo', help: 'use simulated data instead of a real cluster' },
  flag('demo-seed', 'demoSeed', 'number', 'the seed of the simulation (default: 1)'),
];

/** The flags of everything that can feed the graph: clusters, Prometheus and node agents. */
export const GRAPH_FLAGS: readonly Flag[] = [
  ...SOURCE_FLAGS,
  repeatable('topology-level', 'topologyLevels', 'key', 'a node label that is a level, widest first (default: found)'),
  flag('prometheus', 'prometheus', 'url', 'the Prometheus that has the use of the cards'),
  repeatable('agent', 'agents', 'node=url', 'a node agent at a fixed address'),
  flag('agent-namespace', 'agentNamespace', 'name', 'find node agents by their pods in this namespace'),
  flag(
    'agent-selector',
    'agentSelector',
    'selector',
    "their pods' labels (default: app.kubernetes.io/component=agent)",
  ),
  flag('agent-key', 'agentKeyFile', 'file', 'the PEM private key that signs tokens for agents'),
];

export const SUBGRAPH_FLAG = repeatable(
  'subgraph',
  'subgraphs',
  'name=url',
  'another Federation subgraph to compose into the graph',
);

export const URL_FLAG = flag('url', 'url', 'url', 'ask a running gateway, with GPUGRAPH_TOKEN as the bearer token');

export const SERVE_FLAGS: readonly Flag[] = [
  HOST,
  flag('port', 'port', 'number', 'the port to listen on, or 0 for any free one (default: 4000)'),
  flag('metrics-port', 'metricsPort', 'number', 'serve Prometheus metrics on this port'),
  flag('base-path', 'basePath', 'path', 'serve everything under this path'),
  flag(
    'auth',
    'auth',
    'mode',
    '"kubernetes" shows each caller what their token may list; "oidc" adds single sign-on; "none" shows anyone everything; needed off loopback',
  ),
  { name: 'allow-mutations', key: 'allowMutations', help: 'let callers cordon, join and drain nodes' },
  flag('tls-cert', 'tlsCert', 'file', 'serve HTTPS with this PEM certificate chain'),
  flag('tls-key', 'tlsKey', 'file', "the certificate's PEM key"),
  repeatable('allowed-host', 'allowedHosts', 'name', 'a DNS name by which clients reach the gateway'),
  repeatable('cors-origin', 'corsOrigins', 'origin', 'another site whose pages may call the gateway'),
  LOG_LEVEL,
];

export const AGENT_FLAGS: readonly Flag[] = [
  flag('node-name', 'nodeName', 'name', "this node's name in the cluster (required)"),
  KUBECONFIG,
  flag(
    'pod-resources-socket',
    'podResourcesSocket',
    'path',
    "the kubelet's socket (default: /var/lib/kubelet/pod-resources/kubelet.sock)",
  ),
  flag('cri-socket', 'criSocket', 'path', "the container runtime's socket, which is as good as root on the node"),
  flag('cgroup-root', 'cgroupRoot', 'path', "where the host's cgroups are mounted (default: /sys/fs/cgroup)"),
  flag('reconcile-period', 'reconcilePeriod', 'duration', 'the time between rounds (default: 5s)'),
  flag(
    'force-remove-after',
    'forceRemoveAfter',
    'duration',
    'give up on a pod that has left after this long (default: 5m)',
  ),
  flag('drift-after', 'driftAfter', 'duration', 'how long a disagreement lasts before it is drift (default: 10s)'),
  repeatable(
    'allow-annotation',
    'allowedAnnotations',
    'key',
    "a pod annotation to pass on, or a prefix and * (default: the allocators')",
  ),
  flag('serve-socket', 'serveSocket', 'path', "serve the PodResources gRPC API here, from the agent's cache"),
  HOST,
  flag('port', 'port', 'number', 'the port to listen on, or 0 for any free one (default: 4100)'),
  flag('public-key', 'publicKeyFile', 'file', "the gateway's PEM public key or certificate; needed off loopback"),
  LOG_LEVEL,
];

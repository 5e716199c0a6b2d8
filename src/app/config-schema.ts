import { z } from 'zod';
import { MAX_LEVELS } from '../features/topology/model.js';
import { isLabelKey, isLabelValue, parseSelector } from '../kube/selector.js';
import { agentKeys, clusterAgentKeys } from './agent-config.js';
import { boolean, byName, headers, httpUrl, integer, labelKey, listOf, mapping } from './config-values.js';
import { oneOf, parsed, perVendor, text, url } from './config-values.js';
import { oidc } from './oidc-config.js';
import { prometheus } from './telemetry-config.js';

const basePath = parsed('a path such as /gpu', (input) => {
  const segments = input.split('/').filter((segment) => segment !== '');
  return segments.every((segment) => /^[\w~-][\w.~-]*$/.test(segment))
    ? segments.map((segment) => `/${segment}`).join('')
    : null;
});

const origin = parsed('an origin such as https://dashboard.example.com, or *', (input) => {
  if (input === '*') return input;
  const url = /^https?:\/\//i.test(input) && URL.canParse(input) ? new URL(input) : null;
  return url?.pathname === '/' ? url.origin : null;
});

const hostName = parsed(
  'a host name such as gpugraph.example.com',
  (input) => /^([\w.-]+)(:\d+)?$/.exec(input)?.[1]?.toLowerCase() ?? null,
);

const grants = z.record(z.string(), listOf(text), { error: 'must map each name to the groups that have it' });

const subgraph = mapping({
  url: httpUrl,
  subscriptionUrl: url('a ws or wss', /^wss?:\/\//i),
  headers,
  tokenFile: text,
  userHeader: parsed('a header name such as x-user', (input) => (/^[\w-]+$/.test(input) ? input.toLowerCase() : null)),
  timeoutMs: integer(1, 600_000),
  maxResponseBytes: integer(1024, 2 ** 28),
  scopes: grants,
  policies: grants,
  checksAccess: boolean,
});

const subgraphs = z.preprocess(
  byName,
  z.record(z.string().regex(/^(?!gpugraph$)[a-z][\w-]*$/i), subgraph, {
    error: 'must be NAME=URL, with a name such as cost that is not gpugraph',
  }),
);

const label = parsed('a label such as gpu=on', (input) => {
  const [key = '', value, ...rest] = input.split('=').map((part) => part.trim());
  return value !== undefined && rest.length === 0 && isLabelKey(key) && isLabelValue(value) ? { key, value } : null;
});

const resourceName = parsed('a resource name such as example.com/gpu', (input) =>
  input.includes('/') && isLabelKey(input) ? input : null,
);

const topologyLevels = listOf(labelKey).refine(
  (keys) => keys.length <= MAX_LEVELS && new Set(keys).size === keys.length,
  {
    error: `must be at most ${MAX_LEVELS} label keys, each once`,
  },
);

/** Every key of the configuration file. docs/configuration.md describes them. */
export const configSchema = mapping({
  kubeconfig: text,
  contexts: listOf(text),
  allContexts: boolean,
  clusterName: text,
  snapshots: listOf(text),
  demo: boolean,
  demoSeed: integer(0, 2 ** 32 - 1),
  url: httpUrl,

  host: text,
  port: integer(0, 65_535),
  metricsPort: integer(0, 65_535),
  shutdownDelayMs: integer(0, 600_000),
  watchSeconds: integer(2, 3_600),
  basePath,
  tlsCert: text,
  tlsKey: text,
  auth: oneOf(['none', 'kubernetes', 'oidc']),
  oidc,
  homeCluster: text,
  clusters: z.record(
    text,
    mapping({
      trustHomeIdentities: boolean,
      tokenAudiences: listOf(text),
      ...clusterAgentKeys,
      prometheus,
      topologyLevels,
      formerly: listOf(text),
    }),
    {
      error: 'must map cluster names to their settings',
    },
  ),
  nodeAccess: oneOf(['list-nodes', 'authenticated']),
  accessCacheMs: integer(0, 300_000),
  accessRecheckMs: integer(100, 3_600_000),
  allowMutations: boolean,
  allowedHosts: listOf(hostName),
  corsOrigins: listOf(origin),
  logLevel: oneOf(['debug', 'info', 'warn', 'error', 'silent']),

  subgraphs,
  subgraphPollMs: integer(10, 86_400_000),

  nodeSelectors: perVendor(parsed('a label selector', parseSelector)),
  resourceNames: perVendor(listOf(resourceName)),
  joinLabel: label,
  knownNodes: listOf(text),
  taskLabel: labelKey,
  topologyLevels,
  ownerKeys: listOf(labelKey),
  teamKeys: listOf(labelKey),

  ...agentKeys,
  prometheus,
  teamLabel: labelKey,

  limits: mapping({
    bodyBytes: integer(1024),
    documentLength: integer(1),
    tokens: integer(1),
    depth: integer(1),
    fields: integer(1),
    pageSize: integer(1),
    cost: integer(1),
    sockets: integer(1),
    subscriptions: integer(1),
    operationsPerSocket: integer(1),
    changeLog: integer(1, 10_000_000),
  }),
});

/** What was asked for. Defaults are applied where each value is used. */
export type Config = z.output<typeof configSchema>;

import { z } from 'zod';
import { parseDuration } from '../base/duration.js';
import { isRecord } from '../base/json.js';
import { parseSelector } from '../kube/selector.js';
import { httpUrl, integer, listOf, parsed, text } from './config-values.js';

const NODE_NAME = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;
const DAY_MS = 86_400_000;

/** A duration in milliseconds. It is written as Go writes one, such as `1m30s`, or as a number of seconds. */
function duration(minMs: number): z.ZodType<number> {
  const parse = (input: string): number | null => {
    const ms = parseDuration(input);
    return ms !== null && ms >= minMs && ms <= DAY_MS ? ms : null;
  };
  const asText = (input: unknown): unknown => (typeof input === 'number' ? String(input) : input);
  return z.preprocess(asText, parsed(`a duration from ${minMs}ms to 24h, such as 5s`, parse));
}

/** Kubernetes' own flags name sockets as URLs. */
const socket = text.transform((path) => path.replace(/^unix:(\/\/)?/, ''));

/** A mapping from nodes to URLs, or as flags give them, a list of `NODE=URL`. */
const agents = z.preprocess(
  (input): unknown =>
    isRecord(input)
      ? input
      : Object.fromEntries([input].flat().map((entry) => /^\s*(\S+?)\s*=(.*)$/.exec(String(entry))?.slice(1) ?? [''])),
  z.record(z.string().regex(NODE_NAME), httpUrl, { error: 'must be NODE=URL, such as gpu-1=http://127.0.0.1:4100' }),
);

/** The keys for node agents under `clusters.NAME`. */
export const clusterAgentKeys = {
  agents,
  agentNamespace: parsed('a namespace', (input) => (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(input) ? input : null)),
  agentSelector: parsed('a label selector', (input) => (parseSelector(input).length > 0 ? input : null)),
  agentKeyFile: text,
};

/** The top-level keys for node agents: how the gateway reaches them, and those of `gpugraph agent`. */
export const agentKeys = {
  ...clusterAgentKeys,
  agentTimeoutMs: integer(1, 600_000),

  nodeName: parsed("a node's name", (input) => (NODE_NAME.test(input) ? input : null)),
  podResourcesSocket: socket,
  criSocket: socket,
  serveSocket: socket,
  cgroupRoot: text,
  publicKeyFile: text,
  reconcilePeriod: duration(100),
  forceRemoveAfter: duration(0),
  driftAfter: duration(0),
  allowedAnnotations: listOf(text),
};

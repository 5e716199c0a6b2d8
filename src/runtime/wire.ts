// What is asked of an agent, and the shape that its answer must have. An agent runs among the tenants' pods, so nothing
// that it says is taken on trust.
import { z } from 'zod';
import { printable } from '../kube/errors.js';
import { CONTAINER_STATES, type Assignments, type NodePodEvent, type NodeReport } from '../kube/node-agent.js';

export const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
/** 256 cards with 256 replicas each. */
const MAX_UNITS = 65_536;
/** The pods of one node, with those that have ended and have yet to be cleared away. */
const MAX_PODS = 10_000;

export interface Question<T> {
  readonly query: string;
  /** Of the answer's `data`. */
  readonly shape: z.ZodType<{ answer: T }>;
}

const name = z.string().max(1024);
const int = z.int32().nonnegative();
const instant = z.number().min(0).max(8.64e15);
const problem = z
  .string()
  .transform((text) => printable(text.slice(0, 500)))
  .nullable();
const units = z.array(z.object({ resource: name, id: name, numaNodes: z.array(int) })).max(MAX_UNITS);
const resources = z.object({
  units,
  cpus: z.array(z.object({ id: int, numaNode: int.nullable() })),
  memory: z.array(z.object({ type: name, bytes: z.number(), numaNodes: z.array(int) })),
});
const entries = z.array(z.object({ key: name, value: z.string() }));
const podName = { uid: name, namespace: name, name };
const pod = z.object({
  ...podName,
  labels: entries,
  annotations: entries,
  sandboxes: z.array(
    z.object({
      runtimeId: name,
      runtimeHandler: name.nullable(),
      ready: z.boolean(),
      attempt: int,
      createdAt: instant.nullable(),
    }),
  ),
  containers: z.array(
    z.object({
      runtimeId: name.nullable(),
      sandboxId: name.nullable(),
      name,
      image: z.string().nullable(),
      state: z.enum(CONTAINER_STATES),
      attempt: int.nullable(),
      createdAt: instant.nullable(),
      assigned: resources.nullable(),
    }),
  ),
});
const drift = z.object({
  kind: z.enum(['LINGERING', 'MISSING']),
  namespace: name,
  name,
  since: instant,
  deviceIds: z.array(name),
});

export const REPORT: Question<NodeReport> = question(
  'query',
  'report(all: true)',
  z.object({
    nodeName: name,
    observedAt: instant,
    runtimeName: name.nullable(),
    runtimeVersion: name.nullable(),
    allocatable: resources.nullable(),
    pods: z.array(pod).max(MAX_PODS).nullable(),
    drift: z.array(drift).max(MAX_PODS).nullable(),
    problems: z.object({ allocatable: problem, assigned: problem, pods: problem, drift: problem }),
  }),
);

export const ASSIGNMENTS: Question<Assignments> = question(
  'subscription',
  'assignments',
  z.object({
    nodeName: name,
    problem,
    offered: units,
    withdrawn: units,
    held: z.array(z.object({ ...podName, container: name, units })).max(MAX_PODS),
  }),
);

export const POD_EVENTS: Question<NodePodEvent> = question(
  'subscription',
  'podChanged',
  z.object({ type: z.enum(['ADDED', 'DELETED']), observedAt: instant, pod, forced: z.boolean() }),
);

/** The selection is made from the shape, so the two cannot drift apart. */
function question<T>(operation: string, field: string, answer: z.ZodType<T>): Question<T> {
  return { query: `${operation} { answer: ${field}${selectionOf(answer)} }`, shape: z.object({ answer }) };
}

function selectionOf(type: unknown): string {
  if (type instanceof z.ZodNullable || type instanceof z.ZodArray) return selectionOf(type.unwrap());
  if (!(type instanceof z.ZodObject)) return '';
  const fields = Object.entries(type.shape).map(([field, inner]) => field + selectionOf(inner));
  return ` { ${fields.join(' ')} }`;
}

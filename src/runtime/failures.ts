import { quote } from '../kube/errors.js';
import { isRecord } from '../kube/objects.js';
import { MAX_ANSWER_BYTES } from './wire.js';

/** The message completes the sentence "The agent …". Callers see it, so it never holds the agent's address. */
export class AgentFailure extends Error {}

const TOO_LARGE: readonly unknown[] = ['UND_ERR_RES_EXCEEDED_MAX_SIZE', 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH'];

/** From a socket's error or close event, or from a list of GraphQL errors. */
export function failureOf(cause: unknown): AgentFailure {
  if (cause instanceof AgentFailure) return cause;
  if (Array.isArray(cause)) return new AgentFailure(`answered with an error${firstMessageOf(cause)}`);
  const code = isRecord(cause) ? cause.code : undefined;
  if (TOO_LARGE.includes(code)) return new AgentFailure(`sent more than ${MAX_ANSWER_BYTES / 2 ** 20} MiB`);
  return new AgentFailure(typeof code === 'string' ? `cannot be reached (${code})` : 'closed the connection');
}

export function refusalOf(status: number, body: string): AgentFailure {
  const answer = parseJson(body);
  return new AgentFailure(`refused with HTTP ${status}${firstMessageOf(isRecord(answer) && answer.errors)}`);
}

export function silence(timeoutMs: number): AgentFailure {
  return new AgentFailure(`did not answer within ${timeoutMs / 1000} s`);
}

export function crowdedOut(timeoutMs: number): AgentFailure {
  return new AgentFailure(`had too little of its ${timeoutMs / 1000} s, which went on waiting for other agents`);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function firstMessageOf(errors: unknown): string {
  const [first] = Array.isArray(errors) ? (errors as unknown[]) : [];
  return isRecord(first) ? `: ${quote(first.message, 200)}` : '';
}

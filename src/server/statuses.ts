import type { Refusal } from '../base/refusal.js';

const STATUSES: Partial<Record<Refusal['code'], number>> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  LIMIT_EXCEEDED: 429,
};

/** The HTTP status of a request that is refused before any operation runs. */
export function statusOf({ code }: Refusal): number {
  return STATUSES[code] ?? 503;
}

import { ApiError } from './cluster-api.js';
import type { Credentials } from './credentials.js';
import { callJson } from './http-transport.js';
import { isRecord } from '../base/json.js';

/** As a TokenReview gives it. */
export interface KubeUser {
  readonly username: string;
  readonly uid?: string;
  readonly groups?: readonly string[];
  readonly extra?: Readonly<Record<string, readonly string[]>>;
}

/** Without a namespace, it is about all of them. */
export interface Permission {
  readonly verb: string;
  /** Empty for the core group. */
  readonly group: string;
  readonly resource: string;
  readonly subresource?: string;
  readonly namespace?: string;
}

export const EVICT_PODS: Permission = { verb: 'create', group: '', resource: 'pods', subresource: 'eviction' };

/** A cluster's word on callers. Calls fail with an `ApiError`. */
export interface ReviewApi {
  /** Null for a token that the cluster does not accept. */
  userOf(token: string, signal: AbortSignal): Promise<KubeUser | null>;
  allows(user: KubeUser, permission: Permission, signal: AbortSignal): Promise<boolean>;
  /** False when the cluster has an authorizer that cannot say what it allows, as a webhook cannot. */
  listsEveryRule(signal: AbortSignal): Promise<boolean>;
}

export class HttpReviewApi implements ReviewApi {
  constructor(private readonly credentials: Credentials) {}

  async userOf(token: string, signal: AbortSignal): Promise<KubeUser | null> {
    const { authenticated, user } = await this.review('authentication', 'TokenReview', { token }, signal).catch(
      (error: unknown) => {
        if (!(error instanceof ApiError && error.status)) throw error;
        // What the server said is left out: a proxy may quote the request, and so the token.
        const { code } = error.status;
        const message = `Cannot create tokenreviews: the API server answered ${code}.`;
        const status = { code, message: '', causes: [] };
        throw Object.assign(new ApiError(error.failure, message, error.retryAfterMs), { status });
      },
    );
    const named = isRecord(user) && typeof user.username === 'string' && user.username !== '';
    return authenticated === true && named ? (user as unknown as KubeUser) : null;
  }

  async allows(
    { username, uid, groups, extra }: KubeUser,
    permission: Permission,
    signal: AbortSignal,
  ): Promise<boolean> {
    const spec = {
      user: username,
      uid,
      groups,
      extra,
      resourceAttributes: { version: permission.group ? '*' : 'v1', ...permission },
    };
    return (await this.review('authorization', 'SubjectAccessReview', spec, signal)).allowed === true;
  }

  async listsEveryRule(signal: AbortSignal): Promise<boolean> {
    // Such an authorizer makes anyone's rules incomplete, in any namespace, so the gateway asks for its own.
    const { incomplete } = await this.review(
      'authorization',
      'SelfSubjectRulesReview',
      { namespace: 'default' },
      signal,
    );
    return incomplete === false;
  }

  /** Resolves to the review's status. */
  private async review(
    group: string,
    kind: string,
    spec: object,
    signal: AbortSignal,
  ): Promise<Record<string, unknown>> {
    const [apiVersion, plural] = [`${group}.k8s.io/v1`, `${kind.toLowerCase()}s`];
    const answer = await callJson(
      this.credentials,
      {
        action: `create ${plural}`,
        method: 'POST',
        readOnly: true,
        path: `/apis/${apiVersion}/${plural}`,
        body: { apiVersion, kind, spec },
      },
      signal,
    );
    if (isRecord(answer) && isRecord(answer.status)) return answer.status;
    throw new ApiError('garbled', `Cannot create ${plural}: the answer is not a review.`);
  }
}

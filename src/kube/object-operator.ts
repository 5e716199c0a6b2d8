import { isRecord } from '../base/json.js';
import { ApiError, apiVersionOf, type Resource } from './cluster-api.js';
import type { Credentials } from './credentials.js';
import { HttpClusterApi } from './http-api.js';
import { callJson, type ApiRequest } from './http-transport.js';
import { isRawObject, type RawObject, type StringMap } from './objects.js';
import type { Permission } from './reviews.js';

export interface NewObject {
  readonly metadata: { readonly name: string; readonly annotations?: StringMap };
  readonly spec: object;
}

/** Reads and writes single objects that have no namespace, in one caller's name. Calls fail with an `ApiError`. */
export interface ObjectOperator {
  /** The plural names of the resources under an API path. None when that path is not served. */
  resourcesAt(apiPath: string, signal: AbortSignal): Promise<readonly string[]>;
  may(permission: Permission, signal: AbortSignal): Promise<boolean>;
  /** Null when there is none. */
  get(resource: Resource, name: string, signal: AbortSignal): Promise<RawObject | null>;
  /** Null when the name is taken. */
  create(resource: Resource, object: NewObject, dryRun: boolean, signal: AbortSignal): Promise<RawObject | null>;
  /** Leaves its other annotations alone. */
  annotate(
    resource: Resource,
    name: string,
    annotations: StringMap,
    dryRun: boolean,
    signal: AbortSignal,
  ): Promise<RawObject>;
  /** Never deletes a later object of the same name. One that has gone already is no failure. */
  delete(resource: Resource, object: RawObject, dryRun: boolean, signal: AbortSignal): Promise<void>;
}

export class HttpObjectOperator implements ObjectOperator {
  constructor(private readonly credentials: Credentials) {}

  resourcesAt(apiPath: string, signal: AbortSignal): Promise<string[]> {
    return new HttpClusterApi(this.credentials).resourcesAt(apiPath, signal);
  }

  async may(resourceAttributes: Permission, signal: AbortSignal): Promise<boolean> {
    const [action, apiVersion] = ['create selfsubjectaccessreviews', 'authorization.k8s.io/v1'];
    const body = { apiVersion, kind: 'SelfSubjectAccessReview', spec: { resourceAttributes } };
    const path = `/apis/${apiVersion}/selfsubjectaccessreviews`;
    const review = await callJson(this.credentials, { action, method: 'POST', readOnly: true, path, body }, signal);
    if (isRecord(review) && isRecord(review.status)) return review.status.allowed === true;
    throw new ApiError('garbled', `Cannot ${action}: the answer is not a review.`);
  }

  get(resource: Resource, name: string, signal: AbortSignal): Promise<RawObject | null> {
    return this.send({ action: `get ${resource.plural}`, path: pathOf(resource, name) }, signal).catch(nullAt(404));
  }

  create(resource: Resource, object: NewObject, dryRun: boolean, signal: AbortSignal): Promise<RawObject | null> {
    const { apiPath, plural, kind } = resource;
    const body = { apiVersion: apiVersionOf(resource), kind, ...object };
    const request = { action: `create ${plural}`, path: `${apiPath}/${plural}`, query: writeQuery(dryRun), body };
    return this.send({ ...request, method: 'POST' }, signal).catch(nullAt(409));
  }

  annotate(
    resource: Resource,
    name: string,
    annotations: StringMap,
    dryRun: boolean,
    signal: AbortSignal,
  ): Promise<RawObject> {
    const request = { action: `patch ${resource.plural}`, path: pathOf(resource, name), query: writeQuery(dryRun) };
    return this.send({ ...request, method: 'PATCH', body: { metadata: { annotations } } }, signal);
  }

  async delete(resource: Resource, { metadata }: RawObject, dryRun: boolean, signal: AbortSignal): Promise<void> {
    // The server reads a deletion's query only when it has no body, which a proxy may have dropped.
    const body = { preconditions: { uid: metadata.uid }, ...(dryRun && { dryRun: ['All'] }) };
    const query = { ...(dryRun && { dryRun: 'All' }) };
    const request = { action: `delete ${resource.plural}`, path: pathOf(resource, metadata.name), query, body };
    await callJson(this.credentials, { ...request, method: 'DELETE' }, signal).catch(nullAt(404));
  }

  private async send(request: ApiRequest, signal: AbortSignal): Promise<RawObject> {
    const object = await callJson(this.credentials, request, signal);
    if (isRawObject(object)) return object;
    throw new ApiError('garbled', `Cannot ${request.action}: the answer is not a Kubernetes object.`);
  }
}

export function writeQuery(dryRun: boolean): Record<string, string> {
  return { fieldManager: 'gpugraph', ...(dryRun && { dryRun: 'All' }) };
}

/** An owner's name is any text that a pod's author likes, and no encoding keeps dots from climbing a path. */
export function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new ApiError('not-found', 'No object can have that name.');
  return encodeURIComponent(name);
}

function pathOf({ apiPath, plural }: Resource, name: string): string {
  return `${apiPath}/${plural}/${segment(name)}`;
}

function nullAt(code: number): (error: unknown) => null {
  return (error) => {
    if (error instanceof ApiError && error.status?.code === code) return null;
    throw error;
  };
}

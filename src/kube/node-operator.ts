import { ApiError } from './cluster-api.js';
import type { Credentials } from './credentials.js';
import { callJson } from './http-transport.js';
import { isRecord } from '../base/json.js';
import { HttpObjectOperator, segment, writeQuery, type ObjectOperator } from './object-operator.js';
import { isRawObject, type RawNode, type RawPod } from './objects.js';
import { EVICT_PODS } from './reviews.js';

type Changes = Readonly<Record<string, string | null>>;

/** A JSON merge patch, which leaves alone whatever it does not name. Null removes an entry, and a list is replaced whole. */
export interface NodePatch {
  readonly metadata?: {
    readonly labels?: Changes;
    readonly annotations?: Changes;
    /** The patch is refused with 409 if the node has changed since this version. */
    readonly resourceVersion?: string | undefined;
  };
  readonly spec?: Pick<NonNullable<RawNode['spec']>, 'unschedulable' | 'taints'>;
}

export interface EvictionOptions {
  readonly gracePeriodSeconds?: number | null | undefined;
  /** The eviction is checked like any other, against disruption budgets too, and changes nothing. */
  readonly dryRun?: boolean;
}

/** All that a mutation asks of a cluster, in one caller's name. Calls fail with an `ApiError`. */
export interface NodeOperator {
  readonly objects: ObjectOperator;
  /** Resolves to the node after the patch. A dry run is checked like any other, and is not stored. */
  patchNode(name: string, patch: NodePatch, dryRun: boolean, signal: AbortSignal): Promise<RawNode>;
  podsOn(nodeName: string, signal: AbortSignal): Promise<RawPod[]>;
  daemonSetExists(namespace: string, name: string, signal: AbortSignal): Promise<boolean>;
  /** Whether the caller has the right in a namespace, or with null in all of them. */
  mayEvict(namespace: string | null, signal: AbortSignal): Promise<boolean>;
  /** Never evicts a later pod of the same name. */
  evict(pod: RawPod, options: EvictionOptions, signal: AbortSignal): Promise<void>;
}

export class HttpNodeOperator implements NodeOperator {
  readonly objects: ObjectOperator;

  constructor(private readonly credentials: Credentials) {
    this.objects = new HttpObjectOperator(credentials);
  }

  async patchNode(name: string, body: NodePatch, dryRun: boolean, signal: AbortSignal): Promise<RawNode> {
    const action = 'patch nodes';
    const query = writeQuery(dryRun);
    const path = `/api/v1/nodes/${segment(name)}`;
    const node = await callJson(this.credentials, { action, method: 'PATCH', path, query, body }, signal);
    if (isRawObject(node)) return node;
    throw new ApiError('garbled', `Cannot ${action}: the answer is not a node.`);
  }

  /** In one answer: a node has a few hundred pods at most. */
  async podsOn(nodeName: string, signal: AbortSignal): Promise<RawPod[]> {
    const action = 'list pods';
    const query = { fieldSelector: `spec.nodeName=${nodeName.replace(/[\\,=]/g, '\\$&')}` };
    const list = await callJson(this.credentials, { action, path: '/api/v1/pods', query }, signal);
    const items: unknown = isRecord(list) && list.kind === 'PodList' && (list.items ?? []);
    if (Array.isArray(items) && items.every(isRawObject)) return items;
    throw new ApiError('garbled', `Cannot ${action}: the answer is not a list of pods.`);
  }

  async daemonSetExists(namespace: string, name: string, signal: AbortSignal): Promise<boolean> {
    try {
      const path = `/apis/apps/v1/namespaces/${segment(namespace)}/daemonsets/${segment(name)}`;
      await callJson(this.credentials, { action: 'get daemonsets', path }, signal);
      return true;
    } catch (error) {
      if (error instanceof ApiError && error.failure === 'not-found') return false;
      throw error;
    }
  }

  mayEvict(namespace: string | null, signal: AbortSignal): Promise<boolean> {
    return this.objects.may({ ...EVICT_PODS, ...(namespace !== null && { namespace }) }, signal);
  }

  async evict(
    { metadata }: RawPod,
    { gracePeriodSeconds, dryRun }: EvictionOptions,
    signal: AbortSignal,
  ): Promise<void> {
    const { namespace = '', name, uid } = metadata;
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { namespace, name },
      deleteOptions: { preconditions: { uid }, ...(gracePeriodSeconds != null && { gracePeriodSeconds }) },
    };
    const path = `/api/v1/namespaces/${segment(namespace)}/pods/${segment(name)}/eviction`;
    const query = { ...(dryRun && { dryRun: 'All' }) };
    await callJson(this.credentials, { action: 'create pods/eviction', method: 'POST', path, query, body }, signal);
  }
}

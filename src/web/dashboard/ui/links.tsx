import type { ReactElement, ReactNode } from 'react';
import { useAccess, useScope } from '../fleet.js';
import { amount, cardName, isPlaceholder, UNKNOWN, type CardIdentity } from '../format.js';
import type { JobNameFragment, NodeNameFragment, PodNameFragment, QueueNameFragment } from '../generated/operations.js';
import { Link, useParams } from '../navigation.js';
import type { Params } from '../routes.js';

/** A tenant's namespace goes along, since they may have to name it to see the pods on a node or a card. */
function useTenantParams(): Params {
  const { namespace } = useParams();
  return useScope().seesAllPods ? {} : { namespace };
}

/** A tenant knows the name of their pod's node, but may have no page for it. */
export function NodeLink({ node: { name, cluster } }: { readonly node: Omit<NodeNameFragment, 'id'> }): ReactElement {
  const params = useTenantParams();
  return useAccess(cluster.name)?.seesNodes ? (
    <Link to={['node', cluster.name, name]} params={params}>
      {name}
    </Link>
  ) : (
    <>{name}</>
  );
}

/** Some of `total` nodes, on one line. */
export function NodeLinks({ nodes, total = 0 }: { nodes: readonly NodeNameFragment[]; total?: number }): ReactElement {
  return (
    <span className="inline-list">
      {nodes.map((node) => (
        <NodeLink key={node.id} node={node} />
      ))}
      {total > nodes.length && <span className="muted">and {amount(total - nodes.length)} more</span>}
    </span>
  );
}

/** A page that is found by an id names no namespace, so a tenant is given the object's own. */
function useOwnParams(namespace: string | null): Params {
  const params = useTenantParams();
  return useScope().seesAllPods || namespace === null ? params : { namespace };
}

export function JobLink({ job }: { readonly job: JobNameFragment }): ReactElement {
  return (
    <Link to={['job', job.id]} params={useOwnParams(job.namespace)} title={job.kind}>
      <span className="muted">{job.namespace}/</span>
      {job.name}
    </Link>
  );
}

/** `isShort` leaves out the namespace, beside a job that has the same. */
export function QueueLink({ queue, isShort = false }: { queue: QueueNameFragment; isShort?: boolean }): ReactElement {
  return (
    <Link to={['queue', queue.id]} params={useOwnParams(queue.namespace)} title={queue.kind}>
      {!isShort && queue.namespace !== null && <span className="muted">{queue.namespace}/</span>}
      {queue.name}
    </Link>
  );
}

export function PodLink({ pod }: { readonly pod: PodNameFragment }): ReactElement {
  return (
    <Link to={['pod', pod.cluster.name, pod.namespace, pod.name]} params={useTenantParams()}>
      <span className="muted">{pod.namespace}/</span>
      {pod.name}
    </Link>
  );
}

/** Pods, one to a line. Null is shown as unknown. */
export function PodLinks({ pods }: { readonly pods: readonly PodNameFragment[] | null | undefined }): ReactNode {
  return (
    pods?.map((pod) => (
      <div key={pod.id}>
        <PodLink pod={pod} />
      </div>
    )) ?? UNKNOWN
  );
}

/** A figure that leads to the view which lists what it counts. */
export function linked(count: number | undefined, view: string, params?: Params): ReactElement {
  return (
    <Link to={[view]} params={params}>
      {amount(count)}
    </Link>
  );
}

export function CardLink({ card }: { readonly card: CardIdentity & { readonly id: string } }): ReactElement {
  const params = useTenantParams();
  return isPlaceholder(card) ? (
    <span className="muted nowrap">{cardName(card)}</span>
  ) : (
    <Link className="nowrap" title={card.uuid ?? undefined} to={['card', card.id]} params={params}>
      {cardName(card)}
    </Link>
  );
}

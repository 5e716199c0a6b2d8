import { ApiError } from '../../kube/cluster-api.js';
import type { NodePatch } from '../../kube/node-operator.js';
import type { RawNode } from '../../kube/objects.js';
import type { Target } from './targets.js';

/** A conflict means that another writer has succeeded, so this many can write at once: more than a node has cards. */
const MAX_ATTEMPTS = 20;

/** A patch that depends on what the node has now. */
export type Revision = (node: RawNode) => NodePatch;

/** Reads a node afresh and patches that very version, so that no other writer's change is lost. Resolves to the result. */
export async function reviseNode({ call }: Target, name: string, revise: Revision, dryRun: boolean): Promise<RawNode> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    // A dry run of an empty patch reads the node with no right beyond the one to change it.
    const node = await call((operator, signal) => operator.patchNode(name, {}, true, signal));
    const { metadata, spec } = revise(node);
    const patch = { metadata: { ...metadata, resourceVersion: node.metadata.resourceVersion }, ...(spec && { spec }) };
    try {
      return await call((operator, signal) => operator.patchNode(name, patch, dryRun, signal));
    } catch (error) {
      if (!(error instanceof ApiError && error.status?.code === 409)) throw error;
    }
  }
  throw new ApiError('unavailable', `Cannot patch ${name}: others changed it first ${MAX_ATTEMPTS} times. Try again.`);
}

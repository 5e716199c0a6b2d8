// The tests' real control plane and objects, for a benchmark.
import { requireProgram, support } from './test-support.js';

await requireProgram('setup/find-programs.ts', 'controlPlane');

export const { GATEWAY_RULES, RBAC_RULES, startControlPlane } = await support('servers/control-plane.ts');
export const { gpuNode, gpuPod } = await support('objects/objects.ts');

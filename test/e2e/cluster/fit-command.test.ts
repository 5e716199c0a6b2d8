import { expect, it, onTestFinished } from 'vitest';
import { run } from '../../support/cli.js';
import { disruptionBudget, ownedBy, READY } from '../../support/objects/drain-objects.js';
import { placedNode } from '../../support/objects/topology-objects.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';

const resident = (nodeName, cards) => ({
  kind: 'Pod',
  metadata: { name: `on-${nodeName}`, namespace: 'default', labels: { on: nodeName }, ...ownedBy() },
  spec: { nodeName, containers: [{ name: 'c', image: 'i', resources: { limits: { 'nvidia.com/gpu': cards } } }] },
  status: { phase: 'Running', ...READY },
});

it.skipIf(!hasControlPlane)('fit reads disruption budgets before it advises a move', async () => {
  const kube = await startControlPlane();
  onTestFinished(() => kube.stop());
  const status = {
    observedGeneration: 1,
    disruptionsAllowed: 0,
    currentHealthy: 1,
    desiredHealthy: 1,
    expectedPods: 1,
  };
  const budget = disruptionBudget('guard', { minAvailable: 1, selector: { matchLabels: { on: 'a' } } }, status);
  await kube.createAll([placedNode('a'), placedNode('b'), resident('a', '1'), resident('b', '2'), budget]);
  const { stdout, stderr } = await run(['fit', '--cards', '8', '-o', 'json', '--kubeconfig', kube.kubeconfig]);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).makeRoom).toMatchObject({ unchecked: [], moves: [{ pod: { name: 'on-b' } }] });
});

// Racks on a real control plane, for the tests of drains.
import { expect } from 'vitest';
import { disruptionBudget, NO_GRACE, ownedBy, READY } from '../objects/drain-objects.js';
import { node, pod } from '../objects/objects.js';
import type { ControlPlane } from './control-plane.js';

/** The least that the manual asks of a caller who drains. */
export const DRAINER_RULES = [
  ['list patch', 'nodes'],
  ['list', 'pods'],
  ['create', 'pods/eviction'],
  ['get', 'daemonsets', 'apps'],
];

/** Nodes `NAME-1` and so on with the label `rack=NAME`, whose pods are in the namespace `NAME`. */
export async function createRack(kube: ControlPlane, name: string, size = 2) {
  const names = Array.from({ length: size }, (_, i) => `${name}-${i + 1}`);
  const options = { labels: { rack: name }, resources: { 'nvidia.com/gpu': '8' } };
  const nodes = await kube.createAll(names.map((each) => node(each, options)));
  const items = async (path) => (await kube.call('GET', path)).items;
  const add = (podName: string, on = 1, { spec, ...more } = {}) =>
    kube.create(
      pod(podName, {
        on: `${name}-${on}`,
        namespace: name,
        metadata: ownedBy(),
        status: READY,
        spec: { ...NO_GRACE, ...spec },
        ...more,
      }),
    );
  return {
    names,
    add,
    pods: async () => (await items(`/api/v1/namespaces/${name}/pods`)).map(({ metadata }) => metadata.name),
    cordoned: async () =>
      (await items(`/api/v1/nodes?labelSelector=rack=${name}`)).flatMap(({ metadata, spec }) =>
        spec.unschedulable ? metadata.name : [],
      ),
    uncordon: (index: number) => kube.patch(nodes[index - 1], { spec: { unschedulable: false } }),
    /** Puts the pods labelled `app=APP` under a budget, and waits until the disruption controller has counted them. */
    async guard(app: string, spec: object, budgetName = app) {
      const budget = await kube.create(
        disruptionBudget(budgetName, { selector: { matchLabels: { app } }, ...spec }, undefined, name),
      );
      const path = `/apis/policy/v1/namespaces/${name}/poddisruptionbudgets/${budgetName}`;
      await expect
        .poll(async () => (await kube.call('GET', path)).status.expectedPods, { timeout: 30_000 })
        .toBeGreaterThan(0);
      return budget;
    },
  };
}

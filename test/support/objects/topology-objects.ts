import { node } from './objects.js';

export const ZONE = 'topology.kubernetes.io/zone';

/** A device plugin's node. */
export const placedNode = (name: string, labels: object = {}, cards = 8) =>
  node(name, { labels, resources: { 'nvidia.com/gpu': String(cards) } });

const object = (apiVersion, kind, name, spec, labels = undefined) => ({
  apiVersion,
  kind,
  metadata: { name, uid: `uid-${kind}-${name}`, labels },
  spec,
});
const levelsOf = (levels) => ({ levels: levels.map((it) => (typeof it === 'string' ? { nodeLabel: it } : it)) });

export const kueueTopology = (name: string, ...levels) =>
  object('kueue.x-k8s.io/v1beta2', 'Topology', name, levelsOf(levels));
export const kaiTopology = (name: string, ...levels) =>
  object('kai.scheduler/v1alpha1', 'Topology', name, levelsOf(levels));

export const hyperNode = (name: string, tier, members, { tierName = undefined, labels = undefined } = {}) =>
  object('topology.volcano.sh/v1alpha1', 'HyperNode', name, { tier, tierName, members }, labels);
export const exactly = (name: string, type = 'Node') => ({ type, selector: { exactMatch: { name } } });
export const matching = (pattern: string, type = 'Node') => ({ type, selector: { regexMatch: { pattern } } });
export const labelled = (labelMatch: object, type = 'Node') => ({ type, selector: { labelMatch } });

// Kueue's and KAI's Topology, which have the same list of levels.
import { quote } from '../../../base/errors.js';
import type { RawObject } from '../../../kube/objects.js';
import { isLabelKey } from '../../../kube/selector.js';
import { watchedKind, type StoredRecord } from '../../../store/kind.js';
import { IDENTITY, keep } from '../../../store/shape.js';
import { projectSafely, textOrNull } from '../../cards/providers/project.js';
import { MAX_LEVELS, TOUCHES_TOPOLOGY, type Hierarchy } from '../model.js';

type RawTopology = RawObject & { spec?: { levels?: { nodeLabel?: unknown; alias?: unknown }[] } };

export interface TopologyRecord extends StoredRecord {
  /** Empty when there is a problem: without one of its levels, the others would make false neighbours. */
  readonly keys: Hierarchy;
  readonly aliases: readonly (readonly [alias: string, key: string])[];
  readonly problems: readonly string[];
}

const TOPOLOGY = {
  kind: 'Topology',
  plural: 'topologies',
  namespaced: false,
  shape: { metadata: IDENTITY, spec: { levels: keep('nodeLabel', 'alias') } },
  project: (raw: RawTopology): TopologyRecord => projectSafely(raw, project),
  ...TOUCHES_TOPOLOGY,
} as const;

export const KUEUE_TOPOLOGIES = watchedKind({
  ...TOPOLOGY,
  group: 'kueue.x-k8s.io',
  versions: ['v1beta2', 'v1beta1', 'v1alpha1'],
  need: { feature: 'topology', without: "The levels that Kueue's Topology declares are left out." },
});

export const KAI_TOPOLOGIES = watchedKind({
  ...TOPOLOGY,
  group: 'kai.scheduler',
  versions: ['v1alpha1'],
  need: { feature: 'topology', without: "The levels that KAI's Topology declares are left out." },
});

function project({ metadata: { uid, name }, spec }: RawTopology, known: readonly string[]): TopologyRecord {
  const levels = (spec?.levels ?? []).map(
    ({ nodeLabel, alias }) => [textOrNull(alias), textOrNull(nodeLabel) ?? ''] as const,
  );
  const keys = levels.map(([, key]) => key);
  const problem = known[0] ?? faultIn(keys);
  if (problem) return { uid, name, keys: [], aliases: [], problems: [problem] };
  return {
    uid,
    name,
    keys,
    aliases: levels.flatMap(([alias, key]) => (alias ? [[alias, key] as const] : [])),
    problems: [],
  };
}

function faultIn(keys: Hierarchy): string | null {
  if (keys.length === 0 || keys.length > MAX_LEVELS)
    return `It is left out: it has ${keys.length} levels, and must have from 1 to ${MAX_LEVELS}.`;
  const invalid = keys.find((key) => !isLabelKey(key));
  if (invalid !== undefined) return `It is left out: the level ${quote(invalid)} is not a label key.`;
  const repeated = keys.find((key, at) => keys.indexOf(key) < at);
  return repeated === undefined ? null : `It is left out: it has the level ${quote(repeated)} twice.`;
}

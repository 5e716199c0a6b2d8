import { stringMap, type RawObject, type StringMap } from '../../../kube/objects.js';
import { watchedKind } from '../../../store/kind.js';
import { IDENTITY, keep } from '../../../store/shape.js';
import type { Toleration } from '../../cards/model/needs.js';
import type { Taint } from '../../cards/model/node-record.js';
import type { Projected } from '../../cards/model/projected.js';
import { projectSafely, textOrNull } from '../../cards/providers/project.js';
import { KUEUE } from './kinds.js';

type RawRule = Partial<Record<'key' | 'operator' | 'value' | 'effect', string>>;

interface RawFlavor extends RawObject {
  spec?: { nodeLabels?: unknown; nodeTaints?: RawRule[]; tolerations?: RawRule[]; topologyName?: string };
}

/** The nodes that a part of Kueue's quota is for. */
export interface Flavor extends Projected {
  readonly nodeLabels: StringMap;
  /** A pod must tolerate these to be given the flavor. */
  readonly taints: readonly Taint[];
  /** Kueue adds these to the pods that it gives the flavor. */
  readonly tolerations: readonly Toleration[];
  /** Kueue looks at the nodes' room before it admits to it. */
  readonly hasTopology: boolean;
}

export const FLAVORS = watchedKind({
  ...KUEUE,
  kind: 'ResourceFlavor',
  plural: 'resourceflavors',
  namespaced: false,
  need: { feature: 'queues', without: 'Every job is taken to suit every flavor of its queue.' },
  shape: { metadata: IDENTITY, spec: keep('nodeLabels', 'nodeTaints', 'tolerations', 'topologyName') },
  project: (raw: RawFlavor) => projectSafely(raw, projectFlavor),
  touches: () => ['queues/'],
  touchesAll: () => ['queues/'],
});

function projectFlavor({ metadata: { uid, name }, spec }: RawFlavor, problems: readonly string[]): Flavor {
  const rules = (list: RawRule[] = []): Toleration[] =>
    list.map(({ key = '', operator = 'Equal', value = '', effect = '' }) => ({ key, operator, value, effect }));
  return {
    uid,
    name,
    nodeLabels: stringMap(spec?.nodeLabels),
    taints: rules(spec?.nodeTaints),
    tolerations: rules(spec?.tolerations),
    hasTopology: textOrNull(spec?.topologyName) !== null,
    problems,
  };
}

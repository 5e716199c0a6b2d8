import type { V1PodSpec } from '@kubernetes/client-node';
import { compact, equal, NONE } from '../../../base/values.js';
import type { Report } from '../../../kube/amounts.js';
import type { RawMetadata, RawPod } from '../../../kube/objects.js';
import { containersOf, peakDemand, requestOf } from '../../../kube/pod-requests.js';
import { trim, type Shape } from '../../../store/shape.js';
import { waitingCardsOf } from '../../cards/derive/resolve/waiting.js';
import { METADATA } from '../../cards/kinds/metadata.js';
import { POD_SPEC } from '../../cards/kinds/pods.js';
import { BoundedMap } from '../../cards/providers/interning.js';
import { projectPod } from '../../cards/providers/pod-record.js';
import { textOrNull } from '../../cards/providers/project.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import { isPlacementAnnotation, isReadAnnotation, vendorOfResource } from '../../cards/providers/registry.js';
import type { PodTemplate } from '../model/records.js';

export interface RawTemplate {
  metadata?: Partial<RawMetadata>;
  spec?: V1PodSpec;
}

export const TEMPLATE: Shape = {
  metadata: { labels: true, annotations: METADATA.annotations ?? false },
  spec: POD_SPEC,
};

/** What a kind's `project` has for reading the templates of one object. */
export interface Reading {
  readonly cluster: string;
  readonly settings: ProviderSettings;
  readonly report: Report;
}

interface Placement {
  metadata: { name: string; uid: string; annotations: Record<string, string> };
  spec: NonNullable<RawPod['spec']>;
}

const templates = new BoundedMap<string, PodTemplate>(5_000);

const setsByTemplate = new WeakMap<PodTemplate, readonly (readonly object[])[]>();
const LISTS_PER_TEMPLATE = 12;

/** A quick look, so that the many objects without cards are not read any further. */
export function mayAskForCards({ metadata, spec }: RawTemplate = {}, settings: ProviderSettings): boolean {
  if (spec?.resourceClaims?.length || Object.keys(metadata?.annotations ?? {}).some(isReadAnnotation)) return true;
  return [...(spec?.initContainers ?? NONE), ...(spec?.containers ?? NONE)].some(({ resources }) =>
    Object.keys({ ...resources?.requests, ...resources?.limits }).some((name) => vendorOfResource(name, settings)),
  );
}

/** One copy of a list of pod sets. The jobs of one template come in few sizes. */
export function sharedSets<Like extends { readonly template: PodTemplate }>(sets: readonly Like[]): readonly Like[] {
  const [first] = sets;
  if (!first) return NONE;
  const known = setsByTemplate.get(first.template) ?? NONE;
  const found = known.find((other) => equal(other, sets)) as readonly Like[] | undefined;
  if (found) return found;
  const kept = compact(sets);
  setsByTemplate.set(first.template, [kept, ...known.slice(0, LISTS_PER_TEMPLATE - 1)]);
  return kept;
}

export function hasCards({ cards, claimTemplates }: PodTemplate): boolean {
  return cards > 0 || claimTemplates.length > 0;
}

/** A copy of a template with only what decides where its pods may run: no environment, command, image or label. */
export function placementOf(raw: RawTemplate | undefined): Placement {
  const spec = trim(raw?.spec ?? {}, POD_SPEC) as Placement['spec'];
  // Jobs differ most in their images, which make no difference to where they fit.
  for (const { spec: container } of containersOf({ spec } as RawPod)) delete container.image;
  const annotations = Object.entries(raw?.metadata?.annotations ?? {}).filter(
    ([name]) => isReadAnnotation(name) || isPlacementAnnotation(name),
  );
  return { metadata: { name: '', uid: '', annotations: Object.fromEntries(annotations) }, spec };
}

export function templateOf(raw: RawTemplate | undefined, { cluster, settings, report }: Reading): PodTemplate {
  const placement = placementOf(raw);
  const key = JSON.stringify([cluster, settings.resourceNames, placement.spec, placement.metadata.annotations]);
  let template = templates.get(key);
  if (!template) templates.set(key, (template = projectTemplate(placement, cluster, settings)));
  for (const problem of template.pod.problems) report(problem);
  return template;
}

export function projectTemplate(raw: Placement, cluster: string, settings: ProviderSettings): PodTemplate {
  const pod = projectPod(raw, cluster, settings);
  const containers = containersOf(raw);
  const names = containers.flatMap(({ spec: { resources } }) =>
    Object.keys({ ...resources?.limits, ...resources?.requests }),
  );
  const amountOf = (name: string): number => {
    if (name === 'cpu') return pod.requests.milliCpu;
    if (name === 'memory') return 1000 * pod.requests.memoryBytes;
    return 1000 * peakDemand(containers, ({ spec }) => requestOf(spec, name, () => {}));
  };
  const requests = [...new Set(['cpu', 'memory', ...names])].map((name) => [name, amountOf(name)] as const);
  return {
    pod,
    cards: waitingCardsOf(pod, NONE, NONE),
    requests: Object.fromEntries(requests.filter(([, amount]) => amount > 0)),
    claimTemplates: compact(
      (raw.spec.resourceClaims ?? []).flatMap((it) => textOrNull(it.resourceClaimTemplateName) ?? []),
    ),
  };
}

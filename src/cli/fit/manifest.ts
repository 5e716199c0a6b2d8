// Turns a file of manifests into requests. Only what decides where a pod may run leaves this file.
import { InputError, quote } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { reading, readText } from '../../base/text-file.js';
import { parseYaml } from '../../base/yaml.js';
import { DEFAULT_SETTINGS } from '../../features/cards/providers/provider.js';
import { CLAIM_TEMPLATES } from '../../features/jobs/kinds/claim-templates.js';
import { mayAskForCards, placementOf, type RawTemplate } from '../../features/jobs/kinds/template.js';
import type { PodSetsRequest } from '../../features/generated/schema.js';
import { trim } from '../../store/shape.js';
import { annotationOf, at, JOB_KINDS, textAt, type Contents, type Part } from './job-kinds.js';
import type { FitOptions } from './values.js';

/** A manifest that makes pods. */
export interface Manifest {
  readonly kind: string;
  readonly name: string | null;
  readonly parts: readonly Pick<Part, 'name' | 'count'>[];
  /** A sentence instead says why the manifest cannot be judged. */
  readonly request: PodSetsRequest | string;
  readonly unchecked: readonly string[];
}

type Overrides = Pick<FitOptions, 'namespace' | 'queue' | 'within' | 'cluster'> & {
  /** For a manifest that has none. */
  readonly defaultNamespace?: string | undefined;
};

/** Helm's output for a large chart, with its CRDs, is a few MiB. */
const MAX_FILE_MIB = 16;
const MAX_MANIFESTS = 100;

/** The labels and annotations that name a queue, and the word that tells `FitRequest.queue` whose it is. */
const QUEUE_KEYS = [
  ['kueue.x-k8s.io/queue-name', 'LocalQueue'],
  ['volcano.sh/queue-name', 'Volcano'],
  ['scheduling.volcano.sh/queue-name', 'Volcano'],
  ['kai.scheduler/queue', 'KAI'],
] as const;
const UNREAD_TOPOLOGY = [
  'podset-slice-required-topology',
  'podset-slice-required-topology-constraints',
  'podset-group-name',
];

/** `skipped` has the kinds of the other documents. */
export function readManifests(
  path: string,
  overrides: Overrides,
): Promise<{ manifests: Manifest[]; skipped: string[] }> {
  return reading('the manifest', path, async () => manifestsIn(await readText(path, MAX_FILE_MIB), overrides));
}

export function manifestsIn(text: string, overrides: Overrides): { manifests: Manifest[]; skipped: string[] } {
  const objects = parseYaml(text).flatMap((document) => {
    const items = textAt(document, 'kind')?.endsWith('List') ? at(document, 'items') : document;
    return Array.isArray(items) ? (items as unknown[]) : [document];
  });
  const claimTemplates = objects.filter((object) => at(object, 'kind') === CLAIM_TEMPLATES.kind);
  const [manifests, skipped]: [Manifest[], Set<string>] = [[], new Set()];
  for (const [index, object] of objects.entries()) {
    const [kind, apiVersion] = [textAt(object, 'kind'), textAt(object, 'apiVersion')];
    if (kind === undefined || apiVersion === undefined)
      throw new InputError(`document ${index + 1} has no "${kind === undefined ? 'kind' : 'apiVersion'}"`);
    const type = `${apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')))}/${kind}`;
    const read = JOB_KINDS.find(([pattern]) => pattern.test(type))?.[1];
    const name = textAt(object, 'metadata', 'name') ?? textAt(object, 'metadata', 'generateName') ?? null;
    if (!read) {
      if (!claimTemplates.includes(object)) skipped.add(`${kind} (${apiVersion})`);
    } else if (manifests.length === MAX_MANIFESTS) throw new InputError(`it has more than ${MAX_MANIFESTS} jobs`);
    else {
      try {
        manifests.push({ kind, name, ...requestOf(object, read(object), claimTemplates, overrides) });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        manifests.push({ kind, name, parts: [], unchecked: [], request: `${error.message}.` });
      }
    }
  }
  if (manifests.length > 0) return { manifests, skipped: [...skipped] };
  if (objects.length === 0) throw new InputError('it is empty');
  const kinds = skipped.size === 0 ? CLAIM_TEMPLATES.kind : [...skipped].slice(0, 10).join(', ');
  throw new InputError(`it has only ${kinds}, and no pod or job with a pod template`);
}

function requestOf(
  object: unknown,
  contents: Contents,
  claimTemplates: readonly unknown[],
  overrides: Overrides,
): Omit<Manifest, 'kind' | 'name'> {
  const parts = contents.parts.filter(({ count }) => count > 0);
  if (parts.length === 0) throw new InputError('It makes no pods: it has no template, or no replicas');
  const templates = parts.map(({ template }) => template);
  // A CronJob's Jobs get their labels from its template.
  const marked = [object, at(object, 'spec', 'jobTemplate'), ...templates];
  const markOf = (key: string): string | undefined =>
    marked.map((it) => textAt(it, 'metadata', 'labels', key) ?? annotationOf(it, key)).find((it) => it !== undefined);
  const [labelled] = QUEUE_KEYS.flatMap(([key, word]) =>
    markOf(key) === undefined ? [] : `${word}/${markOf(key) ?? ''}`,
  );
  const namespace = overrides.namespace ?? textAt(object, 'metadata', 'namespace') ?? overrides.defaultNamespace;
  const queue = overrides.queue ?? contents.queue ?? labelled;
  if (namespace === undefined && queue?.startsWith('LocalQueue/'))
    throw new InputError(`It names the ${queue.replace('/', ' ')} and no namespace. Give one with --namespace`);

  const podSets = parts.map(({ name, count, template, within }) => ({
    count,
    within,
    template: placementText(template, name),
  }));
  // A block that is indented wrongly would otherwise pass for a job that fits.
  const asksForCards = templates.some((it) => mayAskForCards(it as RawTemplate, DEFAULT_SETTINGS));
  const isClaimed = (claim: unknown): boolean =>
    podSets.some(({ template }) => template.includes(JSON.stringify(textAt(claim, 'metadata', 'name') ?? '')));
  return {
    parts: parts.map(({ name, count }) => ({ name, count })),
    unchecked: [
      ...(contents.unchecked ?? []),
      ...(asksForCards ? [] : ['cards, since none of its containers asks for any under "resources"']),
      ...UNREAD_TOPOLOGY.flatMap((key) =>
        markOf(`kueue.x-k8s.io/${key}`) === undefined ? [] : `its annotation ${key}`,
      ),
      ...(templates.some((it) => at(it, 'spec', 'nodeName') !== undefined) ? ['its nodeName'] : []),
    ],
    request: {
      podSets,
      claimTemplates: claimTemplates.filter(isClaimed).map((it) => JSON.stringify(trim(it, CLAIM_TEMPLATES.shape))),
      within: overrides.within ?? contents.within ?? markOf('kai.scheduler/topology-required-placement'),
      namespace,
      queue,
      clusters: overrides.cluster && [...overrides.cluster],
    },
  };
}

function placementText(template: unknown, name: string): string {
  const [containers, init = []] = [at(template, 'spec', 'containers'), at(template, 'spec', 'initContainers')];
  const isList = (list: unknown): list is unknown[] => Array.isArray(list) && list.every(isRecord);
  if (!isList(containers) || containers.length === 0 || !isList(init))
    throw new InputError(`Its template of ${quote(name)} has no list of containers under "spec"`);
  const { metadata, spec } = placementOf(template as RawTemplate);
  // A value that is written without quotes is read as the text that was meant.
  const annotations = Object.entries(metadata.annotations).map(([key, value]) => [key, String(value as unknown)]);
  return JSON.stringify({ metadata: { annotations: Object.fromEntries(annotations) as unknown }, spec });
}

import { NONE } from '../../../base/values.js';
import { PODS } from '../../../kube/cluster-api.js';
import { instantOf, type RawObject } from '../../../kube/objects.js';
import { watchedKind, type DirtyKey, type WatchedKind } from '../../../store/kind.js';
import type { Shape } from '../../../store/shape.js';
import { problemCollector, projectSafely } from '../../cards/providers/project.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import { attributionOf } from '../marks.js';
import { GANG_GROUPS } from '../membership.js';
import type { GangRecord, GangSystem } from '../model/records.js';
import { controllerOf, marksOf, namespaceOf, OBJECT_METADATA } from './reading.js';
import type { Reading } from './template.js';

/** What a gang's spec and status come to. */
export type GangFacts = Pick<GangRecord, 'state' | 'minPods'> & Partial<GangRecord>;

interface Declaration<Raw> extends Pick<WatchedKind, 'kind' | 'plural' | 'versions'> {
  readonly system: GangSystem;
  /** A sentence on what answers lack without it. */
  readonly without: string;
  readonly shape: Shape;
  /** Null for one that has nothing to do with cards. */
  read(raw: Raw, reading: Reading & { readonly namespace: string }): GangFacts | null;
}

/** The index `admittedTo` has, by queue, the gangs that Volcano has let in and not yet placed. */
export type GangKind = WatchedKind<RawObject, GangRecord, 'admittedTo'> & { readonly system: GangSystem };

export function gangKind<Raw extends RawObject>(declaration: Declaration<Raw>): GangKind {
  const { system, kind, plural, versions, without, shape } = declaration;
  const touched = (record: GangRecord): DirtyKey[] => [
    `gang/${record.uid}`,
    ...admittedTo(record).map((id) => `queue/${id}` as const),
  ];
  const declared: WatchedKind<RawObject, GangRecord, 'admittedTo'> = watchedKind({
    group: GANG_GROUPS[system],
    kind,
    plural,
    versions,
    namespaced: true,
    need: { feature: 'jobs', without },
    seenWith: PODS,
    shape: { metadata: OBJECT_METADATA, ...shape },
    project: (raw, cluster, settings: ProviderSettings) =>
      projectSafely(raw, (it, known) => project(it as Raw, declaration, { cluster, settings }, known)),
    indexes: { admittedTo },
    touches: touched,
    touchesAll: (tables) => [...tables.of(declared).byUid.values()].flatMap(touched),
    weightOf: () => 1,
  });
  return { ...declared, system };
}

function admittedTo({ state, minResources, queueId }: GangRecord): readonly string[] {
  return state === 'admitted' && minResources && queueId !== null ? [queueId] : NONE;
}

function project<Raw extends RawObject>(
  raw: Raw,
  declaration: Declaration<Raw>,
  { cluster, settings }: { cluster: string; settings: ProviderSettings },
  known: readonly string[],
): GangRecord | null {
  const { metadata } = raw;
  const { report, problems } = problemCollector(known);
  const namespace = namespaceOf(metadata);
  // One of the wrong shape is kept for its problem alone.
  const facts: GangFacts | null =
    known.length > 0
      ? { state: 'finished', minPods: null }
      : declaration.read(raw, { cluster, namespace, settings, report });
  if (!facts) return null;
  const { owner, team } = attributionOf(marksOf(metadata), settings);
  const createdAt = instantOf(metadata.creationTimestamp);
  return {
    uid: metadata.uid,
    name: metadata.name,
    cluster,
    namespace,
    system: declaration.system,
    kind: declaration.kind,
    controller: facts.controller ?? controllerOf(metadata, report, true),
    createdAt,
    owner,
    team,
    state: facts.state,
    minPods: facts.minPods,
    queueId: facts.queueId ?? null,
    priority: facts.priority ?? null,
    since: facts.since ?? null,
    queuedAt: facts.queuedAt ?? null,
    podSets: facts.podSets ?? NONE,
    minResources: facts.minResources ?? null,
    within: facts.within ?? null,
    reason: facts.reason ?? null,
    message: facts.message ?? null,
    eviction: facts.eviction ?? null,
    checks: facts.checks ?? NONE,
    problems: problems(),
  };
}

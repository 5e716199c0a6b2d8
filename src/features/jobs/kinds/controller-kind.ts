import { PODS } from '../../../kube/cluster-api.js';
import { instantOf, type RawObject } from '../../../kube/objects.js';
import { watchedKind, type DirtyKey, type WatchedKind } from '../../../store/kind.js';
import type { Shape } from '../../../store/shape.js';
import { sumFractions } from '../../cards/model/share.js';
import { problemCollector, projectSafely } from '../../cards/providers/project.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import { frameworkObjectOf } from '../frameworks.js';
import { attributionOf, markedQueueOf } from '../marks.js';
import { jobId, submittedTo } from '../model/ids.js';
import type { ControllerRecord } from '../model/records.js';
import { checkDemand, controllerOf, marksOf, namespaceOf, OBJECT_METADATA } from './reading.js';
import { hasCards, mayAskForCards, sharedSets, templateOf, type RawTemplate } from './template.js';

/** What a controller's spec and status come to. */
export interface Wanted extends Pick<ControllerRecord, 'state'> {
  /** `made` is how many of the pods its status counts. */
  readonly replicas: readonly { template: RawTemplate | undefined; wanted: number; made: number }[];
  readonly since?: number | null | undefined;
  readonly message?: string | null | undefined;
  readonly completions?: number | null;
  readonly volcanoQueue?: string;
}

interface Declaration<Raw> extends Pick<WatchedKind, 'group' | 'kind' | 'plural' | 'versions'> {
  /** A sentence on what answers lack without it. */
  readonly without: string;
  readonly shape: Shape;
  read(raw: Raw): Wanted;
}

export type ControllerKind = WatchedKind<RawObject, ControllerRecord>;

/** Declares a kind that makes pods. Nothing is kept of an object whose templates ask for no cards. */
export function controllerKind<Raw extends RawObject>(declaration: Declaration<Raw>): ControllerKind {
  const { group, kind, plural, versions, without, shape } = declaration;
  const touched = ({ id }: ControllerRecord): DirtyKey => `controller/${id}`;
  const declared: ControllerKind = watchedKind({
    group,
    kind,
    plural,
    versions,
    namespaced: true,
    need: { feature: 'jobs', without },
    seenWith: PODS,
    shape: { metadata: OBJECT_METADATA, ...shape },
    project(raw, cluster, settings: ProviderSettings) {
      const record = projectSafely(raw, (it, known) => project(it as Raw, declaration, { cluster, settings }, known));
      return record.replicas.length + record.problems.length > 0 ? record : null;
    },
    touches: (record) => [touched(record)],
    touchesAll: (tables) => [...tables.of(declared).byUid.values()].map(touched),
    weightOf: () => 1,
  });
  return declared;
}

function project<Raw extends RawObject>(
  raw: Raw,
  declaration: Declaration<Raw>,
  { cluster, settings }: { cluster: string; settings: ProviderSettings },
  known: readonly string[],
): ControllerRecord {
  const { metadata } = raw;
  const { report, problems } = problemCollector(known);
  const { state, replicas, since, message, completions, volcanoQueue } = declaration.read(raw);
  const located = { cluster, namespace: namespaceOf(metadata) };
  const self = { apiGroup: declaration.group, kind: declaration.kind, name: metadata.name };
  const id = jobId(located, self);
  const makesPods = state !== 'finished' && metadata.deletionTimestamp == null;
  const withCards = replicas
    .filter(({ template }) => mayAskForCards(template, settings))
    .map(({ template, wanted, made }) => ({
      template: templateOf(template, { cluster, settings, report }),
      wanted: makesPods ? wanted : 0,
      missing: makesPods ? Math.max(0, wanted - made) : 0,
    }))
    .filter(({ template }) => hasCards(template));
  checkDemand(
    sumFractions(withCards, ({ template, wanted }) => template.cards * wanted),
    report,
  );

  // Its pods go where their labels say, and so must it. A LeaderWorkerSet's workers are owned by way of a pod.
  const ofPods = marksOf(replicas[0]?.template?.metadata);
  const named = frameworkObjectOf({ ...ofPods, controller: self });
  const parent = named && jobId(located, named) !== id ? named : controllerOf(metadata, report);
  const marks = marksOf(metadata);
  const [own, theirs] = [attributionOf(marks, settings), attributionOf(ofPods, settings)];
  const waits = withCards.some(({ missing }) => missing > 0);
  return {
    uid: metadata.uid,
    name: metadata.name,
    cluster,
    namespace: located.namespace,
    id,
    parentId: parent && jobId(located, parent),
    createdAt: instantOf(metadata.creationTimestamp),
    owner: own.owner ?? theirs.owner,
    team: own.team ?? theirs.team,
    queueId:
      markedQueueOf(marks, located) ??
      submittedTo('VOLCANO', located, volcanoQueue ?? null) ??
      markedQueueOf(ofPods, located),
    state,
    replicas: sharedSets(withCards),
    completions: completions ?? null,
    since: (waits ? since : null) ?? null,
    message: (waits ? message : null) ?? null,
    problems: problems(),
  };
}

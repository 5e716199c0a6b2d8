import type { Clock } from '../../base/clock.js';
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/values.js';
import { DEFAULT_SETTINGS, type ProviderSettings } from '../../features/cards/providers/provider.js';
import { ApiError, apiVersionOf, type ClusterApi, type Resource } from '../../kube/cluster-api.js';
import { withDeadline } from '../../kube/deadline.js';
import { discoverer } from '../../kube/discovery.js';
import { listAll } from '../../kube/list.js';
import type { RawObject } from '../../kube/objects.js';
import type { WatchedKind } from '../../store/kind.js';
import { apiProblem, type Problem } from '../../store/problem.js';
import { refusalProblem, type Refusal } from '../../store/refusals.js';
import type { Snapshot } from './objects.js';

const VERSION_DEADLINE_MS = 10_000;

/** Most objects of these features' kinds have nothing to do with cards, and their absence misleads nobody. */
const SIFTED_FEATURES: readonly string[] = ['jobs', 'queues'];

/**
 * Adds a cluster's objects to a snapshot. It fails with an `ApiError`, except that an optional kind may be forbidden.
 * `settings` tell which jobs and quotas have to do with cards.
 */
export async function takeSnapshot(
  api: ClusterApi,
  snapshot: Snapshot,
  clock: Clock,
  signal: AbortSignal,
  settings: ProviderSettings = DEFAULT_SETTINGS,
): Promise<void> {
  const { facts, kinds } = snapshot;
  const report = (problem: Problem): void => {
    if (!facts.problems.some(({ message }) => message === problem.message)) facts.problems.push(problem);
  };
  const add = (kind: WatchedKind, resource: Resource, objects: readonly RawObject[]): void => {
    for (const object of objects) {
      if (!snapshot.hasNamesake(kind, object)) {
        snapshot.add(kind, object, apiVersionOf(resource));
      } else if (kind.need === 'required' || kind.need.essential) {
        throw new InputError(
          `Two of the clusters have a ${kind.kind} named ${object.metadata.name}, and a snapshot is one cluster. Choose one with --context.`,
        );
      } else if (!snapshot.hasEqual(kind, object)) {
        // Every cluster has a namespace called `default`, so this is no reason to refuse.
        report(
          apiProblem(kind.id, `The clusters have different ${kind.id} under one name. The first cluster's are kept.`),
        );
      }
    }
  };
  const isOfInterest = (kind: WatchedKind, object: RawObject): boolean =>
    kind.need === 'required' ||
    !SIFTED_FEATURES.includes(kind.need.feature) ||
    kind.project(object, '', settings) !== null;
  const refusals: Refusal[] = [];
  const discover = discoverer(api, clock, signal);

  /** A feature's kinds are added once all have been read, since one that is essential can leave the others out. */
  async function addFeature(members: readonly WatchedKind[]): Promise<void> {
    const read: Parameters<typeof add>[] = [];
    for (const kind of members) {
      const essential = kind.need !== 'required' && kind.need.essential;
      let resource: Resource | null = null;
      try {
        const objects: RawObject[] = [];
        resource = await discover(kind);
        if (!resource) continue;
        await listAll({ api, resource, clock, signal }, (page) =>
          objects.push(...page.filter((object) => isOfInterest(kind, object))),
        );
        read.push([kind, resource, objects]);
      } catch (error) {
        const mayLack = error instanceof ApiError && (error.failure === 'forbidden' || (!resource && !essential));
        if (!mayLack) throw error;
        if (resource && kind.need !== 'required' && !essential)
          refusals.push({ kind, need: kind.need, message: error.message });
        else report(apiProblem(resource?.id ?? kind.group, `${error.message} The snapshot was taken without it.`));
        if (essential) return;
      }
    }
    for (const each of read) add(...each);
    for (const [{ id }] of read) snapshot.listed.add(id);
  }

  const byFeature = groupBy(kinds, ({ need }) => (need === 'required' ? null : need.feature));
  for (const kind of byFeature.get(null) ?? [])
    await listAll({ api, resource: kind, clock, signal }, (objects) => add(kind, kind, objects));
  const limits = { clock, ms: VERSION_DEADLINE_MS, signal, action: 'get /version' };
  facts.kubernetesVersion ??= await withDeadline(limits, (deadline) => api.version(deadline.signal)).catch(() => null);
  for (const [feature, members] of byFeature) if (feature !== null) await addFeature(members);
  if (refusals.length > 0) report(refusalProblem(refusals));
}

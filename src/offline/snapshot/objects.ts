import { isRecord } from '../../base/json.js';
import { pluralsAt, type ClusterApi, type ListPage, type ListRequest, type Resource } from '../../kube/cluster-api.js';
import type { RawObject } from '../../kube/objects.js';
import type { WatchedKind } from '../../store/kind.js';
import type { Problem } from '../../store/problem.js';
import { trim, type Shape } from '../../store/shape.js';

/** What a snapshot says about itself. Only `gpugraph snapshot` writes any of it. */
export interface SnapshotFacts {
  takenAt: number | null;
  kubernetesVersion: string | null;
  simulated: boolean;
  /** What could not be read when it was taken, or when its files were. */
  readonly problems: Problem[];
}

/** Trimmed objects, kept as JSON text because that is far smaller than parsed objects. */
export class Snapshot {
  /** The ids of the optional kinds that were listed. Without it, having none of a kind would read as not knowing. */
  readonly listed = new Set<string>();
  readonly facts: SnapshotFacts = { takenAt: null, kubernetesVersion: null, simulated: false, problems: [] };
  private readonly texts = new Map<string, Map<string, string>>();
  private readonly keysByUid = new Map<string, string>();
  private readonly shapes = new Map<string, Shape>();

  /** `annotations` are kept on any object and pod template, beside what its kind's shape has. */
  constructor(
    readonly kinds: readonly WatchedKind[],
    annotations: readonly string[] = [],
  ) {
    for (const { id, shape } of kinds) {
      this.texts.set(id, new Map());
      this.shapes.set(id, withAnnotations(shape, annotations));
    }
  }

  count({ id }: Resource): number {
    return this.texts.get(id)?.size ?? 0;
  }

  /** Whether it has another object, with another UID, under this one's name. */
  hasNamesake(resource: Resource, object: RawObject): boolean {
    const key = keyOf(resource, object);
    return (this.texts.get(resource.id)?.has(key) ?? false) && this.keysByUid.get(object.metadata.uid) !== key;
  }

  /** Whether all that it keeps of the object of this name is the same in this one, apart from UID and age. */
  hasEqual(resource: WatchedKind, object: RawObject): boolean {
    const contentOf = (it: RawObject): string => {
      const kept = this.trimmed(resource, it);
      return JSON.stringify({ ...kept, metadata: { ...kept.metadata, uid: undefined, creationTimestamp: undefined } });
    };
    const text = this.texts.get(resource.id)?.get(keyOf(resource, object));
    return text !== undefined && contentOf(JSON.parse(text) as RawObject) === contentOf(object);
  }

  /** Replaces any object of the same name. A UID that is missing, or was copied from another object, is made up. */
  add(resource: WatchedKind, object: RawObject, apiVersion: string): void {
    const key = keyOf(resource, object);
    const { uid: given } = object.metadata;
    const uid = given !== '' && (this.keysByUid.get(given) ?? key) === key ? given : key;
    this.keysByUid.set(uid, key);
    const trimmed = this.trimmed(resource, { ...object, metadata: { ...object.metadata, uid } });
    this.texts.get(resource.id)?.set(key, JSON.stringify({ apiVersion, kind: resource.kind, ...trimmed }));
  }

  remove(resource: Resource, object: RawObject): void {
    this.texts.get(resource.id)?.delete(keyOf(resource, object));
  }

  has(resource: Resource, name: string): boolean {
    return this.texts.get(resource.id)?.has(keyOf(resource, { metadata: { name, uid: '' } })) ?? false;
  }

  drop({ id }: Resource): void {
    this.texts.get(id)?.clear();
  }

  *allTexts(): Generator<string> {
    for (const texts of this.texts.values()) yield* texts.values();
  }

  /** Hands the objects over to be listed, once. Each page is let go as it is served, so they are never held twice. */
  toApi(): ClusterApi {
    this.keysByUid.clear();
    const present = this.kinds.filter((kind) => this.count(kind) > 0 || this.listed.has(kind.id));
    return {
      version: () => Promise.resolve(this.facts.kubernetesVersion),
      identity: () => Promise.resolve(null),
      resourcesAt: (apiPath) => Promise.resolve(pluralsAt(apiPath, present)),
      // Between pages the server gets to answer its probes.
      list: (resource, request) =>
        new Promise((resolve) => setImmediate(() => resolve(this.takePage(resource, request)))),
      watch: () => Promise.reject(new Error('A snapshot cannot be watched.')),
    };
  }

  private trimmed({ id, shape }: WatchedKind, object: RawObject): RawObject {
    return trim(object, this.shapes.get(id) ?? shape) as RawObject;
  }

  private takePage({ id }: Resource, { limit }: ListRequest): ListPage {
    const texts = this.texts.get(id) ?? new Map<string, string>();
    const items: unknown[] = [];
    for (const [key, text] of texts) {
      if (items.length === limit) break;
      items.push(JSON.parse(text));
      texts.delete(key);
    }
    return { items, resourceVersion: '0', continueToken: texts.size > 0 ? 'more' : null };
  }
}

/** A shape that also keeps the named annotations, in every `metadata` that it has. */
function withAnnotations(shape: Shape, names: readonly string[]): Shape {
  const widened = Object.entries(shape).map(([field, rule]): [string, Shape[string]] => {
    if (typeof rule !== 'object') return [field, rule];
    if (field !== 'metadata') return [field, withAnnotations(rule, names)];
    const annotations = (all: unknown): unknown => {
      const read = (trim({ annotations: all }, rule) as { annotations?: object }).annotations;
      const named = isRecord(all) ? names.flatMap((name) => (all[name] == null ? [] : [[name, all[name]]])) : [];
      return named.length > 0 ? { ...read, ...Object.fromEntries(named) } : read;
    };
    return [field, { ...rule, annotations }];
  });
  return Object.fromEntries(widened);
}

/** What tells an object from every other in a snapshot. */
export function keyOf({ kind, group, namespaced }: Resource, { metadata }: RawObject): string {
  // It is also the UID of an object that has none, so it stays as released for Kubernetes' own kinds.
  const prefix = group === '' || group.endsWith('.k8s.io') ? kind : `${kind}.${group}`;
  return `${prefix}:${namespaced ? `${metadata.namespace ?? 'default'}:` : ''}${metadata.name}`;
}

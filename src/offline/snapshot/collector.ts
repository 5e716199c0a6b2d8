import type { WatchedKind } from '../../store/kind.js';
import { apiVersionOf, groupOf, NODES, PODS, type Resource } from '../../kube/cluster-api.js';
import { CLAIMS, SLICES } from '../../features/cards/kinds/dra.js';
import { InputError, quote } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { readHeader } from './format.js';
import type { GapFinder } from './gaps.js';
import type { JsonSink } from './json-splitter.js';
import type { Snapshot } from './objects.js';

export const TABLE_OUTPUT = "it is kubectl's table output. Add -o json or -o yaml to the command that made it";

export const SNAKE_CASE =
  "its keys are in the Python client's snake case, such as node_name. Save json.dumps(ApiClient().sanitize_for_serialization(result)) instead of to_dict()";

/** The Python client's `to_dict()` writes some of these in every object, even where they have no value. */
const SNAKE_CASE_KEYS = [
  'api_version',
  'creation_timestamp',
  'resource_version',
  'node_name',
  'node_info',
  'container_statuses',
];
const WATCH_EVENT_TYPES: readonly unknown[] = ['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK', 'ERROR'];

type Fields = Record<string, unknown>;

interface TypeMeta {
  readonly kind: string;
  readonly apiVersion: unknown;
}

/** Finds the objects in one file's values, however they are wrapped, and adds them to a snapshot. */
export class Collector implements JsonSink {
  /** How many objects of each kind the file had. */
  readonly counts = new Map<Resource, number>();
  /** The file has a list, even an empty one, or an object of any kind. */
  holdsKubernetes = false;
  /** How many of the file's values were left out because their kind is missing or misspelt. */
  unknownValues = 0;
  /** Items with no kind and no telling shape, until their list says what it is a list of. */
  private untyped: Fields[] = [];

  constructor(
    private readonly snapshot: Snapshot,
    private readonly gaps: GapFinder,
  ) {}

  onItem(item: unknown, head: string): void {
    const kind = /"kind"\s*:\s*"(\w+)List"/.exec(head)?.[1];
    this.collect(
      item,
      kind === undefined ? undefined : { kind, apiVersion: /"apiVersion"\s*:\s*"([^"]+)"/.exec(head)?.[1] },
    );
  }

  onValue(value: unknown): void {
    const waiting = this.untyped;
    this.untyped = [];
    for (const item of waiting) this.collect(item, itemTypeOf(value));
    this.collect(value, undefined);
    if (Array.isArray(value) && this.untyped.length === 0) this.holdsKubernetes = true;
    this.unknownValues += this.untyped.length;
    this.untyped = [];
  }

  /**
   * `listed` is what the enclosing list holds. The API server leaves the kind off the items of a `PodList`.
   * `deleted` is set inside a watch event that says so.
   */
  private collect(value: unknown, listed: TypeMeta | undefined, deleted = false): void {
    if (Array.isArray(value)) for (const item of value) this.collect(item, listed, deleted);
    if (!isRecord(value)) return;
    if (value.kind === 'Table') throw new InputError(TABLE_OUTPUT);
    if (value.kind === 'Status' && value.status === 'Failure')
      throw new InputError(`it holds an error from the API server: ${quote(value.message, 200)}`);
    if ('gpugraph' in value) readHeader(value.gpugraph, this.snapshot);
    if (WATCH_EVENT_TYPES.includes(value.type) && isRecord(value.object)) {
      // The Python client's events keep the server's own spelling under `raw_object`.
      if (value.type !== 'BOOKMARK')
        this.collect(value.raw_object ?? value.object, undefined, value.type === 'DELETED');
      return;
    }
    if ('items' in value && (typeof value.kind !== 'string' || value.kind.endsWith('List'))) {
      this.holdsKubernetes = true;
      const itemType = itemTypeOf(value);
      if (!itemType || this.kindOf(itemType)) this.checkLastPage(value);
      this.collect(value.items, itemType, deleted);
      return;
    }
    const kind = typeof value.kind === 'string' ? value.kind : (listed?.kind ?? kindByShape(value));
    if (kind === undefined) {
      this.untyped.push({ metadata: value.metadata });
      return;
    }
    this.holdsKubernetes = true;
    const apiVersion = value.apiVersion ?? listed?.apiVersion;
    const resource = this.kindOf({ kind, apiVersion });
    if (resource) this.add(resource, { ...value, apiVersion }, deleted);
    // No other kind of the core group has a node's or a pod's shape, so this one is misspelt.
    else if (value.apiVersion === 'v1' && kindByShape(value)) this.unknownValues++;
  }

  private checkLastPage({ kind, metadata }: Fields): void {
    if (isRecord(metadata) && typeof metadata.continue === 'string' && metadata.continue !== '') {
      const message =
        'A list in the file says that it has further pages. Unless they are there too, objects are missing.';
      this.report(String(kind), null, message);
    }
  }

  /** Several groups can have kinds of one name, as Longhorn has a Node. With no `apiVersion`, the first is taken. */
  private kindOf({ kind, apiVersion }: TypeMeta): WatchedKind | undefined {
    return this.snapshot.kinds.find(
      (it) =>
        it.kind.toLowerCase() === kind.toLowerCase() &&
        (typeof apiVersion !== 'string' || groupOf(apiVersion) === it.group),
    );
  }

  private add(resource: WatchedKind, object: Fields, deleted: boolean): void {
    const apiVersion = typeof object.apiVersion === 'string' ? object.apiVersion : apiVersionOf(resource);
    if (isSnakeCase(object)) throw new InputError(SNAKE_CASE);

    const metadata = isRecord(object.metadata) ? object.metadata : {};
    const count = (this.counts.get(resource) ?? 0) + 1;
    const prefix = textOf(metadata.generateName);
    const name = textOf(metadata.name) ?? (prefix && `${prefix}${this.snapshot.count(resource) + 1}`);
    const namespace = textOf(metadata.namespace);
    this.counts.set(resource, count);
    if (name === undefined) {
      const message = `${resource.kind} number ${count} of the file has no name, and is left out.`;
      this.report(resource.kind, namespace ?? null, message);
      return;
    }
    const named = { ...object, metadata: { ...metadata, name, namespace, uid: textOf(metadata.uid) ?? '' } };
    if (deleted) this.snapshot.remove(resource, named);
    else this.snapshot.add(resource, named, apiVersion);
    if (resource.id === PODS.id) this.gaps.notePod(named, deleted);
    if (resource === CLAIMS && !deleted) this.gaps.noteClaim(named);
  }

  private report(kind: string, namespace: string | null, message: string): void {
    const { problems } = this.snapshot.facts;
    if (problems.at(-1)?.message !== message) problems.push({ kind, namespace, name: '', message });
  }
}

function isSnakeCase(object: Fields): boolean {
  return [object, object.metadata, object.spec, object.status].some(
    (part) => isRecord(part) && SNAKE_CASE_KEYS.some((key) => key in part),
  );
}

function itemTypeOf(list: unknown): TypeMeta | undefined {
  const kind = isRecord(list) && typeof list.kind === 'string' ? /^(.+)List$/.exec(list.kind)?.[1] : undefined;
  return kind === undefined ? undefined : { kind, apiVersion: (list as Fields).apiVersion };
}

function kindByShape({ spec, status }: Fields): string | undefined {
  const has = (part: unknown, ...keys: string[]): boolean => isRecord(part) && keys.some((key) => key in part);
  if (has(spec, 'containers')) return PODS.kind;
  if (has(status, 'nodeInfo', 'allocatable') || (isRecord(status) && has(status.capacity, 'cpu', 'pods')))
    return NODES.kind;
  if (has(spec, 'driver') && has(spec, 'pool')) return SLICES.kind;
  return isRecord(spec) && has(spec.devices, 'requests') ? CLAIMS.kind : undefined;
}

/** YAML reads an unquoted name such as `7` as a number. */
function textOf(value: unknown): string | undefined {
  return typeof value === 'number' || (typeof value === 'string' && value !== '') ? String(value) : undefined;
}

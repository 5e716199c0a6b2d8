import { NODES, PODS, type Resource } from '../../kube/cluster-api.js';
import { CLAIMS, SLICES } from '../../kube/discovery.js';
import { InputError, quote } from '../../kube/errors.js';
import { isRecord } from '../../kube/objects.js';
import { readHeader } from './format.js';
import type { JsonSink } from './json-splitter.js';
import { SNAPSHOT_RESOURCES, type Snapshot } from './objects.js';

export const TABLE_OUTPUT = "it is kubectl's table output. Add -o json or -o yaml to the command that made it";

type Fields = Record<string, unknown>;

/** Finds the objects in one file's values, however they are wrapped, and adds them to a snapshot. */
export class Collector implements JsonSink {
  /** How many objects of each kind the file had. */
  readonly counts = new Map<Resource, number>();
  /** A running pod of the file uses a claim, so its cards are under DRA. */
  usesClaims = false;
  /** Items with no kind and no telling shape, until their list says what it is a list of. */
  private untyped: Fields[] = [];

  constructor(private readonly snapshot: Snapshot) {}

  onItem(item: unknown, head: string): void {
    this.collect(item, /"kind"\s*:\s*"(\w+)List"/.exec(head)?.[1]);
  }

  onValue(value: unknown): void {
    const waiting = this.untyped;
    this.untyped = [];
    for (const item of waiting) this.collect(item, itemKindOf(value));
    this.collect(value, undefined);
    this.untyped = [];
  }

  /** `listedKind` is what the enclosing list holds. The API server leaves the kind off the items of a `PodList`. */
  private collect(value: unknown, listedKind: string | undefined): void {
    if (Array.isArray(value)) for (const item of value) this.collect(item, listedKind);
    if (!isRecord(value)) return;
    if (value.kind === 'Table') throw new InputError(TABLE_OUTPUT);
    if (value.kind === 'Status' && value.status === 'Failure')
      throw new InputError(`it holds an error from the API server: ${quote(value.message, 200)}`);
    if ('gpugraph' in value) readHeader(value.gpugraph, this.snapshot.facts);
    if ('items' in value && (typeof value.kind !== 'string' || value.kind.endsWith('List'))) {
      this.checkLastPage(value);
      this.collect(value.items, itemKindOf(value));
      return;
    }
    const kind = typeof value.kind === 'string' ? value.kind : (listedKind ?? kindByShape(value));
    const resource = SNAPSHOT_RESOURCES.find((candidate) => candidate.kind.toLowerCase() === kind?.toLowerCase());
    if (kind === undefined) this.untyped.push({ metadata: value.metadata });
    else if (resource) this.add(resource, value);
  }

  private checkLastPage({ kind, metadata }: Fields): void {
    if (isRecord(metadata) && typeof metadata.continue === 'string' && metadata.continue !== '') {
      const message =
        'A list in the file says that it has further pages. Unless they are there too, objects are missing.';
      this.report(String(kind), null, message);
    }
  }

  private add(resource: Resource, object: Fields): void {
    const ours = resource.apiPath.replace(/^\/apis?\//, '');
    const apiVersion = typeof object.apiVersion === 'string' ? object.apiVersion : ours;
    // Other groups have kinds of the same names, such as Longhorn's Node.
    if (groupOf(apiVersion) !== groupOf(ours)) return;

    const metadata = isRecord(object.metadata) ? object.metadata : {};
    const count = (this.counts.get(resource) ?? 0) + 1;
    const prefix = textOf(metadata.generateName);
    const name = textOf(metadata.name) ?? (prefix && `${prefix}${this.snapshot.count(resource) + 1}`);
    const namespace = textOf(metadata.namespace);
    this.counts.set(resource, count);
    const { spec, status } = object;
    this.usesClaims ||=
      isRecord(spec) &&
      Array.isArray(spec.resourceClaims) &&
      spec.resourceClaims.length > 0 &&
      isRecord(status) &&
      status.phase === 'Running';
    if (name === undefined)
      this.report(
        resource.kind,
        namespace ?? null,
        `${resource.kind} number ${count} of the file has no name, and is left out.`,
      );
    else
      this.snapshot.add(
        resource,
        { ...object, metadata: { ...metadata, name, namespace, uid: textOf(metadata.uid) ?? '' } },
        apiVersion,
      );
  }

  private report(kind: string, namespace: string | null, message: string): void {
    const { problems } = this.snapshot.facts;
    if (problems.at(-1)?.message !== message) problems.push({ kind, namespace, name: '', message });
  }
}

function itemKindOf(list: unknown): string | undefined {
  return isRecord(list) && typeof list.kind === 'string' ? /^(.+)List$/.exec(list.kind)?.[1] : undefined;
}

function kindByShape({ spec, status }: Fields): string | undefined {
  const has = (part: unknown, ...keys: string[]): boolean => isRecord(part) && keys.some((key) => key in part);
  if (has(spec, 'containers')) return PODS.kind;
  if (has(status, 'nodeInfo', 'allocatable') || (isRecord(status) && has(status.capacity, 'cpu', 'pods')))
    return NODES.kind;
  if (has(spec, 'driver') && has(spec, 'pool')) return SLICES.kind;
  return isRecord(spec) && has(spec.devices, 'requests') ? CLAIMS.kind : undefined;
}

function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** YAML reads an unquoted name such as `7` as a number. */
function textOf(value: unknown): string | undefined {
  return typeof value === 'number' || (typeof value === 'string' && value !== '') ? String(value) : undefined;
}

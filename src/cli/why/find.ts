// Finds the one job or pod that a name means.
import { InputError, quote } from '../../base/errors.js';
import { nearestName } from '../../base/nearest.js';
import type { Connection } from '../connection.js';
import { ask, askWhole } from '../responses.js';

export interface Target {
  readonly namespace?: string | undefined;
  readonly kind?: string | undefined;
  readonly name: string;
}

export interface Found {
  readonly id: string;
  readonly cluster: { readonly name: string };
  readonly namespace: string;
  readonly name: string;
  /** A pod has neither. */
  readonly kind?: string;
  readonly apiGroup?: string;
}

interface Lists {
  readonly clusters: readonly { readonly name: string }[];
  readonly gpuJobs: { readonly items: Found[] };
  readonly pods: { readonly items: Found[] };
}

const NAMES = `query Names($clusters: [String!], $namespaces: [String!], $job: String, $pod: String, $gpuOnly: Boolean!) {
  clusters { name }
  gpuJobs(orderBy: NAME, first: 500, filter: {
    clusters: $clusters, namespaces: $namespaces, search: $job, states: [QUEUED, SUSPENDED, PENDING, PARTIAL, RUNNING, FINISHED]
  }) { items { id cluster { name } namespace name kind apiGroup } }
  pods(orderBy: NAME, first: 500, filter: {
    clusters: $clusters, namespaces: $namespaces, search: $pod, gpuOnly: $gpuOnly, phases: [PENDING, RUNNING, SUCCEEDED, FAILED, UNKNOWN]
  }) { items { id cluster { name } namespace name } }
}`;
const POD = `query NamedPod($cluster: String, $namespace: String, $name: String!) {
  pod(cluster: $cluster, namespace: $namespace, name: $name) { id cluster { name } namespace name }
}`;

const SHORT_NAMES = new Map(
  Object.entries({
    po: 'pod',
    deploy: 'deployment',
    sts: 'statefulset',
    cj: 'cronjob',
    lws: 'leaderworkerset',
    vcjob: 'job.batch.volcano.sh',
  }),
);
/** These are taken for a kind before a namespace, since a tenant has to know the namespace before anything is read. */
const COMMON_KINDS =
  /^(pod|job|cronjob|deployment|statefulset|jobset|leaderworkerset|\w+job|raycluster|rayservice)s?(\..+)?$/;
const MAX_LISTED = 10;

/**
 * The readings of what was typed, the likeliest first. With two parts and no `namespace`, the first is a namespace or a kind.
 * A reading that names no namespace has the `fallback`.
 */
export function targetsOf(
  parts: readonly string[],
  namespace: string | undefined,
  fallback?: string,
): [Target, ...Target[]] {
  const [name = '', before, first] = parts.toReversed();
  if (first !== undefined && namespace !== undefined && first !== namespace)
    throw new InputError(`The name is in the namespace ${quote(first)}, and --namespace is ${quote(namespace)}.`);
  const asKind = { namespace: first ?? namespace ?? fallback, kind: before, name };
  if (before === undefined || first !== undefined) return [asKind];
  const asNamespace = { namespace: before, name };
  if (namespace !== undefined) return before === namespace ? [asKind, asNamespace] : [asKind];
  const word = before.toLowerCase();
  return SHORT_NAMES.has(word) || COMMON_KINDS.test(word) ? [asKind, asNamespace] : [asNamespace, asKind];
}

/** A job wins over a pod of its name. Throws an `InputError` when there are several, or none. */
export async function find(
  connection: Connection,
  targets: readonly [Target, ...Target[]],
  cluster: string | undefined,
): Promise<Found> {
  const variables = (namespace: string | undefined, search?: string): Record<string, unknown> => ({
    clusters: cluster && [cluster],
    namespaces: namespace && [namespace],
    // Of the jobs whose names begin so, those that have no more come first.
    job: search && `/${search}`,
    pod: search,
    gpuOnly: search === undefined,
  });
  for (const [at, { namespace, kind, name }] of targets.entries()) {
    // A caller may be refused the less likely reading, as one of every namespace.
    const { data } = await (at === 0 ? askWhole : ask)<Lists>(connection, NAMES, variables(namespace, name));
    const clusters = data?.clusters.map((it) => it.name);
    if (cluster !== undefined && clusters?.includes(cluster) === false)
      throw new InputError(`--cluster ${quote(cluster)} is no cluster. There are: ${clusters.join(', ')}.`);
    const matching = (items: Found[] = []): Found[] => items.filter((it) => it.name === name && isOfKind(it, kind));
    const [jobs, pods] = [matching(data?.gpuJobs.items), matching(data?.pods.items)];
    const matches = jobs.length > 0 ? jobs : pods;
    if (matches.length > 1) throw ambiguous(matches);
    // The name can be part of more pods' names than a page has.
    const isPodSought = matches.length === 0 && isOfKind({}, kind);
    const only = isPodSought
      ? (await ask<{ pod: Found | null }>(connection, POD, { cluster, namespace, name })).data?.pod
      : matches[0];
    if (only) return only;
  }

  const [{ namespace, kind, name }] = targets;
  const listed = async (...narrowing: Parameters<typeof variables>): Promise<Found[]> => {
    const { data } = await ask<Lists>(connection, NAMES, variables(...narrowing));
    return [...(data?.gpuJobs.items ?? []), ...(data?.pods.items ?? [])];
  };
  const namesakes = (await listed(undefined, name)).filter((it) => it.name === name);
  // A namespace can have more than a page, so those that begin alike are asked for too.
  const alike = (await listed(namespace, name.slice(0, 3))).filter((it) => it.kind !== undefined);
  const known = namesakes.length > 0 ? namesakes : [...alike, ...(await listed(namespace))];
  const nearestOfAll = nearestName(
    name,
    known.map((it) => it.name),
  );
  const nearest = known.find((it) => it.name === nearestOfAll);
  const what = `${kind === undefined ? 'job or pod' : quote(kind)} called ${quote(name, 253)}`;
  throw new InputError(
    `There is no ${what}${namespace === undefined ? '' : ` in the namespace ${quote(namespace)}`} that you can see.` +
      (nearest ? ` The nearest is ${fullNameOf(nearest)}.` : ' Only jobs that hold or ask for cards are known.'),
  );
}

/** As kubectl takes a kind: in any case, plural or short, and with its group or without. */
function isOfKind({ kind = 'Pod', apiGroup = '' }: Partial<Found>, typed: string | undefined): boolean {
  if (typed === undefined) return true;
  const [word, ...group] = (SHORT_NAMES.get(typed.toLowerCase()) ?? typed.toLowerCase()).split('.');
  return (
    [kind.toLowerCase(), `${kind.toLowerCase()}s`].includes(word ?? '') && [apiGroup, ''].includes(group.join('.'))
  );
}

function fullNameOf({ namespace, kind = 'Pod', apiGroup, name }: Found, withGroup = false): string {
  return `${namespace}/${kind.toLowerCase()}${withGroup && apiGroup ? `.${apiGroup}` : ''}/${name}`;
}

function ambiguous(matches: readonly Found[]): InputError {
  const differs = (read: (match: Found) => unknown): boolean => new Set(matches.map(read)).size > 1;
  const sharesKind = (match: Found): boolean =>
    matches.some((it) => it.kind === match.kind && it.apiGroup !== match.apiGroup);
  const names = matches.map(
    (it) =>
      fullNameOf(it, sharesKind(it)) + (differs(({ cluster }) => cluster.name) ? ` --cluster ${it.cluster.name}` : ''),
  );
  const rest = names.length > MAX_LISTED ? `; and ${names.length - MAX_LISTED} more` : '';
  return new InputError(
    `${names.length} ${matches[0]?.kind === undefined ? 'pods' : 'jobs'} have that name. Give one of: ${names.sort().slice(0, MAX_LISTED).join('; ')}${rest}.`,
  );
}

import { equal, NONE } from '../base/values.js';
import type { Resource } from '../kube/cluster-api.js';
import type { EntityChange, Scope } from '../store/change-log.js';
import type { ClusterData } from '../store/cluster-data.js';
import type { Budget } from './budget.js';
import type { Order } from './paging.js';

// Functions of an item are typed as methods, so that a list can hold entity types of different items.
export type Predicate<T> = { test(item: T): boolean }['test'];
export type Collection<T> = readonly T[] | ReadonlySet<T> | ReadonlyMap<string, T>;
export type Names = readonly string[] | null | undefined;

/** What any entity's filter may have. */
export interface EntityFilter {
  readonly clusters?: Names;
  readonly namespaces?: Names;
  readonly selector?: readonly unknown[] | null | undefined;
}

/** All that lists, lookups, `_entities`, rights, events and live views need to know of a type that is served. */
export interface EntityType<
  T = unknown,
  Filter extends EntityFilter = EntityFilter,
  OrderName extends string = string,
> {
  /** As the schema has it. */
  readonly name: string;
  /** An item is seen by whoever may list this resource, in the item's namespace if it has one. */
  readonly right: Resource;
  readonly fields: OwnFields<T>;
  readonly orders: Readonly<Record<OrderName, Order<T>>>;
  /** An id is a type, a cluster and whatever else, as `makeId` joins them. */
  idOf(item: T): string;
  clusterOf(item: T): string;
  namespaceOf?(item: T): string;
  /** Finds the item that an id may be of, by the parts that follow the cluster's name. */
  withId(data: ClusterData, parts: readonly string[], id: string): T | undefined;
  uidOf?(item: T): string;
  withUid?(data: ClusterData, uid: string): T | undefined;
  /** Collections that hold, once each, all of a cluster's items that can match. */
  candidates(data: ClusterData, filter: Filter, budget: Budget): readonly Collection<T>[];
  matcher(filter: Filter): Predicate<T>;
  /** The part of the change log that has the filter's changes. By default it is `gpu`. */
  scopeOf?(filter: Filter): Scope;
  /** Whether a change is the item's finishing, which is then the reason for its leaving a filter. */
  finishes?(after: T, changedFields: readonly string[]): boolean;
  /** Some fields can be altered by a change to another type, although the log has no change of the item's for it. */
  readonly touched?: {
    readonly fields: readonly string[];
    /** It may leave out the items that cannot match the filter. */
    by(filter: Filter, selects: (field: string) => boolean): Touched<T>;
  };
}

/** Finds the items that a change touches. */
export type Touched<T> = (change: EntityChange, dataOf: (cluster: string) => ClusterData | null) => readonly T[];

/** The same type, whose live lists also follow the changes called `changeType`, for a subscriber who reads any of `fields`. */
export function alsoTouched<T, Filter extends EntityFilter, OrderName extends string>(
  type: EntityType<T, Filter, OrderName>,
  changeType: string,
  fields: readonly string[],
  find: Touched<T>,
): EntityType<T, Filter, OrderName> {
  const others = type.touched?.fields ?? NONE;
  return {
    ...type,
    touched: {
      fields: [...others, ...fields],
      by(filter, selects) {
        const otherwise = others.some(selects) ? type.touched?.by(filter, selects) : undefined;
        const own = fields.some(selects) ? find : undefined;
        return (change, dataOf) => (change.type === changeType ? own : otherwise)?.(change, dataOf) ?? NONE;
      },
    },
  };
}

type Read<T> = { read(item: T): unknown }['read'];

/**
 * By the schema's name, each field that is read off the item itself. The one table gives both resolvers and
 * `changedFields`. `changesWith` is what to compare where the value is costly to make or leads to other objects, and
 * null for a field that never changes. A field with no `value` needs more than the item, and has its resolver elsewhere.
 */
export type OwnFields<T> = Readonly<
  Record<string, Read<T> | { readonly value?: Read<T>; readonly changesWith: Read<T> | null }>
>;

type ResolversOf<Fields> = {
  [Name in keyof Fields as Fields[Name] extends Read<never> | { value: unknown } ? Name : never]: Fields[Name] extends {
    value: infer Value;
  }
    ? Value
    : Fields[Name];
};

export function resolversOf<Fields extends OwnFields<never>>(fields: Fields): ResolversOf<Fields> {
  const entries = Object.entries(fields).map(([name, field]) => [
    name,
    typeof field === 'function' ? field : field.value,
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value)) as ResolversOf<Fields>;
}

/** Gives the way to list the fields in which two versions of an item differ. */
export function comparerOf<T>(fields: OwnFields<T>): (before: T, after: T) => string[] {
  const entries = Object.entries(fields).flatMap(([name, field]) => {
    const read = typeof field === 'function' ? field : field.changesWith;
    return read ? [{ name, read }] : [];
  });
  return (before, after) => {
    const names: string[] = [];
    for (const { name, read } of entries) if (!equal(read(before), read(after))) names.push(name);
    return names;
  };
}

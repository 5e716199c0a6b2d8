import type { EntityType } from '../query/entity.js';
import type { Derivation } from '../store/cluster-data.js';
import type { WatchedKind } from '../store/kind.js';
import type { Resolvers } from './generated/resolvers.js';
import type { Resource } from '../kube/cluster-api.js';
import type { Context } from './context.js';

export interface KeyedType {
  readonly name: string;
  readonly rights: readonly Resource[];
  readonly withId: (id: string, context: Context) => object | undefined;
}

/** What one folder of features/ adds to the gateway. */
export interface Feature {
  /** What it watches. */
  readonly kinds?: readonly WatchedKind[];
  /** What it works out from the tables, in each cluster. */
  readonly derivations?: readonly Derivation[];
  /** What it serves. */
  readonly entities?: readonly EntityType[];
  /** What it serves with a `@key` and without the change log. A field of one, or that leads to one, needs its rights. */
  readonly keyedTypes?: readonly KeyedType[];
  /** They replace those that an earlier feature has for the same fields. */
  readonly resolvers: readonly Resolvers[];
  /** Its part of the schema, if that is not in schema/. */
  readonly sdl?: string;
}

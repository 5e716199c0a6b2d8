// The kinds, and one cluster's store, for tests that need neither an API server nor a graph.
import { systemClock } from '../../src/base/clock.js';
import { ClusterIndex } from '../../src/features/cards/derive/cluster-index.js';
import { DEFAULT_SETTINGS } from '../../src/features/cards/providers/provider.js';
import { KINDS } from '../../src/features/registry.js';
import { ClusterStore } from '../../src/store/cluster-data.js';
import { trim } from '../../src/store/shape.js';

export const kindNamed = (name: string) => KINDS.find(({ kind }) => kind === name);

/** An object as a snapshot would keep it. */
export const trimObject = (kind: string, object: object) => trim(object, kindNamed(kind)?.shape ?? {});

/** The store of a cluster called `c`, which nobody subscribes to. */
export function startStore(settings = {}, derivations = [ClusterIndex], clock = systemClock) {
  const gate = { announce() {}, during: (_size, write) => write() };
  const store = new ClusterStore('c', gate, {
    kinds: KINDS,
    clock,
    derivations,
    settings: { ...DEFAULT_SETTINGS, ...settings },
    onInternalError(error) {
      throw error;
    },
  });
  const storeOf = (kind: string) => store.storeFor(kindNamed(kind));
  return { store, storeOf, index: store.derived(ClusterIndex), put: (object) => storeOf(object.kind).put(object) };
}

/** All that an index has derived, as plain data, without the tables that it reads. */
export const derivedOf = (index) => ({
  ...index,
  tables: null,
  output: null,
  dra: null,
  nodeRecords: null,
  podRecords: null,
});

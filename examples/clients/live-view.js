// The state of `livePods` or any other live list. `applyBatch` changes nothing in place, so it suits `useReducer`.

export const LIVE_PODS = /* GraphQL */ `
  subscription LivePods($filter: PodFilter! = {}) {
    live: livePods(filter: $filter) {
      reset
      synced
      staleClusters
      staleFeatures {
        cluster
        name
      }
      removedIds
      upserted {
        id
        namespace
        name
        cards
      }
    }
  }
`;

export const EMPTY_VIEW = { rows: new Map(), synced: false, staleClusters: [], staleFeatures: [] };

export function applyBatch(view, { reset, synced, staleClusters, staleFeatures, removedIds, upserted }) {
  const rows = new Map(reset ? [] : view.rows);
  for (const id of removedIds) rows.delete(id);
  for (const row of upserted) rows.set(row.id, row);
  return { rows, synced, staleClusters, staleFeatures };
}

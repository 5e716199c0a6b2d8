export interface Batch<Row> {
  readonly reset: boolean;
  readonly synced: boolean;
  readonly upserted: readonly Row[];
  readonly removedIds: readonly string[];
}

/** Makes a function that applies the batches of one live view. It gives null while the opening state is incomplete. */
export function liveRows<Row extends { readonly id: string }>(): (batch: Batch<Row>) => Row[] | null {
  const rows = new Map<string, Row>();
  return ({ reset, synced, upserted, removedIds }) => {
    if (reset) rows.clear();
    for (const id of removedIds) rows.delete(id);
    for (const row of upserted) rows.set(row.id, row);
    return synced ? [...rows.values()] : null;
  };
}

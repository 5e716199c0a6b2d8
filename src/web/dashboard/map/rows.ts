/** A row of the map: some tiles of one group, or with none its heading. */
export interface Row {
  readonly group: number;
  /** The position among all nodes of its first tile, or of the first under the heading. */
  readonly start: number;
  readonly tiles: number;
}

/** Lays out groups of these sizes. Each begins a new row. */
export function rowsOf(sizes: readonly number[], columns: number, withHeadings: boolean): Row[] {
  const rows: Row[] = [];
  let start = 0;
  sizes.forEach((size, group) => {
    if (withHeadings) rows.push({ group, start, tiles: 0 });
    for (let at = 0; at < size; at += columns)
      rows.push({ group, start: start + at, tiles: Math.min(columns, size - at) });
    start += size;
  });
  return rows;
}

import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useMemo, useRef, useState, type ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { NoMatches } from '../lists/tables.js';
import { NO_CARDS } from '../overview/rankings.js';
import { Empty, Failures, Warnings } from '../ui/panel.js';
import { useWidth } from '../ui/use-width.js';
import { GroupHeading } from './group-heading.js';
import { rowsOf } from './rows.js';
import { Tile } from './tile.js';
import { useContents, usePlaces, type NodeList } from './use-window.js';

/** The sizes of tiles in pixels, with the gaps between tiles. */
const TILES = { roomy: { minWidth: 250, height: 100 }, compact: { minWidth: 148, height: 50 } };
const HEADING_HEIGHT = 44;
/** Rows are fetched in blocks, so that a small scroll asks for nothing. */
const BLOCK_ROWS = 4;
const SPARE_ROWS = 2;
/** What only flies past is never fetched. */
const SETTLE_MS = 80;

interface NodeGridProps {
  readonly list: NodeList;
  /** The level to group by. Neither it nor the density is to change while the grid is mounted. */
  readonly level: string | undefined;
  readonly density: keyof typeof TILES;
  readonly showUse: boolean;
  readonly onTotal: (total: number | null) => void;
}

/** The grid is as tall as all the nodes, of which it fetches and draws those in the window and a few rows around them. */
export function NodeGrid({ list, level, density, showUse, onTotal }: NodeGridProps): ReactElement {
  const { several } = useScope();
  const { minWidth, height } = TILES[density];
  const [width, measure] = useWidth();
  const grid = useRef<HTMLDivElement>(null);
  const columns = Math.max(1, Math.floor(width / minWidth));
  const [[start, count], setWanted] = useState([0, 0]);
  const places = usePlaces(list, level, start, count);
  const { items = [], start: held = 0, sizes, groups = [] } = places.data ?? {};
  const totalCount = sizes?.reduce((sum, size) => sum + size, 0) ?? null;
  const layout = useMemo(() => rowsOf(sizes ?? [], columns, level !== undefined), [sizes?.join(), columns]);
  const { tiles, issues, models, use, errors } = useContents(items, list.filter, showUse);

  const scrollMargin = grid.current?.offsetTop ?? 0;
  const virtualizer = useWindowVirtualizer({
    count: layout.length,
    estimateSize: (index) => (layout[index]?.tiles === 0 ? HEADING_HEIGHT : height),
    // A new function is what makes the virtualizer ask for the rows' sizes again.
    getItemKey: useCallback((index: number) => index, [layout]),
    overscan: SPARE_ROWS,
    scrollMargin,
  });
  const rows = virtualizer.getVirtualItems();
  const firstRow = Math.floor((rows[0]?.index ?? 0) / BLOCK_ROWS) * BLOCK_ROWS;
  const firstPosition = layout[firstRow]?.start ?? 0;
  const rowCount = Math.ceil(innerHeight / height) + 2 * SPARE_ROWS + BLOCK_ROWS;
  const isMeasured = width > 0;
  useEffect(() => {
    if (!isMeasured) return undefined;
    const timer = setTimeout(() => setWanted([firstPosition, rowCount * columns]), count === 0 ? 0 : SETTLE_MS);
    return () => clearTimeout(timer);
  }, [isMeasured, firstPosition, rowCount, columns]);
  useEffect(() => onTotal(totalCount), [totalCount]);

  function tileAt(position: number): ReactElement {
    const place = items[position - held];
    if (!place) return <div key={position} className="tile blank" />;
    return (
      <Tile
        key={place.id}
        name={place.name}
        cluster={place.cluster.name}
        showCluster={several}
        node={tiles.get(place.id)}
        issues={issues.get(place.id)}
        models={models}
        use={showUse ? use : null}
      />
    );
  }

  const unmeasured =
    showUse && errors.length === 0 && use.size > 0 && [...use.values()].every((value) => value === null);
  return (
    <div ref={measure} className="stack">
      <Failures errors={[...places.errors, ...errors]} />
      <Warnings of={places.warnings} />
      {unmeasured && (
        <p className="muted">
          No use is known for these cards. It comes from Prometheus, which the gateway is given with{' '}
          <code>--prometheus URL</code>.
        </p>
      )}
      {totalCount === null && places.errors.length === 0 && <Empty>Loading…</Empty>}
      {totalCount === 0 && (
        <div className="panel">
          <Empty>
            <NoMatches noun="node">{NO_CARDS}</NoMatches>
          </Empty>
        </div>
      )}
      <div ref={grid} className={`grid ${density}`} style={{ height: virtualizer.getTotalSize() }}>
        <div
          className="grid-window"
          style={{
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
            gridTemplateRows: rows.map(({ size }) => `${size}px`).join(' '),
            transform: `translateY(${(rows[0]?.start ?? scrollMargin) - scrollMargin}px)`,
          }}
        >
          {rows
            .flatMap(({ index }) => layout[index] ?? [])
            .flatMap(({ group, start: first, tiles: length }) =>
              length === 0 ? (
                <GroupHeading
                  key={`group ${group}`}
                  group={groups.find(({ index }) => index === group)}
                  level={level ?? ''}
                  nodes={sizes?.[group] ?? 0}
                  list={list}
                  offset={first}
                  showCluster={several}
                />
              ) : (
                Array.from({ length }, (_, column) => tileAt(first + column))
              ),
            )}
        </div>
      </div>
    </div>
  );
}

import { use, type ReactElement, type ReactNode } from 'react';
import { amount } from '../format.js';
import type { PagingFragment } from '../generated/operations.js';
import { Link, RouteContext } from '../navigation.js';

interface PagerProps {
  readonly page: {
    readonly totalCount: number;
    readonly offset: number;
    readonly pageInfo: PagingFragment;
    readonly items: readonly unknown[];
  };
}

/** By a page's cursor, that of the page before. Cursors only lead forwards, so the way back is known from having come. */
const cameFrom = new Map<string, string | undefined>();

/** Each page is a step in the history. */
export function Pager({ page: { totalCount, offset, pageInfo, items } }: PagerProps): ReactNode {
  const { path, params } = use(RouteContext);
  const { after } = params;
  const next = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  if (next === null && after === undefined) return null;
  const link = (text: string, cursor: string | undefined): ReactElement => (
    <Link
      className="button"
      to={path}
      params={{ ...params, after: cursor }}
      onClick={({ currentTarget }) => {
        // Until a page has arrived, the one before it is on show, and leads to it again.
        if (cursor === next && cursor !== after) cameFrom.set(cursor, after);
        showStartOf(currentTarget.closest('.panel'));
      }}
    >
      {text}
    </Link>
  );
  const range = items.length === 0 ? 'None left' : `${amount(offset + 1)}–${amount(offset + items.length)}`;
  return (
    <nav className="pager" aria-label="Pages">
      <span className="muted">
        {range} of {amount(totalCount)}
      </span>
      {after !== undefined && link('First page', undefined)}
      {after !== undefined && cameFrom.has(after) && link('Previous page', cameFrom.get(after))}
      {next !== null && link('Next page', next)}
    </nav>
  );
}

/** The focus goes along, or it would stay on a button that is out of sight. */
function showStartOf(list: HTMLElement | null): void {
  if (!list) return;
  list.tabIndex = -1;
  list.focus({ preventScroll: true });
  scrollBy(0, list.getBoundingClientRect().top - innerHeight / 3);
}

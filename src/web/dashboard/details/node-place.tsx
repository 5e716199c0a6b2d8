import type { ReactNode } from 'react';
import type { NodeDetailsFragment } from '../generated/operations.js';
import { levelName } from '../levels.js';
import { Link } from '../navigation.js';
import { Facts, Panel } from '../ui/panel.js';

/** Where a node sits. Each level leads to the map, grouped by it. A node of which nothing is known has no such panel. */
export function NodePlace({ node }: { readonly node: NodeDetailsFragment }): ReactNode {
  const { cluster, places, pool, spot } = node;
  if (pool === null && spot === null && places.every(({ value }) => value === null)) return null;
  const levels = places.map(({ level }) => level);
  const facts = places.map(({ level, value }): [string, ReactNode] => [
    levelName(level, levels),
    value !== null && (
      <Link to={['nodes']} params={{ cluster: cluster.name, group: level }} title={level}>
        {value}
      </Link>
    ),
  ]);
  return (
    <Panel title="Place">
      <Facts of={{ ...Object.fromEntries(facts), Pool: pool ?? false, Spot: spot !== null && (spot ? 'Yes' : 'No') }} />
    </Panel>
  );
}

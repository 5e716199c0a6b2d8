import type { ReactElement } from 'react';
import { amount, counted } from '../format.js';
import type { MapGroupFragment } from '../generated/operations.js';
import { levelName } from '../levels.js';
import { DrainDomain } from '../scheduling/map-drains.js';
import type { NodeList } from './use-window.js';

interface GroupHeadingProps {
  /** Missing until it has arrived. */
  readonly group: MapGroupFragment | undefined;
  readonly level: string;
  /** How many of its nodes the map shows. */
  readonly nodes: number;
  readonly showCluster: boolean;
  /** The list that is grouped, and the place in it of the group's first node. */
  readonly list: NodeList;
  readonly offset: number;
}

/** A domain's path and totals, over its tiles. */
export function GroupHeading({ group, level, nodes, showCluster, list, offset }: GroupHeadingProps): ReactElement {
  if (!group) return <header className="group-heading" />;
  const { domain, capacity } = group;
  const path = domain ? [...(showCluster ? [domain.cluster.name] : []), ...domain.path] : [];
  return (
    <header className="group-heading">
      <h2 title={domain ? path.join(' / ') : `These nodes lack ${level}, or a level above it.`}>
        {path.length > 1 && <span className="muted">{path.slice(0, -1).join(' / ')} /</span>}
        <span>{path.at(-1) ?? `No ${levelName(level)}`}</span>
      </h2>
      <span className="muted" title={`${counted(nodes, 'node')} shown`}>
        {amount(capacity.emptyCards)} of {counted(capacity.cards, 'card')} empty
      </span>
      {domain && <DrainDomain domain={domain} at={{ ...list, level, offset }} />}
    </header>
  );
}

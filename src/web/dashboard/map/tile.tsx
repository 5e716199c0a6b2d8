import { memo, type ReactElement } from 'react';
import { amount, cardName, percent } from '../format.js';
import type { CardFaceFragment, TileFragment } from '../generated/operations.js';
import { Link } from '../navigation.js';
import { healthOf, NodeStatus, Status } from '../ui/status.js';
import { fillOf, markOf, SIGNS, type Mark } from './card-look.js';

/** A tile has one height, so past this many cards the rest are left to the node's page. */
const MAX_CELLS = 32;

interface TileProps {
  readonly name: string;
  readonly cluster: string;
  readonly showCluster: boolean;
  /** Missing until it has arrived. */
  readonly node: TileFragment | undefined;
  /** Null when the map shows allocation. */
  readonly use: ReadonlyMap<string, number | null> | null;
}

export const Tile = memo(function Tile({ name, cluster, showCluster, node, use }: TileProps): ReactElement {
  const cards = node?.devices ?? [];
  const models = [...new Set(cards.map(({ model }) => model ?? 'Unknown model'))].join(', ');
  return (
    <article className="tile" aria-label={name} aria-busy={!node}>
      <div className="tile-line">
        <Link className="tile-name" title={showCluster ? `${name} in ${cluster}` : name} to={['node', cluster, name]}>
          {name}
        </Link>
        {node && (
          <span className="tile-figure">
            {use
              ? percent(use.get(node.id))
              : `${amount(node.capacity.allocatedCards)} / ${amount(node.capacity.cards)}`}
          </span>
        )}
      </div>
      <div className="tile-line muted">
        <span title={models}>{node && (models || 'No cards reported')}</span>
        {node && <Trouble node={node} otherwise={showCluster ? cluster : ''} />}
      </div>
      <div className={`cells ${cards.length > 16 ? 'many' : ''}`}>
        {cards.slice(0, cards.length > MAX_CELLS ? MAX_CELLS - 2 : MAX_CELLS).map((card) => (
          <Cell key={card.id} card={card} use={use} />
        ))}
        {cards.length > MAX_CELLS && <span className="cells-rest">+{cards.length - MAX_CELLS + 2}</span>}
      </div>
    </article>
  );
});

function Trouble({ node, otherwise }: { readonly node: TileFragment; readonly otherwise: string }): ReactElement {
  const { ready, schedulable, capacity } = node;
  if (!ready || !schedulable) return <NodeStatus ready={ready} schedulable={schedulable || !ready} />;
  if (capacity.unhealthyCards > 0) return <Status tone="bad">{capacity.unhealthyCards} unhealthy</Status>;
  return <span className="tile-cluster">{otherwise}</span>;
}

/** The keyboard goes from node to node, and reaches a card through its node's page. */
function Cell({ card, use }: { readonly card: CardFaceFragment; readonly use: TileProps['use'] }): ReactElement {
  if (use && !use.has(card.id)) return <span className="cell" />;
  const figure = use ? (use.get(card.id) ?? null) : card.allocated && card.allocated.cards * 100;
  const share = figure === null ? null : figure / 100;
  const mark = markOf(card, share);
  const measure = use ? 'utilisation' : 'allocation';
  const label = `${cardName(card)}: ${healthOf(card)[1]}, ${measure} ${figure === null ? 'unknown' : percent(figure)}`;
  return (
    <Link to={['card', card.id]} tabIndex={-1} aria-label={label} title={label} {...cellLook(mark, share)}>
      {mark && SIGNS[mark]}
    </Link>
  );
}

function cellLook(mark: Mark | null, share: number | null): { className: string; style: { backgroundSize: string } } {
  const fill = fillOf(share);
  return {
    className: `cell ${mark ?? ''} ${fill === 100 ? 'full' : ''} ${share === null ? 'hatched' : ''}`,
    style: { backgroundSize: share === null ? 'auto' : `100% ${fill}%` },
  };
}

const LEGEND: readonly [text: string, mark: Mark | null, share: number | null][] = [
  ['0%', null, 0],
  ['50%', null, 0.5],
  ['100%', null, 1],
  ['Overcommitted', 'over', 1],
  ['Unknown', 'unknown', null],
  ['Out of service', 'unusable', 0],
  ['Unhealthy', 'unhealthy', 0],
];

export function Legend({ ofUse }: { readonly ofUse: boolean }): ReactElement {
  return (
    <ul className="legend" aria-label="Legend">
      {LEGEND.filter(([, mark]) => !ofUse || mark !== 'over').map(([text, mark, share]) => (
        <li key={text}>
          <span aria-hidden {...cellLook(mark, share)}>
            {mark && SIGNS[mark]}
          </span>
          {text}
        </li>
      ))}
    </ul>
  );
}

import { memo, type ReactElement } from 'react';
import { amount, cardName, distinct, isPlaceholder, meanOf, percent } from '../format.js';
import type { CardFaceFragment, TileFragment } from '../generated/operations.js';
import { cardStateWith, isToldByNode, withIssues } from '../health/issues.js';
import { Link } from '../navigation.js';
import type { Path } from '../routes.js';
import { cardStateOf, troublesOf, withdrawalOf } from '../states.js';
import { Status } from '../ui/status.js';
import { fillOf, markOf, SIGNS, takenShareOf, totalsOf, type Mark } from './card-look.js';
import { cardsOf, type MapIssue } from './use-window.js';

/** A tile has one height, so past this many cards the rest are left to the node's page. */
const MAX_CELLS = 32;
/** In characters: what any tile has room for, and how much of the end of a longer name always shows. */
const [SHORT_NAME, KEPT_END] = [14, 6];

interface TileProps {
  readonly name: string;
  readonly cluster: string;
  readonly showCluster: boolean;
  /** Missing until it has arrived. */
  readonly node: TileFragment | undefined;
  readonly issues: readonly MapIssue[] | undefined;
  /** Only cards of these models are drawn and counted. Null stands for all. */
  readonly models: ReadonlySet<string | null> | null;
  /** Null when the map shows allocation. */
  readonly use: ReadonlyMap<string, number | null> | null;
}

export const Tile = memo(function Tile({
  name,
  cluster,
  showCluster,
  node,
  issues = [],
  models,
  use,
}: TileProps): ReactElement {
  const cards = node ? cardsOf(node, models) : [];
  const others = (node?.devices.length ?? 0) - cards.length;
  const totals = node && others === 0 ? node.capacity : totalsOf(cards);
  const families = distinct(cards.map(({ family }) => family ?? 'Unknown model')).join(', ');
  const kinds = others > 0 ? `${families}, and ${amount(others)} not shown` : families;
  const isOfShown = (issue: MapIssue): boolean =>
    issue.device ? cards.some(({ id }) => id === issue.device?.id) : !isToldByNode(issue);
  const troubles = node ? withIssues(troublesOf(node, totals), others === 0 ? issues : issues.filter(isOfShown)) : [];
  const troubleText = troubles.map(([, text]) => text).join(', ');
  const withdrawal = node ? withdrawalOf(node) : null;
  const page = ['node', cluster, name];
  return (
    <article className="tile" aria-label={name} aria-busy={!node}>
      <div className="tile-line">
        <Link className="tile-name" title={showCluster ? `${name} in ${cluster}` : name} aria-label={name} to={page}>
          <CutName name={name} />
        </Link>
        {node && (
          <span className="tile-figure">
            {use
              ? percent(others === 0 ? use.get(node.id) : meanOf(cards.map(({ id }) => use.get(id))).mean)
              : `${amount(totals.allocatedCards)} / ${amount(totals.cards)}`}
          </span>
        )}
      </div>
      <div className={`tile-line muted ${showCluster ? 'with-cluster' : ''}`}>
        <span title={kinds}>{node && (showCluster && troubles[0] ? cluster : kinds || 'No cards reported')}</span>
        {troubles[0] ? (
          <Status tone={troubles[0][0]}>
            <span title={troubleText}>{troubleText}</span>
          </Status>
        ) : (
          <span className="tile-cluster">{node && showCluster && cluster}</span>
        )}
      </div>
      <div className={`cells ${cards.length > 16 ? 'many' : ''}`}>
        {drawn(cards).map((card) => (
          <Cell
            key={card.id}
            card={card}
            issues={issues.filter(({ device }) => device?.id === card.id)}
            withdrawal={withdrawal}
            nodePage={page}
            use={use}
          />
        ))}
        {cards.length > MAX_CELLS && <span className="cells-rest">+{cards.length - MAX_CELLS + 2}</span>}
      </div>
    </article>
  );
});

/** Cuts a long name in the middle, since a pool's nodes differ at the end. A host's full name differs at the start. */
function CutName({ name }: { readonly name: string }): ReactElement {
  if (name.length <= SHORT_NAME || name.includes('.')) return <span>{name}</span>;
  return (
    <>
      <span>{name.slice(0, -KEPT_END)}</span>
      {name.slice(-KEPT_END)}
    </>
  );
}

/** Where not all cards fit, the failed ones come first, so that none of them is among those left out. */
function drawn(cards: readonly CardFaceFragment[]): readonly CardFaceFragment[] {
  if (cards.length <= MAX_CELLS) return cards;
  return cards.toSorted((a, b) => Number(b.healthy === false) - Number(a.healthy === false)).slice(0, MAX_CELLS - 2);
}

interface CellProps extends Pick<TileProps, 'use'> {
  readonly card: CardFaceFragment;
  /** Those that name the card. */
  readonly issues: readonly MapIssue[];
  readonly withdrawal: string | null;
  readonly nodePage: Path;
}

/** The keyboard goes from node to node, and reaches a card through its node's page. */
function Cell({ card, issues, withdrawal, nodePage, use }: CellProps): ReactElement {
  if (use && !use.has(card.id)) return <span className="cell" />;
  const figure = use ? (use.get(card.id) ?? null) : card.empty ? 0 : card.allocated && card.allocated.cards * 100;
  const share = use ? figure && figure / 100 : takenShareOf(card);
  const mark = markOf(
    card,
    share,
    withdrawal !== null,
    issues.some(({ severity }) => severity !== 'PLANNED'),
  );
  const measure = `${use ? 'utilisation' : 'allocation'} ${figure === null ? 'unknown' : percent(figure)}`;
  const label = `${cardName(card)}: ${cardStateWith(cardStateOf(card, withdrawal), issues)[1]}, ${measure}`;
  const to = isPlaceholder(card) ? nodePage : ['card', card.id];
  return (
    <Link to={to} tabIndex={-1} aria-label={label} title={label} {...cellLook(mark, share)}>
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
  ['Not known', null, null],
  ['Arriving, leaving or in repair', 'withdrawn', 0],
  ['Out of service', 'unusable', 0],
  ['Error', 'erring', 0],
  ['Unhealthy', 'unhealthy', 0],
  ['Missing', 'missing', 0],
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

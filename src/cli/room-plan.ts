// The advice on which pods to move, as `fit` and `why` ask for it and print it.
import { table, text } from './plain-report.js';
import { failureOf } from './responses.js';
import type { Response } from '../index.js';
import { amount, counted } from './top/cells.js';

/** What `ROOM_PLAN` gives. */
export interface RoomPlan {
  readonly movedCards: number;
  readonly unchecked: readonly string[];
  readonly nodes: readonly { readonly name: string }[];
  readonly moves: readonly {
    readonly pod: { namespace: string; name: string; nodeName: string | null; cards: number };
    readonly destination: { readonly name: string } | null;
    readonly message: string | null;
    readonly unchecked: readonly string[];
  }[];
}

export const ROOM_PLAN = `makeRoom {
  movedCards unchecked nodes { name }
  moves { pod { namespace name nodeName cards } destination { name } message unchecked }
}`;

const MAX_NAMED_NODES = 8;

/** Throws for any error but a lack of advice, which a tenant never gets. Another cause of that lack becomes a warning. */
export function withoutAdviceErrors<Data>({
  data,
  errors = [],
  extensions,
}: Response<Data>): Response<Data> & { data: Data } {
  const error = errors.find(({ path }) => !path?.includes('makeRoom'));
  if (error || !data) throw failureOf(error ?? errors[0]);
  const causes = errors.filter((it) => it.extensions?.code !== 'FORBIDDEN');
  const warnings = [
    ...(extensions?.warnings ?? []),
    ...causes.map(({ message }) => `No moves were planned. ${message}`),
  ];
  return { data, extensions: { ...extensions, warnings } };
}

export function roomPlanLines(plan: RoomPlan | null | undefined): string[] {
  if (!plan) return [];
  const { moves, movedCards, nodes, unchecked } = plan;
  const where =
    nodes.length > MAX_NAMED_NODES ? counted(nodes.length, 'node') : nodes.map(({ name }) => name).join(', ');
  const noteOn = (move: RoomPlan['moves'][number]): string | null =>
    [
      move.message,
      ...move.unchecked.filter((note) => !unchecked.includes(note)).map((note) => `Not evaluated: ${note}.`),
    ]
      .filter(Boolean)
      .join(' ') || null;
  return [
    ...text(
      `It would fit on ${where} after moving ${counted(moves.length, 'pod')} with ${counted(movedCards, 'card')}:`,
    ),
    ...table(moves, [
      { title: 'MOVE', cell: ({ pod }) => `${pod.namespace}/${pod.name}` },
      { title: 'CARDS', alignRight: true, cell: ({ pod }) => amount(pod.cards, '', 2) },
      { title: 'FROM', cell: ({ pod }) => pod.nodeName },
      { title: 'TO', cell: ({ destination }) => destination?.name ?? null },
      { title: 'NOTE', rank: 1, cell: noteOn },
    ]),
    ...text(...unchecked.map((note) => `Not evaluated for the moves: ${note}.`)),
  ];
}

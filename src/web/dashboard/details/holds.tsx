import type { ReactElement } from 'react';
import { memory, percent } from '../format.js';
import type { HeldFragment, HeldUseFragment } from '../generated/operations.js';
import { Share } from '../lists/tables.js';
import { Meter } from '../ui/figures.js';
import type { Column } from '../ui/table.js';

export function Utilization({ of }: { of: { utilizationPercent: number | null } | null | undefined }): ReactElement {
  return <Meter kind="use" value={of?.utilizationPercent} of={100} text={percent(of?.utilizationPercent)} />;
}

/** A share is worked out from its card's size, so it is 0 when the card is not known, whatever memory is held. */
const shareOf = ({ cards, memoryMiB }: HeldFragment): number | undefined =>
  cards === 0 && memoryMiB !== 0 ? undefined : cards;

/** What a table of allocations says of each, from a card's side or a pod's. Use is left out where none is known. */
export function holdColumns(
  holds: readonly HeldFragment[],
  measured: readonly HeldUseFragment[] | null | undefined,
  isNodeGone = false,
): (Column<HeldFragment> | false)[] {
  const usage = new Map(measured?.flatMap((hold) => (hold.usage ? [[hold.id, hold.usage]] : [])));
  return [
    { title: 'Container', minor: true, cell: ({ container }) => container?.name ?? 'Whole pod' },
    holds.some(({ profile }) => profile) && { title: 'Profile', minor: true, cell: ({ profile }) => profile },
    { title: 'Share', cell: (hold) => <Share cards={isNodeGone ? undefined : shareOf(hold)} /> },
    { title: 'Memory', numeric: true, cell: ({ memoryMiB }) => memory(memoryMiB) },
    { title: 'Compute', numeric: true, minor: true, cell: ({ corePercent }) => percent(corePercent) },
    usage.size > 0 && { title: 'Utilisation', minor: true, cell: ({ id }) => <Utilization of={usage.get(id)} /> },
    usage.size > 0 && {
      title: 'Memory used',
      numeric: true,
      minor: true,
      cell: ({ id }) => memory(usage.get(id)?.memoryUsedMiB),
    },
  ];
}

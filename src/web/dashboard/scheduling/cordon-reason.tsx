import type { ReactElement } from 'react';
import { Warnings } from '../ui/panel.js';

/** Why a node or a card is cordoned, if anybody has said. */
export function CordonReason({ of }: { readonly of: { readonly cordonReason: string | null } }): ReactElement {
  return <Warnings of={of.cordonReason === null ? [] : [`Cordoned: ${of.cordonReason}`]} />;
}

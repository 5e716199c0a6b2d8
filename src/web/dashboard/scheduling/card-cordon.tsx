import { useState, type ReactNode } from 'react';
import { cardName } from '../format.js';
import { REFRESH_MS, useRefreshed } from '../gateway/hooks.js';
import { CardCordonRefusalDocument, CordonCardDocument, UncordonCardDocument } from '../generated/operations.js';
import type { CardRowFragment } from '../generated/operations.js';
import { NodeLink } from '../ui/links.js';
import { Empty, Failures, Panel } from '../ui/panel.js';
import { CordonDialog, type CordonAction } from './cordon-dialog.js';

const EFFECTS = {
  Cordon:
    'No new pod will be given this card. The pods that hold it keep running, and so do the other cards of its node.',
  Uncordon: 'New pods can be given this card again.',
};

/** Offers to cordon or uncordon a card where that can work and the caller may. Otherwise it says what stands in the way. */
export function CardCordon({ card }: { readonly card: CardRowFragment }): ReactNode {
  const { id, node } = card;
  const toggle = card.cordoned ? 'Uncordon' : 'Cordon';
  const { data, errors } = useRefreshed(CardCordonRefusalDocument, { id }, REFRESH_MS.history, toggle);
  const [open, setOpen] = useState<CordonAction | null>(null);
  const refusal = data?.device?.cordonRefusal;
  if (refusal === undefined && errors.length === 0) return null;
  return (
    <>
      <Panel
        title="Cordon"
        actions={
          refusal === null && (
            <button className="small" onClick={() => setOpen(toggle)}>
              {toggle}…
            </button>
          )
        }
      >
        <Failures errors={errors} />
        {refusal === null && (
          <Empty>
            {card.cordoned
              ? 'This card is cordoned. Pods that hold it keep it.'
              : 'This card can be taken out of scheduling by itself.'}
          </Empty>
        )}
        {refusal && (
          <Empty>
            {refusal.message}{' '}
            {refusal.code === 'UNSUPPORTED' && (
              <>
                Go to <NodeLink node={node} />.
              </>
            )}
          </Empty>
        )}
      </Panel>
      {open !== null && (
        <CordonDialog
          action={open}
          subject={`${cardName(card)} of ${node.name}`}
          effect={EFFECTS[open]}
          operation={open === 'Cordon' ? CordonCardDocument : UncordonCardDocument}
          of={{ id }}
          onClose={() => setOpen(null)}
        />
      )}
    </>
  );
}

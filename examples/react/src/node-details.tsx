// Two components ask for different fields of one node's `capacity`. The type policies let both answers stay in the cache.
import { useQuery } from '@apollo/client/react';
import { useState, type ReactElement } from 'react';
import { graphql } from './generated';

const POLLING = { pollInterval: 3_000, skipPollAttempt: () => document.hidden };

export function NodeDetails({ id, name }: { readonly id: string; readonly name: string }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{name}</summary>
      {isOpen && <Cards id={id} />}
      {isOpen && <Memory id={id} />}
    </details>
  );
}

const CARDS = graphql(`
  query NodeCards($id: ID!) {
    clusterNode(id: $id) {
      id
      capacity {
        usableCards
        unhealthyCards
      }
    }
  }
`);

function Cards({ id }: { readonly id: string }): ReactElement {
  const { data, error } = useQuery(CARDS, { variables: { id }, ...POLLING });
  const capacity = data?.clusterNode?.capacity;
  if (error) return <p role="alert">{error.message}</p>;
  return <p>Cards: {capacity ? `${capacity.usableCards} usable, ${capacity.unhealthyCards} unhealthy` : '…'}</p>;
}

const MEMORY = graphql(`
  query NodeMemory($id: ID!) {
    clusterNode(id: $id) {
      id
      capacity {
        memoryMiB
        freeMemoryMiB
      }
    }
  }
`);

function Memory({ id }: { readonly id: string }): ReactElement {
  const { data, error } = useQuery(MEMORY, { variables: { id }, ...POLLING });
  const capacity = data?.clusterNode?.capacity;
  if (error) return <p role="alert">{error.message}</p>;
  return <p>Memory: {capacity ? `${mib(capacity.freeMemoryMiB)} free of ${mib(capacity.memoryMiB)}` : '…'}</p>;
}

/** Null is "not known", and must not be shown as zero. */
function mib(amount: number | null | undefined): string {
  return amount == null ? 'an unknown amount' : `${amount.toLocaleString()} MiB`;
}

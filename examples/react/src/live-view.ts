// Follows `liveNodes`, `liveGpuJobs` or any other live list. It needs no React.
import { CombinedGraphQLErrors, type OperationVariables, type TypedDocumentNode } from '@apollo/client';
import type { Gateway } from './gateway';

/** What the subscription has to select, under the alias `live`. */
interface Batch<Row> {
  readonly reset: boolean;
  readonly synced: boolean;
  readonly upserted: readonly Row[];
  readonly removedIds: readonly string[];
  readonly staleClusters: readonly string[];
  readonly staleFeatures: readonly { readonly message: string }[];
}

export type LiveDocument<Row, Variables> = TypedDocumentNode<{ live: Batch<Row> }, Variables>;

export interface LiveView<Row> {
  /** In no order. Null until the list is whole for the first time. */
  readonly rows: readonly Row[] | null;
  /** False while `rows` are from before a gap. */
  readonly isCurrent: boolean;
  /** Why the rows may be old or incomplete, as sentences to show. */
  readonly warnings: readonly string[];
}

export const LOADING: LiveView<never> = { rows: null, isCurrent: false, warnings: [] };
const REOPEN_MS = 5_000;

/** Tells `onView` of each new state, through any loss of the connection. Returns the way to stop. */
export function follow<Row extends { id: string }, Variables extends OperationVariables>(
  { client, socket }: Gateway,
  query: LiveDocument<Row, Variables>,
  variables: Variables,
  onView: (view: LiveView<Row>) => void,
): () => void {
  const held = new Map<string, Row>();
  let rows: LiveView<Row>['rows'] = null;
  let close: () => void;
  let isOpen = false;

  function apply(batch: Batch<Row>, notes: readonly string[]): void {
    if (batch.reset) held.clear();
    for (const id of batch.removedIds) held.delete(id);
    for (const row of batch.upserted) held.set(row.id, row);
    // A list opens in pieces. Until the last has come, the old rows say more than a part of the new.
    if (batch.synced) rows = [...held.values()];
    const clusters = batch.staleClusters.map(
      (name) => `The cluster ${name} is not live, so its rows are old or missing.`,
    );
    const features = batch.staleFeatures.map(({ message }) => message);
    onView({ rows, isCurrent: batch.synced, warnings: [...new Set([...clusters, ...features, ...notes])] });
  }

  /** After a batch that was lost, or an end such as OVERLOADED, only a new opening makes the list right. */
  function reopenAfter(error: { message: string } | undefined): void {
    isOpen = false;
    close();
    const asked = CombinedGraphQLErrors.is(error) ? error.errors[0]?.extensions?.retryAfterMs : undefined;
    const timer = setTimeout(open, typeof asked === 'number' ? asked : REOPEN_MS);
    close = () => clearTimeout(timer);
    onView({ rows, isCurrent: false, warnings: [error?.message ?? 'The gateway has ended the list.'] });
  }

  function open(): void {
    isOpen = true;
    const subscription = client
      .subscribe({
        query,
        variables,
        // The cache would keep every row that was ever removed.
        fetchPolicy: 'no-cache',
        // An equal subscription would be shared, and whoever joined it late would miss the opening state.
        context: { queryDeduplication: false },
        // A field that fails, as when Prometheus is down, must not cost the whole batch.
        errorPolicy: 'all',
      })
      .subscribe({
        next({ data, error, extensions }) {
          const warnings = (extensions?.warnings ?? []) as string[];
          if (data) apply(data.live, error ? [error.message, ...warnings] : warnings);
          else reopenAfter(error);
        },
        complete: () => reopenAfter(undefined),
      });
    close = () => subscription.unsubscribe();
  }

  // The socket subscribes again by itself, and the list then opens with a `reset`.
  const lost = (event: unknown): void => {
    // The socket closes when its last list has ended, which must not hide why that did.
    if (!isOpen) return;
    const { reason = '' } = event as Partial<CloseEvent>;
    onView({ rows, isCurrent: false, warnings: [`Not connected, and trying again. ${reason}`.trim()] });
  };
  const listeners = [socket.on('closed', lost), socket.on('error', lost)];
  open();
  return () => [close, ...listeners].forEach((stop) => stop());
}

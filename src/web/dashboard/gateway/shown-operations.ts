import { useEffect, useSyncExternalStore } from 'react';
import type { Tab } from '../../graphiql-link.js';

// What the present view asks of the graph. "Open in GraphiQL" is made from it, and so cannot differ from the view.

let shown: readonly Tab[] = [];
const listeners = new Set<() => void>();

function update(tabs: readonly Tab[]): void {
  shown = tabs;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Counts an operation as part of the view, unless `variables` is null. */
export function useShown(operation: { toString(): string }, variables: unknown): void {
  const text = variables === null ? null : JSON.stringify(variables, null, 2);
  useEffect(() => {
    if (text === null) return undefined;
    const tab = { query: operation.toString().trim(), variables: text };
    update([...shown, tab]);
    return () => update(shown.filter((other) => other !== tab));
  }, [operation, text]);
}

export function useShownOperations(): readonly Tab[] {
  return useSyncExternalStore(subscribe, () => shown);
}

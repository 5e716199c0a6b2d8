import type { OperationVariables } from '@apollo/client';
import { createContext, use, useEffect, useState } from 'react';
import type { Gateway } from './gateway';
import { follow, LOADING, type LiveDocument, type LiveView } from './live-view';

export const GatewayContext = createContext<Gateway | null>(null);

/** The rows of a live list. `useSubscription` will not do, since it can render past a batch, and each one counts. */
export function useLiveView<Row extends { id: string }, Variables extends OperationVariables>(
  query: LiveDocument<Row, Variables>,
  variables: NoInfer<Variables>,
): LiveView<Row> {
  const gateway = use(GatewayContext);
  if (!gateway) throw new Error('useLiveView needs a GatewayContext.');
  const [view, setView] = useState<LiveView<Row>>(LOADING);
  // Variables are compared by value, so that they can be written in place.
  const json = JSON.stringify(variables);
  useEffect(() => {
    setView(LOADING);
    return follow(gateway, query, JSON.parse(json) as Variables, setView);
  }, [gateway, query, json]);
  return view;
}

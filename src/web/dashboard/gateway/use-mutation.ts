import { use, useState } from 'react';
import { ClientContext } from './hooks.js';
import { request, type Failure, type Operation } from './request.js';

interface Payload {
  readonly userErrors: readonly Failure[];
}

export interface Mutation<Result, Variables> {
  /** Null while it cannot be sent: it is running, or the gateway is out of reach. Resolves to whether all went well. */
  readonly run: ((variables: Variables) => Promise<boolean>) | null;
  readonly running: boolean;
  readonly payload: Result | null;
  readonly errors: readonly Failure[];
  /** Forgets the last answer. */
  readonly reset: () => void;
}

const IDLE = { running: false, payload: null, errors: [] };
const NO_ANSWER = {
  message: 'The connection was lost before the answer. The change may still have been made, and is safe to repeat.',
};

/** For an operation that aliases its field as `payload`. */
export function useMutation<Result extends Payload, Variables>(
  operation: Operation<{ readonly payload: Result }, Variables>,
): Mutation<Result, Variables> {
  const client = use(ClientContext);
  const [last, setState] = useState<Omit<Mutation<Result, Variables>, 'run' | 'reset'>>(IDLE);
  const state = { ...last, reset: () => setState(IDLE) };
  if (state.running) return { ...state, run: null };
  // A dialog covers the banner that would say that the connection is lost.
  if (!client) return { ...state, run: null, errors: [...state.errors, { message: 'The gateway is out of reach.' }] };
  return {
    ...state,
    async run(variables) {
      setState({ ...last, running: true, errors: [] });
      const { data, errors: faults } = (await request(client, operation, variables)) ?? {
        data: null,
        errors: [NO_ANSWER],
      };
      const errors = [...faults, ...(data?.payload.userErrors ?? [])];
      setState({ running: false, payload: data?.payload ?? null, errors });
      return errors.length === 0;
    },
  };
}

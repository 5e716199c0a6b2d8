// How the commands that have their own queries ask them, and read the responses.
import { Failure } from '../app/failure.js';
import { InputError } from '../base/errors.js';
import type { Response, ResponseError, Variables } from '../index.js';
import type { Connection } from './connection.js';

/** The `Keys` of one of the schema's types, as a response has them: each is there, and is null if it is unknown. */
export type Selected<Type, Keys extends keyof Type> = { readonly [Key in Keys]-?: Exclude<Type[Key], undefined> };

/** A failure that asking again would not mend. */
export class FinalFailure extends Failure {}

export async function ask<Data>(connection: Connection, query: string, variables: Variables): Promise<Response<Data>> {
  for await (const { result } of connection.run({ query, variables }, () => AbortSignal.abort()))
    return result as Response<Data>;
  return {};
}

/** What to throw for a response that cannot be used, given its first error. */
export function failureOf(error: ResponseError | undefined): Error {
  const { message = 'The gateway sent no data.', extensions } = error ?? {};
  switch (extensions?.code) {
    case 'BAD_USER_INPUT':
      return new InputError(message);
    case 'UNAUTHENTICATED':
      return new FinalFailure(
        `${message} The token is read from GPUGRAPH_TOKEN, or with --kubeconfig-token from the kubeconfig.`,
      );
    case 'GRAPHQL_VALIDATION_FAILED':
      return new Failure(`The gateway may be older than this command. ${message}`);
    default:
      return new Failure(message);
  }
}

/** Part of an answer could mislead, so any error is thrown. */
export async function askWhole<Data>(
  connection: Connection,
  query: string,
  variables: Variables,
): Promise<Response<Data> & { data: Data }> {
  const { data, errors: [error] = [], extensions } = await ask<Data>(connection, query, variables);
  if (error || !data) throw failureOf(error);
  return { data, extensions };
}

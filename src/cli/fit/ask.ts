import type { Response, Variables } from '../../index.js';
import type { Connection } from '../connection.js';
import { ask } from '../responses.js';
import { withoutAdviceErrors } from '../room-plan.js';
import { FIT_SELECTION, type FitData } from './report.js';

export const FIT = `query Fit($request: FitRequest!, $first: Int!, $withMoves: Boolean!) { fit(request: $request) ${FIT_SELECTION} clusters { simulated } }`;

/** Which pods may move is read only once it is known that the request does not fit. `query` has the variable `withMoves`. */
export async function askFit(
  connection: Connection,
  query: string,
  variables: Variables,
): Promise<Response<FitData> & { data: FitData }> {
  const answer = async (withMoves: boolean): ReturnType<typeof askFit> =>
    withoutAdviceErrors(await ask<FitData>(connection, query, { ...variables, withMoves }));
  if (connection.readAlso) {
    const { data, extensions } = await answer(false);
    if (data.fit.fits) return { data: { ...data, fit: { ...data.fit, makeRoom: null } }, extensions };
    await connection.readAlso(['moves']);
  }
  return answer(true);
}

import { Failure } from '../../app/failure.js';
import type { Response } from '../../index.js';
import type { Connection } from '../connection.js';
import { ask } from '../responses.js';
import { withoutAdviceErrors } from '../room-plan.js';
import { answerOfJob, answerOfPod, needsRoom, WHY_JOB, WHY_POD, type Answer, type WhyData } from './answer.js';
import type { Found } from './find.js';

export async function explain(
  connection: Connection,
  { id, kind }: Found,
): Promise<Response<WhyData> & { data: WhyData; answer: Answer }> {
  const document = kind === undefined ? WHY_POD : WHY_JOB;
  const read = async (room: boolean): Promise<Response<WhyData> & { data: WhyData }> =>
    withoutAdviceErrors(await ask<WhyData>(connection, document, { id, room }));
  const first = await read(false);
  const response = needsRoom(first.data) ? await read(true) : first;
  const { gpuJob, pod } = response.data;
  const answer = gpuJob ? answerOfJob(gpuJob) : pod && answerOfPod(pod);
  if (!answer) throw new Failure('It has just been deleted.');
  return { ...response, answer };
}

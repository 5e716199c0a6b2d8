import assert from 'node:assert/strict';
import { Pool } from 'undici';

const CONNECTIONS = 8;
/** Only gpugraph checks the token. */
export const HEADERS = { 'content-type': 'application/json', authorization: 'Bearer bench' };

export const percentile = (values, part) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * part)];

/** Runs each of `runs` in turn, round after round, and gives the median of every figure that they return. */
export async function interleaved(rounds, runs) {
  const samples = Object.fromEntries(Object.keys(runs).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++)
    for (const [name, run] of Object.entries(runs)) samples[name].push(await run());
  const medians = (all) =>
    Object.fromEntries(
      Object.keys(all[0]).map((key) => [
        key,
        percentile(
          all.map((it) => it[key]),
          0.5,
        ),
      ]),
    );
  return Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, medians(all)]));
}

/** As `interleaved`, after a round that is not counted, in which the code is compiled. */
export async function warmed(rounds, runs) {
  await interleaved(1, runs);
  return interleaved(rounds, runs);
}

/** The time that `work` takes, and the CPU time that the processes spend meanwhile, for each of `count` units. */
export async function costOf(processes, count, work) {
  const cpu = async () => (await Promise.all(processes.map((it) => it.call('cpuSeconds')))).reduce((a, b) => a + b);
  const [before, begun] = [await cpu(), performance.now()];
  await work();
  const seconds = (performance.now() - begun) / 1000;
  return { perSecond: count / seconds, cpuMicros: (((await cpu()) - before) * 1e6) / count };
}

const post = (body) => ({
  path: '/graphql',
  method: 'POST',
  headers: HEADERS,
  body: JSON.stringify(body),
});

export async function ask({ url }, query, variables) {
  const { path, ...request } = post({ query, variables });
  const { data, errors } = await (await fetch(url + path, request)).json();
  assert.equal(errors, undefined, JSON.stringify(errors));
  return data;
}

/** Sends `count` requests, each with the next of `variables`. The first process is the one that is asked. */
export async function load(processes, query, variables, count) {
  const pool = new Pool(processes[0].url, { connections: CONNECTIONS });
  let sent = 0;
  async function keepAsking() {
    while (sent < count) {
      const { statusCode, body } = await pool.request(post({ query, variables: variables[sent++ % variables.length] }));
      const bytes = Buffer.from(await body.arrayBuffer());
      assert(statusCode === 200 && !bytes.includes('"errors"'), bytes.toString('utf8', 0, 300));
    }
  }
  const cost = await costOf(processes, count, () => Promise.all(Array.from({ length: CONNECTIONS }, keepAsking)));
  await pool.close();
  return cost;
}

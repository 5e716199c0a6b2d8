// How long card-hours take on a real Prometheus, with the recording rule and without it.
// Usage: npm run bench:bill -- [--accounts 2000] [--jobs 20000] [--replicas 2] [--days 30] [--scrape-seconds 30] [--rounds 3]
//
// A month of scrapes would be 350 million samples. So one day is loaded, and is what is read without the rule. The rule
// is run on each of its hours, and what it gives is stored again for each day of the month, as allocated and as used.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { table, whole } from './busy-gateway.js';
import { times } from './fleet.js';
import { percentile } from './measure.js';
import { medianAnswer, rulesIn, startGateway, startPrometheus, store, targetOf, timed } from './real-prometheus.js';

const DEFAULTS = { accounts: 2_000, jobs: 20_000, replicas: 2, days: 30, 'scrape-seconds': 30, rounds: 3 };
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: 'string' }])),
});
const [accounts, jobs, replicas, days, scrapeSeconds, rounds] = Object.entries(DEFAULTS).map(([name, usual]) =>
  Number(values[name] ?? usual),
);

const [HOUR, DAY] = [3_600_000, 86_400_000];
const TIMEOUT_MS = 10_000;
const MONTH = Math.floor(Date.now() / DAY) * DAY - (days + 1) * DAY;
const SCRAPED_DAY = MONTH - 2 * DAY;
/** After the end of an hour, when the ruler records it. */
const RULE_LAG_MS = 7 * 60_000;
const [rule] = rulesIn('card-hours');

const accountOf = (i) => ({ namespace: `project-${i >> 2}`, team: `team-${i % 97}`, model: `NVIDIA-H100-${i % 4}` });
const cardsOf = (i, at) => 1 + ((i + Math.floor(at / 1_300_000)) % 8);

function* scrapes() {
  for (let replica = 0; replica < replicas; replica++) {
    const over = (from, length) =>
      times(length / 1000 / scrapeSeconds, (n) => from + n * scrapeSeconds * 1000 + replica * 700);
    const [day, target] = [over(SCRAPED_DAY, DAY), targetOf(replica)];
    const known = [...day, ...over(MONTH, days * DAY)].map((at) => [at, 1]);
    yield { name: 'gpugraph_allocation_known', labels: target, samples: known };
    for (let i = 0; i < accounts; i++) {
      const samples = day.map((at) => [at, cardsOf(i, at)]);
      yield { name: 'gpugraph_allocated_cards', labels: { ...target, ...accountOf(i) }, samples };
    }
  }
}

/** `hours` has the rule's series for each hour of the scraped day. */
function* recordings(hours) {
  const at = (hour) => MONTH + (hour + 1) * HOUR + RULE_LAG_MS;
  const amounts = (labels, samples, prefix) =>
    Object.entries({ allocated: 1, measured: 1, used: 0.5 }).map(([amount, part]) => ({
      name: rule.record,
      labels: { ...labels, gpu_gauge: `${prefix}_${amount}_cards` },
      samples: samples.map(([instant, value]) => [instant, value * part]),
    }));
  for (const key of hours[0].keys()) {
    const labels = JSON.parse(key);
    const samples = times(24 * days, (hour) => [at(hour), hours[hour % 24].get(key)]);
    if (labels.gpu_gauge === 'gpugraph_allocated_cards') yield* amounts(labels, samples, 'gpugraph');
    else yield { name: rule.record, labels, samples };
  }
  // Each job holds a card for three hours.
  for (let job = 0; job < jobs; job++) {
    const { namespace, team, model } = accountOf(job % accounts);
    const labels = {
      gpu_namespace: namespace,
      gpu_team: team,
      gpu_model: model,
      gpu_job_kind: 'Job',
      gpu_job: `train-${job}`,
    };
    const samples = times(3, (n) => [at(((job * 7) % (24 * days - 2)) + n), 1 / replicas]);
    for (let replica = 0; replica < replicas; replica++)
      yield* amounts({ ...targetOf(replica), ...labels }, samples, 'gpugraph_job');
  }
}

async function runRule(prometheus, hour) {
  const series = await prometheus.query(rule.expr, SCRAPED_DAY + (hour + 1) * HOUR + RULE_LAG_MS);
  return new Map(series.map(({ labels, value }) => [JSON.stringify(labels), value]));
}

async function measure(engine, from, length, by, fields) {
  const [start, end] = [from, from + length].map((at) => new Date(at).toISOString());
  const query = `{ cardHours(from: "${start}", to: "${end}", by: [${by}]) { coverage ${fields} } }`;
  const { data, ms } = await medianAnswer(engine, query, rounds);
  assert.ok(data.cardHours.every(({ coverage }) => coverage === 1));
  const hours = data.cardHours.reduce((total, row) => total + row.hours, 0);
  return { ms, hours, rows: data.cardHours.length };
}

const prometheus = await startPrometheus();
let engine;
try {
  const evaluations = [];
  const loading = await timed(async () => {
    await store(prometheus, scrapes());
    for (let hour = 0; hour < 24; hour++) evaluations.push(await timed(() => runRule(prometheus, hour)));
    await store(prometheus, recordings(evaluations.map(({ result }) => result)));
  });
  console.log(
    `${whole(accounts)} accounts, ${whole(jobs)} jobs and ${replicas} replicas, loaded in ${whole(loading.ms / 1000)} s.\n`,
  );

  engine = await startGateway(prometheus.url, [{ metadata: { name: 'oak' } }]);
  const ACCOUNT = 'NAMESPACE, TEAM, MODEL';
  const raw = await measure(engine, SCRAPED_DAY, DAY, ACCOUNT, 'hours');
  const ruled = await measure(engine, MONTH, days * DAY, ACCOUNT, 'hours');
  const used = await measure(engine, MONTH, days * DAY, ACCOUNT, 'hours usedHours');
  const byJob = await measure(engine, MONTH, days * DAY, 'JOB', 'hours usedHours');
  assert.equal(ruled.rows, accounts);
  assert.ok(Math.abs(ruled.hours / (days * raw.hours) - 1) < 1e-6, 'The rule and the gauges give different hours.');

  const row = (title, { ms }) => [title, whole(ms)];
  console.log(
    table([
      ['Card-hours', 'ms'],
      row(`${days} days with the rule, allocated`, ruled),
      row(`${days} days with the rule, allocated and used`, used),
      row(`${days} days with the rule, by job, allocated and used`, byJob),
      row('1 day without it, allocated', raw),
      row('The rule, for an hour of one gauge', {
        ms: percentile(
          evaluations.map(({ ms }) => ms),
          0.5,
        ),
      }),
    ]),
  );
  console.log(`\nFor each day, the rule is ${whole((raw.ms * days) / ruled.ms)} times as fast.`);
  console.log(`Without it, about ${whole(TIMEOUT_MS / raw.ms)} days can be read in the default timeout of 10 s.`);
} finally {
  await engine?.stop();
  await prometheus.stop();
}

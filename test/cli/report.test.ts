import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { run, serve } from '../support/cli.js';
import { hour, kubeSystem, labelled, replica } from '../support/gauges.js';
import { node } from '../support/objects/objects.js';
import { scratchFolder } from '../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../support/servers/prometheus.js';
import { iso } from '../support/telemetry.js';

const LLM = { namespace: 'research', model: 'NVIDIA-H100-80GB-HBM3', team: 'llm' };
const STORED = replica(
  labelled('in-cluster', 'me'),
  [[0, 15]],
  [
    ['gpugraph_allocated_cards', LLM, 100],
    ['gpugraph_measured_cards', LLM, 100],
    ['gpugraph_used_cards', LLM, 25],
    ['gpugraph_allocated_cards', { namespace: 'vision', model: 'L4', team: '=1+1' }, 0.5],
  ],
);
const period = (from, to) => ['--from', iso(hour(from)), '--to', iso(hour(to))];

describe.runIf(hasPrometheus)('gpugraph report, on a real Prometheus', () => {
  let prometheus;
  beforeAll(async () => void (prometheus = await startPrometheus({ backfill: STORED })));
  afterAll(() => prometheus?.stop());

  /** The cluster has another name here than in the gauges, as it has in an operator's kubeconfig. */
  function source(config = { teamLabel: 'team' }) {
    const folder = scratchFolder();
    const snapshot = folder.write(
      'cluster.json',
      JSON.stringify({ kind: 'List', items: [kubeSystem('me'), node('oak')] }),
    );
    return ['--snapshot', snapshot, '--prometheus', prometheus.url, '--config', folder.write('config.yaml', config)];
  }

  it('prints a table with a total, safe CSV and JSON, and warns of a gap', async () => {
    const { url } = await serve(source());
    const report = (...flags) => run(['report', '--url', url, '--by', 'team,family', ...flags]);
    const [table, csv, json] = await Promise.all([
      run(['report', ...source(), '--by', 'team,family', ...period(0, 12)]),
      report(...period(0, 20), '-o', 'csv'),
      report(...period(0, 12), '-o', 'json', '--cluster', 'snapshot', '-n', 'vision'),
    ]);
    expect(table.stdout.split('\n')).toEqual([
      expect.stringMatching(/^Card-hours from \d{4}-\d\d-\d\d \d\d:00 up to .* UTC$/),
      '',
      'TEAM   FAMILY       ALLOCATED    USED  MEASURED  UTIL  COVERAGE',
      'llm    NVIDIA H100   1,200.00  300.00  1,200.00   25%      100%',
      '=1+1   NVIDIA L4         6.00       -      0.00     -      100%',
      'TOTAL                1,206.00  300.00  1,200.00   25%',
      '',
    ]);
    expect(csv).toMatchObject({ code: 0, stderr: expect.stringContaining('Coverage is as low as 75%') });
    expect(csv.stdout.split('\n')).toEqual([
      'team,family,hours,usedHours,measuredHours,utilizationPercent,coverage',
      'llm,NVIDIA H100,1500,375,1500,25,0.75',
      "'=1+1,NVIDIA L4,7.5,,0,,0.75",
      '',
    ]);
    const figures = { hours: 6, usedHours: null, measuredHours: 0, utilizationPercent: null };
    expect(JSON.parse(json.stdout)).toMatchObject({
      from: iso(hour(0)),
      to: iso(hour(12)),
      items: [{ team: '=1+1', family: 'NVIDIA L4', ...figures, coverage: 1 }],
      total: figures,
    });
  });

  it('fails for a period past retention, and says so', async () => {
    const { code, stdout, stderr } = await run(['report', ...source(), '--from', '2020-01-01', '--to', '2020-02-01']);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/retention[^]*no card-hours from 2020-01-01 00:00 up to 2020-02-01 00:00 UTC/);
  });

  it('refuses to group by team without a label for it', async () => {
    const refused = await run(['report', ...source({}), '--by', 'team']);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('teamLabel') });
  });
});

it("reports the demo's month so far, by job", async () => {
  const { code, stdout } = await run(['report', '--demo', '--by', 'job', '-o', 'json']);
  const { from, items, total } = JSON.parse(stdout);
  expect({ code, from }).toEqual({ code: 0, from: expect.stringMatching(/-01T00:00:00Z$/) });
  expect(items[0]).toMatchObject({ jobKind: expect.any(String), jobName: expect.any(String), coverage: 1 });
  expect(total.usedHours).toBeGreaterThan(0);
  expect(total.usedHours).toBeLessThan(total.hours);
});

it.each([
  ['', 1, 'Pass --prometheus URL'],
  ['--demo --by colour', 2, 'It must be namespace, team'],
  ['--demo --from 2026-02-30', 2, 'midnight UTC'],
  ['--demo --from 2026-02-01T10:00', 2, 'with its zone'],
  ['--demo --from 2026-02-01 --to 2026-02-01', 2, '--to must be after --from'],
  ['--demo --from 2999-01-01', 2, 'has not begun'],
  ['--demo --from 2020-01-01', 2, 'at most 366 days'],
])('refuses "report %s"', async (flags, code, reason) => {
  const refused = await run(['report', ...flags.split(' ').filter(Boolean)]);
  expect(refused).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(reason) });
});

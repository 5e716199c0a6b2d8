import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { gpugraph, run, serve } from '../../support/cli.js';
import { daemonSet, ownedBy } from '../../support/objects/drain-objects.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { createRack, DRAINER_RULES } from '../../support/servers/drain-cluster.js';
import { startProcess } from '../../support/servers/processes.js';
import { find, PATH } from '../../support/setup/programs.js';

const FATES = 'pods { pod { name } outcome blockers }';
const PLAN = `query ($names: [String!]) { drainPlan(nodes: { names: $names }) { podUids unchecked ${FATES} } }`;
const DRAIN = `mutation ($names: [String!]!, $options: DrainOptions! = {}, $timeout: Int! = 20, $dryRun: Boolean! = false, $resume: Boolean! = false) {
  nodesDrain(names: $names, options: $options, timeoutSeconds: $timeout, dryRun: $dryRun, resume: $resume) {
    complete nodes { name schedulable } ${FATES} userErrors { code nodeName } foreseenErrors { code } } }`;
const outcomesOf = ({ pods }) => Object.fromEntries(pods.map(({ pod, outcome }) => [pod.name, outcome]));
const labelled = (app, more = {}) => ({ labels: { app }, ...more });

describe.runIf(hasControlPlane)('drains against a real API server and disruption controller', () => {
  let kube, drainer;
  beforeAll(async () => {
    kube = await startControlPlane();
    kube.startControllers('disruption');
    drainer = await kube.account('drainer');
    await kube.grant(drainer.user, DRAINER_RULES);
  });
  afterAll(() => kube?.stop());

  async function start() {
    const gateway = await serve(['--kubeconfig', kube.kubeconfig, '--auth', 'kubernetes', '--allow-mutations']);
    const { query } = gateway.as(drainer.token);
    return {
      ...gateway,
      plan: async (names) => (await query(PLAN, { names })).drainPlan,
      drain: async (variables) => (await query(DRAIN, variables)).nodesDrain,
    };
  }

  it('a plan, a dry run and the drain agree on budgets and DaemonSets', async () => {
    const { names, add, guard, pods, cordoned } = await createRack(kube, 'fates');
    await kube.create(daemonSet('here', 'fates'));
    await Promise.all([
      ...['here', 'gone'].map((name) => add(name, 1, { metadata: ownedBy('DaemonSet', name) })),
      ...[1, 2].map((on) => add(`web-${on}`, on, labelled('web'))),
      ...['strict', 'twice'].map((app) => add(app, 1, labelled(app))),
      ...['sick', 'lenient'].map((app) => add(app, 2, labelled(app, { status: {} }))),
    ]);
    await Promise.all([
      ...['web', 'strict', 'sick'].map((app) => guard(app, { minAvailable: 1 })),
      guard('lenient', { minAvailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' }),
      ...['first', 'second'].map((name) => guard('twice', { minAvailable: 0 }, name)),
    ]);
    const gateway = await start();
    const held = {
      strict: 'REFUSED_BY_BUDGET',
      sick: 'REFUSED_BY_BUDGET',
      twice: 'FAILED',
      here: 'SKIPPED_DAEMON_SET',
    };
    const foreseen = {
      ...held,
      gone: 'BLOCKS_UNMANAGED',
      lenient: 'TO_EVICT',
      'web-1': 'TO_EVICT',
      'web-2': 'REFUSED_BY_BUDGET',
    };
    const plan = await gateway.plan(names);
    expect([outcomesOf(plan), plan.unchecked]).toEqual([foreseen, []]);
    const rehearsed = await gateway.drain({ names, dryRun: true });
    expect(outcomesOf(rehearsed)).toEqual(foreseen);
    expect(rehearsed).toMatchObject({ userErrors: [{ code: 'BLOCKED' }], foreseenErrors: [{ code: 'UNAVAILABLE' }] });
    expect([(await pods()).length, await cordoned()]).toEqual([8, []]);

    const outcomes = outcomesOf(await gateway.drain({ names, options: { force: true }, timeout: 1 }));
    expect(outcomes).toMatchObject({ ...held, gone: 'GONE', lenient: 'GONE' });
    expect([outcomes['web-1'], outcomes['web-2']].sort()).toEqual(['GONE', 'REFUSED_BY_BUDGET']);
  });

  it('a pod that was not agreed to blocks the drain of every node, and a missing node changes none', async () => {
    const { names, add, pods, cordoned } = await createRack(kube, 'agreed');
    await add('shown');
    const gateway = await start();
    const options = { force: true, onlyPodUids: (await gateway.plan(names)).podUids };
    expect(await gateway.drain({ names: [...names, 'missing'], options })).toMatchObject({
      nodes: [],
      userErrors: [{ code: 'NOT_FOUND', nodeName: 'missing' }],
    });
    expect(await cordoned()).toEqual([]);

    const late = await add('late', 2, { metadata: {} });
    const blocked = await gateway.drain({ names, options });
    expect(blocked).toMatchObject({ complete: false, userErrors: [{ code: 'BLOCKED', nodeName: 'agreed-2' }] });
    expect(outcomesOf(blocked)).toEqual({ late: 'BLOCKS_NOT_AGREED', shown: 'TO_EVICT' });
    expect([await pods(), await cordoned()]).toEqual([['late', 'shown'], names]);
    await kube.delete(late);
    expect([(await gateway.drain({ names, options })).complete, await pods()]).toEqual([true, []]);
    await expect.poll(() => gateway.logs().findLast(({ audit }) => audit)?.arguments.options.onlyPodUids).toBe(1);
  });

  it('an uncordon of any node stops the drain, which says so and is not resumed', async () => {
    const { names, add, guard, pods, cordoned, uncordon } = await createRack(kube, 'undone');
    await Promise.all([add('guarded', 1, labelled('guarded')), add('free', 2)]);
    const budget = await guard('guarded', { minAvailable: 1 });
    const gateway = await start();
    const draining = gateway.drain({ names, timeout: 60 });
    await expect.poll(pods).toEqual(['guarded']);
    await uncordon(2);
    await kube.delete(budget);
    const stopped = {
      complete: false,
      nodes: [{ schedulable: false }, { schedulable: true }],
      userErrors: [{ code: 'UNCORDONED', nodeName: 'undone-2' }],
    };
    expect(await draining).toMatchObject(stopped);
    expect(await gateway.drain({ names, resume: true })).toMatchObject(stopped);
    expect([await pods(), await cordoned()]).toEqual([['guarded'], ['undone-1']]);
  });

  it('a caller who may not evict is not offered a drain and cordons nothing, but may rehearse one', async () => {
    const { names, add, pods, cordoned } = await createRack(kube, 'rights');
    await add('stays');
    const half = await kube.account('half');
    await kube.grant(half.user, DRAINER_RULES.slice(0, 2));
    const gateway = await start();
    const access = async ({ token }) =>
      (await gateway.as(token).query('{ clusters { access { changesNodes drainsNodes } } }')).clusters[0].access;
    expect([await access(half), await access(drainer)]).toEqual([
      { changesNodes: true, drainsNodes: false },
      { changesNodes: true, drainsNodes: true },
    ]);
    const drain = async (dryRun = false) => (await gateway.as(half.token).query(DRAIN, { names, dryRun })).nodesDrain;
    expect(await drain(true)).toMatchObject({
      nodes: [{ schedulable: false }, { schedulable: false }],
      pods: [{ outcome: 'TO_EVICT' }],
      userErrors: [],
      foreseenErrors: [{ code: 'FORBIDDEN' }],
    });
    expect(await drain()).toMatchObject({ nodes: [], userErrors: [{ code: 'FORBIDDEN' }] });
    expect(
      await run(['drain', '--url', gateway.url, '-l', 'rack=rights', '-y'], { env: { GPUGRAPH_TOKEN: half.token } }),
    ).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('You may not evict pods'),
    });
    expect([await pods(), await cordoned()]).toEqual([['stays'], []]);

    await kube.grant(half.user, [DRAINER_RULES[2]], 'rights');
    await expect.poll(async () => (await drain()).complete).toBe(true);
  });

  it('a caller who may evict in some namespaces evicts there, and each call says that the nodes are cordoned', async () => {
    const { names, add, pods, cordoned } = await createRack(kube, 'partly', 1);
    await Promise.all([add('mine'), add('theirs', 1, { namespace: 'partly-not' })]);
    const team = await kube.account('team');
    await kube.grant(team.user, DRAINER_RULES.slice(0, 2));
    await kube.grant(team.user, [DRAINER_RULES[2]], 'partly');
    const gateway = await start();
    const drain = async () => (await gateway.as(team.token).query(DRAIN, { names })).nodesDrain;
    const [first, second] = [await drain(), await drain()];
    expect([first, second].map(outcomesOf)).toEqual([{ mine: 'GONE', theirs: 'FAILED' }, { theirs: 'FAILED' }]);
    for (const result of [first, second])
      expect(result).toMatchObject({ nodes: [{ schedulable: false }], userErrors: [{ code: 'FORBIDDEN' }] });
    expect([await pods(), await cordoned()]).toEqual([[], names]);
  });

  it('gpugraph query says that a drain is not complete, and exits with 4 only when asked to', async () => {
    const { add } = await createRack(kube, 'script', 1);
    await add('slow', 1, { spec: { terminationGracePeriodSeconds: 300 } });
    const { url } = await start();
    const document = 'mutation { nodeDrain(name: "script-1", timeoutSeconds: 0) { node { name } } }';
    const query = (...flags) =>
      run(['query', '--url', url, document, ...flags], { env: { GPUGRAPH_TOKEN: drainer.token } });
    const stderr = 'gpugraph: nodeDrain is not complete: it ended with 1 pod left. Call it again to go on.\n';
    expect(await query()).toMatchObject({ code: 0, stderr });
    expect(await query('--fail-on-incomplete')).toMatchObject({ code: 4, stderr });
  });

  describe('gpugraph drain', () => {
    const drain = (...args) => run(['drain', '--kubeconfig', kube.kubeconfig, ...args]);

    it('changes nothing when blocked, on a dry run or without a terminal, and then drains with --yes', async () => {
      const { names, add, pods, cordoned } = await createRack(kube, 'local');
      await Promise.all([
        add('web'),
        add('bare', 2, { metadata: {}, spec: { volumes: [{ name: 's', emptyDir: {} }] } }),
      ]);
      expect(await drain('-l', 'rack=local', '--yes')).toMatchObject({
        code: 3,
        stdout: expect.stringMatching(/local\/bare .*blocks.*--delete-emptydir-data.*--force/),
      });
      const allowing = ['-l', 'rack=local', '--force', '--delete-emptydir-data'];
      expect(await drain(...allowing, '--dry-run')).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('To go: 2 pods'),
      });
      expect(await drain(...allowing)).toMatchObject({ code: 2, stderr: expect.stringContaining('Add --yes') });
      expect([await pods(), await cordoned()]).toEqual([['bare', 'web'], []]);

      expect(await drain(...allowing, '--yes')).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/Drained: 2 pods gone.\nLeft cordoned: local-1 local-2\n$/),
        stderr: expect.stringMatching(/Audit: .*"mutation":"nodesDrain".*"result":"done"/),
      });
      expect([await pods(), await cordoned()]).toEqual([[], names]);
    });

    it('waits for a budget over several calls behind a URL, and reports what is left when it gives up', async () => {
      const { names, add, guard, pods } = await createRack(kube, 'patient');
      await Promise.all([add('guarded', 1, labelled('guarded')), add('free', 2)]);
      const budget = await guard('guarded', { minAvailable: 1 });
      const { url } = await start();
      const launch = (...flags) =>
        gpugraph(['drain', ...names, '--url', url, '-y', ...flags], { env: { GPUGRAPH_TOKEN: drainer.token } });
      expect(await launch('--timeout', '1').exited).toMatchObject({
        code: 4,
        stdout: expect.stringMatching(
          /held by a budget[^]*1 pod gone, and 1 left.\nLeft cordoned: patient-1 patient-2/,
        ),
      });

      await add('early', 2);
      await expect.poll(async () => (await launch('--dry-run').exited).stdout).toContain('early');
      const waiting = launch();
      await waiting.until(() => waiting.output.stderr.includes('Waiting for 1 pod'));
      await kube.delete(budget);
      expect(await waiting.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('Drained: 2 pods gone.') });
      expect(await pods()).toEqual([]);
    });

    // util-linux's `script` gives the command a real terminal.
    const script = process.platform === 'linux' ? find('script', PATH) : undefined;
    it.skipIf(!script)('asks first, and evicts only the pods that it showed', async () => {
      const { names, add, pods, cordoned } = await createRack(kube, 'asked');
      await add('shown');
      async function answer(keys, meanwhile = () => delay(0)) {
        const command = 'exec "$NODE" dist/cli/main.js drain -l rack=asked --force --kubeconfig "$FILE"';
        const terminal = startProcess(script, ['-qec', command, '/dev/null'], {
          env: { PATH: process.env.PATH, TERM: 'xterm', NODE: process.execPath, FILE: kube.kubeconfig },
          input: null,
        });
        onTestFinished(async () => void (await terminal.stop()));
        await terminal.until(() => terminal.output.stdout.includes('[y/N]'));
        await meanwhile();
        terminal.child.stdin.write(keys);
        return terminal.exited;
      }
      for (const keys of ['\r', '\x03', '\x04']) expect((await answer(keys)).code).toBe(3);
      expect(await cordoned()).toEqual([]);
      expect(await answer('y\r', () => add('late', 2, { metadata: {} }))).toMatchObject({
        code: 4,
        stdout: expect.stringMatching(/asked\/late .*It was not in the plan/),
      });
      expect([await pods(), await cordoned()]).toEqual([['late', 'shown'], names]);
      expect([(await answer('yes\r')).code, await pods()]).toEqual([0, []]);
    });
  });
});

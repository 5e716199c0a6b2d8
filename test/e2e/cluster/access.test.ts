import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { buildClientSchema } from '../../../src/graph/schema.js';
import { openBrowser } from '../../support/servers/browser.js';
import { serve } from '../../support/cli.js';
import { GATEWAY_RULES, hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode, gpuPod, pod } from '../../support/objects/objects.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { rootDocuments, selectAll } from '../../support/select-all.js';
import { startSubgraph } from '../../support/servers/subgraph.js';
import { KINDS } from '../../../src/features/registry.js';
import { definitionOf } from '../../support/objects/definitions.js';
import {
  clusterQueue,
  condition,
  GPU,
  localQueue,
  resourceQuota,
  template,
  workload,
} from '../../support/objects/queue-objects.js';

const schema = buildClientSchema();
const codesOf = ({ errors }) => errors?.map(({ extensions }) => extensions.code);
const POD_NAMES = '{ pods { items { name } } }';
const namesIn = ({ pods }) => pods.items.map(({ name }) => name);

describe.runIf(hasControlPlane)('with --auth kubernetes', () => {
  let kube, tenant, watcher, rival, hiddenPod;

  /** Everything of the other tenant's has "secret" in its name. */
  const secretPod = (name, namespace = 'secret-team') => ({
    ...gpuPod(
      name,
      'oak',
      [
        ['GPU-a', 1000, 10],
        ['GPU-secret-missing', 1, 1],
      ],
      {
        namespace,
        labels: { team: 'secret-label', 'tpi-id': 'secret-task' },
        metadata: {
          ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name: 'secret-job', uid: '1', controller: true }],
        },
      },
    ),
  });
  const ownPod = (name, namespace = 'blue') => gpuPod(name, 'oak', [['GPU-a', 2000, 10]], { namespace });

  beforeAll(async () => {
    kube = await startControlPlane();
    [tenant, watcher, rival] = [
      await kube.account('tenant'),
      await kube.account('watcher'),
      await kube.account('rival'),
    ];
    [, , hiddenPod] = await kube.createAll([
      gpuNode('oak', ['GPU-a']),
      ownPod('twin'),
      secretPod('secret-pod'),
      secretPod('twin'),
    ]);
    await kube.grant(tenant.user, [['list', 'pods']], 'blue');
    await kube.grant(watcher.user, [['list', 'pods']], 'blue');
    await kube.grant(watcher.user, [['list', 'nodes']]);
    await kube.grant(rival.user, [['list', 'pods']], 'secret-team');
    await kube.grant('nobody', GATEWAY_RULES);
  });
  afterAll(() => kube?.stop());

  function start(settings = {}, kubeconfig = kube.kubeconfigFor({ token: kube.tokens.nobody })) {
    const folder = scratchFolder();
    const config = {
      auth: 'kubernetes',
      logLevel: 'debug',
      kubeconfig: folder.write('kubeconfig', kubeconfig),
      ...settings,
    };
    return serve(['--config', folder.write('config', config)]);
  }

  async function create(...objects) {
    await kube.createAll(objects);
    onTestFinished(async () => {
      for (const object of objects) await kube.delete(object).catch(() => {});
    });
  }

  /** Both tenants wait in one line of a queue that neither may see, and the other has preempted ours. Returns a kubeconfig that reads it all. */
  async function addQueues() {
    const preempted = condition('QuotaReserved', 'False', {
      message: 'Preempted to accommodate a workload (UID: secret-uid); preemptor path: /secret-cohort/secret-queue',
    });
    const objects = [
      clusterQueue('secret-queue', { [GPU]: 8 }, { used: { [GPU]: 7 }, spec: { cohortName: 'secret-cohort' } }),
      clusterQueue('secret-broken', { [GPU]: 'secret-amount' }),
      localQueue('secret-queue', 'blue'),
      localQueue('secret-queue', 'secret-team', 'secret-line'),
      workload('waiter', template(2), { namespace: 'blue', status: { conditions: [preempted] } }),
      workload('secret-waiter', template(4), {
        namespace: 'secret-team',
        spec: { queueName: 'secret-line', priority: 9 },
      }),
      resourceQuota('secret-quota', { [`requests.${GPU}`]: 100 }, { namespace: 'secret-empty' }),
    ];
    await kube.createAll([0, 2, 4].map((at) => definitionOf(objects[at])));
    for (const object of objects) await vi.waitFor(() => kube.create(object), { timeout: 30_000 });
    for (const { user } of [tenant, watcher])
      await kube.grant(
        user,
        [
          ['list', 'localqueues', 'kueue.x-k8s.io'],
          ['list', 'resourcequotas'],
        ],
        'blue',
      );
    const reader = await kube.account('reader-of-all');
    await kube.grant(reader.user, [
      ...GATEWAY_RULES,
      ...KINDS.map(({ plural, group }) => ['list watch', plural, group]),
    ]);
    return kube.kubeconfigFor({ token: reader.token });
  }

  it("no field, route or transport shows a tenant any name of another's", async () => {
    const sdl =
      'type Pod @key(fields: "id") { id: ID! name: String! @external echo: String @requires(fields: "name") }';
    const remote = await startSubgraph('echo', sdl, { Pod: { echo: ({ name }) => name } });
    // A health issue that hits both tenants' jobs.
    const oak = gpuNode('oak', ['GPU-a']);
    await kube.patchStatus(oak, { conditions: [...oak.status.conditions, { type: 'KernelDeadlock', status: 'True' }] });
    onTestFinished(() => kube.patchStatus(oak, oak.status));
    const gateway = await start(
      {
        allowMutations: true,
        subgraphs: { echo: { url: remote.url, userHeader: 'X-User' } },
        limits: { fields: 100_000, tokens: 200_000, documentLength: 2_000_000 },
      },
      await addQueues(),
    );
    const admin = gateway.as(kube.tokens.admin);
    const { uid } = hiddenPod.metadata;
    const { pod: ids } = await admin.query(`{ pod(uid: "${uid}") { id containers { id } } }`);

    const { gpuJob, gpuQueues } = await admin.query(
      '{ gpuJob(name: "secret-waiter") { id } gpuQueues { items { id } } }',
    );
    const queueIds = gpuQueues.items.map(({ id }) => id);
    expect(queueIds).toHaveLength(6);

    // Each argument that is required, and each that can point at the other tenant's objects.
    const aims = {
      // Mutations take the first.
      id: ['device/test/oak/NVIDIA/GPU-a', ids.id, gpuJob.id, queueIds[1]].map((id) => `"${id}"`),
      uid: [`"${uid}"`],
      podUid: [`"${uid}"`],
      name: ['"oak"', '"main"', '"twin"', '"secret-pod"', '"waiter"', '"secret-waiter"'],
      names: ['["oak"]'],
      level: ['"kubernetes.io/hostname"'],
      path: ['["oak"]'],
      uuid: ['"GPU-a"'],
      nodeName: ['"oak"'],
      nodes: ['{ names: ["oak"] }'],
      PodSetsRequest: ['', ', namespace: "blue", queue: "main"', ', queue: "misspelt"'].map(
        (more) => `{ podSets: [{ template: ${JSON.stringify(JSON.stringify(template(2)))} }]${more} }`,
      ),
      request: [
        '{}',
        '{ namespace: "blue", queue: "main", cards: 2 }',
        '{ queue: "misspelt" }',
        '{ memoryMiB: 1 }',
        '{ pods: 99, within: "kubernetes.io/hostname" }',
      ],
      from: ['"2026-01-01T00:00:00Z"'],
      to: ['"2026-01-02T00:00:00Z"'],
    };
    const documentsFor = (operation) => rootDocuments(schema, operation, aims);
    const requests = [
      ...new Set([...documentsFor('query'), ...documentsFor('mutation')]),
      '{ pods(filter: { namespaces: ["secret-team", "blue"], gpuOnly: false }) { items { echo } } }',
      ...schema
        .getType('HoldingKey')
        .getValues()
        .map(({ name }) => `{ holdings(by: ${name}, labelKey: "team") ${selectAll(schema, 'GpuHolding', 1)} }`),
    ];
    const entities = `{ _entities(representations: [
      { __typename: "Pod", id: "${ids.id}" }, { __typename: "Pod", uid: "${uid}" }, { __typename: "Container", id: "${ids.containers[0].id}" },
      { __typename: "GpuJob", id: "${gpuJob.id}" }, { __typename: "GpuQueue", id: "${queueIds[1]}" }
    ]) { ... on GpuJob { name } ... on GpuQueue { name } ... on Pod { name } ... on Container { pod { namespace } } } }`;
    const subscriptions = [...documentsFor('subscription'), 'subscription { podChanged { pod { echo } } }'];

    async function everythingSeenBy(token) {
      const [graph, subgraph] = [gateway.as(token), gateway.as(token, '/subgraph')];
      const sockets = [graph.socket(), subgraph.socket()];
      const answers = [await subgraph.request(entities), await sockets[1].request(entities)];
      for (const query of requests) {
        const routes = query.includes('echo') ? [graph, sockets[0]] : [graph, subgraph, ...sockets];
        // One at a time: on a loaded machine, four such documents are a backlog for which new sockets are refused.
        for (const route of routes) answers.push(await route.request(query));
      }
      const streams = [];
      for (const query of subscriptions)
        for (const socket of query.includes('echo') ? [sockets[0]] : sockets)
          streams.push({ query, stream: await socket.subscribe(query) });
      return { answers, streams };
    }
    const [all, ...restricted] = [
      await everythingSeenBy(kube.tokens.admin),
      await everythingSeenBy(tenant.token),
      await everythingSeenBy(watcher.token),
    ];

    // The tenant's own pod comes last, so whoever has heard of its end has been past all the others.
    for (const object of [secretPod('secret-late'), secretPod('secret-new', 'secret-new-team'), ownPod('marker')]) {
      await kube.create(object);
      await expect
        .poll(() => JSON.stringify(all.streams.find(({ query }) => query.includes('livePods'))))
        .toContain(object.metadata.name);
      await kube.delete(object);
    }
    for (const { streams } of restricted)
      for (const { query, stream } of streams.filter(({ query }) => /{ pod(Added|Deleted|Changed)/.test(query)))
        await expect.poll(() => JSON.stringify(stream), { message: query.slice(0, 40) }).toContain('marker');
    for (const { query, stream } of restricted[1].streams.filter(({ query }) => /{ deviceChanged/.test(query)))
      await expect.poll(() => JSON.stringify(stream), { message: query.slice(0, 40) }).toContain('marker');

    expect([all, ...restricted].flatMap(({ answers }) => answers.filter(({ errors }) => errors?.code))).toEqual([]);
    // The walk is sound, and does reach what it is looking for.
    const faults = all.answers.flatMap((answer) => codesOf(answer) ?? []);
    expect(new Set(faults)).toEqual(new Set(['BAD_USER_INPUT', 'AMBIGUOUS']));
    const failed = all.streams.filter(({ stream }) => stream.error);
    // The node has no agent. test/runtime has a tenant's view of one that does.
    expect(
      new Set(failed.map(({ query, stream }) => `${/{ (\w+)/.exec(query)[1]} ${stream.error[0].extensions.code}`)),
    ).toEqual(new Set(['runtimePodChanged UPSTREAM_UNAVAILABLE']));
    expect(all.answers[0].data._entities).toEqual([
      { name: 'secret-pod' },
      { name: 'secret-pod' },
      { pod: { namespace: 'secret-team' } },
      { name: 'secret-waiter' },
      { name: 'secret-queue' },
    ]);
    for (const { answers, streams } of restricted) {
      const text = JSON.stringify([answers, streams.map(({ stream }) => stream)]);
      expect(text).toContain('twin');
      expect(text).toContain('Needs 2 cards; queue main has 1 left; 1 job and 4 cards are ahead.');
      expect(/.{0,200}secret.{0,50}/.exec(text)?.[0]).toBeUndefined();
      expect(text).not.toContain(uid);
    }
    expect(restricted.map(({ answers }) => JSON.stringify(answers).includes('KernelDeadlock'))).toEqual([false, true]);

    expect(remote.calls.map(({ headers }) => headers['x-user'])).toContain(tenant.user);
    for (const token of [tenant.token, kube.tokens.admin, kube.tokens.nobody])
      expect(JSON.stringify([remote.calls, gateway.output])).not.toContain(token);
  }, 480_000);

  it('a tenant who may not list nodes has their pods and allocations, and no total', async () => {
    const gateway = await start();
    const response = await gateway.as(tenant.token).request(`{
      clusters { access { user seesNodes seesAllPods changesNodes } problems { name } }
      pods { totalCount items { name node { name } allocations { memoryMiB deviceUuid device { id } } } }
      holdings { namespace cards } clusterNodes { totalCount } devices { totalCount } capacity { cards } }`);
    expect(response.data).toEqual({
      clusters: [
        { access: { user: tenant.user, seesNodes: false, seesAllPods: false, changesNodes: false }, problems: [] },
      ],
      pods: {
        totalCount: 1,
        items: [{ name: 'twin', node: null, allocations: [{ memoryMiB: 2000, deviceUuid: 'GPU-a', device: null }] }],
      },
      holdings: [{ namespace: 'blue', cards: 0.1 }],
      clusterNodes: { totalCount: 0 },
      devices: { totalCount: 0 },
      capacity: null,
    });
    expect(codesOf(response)).toEqual(['FORBIDDEN']);

    const open = await start({ nodeAccess: 'authenticated' });
    expect(
      await open
        .as(tenant.token)
        .query('{ device(uuid: "GPU-a") { allocated { memoryMiB } allocations { memoryMiB } } }'),
    ).toEqual({
      device: { allocated: { memoryMiB: 4000 }, allocations: [{ memoryMiB: 2000 }] },
    });
  });

  it('two callers with one document each get only their own events, in a namespace that had no pods too', async () => {
    const gateway = await start();
    await kube.grant(tenant.user, [['list', 'pods']], 'green');
    const document = 'subscription { podAdded { pod { name } } }';
    const [mine, theirs] = [
      await gateway.as(tenant.token).socket().subscribe(document),
      await gateway.as(rival.token).socket().subscribe(document),
    ];
    await create(ownPod('a'), secretPod('b'), ownPod('c', 'green'), secretPod('d'));
    await expect.poll(() => mine.events.map(({ pod }) => pod.name)).toEqual(['a', 'c']);
    await expect.poll(() => theirs.events.map(({ pod }) => pod.name)).toEqual(['b', 'd']);
  });

  it('a request without a good token is refused on both transports, and the probes need none', async () => {
    const gateway = await start();
    for (const client of [gateway, gateway.as('wrong-token'), gateway.as('wrong-token', '/subgraph')]) {
      expect(await client.request(POD_NAMES)).toEqual({
        errors: [{ message: expect.any(String), extensions: { code: 'UNAUTHENTICATED' } }],
      });
      expect((await client.socket().request(POD_NAMES)).errors.code).toBe(4403);
    }
    expect((await fetch(`${gateway.url}/graphql?query={revision}`)).status).toBe(401);
    expect((await fetch(`${gateway.url}/healthz`)).status).toBe(200);
    expect(gateway.output.stderr).not.toContain('wrong-token');
  });

  it('a revoked token or right closes the socket with 4403, and leaves the others open', async () => {
    const gateway = await start({ accessCacheMs: 100, accessRecheckMs: 300 });
    const [leaver, demoted] = [await kube.account('leaver'), await kube.account('demoted')];
    const binding = await kube.grant(demoted.user, [['list', 'pods']], 'blue');
    const streams = await Promise.all(
      [leaver, demoted, tenant].map(({ token }) =>
        gateway.as(token).socket().subscribe('subscription { livePods { synced } }'),
      ),
    );
    await Promise.all([kube.delete(leaver.object), kube.delete(binding)]);
    await expect
      .poll(() => streams.map(({ error }) => error?.code), { timeout: 60_000 })
      .toEqual([4403, 4403, undefined]);
  }, 90_000);

  it('fails closed when the gateway may not review', async () => {
    const reader = await kube.account('reader');
    await kube.grant(reader.user, [
      ['list watch', 'nodes'],
      ['list watch', 'pods'],
    ]);
    const gateway = await start({}, kube.kubeconfigFor({ token: reader.token }));
    const admin = gateway.as(kube.tokens.admin);
    expect(codesOf(await admin.request(POD_NAMES))).toEqual(['UPSTREAM_UNAVAILABLE']);
    expect((await admin.socket().request(POD_NAMES)).errors.code).toBe(1013);
    expect(gateway.output.stderr).toContain('Cannot create tokenreviews');

    await kube.grant(reader.user, [['create', 'tokenreviews', 'authentication.k8s.io']]);
    await expect
      .poll(() => admin.request(POD_NAMES))
      .toMatchObject({ data: null, errors: [{ extensions: { code: 'UPSTREAM_UNAVAILABLE' } }] });
  });

  it('another cluster shows only if it trusts home identities, never system: ones, and is read-only', async () => {
    const other = await startControlPlane();
    onTestFinished(() => other.stop());
    await other.createAll([
      gpuNode('elm', ['GPU-a']),
      ...['staff', 'system'].map((name) => gpuPod(name, 'elm', [['GPU-a', 1, 1]], { namespace: name })),
    ]);
    await other.grant({ kind: 'Group', name: 'staff' }, [['list', 'pods']], 'staff');
    await other.grant({ kind: 'Group', name: 'staff' }, [['list patch', 'nodes']]);
    await other.grant({ kind: 'Group', name: 'system:staff' }, [['list', 'pods']], 'system');
    await other.grant(tenant.user, [['list', 'pods']]);
    const [here, there] = [kube, other].map((plane) => plane.kubeconfigFor({ token: plane.tokens.admin }));
    const renamed = JSON.parse(JSON.stringify(there).replaceAll('"test"', '"far"'));
    const both = Object.fromEntries(
      ['clusters', 'users', 'contexts'].map((key) => [key, [...here[key], ...renamed[key]]]),
    );
    const settings = { allContexts: true, homeCluster: 'test', allowMutations: true };
    const query = '{ clusters { name } pods(filter: { clusters: ["far"] }) { items { name } } }';
    const unseen = { clusters: [{ name: 'test' }], pods: { items: [] } };

    expect(await (await start(settings, both)).as(kube.tokens.visitor).query(query)).toEqual(unseen);
    const gateway = await start({ ...settings, clusters: { far: { trustHomeIdentities: true } } }, both);
    const visitor = gateway.as(kube.tokens.visitor);
    expect(namesIn(await visitor.query(query))).toEqual(['staff']);
    expect(namesIn(await gateway.as(kube.tokens.admin).query(query))).toEqual([]);
    expect(await gateway.as(tenant.token).query(query)).toEqual(unseen);
    expect(await visitor.query('mutation { nodeCordon(name: "elm") { userErrors { code } } }')).toEqual({
      nodeCordon: { userErrors: [{ code: 'READ_ONLY' }] },
    });

    await other.stopApiServer();
    await expect
      .poll(() => visitor.request(query))
      .toMatchObject({ data: { pods: { items: [] } }, extensions: { staleClusters: ['far'] } });
  }, 180_000);

  it.runIf(inject('chromium'))(
    'GraphiQL asks for a token, and uses it on both transports',
    async () => {
      const gateway = await start();
      const { page } = await openBrowser();
      const text = (name) => page.getByRole('region', { name }).innerText();
      async function runTab(name) {
        await page.getByRole('button', { name, exact: true }).click();
        await expect.poll(() => text('Operation Editor')).toContain(name);
        await page.getByRole('button', { name: 'Run operation' }).click();
      }
      await page.goto(`${gateway.url}/graphiql`);
      await page.getByLabel('Token').fill('wrong');
      await page.getByRole('button', { name: 'Use token' }).click();
      await page.getByText('The token is not accepted').waitFor();
      await page.getByLabel('Token').fill(watcher.token);
      await page.getByRole('button', { name: 'Use token' }).click();

      await runTab('Overview');
      await expect.poll(() => text('Result Window')).toMatch(/"usableCards":\s1/);
      await runTab('PodEvents');
      let count = 0;
      await expect
        .poll(() => create(ownPod(`seen-${count++}`)).then(() => text('Result Window')), { interval: 1000 })
        .toContain('seen-');
      await page.screenshot({ path: 'test-results/graphiql-token.png' });
      expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(watcher.token);
    },
    120_000,
  );

  it('past 100 namespaces, with no right to read bindings, a tenant may name theirs until they are found', async () => {
    const gateway = await start();
    const client = gateway.as(tenant.token);
    const view = await client.socket().subscribe('subscription { livePods { synced } }');
    await Promise.all(Array.from({ length: 150 }, (_, i) => kube.create(pod('filler', { namespace: `filler-${i}` }))));
    await create(ownPod('wake'));
    await expect
      .poll(() => client.request(POD_NAMES))
      .toEqual({ data: { pods: { items: [{ name: 'twin' }, { name: 'wake' }] } } });
    expect(view.error).toBeUndefined();

    const latecomer = await kube.account('latecomer');
    await kube.grant(latecomer.user, [['list', 'pods']], 'filler-149');
    const late = gateway.as(latecomer.token);
    const ALL = '{ pods(filter: { gpuOnly: false }) { items { name } } }';
    expect(await late.request(ALL)).toMatchObject({
      errors: [{ extensions: { code: 'FORBIDDEN' } }],
      extensions: { warnings: [expect.stringContaining('still being looked for')] },
    });
    await expect.poll(() => late.request(ALL)).toEqual({ data: { pods: { items: [{ name: 'filler' }] } } });

    const named = 'query ($filter: PodFilter!) { pods(filter: $filter) { items { name } } }';
    const fresh = (await start()).as(tenant.token);
    expect(namesIn(await fresh.query(named, { filter: { namespaces: ['blue', 'secret-team'] } }))).toEqual([
      'twin',
      'wake',
    ]);
    expect(await fresh.query('{ pod(namespace: "blue", name: "twin") { name } }')).toEqual({ pod: { name: 'twin' } });
    expect(gateway.output.stderr.match(/resources: \[rolebindings, roles, clusterroles]/g)).toHaveLength(1);
  }, 120_000);
});

// Jobs and queues with the real controller manager and scheduler. The tests play the kubelet, and Kueue.
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { buildClientSchema } from '../../../src/graph/schema.js';
import { run, serve } from '../../support/cli.js';
import { expectAsked, JOB_CASES, objectsOfCase } from '../../support/objects/job-cases.js';
import {
  batchJob,
  GPU,
  kueueDefinitions,
  kueueObject,
  replicated,
  resourceQuota,
  template,
} from '../../support/objects/job-objects.js';
import { container, node } from '../../support/objects/objects.js';
import { selectAll } from '../../support/select-all.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder, startProcess } from '../../support/servers/processes.js';

const RBAC = 'rbac.authorization.k8s.io';
const KUEUE = 'kueue.x-k8s.io';
const REQUESTS = `requests.${GPU}`;
const ALL_STATES = 'states: [QUEUED, SUSPENDED, PENDING, PARTIAL, RUNNING, FINISHED]';
const HEALTH = '{ clusters { state staleFeatures { name } problems { kind namespace name message } } }';
const healthWith = (...problems) => ({ clusters: [{ state: 'LIVE', staleFeatures: [], problems }] });
const ageOf = ({ metadata }) => -Date.parse(metadata.creationTimestamp);
/** Kinds are looked for every 30 s. */
const DISCOVERY = { timeout: 60_000, interval: 250 };

describe.runIf(hasControlPlane)('jobs on a real cluster', () => {
  let kube;

  beforeAll(async () => {
    kube = await startControlPlane();
    const controllers = ['job', 'cronjob', 'deployment', 'replicaset', 'statefulset', 'resourcequota'];
    kube.startControllers(...controllers, 'clusterrole-aggregation');
    kube.startScheduler();
    await kube.create(node('oak', { resources: { [GPU]: '64' } }));
  });
  afterAll(() => kube?.stop());

  function start(settings = {}, token = kube.tokens.admin) {
    const folder = scratchFolder();
    const kubeconfig = folder.write('kubeconfig', kube.kubeconfigFor({ token }));
    return serve(['--config', folder.write('config', { kubeconfig, ...settings })]);
  }

  const jobsIn = async (client, namespace, fields) => {
    const filter = `{ namespaces: ["${namespace}"], ${ALL_STATES} }`;
    return (await client.query(`{ gpuJobs(filter: ${filter}, orderBy: NAME) { items { ${fields} } } }`)).gpuJobs.items;
  };
  const queuesIn = async (client, namespace, fields) =>
    (await client.query(`{ gpuQueues(filter: { namespaces: ["${namespace}"] }) { items { ${fields} } } }`)).gpuQueues
      .items;
  const itemsAt = async (path, kind, apiVersion = 'v1') =>
    (await kube.call('GET', path)).items.map((item) => ({ ...item, kind, apiVersion }));
  const podsIn = (namespace) => itemsAt(`/api/v1/namespaces/${namespace}/pods`, 'Pod');

  /** What a live view has, by id. */
  const viewOf = ({ events }) =>
    events.reduce((view, { reset, upserted, removedIds }) => {
      const next = new Map([...(reset ? [] : view), ...upserted.map(({ id, ...item }) => [id, item])]);
      for (const id of removedIds) next.delete(id);
      return next;
    }, new Map());

  /** Resolves to the way to remove them, which otherwise happens when the test ends. */
  async function installKueue(version) {
    const definitions = kueueDefinitions(version);
    await kube.createAll(definitions);
    const served = async () => (await kube.call('GET', `/apis/${KUEUE}/${version}`)).resources;
    await vi.waitFor(async () => expect(await served()).toHaveLength(2 * definitions.length), DISCOVERY);
    let removal;
    const remove = async () => {
      for (const definition of definitions) await kube.delete(definition);
      const left = () => itemsAt('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', '');
      await vi.waitUntil(async () => (await left()).length === 0, DISCOVERY);
    };
    onTestFinished(() => (removal ??= remove()));
    return () => (removal ??= remove());
  }

  it('a Job, a CronJob, a Deployment and a StatefulSet each keep one id from held to running to finished', async () => {
    const gateway = await start();
    const { events } = await gateway.socket().subscribe(`subscription {
      gpuJobChanged(filter: { namespaces: ["life"], ${ALL_STATES} }) { job { id } }
    }`);
    const cronJob = {
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata: { namespace: 'life', name: 'b-yearly' },
      spec: { schedule: '@yearly', jobTemplate: { spec: batchJob('life', 'b-yearly', 2, { suspend: true }).spec } },
      // A run is overdue, and so starts at once.
      status: { lastScheduleTime: new Date(Date.now() - 400 * 86_400_000).toISOString().replace(/\.\d+/, '') },
    };
    // These two cannot be suspended, so a gate holds their pods. At no replicas they are not listed.
    const sets = [
      replicated('Deployment', 'life', 'c-server', 3, 1),
      replicated('StatefulSet', 'life', 'd-shard', 4, 1),
    ];
    for (const { spec } of sets) spec.template.spec.schedulingGates = [{ name: 'example.com/hold' }];
    await kube.createAll([batchJob('life', 'a-train', 1, { suspend: true }), cronJob, ...sets]);
    const names = ['Job a-train', 'CronJob b-yearly', 'Deployment c-server', 'StatefulSet d-shard'];
    const shows = (...states) =>
      expect
        .poll(async () =>
          (await jobsIn(gateway, 'life', 'kind name state cards')).map((job) => Object.values(job).join(' ')),
        )
        .toEqual(states.map((state, i) => `${names[i]} ${state}`));
    await expect.poll(() => podsIn('life')).toHaveLength(2);
    await shows('SUSPENDED 0', 'SUSPENDED 0', 'PENDING 0', 'PENDING 0');
    const ids = await jobsIn(gateway, 'life', 'id');

    for (const pod of await podsIn('life')) await kube.patch(pod, { spec: { schedulingGates: null } });
    for (const job of await itemsAt('/apis/batch/v1/namespaces/life/jobs', 'Job', 'batch/v1'))
      await kube.patch(job, { spec: { suspend: false } });
    await shows('RUNNING 1', 'RUNNING 2', 'RUNNING 3', 'RUNNING 4');

    for (const set of sets) await kube.patch(set, { spec: { replicas: 0 } });
    for (const pod of await podsIn('life')) {
      if (pod.metadata.ownerReferences[0].kind === 'Job') await kube.patchStatus(pod, { phase: 'Succeeded' });
    }
    await vi.waitFor(async () => {
      const pods = await podsIn('life');
      for (const pod of pods) if (pod.metadata.deletionTimestamp) await kube.delete(pod);
      expect(pods).toHaveLength(2);
    }, DISCOVERY);
    await shows('FINISHED 0', 'FINISHED 0');
    for (const set of sets) await kube.patch(set, { spec: { replicas: 1 } });
    await shows('FINISHED 0', 'FINISHED 0', 'PENDING 0', 'PENDING 0');
    expect(await jobsIn(gateway, 'life', 'id')).toEqual(ids);
    expect(new Set(events.map(({ job }) => job.id))).toEqual(new Set(ids.map(({ id }) => id)));
  });

  describe('under a ResourceQuota', () => {
    /** The most that the API server would let in now. */
    async function largestAccepted(path, objectOf) {
      for (let count = 1; ; count++) {
        const refusal = await kube.call('POST', `${path}?dryRun=All`, objectOf(count)).then(() => null, String);
        if (refusal === null) continue;
        expect(refusal).toContain('exceeded quota');
        return count - 1;
      }
    }
    const largestPod = (namespace, spec = {}) =>
      largestAccepted(`/api/v1/namespaces/${namespace}/pods`, (cards) => ({
        metadata: { name: 'probe' },
        spec: template('probe', cards, spec).spec,
      }));
    async function createQuotas(...quotas) {
      for (const { metadata } of await kube.createAll(quotas)) {
        const path = `/api/v1/namespaces/${metadata.namespace}/resourcequotas/${metadata.name}`;
        await vi.waitUntil(async () => (await kube.call('GET', path)).status.used, DISCOVERY);
      }
    }
    const WAITING = 'name state cards waitingCards queue { name } waiting { reason shortCards explanation }';

    it('a Job and a Deployment that it refuses wait for it, and what is left is the largest pod that it takes', async () => {
      const gateway = await start();
      await createQuotas(
        resourceQuota('lab', 'loose', { [REQUESTS]: '20' }),
        resourceQuota('lab', 'tight', { [REQUESTS]: '8' }),
      );
      await kube.create(replicated('Deployment', 'lab', 'server', 3, 3));
      await expect.poll(() => podsIn('lab')).toHaveLength(2);
      await kube.createAll([batchJob('lab', 'huge', 9), batchJob('lab', 'train', 4)]);
      const waiting = (reason, shortCards) => ({ queue: { name: 'tight' }, waiting: { reason, shortCards } });
      await expect
        .poll(() => jobsIn(gateway, 'lab', WAITING))
        .toMatchObject([
          { name: 'huge', state: 'QUEUED', cards: 0, waitingCards: 9, ...waiting('QUOTA_TOO_SMALL', 7) },
          { name: 'server', state: 'PARTIAL', cards: 6, waitingCards: 3, ...waiting('QUOTA_TOO_SMALL', 1) },
          { name: 'train', state: 'QUEUED', cards: 0, waitingCards: 4, ...waiting('QUOTA_IN_USE', 2) },
        ]);
      const available = await largestPod('lab');
      expect(available).toBe(2);
      expect(await queuesIn(gateway, 'lab', 'name quotas { nominal used available }')).toEqual([
        { name: 'loose', quotas: [{ nominal: 20, used: 6, available }] },
        { name: 'tight', quotas: [{ nominal: 8, used: 6, available }] },
      ]);
    });

    it('one with scopes holds only the jobs within them', async () => {
      const gateway = await start();
      await kube.create({
        apiVersion: 'scheduling.k8s.io/v1',
        kind: 'PriorityClass',
        metadata: { name: 'urgent' },
        value: 9,
      });
      const matchExpressions = [{ scopeName: 'PriorityClass', operator: 'In', values: ['urgent'] }];
      await createQuotas(
        resourceQuota('scoped', 'all', { [REQUESTS]: '10' }),
        resourceQuota('scoped', 'timed', { [REQUESTS]: '9' }, { scopes: ['Terminating'] }),
        resourceQuota('scoped', 'urgent', { [REQUESTS]: '2' }, { scopeSelector: { matchExpressions } }),
      );
      const urgent = { priorityClassName: 'urgent' };
      await kube.createAll([batchJob('scoped', 'plain', 3), batchJob('scoped', 'rushed', 3, {}, urgent)]);
      await expect
        .poll(() => jobsIn(gateway, 'scoped', WAITING))
        .toMatchObject([
          { name: 'plain', state: 'RUNNING', queue: { name: 'all' }, waiting: null },
          { name: 'rushed', state: 'QUEUED', queue: { name: 'urgent' }, waiting: { reason: 'QUOTA_TOO_SMALL' } },
        ]);
      const largest = [];
      for (const spec of [{}, { activeDeadlineSeconds: 60 }, urgent]) largest.push(await largestPod('scoped', spec));
      expect(largest).toEqual([7, 7, 2]);
      await expect
        .poll(() => queuesIn(gateway, 'scoped', 'quotas { available }'))
        .toEqual(largest.map((available) => ({ quotas: [{ available }] })));
    });

    it("what is left under DRA's key is the largest claim that it takes", async () => {
      const gateway = await start();
      const resource = 'gpu.nvidia.com.deviceclass.resource.k8s.io/devices';
      await createQuotas(resourceQuota('dra', 'devices', { [resource]: '5' }));
      const path = '/apis/resource.k8s.io/v1/namespaces/dra/resourceclaims';
      const claim = (count, name = 'probe') => ({
        metadata: { name },
        spec: { devices: { requests: [{ name: 'gpu', exactly: { deviceClassName: 'gpu.nvidia.com', count } }] } },
      });
      await kube.call('POST', path, claim(2, 'held'));
      const available = await largestAccepted(path, claim);
      expect(available).toBe(3);
      await expect
        .poll(() => queuesIn(gateway, 'dra', 'quotas { resource cardsPerUnit used available }'))
        .toEqual([{ quotas: [{ resource, cardsPerUnit: 1, used: 2, available }] }]);
    });
  });

  it(
    'Kueue is followed as it is installed, filled and removed, in each API version',
    { timeout: 180_000 },
    async () => {
      const gateway = await start();
      const socket = gateway.socket();
      const batchOf = (fields) => `{ reset removedIds staleClusters upserted { id ${fields} } }`;
      const queues = await socket.subscribe(
        `subscription { liveGpuQueues(filter: { systems: [KUEUE] }) ${batchOf('kind')} }`,
      );
      const jobs = await socket.subscribe(`subscription {
      liveGpuJobs(filter: { search: "/next" }) ${batchOf('namespace waiting { position }')}
    }`);
      const positionIn = (namespace) =>
        [...viewOf(jobs).values()].find((it) => it.namespace === namespace)?.waiting.position;

      for (const [version, name, namespace, queueCount] of [
        ['v1beta1', 'kueue-v1beta1', 'search', 5],
        ['v1beta2', 'kueue-cohort-borrowing', 'vision', 7],
      ]) {
        const remove = await installKueue(version);
        // The real controllers make the pods, and what else the API server and they had added.
        const objects = objectsOfCase(name).filter(({ kind }) => !['Pod', 'WorkloadPriorityClass'].includes(kind));
        for (const object of objects) {
          delete object.metadata.finalizers;
          if (object.kind !== 'Job') continue;
          for (const key of ['controller-uid', 'batch.kubernetes.io/controller-uid'])
            delete object.spec.template.metadata.labels[key];
          object.spec.selector = object.status = undefined;
        }
        // A line is in order of age, which the server keeps in whole seconds.
        const inLine = objects.filter(({ kind, status }) => kind === 'Workload' && !status.admission);
        await kube.createAll(objects.filter((object) => !inLine.includes(object)));
        for (const workload of inLine.sort((a, b) => ageOf(b) - ageOf(a))) {
          await delay(1_000);
          await kube.create(workload);
        }
        await vi.waitFor(() => expectAsked(gateway.query, JOB_CASES.find((it) => it.name === name).ask), DISCOVERY);
        await expect.poll(() => [viewOf(queues).size, positionIn(namespace)]).toEqual([queueCount, 1]);
        expect(await gateway.query(HEALTH)).toEqual(healthWith());

        await remove();
        await expect.poll(() => [viewOf(queues).size, positionIn(namespace)], DISCOVERY).toEqual([0, null]);
        await expect.poll(() => gateway.query(HEALTH), DISCOVERY).toEqual(healthWith());
      }
      expect([...queues.events, ...jobs.events].flatMap(({ staleClusters }) => staleClusters)).toEqual([]);
      expect(gateway.logs().filter(({ level }) => level === 'error')).toEqual([]);
    },
  );

  it('a kind that becomes forbidden is a problem that names its rule, and its jobs are known by their pods', async () => {
    const { user, token } = await kube.account('gateway');
    const groups = ['', 'apps', 'policy', 'resource.k8s.io'];
    await kube.grant(
      user,
      groups.map((group) => ['list watch', '*', group]),
    );
    const binding = await kube.grant(user, [['list watch', 'jobs', 'batch']]);
    await kube.createAll([batchJob('denied', 'held', 1, { suspend: true }), batchJob('denied', 'running', 1)]);
    // The API server checks a right only when a watch begins.
    const gateway = await start({ watchSeconds: 2 }, token);
    const names = async () =>
      (await jobsIn(gateway, 'denied', 'name state')).map(({ name, state }) => `${name} ${state}`);
    await expect.poll(names).toEqual(['held SUSPENDED', 'running RUNNING']);

    await kube.delete(binding);
    const message = expect.stringContaining('{apiGroups: ["batch"], resources: [jobs], verbs: [list, watch]}');
    await expect
      .poll(() => gateway.query(HEALTH))
      .toEqual(healthWith({ kind: 'APIResource', namespace: null, name: 'jobs.batch', message }));
    await expect.poll(names).toEqual(['running RUNNING']);

    await kube.grant(user, [['list watch', 'jobs', 'batch']]);
    await expect.poll(() => gateway.query(HEALTH)).toEqual(healthWith());
    await expect.poll(names).toEqual(['held SUSPENDED', 'running RUNNING']);
  });

  describe('with Kueue', () => {
    const inFlavor = (entry) => [{ name: 'any', resources: [{ name: GPU, ...entry }] }];
    const clusterQueue = (name, cohortName, nominalQuota, total) =>
      kueueObject(
        'ClusterQueue',
        { name },
        {
          cohortName,
          namespaceSelector: {},
          resourceGroups: [{ coveredResources: [GPU], flavors: inFlavor({ nominalQuota }) }],
        },
        { flavorsReservation: inFlavor({ total }) },
      );
    const localQueue = (namespace, name, clusterQueue) =>
      kueueObject('LocalQueue', { namespace, name }, { clusterQueue });

    function queuedJob(namespace, name, cards, queueName, priority) {
      const job = batchJob(namespace, name, cards, { suspend: true });
      Object.assign(job.metadata, { uid: `uid-${name}`, labels: { [`${KUEUE}/queue-name`]: queueName } });
      const ownerReferences = [{ apiVersion: 'batch/v1', kind: 'Job', name, uid: `uid-${name}`, controller: true }];
      const podSets = [{ name: 'main', count: 1, template: job.spec.template }];
      return [job, kueueObject('Workload', { namespace, name, ownerReferences }, { queueName, priority, podSets })];
    }

    it('owners and cohorts that form a cycle are problems on those objects, and hurt no other', async () => {
      await installKueue('v1beta2');
      const gateway = await start();
      const loop = await kube.createAll(['hen', 'egg'].map((name) => batchJob('loop', name, 1, { suspend: true })));
      for (const [job, { metadata }] of [loop, loop.toReversed()]) {
        const owner = { apiVersion: 'batch/v1', kind: 'Job', name: metadata.name, uid: metadata.uid, controller: true };
        await kube.patch(job, { metadata: { ownerReferences: [owner] } });
      }
      await kube.createAll([
        kueueObject('Cohort', { name: 'ping' }, { parentName: 'pong' }),
        kueueObject('Cohort', { name: 'pong' }, { parentName: 'ping' }),
        clusterQueue('caught', 'ping', 4, 0),
        clusterQueue('sound', 'apart', 8, 3),
        localQueue('loop', 'main', 'sound'),
        ...queuedJob('loop', 'sound', 6, 'main', 0),
      ]);
      const problems = async () =>
        (await gateway.query(HEALTH)).clusters[0].problems.map((it) => `${it.kind} ${it.name}: ${it.message}`).sort();
      await expect
        .poll(problems)
        .toEqual(
          ['Cohort ping', 'Cohort pong', 'Job egg', 'Job hen'].map((it) =>
            expect.stringMatching(`^${it}: .*(own ancestor|cycle)`),
          ),
        );
      await expect
        .poll(() => jobsIn(gateway, 'loop', 'name waiting { reason shortCards position }'))
        .toContainEqual({ name: 'sound', waiting: { reason: 'QUOTA_IN_USE', shortCards: 1, position: 1 } });

      await kube.patch(loop[0], { metadata: { ownerReferences: null } });
      await kube.patch(kueueObject('Cohort', { name: 'pong' }, {}), { spec: { parentName: null } });
      await expect.poll(() => gateway.query(HEALTH)).toEqual(healthWith());
    });

    it('a tenant sees their own jobs, what is left and their place in line, and nothing that names another', async () => {
      await installKueue('v1beta2');
      await kube.createAll([
        kueueObject('Cohort', { name: 'secret-cohort' }, {}),
        clusterQueue('secret-shared', 'secret-cohort', 8, 7),
        clusterQueue('secret-lender', 'secret-cohort', 4, 2),
        localQueue('blue', 'main', 'secret-shared'),
        localQueue('secret-team', 'secret-line', 'secret-shared'),
        ...queuedJob('blue', 'mine', 4, 'main', 0),
        ...queuedJob('secret-team', 'secret-job', 6, 'secret-line', 100),
      ]);
      const { user, token } = await kube.account('tenant');
      await kube.grant(user, [['list', 'localqueues', KUEUE]], 'blue');
      await kube.create({
        apiVersion: `${RBAC}/v1`,
        kind: 'RoleBinding',
        metadata: { namespace: 'blue', name: 'view' },
        subjects: [{ kind: 'User', name: user }],
        roleRef: { kind: 'ClusterRole', name: 'view' },
      });
      const gateway = await start({ auth: 'kubernetes' });
      const tenant = gateway.as(token);
      await expect
        .poll(() =>
          tenant.query(`{
            gpuJobs { items { name state queue { name } waiting { reason position cardsAhead shortCards } } }
            gpuQueues { items { kind namespace parent { name } quotas { available } waitingJobs { name } } }
          }`),
        )
        .toEqual({
          gpuJobs: {
            items: [
              {
                name: 'mine',
                state: 'QUEUED',
                queue: { name: 'main' },
                waiting: { reason: 'QUOTA_IN_USE', position: 2, cardsAhead: 6, shortCards: 1 },
              },
            ],
          },
          gpuQueues: {
            items: [
              {
                kind: 'LocalQueue',
                namespace: 'blue',
                parent: null,
                quotas: [{ available: 3 }],
                waitingJobs: [{ name: 'mine' }],
              },
            ],
          },
        });

      const schema = buildClientSchema();
      async function everythingSeenBy(client) {
        const queries = [
          `{ gpuJobs(first: 20, filter: { search: "mine" }) { items ${selectAll(schema, 'GpuJob', 2)} } }`,
          `{ gpuQueues(first: 20, filter: { systems: [KUEUE] }) { items ${selectAll(schema, 'GpuQueue', 2)} } }`,
          `{ gpuDemand ${selectAll(schema, 'GpuDemand', 1)} }`,
          HEALTH,
        ];
        return JSON.stringify(await Promise.all(queries.map((query) => client.request(query))));
      }
      expect(await everythingSeenBy(gateway.as(kube.tokens.admin))).toContain('secret-job');
      const seen = await everythingSeenBy(tenant);
      expect(seen).toContain('"cardsAhead":6');
      expect(seen).not.toContain('secret');
    });

    it("gpugraph's snapshot and kubectl's give the cluster's answers, and ours keeps no secret", async () => {
      await installKueue('v1beta2');
      const [job, workload] = queuedJob('saved', 'train', 6, 'main', 0);
      Object.assign(job.spec.template.spec.containers[0], {
        command: ['hunter2'],
        env: [{ name: 'A', value: 'hunter2' }],
      });
      job.metadata.annotations = { 'example.com/team': 'red', 'example.com/note': 'hunter2' };
      job.spec.template.metadata.annotations = { 'example.com/by': 'ada', 'example.com/note': 'hunter2' };
      const cardless = replicated('Deployment', 'saved', 'cardless', 1, 0);
      cardless.spec.template.spec.containers = [container('main')];
      await kube.createAll([
        clusterQueue('saved', 'all', 8, 3),
        localQueue('saved', 'main', 'saved'),
        job,
        workload,
        cardless,
      ]);

      const folder = scratchFolder();
      const config = [
        '--config',
        folder.write('config', { ownerKeys: ['example.com/by'], teamKeys: ['example.com/team'] }),
      ];
      const kinds = `nodes,pods,jobs,deployments,namespaces,resourcequotas,workloads.${KUEUE},localqueues,clusterqueues,cohorts`;
      const flags = ['--kubeconfig', kube.kubeconfig, '--cache-dir', folder.path];
      const [ours, theirs] = await Promise.all([
        run(['snapshot', ...config, '--kubeconfig', kube.kubeconfig]),
        startProcess(inject('controlPlane').kubectl, [...flags, 'get', kinds, '-A', '-o', 'json']).exited,
      ]);
      for (const word of ['hunter2', 'cardless'])
        expect([ours.stdout.includes(word), theirs.stdout.includes(word)], word).toEqual([false, true]);

      const query = `{ gpuJobs(filter: { namespaces: ["saved"] }) {
        items { name owner team state queue { quotas { available } } waiting { shortCards position } }
      } }`;
      const waiting = { shortCards: 1, position: 1 };
      const items = [
        { name: 'train', owner: 'ada', team: 'red', state: 'QUEUED', queue: { quotas: [{ available: 5 }] }, waiting },
      ];
      for (const { stdout: input } of [ours, theirs]) {
        const { stdout } = await run(['query', ...config, '--snapshot', '-', query], { input });
        expect(JSON.parse(stdout)).toEqual({ data: { gpuJobs: { items } } });
      }
    });
  });
});

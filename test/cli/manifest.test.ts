import { describe, expect, it } from 'vitest';
import { manifestsIn } from '../../src/cli/fit/manifest.js';
import { startGraph } from '../support/graph.js';
import { draCard, slice } from '../support/objects/dra-objects.js';
import { gpuNode, node } from '../support/objects/objects.js';
import { placedNode } from '../support/objects/topology-objects.js';
import { callerWith } from '../support/rights.js';

const template = (cards = 1, annotations = {}, limits = {}) => ({
  metadata: { annotations },
  spec: { containers: [{ name: 'main', resources: { limits: { 'nvidia.com/gpu': cards, ...limits } } }] },
});
const object = (apiVersion, kind, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'x', namespace: 'lab', ...metadata },
  spec,
});
const job = (spec, metadata?) => object('batch/v1', 'Job', { template: template(), ...spec }, metadata);
const read = (objects, overrides = {}) =>
  manifestsIn(objects.map((it) => JSON.stringify(it)).join('\n---\n'), overrides).manifests;
const requestOf = (...objects) => read(objects)[0].request;

const T = template();
const RACK = { 'kueue.x-k8s.io/podset-required-topology': 'rack' };
const RAY = {
  headGroupSpec: { template: T },
  workerGroupSpecs: [
    { replicas: 2, numOfHosts: 2, template: T },
    { minReplicas: 3, template: T },
  ],
};
const ROLES = { Master: { template: T }, Worker: { replicas: 3, template: T } };
const LWS = 'leaderworkerset.x-k8s.io/v1';
const jobSet = (metadata?) =>
  object(
    'jobset.x-k8s.io/v1alpha2',
    'JobSet',
    { replicatedJobs: [{ replicas: 2, template: job({ parallelism: 3 }) }] },
    metadata,
  );

it.each([
  [object('v1', 'Pod', T.spec), [1]],
  [job({ parallelism: 8, completions: 3 }), [3]],
  [object('batch/v1', 'CronJob', { jobTemplate: job({ parallelism: 2 }) }), [2]],
  [object('apps/v1', 'Deployment', { template: T }), [1]],
  [object('apps/v1', 'StatefulSet', { replicas: '4', template: T }), [4]],
  [jobSet(), [6]],
  [jobSet({ annotations: { 'alpha.jobset.sigs.k8s.io/exclusive-topology': 'rack' } }), [3, 3]],
  [object(LWS, 'LeaderWorkerSet', { replicas: 2, leaderWorkerTemplate: { size: 4, workerTemplate: T } }), [8]],
  [
    object(LWS, 'LeaderWorkerSet', {
      replicas: 2,
      leaderWorkerTemplate: { size: 4, leaderTemplate: T, workerTemplate: T },
    }),
    [2, 6],
  ],
  [object('kubeflow.org/v1', 'PyTorchJob', { pytorchReplicaSpecs: ROLES }), [1, 3]],
  [object('kubeflow.org/v2beta1', 'MPIJob', { mpiReplicaSpecs: ROLES }), [1, 3]],
  [object('ray.io/v1', 'RayCluster', RAY), [1, 4, 3]],
  [object('ray.io/v1', 'RayJob', { rayClusterSpec: RAY }), [1, 4, 3]],
  [object('ray.io/v1', 'RayService', { rayClusterConfig: RAY }), [1, 4, 3]],
  [object('batch.volcano.sh/v1alpha1', 'Job', { tasks: [{ replicas: 5, template: T }] }), [5]],
  [object('kueue.x-k8s.io/v1beta2', 'Workload', { podSets: [{ count: 7, template: T }] }), [7]],
])('counts the pods of a $kind (%#)', (manifest, counts) => {
  expect(requestOf(manifest).podSets.map(({ count }) => count)).toEqual(counts);
});

it('takes the namespace, the queue and the level from the manifest, unless a flag gives them', () => {
  const queued = job({ template: template(1, RACK) }, { labels: { 'kueue.x-k8s.io/queue-name': 'main' } });
  expect(requestOf(queued)).toMatchObject({
    namespace: 'lab',
    queue: 'LocalQueue/main',
    podSets: [{ within: 'rack' }],
  });
  const flags = { namespace: 'other', queue: 'q', within: 'zone' };
  expect(read([queued], flags)[0].request).toMatchObject(flags);
  const volcano = { tasks: [{ replicas: 1, template: T }], networkTopology: { highestTierAllowed: 2 } };
  expect(requestOf(object('batch.volcano.sh/v1alpha1', 'Job', volcano))).toMatchObject({
    queue: 'Volcano/default',
    within: 'topology.volcano.sh/tier-2',
  });
});

it('sends nothing that can hold a secret', () => {
  const container = {
    ...T.spec.containers[0],
    ...{ image: 'SECRET', command: ['SECRET'], args: ['SECRET'], env: [{ name: 'SECRET', value: 'SECRET' }] },
    ...{ envFrom: [{ secretRef: { name: 'SECRET' } }], livenessProbe: { httpGet: { path: 'SECRET' } } },
  };
  const volumes = [
    { name: 'SECRET', secret: { secretName: 'SECRET' } },
    { name: 'SECRET', persistentVolumeClaim: { claimName: 'SECRET' } },
  ];
  const metadata = {
    labels: { token: 'SECRET' },
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': 'SECRET' },
  };
  const spec = {
    containers: [container],
    initContainers: [container],
    volumes,
    imagePullSecrets: [{ name: 'SECRET' }],
  };
  const sent = JSON.stringify(
    requestOf(job({ template: { metadata, spec } }, metadata), object('v1', 'Secret', 'SECRET')),
  );
  expect(sent).toContain('nvidia.com/gpu');
  expect(sent).not.toContain('SECRET');
});

it('says when a manifest asks for no cards, as one that is indented wrongly does', () => {
  const spec = { containers: [{ name: 'main' }], resources: T.spec.containers[0].resources };
  const notes = read([job({ template: { spec } }), job({})]).map(({ unchecked }) => unchecked);
  expect(notes).toEqual([[expect.stringMatching(/^cards, since none/)], []]);
});

it('reads a List, and keeps a bad manifest from the others', () => {
  const items = [job({ parallelism: '{{ .Values.n }}' }), job({ template: { spec: { containers: 'main' } } }), job({})];
  expect(read([{ apiVersion: 'v1', kind: 'List', items }]).map(({ request }) => request)).toEqual([
    expect.stringMatching(/^"parallelism" must be a whole number/),
    expect.stringMatching(/has no list of containers/),
    expect.objectContaining({ namespace: 'lab' }),
  ]);
});

it.each([
  [[], /it is empty/],
  [[object('v1', 'Service', {})], /only Service \(v1\)/],
  [[job({}), 'text'], /document 2 has no "kind"/],
  [Array.from({ length: 101 }, () => job({})), /more than 100 jobs/],
])('refuses a file with nothing to judge, or too much (%#)', (objects, message) => {
  expect(() => read(objects)).toThrow(message);
});

describe('fitPodSets', () => {
  const FIT = 'query ($request: PodSetsRequest!) { fitPodSets(request: $request) { fits podsWithRoom quotaNeeded } }';
  async function fitter(objects) {
    const graph = await startGraph(objects);
    return async (request, identity = undefined) => {
      const { data, errors } = await graph.request(FIT, { request }, undefined, identity);
      expect(graph.internalErrors).toEqual([]);
      return errors ? errors[0].message : data.fitPodSets;
    };
  }
  const workload = (...podSets) => object('kueue.x-k8s.io/v1beta2', 'Workload', { podSets });

  it('gives no room twice, and keeps a set to its level', async () => {
    const fit = await fitter([placedNode('a', { rack: '1' }), placedNode('b', { rack: '2' })]);
    const sets = (small) => workload({ count: 2, template: template(6) }, { count: small, template: template(2) });
    expect(await fit(requestOf(sets(2)))).toMatchObject({ fits: true });
    expect(await fit(requestOf(sets(3)))).toMatchObject({ fits: false });
    const inRack = requestOf(workload({ count: 2, template: template(6, RACK) }));
    expect(await fit(inRack)).toMatchObject({ fits: false, podsWithRoom: 1 });
  });

  it("charges all sets to one quota, with HAMi's memory for each card", async () => {
    const quota = { ...object('v1', 'ResourceQuota', { hard: { 'limits.nvidia.com/gpumem': '4000' } }, { uid: 'q' }) };
    const fit = await fitter([gpuNode('n', ['a', 'b']), quota]);
    const share = (cards, memory) => ({ template: template(cards, {}, { 'nvidia.com/gpumem': memory }) });
    expect(await fit(requestOf(workload(share(2, 1000), share(1, 2001))))).toEqual({
      fits: false,
      podsWithRoom: 2,
      quotaNeeded: 4001,
    });
  });

  it("takes a claim's template from the file, or from a namespace that the caller sees", async () => {
    const requests = [{ name: 'gpu', exactly: { deviceClassName: 'gpu.nvidia.com', count: 2 } }];
    const claim = object(
      'resource.k8s.io/v1',
      'ResourceClaimTemplate',
      { spec: { devices: { requests } } },
      { uid: 't' },
    );
    const spec = { containers: [{ name: 'main' }], resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: 'x' }] };
    const pair = job({ parallelism: 2, template: { spec } });
    const cluster = [
      node('n'),
      slice(
        'n',
        [0, 1, 2].map((i) => draCard(`gpu-${i}`, `GPU-${i}`)),
      ),
    ];
    const [bare, saved] = [await fitter(cluster), await fitter([...cluster, claim])];
    expect(await bare(requestOf(pair, claim))).toMatchObject({ fits: false, podsWithRoom: 1 });
    expect(await saved(requestOf(pair))).toMatchObject({ fits: false, podsWithRoom: 1 });
    expect(await bare(requestOf(pair))).toMatch(/ResourceClaimTemplate "x" asks for is not known/);
    expect(await saved(requestOf(pair), callerWith({ namespaces: ['other'] }))).toBe(await bare(requestOf(pair)));
  });

  it.each([
    [[], /from 1 to 100/],
    [[{ template: '{' }], /it is not JSON/],
    [[{ template: '[]' }], /it is no object/],
    [[{ template: '{}' }], /has no containers/],
    [[{ template: '{"spec":{"containers":[null,7]}}' }], /cannot be read/],
    [[{ template: ' '.repeat(40_000) }], /longer than/],
    [[{ template: JSON.stringify(template('two')) }], /"two" .* is not a quantity\.$/],
    [[{ template: JSON.stringify(T), count: 0 }], /above zero/],
    [[{ template: JSON.stringify(T), within: 'row' }], /no node is in a domain/],
  ])('refuses bad sets (%#)', async (podSets, message) => {
    expect(await (await fitter([placedNode('a')]))({ podSets })).toMatch(message);
  });
});

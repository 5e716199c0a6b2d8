import { describe, expect, it } from 'vitest';
import { ANYONE } from '../../../src/query/caller.js';
import { memoryCluster, startGraph } from '../../support/graph.js';
import { ManualClock } from '../../support/manual-clock.js';
import { draCard, slice } from '../../support/objects/dra-objects.js';
import { objectsOfCase } from '../../support/objects/job-cases.js';
import { gpuNode, node } from '../../support/objects/objects.js';

const FIT = `query ($request: FitRequest!) { fit(request: $request) {
  fits explanation unchecked quotaHolder quotaNeeded quota { resource flavor nominal used available }
  candidates { node { name cluster { name } } }
} }`;
const ROOM = 'query ($request: FitRequest!) { fit(request: $request) { makeRoom { movedCards } } }';

async function fitter(objects, options = undefined) {
  const graph = await startGraph(typeof objects === 'string' ? objectsOfCase(objects) : objects, options);
  const fit = async (request, identity = ANYONE, query = FIT) => {
    const { data, errors } = await graph.request(query, { request }, undefined, identity);
    return errors ? errors[0].message : data.fit;
  };
  return Object.assign(fit, { graph });
}

const quota = (name, hard, more = {}) => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name, namespace: 'lab', uid: name },
  spec: { hard, ...more },
  status: { used: Object.fromEntries(Object.keys(hard).map((key) => [key, '0'])) },
});

/** Sees nodes, and the namespaced kinds of one namespace. `asked` gathers the rights that operations declare. */
function tenant(own, asked = []) {
  const anyone = ANYONE.callerFor();
  const mayList = ({ id, namespaced }, namespace) => id === 'nodes' || (namespaced && namespace === own);
  const rights = { ...anyone.rightsIn(''), seesAllPods: false, namespacesFor: () => [own], mayList };
  return {
    callerFor(needs) {
      asked.push(...needs.rights().map(({ plural }) => plural));
      return { ...anyone, rightsIn: () => rights };
    },
  };
}

describe('a fit in a queue', () => {
  it('explains by the quota that is short, and not by cards that the queue has none for', async () => {
    const fit = await fitter([
      ...objectsOfCase('kueue-waits-for-quota'),
      node('other', { resources: { 'amd.com/gpu': '64' } }),
    ]);
    expect((await fit({ cards: 2, queue: 'language' })).explanation).toBe(
      'Needs 2 cards; queue language has 1 left of 8.',
    );
  });

  const video = { namespace: 'video', queue: 'main' };

  it("takes the first flavor that has quota and room, and keeps to that flavor's nodes", async () => {
    const fit = await fitter('kueue-two-flavors');
    expect(await fit({ ...video, cards: 2 })).toMatchObject({ fits: true, quota: { flavor: 'h100', available: 2 } });
    expect(await fit({ ...video, cards: 8 })).toMatchObject({
      fits: true,
      quota: { flavor: 'a100', available: 8 },
      quotaHolder: 'ClusterQueue video',
      quotaNeeded: 8,
      candidates: [{ node: { name: 'hazel-a100-2' } }],
    });
  });

  it('does not add up flavors, nor offer one that lacks the cards', async () => {
    const fit = await fitter('kueue-two-flavors');
    expect(await fit({ cards: 2, pods: 5 })).toMatchObject({ fits: true, quota: null });
    expect(await fit({ ...video, cards: 2, pods: 5 })).toMatchObject({
      fits: false,
      explanation: 'Needs 10 cards of one flavor; queue video has 8 left of 12 in a100.',
    });
    expect(await fit({ ...video, cards: 4, families: ['h100'] })).toMatchObject({
      fits: false,
      explanation: 'Needs 4 cards of one flavor; queue video has 2 left of 8 in h100.',
    });
  });

  it('does not fit when one flavor has the quota and another the room', async () => {
    const objects = objectsOfCase('kueue-two-flavors').filter(({ metadata }) => metadata.name !== 'hazel-a100-2');
    const { fits, explanation } = await (await fitter(objects))({ ...video, cards: 8 });
    expect(fits).toBe(false);
    expect(explanation).toMatch(
      /^In flavor a100: .*; flavor h100 has the room, but it needs 8 cards .* 2 left of 8 in h100\.$/,
    );
  });

  it('plans no moves where quota is short', async () => {
    const fit = await fitter('kai-queues');
    expect((await fit({ cards: 8 }, ANYONE, ROOM)).makeRoom).not.toBeNull();
    expect((await fit({ cards: 8, queue: 'perception' }, ANYONE, ROOM)).makeRoom).toBeNull();
    const queues = objectsOfCase('kai-queues').filter(({ kind }) => kind === 'Queue');
    for (const queue of queues) queue.spec.resources.gpu.limit = -1;
    await fit.graph.put(...queues);
    expect((await fit({ cards: 8, queue: 'perception' }, ANYONE, ROOM)).makeRoom).not.toBeNull();
  });

  it.each([
    ['kueue-cohort-borrowing', { queue: 'vision', cards: 2 }, null],
    ['kueue-cohort-borrowing', { queue: 'vision', cards: 3 }, /^Needs 3 cards; queue vision has 2 left of 16\.$/],
    ['kueue-two-flavors', { queue: 'video', cpuCores: 4, pods: 101 }, /^Needs 101 cards/],
    ['kueue-queue-unavailable', { namespace: 'translate', queue: 'open' }, null],
    [
      'kueue-queue-unavailable',
      { namespace: 'translate', queue: 'main' },
      /^Queue main is not active: its ClusterQueue/,
    ],
    ['kueue-queue-unavailable', { namespace: 'translate', queue: 'orphan' }, /^Queue orphan is not active/],
    ['kueue-queue-unavailable', { namespace: 'translate', queue: 'gold' }, /^Queue gold does not take this namespace/],
    ['kai-queues', { queue: 'planning', cards: 5 }, null],
    ['kai-queues', { queue: 'kai/planning', cards: 6 }, /^Needs 6 cards; queue planning has 5 left/],
    ['kai-queues', { queue: 'vehicles' }, /has queues below it/],
    ['volcano-gang', { queue: 'compute' }, null],
    ['volcano-gang', { queue: 'compute', pods: 2 }, /^Needs 2 cards; queue compute has 1 left of 20\.$/],
    ['resource-quotas', { namespace: 'interns', cards: 2 }, /^Needs 2 cards; quota project has 1 left of 6; nor is/],
  ])('in %s, judges %j', async (name, request, why) => {
    const { fits, explanation } = await (await fitter(name))(request);
    expect({ fits, explanation }).toEqual({ fits: why === null, explanation: why && expect.stringMatching(why) });
  });

  it('judges each cluster by its own quota', async () => {
    const clock = new ManualClock();
    const of = (name, hard) => ({
      name,
      api: memoryCluster([gpuNode(name, ['a', 'b']), quota('q', { 'requests.nvidia.com/gpu': hard })], clock).api,
    });
    const fit = await fitter([], { clock, sources: [of('east', '1'), of('west', '2')] });
    expect(await fit({ namespace: 'lab', cards: 2 })).toMatchObject({
      fits: true,
      candidates: [{ node: { name: 'west' } }],
    });
    expect(await fit({ namespace: 'lab', cards: 2, clusters: ['east'] })).toMatchObject({ fits: false });
  });

  it('refuses a name that is missing or ambiguous', async () => {
    const namesake = objectsOfCase('volcano-gang').find(({ metadata }) => metadata.name === 'compute');
    namesake.metadata.name = 'video';
    const fit = await fitter([...objectsOfCase('kueue-two-flavors'), namesake]);
    expect(await fit({ queue: 'main' })).toMatch(/no queue of that name\. There are: "video"\. A LocalQueue needs/);
    expect(await fit({ queue: 'video' })).toMatch(/Write one of: "ClusterQueue\/video", "Volcano\/video"\.$/);
    expect(await fit({ queue: 'Volcano/video' })).toMatchObject({ quotaHolder: 'Queue video' });
    expect(await fit({ queue: 'slurm/video' })).toMatch(/it takes LocalQueue, ClusterQueue, Volcano, KAI/);
    expect(await fit({ namespace: 'a/b' })).toMatch(/^"namespace" must be/);
  });
});

describe("a fit in a namespace's ResourceQuotas", () => {
  const lab = { namespace: 'lab' };

  it('counts CPU, and says when none was asked for', async () => {
    const fit = await fitter([gpuNode('n', ['a', 'b']), quota('q', { 'requests.cpu': '3' })]);
    expect((await fit({ ...lab, cpuCores: 2, pods: 2 })).explanation).toMatch(/^Needs 4 CPU cores; quota q/);
    expect((await fit(lab)).unchecked).toContain('cpu in quota q, since no amount of it is asked for');
  });

  it('heeds scopes', async () => {
    const none = { 'requests.nvidia.com/gpu': '0' };
    const fit = await fitter([gpuNode('n', ['a']), quota('q', none, { scopes: ['NotBestEffort'] })]);
    expect(await fit({ ...lab, cpuCores: 1 })).toMatchObject({ fits: false });
    const { fits, unchecked } = await fit(lab);
    expect([fits, unchecked]).toEqual([
      true,
      expect.arrayContaining([expect.stringMatching(/ResourceQuota q, whose scopes/)]),
    ]);
  });

  it("sums HAMi's memory over the cards", async () => {
    const fit = await fitter([gpuNode('n', ['a', 'b']), quota('q', { 'limits.nvidia.com/gpumem': '3000' })]);
    expect(await fit({ ...lab, cards: 2, memoryMiB: 1500 })).toMatchObject({ fits: true, quotaNeeded: 3000 });
    expect(await fit({ ...lab, cards: 2, memoryMiB: 1501 })).toMatchObject({ fits: false });
    expect(await fit(lab)).toMatchObject({ fits: false });
  });

  it('charges cards under DRA to their class, and leaves the cards of a plugin open', async () => {
    const key = 'gpu.nvidia.com.deviceclass.resource.k8s.io/devices';
    const cards = [draCard('gpu-0', 'GPU-0'), draCard('gpu-1', 'GPU-1')];
    const fit = await fitter([node('dra'), slice('dra', cards), quota('q', { [key]: '1' })]);
    expect(await fit({ ...lab, cards: 2 })).toMatchObject({ fits: false, quota: { resource: key }, quotaNeeded: 2 });
    await fit.graph.put(gpuNode('plugin', ['a', 'b']));
    expect(await fit({ ...lab, cards: 2 })).toMatchObject({ fits: true, candidates: [{ node: { name: 'plugin' } }] });
  });
});

describe("a tenant's fit", () => {
  it("has what is left to their LocalQueue, and nothing of the ClusterQueue's", async () => {
    const fit = await fitter('kueue-cohort-borrowing');
    expect(await fit({ namespace: 'vision', queue: 'main', cards: 3 }, tenant('vision'))).toMatchObject({
      explanation: 'Needs 3 cards; queue main has 2 left.',
      quotaHolder: 'LocalQueue main',
      quota: { nominal: null, available: 2 },
    });
  });

  it('cannot tell a queue that is closed to them from one that does not exist', async () => {
    const [real, bare] = [await fitter('kueue-cohort-borrowing'), await fitter([gpuNode('n', ['a'])])];
    for (const request of [{ queue: 'speech' }, { namespace: 'speech', queue: 'main' }]) {
      expect(await real(request, tenant('vision'))).toMatch(/you can see no queue of that name/);
      expect(await real(request, tenant('vision'))).toBe(await bare(request, tenant('vision')));
    }
  });

  it("says nothing of another namespace's quotas", async () => {
    const answer = await (await fitter('resource-quotas'))({ namespace: 'interns' }, tenant('vision'));
    expect(answer).toMatchObject({ quota: null, unchecked: ['the ResourceQuotas of interns, which you may not list'] });
  });

  it.each([
    [FIT, { request: { cards: 1, queue: null } }, false],
    [FIT, { request: { queue: 'main' } }, true],
    ['{ fit(request: { namespace: "video" }) { fits } }', {}, true],
    ['query ($q: String = "main") { fit(request: { queue: $q }) { fits } }', {}, true],
    ['query ($q: String) { fit(request: { queue: $q }) { fits } }', {}, false],
  ])('has their rights to queues asked about only if it names one (%#)', async (query, variables, isAsked) => {
    const [{ graph }, asked] = [await fitter('kueue-two-flavors'), []];
    await graph.request(query, variables, undefined, tenant('video', asked));
    expect(asked.includes('localqueues')).toBe(isAsked);
  });
});

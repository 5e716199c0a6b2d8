import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { countedNode, podWith } from '../../features/planning/support.js';
import { serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';

const TRIALS = 60;
const [GPU, IB, PAGES, DISK] = ['nvidia.com/gpu', 'rdma/ib', 'hugepages-2Mi', 'ephemeral-storage'];
const RACKS = ['a', 'b'];
const FIT = `query ($request: FitRequest!) { fit(request: $request) {
  fits podsWithRoom obstacles { reason } domains { domain { path } } } }`;

const oneOf = fc.constantFrom;
const amounts = fc.record({ [IB]: oneOf(0, 0, 1, 2), [PAGES]: oneOf(0, 0, 0, 2 ** 30), [DISK]: oneOf(0, 0, 0, 4e10) });
const anyHost = fc.record({
  rack: oneOf(...RACKS, ...RACKS, undefined),
  cards: oneOf(4, 8, 8),
  resources: fc.record({
    [IB]: oneOf('2', '4', '8', undefined),
    [PAGES]: oneOf('1Gi', '4Gi'),
    [DISK]: oneOf('100G', '1T'),
  }),
  taints: oneOf([], [], [], [{ key: IB, effect: 'NoSchedule' }]),
  residents: fc.array(fc.record({ cards: oneOf(0, 1, 2), cpu: oneOf(1, 12), others: amounts }), { maxLength: 2 }),
});
const anyTrial = fc.record({
  hosts: fc.array(anyHost, { minLength: 6, maxLength: 6 }),
  gang: fc.record({
    pods: oneOf(2, 3, 4, 6),
    cards: oneOf(2, 4, 4, 8),
    cpuCores: oneOf(1, 10),
    within: oneOf('rack', 'rack', null),
  }),
  others: amounts,
});

const asked = (others) => Object.entries(others).filter(([, quantity]) => quantity > 0);
const limitsOf = (cards, cpu, others) => ({ [GPU]: cards, cpu, ...Object.fromEntries(asked(others)) });

function objectsOf(trial, hosts) {
  return hosts.flatMap(({ rack, cards, resources, taints, residents }, i) => {
    const on = `${trial}-${i}`;
    return [
      countedNode(on, cards, { labels: { trial, rack }, resources, spec: { taints } }),
      ...residents.map((it, n) => podWith(`${on}-${n}`, limitsOf(it.cards, it.cpu, it.others), { on })),
    ];
  });
}

describe.runIf(hasControlPlane)('gangs against the real scheduler', () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane({ 'enable-admission-plugins': 'ExtendedResourceToleration' });
  });
  afterAll(() => kube?.stop());

  it(
    'binds all of a gang in the domain that it names, and in none where it does not fit',
    { timeout: 120_000 },
    async () => {
      const trials = fc
        .sample(anyTrial, { numRuns: TRIALS, unbiased: true })
        .map((it, i) => ({ ...it, name: `t${i}` }));
      for (const { name, hosts } of trials) await Promise.all(objectsOf(name, hosts).map(kube.create));
      const gateway = await serve(['--kubeconfig', kube.kubeconfig]);

      const fits = [];
      for (const { name, gang, others } of trials) {
        const resources = asked(others).map(([resource, quantity]) => ({ resource, quantity }));
        fits.push((await gateway.query(FIT, { request: { ...gang, resources, nodeSelector: `trial=${name}` } })).fit);
        // Racks share no node, so the gang is tried in each at once.
        const copies = (gang.within ? RACKS : [undefined]).flatMap((rack) =>
          Array.from({ length: gang.pods }, (_, i) =>
            podWith(`${name}-${rack ?? 'any'}-${i}`, limitsOf(gang.cards, gang.cpuCores, others), {
              labels: { gang: name },
              spec: { nodeSelector: { trial: name, rack } },
            }),
          ),
        );
        await Promise.all(copies.map((pod) => kube.create({ ...pod, status: undefined })));
      }

      const scheduler = kube.startScheduler({ 'kube-api-qps': 1000, 'kube-api-burst': 1000 });
      const list = async () => (await kube.call('GET', '/api/v1/pods?labelSelector=gang')).items;
      const isSettled = ({ spec, status }) =>
        spec.nodeName || status.conditions?.some(({ reason }) => reason === 'Unschedulable');
      await scheduler.until(async () => (await list()).every(isSettled));
      const bound = (await list()).filter(({ spec }) => spec.nodeName).map(({ spec }) => spec.nodeSelector);

      const actual = trials.map(({ name, gang }, i) => {
        const boundIn = (rack) => bound.filter((selector) => selector.trial === name && selector.rack === rack).length;
        const most = Math.max(...[...RACKS, undefined].map(boundIn));
        return {
          name,
          fits: most === gang.pods,
          podsWithRoom: most,
          inFirst: boundIn(fits[i].domains[0]?.domain.path[0]),
        };
      });
      const said = fits.map(({ fits, podsWithRoom }, i) => ({
        name: `t${i}`,
        fits,
        podsWithRoom,
        inFirst: podsWithRoom,
      }));
      expect(actual).toEqual(said);
      for (const verdict of [true, false])
        expect(said.filter((it) => it.fits === verdict).length).toBeGreaterThan(TRIALS / 6);
      expect(fits.flatMap(({ obstacles }) => obstacles)).toContainEqual({ reason: 'HOST_RESOURCE' });
    },
  );
});

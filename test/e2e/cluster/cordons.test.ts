import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { run, serve } from '../../support/cli.js';
import { claim, claimingPod, deviceClass, draCard, draDevice, slice } from '../../support/objects/dra-objects.js';
import { gpuNode, node } from '../../support/objects/objects.js';
import { GATEWAY_RULES, hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder } from '../../support/servers/processes.js';

const GATES = { 'feature-gates': 'DRADeviceTaints=true' };
const RULES = '/apis/resource.k8s.io/v1alpha3/devicetaintrules';
const PAYLOAD = 'warnings userErrors { code message }';
const CARD = `{ device { cordoned cordonReason } ${PAYLOAD} }`;
const NODE = `{ node { schedulable cordonReason } ${PAYLOAD} }`;
const dra = (verbs, resource) => [verbs, resource, 'resource.k8s.io'];
const idOf = (nodeName, uuid) => `device/test/${nodeName}/NVIDIA/${uuid}`;
const codesOf = ({ userErrors }) => userErrors.map(({ code }) => code);

describe.runIf(hasControlPlane)('cordons against a real API server', { timeout: 120_000 }, () => {
  let kube, operator, reader;
  beforeAll(async () => {
    kube = await startControlPlane({ ...GATES, 'runtime-config': 'resource.k8s.io/v1alpha3=true' });
    [operator, reader] = [await kube.account('operator'), await kube.account('reader')];
    // The least that the manual asks for. The gateway's own account can write nothing.
    await kube.grant(operator.user, [['list patch', 'nodes'], dra('get create patch delete', 'devicetaintrules')]);
    await kube.grant(reader.user, [['list', 'nodes']]);
    const watched = ['resourceslices', 'resourceclaims', 'devicetaintrules'].map((it) => dra('list watch', it));
    await kube.grant('nobody', [...GATEWAY_RULES, ...watched]);
  });
  afterAll(() => kube?.stop());

  async function start() {
    const kubeconfig = scratchFolder().write('kubeconfig', kube.kubeconfigFor({ token: kube.tokens.nobody }));
    const gateway = await serve(['--kubeconfig', kubeconfig, '--auth', 'kubernetes', '--allow-mutations']);
    const as = (token) => {
      const client = gateway.as(token);
      const mutate = async (field, args, selection) => {
        const given = Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
        return (await client.query(`mutation { it: ${field}(${given.join(', ')}) ${selection} }`)).it;
      };
      return {
        ...client,
        cordon: (id, more) => mutate('deviceCordon', { id, ...more }, CARD),
        uncordon: (id, more) => mutate('deviceUncordon', { id, ...more }, CARD),
        node: (field, args) => mutate(field, args, NODE),
        card: async (id, fields = 'cordoned cordonReason') =>
          (await client.query(`{ device(id: "${id}") { ${fields} } }`)).device,
      };
    };
    return { ...as(operator.token), as, audit: () => gateway.logs().filter(({ audit }) => audit) };
  }

  const nodeOf = (name) => kube.call('GET', `/api/v1/nodes/${name}`);
  const rulesOf = async (pool) =>
    (await kube.call('GET', RULES)).items.filter(({ spec }) => spec.deviceSelector.pool === pool);

  it("keeps a node's reason for as long as its cordon, beside Kubernetes' own controller", async () => {
    const controllers = kube.startControllers('nodelifecycle');
    onTestFinished(() => controllers.stop('SIGKILL'));
    const routine = { key: 'nvidia.com/gpu', effect: 'NoSchedule' };
    const oak = await kube.create(node('oak', { spec: { taints: [routine] } }));
    const gateway = await start();
    const cordon = async (more) => (await gateway.node('nodeCordon', { name: 'oak', ...more })).node.cordonReason;
    const shown = async () => (await gateway.query('{ it: clusterNode(name: "oak") { schedulable cordonReason } }')).it;
    const taint = async () => (await nodeOf('oak')).spec.taints.find(({ key }) => key.endsWith('/unschedulable'));
    const byHand = async (unschedulable) => {
      await kube.patch(oak, { spec: { unschedulable } });
      await expect.poll(async () => Boolean(await taint()), { timeout: 60_000 }).toBe(unschedulable);
    };

    expect([await cordon({ reason: 'Fan', dryRun: true }), (await shown()).schedulable]).toEqual(['Fan', true]);
    expect([await cordon({ reason: ' Fan ' }), await cordon(), await cordon({ reason: 'PSU' })]).toEqual([
      'Fan',
      'Fan',
      'PSU',
    ]);
    const { timeAdded } = await taint();

    await byHand(false);
    // A taint's time is in whole seconds.
    await expect.poll(() => Date.now() - Date.parse(timeAdded)).toBeGreaterThan(1000);
    await byHand(true);
    await expect.poll(shown).toEqual({ schedulable: false, cordonReason: null });
    expect((await nodeOf('oak')).metadata.annotations['gpugraph/cordon-reason']).toBe('PSU');

    expect(await cordon({ reason: 'For the cordon that kubectl made' })).toBe('For the cordon that kubectl made');
    await gateway.node('nodeUncordon', { name: 'oak' });
    const { metadata, spec } = await nodeOf('oak');
    expect([metadata.annotations, spec]).toEqual([undefined, { taints: [routine] }]);

    const { code } = await run(['drain', '--kubeconfig', kube.kubeconfig, 'oak', '--yes', '--reason', 'New switch']);
    expect(code).toBe(0);
    await expect.poll(shown).toEqual({ schedulable: false, cordonReason: 'New switch' });
  });

  it("warns before an uncordon overrides NVSentinel's quarantine", async () => {
    const labels = {
      'dgxc.nvidia.com/nvsentinel-state': 'remediating',
      'k8saas.nvidia.com/cordon-reason': 'GPU-fatal',
    };
    await kube.create(node('ash', { labels, spec: { unschedulable: true } }));
    const gateway = await start();
    const warnings = [expect.stringMatching(/NVSentinel: GPU-fatal.*overrides/)];
    const tried = await gateway.request('mutation { nodeUncordon(name: "ash", dryRun: true) { __typename } }');
    expect([tried.extensions.warnings, (await nodeOf('ash')).spec.unschedulable]).toEqual([warnings, true]);
    expect(await gateway.node('nodeUncordon', { name: 'ash' })).toMatchObject({
      node: { schedulable: true },
      warnings,
    });
    await expect.poll(() => gateway.audit().at(1)).toMatchObject({ result: 'done', warnings });
  });

  it("under HAMi, loses no entry when two gateways write at once, nor anybody else's", async () => {
    const uuids = Array.from({ length: 16 }, (_, index) => `GPU-${index}`);
    await kube.create(gpuNode('elm', uuids, { annotations: { 'hami.io/device-cordon': 'GPU-by-hand' } }));
    const gateways = [await start(), await start()];
    const [first] = gateways;
    const listed = async () => (await nodeOf('elm')).metadata.annotations['hami.io/device-cordon'].split(',').sort();

    const tried = await first.cordon(idOf('elm', 'GPU-0'), { reason: 'Hot', dryRun: true });
    expect([tried.device, await listed()]).toEqual([{ cordoned: true, cordonReason: 'Hot' }, ['GPU-by-hand']]);
    const refused = await first.as(reader.token).cordon(idOf('elm', 'GPU-0'));
    expect([refused.device, codesOf(refused)]).toEqual([null, ['FORBIDDEN']]);

    const cordons = await Promise.all(
      uuids.map((uuid, i) => gateways[i % 2].cordon(idOf('elm', uuid), { reason: uuid })),
    );
    expect(cordons.map(({ device }) => device)).toEqual(uuids.map((uuid) => ({ cordoned: true, cordonReason: uuid })));
    expect(await listed()).toEqual([...uuids, 'GPU-by-hand'].sort());

    await Promise.all(uuids.slice(1).map((uuid, i) => gateways[i % 2].uncordon(idOf('elm', uuid))));
    expect(await listed()).toEqual(['GPU-0', 'GPU-by-hand']);
    expect((await first.cordon(idOf('elm', 'GPU-0'))).device.cordonReason).toBe('GPU-0');
    expect((await first.cordon(idOf('elm', 'GPU-1'))).device.cordonReason).toBe(null);
    expect(first.audit()).toContainEqual(
      expect.objectContaining({
        user: operator.user,
        mutation: 'deviceCordon',
        arguments: { id: idOf('elm', 'GPU-2'), reason: 'GPU-2', dryRun: false },
        card: 'test/elm/GPU-2',
        result: 'done',
      }),
    );
  });

  it('under DRA, the real scheduler passes over a cordoned card, and gives it out again afterwards', async () => {
    const scheduler = kube.startScheduler(GATES);
    onTestFinished(() => scheduler.stop('SIGKILL'));
    const cards = [draCard('gpu-0', 'GPU-a'), draCard('gpu-1', 'GPU-b')];
    await kube.createAll([node('fir', { labels: { pick: 'me' } }), slice('fir', cards), deviceClass('gpu.nvidia.com')]);
    const gateway = await start();
    const id = idOf('fir', 'GPU-a');
    const ask = async (name) => {
      const asker = claimingPod(name, name);
      await kube.createAll([
        claim(name, 'fir', []),
        { ...asker, spec: { ...asker.spec, nodeSelector: { pick: 'me' } }, status: undefined },
      ]);
    };
    const given = async (name) =>
      (await kube.call('GET', `/apis/resource.k8s.io/v1/namespaces/default/resourceclaims/${name}`)).status.allocation
        ?.devices.results[0].device;
    const verdictOn = async (name) =>
      (await kube.call('GET', `/api/v1/namespaces/default/pods/${name}`)).status.conditions?.[0].reason;

    const tried = await gateway.cordon(id, { reason: 'Hot', dryRun: true });
    expect([tried.device, await rulesOf('fir')]).toEqual([{ cordoned: true, cordonReason: 'Hot' }, []]);
    expect(await gateway.cordon(id, { reason: 'Hot' })).toEqual({
      device: { cordoned: true, cordonReason: 'Hot' },
      userErrors: [],
      warnings: [expect.stringContaining('DRADeviceTaints')],
    });
    expect((await rulesOf('fir')).map(({ spec }) => spec)).toEqual([
      {
        deviceSelector: { driver: 'gpu.nvidia.com', pool: 'fir', device: 'gpu-0' },
        taint: { key: 'gpugraph/cordon', effect: 'NoSchedule', timeAdded: expect.any(String) },
      },
    ]);
    await gateway.cordon(id, { reason: 'Very hot' });
    await gateway.cordon(id);
    expect(await gateway.card(id)).toEqual({ cordoned: true, cordonReason: 'Very hot' });

    await ask('first');
    await expect.poll(() => given('first'), { timeout: 60_000 }).toBe('gpu-1');
    await ask('second');
    await expect.poll(() => verdictOn('second'), { timeout: 60_000 }).toBe('Unschedulable');

    const triedBack = await gateway.uncordon(id, { dryRun: true });
    expect([triedBack.device.cordoned, (await rulesOf('fir')).length]).toEqual([false, 1]);
    expect(await gateway.uncordon(id)).toEqual({
      device: { cordoned: false, cordonReason: null },
      userErrors: [],
      warnings: [],
    });
    await expect.poll(() => given('second'), { timeout: 60_000 }).toBe('gpu-0');
  });

  it("taints each slice of a card, finishes after a failure, and lifts nobody else's rule", async () => {
    const names = ['gpu-0-mig-1g5gb-0', 'gpu-0-mig-1g5gb-1', 'gpu-0-mig-1g5gb-2'];
    const migs = (some) =>
      some.map((name) => draDevice(name, { type: 'mig', parentUUID: 'GPU-m', profile: '1g.5gb' }, '5Gi'));
    const [, published] = await kube.createAll([node('yew'), slice('yew', migs(names))]);
    const [gateway, other] = [await start(), await start()];
    const id = idOf('yew', 'GPU-m');
    const tainted = async () => (await rulesOf('yew')).map(({ spec }) => spec.deviceSelector.device).sort();

    const refusalFor = async (token) => (await gateway.as(token).card(id, 'cordonRefusal { code }')).cordonRefusal;
    expect([await refusalFor(operator.token), await refusalFor(reader.token)]).toEqual([null, { code: 'FORBIDDEN' }]);
    expect(await gateway.as(reader.token).cordon(id)).toMatchObject({
      device: null,
      userErrors: [{ code: 'FORBIDDEN' }],
    });

    const both = await Promise.all([gateway.cordon(id), other.cordon(id)]);
    expect([both.flatMap(codesOf), await tainted()]).toEqual([[], names]);

    // Somebody's own rule under the name of the second of ours makes a cordon fail halfway.
    const second = (await rulesOf('yew')).find(({ spec }) => spec.deviceSelector.device === names[1]);
    await gateway.uncordon(id);
    const foreign = (name, deviceSelector) =>
      kube.call('POST', RULES, {
        metadata: { name },
        spec: { deviceSelector, taint: { key: 'example.com/held', effect: 'NoSchedule' } },
      });
    await foreign(second.metadata.name, second.spec.deviceSelector);
    expect(await gateway.cordon(id, { reason: 'ECC' })).toMatchObject({
      device: { cordoned: false },
      userErrors: [{ code: 'BLOCKED', message: expect.stringContaining("Only 1 of the card's 3 devices") }],
    });
    await expect.poll(() => gateway.audit().at(-1)).toMatchObject({ result: 'partial', card: 'test/yew/GPU-m' });
    await kube.call('DELETE', `${RULES}/${second.metadata.name}`);
    expect(await gateway.cordon(id)).toMatchObject({ device: { cordoned: true, cordonReason: 'ECC' }, userErrors: [] });

    // The card is cut anew, and somebody holds the whole node.
    await kube.patch(published, { spec: { devices: migs(names.slice(0, 1)) } });
    await foreign('whole-node', { driver: 'gpu.nvidia.com', pool: 'yew' });
    await expect.poll(() => gateway.card(id, 'slots')).toEqual({ slots: 1 });
    await expect
      .poll(() => gateway.uncordon(id))
      .toMatchObject({
        device: { cordoned: true, cordonReason: 'Tainted: example.com/held' },
        userErrors: [{ code: 'BLOCKED', message: expect.stringContaining('"whole-node"') }],
      });
    expect((await rulesOf('yew')).map(({ metadata }) => metadata.name)).toEqual(['whole-node']);
    await expect.poll(() => refusalFor(operator.token)).toEqual({ code: 'BLOCKED' });
  });

  it('says what to enable in a cluster that does not serve rules', async () => {
    await kube.createAll([node('box'), slice('box', [draCard('gpu-0', 'GPU-x')])]);
    await kube.stopApiServer();
    await kube.startApiServer({});
    const gateway = await start();
    const refusal = { code: 'UNSUPPORTED', message: expect.stringMatching(/DRADeviceTaints.*v1alpha3.*node instead/) };
    expect((await gateway.cordon(idOf('box', 'GPU-x'))).userErrors).toEqual([refusal]);
    expect(await gateway.card(idOf('box', 'GPU-x'), 'cordonRefusal { code message }')).toEqual({
      cordonRefusal: refusal,
    });
  });
});

import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startAuthentication } from '../../../src/app/authentication.js';
import { openSources } from '../../../src/app/sources.js';
import { systemClock } from '../../../src/base/clock.js';
import { HttpReviewApi } from '../../../src/kube/reviews.js';
import { snapshotLines } from '../../../src/offline/snapshot/format.js';
import { Snapshot } from '../../../src/offline/snapshot/objects.js';
import { readSnapshot } from '../../../src/offline/snapshot/read.js';
import { takeSnapshot } from '../../../src/offline/snapshot/take.js';
import { startGraph } from '../../support/graph.js';
import { gpuNode } from '../../support/objects/objects.js';
import { GATEWAY_RULES, hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { widget, WITH_WIDGETS } from '../../support/widgets.js';

const NAMES = '{ widgets { items { name } } }';
const STATE = '{ clusters { state staleFeatures { name } problems { name message } } capacity { cards } }';
const KINDS = WITH_WIDGETS.flatMap(({ kinds = [] }) => kinds);
const namesIn = ({ data }) => data.widgets.items.map(({ name }) => name);

const definitionIn = (group) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `widgets.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: ['v0', 'v1'].map((name) => ({
      name,
      served: true,
      storage: name === 'v0',
      schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
    })),
  },
});

describe.runIf(hasControlPlane)('a new optional kind', () => {
  let kube;

  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll([gpuNode('oak', ['a']), definitionIn('example.com'), definitionIn('example.org')]);
    // Another group's kind of the same name is none of ours.
    const foreign = { ...widget('foreign'), apiVersion: 'example.org/v1' };
    for (const object of [widget('blue', 'blue'), widget('red', 'red', { password: 'hunter2' }), foreign])
      await vi.waitFor(() => kube.create(object), { timeout: 30_000 });
  });
  afterAll(() => kube?.stop());

  async function start(token = kube.tokens.admin) {
    const kubeconfig = scratchFolder().write('kubeconfig', kube.kubeconfigFor({ token }));
    const opened = await openSources({ kubeconfig }, systemClock, () => {});
    onTestFinished(() => opened.stop());
    return startGraph([], { features: WITH_WIDGETS, sources: opened.clusters, clock: systemClock });
  }

  it('is watched, with a list that the parser skips in pods', async () => {
    const graph = await start();
    expect((await graph.query('{ widgets { items { name args } } }')).widgets.items).toEqual(
      ['blue', 'red'].map((name) => ({ name, args: ['--fast'] })),
    );
    const added = await kube.create(widget('green'));
    await expect.poll(async () => namesIn(await graph.request(NAMES))).toEqual(['blue', 'green', 'red']);
    await kube.delete(added);
    await expect.poll(async () => namesIn(await graph.request(NAMES))).toEqual(['blue', 'red']);
  });

  it('is in snapshots, with only the fields that are read', async () => {
    const taken = new Snapshot(KINDS);
    await takeSnapshot((await start()).sources[0].api, taken, systemClock, new AbortController().signal);
    const text = [...snapshotLines(taken)].join('');
    expect(text).not.toMatch(/hunter2|foreign/);

    const folder = scratchFolder();
    const foreign = await kube.call('GET', '/apis/example.org/v1/widgets');
    const read = await readSnapshot([folder.write('taken.json', text), folder.write('other.json', foreign)], KINDS);
    const sources = [{ name: 'file', api: read.toApi(), snapshot: read.facts }];
    expect(namesIn(await (await startGraph([], { features: WITH_WIDGETS, sources })).request(NAMES))).toEqual([
      'blue',
      'red',
    ]);
  });

  it('is shown to those who may list it, which is asked only when an operation needs it', async () => {
    const [tenant, outsider] = [await kube.account('tenant'), await kube.account('outsider')];
    await kube.grant(tenant.user, [['list', 'widgets', 'example.com']], 'blue');
    await kube.grant(outsider.user, [
      ['list', 'widgets', 'example.org'],
      ['list', 'pods'],
      ['list', 'nodes'],
    ]);
    const graph = await start();
    const { authenticate, stop } = await startAuthentication({ auth: 'kubernetes', accessCacheMs: 0 }, graph, console);
    onTestFinished(stop);
    const ask = async ({ token }, query) =>
      graph.request(query, {}, undefined, await authenticate(`Bearer ${token}`, 'here'));
    const reviews = vi.spyOn(HttpReviewApi.prototype, 'allows');
    onTestFinished(() => reviews.mockRestore());

    await ask(tenant, '{ pods { totalCount } }');
    expect(new Set(reviews.mock.calls.map(([, { resource }]) => resource))).toEqual(new Set(['nodes', 'pods']));
    await expect.poll(async () => namesIn(await ask(tenant, NAMES))).toEqual(['blue']);
    expect(await ask(tenant, '{ widgets { totalCount } }')).toEqual({ data: { widgets: { totalCount: 1 } } });
    expect(namesIn(await ask(outsider, NAMES))).toEqual([]);
  });

  it("is a problem that names the rule to add, with the gateway's rights of today", async () => {
    const gateway = await kube.account('gateway');
    await kube.grant(gateway.user, [
      ...GATEWAY_RULES,
      ...['resource.k8s.io', 'policy', 'apps', 'batch'].map((group) => ['list watch', '*', group]),
      ...['namespaces', 'resourcequotas'].map((resource) => ['list watch', resource]),
    ]);
    const graph = await start(gateway.token);
    const rule = '{apiGroups: ["example.com"], resources: [widgets], verbs: [list, watch]}';
    const problems = [{ name: 'widgets.example.com', message: expect.stringContaining(rule) }];
    await expect
      .poll(() => graph.request(STATE))
      .toEqual({ data: { clusters: [{ state: 'LIVE', staleFeatures: [], problems }], capacity: { cards: 1 } } });

    await kube.grant(gateway.user, [['list watch', 'widgets', 'example.com']]);
    await expect.poll(async () => namesIn(await graph.request(NAMES))).toEqual(['blue', 'red']);
  });

  it('goes stale alone when its conversion webhook is down', async () => {
    const graph = await start();
    const convert = (conversion) => kube.patch(definitionIn('example.com'), { spec: { conversion } });
    const clientConfig = { url: `https://127.0.0.1:${kube.port}/no-such-webhook` };
    await convert({ strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } });
    await expect
      .poll(() => graph.request(STATE), { timeout: 50_000 })
      .toMatchObject({
        data: { clusters: [{ state: 'LIVE', staleFeatures: [{ name: 'widgets' }] }], capacity: { cards: 1 } },
      });
    const stale = await graph.request(NAMES);
    expect([namesIn(stale), stale.extensions]).toEqual([
      ['blue', 'red'],
      { staleFeatures: [{ cluster: 'test', name: 'widgets', message: expect.stringContaining('last read') }] },
    ]);

    await convert({ strategy: 'None', webhook: null });
    await expect.poll(async () => (await graph.request(NAMES)).extensions, { timeout: 50_000 }).toBeUndefined();
  }, 120_000);
});

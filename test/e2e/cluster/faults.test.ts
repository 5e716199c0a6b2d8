import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { systemClock } from '../../../src/base/clock.js';
import { NODES } from '../../../src/kube/cluster-api.js';
import { HttpClusterApi } from '../../../src/kube/http-api.js';
import { findKubeconfig } from '../../../src/kube/kubeconfig.js';
import { run, serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { EventMirror, LiveMirror } from '../../support/servers/mirrors.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { scratchFolder } from '../../support/servers/processes.js';
import { startProxy } from '../../support/servers/tcp-proxy.js';

const PATIENT = { timeout: 90_000 };
const VIEWS = [
  ['pods', '{}'],
  ['pods', '{ selector: "team=red" }'],
  ['clusterNodes', '{ schedulable: true }'],
  ['devices', '{ minFreeMemoryMiB: 30000 }'],
];

describe.runIf(hasControlPlane)('through faults between the gateway and a real API server', () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll(['n0', 'n1'].map((name) => gpuNode(name, ['a', 'b'])));
  });
  afterAll(() => kube?.stop());

  const pods = new Set();
  let seed = 0;
  async function changeAtRandom(count = 8) {
    for (const [name, host, card, kind] of fc.sample(
      fc.tuple(fc.nat(5), fc.nat(1), fc.constantFrom('a', 'b'), fc.nat(4)),
      { numRuns: count, seed: ++seed },
    )) {
      const object = gpuPod(`p${name}`, `n${host}`, [[card, 8000, 0]]);
      if (kind === 0) await kube.patch(gpuNode(`n${host}`, []), { spec: { unschedulable: card === 'a' } });
      else if (!pods.has(name)) await kube.create((pods.add(name), object));
      else if (kind === 1) await kube.delete((pods.delete(name), object));
      else if (kind === 2) await kube.patchStatus(object, { phase: 'Succeeded' });
      else await kube.patch(object, { metadata: { labels: { team: card === 'a' ? 'red' : 'blue' } } });
    }
  }

  it('every mirror ends equal to the source, after a cut, a stall, a restart, a compaction and a restore', async () => {
    const [folder, proxy] = [scratchFolder(), await startProxy(kube.port)];
    const kubeconfig = folder.write(
      'kubeconfig',
      kube.kubeconfigFor({ token: kube.tokens.admin }, `https://127.0.0.1:${proxy.port}`),
    );
    const gateway = await serve([
      '--kubeconfig',
      kubeconfig,
      '--metrics-port',
      '0',
      '--config',
      folder.write('config', 'watchSeconds: 3'),
    ]);
    const socket = gateway.socket();
    const clients = VIEWS.flatMap((view) => [new LiveMirror(...view), new EventMirror(...view)]).map((mirror) => ({
      mirror,
      stream: undefined,
    }));

    /** Applies what has arrived. Every client also reconnects, the event streams from where they were. */
    async function catchUp({ reconnect = false } = {}) {
      for (const client of clients) {
        const { mirror, stream } = client;
        for (const event of stream?.events.splice(0) ?? []) mirror.apply(event);
        if (stream?.error) mirror.fail(stream.error[0]);
        if (stream && !stream.error && !reconnect) continue;
        stream?.unsubscribe();
        if (mirror instanceof EventMirror && mirror.revision === undefined)
          mirror.load(await gateway.query(mirror.query));
        client.stream = await socket.subscribe(mirror.subscription());
      }
    }
    const viewsSay = (staleClusters) =>
      expect.poll(async () => (await catchUp(), clients[0].mirror.staleClusters), PATIENT).toEqual(staleClusters);

    async function expectConvergence() {
      await viewsSay([]);
      const aliased = clients.map(({ mirror }, i) => mirror.query.slice(1, -1).replace('page:', `page${i}:`));
      const { data } = JSON.parse(
        (await run(['query', '--kubeconfig', kube.kubeconfig, `{ ${aliased.join(' ')} }`])).stdout,
      );
      const wanted = clients.map((_, i) => new Map(data[`page${i}`].items.map((item) => [item.id, item])));
      await expect
        .poll(async () => (await catchUp(), clients.map(({ mirror }) => mirror.rows)), PATIENT)
        .toEqual(wanted);
    }

    await catchUp();
    const restore = await kube.backUp();
    const faults = [
      [proxy.cut, proxy.mend],
      [proxy.stall, proxy.mend],
      [
        proxy.cut,
        async () => (await kube.compact(), await kube.stopApiServer(), await kube.startApiServer(), proxy.mend()),
      ],
      [proxy.cut, async () => (await restore(), pods.clear(), proxy.mend())],
    ];
    for (const [breakIt, mendIt] of faults) {
      await changeAtRandom();
      breakIt();
      await changeAtRandom();
      await viewsSay(['test']);
      await catchUp({ reconnect: true });
      await mendIt();
      await expectConvergence();
    }

    const metrics = await (await fetch(/http\S+\/metrics/.exec(gateway.output.stdout)[0])).text();
    expect(metrics).toMatch(
      /^gpugraph_watch_relists_total{cluster="test",gpu_cluster="test",gpu_cluster_uid="[^"]+",resource="pods"} 2$/m,
    );
    expect(metrics).toMatch(
      /^gpugraph_watch_up{cluster="test",gpu_cluster="test",gpu_cluster_uid="[^"]+",resource="pods"} 1$/m,
    );
  }, 600_000);

  it('a continue token that has been compacted away reads as expired', async () => {
    const credentials = (await findKubeconfig({ path: kube.kubeconfig, env: {}, homeDirectory: '' })).credentials(
      'test',
      systemClock,
      () => {},
    );
    onTestFinished(credentials.stop);
    const list = (continueToken) =>
      new HttpClusterApi(credentials).list(NODES, { limit: 1, continueToken }, AbortSignal.timeout(30_000));
    const { continueToken } = await list(null);
    await kube.compact();
    await kube.stopApiServer();
    await kube.startApiServer();
    await expect(list(continueToken)).rejects.toMatchObject({ failure: 'expired' });
  }, 180_000);
});

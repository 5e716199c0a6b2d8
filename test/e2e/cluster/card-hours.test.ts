import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { run, serve } from '../../support/cli.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode, gpuPod } from '../../support/objects/objects.js';
import { freePorts, scratchFolder } from '../../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';
import { iso, series } from '../../support/telemetry.js';

/** bcrypt of "open sesame". */
const PASSWORD_HASH = '$2b$04$h98q8eIurlY/dFQu2xbLSOJIeshhozbd.6E6KTmHa6zPajIlpy4vS';

describe.runIf(hasControlPlane && hasPrometheus)('with a real API server and a real Prometheus', () => {
  let kube;
  beforeAll(async () => {
    kube = await startControlPlane();
    await kube.createAll([
      gpuNode('oak', ['GPU-a', 'GPU-b']),
      gpuPod('train', 'oak', [['GPU-a', 40_000, 100]], { namespace: 'research', labels: { team: 'llm' } }),
      gpuPod('detect', 'oak', [['GPU-b', 10_000, 10]], { namespace: 'vision' }),
    ]);
  });
  afterAll(() => kube?.stop());

  it('a one-off query reads it over TLS with basic auth and a path prefix, and only with the right CA', async () => {
    // Node cannot issue a certificate, and the API server makes one for loopback.
    const prometheus = await startPrometheus({
      backfill: [series('DCGM_FI_DEV_GPU_UTIL', { UUID: 'GPU-a', DCGM_FI_DRIVER_VERSION: '550.1' }, 42)],
      prefix: '/prom',
      web: {
        tls_server_config: { cert_file: kube.caFile, key_file: kube.caFile.replace(/crt$/, 'key') },
        basic_auth_users: { reader: PASSWORD_HASH },
      },
    });
    onTestFinished(() => prometheus.stop());
    const folder = scratchFolder();
    folder.write('password', 'open sesame\n');
    async function ask(settings) {
      const config = folder.write('gpugraph.yaml', { prometheus: settings });
      const document = '{ device(uuid: "GPU-a") { usage { utilizationPercent } } }';
      const flags = ['--kubeconfig', kube.kubeconfig, '--config', config, '--prometheus', prometheus.url];
      const { data, errors } = JSON.parse((await run(['query', ...flags, document])).stdout);
      return errors?.[0].message ?? data.device.usage.utilizationPercent;
    }
    const login = { username: 'reader', passwordFile: 'password' };
    expect(await ask({ ...login, caFile: kube.caFile })).toBe(42);
    expect(await ask({ caFile: kube.caFile })).toContain('refused the credentials');
    expect(await ask(login)).toContain('cannot be reached');
  });

  it('two scraped replicas count once, a tenant gets their own, and a stale cluster is a gap', async () => {
    const ports = await freePorts(2);
    const targets = {
      targets: ports.map((port) => `127.0.0.1:${port}`),
      labels: { namespace: 'gpugraph', team: 'platform', cluster: 'hub' },
    };
    const prometheus = await startPrometheus({
      backfill: [series('DCGM_FI_DEV_GPU_UTIL', { UUID: 'GPU-a' }, 50)],
      config: { scrape_configs: [{ job_name: 'gpugraph', scrape_interval: '1s', static_configs: [targets] }] },
    });
    onTestFinished(() => prometheus.stop());
    const config = scratchFolder().write('gpugraph.yaml', {
      prometheus: { url: prometheus.url, cacheMs: 0 },
      teamLabel: 'team',
      clusterName: 'prod',
      watchSeconds: 2,
      accessCacheMs: 1_000,
    });
    const replica = (port, ...flags) =>
      serve(['--kubeconfig', kube.kubeconfig, '--config', config, '--metrics-port', `${port}`, ...flags]);
    const [open, guarded] = await Promise.all([replica(ports[0]), replica(ports[1], '--auth', 'kubernetes')]);
    const replicas = async () => (await prometheus.query('gpugraph_allocation_known')).length;
    await expect.poll(replicas, { timeout: 60_000 }).toBe(2);
    const used = async () =>
      (await prometheus.query('gpugraph_job_used_cards{gpu_cluster="prod",gpu_cluster_uid!=""}')).length;
    await expect.poll(used, { timeout: 60_000 }).toBe(2);

    const from = Math.ceil(Date.now() / 1000) * 1000;
    await delay(from + 4_000 - Date.now());
    const hours = async (client, to) =>
      (
        await client.query(
          `{ cardHours(from: "${iso(from)}", to: "${iso(to)}", by: [NAMESPACE, TEAM]) { namespace team hours coverage } }`,
        )
      ).cardHours;
    // Four seconds of one card, and of a quarter.
    const vision = { namespace: 'vision', team: null, hours: 0.000278, coverage: 1 };
    expect(await hours(open, from + 4_000)).toEqual([
      { namespace: 'research', team: 'llm', hours: 0.001111, coverage: 1 },
      vision,
    ]);
    // The command knows the cluster by its context's name, and finds the gauges by their UID.
    const flags = [
      '--prometheus',
      prometheus.url,
      '--from',
      iso(from),
      '--to',
      iso(from + 4_000),
      '--by',
      'job',
      '-o',
      'csv',
    ];
    expect((await run(['report', '--kubeconfig', kube.kubeconfig, ...flags])).stdout.split('\n').slice(1)).toEqual([
      'test,research,Pod,train,0.001111,0.000556,0.001111,50,1',
      'test,vision,Pod,detect,0.000278,,0,,1',
      '',
    ]);
    const history = `history(metric: ALLOCATED_CARDS, range: { from: "${iso(from)}", to: "${iso(from)}" }) { value }`;
    expect(await open.query(`{ device(uuid: "GPU-b") { ${history} node { ${history} } } }`)).toEqual({
      device: { history: [{ value: 0.25 }], node: { history: [{ value: 1.25 }] } },
    });

    const { user, token } = await kube.account('tenant');
    await kube.grant(user, [['list', 'pods']], 'vision');
    expect(await hours(guarded.as(token), from + 4_000)).toEqual([vision]);
    // The namespace is then no longer among the cluster's.
    await kube.delete(gpuPod('detect', 'oak', [], { namespace: 'vision' }));
    const left = async () => (await guarded.as(token).query('{ pods { totalCount } }')).pods.totalCount;
    await expect.poll(left, { timeout: 60_000 }).toBe(0);
    expect(await hours(guarded.as(token), from + 4_000)).toEqual([vision]);

    const past = `{ pastHolders(nodeName: "oak", from: "${iso(from)}", to: "${iso(from + 3_000)}") { name from to cards } }`;
    const stay = { from: iso(from), to: iso(from + 3_000) };
    const detect = { name: 'detect', ...stay, cards: 0.25 };
    expect((await open.query(past)).pastHolders).toEqual([{ name: 'train', ...stay, cards: 1 }, detect]);
    await kube.grant(user, [['list', 'nodes']]);
    const ofTenant = async () => (await guarded.as(token).request(past)).data.pastHolders;
    await expect.poll(ofTenant, { timeout: 60_000 }).toEqual([detect]);

    await kube.stopApiServer();
    await expect.poll(replicas, { timeout: 60_000 }).toBe(0);
    expect(await prometheus.query('{__name__=~"gpugraph_.*allocated_cards"}')).toEqual([]);
    const to = Math.ceil(Date.now() / 1000) * 1000 + 2_000;
    await delay(to - Date.now());
    const [research] = await hours(open, to);
    expect(research.coverage).toBeLessThan(1);
    expect(research.hours).toBeCloseTo((research.coverage * (to - from)) / 3_600_000, 5);
  }, 180_000);
});

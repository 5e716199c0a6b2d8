// Without a Docker engine: each service's own command runs as a process, with its addresses moved to loopback.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { clientOf } from '../../support/client.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { gpuNode } from '../../support/objects/objects.js';
import { RULE_GROUPS } from '../../support/monitoring.js';
import { freePorts, startProcess } from '../../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';

const ENTRYPOINT = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(readFileSync('Dockerfile', 'utf8'))[1]);

function servicesOf(flags: string[], env = {}) {
  const options = { env: { PATH: process.env.PATH, HOME: '/home/someone', ...env }, encoding: 'utf8' };
  return JSON.parse(execFileSync(inject('compose'), [...flags, 'config', '--format', 'json'], options)).services;
}

/** Replaces each key of `moves`, all in one pass. */
function moved(text: string, moves: object) {
  const pattern = new RegExp(Object.keys(moves).join('|').replaceAll('.', '\\.'), 'g');
  return text.replace(pattern, (found) => moves[found]);
}

function start([program, ...args]: string[], moves: object, env = {}) {
  expect(program).toBe('node');
  const running = startProcess(
    process.execPath,
    args.map((arg) => moved(arg, { '0.0.0.0': '127.0.0.1', ...moves })),
    { env },
  );
  onTestFinished(async () => void (await running.stop('SIGKILL')));
  return running;
}

async function startUntilHealthy({ command, environment, healthcheck }, moves: object) {
  const running = start([...ENTRYPOINT, ...command], moves, environment);
  const url = await running.until(() => /(http:\S+)\/graphql\n/.exec(running.output.stdout)?.[1]);
  await running.until(async () => (await start(healthcheck.test.slice(1), moves).exited).code === 0);
  return { ...running, ...clientOf(url) };
}

describe.runIf(inject('compose'))('the Compose file', () => {
  it('publishes on loopback alone, and mounts a kubeconfig only when asked to', () => {
    expect(Object.keys(servicesOf([])).sort()).toEqual(['cost', 'gateway', 'prometheus']);
    const services = servicesOf(['--profile', 'cluster']);
    expect(Object.values(services).flatMap(({ ports }) => ports.map((port) => port.host_ip))).toEqual(
      Array(4).fill('127.0.0.1'),
    );
    expect(services.cluster.volumes).toMatchObject([{ source: '/home/someone/.kube/config', read_only: true }]);
  });

  it.runIf(hasPrometheus)(
    'joins the demo, the cost subgraph and Prometheus',
    async () => {
      const { gateway, cost, prometheus } = servicesOf([]);
      const [port, costPort, metricsPort] = await freePorts(3);
      const mounted = (path: string) => prometheus.volumes.find(({ target }) => target === path).source;
      const config = readFileSync(mounted('/etc/prometheus/prometheus.yml'), 'utf8');
      const rules = '/etc/prometheus/gpugraph';
      const store = await startPrometheus({
        config: moved(config, { 'gateway:9464': `127.0.0.1:${metricsPort}`, '15s': '1s', [rules]: mounted(rules) }),
      });
      onTestFinished(store.stop);
      const { groups } = (await (await fetch(`${store.url}/api/v1/rules`)).json()).data;
      expect(groups.map(({ name }) => name).sort()).toEqual(RULE_GROUPS.map(({ name }) => name).sort());
      const subgraph = start(cost.entrypoint, { 4001: costPort });
      await subgraph.until(() => subgraph.output.stdout.includes('http'));
      const graph = await startUntilHealthy(gateway, {
        4000: port,
        9464: metricsPort,
        'cost:4001': `127.0.0.1:${costPort}`,
        'prometheus:9090': `127.0.0.1:${store.port}`,
      });

      const prices = await graph.until(async () => (await graph.request('{ cardPrices { model } }')).data);
      expect(prices.cardPrices).toContainEqual({ model: 'NVIDIA H200' });
      const [scrape] = await once(
        get(`http://127.0.0.1:${metricsPort}/metrics`, { headers: { host: 'gateway:9464' } }),
        'response',
      );
      expect(scrape.resume().statusCode).toBe(200);

      const history = async () =>
        (
          await graph.query(
            'query ($from: DateTime) { capacityHistory(metric: ALLOCATED_CARDS, range: { from: $from, stepSeconds: 1 }) { value } }',
            { from: new Date(Date.now() - 120_000) },
          )
        ).capacityHistory;
      await expect
        .poll(async () => (await history()).some(({ value }) => value > 0), { interval: 1_000, timeout: 60_000 })
        .toBe(true);
      // The simulation's own history would have no beginning.
      expect((await history())[0].value).toBeNull();
    },
    150_000,
  );

  it.runIf(hasControlPlane)('serves a cluster from the kubeconfig that is named', async () => {
    const plane = await startControlPlane();
    onTestFinished(plane.stop);
    await plane.create(gpuNode('alpha', ['A0', 'A1']));
    const { cluster } = servicesOf(['--profile', 'cluster'], { GPUGRAPH_KUBECONFIG: plane.kubeconfig });
    const [{ source, target }] = cluster.volumes;
    const graph = await startUntilHealthy(cluster, { [target]: source, 4000: (await freePorts(1))[0] });
    expect(await graph.query('{ capacity { cards } }')).toEqual({ capacity: { cards: 2 } });
  });
});

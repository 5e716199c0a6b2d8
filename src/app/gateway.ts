import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from 'pino';
import { isReady } from '../store/fleet.js';
import { systemClock } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import { isLoopback } from '../base/loopback.js';
import { Metrics, serveMetrics } from '../server/metrics.js';
import { startServer, type RunningServer } from '../server/server.js';
import { startMeters } from './account-metrics.js';
import { registerAllocationMetrics } from './allocation-metrics.js';
import { startAuthentication } from './authentication.js';
import type { Config } from './config-schema.js';
import { startEngine } from './engine.js';
import { loggingListener } from './engine-log.js';
import { Failure } from './failure.js';
import { registerFleetMetrics } from './fleet-metrics.js';
import { registerGauges } from './gauges/register.js';
import { checksCallers, serverOptionsOf } from './server-options.js';

/** The first client should see the whole graph, but a subgraph that hangs must not fail the liveness probe. */
const MAX_WAIT_FOR_SUBGRAPHS_MS = 2_000;
const MAX_WAIT_FOR_COMPOSITION_MS = 15_000;

const LISTEN_ERRORS: Readonly<Record<string, (portFlag: string) => string>> = {
  EADDRINUSE: (flag) => `the port is already in use. Choose another with ${flag}`,
  EACCES: (flag) => `permission is denied. Choose a port above 1023 with ${flag}`,
  EADDRNOTAVAIL: () => 'this machine has no such address. Choose another with --host',
  ENOTFOUND: () => 'there is no such host. Choose another with --host',
};

type Stoppable = Pick<RunningServer, 'stop'>;

export interface RunningGateway extends RunningServer {
  readonly metricsUrl: string | null;
}

/** The engine behind a server. It is ready when its clusters are. */
export async function startGateway(config: Config, logger: Logger): Promise<RunningGateway> {
  const options = await serverOptionsOf(config);
  if (checksCallers(config) && !options.tls && !isLoopback(options.host)) {
    logger.warn("Callers' tokens arrive unencrypted. Pass --tls-cert and --tls-key, unless a proxy in front ends TLS.");
  }
  const metrics = new Metrics();
  const listener = loggingListener(logger);
  const engine = await startEngine(config, {
    ...listener,
    onEventSent: (observedAt) => metrics.eventLagSeconds.observe((systemClock.now() - observedAt) / 1000),
  });
  registerFleetMetrics(engine.fleet, metrics.registry);
  // Use is read only to be exported.
  const meters =
    config.metricsPort === undefined ? null : startMeters(engine.fleet, engine.telemetry, listener.onInternalError);
  registerAllocationMetrics(engine.fleet, config, metrics.registry, meters?.useOf);
  registerGauges(engine.fleet, metrics.registry);
  const after = (ms: number): Promise<void> => delay(ms, undefined, { ref: false });
  await Promise.race([engine.composed(after(MAX_WAIT_FOR_SUBGRAPHS_MS)), after(MAX_WAIT_FOR_COMPOSITION_MS)]);

  /** The parts that run. They are stopped in the reverse order. */
  const started: Stoppable[] = meters ? [engine, meters] : [engine];
  async function stop(): Promise<void> {
    engine.operations.stopWaiting();
    for (const part of started.toReversed()) await part.stop();
  }
  async function listening<Part extends Stoppable>(port: number, flag: string, starting: Promise<Part>): Promise<Part> {
    const part = await starting.catch((error: unknown) => {
      const { code = '', syscall } = error as NodeJS.ErrnoException;
      if (syscall === undefined) throw error;
      const cause = LISTEN_ERRORS[code]?.(flag) ?? messageOf(error);
      throw new Failure(`Cannot listen on ${options.host}:${port}: ${cause}.`);
    });
    started.push(part);
    return part;
  }

  try {
    const authentication = await startAuthentication(config, engine, logger);
    started.push(authentication);
    const { authenticate, signOn } = authentication;
    const { metricsPort } = config;
    const exporter =
      metricsPort === undefined
        ? null
        : await listening(metricsPort, '--metrics-port', serveMetrics(metrics, metricsPort, options));
    const subgraphPipeline = await engine.openSubgraphPipeline();
    const parts = {
      ...engine,
      subgraphPipeline,
      authenticate,
      signOn,
      log: engine.fleet.log,
      isReady: () => isReady(engine.fleet),
      metrics,
      logger,
    };
    const { url } = await listening(options.port, '--port', startServer(parts, options));
    return { url, metricsUrl: exporter && `http://${new URL(url).hostname}:${exporter.port}/metrics`, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

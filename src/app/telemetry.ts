import { ClusterIndex, contentsOf } from '../features/cards/derive/cluster-index.js';
import { HealthIndex } from '../features/health/health-index.js';
import { isDeepStrictEqual } from 'node:util';
import type { Cluster, WatchedCluster } from '../store/cluster.js';
import type { Connection, PrometheusClient } from '../features/telemetry/prometheus/index.js';
import { simulateTelemetry } from '../features/telemetry/simulation/simulation.js';
import type { CardSink, ClusterRecords, ClusterTelemetry, ErrorSink } from '../features/telemetry/telemetry.js';
import type { Telemetry, TelemetryFailure } from '../features/telemetry/telemetry.js';
import type { Attachable, Attachment } from './attachment.js';
import { clusterUidOf } from './cluster-uid.js';
import type { Config } from './config-schema.js';
import { startDemoExporter } from './demo-exporter.js';
import { connectionKey, connectionOf, prometheusOf, type PrometheusSettings } from './prometheus-settings.js';
import type { OpenedSource } from './sources.js';

/** What the demo's pods are labelled with. */
const DEMO_TEAM_LABEL = 'team';

/** A cluster's telemetry, with the way to wait for its cards' names and errors once it has synced. */
type Started = ClusterTelemetry & { readonly firstRead: () => unknown };

type Start = (attachment: Attachment, onStop: (stop: () => unknown) => void) => Map<string, Started>;

export async function prepareTelemetry(
  config: Config,
  sources: readonly Pick<OpenedSource, 'name' | 'scrape'>[],
): Promise<Attachable<Telemetry>> {
  const names = sources.map(({ name }) => name);
  const start = await preparePrometheus(config, names);
  return (attachment) => {
    const { fleet, clock, onNotice } = attachment;
    for (const [name, { prometheus }] of Object.entries(config.demo ? {} : (config.clusters ?? {})))
      if (prometheus && !names.includes(name)) onNotice(name, 'It has a Prometheus, but no such cluster is followed.');
    const stops: (() => unknown)[] = [];
    const clusters = start(attachment, (stop) => stops.push(stop));
    // No exporter knows the demo's cards. Its allocations are real enough for a Prometheus that scrapes the gateway.
    for (const { name, scrape } of config.demo ? sources : []) {
      const records = recordsOf(fleet.cluster(name));
      const sink = { ...sinkOf(fleet.cluster(name)), ...errorSinkOf(fleet.cluster(name)) };
      const exporter = scrape && startDemoExporter(scrape, records, sink, clock);
      stops.push(() => exporter?.stop());
      const simulation = simulateTelemetry(records, clock, config.teamLabel ?? DEMO_TEAM_LABEL);
      stops.push(() => simulation.stop());
      const { ledger } = clusters.get(name) ?? simulation;
      clusters.set(name, {
        sensors: simulation.sensors,
        past: simulation.past,
        ledger,
        firstRead: () => exporter?.refresh(),
      });
    }
    return {
      clusters,
      knowsTeams: teamLabelOf(config) !== undefined,
      settled: fleet.settled.then(() => Promise.all([...clusters.values()].map(({ firstRead }) => firstRead()))),
      now: () => clock.now(),
      async stop() {
        await Promise.all(stops.map((stop) => stop()));
      },
    };
  };
}

export function teamLabelOf({ teamLabel, demo }: Config): string | undefined {
  return teamLabel ?? (demo ? DEMO_TEAM_LABEL : undefined);
}

export function recordsOf(cluster: Cluster): ClusterRecords {
  return {
    nodes: () => contentsOf(cluster)?.nodesByName.values() ?? [],
    node: (name) => contentsOf(cluster)?.nodesByName.get(name),
    podsOn: (nodeName) => contentsOf(cluster)?.podsOn(nodeName) ?? [],
    podNamed: (namespace, name) => contentsOf(cluster)?.podNamed(namespace, name),
  };
}

export function sinkOf(cluster: WatchedCluster): CardSink {
  return {
    setCards: (nodeName, cards) => cluster.store.derived(ClusterIndex).setExportedCards(nodeName, cards),
    // A card that is named is one that goes and one that comes, and its holder changes too.
    inBulk: (cards, write) => cluster.gate.during(3 * cards, write),
    setProblem: (message) => cluster.setInputProblem('Prometheus', message),
  };
}

function errorSinkOf(cluster: WatchedCluster): ErrorSink {
  return {
    setCardErrors: (nodeName, errors) => cluster.store.derived(HealthIndex).setCardErrors(nodeName, errors),
    setErrorsProblem: (message) => cluster.store.derived(HealthIndex).setErrorsProblem(message),
  };
}

async function preparePrometheus(config: Config, names: readonly string[]): Promise<Start> {
  const plans = names.flatMap((name) => {
    const settings = prometheusOf(config, name);
    return settings ? { name, ...settings } : [];
  });
  if (plans.length === 0) return () => new Map();

  const { PrometheusClient, PrometheusLedger, PrometheusPast, PrometheusSensors, readExporters } =
    await import('../features/telemetry/prometheus/index.js');
  const connected = await Promise.all(
    plans.map(async (plan) => ({
      ...plan,
      toExporters: await connectionOf(plan.exporters),
      toGateway: await connectionOf(plan.gateway),
    })),
  );

  return ({ fleet, clock, onNotice }, onStop) => {
    const clients = new Map<string, PrometheusClient>();
    function clientFor(cluster: string, settings: PrometheusSettings, connection: Connection): PrometheusClient {
      let client = clients.get(connectionKey(settings));
      if (!client) {
        client = new PrometheusClient(connection, clock, (failure) => onNotice(cluster, describe(settings, failure)));
        clients.set(connectionKey(settings), client);
        onStop(client.stop.bind(client));
      }
      return client;
    }

    return new Map(
      connected.map(({ name, exporters, gateway, toExporters, toGateway }) => {
        const shared = plans.some((other) => other.name !== name && includesSeriesOf(exporters, other.exporters));
        if (shared && !config.demo) onNotice(name, UNDIVIDED_NOTICE);
        const source = {
          client: clientFor(name, exporters, toExporters),
          matchers: exporters.matchers ?? {},
          records: recordsOf(fleet.cluster(name)),
          clock,
        };
        const sensors = new PrometheusSensors({ ...source, shared });
        onStop(() => sensors.stop());
        const reader = config.demo
          ? null
          : readExporters(source, sinkOf(fleet.cluster(name)), errorSinkOf(fleet.cluster(name)));
        onStop(() => reader?.stop());
        const client = clientFor(name, gateway, toGateway);
        const uid = (): string | null => clusterUidOf(fleet.cluster(name));
        const own = {
          client,
          matchers: gateway.matchers ?? {},
          cluster: name,
          uid,
          clock,
          formerly: config.clusters?.[name]?.formerly,
          shared: plans.some((other) => other.name !== name && includesSeriesOf(gateway, other.gateway)),
        };
        const ledger = new PrometheusLedger(own);
        const past = new PrometheusPast({ exporters: source, gateway: own });
        return [
          name,
          {
            sensors,
            ledger,
            past,
            readsErrors: () => reader?.readsErrors() ?? false,
            firstRead: () => reader?.firstRead(),
          },
        ];
      }),
    );
  };
}

const UNDIVIDED_NOTICE =
  'It shares its Prometheus with another cluster, and no matchers tell their series apart. ' +
  'Nodes or pods of one name in both can be mixed up. Set clusters.NAME.prometheus.matchers.';

/** Whether they read the same store, and every series that passes the other's matchers passes these too. */
function includesSeriesOf(settings: PrometheusSettings, other: PrometheusSettings): boolean {
  const storeOf = ({ url, headers = {}, tokenFile, username }: PrometheusSettings): unknown[] => [
    url.replace(/\/+$/, ''),
    headers,
    tokenFile,
    username,
  ];
  return (
    isDeepStrictEqual(storeOf(settings), storeOf(other)) &&
    Object.entries(settings.matchers ?? {}).every(([label, value]) => other.matchers?.[label] === value)
  );
}

function describe({ url }: PrometheusSettings, { message, detail }: TelemetryFailure): string {
  return `The Prometheus at ${url} ${message}${detail && ` (${detail})`}.`;
}

// A real Prometheus on loopback, which scrapes what it is told to and can start with a past.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { freePorts, startProcess } from './processes.js';

const programs = inject('prometheus');
export const hasPrometheus = programs !== null;

/** Samples are `[milliseconds, value]`, oldest first. */
export interface Series {
  name: string;
  labels: Record<string, string>;
  samples: [number, number | string][];
}

interface Options {
  backfill?: Series[];
  /** The configuration file, as an object or as its text. */
  config?: object | string;
  /** The web configuration file, for TLS and basic auth. */
  web?: object;
  /** Such as `/prom`. */
  prefix?: string;
  args?: string[];
}

/** The caller stops it. */
export async function startPrometheus({ backfill = [], config = {}, web, prefix = '', args = [] }: Options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'gpugraph-prometheus-'));
  const write = (name: string, content: object | string) => {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
    return join(folder, name);
  };
  const data = join(folder, 'data');
  if (backfill.length > 0) {
    const create = ['tsdb', 'create-blocks-from', 'openmetrics', '--quiet', '--max-block-duration=2000h'];
    await promisify(execFile)(programs.promtool, [...create, write('past.om', openMetrics(backfill)), data]);
  }
  const [port] = await freePorts(1);
  const running = startProcess(programs.server, [
    `--config.file=${write('prometheus.yml', config)}`,
    `--storage.tsdb.path=${data}`,
    '--storage.tsdb.retention.time=100y',
    `--web.listen-address=127.0.0.1:${port}`,
    `--web.route-prefix=${prefix || '/'}`,
    ...(web ? [`--web.config.file=${write('web.yml', web)}`] : []),
    ...args,
  ]);
  await running.until(() => running.output.stderr.includes('Server is ready to receive web requests'));
  const url = `${web?.tls_server_config ? 'https' : 'http'}://127.0.0.1:${port}${prefix}`;

  return {
    url,
    port,
    /** The series of an instant query. */
    async query(query: string) {
      const response = await fetch(`${url}/api/v1/query`, { method: 'POST', body: new URLSearchParams({ query }) });
      const answer = await response.json();
      if (answer.status !== 'success') throw new Error(answer.error);
      return answer.data.result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
    },
    async stop() {
      await running.stop('SIGKILL');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function openMetrics(series: Series[]) {
  const lines = series.flatMap(({ name, labels, samples }) => {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
    return samples.map(([at, value]) => `${name}{${pairs.join(',')}} ${value} ${at / 1000}\n`);
  });
  return `${lines.join('')}# EOF\n`;
}

// A real Prometheus on loopback, which scrapes what it is told to and can start with a past.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inject } from 'vitest';
import { freePorts, startProcess } from './processes.js';

const program = inject('prometheus');
export const hasPrometheus = program !== null;

/** Samples are `[milliseconds, value]`, oldest first. A scrape writes 'stale' when it no longer finds a series. */
export interface Series {
  name: string;
  labels: Record<string, string>;
  samples: [number, number | 'stale'][];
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
  const [port] = await freePorts(1);
  async function launch(flags: string[]) {
    const started = startProcess(program, [
      `--config.file=${write('prometheus.yml', config)}`,
      `--storage.tsdb.path=${join(folder, 'data')}`,
      // Prometheus takes samples as old as half a block.
      ...['retention.time', 'min-block-duration', 'max-block-duration'].map((key) => `--storage.tsdb.${key}=10y`),
      `--web.listen-address=127.0.0.1:${port}`,
      `--web.route-prefix=${prefix || '/'}`,
      ...flags,
      ...args,
    ]);
    await started.until(() => started.output.stderr.includes('Server is ready to receive web requests'));
    return started;
  }

  let running = await launch(['--web.enable-remote-write-receiver']);
  if (backfill.length > 0) await remoteWrite(`http://127.0.0.1:${port}${prefix}`, backfill);
  if (web) {
    await running.stop();
    running = await launch([`--web.config.file=${write('web.yml', web)}`]);
  }
  const url = `${web?.tls_server_config ? 'https' : 'http'}://127.0.0.1:${port}${prefix}`;

  return {
    url,
    port,
    /** Adds to the past. A series' samples must be later than those that it has. */
    write: (series: Series[]) => remoteWrite(url, series),
    /** The series of an instant query. */
    async query(query: string, at?: number) {
      const body = new URLSearchParams({ query, ...(at && { time: String(at / 1000) }) });
      const response = await fetch(`${url}/api/v1/query`, { method: 'POST', body });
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

/** conda-forge's package has no promtool, so the past goes in as a protobuf message in one uncompressed snappy block. */
async function remoteWrite(url: string, series: Series[]) {
  const varint = (n: number) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
  const field = (number: number, parts: Buffer[]) => {
    const content = Buffer.concat(parts);
    return Buffer.concat([Buffer.from([number * 8 + 2, ...varint(content.length)]), content]);
  };
  const label = (pair: string[]) =>
    field(
      1,
      pair.map((text, i) => field(i + 1, [Buffer.from(text)])),
    );
  // A benchmark writes millions, so a series' samples share one buffer. Each takes at most 20 bytes.
  const encoded = (samples: Series['samples']) => {
    const bytes = Buffer.allocUnsafe(20 * samples.length);
    let end = 0;
    for (const [at, value] of samples) {
      const start = end;
      if (value === 'stale') bytes.writeBigUInt64LE(0x7ff0000000000002n, start + 3);
      else bytes.writeDoubleLE(value, start + 3);
      end = start + 12;
      let rest = at;
      for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[end++] = (rest % 128) + 128;
      bytes[end++] = rest;
      [bytes[start], bytes[start + 1], bytes[start + 2], bytes[start + 11]] = [0x12, end - start - 2, 0x09, 0x10];
    }
    return bytes.subarray(0, end);
  };
  const message = Buffer.concat(
    series.map(({ name, labels, samples }) => {
      const pairs = Object.entries({ __name__: name, ...labels }).filter(([, value]) => value !== '');
      return field(1, [...pairs.sort(([a], [b]) => (a < b ? -1 : 1)).map(label), encoded(samples)]);
    }),
  );
  const literalTag = Buffer.from([63 << 2, 0, 0, 0, 0]);
  literalTag.writeUInt32LE(message.length - 1, 1);
  const response = await fetch(`${url}/api/v1/write`, {
    method: 'POST',
    headers: { 'content-type': 'application/x-protobuf', 'content-encoding': 'snappy' },
    body: Buffer.concat([Buffer.from(varint(message.length)), literalTag, message]),
  });
  if (!response.ok) throw new Error(await response.text());
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

export function startProcess(
  command: string,
  args: string[],
  options: { env?: NodeJS.ProcessEnv; input?: string | Buffer | null; cwd?: string } = {},
) {
  // In a process group of its own, so that ../setup/reaper.js can end its children with it.
  const child = spawn(command, args, { env: options.env, cwd: options.cwd, detached: true });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {});
  // With null, the test writes to it later.
  if (options.input !== null) child.stdin.end(options.input);
  let running = true;
  const exited = once(child, 'close').then(([code]) => {
    running = false;
    return { code, ...output };
  });

  return {
    child,
    output,
    exited,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
    /** Polls until `probe` gives something, and fails at once if the process ends first. */
    async until<T>(probe: () => T | Promise<T>) {
      for (const deadline = Date.now() + 120_000; running && Date.now() < deadline; await delay(50)) {
        const value = await Promise.resolve(probe()).catch(() => undefined);
        if (value) return value;
      }
      throw new Error(`${command} did not get ready:\n${output.stderr.slice(-2000)}`);
    },
  };
}

export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A folder that lasts as long as the test. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'gpugraph-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return {
    path,
    write(name: string, content: string | Buffer | object, mode = 0o600) {
      const data = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
      writeFileSync(join(path, name), data, { mode });
      return join(path, name);
    },
  };
}

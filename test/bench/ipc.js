// Calls from the benchmark into the processes that it starts.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const methods = {};

/** In a child. A call that comes before its method is there waits for it. */
export function answerCalls(more) {
  for (const [name, method] of Object.entries(more)) (methods[name] ??= slot()).fill(method);
}

function slot() {
  let fill;
  const filled = new Promise((resolve) => (fill = resolve));
  return { fill, filled };
}

if (process.env.BENCH_CHILD && process.send) {
  process.on('message', async ({ id, name, args }) => {
    const method = await (methods[name] ??= slot()).filled;
    process.send({ id, result: await method(...args) });
  });
  process.on('disconnect', () => process.exit());
  process.send('listening');
}

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** Starts a script with the probe in it. */
export function start(script, args = [], execArgv = []) {
  const child = fork(fileURLToPath(new URL(script, import.meta.url)), args, {
    execArgv: ['--import', new URL('probe.js', import.meta.url).href, ...execArgv],
    env: { PATH: process.env.PATH, NODE_ENV: 'production', BENCH_CHILD: '1', APOLLO_TELEMETRY_DISABLED: 'true' },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  running.add(child);
  const exited = once(child, 'exit').then(() => running.delete(child));
  void exited.then((unexpectedly) => {
    if (unexpectedly && !child.killed) throw new Error(`${script} ended with ${child.exitCode ?? child.signalCode}.`);
  });
  const listening = once(child, 'message');
  const waiting = new Map();
  let calls = 0;
  child.on('message', ({ id, result }) => waiting.get(id)?.(result));

  return {
    stdout: child.stdout,
    async call(name, ...args) {
      await listening;
      const id = ++calls;
      child.send({ id, name, args });
      return new Promise((resolve) => waiting.set(id, resolve)).finally(() => waiting.delete(id));
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

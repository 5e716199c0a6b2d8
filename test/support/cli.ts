import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { clientOf } from './client.js';
import { scratchFolder, startProcess } from './servers/processes.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** `root` is the folder of another build to run, such as a release's. */
type Options = Parameters<typeof startProcess>[2] & { root?: string };

/** Starts the built command, out of sight of the developer's own kubeconfig and settings. It ends with the test. */
export function gpugraph(args: string[], { env, input, root = ROOT }: Options = {}) {
  const nowhere = fileURLToPath(new URL('no-such-home', import.meta.url));
  const running = startProcess(process.execPath, [join(root, 'dist/cli/main.js'), ...args], {
    env: { PATH: process.env.PATH, HOME: nowhere, USERPROFILE: nowhere, ...env },
    input,
  });
  onTestFinished(async () => void (await running.stop('SIGKILL')));
  return running;
}

export const run = (args: string[], options?: Options) => gpugraph(args, options).exited;

/** An environment whose PATH begins with the package's binaries, linked as npm links them. */
export function installedEnv() {
  const { path } = scratchFolder();
  const { bin } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const name of Object.keys(bin)) symlinkSync(join(ROOT, bin[name]), join(path, name));
  return { PATH: `${path}:${process.env.PATH}`, HOME: path };
}

/** `gpugraph serve` on a free port. */
export async function serve(args: string[], { ready = true, ...options }: Options & { ready?: boolean } = {}) {
  const running = gpugraph(['serve', '--port', '0', ...args], options);
  const url = await running.until(() => /(https?:\S+)\/graphql\n/.exec(running.output.stdout)?.[1]);
  if (ready) await running.until(async () => (await fetch(`${url}/readyz`)).ok);
  const logs = () =>
    running.output.stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { ...running, ...clientOf(url), as: (token: string, route = '/graphql') => clientOf(url, route, token), logs };
}

/** `gpugraph agent` on a free port. It is given no cgroups, so that it never reads this machine's. */
export async function runAgent(args: string[], options?: Options) {
  const running = gpugraph(['agent', '--port', '0', '--cgroup-root', scratchFolder().path, ...args], options);
  const url = await running.until(() => /(http:\S+)\/graphql\n/.exec(running.output.stdout)?.[1]);
  return { ...running, url, port: Number(new URL(url).port) };
}

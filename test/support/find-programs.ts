// Runs once, before all tests: finds or installs the real programs that the end-to-end suites need.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { TestProject } from 'vitest/node';

const PACKAGES = ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'etcd=3.4.16'];

declare module 'vitest' {
  interface ProvidedContext {
    controlPlane: { etcd: string; apiServer: string; kubectl: string } | null;
    chromium: string | null;
  }
}

const PATH = (process.env.PATH ?? '').split(delimiter);

function find(name: string, folders: (string | undefined)[]) {
  return folders.flatMap((folder) => (folder ? [join(folder, name)] : [])).find((path) => existsSync(path));
}

function controlPlaneIn(folders: (string | undefined)[]) {
  const [etcd, apiServer, kubectl] = ['etcd', 'kube-apiserver', 'kubectl'].map((name) => find(name, folders));
  return etcd && apiServer && kubectl ? { etcd, apiServer, kubectl } : null;
}

function installControlPlane() {
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'gpugraph');
  const prefix = join(cache, PACKAGES.join('-').replaceAll('=', '-'));
  const complete = join(prefix, '.complete');
  if (!existsSync(complete)) {
    const micromamba = find('micromamba', PATH);
    if (!micromamba) return null;
    console.warn(`Installing ${PACKAGES.join(', ')} from conda-forge into ${prefix}`);
    const args = [
      'create',
      '-q',
      '-y',
      '-r',
      join(cache, 'mamba'),
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
    ];
    if (spawnSync(micromamba, [...args, ...PACKAGES], { stdio: ['ignore', 2, 2] }).status !== 0) return null;
    writeFileSync(complete, '');
  }
  return controlPlaneIn([join(prefix, 'bin')]);
}

function required<T>(found: T | null | undefined, remedy: string) {
  if (found) return found;
  if (process.env.CI === 'true') throw new Error(remedy);
  console.warn(`Skipping some suites. ${remedy}`);
  return null;
}

export default function findPrograms(project: TestProject) {
  project.provide(
    'controlPlane',
    required(
      controlPlaneIn([process.env.KUBEBUILDER_ASSETS, ...PATH]) ?? installControlPlane(),
      'etcd, kube-apiserver and kubectl are missing: put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba.',
    ),
  );
  project.provide(
    'chromium',
    required(
      process.env.CHROMIUM_BIN ??
        ['chromium', 'chromium-browser', 'google-chrome'].map((name) => find(name, PATH)).find(Boolean),
      'Chromium is missing: install it (apt-get install chromium), or set CHROMIUM_BIN.',
    ),
  );
}

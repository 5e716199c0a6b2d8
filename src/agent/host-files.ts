// These file systems are the kernel's memory, so reading them in step is quicker than through the thread pool.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CpuLayout } from './kubelet.js';

/** Version 2 has one hierarchy. Version 1 has one for each controller, and the kubelet uses all of these. */
const HIERARCHIES = ['.', 'cpu', 'cpu,cpuacct', 'memory', 'pids'];
/** Under systemd, a custom `cgroupRoot` prefixes every name. */
const KUBEPODS = /^(.+-)?kubepods(\.slice)?$/;
const QOS_CLASS = /(^|-)(burstable|besteffort)(\.slice)?$/;
const POD = /(?:^|kubepods-(?:burstable-|besteffort-)?)pod([\w-]+)(?:\.slice)?$/;
/** The levels that a custom `cgroupRoot` may add. */
const MAX_ROOT_DEPTH = 2;

/** The UIDs of the pods that have a cgroup. Null when that cannot be told, which is not the same as none. */
export function readPodCgroups(root: string): Set<string> | null {
  try {
    const present = foldersIn(root);
    let level = HIERARCHIES.filter((name) => name === '.' || present.includes(name)).map((name) => join(root, name));
    for (let depth = 0; depth <= MAX_ROOT_DEPTH; depth++) {
      const children = level.flatMap((parent) => foldersIn(parent).map((name) => ({ name, path: join(parent, name) })));
      const found = children.filter(({ name }) => KUBEPODS.test(name));
      if (found.length > 0) return new Set(found.flatMap(({ path }) => podsIn(path)));
      level = children.map(({ path }) => path);
    }
    return null;
  } catch {
    return null;
  }
}

function podsIn(folder: string): string[] {
  return foldersIn(folder).flatMap((name) =>
    QOS_CLASS.test(name) ? podsIn(join(folder, name)) : (POD.exec(name)?.[1]?.replaceAll('_', '-') ?? []),
  );
}

/** A cgroup can go while the tree is walked. Any other failure must not read as an empty folder. */
function foldersIn(path: string): string[] {
  try {
    return readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}

/** Empty where the kernel does not say. */
export function readCpuLayout(folder = '/sys/devices/system/node'): CpuLayout {
  const layout = new Map<number, number>();
  try {
    for (const name of foldersIn(folder).filter((entry) => /^node\d+$/.test(entry))) {
      const ranges = readFileSync(join(folder, name, 'cpulist'), 'utf8').matchAll(/(\d+)(?:-(\d+))?/g);
      for (const [, first, last = first] of ranges)
        for (let cpu = Number(first); cpu <= Number(last); cpu++) layout.set(cpu, Number(name.slice('node'.length)));
    }
    return layout;
  } catch {
    return new Map();
  }
}

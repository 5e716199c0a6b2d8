// For the `find-*.ts` files: Debian's packages are unpacked and not installed, so no service or system file appears.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './programs.js';

/** If the machine's package lists will not do, fresh ones are fetched beside them, and none of apt's hooks is run. */
function download(folder: string, choices: string[][]) {
  const apt = (...args: string[]) => spawnSync('apt-get', ['-qq', ...args], { cwd: folder }).status === 0;
  const downloadWith = (...options: string[]) => choices.some((packages) => apt(...options, 'download', ...packages));
  if (downloadWith('-o', 'Dir::Cache::pkgcache=', '-o', 'Dir::Cache::srcpkgcache=')) return true;
  const state = join(folder, 'apt');
  const config = join(state, 'apt.conf');
  mkdirSync(join(state, 'lists/partial'), { recursive: true });
  const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'].map((hook) => `#clear APT::Update::${hook};\n`);
  writeFileSync(config, `${hooks.join('')}Dir::State::Lists "${state}/lists";\nDir::Cache "${state}";\n`);
  const downloaded = apt('-c', config, 'update') && downloadWith('-c', config);
  rmSync(state, { recursive: true });
  return downloaded;
}

/**
 * Unpacks the first of the lists of packages that can be downloaded whole into the cache's folder `name`, once. Gives that
 * folder, or undefined when none can be. The folder appears only after `finish` has added to it.
 */
export function unpackFromDebian(name: string, choices: string[][], finish?: (folder: string) => void) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  console.warn(`Unpacking Debian's ${choices[0].join(', ')} into ${folder}`);
  mkdirSync(CACHE, { recursive: true });
  const staging = mkdtempSync(`${folder}-`);
  try {
    if (!download(staging, choices)) return undefined;
    for (const archive of readdirSync(staging).map((file) => join(staging, file))) {
      execFileSync('dpkg-deb', ['-x', archive, staging]);
      rmSync(archive);
    }
    finish?.(staging);
    chmodSync(staging, 0o755);
    if (!existsSync(folder)) renameSync(staging, folder);
    return folder;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

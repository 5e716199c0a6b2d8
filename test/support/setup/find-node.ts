// Runs once, before all tests: unpacks what a real node needs, on a machine that can run one.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { unpackFromDebian } from './debian.js';
import { find, PATH, required } from './programs.js';

const PACKAGES = ['containerd', 'runc', 'containernetworking-plugins', 'busybox-static'];
const IMAGE = 'example.invalid/busybox:1';

declare module 'vitest' {
  interface ProvidedContext {
    nodeTools: { folder: string; image: string } | null;
  }
}

const succeeds = (command: string, args: string[]) => spawnSync(command, args).status === 0;

/** One busybox layer is both the sandbox and the workload. Its default command waits for SIGTERM. */
function buildImage(tools: string) {
  const [image, busybox] = [join(tools, 'image'), find('busybox', [join(tools, 'bin'), join(tools, 'usr/bin')])];
  mkdirSync(join(image, 'root/bin'), { recursive: true });
  copyFileSync(busybox, join(image, 'root/bin/busybox'));
  for (const applet of ['sh', 'sleep', 'true']) symlinkSync('busybox', join(image, 'root/bin', applet));
  execFileSync('tar', ['-C', 'root', '-cf', 'layer.tar', '.'], { cwd: image });
  const digest = createHash('sha256').update(readFileSync(join(image, 'layer.tar')));
  const config = {
    architecture: execFileSync('dpkg', ['--print-architecture']).toString().trim(),
    os: 'linux',
    config: { Env: ['PATH=/bin'], Cmd: ['sh', '-c', "trap 'exit 0' TERM; sleep 2147483647 & wait"] },
    rootfs: { type: 'layers', diff_ids: [`sha256:${digest.digest('hex')}`] },
  };
  const manifest = [{ Config: 'config.json', RepoTags: [IMAGE], Layers: ['layer.tar'] }];
  writeFileSync(join(image, 'config.json'), JSON.stringify(config));
  writeFileSync(join(image, 'manifest.json'), JSON.stringify(manifest));
  execFileSync('tar', ['-cf', '../image.tar', 'manifest.json', 'config.json', 'layer.tar'], { cwd: image });
  rmSync(image, { recursive: true });
}

export default function findNode(project: TestProject) {
  const able =
    process.getuid?.() === 0 &&
    find('apt-get', PATH) &&
    succeeds('unshare', [
      '--mount',
      'unshare',
      '--user',
      '--map-root-user',
      '--pid',
      '--net',
      '--fork',
      '--mount-proc',
      'true',
    ]);
  if (!able)
    console.warn('Skipping the suite on a real kubelet. It needs Debian, root, and the right to make namespaces.');
  const folder =
    able &&
    required(unpackFromDebian('node-tools', [PACKAGES], buildImage), `apt-get cannot download ${PACKAGES.join(', ')}.`);
  project.provide('nodeTools', folder ? { folder, image: IMAGE } : null);
}

// Runs once, before all tests: finds or unpacks promtool and Alertmanager. conda-forge's Prometheus has neither.
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { unpackFromDebian } from './debian.js';
import { find, PATH, required } from './programs.js';

declare module 'vitest' {
  interface ProvidedContext {
    promtool: string | null;
    alertmanager: string | null;
  }
}

function unpacked(program: string, packages: string[]) {
  const folder = unpackFromDebian(
    program,
    packages.map((name) => [name]),
  );
  return find(program, [folder && join(folder, 'usr/bin')]);
}

export default function findAlertingTools(project: TestProject) {
  const remedy = (name: string) => `${name} is missing: put it on PATH, or run where apt-get can download it.`;
  // Debian 12 has promtool in the server's package, and later releases have it in its own.
  const promtool = find('promtool', PATH) ?? unpacked('promtool', ['promtool', 'prometheus']);
  const alertmanager =
    find('alertmanager', PATH) ??
    find('prometheus-alertmanager', PATH) ??
    unpacked('prometheus-alertmanager', ['prometheus-alertmanager']);
  project.provide('promtool', required(promtool, remedy('promtool')));
  project.provide('alertmanager', required(alertmanager, remedy('alertmanager')));
}

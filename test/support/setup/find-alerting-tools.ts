// Runs once, before all tests: finds or unpacks promtool and Alertmanager. conda-forge's Prometheus has neither.
import { readFileSync, writeFileSync } from 'node:fs';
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

const programIn = (folder: string | undefined, name: string) => find(name, [folder && join(folder, 'usr/bin')]);

/**
 * Debian's Alertmanager reads its templates from where they would be installed, and has no flag for that. The unpacked copy
 * is given a path of the same length that leads to them from its own folder, in which it has to be started.
 */
function relocate(folder: string) {
  const [installed, relative] = ['/usr/share/prometheus/alertmanager', './../share/prometheus/alertmanager'];
  const program = programIn(folder, 'prometheus-alertmanager');
  writeFileSync(program, readFileSync(program, 'latin1').replaceAll(installed, relative), 'latin1');
}

export default function findAlertingTools(project: TestProject) {
  const remedy = (name: string) => `${name} is missing: put it on PATH, or run where apt-get can download it.`;
  // Debian 12 has promtool in the server's package, and later releases have it in its own.
  const promtool =
    find('promtool', PATH) ?? programIn(unpackFromDebian('promtool', [['promtool'], ['prometheus']]), 'promtool');
  const alertmanager =
    find('alertmanager', PATH) ??
    find('prometheus-alertmanager', PATH) ??
    programIn(unpackFromDebian('alertmanager', [['prometheus-alertmanager']], relocate), 'prometheus-alertmanager');
  project.provide('promtool', required(promtool, remedy('promtool')));
  project.provide('alertmanager', required(alertmanager, remedy('alertmanager')));
}

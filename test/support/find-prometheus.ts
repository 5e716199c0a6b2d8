// Runs once, before all tests: finds or installs Prometheus.
import type { TestProject } from 'vitest/node';
import { find, installFromCondaForge, PATH, required } from './programs.js';

const PACKAGES = ['prometheus=2.34.0'];

declare module 'vitest' {
  interface ProvidedContext {
    prometheus: { server: string; promtool: string } | null;
  }
}

function prometheusIn(folders: (string | undefined)[]) {
  const [server, promtool] = ['prometheus', 'promtool'].map((name) => find(name, folders));
  return server && promtool ? { server, promtool } : null;
}

export default function findPrometheus(project: TestProject) {
  project.provide(
    'prometheus',
    required(
      prometheusIn(PATH) ?? prometheusIn([installFromCondaForge(PACKAGES)]),
      'prometheus and promtool are missing: put them on PATH (apt-get install prometheus), or install micromamba.',
    ),
  );
}

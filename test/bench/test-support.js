// The tests' support code, for a benchmark. It is TypeScript, and expects a test runner.
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

const RUNNER = `export const inject = (name) => globalThis.benchPrograms[name];
export const onTestFinished = () => { throw new Error('A benchmark is no test.'); };`;

const withoutRunner = {
  name: 'without-runner',
  enforce: 'pre',
  transform: (code) => code.replaceAll("from 'vitest'", "from 'virtual:runner'"),
  resolveId: (id) => (id === 'virtual:runner' ? '\0runner' : null),
  load: (id) => (id === '\0runner' ? RUNNER : null),
};

export async function support(path) {
  const file = fileURLToPath(new URL(`../support/${path}`, import.meta.url));
  return (await runnerImport(file, { plugins: [withoutRunner], logLevel: 'error' })).module;
}

globalThis.benchPrograms = {};

/** Runs a setup file that finds programs, and ends the process if `name` is not among them. The file has said why. */
export async function requireProgram(setup, name) {
  (await support(setup)).default({ provide: (key, it) => (globalThis.benchPrograms[key] = it) });
  if (!globalThis.benchPrograms[name]) process.exit(1);
}

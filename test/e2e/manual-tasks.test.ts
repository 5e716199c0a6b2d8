// The commands of the manual's everyday tasks, as a shell runs them, against the demo.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../support/cli.js';
import { scratchFolder, startProcess } from '../support/servers/processes.js';

const TASKS = readFileSync(join(ROOT, 'docs/tasks.md'), 'utf8')
  .split(/^### /m)
  .flatMap((task) => [...task.matchAll(/```sh\n(.*?)```/gs)].map(([, script]) => [task.split('\n')[0], script, task]));

/** Each command reads the demo. A drain is agreed to, and `why` has to find that its job waits. */
const PRELUDE = `
  set -e
  gpugraph() {
    case $1 in
      drain) "$NODE" "$MAIN" "$@" --demo --yes ;;
      why) "$NODE" "$MAIN" "$@" --demo && return 1 || test $? = 3 ;;
      *) "$NODE" "$MAIN" "$@" --demo ;;
    esac
  }
`;

const JOB = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'train' },
  spec: { template: { spec: { containers: [{ name: 'main', resources: { limits: { 'nvidia.com/gpu': 2 } } }] } } },
};

it.each(TASKS)('%s', { timeout: 120_000 }, async (_question, script, task) => {
  const folder = scratchFolder();
  folder.write('job.yaml', JOB);
  const [NODE, MAIN] = [process.execPath, join(ROOT, 'dist/cli/main.js')];
  const shell = startProcess('/bin/sh', ['-c', PRELUDE + script], {
    cwd: folder.path,
    env: { PATH: process.env.PATH, HOME: folder.path, NODE, MAIN },
  });
  onTestFinished(async () => void (await shell.stop('SIGKILL')));
  const { code, stdout, stderr } = await shell.exited;

  expect(code, stderr).toBe(0);
  // A name that the demo lacks gives an empty answer, and no failure.
  expect(stderr).not.toMatch(/There is no|: No \w+/);
  expect(stdout).not.toMatch(/"data": {\s+"\w+": null/);
  if (!script.includes('--output')) expect(stdout).not.toBe('');
  for (const [, quoted] of task.matchAll(/^> (.*)/gm)) expect(stdout).toContain(quoted);
});

import { expect, it } from 'vitest';
import { completionLines } from '../../src/cli/completion/candidates.js';
import { createProgram } from '../../src/cli/program.js';
import { fromKubectlWords } from '../../src/cli/usage/kubectl-words.js';
import { installedEnv } from '../support/cli.js';
import { scratchFolder, startProcess } from '../support/servers/processes.js';
import { find, PATH } from '../support/setup/programs.js';

const complete = async (line: string, asPlugin = false) =>
  (await completionLines(createProgram(), line.split(' '), asPlugin)).map((it) => it.split('\t')[0]).join(' ');

it.each([
  ['', 'top'],
  ['-A pods', 'top -A pods'],
  ['get po x', 'top po x'],
  ['-n why why train', 'why -n why train'],
  ['--context nodes', 'top --context nodes'],
  ['pods why', 'top pods why'],
  ['--snapshot a b', 'top --snapshot a b'],
  ['--help', '--help'],
  ['help pods', 'help top'],
  ['racks', 'racks'],
])('kubectl gpu %s is read as %s', (line, expected) => {
  expect(fromKubectlWords(createProgram(), line.split(' ').filter(Boolean)).join(' ')).toBe(expected);
});

it.each([
  ['s', 'serve snapshot schema :4'],
  ['top -n vision p', 'pods :4'],
  ['top pods ', ':4'],
  ['top -o ', 'table json csv wide :4'],
  ['top --state=w', 'waiting :4'],
  ['report --by t', 'team :4'],
  ['fit -f ', ':0'],
  ['completion z', 'zsh :4'],
  ['nonsense ', ':4'],
])('"gpugraph %s" is completed with %s', async (line, expected) => {
  expect(await complete(line)).toBe(expected);
});

it.each([
  ['d', 'devices drain :4'],
  ['-n vision w', 'why :4'],
  ['get d', 'devices :4'],
  ['pods --ph', '--phase :4'],
  ['why -o ', 'text json :4'],
])('"kubectl gpu %s" is completed with %s', async (line, expected) => {
  expect(await complete(line, true)).toBe(expected);
});

it('offers every flag of every command', async () => {
  for (const command of createProgram().commands)
    expect(await complete(`${command.name()} --`)).toBe(
      [...command.options.map((it) => it.long), '--help :4'].join(' '),
    );
});

const CONTEXTS = ['arn:aws:eks:west', 'arn:two words'].map((name) => ({ name, context: { cluster: 'a' } }));
const shellEnv = () => ({ ...installedEnv(), KUBECONFIG: scratchFolder().write('config', { contexts: CONTEXTS }) });

it('completes in bash', async () => {
  const script = `source <(gpugraph completion bash)
    for COMP_LINE in "$@"; do
      COMP_POINT=\${#COMP_LINE}
      $(complete -p gpugraph | cut -d' ' -f3) gpugraph
      echo "\${COMPREPLY[*]}"
    done`;
  const lines = ['gpugraph wh', 'gpugraph top --by ', 'gpugraph top --output=w', 'gpugraph top --context arn:'];
  expect(await startProcess('bash', ['-c', script, 'bash', ...lines], { env: shellEnv() }).exited).toEqual({
    code: 0,
    stdout: 'why\nfamily team\nwide\naws:eks:west\n',
    stderr: '',
  });
});

it.runIf(find('fish', PATH))('completes in fish', async () => {
  const script =
    'gpugraph completion fish | source; complete -C "gpugraph top --by "; complete -C "gpugraph top --output=w"';
  const { stdout } = await startProcess('fish', ['--no-config', '-c', script], { env: shellEnv() }).exited;
  expect(stdout).toBe('family\nteam\n--output=wide\n');
});

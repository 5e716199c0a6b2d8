// What can come next on a command line, read off the tree of commands.
import { homedir } from 'node:os';
import type { Argument, Command, Option } from 'commander';
import { fromKubectlWords } from '../usage/kubectl-words.js';
import { SUBJECTS } from '../usage/subjects.js';

type Candidate = readonly [word: string, description?: string];

/** The last line of an answer, in kubectl's protocol: whether the shell should offer files. */
const [FILES, NO_FILES] = [':0', ':4'];

/** A line for each candidate for the last of `words`, with a tab before its description. After `--flag=`, only the values. */
export async function completionLines(
  program: Command,
  words: readonly string[],
  asPlugin: boolean,
): Promise<string[]> {
  const [, flag, typed = ''] = /^(?:(--[^=]+)=)?(.*)$/s.exec(words.at(-1) ?? '') ?? [];
  const before = [...words.slice(0, -1), ...(flag === undefined ? [] : [flag])];
  const candidates = await candidatesAfter(program, before, typed.startsWith('-'), asPlugin);
  if (candidates === 'files') return [FILES];
  const matching = candidates.filter(([word]) => word.startsWith(typed));
  return [...matching.map((candidate) => candidate.join('\t')), NO_FILES];
}

async function candidatesAfter(
  program: Command,
  before: readonly string[],
  wantsFlag: boolean,
  asPlugin: boolean,
): Promise<Candidate[] | 'files'> {
  const help = program.createHelp();
  const [name, ...rest] = asPlugin ? fromKubectlWords(program, before) : before;
  const command = program.commands.find((candidate) => candidate.name() === name) ?? program;
  const valueOption = (word: string | undefined): Option | undefined =>
    command.options.find(({ short, long, required }) => required && word !== undefined && [short, long].includes(word));

  const option = valueOption(rest.at(-1));
  if (option?.long === '--context') return contextNames(rest);
  if (option) return /<(file|path)>/.test(option.flags) ? 'files' : choicesOf(option);
  if (wantsFlag) return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);

  const commands = help.visibleCommands(program).map((it): Candidate => [it.name(), it.description()]);
  if (command === program) return name === undefined || (name === 'help' && rest.length === 0) ? commands : [];
  const operands = rest.filter((word, at) => !word.startsWith('-') && !valueOption(rest[at - 1]));
  // No word has chosen `top`, so any command can still come.
  if (rest.length === before.length && operands.length === 0) return [...SUBJECTS.map(bare), ...commands];
  const argument = command.registeredArguments[operands.length];
  return argument ? choicesOf(argument) : [];
}

const bare = (word: string): Candidate => [word];

function choicesOf({ argChoices, parseArg }: Option | Argument): Candidate[] {
  return (argChoices ?? (parseArg as { choices?: readonly string[] } | undefined)?.choices ?? []).map(bare);
}

async function contextNames(words: readonly string[]): Promise<Candidate[]> {
  const { findKubeconfig } = await import('../../kube/kubeconfig.js');
  const parts = words.flatMap((word) => word.split(/(?<=^--kubeconfig)=/));
  const path = parts.find((_, at) => parts[at - 1] === '--kubeconfig')?.replace(/^~(?=\/)/, homedir());
  const kubeconfig = await findKubeconfig({ path, env: process.env, homeDirectory: homedir() }).catch(() => null);
  // A shell puts a candidate on the command line, and not every one quotes it.
  return (kubeconfig?.contextNames() ?? []).filter((name) => /^\w[\w@:/.+-]*$/.test(name)).map(bare);
}

import { InvalidArgumentError, type Command } from 'commander';
import type { Invocation } from '../../app/config.js';
import { COMMAND } from '../command-name.js';
import { CONTEXT_FLAGS, URL_FLAG, type Flag } from '../flags.js';
import type { ExitCode } from '../terminal.js';

type Action = (invocation: Invocation) => Promise<ExitCode>;

/** Adds the flags that are configuration, and the action, whose result is the exit code. */
export function addAction(command: Command, flags: readonly Flag[], run: Action): void {
  for (const { name, value, repeatable, help } of flags) {
    const syntax = value === undefined ? `--${name}` : `--${name} <${value}>`;
    if (repeatable) command.option(syntax, `${help}; repeatable`, repeated(String));
    else command.option(syntax, help);
  }
  // This is no configuration, so that no variable or file can give a cluster's token away.
  if (flags.includes(URL_FLAG))
    command.option('--kubeconfig-token', "send --url the token of the kubeconfig's context");
  command.option('--config <file>', 'a YAML configuration file, which flags and GPUGRAPH_* variables override');
  command.action(async () => {
    const options = command.opts();
    // A context then chooses the token, and is no second source beside the URL.
    const configuring = options.kubeconfigToken ? flags.filter((flag) => !CONTEXT_FLAGS.includes(flag)) : flags;
    process.exitCode = await run({ flags: configuring, options, env: process.env });
  });
}

/** Gathers the values of a flag that is given several times. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  ${COMMAND} ${command}`).join('\n')}`;
}

/** For a flag that can be repeated, or given names with commas between them. */
export function listOf(noun: string): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const names = text.split(',').map((name) => name.trim());
    if (names.includes('')) throw new InvalidArgumentError(`A ${noun} needs a name.`);
    return [...earlier, ...names];
  };
}

/** Tells the shell's completion what a parser of our own takes. */
export function withChoices<Parser extends object>(parse: Parser, choices: readonly string[]): Parser {
  return Object.assign(parse, { choices });
}

/** For a list of an enum's values, in any letter case. Each of `groups` stands for several. */
export function choiceOf(
  noun: string,
  values: string[],
  groups: Record<string, string[]> = {},
): ReturnType<typeof listOf> {
  const meanings = new Map(Object.entries({ ...groups, ALL: values }));
  const choices = [...values, ...Object.keys(groups)].map((name) => name.toLowerCase());
  const parse: ReturnType<typeof listOf> = (text, earlier) => {
    const chosen = listOf(noun)(text.toUpperCase(), earlier).flatMap((name) => meanings.get(name) ?? name);
    if (!chosen.every((name) => values.includes(name)))
      throw new InvalidArgumentError(`It must be ${choices.join(', ')} or all.`);
    return chosen;
  };
  return withChoices(parse, [...choices, 'all']);
}

import { InvalidArgumentError, type Command } from 'commander';
import type { Invocation } from '../../app/config.js';
import type { Flag } from '../flags.js';
import type { ExitCode } from '../terminal.js';

type Action = (invocation: Invocation) => Promise<ExitCode>;

/** Adds the flags that are configuration, and the action, whose result is the exit code. */
export function addAction(command: Command, flags: readonly Flag[], run: Action): void {
  for (const { name, value, repeatable, help } of flags) {
    const syntax = value === undefined ? `--${name}` : `--${name} <${value}>`;
    if (repeatable) command.option(syntax, `${help}; repeatable`, repeated(String));
    else command.option(syntax, help);
  }
  command.option('--config <file>', 'a YAML configuration file, which flags and GPUGRAPH_* variables override');
  command.action(async () => {
    process.exitCode = await run({ flags, options: command.opts(), env: process.env });
  });
}

/** Gathers the values of a flag that is given several times. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  gpugraph ${command}`).join('\n')}`;
}

/** For a flag that can be repeated, or given names with commas between them. */
export function listOf(noun: string): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const names = text.split(',').map((name) => name.trim());
    if (names.includes('')) throw new InvalidArgumentError(`A ${noun} needs a name.`);
    return [...earlier, ...names];
  };
}

/** For a list of an enum's values, in any letter case. Each of `groups` stands for several. */
export function choiceOf(
  noun: string,
  values: string[],
  groups: Record<string, string[]> = {},
): ReturnType<typeof listOf> {
  const meanings = new Map(Object.entries({ ...groups, ALL: values }));
  return (text, earlier) => {
    const chosen = listOf(noun)(text.toUpperCase(), earlier).flatMap((name) => meanings.get(name) ?? name);
    if (!chosen.every((name) => values.includes(name)))
      throw new InvalidArgumentError(
        `It must be ${[...values, ...Object.keys(groups)].join(', ').toLowerCase()} or all.`,
      );
    return chosen;
  };
}

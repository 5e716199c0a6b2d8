import { GraphQLScalarType, Kind, type GraphQLScalarTypeConfig } from 'graphql';
import type { Revision } from '../store/change-log.js';
import { InputError, quote } from '../base/errors.js';
import { instantIn } from '../base/instant.js';
import { parseSelector, type Selector } from '../kube/selector.js';
import { codedError } from './errors.js';

/** Parsing for a scalar that is written as a string. `parse` throws an `InputError` to refuse one. */
function fromString<T>(
  name: string,
  parse: (text: string) => T,
): Pick<GraphQLScalarTypeConfig<T, string>, 'name' | 'parseValue' | 'parseLiteral'> {
  const parseValue = (value: unknown): T => {
    try {
      if (typeof value !== 'string') throw new InputError(`A ${name} is written as a string.`);
      return parse(value);
    } catch (error) {
      throw error instanceof InputError ? codedError('BAD_USER_INPUT', error.message) : error;
    }
  };
  return { name, parseValue, parseLiteral: (node) => parseValue(node.kind === Kind.STRING ? node.value : null) };
}

/** Whole seconds are written without a fraction, as Kubernetes writes them. */
export const DateTime = new GraphQLScalarType<number, string>({
  ...fromString('DateTime', parseInstant),
  serialize: (instant) => new Date(instant as number).toISOString().replace('.000Z', 'Z'),
});

export const LabelSelector = new GraphQLScalarType<Selector, string>(fromString('LabelSelector', parseSelector));

export const WatchRevision = new GraphQLScalarType<Revision, string>({
  ...fromString('WatchRevision', parseRevision),
  serialize: (revision) => `${(revision as Revision).epoch}.${(revision as Revision).sequence}`,
});

function parseInstant(text: string): number {
  const instant = instantIn(text);
  if (instant !== null) return instant;
  throw new InputError(
    `${quote(text)} is not an instant since 1970. Write a date such as 2026-03-01, which is midnight UTC, or a time with its zone, such as 2026-03-01T09:30:00+01:00.`,
  );
}

function parseRevision(text: string): Revision {
  const [, epoch, sequence] = /^(\w{1,32})\.(\d{1,15})$/.exec(text) ?? [];
  if (epoch === undefined) throw new InputError(`${quote(text)} is not a revision. Take one from a query or an event.`);
  return { epoch, sequence: Number(sequence) };
}

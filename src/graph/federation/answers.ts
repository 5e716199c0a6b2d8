import {
  getNullableType,
  getOperationAST,
  GraphQLError,
  isAbstractType,
  isLeafType,
  isListType,
  isObjectType,
  Kind,
} from 'graphql';
import type {
  DocumentNode,
  ExecutionResult,
  FieldNode,
  GraphQLObjectType,
  GraphQLOutputType,
  GraphQLSchema,
  SelectionSetNode,
} from 'graphql';
import { quote } from '../../kube/errors.js';
import { isRecord } from '../../kube/objects.js';
import { RemoteFailure } from './remote.js';

export interface Question {
  readonly schema: GraphQLSchema;
  readonly document: DocumentNode;
  readonly variables: Readonly<Record<string, unknown>> | undefined;
}

type Fields = Record<string, unknown>;

/** The uses of one response key. `conditional` when `@skip` or `@include` may leave it out. */
interface Selected {
  readonly nodes: [FieldNode, ...FieldNode[]];
  conditional: boolean;
}

interface Expected {
  readonly key: string;
  readonly conditional: boolean;
  /** Null for `__typename`. */
  readonly declared: GraphQLOutputType | null;
  readonly inner: readonly SelectionSetNode[];
  /** The representations, for `_entities`. */
  readonly keys: readonly Fields[] | undefined;
}

const MAX_ERRORS = 1_000;
const MAX_MESSAGE_LENGTH = 1_000;

const unusable = (detail: string): RemoteFailure => new RemoteFailure('sent an unusable answer', detail);

/**
 * What a subgraph sent, cut down to what it was asked, or a `RemoteFailure` if it is no answer to that. The planner would
 * turn a missing or mistyped value into a null without a word, and would merge a stray field over one of ours.
 */
export function checkedAnswer(answer: unknown, question: Question): ExecutionResult {
  const { data, errors } = isRecord(answer) ? answer : ({} as Fields);
  const operation = getOperationAST(question.document);
  const root = operation && question.schema.getRootType(operation.operation);
  if (!root) throw new Error('The planner sent an operation that the subgraph cannot have.');
  const checker = new AnswerChecker(question);

  const reported = Array.isArray(errors)
    ? errors.slice(0, MAX_ERRORS).map((error: unknown) => (isRecord(error) ? error : {}))
    : [];
  const rootKeys = checker.select(root, [operation.selectionSet]);
  // An error that belongs to no field is about the request or the server, and may quote either.
  const general = reported.find(({ path }) => !Array.isArray(path) || !rootKeys.has(path[0] as string));
  if (general) throw unusable(quote(general.message, 300));
  if (!isRecord(data) && reported.length === 0) throw unusable('it has no data');
  return {
    data: isRecord(data) ? checker.object(data, root, [operation.selectionSet]) : null,
    ...(reported.length > 0 && { errors: reported.map(fieldError) }),
  };
}

/** The representations that an `_entities` field is given, and the variable that holds them. */
export function representationsOf(
  { name, arguments: args }: FieldNode,
  { variables }: Pick<Question, 'variables'>,
): { variable: string; list: Fields[] } | null {
  const argument = name.value === '_entities' ? args?.[0]?.value : undefined;
  return argument?.kind === Kind.VARIABLE
    ? { variable: argument.name.value, list: variables?.[argument.name.value] as Fields[] }
    : null;
}

class AnswerChecker {
  /** Every item of a list has the same selections, which are worked out once. */
  private readonly known = new Map<readonly SelectionSetNode[], Map<GraphQLObjectType, Expected[]>>();

  constructor(private readonly question: Question) {}

  object(value: Fields, type: GraphQLObjectType, sets: readonly SelectionSetNode[]): Fields {
    const entries: [string, unknown][] = [];
    for (const { key, conditional, declared, inner, keys } of this.expected(type, sets)) {
      if (!declared) entries.push([key, type.name]);
      else if (Object.hasOwn(value, key))
        entries.push([key, this.value(key, keys ? withKeys(value[key], keys) : value[key], declared, inner)]);
      else if (!conditional) throw unusable(`it lacks ${key}`);
    }
    return Object.fromEntries(entries);
  }

  private expected(type: GraphQLObjectType, sets: readonly SelectionSetNode[]): Expected[] {
    const byType = this.known.get(sets) ?? new Map<GraphQLObjectType, Expected[]>();
    let fields = byType.get(type);
    if (fields) return fields;
    fields = [...this.select(type, sets)].map(([key, { nodes, conditional }]) => {
      const name = nodes[0].name.value;
      const declared = name === '__typename' ? null : type.getFields()[name]?.type;
      if (declared === undefined)
        throw new Error(`The subgraph was asked for ${type.name}.${name}, which it does not have.`);
      const inner = nodes.flatMap(({ selectionSet }) => selectionSet ?? []);
      return { key, conditional, declared, inner, keys: representationsOf(nodes[0], this.question)?.list };
    });
    this.known.set(sets, byType.set(type, fields));
    return fields;
  }

  select(
    type: GraphQLObjectType,
    sets: readonly SelectionSetNode[],
    conditional = false,
    found = new Map<string, Selected>(),
  ): Map<string, Selected> {
    const { schema, document } = this.question;
    for (const selection of sets.flatMap(({ selections }) => selections)) {
      const optional = conditional || Boolean(selection.directives?.length);
      if (selection.kind === Kind.FIELD) {
        const key = (selection.alias ?? selection.name).value;
        const earlier = found.get(key);
        found.set(key, {
          nodes: [selection, ...(earlier?.nodes ?? [])],
          conditional: optional && (earlier?.conditional ?? true),
        });
        continue;
      }
      const fragment =
        selection.kind === Kind.INLINE_FRAGMENT
          ? selection
          : document.definitions
              .filter((it) => it.kind === Kind.FRAGMENT_DEFINITION)
              .find(({ name }) => name.value === selection.name.value);
      const condition = schema.getType(fragment?.typeCondition?.name.value ?? type.name);
      const applies = condition === type || (isAbstractType(condition) && schema.isSubType(condition, type));
      if (fragment && applies) this.select(type, [fragment.selectionSet], optional, found);
    }
    return found;
  }

  private value(key: string, value: unknown, declared: GraphQLOutputType, sets: readonly SelectionSetNode[]): unknown {
    const type = getNullableType(declared);
    if (value === null) return null;
    if (isListType(type)) {
      if (Array.isArray(value)) return value.map((item) => this.value(key, item, type.ofType, sets));
    } else if (isLeafType(type)) {
      if (accepts(() => type.parseValue(value))) return value;
    } else if (isRecord(value)) {
      const actual = isAbstractType(type) ? this.question.schema.getType(String(value.__typename)) : type;
      if (isObjectType(actual)) return this.object(value, actual, sets);
    }
    throw unusable(`its ${key} is of the wrong type`);
  }
}

/** Entities are matched to their keys by position, so a list that is short or shuffled would give pods each other's fields. */
function withKeys(entities: unknown, keys: readonly Fields[]): unknown[] {
  const differs = (entity: unknown, i: number): boolean =>
    isRecord(entity) &&
    ['id', 'uid'].some(
      (key) => typeof entity[key] === 'string' && typeof keys[i]?.[key] === 'string' && entity[key] !== keys[i][key],
    );
  if (!Array.isArray(entities) || entities.length !== keys.length || entities.some(differs))
    throw unusable('its entities do not match their keys');
  return entities.map((entity: unknown, i) => (isRecord(entity) ? Object.assign({}, keys[i], entity) : entity));
}

function accepts(parse: () => unknown): boolean {
  try {
    parse();
    return true;
  } catch {
    return false;
  }
}

/** A resolver's own error is meant for callers, but other extensions, such as stack traces, are not. */
function fieldError({ message, path, extensions }: Fields): GraphQLError {
  const code = isRecord(extensions) && typeof extensions.code === 'string' ? extensions.code : 'INTERNAL_SERVER_ERROR';
  const steps = (path as unknown[]).filter((step) => typeof step === 'string' || typeof step === 'number');
  return new GraphQLError(String(message).slice(0, MAX_MESSAGE_LENGTH), { path: steps, extensions: { code } });
}

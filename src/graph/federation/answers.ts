import {
  getNamedType,
  getOperationAST,
  GraphQLError,
  isLeafType,
  Kind,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from 'graphql';
import type { DocumentNode, ExecutionResult, FieldNode, GraphQLLeafType, GraphQLSchema } from 'graphql';
import { quote } from '../../kube/errors.js';
import { isRecord } from '../../kube/objects.js';
import { RemoteFailure } from './remote.js';

export interface Question {
  readonly schema: GraphQLSchema;
  readonly document: DocumentNode;
  readonly variables: Readonly<Record<string, unknown>> | undefined;
}

/** By response key, the leaf types that it is used for, with null for a use that has a selection. */
type Asked = ReadonlyMap<string, ReadonlySet<GraphQLLeafType | null>>;

const MAX_ERRORS = 1_000;
const MAX_MESSAGE_LENGTH = 1_000;
/** Far deeper than any operation, and shallow enough to walk by recursion. */
const MAX_DEPTH = 200;

const unusable = (detail: string): RemoteFailure => new RemoteFailure('sent an unusable answer', detail);

/** Checks what a subgraph sent against what it was asked, and throws a `RemoteFailure` if it is no answer to that. */
export function checkedAnswer(answer: unknown, question: Question): ExecutionResult {
  const { data, errors } = isRecord(answer) ? answer : ({} as Record<string, unknown>);
  const reported = Array.isArray(errors) ? errors.filter(isRecord).slice(0, MAX_ERRORS) : [];
  // An error with no path is about our request, and may quote it.
  const ofFields = reported.filter(({ path }) => Array.isArray(path)).map(fieldError);
  if (!isRecord(data)) {
    if (ofFields.length > 0) return { data: null, errors: ofFields };
    throw unusable(reported.length > 0 ? quote(reported[0]?.message, 300) : 'it has no data');
  }

  for (const field of getOperationAST(question.document)?.selectionSet.selections ?? []) {
    if (field.kind === Kind.FIELD) checkRootField(field, data[(field.alias ?? field.name).value], question);
  }
  return { data: asAsked(data, askedIn(question), 0), ...(ofFields.length > 0 && { errors: ofFields }) };
}

/** Entities are matched to their keys by position, so a list of the wrong length would give pods each other's fields. */
function checkRootField(field: FieldNode, value: unknown, { variables }: Question): void {
  if (value === undefined && !field.directives?.length) throw unusable(`it lacks ${field.name.value}`);
  if (field.name.value !== '_entities') return;
  const argument = field.arguments?.[0]?.value;
  const keys =
    argument?.kind === Kind.VARIABLE
      ? variables?.[argument.name.value]
      : argument?.kind === Kind.LIST && argument.values;
  if (!Array.isArray(value) || value.length !== (keys as unknown[]).length)
    throw unusable('its entities do not match their keys');
}

function askedIn({ schema, document }: Question): Asked {
  const asked = new Map<string, Set<GraphQLLeafType | null>>();
  const types = new TypeInfo(schema);
  const Field = ({ alias, name }: FieldNode): void => {
    const [key, type] = [(alias ?? name).value, getNamedType(types.getType())];
    asked.set(key, (asked.get(key) ?? new Set<GraphQLLeafType | null>()).add(isLeafType(type) ? type : null));
  };
  visit(document, visitWithTypeInfo(types, { Field }));
  return asked;
}

/**
 * The planner would turn a value of the wrong type into a null without a word. It also merges entities into our own
 * objects, where a field that nobody asked for could replace ours.
 */
function asAsked(object: Record<string, unknown>, asked: Asked, depth: number): Record<string, unknown> {
  const checked = (key: string, value: unknown, level: number): unknown => {
    const uses = [...(asked.get(key) ?? [])];
    if (value === null || uses.some((type) => type && accepts(type, value))) return value;
    if (level < MAX_DEPTH && Array.isArray(value)) return value.map((item) => checked(key, item, level + 1));
    if (level < MAX_DEPTH && isRecord(value) && uses.includes(null)) return asAsked(value, asked, level + 1);
    throw unusable(`its ${key} is of the wrong type`);
  };
  const entries = Object.entries(object).filter(([key]) => asked.has(key));
  return Object.fromEntries(entries.map(([key, value]) => [key, checked(key, value, depth)]));
}

function accepts(type: GraphQLLeafType, value: unknown): boolean {
  try {
    type.parseValue(value);
    return true;
  } catch {
    return false;
  }
}

/** A resolver's own error is meant for callers, but other extensions, such as stack traces, are not. */
function fieldError({ message, path, extensions }: Record<string, unknown>): GraphQLError {
  const code = isRecord(extensions) && typeof extensions.code === 'string' ? extensions.code : 'INTERNAL_SERVER_ERROR';
  const steps = (path as unknown[]).filter((step) => typeof step === 'string' || typeof step === 'number');
  return new GraphQLError(String(message).slice(0, MAX_MESSAGE_LENGTH), { path: steps, extensions: { code } });
}

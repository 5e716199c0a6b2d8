import { getOperationAST, GraphQLError, Kind, type ExecutionResult } from 'graphql';
import { representationsOf, type Question } from './answers.js';

/**
 * When a field named in `@requires` has failed, the planner sends its error on as if it were the value. Such an entity
 * is not asked about, and gets that error for an answer. A sound one stands in for it, which keeps every position.
 */
export async function sparingFailedInputs(
  { document, variables }: Omit<Question, 'schema'>,
  ask: (variables: Question['variables']) => Promise<ExecutionResult>,
): Promise<ExecutionResult> {
  const sound = { ...variables };
  const failures: { key: string; position: number; error: Error }[] = [];
  for (const field of getOperationAST(document)?.selectionSet.selections ?? []) {
    const representations = field.kind === Kind.FIELD && representationsOf(field, { variables });
    if (!representations) continue;
    const errors = representations.list.map(errorIn);
    const [standIn, firstError] = [representations.list[errors.indexOf(undefined)], errors[0]];
    if (!standIn && firstError) throw firstError;
    sound[representations.variable] = representations.list.map((representation, position) => {
      const error = errors[position];
      if (error) failures.push({ key: (field.alias ?? field.name).value, position, error });
      return error ? standIn : representation;
    });
  }

  const { data, errors = [] } = await ask(sound);
  const isStandIns = ({ path }: GraphQLError): boolean =>
    failures.some(({ key, position }) => path?.[0] === key && path[1] === position);
  const passedOn = failures.map(({ key, position, error }) => {
    (data?.[key] as unknown[] | undefined)?.splice(position, 1, null);
    return new GraphQLError(error.message, { path: [key, position], originalError: error });
  });
  const all = [...errors.filter((error) => !isStandIns(error)), ...passedOn];
  return { data, ...(all.length > 0 && { errors: all }) };
}

function errorIn(value: unknown): Error | undefined {
  if (value instanceof Error) return value;
  return typeof value === 'object' && value !== null ? Object.values(value).map(errorIn).find(Boolean) : undefined;
}

import { Kind, parse, type OperationDefinitionNode } from 'graphql';

interface ObjectSchema {
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, object>>;
  readonly definitions?: Readonly<Record<string, ObjectSchema>>;
}

/**
 * The editor takes every non-null variable and input field as required, and so underlines valid variables. One that has a
 * default is not. Nor is one that only some of the document's operations need.
 */
export function withDefaultsOptional<Schema extends object>(schema: Schema, document: string): Schema {
  const { required = [], definitions = {} } = schema as ObjectSchema;
  const operations = parse(document).definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION);
  const inputs = Object.entries(definitions).map(([name, input]): [string, ObjectSchema] => [
    name,
    { ...input, required: input.required?.filter((field) => !('default' in (input.properties?.[field] ?? {}))) },
  ]);
  return {
    ...schema,
    required: required.filter((name) => operations.every((operation) => needs(operation, name))),
    definitions: Object.fromEntries(inputs),
  };
}

function needs({ variableDefinitions = [] }: OperationDefinitionNode, name: string): boolean {
  return variableDefinitions.some(
    ({ variable, type, defaultValue }) =>
      variable.name.value === name && type.kind === Kind.NON_NULL_TYPE && !defaultValue,
  );
}

import { getOperationAST, Kind, parse, valueFromASTUntyped, visit } from 'graphql';
import type { DocumentNode, SelectionNode } from 'graphql';
import type { Operation } from '../runner.js';

const CONDITIONS = ['skip', 'include'];
/** A subgraph cannot be sent an empty selection. Its key is one that no other field has. */
const NOTHING = getOperationAST(parse('{ _nothing_: __typename @skip(if: true) }', { noLocation: true }))?.selectionSet;

/**
 * The document as it stands for these variables, with `@skip` and `@include` decided. The planner loses a field that is
 * selected twice and skipped once.
 */
export function withConditionsApplied({ document, operationName, variableValues }: Operation): DocumentNode {
  const values = Object.create(null) as Record<string, unknown>;
  for (const { variable, defaultValue } of getOperationAST(document, operationName)?.variableDefinitions ?? [])
    values[variable.name.value] = defaultValue && valueFromASTUntyped(defaultValue);
  Object.assign(values, variableValues);

  const decide = (node: SelectionNode): SelectionNode | null | undefined => {
    const conditions = node.directives?.filter(({ name }) => CONDITIONS.includes(name.value)) ?? [];
    const verdicts = conditions.map(({ name, arguments: [test] = [] }) => {
      const value = test && valueFromASTUntyped(test.value, values);
      return typeof value === 'boolean' ? value === (name.value === 'include') : null;
    });
    // What is no boolean is left for the executor to refuse.
    if (verdicts.length === 0 || verdicts.includes(null)) return undefined;
    return verdicts.includes(false)
      ? null
      : { ...node, directives: node.directives?.filter((it) => !conditions.includes(it)) };
  };
  return visit(document, {
    [Kind.FIELD]: decide,
    [Kind.FRAGMENT_SPREAD]: decide,
    [Kind.INLINE_FRAGMENT]: decide,
    [Kind.SELECTION_SET]: { leave: ({ selections }) => (selections.length === 0 ? NOTHING : undefined) },
  });
}

import { Kind, OperationTypeNode, type DocumentNode, type SelectionSetNode } from 'graphql';

/** Whether `@skip` or `@include` stands at a subscription's root. graphql-js 16 throws on that instead of refusing it. */
export function hasConditionalSubscriptionRoot({ definitions }: DocumentNode): boolean {
  const fragments = definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  const roots = new Set<SelectionSetNode>();
  for (const definition of definitions) {
    if (definition.kind === Kind.OPERATION_DEFINITION && definition.operation === OperationTypeNode.SUBSCRIPTION)
      roots.add(definition.selectionSet);
  }
  // The set grows while it is walked, by the fragments found at the root.
  for (const { selections } of roots) {
    for (const selection of selections) {
      if (selection.directives?.some(({ name }) => name.value === 'skip' || name.value === 'include')) return true;
      if (selection.kind === Kind.INLINE_FRAGMENT) roots.add(selection.selectionSet);
      if (selection.kind !== Kind.FRAGMENT_SPREAD) continue;
      for (const { name, selectionSet } of fragments) if (name.value === selection.name.value) roots.add(selectionSet);
    }
  }
  return false;
}

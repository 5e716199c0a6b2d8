import { getOperationAST, OperationTypeNode } from 'graphql';
import type { DocumentNode, GraphQLSchema, OperationDefinitionNode } from 'graphql';
import { LRUCache } from 'lru-cache';
import { isPlannable, planOf, type Plan } from './plan.js';

/** An entry keeps its document alive. Both figures are the heap that was measured, rounded up. */
const BYTES_PER_FIELD = 600;
export const BYTES_PER_CHARACTER = 100;
const MAX_BYTES = 32 * 1024 * 1024;

/** The plans of the operations that were run last. */
export class PlanCache {
  private readonly entries = new LRUCache<OperationDefinitionNode, { schema: GraphQLSchema; plan: Plan | null }>({
    maxSize: MAX_BYTES,
  });

  /** Null for an operation that is left to graphql-js. */
  planFor(schema: GraphQLSchema, document: DocumentNode, operationName?: string | null): Plan | null {
    const operation = getOperationAST(document, operationName);
    const rootType = operation && schema.getRootType(operation.operation);
    if (!rootType || operation.operation === OperationTypeNode.MUTATION) return null;
    const known = this.entries.get(operation);
    if (known?.schema === schema) return known.plan;

    const plan = isPlannable(document) ? planOf(schema, document, operation, rootType) : null;
    // A document without text comes from the federation planner, which makes a new one each time.
    if (document.loc) {
      const size = document.loc.end * BYTES_PER_CHARACTER + (plan?.size ?? 0) * BYTES_PER_FIELD;
      this.entries.set(operation, { schema, plan }, { size });
    }
    return plan;
  }
}

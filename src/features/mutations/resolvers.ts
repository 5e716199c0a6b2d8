import type { DrainResult } from './drain.js';
import type { NodesResult } from './node-operations.js';
import type { Node } from '../cards/model/node.js';
import type { Context } from '../context.js';
import type { ResolverFn, Resolvers } from '../generated/resolvers.js';
import { count } from '../planning/explain.js';
import { remains } from './evictions.js';
import { COSTS } from '../../query/budget.js';

function mutation<Args extends object, Result extends NodesResult & Partial<DrainResult>>(
  run: (args: Args, context: Context) => Promise<Result>,
): ResolverFn<Result & { node: Node | null }, unknown, Context, Args> {
  return async (_, args, context, { fieldName }) => {
    const result = await context.operations.audited(context, fieldName, args, async () => {
      context.budget.charge(COSTS.nodeChange * ('names' in args && Array.isArray(args.names) ? args.names.length : 1));
      return run(args, context);
    });
    const shortfall = shortfallOf(result, 'dryRun' in args && args.dryRun === true);
    if (shortfall !== null) context.incompleteMutations.push(`${fieldName} ${shortfall}`);
    return { ...result, node: result.nodes[0] ?? null };
  };
}

/** Says why a mutation did not do all that it was asked to, or for a dry run why it would not. */
function shortfallOf(
  { userErrors, foreseenErrors = [], complete, pods = [] }: NodesResult & Partial<DrainResult>,
  dryRun: boolean,
): string | null {
  const [first, ...others] = [...userErrors, ...foreseenErrors];
  const met = userErrors.length > 0 ? 'met' : 'would meet';
  if (first)
    return `${met} ${first.code}${others.length > 0 ? ` and ${count(others.length, 'other error')}` : ''}: ${first.message}`;
  const left = pods.filter((pod) => (dryRun ? pod.outcome === 'REFUSED_BY_BUDGET' : remains(pod))).length;
  if (complete !== false || left === 0) return null;
  return dryRun
    ? `would wait for the disruption budgets of ${count(left, 'pod')}.`
    : `is not complete: it ended with ${count(left, 'pod')} left. Call it again to go on.`;
}

export const mutationResolvers: Resolvers = {
  Mutation: {
    nodeCordon: mutation((args, context) => context.operations.setSchedulable(context, args.name, false, args)),
    nodeUncordon: mutation((args, context) => context.operations.setSchedulable(context, args.name, true, args)),
    nodesJoin: mutation((args, context) => context.operations.setJoined(context, args.names, true, args)),
    nodesLeave: mutation((args, context) => context.operations.setJoined(context, args.names, false, args)),
    nodeDrain: mutation((args, context) => context.operations.drain(context, [args.name], args)),
    nodesDrain: mutation((args, context) => context.operations.drain(context, args.names, args)),
  },
};

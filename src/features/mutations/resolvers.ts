import type { Outcome } from './audit.js';
import type { Node } from '../cards/model/node.js';
import type { Context } from '../context.js';
import type { ResolverFn, Resolvers } from '../generated/resolvers.js';
import { count } from '../planning/explain.js';
import { remains } from './evictions.js';
import { COSTS } from '../../query/budget.js';
import { withTraits } from '../../query/traits.js';

function mutation<Args extends object, Result extends Outcome>(
  run: (args: Args, context: Context) => Promise<Result>,
): ResolverFn<Result & { node: Node | null; warnings: readonly string[] }, unknown, Context, Args> {
  return async (_, args, context, { fieldName }) => {
    const result = await context.operations.audited(context, fieldName, args, async () => {
      context.budget.charge(COSTS.nodeChange * ('names' in args && Array.isArray(args.names) ? args.names.length : 1));
      return run(args, context);
    });
    const shortfall = shortfallOf(result, 'dryRun' in args && args.dryRun === true);
    if (shortfall !== null) context.incompleteMutations.push(`${fieldName} ${shortfall}`);
    const { nodes, warnings = [] } = result;
    for (const warning of warnings) context.warnings.sentences.add(warning);
    return { ...result, node: nodes?.[0] ?? null, warnings };
  };
}

/** Says why a mutation did not do all that it was asked to, or for a dry run why it would not. */
function shortfallOf(
  { userErrors, foreseenErrors = [], complete, pods = [] }: Outcome,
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
    nodeCordon: mutation((args, context) => context.operations.cordon(context, args.name, args)),
    nodeUncordon: mutation((args, context) => context.operations.uncordon(context, args.name, args)),
    nodesJoin: mutation((args, context) => context.operations.setJoined(context, args.names, true, args)),
    nodesLeave: mutation((args, context) => context.operations.setJoined(context, args.names, false, args)),
    nodeDrain: mutation((args, context) => context.operations.drain(context, [args.name], args)),
    nodesDrain: mutation((args, context) => context.operations.drain(context, args.names, args)),
    deviceCordon: mutation((args, context) => context.operations.devices.setCordoned(context, true, args)),
    deviceUncordon: mutation((args, context) => context.operations.devices.setCordoned(context, false, args)),
  },
  Device: {
    cordonRefusal: withTraits(
      { personal: true },
      { resolve: (device, _, context) => context.operations.devices.refusal(context, device) },
    ),
  },
};

// What to say of optional kinds that the account may not read.
import { groupBy } from '../base/values.js';
import type { OptionalNeed, WatchedKind } from './kind.js';
import { apiProblem, type Problem } from './problem.js';

export interface Refusal {
  readonly kind: WatchedKind;
  readonly need: OptionalNeed;
  /** The API server's. */
  readonly message: string;
}

/** Several refusals are one problem, since an account from before a feature lacks all of its kinds at once. */
export function refusalProblem(refusals: readonly Refusal[]): Problem {
  const rules = [...groupBy(refusals, ({ kind }) => kind.group)].map(([group, members]) => {
    const resources = members.map(({ kind }) => kind.plural).join(', ');
    return `{apiGroups: ["${group}"], resources: [${resources}], verbs: [list, watch]}`;
  });
  const remedy = `The ${rules.length === 1 ? 'rule to add is' : 'rules to add are'} ${rules.join(', ')}.`;
  const only = refusals.length === 1 && refusals[0];
  if (only) return apiProblem(only.kind.id, `${only.message} ${remedy} ${only.need.without}`);
  const features = [...new Set(refusals.map(({ need }) => need.feature))].join(', ');
  return apiProblem(
    'RBAC',
    `The API server forbids this account to read ${refusals.length} kinds (403), so these features are incomplete: ${features}. ${remedy}`,
  );
}

import type { ReactElement } from 'react';
import type { NodeDetailsFragment } from '../generated/operations.js';
import { isOfMissingCards } from '../health/issues.js';
import { isNews, taintNewsOf } from '../states.js';
import { Warnings } from '../ui/panel.js';

type Taint = NodeDetailsFragment['taints'][number];

/** A taint as kubectl writes it. */
export const taintText = ({ key, value, effect }: Taint): string => `${key}${value ? `=${value}` : ''}:${effect}`;

/** The node's problems, and those of its taints that are news. */
export function NodeWarnings({ node }: { readonly node: NodeDetailsFragment }): ReactElement {
  const taint = taintNewsOf(node);
  const problems = node.problems.filter((problem) => node.healthIssues.length === 0 || !isOfMissingCards(problem));
  if (taint === null) return <Warnings of={problems} />;
  const news = node.taints.filter(isNews);
  const effect = news.every(({ effect }) => effect === 'PreferNoSchedule')
    ? 'The scheduler avoids this node.'
    : 'Only pods that tolerate this can start here.';
  return <Warnings of={[`${taint}: ${news.map(taintText).join(', ')}. ${effect}`, ...problems]} />;
}

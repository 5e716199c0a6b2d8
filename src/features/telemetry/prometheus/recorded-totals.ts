// Reads what the chart's history.rules.yaml records: a cluster's cards, already added up.
import type { Vendor } from '../../cards/model/card.js';
import type { Measure } from '../telemetry.js';
import { isSummed } from '../values.js';
import { equalities, selector, type Matchers } from './promql.js';
import { sources } from './queries.js';

/** Each replica's `gpugraph_node_allocated_cards`, added over the nodes. */
export const RECORDED_ALLOCATIONS = 'gpu_model:gpugraph_node_allocated_cards:sum';

type Operator = 'sum' | 'count';

/** What a total of the measure is made of. An average over several vendors and clusters needs their numbers of cards. */
export function operatorsFor(measure: Measure): Operator[] {
  return isSummed(measure) ? ['sum'] : ['sum', 'count'];
}

export function recordedName(measure: Measure, operator: Operator): string {
  return `cluster:gpugraph_card_${measure.toLowerCase()}:${operator}`;
}

/**
 * A source for each of the measure's operators, at the instants when exactly one recording passes the matchers. Two
 * could be shards, which are to be added, or replicas, which are not.
 */
export function recordedTotal(vendor: Vendor, measure: Measure, matchers: Matchers): string | null {
  // The rules drop most labels, so a matcher for a label's absence would pass every card.
  if (Object.values(matchers).includes('')) return null;
  const conditions = equalities({ ...matchers, gpu_vendor: vendor });
  const parts = operatorsFor(measure).map((operator) => selector(recordedName(measure, operator), conditions));
  const isSingle = parts.map((part) => `count(${part}) == 1`).join(' and ');
  return sources(parts.map((part) => `sum(${part}) and ${isSingle}`));
}

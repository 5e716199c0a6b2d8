import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { hasSynced, useChosenClusters, useScope } from '../fleet.js';
import { amount, counted } from '../format.js';
import { REFRESH_MS, useRefreshed, type Answer } from '../gateway/hooks.js';
import { HealthCountsDocument, type HealthCountsQuery } from '../generated/operations.js';

type Counts = HealthCountsQuery['healthSummary'];

export const HealthContext = createContext<Answer<HealthCountsQuery>>({ data: null, errors: [], loading: false });

/**
 * The one thing that every tab asks about health. Equal tabs share each run, and the answer is as small in an outage as on
 * a good day. Views ask for issues only while it counts some.
 */
export function HealthCounts({ children }: { readonly children: ReactNode }): ReactElement {
  const { withNodes: clusters } = useScope();
  const isKnowable = useChosenClusters().some(hasSynced) && clusters.length > 0;
  const answer = useRefreshed(HealthCountsDocument, isKnowable ? { clusters } : null, REFRESH_MS.inventory);
  return <HealthContext value={answer}>{children}</HealthContext>;
}

export function useHasIssues(): boolean {
  const { faults = 0, warnings = 0, planned = 0 } = use(HealthContext).data?.healthSummary ?? {};
  return faults + warnings + planned > 0;
}

export function countsText({ faults, warnings, planned }: Counts): string {
  const parts = [
    faults > 0 && counted(faults, 'fault'),
    warnings > 0 && counted(warnings, 'warning'),
    planned > 0 && `${amount(planned)} planned`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** The faults and warnings, for the navigation. Planned work calls for nobody. */
export function HealthBadge(): ReactNode {
  const counts = use(HealthContext).data?.healthSummary;
  if (!counts || counts.faults + counts.warnings === 0) return null;
  return (
    <>
      {' '}
      <span className={`badge ${counts.faults > 0 ? 'bad' : 'warn'}`} title={countsText(counts)}>
        {amount(counts.faults + counts.warnings)}
      </span>
    </>
  );
}

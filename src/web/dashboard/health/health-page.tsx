import { use, type ReactElement } from 'react';
import { useChosenClusters, useScope } from '../fleet.js';
import { counted } from '../format.js';
import { ClientContext, useQuery, type Answer } from '../gateway/hooks.js';
import { HealthIssuesDocument } from '../generated/operations.js';
import { Pager } from '../lists/pager.js';
import { PAGE_SIZE } from '../lists/tables.js';
import { Link, useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { NodeActions } from '../scheduling/node-actions.js';
import { Dropdown, textsOf } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { Empty, Loaded } from '../ui/panel.js';
import { Status } from '../ui/status.js';
import { countsText, HealthContext } from './counts.js';
import { IssueList } from './issue-list.js';
import { KINDS, SEVERITIES } from './issues.js';

/** While one of these is stale, an issue can be missed. */
const SOURCES = ['DRA', 'card errors'];

export function HealthPage(): ReactElement {
  const { after, ...params } = useParams();
  const { withNodes, withoutNodes } = useScope();
  const [severities, kinds] = [chosenOf(SEVERITIES, params.severity), chosenOf(KINDS, params.kind)];
  const filter = { clusters: withNodes, severities, kinds };
  const answer = useQuery(HealthIssuesDocument, { filter, first: PAGE_SIZE, after });
  const counts = use(HealthContext).data?.healthSummary;
  const doubts = useDoubts(answer);
  const unread = counts?.withoutExporter ?? [];
  const isFiltered = Boolean(severities ?? kinds ?? after);
  return (
    <Page
      title="Health"
      summary={
        counts && (
          <>
            <span>{countsText(counts)}</span>
            {counts.schedulableFaults > 0 && (
              <Status tone="bad">{counted(counts.schedulableFaults, 'fault')} can still be given work</Status>
            )}
          </>
        )
      }
    >
      <div className="filters">
        <Dropdown name="severity" label="Severity" choices={choicesFrom('Any severity', textsOf(SEVERITIES))} />
        <Dropdown name="kind" label="Kind" choices={choicesFrom('Any kind', KINDS)} />
      </div>
      <section className="panel" aria-label="Issues">
        <Loaded answer={answer}>
          {({ healthIssues: page }) => (
            <>
              {page.items.length > 0 ? (
                <IssueList issues={page.items} actions={({ node }) => <NodeActions node={node} />} />
              ) : doubts.length > 0 ? (
                <Empty>
                  <Status tone="warn">It is not known whether all is well.</Status> {doubts.join(' ')}
                </Empty>
              ) : isFiltered ? (
                <Empty>
                  No issue matches. <Link to={['health']}>Clear the filters</Link>
                </Empty>
              ) : (
                <Empty>
                  <Status tone={counts && unread.length + withoutNodes.length === 0 ? 'good' : 'plain'}>
                    No issues{withoutNodes.length > 0 && ` in ${withNodes.join(', ')}`}.
                  </Status>
                </Empty>
              )}
              <Pager page={page} />
            </>
          )}
        </Loaded>
        <p className="footnote">
          {withoutNodes.length > 0 && `Left out, since you may not list nodes there: ${withoutNodes.join(', ')}. `}
          {unread.length > 0 &&
            `No exporter’s errors are read in ${unread.join(', ')}, so an XID or a memory error shows only if Kubernetes is told of it. `}
          This page has what is wrong with nodes and cards. What the gateway could not read is under Problems, on{' '}
          <Link to={[]}>the overview</Link>.
        </p>
      </section>
    </Page>
  );
}

/** The URL has an enum's values in lower case. */
function choicesFrom(any: string, texts: Readonly<Record<string, string>>): Record<string, string> {
  return { any, ...Object.fromEntries(Object.entries(texts).map(([value, text]) => [value.toLowerCase(), text])) };
}

function chosenOf<Value extends string>(values: Record<Value, unknown>, param = ''): Value[] | undefined {
  const value = choiceOf(values, param.toUpperCase());
  return value.toLowerCase() === param ? [value] : undefined;
}

/** Why an empty list may not be the present state. */
function useDoubts({ loading, errors, staleClusters = [], staleFeatures = [] }: Answer<unknown>): string[] {
  const isConnected = use(ClientContext) !== null;
  const chosen = useChosenClusters();
  if (!isConnected) return ['There were no issues when the gateway was lost.'];
  if (loading || errors.length > 0) return ['The list is being read again.'];
  return chosen.flatMap(({ name, state }) => {
    if (state === 'SNAPSHOT') return `${name} is a snapshot, which had no issues when it was taken.`;
    if (state !== 'LIVE' || staleClusters.includes(name)) return `${name} is not live.`;
    return staleFeatures
      .filter((feature) => feature.cluster === name && SOURCES.includes(feature.name))
      .map((feature) => `What is known of ${feature.name} in ${name} is stale.`);
  });
}

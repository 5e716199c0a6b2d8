import type { ReactElement, ReactNode } from 'react';
import { useAccess, useScope } from '../fleet.js';
import { amount, counted, distinct, instant } from '../format.js';
import type { HealthSeverity, IssueBriefFragment, IssueRowFragment } from '../generated/operations.js';
import { Link } from '../navigation.js';
import { CardLink, JobLink, NodeLink } from '../ui/links.js';
import { Panel, Warnings } from '../ui/panel.js';
import { Age, Status } from '../ui/status.js';
import { SEVERITIES, titleOf } from './issues.js';

/** A time-sliced node can have a hundred jobs, and its own page lists their pods. */
const MAX_JOBS = 6;
/** On the page of one node, card, job or pod. */
const MAX_ISSUES = 10;

interface IssueListProps<Issue> {
  readonly issues: readonly Issue[];
  readonly actions?: (issue: Issue) => ReactNode;
}

export function IssueList<Issue extends IssueRowFragment>({ issues, actions }: IssueListProps<Issue>): ReactElement {
  return (
    <ul className="issues">
      {issues.map((issue) => (
        <li key={issue.id}>
          <div className="issue-head">
            <Severity of={issue} />
            <Place of={issue} />
            <span className="muted">
              {issue.since === null ? (
                'Start not known'
              ) : (
                <>
                  For <Age since={issue.since} />
                </>
              )}
            </span>
          </div>
          <Details of={issue} />
          {actions && <div className="issue-actions">{actions(issue)}</div>}
        </li>
      ))}
    </ul>
  );
}

interface IssuePanelProps {
  readonly issues: readonly IssueRowFragment[] | undefined;
  /** What a caller who may not list nodes is told in their place. */
  readonly hidden?: HealthSeverity | null;
}

/** The issues of one node, card, job or pod. Without any there is no such panel. */
export function IssuePanel({ issues = [], hidden }: IssuePanelProps): ReactNode {
  if (issues.length === 0) {
    const text =
      hidden && `A node or card that it uses has ${hidden === 'PLANNED' ? '' : 'a '}${SEVERITIES[hidden].mark}.`;
    return text && <Warnings of={[`${text} Whoever may list nodes can see what it is.`]} />;
  }
  return (
    <Panel title="Health">
      <IssueList issues={issues.slice(0, MAX_ISSUES)} />
      {issues.length > MAX_ISSUES && (
        <p className="footnote">
          And {amount(issues.length - MAX_ISSUES)} more, which <Link to={['health']}>Health</Link> lists.
        </p>
      )}
    </Panel>
  );
}

export function Severity({ of: issue }: { readonly of: IssueBriefFragment }): ReactElement {
  const { tone, text } = SEVERITIES[issue.severity];
  return (
    <Status tone={tone}>
      <span>
        <strong>{text}:</strong> {titleOf(issue)}
      </span>
    </Status>
  );
}

function Place({ of: { node, device, cards } }: { readonly of: IssueRowFragment }): ReactElement {
  const { several } = useScope();
  return (
    <span>
      <NodeLink node={node} />
      {several && <span className="muted"> in {node.cluster.name}</span>}
      {device ? (
        <>
          , <CardLink card={device} />
        </>
      ) : (
        cards > 0 && `, ${counted(cards, 'card')}`
      )}
    </span>
  );
}

function Details({ of: issue }: { readonly of: IssueRowFragment }): ReactElement {
  const { summary, advice, severity, stillSchedulable, signals } = issue;
  return (
    <div className="reason">
      <p>{summary}</p>
      <dl className="issue-facts">
        {advice !== null && (
          <>
            <dt>To do</dt>
            <dd>{advice}</dd>
          </>
        )}
        <dt>Scheduler</dt>
        <dd>
          {stillSchedulable ? (
            <Status tone={SEVERITIES[severity].tone}>Would still put work here</Status>
          ) : (
            'Keeps new work off what is broken'
          )}
        </dd>
        <dt>Jobs hit</dt>
        <dd>
          <JobsHit by={issue} />
        </dd>
      </dl>
      <details>
        <summary>
          {counted(signals.length, 'signal')}: {distinct(signals.map(({ source }) => source)).join(', ')}
        </summary>
        <ul>
          {signals.map(({ source, message, since }, position) => (
            <li key={position}>
              <span className="id">{source}</span> {message}
              {since !== null && <span className="muted"> Since {instant(since)}.</span>}
            </li>
          ))}
        </ul>
      </details>
    </div>
  );
}

function JobsHit({ by: { jobs, node } }: { readonly by: IssueRowFragment }): ReactNode {
  const seesAllPods = useAccess(node.cluster.name)?.seesAllPods;
  if (jobs.length === 0) return seesAllPods ? 'None' : 'None that you can see';
  return (
    <ul>
      {jobs.slice(0, MAX_JOBS).map((job) => (
        <li key={job.id}>
          <JobLink job={job} />{' '}
          <span className="muted">{distinct([counted(job.cards, 'card'), job.owner, job.team]).join(' · ')}</span>
        </li>
      ))}
      {jobs.length > MAX_JOBS && <li className="muted">and {amount(jobs.length - MAX_JOBS)} more</li>}
      {!seesAllPods && <li className="muted">and any that you may not see</li>}
    </ul>
  );
}

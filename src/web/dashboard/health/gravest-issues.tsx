import { use, type ReactElement, type ReactNode } from 'react';
import { useScope } from '../fleet.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { GravestIssuesDocument } from '../generated/operations.js';
import { Link } from '../navigation.js';
import { NodeLink } from '../ui/links.js';
import { Failures, Panel } from '../ui/panel.js';
import { Age } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { countsText, HealthContext, useHasIssues } from './counts.js';
import { Severity } from './issue-list.js';

/** The overview's first few issues. Without any there is no such panel, and nothing is asked. */
export function GravestIssues(): ReactNode {
  const { data, errors } = use(HealthContext);
  return useHasIssues() && data ? <Gravest counts={countsText(data.healthSummary)} /> : <Failures errors={errors} />;
}

function Gravest({ counts }: { readonly counts: string }): ReactElement {
  const { withNodes: clusters, several } = useScope();
  const { data, errors } = useQuery(GravestIssuesDocument, { clusters }, REFRESH_MS.totals);
  const issues = data?.healthIssues.items ?? [];
  return (
    <Panel title="Health" actions={<Link to={['health']}>{counts}</Link>}>
      <Failures errors={errors} />
      {issues.length > 0 && (
        <Table
          rows={issues}
          columns={[
            { title: 'Issue', cell: (issue) => <Severity of={issue} /> },
            {
              title: 'Node',
              cell: ({ node }) => (
                <div className="object">
                  <NodeLink node={node} />
                </div>
              ),
            },
            several && { title: 'Cluster', minor: true, cell: ({ node }) => node.cluster.name },
            { title: 'What is wrong', minor: true, cell: ({ summary }) => summary },
            { title: 'For', numeric: true, cell: ({ since }) => <Age since={since} /> },
          ]}
        />
      )}
    </Panel>
  );
}

import { useState, type ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { amount } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { ProblemsDocument } from '../generated/operations.js';
import { isOfMissingCards } from '../health/issues.js';
import { Link, useParams } from '../navigation.js';
import { NodeLink } from '../ui/links.js';
import { Failures, Panel } from '../ui/panel.js';
import { Table } from '../ui/table.js';

/** How many are asked for in each cluster, and how many are shown at first in all. */
const [PER_CLUSTER, FEW] = [20, 3];

/** The panel stands next to the totals, since a problem can make one too low. Without problems there is no such panel. */
export function Problems(): ReactElement {
  const { cluster: chosen } = useParams();
  const { several } = useScope();
  const [isOpen, setOpen] = useState(false);
  const { data, errors } = useQuery(ProblemsDocument, { first: PER_CLUSTER }, REFRESH_MS.totals);
  const clusters = data?.clusters.filter(({ name }) => (chosen ?? name) === name) ?? [];
  const problems = clusters.flatMap(({ name, problems }) =>
    problems
      // Missing cards are under Health. They stay in a list that is cut short, where they may hide others.
      .filter(({ message }) => problems.length === PER_CLUSTER || !isOfMissingCards(message))
      .map((it) => ({ ...it, cluster: { name } })),
  );
  const toggle = problems.length > FEW && (
    <button className="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      {isOpen ? 'Show fewer' : `Show ${amount(problems.length - FEW)} more`}
    </button>
  );
  return (
    <>
      <Failures errors={errors} />
      {problems.length > 0 && (
        <Panel title="Problems" actions={toggle}>
          <Table
            rows={isOpen ? problems : problems.slice(0, FEW)}
            columns={[
              {
                title: 'Object',
                cell: ({ kind, namespace, name, cluster }) => (
                  <div className="object">
                    <span className="muted">{kind}</span>{' '}
                    {kind === 'Node' ? (
                      <NodeLink node={{ name, cluster }} />
                    ) : (
                      `${namespace ? `${namespace}/` : ''}${name}`
                    )}
                  </div>
                ),
              },
              several && { title: 'Cluster', minor: true, cell: ({ cluster }) => cluster.name },
              { title: 'Problem', cell: ({ message }) => message },
            ]}
          />
          <p className="footnote">
            The gateway could not read these or make sense of them, so totals may be off. What is broken is under{' '}
            <Link to={['health']}>Health</Link>.
            {isOpen &&
              clusters.some(({ problems }) => problems.length === PER_CLUSTER) &&
              ` These are the first ${PER_CLUSTER} of each cluster. A node’s page has all of its own.`}
          </p>
        </Panel>
      )}
    </>
  );
}

import type { ReactElement } from 'react';
import { graphql } from './generated';
import { LiveTable } from './live-table';
import { NodeDetails } from './node-details';
import { useLiveView } from './use-live-view';

const ISSUES = graphql(`
  subscription Issues {
    live: liveHealthIssues {
      reset
      synced
      removedIds
      staleClusters
      staleFeatures {
        message
      }
      upserted {
        id
        severity
        summary
        node {
          id
          name
        }
      }
    }
  }
`);
const SEVERITIES = ['FAULT', 'WARNING', 'PLANNED'];

export function Issues(): ReactElement {
  return (
    <LiveTable
      title="Health issues"
      view={useLiveView(ISSUES, {})}
      order={(a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || a.id.localeCompare(b.id)}
      columns={{
        Severity: (issue) => issue.severity,
        Node: (issue) => issue.node.name,
        Trouble: (issue) => issue.summary,
      }}
    />
  );
}

const JOBS = graphql(`
  subscription Jobs($search: String) {
    live: liveGpuJobs(filter: { search: $search }) {
      reset
      synced
      removedIds
      staleClusters
      staleFeatures {
        message
      }
      upserted {
        id
        namespace
        name
        state
        cards
        waitingCards
        createdAt
      }
    }
  }
`);

export function Jobs({ search }: { readonly search: string }): ReactElement {
  return (
    <LiveTable
      title="Jobs"
      view={useLiveView(JOBS, { search: search || null })}
      order={(a, b) => b.cards + b.waitingCards - (a.cards + a.waitingCards) || a.name.localeCompare(b.name)}
      columns={{
        Job: (job) => `${job.namespace}/${job.name}`,
        State: (job) => job.state,
        Holds: (job) => job.cards.toLocaleString(),
        'Waits for': (job) => job.waitingCards.toLocaleString(),
        Created: (job) => job.createdAt && new Date(job.createdAt).toLocaleString(),
      }}
    />
  );
}

const NODES = graphql(`
  subscription Nodes($search: String) {
    live: liveNodes(filter: { search: $search }) {
      reset
      synced
      removedIds
      staleClusters
      staleFeatures {
        message
      }
      upserted {
        id
        name
        cluster {
          id
          name
        }
        capacity {
          cards
          emptyCards
        }
      }
    }
  }
`);

export function Nodes({ search }: { readonly search: string }): ReactElement {
  return (
    <LiveTable
      title="Nodes"
      view={useLiveView(NODES, { search: search || null })}
      order={(a, b) => b.capacity.emptyCards - a.capacity.emptyCards || a.name.localeCompare(b.name)}
      columns={{
        Node: (node) => <NodeDetails id={node.id} name={node.name} />,
        Cluster: (node) => node.cluster.name,
        'Empty cards': ({ capacity }) => `${capacity.emptyCards} of ${capacity.cards}`,
      }}
    />
  );
}

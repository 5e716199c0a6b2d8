import {
  Component,
  use,
  useEffect,
  useRef,
  useState,
  type ContextType,
  type ReactElement,
  type ReactNode,
} from 'react';
import { CardPage } from '../details/card-page.js';
import { NodePage } from '../details/node-page.js';
import { PodPage } from '../details/pod-page.js';
import { hasSynced, useChosenClusters, useScope } from '../fleet.js';
import { HealthPage } from '../health/health-page.js';
import { JobPage } from '../jobs/job-page.js';
import { JobsPage } from '../jobs/jobs-page.js';
import { CardsPage } from '../lists/cards-page.js';
import { PodsPage } from '../lists/pods-page.js';
import { SearchPage } from '../lists/search-page.js';
import { MapPage } from '../map/map-page.js';
import { Link, RouteContext } from '../navigation.js';
import { ClusterTable } from '../overview/clusters.js';
import { FeedMemory } from '../overview/feed.js';
import { OverviewPage } from '../overview/overview-page.js';
import { QueuePage } from '../queues/queue-page.js';
import { QueuesPage } from '../queues/queues-page.js';
import { FitPage } from '../scheduling/fit-page.js';
import { WaitingPage } from '../scheduling/waiting-page.js';
import { Notice } from '../ui/page.js';
import { useScrollMemory } from './scroll-memory.js';

const NEEDING_NODES = ['health', 'nodes', 'node', 'cards', 'card', 'fit'];

/** The view that the URL names. Another path starts from nothing, so one object's data never shows under another's name. */
export function Views(): ReactElement {
  const route = use(RouteContext);
  const key = JSON.stringify(route.path);
  const [feedMemory] = useState<ContextType<typeof FeedMemory>>(() => new Map());
  const shown = useRef(key);
  useEffect(() => {
    if (shown.current === key) return;
    shown.current = key;
    scrollTo(0, 0);
    document.querySelector('main')?.focus({ preventScroll: true });
  }, [key]);
  useScrollMemory(route);
  return (
    <FeedMemory value={feedMemory}>
      <FaultBoundary key={key}>
        <View />
      </FaultBoundary>
    </FeedMemory>
  );
}

function View(): ReactElement {
  const { path, params } = use(RouteContext);
  const [view = '', first = '', second = '', third = ''] = path;
  const chosen = useChosenClusters();
  const { withNodes } = useScope();

  if (chosen.length === 0) {
    return (
      <Notice title="No such cluster">
        This gateway shows you no cluster named {params.cluster}.{' '}
        <Link to={path} params={{ ...params, cluster: undefined }}>
          Show all clusters
        </Link>
      </Notice>
    );
  }
  if (!chosen.some(hasSynced)) {
    return (
      <Notice title="Waiting for the first sync" extra={<ClusterTable clusters={chosen} />}>
        There is nothing to show until the gateway has listed a cluster’s nodes and pods. This page goes on by itself.
      </Notice>
    );
  }
  if (withNodes.length === 0 && NEEDING_NODES.includes(view)) {
    return (
      <Notice title="Nodes are not visible to you">
        Nodes, cards, their health and totals need the right to <code>list nodes</code>. You can still see{' '}
        <Link to={['jobs']}>your jobs</Link>, <Link to={['pods']}>their pods</Link> and{' '}
        <Link to={['waiting']}>why they wait</Link>. A job or pod is marked when a health issue hits it.
      </Notice>
    );
  }

  switch (view) {
    case '':
      return <OverviewPage />;
    case 'health':
      return <HealthPage />;
    case 'nodes':
      return <MapPage />;
    case 'node':
      return <NodePage cluster={first} name={second} />;
    case 'cards':
      return <CardsPage />;
    case 'card':
      return <CardPage id={first} />;
    case 'jobs':
      return <JobsPage />;
    case 'job':
      return <JobPage id={first} />;
    case 'queues':
      return <QueuesPage />;
    case 'queue':
      return <QueuePage id={first} />;
    case 'pods':
      return <PodsPage />;
    case 'pod':
      return <PodPage cluster={first} namespace={second} name={third} />;
    case 'waiting':
      return <WaitingPage />;
    case 'fit':
      return <FitPage />;
    case 'search':
      return <SearchPage />;
    default:
      return (
        <Notice title="No such page">
          <Link to={[]}>Go to the overview</Link>
        </Notice>
      );
  }
}

/** A fault in one view leaves the header, the banners and the other views working. */
class FaultBoundary extends Component<{ children: ReactNode }, { fault: string | null }> {
  override state = { fault: null };

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: String(error) };
  }

  override render(): ReactNode {
    const { fault } = this.state as { fault: string | null };
    return fault === null ? this.props.children : <Notice title="This view has failed">{fault}</Notice>;
  }
}

import {
  createContext,
  use,
  useEffect,
  useRef,
  useState,
  type ReactElement,
  type ReactNode,
  type RefObject,
} from 'react';
import { useScope } from '../fleet.js';
import { instant } from '../format.js';
import { usePolled, useStream } from '../gateway/hooks.js';
import { request, type Failure, type Operation } from '../gateway/request.js';
import { useShown } from '../gateway/shown-operations.js';
import {
  CardFailuresDocument,
  NewestPodsDocument,
  NodeChangesDocument,
  PodChangesDocument,
} from '../generated/operations.js';
import type { PodFilter } from '../generated/operations.js';
import { taintNewsOf, type State } from '../states.js';
import { CardLink, NodeLink, PodLink } from '../ui/links.js';
import { Empty, Failures, Panel } from '../ui/panel.js';
import { Status } from '../ui/status.js';
import { cardHappening, nodeHappening, isSameChange, podHappening, type CardEvent } from './happenings.js';

interface Line {
  readonly key: string;
  readonly at: string;
  readonly subject: ReactNode;
  readonly cluster?: string;
  readonly happening: State;
}

type Event = Omit<Line, 'key' | 'happening'> & {
  readonly key?: string | undefined;
  readonly happening: State | null;
};

const MAX_LINES = 50;
/** However busy the fleet, the list is drawn no more often than this. */
const DRAW_EVERY_MS = 500;
const SEED_REFRESH_MS = 3_600_000;
const GAP: State = ['warn', 'The feed was interrupted. Changes may be missing here.'];

const gapNow = (): Line => ({ key: newKey(), at: new Date().toISOString(), subject: null, happening: GAP });

let keysMade = 0;
const newKey = (): string => String(keysMade++);

/** The lines of the last feed to be closed, by its filters. Whoever provides it drops it with the caller's rights. */
export const FeedMemory = createContext(new Map<string, readonly Line[]>());

/** A feed's lines. They outlast a visit to another page, during which nothing is heard, so a mark says so. */
function useHeard(filters: string): RefObject<readonly Line[]> {
  const memory = use(FeedMemory);
  const [before] = useState(() => {
    const lines = memory.get(filters) ?? [];
    return lines[0] && lines[0].happening !== GAP ? [gapNow(), ...lines] : lines;
  });
  const heard = useRef(before);
  useEffect(
    () => () => {
      memory.clear();
      memory.set(filters, heard.current);
    },
    [memory, filters],
  );
  return heard;
}

interface FeedProps {
  readonly podFilter: PodFilter;
  readonly nodeClusters: string[];
}

/** What has happened since the view opened, newest first, followed by the last pods to be created before that. */
export function Feed({ podFilter: filter, nodeClusters }: FeedProps): ReactElement {
  const heard = useHeard(JSON.stringify([filter, nodeClusters]));
  const { several } = useScope();
  /** By the id of each tainted node that has had an event, what its taints meant then. */
  const taints = useRef(new Map<string, string>());
  /** The events of the latest change to a node's cards, which arrive one after another. */
  const change = useRef({ key: '', events: [] as CardEvent[] });
  const [lines, setLines] = useState(heard.current);
  const [paused, setPaused] = useState(false);
  useEffect(() => {
    if (paused) return undefined;
    const timer = setInterval(() => setLines(heard.current), DRAW_EVERY_MS);
    return () => clearInterval(timer);
  }, [paused]);

  function add({ happening, key, ...line }: Event): void {
    // Every stream reports the same interruption.
    if (happening === GAP && heard.current[0]?.happening === GAP) return;
    // A line with the same key is replaced, or taken back if there is no longer anything to say.
    const others = heard.current.filter((other) => other.key !== key);
    const added = happening ? [{ ...line, happening, key: key ?? newKey() }] : [];
    if (happening || key !== undefined) heard.current = [...added, ...others].slice(0, MAX_LINES);
  }

  const nodes = nodeClusters.length > 0 ? { clusters: nodeClusters } : null;
  const errors = [
    ...useEvents(PodChangesDocument, { filter }, add, ({ podChanged: event }) => ({
      key: event.type === 'ADDED' ? event.pod.id : undefined,
      at: event.observedAt,
      subject: <PodLink pod={event.pod} />,
      cluster: event.pod.cluster.name,
      happening: podHappening(event),
    })),
    ...useEvents(NodeChangesDocument, nodes, add, ({ nodeChanged: event }) => {
      const { node } = event;
      const happening = nodeHappening(event, taints.current.get(node.id));
      const taint = event.type === 'DELETED' ? null : taintNewsOf(node);
      if (taint === null) taints.current.delete(node.id);
      else taints.current.set(node.id, taint);
      return { at: event.observedAt, subject: <NodeLink node={node} />, cluster: node.cluster.name, happening };
    }),
    ...useEvents(CardFailuresDocument, nodes, add, ({ deviceChanged: event }) => {
      const { node } = event.device;
      if (!isSameChange(change.current.events[0], event)) change.current = { key: newKey(), events: [] };
      change.current.events.push(event);
      const { card, happening = null } = cardHappening(change.current.events) ?? {};
      const subject = (
        <>
          {card && (
            <>
              <CardLink card={card} /> of{' '}
            </>
          )}
          <NodeLink node={node} />
        </>
      );
      return { key: change.current.key, at: event.observedAt, subject, cluster: node.cluster.name, happening };
    }),
  ];

  const newest = usePolled('', (client) => request(client, NewestPodsDocument, { filter }), SEED_REFRESH_MS);
  const since = Date.parse(lines.at(-1)?.at ?? '');
  const earlier = (newest.data?.pods.items ?? []).flatMap(({ createdAt: at, ...pod }): Line[] =>
    at === null || Date.parse(at) >= since || lines.some(({ key }) => key === pod.id)
      ? []
      : [
          {
            key: pod.id,
            at,
            subject: <PodLink pod={pod} />,
            cluster: pod.cluster.name,
            happening: ['plain', 'created'],
          },
        ],
  );
  const shown = [...lines, ...earlier].slice(0, MAX_LINES);

  return (
    <Panel
      title="Changes"
      actions={
        <button className="small" onClick={() => setPaused(!paused)}>
          {paused ? 'Resume' : 'Pause'}
        </button>
      }
    >
      <Failures errors={errors} />
      {shown.length === 0 ? (
        <Empty>Nothing yet. Pods, nodes and cards appear here as they change.</Empty>
      ) : (
        <ol className="feed">
          {shown.map(({ key, at, subject, cluster, happening: [tone, text] }) => (
            <li key={key}>
              <Status tone={tone}>
                <span>
                  {subject} {text}
                  {several && cluster && (
                    <>
                      {' '}
                      <span className="muted nowrap">· {cluster}</span>
                    </>
                  )}
                </span>
              </Status>
              <time dateTime={at}>{instant(at)}</time>
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}

/** Follows one stream, and marks the place whenever it has had to start again. Gives the errors that stop it for good. */
function useEvents<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  add: (event: Event) => void,
  read: (data: Data) => Event,
): readonly Failure[] {
  const opened = useRef(false);
  const [refusals, setRefusals] = useState<readonly Failure[]>([]);
  useShown(operation, variables);
  useStream(operation, variables, () => {
    if (opened.current) add(gapNow());
    opened.current = true;
    return ({ data, errors }) => {
      if (data) add(read(data));
      if (!data || refusals.length > 0)
        setRefusals(errors.filter(({ extensions }) => extensions?.code === 'FORBIDDEN'));
    };
  });
  return refusals;
}

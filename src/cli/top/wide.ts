// The columns that `-o wide` adds. Their fields are asked for only then, since some cost more than all the rest of a row.
import type { ClusterNode, Device, GpuCapacity, GpuJob, GpuQueue } from '../../features/generated/schema.js';
import type { HealthIssue, IdleJob, Pod } from '../../features/generated/schema.js';
import { amount, gibibytes } from './cells.js';
import type { Subject } from './options.js';
import type { TeamItem } from './teams.js';
import { distinct, type View } from './view.js';

interface Addition<Item> {
  readonly selection: string;
  /** By title. A cell may read the view's own selection too. */
  readonly cells: Readonly<Record<string, (item: Item) => string | null | undefined>>;
}

const MAX_LISTED = 4;
/** After every column of the view's own. */
const FIRST_RANK = 100;

function few(names: readonly (string | null | undefined)[], total?: number): string | null {
  const all = [...new Set(names.filter((name) => name != null))];
  const more = (total ?? all.length) - MAX_LISTED;
  return distinct([...all.slice(0, MAX_LISTED), more > 0 ? `${more} more` : null]);
}

const fullName = ({ namespace, name }: Pod | GpuJob): string => `${namespace}/${name}`;

function nodesOf({ nodes: { items, totalCount } }: GpuJob): string | null {
  return few(
    items.map(({ name }) => name),
    totalCount,
  );
}

const NODES: Addition<ClusterNode> = {
  selection: 'pool spot places { value } internalIp devices { driverVersion } pods { namespace }',
  cells: {
    MODEL: ({ devices }) => few(devices.map(({ model }) => model)),
    DRIVER: ({ devices }) => few(devices.map(({ driverVersion }) => driverVersion)),
    POOL: ({ pool, spot }) => distinct([pool, spot ? 'spot' : null]),
    'INTERNAL-IP': ({ internalIp }) => internalIp,
    NAMESPACES: ({ pods }) => few(pods.map(({ namespace }) => namespace).sort()),
    LOCATION: ({ places }) => places.flatMap(({ value }) => value ?? []).join('/') || null,
  },
};

const DEVICES: Addition<Device> = {
  selection: 'driverVersion usage { powerWatts lastErrorCode } allocations { pod { namespace name } }',
  cells: {
    MODEL: ({ model }) => model,
    DRIVER: ({ driverVersion }) => driverVersion,
    'USED-GiB': ({ usage }) => gibibytes(usage?.memoryUsedMiB ?? null),
    POWER: ({ usage }) => amount(usage?.powerWatts ?? null, 'W'),
    'LAST-ERROR': ({ usage }) => (usage?.lastErrorCode ? String(usage.lastErrorCode) : null),
    PODS: ({ allocations }) => few(allocations?.map(({ pod }) => fullName(pod)) ?? []),
  },
};

const PODS: Addition<Pod> = {
  selection: 'workload { kind name } allocations { profile device { index } }',
  cells: {
    MODEL: ({ allocations }) => few(allocations.map(({ model }) => model)),
    PROFILE: ({ allocations }) => few(allocations.map(({ profile }) => profile)),
    'CARD#': ({ allocations }) => distinct(allocations.map(({ device }) => amount(device?.index ?? null))),
    WORKLOAD: ({ workload }) => workload && `${workload.kind}/${workload.name}`,
  },
};

const JOBS: Addition<GpuJob> = {
  selection: `nodes(first: ${MAX_LISTED}) { totalCount items { name } }`,
  cells: {
    TEAM: ({ team }) => team,
    PRIORITY: ({ priority }) => amount(priority ?? null),
    PLACED: ({ placedPods, minPods }) => (minPods ? `${placedPods}/${minPods}` : String(placedPods)),
    NODES: nodesOf,
    EXPLANATION: ({ waiting }) => waiting?.explanation,
  },
};

const QUEUES: Addition<GpuQueue> = {
  selection: 'waitingJobs(first: 1) { namespace name }',
  cells: {
    PARENT: ({ parent }) => parent?.name,
    'FIRST-WAITING': ({ waitingJobs }) => few(waitingJobs.map(fullName)),
  },
};

const ISSUES: Addition<Omit<HealthIssue, 'since'> & { since: string | null }> = {
  selection: 'node { pool }',
  cells: {
    POOL: ({ node }) => node.pool,
    UUID: ({ device }) => device?.uuid,
    SINCE: ({ since }) => since,
    SOURCES: ({ signals }) => few(signals.map(({ source }) => source)),
  },
};

const IDLE: Addition<Omit<IdleJob, 'heldSince'> & { heldSince: string }> = {
  selection: `job { ${JOBS.selection} }`,
  cells: {
    QUEUE: ({ job }) => job.queue?.name,
    SINCE: ({ heldSince }) => heldSince,
    NODES: ({ job }) => nodesOf(job),
  },
};

const FAMILIES: Addition<{ capacity: GpuCapacity }> = {
  selection: 'capacity { usableCards emptyNodes freeMemoryMiB }',
  cells: {
    USABLE: ({ capacity }) => amount(capacity.usableCards),
    'EMPTY-NODES': ({ capacity }) => amount(capacity.emptyNodes),
    'FREE-GiB': ({ capacity }) => gibibytes(capacity.freeMemoryMiB ?? null),
  },
};

const TEAMS: Addition<TeamItem> = {
  selection: 'owner',
  cells: {
    'LARGEST-JOB': ({ jobs }) =>
      amount(
        jobs.reduce((most, { cards }) => Math.max(most, cards), 0),
        '',
        2,
      ),
    OWNERS: ({ jobs }) => few(jobs.map(({ owner }) => owner).sort()),
  },
};

const ADDITIONS: Readonly<Record<Subject, Addition<never>>> = {
  nodes: NODES,
  devices: DEVICES,
  pods: PODS,
  jobs: JOBS,
  queues: QUEUES,
  issues: ISSUES,
  idle: IDLE,
  families: FAMILIES,
  teams: TEAMS,
};

export function widened(subject: Subject, view: View): View {
  const { selection, cells } = ADDITIONS[subject];
  const added = Object.entries(cells);
  return {
    ...view,
    selection: `${view.selection} ${selection}`,
    fields: {
      ...view.fields,
      ...Object.fromEntries(added.map(([title, read]) => [title, (item: unknown) => read(item as never) ?? null])),
    },
    columns: [
      ...view.columns,
      ...added.map(([title], at): View['columns'][number] => ({
        title,
        rank: FIRST_RANK + at,
        cell: (row) => row[title] as string | null,
      })),
    ],
  };
}

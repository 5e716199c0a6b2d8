import type { Selector } from '../../kube/selector.js';
import type { Revision } from '../../store/change-log.js';
export type Maybe<T> = T | null | undefined;
export type InputMaybe<T> = T | null | undefined;
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  /**
   * An RFC 3339 instant, from 1970 on. It is given in UTC, and accepted with any offset. A plain date, such as `2026-12-01`,
   * or a month is taken as its first midnight in UTC.
   */
  DateTime: { input: number; output: number; }
  /** A Kubernetes label selector, such as `gpu=on,zone in (a,b)`. */
  LabelSelector: { input: Selector; output: Selector; }
  /** A position in one gateway process's history of changes. */
  WatchRevision: { input: Revision; output: Revision; }
};

/** What a holder uses of what it holds, from an exporter through Prometheus. A field is null when there is no sample. */
export type AllocationUsage = {
  readonly __typename?: 'AllocationUsage';
  readonly memoryUsedMiB?: Maybe<Scalars['Float']['output']>;
  readonly utilizationPercent?: Maybe<Scalars['Float']['output']>;
};

/** Devices of one resource, as the kubelet counts them: cards, replicas or slices. */
export type AssignedDevices = {
  readonly __typename?: 'AssignedDevices';
  /** As the kubelet gives them, so a replica keeps its suffix. A DRA device is `pool/device`. */
  readonly deviceIds: ReadonlyArray<Scalars['String']['output']>;
  readonly numaNodes: ReadonlyArray<Scalars['Int']['output']>;
  /** A device plugin's resource, or a DRA driver. */
  readonly resource: Scalars['String']['output'];
};

/** A block of memory that is pinned to NUMA nodes. */
export type AssignedMemory = {
  readonly __typename?: 'AssignedMemory';
  readonly bytes: Scalars['Float']['output'];
  readonly numaNodes: ReadonlyArray<Scalars['Int']['output']>;
  /** `memory`, or a size of huge pages such as `hugepages-1Gi`. */
  readonly type: Scalars['String']['output'];
};

/** Devices, CPUs and memory, as the kubelet hands them out. */
export type AssignedResources = {
  readonly __typename?: 'AssignedResources';
  /** Exclusive CPUs. */
  readonly cpuIds: ReadonlyArray<Scalars['Int']['output']>;
  readonly devices: ReadonlyArray<AssignedDevices>;
  /** What the kubelet's memory manager pins to NUMA nodes. */
  readonly memory: ReadonlyArray<AssignedMemory>;
  /** All of the above as amounts per NUMA node. What spans several is divided evenly. */
  readonly topology: ReadonlyArray<NumaAmount>;
};

/**
 * Picks the cards that a total counts. Every field given must match. A list matches any of its values, so an empty list
 * matches nothing.
 */
export type CapacityFilter = {
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** As in `Device.family`, in any letter case, with or without the vendor: `h100` is `NVIDIA H100`. */
  readonly families?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** As in `Device.model`, whatever the letter case and separators. */
  readonly models?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly nodeSelector?: InputMaybe<Scalars['LabelSelector']['input']>;
  readonly vendors?: InputMaybe<ReadonlyArray<DeviceVendor>>;
};

/** The totals of the cards that have one value of a key. */
export type CapacityGroup = {
  readonly __typename?: 'CapacityGroup';
  readonly capacity: GpuCapacity;
  /** That value. Null for the cards that have none. */
  readonly key?: Maybe<Scalars['String']['output']>;
};

/** What `capacityBy` groups cards by. */
export type CapacityKey =
  | 'CLUSTER'
  /** As `Device.family`, so one chip is one group however it is spelt. */
  | 'FAMILY'
  /** As `Device.model`, so each spelling is a group. */
  | 'MODEL'
  /** Needs `labelKey`. */
  | 'NODE_LABEL'
  | 'VENDOR';

/** The latest totals, which replace those before. */
export type CapacityUpdate = {
  readonly __typename?: 'CapacityUpdate';
  readonly capacity: GpuCapacity;
  /** Clusters that are not live, whose part is old or left out. */
  readonly staleClusters: ReadonlyArray<Scalars['String']['output']>;
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
};

/**
 * One row of the bill: a card held for an hour is one hour. Of the fields before `hours`, those that were not grouped by
 * are null.
 */
export type CardHours = {
  readonly __typename?: 'CardHours';
  readonly cluster?: Maybe<Scalars['String']['output']>;
  /** The part of the period so far, 0 to 1, for which there are samples. For a row that spans clusters, their mean. */
  readonly coverage: Scalars['Float']['output'];
  readonly family?: Maybe<Scalars['String']['output']>;
  /** What was allocated. */
  readonly hours: Scalars['Float']['output'];
  /** As `GpuJob.kind`. It is `(other)` for the jobs past the gauge's limit, and null for hours that were not recorded by job. */
  readonly jobKind?: Maybe<Scalars['String']['output']>;
  /** As `GpuJob.name`, or `(other)` or null as `jobKind` is. */
  readonly jobName?: Maybe<Scalars['String']['output']>;
  /** The part of `hours` during which the cards' use was measured. Null only with an error. */
  readonly measuredHours?: Maybe<Scalars['Float']['output']>;
  readonly model?: Maybe<Scalars['String']['output']>;
  readonly namespace?: Maybe<Scalars['String']['output']>;
  readonly team?: Maybe<Scalars['String']['output']>;
  /** `measuredHours`, weighted by utilisation. Null where use was not measured. A warning says when under 95% of `hours` was. */
  readonly usedHours?: Maybe<Scalars['Float']['output']>;
};

/** What `cardHours` groups hours by. */
export type CardHoursKey =
  | 'CLUSTER'
  /** As `Device.family`, so that one chip is one row however its model was spelt. */
  | 'FAMILY'
  /** Implies CLUSTER and NAMESPACE. */
  | 'JOB'
  | 'MODEL'
  | 'NAMESPACE'
  /** The pod label that the configuration names as the team. */
  | 'TEAM';

/** Where a card's name was learnt, best first. */
export type CardIdentitySource =
  /** The gpugraph agent on the node, which asks the kubelet. */
  | 'AGENT'
  /** The allocator's own records in the API server, as under HAMi or DRA. */
  | 'ALLOCATOR'
  /** An exporter such as dcgm-exporter, read through Prometheus. It is as fresh as the last scrape. */
  | 'EXPORTER'
  /** The status of the pod that holds it. */
  | 'POD_STATUS';

/** One Kubernetes cluster that the gateway reads, and how fresh its data is. */
export type Cluster = {
  readonly __typename?: 'Cluster';
  readonly access: ClusterAccess;
  /** Null until the cluster has synced. */
  readonly capacity?: Maybe<GpuCapacity>;
  readonly id: Scalars['ID']['output'];
  readonly kubernetesVersion?: Maybe<Scalars['String']['output']>;
  /** When the API server was last heard from. While gpugraph is behind, the time up to which it has heard. */
  readonly lastContactAt?: Maybe<Scalars['DateTime']['output']>;
  /** The gateway's name for it, which filters and `cluster` arguments take. */
  readonly name: Scalars['String']['output'];
  /** Objects that could only partly be read, and optional resources or inputs, such as Prometheus, that could not be. Each goes away when its cause does. */
  readonly problems: ReadonlyArray<ClusterProblem>;
  /** True for the made-up clusters of `--demo`. */
  readonly simulated: Scalars['Boolean']['output'];
  /** Features whose data may be old although the cluster is LIVE, because an optional kind that they watch is failing or behind. */
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
  /** Whether its objects are current, as last known, or left out. */
  readonly state: ClusterState;
  /** Why the state is not LIVE. */
  readonly stateMessage?: Maybe<Scalars['String']['output']>;
  /**
   * Node label keys, widest first, and last the NVLink domain's where there is one. Any label key can be used as a level.
   * A tier of Volcano's HyperNodes is `topology.volcano.sh/tier-N`. Empty until the cluster has synced.
   */
  readonly topologyLevels: ReadonlyArray<Scalars['String']['output']>;
};


/** One Kubernetes cluster that the gateway reads, and how fresh its data is. */
export type ClusterProblemsArgs = {
  first?: Scalars['Int']['input'];
};

/** What the caller may do in a cluster. */
export type ClusterAccess = {
  readonly __typename?: 'ClusterAccess';
  /** The caller may patch nodes, and the gateway takes mutations for this cluster. */
  readonly changesNodes: Scalars['Boolean']['output'];
  /** The caller may also list and evict the pods of every namespace. */
  readonly drainsNodes: Scalars['Boolean']['output'];
  /**
   * Where a caller who may not list all pods may list them, in order. A namespace that has no pods may be left out.
   * Null for a caller who sees all pods, and when it is not known.
   */
  readonly namespaces?: Maybe<ReadonlyArray<Scalars['String']['output']>>;
  /** Why the caller's mutations here would be refused as `READ_ONLY`, whatever their rights. Null if they would not be. */
  readonly readOnlyReason?: Maybe<Scalars['String']['output']>;
  /** The caller's namespaces are still being looked for, so answers may lack the pods of some. */
  readonly searching: Scalars['Boolean']['output'];
  /** The caller may list pods in every namespace. */
  readonly seesAllPods: Scalars['Boolean']['output'];
  /** The caller may list nodes, and so sees cards, totals and health. */
  readonly seesNodes: Scalars['Boolean']['output'];
  /** As the gateway knows the caller. Null when it asks nobody to sign in. */
  readonly user?: Maybe<Scalars['String']['output']>;
};

/** A Kubernetes node, with its cards and what is held of them. */
export type ClusterNode = {
  readonly __typename?: 'ClusterNode';
  /** Totals over its own cards. */
  readonly capacity: GpuCapacity;
  readonly cluster: Cluster;
  /**
   * Why it is cordoned: the `reason` that was given, or else what NVSentinel, the GPU Operator, kured or a taint says.
   * Null when it is not cordoned, or nobody says why.
   */
  readonly cordonReason?: Maybe<Scalars['String']['output']>;
  readonly createdAt?: Maybe<Scalars['DateTime']['output']>;
  /** All of its cards, missing and unhealthy ones included. */
  readonly devices: ReadonlyArray<Device>;
  /** What a drain would evict, and whether each pod would fit elsewhere. Needs sight of all pods. */
  readonly drainPlan?: Maybe<DrainPlan>;
  /** Its own and its cards', gravest first. */
  readonly healthIssues: ReadonlyArray<HealthIssue>;
  /** Over the node's cards, as in `capacityHistory`. Null without a sample, and with a warning without Prometheus. */
  readonly history?: Maybe<ReadonlyArray<MetricSample>>;
  readonly id: Scalars['ID']['output'];
  readonly internalIp?: Maybe<Scalars['String']['output']>;
  /** Carries the join label, `gpu=on` by default. */
  readonly joined: Scalars['Boolean']['output'];
  /** The value of one label, or null if it has none of that key. */
  readonly label?: Maybe<Scalars['String']['output']>;
  readonly labels: ReadonlyArray<KubeLabel>;
  readonly name: Scalars['String']['output'];
  /** Where it sits, at each of its cluster's `topologyLevels`. */
  readonly places: ReadonlyArray<NodePlace>;
  /** As everywhere, only pods with cards unless the filter says `gpuOnly: false`. */
  readonly pods: ReadonlyArray<Pod>;
  /** Its node pool or node group, by its platform's label. */
  readonly pool?: Maybe<Scalars['String']['output']>;
  /** Its own entries in `Cluster.problems`. */
  readonly problems: ReadonlyArray<Scalars['String']['output']>;
  /** Its Ready condition is true. */
  readonly ready: Scalars['Boolean']['output'];
  /** CPU, memory and the like. Cards are in `capacity`. */
  readonly resources: NodeResources;
  /** Null without an agent on the node. An agent that does not answer adds an error. */
  readonly runtime?: Maybe<NodeRuntime>;
  /** False when cordoned. */
  readonly schedulable: Scalars['Boolean']['output'];
  /** Its cloud can take it back at short notice. Null where the labels do not tell. */
  readonly spot?: Maybe<Scalars['Boolean']['output']>;
  readonly system: NodeSystem;
  readonly taints: ReadonlyArray<NodeTaint>;
  /** Its `metadata.uid` in Kubernetes. */
  readonly uid: Scalars['String']['output'];
  /** Now, over the node's cards, as in `capacityHistory`. Null, with a warning, without Prometheus. */
  readonly usage?: Maybe<DeviceUsage>;
};


/** A Kubernetes node, with its cards and what is held of them. */
export type ClusterNodeDrainPlanArgs = {
  options?: DrainOptions;
};


/** A Kubernetes node, with its cards and what is held of them. */
export type ClusterNodeHistoryArgs = {
  metric: DeviceMetric;
  range?: MetricRange;
};


/** A Kubernetes node, with its cards and what is held of them. */
export type ClusterNodeLabelArgs = {
  key: Scalars['String']['input'];
};


/** A Kubernetes node, with its cards and what is held of them. */
export type ClusterNodePodsArgs = {
  filter?: PodFilter;
};

/** Something that could not be read in full, so that answers may lack a part of it. */
export type ClusterProblem = {
  readonly __typename?: 'ClusterProblem';
  /** Of the object or input, such as `Node` or `Pod`. */
  readonly kind: Scalars['String']['output'];
  readonly message: Scalars['String']['output'];
  readonly name: Scalars['String']['output'];
  readonly namespace?: Maybe<Scalars['String']['output']>;
};

/** How fresh a cluster's data is. */
export type ClusterState =
  /** Nodes and pods are being watched, and keep up. */
  | 'LIVE'
  /** Read from a file. */
  | 'SNAPSHOT'
  /** Contact is lost, or gpugraph is more than 5 s behind; the last known state is served. */
  | 'STALE'
  /** The first list has not finished, so the cluster contributes nothing yet. */
  | 'SYNCING'
  /** The first list has failed and is being retried. */
  | 'UNREACHABLE';

/** One container of a pod: its spec, its status and its cards. */
export type Container = {
  readonly __typename?: 'Container';
  readonly allocations: ReadonlyArray<DeviceAllocation>;
  /** Accelerator resources as the spec asks for them, granted or not. */
  readonly deviceRequests: ReadonlyArray<ResourceRequest>;
  readonly id: Scalars['ID']['output'];
  readonly image?: Maybe<Scalars['String']['output']>;
  /** Position among the pod's init containers, or among its app containers. */
  readonly index: Scalars['Int']['output'];
  readonly name: Scalars['String']['output'];
  readonly pod: Pod;
  readonly ready: Scalars['Boolean']['output'];
  readonly requestedCpuCores: Scalars['Float']['output'];
  readonly requestedMemoryBytes: Scalars['Float']['output'];
  readonly restarts: Scalars['Int']['output'];
  readonly role: ContainerRole;
  /** The container runtime's id for it. Null until it has been created. */
  readonly runtimeId?: Maybe<Scalars['String']['output']>;
  readonly state: ContainerState;
  /** The kubelet's words on why it waits for its image or its configuration. Null in any other state. */
  readonly stateMessage?: Maybe<Scalars['String']['output']>;
  /** Such as `CrashLoopBackOff` or `OOMKilled`. */
  readonly stateReason?: Maybe<Scalars['String']['output']>;
};

/** A page of containers. `items` has them plainly, and `edges` with their cursors. */
export type ContainerConnection = {
  readonly __typename?: 'ContainerConnection';
  readonly edges: ReadonlyArray<ContainerEdge>;
  readonly items: ReadonlyArray<Container>;
  /** How many of them come before this page. */
  readonly offset: Scalars['Int']['output'];
  readonly pageInfo: PageInfo;
  /** How many match, on all pages. */
  readonly totalCount: Scalars['Int']['output'];
};

/** A container, and the cursor after which the next page starts. */
export type ContainerEdge = {
  readonly __typename?: 'ContainerEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Container;
};

/** When a container runs in the life of its pod. */
export type ContainerRole =
  /** One of the spec's `containers`. */
  | 'APP'
  /** It runs to its end before the app containers start. */
  | 'INIT'
  /** An init container that goes on running beside them. */
  | 'SIDECAR';

/** As the pod's status reports it. */
export type ContainerState =
  | 'RUNNING'
  | 'TERMINATED'
  /** The status does not tell, as before the pod has a node. */
  | 'UNKNOWN'
  | 'WAITING';

/** Why an event is DELETED. */
export type DeletionReason =
  /** The pod succeeded or failed, or the job finished. */
  | 'FINISHED'
  /** It is still there, and no longer matches. */
  | 'LEFT_FILTER'
  /** The object is gone. */
  | 'REMOVED';

/**
 * One physical card. Slices of it (vGPU, MIG, time-sliced replicas) are allocations.
 *
 * A card that a device plugin only counts is a placeholder, with no `uuid`. A node's placeholders are interchangeable:
 * what is failed and what is held is dealt out to them, so that they add up to the node's totals.
 */
export type Device = {
  readonly __typename?: 'Device';
  /** The identifier that pod annotations use, where it differs. */
  readonly aliasId?: Maybe<Scalars['String']['output']>;
  /**
   * What the allocator charges to the card, which is not always the sum of `allocations`. Where `allocations` is null, it
   * includes the card's part of what is held on unknown cards of its node. Null while a deleted pod is still on the card.
   */
  readonly allocated?: Maybe<DeviceShare>;
  /** Null when it is not known who holds the card, as for every placeholder. */
  readonly allocations?: Maybe<ReadonlyArray<DeviceAllocation>>;
  readonly allocator: DeviceAllocator;
  /** The `reason` that was given to `deviceCordon`, or else the taint that holds it. Null when it is not cordoned, or nobody says why. */
  readonly cordonReason?: Maybe<Scalars['String']['output']>;
  /**
   * Why the caller would be refused `deviceCordon`, or `deviceUncordon` if the card is cordoned. Null when nothing is known
   * to stand in the way. It asks the API server about the caller's rights.
   */
  readonly cordonRefusal?: Maybe<NodeActionError>;
  /** Taken out of scheduling by an annotation or a device taint. */
  readonly cordoned: Scalars['Boolean']['output'];
  /** Compute that can be handed out: 100, or more when oversubscribed. */
  readonly corePercent?: Maybe<Scalars['Float']['output']>;
  readonly driverVersion?: Maybe<Scalars['String']['output']>;
  /** One of `emptyCards`: usable, and held by nobody. */
  readonly empty: Scalars['Boolean']['output'];
  /**
   * One name for a model, however its source spells it: `NVIDIA H100` for `NVIDIA-H100-80GB-HBM3`, `NVIDIA H100 80GB HBM3`
   * and `nvidia-h100-80gb`. It is the vendor and the chip, without memory size or form.
   */
  readonly family?: Maybe<Scalars['String']['output']>;
  /** What is left, never below zero, whether or not the card is usable. */
  readonly free?: Maybe<DeviceShare>;
  /** The card's own, and those of its node that single out no card. Gravest first. */
  readonly healthIssues: ReadonlyArray<HealthIssue>;
  /** Where a count says that cards have failed and nothing says which, placeholders stand for them. */
  readonly healthy?: Maybe<Scalars['Boolean']['output']>;
  /** What the card has been doing. Null without a sample, and with a warning without Prometheus. */
  readonly history?: Maybe<ReadonlyArray<MetricSample>>;
  /**
   * Opaque, unique across nodes and clusters, and the same on every replica. A card that is only counted has a
   * placeholder id, and is replaced by a new device once its identity is known.
   */
  readonly id: Scalars['ID']['output'];
  /** Where `uuid`, and which pod holds the card, were learnt. Null for a card that is only counted. */
  readonly identifiedBy?: Maybe<CardIdentitySource>;
  /** Its number on the node, as its source gives it. */
  readonly index?: Maybe<Scalars['Int']['output']>;
  /** All that it has. What is left is in `free`. */
  readonly memoryMiB?: Maybe<Scalars['Int']['output']>;
  /** The node should have it and does not offer it. It is not healthy. */
  readonly missing: Scalars['Boolean']['output'];
  /** As the allocator reports it, such as `hami-core` or `mig`. */
  readonly mode?: Maybe<Scalars['String']['output']>;
  /** In its source's own words. */
  readonly model?: Maybe<Scalars['String']['output']>;
  readonly node: ClusterNode;
  readonly numaNode?: Maybe<Scalars['Int']['output']>;
  /** How many holders can share the card. */
  readonly slots?: Maybe<Scalars['Int']['output']>;
  /** Healthy, not cordoned, and on a ready, schedulable node. */
  readonly usable?: Maybe<Scalars['Boolean']['output']>;
  /** What the card is doing now. Null, with a warning, without Prometheus. */
  readonly usage?: Maybe<DeviceUsage>;
  /** The vendor's identifier, which can repeat across nodes. Null for a card that a device plugin only counts. */
  readonly uuid?: Maybe<Scalars['String']['output']>;
  readonly vendor: DeviceVendor;
};


/**
 * One physical card. Slices of it (vGPU, MIG, time-sliced replicas) are allocations.
 *
 * A card that a device plugin only counts is a placeholder, with no `uuid`. A node's placeholders are interchangeable:
 * what is failed and what is held is dealt out to them, so that they add up to the node's totals.
 */
export type DeviceHistoryArgs = {
  metric: DeviceMetric;
  range?: MetricRange;
};

/** One container's hold on one card. */
export type DeviceAllocation = {
  readonly __typename?: 'DeviceAllocation';
  readonly allocator: DeviceAllocator;
  /** Its size in whole cards, so 0.5 for half of one. */
  readonly cards: Scalars['Float']['output'];
  /** Null when a claim belongs to the pod as a whole. */
  readonly container?: Maybe<Container>;
  /** The compute that it reserves, where 100 is a whole card. */
  readonly corePercent?: Maybe<Scalars['Float']['output']>;
  /** Null when the card is not known, is gone, or may not be seen by the caller. */
  readonly device?: Maybe<Device>;
  /** As the allocator knows it: the card's `uuid`, or its `aliasId` where only Prometheus knows the UUID. */
  readonly deviceUuid?: Maybe<Scalars['String']['output']>;
  readonly family?: Maybe<Scalars['String']['output']>;
  /** This container's own use while it has held the card. Null without a sample, and with a warning without Prometheus. */
  readonly history?: Maybe<ReadonlyArray<MetricSample>>;
  readonly id: Scalars['ID']['output'];
  /** What it reserves. What it uses is in `usage`. */
  readonly memoryMiB?: Maybe<Scalars['Int']['output']>;
  /** Known from the node even where `device` is not. */
  readonly model?: Maybe<Scalars['String']['output']>;
  readonly pod: Pod;
  /** For HAMi's NVIDIA cards: 0 is high, and 1, the default, is low. */
  readonly priority?: Maybe<Scalars['Int']['output']>;
  /** A MIG profile or vendor template, such as `1g.10gb`. */
  readonly profile?: Maybe<Scalars['String']['output']>;
  /**
   * This container's own use, where an exporter can tell holders apart. Where the exporter's names for a container's cards
   * cannot be matched with the device plugin's, each allocation has their mean. Null, with a warning, without Prometheus.
   */
  readonly usage?: Maybe<AllocationUsage>;
  readonly vendor: DeviceVendor;
};


/** One container's hold on one card. */
export type DeviceAllocationHistoryArgs = {
  metric: DeviceMetric;
  range?: MetricRange;
};

/** What hands a device out. */
export type DeviceAllocator =
  /** The kubelet, from a device plugin's count, as under the NVIDIA GPU Operator. */
  | 'DEVICE_PLUGIN'
  /** Dynamic Resource Allocation, by ResourceSlices and ResourceClaims. */
  | 'DRA'
  /** HAMi, which shares a card by memory and compute, and records who has what in annotations. */
  | 'HAMI'
  /** Volcano's sharing of cards. */
  | 'VOLCANO';

/** One step of a live list of cards, as `PodBatch` is of pods. */
export type DeviceBatch = {
  readonly __typename?: 'DeviceBatch';
  readonly removedIds: ReadonlyArray<Scalars['ID']['output']>;
  /** Forget everything held so far before applying this batch. */
  readonly reset: Scalars['Boolean']['output'];
  /** Clusters that are not live, whose part is old or left out. */
  readonly staleClusters: ReadonlyArray<Scalars['String']['output']>;
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
  /** False while the opening state is still arriving in pieces. */
  readonly synced: Scalars['Boolean']['output'];
  /** New and changed rows, each of them whole. */
  readonly upserted: ReadonlyArray<Device>;
};

/** A page of cards. `items` has them plainly, and `edges` with their cursors. */
export type DeviceConnection = {
  readonly __typename?: 'DeviceConnection';
  readonly edges: ReadonlyArray<DeviceEdge>;
  readonly items: ReadonlyArray<Device>;
  /** How many of them come before this page. */
  readonly offset: Scalars['Int']['output'];
  readonly pageInfo: PageInfo;
  /** How many match, on all pages. */
  readonly totalCount: Scalars['Int']['output'];
};

/** A card, and the cursor after which the next page starts. */
export type DeviceEdge = {
  readonly __typename?: 'DeviceEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Device;
};

/** One change to a card, as `PodEvent` is to a pod. */
export type DeviceEvent = {
  readonly __typename?: 'DeviceEvent';
  readonly changedFields: ReadonlyArray<Scalars['String']['output']>;
  readonly device: Device;
  /** When the gateway learnt of it. */
  readonly observedAt: Scalars['DateTime']['output'];
  /** Set for DELETED. */
  readonly reason?: Maybe<DeletionReason>;
  /** Subscribe `after` it to go on from here. */
  readonly revision: Scalars['WatchRevision']['output'];
  readonly type: WatchEventType;
};

/** Picks cards. Every field given must match. A list matches any of its values, so an empty list matches nothing. */
export type DeviceFilter = {
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Usable, and held by nobody. */
  readonly empty?: InputMaybe<Scalars['Boolean']['input']>;
  /** As in `Device.family`, in any letter case, with or without the vendor: `h100` is `NVIDIA H100`. */
  readonly families?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly healthy?: InputMaybe<Scalars['Boolean']['input']>;
  /** Cards whose `free.memoryMiB` is known, and at least this. Add `usable` to leave out those that cannot be given. */
  readonly minFreeMemoryMiB?: InputMaybe<Scalars['Int']['input']>;
  readonly missing?: InputMaybe<Scalars['Boolean']['input']>;
  /** As in `Device.model`, whatever the letter case and separators. */
  readonly models?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly nodeNames?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly nodeSelector?: InputMaybe<Scalars['LabelSelector']['input']>;
  /** Part of the UUID, alias, model or family, in any letter case. */
  readonly search?: InputMaybe<Scalars['String']['input']>;
  readonly usable?: InputMaybe<Scalars['Boolean']['input']>;
  readonly vendors?: InputMaybe<ReadonlyArray<DeviceVendor>>;
};

/** What a history measures. */
export type DeviceMetric =
  /** From gpugraph's own metrics. */
  | 'ALLOCATED_CARDS'
  | 'MEMORY_USED_MIB'
  | 'POWER_WATTS'
  | 'TEMPERATURE_CELSIUS'
  | 'UTILIZATION_PERCENT';

/** How a list of cards is sorted. */
export type DeviceOrder =
  | 'MOST_ALLOCATED'
  /** By `free.cards`, then free memory. Cards that are not usable come last. */
  | 'MOST_FREE'
  /** By the node's name, then the card's index. */
  | 'NODE';

/** The result of cordoning or uncordoning a card. */
export type DevicePayload = {
  readonly __typename?: 'DevicePayload';
  /** As it is after the change. Null when the change was refused. */
  readonly device?: Maybe<Device>;
  readonly userErrors: ReadonlyArray<NodeActionError>;
  /** Why the scheduler may not heed the change. A dry run has them too. */
  readonly warnings: ReadonlyArray<Scalars['String']['output']>;
};

/** A part of one card. */
export type DeviceShare = {
  readonly __typename?: 'DeviceShare';
  /**
   * In whole cards: the greater of the memory and the compute fraction, of those that are known. What is free is one
   * card less what is allocated.
   */
  readonly cards: Scalars['Float']['output'];
  /** Of the card's compute, where 100 is a whole card. */
  readonly corePercent?: Maybe<Scalars['Float']['output']>;
  readonly memoryMiB?: Maybe<Scalars['Int']['output']>;
  /** Places for holders, of which each takes one. */
  readonly slots: Scalars['Int']['output'];
};

/** What a card, or a node's cards, are doing, from an exporter through Prometheus. A field is null when there is no sample. */
export type DeviceUsage = {
  readonly __typename?: 'DeviceUsage';
  /**
   * The vendor's last error code, such as an NVIDIA XID, or 0 for none. It can outlast the fault: `healthIssues` has those
   * that are live. Where there are several, as for a node or a MIG card, it is the gravest, so 79 comes before 94.
   */
  readonly lastErrorCode?: Maybe<Scalars['Int']['output']>;
  /** What `lastErrorCode` stands for, as a phrase. Null when there is no error, or the code is not known. */
  readonly lastErrorMeaning?: Maybe<Scalars['String']['output']>;
  readonly memoryUsedMiB?: Maybe<Scalars['Float']['output']>;
  readonly powerWatts?: Maybe<Scalars['Float']['output']>;
  readonly temperatureCelsius?: Maybe<Scalars['Float']['output']>;
  readonly utilizationPercent?: Maybe<Scalars['Float']['output']>;
};

/** Who makes a card. */
export type DeviceVendor =
  | 'AMD'
  /** Huawei's NPUs. */
  | 'ASCEND'
  /** Trainium and Inferentia. */
  | 'AWS'
  | 'CAMBRICON'
  | 'ENFLAME'
  /** TPUs. */
  | 'GOOGLE'
  | 'HYGON'
  | 'ILUVATAR'
  | 'INTEL'
  | 'KUNLUN'
  | 'METAX'
  | 'MTHREADS'
  | 'NVIDIA'
  | 'OTHER';

/** The room that one topology domain has for a request. */
export type DomainFit = {
  readonly __typename?: 'DomainFit';
  /** How many such pods it has room for. For a job whose pods differ, how many of its own. */
  readonly copies: Scalars['Int']['output'];
  readonly domain: TopologyDomain;
};

/** Why a pod keeps a drain from evicting any. */
export type DrainBlocker =
  /** `force` allows it. */
  | 'DAEMON_SET_GONE'
  /** It has an `emptyDir` volume. `deleteEmptyDirData` allows it. */
  | 'LOCAL_DATA'
  /** It is not in `onlyPodUids`. */
  | 'NOT_AGREED'
  /** `force` allows it. */
  | 'NO_CONTROLLER';

/** What a drain may evict, much as the flags of `kubectl drain` say it. */
export type DrainOptions = {
  /** Evict pods that have an `emptyDir` volume, whose data is lost. */
  readonly deleteEmptyDirData?: Scalars['Boolean']['input'];
  /** Evict pods that no controller would recreate. */
  readonly force?: Scalars['Boolean']['input'];
  /** Leave pods without cards where they are. */
  readonly gpuPodsOnly?: Scalars['Boolean']['input'];
  /** How long each pod has to stop, from 0. By default, the pod's own time. */
  readonly gracePeriodSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** The UIDs of the pods that were agreed to, 20,000 at most. The drain is BLOCKED if it would have to evict another. */
  readonly onlyPodUids?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
};

/** What becomes of a pod in a drain. */
export type DrainOutcome =
  /** It has an `emptyDir` volume. `deleteEmptyDirData` allows it. */
  | 'BLOCKS_LOCAL_DATA'
  /** It is not in `onlyPodUids`. */
  | 'BLOCKS_NOT_AGREED'
  /** Nothing would recreate it. `force` allows it. */
  | 'BLOCKS_UNMANAGED'
  /** The API server did not or would not evict it, as when it has several disruption budgets. */
  | 'FAILED'
  /** It has left the node. */
  | 'GONE'
  /** A disruption budget allows no eviction now. The drain asks again for as long as it lasts. */
  | 'REFUSED_BY_BUDGET'
  /** It stays, since its DaemonSet would put it back. */
  | 'SKIPPED_DAEMON_SET'
  /** It stays, since it is a static pod of the kubelet's. */
  | 'SKIPPED_MIRROR'
  /** It stays, because of `gpuPodsOnly`. */
  | 'SKIPPED_NO_CARDS'
  /** It has been evicted or deleted, and the drain waits for it to stop. */
  | 'TERMINATING'
  /** Not evicted yet: a plan or a dry run, another pod blocks the drain, or the drain was stopped. */
  | 'TO_EVICT';

/** How far the drain of one node has come. */
export type DrainPayload = {
  readonly __typename?: 'DrainPayload';
  /** The API server has confirmed that every pod that had to go is gone, and that the node is still cordoned. */
  readonly complete: Scalars['Boolean']['output'];
  /** For a dry run: the evictions that the real drain would be refused, as for lack of the right. They do not fail the dry run. */
  readonly foreseenErrors: ReadonlyArray<NodeActionError>;
  /** Null when the drain was refused before the node was cordoned. */
  readonly node?: Maybe<ClusterNode>;
  readonly pods: ReadonlyArray<DrainedPod>;
  readonly userErrors: ReadonlyArray<NodeActionError>;
};

/** What a drain would do now. Asking changes nothing. */
export type DrainPlan = {
  readonly __typename?: 'DrainPlan';
  /** Some pod has `blockers`, so the drain would evict none. A disruption budget holds up only its own pods. */
  readonly blocked: Scalars['Boolean']['output'];
  /** How much of each of `jobs` stops, in the same order. */
  readonly interruptions: ReadonlyArray<JobInterruption>;
  /** Those that lose a pod, the largest first. A gang stops as a whole. */
  readonly jobs: ReadonlyArray<GpuJob>;
  /** By name. */
  readonly nodes: ReadonlyArray<ClusterNode>;
  /** The pods that the drain may evict. To agree to this plan, pass them as `onlyPodUids`. */
  readonly podUids: ReadonlyArray<Scalars['String']['output']>;
  /** Every pod of the nodes, by namespace and name. */
  readonly pods: ReadonlyArray<PlannedEviction>;
  /** Pods that would be evicted, of which it is not known whether they fit anywhere. They are not among the stranded. */
  readonly roomUnknownPods: Scalars['Int']['output'];
  /** Pods that would be evicted and fit nowhere. */
  readonly strandedPods: Scalars['Int']['output'];
  /** What `strandedPods` comes to when the scheduler chooses other nodes than this plan, or replacements come in another order. */
  readonly strandedRange: PodCountRange;
  /** All that was not evaluated: each pod's `unchecked`, and disruption budgets or DaemonSets where they cannot be read. */
  readonly unchecked: ReadonlyArray<Scalars['String']['output']>;
};

/** What a drain did with one pod. */
export type DrainedPod = {
  readonly __typename?: 'DrainedPod';
  /** Every reason why it blocks the drain. */
  readonly blockers: ReadonlyArray<DrainBlocker>;
  /** Why it blocks the drain, or was not evicted. */
  readonly message?: Maybe<Scalars['String']['output']>;
  readonly outcome: DrainOutcome;
  readonly pod: Pod;
};

/** A node that has room for a request. */
export type FitCandidate = {
  readonly __typename?: 'FitCandidate';
  /** How many such pods it has room for. */
  readonly copies: Scalars['Int']['output'];
  /** The cards the first copy could take. Empty where cards are only counted. */
  readonly devices: ReadonlyArray<Device>;
  readonly node: ClusterNode;
  /** Where cards are only counted, the resources that have room for the pod. */
  readonly units: ReadonlyArray<FitUnits>;
};

/** The room that there is for a request on one family of cards. */
export type FitFamily = {
  readonly __typename?: 'FitFamily';
  /** How many such pods its nodes have room for. */
  readonly copies: Scalars['Int']['output'];
  /** Null for cards of unknown model, and for a pod that asks for none. */
  readonly family?: Maybe<Scalars['String']['output']>;
  readonly nodeCount: Scalars['Int']['output'];
};

/** The nodes that a request does not fit for one reason. */
export type FitObstacle = {
  readonly __typename?: 'FitObstacle';
  readonly nodeCount: Scalars['Int']['output'];
  /** Some of the `nodeCount` nodes, as examples. */
  readonly nodes: ReadonlyArray<ClusterNode>;
  readonly reason: FitObstacleReason;
};


/** The nodes that a request does not fit for one reason. */
export type FitObstacleNodesArgs = {
  first?: Scalars['Int']['input'];
};

/** Why a node has no room for a request, in the order in which it is tested. */
export type FitObstacleReason =
  /** Too few cards have that much compute free. */
  | 'CARD_CORES'
  /** Too few cards are left without those that others hold. */
  | 'CARD_IN_USE'
  /** Too few cards have that much memory free. */
  | 'CARD_MEMORY'
  /** It has no cards of that vendor or model, or does not offer them in the form asked for. */
  | 'CARD_MODEL'
  /** Too few cards can take another holder. */
  | 'CARD_SLOTS'
  /** Too few cards are left without those that are unhealthy, missing or cordoned. */
  | 'CARD_UNHEALTHY'
  | 'HOST_CPU'
  | 'HOST_MEMORY'
  /** It runs as many pods as it may. */
  | 'HOST_PODS'
  /** It has too little of another resource, such as `rdma/ib`, huge pages or ephemeral storage. */
  | 'HOST_RESOURCE'
  | 'NODE_CORDONED'
  | 'NODE_NOT_READY'
  /** Its labels do not match the selector or the required affinity. */
  | 'NODE_SELECTOR'
  /** It has a taint that the pod does not tolerate. */
  | 'TAINT'
  /** It would have too few such cards even if it were empty. */
  | 'TOO_FEW_CARDS';

/** What one pod, or each of several like pods, asks for. */
export type FitRequest = {
  /** Cards on one node. */
  readonly cards?: Scalars['Int']['input'];
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Per card, from 1 to 100. Without `memoryMiB`, all of a card's memory is asked for, as HAMi has it. */
  readonly corePercent?: InputMaybe<Scalars['Int']['input']>;
  /** The CPU that each pod requests. */
  readonly cpuCores?: InputMaybe<Scalars['Float']['input']>;
  /** As in `Device.family`, in any letter case, with or without the vendor. One that no card has is refused in the same way. */
  readonly families?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** The node's memory that each pod requests, as against the cards'. */
  readonly hostMemoryBytes?: InputMaybe<Scalars['Float']['input']>;
  /** Per card. With neither this nor `corePercent`, whole empty cards are asked for. */
  readonly memoryMiB?: InputMaybe<Scalars['Int']['input']>;
  /** As in `Device.model`, in any of its spellings. One that no card has is refused, with those that exist. */
  readonly models?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Checks this namespace's ResourceQuotas, and is where a LocalQueue is looked for. */
  readonly namespace?: InputMaybe<Scalars['String']['input']>;
  /** On the labels of the nodes that it may run on. */
  readonly nodeSelector?: InputMaybe<Scalars['LabelSelector']['input']>;
  /** How many such pods must start together, in one cluster. At most 150,000. */
  readonly pods?: Scalars['Int']['input'];
  /**
   * Checks this queue's quota, and keeps to its flavors' nodes: a LocalQueue, a ClusterQueue, or a queue of Volcano's or KAI's.
   * Where several have the name, put `LocalQueue/`, `ClusterQueue/`, `Volcano/` or `KAI/` before it.
   */
  readonly queue?: InputMaybe<Scalars['String']['input']>;
  /** Other resources of each pod, such as `rdma/ib`, `hugepages-1Gi` or `ephemeral-storage`. At most 32. */
  readonly resources?: InputMaybe<ReadonlyArray<FitResourceInput>>;
  /** Beside that of the `NoSchedule` taint named after the resource asked for, which `ExtendedResourceToleration` gives a pod. */
  readonly tolerations?: InputMaybe<ReadonlyArray<TolerationInput>>;
  readonly vendors?: InputMaybe<ReadonlyArray<DeviceVendor>>;
  /** A level. All of the pods must be in one of its domains. One that no node has is refused, with those that exist. */
  readonly within?: InputMaybe<Scalars['String']['input']>;
};

/** An amount of a resource, other than cards, CPU and memory, that each pod requests. */
export type FitResourceInput = {
  /** In units, or in bytes. */
  readonly quantity: Scalars['Float']['input'];
  readonly resource: Scalars['String']['input'];
};

/** What a node has free of one device plugin resource. A unit is a card, a slice or a replica. */
export type FitUnits = {
  readonly __typename?: 'FitUnits';
  readonly family?: Maybe<Scalars['String']['output']>;
  readonly free: Scalars['Int']['output'];
  /** What each unit reserves. */
  readonly memoryMiB?: Maybe<Scalars['Int']['output']>;
  readonly model?: Maybe<Scalars['String']['output']>;
  /** Set for a slice. */
  readonly profile?: Maybe<Scalars['String']['output']>;
  /** The name by which a pod asks for it, such as `nvidia.com/gpu`. */
  readonly resource: Scalars['String']['output'];
};

/** Totals over cards. Sums are Float because a fleet's memory overflows Int. */
export type GpuCapacity = {
  readonly __typename?: 'GpuCapacity';
  /** In whole cards; above `cards` when overcommitted. */
  readonly allocatedCards: Scalars['Float']['output'];
  readonly allocatedCorePercent?: Maybe<Scalars['Float']['output']>;
  /** What holders reserve. Null when that is not known of any, as with time-sliced replicas. */
  readonly allocatedMemoryMiB?: Maybe<Scalars['Float']['output']>;
  readonly allocatedSlots?: Maybe<Scalars['Int']['output']>;
  /** Physical cards, whatever their state and however they are sliced. */
  readonly cards: Scalars['Int']['output'];
  /** Compute that can be handed out, at 100 a card or more when oversubscribed. */
  readonly corePercent?: Maybe<Scalars['Float']['output']>;
  /** Usable cards that nobody holds. */
  readonly emptyCards: Scalars['Int']['output'];
  /** Nodes on which every card is usable and empty. */
  readonly emptyNodes: Scalars['Int']['output'];
  /** On usable cards only. A time-sliced card counts only while it is empty. */
  readonly freeMemoryMiB?: Maybe<Scalars['Float']['output']>;
  /** Over the cards whose memory is known. */
  readonly memoryMiB?: Maybe<Scalars['Float']['output']>;
  /** Cards that a node should have and does not offer. They count in `cards` and in `unhealthyCards` too. */
  readonly missingCards: Scalars['Int']['output'];
  /** Those that have at least one of the cards. */
  readonly nodes: Scalars['Int']['output'];
  /** How many holders the cards can have at once. */
  readonly slots?: Maybe<Scalars['Int']['output']>;
  readonly unhealthyCards: Scalars['Int']['output'];
  /** Healthy, not cordoned, and on a ready, schedulable node, whether held or not. */
  readonly usableCards: Scalars['Int']['output'];
};

/** What a set of jobs holds and asks for. */
export type GpuDemand = {
  readonly __typename?: 'GpuDemand';
  /** Held now, in whole cards. */
  readonly cards: Scalars['Float']['output'];
  readonly jobs: Scalars['Int']['output'];
  /** Each state that some job is in. */
  readonly states: ReadonlyArray<GpuStateDemand>;
  /** What those ask for and do not hold. */
  readonly waitingCards: Scalars['Float']['output'];
  /** Those that are queued, pending or partial. A suspended job waits for nobody but its owner. */
  readonly waitingJobs: Scalars['Int']['output'];
};

/**
 * Whether a request has room now, and where, or else why not. With `namespace` or `queue`, all fields are of one cluster
 * and flavor: the first that has quota and room, or else the nearest.
 */
export type GpuFit = {
  readonly __typename?: 'GpuFit';
  /** Tightest fit first. */
  readonly candidates: ReadonlyArray<FitCandidate>;
  /** How many such pods could start together, in any cluster and domain. */
  readonly copies: Scalars['Int']['output'];
  /** With `within`: those that take the whole gang, tightest first, and then the nearest misses. */
  readonly domains: ReadonlyArray<DomainFit>;
  /** When `fits` is false, one sentence: the main obstacle and the nearest miss. */
  readonly explanation?: Maybe<Scalars['String']['output']>;
  /** The nodes that fit, by the family of the cards that the first copy would take there. Most copies first. */
  readonly families: ReadonlyArray<FitFamily>;
  /** All of `pods` have room, within one domain and within quota if those were asked for. */
  readonly fits: Scalars['Boolean']['output'];
  /** When there is too little room: which pods to move so that it fits. Null when it fits, when quota is short, when no moves would do, and with `makeRoomGaveUp`. Needs sight of all pods. */
  readonly makeRoom?: Maybe<RoomPlan>;
  /** `makeRoom` is null because its search reached its bound, so a plan may exist. The answer then has a warning too. */
  readonly makeRoomGaveUp?: Maybe<Scalars['Boolean']['output']>;
  /** How many nodes have room for at least one such pod. */
  readonly nodeCount: Scalars['Int']['output'];
  /** Each GPU node that does not fit counts once, under its first obstacle. Most common first. */
  readonly obstacles: ReadonlyArray<FitObstacle>;
  /** How many of `pods` have room together, in the cluster or domain that takes the most. */
  readonly podsWithRoom: Scalars['Int']['output'];
  /** The tightest of the quotas that were checked. It can be one of CPU, memory or pods. */
  readonly quota?: Maybe<GpuQuota>;
  /** The kind and name of the queue that has `quota`, such as `ClusterQueue vision`. */
  readonly quotaHolder?: Maybe<Scalars['String']['output']>;
  /** What the pods need of `quota` together, in its units. */
  readonly quotaNeeded?: Maybe<Scalars['Float']['output']>;
  /** What was not evaluated, such as pod affinity, or a cluster that has not been read. */
  readonly unchecked: ReadonlyArray<Scalars['String']['output']>;
};


/**
 * Whether a request has room now, and where, or else why not. With `namespace` or `queue`, all fields are of one cluster
 * and flavor: the first that has quota and room, or else the nearest.
 */
export type GpuFitCandidatesArgs = {
  first?: Scalars['Int']['input'];
};


/**
 * Whether a request has room now, and where, or else why not. With `namespace` or `queue`, all fields are of one cluster
 * and flavor: the first that has quota and room, or else the nearest.
 */
export type GpuFitDomainsArgs = {
  first?: Scalars['Int']['input'];
};

/** What one group of pods holds and waits for. Of the first six fields, those that were not grouped by are null. */
export type GpuHolding = {
  readonly __typename?: 'GpuHolding';
  /** What its pods are charged, in whole cards. */
  readonly cards: Scalars['Float']['output'];
  readonly cluster?: Maybe<Scalars['String']['output']>;
  readonly family?: Maybe<Scalars['String']['output']>;
  readonly labelValue?: Maybe<Scalars['String']['output']>;
  /** The card memory that they reserve. */
  readonly memoryMiB?: Maybe<Scalars['Float']['output']>;
  readonly namespace?: Maybe<Scalars['String']['output']>;
  readonly nodeName?: Maybe<Scalars['String']['output']>;
  readonly pendingPods: Scalars['Int']['output'];
  /** All that match the filter, pending ones included. */
  readonly pods: Scalars['Int']['output'];
  /** What its waiting pods ask for, in whole cards. */
  readonly waitingCards: Scalars['Float']['output'];
  readonly workload?: Maybe<PodWorkload>;
};

/**
 * What somebody launched: a training run, a model server, a notebook. It is the top of its pods' owners. Pods without one are a
 * job each, or one together if they form a gang. A job exists while it is queued, suspended or refused and has no pods.
 */
export type GpuJob = {
  readonly __typename?: 'GpuJob';
  /** Empty for the core group. */
  readonly apiGroup: Scalars['String']['output'];
  /** Held now, in whole cards. */
  readonly cards: Scalars['Float']['output'];
  readonly cluster: Cluster;
  readonly createdAt?: Maybe<Scalars['DateTime']['output']>;
  /** Of the cards that it holds. */
  readonly families: ReadonlyArray<Scalars['String']['output']>;
  /** Those that hit it, gravest first. For a caller who may not list nodes it is empty, with a warning if there are any. */
  readonly healthIssues: ReadonlyArray<HealthIssue>;
  /** That of the gravest issue that hits it, or null if none does. It takes no right to nodes. */
  readonly healthSeverity?: Maybe<HealthSeverity>;
  /** The same on every replica, and whether it is queued, running or suspended. */
  readonly id: Scalars['ID']['output'];
  /** Such as `PyTorchJob` or `Deployment`. */
  readonly kind: Scalars['String']['output'];
  /** For a gang, the fewest pods with which it can start. */
  readonly minPods?: Maybe<Scalars['Int']['output']>;
  readonly name: Scalars['String']['output'];
  readonly namespace: Scalars['String']['output'];
  /** Those of its placed pods. Empty for a caller who may not list nodes. */
  readonly nodes: NodeConnection;
  /** From the labels and annotations that the configuration names. */
  readonly owner?: Maybe<Scalars['String']['output']>;
  /** Unfinished pods that have a node, with or without cards. */
  readonly placedPods: Scalars['Int']['output'];
  /** All of them by name, finished ones and those without cards too. */
  readonly pods: PodConnection;
  readonly priority?: Maybe<Scalars['Int']['output']>;
  /** The queue that it was submitted to: under Kueue, the LocalQueue. In none, the tightest ResourceQuota that applies. */
  readonly queue?: Maybe<GpuQueue>;
  /** How many domains its placed pods span at each of the cluster's levels. It names no node, and needs no right to list them. */
  readonly spread: ReadonlyArray<LevelSpread>;
  /** When its first pod was placed. */
  readonly startedAt?: Maybe<Scalars['DateTime']['output']>;
  readonly state: GpuJobState;
  /** As `owner` is, from the configured labels and annotations. */
  readonly team?: Maybe<Scalars['String']['output']>;
  /** Over its allocations: utilisation is averaged by share, and memory summed. Null while it holds none, and with a warning without Prometheus. */
  readonly usage?: Maybe<AllocationUsage>;
  /** Set while any of it waits. */
  readonly waiting?: Maybe<GpuJobWaiting>;
  /** Asked for and not held, whether or not there are pods. At most 1,000,000. */
  readonly waitingCards: Scalars['Float']['output'];
};


/**
 * What somebody launched: a training run, a model server, a notebook. It is the top of its pods' owners. Pods without one are a
 * job each, or one together if they form a gang. A job exists while it is queued, suspended or refused and has no pods.
 */
export type GpuJobNodesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


/**
 * What somebody launched: a training run, a model server, a notebook. It is the top of its pods' owners. Pods without one are a
 * job each, or one together if they form a gang. A job exists while it is queued, suspended or refused and has no pods.
 */
export type GpuJobPodsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};

/** One step of a live list of jobs, as `PodBatch` is of pods. */
export type GpuJobBatch = {
  readonly __typename?: 'GpuJobBatch';
  readonly removedIds: ReadonlyArray<Scalars['ID']['output']>;
  /** Forget everything held so far before applying this batch. */
  readonly reset: Scalars['Boolean']['output'];
  /** Clusters that are not live, whose part is old or left out. */
  readonly staleClusters: ReadonlyArray<Scalars['String']['output']>;
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
  /** False while the opening state is still arriving in pieces. */
  readonly synced: Scalars['Boolean']['output'];
  /** New and changed rows, each of them whole. */
  readonly upserted: ReadonlyArray<GpuJob>;
};

/** A page of jobs. `items` has them plainly, and `edges` with their cursors. */
export type GpuJobConnection = {
  readonly __typename?: 'GpuJobConnection';
  readonly edges: ReadonlyArray<GpuJobEdge>;
  readonly items: ReadonlyArray<GpuJob>;
  /** How many of them come before this page. */
  readonly offset: Scalars['Int']['output'];
  readonly pageInfo: PageInfo;
  /** How many match, on all pages. */
  readonly totalCount: Scalars['Int']['output'];
};

/** A job, and the cursor after which the next page starts. */
export type GpuJobEdge = {
  readonly __typename?: 'GpuJobEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: GpuJob;
};

/** One change to a job, as `PodEvent` is to a pod. */
export type GpuJobEvent = {
  readonly __typename?: 'GpuJobEvent';
  readonly changedFields: ReadonlyArray<Scalars['String']['output']>;
  readonly job: GpuJob;
  /** When the gateway learnt of it. */
  readonly observedAt: Scalars['DateTime']['output'];
  /** Set for DELETED. */
  readonly reason?: Maybe<DeletionReason>;
  /** Subscribe `after` it to go on from here. */
  readonly revision: Scalars['WatchRevision']['output'];
  readonly type: WatchEventType;
};

/** Picks jobs. Every field given must match. A list matches any of its values, so an empty list matches nothing. */
export type GpuJobFilter = {
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Jobs that hold a card of one of these, spelt as for `NodeFilter.families`. */
  readonly families?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** As `GpuJob.kind`, such as `PyTorchJob`. */
  readonly kinds?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Jobs that have a pod on one of these. */
  readonly nodeNames?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly owners?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Submitted to one of these, or to a queue below it, or held to one that is a ResourceQuota. */
  readonly queueIds?: InputMaybe<ReadonlyArray<Scalars['ID']['input']>>;
  /** Part of `namespace/name`, in any letter case. `job/NAME` and `KIND/NAME`, as kubectl prints it, work too. */
  readonly search?: InputMaybe<Scalars['String']['input']>;
  /** By default, finished jobs are left out. */
  readonly states?: ReadonlyArray<GpuJobState>;
  readonly teams?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
};

/** How a list of jobs is sorted. */
export type GpuJobOrder =
  /** By `waiting.since`, with the jobs that do not wait last. */
  | 'LONGEST_WAITING'
  /** By the cards that it holds, then by those that it waits for. */
  | 'MOST_CARDS'
  | 'NAME'
  | 'NEWEST';

/** How far a job has come. */
export type GpuJobState =
  | 'FINISHED'
  /** Some of its pods have a node while others wait. */
  | 'PARTIAL'
  /** It may be scheduled, and none of its pods has a node. */
  | 'PENDING'
  /** A queue or a quota has not let it in, for whichever reason. */
  | 'QUEUED'
  /** Its pods have nodes, and none waits for one. */
  | 'RUNNING'
  /** Held by its owner, and in no line. */
  | 'SUSPENDED';

/** Why a job waits. Where several hold, it is the one that would still hold if the line were empty. */
export type GpuJobWaitReason =
  /** It has its quota, and awaits one of Kueue's admission checks. */
  | 'ADMISSION_CHECK'
  /** It would fit the quota, and an earlier job blocks the line. */
  | 'BEHIND_OTHERS'
  /** There is too little room for its pods, or for all of its gang at once. */
  | 'NO_ROOM'
  /** The queue is missing, stopped or does not take this job. */
  | 'QUEUE_UNAVAILABLE'
  /** Others hold the quota that it needs, so waiting can help. */
  | 'QUOTA_IN_USE'
  /** It asks for more than its queue could ever have. */
  | 'QUOTA_TOO_SMALL'
  /** Its owner holds it back. */
  | 'SUSPENDED'
  /** There is room, but not in one domain. */
  | 'TOPOLOGY'
  | 'UNKNOWN';

/** Why a job, or a part of it, has no cards yet. */
export type GpuJobWaiting = {
  readonly __typename?: 'GpuJobWaiting';
  /** What those before it ask for. */
  readonly cardsAhead?: Maybe<Scalars['Float']['output']>;
  /** One sentence, with figures. It names nothing that the caller may not see. */
  readonly explanation: Scalars['String']['output'];
  /** Whether the nodes have room for what waits, quota aside. Null without the right to list nodes, and when it cannot be judged. */
  readonly fit?: Maybe<GpuFit>;
  /** Why Kueue stopped it, such as `Preempted`, if it has run and has not been let in again. */
  readonly lastEviction?: Maybe<Scalars['String']['output']>;
  /** The queue's or the scheduler's own words. */
  readonly message?: Maybe<Scalars['String']['output']>;
  /** Its place among the waiting jobs of the queue that holds the quota, from 1. An estimate. */
  readonly position?: Maybe<Scalars['Int']['output']>;
  readonly reason: GpuJobWaitReason;
  /** How many more cards of quota, or of room, all of it would take. Worked out now, since a queue's message goes stale. */
  readonly shortCards?: Maybe<Scalars['Float']['output']>;
  readonly since?: Maybe<Scalars['DateTime']['output']>;
};

/** A Kueue Cohort, ClusterQueue or LocalQueue, a Volcano or KAI Queue, or a ResourceQuota. A cohort needs no object to be one. */
export type GpuQueue = {
  readonly __typename?: 'GpuQueue';
  /** It lets jobs in. One that is stopped, closed or broken does not. */
  readonly active: Scalars['Boolean']['output'];
  /** The queues directly below it, of those that the caller may see. */
  readonly children: ReadonlyArray<GpuQueue>;
  readonly cluster: Cluster;
  readonly id: Scalars['ID']['output'];
  readonly kind: Scalars['String']['output'];
  /** Why it is not active, or why one of its limits has no effect. */
  readonly message?: Maybe<Scalars['String']['output']>;
  readonly name: Scalars['String']['output'];
  readonly namespace?: Maybe<Scalars['String']['output']>;
  /** Null at the top, and when the caller may not see it. */
  readonly parent?: Maybe<GpuQueue>;
  /** For accelerator resources only. A parent's `used` includes its children's, and so does a cohort's `nominal`. */
  readonly quotas: ReadonlyArray<GpuQuota>;
  readonly system: GpuQueueSystem;
  /** What the jobs that have no quota yet ask for. One that awaits an admission check is in `used` instead. */
  readonly waitingCards: Scalars['Float']['output'];
  /** How many such jobs there are, whether or not the caller may see them. */
  readonly waitingJobCount: Scalars['Int']['output'];
  /** Next in line first, of those that the caller may see. */
  readonly waitingJobs: ReadonlyArray<GpuJob>;
};


/** A Kueue Cohort, ClusterQueue or LocalQueue, a Volcano or KAI Queue, or a ResourceQuota. A cohort needs no object to be one. */
export type GpuQueueWaitingJobsArgs = {
  first?: Scalars['Int']['input'];
};

/** One step of a live list of queues, as `PodBatch` is of pods. */
export type GpuQueueBatch = {
  readonly __typename?: 'GpuQueueBatch';
  readonly removedIds: ReadonlyArray<Scalars['ID']['output']>;
  /** Forget everything held so far before applying this batch. */
  readonly reset: Scalars['Boolean']['output'];
  /** Clusters that are not live, whose part is old or left out. */
  readonly staleClusters: ReadonlyArray<Scalars['String']['output']>;
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
  /** False while the opening state is still arriving in pieces. */
  readonly synced: Scalars['Boolean']['output'];
  /** New and changed rows, each of them whole. */
  readonly upserted: ReadonlyArray<GpuQueue>;
};

/** A page of queues. `items` has them plainly, and `edges` with their cursors. */
export type GpuQueueConnection = {
  readonly __typename?: 'GpuQueueConnection';
  readonly edges: ReadonlyArray<GpuQueueEdge>;
  readonly items: ReadonlyArray<GpuQueue>;
  /** How many of them come before this page. */
  readonly offset: Scalars['Int']['output'];
  readonly pageInfo: PageInfo;
  /** How many match, on all pages. */
  readonly totalCount: Scalars['Int']['output'];
};

/** A queue, and the cursor after which the next page starts. */
export type GpuQueueEdge = {
  readonly __typename?: 'GpuQueueEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: GpuQueue;
};

/** Picks queues. Every field given must match. A list matches any of its values, so an empty list matches nothing. */
export type GpuQueueFilter = {
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** As `GpuQueue.kind`, such as `ClusterQueue`. */
  readonly kinds?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly names?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly systems?: InputMaybe<ReadonlyArray<GpuQueueSystem>>;
};

/** What enforces a queue's quota. */
export type GpuQueueSystem =
  /** NVIDIA's KAI Scheduler. */
  | 'KAI'
  | 'KUEUE'
  /** The API server itself, which refuses pods and keeps no line. */
  | 'RESOURCE_QUOTA'
  | 'VOLCANO';

/**
 * A queue's limit on one resource. Amounts are in the resource's own units, which are cards only where a unit is a whole
 * card.
 */
export type GpuQuota = {
  readonly __typename?: 'GpuQuota';
  /** What a job at the head of the line could be given now without preempting, after every limit above it. 0 when it is not active. Null when nothing limits it, or a limit cannot be read. */
  readonly available?: Maybe<Scalars['Float']['output']>;
  /** The part of `used` that is above its own share. */
  readonly borrowed?: Maybe<Scalars['Float']['output']>;
  /** What one unit comes to in whole cards. Null for an amount of memory or compute. */
  readonly cardsPerUnit?: Maybe<Scalars['Float']['output']>;
  /** Kueue's ResourceFlavor. Null under other systems. */
  readonly flavor?: Maybe<Scalars['String']['output']>;
  /** Its own ceiling, with borrowing. Null where it sets none. Those above it may allow less. */
  readonly limit?: Maybe<Scalars['Float']['output']>;
  /** The queue's own share. A ResourceQuota's is its hard limit, and a LocalQueue has none. */
  readonly nominal?: Maybe<Scalars['Float']['output']>;
  /** Without `requests.` or `limits.`. */
  readonly resource: Scalars['String']['output'];
  /** What is charged to the queue, whether or not the cards are busy. */
  readonly used: Scalars['Float']['output'];
};

/** The part of a `GpuDemand` whose jobs are in one state. */
export type GpuStateDemand = {
  readonly __typename?: 'GpuStateDemand';
  /** Held now, in whole cards. */
  readonly cards: Scalars['Float']['output'];
  readonly jobs: Scalars['Int']['output'];
  readonly state: GpuJobState;
  /** Asked for and not held. */
  readonly waitingCards: Scalars['Float']['output'];
};

/** One trouble on a GPU node. Signals that tell of the same trouble on the same node or card make one issue. */
export type HealthIssue = {
  readonly __typename?: 'HealthIssue';
  /** What to do next, where the source or the vendor says. */
  readonly advice?: Maybe<Scalars['String']['output']>;
  /** How many cards it concerns. Where no signal counts them, it is the fewest that it can be. */
  readonly cards: Scalars['Int']['output'];
  readonly cluster: Cluster;
  /** The vendor's error code, such as an XID. Of several, it is the gravest. */
  readonly code?: Maybe<Scalars['Int']['output']>;
  /** Where a signal names the card, and the node still lists it. */
  readonly device?: Maybe<Device>;
  /**
   * The same on every replica, for as long as the trouble lasts. It can change when the card is first named, or when a
   * warning becomes a fault. A later trouble on the node can have it again.
   */
  readonly id: Scalars['ID']['output'];
  /** Those on the card, or on the node when no card is named, that the caller may see. Most cards first. */
  readonly jobs: ReadonlyArray<GpuJob>;
  readonly kind: HealthIssueKind;
  /** After the node has been deleted, as it was last known. */
  readonly node: ClusterNode;
  readonly severity: HealthSeverity;
  /** What each source says, in its own words where it has any. */
  readonly signals: ReadonlyArray<HealthSignal>;
  /** The earliest time that a signal gives. Null when none gives one, as counts and labels do not. */
  readonly since?: Maybe<Scalars['DateTime']['output']>;
  /** The scheduler would still put work on what is broken. */
  readonly stillSchedulable: Scalars['Boolean']['output'];
  /** What is wrong, in a sentence or two. It names no pod, and not the node. */
  readonly summary: Scalars['String']['output'];
};

/** One step of a live list of issues, as `PodBatch` is of pods. */
export type HealthIssueBatch = {
  readonly __typename?: 'HealthIssueBatch';
  readonly removedIds: ReadonlyArray<Scalars['ID']['output']>;
  /** Forget everything held so far before applying this batch. */
  readonly reset: Scalars['Boolean']['output'];
  /** Clusters that are not live, whose part is old or left out. */
  readonly staleClusters: ReadonlyArray<Scalars['String']['output']>;
  /** It has `card errors` while the exporters' errors are old or could not be read. */
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
  /** False while the opening state is still arriving in pieces. */
  readonly synced: Scalars['Boolean']['output'];
  /** New and changed rows, each of them whole. */
  readonly upserted: ReadonlyArray<HealthIssue>;
};

/** A page of issues. `items` has them plainly, and `edges` with their cursors. */
export type HealthIssueConnection = {
  readonly __typename?: 'HealthIssueConnection';
  readonly edges: ReadonlyArray<HealthIssueEdge>;
  readonly items: ReadonlyArray<HealthIssue>;
  /** How many of them come before this page. */
  readonly offset: Scalars['Int']['output'];
  readonly pageInfo: PageInfo;
  /** How many match, on all pages. */
  readonly totalCount: Scalars['Int']['output'];
};

/** An issue, and the cursor after which the next page starts. */
export type HealthIssueEdge = {
  readonly __typename?: 'HealthIssueEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: HealthIssue;
};

/** An issue that has come, changed or ended. */
export type HealthIssueEvent = {
  readonly __typename?: 'HealthIssueEvent';
  readonly changedFields: ReadonlyArray<Scalars['String']['output']>;
  readonly issue: HealthIssue;
  /** When the gateway learnt of it. */
  readonly observedAt: Scalars['DateTime']['output'];
  /** Set for DELETED. */
  readonly reason?: Maybe<DeletionReason>;
  /** Subscribe `after` it to go on from here. */
  readonly revision: Scalars['WatchRevision']['output'];
  readonly type: WatchEventType;
};

/** Picks issues. Every field given must match. A list matches any of its values, so an empty list matches nothing. */
export type HealthIssueFilter = {
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly kinds?: InputMaybe<ReadonlyArray<HealthIssueKind>>;
  readonly nodeNames?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly severities?: InputMaybe<ReadonlyArray<HealthSeverity>>;
};

/** What an issue is about. It can change as more is learnt. */
export type HealthIssueKind =
  /** The node should have more cards than it offers. */
  | 'CARDS_MISSING'
  /** An error code or counter, from an exporter or a node condition. */
  | 'CARD_ERROR'
  /** The allocator or the kubelet calls a card unhealthy. */
  | 'CARD_UNHEALTHY'
  /** A driver upgrade, a MIG change or a repair. It is PLANNED while under way, and a FAULT once it has failed. */
  | 'MAINTENANCE'
  /** A monitor's condition, such as a kernel deadlock or a failed fabric. */
  | 'NODE_CONDITION'
  /** It stands for everything else that is wrong with the node's cards and conditions. */
  | 'NODE_NOT_READY'
  /** The kubelet keeps refusing GPU pods. */
  | 'REJECTING_PODS';

/** How grave an issue is. */
export type HealthSeverity =
  /** Something is broken, and needs repair. */
  | 'FAULT'
  /** Somebody's work, which should end by itself. */
  | 'PLANNED'
  /** An early sign or a suspicion. */
  | 'WARNING';

/** What one source says of an issue. */
export type HealthSignal = {
  readonly __typename?: 'HealthSignal';
  /** Words from a pod's status are included only for a caller who may see the pod. */
  readonly message?: Maybe<Scalars['String']['output']>;
  readonly since?: Maybe<Scalars['DateTime']['output']>;
  /** Such as a condition's type or a metric's name. */
  readonly source: Scalars['String']['output'];
};

/** Counts of issues. */
export type HealthSummary = {
  readonly __typename?: 'HealthSummary';
  readonly faults: Scalars['Int']['output'];
  /** Those that are somebody's work, and should end by themselves. */
  readonly planned: Scalars['Int']['output'];
  /** The faults on which the scheduler would still put work. */
  readonly schedulableFaults: Scalars['Int']['output'];
  readonly warnings: Scalars['Int']['output'];
  /** The clusters in which no exporter's errors are read, so that an XID or a memory error may go unseen. */
  readonly withoutExporter: ReadonlyArray<Scalars['String']['output']>;
};

/** What `holdings` groups pods by. */
export type HoldingKey =
  | 'CLUSTER'
  /** A pod counts under each family that it holds, and under null while it holds none. */
  | 'FAMILY'
  | 'NAMESPACE'
  /** By name alone. Add CLUSTER to tell apart nodes of one name. */
  | 'NODE'
  /** Needs `labelKey`. */
  | 'POD_LABEL'
  /** Implies CLUSTER and NAMESPACE. */
  | 'WORKLOAD';

/** A card that is held and not used. */
export type IdleDevice = {
  readonly __typename?: 'IdleDevice';
  readonly device: Device;
  /** Since when one of its present holders has had it. That can be less than the window. */
  readonly heldSince?: Maybe<Scalars['DateTime']['output']>;
  /** The most that it did within the window. */
  readonly peakUtilizationPercent: Scalars['Float']['output'];
  /** Its holders, of those that the caller may see. Where cards are only counted, those that the exporter names. */
  readonly pods: ReadonlyArray<Pod>;
  /** The card as its exporter names it. Where it differs from `device.uuid`, this is the idle card, and `device` stands in for it. */
  readonly uuid?: Maybe<Scalars['String']['output']>;
};

/** A job that holds cards and does not use them. */
export type IdleJob = {
  readonly __typename?: 'IdleJob';
  /** Since when it has held all of its present cards. It may have been busy between then and the window. */
  readonly heldSince: Scalars['DateTime']['output'];
  readonly job: GpuJob;
  /** The most that it did on any of its cards. Where it has no figure of its own, the most that a card which it shares did. */
  readonly peakUtilizationPercent: Scalars['Float']['output'];
};

/** What a drain would stop of one job. */
export type JobInterruption = {
  readonly __typename?: 'JobInterruption';
  /** The cards that those pods hold. */
  readonly cards: Scalars['Float']['output'];
  /** The part of `cards` that is on nodes that are not drained. */
  readonly cardsElsewhere: Scalars['Float']['output'];
  readonly job: GpuJob;
  /** How many nodes that are not drained have a pod that stops. */
  readonly nodesElsewhere: Scalars['Int']['output'];
  /** The pods that stop, on any node. */
  readonly pods: Scalars['Int']['output'];
  /** It loses a pod of a gang, so the rest of that gang stops too. A job's other gangs go on. */
  readonly stopsGang: Scalars['Boolean']['output'];
};

/** One label or annotation of a Kubernetes object. */
export type KubeLabel = {
  readonly __typename?: 'KubeLabel';
  readonly key: Scalars['String']['output'];
  readonly value: Scalars['String']['output'];
};

/** How widely a job's pods lie at one level. */
export type LevelSpread = {
  readonly __typename?: 'LevelSpread';
  /** How many have one of its placed pods. */
  readonly domains: Scalars['Int']['output'];
  readonly level: Scalars['String']['output'];
  /** Those of its nodes that are in no domain of this level. They may be anywhere. */
  readonly nodesOutside: Scalars['Int']['output'];
};

/** The instants of a history. By default the last hour, at a step that gives about 120 samples. */
export type MetricRange = {
  /** By default an hour before `to`, and at most 366 days before it. */
  readonly from?: InputMaybe<Scalars['DateTime']['input']>;
  /** The time between samples, from 1. A range has at most 11,000 steps. */
  readonly stepSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** By default now. */
  readonly to?: InputMaybe<Scalars['DateTime']['input']>;
};

/** One point of a history. */
export type MetricSample = {
  readonly __typename?: 'MetricSample';
  readonly at: Scalars['DateTime']['output'];
  /** Null in a gap, when nothing was measured. */
  readonly value?: Maybe<Scalars['Float']['output']>;
};

/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type Mutation = {
  readonly __typename?: 'Mutation';
  /**
   * Takes one card out of scheduling, under HAMi or DRA, and leaves its holders on it. Elsewhere it is refused as
   * UNSUPPORTED, with what to do instead.
   */
  readonly deviceCordon: DevicePayload;
  /** Puts a card back. It is BLOCKED when the driver's taint or somebody else's DeviceTaintRule still holds the card. */
  readonly deviceUncordon: DevicePayload;
  /** Marks a node unschedulable. Its pods stay. */
  readonly nodeCordon: NodePayload;
  /**
   * Cordons the node and evicts its pods, honouring disruption budgets, until they are gone or `timeoutSeconds` pass.
   * Call it again to go on. Follow it with `livePods`.
   */
  readonly nodeDrain: DrainPayload;
  /**
   * Makes a node schedulable, and removes the reason. Try it as a dry run first: `warnings` says when it would override a
   * quarantine.
   */
  readonly nodeUncordon: NodePayload;
  /** The same for up to 1,000 nodes of one cluster. All of them are cordoned before a pod is evicted from any. */
  readonly nodesDrain: NodesDrainPayload;
  /** Sets the join label. One node's failure does not stop the others. */
  readonly nodesJoin: NodesPayload;
  /** Removes the join label, and evicts nothing. One node's failure does not stop the others. */
  readonly nodesLeave: NodesPayload;
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationDeviceCordonArgs = {
  dryRun?: Scalars['Boolean']['input'];
  id: Scalars['ID']['input'];
  reason?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationDeviceUncordonArgs = {
  dryRun?: Scalars['Boolean']['input'];
  id: Scalars['ID']['input'];
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationNodeCordonArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  dryRun?: Scalars['Boolean']['input'];
  name: Scalars['String']['input'];
  reason?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationNodeDrainArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  dryRun?: Scalars['Boolean']['input'];
  name: Scalars['String']['input'];
  options?: DrainOptions;
  reason?: InputMaybe<Scalars['String']['input']>;
  timeoutSeconds?: Scalars['Int']['input'];
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationNodeUncordonArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  dryRun?: Scalars['Boolean']['input'];
  name: Scalars['String']['input'];
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationNodesDrainArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  dryRun?: Scalars['Boolean']['input'];
  names: ReadonlyArray<Scalars['String']['input']>;
  options?: DrainOptions;
  reason?: InputMaybe<Scalars['String']['input']>;
  resume?: Scalars['Boolean']['input'];
  timeoutSeconds?: Scalars['Int']['input'];
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationNodesJoinArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  dryRun?: Scalars['Boolean']['input'];
  names: ReadonlyArray<Scalars['String']['input']>;
};


/**
 * Changes to nodes and cards, each safe to repeat. A payload shows the object as it is after the change. Expected refusals
 * come back in `userErrors`, and not in `errors`.
 */
export type MutationNodesLeaveArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  dryRun?: Scalars['Boolean']['input'];
  names: ReadonlyArray<Scalars['String']['input']>;
};

/** Why a change to a node or a card was refused, or did not finish. */
export type NodeActionError = {
  readonly __typename?: 'NodeActionError';
  readonly code: NodeActionErrorCode;
  readonly message: Scalars['String']['output'];
  /** The node that it is about, where it is about one. */
  readonly nodeName?: Maybe<Scalars['String']['output']>;
};

/** The kind of a refusal, for a program to act on. */
export type NodeActionErrorCode =
  /** Several clusters have a node of that name. Give `cluster`. */
  | 'AMBIGUOUS'
  /** A pod blocks the drain, somebody else's taint holds the card, or the API server calls the change invalid. */
  | 'BLOCKED'
  /** The API server denies the change to the caller. */
  | 'FORBIDDEN'
  | 'NOT_FOUND'
  /** The gateway makes no changes in this cluster. The message says why. */
  | 'READ_ONLY'
  /** The cluster could not be read, or its API server failed. The change may still have been made. */
  | 'UNAVAILABLE'
  /** Somebody uncordoned the node while it was being drained, so the drain stopped. */
  | 'UNCORDONED'
  /** The card's allocator cannot take it out by itself. The message says what to do instead. */
  | 'UNSUPPORTED';

/** One step of a live list of nodes, as `PodBatch` is of pods. */
export type NodeBatch = {
  readonly __typename?: 'NodeBatch';
  readonly removedIds: ReadonlyArray<Scalars['ID']['output']>;
  /** Forget everything held so far before applying this batch. */
  readonly reset: Scalars['Boolean']['output'];
  /** Clusters that are not live, whose part is old or left out. */
  readonly staleClusters: ReadonlyArray<Scalars['String']['output']>;
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
  /** False while the opening state is still arriving in pieces. */
  readonly synced: Scalars['Boolean']['output'];
  /** New and changed rows, each of them whole. */
  readonly upserted: ReadonlyArray<ClusterNode>;
};

/** A page of nodes. `items` has them plainly, and `edges` with their cursors. */
export type NodeConnection = {
  readonly __typename?: 'NodeConnection';
  readonly edges: ReadonlyArray<NodeEdge>;
  readonly items: ReadonlyArray<ClusterNode>;
  /** How many of them come before this page. */
  readonly offset: Scalars['Int']['output'];
  readonly pageInfo: PageInfo;
  /** How many match, on all pages. */
  readonly totalCount: Scalars['Int']['output'];
};

/** A node, and the cursor after which the next page starts. */
export type NodeEdge = {
  readonly __typename?: 'NodeEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: ClusterNode;
};

/** One change to a node, as `PodEvent` is to a pod. */
export type NodeEvent = {
  readonly __typename?: 'NodeEvent';
  readonly changedFields: ReadonlyArray<Scalars['String']['output']>;
  readonly node: ClusterNode;
  /** When the gateway learnt of it. */
  readonly observedAt: Scalars['DateTime']['output'];
  /** Set for DELETED. */
  readonly reason?: Maybe<DeletionReason>;
  /** Subscribe `after` it to go on from here. */
  readonly revision: Scalars['WatchRevision']['output'];
  readonly type: WatchEventType;
};

/** Picks nodes. Every field given must match. A list matches any of its values, so an empty list matches nothing. */
export type NodeFilter = {
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** One of `emptyNodes`, going by the cards of the vendors, models and families that the filter names. */
  readonly empty?: InputMaybe<Scalars['Boolean']['input']>;
  /** As in `Device.family`, in any letter case, with or without the vendor: `h100` is `NVIDIA H100`. */
  readonly families?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Keep only nodes that have cards or should: joined, or matched by a vendor's configured selector. */
  readonly gpuOnly?: Scalars['Boolean']['input'];
  /** Among the cards of the vendors, models and families that the filter names. */
  readonly hasUnhealthyCards?: InputMaybe<Scalars['Boolean']['input']>;
  /** As `ClusterNode.joined`: it carries the join label. */
  readonly joined?: InputMaybe<Scalars['Boolean']['input']>;
  /** Nodes with at least this many empty, usable cards, of the vendors, models and families that the filter names. */
  readonly minEmptyCards?: InputMaybe<Scalars['Int']['input']>;
  /** As in `Device.model`, whatever the letter case and separators. */
  readonly models?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly names?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly ready?: InputMaybe<Scalars['Boolean']['input']>;
  readonly schedulable?: InputMaybe<Scalars['Boolean']['input']>;
  /** Part of the name or address, in any letter case. `node/NAME` and `CLUSTER/NAME` work too. */
  readonly search?: InputMaybe<Scalars['String']['input']>;
  /** On the node's labels. */
  readonly selector?: InputMaybe<Scalars['LabelSelector']['input']>;
  readonly vendors?: InputMaybe<ReadonlyArray<DeviceVendor>>;
};

/** The nodes of one domain in a `NodeGrouping`. */
export type NodeGroup = {
  readonly __typename?: 'NodeGroup';
  /** The cards of the filter's vendors, models and families on all of the domain's nodes, whether or not they match. */
  readonly capacity: GpuCapacity;
  /** Null for the nodes that are in no domain. */
  readonly domain?: Maybe<TopologyDomain>;
  /** Its place in `sizes`, from 0. */
  readonly index: Scalars['Int']['output'];
  /** Those of its nodes that were asked for. */
  readonly nodes: ReadonlyArray<ClusterNode>;
};

/** A stretch of a list of nodes that is grouped by domain. */
export type NodeGrouping = {
  readonly __typename?: 'NodeGrouping';
  /** Those that have any of the nodes that were asked for. */
  readonly groups: ReadonlyArray<NodeGroup>;
  /** How many nodes each group has, for all of the groups. */
  readonly sizes: ReadonlyArray<Scalars['Int']['output']>;
};

/** How a list of nodes is sorted. */
export type NodeOrder =
  /** By `capacity.allocatedCards`, of the same cards. */
  | 'MOST_ALLOCATED'
  /** By what is left on usable cards, in whole cards. If the filter names vendors, models or families, only those cards count. */
  | 'MOST_FREE'
  | 'NAME';

/** The result of cordoning or uncordoning a node. */
export type NodePayload = {
  readonly __typename?: 'NodePayload';
  /** As it is after the change. Null when the change was refused. */
  readonly node?: Maybe<ClusterNode>;
  readonly userErrors: ReadonlyArray<NodeActionError>;
  /** What to know about the change, such as that it overrides a quarantine. A dry run has them too. */
  readonly warnings: ReadonlyArray<Scalars['String']['output']>;
};

/** Where a node sits at one level, such as its rack. */
export type NodePlace = {
  readonly __typename?: 'NodePlace';
  readonly level: Scalars['String']['output'];
  /** The last value of its domain's path. Null when it is in no domain of this level. */
  readonly value?: Maybe<Scalars['String']['output']>;
};

/** What a node has besides cards, and how much of it pods ask for. */
export type NodeResources = {
  readonly __typename?: 'NodeResources';
  readonly cpuCores: ResourceAmount;
  readonly ephemeralStorageBytes: ResourceAmount;
  readonly memoryBytes: ResourceAmount;
  /** Places for pods, of which each takes one. */
  readonly pods: ResourceAmount;
};

/**
 * What a node says for itself, through its agent. A part that the agent cannot read just now is null, with an error that
 * says why.
 */
export type NodeRuntime = {
  readonly __typename?: 'NodeRuntime';
  /** What can be handed out, in use or not. Unhealthy devices are left out. */
  readonly allocatable?: Maybe<AssignedResources>;
  /** Where the node and the API server have disagreed for longer than a start or stop explains. Null when the agent has neither CRI nor cgroups. */
  readonly drift?: Maybe<ReadonlyArray<RuntimeDrift>>;
  readonly observedAt: Scalars['DateTime']['output'];
  /** The pods that the node itself has, whatever the API server says. */
  readonly pods?: Maybe<ReadonlyArray<RuntimePod>>;
  /** Null when the agent has no CRI socket. */
  readonly runtimeName?: Maybe<Scalars['String']['output']>;
  readonly runtimeVersion?: Maybe<Scalars['String']['output']>;
};


/**
 * What a node says for itself, through its agent. A part that the agent cannot read just now is null, with an error that
 * says why.
 */
export type NodeRuntimePodsArgs = {
  all?: Scalars['Boolean']['input'];
};

/** The software that a node runs, as its kubelet reports it. */
export type NodeSystem = {
  readonly __typename?: 'NodeSystem';
  readonly architecture?: Maybe<Scalars['String']['output']>;
  readonly containerRuntimeVersion?: Maybe<Scalars['String']['output']>;
  readonly kernelVersion?: Maybe<Scalars['String']['output']>;
  readonly kubeProxyVersion?: Maybe<Scalars['String']['output']>;
  readonly kubeletVersion?: Maybe<Scalars['String']['output']>;
  readonly operatingSystem?: Maybe<Scalars['String']['output']>;
  readonly osImage?: Maybe<Scalars['String']['output']>;
};

/** A mark on a node that keeps off the pods that do not tolerate it. */
export type NodeTaint = {
  readonly __typename?: 'NodeTaint';
  /** `NoSchedule`, `PreferNoSchedule` or `NoExecute`. */
  readonly effect: Scalars['String']['output'];
  readonly key: Scalars['String']['output'];
  /** What it says about the node. Whether it keeps pods off is a matter of `effect`. */
  readonly kind: TaintKind;
  readonly value?: Maybe<Scalars['String']['output']>;
};

/** How far the drain of several nodes has come. */
export type NodesDrainPayload = {
  readonly __typename?: 'NodesDrainPayload';
  /** The API server has confirmed that every pod that had to go is gone, and that the nodes are still cordoned. */
  readonly complete: Scalars['Boolean']['output'];
  /** For a dry run: the evictions that the real drain would be refused, as for lack of the right. They do not fail the dry run. */
  readonly foreseenErrors: ReadonlyArray<NodeActionError>;
  /** As they are when the drain ends, so `schedulable` tells which are left cordoned. Empty when it was refused before any was. */
  readonly nodes: ReadonlyArray<ClusterNode>;
  readonly pods: ReadonlyArray<DrainedPod>;
  readonly userErrors: ReadonlyArray<NodeActionError>;
};

/** The result of a change to several nodes, each of which can fail alone. */
export type NodesPayload = {
  readonly __typename?: 'NodesPayload';
  /** Those for which it succeeded, as they are after it. */
  readonly nodes: ReadonlyArray<ClusterNode>;
  readonly userErrors: ReadonlyArray<NodeActionError>;
};

/** How much of one resource is on one NUMA node. */
export type NumaAmount = {
  readonly __typename?: 'NumaAmount';
  /** Null for what the kubelet places on none. */
  readonly numaNode?: Maybe<Scalars['Int']['output']>;
  readonly quantity: Scalars['Float']['output'];
  readonly resource: Scalars['String']['output'];
};

/**
 * Where a page lies in its list. A cursor belongs to one field and one order. It holds a sort key, so it outlives its
 * object and works on any replica. In an order by amount, an item whose amount changes between two pages can be skipped or
 * repeated.
 */
export type PageInfo = {
  readonly __typename?: 'PageInfo';
  /** Pass it as `after` for the next page. Null for an empty page. */
  readonly endCursor?: Maybe<Scalars['String']['output']>;
  readonly hasNextPage: Scalars['Boolean']['output'];
  readonly hasPreviousPage: Scalars['Boolean']['output'];
  /** Null for an empty page. */
  readonly startCursor?: Maybe<Scalars['String']['output']>;
};

/** One unbroken stay on a node. A holder that left and came back has two. */
export type PastHolder = {
  readonly __typename?: 'PastHolder';
  /** The most that it held on the node at one time, in whole cards. Null for a share whose size cannot be told. */
  readonly cards?: Maybe<Scalars['Float']['output']>;
  readonly cluster: Scalars['String']['output'];
  /** The first scrape that found it, or the start of the period if it was there before. */
  readonly from: Scalars['DateTime']['output'];
  /** `Pod`, or else the job's kind. */
  readonly kind: Scalars['String']['output'];
  /** The pod where an exporter names it, and otherwise the job. */
  readonly name: Scalars['String']['output'];
  readonly namespace: Scalars['String']['output'];
  /** The last scrape that found it, or the end of the period if it stayed on. */
  readonly to: Scalars['DateTime']['output'];
};

/** What the scheduler has made of a pod that waits. */
export type PendingReason =
  /** A scheduling gate keeps it from trying. */
  | 'GATED'
  /** No scheduler has given a verdict. */
  | 'UNKNOWN'
  /** It tried, and found no node. */
  | 'UNSCHEDULABLE';

/** What a plan would do with one pod, and where its replacement would fit. */
export type PlannedEviction = {
  readonly __typename?: 'PlannedEviction';
  /** Every reason why it blocks the drain. */
  readonly blockers: ReadonlyArray<DrainBlocker>;
  /**
   * Whether it finds room depends on which nodes the scheduler chooses, or on whose replacement comes first. Neither its
   * `destination` nor `stranded` can then be relied on. Always false in a `RoomPlan`, whose moves name their nodes.
   */
  readonly dependsOnScheduler: Scalars['Boolean']['output'];
  /** Where it would fit once the pods that are evicted before it have moved. Null when nowhere, not known, or when it needs no place. */
  readonly destination?: Maybe<ClusterNode>;
  /** Why it blocks the drain, why a disruption budget holds it, or why it has no destination. */
  readonly message?: Maybe<Scalars['String']['output']>;
  readonly outcome: DrainOutcome;
  readonly pod: Pod;
  /** It needs another node, and whether one has room was not worked out. `message` says why. */
  readonly roomUnknown: Scalars['Boolean']['output'];
  /** It needs another node, and in this plan none has room. */
  readonly stranded: Scalars['Boolean']['output'];
  /** Its constraints that were not evaluated in choosing the destination. */
  readonly unchecked: ReadonlyArray<Scalars['String']['output']>;
};

/** A Kubernetes pod, with the cards that it holds or waits for. */
export type Pod = {
  readonly __typename?: 'Pod';
  /** Empty once the pod has finished. */
  readonly allocations: ReadonlyArray<DeviceAllocation>;
  /** The node whose cards the allocator chose. It is set a moment before the pod is bound. */
  readonly assignedNodeName?: Maybe<Scalars['String']['output']>;
  /** What the pod is charged, in whole cards. Init containers make this differ from the sum of its allocations. */
  readonly cards: Scalars['Float']['output'];
  readonly cluster: Cluster;
  /** Init containers first, in the order of the spec. */
  readonly containers: ReadonlyArray<Container>;
  readonly createdAt?: Maybe<Scalars['DateTime']['output']>;
  /** When the last container of a finished pod exited. */
  readonly finishedAt?: Maybe<Scalars['DateTime']['output']>;
  /**
   * That of the gravest issue of a card that it holds or may hold, or null if there is none. It takes no right to nodes.
   * A change in it is no event of the pod, but `livePods` sends it.
   */
  readonly healthSeverity?: Maybe<HealthSeverity>;
  readonly id: Scalars['ID']['output'];
  /** When its Initialized condition became true. */
  readonly initializedAt?: Maybe<Scalars['DateTime']['output']>;
  /** Null for a pod whose job has nothing to do with cards. `workload` stays the nearest controller. */
  readonly job?: Maybe<GpuJob>;
  /** The value of one label, or null if it has none of that key. */
  readonly label?: Maybe<Scalars['String']['output']>;
  readonly labels: ReadonlyArray<KubeLabel>;
  readonly name: Scalars['String']['output'];
  readonly namespace: Scalars['String']['output'];
  /** The node that it is bound to, or until then the assigned one. */
  readonly node?: Maybe<ClusterNode>;
  /** The node that the pod is bound to. */
  readonly nodeName?: Maybe<Scalars['String']['output']>;
  /** Set while the pod waits for a node. A subscription does not send the pod again when only the room elsewhere changes. */
  readonly pending?: Maybe<PodPending>;
  readonly phase: PodPhase;
  /** Its index within its role, as its framework labels it. */
  readonly rank?: Maybe<Scalars['Int']['output']>;
  /** Its part in the job, such as `worker` or `head`. */
  readonly role?: Maybe<Scalars['String']['output']>;
  /** With its stopped sandboxes and exited containers. Null without an agent, or when the node does not have the pod. */
  readonly runtime?: Maybe<RuntimePod>;
  /** When its PodScheduled condition became true. */
  readonly scheduledAt?: Maybe<Scalars['DateTime']['output']>;
  readonly statusMessage?: Maybe<Scalars['String']['output']>;
  /** From the pod's status, such as `UnexpectedAdmissionError`. */
  readonly statusReason?: Maybe<Scalars['String']['output']>;
  /** The value of the task label, `tpi-id` by default. */
  readonly taskId?: Maybe<Scalars['String']['output']>;
  /** It has been deleted, and has not yet gone. */
  readonly terminating: Scalars['Boolean']['output'];
  /** Its `metadata.uid` in Kubernetes. */
  readonly uid: Scalars['String']['output'];
  /** What it asks for and has not been given, in whole cards. A share of a card of unknown size counts as one. */
  readonly waitingCards: Scalars['Float']['output'];
  /** The controller, followed from a ReplicaSet to its Deployment. */
  readonly workload?: Maybe<PodWorkload>;
};


/** A Kubernetes pod, with the cards that it holds or waits for. */
export type PodLabelArgs = {
  key: Scalars['String']['input'];
};

/** One step of a live list of pods. Keep the rows by `id`: empty them if `reset`, drop `removedIds`, then store `upserted`. */
export type PodBatch = {
  readonly __typename?: 'PodBatch';
  /** Only ids that were sent before. */
  readonly removedIds: ReadonlyArray<Scalars['ID']['output']>;
  /** Forget everything held so far before applying this batch. */
  readonly reset: Scalars['Boolean']['output'];
  /** Clusters that are not live. A change in this list or the next is enough to send a batch. */
  readonly staleClusters: ReadonlyArray<Scalars['String']['output']>;
  readonly staleFeatures: ReadonlyArray<StaleFeature>;
  /** False while the opening state is still arriving in pieces. */
  readonly synced: Scalars['Boolean']['output'];
  /** New and changed rows, each of them whole. */
  readonly upserted: ReadonlyArray<Pod>;
};

/** A page of pods. `items` has them plainly, and `edges` with their cursors. */
export type PodConnection = {
  readonly __typename?: 'PodConnection';
  readonly edges: ReadonlyArray<PodEdge>;
  readonly items: ReadonlyArray<Pod>;
  /** How many of them come before this page. */
  readonly offset: Scalars['Int']['output'];
  readonly pageInfo: PageInfo;
  /** How many match, on all pages. */
  readonly totalCount: Scalars['Int']['output'];
};

/** The bounds of a number of pods that cannot be told exactly. */
export type PodCountRange = {
  readonly __typename?: 'PodCountRange';
  readonly fewest: Scalars['Int']['output'];
  readonly most: Scalars['Int']['output'];
};

/** A pod, and the cursor after which the next page starts. */
export type PodEdge = {
  readonly __typename?: 'PodEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Pod;
};

/** One change to a pod. */
export type PodEvent = {
  readonly __typename?: 'PodEvent';
  /** The names of the fields of `pod` that changed. Empty when it was created or removed. */
  readonly changedFields: ReadonlyArray<Scalars['String']['output']>;
  /** When the gateway learnt of it. */
  readonly observedAt: Scalars['DateTime']['output'];
  /** Its own fields as of this event; after a deletion, as last known. Links lead to the current state. */
  readonly pod: Pod;
  /** Set for DELETED. */
  readonly reason?: Maybe<DeletionReason>;
  /** Subscribe `after` it to go on from here. */
  readonly revision: Scalars['WatchRevision']['output'];
  readonly type: WatchEventType;
};

/** Picks pods. Every field given must match. A list matches any of its values, so an empty list matches nothing. */
export type PodFilter = {
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Pods that hold one of these. */
  readonly deviceIds?: InputMaybe<ReadonlyArray<Scalars['ID']['input']>>;
  /** Pods that hold a card of one of these, spelt as for `NodeFilter.families`. A waiting pod holds none. */
  readonly families?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Keep only pods that ask for or hold a card, or carry the task label. */
  readonly gpuOnly?: Scalars['Boolean']['input'];
  /** False keeps the pods that have no controller. */
  readonly hasWorkload?: InputMaybe<Scalars['Boolean']['input']>;
  /** Pods of one of these jobs. Those without cards need `gpuOnly: false` too. */
  readonly jobIds?: InputMaybe<ReadonlyArray<Scalars['ID']['input']>>;
  readonly namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** The node that a pod is bound to, or until then the assigned one. */
  readonly nodeNames?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** By default, finished pods are left out. */
  readonly phases?: ReadonlyArray<PodPhase>;
  /** Part of the name, in any letter case. `pod/NAME` and `NAMESPACE/NAME` work too. */
  readonly search?: InputMaybe<Scalars['String']['input']>;
  /** On the pod's labels. */
  readonly selector?: InputMaybe<Scalars['LabelSelector']['input']>;
  /** Pods that ask for or were given cards of one of these. */
  readonly vendors?: InputMaybe<ReadonlyArray<DeviceVendor>>;
  /** Pods whose `workload` is of one of these kinds, such as `Deployment`. */
  readonly workloadKinds?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  /** Pods whose `workload` has one of these names, in full. */
  readonly workloadNames?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
};

/** How a list of pods is sorted. */
export type PodOrder =
  /** By the cards that it holds. */
  | 'MOST_CARDS'
  /** By name, then namespace. */
  | 'NAME'
  | 'NEWEST'
  | 'OLDEST';

/** Why a pod has no node yet. */
export type PodPending = {
  readonly __typename?: 'PodPending';
  /** One sentence: the main obstacle and the nearest miss. It names nothing that the caller may not see. */
  readonly explanation: Scalars['String']['output'];
  /** In the pod's own cluster. Null for a caller who may not list nodes, once cards are reserved for it, and when what it asks for cannot be judged. `explanation` then says why. */
  readonly fit?: Maybe<GpuFit>;
  /** Scheduling gates, such as a queue's admission. A job that is suspended has no pods: see `gpuJobs`. */
  readonly gates: ReadonlyArray<Scalars['String']['output']>;
  readonly reason: PendingReason;
  /** The scheduler's own words, from the PodScheduled condition. */
  readonly schedulerMessage?: Maybe<Scalars['String']['output']>;
  readonly since?: Maybe<Scalars['DateTime']['output']>;
};

/** A pod's `status.phase`. A pod that is PENDING may have a node already, and one that is RUNNING may be crashing. */
export type PodPhase =
  | 'FAILED'
  | 'PENDING'
  | 'RUNNING'
  | 'SUCCEEDED'
  | 'UNKNOWN';

/** The environment that the container runtime made for a pod's containers. A pod that was restarted can have several. */
export type PodSandbox = {
  readonly __typename?: 'PodSandbox';
  /** How many were made before it. */
  readonly attempt: Scalars['Int']['output'];
  readonly createdAt?: Maybe<Scalars['DateTime']['output']>;
  readonly ready: Scalars['Boolean']['output'];
  /** That of its RuntimeClass, such as `nvidia`. */
  readonly runtimeHandler?: Maybe<Scalars['String']['output']>;
  readonly runtimeId: Scalars['String']['output'];
};

/** Like pods of a job, such as its workers. */
export type PodSetInput = {
  /** How many pods are made from the template. */
  readonly count?: Scalars['Int']['input'];
  /** A pod template as JSON, of at most 32,768 characters. Environment, commands and images are not read, and are best left out. */
  readonly template: Scalars['String']['input'];
  /** A level. All of this set's pods must be in one of its domains. */
  readonly within?: InputMaybe<Scalars['String']['input']>;
};

/** The pods of a job, by their templates. `within`, `namespace`, `queue` and `clusters` are as in `FitRequest`. */
export type PodSetsRequest = {
  /** ResourceClaimTemplates that the pods name, each as JSON. One that is left out is looked for in `namespace`. */
  readonly claimTemplates?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly namespace?: InputMaybe<Scalars['String']['input']>;
  /** At most 100, with 150,000 pods in all. */
  readonly podSets: ReadonlyArray<PodSetInput>;
  readonly queue?: InputMaybe<Scalars['String']['input']>;
  readonly within?: InputMaybe<Scalars['String']['input']>;
};

/** The controller of a pod, in the pod's own namespace. */
export type PodWorkload = {
  readonly __typename?: 'PodWorkload';
  readonly kind: Scalars['String']['output'];
  readonly name: Scalars['String']['output'];
};

/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type Query = {
  readonly __typename?: 'Query';
  /** Totals over the cards that match: how many there are, and how many are allocated, empty or broken. */
  readonly capacity?: Maybe<GpuCapacity>;
  /** The totals of `capacity` for each value of a key, in the order of the values, with null last. */
  readonly capacityBy?: Maybe<ReadonlyArray<CapacityGroup>>;
  /**
   * Over the matching cards: memory, power and allocated cards are summed, the rest averaged. Null without a sample, and
   * with a warning without Prometheus.
   */
  readonly capacityHistory?: Maybe<ReadonlyArray<MetricSample>>;
  /**
   * Card-hours from `from` up to `to`, fractions included, out of gpugraph's own metrics. Replicas count once. The most hours
   * come first. When it is null, or hours were left out, `extensions.warnings` says why.
   */
  readonly cardHours?: Maybe<ReadonlyArray<CardHours>>;
  /** One node, by `id`, `uid` or `name`. It is named so that it cannot clash with Relay's `node` in a larger graph. */
  readonly clusterNode?: Maybe<ClusterNode>;
  /** A page of GPU nodes. It takes the right to list nodes. */
  readonly clusterNodes: NodeConnection;
  /** Answers even before any cluster has synced, while the other fields fail with NOT_READY. */
  readonly clusters: ReadonlyArray<Cluster>;
  /** One container of a pod, init containers included. */
  readonly container?: Maybe<Container>;
  /** The containers of the pods that match. */
  readonly containers: ContainerConnection;
  /** One card, by `id` or `uuid`. */
  readonly device?: Maybe<Device>;
  /** A page of physical cards, of every vendor. It takes the right to list nodes. */
  readonly devices: DeviceConnection;
  /** Nodes that have not joined and whose name or address is not in the configured list of known nodes. */
  readonly discoveredNodes: NodeConnection;
  /**
   * What draining all of these nodes together would evict. No pod is sent to one of them, and no room is given twice.
   * The filter must match from 1 to 1,000 nodes, all of one cluster. Needs sight of all pods.
   */
  readonly drainPlan?: Maybe<DrainPlan>;
  /** Where a pod with this request could start now. */
  readonly fit?: Maybe<GpuFit>;
  /** Whether a job's pods could all start now, from their templates. The answer is of one cluster, and no room is given twice. */
  readonly fitPodSets?: Maybe<GpuFit>;
  /** What the jobs that match hold and ask for, in all. */
  readonly gpuDemand: GpuDemand;
  /** One job, by `id` or `name`, whether or not it has finished. */
  readonly gpuJob?: Maybe<GpuJob>;
  /** Jobs that hold or ask for cards. A job is seen by whoever may list pods in its namespace. */
  readonly gpuJobs: GpuJobConnection;
  /** A queue is seen by whoever may list its own kind. */
  readonly gpuQueue?: Maybe<GpuQueue>;
  /** Those that limit or hold cards, by cluster, kind, namespace and name. */
  readonly gpuQueues: GpuQueueConnection;
  /**
   * Gravest first, and then by the cards that the jobs hit hold, of the jobs that the caller may see. It takes the right to
   * list nodes. A healthy cluster has none.
   */
  readonly healthIssues: HealthIssueConnection;
  /** How many issues match. It is a running count, and so is cheap to ask often. It takes the right to list nodes. */
  readonly healthSummary: HealthSummary;
  /** Who holds the cards, largest holder first. */
  readonly holdings: ReadonlyArray<GpuHolding>;
  /**
   * Held cards whose utilisation stayed below the threshold for the whole window. A card without samples is not idle. The
   * quietest come first. Null, with a warning, without Prometheus.
   */
  readonly idleDevices?: Maybe<ReadonlyArray<IdleDevice>>;
  /**
   * Jobs that have held cards for the whole window and stayed below the threshold on all of them. Most cards first. A warning
   * counts those whose use is not known, which are not listed. Null, with a warning, without Prometheus.
   */
  readonly idleJobs?: Maybe<ReadonlyArray<IdleJob>>;
  /**
   * The nodes that match, with each domain's together, and last those that are in none. `orderBy` orders both the domains and
   * the nodes in each, where a domain's name is its cluster and path. `offset` and `first` count nodes.
   */
  readonly nodesByDomain?: Maybe<NodeGrouping>;
  /**
   * Who held cards on a node in the period, from Prometheus. The pods and the node may be gone. The latest to leave come
   * first, and `extensions.warnings` says when `first` has left some out, or when a part of the period has no samples.
   * Null, with a warning, when nothing is known of the node in the period. It needs the right to list nodes, and has only
   * the namespaces in which the caller may list pods.
   */
  readonly pastHolders?: Maybe<ReadonlyArray<PastHolder>>;
  /** One pod, by `id`, `uid` or `name`, whether or not it has cards or has finished. */
  readonly pod?: Maybe<Pod>;
  /** A page of pods, from the namespaces in which the caller may list them. */
  readonly pods: PodConnection;
  /**
   * Taken before the query runs. Subscribe `after` it, on the same socket, and no later change is missed, though the
   * query may already show some of them.
   */
  readonly revision: Scalars['WatchRevision']['output'];
  /** Null when no node has this path. Without `cluster`, a path that several clusters have is an error. */
  readonly topologyDomain?: Maybe<TopologyDomain>;
  /**
   * The domains of one level that have any of the filter's cards, most empty cards first. Nodes that lack the level, or one
   * above it, are in none.
   */
  readonly topologyDomains?: Maybe<ReadonlyArray<TopologyDomain>>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryCapacityArgs = {
  filter?: CapacityFilter;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryCapacityByArgs = {
  by: CapacityKey;
  filter?: CapacityFilter;
  labelKey?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryCapacityHistoryArgs = {
  filter?: CapacityFilter;
  metric: DeviceMetric;
  range?: MetricRange;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryCardHoursArgs = {
  by?: ReadonlyArray<CardHoursKey>;
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  from: Scalars['DateTime']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  to: Scalars['DateTime']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryClusterNodeArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
  uid?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryClusterNodesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: NodeFilter;
  first?: Scalars['Int']['input'];
  orderBy?: NodeOrder;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryContainerArgs = {
  name: Scalars['String']['input'];
  podUid: Scalars['String']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryContainersArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: PodFilter;
  first?: Scalars['Int']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryDeviceArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
  nodeName?: InputMaybe<Scalars['String']['input']>;
  uuid?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryDevicesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: DeviceFilter;
  first?: Scalars['Int']['input'];
  orderBy?: DeviceOrder;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryDiscoveredNodesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  cluster?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryDrainPlanArgs = {
  nodes: NodeFilter;
  options?: DrainOptions;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryFitArgs = {
  request: FitRequest;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryFitPodSetsArgs = {
  request: PodSetsRequest;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryGpuDemandArgs = {
  filter?: GpuJobFilter;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryGpuJobArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
  kind?: InputMaybe<Scalars['String']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
  namespace?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryGpuJobsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: GpuJobFilter;
  first?: Scalars['Int']['input'];
  orderBy?: GpuJobOrder;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryGpuQueueArgs = {
  id: Scalars['ID']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryGpuQueuesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: GpuQueueFilter;
  first?: Scalars['Int']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryHealthIssuesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: HealthIssueFilter;
  first?: Scalars['Int']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryHealthSummaryArgs = {
  filter?: HealthIssueFilter;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryHoldingsArgs = {
  by?: ReadonlyArray<HoldingKey>;
  filter?: PodFilter;
  first?: Scalars['Int']['input'];
  labelKey?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryIdleDevicesArgs = {
  belowPercent?: Scalars['Float']['input'];
  filter?: DeviceFilter;
  first?: Scalars['Int']['input'];
  heldThroughout?: Scalars['Boolean']['input'];
  windowSeconds?: Scalars['Int']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryIdleJobsArgs = {
  belowPercent?: Scalars['Float']['input'];
  filter?: GpuJobFilter;
  first?: Scalars['Int']['input'];
  windowSeconds?: Scalars['Int']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryNodesByDomainArgs = {
  filter?: NodeFilter;
  first?: Scalars['Int']['input'];
  level: Scalars['String']['input'];
  offset?: Scalars['Int']['input'];
  orderBy?: NodeOrder;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryPastHoldersArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
  from: Scalars['DateTime']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  nodeName: Scalars['String']['input'];
  to: Scalars['DateTime']['input'];
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryPodArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
  namespace?: InputMaybe<Scalars['String']['input']>;
  uid?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryPodsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: PodFilter;
  first?: Scalars['Int']['input'];
  orderBy?: PodOrder;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryTopologyDomainArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  level: Scalars['String']['input'];
  path: ReadonlyArray<Scalars['String']['input']>;
};


/**
 * Null means "not known", and never zero. Output enums can gain values. Ids are opaque, and the same on every replica.
 *
 * An answer has only what the caller may see, and its nodes, cards, pods and totals are all as of its `revision`. In the
 * response's `extensions`, `staleClusters` and `staleFeatures` name what is old or left out, and `warnings` say why an
 * answer is empty or partial.
 *
 * A page holds at most 1,000 items, unless the gateway sets another `limits.pageSize`. `PageInfo` says how cursors work.
 * A lookup is null unless every argument given agrees, and several matches are an `AMBIGUOUS` error that lists them.
 */
export type QueryTopologyDomainsArgs = {
  filter?: CapacityFilter;
  first?: Scalars['Int']['input'];
  level: Scalars['String']['input'];
};

/** One resource of a node, in the unit that the field's name gives. */
export type ResourceAmount = {
  readonly __typename?: 'ResourceAmount';
  /** The part that pods can be given, what they have requested included. */
  readonly allocatable?: Maybe<Scalars['Float']['output']>;
  /** All that the machine has. */
  readonly capacity?: Maybe<Scalars['Float']['output']>;
  /** Summed over every unfinished pod on the node, as the scheduler does. */
  readonly requested: Scalars['Float']['output'];
};

/** An amount of an accelerator resource that a container asks for. */
export type ResourceRequest = {
  readonly __typename?: 'ResourceRequest';
  /** In the resource's own units, which may be cards, slices or MiB. */
  readonly quantity: Scalars['Float']['output'];
  /** Such as `nvidia.com/gpu`. */
  readonly resource: Scalars['String']['output'];
};

/**
 * Every pod that is moved has a place to go, taken in this order. Pods of gangs and distributed jobs, pods without a controller, those that a
 * drain would skip and those whose disruption budget allows no eviction are never moved. It prefers the fewest cards moved,
 * and then the fewest pods.
 */
export type RoomPlan = {
  readonly __typename?: 'RoomPlan';
  /** What those pods hold, in whole cards. */
  readonly movedCards: Scalars['Float']['output'];
  /** The pods to evict, each with its destination. */
  readonly moves: ReadonlyArray<PlannedEviction>;
  /** Where the request would then start. */
  readonly nodes: ReadonlyArray<ClusterNode>;
  /** What was not evaluated for the plan as a whole. Each move has its own. */
  readonly unchecked: ReadonlyArray<Scalars['String']['output']>;
};

/** One run of a container, as its node knows it. */
export type RuntimeContainer = {
  readonly __typename?: 'RuntimeContainer';
  /** Null where the kubelet does not say, as for an ordinary init container. */
  readonly assigned?: Maybe<AssignedResources>;
  /** How many were made before it. */
  readonly attempt?: Maybe<Scalars['Int']['output']>;
  readonly createdAt?: Maybe<Scalars['DateTime']['output']>;
  readonly image?: Maybe<Scalars['String']['output']>;
  readonly name: Scalars['String']['output'];
  readonly runtimeId?: Maybe<Scalars['String']['output']>;
  readonly sandboxId?: Maybe<Scalars['String']['output']>;
  readonly state: RuntimeState;
};

/** A pod about which the node and the API server disagree. */
export type RuntimeDrift = {
  readonly __typename?: 'RuntimeDrift';
  /** The devices that the pod has on the node, as in `AssignedDevices`. */
  readonly deviceIds: ReadonlyArray<Scalars['String']['output']>;
  readonly kind: RuntimeDriftKind;
  readonly name: Scalars['String']['output'];
  readonly namespace: Scalars['String']['output'];
  readonly since: Scalars['DateTime']['output'];
};

/** Which side has the pod. */
export type RuntimeDriftKind =
  /** Gone or finished for the API server, yet still on the node. */
  | 'LINGERING'
  /** Running for the API server, yet unknown to the runtime. */
  | 'MISSING';

/** A pod as its node's kubelet and container runtime know it. */
export type RuntimePod = {
  readonly __typename?: 'RuntimePod';
  /** Only the keys that the configuration allows; by default, those of the accelerator allocators. */
  readonly annotations: ReadonlyArray<KubeLabel>;
  readonly containers: ReadonlyArray<RuntimeContainer>;
  readonly labels: ReadonlyArray<KubeLabel>;
  readonly name: Scalars['String']['output'];
  readonly namespace: Scalars['String']['output'];
  /** Null when the API server no longer knows the pod. */
  readonly pod?: Maybe<Pod>;
  readonly sandboxes: ReadonlyArray<PodSandbox>;
  /** As the kubelet knows it, which for a static pod is not its mirror's. */
  readonly uid?: Maybe<Scalars['String']['output']>;
};

/** A pod's becoming active on a node, or letting go of it. */
export type RuntimePodEvent = {
  readonly __typename?: 'RuntimePodEvent';
  /** The removal was forced by the timer while the cgroup still existed, or nothing could tell. */
  readonly forced: Scalars['Boolean']['output'];
  readonly node?: Maybe<ClusterNode>;
  readonly observedAt: Scalars['DateTime']['output'];
  readonly pod: RuntimePod;
  readonly type: WatchEventType;
};

/** A container's state, as the container runtime has it. */
export type RuntimeState =
  | 'CREATED'
  | 'EXITED'
  | 'RUNNING'
  | 'UNKNOWN';

/** A feature with an optional kind whose watch is failing or behind, in a cluster that is otherwise live. */
export type StaleFeature = {
  readonly __typename?: 'StaleFeature';
  readonly cluster: Scalars['String']['output'];
  /** What failed, and what that does to answers. */
  readonly message: Scalars['String']['output'];
  /** Such as `DRA`. */
  readonly name: Scalars['String']['output'];
};

/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type Subscription = {
  readonly __typename?: 'Subscription';
  /** A card's coming and going, and changes in its health, its holders or what is free of it. */
  readonly deviceChanged: DeviceEvent;
  /** A job's own changes. Its place in line, and what is left to its queue, change without an event. */
  readonly gpuJobChanged: GpuJobEvent;
  /**
   * An issue's coming, its changes and its end. A change in which jobs it hits is one too. It is refused as FORBIDDEN to a
   * caller who may list nodes in none of the clusters.
   */
  readonly healthIssueChanged: HealthIssueEvent;
  /** The totals of `capacity`, from the first sync on, and again whenever they differ. */
  readonly liveCapacity: CapacityUpdate;
  /** Sent on opening and whenever a cluster's state changes. */
  readonly liveClusters: ReadonlyArray<Cluster>;
  /** The cards that match, and then those that have changed. */
  readonly liveDevices: DeviceBatch;
  /** With `waiting`, a job is sent again when its line or its queue's quota changes, but not when only the room on nodes does. */
  readonly liveGpuJobs: GpuJobBatch;
  /** The queues that match, and then those that have changed. */
  readonly liveGpuQueues: GpuQueueBatch;
  /** The issues that match, and then those that have changed. */
  readonly liveHealthIssues: HealthIssueBatch;
  /**
   * The nodes that match, and then those that have changed. Requested CPU and memory count if `resources` or `pods` is
   * selected.
   */
  readonly liveNodes: NodeBatch;
  /** The pods that match, and then those that have changed. */
  readonly livePods: PodBatch;
  /** A heartbeat alone is no change, nor are requested CPU and memory; a change in the node's cards or their totals is. */
  readonly nodeChanged: NodeEvent;
  /** The ADDED events of `podChanged`: a pod was created, or entered the filter. */
  readonly podAdded: PodEvent;
  /** Additions, updates and deletions. */
  readonly podChanged: PodEvent;
  /** The DELETED events of `podChanged`: a pod finished, was removed, or left the filter. */
  readonly podDeleted: PodEvent;
  /**
   * ADDED when a pod becomes active on a node. DELETED only when it has really let go: its cgroup is gone, or the
   * force-removal time has passed. It does not open with the present pods, and ends with an error if the agent is lost.
   */
  readonly runtimePodChanged: RuntimePodEvent;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionDeviceChangedArgs = {
  after?: InputMaybe<Scalars['WatchRevision']['input']>;
  changedFields?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  filter?: DeviceFilter;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionGpuJobChangedArgs = {
  after?: InputMaybe<Scalars['WatchRevision']['input']>;
  filter?: GpuJobFilter;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionHealthIssueChangedArgs = {
  after?: InputMaybe<Scalars['WatchRevision']['input']>;
  changedFields?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  filter?: HealthIssueFilter;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionLiveCapacityArgs = {
  filter?: CapacityFilter;
  throttleMs?: Scalars['Int']['input'];
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionLiveDevicesArgs = {
  filter?: DeviceFilter;
  throttleMs?: Scalars['Int']['input'];
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionLiveGpuJobsArgs = {
  filter?: GpuJobFilter;
  throttleMs?: Scalars['Int']['input'];
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionLiveGpuQueuesArgs = {
  filter?: GpuQueueFilter;
  throttleMs?: Scalars['Int']['input'];
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionLiveHealthIssuesArgs = {
  filter?: HealthIssueFilter;
  throttleMs?: Scalars['Int']['input'];
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionLiveNodesArgs = {
  filter?: NodeFilter;
  throttleMs?: Scalars['Int']['input'];
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionLivePodsArgs = {
  filter?: PodFilter;
  throttleMs?: Scalars['Int']['input'];
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionNodeChangedArgs = {
  after?: InputMaybe<Scalars['WatchRevision']['input']>;
  changedFields?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  filter?: NodeFilter;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionPodAddedArgs = {
  after?: InputMaybe<Scalars['WatchRevision']['input']>;
  filter?: PodFilter;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionPodChangedArgs = {
  after?: InputMaybe<Scalars['WatchRevision']['input']>;
  changedFields?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  filter?: PodFilter;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionPodDeletedArgs = {
  after?: InputMaybe<Scalars['WatchRevision']['input']>;
  filter?: PodFilter;
};


/**
 * An event stream ends with an error rather than skip: `REVISION_EXPIRED` when `after` is too old or from another
 * process, `SLOW_CONSUMER` when the client falls too far behind. Entering a filter is ADDED and leaving it is DELETED,
 * so by default a pod is DELETED once, when it finishes. What happened during a lost watch arrives as its net effect.
 *
 * A live view opens with the current state, then sends merged changes at most once per `throttleMs`. It needs no
 * revision: after a reconnect, to any replica, it opens afresh. An item is sent again when its own fields, its
 * allocations or its totals change, but not for a change in telemetry or behind another link.
 */
export type SubscriptionRuntimePodChangedArgs = {
  cluster?: InputMaybe<Scalars['String']['input']>;
  nodeName: Scalars['String']['input'];
};

/** What a taint says about its node, going by its key and words. */
export type TaintKind =
  /** Routine: it keeps the node for pods that ask for its cards, as `nvidia.com/gpu` or AKS's `sku=gpu` does. */
  | 'ACCELERATOR'
  /** An autoscaler has added the node, and it is still starting, as while a driver installs. */
  | 'ARRIVING'
  /** It repeats that the node is not ready, unreachable or cordoned. */
  | 'CONDITION'
  /** An autoscaler or the cloud is removing the node. The taint of a mere candidate for removal is `OTHER`. */
  | 'LEAVING'
  | 'OTHER'
  /** The node is set aside for repair or maintenance, going by the taint's words. */
  | 'REPAIR';

/** A toleration, as in a pod's spec. */
export type TolerationInput = {
  /** `NoSchedule`, `PreferNoSchedule` or `NoExecute`. Without one, it is all three. */
  readonly effect?: InputMaybe<Scalars['String']['input']>;
  /** Without one, `Exists` tolerates every taint. */
  readonly key?: InputMaybe<Scalars['String']['input']>;
  /** `Equal`, which is the default, `Exists`, `Gt` or `Lt`. */
  readonly operator?: InputMaybe<Scalars['String']['input']>;
  readonly value?: InputMaybe<Scalars['String']['input']>;
};

/** The nodes of one cluster that agree on a level, and on every level above it. */
export type TopologyDomain = {
  readonly __typename?: 'TopologyDomain';
  readonly capacity: GpuCapacity;
  readonly cluster: Cluster;
  readonly level: Scalars['String']['output'];
  /** By name. The filter by which the domain was found does not narrow them. */
  readonly nodes: NodeConnection;
  /** Its value at each level, down to its own. */
  readonly path: ReadonlyArray<Scalars['String']['output']>;
};


/** The nodes of one cluster that agree on a level, and on every level above it. */
export type TopologyDomainNodesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: NodeFilter;
  first?: Scalars['Int']['input'];
};

/** What happened to an object, as seen through the subscription's filter. */
export type WatchEventType =
  /** It was created, or entered the filter. */
  | 'ADDED'
  /** It is gone, or left the filter. */
  | 'DELETED'
  /** One of its own fields changed. */
  | 'UPDATED';

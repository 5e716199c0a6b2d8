import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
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
  DateTime: { input: string; output: string; }
  /** A Kubernetes label selector, such as `gpu=on,zone in (a,b)`. */
  LabelSelector: { input: string; output: string; }
  /** A position in one gateway process's history of changes. */
  WatchRevision: { input: string; output: string; }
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

/** The instants of a history. By default the last hour, at a step that gives about 120 samples. */
export type MetricRange = {
  /** By default an hour before `to`, and at most 366 days before it. */
  readonly from?: InputMaybe<Scalars['DateTime']['input']>;
  /** The time between samples, from 1. A range has at most 11,000 steps. */
  readonly stepSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** By default now. */
  readonly to?: InputMaybe<Scalars['DateTime']['input']>;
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

/** How a list of nodes is sorted. */
export type NodeOrder =
  /** By `capacity.allocatedCards`, of the same cards. */
  | 'MOST_ALLOCATED'
  /** By what is left on usable cards, in whole cards. If the filter names vendors, models or families, only those cards count. */
  | 'MOST_FREE'
  | 'NAME';

/** What the scheduler has made of a pod that waits. */
export type PendingReason =
  /** A scheduling gate keeps it from trying. */
  | 'GATED'
  /** No scheduler has given a verdict. */
  | 'UNKNOWN'
  /** It tried, and found no node. */
  | 'UNSCHEDULABLE';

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

/** A pod's `status.phase`. A pod that is PENDING may have a node already, and one that is RUNNING may be crashing. */
export type PodPhase =
  | 'FAILED'
  | 'PENDING'
  | 'RUNNING'
  | 'SUCCEEDED'
  | 'UNKNOWN';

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

/** Which side has the pod. */
export type RuntimeDriftKind =
  /** Gone or finished for the API server, yet still on the node. */
  | 'LINGERING'
  /** Running for the API server, yet unknown to the runtime. */
  | 'MISSING';

/** A container's state, as the container runtime has it. */
export type RuntimeState =
  | 'CREATED'
  | 'EXITED'
  | 'RUNNING'
  | 'UNKNOWN';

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

/** What happened to an object, as seen through the subscription's filter. */
export type WatchEventType =
  /** It was created, or entered the filter. */
  | 'ADDED'
  /** It is gone, or left the filter. */
  | 'DELETED'
  /** One of its own fields changed. */
  | 'UPDATED';

export type UsageFragment = { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null, readonly temperatureCelsius: number | null, readonly powerWatts: number | null, readonly lastErrorCode: number | null, readonly lastErrorMeaning: string | null };

export type RequestedFragment = { readonly allocatable: number | null, readonly requested: number };

export type NodeDetailsFragment = { readonly internalIp: string | null, readonly cordonReason: string | null, readonly joined: boolean, readonly createdAt: string | null, readonly pool: string | null, readonly spot: boolean | null, readonly id: string, readonly name: string, readonly problems: ReadonlyArray<string>, readonly ready: boolean, readonly schedulable: boolean, readonly healthIssues: ReadonlyArray<{ readonly cards: number, readonly advice: string | null, readonly stillSchedulable: boolean, readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null } | null, readonly signals: ReadonlyArray<{ readonly source: string, readonly message: string | null, readonly since: string | null }>, readonly jobs: ReadonlyArray<{ readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } }>, readonly places: ReadonlyArray<{ readonly level: string, readonly value: string | null }>, readonly labels: ReadonlyArray<{ readonly key: string, readonly value: string }>, readonly taints: ReadonlyArray<{ readonly key: string, readonly value: string | null, readonly effect: string, readonly kind: TaintKind }>, readonly system: { readonly osImage: string | null, readonly architecture: string | null, readonly kernelVersion: string | null, readonly containerRuntimeVersion: string | null, readonly kubeletVersion: string | null }, readonly resources: { readonly cpuCores: { readonly allocatable: number | null, readonly requested: number }, readonly memoryBytes: { readonly allocatable: number | null, readonly requested: number }, readonly pods: { readonly allocatable: number | null, readonly requested: number } }, readonly capacity: { readonly cards: number, readonly allocatedCards: number, readonly unhealthyCards: number, readonly missingCards: number, readonly nodes: number, readonly emptyNodes: number, readonly usableCards: number, readonly emptyCards: number, readonly memoryMiB: number | null, readonly freeMemoryMiB: number | null }, readonly devices: ReadonlyArray<{ readonly model: string | null, readonly identifiedBy: CardIdentitySource | null, readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly healthIssues: ReadonlyArray<{ readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null }>, readonly free: { readonly memoryMiB: number | null, readonly cards: number } | null, readonly allocations?: ReadonlyArray<{ readonly id: string }> | null, readonly allocated: { readonly cards: number, readonly slots: number } | null }>, readonly cluster: { readonly name: string } };

export type LiveNodeSubscriptionVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
  seesAllPods: Scalars['Boolean']['input'];
}>;


export type LiveNodeSubscription = { readonly batch: { readonly reset: boolean, readonly synced: boolean, readonly removedIds: ReadonlyArray<string>, readonly upserted: ReadonlyArray<{ readonly internalIp: string | null, readonly cordonReason: string | null, readonly joined: boolean, readonly createdAt: string | null, readonly pool: string | null, readonly spot: boolean | null, readonly id: string, readonly name: string, readonly problems: ReadonlyArray<string>, readonly ready: boolean, readonly schedulable: boolean, readonly healthIssues: ReadonlyArray<{ readonly cards: number, readonly advice: string | null, readonly stillSchedulable: boolean, readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null } | null, readonly signals: ReadonlyArray<{ readonly source: string, readonly message: string | null, readonly since: string | null }>, readonly jobs: ReadonlyArray<{ readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } }>, readonly places: ReadonlyArray<{ readonly level: string, readonly value: string | null }>, readonly labels: ReadonlyArray<{ readonly key: string, readonly value: string }>, readonly taints: ReadonlyArray<{ readonly key: string, readonly value: string | null, readonly effect: string, readonly kind: TaintKind }>, readonly system: { readonly osImage: string | null, readonly architecture: string | null, readonly kernelVersion: string | null, readonly containerRuntimeVersion: string | null, readonly kubeletVersion: string | null }, readonly resources: { readonly cpuCores: { readonly allocatable: number | null, readonly requested: number }, readonly memoryBytes: { readonly allocatable: number | null, readonly requested: number }, readonly pods: { readonly allocatable: number | null, readonly requested: number } }, readonly capacity: { readonly cards: number, readonly allocatedCards: number, readonly unhealthyCards: number, readonly missingCards: number, readonly nodes: number, readonly emptyNodes: number, readonly usableCards: number, readonly emptyCards: number, readonly memoryMiB: number | null, readonly freeMemoryMiB: number | null }, readonly devices: ReadonlyArray<{ readonly model: string | null, readonly identifiedBy: CardIdentitySource | null, readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly healthIssues: ReadonlyArray<{ readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null }>, readonly free: { readonly memoryMiB: number | null, readonly cards: number } | null, readonly allocations?: ReadonlyArray<{ readonly id: string }> | null, readonly allocated: { readonly cards: number, readonly slots: number } | null }>, readonly cluster: { readonly name: string } }> } };

export type NodePodsSubscriptionVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type NodePodsSubscription = { readonly batch: { readonly reset: boolean, readonly synced: boolean, readonly removedIds: ReadonlyArray<string>, readonly upserted: ReadonlyArray<{ readonly healthSeverity: HealthSeverity | null, readonly cards: number, readonly waitingCards: number, readonly createdAt: string | null, readonly phase: PodPhase, readonly statusReason: string | null, readonly terminating: boolean, readonly nodeName: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly allocations: ReadonlyArray<{ readonly device: { readonly id: string } | null }>, readonly workload: { readonly kind: string, readonly name: string } | null, readonly cluster: { readonly name: string } }> } };

export type NodeUseQueryVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type NodeUseQuery = { readonly clusterNode: { readonly usage: { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null, readonly temperatureCelsius: number | null, readonly powerWatts: number | null, readonly lastErrorCode: number | null, readonly lastErrorMeaning: string | null } | null, readonly devices: ReadonlyArray<{ readonly id: string, readonly usage: { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null, readonly temperatureCelsius: number | null, readonly powerWatts: number | null, readonly lastErrorCode: number | null, readonly lastErrorMeaning: string | null } | null }> } | null };

export type NodeHistoryQueryVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
  range: MetricRange;
}>;


export type NodeHistoryQuery = { readonly clusterNode: { readonly allocated: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly utilization: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly memory: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly power: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null } | null };

export type PastHoldersQueryVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
  from: Scalars['DateTime']['input'];
  to: Scalars['DateTime']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type PastHoldersQuery = { readonly pastHolders: ReadonlyArray<{ readonly namespace: string, readonly kind: string, readonly name: string, readonly from: string, readonly to: string, readonly cards: number | null }> | null };

export type NodeAgentQueryVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type NodeAgentQuery = { readonly clusterNode: { readonly runtime: { readonly observedAt: string, readonly drift: ReadonlyArray<{ readonly kind: RuntimeDriftKind, readonly namespace: string, readonly name: string, readonly since: string, readonly deviceIds: ReadonlyArray<string> }> | null } | null } | null, readonly named?: { readonly totalCount: number } };

export type HeldFragment = { readonly id: string, readonly cards: number, readonly memoryMiB: number | null, readonly corePercent: number | null, readonly profile: string | null, readonly container: { readonly name: string } | null };

export type CardQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type CardQuery = { readonly device: { readonly model: string | null, readonly identifiedBy: CardIdentitySource | null, readonly cordonReason: string | null, readonly aliasId: string | null, readonly vendor: DeviceVendor, readonly allocator: DeviceAllocator, readonly mode: string | null, readonly numaNode: number | null, readonly corePercent: number | null, readonly slots: number | null, readonly memoryMiB: number | null, readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly healthIssues: ReadonlyArray<{ readonly cards: number, readonly advice: string | null, readonly stillSchedulable: boolean, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly summary: string, readonly since: string | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null } | null, readonly signals: ReadonlyArray<{ readonly source: string, readonly message: string | null, readonly since: string | null }>, readonly jobs: ReadonlyArray<{ readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } }>, readonly allocated: { readonly memoryMiB: number | null, readonly corePercent: number | null, readonly cards: number, readonly slots: number } | null, readonly allocations: ReadonlyArray<{ readonly id: string, readonly cards: number, readonly memoryMiB: number | null, readonly corePercent: number | null, readonly profile: string | null, readonly pod: { readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }, readonly container: { readonly name: string } | null }> | null, readonly free: { readonly memoryMiB: number | null, readonly cards: number } | null, readonly node: { readonly id: string, readonly name: string, readonly ready: boolean, readonly schedulable: boolean, readonly cluster: { readonly name: string }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> } } | null, readonly named?: { readonly totalCount: number } };

export type CardUseQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type CardUseQuery = { readonly device: { readonly driverVersion: string | null, readonly usage: { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null, readonly temperatureCelsius: number | null, readonly powerWatts: number | null, readonly lastErrorCode: number | null, readonly lastErrorMeaning: string | null } | null, readonly allocations: ReadonlyArray<{ readonly id: string, readonly usage: { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null } | null }> | null } | null, readonly named?: { readonly totalCount: number } };

export type HeldUseFragment = { readonly id: string, readonly usage: { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null } | null };

export type CardHistoryQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  range: MetricRange;
}>;


export type CardHistoryQuery = { readonly device: { readonly utilization: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly memory: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly power: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly temperature: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null } | null };

export type PodQueryVariables = Exact<{
  cluster: Scalars['String']['input'];
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type PodQuery = { readonly pod: { readonly statusMessage: string | null, readonly role: string | null, readonly rank: number | null, readonly taskId: string | null, readonly scheduledAt: string | null, readonly finishedAt: string | null, readonly healthSeverity: HealthSeverity | null, readonly cards: number, readonly waitingCards: number, readonly createdAt: string | null, readonly nodeName: string | null, readonly phase: PodPhase, readonly statusReason: string | null, readonly terminating: boolean, readonly id: string, readonly namespace: string, readonly name: string, readonly job: { readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } } | null, readonly node: { readonly healthIssues: ReadonlyArray<{ readonly cards: number, readonly advice: string | null, readonly stillSchedulable: boolean, readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null } | null, readonly signals: ReadonlyArray<{ readonly source: string, readonly message: string | null, readonly since: string | null }>, readonly jobs: ReadonlyArray<{ readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } }>, readonly capacity: { readonly cards: number, readonly unhealthyCards: number, readonly missingCards: number } } | null, readonly labels: ReadonlyArray<{ readonly key: string, readonly value: string }>, readonly containers: ReadonlyArray<{ readonly id: string, readonly role: ContainerRole, readonly image: string | null, readonly state: ContainerState, readonly restarts: number, readonly name: string, readonly stateReason: string | null, readonly stateMessage: string | null, readonly deviceRequests: ReadonlyArray<{ readonly resource: string, readonly quantity: number }> }>, readonly allocations: ReadonlyArray<{ readonly deviceUuid: string | null, readonly model: string | null, readonly family: string | null, readonly id: string, readonly cards: number, readonly memoryMiB: number | null, readonly corePercent: number | null, readonly profile: string | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly allocated: { readonly cards: number, readonly slots: number } | null, readonly free: { readonly cards: number } | null } | null, readonly container: { readonly name: string } | null }>, readonly workload: { readonly kind: string, readonly name: string } | null, readonly pending: { readonly since: string | null, readonly reason: PendingReason, readonly explanation: string, readonly schedulerMessage: string | null, readonly fit: { readonly unchecked: ReadonlyArray<string>, readonly obstacles: ReadonlyArray<{ readonly reason: FitObstacleReason, readonly nodeCount: number }> } | null } | null, readonly cluster: { readonly name: string } } | null };

export type PodUseQueryVariables = Exact<{
  cluster: Scalars['String']['input'];
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
}>;


export type PodUseQuery = { readonly pod: { readonly allocations: ReadonlyArray<{ readonly id: string, readonly usage: { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null } | null }> } | null };

export type PodHistoryQueryVariables = Exact<{
  cluster: Scalars['String']['input'];
  namespace: Scalars['String']['input'];
  name: Scalars['String']['input'];
  range: MetricRange;
}>;


export type PodHistoryQuery = { readonly pod: { readonly allocations: ReadonlyArray<{ readonly container: { readonly name: string } | null, readonly device: { readonly index: number | null, readonly uuid: string | null } | null, readonly utilization: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly memory: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null }> } | null };

export type HealthCountsQueryVariables = Exact<{
  clusters: ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input'];
}>;


export type HealthCountsQuery = { readonly healthSummary: { readonly faults: number, readonly warnings: number, readonly planned: number, readonly schedulableFaults: number, readonly withoutExporter: ReadonlyArray<string> } };

export type IssueMarkFragment = { readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null };

export type IssueBriefFragment = { readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } };

export type IssueRowFragment = { readonly cards: number, readonly advice: string | null, readonly stillSchedulable: boolean, readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null } | null, readonly signals: ReadonlyArray<{ readonly source: string, readonly message: string | null, readonly since: string | null }>, readonly jobs: ReadonlyArray<{ readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } };

export type HealthIssuesQueryVariables = Exact<{
  filter: HealthIssueFilter;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type HealthIssuesQuery = { readonly healthIssues: { readonly totalCount: number, readonly offset: number, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null }, readonly items: ReadonlyArray<{ readonly cards: number, readonly advice: string | null, readonly stillSchedulable: boolean, readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly node: { readonly schedulable: boolean, readonly id: string, readonly name: string, readonly capacity: { readonly cards: number, readonly usableCards: number }, readonly cluster: { readonly name: string } }, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null } | null, readonly signals: ReadonlyArray<{ readonly source: string, readonly message: string | null, readonly since: string | null }>, readonly jobs: ReadonlyArray<{ readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } }> }> } };

export type GravestIssuesQueryVariables = Exact<{
  clusters: ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input'];
}>;


export type GravestIssuesQuery = { readonly healthIssues: { readonly items: ReadonlyArray<{ readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } }> } };

export type MapIssuesSubscriptionVariables = Exact<{
  names: ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input'];
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type MapIssuesSubscription = { readonly batch: { readonly reset: boolean, readonly synced: boolean, readonly removedIds: ReadonlyArray<string>, readonly upserted: ReadonlyArray<{ readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly node: { readonly id: string }, readonly device: { readonly id: string } | null }> } };

export type IdleJobsQueryVariables = Exact<{
  filter: GpuJobFilter;
  belowPercent: Scalars['Float']['input'];
  windowSeconds: Scalars['Int']['input'];
  first: Scalars['Int']['input'];
}>;


export type IdleJobsQuery = { readonly idleJobs: ReadonlyArray<{ readonly peakUtilizationPercent: number, readonly heldSince: string, readonly job: { readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly families: ReadonlyArray<string>, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } } }> | null };

export type JobNameFragment = { readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } };

export type JobRowFragment = { readonly state: GpuJobState, readonly healthSeverity: HealthSeverity | null, readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly waitingCards: number, readonly createdAt: string | null, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly queue: { readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string } | null, readonly waiting: { readonly position: number | null } | null, readonly cluster: { readonly name: string } };

export type JobWaitFragment = { readonly since: string | null, readonly reason: GpuJobWaitReason, readonly explanation: string, readonly message: string | null, readonly position: number | null, readonly lastEviction: string | null };

export type WaitingJobFragment = { readonly cards: number, readonly waitingCards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly queue: { readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string } | null, readonly waiting: { readonly since: string | null, readonly reason: GpuJobWaitReason, readonly explanation: string, readonly message: string | null, readonly position: number | null, readonly lastEviction: string | null } | null, readonly cluster: { readonly name: string } };

export type JobsQueryVariables = Exact<{
  filter: GpuJobFilter;
  orderBy: GpuJobOrder;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobsQuery = { readonly gpuJobs: { readonly totalCount: number, readonly offset: number, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null }, readonly items: ReadonlyArray<{ readonly state: GpuJobState, readonly healthSeverity: HealthSeverity | null, readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly waitingCards: number, readonly createdAt: string | null, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly queue: { readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string } | null, readonly waiting: { readonly position: number | null } | null, readonly cluster: { readonly name: string } }> } };

export type WaitingJobsQueryVariables = Exact<{
  filter: GpuJobFilter;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type WaitingJobsQuery = { readonly gpuDemand: { readonly waitingCards: number }, readonly gpuJobs: { readonly totalCount: number, readonly offset: number, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null }, readonly items: ReadonlyArray<{ readonly cards: number, readonly waitingCards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly queue: { readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string } | null, readonly waiting: { readonly since: string | null, readonly reason: GpuJobWaitReason, readonly explanation: string, readonly message: string | null, readonly position: number | null, readonly lastEviction: string | null } | null, readonly cluster: { readonly name: string } }> } };

export type JobQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  seesNodes: Scalars['Boolean']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type JobQuery = { readonly gpuJob: { readonly apiGroup: string, readonly startedAt: string | null, readonly priority: number | null, readonly families: ReadonlyArray<string>, readonly minPods: number | null, readonly placedPods: number, readonly state: GpuJobState, readonly healthSeverity: HealthSeverity | null, readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly waitingCards: number, readonly createdAt: string | null, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly healthIssues?: ReadonlyArray<{ readonly cards: number, readonly advice: string | null, readonly stillSchedulable: boolean, readonly summary: string, readonly since: string | null, readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null } | null, readonly signals: ReadonlyArray<{ readonly source: string, readonly message: string | null, readonly since: string | null }>, readonly jobs: ReadonlyArray<{ readonly owner: string | null, readonly team: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } }>, readonly queue: { readonly active: boolean, readonly message: string | null, readonly waitingCards: number, readonly waitingJobCount: number, readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string, readonly cluster: { readonly name: string }, readonly quotas: ReadonlyArray<{ readonly resource: string, readonly flavor: string | null, readonly cardsPerUnit: number | null, readonly nominal: number | null, readonly limit: number | null, readonly used: number, readonly borrowed: number | null, readonly available: number | null }> } | null, readonly waiting: { readonly shortCards: number | null, readonly cardsAhead: number | null, readonly position: number | null, readonly since: string | null, readonly reason: GpuJobWaitReason, readonly explanation: string, readonly message: string | null, readonly lastEviction: string | null } | null, readonly spread: ReadonlyArray<{ readonly level: string, readonly domains: number, readonly nodesOutside: number }>, readonly nodes: { readonly totalCount: number, readonly items: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }> }, readonly pods: { readonly totalCount: number, readonly offset: number, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null }, readonly items: ReadonlyArray<{ readonly healthSeverity: HealthSeverity | null, readonly cards: number, readonly waitingCards: number, readonly role: string | null, readonly rank: number | null, readonly phase: PodPhase, readonly statusReason: string | null, readonly terminating: boolean, readonly nodeName: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }> }, readonly cluster: { readonly name: string } } | null, readonly named?: { readonly totalCount: number } };

export type JobUseQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type JobUseQuery = { readonly gpuJob: { readonly usage: { readonly utilizationPercent: number | null, readonly memoryUsedMiB: number | null } | null } | null, readonly named?: { readonly totalCount: number } };

export type JobRoomQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  seesAllPods: Scalars['Boolean']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type JobRoomQuery = { readonly gpuJob: { readonly waiting: { readonly fit: { readonly fits: boolean, readonly makeRoomGaveUp?: boolean | null, readonly domains: ReadonlyArray<{ readonly copies: number, readonly domain: { readonly level: string, readonly path: ReadonlyArray<string>, readonly cluster: { readonly name: string }, readonly capacity: { readonly cards: number, readonly emptyCards: number } } }>, readonly obstacles: ReadonlyArray<{ readonly reason: FitObstacleReason, readonly nodeCount: number, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }> }>, readonly makeRoom?: { readonly unchecked: ReadonlyArray<string>, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly moves: ReadonlyArray<{ readonly unchecked: ReadonlyArray<string>, readonly pod: { readonly nodeName: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }, readonly destination: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } | null }> } | null } | null } | null } | null, readonly named?: { readonly totalCount: number } };

export type PodRowFragment = { readonly healthSeverity: HealthSeverity | null, readonly cards: number, readonly waitingCards: number, readonly createdAt: string | null, readonly phase: PodPhase, readonly statusReason: string | null, readonly terminating: boolean, readonly nodeName: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly workload: { readonly kind: string, readonly name: string } | null, readonly cluster: { readonly name: string } };

export type CardFaceFragment = { readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly allocated: { readonly cards: number, readonly slots: number } | null, readonly free: { readonly cards: number } | null };

export type CardRowFragment = { readonly memoryMiB: number | null, readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly healthIssues: ReadonlyArray<{ readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null }>, readonly free: { readonly memoryMiB: number | null, readonly cards: number } | null, readonly node: { readonly id: string, readonly name: string, readonly ready: boolean, readonly schedulable: boolean, readonly cluster: { readonly name: string }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> }, readonly allocated: { readonly cards: number, readonly slots: number } | null };

export type PagingFragment = { readonly hasNextPage: boolean, readonly endCursor: string | null };

export type PodsQueryVariables = Exact<{
  filter: PodFilter;
  orderBy: PodOrder;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PodsQuery = { readonly pods: { readonly totalCount: number, readonly offset: number, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null }, readonly items: ReadonlyArray<{ readonly healthSeverity: HealthSeverity | null, readonly cards: number, readonly waitingCards: number, readonly createdAt: string | null, readonly phase: PodPhase, readonly statusReason: string | null, readonly terminating: boolean, readonly nodeName: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly workload: { readonly kind: string, readonly name: string } | null, readonly cluster: { readonly name: string } }> } };

export type CardsQueryVariables = Exact<{
  filter: DeviceFilter;
  orderBy: DeviceOrder;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type CardsQuery = { readonly devices: { readonly totalCount: number, readonly offset: number, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null }, readonly items: ReadonlyArray<{ readonly memoryMiB: number | null, readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly healthIssues: ReadonlyArray<{ readonly id: string, readonly severity: HealthSeverity, readonly kind: HealthIssueKind, readonly code: number | null }>, readonly free: { readonly memoryMiB: number | null, readonly cards: number } | null, readonly node: { readonly id: string, readonly name: string, readonly ready: boolean, readonly schedulable: boolean, readonly cluster: { readonly name: string }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> }, readonly allocated: { readonly cards: number, readonly slots: number } | null }> } };

export type NodesQueryVariables = Exact<{
  filter: NodeFilter;
  first: Scalars['Int']['input'];
}>;


export type NodesQuery = { readonly clusterNodes: { readonly totalCount: number, readonly items: ReadonlyArray<{ readonly internalIp: string | null, readonly id: string, readonly name: string, readonly problems: ReadonlyArray<string>, readonly ready: boolean, readonly schedulable: boolean, readonly cluster: { readonly name: string }, readonly capacity: { readonly cards: number, readonly allocatedCards: number, readonly unhealthyCards: number, readonly missingCards: number }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> }> } };

export type MapTilesSubscriptionVariables = Exact<{
  names: ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input'];
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  withModels: Scalars['Boolean']['input'];
}>;


export type MapTilesSubscription = { readonly batch: { readonly reset: boolean, readonly synced: boolean, readonly removedIds: ReadonlyArray<string>, readonly upserted: ReadonlyArray<{ readonly id: string, readonly problems: ReadonlyArray<string>, readonly ready: boolean, readonly schedulable: boolean, readonly devices: ReadonlyArray<{ readonly model?: string | null, readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly allocated: { readonly cards: number, readonly slots: number } | null, readonly free: { readonly cards: number } | null }>, readonly capacity: { readonly cards: number, readonly allocatedCards: number, readonly unhealthyCards: number, readonly missingCards: number }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> }> } };

export type TileFragment = { readonly id: string, readonly problems: ReadonlyArray<string>, readonly ready: boolean, readonly schedulable: boolean, readonly devices: ReadonlyArray<{ readonly model?: string | null, readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly cordoned: boolean, readonly usable: boolean | null, readonly empty: boolean, readonly allocated: { readonly cards: number, readonly slots: number } | null, readonly free: { readonly cards: number } | null }>, readonly capacity: { readonly cards: number, readonly allocatedCards: number, readonly unhealthyCards: number, readonly missingCards: number }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> };

export type MapPlacesQueryVariables = Exact<{
  filter: NodeFilter;
  orderBy: NodeOrder;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type MapPlacesQuery = { readonly clusterNodes: { readonly totalCount: number, readonly items: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }> } };

export type MapGroupsQueryVariables = Exact<{
  level: Scalars['String']['input'];
  filter: NodeFilter;
  orderBy: NodeOrder;
  offset: Scalars['Int']['input'];
  first: Scalars['Int']['input'];
}>;


export type MapGroupsQuery = { readonly nodesByDomain: { readonly sizes: ReadonlyArray<number>, readonly groups: ReadonlyArray<{ readonly index: number, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly domain: { readonly level: string, readonly path: ReadonlyArray<string>, readonly cluster: { readonly name: string } } | null, readonly capacity: { readonly cards: number, readonly emptyCards: number } }> } | null };

export type MapGroupFragment = { readonly index: number, readonly domain: { readonly level: string, readonly path: ReadonlyArray<string>, readonly cluster: { readonly name: string } } | null, readonly capacity: { readonly cards: number, readonly emptyCards: number } };

export type MapSeekQueryVariables = Exact<{
  filter: NodeFilter;
  orderBy: NodeOrder;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type MapSeekQuery = { readonly clusterNodes: { readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type MapUseQueryVariables = Exact<{
  names: ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input'];
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type MapUseQuery = { readonly clusterNodes: { readonly items: ReadonlyArray<{ readonly id: string, readonly usage: { readonly utilizationPercent: number | null } | null, readonly devices: ReadonlyArray<{ readonly id: string, readonly usage: { readonly utilizationPercent: number | null } | null }> }> } };

export type TotalsFragment = { readonly nodes: number, readonly emptyNodes: number, readonly cards: number, readonly usableCards: number, readonly unhealthyCards: number, readonly missingCards: number, readonly allocatedCards: number, readonly emptyCards: number, readonly memoryMiB: number | null, readonly freeMemoryMiB: number | null };

export type FleetTotalsQueryVariables = Exact<{
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type FleetTotalsQuery = { readonly capacity: { readonly nodes: number, readonly emptyNodes: number, readonly cards: number, readonly usableCards: number, readonly unhealthyCards: number, readonly missingCards: number, readonly allocatedCards: number, readonly emptyCards: number, readonly memoryMiB: number | null, readonly freeMemoryMiB: number | null } | null };

export type DemandQueryVariables = Exact<{
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type DemandQuery = { readonly running: { readonly totalCount: number }, readonly gpuDemand: { readonly cards: number, readonly waitingJobs: number, readonly waitingCards: number }, readonly longest: { readonly items: ReadonlyArray<{ readonly waiting: { readonly since: string | null } | null }> } };

export type CapacityByFamilyQueryVariables = Exact<{
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type CapacityByFamilyQuery = { readonly capacityBy: ReadonlyArray<{ readonly key: string | null, readonly capacity: { readonly nodes: number, readonly emptyNodes: number, readonly cards: number, readonly usableCards: number, readonly unhealthyCards: number, readonly missingCards: number, readonly allocatedCards: number, readonly emptyCards: number, readonly memoryMiB: number | null, readonly freeMemoryMiB: number | null } }> | null };

export type LargestJobsQueryVariables = Exact<{
  filter: GpuJobFilter;
}>;


export type LargestJobsQuery = { readonly gpuJobs: { readonly items: ReadonlyArray<{ readonly cards: number, readonly waitingCards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly pods: number, readonly cluster: { readonly name: string } }> } };

export type HoldersQueryVariables = Exact<{
  by: HoldingKey;
  filter: PodFilter;
}>;


export type HoldersQuery = { readonly holdings: ReadonlyArray<{ readonly cluster: string | null, readonly namespace: string | null, readonly pods: number, readonly cards: number, readonly waitingCards: number, readonly workload: { readonly kind: string, readonly name: string } | null }> };

export type FleetHistoryQueryVariables = Exact<{
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  range: MetricRange;
}>;


export type FleetHistoryQuery = { readonly allocated: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null, readonly utilization: ReadonlyArray<{ readonly at: string, readonly value: number | null }> | null };

export type IdleCardsQueryVariables = Exact<{
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type IdleCardsQuery = { readonly idleDevices: ReadonlyArray<{ readonly peakUtilizationPercent: number, readonly uuid: string | null, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null, readonly node: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } }, readonly pods: ReadonlyArray<{ readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }> }> | null, readonly named?: { readonly totalCount: number } };

export type ProblemsQueryVariables = Exact<{
  first: Scalars['Int']['input'];
}>;


export type ProblemsQuery = { readonly clusters: ReadonlyArray<{ readonly name: string, readonly problems: ReadonlyArray<{ readonly kind: string, readonly namespace: string | null, readonly name: string, readonly message: string }> }> };

export type NewestPodsQueryVariables = Exact<{
  filter: PodFilter;
}>;


export type NewestPodsQuery = { readonly pods: { readonly items: ReadonlyArray<{ readonly createdAt: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }> } };

export type PodChangesSubscriptionVariables = Exact<{
  filter: PodFilter;
}>;


export type PodChangesSubscription = { readonly podChanged: { readonly type: WatchEventType, readonly reason: DeletionReason | null, readonly observedAt: string, readonly changedFields: ReadonlyArray<string>, readonly pod: { readonly phase: PodPhase, readonly statusReason: string | null, readonly terminating: boolean, readonly nodeName: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } } } };

export type NodeChangesSubscriptionVariables = Exact<{
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type NodeChangesSubscription = { readonly nodeChanged: { readonly type: WatchEventType, readonly observedAt: string, readonly changedFields: ReadonlyArray<string>, readonly node: { readonly id: string, readonly name: string, readonly ready: boolean, readonly schedulable: boolean, readonly cluster: { readonly name: string }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> } } };

export type CardFailuresSubscriptionVariables = Exact<{
  clusters?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
}>;


export type CardFailuresSubscription = { readonly deviceChanged: { readonly type: WatchEventType, readonly reason: DeletionReason | null, readonly observedAt: string, readonly changedFields: ReadonlyArray<string>, readonly device: { readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly healthy: boolean | null, readonly missing: boolean, readonly node: { readonly id: string, readonly name: string, readonly capacity: { readonly cards: number, readonly unhealthyCards: number }, readonly cluster: { readonly name: string } } } } };

export type QueueNameFragment = { readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string };

export type QuotaFragment = { readonly resource: string, readonly flavor: string | null, readonly cardsPerUnit: number | null, readonly nominal: number | null, readonly limit: number | null, readonly used: number, readonly borrowed: number | null, readonly available: number | null };

export type QueueRowFragment = { readonly active: boolean, readonly message: string | null, readonly waitingCards: number, readonly waitingJobCount: number, readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string, readonly cluster: { readonly name: string }, readonly quotas: ReadonlyArray<{ readonly resource: string, readonly flavor: string | null, readonly cardsPerUnit: number | null, readonly nominal: number | null, readonly limit: number | null, readonly used: number, readonly borrowed: number | null, readonly available: number | null }> };

export type LiveQueuesSubscriptionVariables = Exact<{
  filter: GpuQueueFilter;
}>;


export type LiveQueuesSubscription = { readonly batch: { readonly reset: boolean, readonly synced: boolean, readonly removedIds: ReadonlyArray<string>, readonly upserted: ReadonlyArray<{ readonly active: boolean, readonly message: string | null, readonly waitingCards: number, readonly waitingJobCount: number, readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string, readonly parent: { readonly id: string } | null, readonly cluster: { readonly name: string }, readonly quotas: ReadonlyArray<{ readonly resource: string, readonly flavor: string | null, readonly cardsPerUnit: number | null, readonly nominal: number | null, readonly limit: number | null, readonly used: number, readonly borrowed: number | null, readonly available: number | null }> }> } };

export type QueueNamesQueryVariables = Exact<{
  filter: GpuQueueFilter;
}>;


export type QueueNamesQuery = { readonly gpuQueues: { readonly items: ReadonlyArray<{ readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string, readonly cluster: { readonly name: string } }> } };

export type QueueQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type QueueQuery = { readonly gpuQueue: { readonly active: boolean, readonly message: string | null, readonly waitingCards: number, readonly waitingJobCount: number, readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string, readonly parent: { readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string } | null, readonly children: ReadonlyArray<{ readonly active: boolean, readonly message: string | null, readonly waitingCards: number, readonly waitingJobCount: number, readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string, readonly cluster: { readonly name: string }, readonly quotas: ReadonlyArray<{ readonly resource: string, readonly flavor: string | null, readonly cardsPerUnit: number | null, readonly nominal: number | null, readonly limit: number | null, readonly used: number, readonly borrowed: number | null, readonly available: number | null }> }>, readonly cluster: { readonly name: string }, readonly quotas: ReadonlyArray<{ readonly resource: string, readonly flavor: string | null, readonly cardsPerUnit: number | null, readonly nominal: number | null, readonly limit: number | null, readonly used: number, readonly borrowed: number | null, readonly available: number | null }> } | null, readonly named?: { readonly totalCount: number } };

export type QueueLineQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  namespaces?: InputMaybe<ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input']>;
  isNamed: Scalars['Boolean']['input'];
}>;


export type QueueLineQuery = { readonly gpuQueue: { readonly waitingJobCount: number, readonly waitingJobs: ReadonlyArray<{ readonly cards: number, readonly waitingCards: number, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly queue: { readonly id: string, readonly system: GpuQueueSystem, readonly kind: string, readonly namespace: string | null, readonly name: string } | null, readonly waiting: { readonly since: string | null, readonly reason: GpuJobWaitReason, readonly explanation: string, readonly message: string | null, readonly position: number | null, readonly lastEviction: string | null } | null, readonly cluster: { readonly name: string } }> } | null, readonly named?: { readonly totalCount: number } };

export type CordonMutationVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
  reason?: InputMaybe<Scalars['String']['input']>;
  dryRun: Scalars['Boolean']['input'];
}>;


export type CordonMutation = { readonly payload: { readonly warnings: ReadonlyArray<string>, readonly userErrors: ReadonlyArray<{ readonly message: string }> } };

export type UncordonMutationVariables = Exact<{
  cluster: Scalars['String']['input'];
  name: Scalars['String']['input'];
  dryRun: Scalars['Boolean']['input'];
}>;


export type UncordonMutation = { readonly payload: { readonly warnings: ReadonlyArray<string>, readonly userErrors: ReadonlyArray<{ readonly message: string }> } };

export type CardCordonRefusalQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type CardCordonRefusalQuery = { readonly device: { readonly cordonRefusal: { readonly code: NodeActionErrorCode, readonly message: string } | null } | null };

export type CordonCardMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  reason?: InputMaybe<Scalars['String']['input']>;
  dryRun: Scalars['Boolean']['input'];
}>;


export type CordonCardMutation = { readonly payload: { readonly warnings: ReadonlyArray<string>, readonly userErrors: ReadonlyArray<{ readonly message: string }> } };

export type UncordonCardMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  dryRun: Scalars['Boolean']['input'];
}>;


export type UncordonCardMutation = { readonly payload: { readonly warnings: ReadonlyArray<string>, readonly userErrors: ReadonlyArray<{ readonly message: string }> } };

export type DrainPodFragment = { readonly uid: string, readonly nodeName: string | null, readonly phase: PodPhase, readonly cards: number, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } };

export type DrainPlanQueryVariables = Exact<{
  nodes: NodeFilter;
  options: DrainOptions;
}>;


export type DrainPlanQuery = { readonly drainPlan: { readonly blocked: boolean, readonly podUids: ReadonlyArray<string>, readonly roomUnknownPods: number, readonly unchecked: ReadonlyArray<string>, readonly strandedRange: { readonly fewest: number, readonly most: number }, readonly interruptions: ReadonlyArray<{ readonly stopsGang: boolean, readonly cards: number, readonly cardsElsewhere: number, readonly nodesElsewhere: number, readonly job: { readonly owner: string | null, readonly id: string, readonly namespace: string, readonly kind: string, readonly name: string, readonly cluster: { readonly name: string } } }>, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly pods: ReadonlyArray<{ readonly outcome: DrainOutcome, readonly blockers: ReadonlyArray<DrainBlocker>, readonly message: string | null, readonly stranded: boolean, readonly roomUnknown: boolean, readonly dependsOnScheduler: boolean, readonly pod: { readonly uid: string, readonly nodeName: string | null, readonly phase: PodPhase, readonly cards: number, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }, readonly destination: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } | null }> } | null };

export type DomainNodesQueryVariables = Exact<{
  level: Scalars['String']['input'];
  filter: NodeFilter;
  orderBy: NodeOrder;
  offset: Scalars['Int']['input'];
}>;


export type DomainNodesQuery = { readonly nodesByDomain: { readonly groups: ReadonlyArray<{ readonly domain: { readonly path: ReadonlyArray<string>, readonly cluster: { readonly name: string }, readonly nodes: { readonly totalCount: number, readonly items: ReadonlyArray<{ readonly name: string }> } } | null }> } | null };

export type DrainMutationVariables = Exact<{
  cluster: Scalars['String']['input'];
  names: ReadonlyArray<Scalars['String']['input']> | Scalars['String']['input'];
  options: DrainOptions;
  reason?: InputMaybe<Scalars['String']['input']>;
}>;


export type DrainMutation = { readonly payload: { readonly complete: boolean, readonly nodes: ReadonlyArray<{ readonly name: string, readonly schedulable: boolean }>, readonly pods: ReadonlyArray<{ readonly outcome: DrainOutcome, readonly blockers: ReadonlyArray<DrainBlocker>, readonly message: string | null, readonly pod: { readonly uid: string, readonly nodeName: string | null, readonly phase: PodPhase, readonly cards: number, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } } }>, readonly userErrors: ReadonlyArray<{ readonly code: NodeActionErrorCode, readonly message: string }> } };

export type WaitingFragment = { readonly nodeName: string | null, readonly waitingCards: number, readonly containers: ReadonlyArray<{ readonly name: string, readonly stateReason: string | null, readonly stateMessage: string | null, readonly deviceRequests: ReadonlyArray<{ readonly resource: string, readonly quantity: number }> }>, readonly pending: { readonly since: string | null, readonly reason: PendingReason, readonly explanation: string, readonly schedulerMessage: string | null, readonly fit: { readonly unchecked: ReadonlyArray<string>, readonly obstacles: ReadonlyArray<{ readonly reason: FitObstacleReason, readonly nodeCount: number }> } | null } | null };

export type WaitingPodsQueryVariables = Exact<{
  filter: PodFilter;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type WaitingPodsQuery = { readonly pods: { readonly totalCount: number, readonly offset: number, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null }, readonly items: ReadonlyArray<{ readonly createdAt: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly nodeName: string | null, readonly waitingCards: number, readonly cluster: { readonly name: string }, readonly containers: ReadonlyArray<{ readonly name: string, readonly stateReason: string | null, readonly stateMessage: string | null, readonly deviceRequests: ReadonlyArray<{ readonly resource: string, readonly quantity: number }> }>, readonly pending: { readonly since: string | null, readonly reason: PendingReason, readonly explanation: string, readonly schedulerMessage: string | null, readonly fit: { readonly unchecked: ReadonlyArray<string>, readonly obstacles: ReadonlyArray<{ readonly reason: FitObstacleReason, readonly nodeCount: number }> } | null } | null }> } };

export type RoomFragment = { readonly fits: boolean, readonly makeRoomGaveUp?: boolean | null, readonly domains: ReadonlyArray<{ readonly copies: number, readonly domain: { readonly level: string, readonly path: ReadonlyArray<string>, readonly cluster: { readonly name: string }, readonly capacity: { readonly cards: number, readonly emptyCards: number } } }>, readonly obstacles: ReadonlyArray<{ readonly reason: FitObstacleReason, readonly nodeCount: number, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }> }>, readonly makeRoom?: { readonly unchecked: ReadonlyArray<string>, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly moves: ReadonlyArray<{ readonly unchecked: ReadonlyArray<string>, readonly pod: { readonly nodeName: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }, readonly destination: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } | null }> } | null };

export type FitQueryVariables = Exact<{
  request: FitRequest;
  seesAllPods: Scalars['Boolean']['input'];
}>;


export type FitQuery = { readonly fit: { readonly quotaHolder: string | null, readonly quotaNeeded: number | null, readonly copies: number, readonly nodeCount: number, readonly explanation: string | null, readonly unchecked: ReadonlyArray<string>, readonly fits: boolean, readonly makeRoomGaveUp?: boolean | null, readonly quota: { readonly resource: string, readonly flavor: string | null, readonly cardsPerUnit: number | null, readonly nominal: number | null, readonly limit: number | null, readonly used: number, readonly borrowed: number | null, readonly available: number | null } | null, readonly candidates: ReadonlyArray<{ readonly copies: number, readonly node: { readonly id: string, readonly name: string, readonly devices: ReadonlyArray<{ readonly family: string | null }>, readonly cluster: { readonly name: string } }, readonly devices: ReadonlyArray<{ readonly id: string, readonly index: number | null, readonly uuid: string | null, readonly family: string | null }> }>, readonly domains: ReadonlyArray<{ readonly copies: number, readonly domain: { readonly level: string, readonly path: ReadonlyArray<string>, readonly cluster: { readonly name: string }, readonly capacity: { readonly cards: number, readonly emptyCards: number } } }>, readonly obstacles: ReadonlyArray<{ readonly reason: FitObstacleReason, readonly nodeCount: number, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }> }>, readonly makeRoom?: { readonly unchecked: ReadonlyArray<string>, readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly cluster: { readonly name: string } }>, readonly moves: ReadonlyArray<{ readonly unchecked: ReadonlyArray<string>, readonly pod: { readonly nodeName: string | null, readonly cards: number, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } }, readonly destination: { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } } | null }> } | null } | null };

export type ClustersQueryVariables = Exact<{ [key: string]: never; }>;


export type ClustersQuery = { readonly clusters: ReadonlyArray<{ readonly name: string, readonly simulated: boolean, readonly kubernetesVersion: string | null, readonly state: ClusterState, readonly stateMessage: string | null, readonly lastContactAt: string | null, readonly topologyLevels: ReadonlyArray<string>, readonly staleFeatures: ReadonlyArray<{ readonly name: string, readonly message: string }>, readonly access: { readonly user: string | null, readonly seesNodes: boolean, readonly seesAllPods: boolean, readonly changesNodes: boolean, readonly readOnlyReason: string | null, readonly drainsNodes: boolean, readonly namespaces: ReadonlyArray<string> | null, readonly searching: boolean } }> };

export type ClusterStatesSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type ClusterStatesSubscription = { readonly liveClusters: ReadonlyArray<{ readonly name: string, readonly state: ClusterState, readonly staleFeatures: ReadonlyArray<{ readonly name: string }> }> };

export type NodeNameFragment = { readonly id: string, readonly name: string, readonly cluster: { readonly name: string } };

export type NodeStateFragment = { readonly ready: boolean, readonly schedulable: boolean, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> };

export type NodeTroubleFragment = { readonly problems: ReadonlyArray<string>, readonly ready: boolean, readonly schedulable: boolean, readonly capacity: { readonly cards: number, readonly allocatedCards: number, readonly unhealthyCards: number, readonly missingCards: number }, readonly taints: ReadonlyArray<{ readonly kind: TaintKind }> };

export type PodNameFragment = { readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } };

export type PodStateFragment = { readonly phase: PodPhase, readonly statusReason: string | null, readonly terminating: boolean, readonly nodeName: string | null, readonly id: string, readonly namespace: string, readonly name: string, readonly cluster: { readonly name: string } };

export type SampleFragment = { readonly at: string, readonly value: number | null };

export type CardKindsQueryVariables = Exact<{
  by: CapacityKey;
  filter: CapacityFilter;
}>;


export type CardKindsQuery = { readonly capacityBy: ReadonlyArray<{ readonly key: string | null }> | null };

export type NamedNamespaceFragment = { readonly named?: { readonly totalCount: number } };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const UsageFragmentDoc = new TypedDocumentString(`
    fragment Usage on DeviceUsage {
  utilizationPercent
  memoryUsedMiB
  temperatureCelsius
  powerWatts
  lastErrorCode
  lastErrorMeaning
}
    `, {"fragmentName":"Usage"}) as unknown as TypedDocumentString<UsageFragment, unknown>;
export const NodeNameFragmentDoc = new TypedDocumentString(`
    fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
    `, {"fragmentName":"NodeName"}) as unknown as TypedDocumentString<NodeNameFragment, unknown>;
export const NodeStateFragmentDoc = new TypedDocumentString(`
    fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}
    `, {"fragmentName":"NodeState"}) as unknown as TypedDocumentString<NodeStateFragment, unknown>;
export const NodeTroubleFragmentDoc = new TypedDocumentString(`
    fragment NodeTrouble on ClusterNode {
  ...NodeState
  problems
  capacity {
    cards
    allocatedCards
    unhealthyCards
    missingCards
  }
}
    fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}`, {"fragmentName":"NodeTrouble"}) as unknown as TypedDocumentString<NodeTroubleFragment, unknown>;
export const IssueMarkFragmentDoc = new TypedDocumentString(`
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
    `, {"fragmentName":"IssueMark"}) as unknown as TypedDocumentString<IssueMarkFragment, unknown>;
export const IssueBriefFragmentDoc = new TypedDocumentString(`
    fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}`, {"fragmentName":"IssueBrief"}) as unknown as TypedDocumentString<IssueBriefFragment, unknown>;
export const JobNameFragmentDoc = new TypedDocumentString(`
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
    `, {"fragmentName":"JobName"}) as unknown as TypedDocumentString<JobNameFragment, unknown>;
export const IssueRowFragmentDoc = new TypedDocumentString(`
    fragment IssueRow on HealthIssue {
  ...IssueBrief
  cards
  advice
  stillSchedulable
  device {
    id
    index
    uuid
  }
  signals {
    source
    message
    since
  }
  jobs {
    ...JobName
    owner
    team
    cards
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}`, {"fragmentName":"IssueRow"}) as unknown as TypedDocumentString<IssueRowFragment, unknown>;
export const RequestedFragmentDoc = new TypedDocumentString(`
    fragment Requested on ResourceAmount {
  allocatable
  requested
}
    `, {"fragmentName":"Requested"}) as unknown as TypedDocumentString<RequestedFragment, unknown>;
export const TotalsFragmentDoc = new TypedDocumentString(`
    fragment Totals on GpuCapacity {
  nodes
  emptyNodes
  cards
  usableCards
  unhealthyCards
  missingCards
  allocatedCards
  emptyCards
  memoryMiB
  freeMemoryMiB
}
    `, {"fragmentName":"Totals"}) as unknown as TypedDocumentString<TotalsFragment, unknown>;
export const CardFaceFragmentDoc = new TypedDocumentString(`
    fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
    `, {"fragmentName":"CardFace"}) as unknown as TypedDocumentString<CardFaceFragment, unknown>;
export const NodeDetailsFragmentDoc = new TypedDocumentString(`
    fragment NodeDetails on ClusterNode {
  ...NodeName
  internalIp
  ...NodeTrouble
  cordonReason
  healthIssues {
    ...IssueRow
  }
  joined
  createdAt
  pool
  spot
  places {
    level
    value
  }
  labels {
    key
    value
  }
  taints {
    key
    value
    effect
    kind
  }
  system {
    osImage
    architecture
    kernelVersion
    containerRuntimeVersion
    kubeletVersion
  }
  resources {
    cpuCores {
      ...Requested
    }
    memoryBytes {
      ...Requested
    }
    pods {
      ...Requested
    }
  }
  capacity {
    ...Totals
  }
  devices {
    ...CardFace
    model
    identifiedBy
    healthIssues {
      ...IssueMark
    }
    free {
      memoryMiB
    }
    allocations @include(if: $seesAllPods) {
      id
    }
  }
}
    fragment Requested on ResourceAmount {
  allocatable
  requested
}
fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment IssueRow on HealthIssue {
  ...IssueBrief
  cards
  advice
  stillSchedulable
  device {
    id
    index
    uuid
  }
  signals {
    source
    message
    since
  }
  jobs {
    ...JobName
    owner
    team
    cards
  }
}
fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment Totals on GpuCapacity {
  nodes
  emptyNodes
  cards
  usableCards
  unhealthyCards
  missingCards
  allocatedCards
  emptyCards
  memoryMiB
  freeMemoryMiB
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}
fragment NodeTrouble on ClusterNode {
  ...NodeState
  problems
  capacity {
    cards
    allocatedCards
    unhealthyCards
    missingCards
  }
}`, {"fragmentName":"NodeDetails"}) as unknown as TypedDocumentString<NodeDetailsFragment, unknown>;
export const HeldFragmentDoc = new TypedDocumentString(`
    fragment Held on DeviceAllocation {
  id
  cards
  memoryMiB
  corePercent
  profile
  container {
    name
  }
}
    `, {"fragmentName":"Held"}) as unknown as TypedDocumentString<HeldFragment, unknown>;
export const HeldUseFragmentDoc = new TypedDocumentString(`
    fragment HeldUse on DeviceAllocation {
  id
  usage {
    utilizationPercent
    memoryUsedMiB
  }
}
    `, {"fragmentName":"HeldUse"}) as unknown as TypedDocumentString<HeldUseFragment, unknown>;
export const QueueNameFragmentDoc = new TypedDocumentString(`
    fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}
    `, {"fragmentName":"QueueName"}) as unknown as TypedDocumentString<QueueNameFragment, unknown>;
export const JobRowFragmentDoc = new TypedDocumentString(`
    fragment JobRow on GpuJob {
  ...JobName
  state
  healthSeverity
  owner
  team
  cards
  waitingCards
  createdAt
  queue {
    ...QueueName
  }
  waiting {
    position
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}`, {"fragmentName":"JobRow"}) as unknown as TypedDocumentString<JobRowFragment, unknown>;
export const JobWaitFragmentDoc = new TypedDocumentString(`
    fragment JobWait on GpuJobWaiting {
  since
  reason
  explanation
  message
  position
  lastEviction
}
    `, {"fragmentName":"JobWait"}) as unknown as TypedDocumentString<JobWaitFragment, unknown>;
export const WaitingJobFragmentDoc = new TypedDocumentString(`
    fragment WaitingJob on GpuJob {
  ...JobName
  cards
  waitingCards
  queue {
    ...QueueName
  }
  waiting {
    ...JobWait
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment JobWait on GpuJobWaiting {
  since
  reason
  explanation
  message
  position
  lastEviction
}
fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}`, {"fragmentName":"WaitingJob"}) as unknown as TypedDocumentString<WaitingJobFragment, unknown>;
export const PodNameFragmentDoc = new TypedDocumentString(`
    fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
    `, {"fragmentName":"PodName"}) as unknown as TypedDocumentString<PodNameFragment, unknown>;
export const PodStateFragmentDoc = new TypedDocumentString(`
    fragment PodState on Pod {
  ...PodName
  phase
  statusReason
  terminating
  nodeName
}
    fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`, {"fragmentName":"PodState"}) as unknown as TypedDocumentString<PodStateFragment, unknown>;
export const PodRowFragmentDoc = new TypedDocumentString(`
    fragment PodRow on Pod {
  ...PodState
  healthSeverity
  cards
  waitingCards
  createdAt
  workload {
    kind
    name
  }
}
    fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment PodState on Pod {
  ...PodName
  phase
  statusReason
  terminating
  nodeName
}`, {"fragmentName":"PodRow"}) as unknown as TypedDocumentString<PodRowFragment, unknown>;
export const CardRowFragmentDoc = new TypedDocumentString(`
    fragment CardRow on Device {
  ...CardFace
  healthIssues {
    ...IssueMark
  }
  memoryMiB
  free {
    memoryMiB
  }
  node {
    ...NodeName
    ...NodeState
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}`, {"fragmentName":"CardRow"}) as unknown as TypedDocumentString<CardRowFragment, unknown>;
export const PagingFragmentDoc = new TypedDocumentString(`
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Paging"}) as unknown as TypedDocumentString<PagingFragment, unknown>;
export const TileFragmentDoc = new TypedDocumentString(`
    fragment Tile on ClusterNode {
  id
  ...NodeTrouble
  devices {
    ...CardFace
    model @include(if: $withModels)
  }
}
    fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}
fragment NodeTrouble on ClusterNode {
  ...NodeState
  problems
  capacity {
    cards
    allocatedCards
    unhealthyCards
    missingCards
  }
}`, {"fragmentName":"Tile"}) as unknown as TypedDocumentString<TileFragment, unknown>;
export const MapGroupFragmentDoc = new TypedDocumentString(`
    fragment MapGroup on NodeGroup {
  index
  domain {
    cluster {
      name
    }
    level
    path
  }
  capacity {
    cards
    emptyCards
  }
}
    `, {"fragmentName":"MapGroup"}) as unknown as TypedDocumentString<MapGroupFragment, unknown>;
export const QuotaFragmentDoc = new TypedDocumentString(`
    fragment Quota on GpuQuota {
  resource
  flavor
  cardsPerUnit
  nominal
  limit
  used
  borrowed
  available
}
    `, {"fragmentName":"Quota"}) as unknown as TypedDocumentString<QuotaFragment, unknown>;
export const QueueRowFragmentDoc = new TypedDocumentString(`
    fragment QueueRow on GpuQueue {
  ...QueueName
  cluster {
    name
  }
  active
  message
  quotas {
    ...Quota
  }
  waitingCards
  waitingJobCount
}
    fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}
fragment Quota on GpuQuota {
  resource
  flavor
  cardsPerUnit
  nominal
  limit
  used
  borrowed
  available
}`, {"fragmentName":"QueueRow"}) as unknown as TypedDocumentString<QueueRowFragment, unknown>;
export const DrainPodFragmentDoc = new TypedDocumentString(`
    fragment DrainPod on Pod {
  ...PodName
  uid
  nodeName
  phase
  cards
}
    fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`, {"fragmentName":"DrainPod"}) as unknown as TypedDocumentString<DrainPodFragment, unknown>;
export const WaitingFragmentDoc = new TypedDocumentString(`
    fragment Waiting on Pod {
  nodeName
  waitingCards
  containers {
    name
    stateReason
    stateMessage
    deviceRequests {
      resource
      quantity
    }
  }
  pending {
    since
    reason
    explanation
    schedulerMessage
    fit {
      unchecked
      obstacles {
        reason
        nodeCount
      }
    }
  }
}
    `, {"fragmentName":"Waiting"}) as unknown as TypedDocumentString<WaitingFragment, unknown>;
export const RoomFragmentDoc = new TypedDocumentString(`
    fragment Room on GpuFit {
  fits
  domains(first: 5) {
    copies
    domain {
      cluster {
        name
      }
      level
      path
      capacity {
        cards
        emptyCards
      }
    }
  }
  obstacles {
    reason
    nodeCount
    nodes(first: 3) {
      ...NodeName
    }
  }
  makeRoomGaveUp @include(if: $seesAllPods)
  makeRoom @include(if: $seesAllPods) {
    unchecked
    nodes {
      ...NodeName
    }
    moves {
      unchecked
      pod {
        ...PodName
        nodeName
        cards
      }
      destination {
        ...NodeName
      }
    }
  }
}
    fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`, {"fragmentName":"Room"}) as unknown as TypedDocumentString<RoomFragment, unknown>;
export const SampleFragmentDoc = new TypedDocumentString(`
    fragment Sample on MetricSample {
  at
  value
}
    `, {"fragmentName":"Sample"}) as unknown as TypedDocumentString<SampleFragment, unknown>;
export const NamedNamespaceFragmentDoc = new TypedDocumentString(`
    fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}
    `, {"fragmentName":"NamedNamespace"}) as unknown as TypedDocumentString<NamedNamespaceFragment, unknown>;
export const LiveNodeDocument = new TypedDocumentString(`
    subscription LiveNode($cluster: String!, $name: String!, $seesAllPods: Boolean!) {
  batch: liveNodes(filter: {clusters: [$cluster], names: [$name], gpuOnly: false}) {
    reset
    synced
    removedIds
    upserted {
      ...NodeDetails
    }
  }
}
    fragment Requested on ResourceAmount {
  allocatable
  requested
}
fragment NodeDetails on ClusterNode {
  ...NodeName
  internalIp
  ...NodeTrouble
  cordonReason
  healthIssues {
    ...IssueRow
  }
  joined
  createdAt
  pool
  spot
  places {
    level
    value
  }
  labels {
    key
    value
  }
  taints {
    key
    value
    effect
    kind
  }
  system {
    osImage
    architecture
    kernelVersion
    containerRuntimeVersion
    kubeletVersion
  }
  resources {
    cpuCores {
      ...Requested
    }
    memoryBytes {
      ...Requested
    }
    pods {
      ...Requested
    }
  }
  capacity {
    ...Totals
  }
  devices {
    ...CardFace
    model
    identifiedBy
    healthIssues {
      ...IssueMark
    }
    free {
      memoryMiB
    }
    allocations @include(if: $seesAllPods) {
      id
    }
  }
}
fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment IssueRow on HealthIssue {
  ...IssueBrief
  cards
  advice
  stillSchedulable
  device {
    id
    index
    uuid
  }
  signals {
    source
    message
    since
  }
  jobs {
    ...JobName
    owner
    team
    cards
  }
}
fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment Totals on GpuCapacity {
  nodes
  emptyNodes
  cards
  usableCards
  unhealthyCards
  missingCards
  allocatedCards
  emptyCards
  memoryMiB
  freeMemoryMiB
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}
fragment NodeTrouble on ClusterNode {
  ...NodeState
  problems
  capacity {
    cards
    allocatedCards
    unhealthyCards
    missingCards
  }
}`) as unknown as TypedDocumentString<LiveNodeSubscription, LiveNodeSubscriptionVariables>;
export const NodePodsDocument = new TypedDocumentString(`
    subscription NodePods($cluster: String!, $name: String!, $namespaces: [String!]) {
  batch: livePods(
    filter: {clusters: [$cluster], nodeNames: [$name], namespaces: $namespaces}
  ) {
    reset
    synced
    removedIds
    upserted {
      ...PodRow
      allocations {
        device {
          id
        }
      }
    }
  }
}
    fragment PodRow on Pod {
  ...PodState
  healthSeverity
  cards
  waitingCards
  createdAt
  workload {
    kind
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment PodState on Pod {
  ...PodName
  phase
  statusReason
  terminating
  nodeName
}`) as unknown as TypedDocumentString<NodePodsSubscription, NodePodsSubscriptionVariables>;
export const NodeUseDocument = new TypedDocumentString(`
    query NodeUse($cluster: String!, $name: String!) {
  clusterNode(cluster: $cluster, name: $name) {
    usage {
      ...Usage
    }
    devices {
      id
      usage {
        ...Usage
      }
    }
  }
}
    fragment Usage on DeviceUsage {
  utilizationPercent
  memoryUsedMiB
  temperatureCelsius
  powerWatts
  lastErrorCode
  lastErrorMeaning
}`) as unknown as TypedDocumentString<NodeUseQuery, NodeUseQueryVariables>;
export const NodeHistoryDocument = new TypedDocumentString(`
    query NodeHistory($cluster: String!, $name: String!, $range: MetricRange!) {
  clusterNode(cluster: $cluster, name: $name) {
    allocated: history(metric: ALLOCATED_CARDS, range: $range) {
      ...Sample
    }
    utilization: history(metric: UTILIZATION_PERCENT, range: $range) {
      ...Sample
    }
    memory: history(metric: MEMORY_USED_MIB, range: $range) {
      ...Sample
    }
    power: history(metric: POWER_WATTS, range: $range) {
      ...Sample
    }
  }
}
    fragment Sample on MetricSample {
  at
  value
}`) as unknown as TypedDocumentString<NodeHistoryQuery, NodeHistoryQueryVariables>;
export const PastHoldersDocument = new TypedDocumentString(`
    query PastHolders($cluster: String!, $name: String!, $from: DateTime!, $to: DateTime!, $namespaces: [String!], $first: Int!) {
  pastHolders(
    cluster: $cluster
    nodeName: $name
    from: $from
    to: $to
    namespaces: $namespaces
    first: $first
  ) {
    namespace
    kind
    name
    from
    to
    cards
  }
}
    `) as unknown as TypedDocumentString<PastHoldersQuery, PastHoldersQueryVariables>;
export const NodeAgentDocument = new TypedDocumentString(`
    query NodeAgent($cluster: String!, $name: String!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  clusterNode(cluster: $cluster, name: $name) {
    runtime {
      observedAt
      drift {
        kind
        namespace
        name
        since
        deviceIds
      }
    }
  }
}
    fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<NodeAgentQuery, NodeAgentQueryVariables>;
export const CardDocument = new TypedDocumentString(`
    query Card($id: ID!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  device(id: $id) {
    ...CardRow
    healthIssues {
      ...IssueRow
    }
    model
    identifiedBy
    cordonReason
    aliasId
    vendor
    allocator
    mode
    numaNode
    corePercent
    slots
    allocated {
      memoryMiB
      corePercent
    }
    allocations {
      ...Held
      pod {
        ...PodName
      }
    }
  }
}
    fragment Held on DeviceAllocation {
  id
  cards
  memoryMiB
  corePercent
  profile
  container {
    name
  }
}
fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment IssueRow on HealthIssue {
  ...IssueBrief
  cards
  advice
  stillSchedulable
  device {
    id
    index
    uuid
  }
  signals {
    source
    message
    since
  }
  jobs {
    ...JobName
    owner
    team
    cards
  }
}
fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment CardRow on Device {
  ...CardFace
  healthIssues {
    ...IssueMark
  }
  memoryMiB
  free {
    memoryMiB
  }
  node {
    ...NodeName
    ...NodeState
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<CardQuery, CardQueryVariables>;
export const CardUseDocument = new TypedDocumentString(`
    query CardUse($id: ID!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  device(id: $id) {
    driverVersion
    usage {
      ...Usage
    }
    allocations {
      ...HeldUse
    }
  }
}
    fragment Usage on DeviceUsage {
  utilizationPercent
  memoryUsedMiB
  temperatureCelsius
  powerWatts
  lastErrorCode
  lastErrorMeaning
}
fragment HeldUse on DeviceAllocation {
  id
  usage {
    utilizationPercent
    memoryUsedMiB
  }
}
fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<CardUseQuery, CardUseQueryVariables>;
export const CardHistoryDocument = new TypedDocumentString(`
    query CardHistory($id: ID!, $range: MetricRange!) {
  device(id: $id) {
    utilization: history(metric: UTILIZATION_PERCENT, range: $range) {
      ...Sample
    }
    memory: history(metric: MEMORY_USED_MIB, range: $range) {
      ...Sample
    }
    power: history(metric: POWER_WATTS, range: $range) {
      ...Sample
    }
    temperature: history(metric: TEMPERATURE_CELSIUS, range: $range) {
      ...Sample
    }
  }
}
    fragment Sample on MetricSample {
  at
  value
}`) as unknown as TypedDocumentString<CardHistoryQuery, CardHistoryQueryVariables>;
export const PodDocument = new TypedDocumentString(`
    query Pod($cluster: String!, $namespace: String!, $name: String!) {
  pod(cluster: $cluster, namespace: $namespace, name: $name) {
    ...PodRow
    ...Waiting
    statusMessage
    job {
      ...JobName
    }
    role
    rank
    node {
      healthIssues {
        ...IssueRow
      }
      capacity {
        cards
        unhealthyCards
        missingCards
      }
    }
    taskId
    scheduledAt
    finishedAt
    labels {
      key
      value
    }
    containers {
      id
      role
      image
      state
      restarts
    }
    allocations {
      ...Held
      deviceUuid
      model
      family
      device {
        ...CardFace
      }
    }
  }
}
    fragment Held on DeviceAllocation {
  id
  cards
  memoryMiB
  corePercent
  profile
  container {
    name
  }
}
fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment IssueRow on HealthIssue {
  ...IssueBrief
  cards
  advice
  stillSchedulable
  device {
    id
    index
    uuid
  }
  signals {
    source
    message
    since
  }
  jobs {
    ...JobName
    owner
    team
    cards
  }
}
fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment PodRow on Pod {
  ...PodState
  healthSeverity
  cards
  waitingCards
  createdAt
  workload {
    kind
    name
  }
}
fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment Waiting on Pod {
  nodeName
  waitingCards
  containers {
    name
    stateReason
    stateMessage
    deviceRequests {
      resource
      quantity
    }
  }
  pending {
    since
    reason
    explanation
    schedulerMessage
    fit {
      unchecked
      obstacles {
        reason
        nodeCount
      }
    }
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment PodState on Pod {
  ...PodName
  phase
  statusReason
  terminating
  nodeName
}`) as unknown as TypedDocumentString<PodQuery, PodQueryVariables>;
export const PodUseDocument = new TypedDocumentString(`
    query PodUse($cluster: String!, $namespace: String!, $name: String!) {
  pod(cluster: $cluster, namespace: $namespace, name: $name) {
    allocations {
      ...HeldUse
    }
  }
}
    fragment HeldUse on DeviceAllocation {
  id
  usage {
    utilizationPercent
    memoryUsedMiB
  }
}`) as unknown as TypedDocumentString<PodUseQuery, PodUseQueryVariables>;
export const PodHistoryDocument = new TypedDocumentString(`
    query PodHistory($cluster: String!, $namespace: String!, $name: String!, $range: MetricRange!) {
  pod(cluster: $cluster, namespace: $namespace, name: $name) {
    allocations {
      container {
        name
      }
      device {
        index
        uuid
      }
      utilization: history(metric: UTILIZATION_PERCENT, range: $range) {
        ...Sample
      }
      memory: history(metric: MEMORY_USED_MIB, range: $range) {
        ...Sample
      }
    }
  }
}
    fragment Sample on MetricSample {
  at
  value
}`) as unknown as TypedDocumentString<PodHistoryQuery, PodHistoryQueryVariables>;
export const HealthCountsDocument = new TypedDocumentString(`
    query HealthCounts($clusters: [String!]!) {
  healthSummary(filter: {clusters: $clusters}) {
    faults
    warnings
    planned
    schedulableFaults
    withoutExporter
  }
}
    `) as unknown as TypedDocumentString<HealthCountsQuery, HealthCountsQueryVariables>;
export const HealthIssuesDocument = new TypedDocumentString(`
    query HealthIssues($filter: HealthIssueFilter!, $first: Int!, $after: String) {
  healthIssues(filter: $filter, first: $first, after: $after) {
    totalCount
    offset
    pageInfo {
      ...Paging
    }
    items {
      ...IssueRow
      node {
        schedulable
        capacity {
          cards
          usableCards
        }
      }
    }
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment IssueRow on HealthIssue {
  ...IssueBrief
  cards
  advice
  stillSchedulable
  device {
    id
    index
    uuid
  }
  signals {
    source
    message
    since
  }
  jobs {
    ...JobName
    owner
    team
    cards
  }
}
fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<HealthIssuesQuery, HealthIssuesQueryVariables>;
export const GravestIssuesDocument = new TypedDocumentString(`
    query GravestIssues($clusters: [String!]!) {
  healthIssues(filter: {clusters: $clusters}, first: 3) {
    items {
      ...IssueBrief
    }
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<GravestIssuesQuery, GravestIssuesQueryVariables>;
export const MapIssuesDocument = new TypedDocumentString(`
    subscription MapIssues($names: [String!]!, $clusters: [String!]) {
  batch: liveHealthIssues(
    filter: {nodeNames: $names, clusters: $clusters}
    throttleMs: 1000
  ) {
    reset
    synced
    removedIds
    upserted {
      ...IssueMark
      node {
        id
      }
      device {
        id
      }
    }
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}`) as unknown as TypedDocumentString<MapIssuesSubscription, MapIssuesSubscriptionVariables>;
export const IdleJobsDocument = new TypedDocumentString(`
    query IdleJobs($filter: GpuJobFilter!, $belowPercent: Float!, $windowSeconds: Int!, $first: Int!) {
  idleJobs(
    filter: $filter
    belowPercent: $belowPercent
    windowSeconds: $windowSeconds
    first: $first
  ) {
    peakUtilizationPercent
    heldSince
    job {
      ...JobName
      owner
      team
      cards
      families
    }
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<IdleJobsQuery, IdleJobsQueryVariables>;
export const JobsDocument = new TypedDocumentString(`
    query Jobs($filter: GpuJobFilter!, $orderBy: GpuJobOrder!, $first: Int!, $after: String) {
  gpuJobs(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
    totalCount
    offset
    pageInfo {
      ...Paging
    }
    items {
      ...JobRow
    }
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment JobRow on GpuJob {
  ...JobName
  state
  healthSeverity
  owner
  team
  cards
  waitingCards
  createdAt
  queue {
    ...QueueName
  }
  waiting {
    position
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}`) as unknown as TypedDocumentString<JobsQuery, JobsQueryVariables>;
export const WaitingJobsDocument = new TypedDocumentString(`
    query WaitingJobs($filter: GpuJobFilter!, $after: String) {
  gpuDemand(filter: $filter) {
    waitingCards
  }
  gpuJobs(filter: $filter, orderBy: LONGEST_WAITING, first: 20, after: $after) {
    totalCount
    offset
    pageInfo {
      ...Paging
    }
    items {
      ...WaitingJob
    }
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment JobWait on GpuJobWaiting {
  since
  reason
  explanation
  message
  position
  lastEviction
}
fragment WaitingJob on GpuJob {
  ...JobName
  cards
  waitingCards
  queue {
    ...QueueName
  }
  waiting {
    ...JobWait
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}`) as unknown as TypedDocumentString<WaitingJobsQuery, WaitingJobsQueryVariables>;
export const JobDocument = new TypedDocumentString(`
    query Job($id: ID!, $after: String, $seesNodes: Boolean!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  gpuJob(id: $id) {
    ...JobRow
    healthIssues @include(if: $seesNodes) {
      ...IssueRow
    }
    apiGroup
    startedAt
    priority
    families
    minPods
    placedPods
    queue {
      ...QueueRow
    }
    waiting {
      ...JobWait
      shortCards
      cardsAhead
    }
    spread {
      level
      domains
      nodesOutside
    }
    nodes(first: 24) {
      totalCount
      items {
        ...NodeName
      }
    }
    pods(first: 50, after: $after) {
      totalCount
      offset
      pageInfo {
        ...Paging
      }
      items {
        ...PodState
        healthSeverity
        cards
        waitingCards
        role
        rank
      }
    }
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment IssueBrief on HealthIssue {
  ...IssueMark
  summary
  since
  node {
    ...NodeName
  }
}
fragment IssueRow on HealthIssue {
  ...IssueBrief
  cards
  advice
  stillSchedulable
  device {
    id
    index
    uuid
  }
  signals {
    source
    message
    since
  }
  jobs {
    ...JobName
    owner
    team
    cards
  }
}
fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment JobRow on GpuJob {
  ...JobName
  state
  healthSeverity
  owner
  team
  cards
  waitingCards
  createdAt
  queue {
    ...QueueName
  }
  waiting {
    position
  }
}
fragment JobWait on GpuJobWaiting {
  since
  reason
  explanation
  message
  position
  lastEviction
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}
fragment Quota on GpuQuota {
  resource
  flavor
  cardsPerUnit
  nominal
  limit
  used
  borrowed
  available
}
fragment QueueRow on GpuQueue {
  ...QueueName
  cluster {
    name
  }
  active
  message
  quotas {
    ...Quota
  }
  waitingCards
  waitingJobCount
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment PodState on Pod {
  ...PodName
  phase
  statusReason
  terminating
  nodeName
}
fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<JobQuery, JobQueryVariables>;
export const JobUseDocument = new TypedDocumentString(`
    query JobUse($id: ID!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  gpuJob(id: $id) {
    usage {
      utilizationPercent
      memoryUsedMiB
    }
  }
}
    fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<JobUseQuery, JobUseQueryVariables>;
export const JobRoomDocument = new TypedDocumentString(`
    query JobRoom($id: ID!, $seesAllPods: Boolean!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  gpuJob(id: $id) {
    waiting {
      fit {
        ...Room
      }
    }
  }
}
    fragment Room on GpuFit {
  fits
  domains(first: 5) {
    copies
    domain {
      cluster {
        name
      }
      level
      path
      capacity {
        cards
        emptyCards
      }
    }
  }
  obstacles {
    reason
    nodeCount
    nodes(first: 3) {
      ...NodeName
    }
  }
  makeRoomGaveUp @include(if: $seesAllPods)
  makeRoom @include(if: $seesAllPods) {
    unchecked
    nodes {
      ...NodeName
    }
    moves {
      unchecked
      pod {
        ...PodName
        nodeName
        cards
      }
      destination {
        ...NodeName
      }
    }
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<JobRoomQuery, JobRoomQueryVariables>;
export const PodsDocument = new TypedDocumentString(`
    query Pods($filter: PodFilter!, $orderBy: PodOrder!, $first: Int!, $after: String) {
  pods(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
    totalCount
    offset
    pageInfo {
      ...Paging
    }
    items {
      ...PodRow
    }
  }
}
    fragment PodRow on Pod {
  ...PodState
  healthSeverity
  cards
  waitingCards
  createdAt
  workload {
    kind
    name
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment PodState on Pod {
  ...PodName
  phase
  statusReason
  terminating
  nodeName
}`) as unknown as TypedDocumentString<PodsQuery, PodsQueryVariables>;
export const CardsDocument = new TypedDocumentString(`
    query Cards($filter: DeviceFilter!, $orderBy: DeviceOrder!, $first: Int!, $after: String) {
  devices(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
    totalCount
    offset
    pageInfo {
      ...Paging
    }
    items {
      ...CardRow
    }
  }
}
    fragment IssueMark on HealthIssue {
  id
  severity
  kind
  code
}
fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment CardRow on Device {
  ...CardFace
  healthIssues {
    ...IssueMark
  }
  memoryMiB
  free {
    memoryMiB
  }
  node {
    ...NodeName
    ...NodeState
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}`) as unknown as TypedDocumentString<CardsQuery, CardsQueryVariables>;
export const NodesDocument = new TypedDocumentString(`
    query Nodes($filter: NodeFilter!, $first: Int!) {
  clusterNodes(filter: $filter, first: $first) {
    totalCount
    items {
      ...NodeName
      internalIp
      ...NodeTrouble
    }
  }
}
    fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}
fragment NodeTrouble on ClusterNode {
  ...NodeState
  problems
  capacity {
    cards
    allocatedCards
    unhealthyCards
    missingCards
  }
}`) as unknown as TypedDocumentString<NodesQuery, NodesQueryVariables>;
export const MapTilesDocument = new TypedDocumentString(`
    subscription MapTiles($names: [String!]!, $clusters: [String!], $withModels: Boolean!) {
  batch: liveNodes(filter: {names: $names, clusters: $clusters}, throttleMs: 500) {
    reset
    synced
    removedIds
    upserted {
      ...Tile
    }
  }
}
    fragment CardFace on Device {
  id
  index
  uuid
  family
  healthy
  missing
  cordoned
  usable
  empty
  allocated {
    cards
    slots
  }
  free {
    cards
  }
}
fragment Tile on ClusterNode {
  id
  ...NodeTrouble
  devices {
    ...CardFace
    model @include(if: $withModels)
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}
fragment NodeTrouble on ClusterNode {
  ...NodeState
  problems
  capacity {
    cards
    allocatedCards
    unhealthyCards
    missingCards
  }
}`) as unknown as TypedDocumentString<MapTilesSubscription, MapTilesSubscriptionVariables>;
export const MapPlacesDocument = new TypedDocumentString(`
    query MapPlaces($filter: NodeFilter!, $orderBy: NodeOrder!, $first: Int!, $after: String) {
  clusterNodes(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
    totalCount
    items {
      ...NodeName
    }
  }
}
    fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<MapPlacesQuery, MapPlacesQueryVariables>;
export const MapGroupsDocument = new TypedDocumentString(`
    query MapGroups($level: String!, $filter: NodeFilter!, $orderBy: NodeOrder!, $offset: Int!, $first: Int!) {
  nodesByDomain(
    level: $level
    filter: $filter
    orderBy: $orderBy
    offset: $offset
    first: $first
  ) {
    sizes
    groups {
      ...MapGroup
      nodes {
        ...NodeName
      }
    }
  }
}
    fragment MapGroup on NodeGroup {
  index
  domain {
    cluster {
      name
    }
    level
    path
  }
  capacity {
    cards
    emptyCards
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<MapGroupsQuery, MapGroupsQueryVariables>;
export const MapSeekDocument = new TypedDocumentString(`
    query MapSeek($filter: NodeFilter!, $orderBy: NodeOrder!, $first: Int!, $after: String) {
  clusterNodes(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<MapSeekQuery, MapSeekQueryVariables>;
export const MapUseDocument = new TypedDocumentString(`
    query MapUse($names: [String!]!, $clusters: [String!], $first: Int!) {
  clusterNodes(filter: {names: $names, clusters: $clusters}, first: $first) {
    items {
      id
      usage {
        utilizationPercent
      }
      devices {
        id
        usage {
          utilizationPercent
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<MapUseQuery, MapUseQueryVariables>;
export const FleetTotalsDocument = new TypedDocumentString(`
    query FleetTotals($clusters: [String!]) {
  capacity(filter: {clusters: $clusters}) {
    ...Totals
  }
}
    fragment Totals on GpuCapacity {
  nodes
  emptyNodes
  cards
  usableCards
  unhealthyCards
  missingCards
  allocatedCards
  emptyCards
  memoryMiB
  freeMemoryMiB
}`) as unknown as TypedDocumentString<FleetTotalsQuery, FleetTotalsQueryVariables>;
export const DemandDocument = new TypedDocumentString(`
    query Demand($clusters: [String!], $namespaces: [String!]) {
  running: pods(
    filter: {clusters: $clusters, namespaces: $namespaces, phases: [RUNNING]}
    first: 0
  ) {
    totalCount
  }
  gpuDemand(filter: {clusters: $clusters, namespaces: $namespaces}) {
    cards
    waitingJobs
    waitingCards
  }
  longest: gpuJobs(
    filter: {clusters: $clusters, namespaces: $namespaces, states: [QUEUED, PENDING, PARTIAL]}
    orderBy: LONGEST_WAITING
    first: 1
  ) {
    items {
      waiting {
        since
      }
    }
  }
}
    `) as unknown as TypedDocumentString<DemandQuery, DemandQueryVariables>;
export const CapacityByFamilyDocument = new TypedDocumentString(`
    query CapacityByFamily($clusters: [String!]) {
  capacityBy(by: FAMILY, filter: {clusters: $clusters}) {
    key
    capacity {
      ...Totals
    }
  }
}
    fragment Totals on GpuCapacity {
  nodes
  emptyNodes
  cards
  usableCards
  unhealthyCards
  missingCards
  allocatedCards
  emptyCards
  memoryMiB
  freeMemoryMiB
}`) as unknown as TypedDocumentString<CapacityByFamilyQuery, CapacityByFamilyQueryVariables>;
export const LargestJobsDocument = new TypedDocumentString(`
    query LargestJobs($filter: GpuJobFilter!) {
  gpuJobs(filter: $filter, orderBy: MOST_CARDS, first: 9) {
    items {
      ...JobName
      pods: placedPods
      cards
      waitingCards
    }
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<LargestJobsQuery, LargestJobsQueryVariables>;
export const HoldersDocument = new TypedDocumentString(`
    query Holders($by: HoldingKey!, $filter: PodFilter!) {
  holdings(by: [$by], filter: $filter, first: 9) {
    cluster
    namespace
    workload {
      kind
      name
    }
    pods
    cards
    waitingCards
  }
}
    `) as unknown as TypedDocumentString<HoldersQuery, HoldersQueryVariables>;
export const FleetHistoryDocument = new TypedDocumentString(`
    query FleetHistory($clusters: [String!], $range: MetricRange!) {
  allocated: capacityHistory(
    metric: ALLOCATED_CARDS
    filter: {clusters: $clusters}
    range: $range
  ) {
    ...Sample
  }
  utilization: capacityHistory(
    metric: UTILIZATION_PERCENT
    filter: {clusters: $clusters}
    range: $range
  ) {
    ...Sample
  }
}
    fragment Sample on MetricSample {
  at
  value
}`) as unknown as TypedDocumentString<FleetHistoryQuery, FleetHistoryQueryVariables>;
export const IdleCardsDocument = new TypedDocumentString(`
    query IdleCards($clusters: [String!], $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  idleDevices(
    filter: {clusters: $clusters}
    belowPercent: 5
    windowSeconds: 3600
    heldThroughout: true
    first: 10
  ) {
    peakUtilizationPercent
    uuid
    device {
      id
      index
      uuid
      family
      node {
        ...NodeName
      }
    }
    pods {
      ...PodName
    }
  }
}
    fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<IdleCardsQuery, IdleCardsQueryVariables>;
export const ProblemsDocument = new TypedDocumentString(`
    query Problems($first: Int!) {
  clusters {
    name
    problems(first: $first) {
      kind
      namespace
      name
      message
    }
  }
}
    `) as unknown as TypedDocumentString<ProblemsQuery, ProblemsQueryVariables>;
export const NewestPodsDocument = new TypedDocumentString(`
    query NewestPods($filter: PodFilter!) {
  pods(filter: $filter, orderBy: NEWEST, first: 12) {
    items {
      ...PodName
      createdAt
    }
  }
}
    fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<NewestPodsQuery, NewestPodsQueryVariables>;
export const PodChangesDocument = new TypedDocumentString(`
    subscription PodChanges($filter: PodFilter!) {
  podChanged(filter: $filter, changedFields: ["phase", "terminating", "nodeName"]) {
    type
    reason
    observedAt
    changedFields
    pod {
      ...PodState
    }
  }
}
    fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}
fragment PodState on Pod {
  ...PodName
  phase
  statusReason
  terminating
  nodeName
}`) as unknown as TypedDocumentString<PodChangesSubscription, PodChangesSubscriptionVariables>;
export const NodeChangesDocument = new TypedDocumentString(`
    subscription NodeChanges($clusters: [String!]) {
  nodeChanged(
    filter: {clusters: $clusters}
    changedFields: ["ready", "schedulable", "taints"]
  ) {
    type
    observedAt
    changedFields
    node {
      ...NodeName
      ...NodeState
    }
  }
}
    fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment NodeState on ClusterNode {
  ready
  schedulable
  taints {
    kind
  }
}`) as unknown as TypedDocumentString<NodeChangesSubscription, NodeChangesSubscriptionVariables>;
export const CardFailuresDocument = new TypedDocumentString(`
    subscription CardFailures($clusters: [String!]) {
  deviceChanged(filter: {clusters: $clusters, healthy: false}) {
    type
    reason
    observedAt
    changedFields
    device {
      id
      index
      uuid
      healthy
      missing
      node {
        ...NodeName
        capacity {
          cards
          unhealthyCards
        }
      }
    }
  }
}
    fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<CardFailuresSubscription, CardFailuresSubscriptionVariables>;
export const LiveQueuesDocument = new TypedDocumentString(`
    subscription LiveQueues($filter: GpuQueueFilter!) {
  batch: liveGpuQueues(filter: $filter, throttleMs: 3000) {
    reset
    synced
    removedIds
    upserted {
      ...QueueRow
      parent {
        id
      }
    }
  }
}
    fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}
fragment Quota on GpuQuota {
  resource
  flavor
  cardsPerUnit
  nominal
  limit
  used
  borrowed
  available
}
fragment QueueRow on GpuQueue {
  ...QueueName
  cluster {
    name
  }
  active
  message
  quotas {
    ...Quota
  }
  waitingCards
  waitingJobCount
}`) as unknown as TypedDocumentString<LiveQueuesSubscription, LiveQueuesSubscriptionVariables>;
export const QueueNamesDocument = new TypedDocumentString(`
    query QueueNames($filter: GpuQueueFilter!) {
  gpuQueues(filter: $filter, first: 1000) {
    items {
      ...QueueName
      cluster {
        name
      }
    }
  }
}
    fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}`) as unknown as TypedDocumentString<QueueNamesQuery, QueueNamesQueryVariables>;
export const QueueDocument = new TypedDocumentString(`
    query Queue($id: ID!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  gpuQueue(id: $id) {
    ...QueueRow
    parent {
      ...QueueName
    }
    children {
      ...QueueRow
    }
  }
}
    fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}
fragment Quota on GpuQuota {
  resource
  flavor
  cardsPerUnit
  nominal
  limit
  used
  borrowed
  available
}
fragment QueueRow on GpuQueue {
  ...QueueName
  cluster {
    name
  }
  active
  message
  quotas {
    ...Quota
  }
  waitingCards
  waitingJobCount
}
fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<QueueQuery, QueueQueryVariables>;
export const QueueLineDocument = new TypedDocumentString(`
    query QueueLine($id: ID!, $namespaces: [String!], $isNamed: Boolean!) {
  ...NamedNamespace
  gpuQueue(id: $id) {
    waitingJobCount
    waitingJobs(first: 20) {
      ...WaitingJob
    }
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment JobWait on GpuJobWaiting {
  since
  reason
  explanation
  message
  position
  lastEviction
}
fragment WaitingJob on GpuJob {
  ...JobName
  cards
  waitingCards
  queue {
    ...QueueName
  }
  waiting {
    ...JobWait
  }
}
fragment QueueName on GpuQueue {
  id
  system
  kind
  namespace
  name
}
fragment NamedNamespace on Query {
  named: pods(filter: {namespaces: $namespaces}, first: 0) @include(if: $isNamed) {
    totalCount
  }
}`) as unknown as TypedDocumentString<QueueLineQuery, QueueLineQueryVariables>;
export const CordonDocument = new TypedDocumentString(`
    mutation Cordon($cluster: String!, $name: String!, $reason: String, $dryRun: Boolean!) {
  payload: nodeCordon(
    cluster: $cluster
    name: $name
    reason: $reason
    dryRun: $dryRun
  ) {
    warnings
    userErrors {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<CordonMutation, CordonMutationVariables>;
export const UncordonDocument = new TypedDocumentString(`
    mutation Uncordon($cluster: String!, $name: String!, $dryRun: Boolean!) {
  payload: nodeUncordon(cluster: $cluster, name: $name, dryRun: $dryRun) {
    warnings
    userErrors {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<UncordonMutation, UncordonMutationVariables>;
export const CardCordonRefusalDocument = new TypedDocumentString(`
    query CardCordonRefusal($id: ID!) {
  device(id: $id) {
    cordonRefusal {
      code
      message
    }
  }
}
    `) as unknown as TypedDocumentString<CardCordonRefusalQuery, CardCordonRefusalQueryVariables>;
export const CordonCardDocument = new TypedDocumentString(`
    mutation CordonCard($id: ID!, $reason: String, $dryRun: Boolean!) {
  payload: deviceCordon(id: $id, reason: $reason, dryRun: $dryRun) {
    warnings
    userErrors {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<CordonCardMutation, CordonCardMutationVariables>;
export const UncordonCardDocument = new TypedDocumentString(`
    mutation UncordonCard($id: ID!, $dryRun: Boolean!) {
  payload: deviceUncordon(id: $id, dryRun: $dryRun) {
    warnings
    userErrors {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<UncordonCardMutation, UncordonCardMutationVariables>;
export const DrainPlanDocument = new TypedDocumentString(`
    query DrainPlan($nodes: NodeFilter!, $options: DrainOptions!) {
  drainPlan(nodes: $nodes, options: $options) {
    blocked
    podUids
    strandedRange {
      fewest
      most
    }
    roomUnknownPods
    unchecked
    interruptions {
      job {
        ...JobName
        owner
      }
      stopsGang
      cards
      cardsElsewhere
      nodesElsewhere
    }
    nodes {
      ...NodeName
    }
    pods {
      outcome
      blockers
      message
      stranded
      roomUnknown
      dependsOnScheduler
      pod {
        ...DrainPod
      }
      destination {
        ...NodeName
      }
    }
  }
}
    fragment JobName on GpuJob {
  id
  namespace
  kind
  name
  cluster {
    name
  }
}
fragment DrainPod on Pod {
  ...PodName
  uid
  nodeName
  phase
  cards
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<DrainPlanQuery, DrainPlanQueryVariables>;
export const DomainNodesDocument = new TypedDocumentString(`
    query DomainNodes($level: String!, $filter: NodeFilter!, $orderBy: NodeOrder!, $offset: Int!) {
  nodesByDomain(
    level: $level
    filter: $filter
    orderBy: $orderBy
    offset: $offset
    first: 1
  ) {
    groups {
      domain {
        cluster {
          name
        }
        path
        nodes(filter: {gpuOnly: false}, first: 1000) {
          totalCount
          items {
            name
          }
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<DomainNodesQuery, DomainNodesQueryVariables>;
export const DrainDocument = new TypedDocumentString(`
    mutation Drain($cluster: String!, $names: [String!]!, $options: DrainOptions!, $reason: String) {
  payload: nodesDrain(
    cluster: $cluster
    names: $names
    options: $options
    reason: $reason
  ) {
    complete
    nodes {
      name
      schedulable
    }
    pods {
      outcome
      blockers
      message
      pod {
        ...DrainPod
      }
    }
    userErrors {
      code
      message
    }
  }
}
    fragment DrainPod on Pod {
  ...PodName
  uid
  nodeName
  phase
  cards
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<DrainMutation, DrainMutationVariables>;
export const WaitingPodsDocument = new TypedDocumentString(`
    query WaitingPods($filter: PodFilter!, $after: String) {
  pods(filter: $filter, orderBy: OLDEST, first: 20, after: $after) {
    totalCount
    offset
    pageInfo {
      ...Paging
    }
    items {
      ...PodName
      createdAt
      ...Waiting
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Waiting on Pod {
  nodeName
  waitingCards
  containers {
    name
    stateReason
    stateMessage
    deviceRequests {
      resource
      quantity
    }
  }
  pending {
    since
    reason
    explanation
    schedulerMessage
    fit {
      unchecked
      obstacles {
        reason
        nodeCount
      }
    }
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<WaitingPodsQuery, WaitingPodsQueryVariables>;
export const FitDocument = new TypedDocumentString(`
    query Fit($request: FitRequest!, $seesAllPods: Boolean!) {
  fit(request: $request) {
    ...Room
    quota {
      ...Quota
    }
    quotaHolder
    quotaNeeded
    copies
    nodeCount
    explanation
    unchecked
    candidates(first: 10) {
      copies
      node {
        ...NodeName
        devices {
          family
        }
      }
      devices {
        id
        index
        uuid
        family
      }
    }
  }
}
    fragment Quota on GpuQuota {
  resource
  flavor
  cardsPerUnit
  nominal
  limit
  used
  borrowed
  available
}
fragment Room on GpuFit {
  fits
  domains(first: 5) {
    copies
    domain {
      cluster {
        name
      }
      level
      path
      capacity {
        cards
        emptyCards
      }
    }
  }
  obstacles {
    reason
    nodeCount
    nodes(first: 3) {
      ...NodeName
    }
  }
  makeRoomGaveUp @include(if: $seesAllPods)
  makeRoom @include(if: $seesAllPods) {
    unchecked
    nodes {
      ...NodeName
    }
    moves {
      unchecked
      pod {
        ...PodName
        nodeName
        cards
      }
      destination {
        ...NodeName
      }
    }
  }
}
fragment NodeName on ClusterNode {
  id
  name
  cluster {
    name
  }
}
fragment PodName on Pod {
  id
  namespace
  name
  cluster {
    name
  }
}`) as unknown as TypedDocumentString<FitQuery, FitQueryVariables>;
export const ClustersDocument = new TypedDocumentString(`
    query Clusters {
  clusters {
    name
    simulated
    kubernetesVersion
    state
    stateMessage
    staleFeatures {
      name
      message
    }
    lastContactAt
    topologyLevels
    access {
      user
      seesNodes
      seesAllPods
      changesNodes
      readOnlyReason
      drainsNodes
      namespaces
      searching
    }
  }
}
    `) as unknown as TypedDocumentString<ClustersQuery, ClustersQueryVariables>;
export const ClusterStatesDocument = new TypedDocumentString(`
    subscription ClusterStates {
  liveClusters {
    name
    state
    staleFeatures {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<ClusterStatesSubscription, ClusterStatesSubscriptionVariables>;
export const CardKindsDocument = new TypedDocumentString(`
    query CardKinds($by: CapacityKey!, $filter: CapacityFilter!) {
  capacityBy(by: $by, filter: $filter) {
    key
  }
}
    `) as unknown as TypedDocumentString<CardKindsQuery, CardKindsQueryVariables>;
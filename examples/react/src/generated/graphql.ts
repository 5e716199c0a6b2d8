/* eslint-disable */
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = T | null | undefined;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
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
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  /** As in `Device.family`, in any letter case, with or without the vendor: `h100` is `NVIDIA H100`. */
  families?: InputMaybe<Array<Scalars['String']['input']>>;
  /** As in `Device.model`, whatever the letter case and separators. */
  models?: InputMaybe<Array<Scalars['String']['input']>>;
  nodeSelector?: InputMaybe<Scalars['LabelSelector']['input']>;
  vendors?: InputMaybe<Array<DeviceVendor>>;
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
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Usable, and held by nobody. */
  empty?: InputMaybe<Scalars['Boolean']['input']>;
  /** As in `Device.family`, in any letter case, with or without the vendor: `h100` is `NVIDIA H100`. */
  families?: InputMaybe<Array<Scalars['String']['input']>>;
  healthy?: InputMaybe<Scalars['Boolean']['input']>;
  /** Cards whose `free.memoryMiB` is known, and at least this. Add `usable` to leave out those that cannot be given. */
  minFreeMemoryMiB?: InputMaybe<Scalars['Int']['input']>;
  missing?: InputMaybe<Scalars['Boolean']['input']>;
  /** As in `Device.model`, whatever the letter case and separators. */
  models?: InputMaybe<Array<Scalars['String']['input']>>;
  nodeNames?: InputMaybe<Array<Scalars['String']['input']>>;
  nodeSelector?: InputMaybe<Scalars['LabelSelector']['input']>;
  /** Part of the UUID, alias, model or family, in any letter case. */
  search?: InputMaybe<Scalars['String']['input']>;
  usable?: InputMaybe<Scalars['Boolean']['input']>;
  vendors?: InputMaybe<Array<DeviceVendor>>;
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
  deleteEmptyDirData?: Scalars['Boolean']['input'];
  /** Evict pods that no controller would recreate. */
  force?: Scalars['Boolean']['input'];
  /** Leave pods without cards where they are. */
  gpuPodsOnly?: Scalars['Boolean']['input'];
  /** How long each pod has to stop, from 0. By default, the pod's own time. */
  gracePeriodSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** The UIDs of the pods that were agreed to, 20,000 at most. The drain is BLOCKED if it would have to evict another. */
  onlyPodUids?: InputMaybe<Array<Scalars['String']['input']>>;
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
  cards?: Scalars['Int']['input'];
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Per card, from 1 to 100. Without `memoryMiB`, all of a card's memory is asked for, as HAMi has it. */
  corePercent?: InputMaybe<Scalars['Int']['input']>;
  /** The CPU that each pod requests. */
  cpuCores?: InputMaybe<Scalars['Float']['input']>;
  /** As in `Device.family`, in any letter case, with or without the vendor. One that no card has is refused in the same way. */
  families?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The node's memory that each pod requests, as against the cards'. */
  hostMemoryBytes?: InputMaybe<Scalars['Float']['input']>;
  /** Per card. With neither this nor `corePercent`, whole empty cards are asked for. */
  memoryMiB?: InputMaybe<Scalars['Int']['input']>;
  /** As in `Device.model`, in any of its spellings. One that no card has is refused, with those that exist. */
  models?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Checks this namespace's ResourceQuotas, and is where a LocalQueue is looked for. */
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** On the labels of the nodes that it may run on. */
  nodeSelector?: InputMaybe<Scalars['LabelSelector']['input']>;
  /** How many such pods must start together, in one cluster. At most 150,000. */
  pods?: Scalars['Int']['input'];
  /**
   * Checks this queue's quota, and keeps to its flavors' nodes: a LocalQueue, a ClusterQueue, or a queue of Volcano's or KAI's.
   * Where several have the name, put `LocalQueue/`, `ClusterQueue/`, `Volcano/` or `KAI/` before it.
   */
  queue?: InputMaybe<Scalars['String']['input']>;
  /** Other resources of each pod, such as `rdma/ib`, `hugepages-1Gi` or `ephemeral-storage`. At most 32. */
  resources?: InputMaybe<Array<FitResourceInput>>;
  /** Beside that of the `NoSchedule` taint named after the resource asked for, which `ExtendedResourceToleration` gives a pod. */
  tolerations?: InputMaybe<Array<TolerationInput>>;
  vendors?: InputMaybe<Array<DeviceVendor>>;
  /** A level. All of the pods must be in one of its domains. One that no node has is refused, with those that exist. */
  within?: InputMaybe<Scalars['String']['input']>;
};

/** An amount of a resource, other than cards, CPU and memory, that each pod requests. */
export type FitResourceInput = {
  /** In units, or in bytes. */
  quantity: Scalars['Float']['input'];
  resource: Scalars['String']['input'];
};

/** Picks jobs. Every field given must match. A list matches any of its values, so an empty list matches nothing. */
export type GpuJobFilter = {
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Jobs that hold a card of one of these, spelt as for `NodeFilter.families`. */
  families?: InputMaybe<Array<Scalars['String']['input']>>;
  /** As `GpuJob.kind`, such as `PyTorchJob`. */
  kinds?: InputMaybe<Array<Scalars['String']['input']>>;
  namespaces?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Jobs that have a pod on one of these. */
  nodeNames?: InputMaybe<Array<Scalars['String']['input']>>;
  owners?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Submitted to one of these, or to a queue below it, or held to one that is a ResourceQuota. */
  queueIds?: InputMaybe<Array<Scalars['ID']['input']>>;
  /** Part of `namespace/name`, in any letter case. `job/NAME` and `KIND/NAME`, as kubectl prints it, work too. */
  search?: InputMaybe<Scalars['String']['input']>;
  /** By default, finished jobs are left out. */
  states?: Array<GpuJobState>;
  teams?: InputMaybe<Array<Scalars['String']['input']>>;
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
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  /** As `GpuQueue.kind`, such as `ClusterQueue`. */
  kinds?: InputMaybe<Array<Scalars['String']['input']>>;
  names?: InputMaybe<Array<Scalars['String']['input']>>;
  namespaces?: InputMaybe<Array<Scalars['String']['input']>>;
  systems?: InputMaybe<Array<GpuQueueSystem>>;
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
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  kinds?: InputMaybe<Array<HealthIssueKind>>;
  nodeNames?: InputMaybe<Array<Scalars['String']['input']>>;
  severities?: InputMaybe<Array<HealthSeverity>>;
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
  from?: InputMaybe<Scalars['DateTime']['input']>;
  /** The time between samples, from 1. A range has at most 11,000 steps. */
  stepSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** By default now. */
  to?: InputMaybe<Scalars['DateTime']['input']>;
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
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  /** One of `emptyNodes`, going by the cards of the vendors, models and families that the filter names. */
  empty?: InputMaybe<Scalars['Boolean']['input']>;
  /** As in `Device.family`, in any letter case, with or without the vendor: `h100` is `NVIDIA H100`. */
  families?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Keep only nodes that have cards or should: joined, or matched by a vendor's configured selector. */
  gpuOnly?: Scalars['Boolean']['input'];
  /** Among the cards of the vendors, models and families that the filter names. */
  hasUnhealthyCards?: InputMaybe<Scalars['Boolean']['input']>;
  /** As `ClusterNode.joined`: it carries the join label. */
  joined?: InputMaybe<Scalars['Boolean']['input']>;
  /** Nodes with at least this many empty, usable cards, of the vendors, models and families that the filter names. */
  minEmptyCards?: InputMaybe<Scalars['Int']['input']>;
  /** As in `Device.model`, whatever the letter case and separators. */
  models?: InputMaybe<Array<Scalars['String']['input']>>;
  names?: InputMaybe<Array<Scalars['String']['input']>>;
  ready?: InputMaybe<Scalars['Boolean']['input']>;
  schedulable?: InputMaybe<Scalars['Boolean']['input']>;
  /** Part of the name or address, in any letter case. `node/NAME` and `CLUSTER/NAME` work too. */
  search?: InputMaybe<Scalars['String']['input']>;
  /** On the node's labels. */
  selector?: InputMaybe<Scalars['LabelSelector']['input']>;
  vendors?: InputMaybe<Array<DeviceVendor>>;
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
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Pods that hold one of these. */
  deviceIds?: InputMaybe<Array<Scalars['ID']['input']>>;
  /** Pods that hold a card of one of these, spelt as for `NodeFilter.families`. A waiting pod holds none. */
  families?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Keep only pods that ask for or hold a card, or carry the task label. */
  gpuOnly?: Scalars['Boolean']['input'];
  /** False keeps the pods that have no controller. */
  hasWorkload?: InputMaybe<Scalars['Boolean']['input']>;
  /** Pods of one of these jobs. Those without cards need `gpuOnly: false` too. */
  jobIds?: InputMaybe<Array<Scalars['ID']['input']>>;
  namespaces?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The node that a pod is bound to, or until then the assigned one. */
  nodeNames?: InputMaybe<Array<Scalars['String']['input']>>;
  /** By default, finished pods are left out. */
  phases?: Array<PodPhase>;
  /** Part of the name, in any letter case. `pod/NAME` and `NAMESPACE/NAME` work too. */
  search?: InputMaybe<Scalars['String']['input']>;
  /** On the pod's labels. */
  selector?: InputMaybe<Scalars['LabelSelector']['input']>;
  /** Pods that ask for or were given cards of one of these. */
  vendors?: InputMaybe<Array<DeviceVendor>>;
  /** Pods whose `workload` is of one of these kinds, such as `Deployment`. */
  workloadKinds?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Pods whose `workload` has one of these names, in full. */
  workloadNames?: InputMaybe<Array<Scalars['String']['input']>>;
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
  count?: Scalars['Int']['input'];
  /** A pod template as JSON, of at most 32,768 characters. Environment, commands and images are not read, and are best left out. */
  template: Scalars['String']['input'];
  /** A level. All of this set's pods must be in one of its domains. */
  within?: InputMaybe<Scalars['String']['input']>;
};

/** The pods of a job, by their templates. `within`, `namespace`, `queue` and `clusters` are as in `FitRequest`. */
export type PodSetsRequest = {
  /** ResourceClaimTemplates that the pods name, each as JSON. One that is left out is looked for in `namespace`. */
  claimTemplates?: InputMaybe<Array<Scalars['String']['input']>>;
  clusters?: InputMaybe<Array<Scalars['String']['input']>>;
  namespace?: InputMaybe<Scalars['String']['input']>;
  /** At most 100, with 150,000 pods in all. */
  podSets: Array<PodSetInput>;
  queue?: InputMaybe<Scalars['String']['input']>;
  within?: InputMaybe<Scalars['String']['input']>;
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
  effect?: InputMaybe<Scalars['String']['input']>;
  /** Without one, `Exists` tolerates every taint. */
  key?: InputMaybe<Scalars['String']['input']>;
  /** `Equal`, which is the default, `Exists`, `Gt` or `Lt`. */
  operator?: InputMaybe<Scalars['String']['input']>;
  value?: InputMaybe<Scalars['String']['input']>;
};

/** What happened to an object, as seen through the subscription's filter. */
export type WatchEventType =
  /** It was created, or entered the filter. */
  | 'ADDED'
  /** It is gone, or left the filter. */
  | 'DELETED'
  /** One of its own fields changed. */
  | 'UPDATED';

export type NodeCardsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type NodeCardsQuery = { __typename?: 'Query', clusterNode?: { __typename?: 'ClusterNode', id: string, capacity: { __typename?: 'GpuCapacity', usableCards: number, unhealthyCards: number } } | null };

export type NodeMemoryQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type NodeMemoryQuery = { __typename?: 'Query', clusterNode?: { __typename?: 'ClusterNode', id: string, capacity: { __typename?: 'GpuCapacity', memoryMiB?: number | null, freeMemoryMiB?: number | null } } | null };

export type IssuesSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type IssuesSubscription = { __typename?: 'Subscription', live: { __typename?: 'HealthIssueBatch', reset: boolean, synced: boolean, removedIds: Array<string>, staleClusters: Array<string>, staleFeatures: Array<{ __typename?: 'StaleFeature', message: string }>, upserted: Array<{ __typename?: 'HealthIssue', id: string, severity: HealthSeverity, summary: string, node: { __typename?: 'ClusterNode', id: string, name: string } }> } };

export type JobsSubscriptionVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
}>;


export type JobsSubscription = { __typename?: 'Subscription', live: { __typename?: 'GpuJobBatch', reset: boolean, synced: boolean, removedIds: Array<string>, staleClusters: Array<string>, staleFeatures: Array<{ __typename?: 'StaleFeature', message: string }>, upserted: Array<{ __typename?: 'GpuJob', id: string, namespace: string, name: string, state: GpuJobState, cards: number, waitingCards: number, createdAt?: string | null }> } };

export type NodesSubscriptionVariables = Exact<{
  search?: InputMaybe<Scalars['String']['input']>;
}>;


export type NodesSubscription = { __typename?: 'Subscription', live: { __typename?: 'NodeBatch', reset: boolean, synced: boolean, removedIds: Array<string>, staleClusters: Array<string>, staleFeatures: Array<{ __typename?: 'StaleFeature', message: string }>, upserted: Array<{ __typename?: 'ClusterNode', id: string, name: string, cluster: { __typename?: 'Cluster', id: string, name: string }, capacity: { __typename?: 'GpuCapacity', cards: number, emptyCards: number } }> } };


export const NodeCardsDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"NodeCards"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"id"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ID"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"clusterNode"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"id"},"value":{"kind":"Variable","name":{"kind":"Name","value":"id"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"capacity"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"usableCards"}},{"kind":"Field","name":{"kind":"Name","value":"unhealthyCards"}}]}}]}}]}}]} as unknown as DocumentNode<NodeCardsQuery, NodeCardsQueryVariables>;
export const NodeMemoryDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"NodeMemory"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"id"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ID"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"clusterNode"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"id"},"value":{"kind":"Variable","name":{"kind":"Name","value":"id"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"capacity"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"memoryMiB"}},{"kind":"Field","name":{"kind":"Name","value":"freeMemoryMiB"}}]}}]}}]}}]} as unknown as DocumentNode<NodeMemoryQuery, NodeMemoryQueryVariables>;
export const IssuesDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"Issues"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","alias":{"kind":"Name","value":"live"},"name":{"kind":"Name","value":"liveHealthIssues"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"reset"}},{"kind":"Field","name":{"kind":"Name","value":"synced"}},{"kind":"Field","name":{"kind":"Name","value":"removedIds"}},{"kind":"Field","name":{"kind":"Name","value":"staleClusters"}},{"kind":"Field","name":{"kind":"Name","value":"staleFeatures"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"message"}}]}},{"kind":"Field","name":{"kind":"Name","value":"upserted"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"severity"}},{"kind":"Field","name":{"kind":"Name","value":"summary"}},{"kind":"Field","name":{"kind":"Name","value":"node"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}}]}}]}}]} as unknown as DocumentNode<IssuesSubscription, IssuesSubscriptionVariables>;
export const JobsDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"Jobs"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"search"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","alias":{"kind":"Name","value":"live"},"name":{"kind":"Name","value":"liveGpuJobs"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"filter"},"value":{"kind":"ObjectValue","fields":[{"kind":"ObjectField","name":{"kind":"Name","value":"search"},"value":{"kind":"Variable","name":{"kind":"Name","value":"search"}}}]}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"reset"}},{"kind":"Field","name":{"kind":"Name","value":"synced"}},{"kind":"Field","name":{"kind":"Name","value":"removedIds"}},{"kind":"Field","name":{"kind":"Name","value":"staleClusters"}},{"kind":"Field","name":{"kind":"Name","value":"staleFeatures"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"message"}}]}},{"kind":"Field","name":{"kind":"Name","value":"upserted"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"namespace"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"cards"}},{"kind":"Field","name":{"kind":"Name","value":"waitingCards"}},{"kind":"Field","name":{"kind":"Name","value":"createdAt"}}]}}]}}]}}]} as unknown as DocumentNode<JobsSubscription, JobsSubscriptionVariables>;
export const NodesDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"Nodes"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"search"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","alias":{"kind":"Name","value":"live"},"name":{"kind":"Name","value":"liveNodes"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"filter"},"value":{"kind":"ObjectValue","fields":[{"kind":"ObjectField","name":{"kind":"Name","value":"search"},"value":{"kind":"Variable","name":{"kind":"Name","value":"search"}}}]}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"reset"}},{"kind":"Field","name":{"kind":"Name","value":"synced"}},{"kind":"Field","name":{"kind":"Name","value":"removedIds"}},{"kind":"Field","name":{"kind":"Name","value":"staleClusters"}},{"kind":"Field","name":{"kind":"Name","value":"staleFeatures"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"message"}}]}},{"kind":"Field","name":{"kind":"Name","value":"upserted"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"cluster"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}},{"kind":"Field","name":{"kind":"Name","value":"capacity"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"cards"}},{"kind":"Field","name":{"kind":"Name","value":"emptyCards"}}]}}]}}]}}]}}]} as unknown as DocumentNode<NodesSubscription, NodesSubscriptionVariables>;
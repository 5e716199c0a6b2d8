import type * as Schema from './schema.js';
import type { GraphQLResolveInfo, GraphQLScalarType, GraphQLScalarTypeConfig } from 'graphql';
import type { ClusterStatus as ClusterStatusModel } from '../../store/cluster.js';
import type { Node as NodeModel, Device as DeviceModel } from '../cards/model/node.js';
import type { Taint as TaintModel } from '../cards/model/node-record.js';
import type { Hold as HoldModel, Pod as PodModel, ContainerInPod as ContainerInPodModel } from '../cards/model/pod.js';
import type { Page as PageModel } from '../../query/paging.js';
import type { EntityEvent as EntityEventModel } from '../../query/events.js';
import type { NodeGrouping as NodeGroupingModel, IndexedGroup as IndexedGroupModel } from '../topology/view.js';
import type { TopologyDomain as TopologyDomainModel } from '../topology/model.js';
import type { Job as JobModel } from '../jobs/model/job.js';
import type { JobWaiting as JobWaitingModel } from '../planning/waiting/job-waiting.js';
import type { Queue as QueueModel, Quota as QuotaModel } from '../queues/model.js';
import type { Issue as IssueModel, Signal as SignalModel } from '../health/model.js';
import type { Fit as FitModel, DomainFit as DomainFitModel, RoomPlan as RoomPlanModel, Candidate as CandidateModel, Obstacle as ObstacleModel, Pending as PendingModel, DrainPlan as DrainPlanModel, PlannedEviction as PlannedEvictionModel } from '../planning/answers.js';
import type { NodeRuntime as NodeRuntimeModel, RuntimePod as RuntimePodModel, RuntimePodEvent as RuntimePodEventModel } from '../agents/view.js';
import type { CardHoursRow as CardHoursRowModel } from '../telemetry/bill/rows.js';
import type { DeviceUsage as DeviceUsageModel, AllocationUsage as AllocationUsageModel } from '../telemetry/view.js';
import type { Context } from '../context.js';
export type Omit<T, K extends keyof T> = Pick<T, Exclude<keyof T, K>>;
export type RequireFields<T, K extends keyof T> = Omit<T, K> & { [P in K]-?: NonNullable<T[P]> };


export type ResolverTypeWrapper<T> = Promise<T> | T;


export type ResolverWithResolve<TResult, TParent, TContext, TArgs> = {
  resolve: ResolverFn<TResult, TParent, TContext, TArgs>;
};
export type Resolver<TResult, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = ResolverFn<TResult, TParent, TContext, TArgs> | ResolverWithResolve<TResult, TParent, TContext, TArgs>;

export type ResolverFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => Promise<TResult> | TResult;

export type SubscriptionSubscribeFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => AsyncIterable<TResult> | Promise<AsyncIterable<TResult>>;

export type SubscriptionResolveFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;

export interface SubscriptionSubscriberObject<TResult, TKey extends string, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<{ [key in TKey]: TResult }, TParent, TContext, TArgs>;
  resolve?: SubscriptionResolveFn<TResult, { [key in TKey]: TResult }, TContext, TArgs>;
}

export interface SubscriptionResolverObject<TResult, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<any, TParent, TContext, TArgs>;
  resolve: SubscriptionResolveFn<TResult, any, TContext, TArgs>;
}

export type SubscriptionObject<TResult, TKey extends string, TParent, TContext, TArgs> =
  | SubscriptionSubscriberObject<TResult, TKey, TParent, TContext, TArgs>
  | SubscriptionResolverObject<TResult, TParent, TContext, TArgs>;

export type SubscriptionResolver<TResult, TKey extends string, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> =
  | ((...args: any[]) => SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>)
  | SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>;

export type TypeResolveFn<TTypes, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (
  parent: TParent,
  context: TContext,
  info: GraphQLResolveInfo
) => Schema.Maybe<TTypes> | Promise<Schema.Maybe<TTypes>>;

export type IsTypeOfResolverFn<T = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (obj: T, context: TContext, info: GraphQLResolveInfo) => boolean | Promise<boolean>;

export type NextResolverFn<T> = () => Promise<T>;

export type DirectiveResolverFn<TResult = Record<PropertyKey, never>, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = (
  next: NextResolverFn<TResult>,
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;





/** Mapping between all available schema types and the resolvers types */
export type ResolversTypes = {
  AllocationUsage: ResolverTypeWrapper<AllocationUsageModel>;
  AssignedDevices: ResolverTypeWrapper<Schema.AssignedDevices>;
  AssignedMemory: ResolverTypeWrapper<Schema.AssignedMemory>;
  AssignedResources: ResolverTypeWrapper<Schema.AssignedResources>;
  Boolean: ResolverTypeWrapper<Schema.Scalars['Boolean']['output']>;
  CapacityFilter: Schema.CapacityFilter;
  CapacityGroup: ResolverTypeWrapper<Schema.CapacityGroup>;
  CapacityKey: Schema.CapacityKey;
  CapacityUpdate: ResolverTypeWrapper<Schema.CapacityUpdate>;
  CardHours: ResolverTypeWrapper<CardHoursRowModel>;
  CardHoursKey: Schema.CardHoursKey;
  CardIdentitySource: Schema.CardIdentitySource;
  Cluster: ResolverTypeWrapper<ClusterStatusModel>;
  ClusterAccess: ResolverTypeWrapper<Schema.ClusterAccess>;
  ClusterNode: ResolverTypeWrapper<NodeModel>;
  ClusterProblem: ResolverTypeWrapper<Schema.ClusterProblem>;
  ClusterState: Schema.ClusterState;
  Container: ResolverTypeWrapper<ContainerInPodModel>;
  ContainerConnection: ResolverTypeWrapper<PageModel<ContainerInPodModel>>;
  ContainerEdge: ResolverTypeWrapper<Omit<Schema.ContainerEdge, 'node'> & { node: ResolversTypes['Container'] }>;
  ContainerRole: Schema.ContainerRole;
  ContainerState: Schema.ContainerState;
  DateTime: ResolverTypeWrapper<Schema.Scalars['DateTime']['output']>;
  DeletionReason: Schema.DeletionReason;
  Device: ResolverTypeWrapper<DeviceModel>;
  DeviceAllocation: ResolverTypeWrapper<HoldModel>;
  DeviceAllocator: Schema.DeviceAllocator;
  DeviceBatch: ResolverTypeWrapper<Omit<Schema.DeviceBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversTypes['Device']> }>;
  DeviceConnection: ResolverTypeWrapper<PageModel<DeviceModel>>;
  DeviceEdge: ResolverTypeWrapper<Omit<Schema.DeviceEdge, 'node'> & { node: ResolversTypes['Device'] }>;
  DeviceEvent: ResolverTypeWrapper<EntityEventModel<DeviceModel>>;
  DeviceFilter: Schema.DeviceFilter;
  DeviceMetric: Schema.DeviceMetric;
  DeviceOrder: Schema.DeviceOrder;
  DevicePayload: ResolverTypeWrapper<Omit<Schema.DevicePayload, 'device'> & { device?: Schema.Maybe<ResolversTypes['Device']> }>;
  DeviceShare: ResolverTypeWrapper<Schema.DeviceShare>;
  DeviceUsage: ResolverTypeWrapper<DeviceUsageModel>;
  DeviceVendor: Schema.DeviceVendor;
  DomainFit: ResolverTypeWrapper<DomainFitModel>;
  DrainBlocker: Schema.DrainBlocker;
  DrainOptions: Schema.DrainOptions;
  DrainOutcome: Schema.DrainOutcome;
  DrainPayload: ResolverTypeWrapper<Omit<Schema.DrainPayload, 'node' | 'pods'> & { node?: Schema.Maybe<ResolversTypes['ClusterNode']>, pods: ReadonlyArray<ResolversTypes['DrainedPod']> }>;
  DrainPlan: ResolverTypeWrapper<DrainPlanModel>;
  DrainedPod: ResolverTypeWrapper<Omit<Schema.DrainedPod, 'pod'> & { pod: ResolversTypes['Pod'] }>;
  FitCandidate: ResolverTypeWrapper<CandidateModel>;
  FitFamily: ResolverTypeWrapper<Schema.FitFamily>;
  FitObstacle: ResolverTypeWrapper<ObstacleModel>;
  FitObstacleReason: Schema.FitObstacleReason;
  FitRequest: Schema.FitRequest;
  FitResourceInput: Schema.FitResourceInput;
  FitUnits: ResolverTypeWrapper<Schema.FitUnits>;
  Float: ResolverTypeWrapper<Schema.Scalars['Float']['output']>;
  GpuCapacity: ResolverTypeWrapper<Schema.GpuCapacity>;
  GpuDemand: ResolverTypeWrapper<Schema.GpuDemand>;
  GpuFit: ResolverTypeWrapper<FitModel>;
  GpuHolding: ResolverTypeWrapper<Schema.GpuHolding>;
  GpuJob: ResolverTypeWrapper<JobModel>;
  GpuJobBatch: ResolverTypeWrapper<Omit<Schema.GpuJobBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversTypes['GpuJob']> }>;
  GpuJobConnection: ResolverTypeWrapper<PageModel<JobModel>>;
  GpuJobEdge: ResolverTypeWrapper<Omit<Schema.GpuJobEdge, 'node'> & { node: ResolversTypes['GpuJob'] }>;
  GpuJobEvent: ResolverTypeWrapper<EntityEventModel<JobModel>>;
  GpuJobFilter: Schema.GpuJobFilter;
  GpuJobOrder: Schema.GpuJobOrder;
  GpuJobState: Schema.GpuJobState;
  GpuJobWaitReason: Schema.GpuJobWaitReason;
  GpuJobWaiting: ResolverTypeWrapper<JobWaitingModel>;
  GpuQueue: ResolverTypeWrapper<QueueModel>;
  GpuQueueBatch: ResolverTypeWrapper<Omit<Schema.GpuQueueBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversTypes['GpuQueue']> }>;
  GpuQueueConnection: ResolverTypeWrapper<PageModel<QueueModel>>;
  GpuQueueEdge: ResolverTypeWrapper<Omit<Schema.GpuQueueEdge, 'node'> & { node: ResolversTypes['GpuQueue'] }>;
  GpuQueueFilter: Schema.GpuQueueFilter;
  GpuQueueSystem: Schema.GpuQueueSystem;
  GpuQuota: ResolverTypeWrapper<QuotaModel>;
  GpuStateDemand: ResolverTypeWrapper<Schema.GpuStateDemand>;
  HealthIssue: ResolverTypeWrapper<IssueModel>;
  HealthIssueBatch: ResolverTypeWrapper<Omit<Schema.HealthIssueBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversTypes['HealthIssue']> }>;
  HealthIssueConnection: ResolverTypeWrapper<PageModel<IssueModel>>;
  HealthIssueEdge: ResolverTypeWrapper<Omit<Schema.HealthIssueEdge, 'node'> & { node: ResolversTypes['HealthIssue'] }>;
  HealthIssueEvent: ResolverTypeWrapper<EntityEventModel<IssueModel>>;
  HealthIssueFilter: Schema.HealthIssueFilter;
  HealthIssueKind: Schema.HealthIssueKind;
  HealthSeverity: Schema.HealthSeverity;
  HealthSignal: ResolverTypeWrapper<SignalModel>;
  HealthSummary: ResolverTypeWrapper<Schema.HealthSummary>;
  HoldingKey: Schema.HoldingKey;
  ID: ResolverTypeWrapper<Schema.Scalars['ID']['output']>;
  IdleDevice: ResolverTypeWrapper<Omit<Schema.IdleDevice, 'device' | 'pods'> & { device: ResolversTypes['Device'], pods: ReadonlyArray<ResolversTypes['Pod']> }>;
  IdleJob: ResolverTypeWrapper<Omit<Schema.IdleJob, 'job'> & { job: ResolversTypes['GpuJob'] }>;
  Int: ResolverTypeWrapper<Schema.Scalars['Int']['output']>;
  JobInterruption: ResolverTypeWrapper<Omit<Schema.JobInterruption, 'job'> & { job: ResolversTypes['GpuJob'] }>;
  KubeLabel: ResolverTypeWrapper<Schema.KubeLabel>;
  LabelSelector: ResolverTypeWrapper<Schema.Scalars['LabelSelector']['output']>;
  LevelSpread: ResolverTypeWrapper<Schema.LevelSpread>;
  MetricRange: Schema.MetricRange;
  MetricSample: ResolverTypeWrapper<Schema.MetricSample>;
  Mutation: ResolverTypeWrapper<Record<PropertyKey, never>>;
  NodeActionError: ResolverTypeWrapper<Schema.NodeActionError>;
  NodeActionErrorCode: Schema.NodeActionErrorCode;
  NodeBatch: ResolverTypeWrapper<Omit<Schema.NodeBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversTypes['ClusterNode']> }>;
  NodeConnection: ResolverTypeWrapper<PageModel<NodeModel>>;
  NodeEdge: ResolverTypeWrapper<Omit<Schema.NodeEdge, 'node'> & { node: ResolversTypes['ClusterNode'] }>;
  NodeEvent: ResolverTypeWrapper<EntityEventModel<NodeModel>>;
  NodeFilter: Schema.NodeFilter;
  NodeGroup: ResolverTypeWrapper<IndexedGroupModel>;
  NodeGrouping: ResolverTypeWrapper<NodeGroupingModel>;
  NodeOrder: Schema.NodeOrder;
  NodePayload: ResolverTypeWrapper<Omit<Schema.NodePayload, 'node'> & { node?: Schema.Maybe<ResolversTypes['ClusterNode']> }>;
  NodePlace: ResolverTypeWrapper<Schema.NodePlace>;
  NodeResources: ResolverTypeWrapper<Schema.NodeResources>;
  NodeRuntime: ResolverTypeWrapper<NodeRuntimeModel>;
  NodeSystem: ResolverTypeWrapper<Schema.NodeSystem>;
  NodeTaint: ResolverTypeWrapper<TaintModel>;
  NodesDrainPayload: ResolverTypeWrapper<Omit<Schema.NodesDrainPayload, 'nodes' | 'pods'> & { nodes: ReadonlyArray<ResolversTypes['ClusterNode']>, pods: ReadonlyArray<ResolversTypes['DrainedPod']> }>;
  NodesPayload: ResolverTypeWrapper<Omit<Schema.NodesPayload, 'nodes'> & { nodes: ReadonlyArray<ResolversTypes['ClusterNode']> }>;
  NumaAmount: ResolverTypeWrapper<Schema.NumaAmount>;
  PageInfo: ResolverTypeWrapper<Schema.PageInfo>;
  PastHolder: ResolverTypeWrapper<Schema.PastHolder>;
  PendingReason: Schema.PendingReason;
  PlannedEviction: ResolverTypeWrapper<PlannedEvictionModel>;
  Pod: ResolverTypeWrapper<PodModel>;
  PodBatch: ResolverTypeWrapper<Omit<Schema.PodBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversTypes['Pod']> }>;
  PodConnection: ResolverTypeWrapper<PageModel<PodModel>>;
  PodCountRange: ResolverTypeWrapper<Schema.PodCountRange>;
  PodEdge: ResolverTypeWrapper<Omit<Schema.PodEdge, 'node'> & { node: ResolversTypes['Pod'] }>;
  PodEvent: ResolverTypeWrapper<EntityEventModel<PodModel>>;
  PodFilter: Schema.PodFilter;
  PodOrder: Schema.PodOrder;
  PodPending: ResolverTypeWrapper<PendingModel>;
  PodPhase: Schema.PodPhase;
  PodSandbox: ResolverTypeWrapper<Schema.PodSandbox>;
  PodSetInput: Schema.PodSetInput;
  PodSetsRequest: Schema.PodSetsRequest;
  PodWorkload: ResolverTypeWrapper<Schema.PodWorkload>;
  Query: ResolverTypeWrapper<Record<PropertyKey, never>>;
  ResourceAmount: ResolverTypeWrapper<Schema.ResourceAmount>;
  ResourceRequest: ResolverTypeWrapper<Schema.ResourceRequest>;
  RoomPlan: ResolverTypeWrapper<RoomPlanModel>;
  RuntimeContainer: ResolverTypeWrapper<Schema.RuntimeContainer>;
  RuntimeDrift: ResolverTypeWrapper<Schema.RuntimeDrift>;
  RuntimeDriftKind: Schema.RuntimeDriftKind;
  RuntimePod: ResolverTypeWrapper<RuntimePodModel>;
  RuntimePodEvent: ResolverTypeWrapper<RuntimePodEventModel>;
  RuntimeState: Schema.RuntimeState;
  StaleFeature: ResolverTypeWrapper<Schema.StaleFeature>;
  String: ResolverTypeWrapper<Schema.Scalars['String']['output']>;
  Subscription: ResolverTypeWrapper<Record<PropertyKey, never>>;
  TaintKind: Schema.TaintKind;
  TolerationInput: Schema.TolerationInput;
  TopologyDomain: ResolverTypeWrapper<TopologyDomainModel>;
  WatchEventType: Schema.WatchEventType;
  WatchRevision: ResolverTypeWrapper<Schema.Scalars['WatchRevision']['output']>;
};

/** Mapping between all available schema types and the resolvers parents */
export type ResolversParentTypes = {
  AllocationUsage: AllocationUsageModel;
  AssignedDevices: Schema.AssignedDevices;
  AssignedMemory: Schema.AssignedMemory;
  AssignedResources: Schema.AssignedResources;
  Boolean: Schema.Scalars['Boolean']['output'];
  CapacityFilter: Schema.CapacityFilter;
  CapacityGroup: Schema.CapacityGroup;
  CapacityUpdate: Schema.CapacityUpdate;
  CardHours: CardHoursRowModel;
  Cluster: ClusterStatusModel;
  ClusterAccess: Schema.ClusterAccess;
  ClusterNode: NodeModel;
  ClusterProblem: Schema.ClusterProblem;
  Container: ContainerInPodModel;
  ContainerConnection: PageModel<ContainerInPodModel>;
  ContainerEdge: Omit<Schema.ContainerEdge, 'node'> & { node: ResolversParentTypes['Container'] };
  DateTime: Schema.Scalars['DateTime']['output'];
  Device: DeviceModel;
  DeviceAllocation: HoldModel;
  DeviceBatch: Omit<Schema.DeviceBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversParentTypes['Device']> };
  DeviceConnection: PageModel<DeviceModel>;
  DeviceEdge: Omit<Schema.DeviceEdge, 'node'> & { node: ResolversParentTypes['Device'] };
  DeviceEvent: EntityEventModel<DeviceModel>;
  DeviceFilter: Schema.DeviceFilter;
  DevicePayload: Omit<Schema.DevicePayload, 'device'> & { device?: Schema.Maybe<ResolversParentTypes['Device']> };
  DeviceShare: Schema.DeviceShare;
  DeviceUsage: DeviceUsageModel;
  DomainFit: DomainFitModel;
  DrainOptions: Schema.DrainOptions;
  DrainPayload: Omit<Schema.DrainPayload, 'node' | 'pods'> & { node?: Schema.Maybe<ResolversParentTypes['ClusterNode']>, pods: ReadonlyArray<ResolversParentTypes['DrainedPod']> };
  DrainPlan: DrainPlanModel;
  DrainedPod: Omit<Schema.DrainedPod, 'pod'> & { pod: ResolversParentTypes['Pod'] };
  FitCandidate: CandidateModel;
  FitFamily: Schema.FitFamily;
  FitObstacle: ObstacleModel;
  FitRequest: Schema.FitRequest;
  FitResourceInput: Schema.FitResourceInput;
  FitUnits: Schema.FitUnits;
  Float: Schema.Scalars['Float']['output'];
  GpuCapacity: Schema.GpuCapacity;
  GpuDemand: Schema.GpuDemand;
  GpuFit: FitModel;
  GpuHolding: Schema.GpuHolding;
  GpuJob: JobModel;
  GpuJobBatch: Omit<Schema.GpuJobBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversParentTypes['GpuJob']> };
  GpuJobConnection: PageModel<JobModel>;
  GpuJobEdge: Omit<Schema.GpuJobEdge, 'node'> & { node: ResolversParentTypes['GpuJob'] };
  GpuJobEvent: EntityEventModel<JobModel>;
  GpuJobFilter: Schema.GpuJobFilter;
  GpuJobWaiting: JobWaitingModel;
  GpuQueue: QueueModel;
  GpuQueueBatch: Omit<Schema.GpuQueueBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversParentTypes['GpuQueue']> };
  GpuQueueConnection: PageModel<QueueModel>;
  GpuQueueEdge: Omit<Schema.GpuQueueEdge, 'node'> & { node: ResolversParentTypes['GpuQueue'] };
  GpuQueueFilter: Schema.GpuQueueFilter;
  GpuQuota: QuotaModel;
  GpuStateDemand: Schema.GpuStateDemand;
  HealthIssue: IssueModel;
  HealthIssueBatch: Omit<Schema.HealthIssueBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversParentTypes['HealthIssue']> };
  HealthIssueConnection: PageModel<IssueModel>;
  HealthIssueEdge: Omit<Schema.HealthIssueEdge, 'node'> & { node: ResolversParentTypes['HealthIssue'] };
  HealthIssueEvent: EntityEventModel<IssueModel>;
  HealthIssueFilter: Schema.HealthIssueFilter;
  HealthSignal: SignalModel;
  HealthSummary: Schema.HealthSummary;
  ID: Schema.Scalars['ID']['output'];
  IdleDevice: Omit<Schema.IdleDevice, 'device' | 'pods'> & { device: ResolversParentTypes['Device'], pods: ReadonlyArray<ResolversParentTypes['Pod']> };
  IdleJob: Omit<Schema.IdleJob, 'job'> & { job: ResolversParentTypes['GpuJob'] };
  Int: Schema.Scalars['Int']['output'];
  JobInterruption: Omit<Schema.JobInterruption, 'job'> & { job: ResolversParentTypes['GpuJob'] };
  KubeLabel: Schema.KubeLabel;
  LabelSelector: Schema.Scalars['LabelSelector']['output'];
  LevelSpread: Schema.LevelSpread;
  MetricRange: Schema.MetricRange;
  MetricSample: Schema.MetricSample;
  Mutation: Record<PropertyKey, never>;
  NodeActionError: Schema.NodeActionError;
  NodeBatch: Omit<Schema.NodeBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversParentTypes['ClusterNode']> };
  NodeConnection: PageModel<NodeModel>;
  NodeEdge: Omit<Schema.NodeEdge, 'node'> & { node: ResolversParentTypes['ClusterNode'] };
  NodeEvent: EntityEventModel<NodeModel>;
  NodeFilter: Schema.NodeFilter;
  NodeGroup: IndexedGroupModel;
  NodeGrouping: NodeGroupingModel;
  NodePayload: Omit<Schema.NodePayload, 'node'> & { node?: Schema.Maybe<ResolversParentTypes['ClusterNode']> };
  NodePlace: Schema.NodePlace;
  NodeResources: Schema.NodeResources;
  NodeRuntime: NodeRuntimeModel;
  NodeSystem: Schema.NodeSystem;
  NodeTaint: TaintModel;
  NodesDrainPayload: Omit<Schema.NodesDrainPayload, 'nodes' | 'pods'> & { nodes: ReadonlyArray<ResolversParentTypes['ClusterNode']>, pods: ReadonlyArray<ResolversParentTypes['DrainedPod']> };
  NodesPayload: Omit<Schema.NodesPayload, 'nodes'> & { nodes: ReadonlyArray<ResolversParentTypes['ClusterNode']> };
  NumaAmount: Schema.NumaAmount;
  PageInfo: Schema.PageInfo;
  PastHolder: Schema.PastHolder;
  PlannedEviction: PlannedEvictionModel;
  Pod: PodModel;
  PodBatch: Omit<Schema.PodBatch, 'upserted'> & { upserted: ReadonlyArray<ResolversParentTypes['Pod']> };
  PodConnection: PageModel<PodModel>;
  PodCountRange: Schema.PodCountRange;
  PodEdge: Omit<Schema.PodEdge, 'node'> & { node: ResolversParentTypes['Pod'] };
  PodEvent: EntityEventModel<PodModel>;
  PodFilter: Schema.PodFilter;
  PodPending: PendingModel;
  PodSandbox: Schema.PodSandbox;
  PodSetInput: Schema.PodSetInput;
  PodSetsRequest: Schema.PodSetsRequest;
  PodWorkload: Schema.PodWorkload;
  Query: Record<PropertyKey, never>;
  ResourceAmount: Schema.ResourceAmount;
  ResourceRequest: Schema.ResourceRequest;
  RoomPlan: RoomPlanModel;
  RuntimeContainer: Schema.RuntimeContainer;
  RuntimeDrift: Schema.RuntimeDrift;
  RuntimePod: RuntimePodModel;
  RuntimePodEvent: RuntimePodEventModel;
  StaleFeature: Schema.StaleFeature;
  String: Schema.Scalars['String']['output'];
  Subscription: Record<PropertyKey, never>;
  TolerationInput: Schema.TolerationInput;
  TopologyDomain: TopologyDomainModel;
  WatchRevision: Schema.Scalars['WatchRevision']['output'];
};

export type AllocationUsageResolvers<ContextType = Context, ParentType extends ResolversParentTypes['AllocationUsage'] = ResolversParentTypes['AllocationUsage']> = {
  memoryUsedMiB?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  utilizationPercent?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
};

export type AssignedDevicesResolvers<ContextType = Context, ParentType extends ResolversParentTypes['AssignedDevices'] = ResolversParentTypes['AssignedDevices']> = {
  deviceIds?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  numaNodes?: Resolver<ReadonlyArray<ResolversTypes['Int']>, ParentType, ContextType>;
  resource?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type AssignedMemoryResolvers<ContextType = Context, ParentType extends ResolversParentTypes['AssignedMemory'] = ResolversParentTypes['AssignedMemory']> = {
  bytes?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  numaNodes?: Resolver<ReadonlyArray<ResolversTypes['Int']>, ParentType, ContextType>;
  type?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type AssignedResourcesResolvers<ContextType = Context, ParentType extends ResolversParentTypes['AssignedResources'] = ResolversParentTypes['AssignedResources']> = {
  cpuIds?: Resolver<ReadonlyArray<ResolversTypes['Int']>, ParentType, ContextType>;
  devices?: Resolver<ReadonlyArray<ResolversTypes['AssignedDevices']>, ParentType, ContextType>;
  memory?: Resolver<ReadonlyArray<ResolversTypes['AssignedMemory']>, ParentType, ContextType>;
  topology?: Resolver<ReadonlyArray<ResolversTypes['NumaAmount']>, ParentType, ContextType>;
};

export type CapacityGroupResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CapacityGroup'] = ResolversParentTypes['CapacityGroup']> = {
  capacity?: Resolver<ResolversTypes['GpuCapacity'], ParentType, ContextType>;
  key?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type CapacityUpdateResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CapacityUpdate'] = ResolversParentTypes['CapacityUpdate']> = {
  capacity?: Resolver<ResolversTypes['GpuCapacity'], ParentType, ContextType>;
  staleClusters?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
};

export type CardHoursResolvers<ContextType = Context, ParentType extends ResolversParentTypes['CardHours'] = ResolversParentTypes['CardHours']> = {
  cluster?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  coverage?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  family?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  hours?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  jobKind?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  jobName?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  measuredHours?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  model?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  namespace?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  team?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  usedHours?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
};

export type ClusterResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Cluster'] = ResolversParentTypes['Cluster']> = {
  access?: Resolver<ResolversTypes['ClusterAccess'], ParentType, ContextType>;
  capacity?: Resolver<Schema.Maybe<ResolversTypes['GpuCapacity']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  kubernetesVersion?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  lastContactAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  problems?: Resolver<ReadonlyArray<ResolversTypes['ClusterProblem']>, ParentType, ContextType, RequireFields<Schema.ClusterProblemsArgs, 'first'>>;
  simulated?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
  state?: Resolver<ResolversTypes['ClusterState'], ParentType, ContextType>;
  stateMessage?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  topologyLevels?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type ClusterAccessResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ClusterAccess'] = ResolversParentTypes['ClusterAccess']> = {
  changesNodes?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  drainsNodes?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  namespaces?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['String']>>, ParentType, ContextType>;
  readOnlyReason?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  searching?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  seesAllPods?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  seesNodes?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  user?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type ClusterNodeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ClusterNode'] = ResolversParentTypes['ClusterNode']> = {
  capacity?: Resolver<ResolversTypes['GpuCapacity'], ParentType, ContextType>;
  cluster?: Resolver<ResolversTypes['Cluster'], ParentType, ContextType>;
  cordonReason?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  createdAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  devices?: Resolver<ReadonlyArray<ResolversTypes['Device']>, ParentType, ContextType>;
  drainPlan?: Resolver<Schema.Maybe<ResolversTypes['DrainPlan']>, ParentType, ContextType, RequireFields<Schema.ClusterNodeDrainPlanArgs, 'options'>>;
  healthIssues?: Resolver<ReadonlyArray<ResolversTypes['HealthIssue']>, ParentType, ContextType>;
  history?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['MetricSample']>>, ParentType, ContextType, RequireFields<Schema.ClusterNodeHistoryArgs, 'metric' | 'range'>>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  internalIp?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  joined?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  label?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType, RequireFields<Schema.ClusterNodeLabelArgs, 'key'>>;
  labels?: Resolver<ReadonlyArray<ResolversTypes['KubeLabel']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  places?: Resolver<ReadonlyArray<ResolversTypes['NodePlace']>, ParentType, ContextType>;
  pods?: Resolver<ReadonlyArray<ResolversTypes['Pod']>, ParentType, ContextType, RequireFields<Schema.ClusterNodePodsArgs, 'filter'>>;
  pool?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  problems?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  ready?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  resources?: Resolver<ResolversTypes['NodeResources'], ParentType, ContextType>;
  runtime?: Resolver<Schema.Maybe<ResolversTypes['NodeRuntime']>, ParentType, ContextType>;
  schedulable?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  spot?: Resolver<Schema.Maybe<ResolversTypes['Boolean']>, ParentType, ContextType>;
  system?: Resolver<ResolversTypes['NodeSystem'], ParentType, ContextType>;
  taints?: Resolver<ReadonlyArray<ResolversTypes['NodeTaint']>, ParentType, ContextType>;
  uid?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  usage?: Resolver<Schema.Maybe<ResolversTypes['DeviceUsage']>, ParentType, ContextType>;
};

export type ClusterProblemResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ClusterProblem'] = ResolversParentTypes['ClusterProblem']> = {
  kind?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  namespace?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type ContainerResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Container'] = ResolversParentTypes['Container']> = {
  allocations?: Resolver<ReadonlyArray<ResolversTypes['DeviceAllocation']>, ParentType, ContextType>;
  deviceRequests?: Resolver<ReadonlyArray<ResolversTypes['ResourceRequest']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  image?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  index?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  pod?: Resolver<ResolversTypes['Pod'], ParentType, ContextType>;
  ready?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  requestedCpuCores?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  requestedMemoryBytes?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  restarts?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  role?: Resolver<ResolversTypes['ContainerRole'], ParentType, ContextType>;
  runtimeId?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  state?: Resolver<ResolversTypes['ContainerState'], ParentType, ContextType>;
  stateMessage?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  stateReason?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type ContainerConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ContainerConnection'] = ResolversParentTypes['ContainerConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['ContainerEdge']>, ParentType, ContextType>;
  items?: Resolver<ReadonlyArray<ResolversTypes['Container']>, ParentType, ContextType>;
  offset?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type ContainerEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ContainerEdge'] = ResolversParentTypes['ContainerEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Container'], ParentType, ContextType>;
};

export interface DateTimeScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['DateTime'], any> {
  name: 'DateTime';
}

export type DeviceResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Device'] = ResolversParentTypes['Device']> = {
  aliasId?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  allocated?: Resolver<Schema.Maybe<ResolversTypes['DeviceShare']>, ParentType, ContextType>;
  allocations?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['DeviceAllocation']>>, ParentType, ContextType>;
  allocator?: Resolver<ResolversTypes['DeviceAllocator'], ParentType, ContextType>;
  cordonReason?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  cordonRefusal?: Resolver<Schema.Maybe<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
  cordoned?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  corePercent?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  driverVersion?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  empty?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  family?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  free?: Resolver<Schema.Maybe<ResolversTypes['DeviceShare']>, ParentType, ContextType>;
  healthIssues?: Resolver<ReadonlyArray<ResolversTypes['HealthIssue']>, ParentType, ContextType>;
  healthy?: Resolver<Schema.Maybe<ResolversTypes['Boolean']>, ParentType, ContextType>;
  history?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['MetricSample']>>, ParentType, ContextType, RequireFields<Schema.DeviceHistoryArgs, 'metric' | 'range'>>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  identifiedBy?: Resolver<Schema.Maybe<ResolversTypes['CardIdentitySource']>, ParentType, ContextType>;
  index?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  memoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  missing?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  mode?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  model?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  node?: Resolver<ResolversTypes['ClusterNode'], ParentType, ContextType>;
  numaNode?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  slots?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  usable?: Resolver<Schema.Maybe<ResolversTypes['Boolean']>, ParentType, ContextType>;
  usage?: Resolver<Schema.Maybe<ResolversTypes['DeviceUsage']>, ParentType, ContextType>;
  uuid?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  vendor?: Resolver<ResolversTypes['DeviceVendor'], ParentType, ContextType>;
};

export type DeviceAllocationResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DeviceAllocation'] = ResolversParentTypes['DeviceAllocation']> = {
  allocator?: Resolver<ResolversTypes['DeviceAllocator'], ParentType, ContextType>;
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  container?: Resolver<Schema.Maybe<ResolversTypes['Container']>, ParentType, ContextType>;
  corePercent?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  device?: Resolver<Schema.Maybe<ResolversTypes['Device']>, ParentType, ContextType>;
  deviceUuid?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  family?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  history?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['MetricSample']>>, ParentType, ContextType, RequireFields<Schema.DeviceAllocationHistoryArgs, 'metric' | 'range'>>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  memoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  model?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  pod?: Resolver<ResolversTypes['Pod'], ParentType, ContextType>;
  priority?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  profile?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  usage?: Resolver<Schema.Maybe<ResolversTypes['AllocationUsage']>, ParentType, ContextType>;
  vendor?: Resolver<ResolversTypes['DeviceVendor'], ParentType, ContextType>;
};

export type DeviceBatchResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DeviceBatch'] = ResolversParentTypes['DeviceBatch']> = {
  removedIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType>;
  reset?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  staleClusters?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
  synced?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  upserted?: Resolver<ReadonlyArray<ResolversTypes['Device']>, ParentType, ContextType>;
};

export type DeviceConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DeviceConnection'] = ResolversParentTypes['DeviceConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['DeviceEdge']>, ParentType, ContextType>;
  items?: Resolver<ReadonlyArray<ResolversTypes['Device']>, ParentType, ContextType>;
  offset?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type DeviceEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DeviceEdge'] = ResolversParentTypes['DeviceEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Device'], ParentType, ContextType>;
};

export type DeviceEventResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DeviceEvent'] = ResolversParentTypes['DeviceEvent']> = {
  changedFields?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  device?: Resolver<ResolversTypes['Device'], ParentType, ContextType>;
  observedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  reason?: Resolver<Schema.Maybe<ResolversTypes['DeletionReason']>, ParentType, ContextType>;
  revision?: Resolver<ResolversTypes['WatchRevision'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['WatchEventType'], ParentType, ContextType>;
};

export type DevicePayloadResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DevicePayload'] = ResolversParentTypes['DevicePayload']> = {
  device?: Resolver<Schema.Maybe<ResolversTypes['Device']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
  warnings?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type DeviceShareResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DeviceShare'] = ResolversParentTypes['DeviceShare']> = {
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  corePercent?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  memoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  slots?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type DeviceUsageResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DeviceUsage'] = ResolversParentTypes['DeviceUsage']> = {
  lastErrorCode?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  lastErrorMeaning?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  memoryUsedMiB?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  powerWatts?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  temperatureCelsius?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  utilizationPercent?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
};

export type DomainFitResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DomainFit'] = ResolversParentTypes['DomainFit']> = {
  copies?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  domain?: Resolver<ResolversTypes['TopologyDomain'], ParentType, ContextType>;
};

export type DrainPayloadResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DrainPayload'] = ResolversParentTypes['DrainPayload']> = {
  complete?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  foreseenErrors?: Resolver<ReadonlyArray<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
  node?: Resolver<Schema.Maybe<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  pods?: Resolver<ReadonlyArray<ResolversTypes['DrainedPod']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
};

export type DrainPlanResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DrainPlan'] = ResolversParentTypes['DrainPlan']> = {
  blocked?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  interruptions?: Resolver<ReadonlyArray<ResolversTypes['JobInterruption']>, ParentType, ContextType>;
  jobs?: Resolver<ReadonlyArray<ResolversTypes['GpuJob']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  podUids?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  pods?: Resolver<ReadonlyArray<ResolversTypes['PlannedEviction']>, ParentType, ContextType>;
  roomUnknownPods?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  strandedPods?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  strandedRange?: Resolver<ResolversTypes['PodCountRange'], ParentType, ContextType>;
  unchecked?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type DrainedPodResolvers<ContextType = Context, ParentType extends ResolversParentTypes['DrainedPod'] = ResolversParentTypes['DrainedPod']> = {
  blockers?: Resolver<ReadonlyArray<ResolversTypes['DrainBlocker']>, ParentType, ContextType>;
  message?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['DrainOutcome'], ParentType, ContextType>;
  pod?: Resolver<ResolversTypes['Pod'], ParentType, ContextType>;
};

export type FitCandidateResolvers<ContextType = Context, ParentType extends ResolversParentTypes['FitCandidate'] = ResolversParentTypes['FitCandidate']> = {
  copies?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  devices?: Resolver<ReadonlyArray<ResolversTypes['Device']>, ParentType, ContextType>;
  node?: Resolver<ResolversTypes['ClusterNode'], ParentType, ContextType>;
  units?: Resolver<ReadonlyArray<ResolversTypes['FitUnits']>, ParentType, ContextType>;
};

export type FitFamilyResolvers<ContextType = Context, ParentType extends ResolversParentTypes['FitFamily'] = ResolversParentTypes['FitFamily']> = {
  copies?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  family?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  nodeCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type FitObstacleResolvers<ContextType = Context, ParentType extends ResolversParentTypes['FitObstacle'] = ResolversParentTypes['FitObstacle']> = {
  nodeCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType, RequireFields<Schema.FitObstacleNodesArgs, 'first'>>;
  reason?: Resolver<ResolversTypes['FitObstacleReason'], ParentType, ContextType>;
};

export type FitUnitsResolvers<ContextType = Context, ParentType extends ResolversParentTypes['FitUnits'] = ResolversParentTypes['FitUnits']> = {
  family?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  free?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  memoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  model?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  profile?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  resource?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type GpuCapacityResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuCapacity'] = ResolversParentTypes['GpuCapacity']> = {
  allocatedCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  allocatedCorePercent?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  allocatedMemoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  allocatedSlots?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  cards?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  corePercent?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  emptyCards?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  emptyNodes?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  freeMemoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  memoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  missingCards?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  nodes?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  slots?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  unhealthyCards?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  usableCards?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type GpuDemandResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuDemand'] = ResolversParentTypes['GpuDemand']> = {
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  jobs?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  states?: Resolver<ReadonlyArray<ResolversTypes['GpuStateDemand']>, ParentType, ContextType>;
  waitingCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  waitingJobs?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type GpuFitResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuFit'] = ResolversParentTypes['GpuFit']> = {
  candidates?: Resolver<ReadonlyArray<ResolversTypes['FitCandidate']>, ParentType, ContextType, RequireFields<Schema.GpuFitCandidatesArgs, 'first'>>;
  copies?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  domains?: Resolver<ReadonlyArray<ResolversTypes['DomainFit']>, ParentType, ContextType, RequireFields<Schema.GpuFitDomainsArgs, 'first'>>;
  explanation?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  families?: Resolver<ReadonlyArray<ResolversTypes['FitFamily']>, ParentType, ContextType>;
  fits?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  makeRoom?: Resolver<Schema.Maybe<ResolversTypes['RoomPlan']>, ParentType, ContextType>;
  makeRoomGaveUp?: Resolver<Schema.Maybe<ResolversTypes['Boolean']>, ParentType, ContextType>;
  nodeCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  obstacles?: Resolver<ReadonlyArray<ResolversTypes['FitObstacle']>, ParentType, ContextType>;
  podsWithRoom?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  quota?: Resolver<Schema.Maybe<ResolversTypes['GpuQuota']>, ParentType, ContextType>;
  quotaHolder?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  quotaNeeded?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  unchecked?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type GpuHoldingResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuHolding'] = ResolversParentTypes['GpuHolding']> = {
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  cluster?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  family?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  labelValue?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  memoryMiB?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  namespace?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  nodeName?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  pendingPods?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pods?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  waitingCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  workload?: Resolver<Schema.Maybe<ResolversTypes['PodWorkload']>, ParentType, ContextType>;
};

export type GpuJobResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuJob'] = ResolversParentTypes['GpuJob']> = {
  apiGroup?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  cluster?: Resolver<ResolversTypes['Cluster'], ParentType, ContextType>;
  createdAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  families?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  healthIssues?: Resolver<ReadonlyArray<ResolversTypes['HealthIssue']>, ParentType, ContextType>;
  healthSeverity?: Resolver<Schema.Maybe<ResolversTypes['HealthSeverity']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  kind?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  minPods?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  namespace?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  nodes?: Resolver<ResolversTypes['NodeConnection'], ParentType, ContextType, RequireFields<Schema.GpuJobNodesArgs, 'first'>>;
  owner?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  placedPods?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pods?: Resolver<ResolversTypes['PodConnection'], ParentType, ContextType, RequireFields<Schema.GpuJobPodsArgs, 'first'>>;
  priority?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  queue?: Resolver<Schema.Maybe<ResolversTypes['GpuQueue']>, ParentType, ContextType>;
  spread?: Resolver<ReadonlyArray<ResolversTypes['LevelSpread']>, ParentType, ContextType>;
  startedAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  state?: Resolver<ResolversTypes['GpuJobState'], ParentType, ContextType>;
  team?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  usage?: Resolver<Schema.Maybe<ResolversTypes['AllocationUsage']>, ParentType, ContextType>;
  waiting?: Resolver<Schema.Maybe<ResolversTypes['GpuJobWaiting']>, ParentType, ContextType>;
  waitingCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type GpuJobBatchResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuJobBatch'] = ResolversParentTypes['GpuJobBatch']> = {
  removedIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType>;
  reset?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  staleClusters?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
  synced?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  upserted?: Resolver<ReadonlyArray<ResolversTypes['GpuJob']>, ParentType, ContextType>;
};

export type GpuJobConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuJobConnection'] = ResolversParentTypes['GpuJobConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['GpuJobEdge']>, ParentType, ContextType>;
  items?: Resolver<ReadonlyArray<ResolversTypes['GpuJob']>, ParentType, ContextType>;
  offset?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type GpuJobEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuJobEdge'] = ResolversParentTypes['GpuJobEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['GpuJob'], ParentType, ContextType>;
};

export type GpuJobEventResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuJobEvent'] = ResolversParentTypes['GpuJobEvent']> = {
  changedFields?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  job?: Resolver<ResolversTypes['GpuJob'], ParentType, ContextType>;
  observedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  reason?: Resolver<Schema.Maybe<ResolversTypes['DeletionReason']>, ParentType, ContextType>;
  revision?: Resolver<ResolversTypes['WatchRevision'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['WatchEventType'], ParentType, ContextType>;
};

export type GpuJobWaitingResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuJobWaiting'] = ResolversParentTypes['GpuJobWaiting']> = {
  cardsAhead?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  explanation?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  fit?: Resolver<Schema.Maybe<ResolversTypes['GpuFit']>, ParentType, ContextType>;
  lastEviction?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  message?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  position?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  reason?: Resolver<ResolversTypes['GpuJobWaitReason'], ParentType, ContextType>;
  shortCards?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  since?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type GpuQueueResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuQueue'] = ResolversParentTypes['GpuQueue']> = {
  active?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  children?: Resolver<ReadonlyArray<ResolversTypes['GpuQueue']>, ParentType, ContextType>;
  cluster?: Resolver<ResolversTypes['Cluster'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  kind?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  message?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  namespace?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  parent?: Resolver<Schema.Maybe<ResolversTypes['GpuQueue']>, ParentType, ContextType>;
  quotas?: Resolver<ReadonlyArray<ResolversTypes['GpuQuota']>, ParentType, ContextType>;
  system?: Resolver<ResolversTypes['GpuQueueSystem'], ParentType, ContextType>;
  waitingCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  waitingJobCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  waitingJobs?: Resolver<ReadonlyArray<ResolversTypes['GpuJob']>, ParentType, ContextType, RequireFields<Schema.GpuQueueWaitingJobsArgs, 'first'>>;
};

export type GpuQueueBatchResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuQueueBatch'] = ResolversParentTypes['GpuQueueBatch']> = {
  removedIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType>;
  reset?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  staleClusters?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
  synced?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  upserted?: Resolver<ReadonlyArray<ResolversTypes['GpuQueue']>, ParentType, ContextType>;
};

export type GpuQueueConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuQueueConnection'] = ResolversParentTypes['GpuQueueConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['GpuQueueEdge']>, ParentType, ContextType>;
  items?: Resolver<ReadonlyArray<ResolversTypes['GpuQueue']>, ParentType, ContextType>;
  offset?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type GpuQueueEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuQueueEdge'] = ResolversParentTypes['GpuQueueEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['GpuQueue'], ParentType, ContextType>;
};

export type GpuQuotaResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuQuota'] = ResolversParentTypes['GpuQuota']> = {
  available?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  borrowed?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  cardsPerUnit?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  flavor?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  limit?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  nominal?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  resource?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  used?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type GpuStateDemandResolvers<ContextType = Context, ParentType extends ResolversParentTypes['GpuStateDemand'] = ResolversParentTypes['GpuStateDemand']> = {
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  jobs?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  state?: Resolver<ResolversTypes['GpuJobState'], ParentType, ContextType>;
  waitingCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type HealthIssueResolvers<ContextType = Context, ParentType extends ResolversParentTypes['HealthIssue'] = ResolversParentTypes['HealthIssue']> = {
  advice?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  cards?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  cluster?: Resolver<ResolversTypes['Cluster'], ParentType, ContextType>;
  code?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  device?: Resolver<Schema.Maybe<ResolversTypes['Device']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  jobs?: Resolver<ReadonlyArray<ResolversTypes['GpuJob']>, ParentType, ContextType>;
  kind?: Resolver<ResolversTypes['HealthIssueKind'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['ClusterNode'], ParentType, ContextType>;
  severity?: Resolver<ResolversTypes['HealthSeverity'], ParentType, ContextType>;
  signals?: Resolver<ReadonlyArray<ResolversTypes['HealthSignal']>, ParentType, ContextType>;
  since?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  stillSchedulable?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  summary?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type HealthIssueBatchResolvers<ContextType = Context, ParentType extends ResolversParentTypes['HealthIssueBatch'] = ResolversParentTypes['HealthIssueBatch']> = {
  removedIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType>;
  reset?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  staleClusters?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
  synced?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  upserted?: Resolver<ReadonlyArray<ResolversTypes['HealthIssue']>, ParentType, ContextType>;
};

export type HealthIssueConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['HealthIssueConnection'] = ResolversParentTypes['HealthIssueConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['HealthIssueEdge']>, ParentType, ContextType>;
  items?: Resolver<ReadonlyArray<ResolversTypes['HealthIssue']>, ParentType, ContextType>;
  offset?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type HealthIssueEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['HealthIssueEdge'] = ResolversParentTypes['HealthIssueEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['HealthIssue'], ParentType, ContextType>;
};

export type HealthIssueEventResolvers<ContextType = Context, ParentType extends ResolversParentTypes['HealthIssueEvent'] = ResolversParentTypes['HealthIssueEvent']> = {
  changedFields?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  issue?: Resolver<ResolversTypes['HealthIssue'], ParentType, ContextType>;
  observedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  reason?: Resolver<Schema.Maybe<ResolversTypes['DeletionReason']>, ParentType, ContextType>;
  revision?: Resolver<ResolversTypes['WatchRevision'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['WatchEventType'], ParentType, ContextType>;
};

export type HealthSignalResolvers<ContextType = Context, ParentType extends ResolversParentTypes['HealthSignal'] = ResolversParentTypes['HealthSignal']> = {
  message?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  since?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  source?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type HealthSummaryResolvers<ContextType = Context, ParentType extends ResolversParentTypes['HealthSummary'] = ResolversParentTypes['HealthSummary']> = {
  faults?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  planned?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  schedulableFaults?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  warnings?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  withoutExporter?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type IdleDeviceResolvers<ContextType = Context, ParentType extends ResolversParentTypes['IdleDevice'] = ResolversParentTypes['IdleDevice']> = {
  device?: Resolver<ResolversTypes['Device'], ParentType, ContextType>;
  heldSince?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  peakUtilizationPercent?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  pods?: Resolver<ReadonlyArray<ResolversTypes['Pod']>, ParentType, ContextType>;
  uuid?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type IdleJobResolvers<ContextType = Context, ParentType extends ResolversParentTypes['IdleJob'] = ResolversParentTypes['IdleJob']> = {
  heldSince?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  job?: Resolver<ResolversTypes['GpuJob'], ParentType, ContextType>;
  peakUtilizationPercent?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type JobInterruptionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['JobInterruption'] = ResolversParentTypes['JobInterruption']> = {
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  cardsElsewhere?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  job?: Resolver<ResolversTypes['GpuJob'], ParentType, ContextType>;
  nodesElsewhere?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pods?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  stopsGang?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type KubeLabelResolvers<ContextType = Context, ParentType extends ResolversParentTypes['KubeLabel'] = ResolversParentTypes['KubeLabel']> = {
  key?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  value?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export interface LabelSelectorScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['LabelSelector'], any> {
  name: 'LabelSelector';
}

export type LevelSpreadResolvers<ContextType = Context, ParentType extends ResolversParentTypes['LevelSpread'] = ResolversParentTypes['LevelSpread']> = {
  domains?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  level?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  nodesOutside?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type MetricSampleResolvers<ContextType = Context, ParentType extends ResolversParentTypes['MetricSample'] = ResolversParentTypes['MetricSample']> = {
  at?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  value?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
};

export type MutationResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Mutation'] = ResolversParentTypes['Mutation']> = {
  deviceCordon?: Resolver<ResolversTypes['DevicePayload'], ParentType, ContextType, RequireFields<Schema.MutationDeviceCordonArgs, 'dryRun' | 'id'>>;
  deviceUncordon?: Resolver<ResolversTypes['DevicePayload'], ParentType, ContextType, RequireFields<Schema.MutationDeviceUncordonArgs, 'dryRun' | 'id'>>;
  nodeCordon?: Resolver<ResolversTypes['NodePayload'], ParentType, ContextType, RequireFields<Schema.MutationNodeCordonArgs, 'dryRun' | 'name'>>;
  nodeDrain?: Resolver<ResolversTypes['DrainPayload'], ParentType, ContextType, RequireFields<Schema.MutationNodeDrainArgs, 'dryRun' | 'name' | 'options' | 'timeoutSeconds'>>;
  nodeUncordon?: Resolver<ResolversTypes['NodePayload'], ParentType, ContextType, RequireFields<Schema.MutationNodeUncordonArgs, 'dryRun' | 'name'>>;
  nodesDrain?: Resolver<ResolversTypes['NodesDrainPayload'], ParentType, ContextType, RequireFields<Schema.MutationNodesDrainArgs, 'dryRun' | 'names' | 'options' | 'resume' | 'timeoutSeconds'>>;
  nodesJoin?: Resolver<ResolversTypes['NodesPayload'], ParentType, ContextType, RequireFields<Schema.MutationNodesJoinArgs, 'dryRun' | 'names'>>;
  nodesLeave?: Resolver<ResolversTypes['NodesPayload'], ParentType, ContextType, RequireFields<Schema.MutationNodesLeaveArgs, 'dryRun' | 'names'>>;
};

export type NodeActionErrorResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeActionError'] = ResolversParentTypes['NodeActionError']> = {
  code?: Resolver<ResolversTypes['NodeActionErrorCode'], ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  nodeName?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type NodeBatchResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeBatch'] = ResolversParentTypes['NodeBatch']> = {
  removedIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType>;
  reset?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  staleClusters?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
  synced?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  upserted?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
};

export type NodeConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeConnection'] = ResolversParentTypes['NodeConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['NodeEdge']>, ParentType, ContextType>;
  items?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  offset?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type NodeEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeEdge'] = ResolversParentTypes['NodeEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['ClusterNode'], ParentType, ContextType>;
};

export type NodeEventResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeEvent'] = ResolversParentTypes['NodeEvent']> = {
  changedFields?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  node?: Resolver<ResolversTypes['ClusterNode'], ParentType, ContextType>;
  observedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  reason?: Resolver<Schema.Maybe<ResolversTypes['DeletionReason']>, ParentType, ContextType>;
  revision?: Resolver<ResolversTypes['WatchRevision'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['WatchEventType'], ParentType, ContextType>;
};

export type NodeGroupResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeGroup'] = ResolversParentTypes['NodeGroup']> = {
  capacity?: Resolver<ResolversTypes['GpuCapacity'], ParentType, ContextType>;
  domain?: Resolver<Schema.Maybe<ResolversTypes['TopologyDomain']>, ParentType, ContextType>;
  index?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
};

export type NodeGroupingResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeGrouping'] = ResolversParentTypes['NodeGrouping']> = {
  groups?: Resolver<ReadonlyArray<ResolversTypes['NodeGroup']>, ParentType, ContextType>;
  sizes?: Resolver<ReadonlyArray<ResolversTypes['Int']>, ParentType, ContextType>;
};

export type NodePayloadResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodePayload'] = ResolversParentTypes['NodePayload']> = {
  node?: Resolver<Schema.Maybe<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
  warnings?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type NodePlaceResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodePlace'] = ResolversParentTypes['NodePlace']> = {
  level?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  value?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type NodeResourcesResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeResources'] = ResolversParentTypes['NodeResources']> = {
  cpuCores?: Resolver<ResolversTypes['ResourceAmount'], ParentType, ContextType>;
  ephemeralStorageBytes?: Resolver<ResolversTypes['ResourceAmount'], ParentType, ContextType>;
  memoryBytes?: Resolver<ResolversTypes['ResourceAmount'], ParentType, ContextType>;
  pods?: Resolver<ResolversTypes['ResourceAmount'], ParentType, ContextType>;
};

export type NodeRuntimeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeRuntime'] = ResolversParentTypes['NodeRuntime']> = {
  allocatable?: Resolver<Schema.Maybe<ResolversTypes['AssignedResources']>, ParentType, ContextType>;
  drift?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['RuntimeDrift']>>, ParentType, ContextType>;
  observedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  pods?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['RuntimePod']>>, ParentType, ContextType, RequireFields<Schema.NodeRuntimePodsArgs, 'all'>>;
  runtimeName?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  runtimeVersion?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type NodeSystemResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeSystem'] = ResolversParentTypes['NodeSystem']> = {
  architecture?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  containerRuntimeVersion?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  kernelVersion?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  kubeProxyVersion?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  kubeletVersion?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  operatingSystem?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  osImage?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type NodeTaintResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodeTaint'] = ResolversParentTypes['NodeTaint']> = {
  effect?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  key?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  kind?: Resolver<ResolversTypes['TaintKind'], ParentType, ContextType>;
  value?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type NodesDrainPayloadResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodesDrainPayload'] = ResolversParentTypes['NodesDrainPayload']> = {
  complete?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  foreseenErrors?: Resolver<ReadonlyArray<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  pods?: Resolver<ReadonlyArray<ResolversTypes['DrainedPod']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
};

export type NodesPayloadResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NodesPayload'] = ResolversParentTypes['NodesPayload']> = {
  nodes?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['NodeActionError']>, ParentType, ContextType>;
};

export type NumaAmountResolvers<ContextType = Context, ParentType extends ResolversParentTypes['NumaAmount'] = ResolversParentTypes['NumaAmount']> = {
  numaNode?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  quantity?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  resource?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type PageInfoResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PageInfo'] = ResolversParentTypes['PageInfo']> = {
  endCursor?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  hasNextPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  hasPreviousPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  startCursor?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type PastHolderResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PastHolder'] = ResolversParentTypes['PastHolder']> = {
  cards?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  cluster?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  from?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  kind?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  namespace?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  to?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
};

export type PlannedEvictionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PlannedEviction'] = ResolversParentTypes['PlannedEviction']> = {
  blockers?: Resolver<ReadonlyArray<ResolversTypes['DrainBlocker']>, ParentType, ContextType>;
  dependsOnScheduler?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  destination?: Resolver<Schema.Maybe<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  message?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['DrainOutcome'], ParentType, ContextType>;
  pod?: Resolver<ResolversTypes['Pod'], ParentType, ContextType>;
  roomUnknown?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  stranded?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  unchecked?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type PodResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Pod'] = ResolversParentTypes['Pod']> = {
  allocations?: Resolver<ReadonlyArray<ResolversTypes['DeviceAllocation']>, ParentType, ContextType>;
  assignedNodeName?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  cards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  cluster?: Resolver<ResolversTypes['Cluster'], ParentType, ContextType>;
  containers?: Resolver<ReadonlyArray<ResolversTypes['Container']>, ParentType, ContextType>;
  createdAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  finishedAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  healthSeverity?: Resolver<Schema.Maybe<ResolversTypes['HealthSeverity']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  initializedAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  job?: Resolver<Schema.Maybe<ResolversTypes['GpuJob']>, ParentType, ContextType>;
  label?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType, RequireFields<Schema.PodLabelArgs, 'key'>>;
  labels?: Resolver<ReadonlyArray<ResolversTypes['KubeLabel']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  namespace?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<Schema.Maybe<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  nodeName?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  pending?: Resolver<Schema.Maybe<ResolversTypes['PodPending']>, ParentType, ContextType>;
  phase?: Resolver<ResolversTypes['PodPhase'], ParentType, ContextType>;
  rank?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  role?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  runtime?: Resolver<Schema.Maybe<ResolversTypes['RuntimePod']>, ParentType, ContextType>;
  scheduledAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  statusMessage?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  statusReason?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  taskId?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  terminating?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  uid?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  waitingCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  workload?: Resolver<Schema.Maybe<ResolversTypes['PodWorkload']>, ParentType, ContextType>;
};

export type PodBatchResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodBatch'] = ResolversParentTypes['PodBatch']> = {
  removedIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType>;
  reset?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  staleClusters?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  staleFeatures?: Resolver<ReadonlyArray<ResolversTypes['StaleFeature']>, ParentType, ContextType>;
  synced?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  upserted?: Resolver<ReadonlyArray<ResolversTypes['Pod']>, ParentType, ContextType>;
};

export type PodConnectionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodConnection'] = ResolversParentTypes['PodConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['PodEdge']>, ParentType, ContextType>;
  items?: Resolver<ReadonlyArray<ResolversTypes['Pod']>, ParentType, ContextType>;
  offset?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type PodCountRangeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodCountRange'] = ResolversParentTypes['PodCountRange']> = {
  fewest?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  most?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type PodEdgeResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodEdge'] = ResolversParentTypes['PodEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Pod'], ParentType, ContextType>;
};

export type PodEventResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodEvent'] = ResolversParentTypes['PodEvent']> = {
  changedFields?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  observedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  pod?: Resolver<ResolversTypes['Pod'], ParentType, ContextType>;
  reason?: Resolver<Schema.Maybe<ResolversTypes['DeletionReason']>, ParentType, ContextType>;
  revision?: Resolver<ResolversTypes['WatchRevision'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['WatchEventType'], ParentType, ContextType>;
};

export type PodPendingResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodPending'] = ResolversParentTypes['PodPending']> = {
  explanation?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  fit?: Resolver<Schema.Maybe<ResolversTypes['GpuFit']>, ParentType, ContextType>;
  gates?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  reason?: Resolver<ResolversTypes['PendingReason'], ParentType, ContextType>;
  schedulerMessage?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  since?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type PodSandboxResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodSandbox'] = ResolversParentTypes['PodSandbox']> = {
  attempt?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  createdAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  ready?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  runtimeHandler?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  runtimeId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type PodWorkloadResolvers<ContextType = Context, ParentType extends ResolversParentTypes['PodWorkload'] = ResolversParentTypes['PodWorkload']> = {
  kind?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type QueryResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Query'] = ResolversParentTypes['Query']> = {
  capacity?: Resolver<Schema.Maybe<ResolversTypes['GpuCapacity']>, ParentType, ContextType, RequireFields<Schema.QueryCapacityArgs, 'filter'>>;
  capacityBy?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['CapacityGroup']>>, ParentType, ContextType, RequireFields<Schema.QueryCapacityByArgs, 'by' | 'filter'>>;
  capacityHistory?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['MetricSample']>>, ParentType, ContextType, RequireFields<Schema.QueryCapacityHistoryArgs, 'filter' | 'metric' | 'range'>>;
  cardHours?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['CardHours']>>, ParentType, ContextType, RequireFields<Schema.QueryCardHoursArgs, 'by' | 'from' | 'to'>>;
  clusterNode?: Resolver<Schema.Maybe<ResolversTypes['ClusterNode']>, ParentType, ContextType, Partial<Schema.QueryClusterNodeArgs>>;
  clusterNodes?: Resolver<ResolversTypes['NodeConnection'], ParentType, ContextType, RequireFields<Schema.QueryClusterNodesArgs, 'filter' | 'first' | 'orderBy'>>;
  clusters?: Resolver<ReadonlyArray<ResolversTypes['Cluster']>, ParentType, ContextType>;
  container?: Resolver<Schema.Maybe<ResolversTypes['Container']>, ParentType, ContextType, RequireFields<Schema.QueryContainerArgs, 'name' | 'podUid'>>;
  containers?: Resolver<ResolversTypes['ContainerConnection'], ParentType, ContextType, RequireFields<Schema.QueryContainersArgs, 'filter' | 'first'>>;
  device?: Resolver<Schema.Maybe<ResolversTypes['Device']>, ParentType, ContextType, Partial<Schema.QueryDeviceArgs>>;
  devices?: Resolver<ResolversTypes['DeviceConnection'], ParentType, ContextType, RequireFields<Schema.QueryDevicesArgs, 'filter' | 'first' | 'orderBy'>>;
  discoveredNodes?: Resolver<ResolversTypes['NodeConnection'], ParentType, ContextType, RequireFields<Schema.QueryDiscoveredNodesArgs, 'first'>>;
  drainPlan?: Resolver<Schema.Maybe<ResolversTypes['DrainPlan']>, ParentType, ContextType, RequireFields<Schema.QueryDrainPlanArgs, 'nodes' | 'options'>>;
  fit?: Resolver<Schema.Maybe<ResolversTypes['GpuFit']>, ParentType, ContextType, RequireFields<Schema.QueryFitArgs, 'request'>>;
  fitPodSets?: Resolver<Schema.Maybe<ResolversTypes['GpuFit']>, ParentType, ContextType, RequireFields<Schema.QueryFitPodSetsArgs, 'request'>>;
  gpuDemand?: Resolver<ResolversTypes['GpuDemand'], ParentType, ContextType, RequireFields<Schema.QueryGpuDemandArgs, 'filter'>>;
  gpuJob?: Resolver<Schema.Maybe<ResolversTypes['GpuJob']>, ParentType, ContextType, Partial<Schema.QueryGpuJobArgs>>;
  gpuJobs?: Resolver<ResolversTypes['GpuJobConnection'], ParentType, ContextType, RequireFields<Schema.QueryGpuJobsArgs, 'filter' | 'first' | 'orderBy'>>;
  gpuQueue?: Resolver<Schema.Maybe<ResolversTypes['GpuQueue']>, ParentType, ContextType, RequireFields<Schema.QueryGpuQueueArgs, 'id'>>;
  gpuQueues?: Resolver<ResolversTypes['GpuQueueConnection'], ParentType, ContextType, RequireFields<Schema.QueryGpuQueuesArgs, 'filter' | 'first'>>;
  healthIssues?: Resolver<ResolversTypes['HealthIssueConnection'], ParentType, ContextType, RequireFields<Schema.QueryHealthIssuesArgs, 'filter' | 'first'>>;
  healthSummary?: Resolver<ResolversTypes['HealthSummary'], ParentType, ContextType, RequireFields<Schema.QueryHealthSummaryArgs, 'filter'>>;
  holdings?: Resolver<ReadonlyArray<ResolversTypes['GpuHolding']>, ParentType, ContextType, RequireFields<Schema.QueryHoldingsArgs, 'by' | 'filter' | 'first'>>;
  idleDevices?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['IdleDevice']>>, ParentType, ContextType, RequireFields<Schema.QueryIdleDevicesArgs, 'belowPercent' | 'filter' | 'first' | 'heldThroughout' | 'windowSeconds'>>;
  idleJobs?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['IdleJob']>>, ParentType, ContextType, RequireFields<Schema.QueryIdleJobsArgs, 'belowPercent' | 'filter' | 'first' | 'windowSeconds'>>;
  nodesByDomain?: Resolver<Schema.Maybe<ResolversTypes['NodeGrouping']>, ParentType, ContextType, RequireFields<Schema.QueryNodesByDomainArgs, 'filter' | 'first' | 'level' | 'offset' | 'orderBy'>>;
  pastHolders?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['PastHolder']>>, ParentType, ContextType, RequireFields<Schema.QueryPastHoldersArgs, 'first' | 'from' | 'nodeName' | 'to'>>;
  pod?: Resolver<Schema.Maybe<ResolversTypes['Pod']>, ParentType, ContextType, Partial<Schema.QueryPodArgs>>;
  pods?: Resolver<ResolversTypes['PodConnection'], ParentType, ContextType, RequireFields<Schema.QueryPodsArgs, 'filter' | 'first' | 'orderBy'>>;
  revision?: Resolver<ResolversTypes['WatchRevision'], ParentType, ContextType>;
  topologyDomain?: Resolver<Schema.Maybe<ResolversTypes['TopologyDomain']>, ParentType, ContextType, RequireFields<Schema.QueryTopologyDomainArgs, 'level' | 'path'>>;
  topologyDomains?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['TopologyDomain']>>, ParentType, ContextType, RequireFields<Schema.QueryTopologyDomainsArgs, 'filter' | 'first' | 'level'>>;
};

export type ResourceAmountResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ResourceAmount'] = ResolversParentTypes['ResourceAmount']> = {
  allocatable?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  capacity?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  requested?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type ResourceRequestResolvers<ContextType = Context, ParentType extends ResolversParentTypes['ResourceRequest'] = ResolversParentTypes['ResourceRequest']> = {
  quantity?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  resource?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type RoomPlanResolvers<ContextType = Context, ParentType extends ResolversParentTypes['RoomPlan'] = ResolversParentTypes['RoomPlan']> = {
  movedCards?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  moves?: Resolver<ReadonlyArray<ResolversTypes['PlannedEviction']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  unchecked?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export type RuntimeContainerResolvers<ContextType = Context, ParentType extends ResolversParentTypes['RuntimeContainer'] = ResolversParentTypes['RuntimeContainer']> = {
  assigned?: Resolver<Schema.Maybe<ResolversTypes['AssignedResources']>, ParentType, ContextType>;
  attempt?: Resolver<Schema.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  createdAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  image?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  runtimeId?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  sandboxId?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  state?: Resolver<ResolversTypes['RuntimeState'], ParentType, ContextType>;
};

export type RuntimeDriftResolvers<ContextType = Context, ParentType extends ResolversParentTypes['RuntimeDrift'] = ResolversParentTypes['RuntimeDrift']> = {
  deviceIds?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  kind?: Resolver<ResolversTypes['RuntimeDriftKind'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  namespace?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  since?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
};

export type RuntimePodResolvers<ContextType = Context, ParentType extends ResolversParentTypes['RuntimePod'] = ResolversParentTypes['RuntimePod']> = {
  annotations?: Resolver<ReadonlyArray<ResolversTypes['KubeLabel']>, ParentType, ContextType>;
  containers?: Resolver<ReadonlyArray<ResolversTypes['RuntimeContainer']>, ParentType, ContextType>;
  labels?: Resolver<ReadonlyArray<ResolversTypes['KubeLabel']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  namespace?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  pod?: Resolver<Schema.Maybe<ResolversTypes['Pod']>, ParentType, ContextType>;
  sandboxes?: Resolver<ReadonlyArray<ResolversTypes['PodSandbox']>, ParentType, ContextType>;
  uid?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type RuntimePodEventResolvers<ContextType = Context, ParentType extends ResolversParentTypes['RuntimePodEvent'] = ResolversParentTypes['RuntimePodEvent']> = {
  forced?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  node?: Resolver<Schema.Maybe<ResolversTypes['ClusterNode']>, ParentType, ContextType>;
  observedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  pod?: Resolver<ResolversTypes['RuntimePod'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['WatchEventType'], ParentType, ContextType>;
};

export type StaleFeatureResolvers<ContextType = Context, ParentType extends ResolversParentTypes['StaleFeature'] = ResolversParentTypes['StaleFeature']> = {
  cluster?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type SubscriptionResolvers<ContextType = Context, ParentType extends ResolversParentTypes['Subscription'] = ResolversParentTypes['Subscription']> = {
  deviceChanged?: SubscriptionResolver<ResolversTypes['DeviceEvent'], "deviceChanged", ParentType, ContextType, RequireFields<Schema.SubscriptionDeviceChangedArgs, 'filter'>>;
  gpuJobChanged?: SubscriptionResolver<ResolversTypes['GpuJobEvent'], "gpuJobChanged", ParentType, ContextType, RequireFields<Schema.SubscriptionGpuJobChangedArgs, 'filter'>>;
  healthIssueChanged?: SubscriptionResolver<ResolversTypes['HealthIssueEvent'], "healthIssueChanged", ParentType, ContextType, RequireFields<Schema.SubscriptionHealthIssueChangedArgs, 'filter'>>;
  liveCapacity?: SubscriptionResolver<ResolversTypes['CapacityUpdate'], "liveCapacity", ParentType, ContextType, RequireFields<Schema.SubscriptionLiveCapacityArgs, 'filter' | 'throttleMs'>>;
  liveClusters?: SubscriptionResolver<ReadonlyArray<ResolversTypes['Cluster']>, "liveClusters", ParentType, ContextType>;
  liveDevices?: SubscriptionResolver<ResolversTypes['DeviceBatch'], "liveDevices", ParentType, ContextType, RequireFields<Schema.SubscriptionLiveDevicesArgs, 'filter' | 'throttleMs'>>;
  liveGpuJobs?: SubscriptionResolver<ResolversTypes['GpuJobBatch'], "liveGpuJobs", ParentType, ContextType, RequireFields<Schema.SubscriptionLiveGpuJobsArgs, 'filter' | 'throttleMs'>>;
  liveGpuQueues?: SubscriptionResolver<ResolversTypes['GpuQueueBatch'], "liveGpuQueues", ParentType, ContextType, RequireFields<Schema.SubscriptionLiveGpuQueuesArgs, 'filter' | 'throttleMs'>>;
  liveHealthIssues?: SubscriptionResolver<ResolversTypes['HealthIssueBatch'], "liveHealthIssues", ParentType, ContextType, RequireFields<Schema.SubscriptionLiveHealthIssuesArgs, 'filter' | 'throttleMs'>>;
  liveNodes?: SubscriptionResolver<ResolversTypes['NodeBatch'], "liveNodes", ParentType, ContextType, RequireFields<Schema.SubscriptionLiveNodesArgs, 'filter' | 'throttleMs'>>;
  livePods?: SubscriptionResolver<ResolversTypes['PodBatch'], "livePods", ParentType, ContextType, RequireFields<Schema.SubscriptionLivePodsArgs, 'filter' | 'throttleMs'>>;
  nodeChanged?: SubscriptionResolver<ResolversTypes['NodeEvent'], "nodeChanged", ParentType, ContextType, RequireFields<Schema.SubscriptionNodeChangedArgs, 'filter'>>;
  podAdded?: SubscriptionResolver<ResolversTypes['PodEvent'], "podAdded", ParentType, ContextType, RequireFields<Schema.SubscriptionPodAddedArgs, 'filter'>>;
  podChanged?: SubscriptionResolver<ResolversTypes['PodEvent'], "podChanged", ParentType, ContextType, RequireFields<Schema.SubscriptionPodChangedArgs, 'filter'>>;
  podDeleted?: SubscriptionResolver<ResolversTypes['PodEvent'], "podDeleted", ParentType, ContextType, RequireFields<Schema.SubscriptionPodDeletedArgs, 'filter'>>;
  runtimePodChanged?: SubscriptionResolver<ResolversTypes['RuntimePodEvent'], "runtimePodChanged", ParentType, ContextType, RequireFields<Schema.SubscriptionRuntimePodChangedArgs, 'nodeName'>>;
};

export type TopologyDomainResolvers<ContextType = Context, ParentType extends ResolversParentTypes['TopologyDomain'] = ResolversParentTypes['TopologyDomain']> = {
  capacity?: Resolver<ResolversTypes['GpuCapacity'], ParentType, ContextType>;
  cluster?: Resolver<ResolversTypes['Cluster'], ParentType, ContextType>;
  level?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  nodes?: Resolver<ResolversTypes['NodeConnection'], ParentType, ContextType, RequireFields<Schema.TopologyDomainNodesArgs, 'filter' | 'first'>>;
  path?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
};

export interface WatchRevisionScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['WatchRevision'], any> {
  name: 'WatchRevision';
}

export type Resolvers<ContextType = Context> = {
  AllocationUsage?: AllocationUsageResolvers<ContextType>;
  AssignedDevices?: AssignedDevicesResolvers<ContextType>;
  AssignedMemory?: AssignedMemoryResolvers<ContextType>;
  AssignedResources?: AssignedResourcesResolvers<ContextType>;
  CapacityGroup?: CapacityGroupResolvers<ContextType>;
  CapacityUpdate?: CapacityUpdateResolvers<ContextType>;
  CardHours?: CardHoursResolvers<ContextType>;
  Cluster?: ClusterResolvers<ContextType>;
  ClusterAccess?: ClusterAccessResolvers<ContextType>;
  ClusterNode?: ClusterNodeResolvers<ContextType>;
  ClusterProblem?: ClusterProblemResolvers<ContextType>;
  Container?: ContainerResolvers<ContextType>;
  ContainerConnection?: ContainerConnectionResolvers<ContextType>;
  ContainerEdge?: ContainerEdgeResolvers<ContextType>;
  DateTime?: GraphQLScalarType;
  Device?: DeviceResolvers<ContextType>;
  DeviceAllocation?: DeviceAllocationResolvers<ContextType>;
  DeviceBatch?: DeviceBatchResolvers<ContextType>;
  DeviceConnection?: DeviceConnectionResolvers<ContextType>;
  DeviceEdge?: DeviceEdgeResolvers<ContextType>;
  DeviceEvent?: DeviceEventResolvers<ContextType>;
  DevicePayload?: DevicePayloadResolvers<ContextType>;
  DeviceShare?: DeviceShareResolvers<ContextType>;
  DeviceUsage?: DeviceUsageResolvers<ContextType>;
  DomainFit?: DomainFitResolvers<ContextType>;
  DrainPayload?: DrainPayloadResolvers<ContextType>;
  DrainPlan?: DrainPlanResolvers<ContextType>;
  DrainedPod?: DrainedPodResolvers<ContextType>;
  FitCandidate?: FitCandidateResolvers<ContextType>;
  FitFamily?: FitFamilyResolvers<ContextType>;
  FitObstacle?: FitObstacleResolvers<ContextType>;
  FitUnits?: FitUnitsResolvers<ContextType>;
  GpuCapacity?: GpuCapacityResolvers<ContextType>;
  GpuDemand?: GpuDemandResolvers<ContextType>;
  GpuFit?: GpuFitResolvers<ContextType>;
  GpuHolding?: GpuHoldingResolvers<ContextType>;
  GpuJob?: GpuJobResolvers<ContextType>;
  GpuJobBatch?: GpuJobBatchResolvers<ContextType>;
  GpuJobConnection?: GpuJobConnectionResolvers<ContextType>;
  GpuJobEdge?: GpuJobEdgeResolvers<ContextType>;
  GpuJobEvent?: GpuJobEventResolvers<ContextType>;
  GpuJobWaiting?: GpuJobWaitingResolvers<ContextType>;
  GpuQueue?: GpuQueueResolvers<ContextType>;
  GpuQueueBatch?: GpuQueueBatchResolvers<ContextType>;
  GpuQueueConnection?: GpuQueueConnectionResolvers<ContextType>;
  GpuQueueEdge?: GpuQueueEdgeResolvers<ContextType>;
  GpuQuota?: GpuQuotaResolvers<ContextType>;
  GpuStateDemand?: GpuStateDemandResolvers<ContextType>;
  HealthIssue?: HealthIssueResolvers<ContextType>;
  HealthIssueBatch?: HealthIssueBatchResolvers<ContextType>;
  HealthIssueConnection?: HealthIssueConnectionResolvers<ContextType>;
  HealthIssueEdge?: HealthIssueEdgeResolvers<ContextType>;
  HealthIssueEvent?: HealthIssueEventResolvers<ContextType>;
  HealthSignal?: HealthSignalResolvers<ContextType>;
  HealthSummary?: HealthSummaryResolvers<ContextType>;
  IdleDevice?: IdleDeviceResolvers<ContextType>;
  IdleJob?: IdleJobResolvers<ContextType>;
  JobInterruption?: JobInterruptionResolvers<ContextType>;
  KubeLabel?: KubeLabelResolvers<ContextType>;
  LabelSelector?: GraphQLScalarType;
  LevelSpread?: LevelSpreadResolvers<ContextType>;
  MetricSample?: MetricSampleResolvers<ContextType>;
  Mutation?: MutationResolvers<ContextType>;
  NodeActionError?: NodeActionErrorResolvers<ContextType>;
  NodeBatch?: NodeBatchResolvers<ContextType>;
  NodeConnection?: NodeConnectionResolvers<ContextType>;
  NodeEdge?: NodeEdgeResolvers<ContextType>;
  NodeEvent?: NodeEventResolvers<ContextType>;
  NodeGroup?: NodeGroupResolvers<ContextType>;
  NodeGrouping?: NodeGroupingResolvers<ContextType>;
  NodePayload?: NodePayloadResolvers<ContextType>;
  NodePlace?: NodePlaceResolvers<ContextType>;
  NodeResources?: NodeResourcesResolvers<ContextType>;
  NodeRuntime?: NodeRuntimeResolvers<ContextType>;
  NodeSystem?: NodeSystemResolvers<ContextType>;
  NodeTaint?: NodeTaintResolvers<ContextType>;
  NodesDrainPayload?: NodesDrainPayloadResolvers<ContextType>;
  NodesPayload?: NodesPayloadResolvers<ContextType>;
  NumaAmount?: NumaAmountResolvers<ContextType>;
  PageInfo?: PageInfoResolvers<ContextType>;
  PastHolder?: PastHolderResolvers<ContextType>;
  PlannedEviction?: PlannedEvictionResolvers<ContextType>;
  Pod?: PodResolvers<ContextType>;
  PodBatch?: PodBatchResolvers<ContextType>;
  PodConnection?: PodConnectionResolvers<ContextType>;
  PodCountRange?: PodCountRangeResolvers<ContextType>;
  PodEdge?: PodEdgeResolvers<ContextType>;
  PodEvent?: PodEventResolvers<ContextType>;
  PodPending?: PodPendingResolvers<ContextType>;
  PodSandbox?: PodSandboxResolvers<ContextType>;
  PodWorkload?: PodWorkloadResolvers<ContextType>;
  Query?: QueryResolvers<ContextType>;
  ResourceAmount?: ResourceAmountResolvers<ContextType>;
  ResourceRequest?: ResourceRequestResolvers<ContextType>;
  RoomPlan?: RoomPlanResolvers<ContextType>;
  RuntimeContainer?: RuntimeContainerResolvers<ContextType>;
  RuntimeDrift?: RuntimeDriftResolvers<ContextType>;
  RuntimePod?: RuntimePodResolvers<ContextType>;
  RuntimePodEvent?: RuntimePodEventResolvers<ContextType>;
  StaleFeature?: StaleFeatureResolvers<ContextType>;
  Subscription?: SubscriptionResolvers<ContextType>;
  TopologyDomain?: TopologyDomainResolvers<ContextType>;
  WatchRevision?: GraphQLScalarType;
};


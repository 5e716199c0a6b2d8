schema: schema/*.graphql
generates:
  # The schema's own types stand apart, so that a file that the resolver types import can use them.
  src/features/generated/schema.ts:
    plugins: [typescript]
    config: &server # Federation's directives are declared by @link, which the generator does not follow.
      assumeValidSDL: true
      useTypeImports: true
      enumsAsTypes: true
      immutableTypes: true
      strictScalars: true
      maybeValue: T | null | undefined
      scalars:
        DateTime: number
        LabelSelector: ../../kube/selector.js#Selector
        WatchRevision: ../../store/change-log.js#Revision
  src/features/generated/resolvers.ts:
    plugins: [add: { content: "import type * as Schema from './schema.js';" }, typescript-resolvers]
    config:
      <<: *server
      namespacedImportName: Schema
      contextType: ../context.js#Context
      mapperTypeSuffix: Model
      mappers:
        Cluster: ../../store/cluster.js#ClusterStatus
        ClusterNode: ../cards/model/node.js#Node
        NodeTaint: ../cards/model/node-record.js#Taint
        Device: ../cards/model/node.js#Device
        DeviceAllocation: ../cards/model/pod.js#Hold
        Pod: ../cards/model/pod.js#Pod
        Container: ../cards/model/pod.js#ContainerInPod
        NodeConnection: ../../query/paging.js#Page<NodeModel>
        DeviceConnection: ../../query/paging.js#Page<DeviceModel>
        PodConnection: ../../query/paging.js#Page<PodModel>
        ContainerConnection: ../../query/paging.js#Page<ContainerInPodModel>
        PodEvent: ../../query/events.js#EntityEvent<PodModel>
        NodeEvent: ../../query/events.js#EntityEvent<NodeModel>
        DeviceEvent: ../../query/events.js#EntityEvent<DeviceModel>
        NodeGrouping: ../topology/view.js#NodeGrouping
        NodeGroup: ../topology/view.js#IndexedGroup
        TopologyDomain: ../topology/model.js#TopologyDomain
        GpuJob: ../jobs/model/job.js#Job
        GpuJobConnection: ../../query/paging.js#Page<JobModel>
        GpuJobEvent: ../../query/events.js#EntityEvent<JobModel>
        GpuJobWaiting: ../planning/waiting/job-waiting.js#JobWaiting
        GpuQueue: ../queues/model.js#Queue
        GpuQueueConnection: ../../query/paging.js#Page<QueueModel>
        GpuQuota: ../queues/model.js#Quota
        HealthIssue: ../health/model.js#Issue
        HealthSignal: ../health/model.js#Signal
        HealthIssueConnection: ../../query/paging.js#Page<IssueModel>
        HealthIssueEvent: ../../query/events.js#EntityEvent<IssueModel>
        GpuFit: ../planning/answers.js#Fit
        DomainFit: ../planning/answers.js#DomainFit
        RoomPlan: ../planning/answers.js#RoomPlan
        FitCandidate: ../planning/answers.js#Candidate
        FitObstacle: ../planning/answers.js#Obstacle
        PodPending: ../planning/answers.js#Pending
        DrainPlan: ../planning/answers.js#DrainPlan
        PlannedEviction: ../planning/answers.js#PlannedEviction
        NodeRuntime: ../agents/view.js#NodeRuntime
        RuntimePod: ../agents/view.js#RuntimePod
        RuntimePodEvent: ../agents/view.js#RuntimePodEvent
        CardHours: ../telemetry/bill/rows.js#CardHoursRow
        DeviceUsage: ../telemetry/view.js#DeviceUsage
        AllocationUsage: ../telemetry/view.js#AllocationUsage
  src/web/dashboard/generated/operations.ts:
    documents: src/web/dashboard/**/*.graphql
    plugins: [typescript, typescript-operations, typed-document-node]
    config:
      assumeValidSDL: true
      useTypeImports: true
      enumsAsTypes: true
      immutableTypes: true
      strictScalars: true
      onlyOperationTypes: true
      skipTypename: true
      avoidOptionals: { field: true }
      # As text, the documents need no GraphQL parser or printer in the browser.
      documentMode: string
      scalars: { DateTime: string, LabelSelector: string, WatchRevision: string }
  # As in the example's own codegen.yml, which reads the schema from a gateway.
  examples/react/src/generated/:
    documents: examples/react/src/*.tsx
    preset: client
    presetConfig: { fragmentMasking: false }
    config:
      assumeValidSDL: true
      useTypeImports: true
      enumsAsTypes: true
      onlyOperationTypes: true
      strictScalars: true
      scalars: { DateTime: string, LabelSelector: string, WatchRevision: string }

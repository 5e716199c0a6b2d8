import type { GraphQLResolveInfo } from 'graphql';
import { resolversOf } from '../../query/entity.js';
import type { EntityEvent } from '../../query/events.js';
import { connection, eventField, liveField } from '../../query/fields.js';
import type { Batch } from '../../query/live-list.js';
import { checkedFirst } from '../../query/page-size.js';
import { withTraits } from '../../query/traits.js';
import { departedNode } from '../cards/derive/derive-node.js';
import { DEVICE } from '../cards/entities/device.js';
import type { Context } from '../context.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { SubscriptionLiveHealthIssuesArgs } from '../generated/schema.js';
import { COUNTS } from './counts.js';
import { ISSUE } from './entity.js';
import { ISSUE_FIELDS } from './fields.js';
import { DEVICE_WITH_ISSUES, JOB_WITH_ISSUES, NODE_WITH_ISSUES, POD_WITH_ISSUES } from './live.js';
import { showsOn, type Issue } from './model.js';

const EVENTS = eventField(ISSUE);

export const healthResolvers: Resolvers = {
  Query: {
    healthIssues: withTraits(
      { rights: [ISSUE.right] },
      {
        resolve(_, args, { health, budget, limits }) {
          checkedFirst(args.first, limits);
          health.warnOfClosedClusters(args.filter);
          return budget.run(health.page(args.filter, args));
        },
      },
    ),
    healthSummary: withTraits(
      { rights: [ISSUE.right] },
      {
        async resolve(_, { filter }, { view, budget, health, telemetry }) {
          health.warnOfClosedClusters(filter);
          const counts = await budget.run(view.fold(ISSUE, filter, COUNTS));
          const open = view.namesAmong(filter.clusters).filter((name) => view.rightsIn(name).seesNodes);
          return { ...counts, withoutExporter: open.filter((name) => !telemetry.readsErrorsIn(name)) };
        },
      },
    ),
  },
  Subscription: {
    healthIssueChanged: {
      ...EVENTS,
      subscribe(root, args, context, info) {
        context.health.requireOpenCluster(args.filter);
        return EVENTS.subscribe(root, args, context, info);
      },
      resolve(
        event: EntityEvent<Issue>,
        args: Parameters<typeof EVENTS.resolve>[1],
        context: Context,
        info: GraphQLResolveInfo,
      ) {
        context.health.warnOfClosedClusters(args.filter);
        return EVENTS.resolve(event, args, context, info);
      },
    },
    liveHealthIssues: {
      ...liveField(ISSUE),
      resolve(batch: Batch<Issue>, { filter = {} }: SubscriptionLiveHealthIssuesArgs, { health }: Context) {
        health.warnOfClosedClusters(filter);
        return batch;
      },
    },
    liveNodes: liveField(NODE_WITH_ISSUES),
    liveDevices: liveField(DEVICE_WITH_ISSUES),
    livePods: liveField(POD_WITH_ISSUES),
    liveGpuJobs: liveField(JOB_WITH_ISSUES),
  },
  ClusterNode: { healthIssues: ({ record }, _, { health }) => health.on(record) },
  Device: { healthIssues: (device, _, { health }) => health.on(device.host).filter((issue) => showsOn(issue, device)) },
  Pod: { healthSeverity: (pod, _, { health }) => health.severityOfPod(pod) },
  GpuJob: {
    healthIssues: (job, _, { health }) => health.hitting(job),
    healthSeverity: (job, _, { health }) => health.severityOf(job),
  },
  HealthIssue: {
    ...resolversOf(ISSUE_FIELDS),
    cluster: ({ host }, _, { view }) => view.cluster(host.cluster),
    node: ({ host }, _, { view }) => view.node(host.cluster, host.name) ?? departedNode(host),
    device: ({ deviceId }, _, { view }) => (deviceId === null ? null : view.linked(DEVICE, deviceId)),
    jobs: (issue, _, { health }) => health.jobsOf(issue),
  },
  HealthSignal: { message: (signal, _, { health }) => health.messageOf(signal) },
  HealthIssueConnection: connection,
  HealthIssueEvent: { issue: ({ subject }) => subject },
};

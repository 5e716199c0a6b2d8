import type { Device } from '../cards/model/node.js';
import { xidOf } from '../health/xids.js';
import { mayBeAlias } from './card-names.js';
import { idleJobsOf } from './idle-jobs.js';
import type { CardIdentity, Measure, Subject } from './telemetry.js';
import type { Context } from '../context.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { DeviceHistoryArgs } from '../generated/schema.js';
import { checkedFirst } from '../../query/page-size.js';
import { withTraits } from '../../query/traits.js';

const measured = {
  usage: <T extends Subject>(subject: T, _: unknown, { telemetry }: Context) =>
    telemetry.coversOrWarns(subject) ? subject : null,
  history: (subject: Subject, { metric, range }: Required<DeviceHistoryArgs>, { telemetry }: Context) =>
    telemetry.history(subject, metric, range),
};

const current =
  (measure: Measure) =>
  (subject: Subject, _: unknown, { telemetry }: Context): Promise<number | null> =>
    telemetry.current(subject, measure);

const uuidOf = ({ card }: Device, identity?: CardIdentity): string | null => identity?.uuid ?? card.uuid;
const aliasOf = ({ card }: Device, identity?: CardIdentity): string | null => (identity?.uuid ? card.uuid : null);
const driverOf = (_: Device, identity?: CardIdentity): string | null => identity?.driverVersion ?? null;

export const telemetryResolvers: Resolvers = {
  Query: {
    async idleDevices(_, { filter, heldThroughout, first, ...idleness }, { telemetry, limits }) {
      checkedFirst(first, limits);
      telemetry.measuredAmong(filter.clusters, 'idle cards');
      return (await telemetry.idleDevices(filter, idleness, heldThroughout))?.slice(0, first);
    },
    async idleJobs(_, { filter, first, ...idleness }, { telemetry, jobs, view, budget, limits }) {
      checkedFirst(first, limits);
      return (await idleJobsOf(filter, idleness, { telemetry, jobs, view, budget }))?.slice(0, first);
    },
    cardHours: withTraits(
      { personal: true },
      {
        resolve: (_, args, { telemetry, caller }) => telemetry.cardHours(args, caller),
      },
    ),
    pastHolders: withTraits(
      { personal: true },
      {
        resolve(_, args, { telemetry, caller, limits }) {
          checkedFirst(args.first, limits);
          return telemetry.pastHolders(args, caller);
        },
      },
    ),
    capacityHistory: (_, { metric, filter, range }, { telemetry }) => telemetry.capacityHistory(metric, filter, range),
  },

  CardHours: {
    measuredHours: async (row) => (await row.use()).measuredHours,
    usedHours: async (row) => (await row.use()).usedHours,
  },
  ClusterNode: measured,
  Device: {
    ...measured,
    // The exporter knows the UUID of a card that its allocator calls something else.
    uuid: (device, _, { telemetry }) =>
      mayBeAlias(device.card) ? telemetry.withIdentity(device, uuidOf) : device.card.uuid,
    aliasId: (device, _, { telemetry }) =>
      mayBeAlias(device.card) ? telemetry.withIdentity(device, aliasOf) : device.card.aliasId,
    driverVersion: (device, _, { telemetry }) => device.card.driverVersion ?? telemetry.withIdentity(device, driverOf),
  },
  DeviceAllocation: measured,
  DeviceUsage: {
    utilizationPercent: current('UTILIZATION_PERCENT'),
    memoryUsedMiB: current('MEMORY_USED_MIB'),
    temperatureCelsius: current('TEMPERATURE_CELSIUS'),
    powerWatts: current('POWER_WATTS'),
    lastErrorCode: current('LAST_ERROR_CODE'),
    lastErrorMeaning: async (subject, _, { telemetry }) =>
      xidOf((await telemetry.current(subject, 'LAST_ERROR_CODE')) ?? 0).event,
  },
  GpuJob: {
    async usage(job, _, { jobs, telemetry, budget }) {
      const pods = job.cards > 0 ? await budget.run(jobs.podsOf(job)) : [];
      const holds = pods.flatMap((pod) => pod.allocations.map((allocation) => ({ pod, allocation })));
      return holds.some((hold) => telemetry.coversOrWarns(hold)) ? { holds } : null;
    },
  },
  AllocationUsage: {
    utilizationPercent: (usage, _, { telemetry }) => telemetry.currentOf(usage, 'UTILIZATION_PERCENT'),
    memoryUsedMiB: (usage, _, { telemetry }) => telemetry.currentOf(usage, 'MEMORY_USED_MIB'),
  },
};

// What the benchmarks of dashboards and of stalls share: a gateway on a busy cluster, its options, and a table.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startBystander } from './bystander.js';
import { startFleet, startGpugraph } from './contenders.js';

/** For `parseArgs`. */
export const BUSY_OPTIONS = {
  nodes: { type: 'string', default: '5000' },
  // By default, two for every five nodes.
  waiting: { type: 'string' },
  // "hami" shares cards, and "operator" gives whole ones.
  allocator: { type: 'string', default: 'hami' },
  // Batch Jobs under Kueue, of which a quarter are queued, and their ClusterQueues.
  jobs: { type: 'string', default: '0' },
  queues: { type: 'string', default: '500' },
  // Pod changes a second.
  churn: { type: 'string', default: '200' },
  // The folder of another build.
  gateway: { type: 'string' },
  // Where to write a CPU profile.
  profile: { type: 'string' },
};

export async function startBusyFleet({ nodes, waiting = Math.ceil(nodes * 0.4), allocator, jobs, queues, churn }) {
  const fleet = await startFleet({
    nodes: Number(nodes),
    waiting: Number(waiting),
    allocator,
    jobs: Number(jobs),
    queues: Number(queues),
  });
  console.log(`${nodes} nodes (${allocator}), ${fleet.pods} pods of which ${waiting} wait, ${churn} changes a second.`);
  if (jobs > 0) console.log(`${jobs} Jobs in ${queues} ClusterQueues.`);
  return fleet;
}

/** Resolves once the gateway is ready, the churn has begun, and a bystander asks every `pauseMs`. */
export async function startBusyGateway(fleet, { gateway: folder, churn }, pauseMs) {
  const gateway = await startGpugraph(fleet, [], folder && pathToFileURL(resolve(folder)).href);
  const bystander = await startBystander(fleet, gateway, pauseMs);
  await fleet.call('startChurn', gateway.client, Number(churn));
  return {
    ...gateway,
    bystander,
    async stop() {
      await Promise.all([gateway.stop(), bystander.stop(), fleet.call('stopChurn', gateway.client)]);
    },
  };
}

/** An unknown figure is null, or NaN. */
export const whole = (value) => (Number.isFinite(value) ? Math.round(value).toLocaleString('en-US') : '-');

/** As Markdown, in columns. The first row is the head. */
export function table([head, ...rows]) {
  const widths = head.map((_, i) => Math.max(3, ...[head, ...rows].map((row) => String(row[i]).length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, i) => String(cell).padEnd(widths[i])).join(' | ')} |`)
    .join('\n');
}

// The first sync, watch events and memory of this build, beside those of another, on the same fleet.
// Usage: npm run bench:builds -- --gateway FOLDER [--rounds 3], and --nodes, --waiting, --allocator, --jobs and --queues
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { BUSY_OPTIONS, startBusyFleet, table } from './busy-gateway.js';
import { startGpugraph } from './contenders.js';
import { costOf, interleaved } from './measure.js';
import { play } from './rows/ingest.js';

const { values: options } = parseArgs({ options: { ...BUSY_OPTIONS, rounds: { type: 'string', default: '3' } } });
assert(options.gateway, '--gateway is the folder of another build.');

const fleet = await startBusyFleet({ waiting: 0, ...options });
const runOf = (build) => async () => {
  const gateway = await startGpugraph(fleet, [], build);
  const atReady = {
    'CPU to ready, s': await gateway.call('cpuSeconds'),
    'Peak memory at ready, MiB': await gateway.call('peakMiB'),
    'Heap at ready, MiB': await gateway.call('heapMiB'),
  };
  const churn = () => costOf([gateway], fleet.churnEvents, () => play(fleet, gateway, 'churn', false));
  await churn();
  const afterEvents = {
    'CPU for a watch event, µs': (await churn()).cpuMicros,
    'Peak memory after events, MiB': await gateway.call('peakMiB'),
    'Heap after events, MiB': await gateway.call('heapMiB'),
  };
  await gateway.stop();
  return { ...atReady, ...afterEvents };
};
const { other, own } = await interleaved(Number(options.rounds), {
  other: runOf(pathToFileURL(resolve(options.gateway)).href),
  own: runOf(),
});
await fleet.stop();

const row = (title) => [
  title,
  other[title].toFixed(1),
  own[title].toFixed(1),
  `${(own[title] / other[title]).toFixed(2)}×`,
];
console.log(table([['Median', 'The other', 'This build', 'Ratio'], ...Object.keys(own).map(row)]));

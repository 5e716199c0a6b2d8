// Loaded into every process that is measured, so that all are measured alike.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { answerCalls } from './ipc.js';

const delays = monitorEventLoopDelay({ resolution: 1 });

answerCalls({
  /** Of all threads, in user and kernel mode. */
  cpuSeconds() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  },
  peakMiB: () => process.resourceUsage().maxRSS / 1024,
  watchStalls() {
    delays.reset();
    delays.enable();
  },
  longestStallMs() {
    delays.disable();
    return delays.max / 1e6;
  },
});

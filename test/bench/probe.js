// Loaded into every process that is measured, so that all are measured alike.
import { existsSync, openSync, readSync, writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { heapMiB } from './heap.js';
import { answerCalls } from './ipc.js';

const delays = monitorEventLoopDelay({ resolution: 1 });

const TICK_MS = 10;
const SCHEDULER_FILE = `/proc/self/task/${process.pid}/schedstat`;
const scheduler = existsSync(SCHEDULER_FILE) ? openSync(SCHEDULER_FILE) : null;
const scratch = Buffer.alloc(64);
let endPhase, profiler;

/** Of all threads, in user and kernel mode. */
function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** The main thread's CPU time, which other load on the machine does not inflate. NaN where Linux does not tell it. */
function threadMs() {
  if (scheduler === null) return NaN;
  return parseInt(scratch.toString('latin1', 0, readSync(scheduler, scratch, 0, scratch.length, 0))) / 1e6;
}

/** Returns the way to end the phase, which gives its figures. A stall is the time between two ticks of a timer. */
function beginPhase() {
  const read = () => ({ at: performance.now(), thread: threadMs() });
  const [first, cpu, loop] = [read(), cpuSeconds(), performance.eventLoopUtilization()];
  let [last, stallMs, stallCpuMs] = [first, 0, 0];
  function tick() {
    const now = read();
    stallMs = Math.max(stallMs, now.at - last.at);
    stallCpuMs = Math.max(stallCpuMs, now.thread - last.thread);
    last = now;
  }
  const timer = setInterval(tick, TICK_MS);
  return () => {
    clearInterval(timer);
    tick();
    return {
      ms: last.at - first.at,
      busy: performance.eventLoopUtilization(loop).utilization,
      threadMs: last.thread - first.thread,
      processMs: (cpuSeconds() - cpu) * 1000,
      stallMs,
      stallCpuMs,
    };
  };
}

answerCalls({
  cpuSeconds,
  beginPhase: () => void (endPhase = beginPhase()),
  endPhase: () => endPhase(),
  async beginProfile() {
    const { Session } = await import('node:inspector/promises');
    profiler = new Session();
    profiler.connect();
    await profiler.post('Profiler.enable');
    await profiler.post('Profiler.start');
  },
  async endProfile(file) {
    writeFileSync(file, JSON.stringify((await profiler.post('Profiler.stop')).profile));
    profiler.disconnect();
  },
  heapMiB,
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

import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { sleep, type Clock } from '../../../base/clock.js';
import type { Allocation, Hold, Pod } from '../../cards/model/pod.js';
import type { PodUse } from '../accounts.js';
import { TelemetryFailure, type Sensors } from '../telemetry.js';

/** As often as exporters are usually scraped. A larger cluster is read a second later for each thousand holds past 30,000. */
const MIN_PAUSE_MS = 30_000;
const PAUSE_MS_PER_HOLD = 1;
/** So many are matched with their series in one turn. All turns share one cached answer. */
const HOLDS_PER_TURN = 2_000;

export interface MeterOptions {
  readonly sensors: Sensors;
  readonly pods: () => Iterable<Pod>;
  readonly clock: Clock;
  /** Resolves when there is something to read. */
  readonly ready: Promise<unknown>;
  readonly onInternalError: (error: unknown) => void;
}

/** Reads in the background how busy each pod's cards are, so that a scrape never waits for Prometheus. */
export class UseMeter {
  private readonly stopping = new AbortController();
  private byPod = new Map<string, PodUse>();

  constructor(private readonly options: MeterOptions) {
    void this.run();
  }

  /** Undefined for a pod that had no sample at the last reading, and for all once a reading has failed. */
  readonly useOf = (pod: Pod): PodUse | undefined => this.byPod.get(pod.record.uid);

  stop(): void {
    this.stopping.abort();
  }

  private async run(): Promise<void> {
    const { clock, pods, ready, onInternalError } = this.options;
    const { signal } = this.stopping;
    await ready;
    while (!signal.aborted) {
      const holds = [...pods()].flatMap((pod) => pod.allocations.map((allocation) => ({ pod, allocation })));
      this.byPod = await this.read(holds).catch((error: unknown) => {
        // The client has logged a failure of Prometheus.
        if (!(error instanceof TelemetryFailure)) onInternalError(error);
        return new Map<string, PodUse>();
      });
      await sleep(clock, Math.max(MIN_PAUSE_MS, holds.length * PAUSE_MS_PER_HOLD), signal);
    }
  }

  private async read(holds: readonly Hold[]): Promise<Map<string, PodUse>> {
    const byPod = new Map<string, PodUse>();
    for (let start = 0; start < holds.length && !this.stopping.signal.aborted; start += HOLDS_PER_TURN) {
      const some = holds.slice(start, start + HOLDS_PER_TURN);
      const readings = await this.options.sensors.read(some, 'UTILIZATION_PERCENT', null);
      for (const [position, { pod, allocation }] of some.entries()) {
        const percent = readings[position]?.[0];
        if (percent == null || allocation.cards === 0) continue;
        const held = pod.allocations.reduce((total, { cards }) => total + cards, 0);
        const { measured = 0, used = 0 } = byPod.get(pod.record.uid) ?? {};
        byPod.set(pod.record.uid, {
          measured: measured + allocation.cards / held,
          used: used + usedCards(allocation, percent) / held,
        });
      }
      await yieldToEventLoop();
    }
    return byPod;
  }
}

/**
 * A hardware slice's utilisation is of the slice. That of any other share is of the whole card, so a quarter of a card that
 * shows 20% is four fifths used. Nobody uses more than they are charged for.
 */
function usedCards({ cards, profile, vendor }: Allocation, percent: number): number {
  const isOfSlice = profile !== null || vendor === 'HYGON';
  return Math.min(cards, ((isOfSlice ? cards : Math.max(1, cards)) * percent) / 100);
}

import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { sleep } from '../base/clock.js';
import { InputError } from '../base/errors.js';
import { equal } from '../base/values.js';
import type { Interest } from '../store/change-log.js';
import type { Fleet } from '../store/fleet.js';
import { Budget } from './budget.js';
import { whenSettled, type Caller } from './caller.js';
import type { EntityFilter, EntityType } from './entity.js';
import type { Feed } from './events.js';
import { comparingRounds, listRounds, type Batch } from './live-list.js';
import type { FleetView } from './view.js';
import type { Work } from './work.js';

const MAX_THROTTLE_MS = 60_000;
/** However little is asked for, so that a busy cluster cannot keep one view recomputing without pause. */
const MIN_THROTTLE_MS = 20;

/** Opens one caller's live views. Each outlasts any one budget, so each of its rounds reads a new view. */
export class LiveViews<View extends FleetView = FleetView> {
  constructor(
    private readonly fleet: Fleet,
    private readonly caller: Caller,
    private readonly cost: number,
    private readonly newView: (budget: Budget) => View,
  ) {}

  /** A list's opening state in pieces, and then its merged changes. `selects` says whether the subscriber reads a field. */
  list<T, Filter extends EntityFilter>(
    type: EntityType<T, Filter>,
    filter: Filter,
    throttleMs: number,
    pageSize: number,
    selects: (field: string) => boolean,
  ): Feed<Batch<T>> {
    const touched = type.touched?.fields.some(selects) ? type.touched.by(filter, selects) : undefined;
    const scope = touched ? 'all' : (type.scopeOf?.(filter) ?? 'gpu');
    return this.inRounds(scope, throttleMs, listRounds(this.fleet.log, type, filter, pageSize, touched));
  }

  /** The same for a short list whose items are not in the change log. Each round reads all of it, and sends what differs. */
  compared<T extends { readonly id: string }>(
    interest: Interest,
    throttleMs: number,
    read: (view: View, budget: Budget) => readonly T[],
  ): Feed<Batch<T>> {
    return this.inRounds(interest, throttleMs, comparingRounds(read));
  }

  /** A value, whenever it, or what `changesWith` makes of it, or what is stale differs. Null is not sent. */
  value<T>(
    interest: Interest,
    throttleMs: number,
    read: (view: View) => Work<T | null>,
    changesWith = (value: T): unknown => value,
  ): Feed<T> {
    let last: unknown;
    return this.inRounds(interest, throttleMs, function* (view) {
      const value = yield* read(view);
      const current = value === null ? last : [changesWith(value), view.staleness()];
      if (value === null || equal(current, last)) return [];
      last = current;
      return [value];
    });
  }

  /**
   * Runs `round` at once, and again after each change, but at most once per `throttleMs`. The next round waits until
   * the last one's results have been read, so whatever happens meanwhile is merged, and nothing queues.
   */
  private inRounds<T>(
    interest: Interest,
    throttleMs: number,
    round: (view: View, budget: Budget) => Work<Iterable<T>>,
  ): Feed<T> {
    if (throttleMs < 0 || throttleMs > MAX_THROTTLE_MS) {
      throw new InputError(`"throttleMs" must be from 0 to ${MAX_THROTTLE_MS}, and is ${throttleMs}.`);
    }
    const { fleet, caller, cost, newView } = this;
    const { turns } = caller;
    return async function* (signal) {
      while (!signal.aborted) {
        const { changed, results } = await whenSettled(caller, null, async () => {
          const budget = new Budget(cost, turns);
          return {
            changed: fleet.log.changed(interest, signal),
            results: await budget.run(round(newView(budget), budget)),
          };
        });
        for (const result of results) {
          yield result;
          if (!turns) await yieldToEventLoop();
        }
        await sleep(fleet.clock, Math.max(throttleMs, MIN_THROTTLE_MS), signal);
        await changed;
        await turns?.wake();
      }
    };
  }
}

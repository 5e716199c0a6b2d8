// Runs a search for no more than it may spend, with pauses.
import type { Budget } from '../../../query/budget.js';
import { COST_PER_CHUNK, type Work } from '../../../query/work.js';

/**
 * One decision. It makes each choice in turn, yields the step that follows from it, and undoes the choice when it is
 * resumed. It yields nothing where it may pause. Steps are run from a list, since a plan is deeper than the call stack.
 */
export type Step = () => Choices;
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- A `Work` that it delegates to yields void.
export type Choices = Generator<Step | void, void, void>;

const STEP_COST = 4;

export class Effort {
  /** By the search itself. The budget also pays for the rest of the operation, while this is paused. */
  spent = 0;
  private pauseAt = COST_PER_CHUNK;

  /** `limit` is in the budget's units, and may be changed during a run. */
  constructor(
    private readonly budget: Budget,
    public limit: number,
  ) {}

  get left(): number {
    return this.limit - this.spent;
  }

  /** Returns false if it stopped before the choices ended: at the limit, or once `spent` had reached `stopAt`. */
  *run(first: Choices, stopAt = (): number => Infinity): Work<boolean> {
    const { budget } = this;
    const steps = [first];
    for (let step = steps[0]; step && this.spent < Math.min(stopAt(), this.limit); step = steps.at(-1)) {
      const before = budget.spent;
      const { done, value: next } = step.next();
      if (done) steps.pop();
      else if (next) {
        budget.charge(STEP_COST);
        steps.push(next());
      }
      this.spent += budget.spent - before;
      if (this.spent < this.pauseAt) continue;
      yield;
      this.pauseAt = this.spent + COST_PER_CHUNK;
    }
    return steps.length === 0;
  }
}

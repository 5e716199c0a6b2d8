import type { Device } from '../cards/model/node.js';
import type { Target } from './targets.js';
import type { Cause, UserError } from './user-error.js';

/** A card, as one caller can change it. */
export interface CardSite extends Target {
  readonly device: Device;
}

export interface CardChange {
  readonly cordoned: boolean;
  /** Null keeps the reason of a card that is cordoned already. */
  readonly reason: string | null;
  readonly dryRun: boolean;
}

export interface CardOutcome {
  /** After the change. Null when it was refused before anything changed. */
  readonly device: Device | null;
  /** Something was written, or for a dry run would be. */
  readonly changed: boolean;
  readonly userErrors: readonly UserError[];
  readonly warnings: readonly string[];
}

/** One allocator's way to take a card out of scheduling. Its calls may fail with an `ApiError` while nothing has changed. */
export interface CardCordon {
  /** Why the caller could make the change to no card of a cluster, as far as can be told without trying. */
  refusal(target: Target, cordoned: boolean): Promise<Cause | null>;
  /** Why this very card cannot be changed from what it is, by anyone. */
  obstacle?(site: CardSite): Cause | null;
  change(site: CardSite, change: CardChange): Promise<CardOutcome>;
}

export function refused(cause: Cause, nodeName: string | null): CardOutcome {
  return { device: null, changed: false, userErrors: [{ ...cause, nodeName }], warnings: [] };
}

/** `why` is a sentence. */
export function unsupported(why: string): Cause {
  return { code: 'UNSUPPORTED', message: `${why} Cordon the card's node instead.` };
}

import { hashOf } from '../../base/bag.js';
import { compareText, equal, NONE } from '../../base/values.js';
import { fromTicks, toTicks } from '../cards/model/share.js';
import { rankInLine } from '../jobs/derive/tally.js';
import type { Job, Ticket } from '../jobs/model/job.js';

/** A job's place among those of a queue and of the queues below it. */
export interface Place {
  /** From 1. */
  readonly position: number;
  readonly cardsAhead: number;
}

/** By the id of each job, next in line first. */
export type Line = ReadonlyMap<string, Place>;

export interface LineTotals {
  readonly jobs: number;
  readonly ticks: number;
  readonly hash: number;
}

interface Entry extends Ticket {
  readonly queueIds: readonly string[];
}

const NOBODY: LineTotals = { jobs: 0, ticks: 0, hash: 0 };

/** Who waits in each queue. They are put in order only when someone asks, so a change costs the same however long a line is. */
export class Lines {
  private readonly byQueue = new Map<string, { tickets: Map<string, Ticket>; ticks: number; hash: number }>();

  /** Returns the ids of the queues whose lines have changed. */
  replace(before: Job | null, after: Job | null): readonly string[] {
    const [left, joined] = [before && entryOf(before), after && entryOf(after)];
    if (equal(left, joined)) return NONE;
    if (before && left) this.count(before.id, left, -1);
    if (after && joined) this.count(after.id, joined, 1);
    return [...new Set([...(left?.queueIds ?? NONE), ...(joined?.queueIds ?? NONE)])];
  }

  /** Of the jobs that were submitted to the queue itself. */
  totalsOf(queueId: string): LineTotals {
    const line = this.byQueue.get(queueId);
    return line ? { jobs: line.tickets.size, ticks: line.ticks, hash: line.hash } : NOBODY;
  }

  /** The jobs of each list of queues come before those of the next. */
  lineOf(...lists: readonly (readonly string[])[]): Line {
    const tickets = lists.flatMap((ids) =>
      ids
        .flatMap((id) => [...(this.byQueue.get(id)?.tickets ?? [])])
        .sort(([, a], [, b]) => compareText(a.rank, b.rank)),
    );
    const line = new Map<string, Place>();
    let ticks = 0;
    for (const [jobId, { cards }] of tickets) {
      line.set(jobId, { position: line.size + 1, cardsAhead: fromTicks(ticks) });
      ticks += toTicks(cards);
    }
    return line;
  }

  private count(jobId: string, entry: Entry, sign: 1 | -1): void {
    for (const id of entry.queueIds) {
      const line = this.byQueue.get(id) ?? { tickets: new Map<string, Ticket>(), ticks: 0, hash: 0 };
      if (sign > 0) line.tickets.set(jobId, entry);
      else line.tickets.delete(jobId);
      line.ticks += sign * toTicks(entry.cards);
      line.hash += sign * hashOf(entry.rank + jobId);
      if (line.tickets.size > 0) this.byQueue.set(id, line);
      else this.byQueue.delete(id);
    }
  }
}

/** A ResourceQuota keeps no order, so those that it holds back are listed by age. */
function entryOf({ id, state, queueId, standing, createdAt, waiting, waitingCards }: Job): Entry | null {
  if (!waiting) return null;
  if (waiting.ticket) return queueId === null ? null : { ...waiting.ticket, queueIds: [queueId] };
  const cards = state === 'QUEUED' && queueId === null ? waitingCards : waiting.missingCards;
  if (cards === 0 || standing.quotaIds.length === 0) return null;
  return { rank: rankInLine(null, createdAt, id), cards, queueIds: standing.quotaIds };
}

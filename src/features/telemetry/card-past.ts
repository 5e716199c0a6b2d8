// Works out a card's errors from what its exporter showed, minute by minute. It knows nothing of Prometheus.
import type { CardError } from '../health/card-error.js';
import { xidOf } from '../health/xids.js';

/** An XID, or a counter's growth, is live for at least this long. */
export const RECENT_MS = 30 * 60_000;
/** Nothing is searched for further back. */
export const REMEMBERED_MS = 24 * 60 * 60_000;

/** An error without its card. */
export type BareError = Omit<CardError, 'vendor' | 'uuid' | 'index'>;

/** A metric, other than the XIDs', that says that something is wrong. */
export interface Sign extends Pick<CardError, 'source' | 'verdict' | 'message' | 'advice'> {
  /** A state is taken to last while the card is not seen. A rate or a growth is not. */
  readonly lasts: boolean;
}

/** What one card's series showed at the end of a minute, or so far in the present one. */
export interface Minute {
  readonly start: number;
  /** The card was measured. */
  pulse: boolean;
  /** How busy the card or each of its slices was. Empty where that is not measured. */
  readonly use: number[];
  /** The scrape targets that had the card. An exporter's new pod is another. */
  readonly exporters: string[];
  /** The XIDs in the gauge, with 0 for none. */
  readonly codes: number[];
  /** The lowest and highest that the gauge had during the minute. */
  readonly passed: number[];
  /** The XIDs that the exporter has counted in its last few minutes. */
  readonly counted: number[];
  readonly signs: Sign[];
}

interface SeenXid {
  readonly since: number | null;
  /** When it last came. Null when it was set before the exporter was first seen. */
  readonly raisedAt: number | null;
  readonly inGauge: boolean;
  /** The card was seen without it before. */
  readonly witnessed: boolean;
}

interface SeenSign {
  readonly sign: Sign;
  readonly since: number;
  /** The card was seen without it before. */
  readonly witnessed: boolean;
}

export function emptyMinute(start: number): Minute {
  return { start, pulse: false, use: [], exporters: [], codes: [], passed: [], counted: [], signs: [] };
}

/** Takes a card's minutes in order. It depends on nothing else, so every replica comes to the same errors and times. */
export class CardPast {
  /** The start of the last minute in which the card was measured. */
  pulseAt: number | null = null;
  /** The start of the last minute in which it was measured, and was not known to be idle. */
  private workedAt = -Infinity;
  private last: Minute | null = null;
  private xids = new Map<number, SeenXid>();
  private signs = new Map<string, SeenSign>();

  copy(): CardPast {
    return Object.assign(new CardPast(), this, { xids: new Map(this.xids), signs: new Map(this.signs) });
  }

  /** Something began before the minutes that were added, so that earlier ones could tell more. */
  get beganEarlier(): boolean {
    return this.pulseAt === null || [...this.xids.values(), ...this.signs.values()].some(({ witnessed }) => !witnessed);
  }

  add(minute: Minute): void {
    const isSeen = minute.pulse || minute.codes.length > 0;
    this.addXids(minute, isSeen);
    this.addSigns(minute, isSeen);
    if (minute.pulse) this.pulseAt = minute.start;
    if (minute.pulse && !isIdle(minute)) this.workedAt = minute.start;
    if (isSeen) this.last = minute;
  }

  /**
   * Unless the search `isWhole`, what was there at first sight has no date. A card that is not `inNode` may have been
   * replaced, so its idleness shows nothing.
   */
  errors(
    now: number,
    sources: { gauge: string; count: string } | undefined,
    { isWhole, inNode }: { isWhole: boolean; inNode: boolean },
  ): BareError[] {
    // A replica that starts now searches no further back, so older dates are dropped.
    const searchedFrom = now - (now % 60_000) - REMEMBERED_MS;
    const dateOf = ({ since, witnessed }: SeenXid | SeenSign): number | null =>
      since !== null && (isWhole ? since > searchedFrom : witnessed) ? since : null;
    const xids = [...this.xids].map(([code, seen]): BareError => {
      const { raisedAt, inGauge } = seen;
      const { judgement, event, advice } = xidOf(code);
      // A reset or a reboot would have cleared the gauge, so only work can show that the card has recovered by itself.
      const isUnrepaired =
        judgement === 'fault' &&
        inGauge &&
        inNode &&
        raisedAt !== null &&
        raisedAt > searchedFrom &&
        isRecent(raisedAt, this.workedAt);
      return {
        source: sources?.[inGauge ? 'gauge' : 'count'] ?? '',
        verdict: 'xid',
        code,
        message: event === null ? `XID ${code}.` : `XID ${code}: ${event}.`,
        advice,
        since: dateOf(seen),
        live: isRecent(raisedAt, now) || isUnrepaired,
      };
    });
    const signs = [...this.signs.values()].map((seen): BareError => {
      const { source, verdict, message, advice } = seen.sign;
      return { source, verdict, code: null, message, advice, since: dateOf(seen), live: true };
    });
    return [...xids, ...signs];
  }

  private addXids(minute: Minute, isSeen: boolean): void {
    const { start, exporters, codes, passed, counted } = minute;
    const { last } = this;
    const goesOn =
      last !== null && isRecent(last.start, start) && exporters.some((one) => last.exporters.includes(one));
    // Only a restart of the driver or the exporter clears the gauge. A harmless code that overwrites it repairs nothing.
    const isClear = isSeen && codes.every((code) => code === 0);
    for (const [code, { raisedAt, inGauge }] of this.xids)
      if (inGauge ? isClear : (isClear && !goesOn) || !isRecent(raisedAt, start)) this.xids.delete(code);

    // A code is new only if this exporter had the card without it. A silent card's last codes are among those that passed.
    const wasClear = passed.includes(0) && !codes.includes(0);
    const couldBeNew = goesOn || wasClear || (!isSeen && isRecent(last?.start ?? null, start));
    for (const code of isClear ? [] : [...codes, ...passed]) {
      const isNew = couldBeNew && !last?.codes.includes(code) && !last?.passed.includes(code);
      this.note(code, isNew ? start : null, true);
    }
    for (const code of counted) if (!last?.counted.includes(code) || this.xids.has(code)) this.note(code, start, false);
  }

  private note(code: number, raisedAt: number | null, inGauge: boolean): void {
    if (code === 0) return;
    const known = this.xids.get(code);
    // One that comes again after it had grown old is dated anew.
    const isSame = known !== undefined && (raisedAt === null || isRecent(known.raisedAt, raisedAt));
    this.xids.set(code, {
      since: isSame ? known.since : raisedAt,
      raisedAt: raisedAt ?? known?.raisedAt ?? null,
      inGauge: inGauge || known?.inGauge === true,
      witnessed: known?.witnessed ?? (raisedAt !== null && this.last !== null),
    });
  }

  private addSigns({ start, signs }: Minute, isSeen: boolean): void {
    const before = this.signs;
    this.signs = new Map(isSeen ? [] : [...before].filter(([, { sign }]) => sign.lasts));
    for (const sign of signs) {
      const key = sign.lasts ? `${sign.source} ${sign.message}` : sign.source;
      this.signs.set(key, { since: start, witnessed: this.last !== null, ...before.get(key), sign });
    }
  }
}

/** A slice's activity runs from 0 to 1, and is not quite 0 at rest. */
function isIdle({ use }: Minute): boolean {
  return use.length > 0 && use.every((value) => value < 0.01);
}

function isRecent(at: number | null, now: number): boolean {
  return at !== null && now - at < RECENT_MS;
}

// Works out a card's errors from what its exporter showed, minute by minute. It knows nothing of Prometheus.
import type { CardError } from '../health/card-error.js';
import { xidOf } from '../health/xids.js';

/** An XID, or a counter's growth, is live for this long. */
export const RECENT_MS = 30 * 60_000;

/** What a card's errors do not share. */
export type Finding = Omit<CardError, 'vendor' | 'uuid' | 'index'>;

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
  return { start, pulse: false, exporters: [], codes: [], passed: [], counted: [], signs: [] };
}

/** Takes a card's minutes in order. It depends on nothing else, so every replica comes to the same errors and times. */
export class CardPast {
  /** The start of the last minute in which the card was measured. */
  pulseAt: number | null = null;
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
    if (isSeen) this.last = minute;
  }

  /** What began before `searchedFrom` has no date. When that is null, nor has what was there at first sight. */
  findings(now: number, searchedFrom: number | null, sources: { gauge: string; count: string } | undefined): Finding[] {
    const dateOf = ({ since, witnessed }: SeenXid | SeenSign): number | null =>
      since !== null && (searchedFrom === null ? witnessed : since > searchedFrom) ? since : null;
    const xids = [...this.xids].map(([code, seen]): Finding => {
      const { raisedAt, inGauge } = seen;
      const { event, advice } = xidOf(code);
      return {
        source: sources?.[inGauge ? 'gauge' : 'count'] ?? '',
        verdict: 'xid',
        code,
        message: event === null ? `XID ${code}.` : `XID ${code}: ${event}.`,
        advice,
        since: dateOf(seen),
        live: isRecent(raisedAt, now),
      };
    });
    const signs = [...this.signs.values()].map((seen): Finding => {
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

function isRecent(at: number | null, now: number): boolean {
  return at !== null && now - at < RECENT_MS;
}

import type { Vendor } from '../cards/model/card.js';

/** What an exporter reports as wrong with one card. Nothing in it changes from one scrape to the next by itself. */
export interface CardError {
  readonly vendor: Vendor;
  /** The exporter's id for the card. */
  readonly uuid: string;
  readonly index: number | null;
  /** The metric's name. */
  readonly source: string;
  /** An XID is judged by its code. Any other error is one of these by what its metric means. */
  readonly verdict: 'xid' | 'fault' | 'warning';
  readonly code: number | null;
  readonly message: string;
  readonly advice: string | null;
  /** Its first sample, which is the same on every replica. Null when it is older than what was searched. */
  readonly since: number | null;
  /** An XID stays set after a recovery, so an old one only explains another signal. A present state is always live. */
  readonly live: boolean;
}

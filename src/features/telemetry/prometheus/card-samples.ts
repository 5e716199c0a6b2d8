import type { Vendor } from '../../cards/model/card.js';
import type { CardSample } from '../exported-cards.js';
import type { Series } from './answers.js';
import { NODE_LABELS, type NamingSeries } from './exporters.js';
import { cardIdIn, cardIndexIn, firstLabel } from './hosts.js';
import { aggregate, anyOf, equalities, firstOf, selector, withExported, type Matchers } from './promql.js';

/** A silent card is looked for closely in the last minutes, and then over a day. */
const RECALL_RANGES = ['[10m:10s]', '[1d:5m]'];

/**
 * Asks which cards of one vendor there are and who is on them, and reads the answer. The series keep the exporter's own
 * labels, since renaming them would cost Prometheus several times what finding them does.
 */
export class CardSampleQueries {
  private readonly conditions: readonly string[];
  private readonly holder: Readonly<Record<'namespace' | 'pod' | 'container', readonly string[]>>;
  private readonly labels: readonly string[];

  constructor(
    readonly vendor: Vendor,
    private readonly naming: NamingSeries,
    private readonly idIsUnique: boolean,
    matchers: Matchers,
  ) {
    const { card, index, alias, slice, profile, replica, podUid, holder } = naming;
    this.conditions = equalities(matchers);
    this.holder = {
      namespace: withExported(holder.namespace),
      pod: withExported(holder.pod),
      container: withExported(holder.container),
    };
    const own = [index, alias, slice, profile, replica, podUid].filter((label) => label !== undefined);
    this.labels = [...new Set([...card, ...NODE_LABELS, ...own, ...Object.values(this.holder).flat()])];
  }

  /** Every card's series, with the time of its last sample for a value. */
  present(): string {
    return aggregate('max', this.labels, this.sampleTimes([]));
  }

  /** The same series of some hosts, with those that have stopped. */
  past(hosts: readonly string[]): string {
    const times = firstOf(NODE_LABELS.map((label) => this.sampleTimes([`${label}=~${anyOf(hosts)}`])));
    return aggregate('max', this.labels, firstOf(RECALL_RANGES.map((range) => `max_over_time((${times})${range})`)));
  }

  /**
   * Reads one host's series. Cards that share an id cannot be named by it, and are left out. So are those last seen before
   * `since`, which were of an earlier machine with the host's name.
   */
  read(series: readonly Series[], since: number | null): CardSample[] {
    const samples: CardSample[] = [];
    for (const { labels, values } of series) {
      const [uuid, seconds] = [cardIdIn(labels, this.naming), values[0]];
      if (uuid !== undefined && seconds != null && seconds * 1000 >= (since ?? -Infinity))
        samples.push(this.sampleOf(uuid, labels, seconds * 1000));
    }
    const isAmbiguous = ({ uuid, slice, index }: CardSample): boolean =>
      samples.some((other) => other.uuid === uuid && other.slice === slice && other.index !== index);
    return this.idIsUnique ? samples : samples.filter((one) => !isAmbiguous(one));
  }

  private sampleOf(uuid: string, labels: Series['labels'], at: number): CardSample {
    const { alias, slice, profile, replica, podUid } = this.naming;
    return {
      uuid,
      index: cardIndexIn(labels, this.naming),
      alias: alias && labels[alias],
      slice: slice && labels[slice],
      profile: profile && labels[profile],
      replica: replica && labels[replica],
      namespace: firstLabel(labels, this.holder.namespace),
      pod: firstLabel(labels, this.holder.pod),
      podUid: podUid && labels[podUid],
      container: firstLabel(labels, this.holder.container),
      at,
    };
  }

  private sampleTimes(conditions: readonly string[]): string {
    const all = [...this.conditions, ...conditions];
    return firstOf(this.naming.metrics.map((metric) => `timestamp(${selector(metric, all)})`));
  }
}

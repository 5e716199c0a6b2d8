import type { Vendor } from '../../cards/model/card.js';
import type { Fault, CardSample } from '../exported-cards.js';
import type { Series } from './answers.js';
import { NODE_LABELS, type NamingSeries } from './exporters.js';
import { aggregate, anyOf, equalities, firstOf, selector, tagged, withExported, type Matchers } from './promql.js';

/** Marks a series of the answer as a fault, with its position in `NamingSeries.faults`. */
const FAULT = 'gg_fault';
/** A silent card is looked for closely in the last minutes, and then over a day. */
const RECALL_RANGES = ['[10m:10s]', '[1d:5m]'];
/** What exporters write where the hardware gives no id. */
const NO_ID = /^(?:0*|N\/?A|unknown)$/i;
const MAX_ID_LENGTH = 256;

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

  /** Every card's series, with the time of its last sample for a value, and the faults that cards report. */
  present(): string {
    const faults = this.naming.faults.map(({ metric, when }, position) => {
      const reported = `${selector(metric, this.conditions)} ${when}`;
      return tagged(aggregate('max', [...this.naming.card, ...NODE_LABELS], reported), FAULT, position);
    });
    return firstOf([aggregate('max', this.labels, this.sampleTimes([])), ...faults]);
  }

  /** The same series of some hosts, with those that have stopped. */
  past(hosts: readonly string[]): string {
    const times = firstOf(NODE_LABELS.map((label) => this.sampleTimes([`${label}=~${anyOf(hosts)}`])));
    return aggregate('max', this.labels, firstOf(RECALL_RANGES.map((range) => `max_over_time((${times})${range})`)));
  }

  /** The name of a series' node, or else of the exporter's pod. */
  hostOf({ labels }: Series): string | undefined {
    return firstLabel(labels, NODE_LABELS);
  }

  /**
   * Reads one host's series. Cards that share an id cannot be named by it, and are left out. So are those last seen before
   * `since`, which were of an earlier machine with the host's name.
   */
  read(series: readonly Series[], since: number | null): { samples: CardSample[]; faults: Map<string, Fault> } {
    const samples: CardSample[] = [];
    const faults = new Map<string, Fault>();
    for (const { labels, values } of series) {
      const [uuid, value] = [firstLabel(labels, this.naming.card), values[0]];
      if (uuid === undefined || uuid.length > MAX_ID_LENGTH || NO_ID.test(uuid) || value == null) continue;
      if (labels[FAULT] === undefined) {
        if (value * 1000 >= (since ?? -Infinity)) samples.push(this.sampleOf(uuid, labels, value * 1000));
      } else if (!this.naming.faults[Number(labels[FAULT])]?.harmless?.includes(value)) faults.set(uuid, 'fatal');
      else if (!faults.has(uuid)) faults.set(uuid, 'harmless');
    }
    const isAmbiguous = ({ uuid, slice, index }: CardSample): boolean =>
      samples.some((other) => other.uuid === uuid && other.slice === slice && other.index !== index);
    return { samples: this.idIsUnique ? samples : samples.filter((one) => !isAmbiguous(one)), faults };
  }

  private sampleOf(uuid: string, labels: Series['labels'], at: number): CardSample {
    const { index, alias, slice, profile, replica, podUid } = this.naming;
    const place = labels[index];
    return {
      uuid,
      index: place !== undefined && /^\d{1,4}$/.test(place) ? Number(place) : null,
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

export function firstLabel(labels: Series['labels'], names: readonly string[]): string | undefined {
  for (const name of names) if (labels[name] !== undefined) return labels[name];
  return undefined;
}

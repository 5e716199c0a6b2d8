import type { Vendor } from '../../cards/model/card.js';
import { emptyMinute, type Minute } from '../card-past.js';
import type { Series } from './answers.js';
import { RECENT_MINUTES, type ErrorMetric, type Terms, type VendorErrors } from './error-metrics.js';
import { NODE_LABELS, type NamingSeries, type VendorExporters } from './exporters.js';
import { aggregate, anyOf, byValue, equalities, firstOf, selector, tagged, type Matchers } from './promql.js';
import { LABEL } from './queries.js';

/** Many cards of a sound fleet have one of these XIDs from a job that failed or was killed, so they make no card a suspect. */
export const COMMON_XIDS = [13, 31, 43, 45];

/** What a series of an answer tells: one of these, or else the position of an `ErrorMetric`. */
type Part = 'time' | 'exported' | 'xid' | 'stopped' | 'pulse' | 'use' | 'codes' | 'passed' | 'counted';

/** Matchers, one of which a series must pass. Null for the whole fleet. */
type Narrowing = readonly string[] | null;

/** A card as its series name it. */
export interface SeriesCard {
  readonly uuid: string;
  readonly host: string | undefined;
}

/** Asks for the errors of one vendor's cards. On a sound fleet, `faults`, `warnings` and `stopped` have no card. */
export class ErrorQueries {
  readonly vendor: Vendor;
  readonly naming: NamingSeries;
  readonly idIsUnique: boolean;
  private readonly conditions: readonly string[];
  /** The namespace is where an exporter's pod is looked for. */
  private readonly labels: readonly string[];

  constructor(
    { vendor, naming, idIsUnique }: VendorExporters,
    readonly errors: VendorErrors,
    matchers: Matchers,
  ) {
    [this.vendor, this.naming, this.idIsUnique] = [vendor, naming, idIsUnique];
    this.conditions = equalities(matchers);
    this.labels = [...naming.card, naming.index, ...NODE_LABELS, 'namespace'];
  }

  /** The cards that may have a fault or an XID, and Prometheus' time. On `failedNodes`, any XID may have overwritten the cause. */
  faults(failedNodes: readonly string[]): string {
    const { xids } = this.errors;
    const parts = this.screens('fault');
    if (xids) {
      const recent = (one: string): string => `max_over_time(${one}[${RECENT_MINUTES}m])`;
      const uncommon = [
        `${this.valid(this.series(xids.gauge, null, recent))} > 0 ${COMMON_XIDS.map((code) => `!= ${code}`).join(' ')}`,
        `${this.series(xids.count, [`xid!~"${COMMON_XIDS.join('|')}"`], recent)} > 0`,
        ...(failedNodes.length === 0 ? [] : [`${this.valid(this.series(xids.gauge, onHosts(failedNodes)))} > 0`]),
      ];
      parts.push(this.part('xid', firstOf(uncommon)));
    }
    return firstOf([tagged('vector(time())', LABEL.source, 'time'), ...parts]);
  }

  /** The cards that may have a warning, and whether any card is measured. */
  warnings(): string {
    const exported = tagged(`count(${this.pulses(this.errors.pulse, null)})`, LABEL.source, 'exported');
    return firstOf([exported, ...this.screens('warning')]);
  }

  /** The cards that were measured one of `offsets` ago and are not now, on hosts where others are. */
  stopped(offsets: readonly string[]): string {
    const { pulse } = this.errors;
    const earlier = offsets.map((offset) => this.pulses(pulse, null, (one) => `${one} offset ${offset}`));
    const card = this.idIsUnique ? this.naming.card : [...this.naming.card, this.naming.index, ...NODE_LABELS];
    const now = this.pulses(pulse, null);
    const gone = `(${firstOf(earlier)} unless on (${card.join(',')}) ${now})`;
    return this.part('stopped', `${gone} and on (${NODE_LABELS.join(',')}) ${now}`);
  }

  /** All that is read of some cards in one minute, to be evaluated at its end. It can have other cards of their hosts too. */
  minute(cards: readonly SeriesCard[], { withNeighbours = false } = {}): string {
    const { xids, metrics } = this.errors;
    const hosts = onHosts(cards.flatMap(({ host }) => host ?? []));
    const ids = anyOf(cards.map(({ uuid }) => uuid));
    const own = this.idIsUnique ? this.naming.card.map((label) => `${label}=~${ids}`) : hosts;
    const measured = withNeighbours ? [...new Set([...own, ...hosts])] : own;
    const parts = [
      this.part('pulse', this.pulses(this.naming.metrics, measured), 'instance'),
      ...metrics.map((metric, at) => this.part(at, metric.test(this.terms(metric, own)), metric.detail)),
    ];
    if (!xids) return firstOf(parts);

    const codes = (read?: (one: string) => string): string =>
      byValue(LABEL.code, [...this.labels, 'instance'], this.valid(this.series(xids.gauge, own, read)));
    const passed = ['max', 'min'].map((end) => codes((one) => `${end}_over_time(${one}[1m])`));
    return firstOf([
      ...parts,
      this.part(
        'use',
        this.pulses(xids.use, own, (one) => `max_over_time(${one}[2m])`),
      ),
      tagged(codes(), LABEL.source, 'codes'),
      tagged(firstOf(passed), LABEL.source, 'passed'),
      this.part('counted', `${this.series(xids.count, own)} > 0`, 'xid'),
    ]);
  }

  /** What one card's series in an answer to `minute` have at one position. */
  read(series: readonly Series[], position: number, start: number): Minute {
    const minute = emptyMinute(start);
    for (const one of series) {
      const { labels, values } = one;
      const [part, value] = [partOf(one), values[position]];
      if (value == null) continue;
      if (part === 'pulse' || part === 'codes') minute.exporters.push(labels.instance ?? '');
      if (part === 'pulse') minute.pulse = true;
      else if (part === 'use') minute.use.push(value);
      else if (part === 'codes' || part === 'passed' || part === 'counted') {
        const code = Number(labels[LABEL.code] ?? labels.xid);
        if (Number.isInteger(code) && code >= 0 && code < 2 ** 31) minute[part].push(code);
      } else {
        const metric = this.errors.metrics[Number(part)];
        if (metric) minute.signs.push({ ...metric, message: metric.message(value, labels[metric.detail ?? '']) });
      }
    }
    return minute;
  }

  /** Of the series in an answer to `faults`, `warnings` or `stopped`, lower for the graver. */
  rankOf(series: Series): number {
    const part = partOf(series);
    return part === 'xid' || this.errors.metrics[Number(part)]?.verdict === 'fault' ? 0 : 1;
  }

  private screens(verdict: ErrorMetric['verdict']): string[] {
    return this.errors.metrics.flatMap((metric, at) =>
      metric.verdict === verdict ? this.part(at, (metric.screen ?? metric.test)(this.terms(metric, null))) : [],
    );
  }

  private part(part: Part | number, expression: string, label?: string): string {
    const labels = label === undefined ? this.labels : [...this.labels, label];
    return tagged(aggregate('max', labels, expression), LABEL.source, part);
  }

  private terms({ source }: ErrorMetric, narrowing: Narrowing): Terms {
    const { card } = this.naming;
    return {
      read: (over) => this.series(source, narrowing, over && ((one) => `${over.call}(${one}[${over.minutes}m])`)),
      above: (series, earlier) =>
        `(${series}) > on (${card.join(',')}) group_left () ${aggregate('min', card, earlier)}`,
    };
  }

  private pulses(metrics: readonly string[], narrowing: Narrowing, read?: (one: string) => string): string {
    return firstOf(metrics.map((metric) => this.valid(this.series(metric, narrowing, read))));
  }

  private valid(series: string): string {
    const { blankFrom } = this.errors;
    return blankFrom === undefined ? series : `(${series} < ${blankFrom})`;
  }

  private series(metric: string, narrowing: Narrowing, read: (one: string) => string = String): string {
    const each = narrowing?.map((one) => [...this.conditions, one]) ?? [this.conditions];
    return firstOf(each.map((conditions) => read(selector(metric, conditions))));
  }
}

export function partOf({ labels }: Series): Part | undefined {
  return labels[LABEL.source] as Part | undefined;
}

function onHosts(hosts: readonly string[]): string[] {
  return NODE_LABELS.map((label) => `${label}=~${anyOf(hosts)}`);
}

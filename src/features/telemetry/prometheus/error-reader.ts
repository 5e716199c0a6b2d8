import { inSlices } from '../../../base/slices.js';
import { compareText, NONE } from '../../../base/values.js';
import type { Vendor } from '../../cards/model/card.js';
import type { CardError } from '../../health/card-error.js';
import { causeOf, type ErrorSink } from '../telemetry.js';
import type { SeriesSource } from './client.js';
import { ERROR_METRICS } from './error-metrics.js';
import { ErrorQueries } from './error-queries.js';
import { EXPORTERS } from './exporters.js';
import { MAX_SUSPECTS, Suspects, type ErrorsFound } from './suspects.js';

const WRITTEN_PER_SLICE = 50;

/** Tells health what one cluster's exporters report as wrong with its cards. A failure leaves the errors as they were. */
export class ErrorReader {
  private readonly vendors: readonly Suspects[];
  private readonly found = new Map<Vendor, ErrorsFound>();
  /** The names of the nodes that have errors. */
  private readonly written = new Set<string>();
  private readAt: number | null = null;
  private stopped = false;

  constructor(private readonly options: SeriesSource & { readonly sink: ErrorSink }) {
    this.vendors = EXPORTERS.flatMap((exporters) => {
      const errors = ERROR_METRICS[exporters.vendor];
      return errors ? new Suspects(new ErrorQueries(exporters, errors, options.matchers), options) : [];
    });
  }

  /** As of the last refresh. A node that has registered again since then may be another machine, and has none. */
  on(nodeName: string): readonly CardError[] {
    const uid = this.options.records.node(nodeName)?.record.uid;
    const errors = [...this.found.values()].flatMap(({ byNode }) => {
      const ofNode = byNode.get(nodeName);
      return ofNode && ofNode.uid === uid ? ofNode.errors : NONE;
    });
    return errors.sort(compareErrors);
  }

  get isExported(): boolean {
    return [...this.found.values()].some(({ isExported }) => isExported);
  }

  stop(): void {
    this.stopped = true;
  }

  /** Resolves to the number of cards that exporters may describe, or to null when there are none. It never rejects. */
  async refresh(): Promise<number | null> {
    const { records, clock, sink } = this.options;
    const all = [...records.nodes()];
    let cards: number | null = null;
    const failures: unknown[] = [];
    const reads = this.vendors.map(async (suspects) => {
      const { vendor } = suspects.queries;
      const nodes = all.filter(({ groups }) => groups.some((group) => group.vendor === vendor));
      for (const { devices } of nodes) cards = (cards ?? 0) + devices.length;
      this.found.set(vendor, await suspects.read(nodes));
    });
    await Promise.all(reads.map((read) => read.catch((error: unknown) => failures.push(error))));
    await this.write().catch((error: unknown) => failures.push(error));
    if (failures.length === 0 && all.length > 0) this.readAt = clock.now();
    if (!this.stopped) sink.setErrorsProblem(failures.length > 0 ? this.describe(failures[0]) : this.overflow());
    return cards;
  }

  private write(): Promise<void> {
    const names = new Set([...this.written, ...[...this.found.values()].flatMap(({ byNode }) => [...byNode.keys()])]);
    return inSlices(names, WRITTEN_PER_SLICE, (name) => {
      const errors = this.on(name);
      if (errors.length > 0) this.written.add(name);
      else this.written.delete(name);
      if (!this.stopped) this.options.sink.setCardErrors(name, errors);
    });
  }

  private describe(error: unknown): string {
    return this.readAt === null
      ? `${causeOf(error)} The errors that exporters report are not among the health issues yet.`
      : `${causeOf(error)} The errors that exporters report are as of ${new Date(this.readAt).toISOString()}.`;
  }

  private overflow(): string | null {
    const unread = [...this.found.values()].reduce((sum, found) => sum + found.unread, 0);
    if (unread === 0) return null;
    return `Over ${MAX_SUSPECTS} cards of one vendor may have errors, and those of ${unread} are not among the health issues.`;
  }
}

/** Prometheus answers in no order, and the same errors must not look like a change. */
function compareErrors(a: CardError, b: CardError): number {
  return compareText(a.uuid, b.uuid) || compareText(a.source, b.source) || compareText(a.message, b.message);
}

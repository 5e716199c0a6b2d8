import type { Vendor } from '../../cards/model/card.js';
import type { Measure } from '../telemetry.js';
import { NODE_LABELS, type Exporter, type Gauge, type HolderSeries, type VendorExporters } from './exporters.js';
import { aggregate, anyOf, byValue, copied, equalities, firstOf, selector, tagged, withExported } from './promql.js';
import type { Matchers } from './promql.js';

/** The labels that every answer has, whatever the exporter calls them. */
export const LABEL = {
  card: 'gg_card',
  node: 'gg_node',
  index: 'gg_index',
  slice: 'gg_slice',
  namespace: 'gg_namespace',
  pod: 'gg_pod',
  container: 'gg_container',
  driver: 'gg_driver',
  code: 'gg_code',
  /** Which of a query's alternatives a series comes from. */
  source: 'gg_source',
} as const;

const PLACE = [LABEL.card, LABEL.node, LABEL.index];
const HOLDER = [LABEL.namespace, LABEL.pod, LABEL.container];

/** Up to this many names go into each selector, where they spare Prometheus reading the series of other cards. */
export const MAX_NAMES_IN_SELECTORS = 1_000;
/** A window is looked at this often, and counts as measured when nine in ten looks find a sample. */
const WINDOW_PROBES = 30;
const MIG_SIZES = [1, 2, 3, 4, 5, 6, 7, 8];

/** Cards by their ids, by their nodes, and by their places, written as `<node>/<index>`. Any of the three will do. */
export interface Selection {
  readonly ids: readonly string[];
  readonly nodes: readonly string[];
  readonly places: readonly string[];
}

/** For each of our labels, the exporter's that it is taken from. */
type Roles = Readonly<Record<string, readonly string[]>>;

/** Writes the queries for one vendor's cards: one for each question, however many exporters and cards there are. */
export class VendorQueries {
  readonly vendor: Vendor;
  /** The labels that tell one card from another. */
  readonly key: readonly string[];
  /** The holders' series in the order of preference, which puts a container's own figures before its card's. */
  readonly holderSeries: readonly { exporter: Exporter; holder: HolderSeries }[];
  readonly idIsUnique: boolean;
  private readonly exporters: readonly Exporter[];
  private readonly conditions: readonly string[];

  constructor({ vendor, idIsUnique, exporters }: VendorExporters, matchers: Matchers) {
    this.vendor = vendor;
    this.idIsUnique = idIsUnique;
    this.key = idIsUnique ? [LABEL.card] : PLACE;
    this.exporters = exporters;
    this.conditions = equalities(matchers);
    this.holderSeries = exporters
      .flatMap((exporter) => exporter.holders.map((holder) => ({ exporter, holder })))
      .sort((a, b) => Number(!a.holder.gauges) - Number(!b.holder.gauges));
  }

  /** A series for each card, or several that agree in `key`. Null when no exporter has the measure. */
  cards(measure: Measure, selection: Selection | null): string | null {
    const alternatives = this.gaugesFor(measure).map(({ exporter, gauge }) =>
      this.perCard(measure, exporter, gauge, narrowing(exporter, selection), PLACE),
    );
    if (alternatives.length === 0) return null;
    const all = firstOf(alternatives, this.key);
    return selection ? only(selection, all) : all;
  }

  /** Exactly one series for each card, in the form that is cheapest to add up. */
  eachOnce(measure: Measure, selection: Selection | null): string | null {
    const cards = this.cards(measure, selection);
    if (cards === null) return null;
    const isLarge =
      !selection ||
      (selection.nodes.length + selection.places.length === 0 && selection.ids.length > MAX_NAMES_IN_SELECTORS);
    return isLarge && this.idIsUnique ? this.byIdAlone(measure, selection) : aggregate('max', this.key, cards);
  }

  /** The highest utilisation that any exporter saw on each card or any slice of it, for cards measured throughout. */
  peaks(windowSeconds: number, selection: Selection | null): string | null {
    const gauges = this.gaugesFor('UTILIZATION_PERCENT');
    if (gauges.length === 0) return null;
    const overGauges = (labels: readonly string[], window?: number): string => {
      const each = gauges.map(({ exporter, gauge }) =>
        relabelled(this.samples(exporter, gauge, narrowing(exporter, selection), window), rolesOf(exporter, labels)),
      );
      return aggregate('max', labels, sources(each));
    };
    const { probed, enough } = probesOf(windowSeconds);
    // Renaming labels after the count, and not at each probe, saves most of the work. It takes an id that lasts.
    const byOwnId = gauges.map(({ exporter, gauge }) =>
      relabelled(
        probed(this.highestBy(exporter.card, exporter, gauge, narrowing(exporter, selection))),
        rolesOf(exporter, this.key),
      ),
    );
    const found = this.idIsUnique ? aggregate('max', this.key, sources(byOwnId)) : probed(overGauges(this.key));
    const measured = `${found} >= ${enough}`;
    const key = this.key.join(',');
    return `${overGauges(PLACE)} * 0 + on (${key}) group_left () (${overGauges(this.key, windowSeconds)} and ${measured})`;
  }

  /**
   * A series for each container and card. The source is the position in `holderSeries`. Those of time-sliced replicas
   * cost more, and are there only with `shared`: the cards that may be time-sliced, or null for all.
   */
  holders(measure: Measure, podNames: readonly string[] | null, shared?: Selection | null): string | null {
    const alternatives = this.holderSeries.flatMap(({ exporter, holder }, position) => {
      if (holder.replica !== undefined && shared === undefined) return [];
      const gauges = (holder.gauges ?? exporter.gauges)[measure] ?? [];
      const narrowed = narrowingToPods(holder, podNames);
      const each = gauges.map((gauge) => this.perHolder(exporter, holder, gauge, narrowed, shared ?? null));
      return each.length === 0 ? [] : tagged(firstOf(each), LABEL.source, position);
    });
    return alternatives.length === 0 ? null : firstOf(alternatives);
  }

  /** As `holders`, with the highest utilisation in the window, for containers that were measured throughout. */
  holderPeaks(windowSeconds: number, podNames: readonly string[], hasReplicas: boolean): string | null {
    const { probed, enough } = probesOf(windowSeconds);
    const alternatives = this.holderSeries.flatMap(({ exporter, holder }, position) => {
      if (holder.linkedBy !== undefined || (holder.replica !== undefined && !hasReplicas)) return [];
      const narrowed = narrowingToPods(holder, podNames);
      const each = ((holder.gauges ?? exporter.gauges).UTILIZATION_PERCENT ?? []).map((gauge) => {
        const roles = holderRolesOf(exporter, holder, gauge);
        const own = holder.replica === undefined ? gauge : having(gauge, `${holder.replica}!=""`);
        // The probes are added, since a holder's series starts anew with each of the exporter's pods.
        const probes = relabelled(probed(this.highestBy(labelsOf(roles), exporter, own, narrowed)), roles, 'sum');
        const peak = relabelled(this.samples(exporter, own, narrowed, windowSeconds), roles);
        return `(${peak} and ${this.perHolder(exporter, holder, gauge, narrowed, null)} and ${probes} >= ${enough})`;
      });
      return each.length === 0 ? [] : tagged(firstOf(each), LABEL.source, position);
    });
    return alternatives.length === 0 ? null : firstOf(alternatives);
  }

  /** Series whose labels give each card's id, place and driver. */
  identities(): string[] {
    return this.exporters.flatMap((exporter) => {
      if (!exporter.identity) return [];
      const series = firstOf(exporter.identity.metrics.map((metric) => selector(metric, this.conditions)));
      return relabelled(series, { ...rolesOf(exporter, PLACE), [LABEL.driver]: exporter.identity.driver });
    });
  }

  private gaugesFor(measure: Measure): { exporter: Exporter; gauge: Gauge }[] {
    return this.exporters.flatMap((exporter) => (exporter.gauges[measure] ?? []).map((gauge) => ({ exporter, gauge })));
  }

  /**
   * One series for each card. Prometheus pays for every operator at every sample, and a fleet has millions, so the first
   * exporter's series keep their own label and the others are renamed to it.
   */
  private byIdAlone(measure: Measure, selection: Selection | null): string {
    const id = this.exporters[0]?.card[0] ?? LABEL.card;
    const alternatives = this.gaugesFor(measure).flatMap(({ exporter, gauge }) => {
      const renamed = (narrowed: string[] | null): string =>
        copied(this.perCard(measure, exporter, gauge, narrowed, this.key), id, this.key);
      if (exporter.card[0] !== id || gauge.slice !== undefined) return renamed(null);
      return [this.highestBy([id], exporter, gauge, [`${id}!=""`]), renamed([`${id}=""`])];
    });
    const all = firstOf(alternatives, [id]);
    return selection ? only(selection, all, id) : all;
  }

  private perCard(
    measure: Measure,
    exporter: Exporter,
    gauge: Gauge,
    narrowed: string[] | null,
    labels: readonly string[],
  ): string {
    const samples = this.samples(exporter, gauge, narrowed);
    const roles = rolesOf(exporter, labels);
    // `max` would keep the highest of a card's codes, which need not be the gravest.
    if (measure === 'LAST_ERROR_CODE')
      return relabelled(byValue(LABEL.code, labelsOf(roles), samples), {
        ...roles,
        [LABEL.code]: [LABEL.code],
      });
    if (gauge.slice === undefined) return relabelled(samples, roles);
    const { slice, profile } = gauge;
    const slices = relabelled(samples, { ...roles, [LABEL.slice]: [slice], gg_profile: profile ? [profile] : [] });
    if (measure === 'MEMORY_USED_MIB') return aggregate('sum', labels, slices);
    const sized = `label_replace(${slices},"gg_size","$1","gg_profile",".*?([1-8])g[.].*")`;
    const sizes = firstOf(['vector(1)', ...MIG_SIZES.map((size) => tagged(`vector(${size})`, 'gg_size', size))]);
    const weighted = (values: string): string =>
      aggregate('sum', labels, `${values} * on (gg_size) group_left () ${sizes}`);
    return `(${weighted(sized)} / ${weighted(`(${sized} * 0 + 1)`)})`;
  }

  private perHolder(
    exporter: Exporter,
    holder: HolderSeries,
    gauge: Gauge,
    narrowed: string[] | null,
    shared: Selection | null,
  ): string {
    const roles = holderRolesOf(exporter, holder, gauge);
    if (holder.replica !== undefined)
      return relabelled(this.replicas(exporter, gauge, holder.replica, narrowed, shared), roles);
    if (holder.linkedBy === undefined) return relabelled(this.samples(exporter, gauge, narrowed), roles);
    const links = relabelled(this.selectors({ metric: holder.linkedBy }, narrowed), roles);
    const values = relabelled(this.samples(exporter, gauge, null), rolesOf(exporter, [LABEL.card]));
    return `(${aggregate('group', [...PLACE, ...HOLDER], links)} * on (${LABEL.card}) group_left () ${values})`;
  }

  /** The replicas' series that were scraped together with one of their card's own. */
  private replicas(
    exporter: Exporter,
    gauge: Gauge,
    label: string,
    narrowed: string[] | null,
    shared: Selection | null,
  ): string {
    const [ofReplica, ofCard] = [having(gauge, `${label}!=""`), having(gauge, `${label}=""`)];
    const timeOf = (one: string): string => `timestamp(${one})`;
    const scrape = [...exporter.card, gauge.slice ?? [], 'job', 'instance'].flat();
    const cardTimes = aggregate('max', scrape, this.selectors(ofCard, narrowing(exporter, shared), timeOf));
    const together = `${this.selectors(ofReplica, narrowed, timeOf)} <= on (${scrape.join(',')}) group_left () ${cardTimes}`;
    return `(${this.samples(exporter, ofReplica, narrowed)} and (${together}))`;
  }

  /**
   * A gauge in the schema's unit, without NaN and the values that stand for none. Within a window a blank stays, and so
   * counts as a peak: the card may have been busy.
   */
  private samples(exporter: Exporter, gauge: Gauge, narrowed: string[] | null, window?: number): string {
    if (window === undefined) return inUnit(this.selectors(gauge, narrowed), gauge, exporter.blankFrom);
    return inUnit(
      this.selectors(gauge, narrowed, (one) => `max_over_time(${one}[${window}s])`),
      gauge,
    );
  }

  /** For many steps of many cards: the other labels go first, since each operator costs by the length of the labels. */
  private highestBy(labels: readonly string[], exporter: Exporter, gauge: Gauge, narrowed: string[] | null): string {
    return inUnit(aggregate('max', labels, this.selectors(gauge, narrowed)), gauge, exporter.blankFrom);
  }

  private selectors(
    { metric, where }: Gauge,
    narrowed: string[] | null,
    read: (one: string) => string = String,
  ): string {
    const always = [...this.conditions, ...(where === undefined ? [] : [where])];
    return firstOf((narrowed?.map((one) => [...always, one]) ?? [always]).map((all) => read(selector(metric, all))));
  }
}

export function sources(expressions: readonly string[]): string {
  return firstOf(expressions.map((expression, position) => tagged(expression, LABEL.source, position)));
}

function inUnit(series: string, { factor = 1 }: Gauge, blankFrom?: number): string {
  const valid = `(${series} ${blankFrom === undefined ? '>= 0' : `< ${blankFrom}`})`;
  return factor === 1 ? valid : `(${valid} * ${factor})`;
}

function rolesOf({ card, index }: Exporter, labels: readonly string[]): Roles {
  const all: Roles = { [LABEL.card]: card, [LABEL.node]: NODE_LABELS, [LABEL.index]: index };
  return Object.fromEntries(labels.map((label) => [label, all[label] ?? []]));
}

function holderRolesOf(exporter: Exporter, holder: HolderSeries, gauge: Gauge): Roles {
  return {
    ...rolesOf(exporter, PLACE),
    [LABEL.slice]: gauge.slice === undefined ? [] : [gauge.slice],
    [LABEL.namespace]: withExported(holder.namespace),
    [LABEL.pod]: withExported(holder.pod),
    [LABEL.container]: withExported(holder.container),
  };
}

function labelsOf(roles: Roles): string[] {
  return [...new Set(Object.values(roles).flat())];
}

function having(gauge: Gauge, condition: string): Gauge {
  return { ...gauge, where: [gauge.where ?? [], condition].flat().join(',') };
}

/** How to count the probes of a window that find a series, and how many make it measured. */
function probesOf(windowSeconds: number): { probed: (series: string) => string; enough: number } {
  const step = Math.floor(windowSeconds / WINDOW_PROBES);
  return {
    probed: (series) => `count_over_time((${series})[${windowSeconds}s:${step}s])`,
    enough: Math.ceil(0.9 * Math.floor(windowSeconds / step)),
  };
}

function narrowingToPods({ pod }: HolderSeries, names: readonly string[] | null): string[] | null {
  if (!names || names.length > MAX_NAMES_IN_SELECTORS) return null;
  const named = anyOf(names);
  return withExported(pod).map((label) => `${label}=~${named}`);
}

/** With our labels and no others. A card has a series for each holder and each scrape job, and a sum would multiply it. */
function relabelled(expression: string, roles: Roles, operator = 'max'): string {
  const reduced = aggregate('max', labelsOf(roles), expression);
  const renamed = Object.entries(roles).reduce((inner, [label, from]) => copied(inner, label, from), reduced);
  return aggregate(operator, Object.keys(roles), renamed);
}

/** Matchers, one of which each series of the selection passes. Null when there would be too many names to repeat. */
function narrowing({ card }: Exporter, selection: Selection | null): string[] | null {
  if (!selection) return null;
  const { ids, places } = selection;
  const nodes = [...new Set([...selection.nodes, ...places.map((place) => place.slice(0, place.lastIndexOf('/')))])];
  if (ids.length + nodes.length > MAX_NAMES_IN_SELECTORS) return null;
  const among = (labels: readonly string[], names: readonly string[]): string[] =>
    labels.map((label) => `${label}=~${anyOf(names)}`);
  return [...among(card, ids), ...(nodes.length === 0 ? [] : among(NODE_LABELS, nodes))];
}

/** Keeps the selection's series, and names each card once. PromQL can filter a result by its labels only through a join. */
function only({ ids, nodes, places }: Selection, expression: string, id: string = LABEL.card): string {
  const placed =
    places.length === 0 ? expression : `label_join(${expression},"gg_place","/","${LABEL.node}","${LABEL.index}")`;
  const marked = Object.entries({ [id]: ids, [LABEL.node]: nodes, gg_place: places })
    .filter(([, names]) => names.length > 0)
    .reduce((inner, [label, names]) => `label_replace(${inner},"gg_wanted","1","${label}",${anyOf(names)})`, placed);
  return `(${marked} and on (gg_wanted) ${tagged('vector(1)', 'gg_wanted', 1)})`;
}

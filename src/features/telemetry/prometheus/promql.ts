// The only place where text from a cluster, a caller or the configuration becomes PromQL.
import { printable } from '../../../base/errors.js';

export type Matchers = Readonly<Record<string, string>>;

/** Prometheus' lexer takes U+FFFD, and so a lone surrogate, for a fault unless it is escaped. */
export function literal(text: string): string {
  const escaped = printable(text.replace(/["\\]/g, '\\$&')).replace(/[\p{Cs}\ufffd]/gu, '\\ufffd');
  return `"${escaped}"`;
}

/**
 * A regular expression for exactly these texts, and never for a label that is absent. They are sorted so that equal sets
 * make equal queries, and so that Prometheus can fold their common prefixes.
 */
export function anyOf(texts: Iterable<string>): string {
  const sorted = [...new Set(texts)].filter((text) => text !== '').sort();
  return literal(sorted.map((text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')).join('|') || '[^\\s\\S]');
}

export function equalities(matchers: Matchers): string[] {
  return Object.entries(matchers).map(([label, value]) => `${label}=${literal(value)}`);
}

export function selector(metric: string, conditions: readonly string[]): string {
  return conditions.length === 0 ? metric : `${metric}{${conditions.join(',')}}`;
}

/** Of series with the same labels, or the same values of `on`, the first is kept. The first passes only one operator. */
export function firstOf([first = '', ...others]: readonly string[], on?: readonly string[]): string {
  return others.length === 0 ? first : `(${first} or ${on ? `on (${on.join(',')}) ` : ''}${firstOf(others, on)})`;
}

export function aggregate(operator: string, by: readonly string[], expression: string): string {
  return `${operator} by (${by.join(',')}) (${expression})`;
}

/** A series for each different value among those that agree in `by`, with that value as `label`. */
export function byValue(label: string, by: readonly string[], expression: string): string {
  return aggregate('count_values', by, `"${label}",${expression}`);
}

export function tagged(expression: string, label: string, value: string | number): string {
  return `label_replace(${expression},"${label}","${value}","","")`;
}

/** Sets `label` to the first of `sources` that a series has. */
export function copied(expression: string, label: string, sources: readonly string[]): string {
  return sources.reduceRight(
    (inner, source) => `label_replace(${inner},"${label}","$1","${source}","(.+)")`,
    expression,
  );
}

/** Where the scrape target has a label of the same name, Prometheus moves the exporter's own to `exported_`. */
export function withExported(labels: readonly string[]): string[] {
  return [...labels.map((label) => `exported_${label}`), ...labels];
}

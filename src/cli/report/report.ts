import type { CardHours, CardHoursKey } from '../../features/generated/schema.js';
import type { Period } from '../../features/telemetry/telemetry.js';
import type { Selected } from '../responses.js';
import { amount } from '../top/cells.js';
import { csvLine } from '../top/formats.js';
import { tableLines, type Style, type TableColumn } from '../top/table.js';

export const REPORT = `
  query Report($from: DateTime!, $to: DateTime!, $by: [CardHoursKey!]!, $clusters: [String!], $namespaces: [String!]) {
    clusters { simulated }
    cardHours(from: $from, to: $to, by: $by, clusters: $clusters, namespaces: $namespaces) {
      cluster namespace model family team jobKind jobName hours measuredHours usedHours coverage
    }
  }`;

type Row = Selected<CardHours, Exclude<keyof CardHours, '__typename'>>;
type Hours = Pick<Row, 'hours' | 'measuredHours' | 'usedHours'>;
type KeyField = Exclude<keyof Row, keyof Hours | 'coverage'>;

export type Format = 'table' | 'json' | 'csv';

export interface ReportData {
  readonly clusters: readonly { readonly simulated: boolean }[];
  readonly cardHours: readonly Row[] | null;
}

export interface Report {
  readonly period: Period;
  readonly by: readonly CardHoursKey[];
  readonly rows: readonly Row[];
  readonly warnings: readonly string[];
}

const FIELDS: Readonly<Record<CardHoursKey, readonly KeyField[]>> = {
  CLUSTER: ['cluster'],
  NAMESPACE: ['namespace'],
  TEAM: ['team'],
  MODEL: ['model'],
  FAMILY: ['family'],
  JOB: ['cluster', 'namespace', 'jobKind', 'jobName'],
};
const TITLES: Partial<Record<KeyField, string>> = { jobKind: 'KIND', jobName: 'JOB' };
/** Scripts rely on the order, so a new one goes last. */
const FIGURES = ['hours', 'usedHours', 'measuredHours', 'utilizationPercent', 'coverage'] as const;

export function reportLines({ period, by, rows, warnings }: Report, format: Format, style: Style): string[] {
  const keys = [...new Set(by.flatMap((key) => FIELDS[key]))];
  if (format === 'table') {
    const caption = `Card-hours ${periodText(period)}`;
    return rows.length === 0 ? [caption, 'No cards were held.'] : [caption, '', ...table(keys, rows, style)];
  }
  const fields = [...keys, ...FIGURES];
  const items = rows.map(withUtilization).map((row) => Object.fromEntries(fields.map((field) => [field, row[field]])));
  if (format === 'csv') return [fields, ...items.map((item) => Object.values(item))].map(csvLine);
  const [from, to] = [period.from, period.to].map(instantText);
  return [JSON.stringify({ from, to, items, total: withUtilization(totalOf(rows)), warnings }, null, 2)];
}

/** Nobody reads a column of coverage in a file that goes straight into a spreadsheet's sums. */
export function gapsIn(rows: readonly Row[]): string[] {
  const least = rows.reduce((lowest, { coverage }) => Math.min(lowest, coverage), 1);
  return least < 1 ? [`Coverage is as low as ${percent(least)}. The hours in the gaps are not counted.`] : [];
}

export function periodText({ from, to }: Period): string {
  const [start, end] = [from, to].map((at) =>
    instantText(at)
      .replace('T', ' ')
      .replace(/(:00)?Z/, ''),
  );
  return `from ${start} up to ${end} UTC`;
}

export function instantText(at: number): string {
  return new Date(at).toISOString().replace('.000Z', 'Z');
}

function table(keys: readonly KeyField[], rows: readonly Row[], style: Style): string[] {
  const lines = [...rows, totalOf(rows)].map(withUtilization);
  const names = keys.map((key, position): TableColumn => {
    const total = position === 0 ? ({ text: 'TOTAL', tone: 'heading' } as const) : '';
    return { title: TITLES[key] ?? key.toUpperCase(), cells: [...rows.map((row) => row[key]), total] };
  });
  const hours = (title: string, field: keyof Hours): TableColumn => ({
    title,
    alignRight: true,
    cells: lines.map(
      (line) => line[field]?.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 }) ?? null,
    ),
  });
  const coverages = rows.map(({ coverage }) =>
    coverage < 1 ? ({ text: percent(coverage), tone: 'warning' } as const) : '100%',
  );
  return tableLines(
    [
      ...names,
      hours('ALLOCATED', 'hours'),
      hours('USED', 'usedHours'),
      hours('MEASURED', 'measuredHours'),
      { title: 'UTIL', alignRight: true, rank: 1, cells: lines.map((line) => amount(line.utilizationPercent, '%')) },
      { title: 'COVERAGE', alignRight: true, cells: [...coverages, ''] },
    ],
    style,
  );
}

/** Used hours are of the measured ones, so a row that has neither adds nothing to either. */
function totalOf(rows: readonly Hours[]): Hours {
  const added = (field: keyof Hours): number | null => {
    const known = rows.flatMap((row) => row[field] ?? []);
    return known.length === 0 ? null : Number(known.reduce((total, hours) => total + hours).toFixed(6));
  };
  return { hours: added('hours') ?? 0, usedHours: added('usedHours'), measuredHours: added('measuredHours') };
}

function withUtilization<T extends Hours>(row: T): T & { utilizationPercent: number | null } {
  const { usedHours, measuredHours } = row;
  const part = usedHours !== null && measuredHours ? usedHours / measuredHours : null;
  return { ...row, utilizationPercent: part === null ? null : Number((100 * part).toFixed(1)) };
}

/** Rounded down, so that only all reads as 100%. */
function percent(part: number): string {
  return `${Math.floor(part * 1000 + 1e-9) / 10}%`;
}

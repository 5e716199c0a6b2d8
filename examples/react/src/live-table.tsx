import type { ReactElement, ReactNode } from 'react';
import type { LiveView } from './live-view';

const MAX_ROWS = 25;

interface LiveTableProps<Row> {
  readonly title: string;
  readonly view: LiveView<Row>;
  readonly order: (a: Row, b: Row) => number;
  /** By its heading, what each column shows of a row. */
  readonly columns: Record<string, (row: Row) => ReactNode>;
}

/** The first rows of a live list. It never lets old rows, or a list that could not be read, pass for the present. */
export function LiveTable<Row extends { id: string }>({
  title,
  view,
  order,
  columns,
}: LiveTableProps<Row>): ReactElement {
  const { rows, isCurrent, warnings } = view;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {warnings.map((warning) => (
        <p key={warning} role="alert">
          {warning}
        </p>
      ))}
      {rows === null && warnings.length === 0 && <p>Loading…</p>}
      {rows?.length === 0 && warnings.length === 0 && <p>None.</p>}
      {rows !== null && rows.length > 0 && (
        <table className={isCurrent ? undefined : 'old'}>
          <thead>
            <tr>
              {Object.keys(columns).map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows
              .toSorted(order)
              .slice(0, MAX_ROWS)
              .map((row) => (
                <tr key={row.id}>
                  {Object.entries(columns).map(([heading, cell]) => (
                    <td key={heading}>{cell(row)}</td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      )}
      {rows !== null && rows.length > MAX_ROWS && (
        <p>
          The first {MAX_ROWS} of {rows.length}.
        </p>
      )}
    </section>
  );
}

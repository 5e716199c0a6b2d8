import type { ReactElement, ReactNode } from 'react';
import { Empty } from './panel.js';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  readonly numeric?: boolean;
  /** Left out on a narrow screen. */
  readonly minor?: boolean;
}

export interface TableProps<Row> {
  readonly rows: readonly Row[];
  /** False leaves a column out. */
  readonly columns: readonly (Column<Row> | false)[];
  /** By default a row is known by its `id`, or else by its position. */
  readonly keyOf?: (row: Row) => string;
  readonly empty?: ReactNode;
}

export function Table<Row extends object>({ rows, columns, keyOf, empty }: TableProps<Row>): ReactElement {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const shown = columns.filter((column) => column !== false);
  const classOf = ({ numeric, minor }: Column<Row>): string => `${numeric ? 'numeric' : ''} ${minor ? 'minor' : ''}`;
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {shown.map((column) => (
              <th key={column.title} scope="col" className={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf?.(row) ?? ('id' in row ? String(row.id) : index)}>
              {shown.map((column) => (
                <td key={column.title} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

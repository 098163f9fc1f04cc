import type { ComponentChildren } from 'preact';

interface GridProps<Row> {
  label: string;
  class?: string;
  /** Null is the column for what has no name, and is headed by `unnamed`. */
  columns: readonly (string | null)[];
  unnamed: string;
  rows: readonly Row[];
  heading: (row: Row) => ComponentChildren;
  cell: (row: Row, column: string | null) => ComponentChildren;
}

/** A table with a cell for each pair of a row and a named column. A column's name may wrap after an underscore. */
export function Grid<Row>({ label, class: extra, columns, unnamed, rows, heading, cell }: GridProps<Row>) {
  return (
    <div class={extra ? `ov-grid ${extra}` : 'ov-grid'}>
      <table aria-label={label}>
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th scope="col" title={column ?? undefined}>
                <span>{column?.replaceAll('_', '_\u200B') ?? <i>{unnamed}</i>}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {heading(row)}
              {columns.map((column) => (
                <td>{cell(row, column)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

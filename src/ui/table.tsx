import type { ComponentChildren } from "preact";

interface Props {
  /** The first is the header. */
  rows: readonly (readonly ComponentChildren[])[];
  chosen?: number;
  /** How many columns, from the first, hold words and not figures. */
  words?: number;
}

export function Table({ rows: [header, ...rows], chosen, words = 1 }: Props) {
  const classOf = (column: number) => (column < words ? "text" : undefined);
  return (
    <section class="card wide">
      <table>
        <thead>
          <tr>
            {header.map((title, column) => (
              <th key={title} class={classOf(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={cells} class={row === chosen ? "chosen" : undefined}>
              {header.map((title, column) => (
                <td key={title} class={classOf(column)}>
                  {cells[column]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

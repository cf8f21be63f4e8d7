import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  header: readonly string[];
  rows: readonly { key: string; cells: readonly ComponentChildren[] }[];
  /** What to say where there are none. */
  empty: string;
  /** Where there are more. */
  onMore?: false | (() => void);
}

export function List({ title, header, rows, empty, onMore }: Props) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {rows.length === 0 ? (
        <p class="quiet">{empty}</p>
      ) : (
        <div class="list">
          <table>
            <thead>
              <tr>
                {header.map((name) => (
                  <th key={name} class="text">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ key, cells }) => (
                <tr key={key}>
                  {header.map((name, column) => (
                    <td key={name} class="text">
                      {cells[column]}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {onMore && (
        <button type="button" class="screen-only" onClick={onMore}>
          Show more
        </button>
      )}
    </section>
  );
}

export function Name({ name, href }: { name?: string; href?: string }) {
  const Tag = href ? "a" : "span";
  return (
    <Tag class="name" href={href}>
      {name}
    </Tag>
  );
}

export function Notice({ children }: { children: ComponentChildren }) {
  return (
    <p class="card level-no-data" role="alert">
      {children}
    </p>
  );
}

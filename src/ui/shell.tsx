import { type ComponentChildren, render } from "preact";
import { viewAmong } from "./router.js";
import { capitalise } from "./words.js";
import "./theme.css";
import "./controls.css";

export function mount(title: string, page: ComponentChildren): void {
  document.title = title;
  render(page, document.body);
}

interface Props {
  views?: readonly string[];
  /** What stands at the right of the bar. */
  tools?: ComponentChildren;
  /** A line at the foot. */
  note?: string;
  children: ComponentChildren;
}

/** The frame of every interactive page: a bar with its title and views, over its content. */
export function Shell({ views = [], tools, note, children }: Props) {
  const open = viewAmong(views);
  return (
    <div class={open ? `app app-${open}` : "app"}>
      <header class="bar">
        <h1>{document.title}</h1>
        {open && (
          <nav aria-label="Views">
            {views.map((view) => (
              <a key={view} href={`#${view}`} aria-current={view === open ? "page" : undefined}>
                {capitalise(view)}
              </a>
            ))}
          </nav>
        )}
        {tools}
      </header>
      {children}
      {note && <footer class="model-note">{note}</footer>}
    </div>
  );
}

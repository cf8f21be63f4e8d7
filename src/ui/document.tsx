import type { ComponentChildren } from "preact";
import { render } from "preact-render-to-string";
import documentStyles from "./document.css" with { type: "text" };
import theme from "./theme.css" with { type: "text" };

/** A page in one file. It runs no script and loads nothing, and all text in it is escaped. */
export function renderDocument(title: string, body: ComponentChildren): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: theme + documentStyles }} />
      </head>
      <body>
        <main>
          <h1>{title}</h1>
          {body}
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}

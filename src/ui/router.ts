import { signal } from "@preact/signals";

/** The URL's fragment, as "#trip?t=12.5". */
function readRoute(): { view: string; query: URLSearchParams } {
  const [view, query] = location.hash.slice(1).split("?");
  return { view, query: new URLSearchParams(query) };
}

/** It changes whenever the user changes the address. */
export const route = signal(readRoute());
addEventListener("hashchange", () => {
  route.value = readRoute();
});

/** The view that the address names, or else the first. */
export function viewAmong<View extends string>(views: readonly View[]): View {
  return views.find((view) => view === route.value.view) ?? views[0];
}

/** What has no value is left out. */
export function addressOf(view: string, query: Record<string, string | undefined> = {}): string {
  const pairs = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return `#${view}${pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ""}`;
}

export function goTo(view: string, query?: Record<string, string | undefined>): void {
  location.hash = addressOf(view, query);
}

/** Notes a view's state in the address, if that view is open, with no new entry in the history. */
export function noteInAddress(view: string, query: Record<string, string | undefined>): void {
  if (readRoute().view === view) history.replaceState(null, "", addressOf(view, query));
}

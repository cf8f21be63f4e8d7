import { useEffect, useState } from "preact/hooks";

export const VIEWS = ["drive", "trip", "modes"] as const;
export type View = (typeof VIEWS)[number];

/** The URL's fragment, as "#trip?t=12.5". */
function readAddress(): { view: View; moment: number | undefined } {
  const [name, query] = location.hash.slice(1).split("?");
  const moment = Number.parseFloat(new URLSearchParams(query).get("t") ?? "");
  return { view: VIEWS.find((view) => view === name) ?? "drive", moment: Number.isFinite(moment) ? moment : undefined };
}

/** The address, read anew whenever the user changes it. */
export function useAddress(): ReturnType<typeof readAddress> {
  const [address, setAddress] = useState(readAddress);
  useEffect(() => addEventListener("hashchange", () => setAddress(readAddress())), []);
  return address;
}

export function writeMoment(seconds: number): void {
  history.replaceState(null, "", `#trip?t=${seconds.toFixed(1)}`);
}

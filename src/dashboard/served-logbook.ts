import { Series } from "../drive/series.js";
import type { Logbook } from "../trip/logbook.js";
import { TIMELINE_COLUMNS } from "../trip/timeline.js";

async function call(method: keyof Logbook, args: unknown[]): Promise<Response> {
  const response = await fetch("logbook", { method: "POST", body: JSON.stringify({ method, args }) }).catch(() => {
    throw new Error("The connection to modewatch is lost.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const remote =
  (method: keyof Logbook) =>
  async (...args: unknown[]) =>
    (await call(method, args)).json();

/** The logbook of the server that this page came from. */
export const SERVED_LOGBOOK: Logbook = {
  overview: remote("overview"),
  places: remote("places"),
  trip: remote("trip"),
  traces: async (id) => Series.decode(TIMELINE_COLUMNS, await (await call("traces", [id])).arrayBuffer()),
  excuse: remote("excuse"),
  setDriver: remote("setDriver"),
  makePrivate: remote("makePrivate"),
  exportTrip: remote("exportTrip"),
  delete: remote("delete"),
};

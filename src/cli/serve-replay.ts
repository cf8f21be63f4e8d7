import { firstValueFrom, take } from "rxjs";
import { onAlert } from "../monitor/events.js";
import { describeAlert, print } from "./output.js";
import type { Dashboard } from "./serving.js";
import { announce, type ServingFlags, stopSignals, webOptionsFrom } from "./serving.js";

/** Serves a replay until Ctrl-C, and prints its alerts as they pass. It starts when the first page opens. */
export async function serveReplay({ session, server }: Dashboard, view: string, flags: ServingFlags): Promise<void> {
  const stopped = firstValueFrom(stopSignals());
  const url = await server.listen(await webOptionsFrom(flags, "dashboard"));
  session.events.subscribe(onAlert((alert) => print(describeAlert(alert))));
  server.visits.pipe(take(1)).subscribe(() => session.control({ playing: true }));
  await announce("Dashboard", url + view, flags);
  await stopped;
  await server.close();
}

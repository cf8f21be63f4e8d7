import { firstValueFrom } from "rxjs";
import type { Dashboard } from "../dashboard/server/dashboard.js";
import { describeAlert, print } from "./output.js";
import { announce, type ServingFlags, stopSignals } from "./serving.js";

/** Serves a replay until Ctrl-C, and prints its alerts as they pass. It starts when the first page opens. */
export async function serveReplay(dashboard: Dashboard, view: string, flags: ServingFlags): Promise<void> {
  const stopped = firstValueFrom(stopSignals());
  await dashboard.listen();
  dashboard.passed.subscribe((alert) => print(describeAlert(alert)));
  void dashboard.watched.then(() => dashboard.session.control({ playing: true }));
  await announce("Dashboard", dashboard.url + view, flags);
  await stopped;
  await dashboard.close();
}

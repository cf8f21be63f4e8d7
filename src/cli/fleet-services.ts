// The fleet's commands that keep running. Each part is loaded on use.

import { once } from "node:events";
import { join } from "node:path";
import { firstValueFrom } from "rxjs";
import { InputError } from "../drive/input-error.js";
import type { Units } from "../drive/units.js";
import { keptPath } from "../fleet/connection.js";
import type { NotifyOptions } from "../fleet/notify/notifier.js";
import type { Store } from "../fleet/store.js";
import { Worker } from "../fleet/worker/worker.js";
import { USER_FOLDER } from "../node/files/user-folder.js";
import { type FleetFlags, INDEX_FILE, JOURNAL_FILE, withStore } from "./fleet-store.js";
import { remark } from "./output.js";
import { announce, type ServingFlags, stopSignals, webOptionsFrom } from "./serving.js";

// The NATS client makes an error for each request in case it fails, and its stack costs more than the request.
Error.stackTraceLimit = 0;

function stopSignal(): AbortSignal {
  const stop = new AbortController();
  void firstValueFrom(stopSignals()).then(() => stop.abort());
  return stop.signal;
}

const until = async (stop: AbortSignal) => stop.aborted || once(stop, "abort");

export function work(flags: FleetFlags): Promise<void> {
  return withStore(flags, (store) => new Worker(store, remark).run(stopSignal()));
}

export function serve(flags: FleetFlags & ServingFlags & Units): Promise<void> {
  return withStore(flags, (store) => showPage(store, keptPath(flags, INDEX_FILE), flags, stopSignal()));
}

async function showPage(
  store: Store,
  indexPath: string,
  flags: ServingFlags & Units,
  stop: AbortSignal,
): Promise<void> {
  const { serveFleet } = await import("../fleet/board/server.js");
  const { url, close } = await serveFleet(
    store,
    indexPath,
    await webOptionsFrom(flags, "fleet"),
    { units: flags.units },
    remark,
  );
  await announce("Fleet", url, flags);
  await until(stop);
  close();
}

export function gateway(flags: FleetFlags & ServingFlags): Promise<void> {
  return withStore(flags, async (store) => {
    const stop = stopSignal();
    const [{ startGateway }, { keptToken }] = [
      await import("../fleet/gateway/gateway.js"),
      await import("../node/web/keys.js"),
    ];
    const token = await keptToken(join(USER_FOLDER, "keys", "gateway-token"));
    const web = await webOptionsFrom(flags, "phone");
    const { server, url } = await startGateway(store, token, keptPath(flags, JOURNAL_FILE), web, remark);
    remark(`Gateway: ${url}`);
    await until(stop);
    server.close().closeAllConnections();
  });
}

export async function sendNotifications(flags: FleetFlags & NotifyOptions): Promise<void> {
  const url = URL.canParse(flags.webhook) ? new URL(flags.webhook) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InputError("a webhook's address begins with https:// or http://, and has no user or password");
  const { notify } = await import("../fleet/notify/notifier.js");
  return withStore(flags, (store) => notify(store, flags, remark, stopSignal()));
}

export async function demo(flags: ServingFlags & Units): Promise<void> {
  const stop = new AbortController();
  stopSignal().addEventListener("abort", () => stop.abort());
  const { driveVans, startOwnBroker } = await import("../fleet/demo.js");
  const { url, folder } = await startOwnBroker();
  remark(`A broker for this demo is at ${url}. Nothing of it is kept`);
  await withStore({ nats: url }, (store) =>
    Promise.all([
      new Worker(store, () => {}).run(stop.signal),
      driveVans(store, stop.signal),
      showPage(store, join(folder, INDEX_FILE), flags, stop.signal),
    ]).finally(() => stop.abort()),
  );
}

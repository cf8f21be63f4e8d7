// What the fleet's commands do. It is loaded on use, as the NATS client is large.

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { firstValueFrom } from "rxjs";
import { InputError } from "../drive/input-error.js";
import { AXES } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import { recordingHeader, recordingLine } from "../drive/native-log.js";
import { SPEED_UNITS, type SpeedUnit } from "../drive/units.js";
import { deleteVehicle, storedAlerts, storedLog, storedRatings, storedRecordings } from "../fleet/archive.js";
import { Board } from "../fleet/board/board.js";
import { type Address, connectorFor } from "../fleet/connection.js";
import { checkVehicle } from "../fleet/names.js";
import { FleetSettings, storeSettings } from "../fleet/settings.js";
import { openStore, provision, type Retention, type Store, withRetries } from "../fleet/store.js";
import { Worker } from "../fleet/worker/worker.js";
import { signalsOf } from "../model/features.js";
import { refusalOf } from "../node/files/file-error.js";
import { PRIVATE, replaceFile } from "../node/files/replace-file.js";
import { rankingText } from "../report/report-text.js";
import { type JudgingFlags, settingsFrom } from "./judging-flags.js";
import { modeTable } from "./mode-table.js";
import { describeAlert, print, printInStep, remark } from "./output.js";
import type { ServingFlags } from "./serving.js";
import { announce, stopSignals, webOptionsFrom } from "./serving.js";

type Flags = Address & Retention & { vehicle?: string };

async function withStore(flags: Flags, use: (store: Store) => Promise<unknown>): Promise<void> {
  if (flags.vehicle !== undefined) checkVehicle(flags.vehicle);
  const connection = await (await connectorFor(flags))();
  try {
    if (!connection.info?.jetstream) throw new InputError("this broker has no JetStream. Start it with -js");
    await withRetries(() => provision(connection, flags));
    await use(await openStore(connection));
  } finally {
    await connection.close();
  }
}

export function work(flags: Flags): Promise<void> {
  return withStore(flags, (store) => {
    const stop = new AbortController();
    void firstValueFrom(stopSignals()).then(() => stop.abort());
    return new Worker(store, remark).run(stop.signal);
  });
}

export function serve(flags: Flags & ServingFlags & { units: SpeedUnit }): Promise<void> {
  return withStore(flags, async (store) => {
    const { serveBoard } = await import("../fleet/board/server.js");
    const web = await webOptionsFrom(flags, "fleet");
    const { server, url } = await serveBoard(store, web, flags.units, remark);
    const stopped = firstValueFrom(stopSignals());
    await announce("Fleet", url, flags);
    await stopped;
    server.close().closeAllConnections();
  });
}

export function listAlerts(flags: Flags & { json?: boolean }): Promise<void> {
  return withStore(flags, async (store) => {
    for await (const alert of storedAlerts(store, flags.vehicle))
      await printInStep(
        `${flags.json ? JSON.stringify(alert) : `${alert.vehicle}  ${alert.trip}${describeAlert(alert)}`}\n`,
      );
  });
}

export function listRanking(flags: Flags & { json?: boolean; units: SpeedUnit }): Promise<void> {
  return withStore(flags, async (store) => {
    const board = new Board(flags.units);
    for await (const [vehicle, rating] of storedRatings(store)) board.rate(vehicle, rating);
    const ranking = board.rank(Date.now());
    if (!ranking) remark("A ranking takes finished trips of two vehicles");
    else if (!flags.json) print(rankingText(ranking, flags, "Vehicle"));
    else for (const { driver: vehicle, ...standing } of ranking) print(JSON.stringify({ vehicle, ...standing }));
  });
}

export function showModel(flags: Flags): Promise<void> {
  return withStore(flags, async (store) => {
    const settings = new FleetSettings(store, remark);
    await settings.refresh();
    const { model, units, limits } = settings.of(flags.vehicle).setup;
    const top = limits.topSpeed ? `; top speed ${Math.round(limits.topSpeed / SPEED_UNITS[units])} ${units}` : "";
    print(
      `${modeTable(model, units)}\n\nLimits: ${AXES.map((axis) => `${axis} ${limits[axis]}`).join(", ")} m/s²${top}`,
    );
  });
}

export async function replaceModel(flags: Flags & JudgingFlags & { remove?: boolean }): Promise<void> {
  const settings = flags.remove ? undefined : await settingsFrom(flags);
  await withStore(flags, (store) => storeSettings(store, flags.vehicle, settings));
  remark(`${flags.remove ? "Removed" : "Stored"} the model of ${flags.vehicle ?? "the fleet"}`);
}

export function exportDrives(flags: Flags & { vehicle: string; output: string }): Promise<void> {
  const { vehicle, output } = flags;
  return withStore(flags, async (store) => {
    const recordings = await storedRecordings(store, vehicle);
    if (recordings.length === 0) throw new InputError(`no drive of ${vehicle} is stored`);
    await mkdir(output, { recursive: true, mode: 0o700 }).catch(refusalOf(output));
    const settings = new FleetSettings(store, remark);
    await settings.refresh();
    const signals = signalsOf(settings.of(vehicle).setup.model);
    for (const recording of recordings) {
      const path = join(output, `${vehicle}-${recording.trip}.csv`);
      await replaceFile(path, recordingText(storedLog(store, vehicle, recording), signals), PRIVATE);
      remark(`Wrote ${path}`);
    }
  });
}

async function* recordingText({ batches, facts, askFor }: Log, signals: readonly string[]): AsyncGenerator<string> {
  askFor?.(signals);
  yield recordingHeader(signals);
  let rows = 0;
  for await (const batch of batches)
    yield batch.map((sample) => recordingLine(sample, signals, rows++ === 0 ? facts : undefined)).join("");
}

export function deleteDrives(flags: Flags & { vehicle: string }): Promise<void> {
  return withStore(flags, async (store) => {
    if (!(await deleteVehicle(store, flags.vehicle))) throw new InputError(`nothing of ${flags.vehicle} is stored`);
    remark(`Deleted all of ${flags.vehicle}`);
  });
}

// The fleet's commands that do one thing and end. It is loaded on use, as the NATS client is large.

import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../drive/input-error.js";
import { AXES } from "../drive/limits.js";
import { recordingText } from "../drive/native-log.js";
import { roundTo, speedIn, type Units } from "../drive/units.js";
import { deleteVehicle, storedLog, storedRecordings } from "../fleet/archive.js";
import { keptPath } from "../fleet/connection.js";
import { Journal } from "../fleet/gateway/journal.js";
import { issueToken } from "../fleet/gateway/tokens.js";
import { finishedAlerts } from "../fleet/index/alerts.js";
import { IndexDatabase } from "../fleet/index/database.js";
import { Indexer } from "../fleet/index/indexer.js";
import { indexOnce } from "../fleet/index/keeper.js";
import { Standings } from "../fleet/index/standings.js";
import {
  describeMoment,
  describePractice,
  type Placing,
  placingHeader,
  placingLine,
  placingRows,
  type RankingQuestion,
} from "../fleet/placing.js";
import { FleetSettings, storeSettings } from "../fleet/settings.js";
import { periodOf } from "../logbook/overview.js";
import { signalsOf } from "../model/features.js";
import { joiningLink } from "../monitor/invitation.js";
import { refusalOf } from "../node/files/file-error.js";
import { PRIVATE, replaceFile } from "../node/files/replace-file.js";
import { RANKING_NOTE, whenAt } from "../report/wording.js";
import { formatTable } from "../ui/text-table.js";
import { type FleetFlags as Flags, INDEX_FILE, JOURNAL_FILE, withStore } from "./fleet-store.js";
import { type JudgingFlags, settingsFrom } from "./judging-flags.js";
import { modeTable } from "./mode-table.js";
import { describeAlert, print, printInStep, printText, remark } from "./output.js";
import { showQrCode } from "./serving.js";

/** So many of the last in a ranking are given their coaching in words. */
const COACHED = 10;

export function listAlerts(flags: Flags & { json?: boolean }): Promise<void> {
  return withStore(flags, async (store) => {
    const index = await indexOnce(store, ["alerts", "withdrawn", "notes"], flags.vehicle);
    for (const { recording: _, ...alert } of finishedAlerts(index)) {
      const { time, vehicle, driver, excused } = alert;
      const words = [whenAt(time, true), vehicle, driver, describeAlert(alert), excused && "excused"]
        .filter(Boolean)
        .join("  ");
      await printInStep(`${flags.json ? JSON.stringify(alert) : words.replace(/\p{Cc}/gu, " ")}\n`);
    }
  });
}

export async function listRanking(
  flags: Flags & RankingQuestion & Units & { json?: boolean; csv?: boolean },
): Promise<void> {
  const { by, json, csv } = flags;
  const [since] = periodOf(flags);
  await withStore(flags, async (store) => {
    const standings = new Standings(
      await indexOnce(store, ["ratings", "alerts", "withdrawn", "notes"], "*", since),
      flags,
    );
    const placings = standings.order().map((own) => standings.placingOf(own));
    if (csv) await printInStep(placingHeader(by) + placings.map((own) => placingLine(own, flags)).join(""));
    else if (json) for (const own of placings) print(rankingJson(own, by));
    else if (placings.length > 0) printText(rankingText(placings, by, flags));
    if (placings.length === 0) remark("No trip has ended in this period");
  });
}

function rankingJson({ name, driverless: _, km, litres, ...rest }: Placing, by: string): string {
  return JSON.stringify({ [by]: name, km: roundTo(km, 1), litres: litres && roundTo(litres, 2), ...rest });
}

function rankingText(placings: readonly Placing[], by: string, units: Units): string {
  const rows = placingRows(placings, by, units);
  const coached = placings
    .filter(({ practise }) => practise.length > 0)
    .slice(-COACHED)
    .reverse();
  const paragraphs = [
    [formatTable(rows, [...rows[0].keys()].slice(1, -1)), RANKING_NOTE],
    coached.flatMap((own) => [
      `Coach ${own.name} for ${describePractice(own)}.`,
      ...own.moments.map((moment) => `  ${describeMoment(moment, units)}`),
    ]),
    placings.flatMap(({ name, reason }) => (reason ? `${name} is not scored: ${reason}.` : [])),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}

export async function giveToken(flags: Flags & { vehicle: string; gateway?: string }): Promise<void> {
  const { vehicle, gateway } = flags;
  if (gateway !== undefined && !(/^https?:\/\//.test(gateway) && URL.canParse(gateway)))
    throw new InputError("a gateway's address begins with https:// or http://");
  await withStore(flags, async (store) => {
    const token = await issueToken(store, vehicle);
    print(token);
    if (gateway === undefined) return;
    // The address that the gateway prints holds the token of all vehicles.
    const base = gateway.replace(/\/*([?#].*)?$/, "/");
    const link = joiningLink({ gateway: base, token });
    remark(`For a tracker: ${base}?token=${token}`);
    remark(`For the phone app: ${link}`);
    await showQrCode(link);
  });
}

export function showModel(flags: Flags): Promise<void> {
  return withStore(flags, async (store) => {
    const settings = new FleetSettings(store, remark);
    await settings.refresh();
    const { model, units, limits } = settings.of(flags.vehicle).setup;
    const top = limits.topSpeed ? `; top speed ${speedIn(limits.topSpeed, units)}` : "";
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
      const log = storedLog(store, vehicle, recording);
      log.askFor?.(signals);
      await replaceFile(path, recordingText(log, signals), PRIVATE);
      remark(`Wrote ${path}`);
    }
  });
}

export function deleteDrives(flags: Flags & { vehicle: string }): Promise<void> {
  return withStore(flags, async (store) => {
    if (!(await deleteVehicle(store, flags.vehicle))) throw new InputError(`nothing of ${flags.vehicle} is stored`);
    // A server that is running follows by itself.
    const index = keptPath(flags, INDEX_FILE);
    if (existsSync(index)) new Indexer(new IndexDatabase(index)).forget(Number.MAX_SAFE_INTEGER, flags.vehicle);
    const journal = keptPath(flags, JOURNAL_FILE);
    if (existsSync(journal)) new Journal(journal).forgetVehicle(flags.vehicle);
    remark(`Deleted all of ${flags.vehicle}`);
  });
}

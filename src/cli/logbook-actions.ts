import { existsSync } from "node:fs";
import { DroppedFiles } from "../dashboard/dropped-files.js";
import { InputError } from "../drive/input-error.js";
import type { Remark } from "../drive/log.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import { backupNameOf, type LogToAdd } from "../logbook/backup.js";
import type { StoredLogbook } from "../logbook/stored-logbook.js";
import { modelNameOf } from "../monitor/preferences.js";
import { bytesAt } from "../node/files/bytes.js";
import { findLogs, openLog } from "../node/files/open-log.js";
import { replaceFile } from "../node/files/replace-file.js";
import { openLogbook } from "../node/logbook/open-logbook.js";
import { describeTotals, listedRows } from "../report/wording.js";
import type { ExportFormat, TripFilter } from "../trip/logbook.js";
import { formatTable } from "../ui/text-table.js";
import { counted } from "../ui/words.js";
import type { JudgingFlags } from "./judging-flags.js";
import { settingsFrom } from "./judging-flags.js";
import { describeAlert, printInStep, printText, progress, remark } from "./output.js";
import { parseOptionsFrom } from "./reading-flags.js";
import { refuseToReplace } from "./saving.js";
import { serveReplay } from "./serve-replay.js";
import type { ServingFlags } from "./serving.js";
import { prepareDashboard } from "./serving.js";

type FilterFlags = TripFilter & JudgingFlags;

async function upToDate(): Promise<StoredLogbook> {
  const logbook = openLogbook();
  await logbook.pickUp();
  return logbook;
}

const printLines = (objects: readonly object[]) =>
  printInStep(objects.map((own) => `${JSON.stringify(own)}\n`).join(""));

export async function serve(flags: JudgingFlags & ServingFlags): Promise<void> {
  const dashboard = await prepareDashboard(await settingsFrom(flags), flags.model, await parseOptionsFrom(flags));
  await (await dashboard.session.logbook()).pickUp();
  await serveReplay(dashboard, "#logbook", flags);
}

/** A zip may hold many, and an exported trip has its backup beside it. */
async function logsAt(path: string, reading: ParseOptions): Promise<LogToAdd[]> {
  const fileAt = (name: string) => ({ name, bytes: () => bytesAt(name) });
  if (/\.zip$/i.test(path)) return new DroppedFiles([fileAt(path)], reading).logs();
  const backup = existsSync(backupNameOf(path)) ? fileAt(backupNameOf(path)) : undefined;
  return [Object.assign((onRemark: Remark) => openLog(path, { ...reading, onRemark }), { backup })];
}

export async function add(paths: string[], flags: JudgingFlags): Promise<void> {
  const [settings, reading] = [await settingsFrom(flags), await parseOptionsFrom(flags)];
  const logs: LogToAdd[] = [];
  for (const path of await findLogs(paths))
    for (const open of await logsAt(path, reading)) {
      const telling = (keep: Remark) => {
        progress(`Reading ${path}`);
        return open((text) => [keep(text), remark(text)]);
      };
      logs.push(Object.assign(telling, { backup: open.backup }));
    }
  const refuse = (text: string) => {
    if (logs.length === 1) throw new InputError(text);
    remark(text);
  };
  const { added, known, refused } = await openLogbook().add(logs, settings, refuse, flags.driver);
  if (refused === logs.length) throw new InputError("none of these logs could be read");
  for (const { id, file } of added) printText(`${id}  ${file}`);
  remark(
    `Added ${counted(added.length, "trip")}${known.length > 0 ? `; the logbook had ${known.length} already` : ""}`,
  );
}

export async function list(flags: FilterFlags & { json?: boolean }): Promise<void> {
  const { trips, totals } = await openLogbook().overview(flags, Infinity);
  if (flags.json) return printLines(trips);
  if (trips.length === 0) return printText("No trips");
  const units = await settingsFrom(flags);
  const rows = listedRows(trips, units).map((cells, row) => [...cells, trips[row - 1]?.id ?? "Id"]);
  printText(`${formatTable(rows, [2, 3, 4, 5, 6])}\n${describeTotals(totals, units)}`);
}

export async function alerts(id: string, { json }: { json?: boolean }): Promise<void> {
  const { alerts: all } = await (await upToDate()).trip(id);
  if (json) return printLines(all);
  const lines = all.map(
    (alert) => `${describeAlert(alert)}  ${alert.id}${alert.excused ? `  excused ${alert.note}` : ""}`,
  );
  printText(lines.join("\n") || "No alerts");
}

export async function excuse(id: string, { note = "", undo }: { note?: string; undo?: boolean }): Promise<void> {
  await (await upToDate()).excuse(id, undo ? null : note);
  remark(undo ? `${id} counts again` : `Excused ${id}`);
}

export async function assign(id: string, driver: string): Promise<void> {
  await (await upToDate()).setDriver(id, driver);
  remark(`${id} is now ${driver || "nobody"}'s`);
}

export async function makePrivate(id: string): Promise<void> {
  await (await upToDate()).makePrivate(id);
  remark(`${id} has lost its positions`);
}

export async function judge(id: string, flags: JudgingFlags): Promise<void> {
  await (await upToDate()).judgeAnew(id, await settingsFrom(flags));
  remark(`Judged ${id} anew`);
}

export async function exportTrip(id: string, { format }: { format: ExportFormat }): Promise<void> {
  await printInStep(await (await upToDate()).exportTrip(id, format));
}

export async function page(flags: FilterFlags & { output: string }): Promise<void> {
  const { LISTED_TRIPS, logbookPage } = await import("../report/logbook-page.js");
  await refuseToReplace(flags.output, []);
  const logbook = openLogbook();
  const overview = await logbook.overview(flags, LISTED_TRIPS);
  if (overview.trips.length === 0) throw new InputError("the logbook has no such trips");
  const models = await Promise.all(
    overview.trips.map(async ({ id }) => modelNameOf((await logbook.trip(id)).settings)),
  );
  await replaceFile(flags.output, logbookPage(overview, flags, await settingsFrom(flags), [...new Set(models)]));
  remark(`Wrote ${flags.output}`);
}

export async function remove(id: string): Promise<void> {
  await (await upToDate()).delete(id);
  remark(`Deleted ${id}`);
}

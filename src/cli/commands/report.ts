import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { Option } from "commander";
import { prepare } from "../../classify/setup.js";
import { InputError } from "../../drive/input-error.js";
import type { Fuel } from "../../model/fuel.js";
import { modelNameOf } from "../../monitor/preferences.js";
import { keptPreferences } from "../../node/files/preferences.js";
import { replaceFile } from "../../node/files/replace-file.js";
import type { TripSummary } from "../../trip/summary.js";
import { fuelOption, fuelUnitOption, type JudgingFlags, settingsFrom, withJudgingFlags } from "../judging-flags.js";
import { print, progress, remark } from "../output.js";
import { LOGS_HELP, openLogsWith } from "../reading-flags.js";
import { refuseToReplace } from "../saving.js";

interface Flags extends JudgingFlags {
  json?: boolean;
  csv?: boolean;
  output?: string;
  fuel?: Fuel;
  against?: string;
}

const EXAMPLES = `
Examples:
  modewatch report today.csv --model my-car.json
  modewatch report pupils/ --against instructor.json -o lessons.html`;

export function addReport(program: Command): void {
  withJudgingFlags(program.command("report"))
    .description("rate drives for safety, economy and ecology, and say what to change")
    .argument("<logs...>", LOGS_HELP)
    .option("--json", "print one JSON object for each trip")
    .addOption(new Option("--csv", "print one CSV row for each trip").conflicts("json"))
    .option("-o, --output <page.html>", "also write a page that stands alone")
    .addOption(fuelOption("the model's, or petrol"))
    .addOption(fuelUnitOption())
    .option("--against <model>", "show where the drives left this model's modes")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { output, fuel } = flags;
  if (output !== undefined)
    await refuseToReplace(output, [
      ...paths,
      flags.model ?? (await keptPreferences()).modelPath ?? undefined,
      flags.against,
      flags.dbc,
    ]);
  const { reportOn } = await import("../../report/report.js");
  const { reportCsv, reportText } = await import("../../report/report-text.js");
  const settings = await settingsFrom(flags);
  const setup = prepare(settings);
  const against =
    flags.against === undefined ? undefined : (await settingsFrom({ ...flags, model: flags.against })).model;
  const logs = await openLogsWith(paths, flags);
  const reports: TripSummary[] = [];
  const unreadable: string[] = [];
  for (const log of logs) {
    progress(`Reading ${log.id}`);
    try {
      reports.push(...(await reportOn(log, setup, { fuel, against })));
    } catch (error) {
      if (!(error instanceof InputError) || logs.length === 1) throw error;
      remark(error.message);
      unreadable.push(error.message);
    }
  }
  if (reports.length === 0) throw new InputError("none of these logs could be read");
  nameDriversByFolder(reports, paths);
  for (const report of reports) report.reference = flags.against && basename(flags.against);

  if (flags.json) for (const report of reports) print(JSON.stringify({ ...report, profile: undefined }));
  else print(flags.csv ? reportCsv(reports) : reportText(reports, settings));
  if (output === undefined) return;
  const { reportPage } = await import("../../report/report-page.js");
  await replaceFile(output, reportPage(reports, unreadable, settings, modelNameOf(settings)));
  remark(`Wrote ${output}`);
}

/** Each folder that was named is one driver's or, if it was the only one, each folder in it. A log may name its own. */
function nameDriversByFolder(reports: TripSummary[], paths: readonly string[]): void {
  const named = paths.map((path) => resolve(path));
  const folderOf = ({ file }: TripSummary) => {
    const root = named.find((path) => resolve(file).startsWith(path + sep));
    if (root === undefined) return dirname(resolve(file));
    const [first, ...deeper] = relative(root, file).split(sep);
    return named.length === 1 && deeper.length > 0 ? join(root, first) : root;
  };
  const folders = [...new Set(reports.map(folderOf))];
  const areDistinct = new Set(folders.map((folder) => basename(folder))).size === folders.length;
  if (folders.length < 2) return;
  for (const report of reports)
    report.driver ??= areDistinct ? basename(folderOf(report)) : relative(".", folderOf(report));
}

import { statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { Option } from "commander";
import { InputError } from "../../drive/input-error.js";
import { modelNameOf } from "../../monitor/preferences.js";
import { STANDARD_INPUT } from "../../node/files/bytes.js";
import { findLogs } from "../../node/files/open-log.js";
import { keptPreferences } from "../../node/files/preferences.js";
import { replaceFile } from "../../node/files/replace-file.js";
import { total } from "../../report/habits.js";
import type { TripSummary } from "../../trip/summary.js";
import { fuelOption, fuelUnitOption, withJudgingFlags } from "../judging-flags.js";
import { print, printText, progress, remark } from "../output.js";
import { LOGS_HELP } from "../reading-flags.js";
import type { FileReport, FileToReport, ReportingFlags } from "../report-file.js";
import { refuseToReplace } from "../saving.js";

interface Flags extends ReportingFlags {
  json?: boolean;
  csv?: boolean;
  output?: string;
}

/** Another thread must start and warm up, which fewer bytes of logs than this do not repay. */
const WORTH_SHARING = 30e6;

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
  const { output } = flags;
  if (output !== undefined) {
    const { modelPath, roadsPath } = await keptPreferences();
    await refuseToReplace(output, [...paths, flags.model, flags.roads, flags.against, flags.dbc, modelPath, roadsPath]);
  }
  const { reportCsv, reportText } = await import("../../report/report-text.js");
  const { settings } = await (await import("../report-file.js")).loadFor(flags);
  const files = await reportFiles(await findLogs(paths), flags);
  const reports = files.flatMap(({ trips }) => trips);
  const unreadable = files.flatMap(({ refusal }) => refusal ?? []);
  for (const { remarks, refusal } of files) {
    for (const text of remarks) remark(text);
    if (refusal && files.length === 1) throw new InputError(refusal);
    if (refusal) remark(refusal);
  }
  if (reports.length === 0) throw new InputError("none of these logs could be read");
  nameDriversByFolder(reports, paths);
  for (const report of reports) report.reference = flags.against && basename(flags.against);

  if (flags.json) for (const report of reports) print(JSON.stringify({ ...report, profile: undefined }));
  else printText(flags.csv ? reportCsv(reports) : reportText(reports, settings));
  if (output === undefined) return;
  const { reportPage } = await import("../../report/report-page.js");
  await replaceFile(output, reportPage(reports, unreadable, settings, modelNameOf(settings)));
  remark(`Wrote ${output}`);
}

async function reportFiles(paths: readonly string[], flags: Flags): Promise<FileReport[]> {
  const { reportFile } = await import("../report-file.js");
  const files = paths.map((path) => ({ path, flags }));
  const here = (file: FileToReport) => {
    progress(`Reading ${file.path}`);
    return reportFile(file);
  };
  // What comes through a pipe can be read only once, and only here.
  const named = [...paths, flags.model, flags.against, flags.dbc, flags.roads];
  const hasPipe = named.some(
    (path) => path === STANDARD_INPUT || (path && statSync(path, { throwIfNoEntry: false })?.isFIFO()),
  );
  if (!hasPipe && total(paths.map((path) => statSync(path).size)) >= WORTH_SHARING)
    return (await import("../threads/sharing.js")).shareOut("reportFile", files, here);
  const reports: FileReport[] = [];
  for (const file of files) reports.push(await here(file));
  return reports;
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

import { prepare } from "../classify/setup.js";
import { InputError } from "../drive/input-error.js";
import type { Fuel } from "../model/fuel.js";
import { openLog } from "../node/files/open-log.js";
import { reportOn } from "../report/report.js";
import type { TripSummary } from "../trip/summary.js";
import { type JudgingFlags, settingsFrom } from "./judging-flags.js";
import { parseOptionsFrom } from "./reading-flags.js";

export interface ReportingFlags extends JudgingFlags {
  fuel?: Fuel;
  against?: string;
}

export interface FileToReport {
  path: string;
  flags: ReportingFlags;
}

export interface FileReport {
  trips: TripSummary[];
  remarks: string[];
  /** Why it cannot be read. */
  refusal?: string;
}

async function load(flags: ReportingFlags) {
  const settings = await settingsFrom(flags);
  const against =
    flags.against === undefined ? undefined : (await settingsFrom({ ...flags, model: flags.against })).model;
  return { settings, setup: prepare(settings), against, reading: await parseOptionsFrom(flags) };
}
let loaded: ReturnType<typeof load> | undefined;

/** A run has one set of flags, so each thread loads their files once. */
export function loadFor(flags: ReportingFlags): ReturnType<typeof load> {
  loaded ??= load(flags);
  return loaded;
}

export async function reportFile({ path, flags }: FileToReport): Promise<FileReport> {
  const { setup, against, reading } = await loadFor(flags);
  const remarks: string[] = [];
  try {
    const log = openLog(path, { ...reading, onRemark: (text) => remarks.push(text) });
    return { trips: await reportOn(log, setup, { fuel: flags.fuel, against }), remarks };
  } catch (error) {
    if (error instanceof InputError) return { trips: [], remarks, refusal: error.message };
    throw error;
  }
}

// What a logbook knows of a trip beyond its readings, as a file that lies beside their log.

import * as z from "zod/mini";
import { InputError } from "../drive/input-error.js";
import { SPEED_UNITS } from "../drive/units.js";
import { type NamedBytes, upTo, wholeOf } from "../ingest/bytes.js";
import { checkModel } from "../model/schema.js";
import type { MonitorSettings } from "../monitor/events.js";
import type { OpenLog } from "../monitor/monitor.js";
import { HABITS, SCORE_NAMES } from "../trip/summary.js";
import type { Stored } from "./records.js";
import type { Details, Entry } from "./store.js";

export const BACKUP_FILE = /\.trip$/i;
const LARGEST_MB = 20;
const VERSION = 1;

export interface Backup extends Pick<Entry, "startedAt" | "driver" | "isPrivate"> {
  details: Omit<Details, "settings">;
  settings: MonitorSettings;
}

/** A log, with the backup that was found beside it. */
export type LogToAdd = OpenLog & { backup?: NamedBytes };

export const backupNameOf = (log: string) => `${log.replace(/\.csv$/i, "")}.trip`;

export function formatBackup({ entry, details }: Stored, settings: MonitorSettings): string {
  const { startedAt, driver, isPrivate } = entry;
  return JSON.stringify({
    version: VERSION,
    startedAt,
    driver,
    isPrivate,
    settings,
    details: { ...details, settings: undefined },
  });
}

const [number, text] = [z.number(), z.string()];
const [someNumber, someText] = [z.optional(z.nullable(number)), z.optional(text)];
const byScore = (value: z.ZodMiniType) => z.record(z.enum(SCORE_NAMES), value);
const habit = z.enum(Object.keys(HABITS));
const used = { litres: someNumber, kWh: someNumber };
const when = { kind: text, level: z.enum(["caution", "unsafe"]), raisedAt: number, clearedAt: z.nullable(number) };
const summary = z.looseObject({
  ...{ file: text, started: someText, vehicle: someText, from: number, km: number, seconds: number, ...used },
  ...{ co2Kg: number, topSpeed: number, idleSeconds: number, highPowerSeconds: number },
  scores: byScore(z.nullable(number)),
  losses: byScore(z.partialRecord(habit, number)),
  alerts: z.object({ unsafe: number, caution: number }),
  watched: z.looseObject({ bends: number, time: number }),
  modes: z.array(z.looseObject({ name: text, seconds: number, ...used })),
  coaching: z.array(z.looseObject({ habit, advice: text, moments: z.array(number), points: byScore(number) })),
  profile: z.looseObject({ speeds: z.array(z.array(someNumber)), alerts: z.array(z.array(z.unknown())) }),
});
/** It checks what the views reckon with, and lets the rest through. */
const schema = z.object({
  version: z.literal(VERSION),
  startedAt: number,
  driver: someText,
  isPrivate: z.boolean(),
  settings: z.looseObject({
    limits: z.object({ cornering: number, braking: number, accelerating: number, topSpeed: z.optional(number) }),
    units: z.enum(Object.keys(SPEED_UNITS)),
    ...{ modesOnly: z.boolean(), modelPath: someText, modelName: someText, roadsPath: someText },
    roads: z.optional(z.never()),
  }),
  details: z.looseObject({
    ...{ id: text, offset: number, channels: number, judged: summary, excusedSummary: z.optional(summary) },
    alerts: z.array(
      z.looseObject({ ...when, advice: text, speed: number, latitude: someNumber, longitude: someNumber }),
    ),
    excuses: z.array(z.object({ ...when, note: text })),
    remarks: z.array(text),
  }),
});

export async function readBackup({ name, bytes }: NamedBytes): Promise<Backup> {
  const json = await (await wholeOf(upTo(LARGEST_MB, name, bytes()))).text();
  let backup: Backup;
  try {
    backup = schema.parse(JSON.parse(json)) as unknown as Backup;
  } catch {
    throw new InputError(`${name}: it is damaged, or from a newer modewatch. Add its log without it`);
  }
  return { ...backup, settings: { ...backup.settings, model: checkModel(backup.settings.model, name) } };
}

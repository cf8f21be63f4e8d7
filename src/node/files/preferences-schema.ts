import * as z from "zod";
import { LIMIT_PRESETS } from "../../drive/limits.js";
import { FUEL_UNITS, SPEED_UNITS } from "../../drive/units.js";
import type { Preferences } from "../../monitor/preferences.js";

const keyOf = <Table extends object>(table: Table) => z.enum(Object.keys(table) as (keyof Table & string)[]);

export const correctionSchema = z.object({
  latitude: z.number().min(-90).max(90),
  longitude: z.number().min(-180).max(180),
  limit: z.number().min(0).max(500),
});

export const preferencesSchema = z
  .object({
    modelPath: z.string().nullable(),
    roadsPath: z.string().nullable(),
    corrections: z.array(correctionSchema),
    limits: keyOf(LIMIT_PRESETS),
    topSpeed: z.number().min(1).max(900).nullable(),
    units: keyOf(SPEED_UNITS),
    fuelUnit: keyOf(FUEL_UNITS).nullable(),
    driver: z.string().trim().max(200).nullable(),
  })
  .partial() satisfies z.ZodType<Preferences>;

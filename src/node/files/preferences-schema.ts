import * as z from "zod";
import { LIMIT_PRESETS } from "../../drive/limits.js";
import { FUEL_UNITS, SPEED_UNITS } from "../../drive/units.js";
import type { Preferences } from "../../monitor/preferences.js";

const keyOf = <Table extends object>(table: Table) => z.enum(Object.keys(table) as (keyof Table & string)[]);

export const preferencesSchema = z
  .object({
    modelPath: z.string().nullable(),
    limits: keyOf(LIMIT_PRESETS),
    topSpeed: z.number().min(1).max(900).nullable(),
    units: keyOf(SPEED_UNITS),
    fuelUnit: keyOf(FUEL_UNITS).nullable(),
    driver: z.string().trim().max(200).nullable(),
  })
  .partial() satisfies z.ZodType<Preferences>;

import * as z from "zod";
import type { Command } from "../../dashboard/client.js";
import { FILE_USES, MOST_SEEN_METRES } from "../../dashboard/client.js";
import { CHANNEL_NAMES } from "../../drive/channels.js";
import { VERDICTS } from "../../drive/limits.js";
import { MOST_MODES } from "../../model/model.js";
import type { Logbook } from "../../trip/logbook.js";
import { EXPORT_FORMATS } from "../../trip/logbook.js";
import { correctionSchema, preferencesSchema } from "../files/preferences-schema.js";
import { MOST_UPLOADS } from "./uploads.js";

const filter = z.partialRecord(z.enum(["driver", "vehicle", "since", "until"]), z.string());

export const commandSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("control"),
    position: z.number().optional(),
    playing: z.boolean().optional(),
    speed: z.number().min(0.1).max(10_000).optional(),
  }),
  z.object({ type: z.literal("yaw"), rate: z.number().min(-360).max(360).nullable() }),
  z.object({
    type: z.literal("edit"),
    modes: z
      .array(
        z.object({
          name: z.string().trim().max(200),
          verdict: z.enum(VERDICTS),
          advice: z.string().trim().max(200).optional(),
        }),
      )
      .max(MOST_MODES),
  }),
  // A page may go back to the built-in model or to no roads, but names no file.
  z.object({
    type: z.literal("choose"),
    preferences: preferencesSchema
      .omit({ corrections: true })
      .extend({ modelPath: z.null().optional(), roadsPath: z.null().optional() }),
  }),
  correctionSchema
    .omit({ limit: true })
    .extend({ type: z.literal("look"), metres: z.number().min(0).max(MOST_SEEN_METRES) }),
  correctionSchema.extend({ type: z.literal("correct") }),
  z.object({ type: z.literal("learn-trips"), filter }),
  z.object({ type: z.literal("judge-anew"), trip: z.string() }),
  z.object({
    type: z.enum(FILE_USES),
    files: z.array(z.uuid()).min(1).max(MOST_UPLOADS),
    mappings: z
      .array(z.object({ channel: z.enum(CHANNEL_NAMES), source: z.string(), unit: z.string().optional() }))
      .optional(),
  }),
]) satisfies z.ZodType<Command<string>>;

export const LOGBOOK_ARGUMENTS: { [Method in keyof Logbook]: z.ZodType<Parameters<Logbook[Method]>> } = {
  overview: z.tuple([filter, z.int().min(0)]),
  places: z.tuple([filter]),
  trip: z.tuple([z.string()]),
  traces: z.tuple([z.string()]),
  excuse: z.tuple([z.string(), z.string().nullable()]),
  setDriver: z.tuple([z.string(), z.string()]),
  makePrivate: z.tuple([z.string()]),
  exportTrip: z.tuple([z.string(), z.enum(EXPORT_FORMATS)]),
  delete: z.tuple([z.string()]),
};

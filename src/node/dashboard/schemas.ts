import * as z from "zod";
import type { Command } from "../../dashboard/client.js";
import { VERDICTS } from "../../drive/limits.js";
import { MOST_MODES } from "../../model/model.js";
import { MOST_UPLOADS } from "./uploads.js";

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
  z.object({ type: z.enum(["learn", "replay"]), files: z.array(z.uuid()).min(1).max(MOST_UPLOADS) }),
]) satisfies z.ZodType<Command<string>>;

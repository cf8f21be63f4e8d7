import type { Command } from "commander";
import type { Channel } from "../../drive/channels.js";
import { type Inspection, inspect } from "../../ingest/inspect.js";
import { unitsOf } from "../../ingest/lexicon/units.js";
import { formatTable } from "../../ui/text-table.js";
import { clockTime } from "../../ui/words.js";
import { print } from "../output.js";
import { LOG_HELP, openLogWith, type ReadingFlags, withReadingFlags } from "../reading-flags.js";

export function addInspect(program: Command): void {
  withReadingFlags(program.command("inspect"))
    .description("show a log's format, and which of its columns became which channel")
    .argument("<log>", LOG_HELP)
    .option("--json", "print it as one JSON object")
    .addHelpText("after", "\nExample:\n  modewatch inspect trackLog.csv --map 'speed=Speed (GPS):mph'")
    .action(async (path: string, flags: ReadingFlags & { json?: boolean }) => {
      const inspection = await inspect(await openLogWith(path, flags));
      print(flags.json ? JSON.stringify(inspection) : describe(inspection));
    });
}

function describe({ format, duration, clock, started, driver, channels, gaps }: Inspection): string {
  const longest = gaps.longest.map(({ at, seconds }) => `${seconds.toFixed(1)} s at ${clockTime(at)}`).join(", ");
  const facts = [
    ["Format", format],
    ["Duration", `${clockTime(duration, 1)}, by ${clock}`],
    ["Started", started],
    ["Driver", driver],
    [
      "Gaps",
      gaps.count === 0 ? "none" : `${gaps.count} in the speed, ${Math.round(gaps.seconds)} s in all; ${longest}`,
    ],
  ].filter((row): row is string[] => row[1] !== undefined);
  const rows = Object.entries(channels).map(([channel, { source, min, max, rate, freshRate, why }]) => [
    channel,
    source,
    `${min} to ${max} ${unitsOf(channel as Channel)[0]}`,
    rate === undefined ? "-" : `${rate} Hz${freshRate && freshRate < 0.6 * rate ? `, ${freshRate} fresh` : ""}`,
    why,
  ]);
  return `${formatTable(facts, [])}\n\n${formatTable([["Channel", "Source", "Range", "Rate", "Chosen as"], ...rows], [])}`;
}

import type { Command } from "commander";
import type { ReadingFlags } from "../reading-flags.js";
import { withReadingFlags } from "../reading-flags.js";

const EXAMPLES = `
Examples:
  modewatch roads liechtenstein-latest.osm.pbf my-drives/ -o home.roads
  modewatch monitor nmea:/dev/ttyACM0 --roads home.roads`;

export function addRoads(program: Command): void {
  withReadingFlags(program.command("roads"))
    .description("make known roads, for warnings ahead of bends and for speed limits")
    .argument(
      "<sources...>",
      "OpenStreetMap extracts (.osm.pbf, .osm or .osm.gz), and logs with positions or folders of them",
    )
    .requiredOption("-o, --output <file>", "where to write the roads")
    .addHelpText("after", EXAMPLES)
    .action(async (paths: string[], flags: ReadingFlags & { output: string }) =>
      (await import("../make-roads.js")).makeRoads(paths, flags),
    );
}

import type { Command } from "commander";
import { bytesAt, nameOf, STANDARD_INPUT, wholeOf } from "../../ingest/bytes.js";
import { readLog } from "../../ingest/open-log.js";
import { type JudgingFlags, setupFrom, withJudgingFlags } from "../judging.js";
import { remark } from "../output.js";
import { serveReplay } from "../playing.js";
import { LOG_HELP, parseOptionsFrom } from "../reading.js";
import { prepareDashboard, type ServingFlags, withServingFlags } from "../serving.js";
import { numberIn } from "../values.js";

const LARGEST_PIPED_MB = 400;

export function addReplay(program: Command): void {
  withServingFlags(withJudgingFlags(program.command("replay")))
    .description("play a log into the dashboard, until Ctrl-C")
    .argument("[log]", `${LOG_HELP}; without one, drop logs onto the page`)
    .option("--speed <factor>", "how many times as fast as it was driven", numberIn(0.1, 10_000), 1)
    .addHelpText("after", "\nIt starts when the page is opened.\n\nExample:\n  modewatch replay drive.csv --speed 4")
    .action(async (path: string | undefined, flags: JudgingFlags & ServingFlags & { speed: number }) => {
      const reading = await parseOptionsFrom(flags);
      const dashboard = await prepareDashboard(flags, await setupFrom(flags), reading);
      if (path !== undefined) {
        // A change of model has the log read again, and a pipe cannot be.
        const piped = path === STANDARD_INPUT ? [await wholeOf(path, LARGEST_PIPED_MB)] : undefined;
        const open = (onRemark?: (text: string) => void) =>
          readLog(nameOf(path), () => piped ?? bytesAt(path), { ...reading, onRemark });
        await dashboard.session.replay(open, { speed: flags.speed }, remark);
      }
      await serveReplay(dashboard, path === undefined ? "#modes" : "#trip", flags);
    });
}

import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import type { Remark } from "../../drive/log.js";
import { upTo } from "../../ingest/bytes.js";
import { readLog } from "../../ingest/read-log.js";
import { bytesAt, nameOf, STANDARD_INPUT } from "../../node/files/bytes.js";
import { openLog } from "../../node/files/open-log.js";
import { type JudgingFlags, settingsFrom, withJudgingFlags } from "../judging-flags.js";
import { remark } from "../output.js";
import { LOG_HELP, parseOptionsFrom } from "../reading-flags.js";
import { serveReplay } from "../serve-replay.js";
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
      const dashboard = await prepareDashboard(await settingsFrom(flags), flags.model, reading);
      if (path !== undefined) {
        // A change of model has the log read again, and a pipe cannot be.
        const piped =
          path === STANDARD_INPUT ? [await buffer(upTo(LARGEST_PIPED_MB, nameOf(path), bytesAt(path)))] : undefined;
        const open = (onRemark: Remark) =>
          piped
            ? readLog(nameOf(path), () => piped, { ...reading, onRemark })
            : openLog(path, { ...reading, onRemark });
        await dashboard.session.replay(open, remark);
        dashboard.session.control({ speed: flags.speed });
      }
      await serveReplay(dashboard, path === undefined ? "#modes" : "#trip", flags);
    });
}

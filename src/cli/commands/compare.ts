import type { Command } from "commander";
import type { SpeedUnit } from "../../drive/units.js";
import type { Feature } from "../../model/features.js";
import { replaceFile } from "../../node/files/replace-file.js";
import { formatTable } from "../../ui/text-table.js";
import { unitsOption } from "../judging-flags.js";
import { featuresOption, modeCountOption, showProgress } from "../learning-flags.js";
import { print, remark } from "../output.js";
import { LOGS_HELP, openUsableLogs, type ReadingFlags, withReadingFlags } from "../reading-flags.js";
import { refuseToReplace } from "../saving.js";
import { parseSeed } from "../values.js";

interface Flags extends ReadingFlags {
  output?: string;
  features?: Feature[];
  k?: number;
  units: SpeedUnit;
  seed: number;
  json?: boolean;
}

export function addCompare(program: Command): void {
  withReadingFlags(program.command("compare"))
    .description("run every clustering method on these drives, side by side")
    .argument("<logs...>", LOGS_HELP)
    .option("-o, --output <page.html>", "also write a page of plots")
    .addOption(featuresOption())
    .addOption(modeCountOption())
    .addOption(unitsOption())
    .option("--seed <number>", "the same seed gives the same result", parseSeed, 1)
    .option("--json", "print one JSON object for each method")
    .addHelpText("after", "\nExample:\n  modewatch compare my-drives/ --features speed,throttle -o methods.html")
    .action(async (paths: string[], flags: Flags) => {
      const { output, features, k, units, seed, json } = flags;
      if (output !== undefined) await refuseToReplace(output, [...paths, flags.dbc]);
      const { compareMethods } = await import("../../learn/compare.js");
      const { COMPARISON_HEADER, comparisonPage, comparisonRow, recommendation } = await import(
        "../../report/comparison-page.js"
      );
      const comparison = await compareMethods(await openUsableLogs(paths, flags), {
        features,
        k,
        seed,
        onProgress: showProgress,
      });
      const { trials, recommended } = comparison;
      if (json) {
        for (const trial of trials)
          print(JSON.stringify({ ...trial, labels: undefined, recommended: trial === recommended }));
      } else {
        print(
          `${formatTable([COMPARISON_HEADER, ...trials.map(comparisonRow)], [1, 2, 3, 4, 5])}\n\n${recommendation(comparison)}`,
        );
      }
      if (output === undefined) return;
      await replaceFile(output, comparisonPage(comparison, units));
      remark(`Wrote ${output}`);
    });
}

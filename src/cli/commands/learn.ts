import { type Command, Option } from "commander";
import { InputError } from "../../drive/input-error.js";
import type { SpeedUnit } from "../../drive/units.js";
import { DEFAULT_FEATURES, FEATURES, type Feature } from "../../model/features.js";
import { MOST_MODES } from "../../model/model.js";
import { unitsOption } from "../judging.js";
import { openTrips, refuseToReplaceLog, showProgress } from "../learning.js";
import { modeTable } from "../mode-table.js";
import { print, remark } from "../output.js";
import { listOf, numberIn, parseSeed, wholeNumberIn } from "../values.js";

interface Flags {
  output?: string;
  update?: string;
  halfLife?: number;
  k?: number;
  features?: Feature[];
  seed: number;
  units: SpeedUnit;
}

const EXAMPLES = `
Examples:
  modewatch learn my-drives/ -o my-car.json
  modewatch learn this-week/ --update my-car.json`;

export function addLearn(program: Command): void {
  program
    .command("learn")
    .description("learn driving modes from logs, and write a model")
    .argument("<logs...>", "logs, folders of logs, or - for standard input")
    .option("-o, --output <file>", "where to write the model")
    .addOption(new Option("--algorithm <name>", "how to cluster").choices(["kmeans"]).default("kmeans"))
    .option("-k <number>", "how many modes to make (default: chosen from the drives)", wholeNumberIn(1, MOST_MODES))
    .option(
      "--features <list>",
      `what to cluster, of ${FEATURES.join(", ")} (default: ${DEFAULT_FEATURES})`,
      listOf(FEATURES),
    )
    .option("--seed <number>", "the same seed gives the same model", parseSeed, 1)
    .addOption(
      new Option("--update <model>", "teach this model the drives, in place unless -o is given").conflicts([
        "k",
        "features",
        "algorithm",
      ]),
    )
    .option(
      "--half-life <hours>",
      "with --update: the driving after which old evidence counts half (default: 20)",
      numberIn(0.01, 1e6),
    )
    .addOption(unitsOption())
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { k, features, seed, update, halfLife, units, output = update } = flags;
  if (output === undefined) throw new InputError("say where to write the model, with -o MODEL or --update MODEL");
  if (halfLife !== undefined && update === undefined) throw new InputError("--half-life goes with --update");
  await refuseToReplaceLog(output);
  const { learn, updateModel, loadModel, saveModel } = await import("../learner.js");
  const before = update === undefined ? undefined : await loadModel(update);
  const trips = await openTrips(paths);
  const model = before
    ? await updateModel(before, trips, { halfLife, onProgress: showProgress })
    : await learn(trips, { k, features, seed, onProgress: showProgress });
  await saveModel(output, model);
  print(modeTable(model, units));
  remark(`Wrote ${output}`);
}

import { type Command, Option } from "commander";
import { InputError } from "../../drive/input-error.js";
import type { SpeedUnit } from "../../drive/units.js";
import type { Feature } from "../../model/features.js";
import type { Fuel } from "../../model/fuel.js";
import type { Model } from "../../model/model.js";
import { MOST_MODES } from "../../model/model.js";
import { fuelOption, unitsOption } from "../judging-flags.js";
import { featuresOption, showProgress } from "../learning-flags.js";
import { ALL_PARAMETERS, type MethodFlags, methodFrom, withMethodFlags } from "../method-flags.js";
import { modeTable } from "../mode-table.js";
import { print, remark } from "../output.js";
import { LOGS_HELP, openUsableLogs, type ReadingFlags, withReadingFlags } from "../reading-flags.js";
import { refuseToReplace } from "../saving.js";
import { numberIn, wholeNumberIn } from "../values.js";

interface Flags extends MethodFlags, ReadingFlags {
  output?: string;
  update?: string;
  features?: Feature[];
  fuel?: Fuel;
  units: SpeedUnit;
}

const EXAMPLES = `
Examples:
  modewatch learn my-drives/ -o my-car.json
  modewatch learn this-week/ --update my-car.json`;

export function addLearn(program: Command): void {
  const command = program
    .command("learn")
    .description("learn driving modes from logs, and write a model")
    .argument("<logs...>", LOGS_HELP)
    .option("-o, --output <file>", "where to write the model")
    .addOption(
      new Option("--update <model>", "teach this model the drives, in place unless -o is given").conflicts([
        ...ALL_PARAMETERS,
        "features",
        "algorithm",
        "fuel",
      ]),
    )
    .option(
      "--half-life <hours>",
      "with --update: the driving after which old evidence counts half (default: 20)",
      numberIn(0.01, 1e6),
    )
    .addOption(featuresOption())
    .addOption(fuelOption("petrol"))
    .addOption(unitsOption())
    .option("-k <number>", "how many modes to make (default: chosen from the drives)", wholeNumberIn(1, MOST_MODES));
  withMethodFlags(withReadingFlags(command)).addHelpText("after", EXAMPLES).action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { features, update, halfLife, units, output = update } = flags;
  if (output === undefined) throw new InputError("say where to write the model, with -o MODEL or --update MODEL");
  if (halfLife !== undefined && update === undefined) throw new InputError("--half-life goes with --update");
  await refuseToReplace(output, [...paths, flags.dbc]);
  const { learn } = await import("../../learn/learn.js");
  const { updateModel } = await import("../../learn/update.js");
  const { changeModel, loadModel, saveModel } = await import("../../node/files/model-file.js");
  const logs = await openUsableLogs(paths, flags);
  let model: Model;
  if (update === undefined) {
    model = await learn(logs, { ...methodFrom(flags), features, fuel: flags.fuel, onProgress: showProgress });
    await saveModel(output, model);
  } else {
    model = await changeModel(output, async () =>
      updateModel(await loadModel(update), logs, { halfLife, onProgress: showProgress }),
    );
  }
  print(modeTable(model, units));
  remark(`Wrote ${output}`);
}

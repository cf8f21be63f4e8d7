import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { InputError } from "../../drive/input-error.js";
import type { Verdict } from "../../drive/limits.js";
import type { SpeedUnit } from "../../drive/units.js";
import type { Feature } from "../../model/features.js";
import type { Fuel } from "../../model/fuel.js";
import type { Model } from "../../model/model.js";
import { isMarked } from "../../model/model.js";
import { fuelOption, unitsOption } from "../judging-flags.js";
import { featuresOption, modeCountOption, showProgress } from "../learning-flags.js";
import { ALL_PARAMETERS, type MethodFlags, methodFrom, withMethodFlags } from "../method-flags.js";
import { modeTable } from "../mode-table.js";
import { print, remark } from "../output.js";
import { LOGS_HELP, openUsableLogs, type ReadingFlags, withReadingFlags } from "../reading-flags.js";
import { refuseToReplace } from "../saving.js";
import { numberIn } from "../values.js";

interface Flags extends MethodFlags, ReadingFlags {
  output?: string;
  update?: string;
  features?: Feature[];
  fuel?: Fuel;
  unsafe?: string[];
  caution?: string[];
  prior: boolean;
  units: SpeedUnit;
}

const EXAMPLES = `
Examples:
  modewatch learn my-drives/ -o my-car.json
  modewatch learn my-drives/ --unsafe tailgating.csv -o my-car.json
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
        "prior",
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
    .addOption(modeCountOption())
    .addOption(exampleOption("unsafe"))
    .addOption(exampleOption("caution"))
    .option("--no-prior", "inherit no modes of hazards from the built-in model");
  withMethodFlags(withReadingFlags(command)).addHelpText("after", EXAMPLES).action(run);
}

function exampleOption(verdict: Verdict): Option {
  const help = `a log or folder whose own modes get the verdict ${verdict}; may be repeated`;
  return new Option(`--${verdict} <log>`, help).argParser((path, before: string[] = []) => [...before, path]);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { features, prior, unsafe = [], caution = [], update, halfLife, units, output = update } = flags;
  if (output === undefined) throw new InputError("say where to write the model, with -o MODEL or --update MODEL");
  if (halfLife !== undefined && update === undefined) throw new InputError("--half-life goes with --update");
  await refuseToReplace(output, [...paths, ...unsafe, ...caution, flags.dbc], "model");
  const { learn } = await import("../../learn/learn.js");
  const { updateModel } = await import("../../learn/update.js");
  const { changeModel, loadModel, saveModel } = await import("../../node/files/model-file.js");
  const open = (own: string[]) => (own.length > 0 ? openUsableLogs(own, flags) : []);
  const examples = { unsafe: await open(unsafe), caution: await open(caution) };
  // An example may lie in a folder of the other drives.
  const taught = new Set([...examples.unsafe, ...examples.caution].map(({ id }) => resolve(id)));
  const logs = (await open(paths)).filter(({ id }) => !taught.has(resolve(id)));
  let model: Model;
  if (update === undefined) {
    model = await learn(logs, {
      ...methodFrom(flags),
      features,
      examples,
      prior,
      fuel: flags.fuel,
      onProgress: showProgress,
    });
    await saveModel(output, model);
  } else {
    model = await changeModel(output, async () =>
      updateModel(await loadModel(update), logs, { halfLife, examples, onProgress: showProgress }),
    );
  }
  print(modeTable(model, units));
  if (taught.size > 0 && !model.modes.some(isMarked))
    remark("No mode is marked, as none that was safe is peculiar to the examples");
  remark(`Wrote ${output}`);
}

import type { Command } from "commander";
import { unitsOption, withLimitFlags } from "../judging-flags.js";
import { withNatsFlags } from "../nats-flags.js";
import { withServingFlags } from "../serving.js";
import { wholeNumberIn } from "../values.js";

const EXAMPLE = `
Example:
  nats-server -js -a 127.0.0.1 -sd fleet-data
  modewatch fleet worker --nats nats://127.0.0.1:4222
  modewatch monitor elm327:/dev/rfcomm0 --nats nats://127.0.0.1:4222 --vehicle van-7`;

const actions = () => import("../fleet-actions.js");

export function addFleet(program: Command): void {
  const fleet = program
    .command("fleet")
    .description("watch many vehicles, on NATS JetStream")
    .addHelpText("after", EXAMPLE);
  const add = (name: string, description: string) =>
    withNatsFlags(fleet.command(name).description(description), "the broker, or several with commas between", true);

  add("worker", "classify a share of the vehicles, until Ctrl-C")
    .option("--keep-days <days>", "how long the fleet keeps drives and alerts (at first: 30)", wholeNumberIn(1, 3650))
    .option("--replicas <number>", "how many brokers hold each (at first: 3 in a cluster, or 1)", wholeNumberIn(1, 5))
    .action(async (flags) => (await actions()).work(flags));
  withServingFlags(add("serve", "show who is unsafe or silent, the alerts and a ranking, until Ctrl-C"))
    .addOption(unitsOption())
    .action(async (flags) => (await actions()).serve(flags));
  add("alerts", "list the stored alerts")
    .option("--vehicle <id>", "only this vehicle's")
    .option("--json", "print one JSON object for each alert")
    .action(async (flags) => (await actions()).listAlerts(flags));
  add("ranking", "rank the vehicles by their latest trips, with their fuel")
    .addOption(unitsOption())
    .option("--json", "print one JSON object for each vehicle")
    .action(async (flags) => (await actions()).listRanking(flags));
  withLimitFlags(add("model", "show or replace the model and limits of the fleet, or of one vehicle"))
    .argument("[model]", "a model made by learn (default: the built-in one)")
    .option("--vehicle <id>", "only for this vehicle")
    .option("--remove", "go back to the fleet's model, or to the built-in one")
    .action(async (model, flags, command: Command) => {
      const { showModel, replaceModel } = await actions();
      const isChange = ["limits", "topSpeed", "units", "remove"].some(
        (flag) => command.getOptionValueSource(flag) === "cli",
      );
      await (model || isChange ? replaceModel({ ...flags, model }) : showModel(flags));
    });
  add("export", "write a vehicle's drives as native logs")
    .requiredOption("--vehicle <id>", "whose drives")
    .requiredOption("-o, --output <folder>", "where to write them")
    .action(async (flags) => (await actions()).exportDrives(flags));
  add("delete", "delete a vehicle's drives, alerts and scores for good")
    .requiredOption("--vehicle <id>", "whose drives")
    .action(async (flags) => (await actions()).deleteDrives(flags));
}

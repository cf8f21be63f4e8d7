import { type Command, Option } from "commander";
import { unitsOption, withLimitFlags } from "../judging-flags.js";
import { withNatsFlags } from "../nats-flags.js";
import { withServingFlags } from "../serving.js";
import { numberIn, wholeNumberIn } from "../values.js";

const EXAMPLE = `
Examples:
  modewatch fleet demo
  nats-server -js -a 127.0.0.1 -sd fleet-data
  modewatch fleet worker --nats nats://127.0.0.1:4222
  modewatch monitor elm327:/dev/rfcomm0 --nats nats://127.0.0.1:4222 --vehicle van-7`;

const services = () => import("../fleet-services.js");
const actions = () => import("../fleet-actions.js");

export function addFleet(program: Command): void {
  const fleet = program
    .command("fleet")
    .description("watch many vehicles, on NATS JetStream")
    .addHelpText("after", EXAMPLE);
  const add = (name: string, description: string) =>
    withNatsFlags(fleet.command(name).description(description), "the broker, or several with commas between", true);

  withServingFlags(fleet.command("demo").description("start a broker, a worker, the page and some simulated vans"))
    .addOption(unitsOption())
    .action(async (flags) => (await services()).demo(flags));
  add("worker", "classify a share of the vehicles, until Ctrl-C")
    .option("--keep-days <days>", "how long the fleet keeps drives and alerts (at first: 30)", wholeNumberIn(1, 3650))
    .option(
      "--keep-gb <size>",
      "how much room the drives may take (at first: up to 40% of the broker's)",
      numberIn(0.001, 1e6),
    )
    .option("--delete-excess", "lower --keep-days or --keep-gb even if that deletes stored drives")
    .option(
      "--partitions <number>",
      "for a new fleet: how many workers can share it (default: 16)",
      wholeNumberIn(1, 256),
    )
    .option("--replicas <number>", "how many brokers hold each (at first: 3 in a cluster, or 1)", wholeNumberIn(1, 5))
    .action(async (flags) => (await services()).work(flags));
  withServingFlags(add("serve", "show the live board, the coaching list and the logbook, until Ctrl-C"))
    .addOption(unitsOption())
    .action(async (flags) => (await services()).serve(flags));
  withServingFlags(
    add("gateway", "take the reports of trackers and of the phone app over HTTP, until Ctrl-C"),
    5055,
  ).action(async (flags) => (await services()).gateway(flags));
  add("token", "give a vehicle its own token for the gateway, in place of any that it had")
    .requiredOption("--vehicle <id>", "whose token")
    .option(
      "--gateway <url>",
      "where trackers and phones reach the gateway; adds its address, and a QR code for the app",
    )
    .action(async (flags) => (await actions()).giveToken(flags));
  add("notify", "tell a webhook of unsafe alerts and of vehicles gone silent, until Ctrl-C")
    .addOption(new Option("--webhook <url>", "where to post").env("MODEWATCH_WEBHOOK").makeOptionMandatory())
    .option("--most-a-minute <number>", "the rest are counted, and told of as one", wholeNumberIn(1, 6000), 10)
    .option("--silent-after <seconds>", "when a moving vehicle counts as gone", wholeNumberIn(10, 86_400), 300)
    .addOption(unitsOption())
    .action(async (flags) => (await services()).sendNotifications(flags));
  add("alerts", "list the stored alerts")
    .option("--vehicle <id>", "only this vehicle's")
    .option("--json", "print one JSON object for each alert")
    .action(async (flags) => (await actions()).listAlerts(flags));
  add("ranking", "rank the vehicles or the drivers, and say what to coach them for")
    .addOption(new Option("--by <what>", "whom to rank").choices(["vehicle", "driver"]).default("vehicle"))
    .option("--since <date>", "from this day on, as 2027-01-31, in local time (default: the last 30 trips of each)")
    .option("--until <date>", "up to and with this day")
    .addOption(unitsOption())
    .option("--json", "print one JSON object for each")
    .addOption(new Option("--csv", "print a table for a spreadsheet").conflicts("json"))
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
  add("delete", "delete a vehicle's drives, alerts, scores, model and token for good")
    .requiredOption("--vehicle <id>", "whose drives")
    .action(async (flags) => (await actions()).deleteDrives(flags));
}

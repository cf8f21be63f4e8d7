import type { Command } from "commander";
import { Option } from "commander";
import { EXPORT_FORMATS } from "../../trip/logbook.js";
import { fuelUnitOption, unitsOption, withJudgingFlags } from "../judging-flags.js";
import { LOGS_HELP } from "../reading-flags.js";
import { withServingFlags } from "../serving.js";

const EXAMPLES = `
Examples:
  modewatch logbook add exports/ --driver Ana
  modewatch logbook list --driver Ana --since 2027-01-01
  modewatch logbook page --driver Ana -o ana.html`;
const TRIP = ["<trip>", "its id, as list gives it"] as const;

type Actions = typeof import("../logbook-actions.js");

export function addLogbook(program: Command): void {
  const logbook = program
    .command("logbook")
    .description("keep every trip, and see where alerts come and whether driving improves");
  const add = (name: string, action: keyof Actions, description: string) =>
    logbook
      .command(name, { isDefault: action === "serve" })
      .description(description)
      .action(async (...args) => Reflect.apply((await import("../logbook-actions.js"))[action], undefined, args));
  const withFilter = (command: Command) =>
    command
      .option("--driver <name>", "only this driver's trips")
      .option("--vehicle <id>", "only this vehicle's trips")
      .option("--since <date>", "from this day on, as 2027-01-31, in local time")
      .option("--until <date>", "up to and with this day")
      .addOption(unitsOption())
      .addOption(fuelUnitOption());

  withServingFlags(withJudgingFlags(add("serve", "serve", "serve its pages, until Ctrl-C")));
  withJudgingFlags(add("add", "add", "add the trips in any logs; a drive that is there already counts once"))
    .argument("<logs...>", LOGS_HELP)
    .option("--driver <name>", "who drove them");
  withFilter(add("list", "list", "list the trips, newest first")).option(
    "--json",
    "print one JSON object for each trip",
  );
  add("alerts", "alerts", "list a trip's alerts")
    .argument(...TRIP)
    .option("--json", "print one JSON object for each alert");
  add("excuse", "excuse", "take an alert out of the scores")
    .argument("<alert>", "its id, as alerts gives it")
    .option("--note <text>", "why it was justified")
    .option("--undo", "let it count again");
  add("assign", "assign", "give a trip to another driver")
    .argument(...TRIP)
    .argument("<driver>", "their name");
  add("private", "makePrivate", "remove a trip's positions for good").argument(...TRIP);
  withJudgingFlags(add("judge", "judge", "judge a trip anew, by the kept settings or by these flags")).argument(
    ...TRIP,
  );
  add("export", "exportTrip", "print a trip's readings")
    .argument(...TRIP)
    .addOption(new Option("--format <format>", "a native log, or a track").choices(EXPORT_FORMATS).default("csv"));
  withFilter(add("page", "page", "write a short page for a driver or a period, which stands alone")).requiredOption(
    "-o, --output <page.html>",
    "where to write it",
  );
  add("delete", "remove", "delete a trip and its readings for good").argument(...TRIP);
  logbook.addHelpText("after", EXAMPLES);
}

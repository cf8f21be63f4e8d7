import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addAlerts } from "./commands/alerts.js";
import { addApp } from "./commands/app.js";
import { addClassify } from "./commands/classify.js";
import { addCluster } from "./commands/cluster.js";
import { addCompare } from "./commands/compare.js";
import { addDemo } from "./commands/demo.js";
import { addFleet } from "./commands/fleet.js";
import { addInspect } from "./commands/inspect.js";
import { addLab } from "./commands/lab.js";
import { addLearn } from "./commands/learn.js";
import { addLogbook } from "./commands/logbook.js";
import { addMonitor } from "./commands/monitor.js";
import { addReplay } from "./commands/replay.js";
import { addReport } from "./commands/report.js";
import { addRoads } from "./commands/roads.js";
import { addSettings } from "./commands/settings.js";
import { addSimulate } from "./commands/simulate.js";
import { useKeptUnits } from "./judging-flags.js";
import { remark } from "./output.js";

const COMMANDS = [
  addDemo,
  addInspect,
  addLearn,
  addClassify,
  addAlerts,
  addReplay,
  addMonitor,
  addApp,
  addLogbook,
  addRoads,
  addSettings,
  addReport,
  addCompare,
  addCluster,
  addLab,
  addFleet,
  addSimulate,
];

/** The value of a mistyped flag may be a secret. */
function describeUsageError(message: string): string {
  return message
    .replace(/^error: /, "")
    .replace(/^(unknown option '[^=']*)=.*'/, "$1'")
    .trim();
}

export function createProgram(): Command {
  const program = new Command("modewatch")
    .description(`${manifest.description}.`)
    .version(manifest.version)
    .exitOverride()
    .hook("preAction", (_, command) => useKeptUnits(command))
    .configureOutput({ outputError: (message) => remark(describeUsageError(message)) });
  for (const add of COMMANDS) add(program);
  return program;
}

import { type Command, Option } from "commander";
import type { Channel, Sample } from "../../drive/channels.js";
import { headerLine, sampleLine } from "../../drive/native-log.js";
import { bytesAt } from "../../node/files/bytes.js";
import { isLog } from "../../node/files/open-log.js";
import { replaceFile } from "../../node/files/replace-file.js";
import { STYLES } from "../../simulate/driver.js";
import { LOGGERS } from "../../simulate/instruments.js";
import { GPS_CHANNELS } from "../../simulate/receiver.js";
import { ROUTE_KINDS } from "../../simulate/route.js";
import { SIMULATION_DEFAULTS as DEFAULTS, type SimulationOptions, simulate } from "../../simulate/simulate.js";
import { clockTime } from "../../ui/words.js";
import { printInStep, remark } from "../output.js";
import { refuseToReplace } from "../saving.js";
import { numberIn, parseSeed, wholeNumberIn } from "../values.js";

interface Flags extends SimulationOptions {
  output?: string;
  labels?: string;
}

const MONTH = 30 * 86_400;
const CHUNK_LENGTH = 2 ** 16;

export function addSimulate(program: Command): void {
  program
    .command("simulate")
    .description("write a simulated drive, as a native log")
    .option("-o, --output <file>", "where to write it (default: standard output)")
    .addOption(new Option("--route <kind>", "where to drive").choices(ROUTE_KINDS).default(DEFAULTS.route))
    .addOption(new Option("--style <style>", "how to drive").choices(Object.keys(STYLES)).default(DEFAULTS.style))
    .option("--seconds <number>", "how long to drive", numberIn(1, MONTH), DEFAULTS.seconds)
    .option("--rate <hz>", "rows a second", numberIn(0.3, 100), DEFAULTS.rate)
    .addOption(
      new Option("--logger <kind>", "can has steering, obd has none, full adds motion sensors")
        .choices(Object.keys(LOGGERS))
        .default(DEFAULTS.logger),
    )
    .option("--no-gps", "leave out the position and heading that come once a second")
    .option("--episodes <number>", "how many unsafe episodes to stage", wholeNumberIn(0, 100_000), DEFAULTS.episodes)
    .option("--labels <file>", "write the episodes' kinds and times there, as JSON")
    .option("--seed <number>", "the same seed gives the same drive", parseSeed, DEFAULTS.seed)
    .addHelpText("after", "\nExample:\n  modewatch simulate --route country --episodes 3 -o drive.csv")
    .action(async ({ output, labels, ...options }: Flags) => {
      if (output !== undefined && !(await isSimulated(output))) await refuseToReplace(output, []);
      if (labels !== undefined) await refuseToReplace(labels, []);
      const { samples, episodes } = simulate(options);
      const text = chunksOf(samples, channelsOf(LOGGERS[options.logger], options.gps));
      if (output !== undefined) await replaceFile(output, text);
      else for (const chunk of text) await printInStep(chunk);

      if (labels !== undefined) await replaceFile(labels, `${JSON.stringify(episodes, null, 2)}\n`);
      else
        for (const { kind, start, end } of episodes)
          remark(`Unsafe ${kind} from ${clockTime(start, 1)} to ${clockTime(end, 1)}`);
      if (episodes.length < options.episodes)
        remark(`Only ${episodes.length} of the episodes found room on this drive`);
    });
}

const channelsOf = (logged: readonly Channel[], hasGps: boolean) => [
  ...new Set([...logged, ...(hasGps ? GPS_CHANNELS : [])]),
];

/** An earlier simulated drive may be replaced, and is told by its header. */
async function isSimulated(path: string): Promise<boolean> {
  if (!(await isLog(path))) return false;
  const headers = Object.values(LOGGERS).flatMap((logged) =>
    [true, false].map((hasGps) => headerLine(channelsOf(logged, hasGps))),
  );
  for await (const chunk of bytesAt(path))
    return headers.some((header) => new TextDecoder().decode(chunk).startsWith(header));
  return false;
}

function* chunksOf(samples: Iterable<Sample>, channels: readonly Channel[]): Generator<string> {
  let chunk = headerLine(channels);
  for (const sample of samples) {
    chunk += sampleLine(sample, channels);
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

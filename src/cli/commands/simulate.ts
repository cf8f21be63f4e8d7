import { type Command, Option } from "commander";
import type { Channel, Sample } from "../../drive/channels.js";
import { headerLine, sampleLine } from "../../drive/native-log.js";
import { bytesAt } from "../../node/files/bytes.js";
import { isLog } from "../../node/files/open-log.js";
import { replaceFile } from "../../node/files/replace-file.js";
import { STYLES } from "../../simulate/driver.js";
import { LOGGERS } from "../../simulate/instruments.js";
import { GPS_CHANNELS, START } from "../../simulate/receiver.js";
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
/** The first fix lies this near to the start, noise and all. */
const START_DEGREES = 0.001;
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
      const channels = channelsOf(LOGGERS[options.logger], options.gps);
      const beginning = () => chunksOf(simulate(options).samples, channels).next().value;
      if (output !== undefined && !(await isSimulated(output, beginning))) await refuseToReplace(output, []);
      if (labels !== undefined) await refuseToReplace(labels, []);
      const { samples, episodes } = simulate(options);
      const text = chunksOf(samples, channels);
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

/** A simulated drive may be replaced. It starts at sea, or it begins just as the new one does. */
async function isSimulated(path: string, beginning: () => string): Promise<boolean> {
  if (!(await isLog(path))) return false;
  for await (const chunk of bytesAt(path)) {
    const text = new TextDecoder().decode(chunk.subarray(0, CHUNK_LENGTH / 2));
    const [latitude, longitude] = (text.split("\n")[1] ?? "").split(",").slice(-2).map(Number);
    const isAtSea = Math.hypot(latitude - START.latitude, longitude - START.longitude) < START_DEGREES;
    return isAtSea || beginning().startsWith(text);
  }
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

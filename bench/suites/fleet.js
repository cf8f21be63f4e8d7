// A real broker and real workers on this machine. This process plays all the vehicles, over one connection.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { build } from "rolldown";
import { simulate } from "../../dist/index.js";
import { reportFigure, scratch } from "../harness.js";
import { quantile } from "../pages.js";
import { startBroker, startWorker } from "../programs.js";

const VEHICLES = Number(process.env.FLEET_VEHICLES ?? 10_000);
const SECONDS = Number(process.env.FLEET_SECONDS ?? 120);
/** After the timed run, a worker is killed, and the vehicles drive on for this long. */
const FAILOVER_SECONDS = 15;
const COLUMNS = JSON.stringify(["time_s", "speed_kmh", "throttle_pct", "steering_deg"]);
const SLICES = 50;

await build({ input: "src/fleet/names.ts", output: { file: join(scratch, "names.mjs") } });
const { PARTITIONS, partitionOf, samplesSubject } = await import(join(scratch, "names.mjs"));

const broker = await startBroker(join(scratch, "fleet"));
const { url } = broker;
const workers = [await startWorker(url, /Serving 16/), await startWorker(url, /Serving 8/)];

/** For each of some drives, each second's rows as JSON. */
const drives = Array.from({ length: 199 }, (_, seed) => {
  const route = ["town", "country", "motorway"][seed % 3];
  const { samples } = simulate({
    route,
    seed,
    seconds: SECONDS + FAILOVER_SECONDS,
    style: seed % 10 ? "calm" : "aggressive",
    episodes: Number(seed % 4 === 0),
  });
  const rows = [...samples].map(({ time, speed, throttle, steering }) => [time, speed, throttle, steering]);
  return Array.from({ length: SECONDS + FAILOVER_SECONDS }, (_, second) =>
    JSON.stringify(rows.slice(10 * second, 10 * second + 10)),
  );
});
const subjects = Array.from({ length: VEHICLES }, (_, vehicle) => samplesSubject(`${vehicle}`));
const connection = await connect({ servers: url, noAsyncTraces: true });
const js = jetstream(connection, { timeout: 60_000 });
const start = Date.now();

const delays = [];
const alerts = await js.consumers.get("MODEWATCH_EVENTS", { filter_subjects: "modewatch.events.alerts.*" });
await alerts.consume({
  callback(message) {
    const { vehicle, raisedAt, clearedAt } = message.json();
    const sampledAt = start + 1000 * (raisedAt + (vehicle % SLICES) / SLICES);
    if (clearedAt === null && raisedAt < SECONDS - 2) delays.push({ raisedAt, delay: Date.now() - sampledAt });
  },
});

async function drive(from, to) {
  for (let second = from; second < to; second++) {
    for (let slice = 0; slice < SLICES; slice++) {
      await sleep(start + 1000 * (second + 1 + slice / SLICES) - Date.now());
      for (let vehicle = slice; vehicle < VEHICLES; vehicle += SLICES) {
        const batch = `{"version":1,"trip":"bench","first":${10 * second},"columns":${COLUMNS},"rows":${drives[vehicle % drives.length][second]}}`;
        js.publish(subjects[vehicle], batch, { msgID: `${vehicle} ${second}` });
      }
    }
  }
}

await drive(0, SECONDS);
const share = ({ child }) =>
  Number(execFileSync("ps", ["-o", "%cpu=", "-p", `${child.pid}`], { encoding: "utf8" })) / 100;
const cores = `cores: broker ${share(broker).toFixed(2)}, two workers ${(share(workers[0]) + share(workers[1])).toFixed(2)}, vehicles ${share({ child: process }).toFixed(2)}`;

const killedAt = Date.now();
workers[0].child.kill("SIGKILL");
const servedAt = new Map();
connection.subscribe("modewatch.sightings", {
  callback(_, message) {
    const fresh = message.json().find(({ heardAt }) => heardAt > killedAt);
    if (fresh && !servedAt.has(partitionOf(fresh.vehicle))) servedAt.set(partitionOf(fresh.vehicle), Date.now());
  },
});
await drive(SECONDS, SECONDS + FAILOVER_SECONDS);

const percentile = (from) =>
  quantile(
    delays.filter(({ raisedAt }) => raisedAt >= from).map(({ delay }) => delay),
    0.99,
  );
const fleet = `${VEHICLES.toLocaleString("en")} vehicles`;
reportFigure(
  `${fleet}: sample to stored alert, 99th percentile`,
  percentile(0),
  "ms",
  2000,
  `${delays.length} alerts in ${SECONDS} s; ${cores}`,
);
reportFigure(
  `${fleet}: the same in the last quarter`,
  percentile(0.75 * SECONDS),
  "ms",
  2000,
  "a backlog would raise it",
);
const takeover = Math.max(...PARTITIONS.map((partition) => servedAt.get(partition) ?? Infinity)) - killedAt;
reportFigure(`${fleet}: a killed worker's are served again`, takeover, "ms", 10_000);
const { state } = await (await jetstreamManager(connection)).streams.info("MODEWATCH_SAMPLES_0");
reportFigure("a stored batch of 10 rows", state.bytes / state.messages, "bytes", 1000);
for (const { child } of [...workers, broker]) child.kill("SIGKILL");
process.on("unhandledRejection", () => {});
await connection.close();

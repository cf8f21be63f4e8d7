// A real broker and real workers on this machine. This process plays all the vehicles, over one connection.

import { execFileSync } from "node:child_process";
import { connect as connectTcp } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { build } from "rolldown";
import { simulate } from "../../dist/index.js";
import { reportFigure, scratch } from "../harness.js";
import { quantile } from "../pages.js";
import { startBroker, startWorker } from "../programs.js";

const VEHICLES = Number(process.env.FLEET_VEHICLES ?? 20_000);
const SECONDS = Number(process.env.FLEET_SECONDS ?? 120);
/** The vehicles set off over this long. The alerts of that time are not counted, as the load is not yet full. */
const RAMP_SECONDS = 20;
/** After the timed run half of them drive on, as many as one worker can carry. Halfway through this, the other is killed. */
const FAILOVER_SECONDS = 50;
const COLUMNS = JSON.stringify(["time_s", "speed_kmh", "throttle_pct", "steering_deg"]);
const SLICES = 50;

await build({ input: "src/fleet/names.ts", platform: "node", output: { file: join(scratch, "names.mjs") } });
const { USUAL_PARTITIONS, partitionOf, samplesSubject } = await import(join(scratch, "names.mjs"));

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
    episodes: seed % 4 === 0 ? 4 : 0,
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
const [acknowledged, sent, answers] = [false, 0, 0].map((first) => subjects.map(() => first));

const startOf = (vehicle) => Math.floor(vehicle / SLICES) % RAMP_SECONDS;
const delays = [];
const alerts = await js.consumers.get("MODEWATCH_EVENTS", { filter_subjects: "modewatch.events.alerts.*" });
await alerts.consume({
  callback(message) {
    const { vehicle, raisedAt, clearedAt } = message.json();
    const sampledAt = start + 1000 * (raisedAt + startOf(vehicle) + (vehicle % SLICES) / SLICES);
    const second = raisedAt + startOf(vehicle);
    if (clearedAt === null && second < SECONDS - 2) delays.push({ second, delay: Date.now() - sampledAt });
  },
});

// The vehicles speak the broker's protocol by hand, as its client would take a quarter of this machine.
const vehicles = connectTcp(url.split(":")[1], "127.0.0.1");
vehicles.write('CONNECT {"verbose":false,"headers":true}\r\nSUB acks.* 1\r\n');
let unread = "";
vehicles.setEncoding("latin1").on("data", (chunk) => {
  const end = (unread + chunk).lastIndexOf("}") + 1;
  const text = (unread + chunk).slice(0, end);
  unread = (unread + chunk).slice(end);
  if (text.includes("PING")) vehicles.write("PONG\r\n");
  for (const [, vehicle, sequence] of text.matchAll(/acks\.(\d+) .*\r\n.*"seq":(\d+)\}/g))
    acknowledged[vehicle] = ++answers[vehicle] === sent[vehicle] && sequence;
});

function messageOf(vehicle, second) {
  const batch = `{"version":1,"trip":"bench","first":${10 * second},"columns":${COLUMNS},"rows":${drives[vehicle % drives.length][second]}}`;
  // As a monitor does, it says which batch of its own the broker should have last.
  const expected = acknowledged[vehicle] ? `Nats-Expected-Last-Subject-Sequence: ${acknowledged[vehicle]}\r\n` : "";
  const header = `NATS/1.0\r\n${expected}\r\n`;
  acknowledged[vehicle] = false;
  sent[vehicle]++;
  return `HPUB ${subjects[vehicle]} acks.${vehicle} ${header.length} ${header.length + batch.length}\r\n${header}${batch}\r\n`;
}

async function drive(from, to, count) {
  for (let second = from; second < to; second++) {
    for (let slice = 0; slice < SLICES; slice++) {
      await sleep(Math.max(0, start + 1000 * (second + 1 + slice / SLICES) - Date.now()));
      let text = "";
      for (let vehicle = slice; vehicle < count; vehicle += SLICES)
        if (second >= startOf(vehicle)) text += messageOf(vehicle, second - startOf(vehicle));
      vehicles.write(text, "latin1");
    }
  }
}

await drive(0, SECONDS, VEHICLES);
const share = ({ child }) =>
  Number(execFileSync("ps", ["-o", "%cpu=", "-p", `${child.pid}`], { encoding: "utf8" })) / 100;
const cores = `cores: broker ${share(broker).toFixed(2)}, two workers ${(share(workers[0]) + share(workers[1])).toFixed(2)}, vehicles ${share({ child: process }).toFixed(2)}`;

await drive(SECONDS, SECONDS + FAILOVER_SECONDS / 2, VEHICLES / 2);
const killedAt = Date.now();
workers[0].child.kill("SIGKILL");
const servedAt = new Map();
connection.subscribe("modewatch.sightings", {
  callback(_, message) {
    const fresh = message.json().find(({ heardAt }) => heardAt > killedAt);
    if (fresh && !servedAt.has(partitionOf(fresh.vehicle))) servedAt.set(partitionOf(fresh.vehicle), Date.now());
  },
});
await drive(SECONDS + FAILOVER_SECONDS / 2, SECONDS + FAILOVER_SECONDS, VEHICLES / 2);

const percentile = (from) =>
  quantile(
    delays.filter(({ second }) => second >= from).map(({ delay }) => delay),
    0.99,
  );
const fleet = `${VEHICLES.toLocaleString("en")} vehicles`;
reportFigure(
  `${fleet}: sample to stored alert, 99th percentile`,
  percentile(RAMP_SECONDS),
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
const takeover =
  Math.max(...Array.from({ length: USUAL_PARTITIONS }, (_, partition) => servedAt.get(partition) ?? Infinity)) -
  killedAt;
reportFigure("half as many: a killed worker's are served again", takeover, "ms", 10_000);
const { state } = await (await jetstreamManager(connection)).streams.info("MODEWATCH_SAMPLES_0");
reportFigure("a stored batch of 10 rows", state.bytes / state.messages, "bytes", 1000);
vehicles.destroy();
for (const { child } of [...workers, broker]) child.kill("SIGKILL");
process.on("unhandledRejection", () => {});
await connection.close();

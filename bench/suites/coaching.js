// A fleet's page over a month of trips. Their ratings are stored as a worker would store them.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { prepare, reportOn, simulate } from "../../dist/index.js";
import { reportFigure, scratch } from "../harness.js";
import { serve, startBroker, startBrowser } from "../programs.js";

const [VEHICLES, TRIPS, DAYS] = [10_000, Number(process.env.FLEET_TRIPS ?? 1_000_000), 29];

const broker = await startBroker(join(scratch, "coaching"));
const server = await serve("fleet", "serve", "--nats", broker.url);
const connection = await connect({ servers: broker.url, noAsyncTraces: true });
const js = jetstream(connection, { timeout: 60_000 });
const summaries = [];
for (let seed = 0; seed < 53; seed++) {
  const { samples } = simulate({ seed, style: seed % 4 ? "calm" : "aggressive", episodes: seed % 3 });
  summaries.push({ ...(await reportOn({ id: "trip", batches: [[...samples]] }, prepare()))[0], profile: undefined });
}

const began = Date.now();
for (let first = 0; first < TRIPS; first += 1000) {
  const stored = Array.from({ length: 1000 }, (_, at) => {
    const number = first + at;
    const [vehicle, trip, driver] = [`van-${number % VEHICLES}`, `t${number}`, `Driver ${(7 * number) % VEHICLES}`];
    const startedAt = began - Math.round((1 - number / TRIPS) * DAYS * 86_400_000);
    const recording = { trip, from: 1, startedAt, heardAt: startedAt, driver };
    const legs = [{ ...summaries[(number * 31 + (number >> 7)) % summaries.length], id: trip, driver }];
    const alert = {
      trip,
      driver,
      level: "unsafe",
      kind: "braking",
      raisedAt: 9,
      clearedAt: 11,
      speed: 60,
      load: 7,
      time: new Date(startedAt),
    };
    return [
      js.publish(`modewatch.events.ratings.${vehicle}`, JSON.stringify({ trip, legs, recording, rows: 6000 })),
      number % 3 === 0 && js.publish(`modewatch.events.alerts.${vehicle}`, JSON.stringify(alert)),
    ];
  });
  await Promise.all(stored.flat());
}
do await sleep(1000);
while ((await (await fetch(`${server.url}live`)).json()).behind > 0);

const browser = await startBrowser();
const fleet = `${VEHICLES.toLocaleString("en")} vehicles, ${TRIPS.toLocaleString("en")} trips`;
const indexing = `stored and indexed in ${Math.round((Date.now() - began) / 1000)} s`;
for (const [what, view] of [
  ["the coaching list", "coaching"],
  ["a search of the alerts", "live?search=van-77"],
  ["the logbook", "logbook"],
]) {
  const page = await browser.newPage();
  const opened = performance.now();
  await page.goto(`${server.url}#${view}`);
  await page.waitForFunction(() => document.querySelector("tbody a"));
  reportFigure(`${fleet}: ${what} is painted`, performance.now() - opened, "ms", 1000, indexing);
  await page.close();
}
await Promise.all([browser.close(), connection.close()]);
for (const { child } of [server, broker]) child.kill("SIGKILL");

// A broker of its own, and vans that drive about in it.

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CHANNELS, type Sample } from "../drive/channels.js";
import { InputError } from "../drive/input-error.js";
import { MOST_ROWS } from "../monitor/batch-rows.js";
import { simulate } from "../simulate/simulate.js";
import { newRecordingId } from "../trip/identity.js";
import type { Batch } from "./batch.js";
import { samplesSubject } from "./names.js";
import type { Store } from "./store.js";

const DRIVERS = ["Ana", "Ben", "Chloe", "Dev", "Elif", "Femi", "Gus", "Hana"];
const ROUTES = ["town", "country", "mixed"] as const;
const SENT = ["time", "speed", "throttle", "steering", "heading", "latitude", "longitude"] as const;
const EARLIER_TRIPS = 3;
const [RATE, SECONDS] = [10, 480];

/** On loopback, with a store that is removed when this process ends. */
export async function startOwnBroker(): Promise<{ url: string; folder: string }> {
  const folder = mkdtempSync(join(tmpdir(), "modewatch-fleet-"));
  const env = { ...process.env, PATH: `${process.env.PATH}${delimiter}/usr/sbin` };
  // In a group of its own, so that Ctrl-C leaves it until the worker has finished.
  const broker = spawn("nats-server", ["-js", "-a", "127.0.0.1", "-p", "-1", "-sd", folder], {
    env,
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  process.on("exit", () => {
    broker.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  let said = "";
  const url = await new Promise<string>((ready, fail) => {
    broker.on("error", () =>
      fail(new InputError("the demo needs the program nats-server. See https://nats.io/download")),
    );
    broker.on("exit", () => fail(new Error(`nats-server has ended: ${said}`)));
    broker.stderr.on("data", (data) => {
      said += data;
      if (said.includes("Server is ready")) ready(`nats://${/127\.0\.0\.1:\d+/.exec(said)}`);
    });
  });
  broker.stderr.destroy();
  broker.unref();
  return { url, folder };
}

/** Each van has some earlier trips, and then drives on in real time until it is stopped. */
export async function driveVans(store: Store, stop: AbortSignal): Promise<void> {
  const drive = async (driver: string, van: number) => {
    for (let number = 0; !stop.aborted; number++) {
      const daysAgo = Math.max(0, EARLIER_TRIPS - number);
      const started = new Date(Date.now() - 86_400_000 * daysAgo);
      const facts = { version: 1, trip: newRecordingId(started), started: started.toISOString(), driver } as const;
      const samples = samplesOf(van, number);
      for (
        let first = 0, size = daysAgo > 0 ? MOST_ROWS : RATE;
        first < samples.length && !stop.aborted;
        first += size
      ) {
        const rows = samples.slice(first, first + size).map((sample) => SENT.map((channel) => sample[channel] ?? null));
        const columns = SENT.map((channel) => CHANNELS[channel].column);
        const batch: Batch = { ...facts, first, columns, rows, end: first + size >= samples.length };
        await store.js.publish(samplesSubject(`van-${van + 1}`), JSON.stringify(batch));
        if (daysAgo === 0) await sleep(1000, undefined, { signal: stop }).catch(() => {});
      }
    }
  };
  await Promise.all(DRIVERS.map(drive));
}

function samplesOf(van: number, trip: number): Sample[] {
  const isRough = van % 3 === 1;
  const style = isRough ? "aggressive" : "calm";
  const options = {
    seed: van + 1,
    route: ROUTES[van % ROUTES.length],
    style,
    rate: RATE,
    seconds: SECONDS,
    gps: true,
  } as const;
  return [...simulate({ ...options, episodes: isRough ? 3 + (trip % 3) : (van + trip) % 2 }).samples];
}

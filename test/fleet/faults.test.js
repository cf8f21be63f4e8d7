import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { partitionOf, samplesSubject } from "../../src/fleet/names.js";
import { jsonLines, modewatch, scratch, serve, start, succeed } from "../support/command.js";
import { describeWithProgram } from "../support/needs.js";
import { freePort } from "../support/servers.js";
import {
  ask,
  eventually,
  fleetAlerts,
  getJson,
  localAlerts,
  logOf,
  monitorArgs,
  scoredIn,
  startBroker,
  startWorker,
  storeAt,
} from "./fleet.js";

const inOrder = (alerts = []) => alerts.map((alert) => JSON.stringify(alert)).sort();
const alertsOf = async (...logs) => inOrder((await Promise.all(logs.map((log) => localAlerts(log)))).flat());
const expectAlerts = async (url, ...logs) =>
  eventually(async () => inOrder((await fleetAlerts(url)).van)).toEqual(await alertsOf(...logs));
const expectTrips = (url, count) => eventually(async () => (await scoredIn(url))[0]?.trips).toBe(count);
const halvesOf = (log) => [
  log.slice(0, log.indexOf("\n", log.length / 2) + 1),
  log.slice(log.indexOf("\n", log.length / 2) + 1),
];

async function stop(running) {
  running.child.kill("SIGINT");
  await running.exited;
}

describeWithProgram("nats-server")("a fleet", () => {
  test.each(["the samples", "everything"])(
    "recovers when a power cut has set %s back",
    async (lost) => {
      const broker = await startBroker();
      const { url } = broker;
      const streams = join(broker.folder, "jetstream/$G/streams");
      const [folder, copy] = [
        lost === "everything" ? streams : join(streams, `MODEWATCH_SAMPLES_${partitionOf("van")}`),
        scratch("copy"),
      ];
      const drive = (seed) => succeed(monitorArgs(url, "van"), logOf(seed));
      let worker = await startWorker(url);
      await drive(1);
      await expectTrips(url, 1);
      await broker.stop();
      cpSync(folder, copy, { recursive: true });
      await broker.start();
      await drive(2);
      await expectTrips(url, 2);
      // The checkpoint is now ahead of what will be left.
      if (lost !== "everything") await stop(worker);
      await broker.stop();
      rmSync(folder, { recursive: true });
      cpSync(copy, folder, { recursive: true });
      await broker.start();

      expect((await modewatch(monitorArgs(url, "van"), logOf(3))).stderr).toContain("has lost some of 1 drive");
      if (lost !== "everything") {
        worker = await startWorker(url);
        await eventually(() => worker.stderr).toContain("has lost batches");
      }
      await expectAlerts(url, logOf(1), logOf(2), logOf(3));
      await expectTrips(url, 3);
      const exported = scratch("export");
      await succeed(["fleet", "export", "--nats", url, "--vehicle", "van", "-o", exported]);
      expect(readdirSync(exported)).toHaveLength(3);
    },
    90_000,
  );

  test("goes on when its broker comes back empty, but a deleted drive does not come back", async () => {
    const broker = await startBroker();
    const { url } = broker;
    await startWorker(url);
    const page = await serve(["fleet", "serve", "--nats", url]);
    await succeed(monitorArgs(url, "van"), logOf(1));
    await expectTrips(url, 1);
    await broker.stop();
    rmSync(broker.folder, { recursive: true });
    await broker.start();
    await succeed(monitorArgs(url, "van"), logOf(2));
    await expectTrips(url, 2);
    await eventually(async () => (await getJson(`${page.url}coaching?count=1`)).placings[0]?.trips).toBe(2);

    await succeed(["fleet", "delete", "--nats", url, "--vehicle", "van"]);
    await succeed(monitorArgs(url, "van"), logOf(3));
    await expectTrips(url, 1);
    await expectAlerts(url, logOf(3));
  }, 90_000);

  test("outlasts a vehicle that would fill its store", async () => {
    const { url } = await startBroker("-c", scratch("nats.conf", "jetstream { max_file_store: 40MB }"));
    const worker = await startWorker(url);
    const { js } = await storeAt(url);
    const rows = Array.from({ length: 2000 }, (_, row) => [row / 10, 0, 0.123456789, 0.123456789]);
    let refused = 0;
    for (let count = 0; count < 1000; count++)
      await js
        .publish(samplesSubject("hog"), JSON.stringify({ version: 1, trip: "t", first: 0, rows }))
        .catch(() => refused++);
    expect(refused).toBeGreaterThan(0);
    await eventually(() => worker.stderr).toContain("hog takes the most room");
    await stop(worker);
    expect((await startWorker(url)).stderr).toContain("Serving 16 of 16");
    const neighbour = Array.from({ length: 99 }, (_, at) => `van${at}`).find(
      (id) => partitionOf(id) === partitionOf("hog"),
    );
    await succeed(monitorArgs(url, neighbour), logOf(1));
    await eventually(() => fleetAlerts(url)).toEqual({ [neighbour]: await localAlerts(logOf(1)) });
  }, 90_000);

  test("judges two monitors with one id apart", async () => {
    const { url } = await startBroker();
    await startWorker(url);
    const page = await serve(["fleet", "serve", "--nats", url]);
    const monitors = [1, 2].map(() => start(monitorArgs(url, "van", "--record", scratch("drives"))));
    const store = await storeAt(url);
    const stored = async () =>
      (await store.manager.streams.info(`MODEWATCH_SAMPLES_${partitionOf("van")}`)).state.messages;
    for (const half of [0, 1])
      for (const [at, { child }] of monitors.entries()) {
        const before = await stored();
        child.stdin.write(halvesOf(logOf(at + 1))[half]);
        await eventually(stored).toBeGreaterThan(before);
      }
    await eventually(async () => (await getJson(`${page.url}live`)).vehicles[0]?.isDoubled).toBe(true);
    await Promise.all(monitors.map(({ child, exited }) => child.stdin.end() && exited));
    await expectAlerts(url, logOf(1), logOf(2));
    await expectTrips(url, 2);
  }, 60_000);

  test("keeps a half-sent trip whole when the next was recorded with a clock of 1970", async () => {
    const broker = await startBroker();
    const { url } = broker;
    await startWorker(url);
    const folder = scratch("drives");
    const filesEnding = (suffix) =>
      readdirSync(folder)
        .filter((name) => name.endsWith(suffix))
        .sort()
        .map((name) => join(folder, name));
    const record = async (monitor, text, file, whole) => {
      monitor.child.stdin.write(text);
      await eventually(() => readFileSync(filesEnding(".csv")[file], "utf8").split("\n").length).toBe(
        whole.split("\n").length,
      );
      await eventually(() => filesEnding(".unsent")).toHaveLength(file + 1);
      monitor.child.kill("SIGKILL");
    };
    const [early, rest] = halvesOf(logOf(1));
    const first = start(monitorArgs(url, "van", "--record", folder));
    first.child.stdin.write(early);
    await eventually(() => ask(url, "alerts")).not.toEqual([]);
    await broker.stop();
    await record(first, rest, 0, logOf(1));
    await record(start(monitorArgs(url, "van", "--record", folder)), logOf(2, "calm"), 1, logOf(2, "calm"));
    const [, bookmark] = filesEnding(".unsent");
    writeFileSync(
      bookmark,
      JSON.stringify({ ...JSON.parse(readFileSync(bookmark)), started: "1970-01-01T00:00:09.000Z" }),
    );
    await broker.start();
    await succeed(monitorArgs(url, "van", "--record", folder), "time_s,speed_kmh\n0,0\n");

    await expectAlerts(url, logOf(1), logOf(2, "calm"));
    const reports = jsonLines(await succeed(["report", "--json", ...filesEnding(".csv").slice(0, 2)]));
    const since = new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 10);
    await eventually(() => scoredIn(url, "--since", since)).toMatchObject([
      {
        trips: 2,
        km: expect.closeTo(reports[0].km + reports[1].km, 0),
        scores: { safety: Math.round((reports[0].scores.safety + reports[1].scores.safety) / 2) },
      },
    ]);
  }, 90_000);

  test("runs on a single leaf node", async () => {
    const port = await freePort();
    await startBroker("-c", scratch("hub.conf", `leafnodes { listen: "127.0.0.1:${port}" }`));
    const conf = `server_name: leaf, jetstream { domain: van }, leafnodes { remotes: [{ url: "nats://127.0.0.1:${port}" }] }`;
    const { url } = await startBroker("-c", scratch("leaf.conf", conf));
    await startWorker(url);
    await succeed(monitorArgs(url, "van"), logOf(1));
    await expectAlerts(url, logOf(1));
  });

  test("forgets what is older than --keep-days, on its page too", async () => {
    const { url } = await startBroker();
    const worker = await startWorker(url, "--keep-days", "1");
    const page = await serve(["fleet", "serve", "--nats", url]);
    await succeed(monitorArgs(url, "van"), logOf(1));
    await eventually(async () => (await getJson(`${page.url}coaching?count=1`)).placings).toHaveLength(1);
    await stop(worker);
    // A day passes.
    const { streams } = (await storeAt(url)).manager;
    for await (const { config } of streams.list())
      if (config.max_age === 86_400e9) await streams.update(config.name, { max_age: 1e9, duplicate_window: 1e9 });
    await eventually(() => getJson(`${page.url}live`)).toMatchObject({ alerts: [], vehicles: [] });
    expect(await getJson(`${page.url}coaching?count=1`)).toMatchObject({ placings: [], unscored: [] });
    await eventually(() => ask(url, "ranking")).toEqual([]);
    expect((await modewatch(["fleet", "export", "--nats", url, "--vehicle", "van", "-o", scratch("out")])).status).toBe(
      2,
    );
  });
});

// What users have stored must open in every later version.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHANNEL_NAMES } from "../src/drive/channels.js";
import { recordingHeader, recordingLine } from "../src/drive/native-log.js";
import { parseBatch, samplesAfter } from "../src/fleet/batch.js";
import { samplesSubject } from "../src/fleet/names.js";
import { parseCheckpoint } from "../src/fleet/worker/checkpoint.js";
import { finish, parseModel, prepare, restoreTrip, startTrip, step } from "../src/index.js";
import { LogParser } from "../src/ingest/log-parser.js";
import { eventually, monitorArgs, startBroker, startWorker, storeAt } from "./fleet/fleet.js";
import { jsonLines, modewatch, scratch, succeed } from "./support/command.js";
import { alertsOf, bend, ramp, sampled, unsafeOf } from "./support/drives.js";
import { describeWithProgram } from "./support/needs.js";

const FOLDER = "test/fixtures/version-1";

test("a model and a recording of version 1 open whole", async () => {
  const args = [`${FOLDER}/recording.csv`, "--model", `${FOLDER}/model.json`, "--json"];
  const { stdout, stderr } = await modewatch(["alerts", ...args]);
  expect(stderr).toBe("");
  expect(jsonLines(stdout)).toMatchObject([{ level: "unsafe", kind: "cornering", cause: "mode" }]);
  expect(jsonLines(await succeed(["report", ...args]))).toMatchObject([
    { driver: "Ana", vehicle: "van-7", seconds: 40 },
  ]);
});

describe("a model of version 1", () => {
  const stored = () => JSON.parse(readFileSync(`${FOLDER}/model.json`, "utf8"));
  const withVerdicts = (verdictOf) =>
    parseModel(
      JSON.stringify({ ...stored(), modes: stored().modes.map((mode) => ({ ...mode, verdict: verdictOf(mode) })) }),
    );
  const fastBend = bend(20, 10, 80, ramp([5, 0], [8, 6], [12, 6], [14, 0]));

  test("keeps its modes, its car and its fuel figures", () => {
    const thirst = { idle: 0.5, base: 1, perEffort: 0.2 };
    const model = parseModel(JSON.stringify({ ...stored(), thirst }));
    const kept = stored().modes.map(({ name, verdict, mean }) => ({ name, verdict, mean: [...mean, 0] }));
    expect(model.modes.slice(0, kept.length)).toMatchObject(kept);
    expect(model).toMatchObject({ version: 2, car: stored().car, consumption: thirst });
    expect(parseModel(JSON.stringify(model))).toEqual(model);
  });

  test("warns of a mode that the user marked", () => {
    const model = withVerdicts(({ name, verdict }) => (name === "Motorway" ? "caution" : verdict));
    const alerts = alertsOf(
      sampled(30, 1, () => ({ speed: 125 })),
      { model },
    );
    expect(alerts).toMatchObject([{ level: "caution", kind: "mode", mode: "Motorway" }]);
  });

  test("warns early, unless the user called its bends safe", () => {
    expect(unsafeOf(fastBend, { model: withVerdicts(({ verdict }) => verdict), modesOnly: true })[0].load).toBeLessThan(
      4,
    );
    expect(alertsOf(fastBend, { model: withVerdicts(() => "safe"), modesOnly: true })).toEqual([]);
  });
});

test("a recording gives back every channel", () => {
  const samples = [1, 2, 3].map((row) =>
    Object.fromEntries(CHANNEL_NAMES.map((channel, at) => [channel, row + at / 4])),
  );
  const parser = new LogParser("recording");
  const text = recordingHeader([]) + samples.map((sample) => recordingLine(sample, [])).join("");
  expect([...parser.push(Buffer.from(text)), ...parser.end()]).toEqual(samples);
});

test("a fleet's batch of version 1 is found and read", () => {
  expect(samplesSubject("van-7")).toBe("modewatch.samples.9.van-7");
  const batch = parseBatch('{"version":1,"trip":"t","first":0,"rows":[[0.5,48,null,-3]]}');
  expect(samplesAfter(batch, 0)).toEqual([{ time: 0.5, speed: 48, steering: -3 }]);
});

test("a batch's rows are read by the names of its columns, known or not", () => {
  const batch = { version: 1, trip: "t", first: 0, columns: ["time_s", "wipers", "engine_rpm", "speed_kmh"] };
  const withRows = (...rows) => parseBatch(JSON.stringify({ ...batch, rows }));
  expect(samplesAfter(withRows([1, 1, 900, 48], [2, 0]), 0)).toEqual([{ time: 1, rpm: 900, speed: 48 }, { time: 2 }]);
  expect(withRows([1, 2, 3, 4, 5])).toContain("more cells");
});

describe("a program's stored state", () => {
  const stored = () => JSON.parse(readFileSync(`${FOLDER}/state.json`, "utf8"));

  test("of version 1 goes on with its clock, and clears its standing alert", () => {
    const state = stored();
    const { motion, level } = step(state, { time: 7.6, speed: 66, rpm: 2000 }, prepare());
    expect([motion.time, motion.afterGap, motion.rpm, level]).toEqual([7.6, false, 2000, "unsafe"]);
    expect(finish(stored())).toMatchObject([{ kind: "cornering", clearedAt: 7.5 }]);
  });

  test.each([
    [{ ...startTrip(), version: 3 }, "needs a newer modewatch"],
    [{ ...startTrip(), swerve: { side: "left" } }, "state.swerve.side"],
    [{ ...stored(), alerting: null }, "state.alerting"],
    ["text", "broken stored state"],
    [{ motion: null }, "broken stored state"],
  ])("is refused if it is broken or too new (%#)", (state, cause) => {
    expect(() => restoreTrip(state)).toThrow(cause);
  });
});

describeWithProgram("nats-server")("a fleet's store of version 1", () => {
  /** Two finished trips, a vehicle's own limits, and a third trip that is half sent, and checkpointed in mid-alert. */
  async function openStoredFleet() {
    const folder = scratch("fleet");
    mkdirSync(folder);
    execFileSync("tar", ["-xzf", `${FOLDER}/fleet.tar.gz`, "-C", folder]);
    const { url } = await startBroker("-sd", join(folder, "store"));
    const drives = join(folder, "drives");
    return {
      url,
      printed: (name) => jsonLines(readFileSync(join(folder, name), "utf8")),
      fleet: async (...args) => jsonLines(await succeed(["fleet", ...args, "--nats", url, "--json"])),
      recording: join(
        drives,
        readdirSync(drives).find((name) => name.endsWith(".csv")),
      ),
      startVehicle: () => succeed(monitorArgs(url, "van-7", "--record", drives), "time_s,speed_kmh\n0,0\n"),
    };
  }

  async function expectTripToGoOn({ url, fleet, printed, recording, startVehicle }) {
    await startWorker(url);
    await startVehicle();
    await eventually(async () => (await fleet("ranking")).find(({ vehicle }) => vehicle === "van-7").trips).toBe(2);
    const [before, after] = [printed("alerts.jsonl"), await fleet("alerts")];
    expect(after.slice(0, before.length)).toMatchObject(before);
    const unsafe = after.filter(({ trip, level }) => trip === before.at(-1).trip && level === "unsafe");
    expect(unsafe.map(({ kind, raisedAt }) => `${kind} ${Math.round(raisedAt / 5) * 5}`)).toEqual([
      "cornering 5",
      "braking 45",
      "cornering 80",
      "swerving 85",
      "cornering 130",
    ]);

    const exported = scratch("export");
    await succeed(["fleet", "export", "--nats", url, "--vehicle", "van-7", "-o", exported]);
    const classified = async (log) => (await succeed(["classify", log])).replace(/,[^,]*Z,/g, ",");
    expect(await classified(join(exported, `van-7-${before.at(-1).trip}.csv`))).toBe(await classified(recording));
  }

  test("shows what it did, and its half-sent trip goes on from the checkpoint", async () => {
    const stored = await openStoredFleet();
    expect(await stored.fleet("alerts")).toMatchObject(stored.printed("alerts.jsonl"));
    expect(await stored.fleet("ranking")).toMatchObject(stored.printed("ranking.jsonl"));
    expect(await succeed(["fleet", "model", "--nats", stored.url, "--vehicle", "van-8"])).toContain("cornering 2.2");
    const { states } = await storeAt(stored.url);
    expect(
      parseCheckpoint(await states.get("vehicle.van-7")).recordings[0].judging.monitor.alerting.leading,
    ).toMatchObject({
      kind: "braking",
    });
    await expectTripToGoOn(stored);
  });

  test("goes on just the same if the checkpoint is broken", async () => {
    const stored = await openStoredFleet();
    const { states } = await storeAt(stored.url);
    const checkpoint = (await states.get("vehicle.van-7")).json();
    checkpoint.monitor.motion.speedometer = 7;
    await states.put("vehicle.van-7", JSON.stringify(checkpoint));
    await expectTripToGoOn(stored);
  });
});

// Models that are made of a log's own columns or CAN signals.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { jsonLines, modewatch, scratch, serve, succeed } from "../support/command.js";
import { sampled } from "../support/drives.js";

/** A foot rests on the brake from 40 to 60 s of every 100, which nothing else shows. */
const DRIVE = sampled(300, 5, (time) => ({
  speed: 50 + Math.sin(time / 7),
  bar: time % 100 >= 40 && time % 100 < 60 ? 12 : 0,
}));
const TABLE = `time_s,speed_kmh,Brake pressure (bar)\n${DRIVE.map(({ time, speed, bar }) => `${time},${speed},${bar}\n`).join("")}`;
const RIDING = [40, 140, 240].map((at) => ({
  kind: "mode",
  advice: "Foot off the brake",
  raisedAt: expect.closeTo(at + 0.3, 0),
}));

/** A model of `feature`, in which the modes that have much of it are marked. */
async function markedModel(feature, ...log) {
  const path = scratch("model.json");
  await succeed(["learn", ...log, "--features", `Speed, ${feature}`, "-k", "2", "-o", path]);
  const model = JSON.parse(readFileSync(path, "utf8"));
  expect(model.features).toEqual(["speed", feature]);
  for (const mode of model.modes)
    if (mode.mean[1] > 6) Object.assign(mode, { verdict: "unsafe", advice: "Foot off the brake" });
  return scratch("marked.json", JSON.stringify(model));
}

test("a column is learned from, judged by, printed and reported", async () => {
  const log = scratch("drive.csv", TABLE);
  const flags = ["--model", await markedModel("brake pressure", log)];
  expect(jsonLines(await succeed(["alerts", log, "--json", ...flags]))).toMatchObject(RIDING);

  const rows = (await succeed(["classify", log, "--memberships", ...flags])).split("\n");
  expect(rows[0]).toMatch(/,throttle_pct,steering_deg,clock_time,brake pressure,"?membership: .*membership: /);
  expect(rows[251]).toMatch(/,12,(0,1|1,0),$/);

  const [{ modes, litres, losses }] = jsonLines(await succeed(["report", log, "--json", ...flags]));
  expect(modes.map(({ seconds }) => Math.round(seconds / 10))).toEqual([24, 6]);
  expect(modes[0].litres + modes[1].litres).toBeCloseTo(litres, 2);
  expect(Object.keys(losses.safety)).toEqual(["marked"]);
  expect((await modewatch(["alerts", "recordings/demo.csv", ...flags])).stderr).toContain("no brake pressure");
});

test("so is a CAN signal", async () => {
  const dbc = scratch(
    "car.dbc",
    'BO_ 256 WHEELS: 3 X\n SG_ VEHICLE_SPEED : 0|16@1+ (0.01,0) [0|300] "km/h" X\n SG_ BRAKE_P : 16|8@1+ (1,0) [0|255] "bar" X\n',
  );
  const frameOf = ({ time, speed, bar }) => {
    const bytes = Buffer.from([0, 0, bar]);
    bytes.writeUInt16LE(Math.round(100 * speed));
    return `(${(1.7e9 + time).toFixed(6)}) can0 100#${bytes.toString("hex")}\n`;
  };
  const log = [scratch("drive.log", DRIVE.map(frameOf).join("")), "--dbc", dbc];
  expect(
    jsonLines(await succeed(["alerts", ...log, "--json", "--model", await markedModel("BRAKE_P", ...log)])),
  ).toMatchObject(RIDING);
});

test("a live signal is judged by and recorded", async () => {
  const [model, folder] = [await markedModel("brake pressure", scratch("drive.csv", TABLE)), scratch("drives")];
  const monitor = await serve(["monitor", "push", "--json", "--model", model, "--record", folder]);
  const client = io(monitor.url);
  onTestFinished(() => client.close());
  client.emit(
    "sample",
    DRIVE.map(({ time, speed, bar }) => ({ time_s: time, speed_kmh: speed, "Brake pressure": bar })),
  );
  await expect.poll(() => jsonLines(monitor.stdout).filter(({ clearedAt }) => clearedAt)).toMatchObject(RIDING);
  monitor.child.kill("SIGINT");
  await monitor.exited;
  const recording = join(folder, readdirSync(folder)[0]);
  expect(jsonLines(await succeed(["alerts", recording, "--json", "--model", model]))).toMatchObject(RIDING);
});

test.each([
  ["wipers", /none of these drives has "wipers"/],
  ["latitude", /no way of driving/],
  ["lat", /tells where the car is/],
])("%s is refused as a feature", async (feature, cause) => {
  const log = scratch(
    "drive.csv",
    `time_s,speed_kmh,lat,lon\n${DRIVE.map(({ time, speed }) => `${time},${speed},48,11\n`).join("")}`,
  );
  const { status, stderr } = await modewatch(["learn", log, "--features", `speed,${feature}`, "-o", scratch("m.json")]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
});

test("a signal counts when it comes in a row of its own, within the same instant as the speed", async () => {
  const model = await markedModel("brake pressure", scratch("drive.csv", TABLE));
  const rows = DRIVE.map(({ time, speed, bar }) => `${time},${speed},\n${time + 0.001},,${bar}\n`);
  const log = scratch("split.csv", `time_s,speed_kmh,Brake pressure (bar)\n${rows.join("")}`);
  expect(jsonLines(await succeed(["alerts", log, "--json", "--model", model]))).toHaveLength(RIDING.length);
});

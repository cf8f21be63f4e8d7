import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { partitionOf, samplesStream, samplesSubject } from "../../src/fleet/names.js";
import { readStored } from "../../src/fleet/reading.js";
import { LogParser } from "../../src/index.js";
import { monitorArgs, startBroker, storeAt } from "../fleet/fleet.js";
import { modewatch, scratch, succeed } from "../support/command.js";
import { csvOf, simulated } from "../support/drives.js";
import { describeWithProgram } from "../support/needs.js";

const [LATITUDE, LONGITUDE] = [48.123456789012344, -11.98765432101234];
const LOG = csvOf(
  simulated({ seconds: 200 }).map((sample) => ({ ...sample, latitude: LATITUDE, longitude: LONGITUDE })),
);
const A_POSITION = /48\.1234|11\.9876|latitude|longitude/;

function read(text, onRemark) {
  const parser = new LogParser("log", { onRemark });
  return [...parser.push(Buffer.from(text)), ...parser.end()];
}

test("positions are recorded at full precision", async () => {
  const { stderr } = await modewatch(["monitor", "-", "--port", "0", "--no-open"], LOG);
  const recorded = read(readFileSync(stderr.match(/Recorded (.*)/)[1], "utf8"));
  expect(recorded).toEqual(read(LOG));
  expect(recorded[9]).toMatchObject({ latitude: LATITUDE, longitude: LONGITUDE });
});

test.each(["learn", "report", "compare"])("what %s writes holds no position", async (command) => {
  const output = scratch("output");
  expect(await succeed([command, scratch("log.csv", LOG), "-o", output])).not.toMatch(A_POSITION);
  expect(readFileSync(output, "utf8")).not.toMatch(A_POSITION);
});

describeWithProgram("nats-server")("a fleet", () => {
  test("gets every row, and no position", async () => {
    const [{ url }, folder] = [await startBroker(), scratch("drives")];
    await succeed(monitorArgs(url, "van", "--record", folder), LOG);
    const batches = [];
    for await (const message of readStored(
      await storeAt(url),
      samplesStream(partitionOf("van")),
      samplesSubject("van"),
    ))
      batches.push(message.json());
    expect(batches.flatMap(({ rows }) => rows)).toHaveLength(2001);
    expect(batches[0].columns).toEqual(["time_s", "speed_kmh", "throttle_pct", "steering_deg"]);
    expect(JSON.stringify(batches)).not.toMatch(A_POSITION);
    expect(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).toMatch(A_POSITION);
  });
});

test.each([
  ["a table", "Time (s),Speed (km/h), Longitude, Latitude\n0,50,-1.5,52.5\n"],
  ["short names", "time_s;speed_kmh;GPS Lat;lng\n0;50;52,5;-1,5\n"],
  [
    "a VBO file, in minutes and with west positive",
    "[header]\ntime\nlatitude\nlongitude\nvelocity kmh\n[column names]\ntime lat long velocity\n[data]\n000000.00 +3150.0 +0090.0 050.0\n",
  ],
  [
    "a trace, where they make no row of their own",
    ['vehicle_speed","value":0', 'latitude","value":52.5', 'longitude","value":-1.5', 'vehicle_speed","value":50']
      .map((reading, at) => `{"timestamp":${at},"name":"${reading}}\n`)
      .join(""),
  ],
])("positions are read from %s", (_, text) => {
  const samples = read(text);
  expect(samples.find(({ latitude }) => latitude)).toMatchObject({ latitude: 52.5 });
  expect(samples.find(({ speed }) => speed)).toMatchObject({ speed: 50, longitude: -1.5 });
});

test("a position that is text costs no row, and one that is not in degrees is left out with a remark", () => {
  const remarks = [];
  const samples = read("time_s,speed_kmh,lat,lon\n0,50,52.5,1311.5\n1,51,no fix,1311.6\n", (text) =>
    remarks.push(text),
  );
  expect(samples).toEqual([
    { time: 0, speed: 50, latitude: 52.5 },
    { time: 1, speed: 51 },
  ]);
  expect(remarks).toEqual([expect.stringContaining('left out "lon", as it holds "1311.5"')]);
});

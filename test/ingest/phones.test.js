import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { InputError } from "../../src/index.js";
import { readLog } from "../../src/ingest/read-log.js";
import { motionsOf, sampled, unsafeOf, withPositions } from "../support/drives.js";
import { ggaOf, gpxOf, phyphoxFiles, rmcOf, sensorLoggerFiles, sentence, zipOf } from "../support/gps.js";
import { HAZARDS, TEST_DRIVE } from "../support/hazards.js";
import { sensed } from "../support/phone.js";
import { parse } from "./parsing.js";

const FIXES = withPositions(
  sampled(30, 1, () => ({ speed: 72 })),
  () => 0,
);
const speedsIn = ({ samples }) => [
  ...new Set(samples.flatMap(({ speed }) => (speed === undefined ? [] : Math.round(speed)))),
];

async function read(bytes) {
  const samples = [];
  for await (const batch of readLog("log", () => [bytes]).batches) samples.push(...batch);
  return samples;
}

const TRACKS = {
  "GPX 1.0": gpxOf(FIXES, () => "<speed>20</speed>", "1.0"),
  "GPX of positions alone": gpxOf(FIXES),
  "GPX with a maker's speed in m/s": gpxOf(FIXES, () => "<extensions><gpxtpx:speed>20</gpxtpx:speed></extensions>"),
  "GPX with a maker's speed in km/h": gpxOf(FIXES, () => "<extensions><speed>72</speed></extensions>"),
  "GPX with a maker's speed in no known unit": gpxOf(FIXES, () => "<extensions><speed>2000</speed></extensions>"),
  "GPX that was cut short": gpxOf(FIXES).slice(0, -60),
  NMEA: FIXES.map((fix) => ggaOf(fix) + rmcOf(fix)).join(""),
  "NMEA with no RMC": FIXES.map(ggaOf).join(""),
  "NMEA with a logger's words around it": FIXES.map((fix) => `NMEA,${rmcOf(fix).trim()},1700000000\n`).join(""),
  "a table of positions": `t;Lon;Lat\n${FIXES.map(({ time, latitude, longitude }) => `${time};${longitude};${latitude}`).join("\n")}`,
  "an iPhone's table with no speed": `time,lat,lon,speed (m/s),course\n${FIXES.map((fix) => [fix.time, fix.latitude, fix.longitude, -1, -1]).join("\n")}`,
  "JSON Lines of positions": FIXES.map((fix) =>
    JSON.stringify({ time_s: fix.time, latitude_deg: fix.latitude, longitude_deg: fix.longitude }),
  ).join("\n"),
};

test.each(Object.entries(TRACKS))(
  "%s gives the speed and rising times, however its bytes are split",
  async (_, text) => {
    const whole = parse(text);
    expect(speedsIn(whole)).toEqual([72]);
    expect(whole.samples.at(-1).time - whole.samples[0].time).toEqual(
      expect.toSatisfy((span) => span >= 29 && span <= 30),
    );
    await fc.assert(
      fc.property(fc.array(fc.nat()), (cuts) => void expect(parse(text, { cuts }).samples).toEqual(whole.samples)),
      { numRuns: 15 },
    );
  },
);

test("a sentence with no fix, an empty speed or a wrong checksum gives no speed of 0", () => {
  const odd = [
    sentence("GPRMC,235953.000,V,,,,,,,311226,,,N"),
    sentence("GPRMC,235954.000,A,4800.04317,N,01100.00000,E,,,311226,,,A"),
    rmcOf(FIXES[5]).replace("38.8", "00.0"),
  ];
  const log = parse([...FIXES.slice(0, 3).map(rmcOf), ...odd, ...FIXES.slice(6).map(rmcOf)].join(""));
  expect([speedsIn(log), log.remarks, log.facts.started]).toEqual([
    [72],
    [expect.stringContaining("garbled")],
    "2026-12-31T23:59:50.000Z",
  ]);
});

const MOMENTS = sensed(52, TEST_DRIVE);
const inFolder = (files) =>
  Object.fromEntries(
    Object.entries(files).flatMap(([name, text]) => [
      [`Drive/${name}`, text],
      [`__MACOSX/Drive/._${name}`, "\0"],
    ]),
  );
test.each([
  ["Sensor Logger on Android", sensorLoggerFiles(MOMENTS)],
  ["Sensor Logger on an iPhone, zipped again on a Mac", inFolder(sensorLoggerFiles(MOMENTS, -1))],
  ["phyphox on Android", phyphoxFiles(MOMENTS, true)],
  ["phyphox on an iPhone", phyphoxFiles(MOMENTS, false)],
])("%s warns as the phone would have, and has its first bend to the left", async (_, files) => {
  const samples = await read(zipOf(files));
  expect(unsafeOf(samples)).toMatchObject(HAZARDS);
  expect(motionsOf(samples).find(({ time }) => time > 21).lateral).toBeGreaterThan(1);
});

test("a zip of one log is that log", async () => {
  expect(await read(zipOf({ "a/track.gpx": TRACKS["GPX 1.0"], "notes.pdf": "" }))).toEqual(
    parse(TRACKS["GPX 1.0"]).samples,
  );
});

test.each([
  ["a zip that is cut short", zipOf(sensorLoggerFiles(MOMENTS)).subarray(0, 9999), "broken or cut short"],
  ["a zip bomb", zipSync({ "a.csv": new Uint8Array(2 ** 26) }), "which no log does"],
  ["an export with no positions", zipOf({ "Gravity.csv": "", "Gyroscope.csv": "" }), "Location.csv"],
  ["a spreadsheet", zipOf({ "xl/workbook.xml": "" }), "as CSV"],
  ["other XML", '<?xml version="1.0"?><kml/>', "not GPX"],
  ["a planned route", '<gpx><rte><rtept lat="1" lon="2"/></rte></gpx>', "no track points"],
  ["a track with no times", '<gpx><trk><trkpt lat="1" lon="2"/><trkpt lat="1" lon="3"/></trk></gpx>', "no time"],
  ["endless nesting", `<gpx>${"<a>".repeat(100_000)}`, "nested"],
  ["an endless element", `<gpx><name>${"a".repeat(2 ** 22)}`, "longer than 1 MB"],
])("%s is refused by name", async (_, content, words) => {
  const error = await read(typeof content === "string" ? strToU8(content) : content).catch((thrown) => thrown);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(words)]);
});

test("a damaged track or zip gives samples or a clear error", async () => {
  const originals = [
    ...Object.values(TRACKS).map((text) => strToU8(text)),
    zipOf(sensorLoggerFiles(sensed(4, TEST_DRIVE))),
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 });
  const damaged = fc.property(fc.constantFrom(...originals), edits, async (original, list) => {
    const bytes = original.slice();
    for (const [at, byte] of list) bytes[at % bytes.length] = byte;
    await read(bytes).then(motionsOf, (error) => expect(error).toBeInstanceOf(InputError));
  });
  await fc.assert(damaged, { numRuns: Number(process.env.FUZZ_RUNS ?? 250) });
});

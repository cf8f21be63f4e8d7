// Damaged input gives a result or a clear error, and the same one however its bytes are split.
import * as fc from "fast-check";
import { from, lastValueFrom, toArray } from "rxjs";
import { expect, test } from "vitest";
import { parseBatch, samplesAfter } from "../../src/fleet/batch.js";
import {
  BUILT_IN_MODEL,
  InputError,
  learn,
  parseModel,
  prepare,
  reportOn,
  startTrip,
  step,
  updateModel,
} from "../../src/index.js";
import { readNumericTable } from "../../src/ingest/formats/numeric-table.js";
import { readOsmXml } from "../../src/ingest/formats/osm-xml.js";
import { parseReply } from "../../src/ingest/links/elm327/replies.js";
import { samplesInMessages } from "../../src/ingest/links/messages.js";
import { decodeRoads, encodeRoads } from "../../src/roads/file.js";
import { MapReader } from "../../src/roads/from-map.js";
import { BEND, osmOf } from "../roads/maps.js";
import { DBC, LOGS, parse } from "./parsing.js";

const numRuns = Number(process.env.FUZZ_RUNS ?? 250);
const PIECES = [...'\n\r\t",;:#{}[(-.', "", "1e999", "99999999999999999999", "e15", "null"];
const piece = fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary", maxLength: 3 }));
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), piece), { minLength: 1, maxLength: 4 });

const mutate = (whole, list) =>
  list.reduce((text, [place, length, insert]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + insert + text.slice(at + length);
  }, whole);

async function outcomeOf(read) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    expect(error.message).toMatch(/^(log|DBC|model)[:\d]*: \S/);
    return error.message;
  }
}

function expectFiniteModes(samples, model) {
  const [state, setup] = [startTrip(), prepare({ model })];
  for (const sample of samples) expect(step(state, sample, setup).memberships.every(Number.isFinite)).toBe(true);
}

/** Judging, reports and learning each give finite figures, or a clear refusal. */
async function expectAllToEnd(samples) {
  expectFiniteModes(samples);
  const log = { id: "log", batches: [samples] };
  for (const { km, seconds, litres } of await reportOn(log, prepare()))
    expect(km + seconds + litres).toBeLessThan(Infinity);
  for (const learning of [() => learn([log]), () => updateModel(BUILT_IN_MODEL, [log])])
    await learning().catch((error) => expect(error).toBeInstanceOf(InputError));
}

/** Edits of a log and of its DBC file that longer runs found. */
const ONCE_FAILED = [
  [
    [
      [954365010, 7, ""],
      [0, 2, ""],
      [1457729631, 0, "99999999999999999999"],
    ],
    [],
  ],
];

test.each(Object.entries(LOGS))("a %s log", (_, text) => {
  const longer = text + text.split("\n").slice(-3).join("\n");
  const property = fc.property(edits, edits, async (logEdits, dbcEdits) => {
    const log = mutate(longer, logEdits);
    const dbc = logEdits.length > 2 ? mutate(DBC, dbcEdits) : DBC;
    const whole = await outcomeOf(() => parse(log, { dbc }));
    expect(await outcomeOf(() => parse(log, { dbc, cuts: [...Buffer.from(log).keys()] }))).toEqual(whole);
    expect(whole.samples?.every(({ time }) => Number.isFinite(time))).not.toBe(false);
    await expectAllToEnd(whole.samples ?? []);
  });
  return fc.assert(property, { numRuns, examples: ONCE_FAILED });
});

test("a drive with wild times", () => {
  const leap = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.constantFrom(1e16, -1e16, 3600, 1e6, 1e9),
  );
  const change = fc.record({ row: fc.nat(59), leap, lasts: fc.boolean() });
  const property = fc.property(fc.array(change, { maxLength: 4 }), fc.constantFrom(0.1, 2), (changes, interval) => {
    const offsetAt = (at) => changes.findLast(({ row, lasts }) => row === at || (lasts && row < at))?.leap ?? 0;
    return expectAllToEnd(
      Array.from({ length: 60 }, (_, at) => ({ time: offsetAt(at) + interval * at, speed: 50 + (at % 7) })),
    );
  });
  return fc.assert(property, { numRuns });
});

test("a table of numbers", () => {
  // Only rows beyond those that tell the layout are read as bytes.
  const head = `x;name;y\n${"1;a;2\n".repeat(200)}`;
  const property = fc.property(edits, async (list) => {
    const tail = Buffer.from(mutate("1,5;b;-2\n3.25;c;4e1\n.5;;7\n", list));
    const read = (chunks) => outcomeOf(() => readNumericTable([Buffer.from(head), ...chunks], "log"));
    const whole = await read([tail]);
    expect(await read([...tail].map((byte) => Uint8Array.of(byte)))).toEqual(whole);
    expect(whole.points?.data.every(Number.isFinite)).not.toBe(false);
  });
  return fc.assert(property, { numRuns });
});

test("a map extract", () => {
  const property = fc.property(edits, async (list) => {
    const map = new MapReader();
    await outcomeOf(() => readOsmXml("log", [Buffer.from(mutate(osmOf([BEND, { maxspeed: "70" }]), list))], map));
    const network = map.finish();
    if (!network) return;
    const [again] = decodeRoads(Buffer.concat([...encodeRoads([network])].map((part) => Buffer.from(part))), "log");
    for (let edge = 0; edge < again.columns.limits.length; edge++) expect(again.lengthOf(edge)).toBeLessThan(Infinity);
  });
  return fc.assert(property, { numRuns });
});

test.each([
  [
    "car",
    '{"timestamp":"2027-01-04T10:00:00Z","obd":{"speed":{"value":30,"unit":"mph"}},"battery":{"voltage_v":380,"current_a":-9}}',
  ],
  ["owntracks/a/b", '{"_type":"location","tst":1800000000,"lat":52,"lon":4,"vel":30}'],
  ["teslamate/cars/1/location", '{"latitude":52,"longitude":4}'],
  ["car/speed_kmh", "48.5"],
])("a message on %s", (topic, text) => {
  const property = fc.property(fc.array(edits, { maxLength: 8 }), async (lists) => {
    const messages = [[], ...lists].map((list) => ({ topic, payload: mutate(text, list) }));
    const samples = await lastValueFrom(from(messages).pipe(samplesInMessages("log", {}), toArray()));
    expect(samples.length).toBeGreaterThan(0);
    expectFiniteModes(samples);
  });
  return fc.assert(property, { numRuns });
});

test("a fleet's batch", async () => {
  const text =
    '{"version":1,"trip":"t","first":0,"columns":["time_s","speed_kmh"],"rows":[[0,50],[1,null],[2,51]],"driver":"Ana"}';
  const property = fc.property(edits, (list) => {
    const batch = parseBatch(mutate(text, list));
    if (typeof batch !== "string") expectFiniteModes(samplesAfter(batch, 0));
  });
  await fc.assert(property, { numRuns });
});

test("a model", () => {
  const samples = [0, 1, 1, 2].map((time, at) => ({ time, speed: 50 + at, steering: 30 * at, throttle: 25 * at }));
  const property = fc.property(edits, async (list) => {
    const model = await outcomeOf(() => parseModel(mutate(JSON.stringify(BUILT_IN_MODEL), list.slice(0, 1))));
    if (model.modes) expectFiniteModes(samples, model);
  });
  return fc.assert(property, { numRuns });
});

test.each(["7E8 10 08 41 0D 32 0C 1F 40\r7E8 21 49 66", "008\r0: 41 0D 32 0C 1F 40\r1: 49 66", "48 6B 10 41 0D 32 43"])(
  "a dongle's reply such as %j",
  async (reply) => {
    const isWhole = (list) => [...parseReply(mutate(reply, list).split("\r")).values.values()].every(Number.isInteger);
    await fc.assert(fc.property(edits, isWhole), { numRuns });
  },
);

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PlainRow } from "../../src/ingest/formats/plain-row.js";
import { LogParser } from "../../src/ingest/log-parser.js";

function parse(text) {
  const parser = new LogParser("log");
  const samples = [...Buffer.from(text)].flatMap((byte) => parser.push(Uint8Array.of(byte)));
  return { samples: [...samples, ...parser.end()], skipped: parser.skipped };
}

const CLEAN = "time_s,speed_kmh,steering_deg\n0,50.5,-3\n0.5,51,\n1,,2.25\n";
const SAMPLES = [
  { time: 0, speed: 50.5, steering: -3 },
  { time: 0.5, speed: 51 },
  { time: 1, steering: 2.25 },
];

describe("a log reads as the clean one", () => {
  test.each([
    ["as it is", CLEAN],
    ["with CRLF and a byte-order mark", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
    ["with CR alone and no last line end", CLEAN.trim().replaceAll("\n", "\r")],
    ["with semicolons and decimal commas", CLEAN.replaceAll(",", ";").replaceAll(".", ",")],
    ["with a negative number in brackets", CLEAN.replace("-3", "(3)")],
    ["with a minus behind its number", CLEAN.replace("-3", "3-")],
    ["with tabs", CLEAN.replaceAll(",", "\t")],
    ["with every cell quoted", CLEAN.replace(/[^,\n]+/g, '"$&"')],
    ["with spaces and capitals", CLEAN.toUpperCase().replaceAll(",", " , ")],
    ["under a title, with empty rows", `My drive, Zürich\n\n${CLEAN.replace("\n0.5", "\n,,\n\n0.5")}`],
    ["with its header repeated", CLEAN.replace("\n1,", "\ntime_s,speed_kmh,steering_deg\n1,")],
    ["with placeholders", CLEAN.replace("51,", "51,NaN").replace(",,", ",-,")],
    ["with other columns", 'note,steering_deg,time_s,speed_kmh\n"a, b",-3,0,50.5\n,,0.5,51\nc,2.25,1,\n'],
    [
      "with line breaks in a note",
      'time_s,note,speed_kmh,steering_deg\n0,17" rims,50.5,-3\n0.5,"a\n\nb, ""c""\nd",51,\n1,,,2.25\n',
    ],
    [
      "as JSON Lines",
      '{"time_s":0,"speed_kmh":50.5,"steering_deg":-3}\n\n{"time_s":0.5,"speed_kmh":"51","steering_deg":null}\n{"time_s":1,"steering_deg":2.25,"x":[]}',
    ],
  ])("%s", (_, text) => expect(parse(text)).toEqual({ samples: SAMPLES, skipped: undefined }));
});

test("bad rows are skipped and counted, with the first one's line", () => {
  const { samples, skipped } = parse(`${CLEAN}2,fast,0\n3,50,0,0,7\n4,5`);
  expect(samples).toEqual(SAMPLES);
  expect(skipped).toEqual({ count: 3, firstLine: 5, firstReason: 'speed_kmh is "fast", not a number' });
});

test("a stray quote costs one row, and holds up no other", () => {
  const parser = new LogParser("log");
  expect(parser.push(Buffer.from(CLEAN.replace("\n0.5", '\n0.2,"50\n0.5')))).toEqual(SAMPLES);
  expect(parser.skipped).toEqual({ count: 1, firstLine: 3, firstReason: "a quote is never closed" });
});

test.each([
  ["", "log: it is empty"],
  ["\0\x01\x02", "not UTF-8 text"],
  ["Title\ntime_s,rpm\n0,800\n", 'log:2: no speed column among "time_s", "rpm"'],
  ["time_s,speed_kmh\n", "no rows"],
  ["time_s,speed_kmh\n2,50\n1,50\n0,50\n", "run backwards"],
  ["time_s,speed_kmh\n0,\n1,\n", "no row has a speed"],
  ["time_s,speed_kmh\n0,5,50,5\n1,0,51,5\n", "log:2: 4 cells under a header of 2"],
])("%j is refused", (text, words) => expect(() => parse(text)).toThrow(words));

test("an endless line is refused before it fills memory", () => {
  const parser = new LogParser("log");
  expect(() => {
    for (let chunk = 0; chunk < 100; chunk++) parser.push(Buffer.alloc(2 ** 16, "1"));
  }).toThrow("longer than 1 MB");
});

test("the quick number reader equals Number", async () => {
  const decimal = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
    fc.stringMatching(/^-?\d{1,10}\.\d{0,9}$/),
  );
  const row = new PlainRow(",", Float64Array.of(0, 1), Number);
  await fc.assert(
    fc.property(decimal, (text) => {
      expect(row.read(Buffer.from(`x,${text}\n`), 0)).toBe(text.length + 3);
      expect(row.values[1]).toBe(Number(text));
    }),
    { numRuns: 2000 },
  );
});

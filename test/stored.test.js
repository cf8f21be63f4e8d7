// What users have stored must open in every later version.
import { expect, test } from "vitest";
import { RECORDING_HEADER, recordingLine } from "../src/drive/native-log.js";
import { CHANNELS } from "../src/drive/sample.js";
import { parseBatch, sampleIn } from "../src/fleet/batch.js";
import { samplesSubject } from "../src/fleet/names.js";
import { LogParser } from "../src/ingest/log-parser.js";
import { jsonLines, modewatch, succeed } from "./support/command.js";

const FOLDER = "test/fixtures/version-1";

test("a model and a recording of version 1 open whole", async () => {
  const args = [`${FOLDER}/recording.csv`, "--model", `${FOLDER}/model.json`, "--json"];
  const { stdout, stderr } = await modewatch(["alerts", ...args]);
  expect(stderr).toBe("");
  expect(jsonLines(stdout)).toMatchObject([{ level: "unsafe", kind: "cornering", mode: "Fast bend" }]);
  expect(jsonLines(await succeed(["report", ...args]))).toMatchObject([
    { driver: "Ana", vehicle: "van-7", seconds: 40 },
  ]);
});

test("a recording gives back every channel", () => {
  const samples = [1, 2, 3].map((row) => Object.fromEntries(CHANNELS.map((channel, at) => [channel, row + at / 4])));
  const parser = new LogParser("recording");
  const text = RECORDING_HEADER + samples.map((sample) => recordingLine(sample)).join("");
  expect([...parser.push(Buffer.from(text)), ...parser.end()]).toEqual(samples);
});

test("a fleet's batch of version 1 is found and read", () => {
  expect(samplesSubject("van-7")).toBe("modewatch.samples.9.van-7");
  const { rows } = parseBatch('{"version":1,"trip":"t","first":0,"rows":[[0.5,48,null,-3]]}');
  expect(rows.map(sampleIn)).toEqual([{ time: 0.5, speed: 48, steering: -3 }]);
});

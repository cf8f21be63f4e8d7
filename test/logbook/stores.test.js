import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openLogbook } from "../../src/node/logbook/open-logbook.js";
import { progressOf } from "../../src/report/progress.js";
import { describeInBrowser, openScript } from "../support/browser.js";
import { scratch } from "../support/command.js";
import { noiseOf } from "../support/drives.js";
import { near } from "../support/hazards.js";
import { scenariosFor } from "./scenarios.js";

const words = (text) => expect.stringContaining(text);

function behavesAsALogbook(run) {
  test("a drive counts once: as the same file, as either export, and within a longer log", async () => {
    expect(await run("duplicates")).toEqual({
      counts: [
        [0, 1],
        [0, 1],
        [0, 1],
        [1, 1],
      ],
      trips: 2,
    });
  });

  test("a fuller copy takes a trip's place, and keeps what was said of it", async () => {
    expect(await run("fuller")).toEqual([150, "Ana", "a deer", false, 1, 1]);
  });

  test("a trip keeps the settings that judged it, until it is judged anew", async () => {
    expect(await run("settings")).toEqual([
      [true, 50],
      [false, null],
    ]);
  });

  test("excused alerts leave the safety score, outlast a new judgement, and can count again", async () => {
    const { before, excused, judged, after, unknown } = await run("excuses");
    expect(excused).toEqual({ safety: expect.any(Number), economy: before.economy, unsafe: 0, note: "<b>a deer</b>" });
    expect(excused.safety).toBeGreaterThan(before.safety + 30);
    expect([judged, after, unknown]).toEqual([excused, before, words("no alert")]);
  });

  test("trips are filtered and added up in local time", async () => {
    expect(await run("filters")).toEqual({
      counts: [2, 1, 2, 2, 1],
      weeks: ["2026-03-30 1", "2026-03-02 1", "2026-02-23 1"],
      months: ["2026-04-01 1", "2026-03-01 2"],
      drivers: 2,
      badDate: words("no date"),
    });
  });

  test("only alerts that recur make a place", async () => {
    expect(new Set((await run("places")).map(String))).toEqual(new Set(["2,47"]));
  });

  test("a private trip loses its positions and nothing else, and its neighbour keeps its own", async () => {
    expect(await run("privacy")).toEqual({
      isSame: true,
      stored: [false, true],
      drawn: [false, true],
      gpx: words("no positions"),
    });
  });

  test("a recording is picked up, loses a deleted trip, and goes with its last", async () => {
    expect(await run("deletion")).toEqual({
      half: { ids: ["mine+72000"], isStored: false },
      isWhole: true,
      left: [[], []],
      again: words("no trip"),
    });
  });

  test("a live drive is filed as it was seen, and can be looked at and changed meanwhile", async () => {
    const { filed, raised, ...seen } = await run("live");
    // What the sensors showed on a deleted trip no longer calibrates the next.
    expect(filed).toEqual(raised.map((time) => (time < 200 ? time : near(time, 0.5))));
    expect(seen).toEqual({
      whileDriving: words("still being recorded"),
      seconds: [69, 150, near(150, 1)],
      note: "early",
      others: [],
    });
  });

  test("a log that holds no trip costs no other, and leaves nothing", async () => {
    expect(await run("refusals")).toEqual({
      added: 1,
      refused: 2,
      remarks: ["notes.csv", "parked.csv"],
      recordings: 1,
    });
  });
}

describe("the logbook in SQLite", () =>
  behavesAsALogbook((name) => {
    const folder = scratch("logbook");
    mkdirSync(join(folder, "drives"), { recursive: true });
    const record = async (stamp, text) => {
      appendFileSync(join(folder, `drives/${stamp}.csv`), text);
      return `drives/${stamp}.csv`;
    };
    return scenariosFor({ logbook: openLogbook(folder), record })[name]();
  }));

describeInBrowser("the logbook in IndexedDB", () =>
  behavesAsALogbook(async (name) => (await openScript("test/logbook/in-page.js")).evaluate((own) => run(own), name)),
);

test("progress is seldom claimed of scatter alone, and mostly of a real gain", () => {
  const noise = noiseOf(1);
  const shareClaimed = (trips, gain) => {
    const claims = Array.from({ length: 400 }, () => {
      const tripAt = (_, at) => {
        const safety = Math.round(65 + (gain * at) / trips + noise(8));
        return {
          seconds: 600 + 100 * (at % 7),
          scores: { safety, economy: 70, ecology: 70 },
          losses: { safety: {}, economy: {}, ecology: {} },
        };
      };
      return progressOf(Array.from({ length: trips }, tripAt)).changes.safety;
    });
    return claims.filter((claim) => claim !== "unclear").length / claims.length;
  };
  expect(Math.max(shareClaimed(6, 0), shareClaimed(30, 0), shareClaimed(4, 80))).toBeLessThan(0.03);
  expect(shareClaimed(30, 30)).toBeGreaterThan(0.9);
});

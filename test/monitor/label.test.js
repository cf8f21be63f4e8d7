import { from, lastValueFrom, of, toArray } from "rxjs";
import { expect, test } from "vitest";
import { prepare } from "../../src/index.js";
import { watch } from "../../src/monitor/monitor.js";
import { simulated } from "../support/drives.js";

test("the driver's label never changes twice within 3 s of calm driving, though the mode does", async () => {
  const samples = from(simulated({ route: "town", seconds: 600 }));
  const events = await lastValueFrom(watch({ id: "car", samples }, of(prepare()), () => {}).pipe(toArray()));
  const shortestStay = (type, modeOf) => {
    const changes = [];
    let time = 0;
    for (const event of events) {
      time = event.type === "moment" ? event.moment.time : time;
      if (event.type === type && modeOf(event) !== changes.at(-1)?.mode) changes.push({ time, mode: modeOf(event) });
    }
    return Math.min(...changes.slice(1).map((change, at) => change.time - changes[at].time));
  };
  expect(shortestStay("assessment", ({ mode }) => mode)).toBeLessThan(2);
  expect(shortestStay("status", ({ status }) => status.mode)).toBeGreaterThanOrEqual(2.9);
});

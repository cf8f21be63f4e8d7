import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, monitorArgs, startBroker, startWorker } from "../fleet/fleet.js";
import { jsonLines, scratch, succeed } from "../support/command.js";
import { csvOf, simulated } from "../support/drives.js";
import { describeWithProgram } from "../support/needs.js";

const drive = (seed, from) =>
  simulated({ route: "country", seconds: 150, episodes: 2, seed }).map((sample) => ({
    ...sample,
    time: from + sample.time,
  }));
const TWO_TRIPS = csvOf([...drive(1, 0), ...drive(2, 4000)]);
const tripsIn = async (log) => jsonLines(await succeed(["report", log, "--json"]));
const idsIn = async (log) => (await tripsIn(log)).map(({ id }) => id);

test("a trip of another program's log keeps its id under another name and separator, and no other has it", async () => {
  const ids = await idsIn(scratch("a.csv", TWO_TRIPS));
  expect(await idsIn(scratch("b.csv", TWO_TRIPS.replaceAll(",", ";")))).toEqual(ids);
  expect(new Set([...ids, ...(await idsIn(scratch("c.csv", csvOf(drive(3, 0)))))]).size).toBe(3);
});

describeWithProgram("nats-server")("a recorded trip", () => {
  test("has the same id and alerts in its recording, in the fleet and in an export", async () => {
    const [{ url }, drives, exported] = [await startBroker(), scratch("drives"), scratch("export")];
    await startWorker(url);
    await succeed(monitorArgs(url, "van", "--record", drives), TWO_TRIPS);
    const trips = await tripsIn(join(drives, readdirSync(drives)[0]));
    expect(trips.map(({ id }) => id)).toEqual([expect.stringMatching(/Z-[\da-f]{8}$/), `${trips[0].id}+4000`]);

    const tripsOfAlerts = async () =>
      jsonLines(await succeed(["fleet", "alerts", "--nats", url, "--json"])).map(({ trip }) => trip);
    await eventually(tripsOfAlerts).toEqual(
      trips.flatMap(({ id, alerts }) => Array(alerts.unsafe + alerts.caution).fill(id)),
    );
    await succeed(["fleet", "export", "--nats", url, "--vehicle", "van", "-o", exported]);
    expect(await idsIn(exported)).toEqual(trips.map(({ id }) => id));
  });
});

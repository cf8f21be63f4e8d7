import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { zipOf } from "../../src/ingest/formats/zip.js";
import { DEFAULT_SETTINGS, withPreferences } from "../../src/monitor/preferences.js";
import { openLog } from "../../src/node/files/open-log.js";
import { openLogbook } from "../../src/node/logbook/open-logbook.js";
import { scratch } from "../support/command.js";
import { csvOf } from "../support/drives.js";
import { newUser } from "../support/user.js";
import { driveFrom } from "./scenarios.js";

const logbookOf = ({ folder }) => openLogbook(folder);

async function contentsOf(logbook) {
  const { trips } = await logbook.overview({}, 9);
  const all = [];
  for (const { id } of trips.sort((a, b) => a.km - b.km))
    all.push({ ...(await logbook.trip(id)), traces: (await logbook.traces(id)).encode() });
  return JSON.parse(JSON.stringify(all));
}

/** Two trips of one log, judged by a model and limits of their own, of which one is private and one has an excuse. */
async function usedLogbook() {
  const logbook = logbookOf(newUser());
  const path = scratch("day.csv", csvOf([...driveFrom(47.1, 1), ...driveFrom(52.7, 2, 72_000)]));
  const { model } = DEFAULT_SETTINGS;
  const modes = model.modes.map((mode) => ({ ...mode, name: `My ${mode.name}` }));
  const settings = {
    ...withPreferences(DEFAULT_SETTINGS, { limits: "wet", topSpeed: 70 }),
    model: { ...model, modes },
  };
  const [first, second] = (await logbook.add([() => openLog(path)], settings, expect.fail, "Ana")).added;
  await logbook.makePrivate(first.id);
  await logbook.excuse((await logbook.trip(second.id)).alerts.find(({ level }) => level === "unsafe").id, "a deer");
  return logbook;
}

test("an export of all trips brings back each as it stood, from its zip or unpacked", async () => {
  const logbook = await usedLogbook();
  const [files, expected] = [await logbook.exportAll(), await contentsOf(logbook)];
  const zip = scratch("trips.zip", Buffer.from(await (await zipOf(files)).arrayBuffer()));
  const folder = scratch("unpacked");
  mkdirSync(folder, { recursive: true });
  for (const { name, text } of files) writeFileSync(join(folder, name), await text());

  const user = newUser();
  await user.succeed("logbook", "add", zip);
  expect(await contentsOf(logbookOf(user))).toEqual(expected);
  expect((await user.run("logbook", "add", folder)).stderr).toContain("Added 0 trips; the logbook had 2 already");

  const other = newUser();
  const [, damaged] = files;
  writeFileSync(join(folder, damaged.name), (await damaged.text()).replace('"scores":{', '"scores":7,"was":{'));
  expect((await other.run("logbook", "add", folder)).stderr).toMatch(/\.trip: it is damaged.*Added 1 trip/s);
  expect(expected).toContainEqual((await contentsOf(logbookOf(other)))[0]);
});

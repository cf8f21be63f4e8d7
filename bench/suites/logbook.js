import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { sensorLoggerFiles, zipOf } from "../../test/support/gps.js";
import { sensed } from "../../test/support/phone.js";
import { thousandKilometres } from "../drives.js";
import { median, modewatch, report, reportFigure, scratch } from "../harness.js";
import { serve, startBrowser } from "../programs.js";

const TRIPS = 10_000;

function asNewUser() {
  process.env.XDG_DATA_HOME = mkdtempSync(join(scratch, "user-"));
  return join(process.env.XDG_DATA_HOME, "modewatch");
}

function timeAdding() {
  const { folder, note } = thousandKilometres();
  const { seconds } = median(3, () => asNewUser() && modewatch("logbook", "add", folder));
  reportFigure("logbook add, 1,000 km", seconds, "s", 3, note);
}

/** An hour from a phone, with a few alerts. */
function hourLongTrip() {
  const drive = {
    speed: (time) => 70 + 15 * Math.sin(time / 30),
    lateral: (time) => (time % 1200 > 1197 ? 6 : 0),
    rate: 25,
  };
  const path = join(scratch, "hour.zip");
  writeFileSync(path, zipOf(sensorLoggerFiles(sensed(3600, drive))));
  return path;
}

/** Copies of one trip's rows, three a day by five drivers, each at its own place. It also runs in a page. */
function copiesOf({ entries: [entry], details: [details], recordings: [recording] }, count) {
  const copies = (row, change) =>
    Array.from({ length: count - 1 }, (_, at) => ({ ...row, id: `copy-${at}`, ...change?.(at) }));
  const entryAt = (at) => ({
    startedAt: entry.startedAt - (at + 1) * 8 * 3_600_000,
    driver: `Driver ${at % 5}`,
    scores: { ...entry.scores, safety: 60 + (at % 37) },
    places: entry.places.map((place) => ({ ...place, latitude: place.latitude + (at % 500) / 100 })),
  });
  return { entries: copies(entry, entryAt), details: copies(details), recordings: copies(recording) };
}

/** From the change of address to the task after the frame that has the element. */
const paintedAfter = (page, address, selector) =>
  page.evaluate(
    async ([hash, wanted]) => {
      const frame = () => new Promise(requestAnimationFrame);
      location.hash = "settings";
      while (!document.querySelector(".settings")) await frame();
      const start = performance.now();
      location.hash = hash;
      while (!document.querySelector(wanted)) await frame();
      await new Promise(setTimeout);
      return performance.now() - start;
    },
    [address, selector],
  );

async function timeViews(page, where, id) {
  await page.reload();
  const note = `${where}, ${TRIPS.toLocaleString("en")} trips`;
  reportFigure("the list and the trends", await paintedAfter(page, "logbook", ".progress .plot"), "ms", 500, note);
  await page.locator(".place").first().waitFor();
  reportFigure(
    "one driver's list and trend",
    await paintedAfter(page, "logbook?driver=Driver+3", ".progress .plot"),
    "ms",
    500,
    note,
  );
  await page.locator(".place").first().waitFor();
  reportFigure(
    "an hour's trip with its map",
    await paintedAfter(page, `logbook?trip=${id}`, "path.route"),
    "ms",
    1000,
    note,
  );
}

async function timeLaptop(browser, log) {
  const folder = asNewUser();
  const [id] = modewatch("logbook", "add", log).output.split(" ");
  const database = new DatabaseSync(join(folder, "logbook.db"));
  const rowsOf = (table) => [
    table,
    database
      .prepare(`SELECT json FROM ${table}`)
      .all()
      .map(({ json }) => JSON.parse(json)),
  ];
  const copies = copiesOf(Object.fromEntries(["entries", "details", "recordings"].map(rowsOf)), TRIPS);
  database.exec("BEGIN");
  for (const [table, rows] of Object.entries(copies)) {
    const insert = database.prepare(`INSERT INTO ${table} VALUES (?, ?)`);
    for (const row of rows) insert.run(row.id, JSON.stringify(row));
  }
  database.exec("COMMIT");
  const [{ url, child }, page] = [await serve("logbook"), await browser.newPage()];
  await page.goto(`${url}#settings`);
  await timeViews(page, "SQLite", id);
  child.kill();
  report({ job: "logbook list", ours: modewatch("logbook", "list", "--json").seconds, note: "10,000 trips" });
  report({ job: "logbook delete", ours: modewatch("logbook", "delete", "copy-1").seconds, note: "10,000 trips" });
}

async function timePhone(browser, log) {
  const [{ url, child }, page] = [await serve("app"), await browser.newPage()];
  await page.goto(`${url}#logbook`);
  await page.getByLabel("Add logs").setInputFiles(log);
  const id = (await page.locator("td a").getAttribute("href")).split("=")[1];
  await page.evaluate(`window.copiesOf = ${copiesOf}; location.hash = "settings"`);
  await page.evaluate(async (count) => {
    const settled = (request) => new Promise((done) => request.addEventListener("success", () => done(request.result)));
    const tables = ["entries", "details", "recordings"];
    const transaction = (await settled(indexedDB.open("modewatch"))).transaction(tables, "readwrite");
    const rows = {};
    for (const table of tables) rows[table] = await settled(transaction.objectStore(table).getAll());
    for (const [table, copies] of Object.entries(copiesOf(rows, count)))
      for (const row of copies) transaction.objectStore(table).put(row);
    await new Promise((done) => transaction.addEventListener("complete", done));
  }, TRIPS);
  await timeViews(page, "IndexedDB", id);
  child.kill();
}

timeAdding();
const [browser, log] = [await startBrowser(), hourLongTrip()];
await timeLaptop(browser, log);
await timePhone(browser, log);
await browser.close();

// What every logbook must do. Each scenario runs in Node on SQLite, and in Chromium on IndexedDB, and gives what it saw.
import { of, Subject } from "rxjs";
import { recordingHeader, recordingLine } from "../../src/drive/native-log.js";
import { readLog } from "../../src/ingest/read-log.js";
import { RecordingFollower } from "../../src/logbook/following.js";
import { fanOut, watch } from "../../src/monitor/monitor.js";
import { DEFAULT_SETTINGS, withPreferences } from "../../src/monitor/preferences.js";
import { simulate } from "../../src/simulate/simulate.js";

/** A drive due north from a latitude, with unsafe episodes. */
export function driveFrom(latitude, seed, from = 0) {
  let metres = 0;
  return [...simulate({ route: "country", seconds: 150, episodes: 3, seed }).samples].map((sample) => {
    metres += sample.speed / 36;
    return { ...sample, time: from + sample.time, latitude: latitude + metres / 111_195, longitude: 11.25 };
  });
}

const csvOf = (samples, facts) =>
  recordingHeader([]) + samples.map((sample, at) => recordingLine(sample, [], at === 0 ? facts : undefined)).join("");
const opener = (name, text) => () => readLog(name, () => [new TextEncoder().encode(text)]);
const TWO_TRIPS = [...driveFrom(47.1, 1), ...driveFrom(52.7, 2, 72_000)];
const refusal = (promise) =>
  promise.then(
    () => "done",
    (error) => error.message,
  );

/** `rig` has the logbook, and `record(name, text)`, which adds to a monitor's recording and gives its id. */
export function scenariosFor({ logbook, record }) {
  const add = (text, settings = DEFAULT_SETTINGS, driver = undefined) =>
    logbook.add([opener("a/drive.csv", text)], settings, () => {}, driver);
  const list = async (filter = {}) => (await logbook.overview(filter, 100)).trips;
  const hasPositions = async (id) => (await logbook.traces(id)).column("latitude").some(Number.isFinite);
  const storedText = async () => {
    const { store } = logbook;
    const tables = await store.transact("read", async (all) => [
      await all.all("recordings"),
      await all.all("entries"),
      await all.all("details"),
    ]);
    let text = JSON.stringify(tables);
    for (const { id } of tables[0])
      for await (const bytes of store.recordings.read(id)) text += new TextDecoder().decode(bytes);
    return text;
  };

  return {
    async duplicates() {
      const text = csvOf(driveFrom(47.1, 1), { started: "2026-05-01T08:00:00Z" });
      const [{ id }] = (await add(text)).added;
      const again = [text, await logbook.exportTrip(id, "csv"), await logbook.exportTrip(id, "gpx"), csvOf(TWO_TRIPS)];
      const counts = [];
      for (const copy of again) counts.push(await add(copy).then(({ added, known }) => [added.length, known.length]));
      return { counts, trips: (await list()).length };
    },

    async fuller() {
      const samples = driveFrom(47.1, 1);
      const [{ id }] = (await add(csvOf(samples.slice(0, 700), { recording: "mine" }), DEFAULT_SETTINGS, "Ana")).added;
      await logbook.excuse((await logbook.trip(id)).alerts[0].id, "a deer");
      await logbook.makePrivate(id);
      await add(csvOf(samples, { recording: "mine" }));
      await add(csvOf(samples.slice(0, 900), { recording: "mine" }));
      const { listed, alerts } = await logbook.trip(id);
      const recordings = await logbook.store.transact("read", (tables) => tables.all("recordings"));
      const hasPlace = /47\.1\d{4}/.test(await storedText());
      return [listed.seconds, listed.driver, alerts[0].note, hasPlace, (await list()).length, recordings.length];
    },

    async settings() {
      const [{ id }] = (await add(csvOf(driveFrom(47.1, 1)), withPreferences(DEFAULT_SETTINGS, { topSpeed: 50 })))
        .added;
      const seen = async () => {
        const { alerts, settings } = await logbook.trip(id);
        return [alerts.some(({ kind }) => kind === "speeding"), settings.limits.topSpeed ?? null];
      };
      const before = await seen();
      await logbook.judgeAnew(id, DEFAULT_SETTINGS);
      return [before, await seen()];
    },

    async excuses() {
      const [, { id }] = (await add(csvOf(TWO_TRIPS))).added;
      const { alerts } = await logbook.trip(id);
      const seen = async () => {
        const {
          listed,
          alerts: [first],
        } = await logbook.trip(id);
        return {
          safety: listed.scores.safety,
          economy: listed.scores.economy,
          unsafe: listed.alerts.unsafe,
          note: first.note ?? null,
        };
      };
      const before = await seen();
      await Promise.all(alerts.map((alert) => logbook.excuse(alert.id, "<b>a deer</b>")));
      const excused = await seen();
      for (const alert of alerts) await logbook.excuse(alert.id, null);
      const after = await seen();
      for (const alert of alerts) await logbook.excuse(alert.id, "<b>a deer</b>");
      await logbook.judgeAnew(id, DEFAULT_SETTINGS);
      return { before, excused, after, judged: await seen(), unknown: await refusal(logbook.excuse(`${id}:x`, "")) };
    },

    async filters() {
      for (const [seed, driver, vehicle, started] of [
        [1, "Ana", "van", "2026-03-01T23:30:00"],
        [2, "ana", "car", "2026-03-02T00:30:00"],
        [3, undefined, "van", "2026-04-02T12:00:00"],
      ])
        await add(csvOf(driveFrom(47.1, seed), { driver, vehicle, started }));
      const filters = [
        { driver: "ANA" },
        { driver: "" },
        { vehicle: "van" },
        { since: "2026-03-02" },
        { until: "2026-03-01" },
      ];
      const counts = [];
      for (const filter of filters) counts.push((await list(filter)).length);
      await logbook.setDriver((await list())[0].id, " Bo ");
      const { weeks, months, drivers } = await logbook.overview({}, 0);
      const brief = (periods) => periods.map(({ from, trips }) => `${from} ${trips}`);
      return {
        counts,
        weeks: brief(weeks),
        months: brief(months),
        drivers: drivers.length,
        badDate: await refusal(list({ since: "2026-02-30" })),
      };
    },

    async places() {
      const again = driveFrom(47.1, 1).map((sample) => ({ ...sample, speed: 1.01 * sample.speed }));
      for (const samples of [driveFrom(47.1, 1), again, driveFrom(52.7, 2)]) await add(csvOf(samples));
      return (await logbook.places({})).map(({ trips, latitude }) => [trips, Math.round(latitude)]);
    },

    async privacy() {
      const [first, second] = (await add(csvOf(TWO_TRIPS))).added.map(({ id }) => id);
      const before = (await logbook.trip(first)).summary;
      await logbook.makePrivate(first);
      await logbook.judgeAnew(first, DEFAULT_SETTINGS);
      const text = await storedText();
      return {
        isSame: JSON.stringify((await logbook.trip(first)).summary) === JSON.stringify(before),
        stored: [/47\.1\d{4}/.test(text), /52\.7\d{4}/.test(text)],
        drawn: [await hasPositions(first), await hasPositions(second)],
        gpx: await refusal(logbook.exportTrip(first, "gpx")),
      };
    },

    async deletion() {
      await record("2026-05-01T08-00-00Z", csvOf(TWO_TRIPS, { started: "2026-05-01T08:00:00Z", recording: "mine" }));
      const [second, first] = (await list()).map(({ id }) => id);
      const before = await logbook.exportTrip(second, "csv");
      await logbook.delete(first);
      const half = { ids: (await list()).map(({ id }) => id), isStored: /47\.1\d{4}/.test(await storedText()) };
      const isWhole = (await logbook.exportTrip(second, "csv")) === before && (await hasPositions(second));
      await logbook.delete(second);
      return {
        half,
        isWhole,
        left: [await list(), await logbook.store.recordings.list()],
        again: await refusal(logbook.delete(first)),
      };
    },

    async live() {
      const settings = withPreferences(DEFAULT_SETTINGS, { topSpeed: 50 });
      const [samples, follower, raised] = [
        new Subject(),
        new RecordingFollower(async () => logbook.store, console.error),
        [],
      ];
      const note = ({ type, alert }) => type === "alert" && alert.clearedAt !== null && raised.push(alert.raisedAt);
      watch({ id: "live", samples }, of(settings), () => {})
        .pipe(fanOut(follower.hear, note))
        .subscribe();
      const [header, ...lines] = csvOf(TWO_TRIPS, { recording: "live" }).split(/(?<=\n)/);
      const driveOn = async (from, to) => {
        for (const sample of TWO_TRIPS.slice(from, to)) samples.next(sample);
        return record("2026-05-01T08-00-00Z", (from === 0 ? header : "") + lines.slice(from, to).join(""));
      };
      await follower.follow(await driveOn(0, 700));
      const [early] = await list();
      await logbook.excuse((await logbook.trip(early.id)).alerts[0].id, "early");
      const whileDriving = await refusal(logbook.delete(early.id));
      await driveOn(700, 2200);
      await list();
      const first = await logbook.trip(early.id);
      await logbook.delete(early.id);
      await driveOn(2200, Infinity);
      samples.complete();
      await follower.end();
      const [last, ...others] = await list();
      const filed = [...first.alerts, ...(await logbook.trip(last.id)).alerts].map(({ raisedAt }) => raisedAt);
      return {
        whileDriving,
        seconds: [early, first.listed, last].map(({ seconds }) => seconds),
        note: first.alerts[0].note,
        others,
        filed,
        raised: raised.sort((a, b) => a - b),
      };
    },

    async refusals() {
      const remarks = [];
      const parked = csvOf([0, 1, 2].map((time) => ({ time, speed: 0 })));
      const logs = [
        opener("notes.csv", "a,b\n1,2\n"),
        opener("parked.csv", parked),
        opener("good.csv", csvOf(driveFrom(47.1, 1))),
      ];
      const { added, refused } = await logbook.add(logs, DEFAULT_SETTINGS, (text) => remarks.push(text.split(":")[0]));
      const recordings = await logbook.store.transact("read", (tables) => tables.all("recordings"));
      return { added: added.length, refused, remarks, recordings: recordings.length };
    },
  };
}

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { deleteVehicle, storedBatches } from "../../src/fleet/archive.js";
import { openLog } from "../../src/index.js";
import { jsonLines, modewatch, scratch, serve, succeed } from "../support/command.js";
import { csvOf, simulated } from "../support/drives.js";
import { describeWithProgram, describeWithShared, SHARED } from "../support/needs.js";
import {
  ask,
  eventually,
  fleetAlerts,
  getJson,
  localAlerts,
  scoredIn,
  startBroker,
  startWorker,
  storeAt,
} from "./fleet.js";

const START = Math.floor(Date.now() / 1000) - 7200;
const iso = (time) => new Date(1000 * (START + time)).toISOString();
const post = (url, json) => fetch(url, { method: "POST", body: JSON.stringify(json) });

/** Each sends one fix as its kind of tracker would. */
const FORMS = {
  query(url, id, { time, speed, heading, latitude: lat, longitude: lon }) {
    const fields = {
      id,
      timestamp: Math.round(1000 * (START + time)),
      lat,
      lon,
      speed: speed / 1.852,
      bearing: heading,
    };
    return fetch(`${url}&${new URLSearchParams(Object.entries(fields).filter(([, value]) => value || value === 0))}`);
  },
  json: (url, id, { time, speed, heading = -1, latitude, longitude }) =>
    post(url, {
      device_id: id,
      location: { timestamp: iso(time), coords: { latitude, longitude, heading, speed: speed / 3.6 } },
    }),
  forwarded: (url, id, { time, speed, heading: course, latitude, longitude }) =>
    post(url, {
      device: { id: 7, uniqueId: id },
      position: {
        deviceId: 7,
        fixTime: iso(time),
        valid: true,
        latitude,
        longitude,
        course,
        speed: speed / 1.852,
        attributes: { driverUniqueId: "Ana" },
      },
    }),
};

async function startFleet() {
  const broker = await startBroker();
  await startWorker(broker.url);
  const { url: gateway } = await serve(["fleet", "gateway", "--nats", broker.url]);
  const send = async (form, id, fixes) => {
    for (const fix of fixes) expect((await FORMS[form](gateway, id, fix)).status).toBe(200);
  };
  return { broker, url: broker.url, gateway, send };
}

const FIXES = simulated({ route: "country", style: "aggressive", seconds: 300, episodes: 4, gps: true })
  .filter(({ latitude }) => latitude !== undefined)
  .map(({ time, speed, heading, latitude, longitude }) => ({ time, speed, heading, latitude, longitude }));

describeWithProgram("nats-server")("the gateway", () => {
  describeWithShared("with a real drive", () => {
    test("gives the alerts of its file, in each of the three forms", async () => {
      const { url, send } = await startFleet();
      const file = join(SHARED, "phones/logger.gpx");
      const samples = [];
      for await (const batch of openLog(file).batches) samples.push(...batch);
      const fixes = samples.map((sample) => ({ ...sample, time: sample.time - samples[0].time }));
      await succeed(["fleet", "model", "--nats", url, "--limits", "snow", "--top-speed", "40"]);
      await sleep(1000);
      await Promise.all(Object.keys(FORMS).map((form) => send(form, form, fixes)));
      const expected = jsonLines(await succeed(["alerts", file, "--json", "--limits", "snow", "--top-speed", "40"]));
      expect(expected.length).toBeGreaterThan(2);
      await eventually(() => fleetAlerts(url)).toEqual({ query: expected, json: expected, forwarded: expected });
    }, 60_000);
  });

  test("reports that are doubled, out of order or late give the alerts of those in order", async () => {
    const { url, send } = await startFleet();
    const expected = await localAlerts(csvOf(FIXES));
    expect(expected.length).toBeGreaterThan(2);
    const [shuffled] = await fc.sample(fc.shuffledSubarray([...FIXES, ...FIXES], { minLength: 2 * FIXES.length }), {
      numRuns: 1,
      seed: 1,
    });
    await Promise.all([send("json", "mixed", shuffled), send("forwarded", "late", FIXES.slice(150))]);
    await eventually(async () => (await scoredIn(url)).length).toBe(2);
    await send("forwarded", "late", FIXES.slice(0, 160));
    await eventually(() => fleetAlerts(url)).toEqual({ mixed: expected, late: expected });
    await eventually(async () => new Set((await scoredIn(url)).map(({ trips, km }) => `${trips} ${km}`)).size).toBe(1);
    expect((await ask(url, "alerts", "--vehicle", "late"))[0]).toMatchObject({
      driver: "Ana",
      time: iso(FIXES[0].time + expected[0].raisedAt),
    });
  }, 60_000);

  test("a speed that the positions contradict is read in the unit that they show, or else taken from them", async () => {
    const { url, send } = await startFleet();
    const fixes = FIXES.slice(0, 150);
    const kmhInOne = { knots: 1.852, mps: 3.6, kmh: 1, mph: 1.609344, nonsense: 9 };
    const sendIn = async ([id, kmh]) => {
      const own = fixes.map((fix) => ({ ...fix, speed: (1.852 * fix.speed) / kmh }));
      await send("query", id, own.slice(0, 1));
      // The first is judged by then, with nothing to show its unit.
      await sleep(2000);
      await send("query", id, own.slice(1));
    };
    await Promise.all(Object.entries(kmhInOne).map(sendIn));
    const expected = await localAlerts(csvOf(fixes));
    const nonsense = await localAlerts(csvOf(fixes.map(({ speed: _, ...fix }) => fix)));
    expect(expected.length).toBeGreaterThan(0);
    await eventually(() => fleetAlerts(url)).toEqual({
      ...{ knots: expected, mps: expected, kmh: expected, mph: expected },
      ...(nonsense.length > 0 && { nonsense }),
    });
    await eventually(async () => (await ask(url, "ranking")).map(({ km }) => Math.round(km))).toEqual([3, 3, 3, 3, 3]);
  }, 60_000);

  test("a tracker that reports every 30 s has its trips and distance, no score, and is not called silent", async () => {
    const { url, send } = await startFleet();
    const page = await serve(["fleet", "serve", "--nats", url]);
    const fixAt = (time, speed) => ({ time, speed, latitude: 50 + Math.min(time, 600) / 8000, longitude: 4 });
    const times = (from, to) => Array.from({ length: (to - from) / 30 }, (_, at) => from + 30 * at);
    await send("query", "slow", [
      ...times(0, 600).map((time) => fixAt(time, 50)),
      ...times(600, 3600).map((time) => fixAt(time, 0)),
    ]);
    await eventually(() => ask(url, "ranking")).toMatchObject([
      {
        vehicle: "slow",
        trips: 1,
        km: expect.closeTo(8.1, 0),
        scores: null,
        reason: expect.stringContaining("every 30 s"),
      },
    ]);
    expect((await getJson(`${page.url}live`)).vehicles).toMatchObject([{ status: "parked", longitude: 4 }]);
  });

  test("a backlog that fills a gap makes one trip, heartbeats push none out, and a new driver begins another", async () => {
    const { url, send, gateway } = await startFleet();
    const fixesOf = (from, to, speed = 50) =>
      Array.from({ length: (to - from) / 2 }, (_, at) => ({
        time: from + 2 * at - 80_000,
        speed: speed && speed + (at % 2),
      }));
    const tripsOf = async (...flags) =>
      (await ask(url, "ranking", ...flags)).map(({ trips, km }) => [trips, Math.round(km)]);
    await send("json", "van", [...fixesOf(0, 300), ...fixesOf(1200, 1500)]);
    await eventually(tripsOf).toEqual([[2, 8]]);
    await send("json", "van", fixesOf(300, 1200));
    await eventually(tripsOf).toEqual([[1, 21]]);
    for (let hour = 1; hour < 15; hour++) await send("json", "van", fixesOf(3600 * hour, 3600 * hour + 2, 0));
    await send("json", "van", fixesOf(0, 300));
    for (const [driver, from] of [
      ["Ana", 60_000],
      ["Bob", 60_400],
    ])
      for (const fix of fixesOf(from, from + 300)) await FORMS.query(`${gateway}&driverUniqueId=${driver}`, "van", fix);
    await eventually(async () => (await tripsOf("--by", "driver")).sort()).toEqual([
      [1, 21],
      [1, 4],
      [1, 4],
    ]);
  });

  test("an excuse outlasts a late report from before the trip's first, and a wrong clock hides no later report", async () => {
    const { url, send } = await startFleet();
    const page = await serve(["fleet", "serve", "--nats", url]);
    await send("json", "van", FIXES.slice(3));
    await eventually(async () => (await getJson(`${page.url}coaching?count=1`)).placings).toHaveLength(1);
    const { id } = (await ask(url, "alerts")).findLast(({ level }) => level === "unsafe");
    expect((await post(`${page.url}logbook`, { method: "excuse", args: [id, "A deer"] })).status).toBe(200);
    const [before] = await scoredIn(url);
    await send("json", "van", FIXES.slice(0, 3));
    await eventually(async () =>
      (await ask(url, "alerts")).filter((alert) => alert.excused && alert.id !== id),
    ).toHaveLength(1);
    await eventually(async () => (await scoredIn(url))[0].km).not.toBe(before.km);
    expect((await scoredIn(url))[0].unsafe).toBe(
      (await ask(url, "alerts")).filter(({ level, excused }) => level === "unsafe" && !excused).length,
    );

    const now = Date.now() / 1000 - START;
    await send("json", "van", [
      { time: now + 7200, speed: 0 },
      ...[3, 2, 1].map((ago) => ({ time: now - ago, speed: 70 })),
    ]);
    await eventually(async () => (await getJson(`${page.url}live`)).vehicles[0].speed).toBeCloseTo(70);
  });

  test("reports that the broker loses in a power cut are stored again, in order, unless they were deleted", async () => {
    const broker = await startBroker();
    const { url, folder } = broker;
    const startGateway = () => serve(["fleet", "gateway", "--nats", url]);
    let gateway = await startGateway();
    const send = (id, at) => eventually(async () => (await FORMS.json(gateway.url, id, FIXES[at])).status).toBe(200);
    const timesOf = async (id) => {
      const times = [];
      for await (const [{ rows }] of storedBatches(await storeAt(url), id)) times.push(Math.round(rows[0][0] - START));
      return times;
    };
    const onDisk = scratch("copy");
    const cutPower = async () => {
      await broker.stop();
      rmSync(folder, { recursive: true });
      cpSync(onDisk, folder, { recursive: true });
      await broker.start();
    };
    await send("van", 0);
    await send("later", 0);
    await broker.stop();
    cpSync(folder, onDisk, { recursive: true });
    await broker.start();
    await send("van", 1);
    await send("later", 1);
    await send("gone", 1);
    await cutPower();
    await send("van", 2);
    expect([await timesOf("van"), await timesOf("gone")]).toEqual([[0, 1, 2], [1]]);

    // This time the gateway is on the broker's machine.
    gateway.child.kill("SIGKILL");
    await succeed(["fleet", "delete", "--nats", url, "--vehicle", "gone"]);
    await cutPower();
    await deleteVehicle(await storeAt(url), "later");
    gateway = await startGateway();
    await eventually(() => gateway.stderr).toContain("had lost 2 reports");
    expect(await Promise.all(["van", "gone", "later"].map(timesOf))).toEqual([[0, 1, 2], [], []]);
  });

  test("needs a valid token, and a vehicle's own speaks for no other", async () => {
    const { url, gateway, broker } = await startFleet();
    const [base] = gateway.split("?");
    const issue = () => modewatch(["fleet", "token", "--nats", url, "--vehicle", "van-1", "--gateway", gateway]);
    const statusOf = async (token, id, form = "query") =>
      (await FORMS[form](`${base}?token=${token}`, id, FIXES[0])).status;
    const { stdout, stderr } = await issue();
    const token = stdout.trim();
    expect(stderr).not.toContain(gateway.split("token=")[1]);
    for (const form of Object.keys(FORMS)) {
      const tries = [
        ["", "van-1"],
        ["van-1.wrong", "van-1"],
        [token.replace("van-1", "van-2"), "van-2"],
        [token, "van-2"],
        [token, "van-1"],
      ];
      const statuses = [];
      for (const [own, id] of tries) statuses.push(await statusOf(own, id, form));
      expect(statuses).toEqual([401, 401, 401, 403, 200]);
    }
    const asBearer = {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: "id=van-1&location=50,4&speed=3",
    };
    expect((await fetch(base, asBearer)).status).toBe(200);
    const next = (await issue()).stdout.trim();
    await eventually(() => statusOf(token, "van-1")).toBe(401);
    expect(await statusOf(next, "van-1")).toBe(200);
    await broker.stop();
    expect((await FORMS.query(gateway, "van-1", FIXES[0])).status).toBe(503);
  });

  test("refuses what it cannot read, and says why", async () => {
    const { gateway } = await startFleet();
    const answerTo = async (query, body) => {
      const response = await fetch(`${gateway}&${query}`, body && { method: "POST", body });
      return `${response.status} ${await response.text()}`;
    };
    expect(await answerTo("speed=3")).toMatch(/400 .*id/);
    expect(await answerTo("id=a.b&speed=3")).toMatch(/400 .*vehicle's id/);
    expect(await answerTo("id=a&speed=fast")).toMatch(/400 "fast" is no speed/);
    expect(await answerTo("id=a&lat=95&lon=4")).toMatch(/400 "95" is no latitude/);
    expect(await answerTo("id=a&speed=3&timestamp=12")).toMatch(/400 "12" is no time/);
    expect(await answerTo("id=a&valid=false")).toBe("200 ");
    const location = [iso(0), "1970-01-01T00:00:00Z"].map((timestamp) => ({ timestamp, coords: { speed: 3 } }));
    expect(await answerTo("", JSON.stringify({ device_id: "a", location }))).toBe("200 ");
    expect(await answerTo("", "{oops")).toMatch(/400 .*JSON/);
    expect(await answerTo("", " ".repeat(2 ** 20 + 1))).toMatch(/400 .*1 MB/);
    const anything = fc.record(
      { device_id: fc.constant("a"), location: fc.jsonValue(), position: fc.jsonValue() },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.property(anything, async (json) => /^[24]00 /.test(await answerTo("", JSON.stringify(json)))),
      { numRuns: 60 },
    );
  });
});

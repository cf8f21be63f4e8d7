import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import mqtt from "mqtt";
import { expect, onTestFinished, test } from "vitest";
import { scratch, serve } from "../support/command.js";
import { parseTable } from "../support/faults.js";
import { describeWithProgram } from "../support/needs.js";
import { freePort, startProgram } from "../support/servers.js";

const MANUAL = readFileSync("docs/mqtt.md", "utf8");

/** Follows a topic of a real broker. */
async function follow(topic, ...flags) {
  const port = await freePort();
  startProgram("mosquitto", ["-p", `${port}`]);
  const folder = scratch("drives");
  const monitor = await serve(["monitor", `mqtt://127.0.0.1:${port}/${topic}`, "--json", "--record", folder, ...flags]);
  await expect.poll(() => monitor.stderr).toContain("listening");
  const client = await mqtt.connectAsync(`mqtt://127.0.0.1:${port}`, { reconnectPeriod: 0 });
  onTestFinished(() => client.end(true));
  monitor.send = (to, message) =>
    client.publishAsync(to, typeof message === "string" ? message : JSON.stringify(message), { qos: 1 });
  monitor.recorded = (column) => {
    const [file] = readdirSync(folder);
    const { header, rows } = parseTable(file ? readFileSync(join(folder, file), "utf8") : "\n");
    return [...new Set(rows.map((row) => row[header.indexOf(column)]).filter(Boolean))].map(Number);
  };
  monitor.expect = (column) => expect.poll(() => monitor.recorded(column));
  return monitor;
}

/** Follows the topic that the manual gives under a heading. */
const followRecipe = (name) => follow(MANUAL.split(`## ${name}\n`)[1].match(/monitor '?mqtt:\/\/[^/]+\/([^\s']+)/)[1]);

describeWithProgram("mosquitto")("MQTT messages", () => {
  test("OwnTracks gives its locations, and nothing else of what it sends", async () => {
    const monitor = await followRecipe("OwnTracks");
    const at = (second) => ({
      tst: 1_800_000_000 + second,
      lat: 52 + [0, 22, 44, 66, 85, 97, 103][second] / 111_200,
      lon: 4,
      t: "t",
      acc: 5,
      batt: 80,
    });
    await monitor.send("owntracks/ana/phone", { _type: "lwt", tst: 1_700_000_000 });
    for (const [second, vel] of [80, 81, 80, 79, 55, 30, 10].entries()) {
      await monitor.send("owntracks/ana/phone", { _type: "location", ...at(second), vel, cog: 2 });
      await monitor.send("owntracks/ana/phone", { _type: "waypoint", ...at(second), lat: 10 });
    }
    await monitor.expect("speed_kmh").toEqual([80, 81, 79, 55, 30, 10]);
    expect(Math.min(...monitor.recorded("latitude_deg"))).toBe(52);
    await expect.poll(() => monitor.stdout).toContain('"kind":"braking"');
    expect(monitor.stderr).not.toMatch(/malformed|left out/);
  });

  test("WiCAN's PIDs are stamped as they arrive, and warn", async () => {
    const monitor = await followRecipe("WiCAN");
    for (const speed of [80, 80, 80, 80, 80, 75, 70, 65, 60, 55, 50, 45, 40]) {
      await monitor.send("wican/car/pids", {
        "0D-VehicleSpeed": speed,
        "0C-EngineRPM": 2000,
        "05-EngineCoolantTemp": 90,
      });
      await sleep(200);
    }
    await expect.poll(() => monitor.stdout).toContain('"kind":"braking"');
    await monitor.expect("engine_rpm").toEqual([2000]);
  });

  test("OVMS's metrics are joined, from a topic each", async () => {
    const monitor = await followRecipe("OVMS");
    const metrics = { "v/p/speed": "48", "v/p/latitude": "52.1", "v/p/longitude": "4.3", "v/b/power": "-7.5" };
    const others = { "v/m/rpm": "4000", "v/c/power": "11", "v/e/on": "yes" };
    for (const [name, value] of Object.entries({ ...metrics, ...others, "v/e/throttle": "12" }))
      await monitor.send(`ovms/ana/LEAF/metric/${name}`, value);
    await monitor.expect("throttle_pct").toEqual([12]);
    expect(["speed_kmh", "latitude_deg", "longitude_deg", "engine_rpm"].map(monitor.recorded)).toEqual([
      [48],
      [52.1],
      [4.3],
      [],
    ]);
    expect(monitor.recorded("battery_power_kw")).toEqual([-7.5]);
  });

  test("TeslaMate's speed holds until it changes, and the route's end is not where the car is", async () => {
    const monitor = await followRecipe("TeslaMate");
    const send = (name, value) => monitor.send(`teslamate/cars/1/${name}`, value);
    await send("speed", "100");
    await send("active_route", { destination: "Home", location: { latitude: 35, longitude: 29 } });
    await send("location", { latitude: 52.1, longitude: 4.3 });
    await send("state", "driving");
    await send("power", "-9");
    await monitor.expect("battery_power_kw").toEqual([-9]);
    expect(["speed_kmh", "latitude_deg"].map(monitor.recorded)).toEqual([[100], [52.1]]);
    expect(monitor.stderr).not.toMatch(/malformed|left out/);
  });

  test("nested keys are read through the lexicon, and --map counts", async () => {
    const monitor = await follow("car", "--map", "throttle=foot");
    const data = {
      obd: { speed: { value: 25, unit: "mph" } },
      engine: { speed: 1800 },
      cruise: { speed_kmh: 130 },
      foot: 7,
    };
    await monitor.send("car", { timestamp: "2027-01-04T10:00:00Z", data });
    await monitor.expect("speed_kmh").toEqual([expect.closeTo(40.23)]);
    expect(["engine_rpm", "throttle_pct"].map(monitor.recorded)).toEqual([[1800], [7]]);
  });

  test("a speed with no unit is left out, with the --map that lets it in", async () => {
    const without = await follow("car");
    await without.send("car", { time_s: 1, speed: 48 });
    await expect.poll(() => without.stderr).toContain("--map speed=speed:km/h");
    const mapped = await follow("car/+", "--map", "speed=speed:m/s");
    await mapped.send("car/speed", "10");
    await mapped.expect("speed_kmh").toEqual([36]);
    expect(without.recorded("speed_kmh")).toEqual([]);
  });

  test("a car's own topics are joined, whatever else they hold", async () => {
    const monitor = await follow("one/#");
    await monitor.send("one/gps", { lat: 52, lon: 4 });
    await monitor.send("one/wican", { speed_kmh: 50, rpm: "off", value: 3 });
    await monitor.send("one/metric/throttle_pct", "12");
    await monitor.expect("throttle_pct").toEqual([12]);
    expect(["speed_kmh", "latitude_deg"].map(monitor.recorded)).toEqual([[50], [52]]);
  });

  test.each([
    ["vans/+", (van, speed) => [`vans/${van}`, { time_s: speed, speed_kmh: speed }]],
    ["vans/#", (van, speed) => [`vans/${van}/obd/speed_kmh`, `${speed}`]],
    ["vans/+/speed_kmh", (van, speed) => [`vans/${van}/speed_kmh`, `${speed}`]],
    ["vans", (vehicle, speed) => ["vans", { vehicle, time_s: speed, speed_kmh: speed }]],
    ["vans/+", (van, speed) => [`vans/${van === "a" ? "data" : "obd"}`, { time_s: speed, speed_kmh: speed }]],
    ["teslamate/cars/+/+", (car, speed) => [`teslamate/cars/${car}/speed`, `${speed}`]],
  ])("%s follows one vehicle, and names the other", async (topic, messageOf) => {
    const monitor = await follow(topic);
    for (const [van, speed] of [
      ["a", 30],
      ["b", 90],
      ["a", 31],
    ])
      await monitor.send(...messageOf(van, speed));
    await monitor.expect("speed_kmh").toEqual([30, 31]);
    expect(monitor.stderr).toMatch(/following .*a.* and ignoring .*b/);
  });
});

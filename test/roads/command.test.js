import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { hostApp } from "../phone/rig.js";
import { describeInBrowser, expectAccessible, openPage, show } from "../support/browser.js";
import { jsonLines, scratch, succeed } from "../support/command.js";
import { csvOf } from "../support/drives.js";
import { newUser } from "../support/user.js";
import { BEND, careful, careless, driveAlong, osmOf } from "./maps.js";

const EXTRACT = osmOf([BEND, { maxspeed: "50" }]);
const logOf = (speedAt, seed) => scratch("drive.csv", csvOf(driveAlong(BEND, speedAt, seed)));
const kindsOf = (alerts) => new Set(alerts.map(({ kind }) => kind));

async function roadsFile() {
  const path = scratch("home.roads");
  await succeed(["roads", scratch("home.osm.gz", gzipSync(EXTRACT)), logOf(careful, 5), "-o", path]);
  return path;
}

test("kept roads judge every command, and a correction lasts", async () => {
  const [user, log] = [newUser(), logOf(careless)];
  const alertCounts = async () =>
    (await user.json("report", scratch("long.csv", csvOf(driveAlong(BEND, () => 60)))))[0].alerts;
  const without = await alertCounts();
  await user.succeed("settings", "--roads", await roadsFile());
  expect([...kindsOf(await user.json("alerts", log))]).toEqual(expect.arrayContaining(["speeding", "bend-ahead"]));
  expect((await alertCounts()).caution).toBeGreaterThan(without.caution);
  await user.succeed("settings", "--speed-limit", "48.001,11=80");
  expect(kindsOf(await user.json("alerts", log))).not.toContain("speeding");
  expect(kindsOf(await user.json("alerts", log, "--roads", "none"))).not.toContain("bend-ahead");
});

test("a cut or foreign file is refused, and nothing is written", async () => {
  const [user, output, whole] = [newUser(), scratch("new.roads"), readFileSync(await roadsFile())];
  const judgeBy = (bytes) => ["alerts", logOf(careless), "--roads", scratch("bad.roads", bytes)];
  const make = (name, bytes) => ["roads", scratch(name, bytes), "-o", output];
  for (const [args, words] of [
    [judgeBy(whole.subarray(0, -9)), "cut short"],
    [judgeBy(EXTRACT), "no roads file"],
    [judgeBy(`${whole}`.replace('"version":1', '"version":2')), "newer modewatch"],
    [make("cut.osm", EXTRACT.slice(0, -30)), "cut short"],
    [make("page.osm.pbf", "<html>Not found</html>"), "no OpenStreetMap extract"],
    [["roads", "recordings/demo.csv", "-o", output], "no positions"],
  ])
    expect(await user.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  expect(existsSync(output)).toBe(false);
});

test.each(["private", "delete"])(
  "a monitor knows the roads of the logbook's trips, but not after %s",
  async (removal) => {
    const user = newUser();
    const watch = async (...flags) => {
      const monitor = await user.serve(["monitor", "-", "--json", ...flags]);
      monitor.child.stdin.end(readFileSync(logOf(careless, 2)));
      await monitor.exited;
      return jsonLines(monitor.stdout).filter(({ kind, clearedAt }) => kind === "bend-ahead" && clearedAt !== null);
    };
    await user.succeed("logbook", "add", logOf(careful, 1));
    const warned = await watch();
    const trips = await user.trips();
    const filed = await user.json("logbook", "alerts", trips.find(({ started }) => started).id);
    expect(warned).not.toEqual([]);
    expect(filed.filter(({ kind }) => kind === "bend-ahead")).toMatchObject(warned);
    for (const { id } of trips) await user.succeed("logbook", removal, id);
    expect(await watch()).toEqual([]);
  },
);

describeInBrowser("roads on the pages", () => {
  test("the driver sees the limit, and the warning of a bend", async () => {
    const { url } = await newUser().serve(["replay", logOf(careless), "--roads", await roadsFile(), "--speed", "5"]);
    const page = await openPage(`${url}#drive`);
    expect(await page.locator(".speed-limit").innerText()).toBe("50");
    await expectAccessible(page);
    await page.getByText(/^Bend ahead: \d+$/).waitFor();
  });

  test.each([
    ["a laptop", async () => (await newUser().serve(["logbook"])).url],
    ["a phone", async () => (await hostApp()).url],
  ])("%s keeps imported roads, draws them with their credit, and takes a correction", async (_, address) => {
    const page = await openPage(`${await address()}#settings`);
    await page.getByLabel("Import roads").setInputFiles(await roadsFile());
    await page.getByText("are in use, and saved").waitFor();
    await page.reload();
    await show(page, "Logbook");
    await page.getByLabel("Add logs").setInputFiles(logOf(careless));
    await page.locator("td a").click();
    await page.locator("path.road").waitFor({ state: "attached" });
    await page.getByRole("link", { name: "OpenStreetMap" }).waitFor();
    await page.getByText("Slow to 50").first().waitFor();
    await page.getByLabel("Limit at the dot").fill("80");
    await page.keyboard.press("Enter");
    await page.getByText("is corrected").waitFor();
    page.on("dialog", (dialog) => dialog.accept());
    await page.getByRole("button", { name: "Judge anew" }).click();
    await expect.poll(() => page.getByText("Slow to 50").count()).toBe(0);
  });
});

// Makes the pictures in docs/images/, from the built command in real Chromium.
import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { modewatch, scratch } from "../bench/harness.js";
import { COMMAND, serve, startBrowser } from "../bench/programs.js";
import { sensed } from "../test/support/phone.js";

const FOLDER = process.argv[2] ?? "docs/images";
const PHONE = { width: 390, height: 844 };
const LAPTOP = { width: 1440, height: 900 };

const urlOf = async (...args) => (await serve(...args)).url;

mkdirSync(FOLDER, { recursive: true });
const browser = await startBrowser();

async function shoot(name, url, viewport, colorScheme, prepare) {
  const page = await browser.newPage({ viewport, colorScheme });
  await page.goto(url);
  await page.waitForTimeout(900);
  await prepare?.(page);
  await page.waitForTimeout(500);
  await page.screenshot({ path: `${FOLDER}/${name}.png` });
  await page.close();
}

const demo = await urlOf("replay", "recordings/demo.csv");
/** Plays the demo on from a second, on the driver's page. */
const playingFrom = (second) => async (page) => {
  await page.getByLabel("Moment").fill(`${second}`);
  await page.getByRole("link", { name: "Drive" }).click();
  await page.addStyleTag({ content: ".replaying { display: none }" });
};
await shoot("drive-unsafe", `${demo}#trip`, PHONE, "light", playingFrom(7));
await shoot("drive-safe", `${demo}#trip`, PHONE, "dark", playingFrom(25));
await shoot("app", await urlOf("app"), PHONE, "light");

// A winding commute, driven a little more calmly each day.
const drives = Array.from({ length: 12 }, (_, day) => {
  const lateral = (time) => (4.9 - day / 6) * Math.sin(time / 4) ** 5 * Math.sin(time / 37 + 1);
  const fixes = sensed(420, {
    speed: (time) => 62 - day / 3 + 8 * Math.sin(time / 23),
    lateral,
    rate: 10,
    lateness: 0,
    seed: day,
  });
  const rows = fixes
    .filter(({ fix }) => fix)
    .map(({ time, fix }) => {
      const started = time === 0 ? new Date(Date.UTC(2026, 10, 2 + 2 * day, 7, 40 + day)).toISOString() : "";
      return [time, fix.speed, (206.3 * lateral(time)) / fix.speed, fix.latitude, fix.longitude, started].join();
    });
  const path = join(scratch, `commute-${day + 1}.csv`);
  writeFileSync(path, `time_s,speed_kmh,yaw_rate_dps,latitude_deg,longitude_deg,started\n${rows.join("\n")}\n`);
  return path;
});
const [first] = modewatch("logbook", "add", ...drives, "--driver", "Ana").output.split(" ");
const logbook = `${await urlOf("logbook")}#logbook`;
await shoot("logbook", logbook, LAPTOP, "light");
await shoot("logbook-trip", `${logbook}?trip=${first}`, { width: 1440, height: 1240 }, "light", (page) =>
  page.locator(".alerts button", { hasText: "Unsafe" }).first().click(),
);
const commute = await urlOf("replay", "recordings/commute-aggressive.csv");
await shoot("trip", `${commute}#trip?t=0`, LAPTOP, "light", async (page) => {
  await page
    .locator(".alerts button", { hasText: /Unsafe\s*Cornering/ })
    .first()
    .click();
  for (let step = 0; step < 3; step++) await page.getByLabel("Zoom out").click();
});
await shoot("modes", `${commute}#modes`, LAPTOP, "dark");

// The walk-throughs' pictures show the files that their own commands make.
for (const user of ["drivers", "instructors", "researchers"]) {
  const lines = readFileSync(`docs/for-${user}.md`, "utf8").match(/^(mkdir .*|modewatch .* -o .*)$/gm);
  for (const line of lines)
    execSync(line.replace(/^modewatch/, `"${process.execPath}" "${COMMAND}"`), { cwd: scratch, stdio: "pipe" });
}
const monday = await urlOf("replay", join(scratch, "monday.csv"));
await shoot("guide-driver", `${monday}#trip?t=0`, LAPTOP, "light", (page) =>
  page.locator(".alerts button", { hasText: "Unsafe" }).first().click(),
);
const SHEET = { width: 1100, height: 900 };
await shoot("guide-instructor", pathToFileURL(join(scratch, "lessons.html")).href, SHEET, "light");
await shoot("guide-researcher", pathToFileURL(join(scratch, "methods.html")).href, { ...SHEET, height: 1300 }, "light");

const fleet = await serve("fleet", "demo");
await shoot("fleet-live", fleet.url, LAPTOP, "light", (page) => page.waitForTimeout(30_000));
await shoot("fleet-coaching", `${fleet.url}#coaching`, LAPTOP, "light");
// Unlike a kill, this ends its broker too.
fleet.child.kill("SIGINT");
const lab = await urlOf("lab");
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
async function compare(page, ...methods) {
  await page.getByLabel("Compare two").check();
  for (const [at, method] of methods.entries()) {
    const panel = page.locator(".panel").nth(at);
    await panel.getByLabel("Method", { exact: true }).selectOption(method);
    await press(panel, "Run");
    await panel.getByText("Finished").waitFor();
  }
}
const TALL = { width: 1440, height: 1240 };
await shoot("lab-points", lab, TALL, "light", async (page) => {
  await press(page, "Rings");
  await compare(page, "agglomerative", "dbscan");
});
await shoot("lab-images", `${lab}#images`, TALL, "dark", async (page) => {
  for (const name of ["Add sample scenes", "Group", "Segment"]) await press(page, name);
  await page.getByLabel("Its regions").waitFor();
});
if (process.argv[2]) {
  await shoot("lab-map", lab, TALL, "dark", (page) => compare(page, "som", "gridclus"));
  await shoot("lab-drive", lab, TALL, "light", async (page) => {
    await page.getByLabel("Load a drive or CSV").setInputFiles("recordings/commute-aggressive.csv");
    await page.getByText("in standard deviations").waitFor();
    await compare(page, "kmeans", "optics");
  });
  await shoot("lab-phone", lab, PHONE, "light", (page) => press(page, "Run"));
  await shoot("drive-landscape", `${demo}#trip`, { width: 844, height: 390 }, "light", playingFrom(67));
  const hurried = await urlOf("replay", "recordings/commute-aggressive.csv", "--speed", "1000");
  await shoot("summary", hurried, PHONE, "light", (page) => page.getByText("The drive has ended").waitFor());
  await shoot("drive-laptop", `${demo}#trip`, LAPTOP, "dark", playingFrom(7));
  await shoot("trip-phone", `${commute}#trip?t=400`, PHONE, "dark");
  await shoot("modes-phone", `${commute}#modes`, PHONE, "light");
}
await browser.close();
process.exit();

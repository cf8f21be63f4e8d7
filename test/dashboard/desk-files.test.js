// Models and logs that are dropped onto the page, and what is kept of them.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BUILT_IN_MODEL } from "../../src/index.js";
import { button, describeInBrowser, downloadBy, drop, openPage, show } from "../support/browser.js";
import { scratch } from "../support/command.js";
import { newUser } from "../support/user.js";

const TOWN = { "town.csv": readFileSync("recordings/town-calm.csv", "utf8") };
const ODD_COLUMNS = TOWN["town.csv"].replace("speed_kmh", "Kanal 7");
const namesIn = (path) => JSON.parse(readFileSync(path, "utf8")).modes.map(({ name }) => name);

async function learnAndRename(page) {
  await drop(page, TOWN);
  await button(page, "Learn from them").click();
  await page.getByText(/Learned \d+ modes/).waitFor();
  await page
    .getByLabel(/^Name of/)
    .first()
    .fill("My own");
  await button(page, "Save").click();
  await page.getByText(/^Saved to/).waitFor();
}

describeInBrowser("dropped files", () => {
  test("a model that is learned and edited on the page is there after a restart", async () => {
    const user = newUser();
    await learnAndRename(await openPage(`${(await user.serve(["replay"])).url}#modes`));
    const page = await openPage(`${(await user.serve(["replay"])).url}#modes`);
    await page.getByLabel("Name of My own").waitFor();
    await page.locator("footer", { hasText: /Model: 20.*\.json/ }).waitFor();
  });

  test("with --model, saves go to that file, and the model that it held is kept", async () => {
    const model = scratch("car.json", JSON.stringify(BUILT_IN_MODEL));
    const page = await openPage(`${(await newUser().serve(["replay", "--model", model])).url}#modes`);
    await learnAndRename(page);
    expect(namesIn(model)[0]).toBe("My own");
    const kept = (await page.getByText(/is now in/).innerText()).split(" is now in ")[1];
    expect(namesIn(kept)).toEqual(BUILT_IN_MODEL.modes.map(({ name }) => name));
  });

  test("unsaved edits outlast a look at the trip, are in the download, and that can be dropped as a model", async () => {
    const page = await openPage(`${(await newUser().serve(["replay", "recordings/demo.csv"])).url}#modes`);
    await page.getByLabel("Name of Crawling").fill("Creeping");
    await show(page, "Trip");
    await show(page, "Modes");
    expect(await page.getByLabel("Name of Crawling").inputValue()).toBe("Creeping");
    await drop(page, { "model.json": readFileSync(await downloadBy(page, "Download the model"), "utf8") });
    await page.getByLabel("Name of Creeping").waitFor();
  });

  test("--map holds for dropped logs", async () => {
    const page = await openPage(`${(await newUser().serve(["replay", "--map", "speed=Kanal 7:km/h"])).url}#modes`);
    await drop(page, { "odd.csv": ODD_COLUMNS });
    await button(page, "Replay").click();
    await page.getByRole("heading", { name: "odd.csv" }).waitFor();
  });

  test("columns and units are picked on the page, which names no flag, and remarks stand beside the trip", async () => {
    const page = await openPage(`${(await newUser().serve(["replay"])).url}#modes`);
    await drop(page, { "odd.csv": `${ODD_COLUMNS}no time,1,2,3\n` });
    await button(page, "Replay").click();
    expect(await page.getByText(/no speed column/).innerText()).not.toContain("--");
    await page.getByLabel("Speed column").selectOption("Kanal 7");
    await page.getByLabel("Speed unit").selectOption("km/h");
    await button(page, "Try again").click();
    await page.getByRole("heading", { name: "odd.csv" }).waitFor();
    await page.getByText(/skipped 1 bad row/).waitFor();
  });

  test("one log without a speed does not fail a whole Learn", async () => {
    const page = await openPage(`${(await newUser().serve(["replay"])).url}#modes`);
    await drop(page, { "notes.csv": "a,b\n1,2\n", ...TOWN });
    await button(page, "Learn from them").click();
    await page.getByText(/Learned \d+ modes/).waitFor();
    await page.getByText(/Left out notes.csv/).waitFor();
  });
});

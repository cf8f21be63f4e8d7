import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, describeInBrowser, expectAccessible, openPage, show } from "../support/browser.js";
import { modewatch, scratch, serve, succeed } from "../support/command.js";
import { csvOf, ramp, simulated } from "../support/drives.js";
import { parseTable } from "../support/faults.js";
import { describeWithProgram } from "../support/needs.js";
import { emulatePhone, play, sensed } from "../support/phone.js";
import { ask, eventually, monitorArgs, startBroker, startWorker } from "./fleet.js";

async function positionsOf(url, vehicle) {
  const folder = scratch("export");
  await succeed(["fleet", "export", "--nats", url, "--vehicle", vehicle, "-o", folder]);
  const { header, rows } = parseTable(readFileSync(join(folder, readdirSync(folder)[0]), "utf8"));
  expect(rows.length).toBeGreaterThan(5);
  return rows.filter((cells) => cells[header.indexOf("latitude_deg")]).length;
}

describeWithProgram("nats-server")("positions reach a fleet only when asked for", () => {
  test("from a monitor", async () => {
    const { url } = await startBroker();
    const log = csvOf(simulated({ seconds: 20, gps: true }));
    await Promise.all([
      succeed(monitorArgs(url, "private"), log),
      succeed(monitorArgs(url, "open", "--send-positions"), log),
    ]);
    expect([await positionsOf(url, "private"), await positionsOf(url, "open")]).toEqual([0, 21]);
  });

  describeInBrowser("from the app", () => {
    test("which joins by its link, warns by the fleet's limits, and catches up after a drive offline and a restart", async () => {
      const { url } = await startBroker();
      await startWorker(url);
      const gateway = await serve(["fleet", "gateway", "--nats", url]);
      const { stderr } = await modewatch([
        "fleet",
        "token",
        "--nats",
        url,
        "--vehicle",
        "van-3",
        "--gateway",
        gateway.url,
      ]);
      await succeed(["fleet", "model", "--nats", url, "--limits", "snow"]);
      await succeed(["fleet", "model", "--nats", url, "--vehicle", "van-3", "--limits", "van", "--top-speed", "70"]);
      const beforeLoad = (own) => own.addInitScript(emulatePhone, false);
      const page = await openPage(/app: (\S+)/.exec(stderr)[1], { viewport: { width: 390, height: 844 }, beforeLoad });
      await page.getByText(/Join the fleet at .*, as van-3/).waitFor();
      await expectAccessible(page);
      await button(page, "Join").click();
      await page.getByText("Your drives go to").waitFor();
      expect(page.url()).not.toContain("token");
      const obeying = page.getByText("Model: the fleet's · Limits: van · Top speed: 70 km/h");
      await obeying.waitFor();
      await page.getByLabel("Limits").selectOption("dry");
      await page.getByText(/your fleet sets the model/i).waitFor();
      expect(await page.getByLabel("Limits").inputValue()).toBe("van");
      await page.waitForFunction(() => navigator.serviceWorker.controller);

      await page.context().setOffline(true);
      await show(page, "Drive");
      await button(page, "Start").click();
      await play(page, sensed(9, { speed: ramp([4, 80], [6.5, 15]), rate: 60 }), 1);
      await page.reload();
      await show(page, "Settings");
      await page.getByText("Not sent yet").waitFor();
      await obeying.waitFor();
      await succeed(["fleet", "model", "--nats", url, "--vehicle", "van-3", "--remove"]);
      await page.context().setOffline(false);
      await page.getByText("Model: the fleet's · Limits: snow").waitFor();
      await page.getByText("The fleet has all your drives").waitFor();
      await eventually(() => ask(url, "alerts")).toContainEqual(
        expect.objectContaining({ vehicle: "van-3", level: "unsafe", kind: "braking" }),
      );
      expect(await positionsOf(url, "van-3")).toBe(0);
      await button(page, "Leave the fleet").click();
      await page.getByText("Model: built-in · Limits: dry").waitFor();
    }, 90_000);
  });
});

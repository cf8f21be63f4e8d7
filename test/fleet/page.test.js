import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { liveBoard } from "../../src/fleet/board/feed.js";
import { publishEvent } from "../../src/fleet/store.js";
import { button, describeInBrowser, expectAccessible, openPage, show } from "../support/browser.js";
import { scratch, serve, start, succeed } from "../support/command.js";
import { describeWithProgram } from "../support/needs.js";
import { ask, eventually, getJson, logOf, monitorArgs, scoredIn, startBroker, startWorker, storeAt } from "./fleet.js";

const rowsOf = (page, title) => page.getByLabel(title).locator("tbody tr").allInnerTexts();

describeWithProgram("nats-server")("a fleet's page", () => {
  test("drops a vehicle that was deleted while its server was cut off", async () => {
    const { url } = await startBroker();
    await startWorker(url);
    const links = new Set();
    let isCut = false;
    const relay = createServer((near) => {
      if (isCut) return near.destroy();
      const far = connect(new URL(url).port, "127.0.0.1");
      for (const end of [near, far]) links.add(end.on("error", () => {}));
      near.pipe(far).pipe(near);
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => relay.close());
    const page = await serve(["fleet", "serve", "--nats", `nats://127.0.0.1:${relay.address().port}`]);
    for (const vehicle of ["kept", "sold"]) await succeed(monitorArgs(url, vehicle), logOf(1));
    const shown = async () =>
      JSON.stringify(
        await Promise.all(
          ["live?vehicles=9&alerts=99", "coaching?by=vehicle&count=9"].map((path) => getJson(page.url + path)),
        ),
      );
    await eventually(shown).toMatch(/"name":"sold","place":\d/);
    isCut = true;
    for (const link of links) link.destroy();
    await succeed(["fleet", "delete", "--nats", url, "--vehicle", "sold"]);
    isCut = false;
    await eventually(shown).toSatisfy((text) => text.includes("kept") && !text.includes("sold"));
  }, 60_000);

  test("shows a vehicle that parked just before it started, whose checkpoint comes only later", async () => {
    const store = await storeAt((await startBroker()).url);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const board = await liveBoard(store);
    await store.states.put(
      "vehicle.van",
      JSON.stringify({ sighting: { vehicle: "van", status: "parked", heardAt: 1 } }),
    );
    vi.advanceTimersByTime(12_000);
    await eventually(() => board.view("", 1, 2).counts.parked, 3000).toBe(1);
  });

  describeInBrowser("in a browser", () => {
    test("opens the moment of an alert, as it was judged, and shares an excuse and a change of driver", async () => {
      const broker = await startBroker();
      const { url } = broker;
      const worker = await startWorker(url);
      const page = await openPage((await serve(["fleet", "serve", "--nats", url])).url);
      await succeed(monitorArgs(url, "van", "--driver", "<b>Ana"), logOf(1));
      await succeed(monitorArgs(url, "van", "--driver", "Ben"), logOf(1, "calm"));
      start(monitorArgs(url, "lost", "--record", scratch("drives"), "--driver", "Cy")).child.stdin.write(logOf(2));
      await eventually(async () => (await scoredIn(url, "--by", "driver")).map(({ driver }) => driver)).toEqual([
        "Ben",
        "<b>Ana",
      ]);
      const [, before] = await scoredIn(url, "--by", "driver");
      await succeed(["fleet", "model", "--nats", url, "--limits", "snow"]);

      await page.getByLabel("Search").fill("cy");
      await eventually(() => rowsOf(page, "Vehicles")).toEqual([expect.stringMatching(/^\s*lost/)]);
      await page.getByLabel("Latest alerts").getByRole("link").first().click();
      await page.getByText("This trip has not ended").waitFor();
      await page.goBack();
      await expect.poll(() => page.getByLabel("Search").inputValue()).toBe("cy");
      await eventually(() => rowsOf(page, "Vehicles")).toEqual([expect.stringContaining("Silent")]);
      await expectAccessible(page);

      await show(page, "Coaching");
      await eventually(() => rowsOf(page, "Coaching")).toEqual([
        expect.stringMatching(/<b>Ana.*unsafe/s),
        expect.stringContaining("Ben"),
      ]);
      await expectAccessible(page);
      const [download] = await Promise.all([page.waitForEvent("download"), show(page, "Export CSV")]);
      expect(readFileSync(await download.path(), "utf8")).toMatch(/^driver,place,.*\n<b>Ana,2,.*\nBen,1,/);
      const [header, worst, best] = readFileSync(await download.path(), "utf8").split("\n");
      expect(await succeed(["fleet", "ranking", "--nats", url, "--by", "driver", "--csv"])).toBe(
        `${header}\n${best}\n${worst}\n`,
      );
      await page.locator(".moment").first().click();
      await page.getByRole("heading", { name: /<b>Ana · van/ }).waitFor();
      await page.getByText("Limits: dry").waitFor();
      await page.getByLabel("Note").fill("A deer");
      await button(page, "Excuse").click();
      await page.getByText("Excused: A deer").waitFor();
      await page.getByLabel("Driver").fill("Dee");
      await page.keyboard.press("Enter");
      await page.getByRole("heading", { name: /Dee · van/ }).waitFor();
      const [, after] = await scoredIn(url, "--by", "driver");
      expect([after.driver, after.unsafe, after.scores.safety > before.scores.safety]).toEqual([
        "Dee",
        before.unsafe - 1,
        true,
      ]);
      expect((await ask(url, "alerts")).filter(({ excused }) => excused)).toMatchObject([
        { driver: "Dee", note: "A deer" },
      ]);
      const other = await serve(["fleet", "serve", "--nats", url]);
      await eventually(async () => (await getJson(`${other.url}coaching?count=1`)).placings).toMatchObject([
        { name: "Dee", scores: after.scores },
      ]);

      await show(page, "Logbook");
      await page.getByText("2 trips,").waitFor();
      worker.child.kill("SIGKILL");
      await page.getByText("No worker is running").waitFor();
      await broker.stop();
      await page.getByText("does not answer").waitFor();
    }, 120_000);

    test("finds an alert among many later ones, and skips no place", async () => {
      const { url } = await startBroker();
      const store = await storeAt(url);
      for (let van = 0; van < 70; van++) {
        const [vehicle, driver] = [`van-${van}`, van === 0 ? "Zoë" : `Driver ${van}`];
        const alert = {
          trip: "t",
          driver,
          level: "unsafe",
          kind: "braking",
          raisedAt: 1,
          clearedAt: 2,
          speed: 50,
          load: 7,
        };
        const scores = { safety: van, economy: 80, ecology: 80 };
        await publishEvent(store, "alerts", vehicle, "a", alert);
        await publishEvent(store, "ratings", vehicle, "r", {
          trip: "t",
          legs: [{ driver, km: 5, seconds: 300, litres: 1, scores, watched: { bends: 1 } }],
        });
      }
      const page = await openPage((await serve(["fleet", "serve", "--nats", url])).url);
      await page.getByLabel("Search").fill("ZOË");
      await eventually(() => rowsOf(page, "Latest alerts")).toEqual([expect.stringContaining("van-0")]);
      await show(page, "Coaching");
      for (const count of [30, 60]) {
        await eventually(() => rowsOf(page, "Coaching")).toHaveLength(count);
        await button(page, "Show more").click();
      }
      const places = () => page.getByLabel("Coaching").locator("td:nth-child(4)").allInnerTexts();
      await eventually(places).toEqual(Array.from({ length: 70 }, (_, at) => `${70 - at}`));
    }, 60_000);
  });
});

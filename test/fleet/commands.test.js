import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { generate } from "selfsigned";
import { expect, onTestFinished, test } from "vitest";
import { samplesSubject } from "../../src/fleet/names.js";
import { describeInBrowser, expectAccessible, openPage } from "../support/browser.js";
import { modewatch, scratch, serve, start, succeed } from "../support/command.js";
import { describeWithProgram } from "../support/needs.js";
import { eventually, fleetAlerts, localAlerts, logOf, monitorArgs, startBroker, startWorker } from "./fleet.js";

test.each(["a.b", "*", ">", "van 7", "../x", ""])("the id %j is refused", async (id) => {
  const { status, stderr } = await modewatch(monitorArgs("nats://127.0.0.1:1", id));
  expect([status, stderr]).toEqual([2, expect.stringContaining("vehicle's id")]);
});

describeWithProgram("nats-server")("a fleet", () => {
  test("a vehicle that was killed in a tunnel warns there, and catches up at its next start", async () => {
    const broker = await startBroker();
    await broker.stop();
    const [log, folder] = [logOf(1), scratch("drives")];
    const args = monitorArgs(broker.url, "van", "--record", folder);
    const monitor = start(args);
    monitor.child.stdin.write(log);
    await eventually(() => monitor.stderr).toContain("will be sent later");
    const recording = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".csv")),
    );
    await eventually(() => readFileSync(recording, "utf8").split("\n").length).toBe(log.split("\n").length);
    expect(monitor.stdout).toContain("unsafe");
    monitor.child.kill("SIGKILL");

    await broker.start();
    await succeed(args, logOf(2));
    await startWorker(broker.url);
    await eventually(() => fleetAlerts(broker.url)).toEqual({
      van: [...(await localAlerts(log)), ...(await localAlerts(logOf(2)))],
    });
    expect(readdirSync(folder).filter((name) => !name.endsWith(".csv"))).toEqual([]);
  }, 60_000);

  test("a malformed batch is set aside, a vehicle gets its own limits, and its drives are exported and deleted", async () => {
    const { url } = await startBroker();
    const log = logOf(3);
    const worker = await startWorker(url, "--keep-days", "2");
    await succeed(["fleet", "model", "--nats", url, "--vehicle", "icy", "--limits", "snow"]);
    const connection = await connect({ servers: url });
    onTestFinished(() => connection.close());
    for (const junk of ["{", '{"version":1,"trip":"t","first":0,"rows":[["x"]]}'])
      await jetstream(connection).publish(samplesSubject("dry"), junk);
    for (const vehicle of ["dry", "icy"]) await succeed(monitorArgs(url, vehicle), log);
    const dry = await localAlerts(log);
    await eventually(() => fleetAlerts(url)).toEqual({ dry, icy: await localAlerts(log, "--limits", "snow") });
    const { streams } = await jetstreamManager(connection);
    const { state, config } = await streams.info("MODEWATCH_EVENTS", {
      subjects_filter: "modewatch.events.rejected.*",
    });
    expect(state.subjects).toEqual({ "modewatch.events.rejected.dry": 2 });
    expect(config.max_age).toBe(2 * 86_400e9);

    const folder = scratch("export");
    const exporting = ["fleet", "export", "--nats", url, "--vehicle", "icy", "-o", folder];
    await succeed(exporting);
    const logs = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    expect(await Promise.all(logs.map((own) => localAlerts(own)))).toEqual([dry]);
    await succeed(["fleet", "delete", "--nats", url, "--vehicle", "icy"]);
    expect(await fleetAlerts(url)).toEqual({ dry });
    expect((await modewatch(exporting)).stderr).toContain("no drive of icy");
    worker.child.kill("SIGINT");
    await worker.exited;
    const checkpoints = await streams.info("KV_modewatch-states", { subjects_filter: "$KV.*.vehicle.*" });
    expect(Object.keys(checkpoints.state.subjects)).toEqual(["$KV.modewatch-states.vehicle.dry"]);
  }, 60_000);

  test("with the manual's permissions and TLS, a vehicle publishes only as itself", async () => {
    const extensions = [
      {
        name: "subjectAltName",
        altNames: [
          { type: 7, ip: "127.0.0.1" },
          { type: 2, value: "localhost" },
        ],
      },
    ];
    const pems = generate([{ name: "commonName", value: "test" }], { keySize: 2048, algorithm: "sha256", extensions });
    const [cert, key] = [scratch("cert.pem", pems.cert), scratch("key.pem", pems.private)];
    const [, manual] = /```conf\n([^`]*)```/.exec(readFileSync("docs/fleet.md", "utf8"));
    const broker = await startBroker(
      "-c",
      scratch("nats.conf", manual.replace("cert.pem", cert).replace("key.pem", key)),
    );
    const as = (user) => broker.url.replace("nats://", `tls://${user}@`);
    const [office, van, trust] = [as("office:change-me"), as("van-7:change-me-too"), ["--tls-ca", cert]];
    await startWorker(office, ...trust);
    await succeed(monitorArgs(van, "van-7", ...trust), logOf(1));
    const impostor = start(monitorArgs(van, "van-8", ...trust));
    impostor.child.stdin.write(logOf(2));
    await eventually(() => impostor.stderr).toMatch(/permissions violation/i);
    await eventually(() => fleetAlerts(office, ...trust)).toEqual({ "van-7": await localAlerts(logOf(1)) });
    const { status, stderr } = await modewatch(["fleet", "alerts", "--nats", as("office:wrong"), ...trust]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/authorization/i)]);
    expect(stderr).not.toContain("wrong");
  }, 60_000);

  describeInBrowser("on its page", () => {
    test("shows who is silent, the alerts and the ranking, and opens a trip", async () => {
      const broker = await startBroker();
      const { url } = broker;
      await startWorker(url);
      const page = await openPage((await serve(["fleet", "serve", "--nats", url])).url);
      start(monitorArgs(url, "lost", "--record", scratch("drives"), "--driver", "<b>Ana")).child.stdin.write(logOf(2));
      await succeed(monitorArgs(url, "wild"), logOf(1));
      await succeed(monitorArgs(url, "calm"), logOf(1, "calm"));
      const rowsOf = (title) => page.getByLabel(title).locator("tbody tr").allInnerTexts();
      await eventually(async () => (await rowsOf("Vehicles"))[0]).toMatch(/^lost\s+Silent.*<b>Ana$/s);
      await eventually(() => rowsOf("Ranking")).toEqual([
        expect.stringMatching(/^calm\s+1/),
        expect.stringMatching(/^wild\s+2/),
      ]);
      expect((await rowsOf("Latest alerts")).join()).toMatch(/Unsafe/);
      await expectAccessible(page);

      await page.getByLabel("Search").fill("WIL");
      await eventually(() => rowsOf("Vehicles")).toEqual([expect.stringMatching(/^wild\s+Parked/)]);
      await eventually(async () => (await page.request.get(`${page.url()}trip?vehicle=wild`)).status()).toBe(200);
      await page.getByLabel("Vehicles").getByRole("link", { name: "wild" }).click();
      await page.getByText("What would help most").waitFor();
      await page.goBack();
      await broker.stop();
      await page.getByText("does not answer").waitFor();
    }, 90_000);
  });
});

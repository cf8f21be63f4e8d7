import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { connect as connectTcp, createServer } from "node:net";
import { join } from "node:path";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { generate } from "selfsigned";
import { expect, onTestFinished, test } from "vitest";
import { deleteVehicle, storedRatings } from "../../src/fleet/archive.js";
import { samplesSubject } from "../../src/fleet/names.js";
import { openStore, provision, publishEvent, readStored } from "../../src/fleet/store.js";
import { describeInBrowser, expectAccessible, openPage } from "../support/browser.js";
import { jsonLines, modewatch, scratch, serve, start, succeed } from "../support/command.js";
import { describeWithProgram } from "../support/needs.js";
import {
  eventually,
  fleetAlerts,
  localAlerts,
  logOf,
  monitorArgs,
  startBroker,
  startWorker,
  storeAt,
} from "./fleet.js";

function certificateFor(ip) {
  const extensions = [{ name: "subjectAltName", altNames: [{ type: 7, ip }] }];
  const pems = generate([{ name: "commonName", value: "test" }], { keySize: 2048, algorithm: "sha256", extensions });
  return [scratch("cert.pem", pems.cert), scratch("key.pem", pems.private)];
}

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
    expect(await succeed(["fleet", "model", "--nats", url, "--vehicle", "icy"])).toContain("cornering 2.2");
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
    expect(statSync(join(folder, readdirSync(folder)[0])).mode & 0o777).toBe(0o600);
    const logs = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    expect(await Promise.all(logs.map((own) => localAlerts(own)))).toEqual([dry]);
    await succeed(["fleet", "delete", "--nats", url, "--vehicle", "icy"]);
    expect(await fleetAlerts(url)).toEqual({ dry });
    expect((await modewatch(exporting)).stderr).toContain("no drive of icy");
    expect((await modewatch(["fleet", "delete", "--nats", url, "--vehicle", "typo"])).status).toBe(2);
    worker.child.kill("SIGINT");
    await worker.exited;
    const checkpoints = await streams.info("KV_modewatch-states", { subjects_filter: "$KV.*.vehicle.*" });
    expect(Object.keys(checkpoints.state.subjects)).toEqual(["$KV.modewatch-states.vehicle.dry"]);
  }, 60_000);

  test("with the manual's permissions and TLS, a vehicle publishes only as itself", async () => {
    const [cert, key] = certificateFor("127.0.0.1");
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
    const byAnotherName = await modewatch([
      "fleet",
      "alerts",
      "--nats",
      office.replace("127.0.0.1", "localhost"),
      ...trust,
    ]);
    expect([byAnotherName.status, byAnotherName.stderr]).toEqual([1, expect.stringMatching(/cert/)]);
  }, 60_000);

  test("a token and a client certificate let a vehicle in, and nothing less does", async () => {
    const [cert, key] = certificateFor("127.0.0.1");
    const conf = `tls { cert_file: "${cert}", key_file: "${key}", ca_file: "${cert}", verify: true }
      authorization { token: "50%/off" }`;
    const { url } = await startBroker("-c", scratch("nats.conf", conf));
    const statusOf = async (token, ...more) => {
      const address = url.replace("nats://", `tls://${token}@`);
      return (await modewatch(["fleet", "alerts", "--nats", address, "--tls-ca", cert, ...more])).status;
    };
    const own = ["--tls-cert", cert, "--tls-key", key];
    expect(await statusOf("50%25%2Foff", ...own)).toBe(0);
    expect([await statusOf("50%25%2Foff"), await statusOf("other", ...own)]).toEqual([1, 1]);
    expect(await statusOf("50%/off", ...own)).toBe(2);
  });

  test.each(["MODEWATCH_NATS_PASSWORD", "MODEWATCH_NATS_PASSWORD_FILE"])(
    "a password is taken from %s",
    async (name) => {
      const { url } = await startBroker("--user", "ana", "--pass", "50%/off");
      const value = name.endsWith("FILE") ? scratch("password", "50%/off\n") : "50%/off";
      expect(await start(["fleet", "alerts", "--nats", url.replace("//", "//ana@")], { [name]: value }).exited).toBe(0);
    },
  );

  test("a batch with wild times is rated, and costs no worker", async () => {
    const { url } = await startBroker();
    await startWorker(url);
    const rows = [0, 1, 1e16, 1e16 + 2, 1e16 + 4].map((time) => [time, 50]);
    const store = await storeAt(url);
    await store.js.publish(samplesSubject("odd"), JSON.stringify({ version: 1, trip: "t", first: 0, rows, end: true }));
    await eventually(async () => (await storedRatings(store).next()).value?.[0]).toBe("odd");
  });

  test("a link that breaks under a large batch still delivers a backlog", async () => {
    const { url } = await startBroker();
    await startWorker(url);
    const narrow = createServer((near) => {
      const far = connectTcp(new URL(url).port, "127.0.0.1");
      near.on("data", (data) => (data.length > 20_000 ? near.destroy() : far.write(data)));
      far.pipe(near);
      for (const end of [near, far]) end.on("error", () => {}).on("close", () => near.destroy() && far.destroy());
    });
    await once(narrow.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => narrow.close());
    await succeed(monitorArgs(`nats://127.0.0.1:${narrow.address().port}`, "van"), logOf(1));
    await eventually(() => fleetAlerts(url)).toEqual({ van: await localAlerts(logOf(1)) });
  }, 90_000);

  test("a read ends when what it has not reached yet is deleted", async () => {
    const connection = await connect({ servers: (await startBroker()).url });
    onTestFinished(() => connection.close());
    await provision(connection);
    const store = await openStore(connection);
    for (let id = 0; id < 400; id++) await publishEvent(store, "alerts", "van", `${id}`, {});
    let count = 0;
    for await (const _ of readStored(store, "MODEWATCH_EVENTS", "modewatch.events.alerts.van"))
      if (count++ === 0) await deleteVehicle(store, "van");
    expect(count).toBeLessThan(400);
  }, 30_000);

  describeInBrowser("on its page", () => {
    test("shows who is silent, the alerts and the ranking, and opens a trip", async () => {
      const broker = await startBroker();
      const { url } = broker;
      const worker = await startWorker(url);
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
      const [calm, wild] = jsonLines(await succeed(["fleet", "ranking", "--nats", url, "--json"]));
      expect([calm.vehicle, wild.vehicle, calm.litres < wild.litres]).toEqual(["calm", "wild", true]);

      await page.getByLabel("Search").fill("WIL");
      await eventually(() => rowsOf("Vehicles")).toEqual([expect.stringMatching(/^wild\s+Parked/)]);
      await eventually(async () => (await page.request.get(`${page.url()}trip?vehicle=wild`)).status()).toBe(200);
      await page.getByLabel("Vehicles").getByRole("link", { name: "wild" }).click();
      await page.getByText("What would help most").waitFor();
      await page.goBack();
      worker.child.kill("SIGKILL");
      await page.getByText("No worker is running").waitFor();
      await broker.stop();
      await page.getByText("does not answer").waitFor();
    }, 90_000);
  });
});

import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { connect as connectTcp, createServer } from "node:net";
import { join } from "node:path";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { generate } from "selfsigned";
import { expect, onTestFinished, test } from "vitest";
import { deleteVehicle } from "../../src/fleet/archive.js";
import { samplesSubject } from "../../src/fleet/names.js";
import { readStored } from "../../src/fleet/reading.js";
import { publishEvent } from "../../src/fleet/store.js";
import { jsonLines, modewatch, scratch, start, succeed } from "../support/command.js";
import { describeWithProgram } from "../support/needs.js";
import {
  ask,
  eventually,
  fleetAlerts,
  localAlerts,
  logOf,
  monitorArgs,
  startBroker,
  startWorker,
  storeAt,
} from "./fleet.js";
import { operatorSetup } from "./operator.js";

async function certificateFor(ip) {
  const extensions = [{ name: "subjectAltName", altNames: [{ type: 7, ip }] }];
  const pems = await generate([{ name: "commonName", value: "test" }], {
    keySize: 2048,
    algorithm: "sha256",
    extensions,
  });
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
    expect(await succeed(["fleet", "model", "--nats", url, "--vehicle", "icy"])).not.toContain("cornering 2.2");
    expect((await modewatch(exporting)).stderr).toContain("no drive of icy");
    expect((await modewatch(["fleet", "delete", "--nats", url, "--vehicle", "typo"])).status).toBe(2);
    worker.child.kill("SIGINT");
    await worker.exited;
    const checkpoints = await streams.info("KV_modewatch-states", { subjects_filter: "$KV.*.vehicle.*" });
    expect(Object.keys(checkpoints.state.subjects)).toEqual(["$KV.modewatch-states.vehicle.dry"]);
  }, 60_000);

  test("with the manual's permissions and TLS, a vehicle publishes only as itself", async () => {
    const [cert, key] = await certificateFor("127.0.0.1");
    const [, manual] = /```conf\n([^`]*)```/.exec(readFileSync("docs/fleet-operation.md", "utf8"));
    const broker = await startBroker(
      "-c",
      scratch("nats.conf", manual.replace("cert.pem", cert).replace("key.pem", key)),
    );
    const as = (user) => broker.url.replace("nats://", `tls://${user}@`);
    const [office, van, trust] = [as("office:change-me"), as("van-7:change-me-too"), ["--tls-ca", cert]];
    await startWorker(office, ...trust);
    await succeed(["fleet", "model", "--nats", office, "--limits", "wet", ...trust]);
    expect((await modewatch(monitorArgs(van, "van-7", ...trust), logOf(1))).stderr).toContain("Limits: wet");
    const impostor = start(monitorArgs(van, "van-8", ...trust));
    impostor.child.stdin.write(logOf(2));
    await eventually(() => impostor.stderr).toMatch(/permissions violation/i);
    await eventually(() => fleetAlerts(office, ...trust)).toEqual({
      "van-7": await localAlerts(logOf(1), "--limits", "wet"),
    });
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
    const [cert, key] = await certificateFor("127.0.0.1");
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

  test("a vehicle that may only publish still sends, and says that it cannot have the fleet's model", async () => {
    const rights = 'permissions: { publish: "modewatch.samples.*.van", subscribe: "_INBOX.van.>" }';
    const conf = `authorization { users: [{ user: office, password: a }, { user: van, password: b, ${rights} }] }`;
    const { url } = await startBroker("-c", scratch("nats.conf", conf));
    const [office, van] = ["office:a", "van:b"].map((user) => url.replace("//", `//${user}@`));
    await startWorker(office);
    expect((await modewatch(monitorArgs(van, "van"), logOf(1))).stderr).toContain("this car's own");
    await eventually(() => fleetAlerts(office)).toEqual({ van: await localAlerts(logOf(1)) });
  });

  test("--creds lets a user of an operator's account in, and no stranger", async () => {
    const { conf, creds, strangerCreds } = operatorSetup();
    const { url } = await startBroker("-c", conf);
    await startWorker(url, "--creds", creds);
    await succeed(monitorArgs(url, "van", "--creds", creds), logOf(1));
    await eventually(() => fleetAlerts(url, "--creds", creds)).toEqual({ van: await localAlerts(logOf(1)) });
    expect((await modewatch(["fleet", "alerts", "--nats", url, "--creds", strangerCreds])).status).toBe(1);
  });

  test("the fleet's limits reach a monitor as it drives, hold offline, and yield to its own flags", async () => {
    const broker = await startBroker();
    await succeed(["fleet", "model", "--nats", broker.url, "--limits", "wet"]);
    const monitor = start(monitorArgs(broker.url, "van", "--json"));
    await eventually(() => monitor.stderr).toMatch(/Limits: wet.*Dashboard/s);
    await succeed(["fleet", "model", "--nats", broker.url, "--vehicle", "van", "--limits", "snow"]);
    await eventually(() => monitor.stderr).toContain("Limits: snow");
    monitor.child.stdin.end(logOf(1));
    await monitor.exited;
    const finished = jsonLines(monitor.stdout).filter(({ clearedAt }) => clearedAt !== null);
    expect(finished).toEqual(await localAlerts(logOf(1), "--limits", "snow"));
    await broker.stop();
    for (const [flags, words] of [
      [[], "Limits: snow"],
      [["--limits", "van"], "Limits: van"],
    ]) {
      const offline = start(monitorArgs(broker.url, "van", ...flags));
      await eventually(() => offline.stderr).toContain(words);
    }
  });

  test("the number of partitions is set when a fleet is made", async () => {
    const { url } = await startBroker();
    expect((await startWorker(url, "--partitions", "3")).stderr).toContain("Serving 3 of 3");
    await succeed(monitorArgs(url, "van"), logOf(1));
    await eventually(() => fleetAlerts(url)).toEqual({ van: await localAlerts(logOf(1)) });
    const { status, stderr } = await modewatch(["fleet", "worker", "--nats", url, "--partitions", "4"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("made with 3 partitions")]);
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
    await eventually(async () => (await ask(url, "ranking"))[0]?.trips).toBe(2);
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
    const store = await storeAt((await startBroker()).url);
    for (let id = 0; id < 400; id++) await publishEvent(store, "alerts", "van", `${id}`, {});
    let count = 0;
    for await (const _ of readStored(store, "MODEWATCH_EVENTS", "modewatch.events.alerts.van"))
      if (count++ === 0) await deleteVehicle(store, "van");
    expect(count).toBeLessThan(400);
  }, 30_000);
});

import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, test } from "vitest";
import { partitionOf, samplesStream } from "../../src/fleet/names.js";
import { describeWithProgram } from "../support/needs.js";
import { eventually, fleetAlerts, startBroker, startCluster, startVehicles, startWorker, storeAt } from "./fleet.js";

const countOf = (byVehicle) => Object.values(byVehicle).flat().length;

/** Counts in the stream itself, where no reader hides a duplicate. */
async function storedCount(url) {
  const connection = await connect({ servers: url.split(",") });
  const { streams } = await jetstreamManager(connection);
  const { state } = await streams.info("MODEWATCH_EVENTS", { subjects_filter: "modewatch.events.alerts.*" });
  await connection.close();
  return Object.values(state.subjects).reduce((sum, count) => sum + count);
}

async function nodeReading(url, vehicle) {
  const { consumers } = await jetstreamManager((await storeAt(url.split(","))).connection);
  const [{ cluster }] = await consumers.list(samplesStream(partitionOf(vehicle))).next();
  return Number(cluster.leader.replace("node-", ""));
}

async function feedUntilHeard(vehicles, url) {
  const before = countOf(await fleetAlerts(url));
  vehicles.feed();
  await eventually(async () => countOf(await fleetAlerts(url))).toBeGreaterThan(before);
}

async function expectExactlyOnce(vehicles, url) {
  expect(await vehicles.end()).toEqual([0, 0, 0]);
  await eventually(() => fleetAlerts(url)).toEqual(vehicles.expected);
  expect(await storedCount(url)).toBe(2 * countOf(vehicles.expected));
}

describeWithProgram("nats-server")("the fleet's alerts are those of the logs, each once", () => {
  test("while a worker is killed, another joins and leaves, and the broker restarts", async () => {
    const broker = await startBroker();
    const { url } = broker;
    const first = await startWorker(url);
    const vehicles = await startVehicles(url, 3, 5);
    await feedUntilHeard(vehicles, url);
    const second = await startWorker(url);
    await feedUntilHeard(vehicles, url);
    first.child.kill("SIGKILL");
    await feedUntilHeard(vehicles, url);
    await startWorker(url);
    await broker.stop();
    vehicles.feed();
    await broker.start();
    second.child.kill("SIGINT");
    expect(await second.exited).toBe(0);
    vehicles.feed();
    await expectExactlyOnce(vehicles, url);
  }, 120_000);

  test("while the one node of three is lost that a worker reads from", async () => {
    const { nodes, url } = await startCluster();
    await startWorker(url);
    const vehicles = await startVehicles(url, 3, 3);
    await feedUntilHeard(vehicles, url);
    vehicles.feed();
    await nodes[await nodeReading(url, "0-van")].stop("SIGKILL");
    vehicles.feed();
    await expectExactlyOnce(vehicles, url);
  }, 180_000);
});

// Real brokers on loopback, and the commands that talk to them.

import { connect } from "node:net";
import { connect as connectNats } from "@nats-io/transport-node";
import { expect, onTestFinished } from "vitest";
import { openStore } from "../../src/fleet/store.js";
import { jsonLines, modewatch, scratch, start, succeed } from "../support/command.js";
import { csvOf, simulated } from "../support/drives.js";
import { freePort, startProgram } from "../support/servers.js";

export const eventually = (read, timeout = 40_000) => expect.poll(() => read(), { timeout, interval: 300 });

const isListening = (port) =>
  new Promise((answer) => {
    const socket = connect(port, "127.0.0.1").on("error", () => answer(false));
    socket.on("connect", () => answer(Boolean(socket.destroy())));
  });

export async function startBroker(...more) {
  const port = await freePort();
  const folder = scratch("store");
  const args = ["-js", "-a", "127.0.0.1", "-p", `${port}`, "-sd", folder, ...more];
  const broker = {
    folder,
    url: `nats://127.0.0.1:${port}`,
    async start() {
      broker.stop = startProgram("nats-server", args);
      await eventually(() => isListening(port)).toBe(true);
    },
  };
  await broker.start();
  return broker;
}

export async function startCluster() {
  const routes = [await freePort(), await freePort(), await freePort()].map((port) => `nats://127.0.0.1:${port}`);
  const nodes = [];
  for (const [node, route] of routes.entries())
    nodes.push(
      await startBroker("-n", `node-${node}`, "--cluster_name", "test", "--cluster", route, "--routes", routes.join()),
    );
  return { nodes, url: nodes.map(({ url }) => url).join() };
}

export async function storeAt(url) {
  const connection = await connectNats({ servers: url });
  onTestFinished(() => connection.close());
  return openStore(connection);
}

export async function startWorker(url, ...more) {
  const worker = start(["fleet", "worker", "--nats", url, ...more]);
  await eventually(() => worker.stderr).toMatch(/Serving \d+/);
  return worker;
}

export const logOf = (seed, style = "aggressive") =>
  csvOf(simulated({ route: "country", style, seconds: 300, episodes: 4, seed }));

export const monitorArgs = (url, vehicle, ...more) => [
  "monitor",
  "-",
  "--nats",
  url,
  "--vehicle",
  vehicle,
  "--port",
  "0",
  "--no-open",
  ...more,
];

export const localAlerts = async (log, ...more) => jsonLines(await succeed(["alerts", "-", "--json", ...more], log));

const FLEET_FIELDS = ["trip", "id", "driver", "time", "excused", "latitude", "longitude"];
const withoutFleetFields = (alert) =>
  Object.fromEntries(Object.entries(alert).filter(([key]) => !FLEET_FIELDS.includes(key)));

export const ask = async (url, ...args) => jsonLines(await succeed(["fleet", ...args, "--nats", url, "--json"]));
export const scoredIn = async (url, ...args) => (await ask(url, "ranking", ...args)).filter(({ scores }) => scores);
export const getJson = async (url) => (await fetch(url)).json();

/** By vehicle, without the fields that the fleet adds. */
export async function fleetAlerts(url, ...more) {
  const byVehicle = {};
  const { stdout } = await modewatch(["fleet", "alerts", "--nats", url, "--json", ...more]);
  for (const { vehicle, ...alert } of jsonLines(stdout))
    byVehicle[vehicle] = [...(byVehicle[vehicle] ?? []), withoutFleetFields(alert)];
  return byVehicle;
}

/** Vehicles whose logs are fed part by part. */
export async function startVehicles(url, count, parts) {
  const vehicles = Array.from({ length: count }, (_, at) => ({ id: `${at}-van`, log: logOf(at + 1) }));
  const monitors = vehicles.map(({ id }) => start(monitorArgs(url, id, "--record", scratch("drives"))));
  const expected = {};
  for (const { id, log } of vehicles) expected[id] = await localAlerts(log);
  let fed = 0;
  return {
    expected,
    feed() {
      for (const [at, { log }] of vehicles.entries()) {
        const size = Math.ceil(log.length / parts);
        monitors[at].child.stdin.write(log.slice(fed * size, (fed + 1) * size));
      }
      fed++;
    },
    end: () => Promise.all(monitors.map(({ child, exited }) => child.stdin.end() && exited)),
  };
}

import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import mqtt from "mqtt";
import { io } from "socket.io-client";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseReply } from "../../src/ingest/links/elm327/replies.js";
import { jsonLines, scratch, serve, succeed } from "../support/command.js";
import { ramp, sampled } from "../support/drives.js";
import { Emulator } from "../support/elm327.js";
import { parseTable } from "../support/faults.js";
import { describeWithProgram } from "../support/needs.js";
import { freePort, startProgram } from "../support/servers.js";

const EMERGENCY = ramp([0.5, 80], [2.5, 25]);

async function watch(source, ...flags) {
  const folder = scratch("drives");
  const running = await serve(["monitor", source, "--json", "--record", folder, ...flags]);
  running.rows = () =>
    readdirSync(folder).length > 0 ? parseTable(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).rows : [];
  running.moreRows = async (count) => {
    const before = running.rows().length;
    await expect.poll(() => running.rows().length).toBeGreaterThan(before + count);
  };
  running.warned = () => expect.poll(() => running.stdout).toMatch(/"unsafe","kind":"braking"/);
  return running;
}

const readingsIn = (rows, column) => [...new Set(rows.map((row) => row[column]).filter(Boolean))];

describe("an ELM327 over TCP", () => {
  test.each([
    ["that follows the data sheet", {}],
    ["on 29-bit CAN, with errors now and then", { bus: "can29", flaky: true }],
    ["on an old K-line car", { bus: "kline" }],
    [
      "cloned, with no pairs, counts or headers, and a stuck echo",
      { noPairs: true, noCounts: true, noHeaders: true, stuckEcho: true },
    ],
    ["cloned, answering only the first of a pair", { firstOfPair: true }],
  ])("%s gives true readings and a warning, and is only read from", async (_, options) => {
    const car = await new Emulator(options).listen();
    const monitor = await watch(`elm327://127.0.0.1:${car.port}`);
    await monitor.moreRows(45);
    expect([1, 2, 8, 9, 10].map((column) => readingsIn(monitor.rows(), column))).toEqual([
      ["80"],
      ["40"],
      ["2000"],
      ["5.5"],
      ["12.34"],
    ]);
    car.drive(EMERGENCY);
    await monitor.warned();

    expect(car.commands.filter((command) => !/^(AT(Z|E0|L0|H1|FE|SP0|PC|DPN|RV)|01[\dA-F]+)$/.test(command))).toEqual(
      [],
    );
    const asks = (pid) => car.commands.filter((command) => command.slice(2).match(/../g)?.includes(pid)).length;
    expect(asks("0D")).toBeGreaterThan(2 * asks("49"));
    expect(asks("11") + asks("4A")).toBe(0);
  });

  test("is waited for, and picked up again after a drop and after a stall", async () => {
    const port = await freePort();
    const monitor = await watch(`elm327://127.0.0.1:${port}`);
    await expect.poll(() => monitor.stderr).toContain("ECONNREFUSED");
    const car = await new Emulator({ pids: [0x0d, 0x11] }).listen(port);
    await monitor.moreRows(5);
    car.unplug();
    await expect.poll(() => monitor.stderr).toMatch(/closed|ECONNRESET/);
    await car.listen(port);
    await monitor.moreRows(25);
    car.frozen = true;
    await expect.poll(() => monitor.stderr).toContain("does not answer");
    car.frozen = false;
    await monitor.moreRows(25);
    car.drive(EMERGENCY);
    await monitor.warned();
    expect(readingsIn(monitor.rows(), 2)).toEqual(["80"]);
  });

  test("asks a locked car only for the voltage, until the engine starts, even if that browns the chip out", async () => {
    const car = await new Emulator().listen();
    const monitor = await watch(`elm327://127.0.0.1:${car.port}`);
    await monitor.moreRows(5);
    car.ignition = false;
    await expect.poll(() => monitor.stderr).toContain("waiting for the ignition");
    const asleepFrom = car.commands.length;
    await expect.poll(() => car.commands.length).toBeGreaterThan(asleepFrom + 2);
    expect(new Set(car.commands.slice(asleepFrom))).toEqual(new Set(["ATRV"]));
    Object.assign(car, { ignition: true, brownedOut: true });
    await monitor.moreRows(5);
  });

  test.each([80, 0])("goes on after seconds of bus errors at %i km/h and a steady voltage", async (speed) => {
    const car = Object.assign(await new Emulator().listen(), { volts: 12.7, speedAt: () => speed });
    const monitor = await watch(`elm327://127.0.0.1:${car.port}`);
    await monitor.moreRows(5);
    car.fault = "CAN ERROR";
    await sleep(4000);
    car.fault = undefined;
    await monitor.moreRows(25);
  });

  test("asks a parked car that still answers only now and then, until it moves", async () => {
    const car = Object.assign(await new Emulator().listen(), { volts: 12.4, rpm: 0, speedAt: () => 0 });
    const monitor = await watch(`elm327://127.0.0.1:${car.port}`);
    await monitor.moreRows(5);
    await sleep(2000);
    const before = car.requests;
    await sleep(5000);
    expect(car.requests - before).toBeLessThanOrEqual(4);
    car.drive(() => 5);
    await monitor.moreRows(40);
  });

  test.each([[[0x0d, 0x49]], [[0x0c, 0x0d, 0x51]]])(
    "leaves an electric car with the PIDs %j alone as it charges, until a page opens",
    async (pids) => {
      const car = await new Emulator({ pids }).listen();
      const monitor = await watch(`elm327://127.0.0.1:${car.port}`);
      await monitor.moreRows(5);
      car.ignition = false;
      await expect.poll(() => monitor.stderr).toContain("open the dashboard");
      const [requests, commands] = [car.requests, car.commands.length];
      await expect.poll(() => car.commands.length).toBeGreaterThan(commands + 1);
      car.volts = 14.2;
      await expect.poll(() => car.commands.length).toBeGreaterThan(commands + 5);
      expect(car.requests).toBe(requests);
      car.ignition = true;
      const page = io(monitor.url);
      onTestFinished(() => page.close());
      await monitor.moreRows(5);
    },
  );
});

test.each([
  [["7E8 10 08 41 0D 32 0C 1F 40", "7E8 21 49 66 00 00 00 00 00"]],
  [["008", "0: 41 0D 32 0C 1F 40", "1: 49 66 00 00 00 00 00"]],
])("a reply that spans frames is put together: %j", (lines) => {
  expect([...parseReply(lines).values]).toEqual([
    [0x0d, 50],
    [0x0c, 8000],
    [0x49, 102],
  ]);
});

describeWithProgram("socat")("an ELM327 on a pseudo-terminal", () => {
  test("is picked up again after it was unplugged", async () => {
    const car = await new Emulator().listen();
    const device = scratch("tty");
    const plugIn = () => startProgram("socat", [`pty,raw,echo=0,link=${device}`, `tcp:127.0.0.1:${car.port}`]);
    const unplug = plugIn();
    const monitor = await watch(`elm327:${device}`);
    await monitor.moreRows(5);
    await unplug();
    expect(existsSync(device)).toBe(false);
    await expect.poll(() => monitor.stderr).toContain("trying again");
    plugIn();
    await monitor.moreRows(25);
    car.drive(EMERGENCY);
    await monitor.warned();
  });
});

const messages = sampled(12, 10, (time) => ({ speed: 1e-3 * time + EMERGENCY(time - 6) })).map(({ time, speed }) => ({
  time_s: time,
  speed_kmh: speed,
}));

describeWithProgram("mosquitto")("MQTT", () => {
  test("samples come in and alerts go out, across a restart of the broker", async () => {
    const port = await freePort();
    const url = `mqtt://127.0.0.1:${port}`;
    const monitor = await watch(
      `mqtt://me:secret@127.0.0.1:${port}/cars/#`,
      "--publish",
      `${url}/alerts`,
      "--vehicle",
      "van-1",
    );
    const session = async (count) => {
      const stop = startProgram("mosquitto", ["-p", `${port}`]);
      await expect.poll(() => monitor.stderr.match(/listening/g)?.length).toBe(count);
      const client = await mqtt.connectAsync(url, { reconnectPeriod: 0 });
      onTestFinished(() => client.end(true));
      return { stop, client, send: (message) => client.publishAsync("cars/1", message, { qos: 1 }) };
    };

    const first = await session(1);
    for (const message of [...messages.slice(0, 40).map((own) => JSON.stringify(own)), "{oops", '{"speed_kmh":5}'])
      await first.send(message);
    await expect.poll(() => monitor.rows().length).toBe(40);
    await first.stop();
    const second = await session(2);
    const published = [];
    await second.client.on("message", (_, payload) => published.push(JSON.parse(payload))).subscribeAsync("alerts");
    await second.send(JSON.stringify(messages.slice(40)));
    await expect
      .poll(() => published.filter(({ level }) => level === "unsafe"))
      .toMatchObject([{ clearedAt: null, vehicle: "van-1" }, { kind: "braking" }]);

    monitor.child.kill("SIGTERM");
    expect(await monitor.exited).toBe(0);
    expect(monitor.rows()).toHaveLength(messages.length);
    expect(monitor.stderr).toContain("skipped 2 malformed messages");
    expect(monitor.stderr).not.toContain("secret");
  });
});

test("a broker's password is taken from the environment", async () => {
  let heard = "";
  const broker = createServer((socket) => socket.on("error", () => {}).on("data", (data) => (heard += data)));
  await once(broker.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => broker.close());
  await serve(["monitor", `mqtt://ana@127.0.0.1:${broker.address().port}/cars`], {
    MODEWATCH_MQTT_PASSWORD: "hunter2",
  });
  await expect.poll(() => heard).toMatch(/ana..hunter2/s);
});

test("push takes samples from a socket.io client, across a reconnection", async () => {
  const monitor = await watch("push");
  for (const part of [messages.slice(0, 40), [null, { time_s: "soon" }, ...messages.slice(40)]]) {
    const socket = io(monitor.url);
    await new Promise((connected) => socket.on("connect", connected));
    for (const message of part) socket.emit("sample", message);
    await monitor.moreRows(39);
    await sleep(100);
    socket.close();
  }
  await monitor.warned();
  expect(monitor.stderr).toContain("skipped a malformed message");
});

test("candump on standard input warns as it arrives", async () => {
  const dbc = scratch("car.dbc", 'BO_ 180 ABS: 2 X\n SG_ VehicleSpeed : 7|16@0+ (0.01,0) [0|655] "km/h" X\n');
  const monitor = await watch("-", "--dbc", dbc);
  const frames = messages.map(
    ({ time_s, speed_kmh }) =>
      `(${(1.7e9 + time_s).toFixed(6)}) can0 0B4#${Math.round(100 * speed_kmh)
        .toString(16)
        .padStart(4, "0")}\n`,
  );
  monitor.child.stdin.write(frames.join(""));
  await monitor.warned();
  monitor.child.stdin.end();
  await monitor.exited;
  const live = jsonLines(monitor.stdout).filter(({ clearedAt }) => clearedAt !== null);
  expect(jsonLines(await succeed(["alerts", monitor.stderr.match(/Recorded (.*)/)[1], "--json"]))).toEqual(live);
});

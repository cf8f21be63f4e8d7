import { once } from "node:events";
import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer } from "node:net";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { scratch, serve, startProcess } from "../support/command.js";
import { ramp, sampled, withPositions } from "../support/drives.js";
import { ggaOf, rmcOf } from "../support/gps.js";
import { describeWithProgram } from "../support/needs.js";
import { findProgram } from "../support/programs.js";
import { freePort } from "../support/servers.js";

/** An emergency stop in each minute. */
const speedAt = (time) => ramp([20, 90], [23, 10], [50, 90])(time % 60);
const FIXES = withPositions(sampled(900, 1, (time) => ({ speed: speedAt(time) })));
const warned = (monitor) => expect.poll(() => monitor.stdout).toMatch(/"unsafe","kind":"braking"/);
const watch = (source) => serve(["monitor", source, "--json", "--no-record"]);

/** Speaks as a receiver that mixes in binary messages, faster than life. */
function speak(write) {
  let at = 0;
  const speaking = setInterval(() => write(`\xb5b\0\x01\n${ggaOf(FIXES[at])}${rmcOf(FIXES[at++])}`), 40);
  onTestFinished(() => clearInterval(speaking));
}

async function receiverOnNetwork() {
  const server = createServer((socket) => {
    socket.on("error", () => {}).resume();
    speak((text) => socket.write(text, "latin1"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

test("a GPS receiver on the network warns", async () => {
  await warned(await watch(`nmea://${await receiverOnNetwork()}`));
});

test("positions that are pushed with no speed warn", async () => {
  const monitor = await watch("push");
  const socket = io(monitor.url);
  onTestFinished(() => socket.close());
  socket.emit(
    "sample",
    FIXES.slice(0, 40).map((fix) => ({ time_s: fix.time, latitude_deg: fix.latitude, longitude_deg: fix.longitude })),
  );
  await warned(monitor);
});

describeWithProgram("socat")("on a serial port", () => {
  test("a GPS receiver warns", async () => {
    const [near, far] = [scratch("near"), scratch("far")];
    startProcess(
      "socat",
      [near, far].map((link) => `pty,raw,echo=0,link=${link}`),
    );
    await expect.poll(() => existsSync(near) && existsSync(far)).toBe(true);
    const monitor = await watch(`nmea:${near}`);
    const port = await open(far, "w");
    onTestFinished(() => port.close());
    speak((text) => port.write(text).catch(() => {}));
    await warned(monitor);
  });
});

describeWithProgram("gpsd")("behind gpsd", () => {
  test("a GPS receiver warns", async () => {
    const port = await freePort();
    startProcess(findProgram("gpsd"), ["-N", "-b", "-S", `${port}`, `tcp://${await receiverOnNetwork()}`]);
    await warned(await watch(`gpsd://127.0.0.1:${port}`));
  });
});

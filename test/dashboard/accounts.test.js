import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { newUser } from "../support/user.js";

const NOBODY = 65_534;
const RELAY = `
  const net = require("node:net");
  process.setuid(${NOBODY});
  const relay = net.createServer((client) => {
    const server = net.connect(process.argv[1], "127.0.0.1");
    client.on("error", () => {}).pipe(server.on("error", () => {})).pipe(client);
  });
  relay.listen(0, "127.0.0.1", () => console.log(relay.address().port));`;

/** An address through which a server is reached as by another account. */
async function asAnotherAccount(url) {
  const relay = spawn(process.execPath, ["-e", RELAY, new URL(url).port]);
  onTestFinished(() => relay.kill());
  const [port] = await once(createInterface(relay.stdout), "line");
  return `http://127.0.0.1:${port}/`;
}

function listenTo(url) {
  const [socket, heard] = [io(url, { forceNew: true }), []];
  onTestFinished(() => socket.close());
  return { socket: socket.onAny((name) => heard.push(name)), heard };
}

// Only root can act as another account.
test.runIf(process.platform === "linux" && process.getuid() === 0)(
  "another account of the machine can push samples, but reads and changes nothing without the token",
  async () => {
    const user = newUser();
    const monitor = await user.serve(["monitor", "push", "--json"]);
    const other = await asAnotherAccount(monitor.url);
    const token = readFileSync(join(user.folder, "keys/local-token"), "utf8");
    const overview = (base, query = "", headers = {}) =>
      fetch(`${base}logbook${query}`, { method: "POST", headers, body: '{"method":"overview","args":[{},1]}' });

    const [own, allowed] = [await overview(monitor.url), await overview(other, `?token=${token}`)];
    const [Cookie] = allowed.headers.get("Set-Cookie").split(";");
    expect([own.status, own.headers.get("Set-Cookie"), allowed.status]).toEqual([200, null, 200]);
    expect((await overview(other, "", { Cookie })).status).toBe(200);
    for (const refused of [overview(other), overview(other, "?token=wrong"), fetch(`${other}timeline`)])
      expect((await refused).status).toBe(403);

    const [sender, viewer] = [listenTo(other), listenTo(`${other}?token=${token}`)];
    sender.socket.emit("command", { type: "choose", preferences: { driver: "Eve" } });
    for (const [time_s, speed_kmh] of [80, 80, 80, 55, 30, 30, 30].entries())
      sender.socket.emit("sample", { time_s, speed_kmh });
    await expect.poll(() => monitor.stdout).toContain("braking");
    await expect.poll(() => viewer.heard).toContain("update");
    expect(sender.heard).toEqual([]);
    expect(await user.succeed("settings")).not.toContain("Eve");
  },
);

import { rmSync } from "node:fs";
import { request } from "node:http";
import { request as secureRequest } from "node:https";
import { io } from "socket.io-client";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeInBrowser, openPage } from "../support/browser.js";
import { modewatch, scratch, serve, start } from "../support/command.js";
import { bend, csvOf, ramp } from "../support/drives.js";

const MONITOR = ["monitor", "push", "--no-record"];

function ask(url, { body, ...options } = {}) {
  return new Promise((done, failed) => {
    const sending = (url.startsWith("https") ? secureRequest : request)(
      url,
      { rejectUnauthorized: false, agent: false, ...options },
      (reply) =>
        done({ status: reply.resume().statusCode, certificate: reply.socket.getPeerCertificate?.().fingerprint256 }),
    );
    sending.on("error", failed).end(body);
  });
}

/** A client, or undefined if it is refused. */
function join(url, options) {
  const socket = io(url, {
    transports: ["websocket"],
    reconnection: false,
    forceNew: true,
    rejectUnauthorized: false,
    ...options,
  });
  socket.heard = [];
  socket.on("update", (events) => socket.heard.push(...events));
  socket.on("snapshot", ({ alerts }) => socket.heard.push(...alerts.map((alert) => ({ type: "alert", alert }))));
  onTestFinished(() => socket.close());
  return new Promise((done) => socket.on("connect", () => done(socket)).on("connect_error", () => done(undefined)));
}

/** The printed address, by way of loopback. */
const onLoopback = (url) => url.replace(/\/\/[^:]+:/, "//127.0.0.1:");

describe("on loopback", () => {
  test("a foreign Host or Origin is refused for pages, uploads and sockets", async () => {
    const { url } = await serve(MONITOR);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect([(await ask(url)).status, (await ask(`${url}upload`, { method: "POST" })).status]).toEqual([200, 200]);
    for (const headers of [{ host: "elsewhere.example" }, { origin: "http://elsewhere.example" }]) {
      for (const path of ["", "timeline"]) expect((await ask(url + path, { headers })).status).toBe(403);
      expect((await ask(`${url}upload`, { method: "POST", headers })).status).toBe(403);
      expect(await join(url, { extraHeaders: headers })).toBeUndefined();
    }
  });

  test("messages are validated, and limited in size and rate", async () => {
    const server = await serve(["replay", "recordings/demo.csv"]);
    const { url } = server;
    const client = await join(url);
    for (const command of [
      null,
      { type: "control", speed: -1 },
      { type: "replay", files: ["/etc/hostname"] },
      { type: "edit", modes: [] },
    ]) {
      expect(await client.emitWithAck("command", command)).toMatchObject({ ok: false });
    }
    expect((await ask(`${url}upload`, { method: "POST", headers: { "content-length": 3e8 } })).status).toBe(400);

    for (const sender of [client, await join(url, { transports: ["polling"] })]) {
      sender.emit("sample", "x".repeat(300_000));
      await expect.poll(() => sender.connected).toBe(false);
    }
    await expect.poll(() => server.stderr.match(/over 256 KB/g)?.length).toBe(2);
    const chatterer = await join(url);
    for (let message = 0; message < 2000; message++) chatterer.emit("command", { type: "yaw", rate: 1 });
    await expect.poll(() => chatterer.connected).toBe(false);
    expect(await (await join(url)).emitWithAck("command", { type: "control", playing: false })).toMatchObject({
      ok: true,
    });
  });

  test("a dropped log cannot take the place of a car that is being watched", async () => {
    const { url } = await serve(MONITOR);
    const id = await (await fetch(`${url}upload`, { method: "POST", body: "time_s,speed_kmh\n0,1\n" })).text();
    const outcome = await (await join(url)).emitWithAck("command", { type: "replay", files: [id] });
    expect(outcome).toEqual({ ok: false, messages: [expect.stringContaining("watching a car")] });
  });

  test("a client that stops reading loses trace points but no alert, and delays nobody", async () => {
    const monitor = await serve(["monitor", "-", "--no-record"]);
    const [slow, quick] = [await join(monitor.url), await join(monitor.url)];
    slow.io.engine.transport.ws.pause();
    const load = ramp([0, 0], [500, 0], [503, 6], [505, 0]);
    monitor.child.stdin.write(csvOf(bend(30_000, 10, 80, (time) => load(time % 600) + 0.01 * Math.sin(time))));
    const alertsOf = ({ heard }) =>
      new Set(
        heard
          .flatMap(({ alert }) => alert ?? [])
          .filter(({ level }) => level === "unsafe")
          .map(({ raisedAt }) => raisedAt),
      );
    const rowsOf = ({ heard }) => heard.filter(({ type }) => type === "moment").length;
    await expect.poll(() => alertsOf(quick).size).toBe(50);
    slow.io.engine.transport.ws.resume();
    await expect.poll(() => alertsOf(slow).size).toBe(50);
    expect(rowsOf(slow)).toBeLessThan(rowsOf(quick));
  });
});

describe("with --lan", () => {
  test("pages, uploads and sockets need the token, and token and certificate outlive a restart", async () => {
    const first = await serve([...MONITOR, "--lan"]);
    await expect.poll(() => first.stderr).toContain("▄");
    const url = onLoopback(first.url);
    const [base, token] = url.split("?");
    expect(token).toMatch(/^token=[\w-]{24}$/);
    for (const query of ["", "?token=wrong"]) {
      for (const path of ["", "app.js", "timeline"]) expect((await ask(base + path + query)).status).toBe(403);
      expect((await ask(`${base}upload${query}`, { method: "POST" })).status).toBe(403);
      expect(await join(base + query)).toBeUndefined();
    }
    expect((await ask(url, { headers: { origin: "https://elsewhere.example" } })).status).toBe(403);
    expect(await join(url)).toBeDefined();

    const second = await serve([...MONITOR, "--lan"]);
    expect(second.url).toContain(token);
    expect(await ask(onLoopback(second.url))).toEqual({ status: 200, certificate: (await ask(url)).certificate });
  });

  test("deleting the keys cuts off a running server's clients", async () => {
    const data = scratch("data");
    const url = onLoopback((await serve([...MONITOR, "--lan"], { XDG_DATA_HOME: data })).url);
    const client = await join(url);
    rmSync(`${data}/modewatch/keys`, { recursive: true });
    await expect.poll(() => client.connected).toBe(false);
    expect((await ask(url)).status).toBe(403);
  });

  test("the user's own certificate is used, and a bad one is refused", async () => {
    const made = await (await import("selfsigned")).generate([{ name: "commonName", value: "car" }], {
      algorithm: "sha256",
    });
    const [cert, key] = [scratch("cert.pem", made.cert), scratch("key.pem", made.private)];
    const { url } = await serve([...MONITOR, "--lan", "--cert", cert, "--key", key]);
    const { X509Certificate } = await import("node:crypto");
    expect((await ask(onLoopback(url))).certificate).toBe(new X509Certificate(made.cert).fingerprint256);
    expect(await modewatch([...MONITOR, "--lan", "--cert", key, "--key", key])).toMatchObject({ status: 2 });
  });

  describeInBrowser("a phone", () => {
    test("gets the whole page from the printed address", async () => {
      const { url } = await serve(["replay", "recordings/demo.csv", "--lan"]);
      const page = await openPage(`${onLoopback(url)}#trip?t=7`, { ignoreHTTPSErrors: true });
      await page.waitForSelector('[data-level="unsafe"]');
      await page.getByText(/^6\d km\/h$/).waitFor();
    });
  });
});

test("Ctrl-C ends a replay cleanly", async () => {
  const running = start(["replay", "recordings/demo.csv", "--port", "0", "--no-open"]);
  await expect.poll(() => running.stderr).toContain("#trip");
  running.child.kill("SIGINT");
  expect(await running.exited).toBe(0);
});

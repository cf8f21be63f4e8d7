import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { start, succeed } from "../support/command.js";
import { describeWithProgram } from "../support/needs.js";
import { eventually, localAlerts, logOf, monitorArgs, startBroker, startWorker } from "./fleet.js";

/** It answers with each of `statuses` in turn, and from then on with 200. */
async function startReceiver(...statuses) {
  const receiver = { tried: [], taken: [] };
  const server = createServer(async (request, response) => {
    const [body, status = 200] = [await json(request), statuses.shift()];
    receiver.tried.push(request.headers["idempotency-key"]);
    if (status === 200) receiver.taken.push(body);
    response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/topic?tpl=1&m={{.message}}` });
}

async function startNotifier(url, receiver, ...flags) {
  const notifier = start(["fleet", "notify", "--nats", url, ...flags], { MODEWATCH_WEBHOOK: receiver.url });
  await eventually(() => notifier.stderr).toContain("Sending");
  return notifier;
}

const unsafeIn = async (log) => (await localAlerts(log)).filter(({ level }) => level === "unsafe").length;

describeWithProgram("nats-server")("a webhook", () => {
  test("gets each unsafe alert once, through failures and a restart, and no more than its ceiling", async () => {
    const { url } = await startBroker();
    await startWorker(url);
    const [receiver, limited] = [await startReceiver(503, 429), await startReceiver()];
    const notifier = await startNotifier(url, receiver, "--most-a-minute", "100");
    const ceiling = await startNotifier(url, limited, "--most-a-minute", "2");
    await succeed(monitorArgs(url, "van", "--driver", "<!channel> Zoë"), logOf(1));
    const count = await unsafeIn(logOf(1));
    await eventually(() => receiver.taken).toHaveLength(count);
    expect(new Set(receiver.tried.slice(0, 3)).size).toBe(1);
    expect(receiver.taken[0]).toMatchObject({
      type: "unsafe",
      message: expect.stringMatching(/^<!channel> Zoë in van: unsafe \w+ at \d+ km\/h/),
      text: expect.stringMatching(/^&lt;!channel&gt;/),
    });

    notifier.child.kill("SIGINT");
    expect(await notifier.exited).toBe(0);
    await succeed(monitorArgs(url, "van"), logOf(2));
    await startNotifier(url, receiver, "--most-a-minute", "100");
    await eventually(() => receiver.taken).toHaveLength(count + (await unsafeIn(logOf(2))));
    expect(new Set(receiver.taken.map(({ id }) => id)).size).toBe(receiver.taken.length);
    expect(limited.taken).toHaveLength(2);

    // A restart frees the minute's room, and must remember the count.
    ceiling.child.kill("SIGINT");
    await ceiling.exited;
    await startNotifier(url, limited, "--most-a-minute", "2");
    await eventually(() => limited.taken.slice(2)).toMatchObject([
      { type: "more", message: expect.stringMatching(`^${receiver.taken.length - 2} more came`) },
    ]);
  }, 60_000);

  test("hears of a vehicle that falls silent while it moves, and not of one that is parked", async () => {
    const { url } = await startBroker();
    await startWorker(url);
    const receiver = await startReceiver();
    const notifier = await startNotifier(url, receiver, "--silent-after", "10");
    const steady = (speed) => `time_s,speed_kmh\n${[0, 1, 2, 3].map((time) => `${time},${speed}\n`).join("")}`;
    await succeed(monitorArgs(url, "ended"), steady(50));
    start(monitorArgs(url, "standing")).child.stdin.write(steady(0));
    start(monitorArgs(url, "lost")).child.stdin.write(steady(50));
    await eventually(() => receiver.taken).toMatchObject([{ type: "silent", vehicle: "lost" }]);
    notifier.child.kill("SIGINT");
    await notifier.exited;
    await startNotifier(url, receiver, "--silent-after", "10");
    start(monitorArgs(url, "next")).child.stdin.write(steady(50));
    await eventually(() => receiver.taken.map(({ vehicle }) => vehicle)).toEqual(["lost", "next"]);
  }, 60_000);
});

// Trackers' reports through a real gateway, broker and worker. This process plays the trackers, over connections that stay open.

import { connect } from "node:net";
import { join } from "node:path";
import { reportFigure, scratch } from "../harness.js";
import { COMMAND, launch, startBroker, startWorker } from "../programs.js";

const [TRACKERS, CONNECTIONS, SECONDS] = [5000, 200, 30];

const broker = await startBroker(join(scratch, "gateway"));
const worker = await startWorker(broker.url, /Serving 16/);
const gateway = await launch(
  process.execPath,
  [COMMAND, "fleet", "gateway", "--nats", broker.url, "--port", "0"],
  /token=\S+\n/,
);
const { port, search } = new URL(gateway.said.match(/http\S+/)[0]);
const start = Date.now();
let [sent, stored] = [0, 0];

function nextRequest() {
  const [id, second] = [sent % TRACKERS, Math.floor(sent++ / TRACKERS)];
  const report = `id=${id}&timestamp=${start + 1000 * second}&lat=${50 + second / 7000}&lon=4&speed=${30 + (second % 3)}&bearing=0`;
  return `GET /${search}&${report} HTTP/1.1\r\nHost: gateway\r\n\r\n`;
}

const track = () =>
  new Promise((ended) => {
    const socket = connect(port, "127.0.0.1", () => socket.write(nextRequest()));
    socket.on("close", ended).on("data", (answer) => {
      if (answer.includes("HTTP/1.1 200")) stored++;
      if (Date.now() - start < 1000 * SECONDS) socket.write(nextRequest());
      else socket.destroy();
    });
  });

await Promise.all(Array.from({ length: CONNECTIONS }, track));
const seconds = (Date.now() - start) / 1000;
reportFigure(
  "the gateway: time for 5,000 stored reports",
  (5e6 * seconds) / stored,
  "ms",
  1000,
  `${Math.round(stored / seconds)} a second, and ${sent - stored} refused`,
);
for (const { child } of [gateway, worker, broker]) child.kill("SIGKILL");

// The app on a static host, in a phone whose sensors and dongle are emulated.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { onTestFinished } from "vitest";
import { scratch, succeed } from "../support/command.js";

export const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Version/17.5 Mobile Safari/604.1";

/** Writes the app under a path of a static host. */
export async function hostApp() {
  const root = scratch("site");
  const folder = join(root, "some/path");
  await succeed(["app", "-o", folder]);
  const server = createServer(sirv(root, { dev: true }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { folder, close, url: `http://127.0.0.1:${server.address().port}/some/path/` };
}

/** Puts an emulated ELM327 behind Web Bluetooth, which carries 20 bytes at a time. */
export async function emulateBluetooth(page, dongle) {
  const socket = connect(dongle.port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => socket.destroy());
  socket.on("data", (bytes) => page.evaluate((list) => window.notify(list), [...bytes]).catch(() => {}));
  await page.exposeFunction("writeToDongle", (list) => void socket.write(Buffer.from(list)));
  await page.addInitScript(() => {
    const output = Object.assign(new EventTarget(), {
      properties: { notify: true },
      startNotifications: async () => {},
    });
    const input = {
      properties: { writeWithoutResponse: true },
      writeValueWithoutResponse: (bytes) => writeToDongle([...bytes]),
    };
    const services = [{ getCharacteristics: async () => [output, input] }];
    const gatt = { connect: async () => gatt, disconnect() {}, getPrimaryServices: async () => services };
    const device = Object.assign(new EventTarget(), { id: "one", name: "OBDII", gatt });
    Object.defineProperty(navigator, "bluetooth", { value: { requestDevice: async () => device } });
    window.notify = (list) => {
      for (let at = 0; at < list.length; at += 20) {
        output.value = new DataView(Uint8Array.from(list.slice(at, at + 20)).buffer);
        output.dispatchEvent(new Event("characteristicvaluechanged"));
      }
    };
  });
}

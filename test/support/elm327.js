// An ELM327 on a car, after the data sheet, with the faults of clones as options.
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

const hex = (byte) => byte.toString(16).toUpperCase().padStart(2, "0");
const bytesOf = (value, length) =>
  Array.from({ length }, (_, at) => Math.floor(value / 256 ** (length - 1 - at)) % 256);

export class Emulator {
  ignition = true;
  frozen = false;
  rpm = 2000;
  /** In place of what follows from the ignition. */
  volts = undefined;
  /** What every request is answered with, for the time being. */
  fault = undefined;
  /** After a low-voltage reset the chip will not search CAN, until it is told to forget that. */
  brownedOut = false;
  /** Gives km/h for the seconds since `drive` was last called. */
  speedAt = () => 80;
  commands = [];
  sockets = new Set();

  /**
   * `bus` is "can11", "can29" or "kline". The quirks: `noPairs`, `firstOfPair`, `noCounts`, `noHeaders`, `stuckEcho`,
   * and `flaky`, which answers every seventh request with an error.
   */
  constructor({ bus = "can11", pids = [0x0c, 0x0d, 0x10, 0x11, 0x49, 0x5e], ...quirks } = {}) {
    Object.assign(this, { bus, pids, quirks, begun: performance.now() });
  }

  get requests() {
    return this.commands.filter((command) => command.startsWith("01")).length;
  }

  drive(speedAt) {
    Object.assign(this, { speedAt, begun: performance.now() });
  }

  async listen(port = 0) {
    this.server = createServer((socket) => this.attach(socket));
    await once(this.server.listen(port, "127.0.0.1"), "listening");
    this.port = this.server.address().port;
    onTestFinished(() => this.unplug());
    return this;
  }

  unplug() {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  attach(socket) {
    const settings = { echo: true, headers: false, searched: false };
    let typed = "";
    this.sockets.add(socket.setNoDelay().on("error", () => {}));
    socket.on("data", async (data) => {
      typed += data;
      if (!typed.endsWith("\r") || this.frozen) return;
      const command = typed.split("\r").at(-2).replaceAll(" ", "");
      typed = "";
      this.commands.push(command);
      const echo = settings.echo || this.quirks.stuckEcho ? `${command}\r` : "";
      const reply = `${echo}${this.answer(command, settings).join("\r")}\r\r>`;
      // Replies come split anywhere, and with stray NULs.
      const cut = (7 * this.commands.length) % reply.length;
      socket.write(`${reply.slice(0, cut)}\0`);
      await sleep(30);
      socket.write(reply.slice(cut));
    });
  }

  answer(command, settings) {
    if (command === "ATZ")
      return Object.assign(settings, { echo: true, headers: false, searched: false }) && ["", "ELM327 v1.5"];
    if (command === "ATE0") return Object.assign(settings, { echo: false }) && ["OK"];
    if (command === "ATH1") return this.quirks.noHeaders ? ["?"] : Object.assign(settings, { headers: true }) && ["OK"];
    if (command === "ATFE") return Object.assign(this, { brownedOut: false }) && ["OK"];
    if (["ATL0", "ATSP0", "ATPC"].includes(command)) return ["OK"];
    if (command === "ATRV") return [`${this.volts ?? (this.ignition ? 14.2 : 12.4)}V`];
    if (command === "ATDPN") return [{ can11: "A6", can29: "A7", kline: "A3" }[this.bus]];
    if (!/^01([\dA-F]{2})+\d?$/.test(command) || (this.quirks.noCounts && command.length % 2)) return ["?"];

    if (this.fault) return [this.fault];
    const searching = settings.searched ? [] : ["SEARCHING..."];
    if (!this.ignition || this.brownedOut) return [...searching, settings.searched ? "NO DATA" : "UNABLE TO CONNECT"];
    settings.searched = true;
    return [...searching, ...this.readCar(command, settings)];
  }

  readCar(command, { headers }) {
    const asked = command
      .slice(2)
      .match(/../g)
      .map((pid) => Number.parseInt(pid, 16));
    const errors = ["NO DATA", "STOPPED", "CAN ERROR", "7E8 03 7F 01 12", "BUS INIT: ...ERROR"];
    if (this.quirks.flaky && this.commands.length % 7 === 0)
      return [errors[(this.commands.length / 7) % errors.length]];
    if (asked.length > 1 && (this.quirks.noPairs || this.bus === "kline")) return ["NO DATA"];

    const wanted = this.quirks.firstOfPair ? asked.slice(0, 1) : asked;
    // The gearbox answers first, and its idea of the speed is off.
    const units = [
      { address: 1, pids: headers && this.bus !== "kline" ? [0x0d] : [], error: 9 },
      { address: 0, pids: this.pids, error: 0 },
    ];
    const lines = units.flatMap((unit) => {
      const data = wanted.flatMap((pid) => (this.valueOf(pid, unit) ? [pid, ...this.valueOf(pid, unit)] : []));
      return data.length > 0 ? [this.frame([0x41, ...data], unit.address, headers)] : [];
    });
    return lines.length > 0 ? lines.slice(0, command.length % 2 ? Number(command.at(-1)) : undefined) : ["NO DATA"];
  }

  valueOf(pid, { pids, error }) {
    if (pid % 0x20 === 0) {
      const listed = [...pids, pid + 0x20].filter(
        (own) => own > pid && own <= pid + 0x20 && pids.some((other) => other >= own),
      );
      return (
        listed.length > 0 &&
        bytesOf(
          listed.reduce((bits, own) => bits + 2 ** (pid + 0x20 - own), 0),
          4,
        )
      );
    }
    const speed = Math.round(this.speedAt((performance.now() - this.begun) / 1000)) + error;
    const values = new Map([
      [0x0d, [speed]],
      [0x0c, bytesOf(4 * this.rpm, 2)],
      [0x10, bytesOf(1234, 2)],
      [0x11, [204]],
      [0x49, [102]],
      [0x51, [8]],
      [0x5e, bytesOf(110, 2)],
    ]);
    return pids.includes(pid) && values.get(pid);
  }

  frame(data, address, headers) {
    if (!headers) return data.map(hex).join(" ");
    if (this.bus === "kline") {
      const bytes = [0x48, 0x6b, 0x10, ...data];
      return [...bytes, bytes.reduce((sum, byte) => sum + byte) % 256].map(hex).join(" ");
    }
    const header = this.bus === "can11" ? `7E${(8 + address).toString(16)}` : `18 DA F1 ${hex(0x10 + 8 * address)}`;
    return `${header} ${[data.length, ...data].map(hex).join(" ")} `;
  }
}

import { parseDbc } from "../../src/index.js";

const wave =
  (period, phase = 0) =>
  (time) =>
    Math.sin((2 * Math.PI * time) / period + phase);
export const speed = (time) => 70 + 10 * wave(20)(time);
export const steering = (time) => 20 * wave(8)(time);
export const pedal = (time) => 35 + 25 * wave(10)(time);
/** What that steering does to an ordinary car at that speed, in °/s. */
export const yaw = (time) => 0.34 * steering(time);

/** Each message is `[id, name, ...signals]`, and a signal `[name, bits and sign, scale, unit, value at a time, max]`. */
export function dbcOf(messages) {
  const lines = messages.flatMap(([id, name, ...signals]) => {
    let start = 0;
    return [
      `BO_ ${id > 0x7ff ? id + 2 ** 31 : id} ${name}: 8 X`,
      ...signals.map(([own, layout, scale, unit, , max = 0]) => {
        const length = Number.parseInt(layout, 10);
        start += length;
        return ` SG_ ${own} : ${start - length}|${length}@1${layout.at(-1)} (${scale}) [0|${max}] "${unit}" X`;
      }),
    ];
  });
  return lines.join("\n");
}

/** A candump of those messages. One with no values is sent empty, once a second. */
export function framesOf(messages, seconds = 30) {
  const layouts = messages.map((message) => [...parseDbc(dbcOf([message])).values()][0].signals);
  const lines = [];
  for (let step = 0; step <= 20 * seconds; step++) {
    const time = step / 20;
    messages.forEach(([id, , ...signals], at) => {
      if (step % 20 > 0 && !signals.some((signal) => signal[4])) return;
      const bytes = Buffer.alloc(8);
      const bits = layouts[at].reduce((sum, { start, length, factor, offset }, place) => {
        const value = signals[place][4]?.(time) ?? offset;
        return sum | (BigInt.asUintN(length, BigInt(Math.round((value - offset) / factor))) << BigInt(start));
      }, 0n);
      bytes.writeBigUInt64LE(bits);
      const name = id.toString(16).padStart(id > 0x7ff ? 8 : 3, "0");
      lines.push(`(${(time + at / 5000).toFixed(6)}) can0 ${name}#${bytes.toString("hex")}\n`);
    });
  }
  return lines.join("");
}

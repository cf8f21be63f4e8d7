import { once } from "node:events";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { Observable } from "rxjs";
import type { BytePort, OpenPort } from "../../ingest/links/link.js";
import type { DeviceAddress } from "./address.js";

/** The standard's rates first, then those that devices are sold with. */
export const BAUD_RATES = {
  elm327: [38_400, 9600, 115_200, 57_600, 19_200, 230_400, 500_000],
  nmea: [4800, 9600, 38_400, 115_200, 57_600, 19_200],
};
const CONNECTING_MILLISECONDS = 3000;

/** Each port that stays silent is followed by one at the next of these baud rates. */
export function devicePort(address: DeviceAddress, rates: readonly number[]): OpenPort {
  return async (signal, unanswered) => {
    const rate = rates[unanswered % rates.length];
    return portOf(await ("device" in address ? openSerial(address.device, rate, signal) : openTcp(address, signal)));
  };
}

function portOf(stream: Duplex): BytePort {
  const received = new Observable<Uint8Array>((subscriber) => {
    stream.on("data", (bytes) => subscriber.next(bytes)).on("error", (error) => subscriber.error(error));
    for (const event of ["end", "close"]) stream.on(event, () => subscriber.complete());
  });
  return { received, send: (bytes) => stream.write(bytes) };
}

async function openTcp(address: { host: string; port: number }, signal: AbortSignal): Promise<Duplex> {
  const socket = connect({ ...address, noDelay: true, signal, timeout: CONNECTING_MILLISECONDS });
  socket
    .on("error", () => {})
    .once("timeout", () => socket.connecting && socket.destroy(new Error("it cannot be reached")));
  await once(socket, "connect");
  return socket;
}

async function openSerial(path: string, baudRate: number, signal: AbortSignal): Promise<Duplex> {
  const { SerialPort } = await import("serialport");
  const port = new SerialPort({ path, baudRate });
  await once(port, "open");
  const close = () => port.isOpen && port.close(() => {});
  if (signal.aborted) close();
  signal.addEventListener("abort", close);
  return port;
}

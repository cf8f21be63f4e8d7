import { once } from "node:events";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { Observable } from "rxjs";
import type { OpenPort } from "../../ingest/links/elm327/elm327.js";
import type { BytePort } from "../../ingest/links/link.js";
import type { DongleAddress } from "./address.js";

/** The data sheet's two rates first, then those that clones are sold with. */
const BAUD_RATES = [38_400, 9600, 115_200, 57_600, 19_200, 230_400, 500_000];
const CONNECTING_MILLISECONDS = 3000;

/** Without a `baud`, each port that stays silent is followed by one at the next rate. */
export function donglePort(address: DongleAddress, baud: number | undefined): OpenPort {
  return async (signal, unanswered) => {
    const rate = baud ?? BAUD_RATES[unanswered % BAUD_RATES.length];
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
    .once("timeout", () => socket.connecting && socket.destroy(new Error("the dongle cannot be reached")));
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

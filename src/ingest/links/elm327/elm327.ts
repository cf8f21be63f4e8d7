import { once } from "node:events";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Observable } from "rxjs";
import type { Sample } from "../../../drive/sample.js";
import { roundTo } from "../../../drive/units.js";
import type { DongleAddress } from "../address.js";
import { fromTask, persistently, type Remark } from "../link.js";
import { Adapter, NoAnswer } from "./adapter.js";
import { Poller } from "./poller.js";

/** The data sheet's two rates first, then those that clones are sold with. */
const BAUD_RATES = [38_400, 9600, 115_200, 230_400, 500_000];
const RESET_MILLISECONDS = 3000;
/** A prompt left over from before can end the wait for the reset too early. */
const SETTLING_MILLISECONDS = 300;

export function elm327Samples(
  name: string,
  address: DongleAddress,
  baud: number | undefined,
  remark: Remark,
): Observable<Sample> {
  const begun = performance.now();
  const now = () => roundTo((performance.now() - begun) / 1000, 3);
  const rates = baud ? [baud] : BAUD_RATES;
  let rate = 0;

  return fromTask<Sample>(async (emit, signal) => {
    const stream =
      "device" in address
        ? await openSerial(address.device, rates[rate % rates.length], signal)
        : await openTcp(address, signal);
    const adapter = new Adapter(stream);
    try {
      await reset(adapter, signal);
    } catch (error) {
      if (error instanceof NoAnswer) rate++;
      throw error;
    }
    await new Poller(adapter, { emit, now, signal, remark: (text) => remark(`${name}: ${text}`) }).run();
  }).pipe(persistently(name, remark));
}

async function reset(adapter: Adapter, signal: AbortSignal): Promise<void> {
  // A busy adapter takes the first character only as a call to stop, and so misreads the command.
  const greeting = await adapter.ask("ATZ", RESET_MILLISECONDS);
  await sleep(SETTLING_MILLISECONDS, undefined, { signal });
  if (greeting.some((line) => /ELM|OBD|STN/i.test(line))) return;
  await adapter.ask("ATZ", RESET_MILLISECONDS);
  await sleep(SETTLING_MILLISECONDS, undefined, { signal });
}

async function openTcp(address: { host: string; port: number }, signal: AbortSignal): Promise<Duplex> {
  const socket = connect({ ...address, noDelay: true, signal, timeout: RESET_MILLISECONDS });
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

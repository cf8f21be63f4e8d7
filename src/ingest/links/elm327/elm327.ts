import type { Observable } from "rxjs";
import type { Sample } from "../../../drive/channels.js";
import type { Remark } from "../../../drive/log.js";
import { roundTo } from "../../../drive/units.js";
import type { OpenPort } from "../link.js";
import { fromTask, pause, retryForever } from "../link.js";
import { Adapter, NoAnswer } from "./adapter.js";
import { Poller } from "./poller.js";

const RESET_MILLISECONDS = 3000;
/** A prompt left over from before can end the wait for the reset too early. */
const SETTLING_MILLISECONDS = 300;

/** `calls` are signs that the driver is there, on which a parked car is asked again. */
export function elm327Samples(
  name: string,
  openPort: OpenPort,
  calls: Observable<unknown>,
  remark: Remark,
): Observable<Sample> {
  const begun = performance.now();
  const now = () => roundTo((performance.now() - begun) / 1000, 3);
  let unanswered = 0;

  return fromTask<Sample>(async (emit, signal) => {
    const adapter = new Adapter(await openPort(signal, unanswered));
    try {
      await reset(adapter, signal);
    } catch (error) {
      if (error instanceof NoAnswer) unanswered++;
      throw error;
    }
    await new Poller(adapter, { emit, now, signal, calls, remark: (text) => remark(`${name}: ${text}`) }).run();
  }).pipe(retryForever(name, remark));
}

async function reset(adapter: Adapter, signal: AbortSignal): Promise<void> {
  // A busy adapter takes the first character only as a call to stop, and so misreads the command.
  const greeting = await adapter.ask("ATZ", RESET_MILLISECONDS);
  await pause(SETTLING_MILLISECONDS, signal);
  if (greeting.some((line) => /ELM|OBD|STN/i.test(line))) return;
  await adapter.ask("ATZ", RESET_MILLISECONDS);
  await pause(SETTLING_MILLISECONDS, signal);
}

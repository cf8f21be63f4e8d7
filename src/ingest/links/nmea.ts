import type { Observable } from "rxjs";
import { lastValueFrom, tap, throwError, timeout } from "rxjs";
import type { Sample } from "../../drive/channels.js";
import type { Remark } from "../../drive/log.js";
import { isNmea } from "../formats/nmea.js";
import { LineSplitter, ODD } from "../lines.js";
import { LogParser } from "../log-parser.js";
import type { OpenPort } from "./link.js";
import { fromTask, retryForever } from "./link.js";

/** Asks gpsd for any receiver's fixes as NMEA. */
export const GPSD_GREETING = '?WATCH={"enable":true,"nmea":true}\n';
/** A receiver speaks every second, with or without a fix. */
const SILENCE_MILLISECONDS = 3000;

/** A GPS receiver's fixes. Whatever else it says is passed over, as is the noise of a wrong baud rate. */
export function nmeaSamples(name: string, openPort: OpenPort, remark: Remark, greeting?: string): Observable<Sample> {
  const encoder = new TextEncoder();
  let unanswered = 0;
  return fromTask<Sample>(async (emit, signal) => {
    const port = await openPort(signal, unanswered);
    const parser = new LogParser(name);
    let heardAt = performance.now();
    const read = (line: string) => {
      if (!isNmea([line])) return;
      heardAt = performance.now();
      for (const sample of parser.push(encoder.encode(`${line}\n`))) emit(sample);
    };
    const lines = new LineSplitter({ read, readPlain: () => ODD });
    const giveUp = () => {
      if (!parser.reader) unanswered++;
      return new Error("the receiver sends no NMEA");
    };
    if (greeting) port.send(encoder.encode(greeting));
    const heard = port.received.pipe(
      timeout({ each: SILENCE_MILLISECONDS, with: () => throwError(giveUp) }),
      tap((bytes) => {
        lines.push(bytes);
        if (performance.now() - heardAt > SILENCE_MILLISECONDS) throw giveUp();
      }),
    );
    await lastValueFrom(heard, { defaultValue: undefined });
  }).pipe(retryForever(name, remark));
}

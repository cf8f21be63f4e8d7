import { catchError, type MonoTypeOperatorFunction, Observable, retry, tap, timer } from "rxjs";
import type { Sample } from "../../drive/sample.js";
import { sampleFromMessage } from "../formats/json-lines.js";

export type Remark = (text: string) => void;

const FIRST_PAUSE_MILLISECONDS = 250;
const LONGEST_PAUSE_MILLISECONDS = 4000;

/** Retries a link that drops, stalls or is not there yet, for ever and with back-off. Each outage is told once. */
export function persistently<Value>(name: string, remark: Remark): MonoTypeOperatorFunction<Value> {
  let lastFault: string | undefined;
  return (link) =>
    link.pipe(
      tap(() => {
        if (lastFault !== undefined) remark(`${name}: data is coming again`);
        lastFault = undefined;
      }),
      catchError((error: NodeJS.ErrnoException) => {
        const fault = error.message || `${error.code}`;
        if (fault !== lastFault) remark(`${name}: ${fault}; trying again`);
        lastFault = fault;
        throw error;
      }),
      retry({
        resetOnSuccess: true,
        delay: (_, attempt) =>
          timer(Math.min(LONGEST_PAUSE_MILLISECONDS, FIRST_PAUSE_MILLISECONDS * 2 ** (attempt - 1))),
      }),
    );
}

/** An async task as an observable. Unsubscribing aborts its signal, and it is an error for it to end. */
export function fromTask<Value>(
  task: (emit: (value: Value) => void, signal: AbortSignal) => Promise<void>,
): Observable<Value> {
  return new Observable((subscriber) => {
    const control = new AbortController();
    task((value) => subscriber.next(value), control.signal).then(
      () => subscriber.error(new Error("the link has closed")),
      (error) => subscriber.error(error),
    );
    return () => control.abort();
  });
}

const LARGEST_MESSAGE = 2 ** 20;

/** Takes samples out of messages from a broker or a socket. A malformed one is counted and skipped. */
export class Mailbox {
  private skipped = 0;

  constructor(
    private readonly name: string,
    private readonly remark: Remark,
  ) {}

  /** A message is one sample or a list of them, as an object or as JSON text. */
  open(message: unknown): Sample[] {
    const content = this.decode(message);
    const results = (Array.isArray(content) ? content : [content]).map(sampleFromMessage);
    for (const result of results) {
      if (typeof result === "string" && this.skipped++ === 0)
        this.remark(`${this.name}: skipped a malformed message: ${result}`);
    }
    return results.filter((result) => typeof result !== "string");
  }

  close(): void {
    if (this.skipped > 1) this.remark(`${this.name}: skipped ${this.skipped} malformed messages in all`);
  }

  private decode(message: unknown): unknown {
    if (typeof message !== "string" && !(message instanceof Uint8Array)) return message;
    try {
      return message.length > LARGEST_MESSAGE
        ? undefined
        : JSON.parse(typeof message === "string" ? message : new TextDecoder().decode(message));
    } catch {
      return undefined;
    }
  }
}

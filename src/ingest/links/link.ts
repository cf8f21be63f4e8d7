import {
  catchError,
  firstValueFrom,
  fromEvent,
  type MonoTypeOperatorFunction,
  Observable,
  retry,
  takeUntil,
  tap,
  timer,
} from "rxjs";
import type { Remark } from "../../drive/log.js";

/** All that a link's protocol needs of a serial port, a TCP socket or a Bluetooth connection. */
export interface BytePort {
  /** It ends, or fails, when the link is lost. */
  received: Observable<Uint8Array>;
  send(bytes: Uint8Array): void;
}

/** Opens a port, which closes with the signal. `unanswered` counts the earlier ones on which no device answered. */
export type OpenPort = (signal: AbortSignal, unanswered: number) => Promise<BytePort>;

const FIRST_PAUSE_MILLISECONDS = 250;
const LONGEST_PAUSE_MILLISECONDS = 4000;

/** Retries a link that drops, stalls or is not there yet, for ever and with back-off. Each outage is told once. */
export function retryForever<Value>(name: string, remark: Remark): MonoTypeOperatorFunction<Value> {
  let lastFault: string | undefined;
  return (link) =>
    link.pipe(
      tap(() => {
        if (lastFault !== undefined) remark(`${name}: data is coming again`);
        lastFault = undefined;
      }),
      catchError((error: Error & { code?: string }) => {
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

/** Waits, unless the task is aborted, which is an error. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await firstValueFrom(timer(milliseconds).pipe(takeUntil(fromEvent(signal, "abort"))));
}

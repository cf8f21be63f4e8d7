import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { Team } from "../../cluster/team.js";

/** What a thread needs to take part. */
export interface Seat {
  isLeader: boolean;
  counters: Int32Array;
  /** One to each other thread; the leader's comes first. */
  ports: MessagePort[];
}

/** The counters: of parts that have been taken, through all phases; of results sent; and 1 once the leader is done. */
const [TAKEN, SENT, OVER] = [0, 1, 2];
/** A thread waits at least this long for another's part before it does the part itself. */
const LEAST_PATIENCE_MILLISECONDS = 200;

/** Ends a helper's run, once it can be of no more use. */
export class Dismissal extends Error {}

/** The leader's comes first. */
export function seatsFor(threads: number): Seat[] {
  const counters = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
  const seats = Array.from({ length: threads }, (_, at): Seat => ({ isLeader: at === 0, counters, ports: [] }));
  seats.forEach((seat, at) => {
    for (const earlier of seats.slice(0, at)) {
      const { port1, port2 } = new MessageChannel();
      earlier.ports.push(port1);
      seat.ports.push(port2);
    }
  });
  return seats;
}

/** Takes the next free part until none is left, so a thread that starts late, or never, holds nobody up. */
export class Teammate implements Team {
  private readonly results = new Map<number, unknown>();
  private partsBefore = 0;

  constructor(private readonly seat: Seat) {}

  share<Result>(parts: number, work: (part: number) => Result, isLast: boolean): Result[] {
    const { isLeader, ports } = this.seat;
    const first = this.partsBefore;
    this.partsBefore += parts;
    const receivers = isLast ? ports.slice(0, isLeader ? 0 : 1) : ports;
    const begun = performance.now();
    for (let part = this.take(); part !== undefined; part = this.take()) this.send(part, work(part - first), receivers);
    if (isLast && !isLeader) throw new Dismissal();

    const deadline = performance.now() + Math.max(LEAST_PATIENCE_MILLISECONDS, performance.now() - begun);
    return Array.from({ length: parts }, (_, part) => {
      const result = this.waitFor(first + part, deadline) ? (this.results.get(first + part) as Result) : work(part);
      this.results.delete(first + part);
      return result;
    });
  }

  dismissIfLate(): void {
    if (Atomics.load(this.seat.counters, OVER)) throw new Dismissal();
  }

  leave(): void {
    const { isLeader, counters, ports } = this.seat;
    if (isLeader) Atomics.store(counters, OVER, 1);
    for (const port of ports) port.close();
  }

  private take(): number | undefined {
    const { counters } = this.seat;
    this.dismissIfLate();
    for (let part = Atomics.load(counters, TAKEN); part < this.partsBefore; part = Atomics.load(counters, TAKEN)) {
      if (Atomics.compareExchange(counters, TAKEN, part, part + 1) === part) return part;
    }
    return undefined;
  }

  private send(part: number, result: unknown, receivers: readonly MessagePort[]): void {
    this.results.set(part, result);
    for (const port of receivers) port.postMessage({ part, result });
    Atomics.add(this.seat.counters, SENT, 1);
    Atomics.notify(this.seat.counters, SENT);
  }

  /** Tells whether the part's result came in time. */
  private waitFor(part: number, deadline: number): boolean {
    const { counters, ports } = this.seat;
    for (;;) {
      const sent = Atomics.load(counters, SENT);
      for (const port of ports) {
        for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port))
          this.results.set(got.message.part, got.message.result);
      }
      if (this.results.has(part)) return true;
      if (Atomics.wait(counters, SENT, sent, deadline - performance.now()) === "timed-out") return false;
    }
  }
}

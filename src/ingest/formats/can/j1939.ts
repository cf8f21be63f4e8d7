// A truck's id holds a priority, the parameter group number (PGN) that says what the message is, and its sender.

import { EXTENDED } from "./ids.js";

/** From this PDU format on, a message is for all. Below it, the next byte is an address and no part of the PGN. */
const FIRST_BROADCAST = 240;
/** DBC files give this sender to a message that any control unit may send. */
const NO_SENDER = 0xfe;

const isBroadcast = (id: number) => ((id >> 16) & 0xff) >= FIRST_BROADCAST;
export const senderOf = (id: number) => id & 0xff;

export function pgnOf(id: number): number | undefined {
  return id < EXTENDED ? undefined : (id >> 8) & (isBroadcast(id) ? 0x3ffff : 0x3ff00);
}

/** Cars use long ids too, so a DBC file's message counts as J1939 only if the file or its id shows that. */
export function pgnOfMessage(id: number, fileSaysSo: boolean): number | undefined {
  const isOnUsualPage = (id & 0x200_0000) === 0;
  return fileSaysSo || (isOnUsualPage && (senderOf(id) === NO_SENDER || isBroadcast(id))) ? pgnOf(id) : undefined;
}

/** A top byte above 250 means an error, or that the truck has no such sensor. */
export function firstFaultCodeOf(
  { pgn }: { pgn?: number },
  { kind, length }: { kind: string; length: number },
): number {
  return pgn !== undefined && kind === "unsigned" && length % 8 === 0 ? 251 * 2 ** (length - 8) : Infinity;
}

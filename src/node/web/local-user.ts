// Every account of a machine can reach its loopback address. Linux tells which one a connection comes from.

import { readFileSync } from "node:fs";
import type { Socket } from "node:net";

const TABLES = ["/proc/net/tcp", "/proc/net/tcp6"];
const ROOT = 0;
/** A table that changes while it is read may lack a row. */
const TRIES = 3;

/** As the tables spell it, which also ends the same address in IPv6. */
function spelled(address: string, port: number): string {
  const bytes = Uint8Array.from(address.split("."), Number);
  const hex = (value: number, digits: number) => value.toString(16).toUpperCase().padStart(digits, "0");
  return `${hex(new Uint32Array(bytes.buffer)[0], 8)}:${hex(port, 4)}`;
}

function ownerIn(table: string, from: string, to: string): number | undefined {
  try {
    for (const line of readFileSync(table, "latin1").split("\n")) {
      if (!line.includes(from)) continue;
      const [, local, remote, , , , , user, , inode] = line.trim().split(/\s+/);
      // A socket that its program has closed has no inode, and is listed as root's.
      if (local.endsWith(from) && remote.endsWith(to) && inode !== "0") return Number(user);
    }
  } catch {
    // This system has no such table.
  }
  return undefined;
}

function ownerOf(from: string, to: string): number | undefined {
  for (let count = 0; count < TRIES; count++)
    for (const table of TABLES) {
      const owner = ownerIn(table, from, to);
      if (owner !== undefined) return owner;
    }
  return undefined;
}

/** Whether this system tells, as seen by a server's own socket. */
export function canTellUsers(address: string, port: number): boolean {
  const owner = ownerOf(spelled(address, port), spelled("0.0.0.0", 0));
  return owner !== undefined && owner === process.geteuid?.();
}

/** Root counts too, since it can read the files anyway. */
export function isFromOwnUser({ remoteAddress, remotePort, localAddress, localPort }: Socket): boolean {
  if (!remoteAddress || !remotePort || !localAddress || !localPort) return false;
  const owner = ownerOf(spelled(remoteAddress, remotePort), spelled(localAddress, localPort));
  return owner !== undefined && (owner === ROOT || owner === process.geteuid?.());
}

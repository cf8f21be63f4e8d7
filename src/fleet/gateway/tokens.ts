import { randomBytes, timingSafeEqual } from "node:crypto";
import { Mirror } from "../mirror.js";
import { digestOf, ID, vehicleKey } from "../names.js";
import type { Store } from "../store.js";

/** A token that has been replaced or deleted holds for this much longer. */
const FRESH_MILLISECONDS = 1000;

/** It replaces the vehicle's earlier one. The broker keeps only its digest. */
export async function issueToken({ tokens }: Store, vehicle: string): Promise<string> {
  const token = `${vehicle}.${randomBytes(18).toString("base64url")}`;
  await tokens.put(vehicleKey(vehicle), digestOf(token));
  return token;
}

const isAlike = (digest: string, token: string) =>
  digest.length === digestOf("").length && timingSafeEqual(Buffer.from(digest), Buffer.from(digestOf(token)));

/** Tells whom a token may speak for. */
export class Tokens {
  private readonly mirror: Mirror;
  private readonly ownDigest: string;
  private refreshed: Promise<unknown> = Promise.resolve();
  private refreshedAt = -Infinity;

  /** `own` is the gateway's, which speaks for any vehicle. */
  constructor({ tokens }: Store, own: string) {
    this.mirror = new Mirror(tokens);
    this.ownDigest = digestOf(own);
  }

  /** Undefined for one that is not valid, and no `vehicle` for the gateway's own. */
  async bearerOf(token: string): Promise<{ vehicle?: string } | undefined> {
    if (isAlike(this.ownDigest, token)) return {};
    const [vehicle, secret] = token.split(".");
    if (!secret || !ID.test(vehicle)) return undefined;
    const isKnown = () => isAlike(this.mirror.entries.get(vehicleKey(vehicle))?.string() ?? "", token);
    // One that has just been issued must work at once, and wrong ones must not keep the broker busy.
    if (performance.now() - this.refreshedAt > (isKnown() ? FRESH_MILLISECONDS : FRESH_MILLISECONDS / 10)) {
      this.refreshedAt = performance.now();
      this.refreshed = this.mirror.refresh();
    }
    await this.refreshed;
    return isKnown() ? { vehicle } : undefined;
  }
}

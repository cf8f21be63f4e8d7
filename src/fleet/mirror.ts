import type { KV, KvEntry } from "@nats-io/kv";

/** A copy of a small bucket, which costs one request to keep up while nothing changes. */
export class Mirror {
  entries = new Map<string, KvEntry>();
  private seen = "";

  constructor(private readonly bucket: KV) {}

  /** Tells whether anything has changed. */
  async refresh(): Promise<boolean> {
    const { last_seq, last_ts, messages } = (await this.bucket.status()).streamInfo.state;
    const latest = `${last_seq} ${last_ts} ${messages}`;
    if (latest === this.seen) return false;
    const entries = new Map<string, KvEntry>();
    for await (const entry of messages > 0 ? await this.bucket.history() : [])
      if (entry.operation === "PUT") entries.set(entry.key, entry);
    this.entries = entries;
    this.seen = latest;
    return true;
  }
}

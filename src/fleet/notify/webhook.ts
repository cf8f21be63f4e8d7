import { setTimeout as sleep } from "node:timers/promises";
import type { Remark } from "../../drive/log.js";

export interface Notification {
  /** The same each time that it is sent. */
  id: string;
  type: "unsafe" | "silent" | "more";
  /** In plain words. */
  message: string;
}

const MINUTE = 60_000;
const ANSWER_MILLISECONDS = 10_000;
const RETRY_MILLISECONDS = { first: 500, longest: MINUTE };
const REMEMBERED_IDS = 10_000;

/** Slack reads these three as markup, and a driver's name must not call a whole channel. */
const forSlack = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Posts notifications, each once, and no more than so many a minute. Those beyond are counted, and told of as one. */
export class Webhook {
  private readonly sent = new Set<string>();
  private postedAt: number[] = [];
  /** Those that are only counted. */
  held = { first: "", count: 0 };

  constructor(
    private readonly url: string,
    private readonly mostAMinute: number,
    private readonly remark: Remark,
    private readonly stop: AbortSignal,
  ) {}

  /** Settles once it is delivered, refused for good, or counted. Old news leaves half of the room to new. */
  async send(notification: Notification, isOld = false): Promise<void> {
    const { id } = notification;
    if (this.sent.has(id)) return;
    await this.tellOfHeld();
    if (this.hasRoom(isOld ? 0.5 : 1)) await this.post(notification);
    else this.held = { first: this.held.first || id, count: this.held.count + 1 };
    this.sent.add(id);
    if (this.sent.size > REMEMBERED_IDS) this.sent.delete(this.sent.values().next().value as string);
  }

  async tellOfHeld(): Promise<void> {
    const { first, count } = this.held;
    if (count === 0 || !this.hasRoom(0.5)) return;
    this.held = { first: "", count: 0 };
    const message = `${count} more came too fast to be sent. The fleet's page has them all.`;
    await this.post({ id: `more ${first}`, type: "more", message });
  }

  private hasRoom(share: number): boolean {
    this.postedAt = this.postedAt.filter((time) => performance.now() - time < MINUTE);
    return this.postedAt.length < share * this.mostAMinute;
  }

  private async post(notification: Notification): Promise<void> {
    const { stop: signal } = this;
    this.postedAt.push(performance.now());
    const body = JSON.stringify({ ...notification, text: forSlack(notification.message) });
    const headers = { "Content-Type": "application/json", "Idempotency-Key": notification.id };
    for (let wait = RETRY_MILLISECONDS.first; ; wait = Math.min(2 * wait, RETRY_MILLISECONDS.longest)) {
      const options = {
        method: "POST",
        body,
        headers,
        redirect: "manual",
        signal: AbortSignal.timeout(ANSWER_MILLISECONDS),
      } as const;
      const response = await fetch(this.url, options).catch(() => undefined);
      await response?.body?.cancel();
      if (response?.ok) return;
      const isFinal = response && response.status < 500 && ![408, 429].includes(response.status);
      const answer = response ? `answered ${response.status}` : "cannot be reached";
      if (isFinal) return this.remark(`the webhook ${answer}, so this is not sent: ${notification.message}`);
      if (wait === RETRY_MILLISECONDS.first) this.remark(`the webhook ${answer}; trying again`);
      const asked = Math.min(1000 * Number(response?.headers.get("Retry-After")) || 0, 10 * MINUTE);
      await sleep(Math.max(wait, asked), undefined, { signal });
    }
  }
}

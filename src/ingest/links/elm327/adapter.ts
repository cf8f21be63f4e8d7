import type { BytePort } from "../link.js";

/** In milliseconds. A K-line bus that has to be started anew takes up to 3 s. */
export const REPLY_TIME = 4000;
const PROMPT = ">";
const LONGEST_REPLY = 8192;

export class NoAnswer extends Error {}

/** The conversation with an ELM327: one command, then everything up to the prompt. */
export class Adapter {
  private heard = "";
  private failure: Error | undefined;
  private wake: (() => void) | undefined;

  constructor(private readonly port: BytePort) {
    const fail = (error: Error) => {
      this.failure ??= error;
      this.wake?.();
    };
    port.received.subscribe({
      next: (bytes) => {
        this.heard = (this.heard + new TextDecoder().decode(bytes).replaceAll("\0", "")).slice(-LONGEST_REPLY);
        if (this.heard.includes(PROMPT)) this.wake?.();
      },
      error: fail,
      complete: () => fail(new Error("the dongle has closed the link")),
    });
  }

  /** The reply's lines, without the echo. A late reply would be taken for the next one's, so silence is an error. */
  async ask(command: string, milliseconds: number): Promise<string[]> {
    this.heard = "";
    if (!this.failure) {
      this.port.send(new TextEncoder().encode(`${command}\r`));
      await new Promise<void>((resolve) => {
        const timeout = setTimeout(resolve, milliseconds);
        this.wake = () => {
          clearTimeout(timeout);
          resolve();
        };
      });
    }
    if (this.failure) throw this.failure;
    if (!this.heard.includes(PROMPT)) throw new NoAnswer("the dongle does not answer");
    const lines = this.heard
      .slice(0, this.heard.indexOf(PROMPT))
      .replace(/SEARCHING\.*|BUS INIT:[ .]*OK/g, "\r")
      .split(/[\r\n]+/);
    return lines.map((line) => line.trim()).filter((line) => line !== "" && line.replaceAll(" ", "") !== command);
  }
}

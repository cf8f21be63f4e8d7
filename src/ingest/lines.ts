/** Cuts bytes into lines, with the same result however the bytes are split. Any line end will do. */
export class LineSplitter {
  private readonly decoder = new TextDecoder();
  private unfinished = "";
  private afterCarriageReturn = false;

  /** The length of the line that is still open. */
  get pendingLength(): number {
    return this.unfinished.length;
  }

  push(bytes: Uint8Array): string[] {
    const decoded = this.decoder.decode(bytes, { stream: true });
    if (decoded === "") return [];
    const text = this.afterCarriageReturn && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
    this.afterCarriageReturn = decoded.endsWith("\r");
    const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
    lines[0] = this.unfinished + lines[0];
    this.unfinished = lines.pop() as string;
    return lines;
  }

  /** What followed the last line end. */
  end(): string {
    return this.unfinished + this.decoder.decode();
  }
}

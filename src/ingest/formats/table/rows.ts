import { FormatError } from "../../format-error.js";
import { LONGEST_LINE } from "../../lines.js";
import { hasOddQuotes, leavesQuoteOpen, UNCLOSED_QUOTE } from "../cells.js";
import type { Context } from "../format.js";

/** Joins the lines of a row in which a quoted cell, such as a note, has line breaks. */
export class RowJoiner {
  private open: { text: string; lines: number } | undefined;

  /** `isRow` tells a line that is a row by itself. It ends the wait for a quote, so a stray one holds up no warning. */
  constructor(
    private readonly separator: string,
    private readonly isRow: (line: string) => boolean,
    private readonly context: Pick<Context, "skip">,
  ) {}

  get isWaiting(): boolean {
    return this.open !== undefined;
  }

  /** Gives the row that this line completes, if any. */
  add(line: string, isLast: boolean): string | undefined {
    const { open } = this;
    this.open = undefined;
    if (open && hasOddQuotes(line)) return `${open.text} ${line}`;
    if (open && !isLast && !this.isRow(line)) {
      if (open.text.length > LONGEST_LINE)
        throw new FormatError(`${UNCLOSED_QUOTE}; it opens ${open.lines} lines earlier`);
      this.open = { text: `${open.text} ${line}`, lines: open.lines + 1 };
      return undefined;
    }
    if (open) this.context.skip(UNCLOSED_QUOTE, open.lines);
    if (!leavesQuoteOpen(line, this.separator)) return line;
    if (isLast) this.context.skip(UNCLOSED_QUOTE);
    else this.open = { text: line, lines: 1 };
    return undefined;
  }
}

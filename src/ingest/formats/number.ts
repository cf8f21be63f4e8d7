import { POWERS_OF_TEN } from "../../drive/units.js";

const [MINUS, POINT, ZERO] = ["-", ".", "0"].map((character) => character.charCodeAt(0));
const PLACEHOLDER = /^(|-+|\?|nan|n\/?a|#n\/a|#[a-z/0]+[!?]|no ?data|null|none|undefined|[-+]?(∞|inf|infinity))$/i;
const DECIMAL = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
/** Thousands are unmistakable where spaces part them, or where the other mark follows. */
const GROUPED = /^[-+]?\d{1,3}((,\d{3})+\.\d+|(\.\d{3})+,\d+|([ ']\d{3})+([.,]\d+)?)$/;

/** A cell's number: NaN for an empty cell or a placeholder, and undefined for any other text. */
export function parseCell(cell: string): number | undefined {
  return parseCellAt(cell, 0, cell.length);
}

function parseUnusual(cell: string): number | undefined {
  const text = cell.normalize("NFKC").replace("−", "-").trim();
  if (DECIMAL.test(text)) return Number(text.replace(",", "."));
  if (GROUPED.test(text)) return Number(text.replace(/[ ']|[.,](?=.*[.,])/g, "").replace(",", "."));
  return PLACEHOLDER.test(text) ? Number.NaN : undefined;
}

/** `parseCell` on a part of a line. Plain decimals, which nearly all cells are, are read without making a string. */
export function parseCellAt(line: string, start: number, end: number): number | undefined {
  if (start === end) return Number.NaN;
  const negative = line.charCodeAt(start) === MINUS;
  let digits = 0;
  let whole = 0;
  let pointAt = -1;
  for (let at = negative ? start + 1 : start; at < end; at++) {
    const code = line.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      whole = whole * 10 + (code - ZERO);
      digits++;
    } else if (code === POINT && pointAt < 0) pointAt = at;
    else return parseUnusual(line.slice(start, end));
  }
  if (digits === 0) return parseUnusual(line.slice(start, end));
  const decimals = pointAt < 0 ? 0 : end - pointAt - 1;
  // While both operands are exact, the quotient is rounded just as `Number` would.
  if (whole > Number.MAX_SAFE_INTEGER || decimals >= POWERS_OF_TEN.length) return Number(line.slice(start, end));
  const value = whole / POWERS_OF_TEN[decimals];
  return negative ? -value : value;
}

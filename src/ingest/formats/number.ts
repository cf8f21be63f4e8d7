import { POWERS_OF_TEN } from "../../drive/units.js";
import { ODD } from "../lines.js";

const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
/** Up to this many digits are exact, so that dividing them by a power of ten rounds just as `Number` would. */
const EXACT_DIGITS = 15;
const PLACEHOLDER = /^(|-+|\?|nan|n\/?a|#n\/a|#[a-z/0]+[!?]|no ?data|null|none|undefined|[-+]?(∞|inf|infinity))$/i;
const DECIMAL = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
const BOOKKEEPER_NEGATIVE = /^(?:\(([\d.,]+)\)|([\d.,]+)-)$/;
/** Thousands are unmistakable where spaces part them, or where the other mark follows. */
const GROUPED = /^[-+]?\d{1,3}((,\d{3})+\.\d+|(\.\d{3})+,\d+|([ ']\d{3})+([.,]\d+)?)$/;

/**
 * Reads the plain decimal at `start`, which nearly every cell is, into `values[slot]`. Gives where it ends, or `ODD` if
 * there is none. Its mark may be a comma, unless that is the `separator`.
 */
export function readDecimal(
  bytes: Uint8Array,
  start: number,
  separator: number,
  values: Float64Array,
  slot: number,
): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let at = first;
  let whole = 0;
  let markAt = -1;
  for (; ; at++) {
    const code = bytes[at];
    if (code >= ZERO && code <= ZERO + 9) whole = whole * 10 + (code - ZERO);
    else if (markAt < 0 && (code === POINT || (code === COMMA && separator !== COMMA))) markAt = at;
    else break;
  }
  const digits = at - first - (markAt < 0 ? 0 : 1);
  if (digits === 0 || digits > EXACT_DIGITS) return ODD;
  const size = whole / POWERS_OF_TEN[markAt < 0 ? 0 : at - markAt - 1];
  values[slot] = first > start ? -size : size;
  return at;
}

/** Scratch space for a sign, the digits, a mark, and a byte that ends them. */
const codes = new Uint8Array(EXACT_DIGITS + 3);
const decimal = new Float64Array(1);

/** A cell's number: NaN for an empty cell or a placeholder, and undefined for any other text. */
export function parseCell(cell: string): number | undefined {
  if (cell === "") return Number.NaN;
  if (cell.length >= codes.length) return parseUnusual(cell);
  for (let at = 0; at < cell.length; at++) codes[at] = Math.min(cell.charCodeAt(at), 0xff);
  codes[cell.length] = 0;
  return readDecimal(codes, 0, 0, decimal, 0) === cell.length ? decimal[0] : parseUnusual(cell);
}

function parseUnusual(cell: string): number | undefined {
  // Exponents and long decimals are common enough to be spared the tidying.
  if (DECIMAL.test(cell)) return Number(cell.includes(",") ? cell.replace(",", ".") : cell);
  const text = cell.normalize("NFKC").replace("−", "-").trim().replace(BOOKKEEPER_NEGATIVE, "-$1$2");
  if (DECIMAL.test(text)) return Number(text.replace(",", "."));
  if (GROUPED.test(text)) return Number(text.replace(/[ ']|[.,](?=.*[.,])/g, "").replace(",", "."));
  return PLACEHOLDER.test(text) ? Number.NaN : undefined;
}

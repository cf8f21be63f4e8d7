// A recording's rows, as bytes.

import { CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import { FACT_COLUMNS } from "../drive/log.js";
import type { Bytes } from "../ingest/bytes.js";
import { splitCells } from "../ingest/formats/cells.js";
import { LINE_FEED } from "../ingest/lines.js";
import type { Recording, Rows } from "./store.js";

const [SPACE, COMMA] = [0x20, 0x2c];
const HEADER = -1;
const POSITION_COLUMNS = CHANNEL_NAMES.filter((name) => CHANNELS[name].isPosition).map((name) => CHANNELS[name].column);

export const isAmong = (row: number, spans: readonly Rows[]) => spans.some(([from, to]) => row >= from && row < to);

/** The header, and some of the rows. */
export async function* sliceOf(bytes: Bytes, [from, to]: Rows): AsyncGenerator<Uint8Array> {
  let row = HEADER;
  for await (const chunk of bytes) {
    let at = 0;
    const passUntil = (wanted: number) => {
      const start = at;
      while (row < wanted && at < chunk.length) {
        const end = chunk.indexOf(LINE_FEED, at);
        at = end < 0 ? chunk.length : end + 1;
        if (end >= 0) row++;
      }
      return chunk.subarray(start, at);
    };
    if (row === HEADER) yield passUntil(0);
    passUntil(from);
    if (at < chunk.length) yield passUntil(to);
    if (row >= to) return;
  }
}

/**
 * Writes spaces over deleted trips and private positions. As no byte moves, it can be cut short and done again, and a
 * monitor can go on writing meanwhile. The first row keeps its time and its facts, which the other trips need.
 */
export function blanker({ erased, stripped }: Recording): (bytes: Uint8Array) => boolean {
  const header: number[] = [];
  let [row, column] = [HEADER, 0];
  let [positions, readings]: boolean[][] = [[], []];
  let blanked: "all" | boolean[] = [];

  const beginRow = () => {
    if (row++ === HEADER) {
      const names = splitCells(new TextDecoder().decode(Uint8Array.from(header)), ",");
      positions = names.map((name) => POSITION_COLUMNS.some((own) => own === name));
      readings = names.map((name, at) => at > 0 && !FACT_COLUMNS.some(([, fact]) => fact === name));
    }
    column = 0;
    if (isAmong(row, erased)) blanked = row === 0 ? readings : "all";
    else blanked = isAmong(row, stripped) ? positions : [];
  };

  return (bytes) => {
    let hasChanged = false;
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] === LINE_FEED) beginRow();
      else if (row === HEADER) header.push(bytes[at]);
      else if (bytes[at] === COMMA && blanked !== "all") column++;
      else if (bytes[at] !== SPACE && (blanked === "all" || blanked[column])) {
        bytes[at] = SPACE;
        hasChanged = true;
      }
    }
    return hasChanged;
  };
}

// What a monitor or the app sends of its recording to a fleet.

import type { ChannelDefinition } from "../drive/channels.js";
import { CHANNELS } from "../drive/channels.js";
import { FACT_COLUMNS } from "../drive/log.js";

/** Readings in the order of their columns. An absent one is null, or is left off the end. */
export type Row = (number | null)[];

export const MOST_ROWS = 2000;
export const LONGEST_FACT = 200;

const FACTS: string[] = FACT_COLUMNS.map(([, column]) => column);
const POSITIONS = Object.values<ChannelDefinition>(CHANNELS).flatMap(({ column, isPosition }) =>
  isPosition ? column : [],
);

/** The header, and what a power cut left of a line, are no rows. */
export function rowsIn(
  header: string,
  lines: readonly string[],
  withPositions: boolean,
): { columns: string[]; rows: Row[] } {
  const names = header.split(",");
  const sent = [...names.keys()].filter(
    (at) => !FACTS.includes(names[at]) && (withPositions || !POSITIONS.includes(names[at])),
  );
  const rows = lines.flatMap((line) => {
    const cells = line.split(",");
    const row = sent.map((at) => (cells[at] ? Number(cells[at]) : null));
    return row[0] === null || row.some((reading) => !Number.isFinite(reading ?? 0)) ? [] : [row];
  });
  const used = [...sent.keys()].filter((at) => at === 0 || rows.some((row) => row[at] !== null));
  return { columns: used.map((at) => names[sent[at]]), rows: rows.map((row) => used.map((at) => row[at])) };
}

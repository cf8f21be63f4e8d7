import { countOf, type Points } from "../../cluster/points.js";
import { type Scaler, scalerFor } from "../../cluster/scaling.js";
import { isTime, pickAxes, type Sheet } from "./sheet.js";

/** Where the points on the plot come from. */
export interface Source {
  sheet: Sheet;
  axes: number[];
  isStandardised: boolean;
  /** The loaded file, with each way to read it. */
  file?: { name: string; sheets: Sheet[] };
  /** How many coordinates there were before each addition, so that it can be undone. */
  earlierLengths: number[];
}

export function drawn(data: Float64Array, earlierLengths: number[] = []): Source {
  const sheet: Sheet = { kind: "drawn", names: ["x", "y"], rows: { data, dimension: 2 }, remarks: [] };
  return { sheet, axes: [0, 1], isStandardised: false, earlierLengths };
}

/** A drive's columns have unlike units, and its time is the least likely axis. */
export function loaded(file: NonNullable<Source["file"]>, sheet = file.sheets[0]): Source {
  const isDrive = file.sheets.some(({ kind }) => kind === "drive");
  const rank = (column: number) => Number(isDrive && isTime(sheet.names[column]));
  const axes = [...sheet.names.keys()].sort((a, b) => rank(a) - rank(b)).slice(0, 2);
  return { sheet, axes, isStandardised: isDrive, file, earlierLengths: [] };
}

/** A file's data is never added to, and a new point has no place among standardised ones. */
export const takesMore = ({ file, isStandardised }: Source) => !file && !isStandardised;

export function withAdded(source: Source, more: ArrayLike<number>): Source {
  if (!takesMore(source)) return source;
  const before = source.sheet.rows.data;
  const data = new Float64Array(before.length + more.length);
  data.set(before);
  for (let at = 0; at < more.length; at += 2)
    for (const [side, column] of source.axes.entries()) data[before.length + at + column] = more[at + side];
  return { ...drawn(data, [...source.earlierLengths, before.length]), axes: source.axes };
}

export function undone({ sheet, earlierLengths, axes, isStandardised }: Source): Source {
  return {
    ...drawn(sheet.rows.data.slice(0, earlierLengths.at(-1)), earlierLengths.slice(0, -1)),
    axes,
    isStandardised,
  };
}

/** The two columns as they are, and as they are clustered. */
export function plot({ sheet, axes, isStandardised }: Source): {
  raw: Points;
  points: Points;
  inOwnUnits: Scaler["undo"];
} {
  const raw = pickAxes(sheet.rows, axes);
  const scaler = scalerFor(raw, isStandardised && countOf(raw) > 0 ? "zscore" : "none");
  return { raw, points: scaler.apply(raw), inOwnUnits: scaler.undo };
}

// What `cluster` does. It is loaded on use, as the methods are large.

import { ClusterError } from "../cluster/cluster-error.js";
import { type Clustering, NOISE } from "../cluster/clustering.js";
import { type Scaling, START_NAMES } from "../cluster/parameters.js";
import { countOf, indicesUpTo, type Points, toRows } from "../cluster/points.js";
import { scalerFor } from "../cluster/scaling.js";
import { InputError } from "../drive/input-error.js";
import { upTo } from "../ingest/bytes.js";
import type { NumericTable } from "../ingest/formats/numeric-table.js";
import { countMissing, readNumericTable } from "../ingest/formats/numeric-table.js";
import { quote, quoteSome } from "../ingest/quote.js";
import { bytesAt, nameOf } from "../node/files/bytes.js";
import { replaceFile } from "../node/files/replace-file.js";
import { clusterInThreads } from "../node/threads/clustering.js";
import { formatTable } from "../ui/text-table.js";
import { counted, percent } from "../ui/words.js";
import { type MethodFlags, methodFrom } from "./method-flags.js";
import { print, remark } from "./output.js";
import { refuseToReplace } from "./saving.js";

interface Flags extends MethodFlags {
  columns?: string;
  scale?: Scaling;
  json?: boolean;
  output?: string;
}

const SHOWN_CLUSTERS = 30;
/** A table is clustered whole, so unlike a log it is held whole. */
const LARGEST_TABLE_MB = 400;

function openTable(path: string, columns?: readonly string[]): Promise<NumericTable> {
  return readNumericTable(upTo(LARGEST_TABLE_MB, nameOf(path), bytesAt(path)), nameOf(path), columns);
}

/** Says how many rows lack a number, and in which columns. */
function describeGaps({ rows, places, names }: NumericTable): string | undefined {
  const count = countOf(rows) - places.length;
  if (!(count > 0)) return undefined;
  const columns = names.filter((_, column) => countMissing(rows, column) > 0);
  return `${count} of ${counted(countOf(rows), "row")} ${count === 1 ? "lacks" : "lack"} a number in ${quoteSome(columns)}`;
}

async function readStarts(path: string, columns?: readonly string[]): Promise<Points> {
  const table = await openTable(path, columns);
  const gaps = describeGaps(table);
  if (gaps) throw new InputError(`${nameOf(path)}: ${gaps}, and a starting centre needs them all`);
  return table.points;
}

export async function clusterTable(path: string, flags: Flags): Promise<void> {
  if (flags.output !== undefined) await refuseToReplace(flags.output, [path, flags.init]);
  const source = nameOf(path);
  const columns = flags.columns?.split(",");
  const table = await openTable(path, columns);
  const { points, names, leftOut } = table;
  const gaps = describeGaps(table);
  if (gaps && countOf(points) === 0) throw new InputError(`${source}: ${gaps}. Choose other columns with --columns`);
  if (leftOut.length > 0) remark(`${source}: left out ${leftOut.map(quote).join(", ")}, which hold no measurements`);
  if (gaps) remark(`${source}: ${gaps}. Such a row is left out, and labelled ${NOISE}`);
  const method = methodFrom(flags);
  const isFile = typeof method.init === "string" && !START_NAMES.includes(method.init);
  const starts = isFile ? await readStarts(method.init as string, columns) : undefined;
  const scaling = flags.scale ?? "none";

  const begun = performance.now();
  let result: Clustering;
  try {
    const scaler = scalerFor(points, scaling);
    const scaled = await clusterInThreads(scaler.apply(points), {
      ...method,
      ...(starts && { init: scaler.apply(starts) }),
    });
    result = { ...scaled, centres: scaler.undo(scaled.centres) };
  } catch (error) {
    throw error instanceof ClusterError ? new InputError(`${source}: ${error.message}`) : error;
  }
  const seconds = (performance.now() - begun) / 1000;

  if (flags.output !== undefined) await replaceFile(flags.output, `label\n${labelRows(result, table).join("\n")}\n`);
  print(flags.json ? toJson(result, table, seconds) : summarise(result, names, scaling, seconds));
}

/** A label for every row of the file, so that the two line up. */
function labelRows({ labels }: Clustering, { rows, places }: NumericTable): Int32Array {
  const all = new Int32Array(countOf(rows)).fill(NOISE);
  for (let point = 0; point < places.length; point++) all[places[point]] = labels[point];
  return all;
}

function toJson(
  result: Clustering & { dendrogram?: { heights: Float64Array }; eps?: number },
  table: NumericTable,
  seconds: number,
): string {
  const { centres, sse, dendrogram, eps } = result;
  const labels = Array.from(labelRows(result, table));
  const heights = dendrogram && Array.from(dendrogram.heights);
  return JSON.stringify({
    labels,
    centres: toRows(centres),
    sse,
    seconds,
    heights,
    eps,
    incomplete: incompleteRows(table),
  });
}

/** The places of the rows that were left out, which tells them from noise. */
function incompleteRows({ rows, places }: NumericTable): number[] | undefined {
  if (places.length === countOf(rows)) return undefined;
  const isComplete = new Uint8Array(countOf(rows));
  for (const place of places) isComplete[place] = 1;
  return Array.from(indicesUpTo(isComplete.length).filter((row) => !isComplete[row]));
}

function summarise(
  { labels, centres, sse }: Clustering,
  names: readonly string[],
  scaling: Scaling,
  seconds: number,
): string {
  const sizes = new Int32Array(countOf(centres) + 1);
  for (const label of labels) sizes[label + 1]++;
  const figure = (value: number) => `${Number(value.toPrecision(5))}`;
  const rows = toRows(centres).map((centre, label) => [`${label}`, `${sizes[label + 1]}`, ...centre.map(figure)]);
  const header = ["Cluster", "Points", ...names];
  const table = formatTable(
    [header, ...rows.slice(0, SHOWN_CLUSTERS)],
    header.map((_, column) => column),
  );
  const error = `SSE ${figure(sse)}${scaling === "none" ? "" : " in scaled units"}`;
  return `${table}\n${counted(rows.length, "cluster")}, ${percent(sizes[0] / labels.length)} noise, ${error}, in ${seconds.toPrecision(2)} s`;
}

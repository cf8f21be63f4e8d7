// What `cluster` does. It is loaded on use, as the methods are large.

import { ClusterError } from "../cluster/cluster-error.js";
import type { Clustering } from "../cluster/clustering.js";
import { cluster } from "../cluster/methods.js";
import { type Scaling, START_NAMES } from "../cluster/parameters.js";
import { countOf, toRows } from "../cluster/points.js";
import { scalerFor } from "../cluster/scaling.js";
import { InputError } from "../drive/input-error.js";
import { upTo } from "../ingest/bytes.js";
import type { NumericTable } from "../ingest/formats/numeric-table.js";
import { readNumericTable } from "../ingest/formats/numeric-table.js";
import { quote } from "../ingest/quote.js";
import { bytesAt, nameOf } from "../node/files/bytes.js";
import { replaceFile } from "../node/files/replace-file.js";
import { formatTable } from "../ui/text-table.js";
import { percent } from "../ui/words.js";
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

export async function clusterTable(path: string, flags: Flags): Promise<void> {
  if (flags.output !== undefined) await refuseToReplace(flags.output, [path, flags.init]);
  const columns = flags.columns?.split(",");
  const { points, names, leftOut } = await openTable(path, columns);
  if (leftOut.length > 0) remark(`${path}: left out ${leftOut.map(quote).join(", ")}, which hold no measurements`);
  const method = methodFrom(flags);
  const isFile = typeof method.init === "string" && !START_NAMES.includes(method.init);
  const starts = isFile ? (await openTable(method.init as string, columns)).points : undefined;

  const begun = performance.now();
  let result: Clustering;
  try {
    const rescale = scalerFor(points, flags.scale ?? "none");
    result = cluster(rescale(points), { ...method, ...(starts && { init: rescale(starts) }) });
  } catch (error) {
    throw error instanceof ClusterError ? new InputError(`${path}: ${error.message}`) : error;
  }
  const seconds = (performance.now() - begun) / 1000;

  if (flags.output !== undefined) await replaceFile(flags.output, `label\n${result.labels.join("\n")}\n`);
  print(flags.json ? toJson(result, seconds) : summarise(result, names, seconds));
}

function toJson(
  result: Clustering & { dendrogram?: { heights: Float64Array }; eps?: number },
  seconds: number,
): string {
  const { labels, centres, sse, dendrogram, eps } = result;
  const heights = dendrogram && Array.from(dendrogram.heights);
  return JSON.stringify({ labels: Array.from(labels), centres: toRows(centres), sse, seconds, heights, eps });
}

function summarise({ labels, centres, sse }: Clustering, names: readonly string[], seconds: number): string {
  const sizes = new Int32Array(countOf(centres) + 1);
  for (const label of labels) sizes[label + 1]++;
  const figure = (value: number) => `${Number(value.toPrecision(5))}`;
  const rows = toRows(centres).map((centre, label) => [`${label}`, `${sizes[label + 1]}`, ...centre.map(figure)]);
  const header = ["Cluster", "Points", ...names];
  const table = formatTable(
    [header, ...rows.slice(0, SHOWN_CLUSTERS)],
    header.map((_, column) => column),
  );
  return `${table}\n${rows.length} clusters, ${percent(sizes[0] / labels.length)} noise, SSE ${figure(sse)}, in ${seconds.toPrecision(2)} s`;
}

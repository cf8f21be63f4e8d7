import { type Clustering, fromLabels } from "../clustering.js";
import { settleK } from "../kmeans/choose-k.js";
import type { Linkage } from "../parameters.js";
import type { Points } from "../points.js";
import { cutByCount, cutByHeight, type Dendrogram } from "./dendrogram.js";
import { buildDendrogram, type LinkageOptions } from "./linkage.js";

export interface AgglomerativeOptions extends LinkageOptions {
  k?: number;
  /** Cut at this height, in place of at k clusters. */
  height?: number;
  /** Ward by default. */
  linkage?: Linkage;
  seed?: number;
}

export interface Agglomerative extends Clustering {
  /** It can be cut again, by `cutByCount` or `cutByHeight`, with no new run. */
  dendrogram: Dendrogram;
}

export function agglomerative(points: Points, options: AgglomerativeOptions = {}): Agglomerative {
  const { height, linkage = "ward" } = options;
  const k = height === undefined ? settleK(points, options) : undefined;
  const dendrogram = buildDendrogram(points, linkage, options);
  const labels = k ? cutByCount(dendrogram, k) : cutByHeight(dendrogram, height as number);
  return { ...fromLabels(points, labels, k), dendrogram };
}

/** Each method's name, and the options that a person would set on it. It loads no method, so a menu can use it. */
export const PARAMETERS = {
  kmeans: ["k", "init", "restarts", "refine"],
  incremental: ["k", "init"],
  bisecting: ["k", "restarts", "refine"],
  isodata: ["k"],
  fuzzy: ["k", "fuzziness"],
  gmm: ["k", "init"],
  recursive: ["k", "init"],
  agglomerative: ["k", "linkage", "metric"],
  dbscan: ["eps", "minPoints", "metric"],
  optics: ["eps", "maxEps", "minPoints", "metric"],
  gridclus: ["cells"],
  som: ["mapSize", "k"],
} as const;

export type Algorithm = keyof typeof PARAMETERS;
export type Parameter = (typeof PARAMETERS)[Algorithm][number];
export const ALGORITHMS = Object.keys(PARAMETERS) as Algorithm[];

export function takes(algorithm: Algorithm, parameter: Parameter): boolean {
  return (PARAMETERS[algorithm] as readonly Parameter[]).includes(parameter);
}

export const START_NAMES = ["kmeans++", "random", "farthest", "hierarchy"] as const;
export type StartName = (typeof START_NAMES)[number];

export { type Clustering, NOISE, runToEnd, type Step, type Steps } from "./clustering.js";
export { type ChooseKOptions, chooseKSteps } from "./kmeans/choose-k.js";
export { type KMeansOptions, kmeans, kmeansSteps } from "./kmeans/kmeans.js";
export { ClusterError, countOf, fromRows, type Points, toRows } from "./points.js";
export { adjustedRandIndex } from "./validation/rand-index.js";

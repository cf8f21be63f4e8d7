// Each method as a textbook states it: the oracles for the fast ones.

export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const meanOf = (rows) => rows[0].map((_, axis) => rows.reduce((sum, row) => sum + row[axis], 0) / rows.length);
const indexOfLeast = (values) => values.indexOf(Math.min(...values));

/** Undefined if a cluster runs empty, where textbooks differ. */
export function naiveKMeans(rows, start) {
  for (let centres = start, before; ;) {
    const labels = rows.map((row) => indexOfLeast(centres.map((centre) => distance(row, centre))));
    if (before?.every((label, index) => label === labels[index])) return { labels, centres };
    const members = centres.map((_, label) => rows.filter((_, index) => labels[index] === label));
    if (members.some((own) => own.length === 0)) return undefined;
    [centres, before] = [members.map(meanOf), labels];
  }
}

const pairsOf = (a, b, metric) => a.flatMap((p) => b.map((q) => metric(p, q)));
const LINKAGE_RULES = {
  single: (a, b, metric) => Math.min(...pairsOf(a, b, metric)),
  complete: (a, b, metric) => Math.max(...pairsOf(a, b, metric)),
  average: (a, b, metric) => pairsOf(a, b, metric).reduce((sum, value) => sum + value) / (a.length * b.length),
  centroid: (a, b) => distance(meanOf(a), meanOf(b)),
  ward: (a, b) => Math.sqrt((2 * a.length * b.length) / (a.length + b.length)) * distance(meanOf(a), meanOf(b)),
};

/** The merges in order, each as [left node, right node, height]. */
export function naiveLinkage(rows, linkage, metric = distance) {
  let clusters = rows.map((row, node) => ({ node, members: [row], costs: new Map() }));
  return rows.slice(1).map((_, merge) => {
    let best = { cost: Infinity };
    clusters.forEach((b, index) => {
      for (const a of clusters.slice(0, index)) {
        if (!b.costs.has(a)) b.costs.set(a, LINKAGE_RULES[linkage](a.members, b.members, metric));
        if (b.costs.get(a) < best.cost) best = { a, b, cost: b.costs.get(a) };
      }
    });
    const joined = { node: rows.length + merge, members: [...best.a.members, ...best.b.members], costs: new Map() };
    clusters = [...clusters.filter((cluster) => cluster !== best.a && cluster !== best.b), joined];
    return [best.a.node, best.b.node, best.cost];
  });
}

export function naiveDbscan(rows, eps, minPoints, metric = distance) {
  const neighbours = rows.map((row) => rows.flatMap((other, index) => (metric(row, other) <= eps ? [index] : [])));
  const core = neighbours.map((near) => Number(near.length >= minPoints));
  const labels = rows.map(() => -1);
  let count = 0;
  rows.forEach((_, seed) => {
    if (!core[seed] || labels[seed] >= 0) return;
    for (const pending = [seed]; pending.length > 0;) {
      const point = pending.pop();
      if (labels[point] >= 0) continue;
      labels[point] = count;
      if (core[point]) pending.push(...neighbours[point]);
    }
    count++;
  });
  return { labels, core };
}

export function naiveOptics(rows, maxEps, minPoints, metric = distance) {
  const within = (value) => (value <= maxEps ? value : Infinity);
  const coreDistances = rows.map((row) =>
    within(rows.map((other) => metric(row, other)).sort((a, b) => a - b)[minPoints - 1]),
  );
  const reachability = rows.map(() => Infinity);
  const waiting = rows.map((_, index) => index);
  const ordering = rows.map(() => {
    const [next] = waiting.splice(indexOfLeast(waiting.map((point) => reachability[point])), 1);
    for (const point of waiting) {
      reachability[point] = Math.min(
        reachability[point],
        Math.max(coreDistances[next], within(metric(rows[next], rows[point]))),
      );
    }
    return next;
  });
  return { ordering, reachability, coreDistances };
}

const weightedMean = (rows, weights) => {
  const total = weights.reduce((sum, weight) => sum + weight);
  return rows[0].map((_, axis) => rows.reduce((sum, row, index) => sum + weights[index] * row[axis], 0) / total);
};
const normalised = (values) => values.map((value) => value / values.reduce((sum, other) => sum + other));

/** One round of fuzzy c-means. */
export function naiveFuzzyRound(rows, centres, m) {
  const memberships = rows.map((row) => normalised(centres.map((centre) => distance(row, centre) ** (-2 / (m - 1)))));
  return {
    memberships,
    centres: centres.map((_, c) =>
      weightedMean(
        rows,
        memberships.map((shares) => shares[c] ** m),
      ),
    ),
  };
}

/** Solves by elimination, and gives the determinant too. */
function solve(matrix, vector) {
  const rows = matrix.map((row, i) => [...row, vector[i]]);
  rows.forEach((pivot, i) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[i] / pivot[i];
      for (let j = 0; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  });
  return {
    solution: rows.map((row, i) => row.at(-1) / row[i]),
    determinant: rows.reduce((product, row, i) => product * row[i], 1),
  };
}

/** One round of EM: the likelihood of these components, and the means that follow from them. */
export function naiveEmRound(rows, components) {
  const densities = rows.map((row) =>
    components.map(({ weight, mean, covariance }) => {
      const offset = row.map((value, axis) => value - mean[axis]);
      const { solution, determinant } = solve(covariance, offset);
      const exponent = offset.reduce((sum, value, axis) => sum - (value * solution[axis]) / 2, 0);
      return (weight * Math.exp(exponent)) / Math.sqrt((2 * Math.PI) ** row.length * determinant);
    }),
  );
  const shares = densities.map(normalised);
  return {
    logLikelihood: densities.reduce((sum, own) => sum + Math.log(own.reduce((a, b) => a + b)), 0) / rows.length,
    means: components.map((_, c) =>
      weightedMean(
        rows,
        shares.map((own) => own[c]),
      ),
    ),
  };
}

/** One round of the batch rule, on a square map. */
export function naiveSomRound(rows, units, radius) {
  const size = Math.sqrt(units.length);
  const onMap = (unit) => [unit % size, Math.floor(unit / size)];
  const best = rows.map((row) => indexOfLeast(units.map((unit) => distance(row, unit))));
  return units.map((_, unit) =>
    weightedMean(
      rows,
      best.map((own) => Math.exp(-((distance(onMap(unit), onMap(own)) / radius) ** 2) / 2)),
    ),
  );
}

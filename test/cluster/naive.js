// Each method as a textbook states it: the oracles for the fast ones.

export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
export const meanOf = (rows) => rows[0].map((_, axis) => rows.reduce((sum, row) => sum + row[axis], 0) / rows.length);
export const indexOfLeast = (values) => values.indexOf(Math.min(...values));

/** Undefined if a cluster runs empty, where textbooks differ. */
export function naiveKMeans(rows, start) {
  for (let centres = start, before; ; ) {
    const labels = rows.map((row) => indexOfLeast(centres.map((centre) => distance(row, centre))));
    if (before?.every((label, index) => label === labels[index])) return { labels, centres };
    const members = centres.map((_, label) => rows.filter((_, index) => labels[index] === label));
    if (members.some((own) => own.length === 0)) return undefined;
    [centres, before] = [members.map(meanOf), labels];
  }
}

/** Gives the next number of a seeded sequence, from 0 up to 1. */
export type Random = () => number;

/** A Weyl sequence through a 32-bit hash: small, quick, and the same in every engine. */
export function seededRandom(seed = 1): Random {
  let counter = Math.imul(seed | 0, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function between(random: Random, low: number, high: number): number {
  return low + random() * (high - low);
}

/** A standard normal number, by the Box-Muller transform. */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Draws an index with a chance in proportion to its weight. */
export function weightedIndex(random: Random, weights: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < weights.length; index++) total += weights[index];
  let remaining = random() * total;
  let last = 0;
  for (let index = 0; index < weights.length && remaining >= 0; index++) {
    if (weights[index] > 0) last = index;
    remaining -= weights[index];
  }
  return last;
}

/** `size` different indices below `count`, in random order. */
export function sampleIndices(random: Random, count: number, size: number): Int32Array {
  const sample = new Int32Array(Math.min(size, count));
  if (4 * size < count) {
    const taken = new Set<number>();
    while (taken.size < size) taken.add(Math.floor(random() * count));
    sample.set([...taken]);
    return sample;
  }
  for (let index = 0; index < count; index++) {
    // Fisher and Yates's shuffle from the inside out, keeping only the head.
    const place = Math.floor(random() * (index + 1));
    if (place >= sample.length) continue;
    if (index < sample.length) sample[index] = sample[place];
    sample[place] = index;
  }
  return sample;
}

const MEMORY_SECONDS = 300;

/** How closely a sensor follows a reference: the weighted sums of a straight-line fit. */
export interface Agreement {
  weight: number;
  reference: number;
  reading: number;
  referenceSquared: number;
  readingSquared: number;
  product: number;
}

export function startAgreement(): Agreement {
  return { weight: 0, reference: 0, reading: 0, referenceSquared: 0, readingSquared: 0, product: 0 };
}

export function compare(sums: Agreement, reference: number, reading: number, weight: number): void {
  sums.weight += weight;
  sums.reference += weight * reference;
  sums.reading += weight * reading;
  sums.referenceSquared += weight * reference * reference;
  sums.readingSquared += weight * reading * reading;
  sums.product += weight * reference * reading;
}

/** Fits the line, and lets old evidence fade: a phone can be moved in mid-trip, and a sensor can fail. */
export function fitLately(sums: Agreement): LineFit {
  if (sums.weight > 2 * MEMORY_SECONDS) for (const key of Object.keys(sums) as (keyof Agreement)[]) sums[key] /= 2;
  return fitLine(sums);
}

export interface LineFit {
  /** Units of reading for one of reference; negative for an inverted sensor. */
  gain: number;
  /** From 0 to 1, whatever the sign. */
  correlation: number;
  /** The variances of the reference and of the reading, times the weight: how much there was to compare. */
  evidence: number;
  spread: number;
}

export function fitLine(sums: Agreement): LineFit {
  const evidence = sums.referenceSquared - sums.reference ** 2 / sums.weight;
  const spread = sums.readingSquared - sums.reading ** 2 / sums.weight;
  const shared = sums.product - (sums.reference * sums.reading) / sums.weight;
  if (!(evidence > 0 && spread > 0)) return { gain: 0, correlation: 0, evidence: evidence || 0, spread: spread || 0 };
  return { gain: shared / evidence, correlation: Math.abs(shared) / Math.sqrt(evidence * spread), evidence, spread };
}

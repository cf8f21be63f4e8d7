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

/** Lets old evidence fade, by keeping this share of it. */
export function fade(sums: Agreement, share: number): void {
  for (const key of Object.keys(sums) as (keyof Agreement)[]) sums[key] *= share;
}

export interface LineFit {
  /** Units of reading for one of reference; negative for an inverted sensor. */
  gain: number;
  /** From 0 to 1, whatever the sign. */
  correlation: number;
  /** The reference's variance times the weight: how much there was to compare. */
  evidence: number;
}

export function fitLine(sums: Agreement): LineFit {
  const evidence = sums.referenceSquared - sums.reference ** 2 / sums.weight;
  const spread = sums.readingSquared - sums.reading ** 2 / sums.weight;
  const shared = sums.product - (sums.reference * sums.reading) / sums.weight;
  if (!(evidence > 0 && spread > 0)) return { gain: 0, correlation: 0, evidence: 0 };
  return { gain: shared / evidence, correlation: Math.abs(shared) / Math.sqrt(evidence * spread), evidence };
}

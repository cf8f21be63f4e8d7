const BINS_EACH_SIDE = 30;
/** The estimate is half trusted after this many seconds, so that a first long bend does not pass for straight. */
const CONFIDENT_SECONDS = 8;
const REVIEW_SECONDS = 0.5;
/** Evidence is halved when it passes this many seconds, so that a sensor that drifts is followed. */
const MEMORY_SECONDS = 1200;

/** Finds where a sensor reads "straight ahead": the median of its small readings, as roads are mostly straight. */
export interface Centre {
  offset: number;
  /** The largest offset that is looked for. */
  reach: number;
  /** Seconds spent at each reading from -reach to reach. */
  histogram: number[];
  seconds: number;
  reviewedAt: number;
}

export function startCentre(reach: number): Centre {
  return { offset: 0, reach, histogram: new Array(2 * BINS_EACH_SIDE + 1).fill(0), seconds: 0, reviewedAt: 0 };
}

export function observeCentre(centre: Centre, reading: number, elapsed: number): void {
  if (Math.abs(reading) > centre.reach) return;
  centre.histogram[BINS_EACH_SIDE + Math.round((reading / centre.reach) * BINS_EACH_SIDE)] += elapsed;
  centre.seconds += elapsed;
  if (centre.seconds - centre.reviewedAt >= REVIEW_SECONDS) review(centre);
}

function review(centre: Centre): void {
  const { histogram, seconds } = centre;
  let bin = 0;
  for (let below = histogram[0]; below < seconds / 2; below += histogram[bin]) bin++;
  const median = (bin / BINS_EACH_SIDE - 1) * centre.reach;
  centre.offset = (median * seconds) / (seconds + CONFIDENT_SECONDS);
  if (seconds > MEMORY_SECONDS) {
    centre.histogram = histogram.map((share) => share / 2);
    centre.seconds /= 2;
  }
  centre.reviewedAt = centre.seconds;
}

/** A token bucket: gives what tells whether one more thing may be done now. */
export function rateLimit(perSecond: number, burst: number): () => boolean {
  let left = burst;
  let askedAt = performance.now();
  return () => {
    const now = performance.now();
    left = Math.min(burst, left + ((now - askedAt) * perSecond) / 1000);
    askedAt = now;
    if (left < 1) return false;
    left--;
    return true;
  };
}

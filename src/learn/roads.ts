/**
 * The kinds of everyday driving that people tell apart, each with the km/h at which it begins. Town ends at 60 and
 * country at 90, as in the EU's real-driving test.
 */
const ROADS = [
  { name: "Crawling", from: 0 },
  { name: "Town", from: 22 },
  { name: "Country", from: 60 },
  { name: "Motorway", from: 90 },
] as const;

/** One kind of road gives way to the next within about this many km/h. */
const BORDER_WIDTH = 2;
/** Within one kind of road, this many km/h count as much as a change of road. */
const SPEED_SCALE = 200;

export function roadAt(speed: number): (typeof ROADS)[number] {
  return ROADS.findLast((road) => speed >= road.from) ?? ROADS[0];
}

/**
 * Speed as a distance to cluster on: 55 and 65 km/h are further apart than 120 and 160. On plain speed, which has no
 * gaps, the borders between clusters land wherever a few drives put them, and no two models of one car agree.
 */
export function roadScale(speed: number): number {
  let scaled = speed / SPEED_SCALE;
  for (let road = 1; road < ROADS.length; road++)
    scaled += 1 / (1 + Math.exp((ROADS[road].from - speed) / BORDER_WIDTH));
  return scaled;
}

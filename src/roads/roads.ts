import { InputError } from "../drive/input-error.js";
import type { Position } from "../drive/track.js";
import type { Network } from "./network.js";
import { PER_KMH, stretchOf } from "./network.js";

/** The user's word on the speed limit at a place, in km/h. 0 says that there is none. */
export interface Correction extends Position {
  limit: number;
}

/** The highest speed limit that a user may give, in their own unit. */
export const HIGHEST_CORRECTION = 300;
/** A correction is for the nearest mapped road within this many metres. */
const CORRECTING_REACH = 30;
const MOST_CORRECTED = 200;
const MOST_DRAWN = 4000;

/** All the roads that a monitor knows. */
export class Roads {
  /** Tells these roads from others, as a match on them means nothing there. */
  readonly id: string;
  /** Learned ones come first. */
  readonly networks: readonly Network[];
  readonly map: Network | undefined;
  /** By stretch of the map. */
  private readonly corrected = new Map<number, number>();

  /** `filed` are of a roads file, and `own` is of the logbook. Of two corrections for one road, the later holds. */
  constructor(
    readonly filed: readonly Network[],
    readonly corrections: readonly Correction[] = [],
    readonly own?: Network,
  ) {
    this.networks = own ? [own, ...filed] : filed;
    this.id = this.networks
      .map(({ columns: { ends, latitudes } }) => `${ends.length}:${latitudes.length}:${latitudes[0]}`)
      .join();
    this.map = filed.find(({ isLearned }) => !isLearned);
    for (const correction of corrections)
      for (const stretch of this.stretchesAt(correction)) this.corrected.set(stretch, correction.limit);
  }

  /** These roads, with a further correction. */
  correctedBy(correction: Correction): Roads {
    if (this.stretchesAt(correction).length === 0)
      throw new InputError(`the map has no road within ${CORRECTING_REACH} m of that place`);
    return new Roads(this.filed, [...this.corrections, correction], this.own);
  }

  /** In km/h, on an edge of the map. */
  limitOn(edge: number): number | undefined {
    return (this.corrected.get(stretchOf(edge)) ?? (this.map?.columns.limits[edge] ?? 0) / PER_KMH) || undefined;
  }

  /** Those that a correction here is for: the nearest mapped road, as far as the next junction either way. */
  private stretchesAt(position: Position): number[] {
    const { map } = this;
    if (!map) return [];
    const distanceOf = (stretch: number) => map.project(stretch, position).distance;
    const [nearest] = map
      .near(position, CORRECTING_REACH)
      .filter((own) => distanceOf(own) <= CORRECTING_REACH)
      .sort((a, b) => distanceOf(a) - distanceOf(b));
    if (nearest === undefined) return [];
    const stretches = [nearest];
    const { fromJunctions, toJunctions, limits } = map.columns;
    // A road that was cut for its length has its stretches one after another.
    const joins = (before: number) =>
      toJunctions[before] === fromJunctions[before + 1] &&
      map.exitsOf(2 * before).length === 1 &&
      limits[2 * before] === limits[2 * before + 2];
    for (let at = nearest; joins(at) && stretches.length < MOST_CORRECTED; at++) stretches.push(at + 1);
    for (let at = nearest - 1; at >= 0 && joins(at) && stretches.length < MOST_CORRECTED; at--) stretches.push(at);
    return stretches;
  }

  /** The lines of the roads within some metres of a position, to draw. Where there are too many, the lesser are left out. */
  linesAround(centre: Position, metres: number): RoadLines {
    const network = this.map ?? this.filed[0];
    if (!network) return { lines: [], isMapped: false };
    const { weights } = network.columns;
    const stretches = network
      .near(centre, metres)
      .sort((a, b) => weights[b] - weights[a])
      .slice(0, MOST_DRAWN);
    const lines = stretches.map((stretch) => {
      const first = network.firstPoint(stretch);
      const points = Array.from({ length: network.lastPoint(stretch) - first + 1 }, (_, at) =>
        network.positionAt(first + at),
      );
      return points.map(({ latitude, longitude }): [number, number] => [latitude, longitude]);
    });
    return { lines, isMapped: !network.isLearned };
  }
}

/** With other roads of the logbook's own, or with none. */
export function withOwn(roads: Roads | undefined, own: Network | undefined): Roads | undefined {
  return own || roads?.filed.length ? new Roads(roads?.filed ?? [], roads?.corrections, own) : undefined;
}

export interface RoadLines {
  lines: [latitude: number, longitude: number][][];
  isMapped: boolean;
}

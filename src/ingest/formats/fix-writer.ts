import type { Candidate } from "../lexicon/candidate.js";
import type { Source } from "../lexicon/recognise.js";
import type { Context } from "./format.js";

const FIELDS = ["speed", "course", "latitude", "longitude"] as const;
export type Fix = Partial<Record<(typeof FIELDS)[number], number>>;

/** Makes samples of a GPS format's fixes. They go by the chooser, so that `inspect` and `--map` work as for a table. */
export class FixWriter {
  private readonly candidates: (Candidate | undefined)[];

  constructor(
    private readonly context: Context,
    speed: Source,
  ) {
    const sources = FIELDS.map((name) => (name === "speed" ? speed : { name, unit: "deg" }));
    this.candidates = sources.map((source) => context.chooser.consider({ ...source, origin: "gps" }));
  }

  write(time: number, fix: Fix): void {
    const { chooser } = this.context;
    if (!Number.isFinite(time)) {
      this.context.skip("a point has no time");
      return;
    }
    this.candidates.forEach((candidate, at) => {
      if (candidate) chooser.offer(candidate, fix[FIELDS[at]] ?? Number.NaN);
    });
    this.context.sample(chooser.take(time));
  }
}

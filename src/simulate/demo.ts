import type { Sample } from "../drive/channels.js";
import type { Log } from "../drive/log.js";
import { RoadLearner } from "../roads/from-drives.js";
import type { Network } from "../roads/network.js";
import { passOf } from "../roads/pass.js";
import { simulate } from "./simulate.js";

const DEMO = { route: "country", seconds: 150, episodes: 5, rate: 20, gps: true } as const;

/** It is opened for its road, and again for each replay, but simulated once. */
let samples: readonly Sample[] | undefined;

export function openDemo(): Log {
  samples ??= [...simulate(DEMO).samples];
  return { id: "Demo drive", batches: [samples] };
}

/** The demo's road, as one earlier drive along it would have taught it. */
export async function demoRoads(): Promise<Network | undefined> {
  const learner = new RoadLearner();
  learner.add(await passOf(openDemo()));
  return learner.finish();
}

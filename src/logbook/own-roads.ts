import { RoadLearner } from "../roads/from-drives.js";
import type { Network } from "../roads/network.js";
import type { Roads } from "../roads/roads.js";
import { withOwn } from "../roads/roads.js";
import type { Store, StoredSettings } from "./store.js";

/** The roads are learned anew for each drive, so that a deleted trip is in none. That takes time, and so has these bounds. */
const MOST = { km: 1000, trips: 500 };

/** What the latest trips before a time show of the roads, apart from those of one recording. */
export async function ownRoads(store: Store, before: number, apartFrom?: string): Promise<Network | undefined> {
  const entries = await store.transact("read", (tables) => tables.find("startedAt", 0, before));
  const latest = entries.filter(({ recording }) => recording !== apartFrom).sort((a, b) => b.startedAt - a.startedAt);
  const learner = new RoadLearner();
  let learnedKm = 0;
  for (const { id, km } of latest.slice(0, MOST.trips)) {
    if (learnedKm >= MOST.km) break;
    const { pass = [] } = (await store.transact("read", (tables) => tables.get("passes", id))) ?? {};
    learner.add(pass);
    if (pass.length > 0) learnedKm += km;
    // A drive may be under way, and its warnings must not wait.
    await new Promise((resume) => setTimeout(resume));
  }
  return learner.finish();
}

/** The roads that a recording was watched with. If their file is gone, it is judged without. */
export async function roadsOf(
  store: Store,
  { roadsPath, learnedBefore }: StoredSettings,
  recording: string,
): Promise<Roads | undefined> {
  const filed = roadsPath === undefined ? undefined : await store.roadsAt(roadsPath).catch(() => undefined);
  return learnedBefore === undefined ? filed : withOwn(filed, await ownRoads(store, learnedBefore, recording));
}

import { prepare, type Settings, type Setup } from "../classify/setup.js";
import type { Remark } from "../drive/log.js";
import { checkModel } from "../model/schema.js";
import { vehicleKey } from "./names.js";
import type { Store } from "./store.js";

const FLEET_KEY = "fleet";
const keyOf = (vehicle: string | undefined) => (vehicle === undefined ? FLEET_KEY : vehicleKey(vehicle));

export interface Revision {
  setup: Setup;
  /** 0 for the built-in model. */
  revision: number;
}

export async function storeSettings({ models }: Store, vehicle: string | undefined, settings: Settings | undefined) {
  if (!settings) return models.purge(keyOf(vehicle));
  const { model, limits, units } = settings;
  await models.put(keyOf(vehicle), JSON.stringify({ version: 1, model, limits, units }));
}

/** The fleet's model and limits, and those of single vehicles. */
export class FleetSettings {
  private revisions = new Map<string, Revision>();
  private readonly builtIn: Revision = { setup: prepare(), revision: 0 };
  private seen = 0;

  constructor(
    private readonly store: Store,
    private readonly remark: Remark,
  ) {}

  of(vehicle: string | undefined): Revision {
    return this.revisions.get(keyOf(vehicle)) ?? this.revisions.get(FLEET_KEY) ?? this.builtIn;
  }

  async refresh(): Promise<void> {
    const { models } = this.store;
    const latest = (await models.status()).streamInfo.state.last_seq;
    if (latest === this.seen) return;
    const revisions = new Map<string, Revision>();
    for await (const entry of await models.history()) {
      if (entry.operation !== "PUT") continue;
      const { key, revision } = entry;
      const known = this.revisions.get(key);
      if (known) revisions.set(key, known);
      if (known?.revision === revision) continue;
      try {
        const { model, limits, units } = entry.json<Settings>();
        revisions.set(key, { setup: prepare({ model: checkModel(model, key), limits, units }), revision });
      } catch (error) {
        this.remark(`a stored model is left unused: ${(error as Error).message}`);
      }
    }
    this.revisions = revisions;
    this.seen = latest;
  }
}

import { prepare, type Settings, type Setup } from "../classify/setup.js";
import type { Remark } from "../drive/log.js";
import { parseOrders } from "../monitor/orders.js";
import { Mirror } from "./mirror.js";
import { deletedKey, digestOf, FLEET_KEY, vehicleKey } from "./names.js";
import type { Store } from "./store.js";

const keyOf = (vehicle: string | undefined) => (vehicle === undefined ? FLEET_KEY : vehicleKey(vehicle));

export interface Revision {
  setup: Setup;
  /** Its key among the past models, by which a trip is shown as it was judged. Empty for the built-in one. */
  id: string;
}

export async function storeSettings({ models }: Store, vehicle: string | undefined, settings: Settings | undefined) {
  if (!settings) return models.purge(keyOf(vehicle));
  const { model, limits, units } = settings;
  await models.put(keyOf(vehicle), JSON.stringify({ version: 1, model, limits, units }));
}

/** The fleet's model and limits, and those of single vehicles. */
export class FleetSettings {
  private readonly mirror: Mirror;
  private revisions = new Map<string, Revision>();
  private readonly builtIn: Revision = { setup: prepare(), id: "" };

  constructor(
    private readonly store: Store,
    private readonly remark: Remark,
  ) {
    this.mirror = new Mirror(store.models);
  }

  of(vehicle: string | undefined): Revision {
    const { revisions } = this;
    return (revisions.size > 0 && (revisions.get(keyOf(vehicle)) ?? revisions.get(FLEET_KEY))) || this.builtIn;
  }

  /** Those of an earlier time. Where they are unknown, the present ones. */
  async at(vehicle: string, id: string | undefined): Promise<Revision> {
    const present = this.of(vehicle);
    if (id === undefined || id === present.id) return present;
    if (id === this.builtIn.id) return this.builtIn;
    const entry = await this.store.pastModels.get(id);
    return entry ? { setup: prepare(parseOrders(entry.string(), id)), id } : present;
  }

  /** On the broker's clock; 0 if it never was. */
  deletedAt(vehicle: string): number {
    return this.mirror.entries.get(deletedKey(vehicle))?.created.getTime() ?? 0;
  }

  /** Tells whether anything has changed. */
  async refresh(): Promise<boolean> {
    if (!(await this.mirror.refresh())) return false;
    const revisions = new Map<string, Revision>();
    for (const [key, entry] of this.mirror.entries) {
      if (key !== FLEET_KEY && !key.startsWith(vehicleKey(""))) continue;
      const [known, id] = [this.revisions.get(key), `${key}.${digestOf(entry.string())}`];
      if (known) revisions.set(key, known);
      if (known?.id === id) continue;
      try {
        revisions.set(key, { setup: prepare(parseOrders(entry.string(), key)), id });
        // It fails where another has been first.
        await this.store.pastModels.create(id, entry.value).catch(() => {});
      } catch (error) {
        this.remark(`a stored model is left unused: ${(error as Error).message}`);
      }
    }
    this.revisions = revisions;
    return true;
  }
}

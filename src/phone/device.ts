import { wrap } from "comlink";
import type { IDBPDatabase } from "idb";
import type { Device } from "../dashboard/session.js";
import type { Log } from "../drive/log.js";
import { StoredLogbook } from "../logbook/stored-logbook.js";
import type { Model } from "../model/model.js";
import { formatModel } from "../model/model.js";
import { checkModel, parseModel } from "../model/schema.js";
import type { MonitorSettings } from "../monitor/events.js";
import { FLEET_MODEL_NAME, parseOrders } from "../monitor/orders.js";
import type { Preferences } from "../monitor/preferences.js";
import { DEFAULT_SETTINGS, withPreferences } from "../monitor/preferences.js";
import { localDay, localTime } from "../ui/words.js";
import { IndexedDbStore, KEPT, PREFERENCES, ROADS } from "./database.js";
import type { Learner } from "./pages/worker.js";
import { explainStorage } from "./recording-parts.js";

const MODEL = "your model of";
const ORDERS = "orders";

/** What the app keeps on the phone, and its worker. */
export class Phone implements Device {
  readonly store: IndexedDbStore;
  private readonly trips: StoredLogbook;

  constructor(private readonly database: IDBPDatabase) {
    this.store = new IndexedDbStore(database);
    this.trips = new StoredLogbook(this.store, () => this.keptSettings());
  }

  async keptSettings(): Promise<MonitorSettings> {
    const preferences: Preferences = (await this.database.get(KEPT, PREFERENCES)) ?? {};
    const { modelPath, roadsPath } = preferences;
    const roads = roadsPath && { roadsPath, roads: await this.store.roadsAt(roadsPath) };
    const settings = { ...withPreferences(DEFAULT_SETTINGS, preferences), ...roads };
    const orders = await this.keptOrders();
    if (orders) {
      const { model, limits } = parseOrders(orders);
      return { ...settings, model, limits, modelName: FLEET_MODEL_NAME };
    }
    return modelPath
      ? { ...settings, modelPath, model: parseModel(await this.database.get(KEPT, modelPath), modelPath) }
      : settings;
  }

  /** What the fleet last said of its model and limits, which outrank the driver's. Empty if there are none. */
  async keptOrders(): Promise<string> {
    return (await this.database.get(KEPT, ORDERS)) ?? "";
  }

  async keepOrders(text: string): Promise<void> {
    await this.database.put(KEPT, text, ORDERS);
  }

  async keep(preferences: Preferences): Promise<void> {
    await this.change<Preferences>(PREFERENCES, (kept) => ({ ...kept, ...preferences }));
    if (preferences.roadsPath === null) await this.database.delete(KEPT, ROADS);
  }

  async changeModel(path: string, change: (stored: Model) => Model): Promise<Model> {
    return parseModel(
      await this.change<string>(path, (text) => formatModel(checkModel(change(parseModel(text, path)), path))),
    );
  }

  async adoptModel(model: Model): Promise<string> {
    const now = new Date();
    const modelPath = `${MODEL} ${localDay(now)} ${localTime(now, true)}`;
    await this.database.put(KEPT, formatModel(checkModel(model, modelPath)), modelPath);
    await this.keep({ modelPath });
    return modelPath;
  }

  async adoptRoads(bytes: Uint8Array, name: string): Promise<string> {
    await this.database.put(KEPT, bytes, ROADS).catch((error) => Promise.reject(explainStorage(error)));
    await this.keep({ roadsPath: name });
    return name;
  }

  /** Every model that has been learned or imported here, by its name. */
  async models(): Promise<Map<string, string>> {
    const names = (await this.database.getAllKeys(KEPT)).map(String).filter((name) => name.startsWith(MODEL));
    return new Map(await Promise.all(names.map(async (name) => [name, await this.database.get(KEPT, name)] as const)));
  }

  async learn(logs: Log[]): Promise<Model> {
    const task = await (await import("../learn/task.js")).taskOf(logs);
    const worker = new Worker("worker.js", { type: "module" });
    const failed = new Promise<never>((_, fail) =>
      worker.addEventListener("error", () => fail(new Error("the learning could not run"))),
    );
    return Promise.race([wrap<Learner>(worker)(task), failed]).finally(() => worker.terminate());
  }

  async logbook(): Promise<StoredLogbook> {
    return this.trips;
  }

  private async change<Value>(key: string, change: (kept: Value) => Value): Promise<Value> {
    const transaction = this.database.transaction(KEPT, "readwrite");
    const changed = change(await transaction.store.get(key));
    await Promise.all([transaction.store.put(changed, key), transaction.done]);
    return changed;
  }
}

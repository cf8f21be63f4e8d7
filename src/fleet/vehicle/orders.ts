import { setTimeout as sleep } from "node:timers/promises";
import { BehaviorSubject, concatMap } from "rxjs";
import type { Remark } from "../../drive/log.js";
import { type Orders, parseOrders } from "../../monitor/orders.js";
import { FLEET_KEY, vehicleKey } from "../names.js";
import type { Line } from "./line.js";
import type { FleetMemory } from "./memory.js";

/** A drive waits this long for the fleet's word, and otherwise begins by the last that was heard. */
const WAITING_MILLISECONDS = 1500;

/** The model and limits that the fleet has for a vehicle, or undefined while it has none. */
export async function followOrders(
  line: Line,
  memory: FleetMemory,
  remark: Remark,
): Promise<BehaviorSubject<Orders | undefined>> {
  const orders = new BehaviorSubject<Orders | undefined>(undefined);
  const use = (text: string | undefined) => {
    try {
      orders.next(text === undefined ? undefined : parseOrders(text));
    } catch (error) {
      remark(`fleet: ${(error as Error).message}`);
    }
  };
  let isRefused = false;
  const ask = async () => {
    try {
      const { text } = (await line.read(vehicleKey(line.vehicle))) ?? (await line.read(FLEET_KEY)) ?? {};
      if (text === memory.settings) return;
      memory.settings = text;
      use(text);
      await memory.save();
    } catch (error) {
      if (isRefused || !/permissions/i.test((error as Error).message)) return;
      isRefused = true;
      remark(
        "fleet: the broker does not let this vehicle read the fleet's model, so the driver is warned by this car's own",
      );
    }
  };
  use(memory.settings);
  line.news.pipe(concatMap(ask)).subscribe();
  await Promise.race([ask(), sleep(WAITING_MILLISECONDS, undefined, { ref: false })]);
  return orders;
}

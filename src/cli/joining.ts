// What `monitor` does with --nats. It is loaded on use, as the NATS client is large.

import { skipWhile } from "rxjs";
import type { Session } from "../dashboard/session.js";
import { InputError } from "../drive/input-error.js";
import { type Address, connectorFor, keptPath } from "../fleet/connection.js";
import { checkVehicle } from "../fleet/names.js";
import { Line } from "../fleet/vehicle/line.js";
import { FleetMemory } from "../fleet/vehicle/memory.js";
import { followOrders } from "../fleet/vehicle/orders.js";
import { UnsentRecording } from "../fleet/vehicle/outbox.js";
import { Uplink } from "../fleet/vehicle/uplink.js";
import type { MonitorSettings } from "../monitor/events.js";
import { FLEET_MODEL_NAME, type Orders } from "../monitor/orders.js";
import { describeSettings } from "../monitor/preferences.js";
import type { JudgingFlags } from "./judging-flags.js";
import { remark } from "./output.js";

/** `own` are the car's settings. The fleet's outrank those that are merely kept, and yield to the command's flags. */
export async function joinFleet(
  flags: Address & JudgingFlags & { vehicle?: string },
  folder: string | false,
  own: MonitorSettings,
) {
  if (flags.vehicle === undefined) throw new InputError("--nats needs --vehicle, this car's id in the fleet");
  if (!folder) throw new InputError("--nats sends the drive from its recording, so it cannot go with --no-record");
  const vehicle = checkVehicle(flags.vehicle);
  const line = new Line(await connectorFor(flags, { inboxPrefix: `_INBOX.${vehicle}` }), vehicle);
  const memory = await FleetMemory.open(keptPath(flags, `${vehicle}.json`));
  const orders = await followOrders(line, memory, remark);

  const obeying = (present: MonitorSettings, given: Orders | undefined): MonitorSettings => {
    const { model, modelPath, modelName } =
      given && !flags.model ? { ...given, modelPath: undefined, modelName: FLEET_MODEL_NAME } : own;
    const { topSpeed } = (given && !flags.topSpeed ? given : own).limits;
    const limits = { ...(given && !flags.limits ? given : own).limits, topSpeed };
    const settings = { ...present, model, modelPath, modelName, limits };
    if (given || present !== own) remark(`fleet: ${describeSettings(settings)}`);
    return settings;
  };
  const first = orders.value;
  return {
    settings: obeying(own, first),
    close: () => line.close(),
    async start(session: Session): Promise<Uplink> {
      orders
        .pipe(skipWhile((given) => given === first))
        .subscribe((given) => session.useSettings(obeying({ ...session.settings.value }, given)).catch(() => {}));
      return new Uplink(line, memory, await UnsentRecording.leftIn(folder, vehicle, remark), remark);
    },
  };
}

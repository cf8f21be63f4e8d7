import type { Session } from "../dashboard/session.js";
import { parseOrders } from "../monitor/orders.js";
import type { Phone } from "./device.js";
import { callGateway, type PhoneUplink } from "./uplink.js";

const ASKING_MILLISECONDS = 15_000;
const REFUSAL = "your fleet sets the model, the limits and the top speed";

/** Keeps the app on the model and limits of the fleet that it has joined. With no network, the last that it heard hold. */
export async function followOrders({ membership }: PhoneUplink, phone: Phone, session: Session): Promise<void> {
  let inUse = await phone.keptOrders();
  session.lockedBecause = inUse ? REFUSAL : undefined;
  const ask = async () => {
    const asked = membership.value;
    const text = asked ? await callGateway(asked, "orders") : "";
    if (text === inUse || asked !== membership.value) return;
    // What cannot be read must not be kept, or the app would not start.
    if (text) parseOrders(text);
    await phone.keepOrders(text);
    inUse = text;
    const { model, modelPath, modelName, limits } = await phone.keptSettings();
    session.lockedBecause = text ? REFUSAL : undefined;
    await session.useSettings({ ...session.settings.value, model, modelPath, modelName, limits });
  };
  const tryAsking = () => void ask().catch(() => {});
  membership.subscribe(tryAsking);
  addEventListener("online", tryAsking);
  setInterval(tryAsking, ASKING_MILLISECONDS);
}

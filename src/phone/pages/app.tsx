import { showDashboard } from "../../dashboard/pages/dashboard.js";
import { Session } from "../../dashboard/session.js";
import { mount } from "../../ui/shell.js";
import { openDatabase } from "../database.js";
import { Phone } from "../device.js";
import { Drives } from "../drives.js";
import { followOrders } from "../orders.js";
import { PhoneUplink } from "../uplink.js";
import { extrasFor } from "./extras.js";

async function start(): Promise<void> {
  if (!isSecureContext) throw new Error("a phone gives its sensors only to a page on HTTPS");
  const database = await openDatabase();
  const phone = new Phone(database);
  const uplink = new PhoneUplink(database, phone.store.recordings);
  await uplink.recallMembership();
  void uplink.run();
  const session = new Session(await phone.keptSettings(), phone);
  await followOrders(uplink, phone, session);
  showDashboard(session, extrasFor(new Drives(session, phone.store, uplink), session, phone));
  // Under a certificate that is not trusted it is refused, and the app then needs its server.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

start().catch(({ message }: Error) =>
  mount(
    "modewatch",
    <main class="page">
      <p class="card fault">The app cannot start: {message}</p>
    </main>,
  ),
);

import { openDatabase } from "../../src/phone/database.js";
import { Phone } from "../../src/phone/device.js";
import { scenariosFor } from "./scenarios.js";

window.run = async (name) => {
  const phone = new Phone(await openDatabase());
  let parts = 0;
  const record = (id, text) => phone.store.recordings.append(id, parts++, text).then(() => id);
  return scenariosFor({ logbook: await phone.logbook(), record })[name]();
};

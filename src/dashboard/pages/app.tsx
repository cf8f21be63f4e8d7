import { SocketClient } from "../socket-client.js";
import { showDashboard } from "./dashboard.js";
import { BendSensorButton, senseBends } from "./drive/bend-sensor.js";

const client = new SocketClient();
senseBends(client);
showDashboard(client, { Switches: BendSensorButton });

import { SocketClient } from "../socket-client.js";
import { showDashboard } from "./dashboard.js";

showDashboard(new SocketClient());

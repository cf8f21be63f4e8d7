import { homedir } from "node:os";
import { join } from "node:path";

/** Where modewatch keeps what belongs to this user: recordings, the logbook, settings and the dashboard's keys. */
export const USER_FOLDER = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "modewatch");

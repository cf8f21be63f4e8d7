import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { StoredLogbook } from "../../logbook/stored-logbook.js";
import { explainPath } from "../files/file-error.js";
import { settingsWith } from "../files/preferences.js";
import { USER_FOLDER } from "../files/user-folder.js";
import { RecordingFiles } from "./recording-files.js";
import { SqliteStore } from "./sqlite.js";

export function openLogbook(folder = USER_FOLDER): StoredLogbook {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw explainPath(folder, error);
  }
  return new StoredLogbook(new SqliteStore(join(folder, "logbook.db"), new RecordingFiles(folder)), settingsWith);
}

import type { Device } from "../../dashboard/session.js";
import type { StoredLogbook } from "../../logbook/stored-logbook.js";
import { addModel, changeModel, loadModel } from "../files/model-file.js";
import { keepPreferences } from "../files/preferences.js";

/** `namedModel` is the file that the user has told this run to work on. */
export function laptop(namedModel: string | undefined, learn: Device["learn"]): Device {
  let logbook: StoredLogbook | undefined;
  return {
    changeModel: (path, change) => changeModel(path, async () => change(await loadModel(path))),
    async adoptModel(model, before, remark) {
      if (before === undefined || before !== namedModel) {
        const modelPath = await addModel(model);
        await keepPreferences({ modelPath });
        return modelPath;
      }
      await changeModel(before, async () => {
        remark(`The model that was in ${before} is now in ${await addModel(await loadModel(before))}`);
        return model;
      });
      return before;
    },
    async adoptRoads(bytes) {
      const roadsPath = await (await import("../files/roads-file.js")).addRoads(bytes);
      await keepPreferences({ roadsPath });
      return roadsPath;
    },
    keep: keepPreferences,
    learn,
    async logbook() {
      const { openLogbook } = await import("../logbook/open-logbook.js");
      logbook ??= openLogbook();
      return logbook;
    },
  };
}

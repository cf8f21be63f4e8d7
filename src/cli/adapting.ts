// What `monitor --adapt` does. It is loaded on use.

import { InputError } from "../drive/input-error.js";
import { Adaptation, updateModel } from "../learn/update.js";
import type { Model } from "../model/model.js";
import type { MonitorSettings } from "../monitor/events.js";
import { changeModel, loadModel } from "../node/files/model-file.js";
import { openLog } from "../node/files/open-log.js";
import { remark } from "./output.js";

export function startAdapting({ model, modelPath: path }: MonitorSettings) {
  if (path === undefined) throw new InputError("--adapt needs --model, the file to update");
  const adaptation = new Adaptation(model);
  return {
    add: adaptation.startLog(),
    /** If the file has been learned anew meanwhile, the drive is taught to that model, from its recording. */
    async save(recording: string | undefined): Promise<void> {
      await changeModel(path, async () => {
        const stored = await loadModel(path);
        if (learnedPartOf(stored) === learnedPartOf(model)) return adaptation.finish(stored);
        if (recording) return updateModel(stored, [openLog(recording)]);
        throw new Error(
          `${path}: it has been changed meanwhile, and the drive was not recorded, so it is left as it is`,
        );
      });
      remark(`Updated ${path}`);
    },
  };
}

/** All but what a user edits. */
function learnedPartOf(model: Model): string {
  return JSON.stringify(model, (key, value) => (["name", "verdict", "advice"].includes(key) ? undefined : value));
}

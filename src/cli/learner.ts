// The heavy parts of learning, as one piece that commands load on use.
export { learn } from "../learn/learn.js";
export { Adaptation, updateModel } from "../learn/update.js";
export { loadModel, saveModel } from "../model/model-file.js";

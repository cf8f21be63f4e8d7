export {
  type Alert,
  type AlertKind,
  type Assessment,
  isAlert,
  isAssessment,
  type Level,
} from "./classify/assessment.js";
export { classify, finishedAlerts, samplesOf } from "./classify/pipeline.js";
export { prepare, type Settings, type Setup } from "./classify/setup.js";
export { restoreTrip, startTrip, type TripState } from "./classify/state.js";
export { finish, step } from "./classify/step.js";
export type { Car } from "./drive/car.js";
export type { Channel, Sample } from "./drive/channels.js";
export { InputError } from "./drive/input-error.js";
export { LIMIT_PRESETS, type Limits, type Verdict } from "./drive/limits.js";
export type { Log } from "./drive/log.js";
export type { Motion } from "./drive/motion.js";
export { parseDbc } from "./ingest/formats/can/dbc.js";
export { LogParser, type ParseOptions } from "./ingest/log-parser.js";
export { learn } from "./learn/learn.js";
export type { LearnOptions } from "./learn/task.js";
export { type UpdateOptions, updateModel } from "./learn/update.js";
export { BUILT_IN_MODEL } from "./model/built-in.js";
export type { Feature } from "./model/features.js";
export type { Mode, Model } from "./model/model.js";
export { parseModel } from "./model/schema.js";
export { loadModel, saveModel } from "./node/files/model-file.js";
export { findLogs, loadDbc, openLog } from "./node/files/open-log.js";
export { loadRoads } from "./node/files/roads-file.js";
export { clusterInThreads, sweepKInThreads } from "./node/threads/clustering.js";
export { type ReportOptions, reportOn } from "./report/report.js";
export { type Simulation, type SimulationOptions, simulate } from "./simulate/simulate.js";
export type { TripSummary } from "./trip/summary.js";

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
export { finish, startTrip, step, type TripState } from "./classify/step.js";
export type { Car } from "./drive/car.js";
export { InputError } from "./drive/input-error.js";
export { LIMIT_PRESETS, type Limits, type Verdict } from "./drive/limits.js";
export type { Motion } from "./drive/motion.js";
export type { Channel, Sample } from "./drive/sample.js";
export type { Trip } from "./drive/trip.js";
export { parseDbc } from "./ingest/formats/can/dbc.js";
export { LogParser, type ParseOptions } from "./ingest/log-parser.js";
export { findLogs, loadDbc, openLog } from "./ingest/open-log.js";
export { type LearnOptions, learn } from "./learn/learn.js";
export { type UpdateOptions, updateModel } from "./learn/update.js";
export { BUILT_IN_MODEL } from "./model/built-in.js";
export type { Feature } from "./model/features.js";
export type { Mode, Model } from "./model/model.js";
export { loadModel, saveModel } from "./model/model-file.js";
export { parseModel } from "./model/schema.js";
export { type ReportOptions, reportOn, type TripReport } from "./report/report.js";
export { type Simulation, type SimulationOptions, simulate } from "./simulate/simulate.js";

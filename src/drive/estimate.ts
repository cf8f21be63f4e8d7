import { readLongitudinal, startAccelerometer } from "./accelerometer.js";
import type { BendSensors } from "./bends.js";
import { startBends, watchBends } from "./bends.js";
import type { Car } from "./car.js";
import type { Sample, SensorChannel, Signals } from "./channels.js";
import { blankSample, CHANNELS } from "./channels.js";
import type { Clock } from "./clock.js";
import { claimedTime, LONGEST_WATCHED_STEP, startClock, tick } from "./clock.js";
import type { Freeze } from "./freeze.js";
import { isFrozen, isStill, startFreeze } from "./freeze.js";
import type { Motion, PlainChannel } from "./motion.js";
import { PLAIN_CHANNELS } from "./motion.js";
import type { Pedal } from "./pedal.js";
import { readPedal, startPedal } from "./pedal.js";
import type { Sensor } from "./sensor.js";
import { readInRange, refreshOf, silence, startSensor, stillnessLimit } from "./sensor.js";
import type { Speedometer } from "./speedometer.js";
import { estimateSpeed, readSpeed, startSpeedometer, trustedSlope } from "./speedometer.js";
import { startSteering } from "./steering.js";
import type { Track } from "./track.js";
import { readTrack, startTrack } from "./track.js";

export interface MotionState extends BendSensors {
  clock: Clock;
  speedometer: Speedometer;
  track: Track;
  freeze: Freeze;
  pedal: Pedal;
  /** Each is made at its first reading, so that a new channel changes no stored state. */
  plain?: Partial<Record<PlainChannel, Sensor>>;
  signals: Record<string, Sensor> | undefined;
}

/** In percent of its travel. */
const RESTING_PEDAL = 3;
const NO_READINGS = blankSample();

export function startMotion(): MotionState {
  return {
    clock: startClock(),
    speedometer: startSpeedometer(),
    track: startTrack(),
    freeze: startFreeze(),
    pedal: startPedal(),
    steering: startSteering(),
    accelerometer: startAccelerometer(),
    bends: startBends(),
    plain: undefined,
    signals: undefined,
  };
}

export function estimateMotion(state: MotionState, logged: Sample, car: Car): Motion {
  const { clock, speedometer, accelerometer } = state;
  const before = clock.now;
  const order = tick(clock, logged.time);
  const afterGap = order === "gap" || order === "restart";
  if (afterGap) forEachSensor(state, silence);
  const time = order === "ahead" ? claimedTime(clock, logged.time) : clock.now;
  const motion: Motion = {
    time,
    elapsed: afterGap ? 0 : clock.now - before,
    afterGap,
    order,
    refresh: 0,
    isSparse: false,
    setAside: undefined,
    speed: undefined,
    throttle: undefined,
    steering: undefined,
    steeringRate: 0,
    lateral: undefined,
    rise: 0,
    bendSource: undefined,
    measuredLateral: undefined,
    longitudinal: undefined,
    yaw: undefined,
  };
  if (order === "ahead") return motion;

  const sample = order === "past" ? NO_READINGS : logged;
  if (sample.latitude !== undefined) readTrack(state.track, time, sample);
  readSpeed(speedometer, time, sample.speed, state.track);
  if (sample.longitudinal !== undefined)
    readLongitudinal(accelerometer, time, sample.longitudinal, trustedSlope(speedometer, time));
  estimateSpeed(speedometer, motion, accelerometer);
  motion.isSparse = speedometer.pace > LONGEST_WATCHED_STEP;
  motion.refresh = motion.isSparse ? speedometer.pace : refreshOf(speedometer.sensor);
  motion.throttle = readPedal(state.pedal, time, sample.throttle, car);
  readPlainChannels(state, motion, sample);
  if (sample.signals || state.signals) readSignals(state, motion, sample.signals);
  if (motion.speed === undefined) return motion;

  watchBends(state, motion, motion.speed, sample, car);
  if (hasFrozen(state, motion)) {
    motion.speed = motion.lateral = motion.longitudinal = motion.bendSource = undefined;
    motion.setAside = "all";
  }
  return motion;
}

function readPlainChannels(state: MotionState, motion: Motion, sample: Sample): void {
  for (let at = 0; at < PLAIN_CHANNELS.length; at++) {
    const channel = PLAIN_CHANNELS[at];
    const reading = sample[channel];
    if (reading !== undefined && !state.plain?.[channel]) state.plain = { ...state.plain, [channel]: startSensor() };
    const sensor = state.plain?.[channel];
    if (sensor) motion[channel] = readInRange(sensor, motion.time, reading, CHANNELS[channel].range);
  }
}

const ANY_READING = [-1e12, 1e12] as const;

function readSignals(state: MotionState, motion: Motion, readings: Signals = {}): void {
  for (const name in readings)
    if (!state.signals || !Object.hasOwn(state.signals, name))
      state.signals = { ...state.signals, [name]: startSensor() };
  motion.signals = {};
  for (const name in state.signals)
    motion.signals[name] = readInRange(state.signals[name], motion.time, readings[name], ANY_READING);
}

function hasFrozen(state: MotionState, { time, throttle = 0 }: Motion): boolean {
  const { freeze, speedometer, track } = state;
  const { sensor: speed } = speedometer;
  if (!isStill(speed, time)) return isFrozen(freeze, speed.value, 0, Infinity);
  // Positions that move on show that the logger lives, and a pedal at rest has every reason to be still.
  let changedAt = track.fixAt;
  let limit = Infinity;
  forEachSensor(state, (sensor, channel) => {
    if (!sensor.live) return;
    changedAt = Math.max(changedAt, sensor.changedAt);
    if (channel !== "throttle" || throttle > RESTING_PEDAL) limit = Math.min(limit, stillnessLimit(sensor));
  });
  return isFrozen(freeze, speed.value, time - changedAt, limit);
}

function forEachSensor(state: MotionState, visit: (sensor: Sensor, channel: string) => void): void {
  const { speedometer, pedal, steering, accelerometer, bends, plain, signals } = state;
  visit(speedometer.sensor, "speed");
  visit(pedal.sensor, "throttle");
  visit(steering.sensor, "steering");
  visit(accelerometer.lateral.sensor, "lateral");
  visit(accelerometer.longitudinal.sensor, "longitudinal");
  visit(bends.yaw, "yaw");
  visit(bends.compass.sensor, "heading");
  for (const channel in plain) visit(plain[channel as PlainChannel] as Sensor, channel);
  for (const name in signals) visit(signals[name], name);
}

export type DroppedReadings = Partial<Record<SensorChannel, number>>;

/** How many impossible readings were dropped, for each channel that had any. */
export function droppedReadings(state: MotionState): DroppedReadings {
  const counts: Record<string, number> = {};
  forEachSensor(state, ({ dropped }, channel) => {
    if (dropped > 0) counts[channel] = dropped;
  });
  return counts;
}

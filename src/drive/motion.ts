import { type Accelerometer, readAccelerometer, startAccelerometer } from "./accelerometer.js";
import { type Car, lateralFromSteering, lateralFromYaw } from "./car.js";
import type { Channel, ChannelWith, Sample, SensorChannel } from "./channels.js";
import { CHANNEL_NAMES, CHANNELS } from "./channels.js";
import { type Clock, startClock, tick } from "./clock.js";
import { type Compass, readCompass, startCompass } from "./compass.js";
import { type Pedal, readPedal, startPedal } from "./pedal.js";
import { isAbsent, readInRange, readWithoutSpikes, type Sensor, silence, startSensor } from "./sensor.js";
import { currentSlope, readSpeed, type Speedometer, startSpeedometer } from "./speedometer.js";
import { readSteering, type Steering, startSteering } from "./steering.js";

/** The channels by which bends can be watched, best first. */
export type BendSource = "steering" | "yaw" | "lateral" | "heading";

/** These have cleaning of their own. Any other channel is plain: it is held to its range, and goes into Motion. */
const FILTERED = ["time", "speed", "throttle", "steering", "lateral", "longitudinal", "yaw", "heading"] as const;
type PlainChannel = Exclude<Channel, (typeof FILTERED)[number] | ChannelWith<"isPosition">>;
const PLAIN_CHANNELS = CHANNEL_NAMES.filter(
  (channel) => !FILTERED.some((own) => own === channel) && !CHANNELS[channel].isPosition,
) as PlainChannel[];

/** What the car is doing, from this sample and those before it. Whatever is not known is `undefined`. */
export interface Motion extends Partial<Record<PlainChannel, number>> {
  /** Seconds since the log's first row. */
  time: number;
  /** Seconds since the previous row; 0 after a gap. */
  elapsed: number;
  afterGap: boolean;
  /** In km/h. Without it there is no data, and nothing is judged. */
  speed: number | undefined;
  /** Percent of the pedal's travel. */
  throttle: number | undefined;
  /** Degrees from straight ahead, in the sensor's own sign. */
  steering: number | undefined;
  /** Degrees a second; 0 where it is not known. */
  steeringRate: number;
  /** In m/s², positive to the left. */
  lateral: number | undefined;
  bendSource: BendSource | undefined;
  /** Lateral acceleration by yaw rate or accelerometer, trusted or not, against which a car's steering is fitted. */
  measuredLateral: number | undefined;
  /** In m/s², positive forwards. */
  longitudinal: number | undefined;
  yaw: number | undefined;
}

export interface MotionState {
  clock: Clock;
  speedometer: Speedometer;
  pedal: Pedal;
  steering: Steering;
  accelerometer: Accelerometer;
  compass: Compass;
  yaw: Sensor;
  /** Each is made at its first reading, so that a new channel changes no stored state. */
  plain?: Partial<Record<PlainChannel, Sensor>>;
}

/** A yaw reading is doubted if it adds this many m/s² at a stroke. */
const SURPRISING_LATERAL = 4;
const NO_READINGS: Sample = { time: 0 };

export function startMotion(): MotionState {
  return {
    clock: startClock(),
    speedometer: startSpeedometer(),
    pedal: startPedal(),
    steering: startSteering(),
    accelerometer: startAccelerometer(),
    compass: startCompass(),
    yaw: startSensor(),
    plain: undefined,
  };
}

export function estimateMotion(state: MotionState, logged: Sample, car: Car): Motion {
  const before = state.clock.now;
  const order = tick(state.clock, logged.time);
  const afterGap = order === "gap";
  if (afterGap) Object.values(sensorsOf(state)).forEach(silence);
  const sample = order === "past" ? NO_READINGS : logged;
  const time = state.clock.now;
  const elapsed = afterGap ? 0 : time - before;

  const speed = readSpeed(state.speedometer, time, sample.speed);
  const motion: Motion = {
    time,
    elapsed,
    afterGap,
    speed,
    throttle: readPedal(state.pedal, time, elapsed, sample.throttle, car),
    steering: readSteering(state.steering, time, elapsed, sample.steering, speed ?? 0),
    steeringRate: 0,
    lateral: undefined,
    bendSource: undefined,
    measuredLateral: undefined,
    longitudinal: currentSlope(state.speedometer, time),
    yaw: readYaw(state.yaw, time, sample.yaw, speed ?? 0),
  };
  readPlainChannels(state, motion, sample);
  if (speed !== undefined) watchBends(state, motion, speed, sample, car);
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

function readYaw(sensor: Sensor, time: number, reading: number | undefined, speed: number): number | undefined {
  if (isAbsent(sensor, reading)) return undefined;
  const yaw = readWithoutSpikes(
    sensor,
    time,
    reading,
    CHANNELS.yaw.range,
    SURPRISING_LATERAL / lateralFromYaw(speed, 1),
  );
  // Apps log a channel that the car lacks as 0 throughout.
  return yaw === 0 && sensor.resolution === 0 ? undefined : yaw;
}

function watchBends(state: MotionState, motion: Motion, speed: number, sample: Sample, car: Car): void {
  const { time, elapsed, steering, yaw, longitudinal } = motion;
  // A driver who speeds up out of a corner unwinds the wheel, so an old angle must not meet a new speed.
  const steeredSpeed = Math.min(speed, state.steering.speed);
  const bySteering = steering === undefined ? undefined : lateralFromSteering(car, steeredSpeed, steering);
  const byYaw = yaw === undefined ? undefined : lateralFromYaw(speed, yaw);
  const { compass, accelerometer } = state;
  const byHeading = isAbsent(compass.sensor, sample.heading)
    ? undefined
    : readCompass(compass, time, sample.heading, speed);
  const witness = bySteering ?? byYaw ?? byHeading;
  const logged = isAbsent(accelerometer.lateralSensor, sample.lateral)
    ? undefined
    : readAccelerometer(accelerometer, time, elapsed, sample, longitudinal, witness);
  const { sign } = accelerometer;
  const byAccelerometer = logged === undefined || sign === 0 ? undefined : sign * logged;

  motion.measuredLateral = byYaw ?? logged;
  motion.lateral = bySteering ?? byYaw ?? byAccelerometer ?? byHeading;
  if (bySteering !== undefined) {
    motion.bendSource = "steering";
    motion.steeringRate = state.steering.rate;
  } else if (byYaw !== undefined) motion.bendSource = "yaw";
  else if (byAccelerometer !== undefined) motion.bendSource = "lateral";
  else if (byHeading !== undefined) motion.bendSource = "heading";
}

function sensorsOf(state: MotionState): Partial<Record<SensorChannel, Sensor>> {
  return {
    speed: state.speedometer.sensor,
    throttle: state.pedal.sensor,
    steering: state.steering.sensor,
    lateral: state.accelerometer.lateralSensor,
    longitudinal: state.accelerometer.longitudinalSensor,
    yaw: state.yaw,
    heading: state.compass.sensor,
    ...state.plain,
  };
}

export type DroppedReadings = Partial<Record<SensorChannel, number>>;

/** How many impossible readings were dropped, for each channel that had any. */
export function droppedReadings(state: MotionState): DroppedReadings {
  const counts = Object.entries(sensorsOf(state)).map(([channel, sensor]) => [channel, sensor.dropped] as const);
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

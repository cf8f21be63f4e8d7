import { lateralDemand, TYPICAL_CAR } from "./car.js";
import { type Centre, observeCentre, startCentre } from "./centre.js";
import { CHANNELS } from "./channels.js";
import { currentValue, hasShownLife, readWithoutSpikes, type Sensor, startSensor } from "./sensor.js";
import { lagShare } from "./units.js";

// Angles are degrees of steering wheel.
const LARGEST_OFFSET = 15;
/** Above this many km/h the wheel is mostly straight. */
const CENTRING_SPEED = 30;
/** One reading is doubted if it moves further than hands can, or asks for this many m/s² more at a stroke. */
const HAND_RATE = 600;
const HAND_JITTER = 10;
const HAND_REACH = 150;
const SURPRISING_DEMAND = 4;
/** The rate is smoothed over this many seconds. A source that refreshes more slowly than `RATE_REFRESH` has none. */
const RATE_SMOOTHING = 0.15;
const RATE_REFRESH = 0.3;
/** No wheel is held to the same digit for this many seconds of driving, while speed changes by this many km/h. */
const FROZEN_SECONDS = 60;
const FROZEN_SPEED_CHANGE = 15;
const FULL_TURN = 360;

export interface Steering {
  sensor: Sensor;
  centre: Centre;
  /** The angle, lagged; its distance from the angle gives a smooth rate. */
  lagged: number;
  /** Degrees a second, or 0 where the source is too slow to tell. */
  rate: number;
  /** The km/h when the angle was last read. */
  speed: number;
  /** Whether the sensor counts from 0 to 360, with straight ahead at both ends. */
  wraps: boolean;
  heldSeconds: number;
  heldFromSpeed: number;
  frozen: boolean;
}

export function startSteering(): Steering {
  const centre = startCentre(LARGEST_OFFSET);
  return {
    sensor: startSensor(),
    centre,
    lagged: 0,
    rate: 0,
    speed: 0,
    wraps: false,
    heldSeconds: 0,
    heldFromSpeed: 0,
    frozen: false,
  };
}

/** The wheel's angle from straight ahead, in the sensor's own sign. */
export function readSteering(
  steering: Steering,
  time: number,
  reading: number | undefined,
  speed: number,
): number | undefined {
  const { sensor, centre } = steering;
  if (reading !== undefined) takeReading(steering, time, unwrap(steering, reading), speed);
  const angle = currentValue(sensor, time);
  if (time - sensor.heardAt > RATE_REFRESH) steering.rate = 0;
  return angle === undefined || steering.frozen || !hasShownLife(sensor) ? undefined : angle - centre.offset;
}

function takeReading(steering: Steering, time: number, angle: number, speed: number): void {
  const { sensor } = steering;
  const { heardAt, changedAt } = sensor;
  const byHand = Math.min(HAND_JITTER + HAND_RATE * (time - changedAt), HAND_REACH);
  const byGrip = SURPRISING_DEMAND / lateralDemand(TYPICAL_CAR, speed, 1);
  readWithoutSpikes(sensor, time, angle, CHANNELS.steering.range, Math.min(byHand, byGrip));
  if (sensor.heardAt === heardAt) return;

  const { elapsed } = sensor;
  // A step after a long stillness may be a logger catching up.
  const isQuick =
    elapsed > 0 && Math.max(sensor.refresh, elapsed) <= RATE_REFRESH && heardAt - changedAt <= 2 * RATE_REFRESH;
  steering.lagged = isQuick ? steering.lagged + (angle - steering.lagged) * lagShare(elapsed, RATE_SMOOTHING) : angle;
  steering.rate = (angle - steering.lagged) / RATE_SMOOTHING;
  steering.speed = speed;
  watchForFreeze(steering, time, elapsed, speed);
  if (speed >= CENTRING_SPEED && !steering.frozen) observeCentre(steering.centre, angle, elapsed);
}

/** No hand turns a wheel from straight ahead to nearly a full turn between two readings. */
function unwrap(steering: Steering, reading: number): number {
  if (reading < 0 || reading > FULL_TURN) steering.wraps = false;
  else if (reading - Math.abs(steering.sensor.value) > FULL_TURN - HAND_REACH / 3) steering.wraps = true;
  return steering.wraps && reading > FULL_TURN / 2 ? reading - FULL_TURN : reading;
}

function watchForFreeze(steering: Steering, time: number, elapsed: number, speed: number): void {
  if (steering.sensor.changedAt === time) {
    steering.heldSeconds = 0;
    steering.heldFromSpeed = speed;
    steering.frozen = false;
  } else if (speed >= CENTRING_SPEED) {
    steering.heldSeconds += elapsed;
    steering.frozen ||=
      steering.heldSeconds > FROZEN_SECONDS && Math.abs(speed - steering.heldFromSpeed) > FROZEN_SPEED_CHANGE;
  }
}

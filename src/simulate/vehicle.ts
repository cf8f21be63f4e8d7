import { clamp, lagShare, RADIANS_PER_DEGREE } from "../drive/units.js";

// SI units throughout. This car is not the monitor's typical one, and unlike its formula it has tyres and inertia.
const MASS = 1450;
const YAW_INERTIA = 2400;
const TO_FRONT_AXLE = 1.15;
const TO_REAR_AXLE = 1.5;
const WHEELBASE = TO_FRONT_AXLE + TO_REAR_AXLE;
const STEERING_RATIO = 15;
/** Newtons for each radian of slip. */
const FRONT_STIFFNESS = 105_000;
const REAR_STIFFNESS = 125_000;
const GRIP = 8.8;
const POWER = 115_000;
const MOST_TRACTION = 5.4;
const ENGINE_LAG = 0.25;
const BRAKE_LAG = 0.12;
/** Below this speed tyres hardly slip, and the slip equations turn stiff. */
const ROLLING_SPEED = 5;

export interface Controls {
  /** Both from 0 to 1. */
  pedal: number;
  brake: number;
  /** Degrees of steering wheel. */
  steering: number;
}

export interface Vehicle {
  distance: number;
  speed: number;
  sideSpeed: number;
  yawRate: number;
  /** Radians, anticlockwise. */
  course: number;
  push: number;
  braking: number;
  lateral: number;
  longitudinal: number;
}

export function startVehicle(speed: number): Vehicle {
  return { distance: 0, speed, sideSpeed: 0, yawRate: 0, course: 0, push: 0, braking: 0, lateral: 0, longitudinal: 0 };
}

/** What rolling, the air and the engine take away, in m/s². */
export function resistance(speed: number): number {
  return 0.15 + 0.00028 * speed ** 2 + 0.02 * Math.min(speed, 12);
}

export function fullPush(speed: number): number {
  return Math.min(MOST_TRACTION, POWER / MASS / Math.max(speed, 1));
}

export function brakeFor(deceleration: number): number {
  return clamp(deceleration / GRIP, 0, 1);
}

/** The wheel angle that holds a curvature while the tyres are far from sliding, as a driver comes to know it. */
export function steeringFor(curvature: number, speed: number): number {
  const understeer = (MASS / WHEELBASE) * (TO_REAR_AXLE / FRONT_STIFFNESS - TO_FRONT_AXLE / REAR_STIFFNESS);
  return (Math.atan(curvature * (WHEELBASE + understeer * speed ** 2)) * STEERING_RATIO) / RADIANS_PER_DEGREE;
}

export function drive(car: Vehicle, controls: Controls, seconds: number): void {
  car.push += (controls.pedal * fullPush(car.speed) - car.push) * lagShare(seconds, ENGINE_LAG);
  car.braking += (controls.brake * GRIP - car.braking) * lagShare(seconds, BRAKE_LAG);
  const speed = Math.max(0, car.speed + (car.push - car.braking - resistance(car.speed)) * seconds);
  car.longitudinal = (speed - car.speed) / seconds;
  car.speed = speed;
  car.distance += speed * seconds;

  const roadWheelAngle = (controls.steering * RADIANS_PER_DEGREE) / STEERING_RATIO;
  if (speed < ROLLING_SPEED) roll(car, roadWheelAngle);
  else corner(car, roadWheelAngle, seconds);
  car.course += car.yawRate * seconds;
}

function roll(car: Vehicle, roadWheelAngle: number): void {
  car.yawRate = (car.speed * Math.tan(roadWheelAngle)) / WHEELBASE;
  car.sideSpeed = car.yawRate * TO_REAR_AXLE;
  car.lateral = car.speed * car.yawRate;
}

function corner(car: Vehicle, roadWheelAngle: number, seconds: number): void {
  const gripLeft = Math.sqrt(Math.max(GRIP ** 2 - car.longitudinal ** 2, 1));
  const frontSlip = roadWheelAngle - Math.atan((car.sideSpeed + TO_FRONT_AXLE * car.yawRate) / car.speed);
  const rearSlip = -Math.atan((car.sideSpeed - TO_REAR_AXLE * car.yawRate) / car.speed);
  const front = tyreForce(FRONT_STIFFNESS * frontSlip, (gripLeft * MASS * TO_REAR_AXLE) / WHEELBASE);
  // Road cars are built so that the front slides first.
  const rear = tyreForce(REAR_STIFFNESS * rearSlip, (1.15 * gripLeft * MASS * TO_FRONT_AXLE) / WHEELBASE);
  car.lateral = (front + rear) / MASS;
  car.sideSpeed += (car.lateral - car.speed * car.yawRate) * seconds;
  car.yawRate += ((TO_FRONT_AXLE * front - TO_REAR_AXLE * rear) / YAW_INERTIA) * seconds;
}

function tyreForce(wanted: number, most: number): number {
  return most * Math.tanh(wanted / most);
}

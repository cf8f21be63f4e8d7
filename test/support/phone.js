// A phone in a car: what its sensors read of a drive, in a mount at any angle.

// The benchmarks use it too, so it imports no source.
import { seeded } from "../../bench/seeded.js";

export const plus = (a, b, factor = 1) => a.map((part, at) => part + factor * b[at]);
const scaled = (a, factor) => a.map((part) => factor * part);
const direction = (a) => scaled(a, 1 / Math.hypot(...a));
const cross = (a, b) => [0, 1, 2].map((at) => a[(at + 1) % 3] * b[(at + 2) % 3] - a[(at + 2) % 3] * b[(at + 1) % 3]);

function noiseOf(seed) {
  const { normal } = seeded(1 + ((7919 * seed) % 1_000_003));
  return (spread) => spread * normal();
}

const DEGREES = 180 / Math.PI;

/** The car's forward, left and up, in the axes of a phone that lies at random. */
export function mountAt(seed) {
  const noise = noiseOf(seed);
  const up = direction([noise(1), noise(1), noise(1)]);
  const forward = direction(cross(up, [noise(1), noise(1), noise(1)]));
  return [forward, cross(up, forward), up];
}

/**
 * Gives a moment for each reading of the sensors, and once a second a `fix` in it, which is `lateness` seconds old.
 * `speed` and `lateral` are functions of time, in km/h and m/s². `hand(time)` may add a `force` and a `rotation` in the
 * car's axes, and `mount(time)` may move the phone.
 */
export function sensed(
  seconds,
  { speed, lateral = () => 0, hand, mount, rate = 50, lateness = 0.6, seed = 1, shaking = 1 },
) {
  const noise = noiseOf(seed + 1000);
  const fixed = mountAt(seed);
  const shaken = (vector, spread) => vector.map((part) => part + noise(shaking * spread));
  const track = [];
  let [heading, east, north] = [0, 0, 0];
  return Array.from({ length: Math.floor(seconds * rate) }, (_, row) => {
    const time = row / rate;
    const axes = mount?.(time) ?? fixed;
    const inPhone = (vector) => axes.reduce((sum, axis, at) => plus(sum, axis, vector[at]), [0, 0, 0]);
    const velocity = speed(time) / 3.6;
    const yaw = velocity > 1 ? (DEGREES * lateral(time)) / velocity : 0;
    const { force = [0, 0, 0], rotation = [0, 0, 0] } = hand?.(time) ?? {};
    const push = [(speed(time + 0.05) - speed(time - 0.05)) / 0.36, velocity > 1 ? lateral(time) : 0, 9.81];
    heading = (heading - yaw / rate + 360) % 360;
    east += (velocity * Math.sin(heading / DEGREES)) / rate;
    north += (velocity * Math.cos(heading / DEGREES)) / rate;
    track.push({ speed: speed(time), heading, latitude: 48 + north / 111_195, longitude: 11 + east / 74_404 });
    const past = track[Math.max(0, row - Math.round(lateness * rate))];
    return {
      time,
      force: shaken(inPhone(plus(push, force)), 0.4),
      gravity: scaled(axes[2], 9.81),
      rotation: shaken(inPhone(plus([0, 0, yaw], rotation)), 1),
      fix:
        row % rate === 0
          ? { ...past, speed: Math.max(0, past.speed + (past.speed && noise(0.4 * shaking))) }
          : undefined,
    };
  });
}

/** As a browser's `devicemotion` event gives them. An iPhone's forces are the other way round. */
function motionEventOf({ force, gravity, rotation: [alpha, beta, gamma] }, sign = 1) {
  const named = ([x, y, z]) => ({ x: sign * x, y: sign * y, z: sign * z });
  return {
    accelerationIncludingGravity: named(force),
    acceleration: named(plus(force, gravity, -1)),
    rotationRate: { alpha, beta, gamma },
  };
}

/** Stands in for the GPS, the voice and the wake lock. With `isStrict`, a page gets no more than an iPhone would grant it. */
export function emulatePhone(isStrict) {
  const phone = { spoken: [], watchers: new Map(), hasMotion: !isStrict, isAwake: false };
  window.phone = phone;
  const isInTap = () => window.event?.type === "click";
  navigator.geolocation.watchPosition = (hear) => phone.watchers.set(phone.watchers.size, hear).size - 1;
  navigator.geolocation.clearWatch = (id) => phone.watchers.set(id, undefined);
  speechSynthesis.speak = ({ text }) => text && phone.spoken.push(text);
  navigator.wakeLock.request = async () => {
    if (isStrict && !navigator.userActivation.isActive) throw new Error("not in a tap");
    phone.isAwake = true;
  };
  if (!isStrict) return;
  navigator.audioSession = { type: "auto" };
  DeviceMotionEvent.requestPermission = async () => {
    phone.hasMotion = isInTap();
    return phone.hasMotion ? "granted" : "denied";
  };
}

/** Plays moments into a page, by the wall clock. */
export function play(page, moments, sign = 1) {
  const events = moments.map((moment) => ({ time: moment.time, fix: moment.fix, motion: motionEventOf(moment, sign) }));
  return page.evaluate(async (all) => {
    const start = performance.now() - 1000 * all[0].time;
    for (const { time, fix, motion } of all) {
      await new Promise((wake) => setTimeout(wake, start + 1000 * time - performance.now()));
      if (phone.hasMotion) dispatchEvent(new DeviceMotionEvent("devicemotion", motion));
      const coords = fix && { ...fix, speed: fix.speed / 3.6, accuracy: 4 };
      for (const hear of fix ? phone.watchers.values() : []) hear?.({ timestamp: Date.now(), coords });
    }
  }, events);
}

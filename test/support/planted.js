// A drive in which six known ways of driving take turns, all within the limits.
import { seededRandom } from "../../src/cluster/random.js";
import { lateralDemand, TYPICAL_CAR } from "../../src/drive/car.js";

export const WAYS = [
  { name: "30 km/h", speed: 30, throttle: 12, lateral: 0 },
  { name: "50 km/h", speed: 50, throttle: 16, lateral: 0 },
  { name: "a light pedal at 80", speed: 80, throttle: 18, lateral: 0 },
  { name: "a heavy pedal at 80", speed: 80, throttle: 55, lateral: 0 },
  { name: "a long bend", speed: 65, throttle: 22, lateral: 2.2 },
  { name: "the motorway", speed: 120, throttle: 35, lateral: 0 },
];

/** Each sample has its `way`, which is -1 while the speed changes from one to the next. */
export function plantedDrive({ seed, seconds = 45, rate = 10, noise = 1, rounds = 6 }) {
  const random = seededRandom(seed);
  const jitter = (size) => noise * size * (random() + random() + random() - 1.5);
  const samples = [];
  const car = { speed: 0, throttle: 0, lateral: 0 };
  const log = (way) => {
    const time = samples.length / rate;
    const speed = car.speed + noise * Math.sin(time / 5) * Math.min(1, car.speed / 30);
    const steering = car.lateral / lateralDemand(TYPICAL_CAR, Math.max(speed, 20), 1) + jitter(0.3);
    samples.push({
      time,
      speed: Math.abs(speed + jitter(0.05)),
      throttle: Math.abs(car.throttle + jitter(2)),
      steering,
      way,
    });
  };
  const ease = (key, target, mostASecond) => {
    car[key] += Math.max(-mostASecond / rate, Math.min(mostASecond / rate, target - car[key]));
  };
  while (samples.length < 10 * rate) log(-1);
  for (let round = 0; round < rounds; round++) {
    const order = [...WAYS.keys()].map((way) => [random(), way]).sort(([a], [b]) => a - b);
    for (const [, way] of order) {
      const { speed, throttle, lateral } = WAYS[way];
      while (Math.abs(speed - car.speed) > 0.01) {
        ease("throttle", speed > car.speed ? 45 : 0, 60);
        ease("lateral", 0, 1.5);
        ease("speed", speed, 4);
        log(-1);
      }
      for (let row = 0; row < seconds * rate; row++) {
        ease("throttle", throttle, 60);
        ease("lateral", lateral, 1.5);
        log(way);
      }
    }
  }
  return samples;
}

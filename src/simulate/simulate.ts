import { seededRandom } from "../cluster/random.js";
import type { Sample } from "../drive/channels.js";
import { roundTo } from "../drive/units.js";
import { Driver, STYLES, type StyleName } from "./driver.js";
import { Director, type Episode } from "./episodes.js";
import { Instruments, type LoggerName } from "./instruments.js";
import { Receiver } from "./receiver.js";
import { layRoute, type RouteKind } from "./route.js";
import { drive, startVehicle } from "./vehicle.js";

export interface SimulationOptions {
  seed: number;
  /** The same seed and route give the same road, whatever the style. */
  route: RouteKind;
  style: StyleName;
  seconds: number;
  /** Rows a second. */
  rate: number;
  logger: LoggerName;
  /** How many unsafe episodes to stage. Each waits for a speed that suits it, so slow routes get fewer. */
  episodes: number;
  /** Adds a position and a heading, once a second. */
  gps: boolean;
}

export const SIMULATION_DEFAULTS: SimulationOptions = {
  seed: 1,
  route: "mixed",
  style: "calm",
  seconds: 600,
  rate: 10,
  logger: "can",
  episodes: 0,
  gps: false,
};

export interface Simulation {
  samples: Generator<Sample, void>;
  /** Grows as the samples are pulled. */
  episodes: readonly Episode[];
}

/** The physics moves in steps of this many seconds, whatever the logger's rate. */
const STEP = 0.01;

export function simulate(options: Partial<SimulationOptions> = {}): Simulation {
  const { seed, route, style, seconds, rate, logger, episodes, gps } = { ...SIMULATION_DEFAULTS, ...options };
  const [roadRandom, driverRandom, episodeRandom, sensorRandom] = [0, 1, 2, 3].map((part) =>
    seededRandom(4 * seed + part),
  );
  const driver = new Driver(layRoute(route, roadRandom), STYLES[style], driverRandom);
  const director = new Director(episodes, seconds, episodeRandom);
  const instruments = new Instruments(logger, sensorRandom);
  const receiver = gps ? new Receiver(seededRandom(~seed)) : undefined;
  const joinsAtSpeed = route === "country" || route === "motorway";
  const car = startVehicle(joinsAtSpeed ? driver.stretch.pace : 0);

  function* samples(): Generator<Sample, void> {
    for (let tick = 0, row = 0; tick * STEP <= seconds; tick++) {
      const time = roundTo(tick * STEP, 2);
      const planned = driver.plan(car, STEP);
      driver.act(car, director.direct(car, time) ?? planned, STEP);
      drive(car, driver.controls, STEP);
      receiver?.move(car, STEP);
      if (time + STEP / 2 < row / rate) continue;
      row++;
      const sample = instruments.read(time, car, driver.controls);
      yield receiver?.addFix(sample, car) ?? sample;
    }
  }
  return { samples: samples(), episodes: director.episodes };
}

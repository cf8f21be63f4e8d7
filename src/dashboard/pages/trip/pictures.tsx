import { useMemo } from "preact/hooks";
import { lateralDemand } from "../../../drive/car.js";
import { BRISK } from "../../../drive/limits.js";
import { SPEED_UNITS } from "../../../drive/units.js";
import type { Moment } from "../../../trip/timeline.js";
import { momentAt } from "../../../trip/timeline.js";
import { Dots, type Frame, Plot, rangeOf, type Spot } from "../../../ui/plots.js";
import type { ScreenState } from "../../screen.js";
import { modeColours } from "./mode-colours.js";

const MOST_DOTS = 1500;
/** A live trip's dots are drawn anew after this many seconds. */
const REFRESH_SECONDS = 3;
const WIDEST_STEERING = 150;

interface Props {
  screen: ScreenState;
  present: Moment | undefined;
}

/** Steering and throttle against speed, each with the car's present point. */
export function Pictures({ screen: { settings, timeline }, present }: Props) {
  const { model, limits, units } = settings;
  const colours = useMemo(() => modeColours(model), [model]);
  const unit = SPEED_UNITS[units];
  const spotOf = (row: Moment | undefined, field: "steering" | "throttle"): Spot[] =>
    typeof row?.speed === "number" && row[field] !== undefined ? [[row.speed / unit, Math.abs(row[field])]] : [];

  const { speeds, steering, throttle } = useMemo(() => {
    const stride = Math.ceil(timeline.length / MOST_DOTS);
    const rows = Array.from({ length: Math.ceil(timeline.length / stride) || 0 }, (_, at) =>
      momentAt(timeline, at * stride),
    );
    return {
      speeds: rangeOf(
        rows.map(({ speed }) => (1.05 * (speed ?? 0)) / unit),
        0,
        130 / unit,
      ),
      steering: rows.flatMap((row) => spotOf(row, "steering")).filter(([, angle]) => angle <= WIDEST_STEERING),
      throttle: colours.map((_, mode) => rows.flatMap((row) => (row.mode === mode ? spotOf(row, "throttle") : []))),
    };
  }, [timeline, Math.floor(timeline.end / REFRESH_SECONDS), colours, unit]);

  const x = { title: `speed, ${units}`, range: speeds };
  /** All the steering that asks for at least `load` m/s². */
  const region = (frame: Frame, load: number) => {
    const edge = Array.from({ length: 60 }, (_, step) => (speeds[1] * (step + 1)) / 60).map(
      (speed) => `L${frame.x(speed)} ${frame.y(load / Math.abs(lateralDemand(model.car, speed * unit, 1)))}`,
    );
    return `M${frame.x(0)} ${frame.y(WIDEST_STEERING)}${edge.join("")}V${frame.y(WIDEST_STEERING)}Z`;
  };
  const marker = (frame: Frame, field: "steering" | "throttle") =>
    spotOf(present, field).map(([speed, value]) => (
      <circle key={field} class="present" cx={frame.x(speed)} cy={frame.y(value)} r="6" />
    ));

  return (
    <div class="cards pictures">
      <section class="card" hidden={steering.length === 0}>
        <h2>Steering by speed</h2>
        <Plot x={x} y={{ title: "steering, °", range: [0, WIDEST_STEERING] }}>
          {(frame) => (
            <>
              <path
                class="region-safe"
                d={`M${frame.x(0)} ${frame.y(0)}H${frame.x(speeds[1])}V${frame.y(WIDEST_STEERING)}H${frame.x(0)}Z`}
              />
              <path class="region-caution" d={region(frame, Math.min(BRISK.cornering, limits.cornering))} />
              <path class="region-unsafe" d={region(frame, limits.cornering)} />
              <text class="region-name" x={frame.x(0.02 * speeds[1])} y={frame.y(22)}>
                safe
              </text>
              <text class="region-name" x={frame.x(0.97 * speeds[1])} y={frame.y(135)} text-anchor="end">
                unsafe
              </text>
              <Dots frame={frame} spots={steering} colour="var(--quiet)" size={2.5} />
              {marker(frame, "steering")}
            </>
          )}
        </Plot>
      </section>
      <section class="card" hidden={throttle.every((spots) => spots.length === 0)}>
        <h2>Throttle by speed</h2>
        <Plot x={x} y={{ title: "throttle, %", range: [0, 100] }}>
          {(frame) => (
            <>
              {throttle.map((spots, mode) => (
                <Dots key={model.modes[mode].name} frame={frame} spots={spots} colour={colours[mode]} />
              ))}
              {marker(frame, "throttle")}
            </>
          )}
        </Plot>
      </section>
    </div>
  );
}

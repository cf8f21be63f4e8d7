import { SPEED_UNITS, type SpeedUnit } from "../../drive/units.js";
import { Trace } from "../../ui/chart.js";
import { TRACE_SECONDS, type TracePoint } from "../protocol.js";

export function Traces({ points, units }: { points: TracePoint[]; units: SpeedUnit }) {
  const times = points.map((point) => point.time);
  const end = Math.max(times.at(-1) ?? 0, TRACE_SECONDS);
  const traces = [
    { key: "speed", title: `Speed, ${units}`, range: [0, 50], unit: SPEED_UNITS[units] },
    { key: "throttle", title: "Throttle, %", range: [0, 100], unit: 1 },
    { key: "steering", title: "Steering, °", range: [-30, 30], unit: 1 },
    { key: "grip", title: "Grip in use, m/s²", range: [0, 6], unit: 1 },
  ] as const;
  return (
    <div class="traces">
      {traces.map(({ key, title, range, unit }) => {
        const values = points.map((point) => point[key] && point[key] / unit);
        const absent = points.length > 0 && values.every((value) => value === null);
        return (
          <section class="card" key={key}>
            <h2>{absent ? `${title}: no signal` : title}</h2>
            <Trace colour={key} times={times} values={values} window={[end - TRACE_SECONDS, end]} range={[...range]} />
          </section>
        );
      })}
    </div>
  );
}

import { useMemo, useRef } from "preact/hooks";
import { CHANNELS } from "../../../drive/channels.js";
import { roundTo, SPEED_UNITS, type SpeedUnit } from "../../../drive/units.js";
import type { Timeline } from "../../../trip/timeline.js";
import { TRACE_MARGINS, Trace } from "../../../ui/chart.js";
import { capitalise } from "../../../ui/words.js";
import { decimate } from "./decimate.js";
import { Ribbon } from "./ribbon.js";
import type { Viewport } from "./viewport.js";

const RUNS = 350;
/** A press that moves fewer pixels than this is a click. */
const CLICK_PIXELS = 4;

interface Props {
  timeline: Timeline;
  units: SpeedUnit;
  viewport: Viewport;
  colours: string[];
  moment: number;
  onPick(moment: number): void;
}

/** The linked traces over the ribbon of modes. Drag to pan, scroll to zoom, click to go to a moment. */
export function Strips({ timeline, units, viewport, colours, moment, onPick }: Props) {
  const { span } = viewport;
  const grip = useMemo(() => gripOf(timeline), [timeline, timeline.length, timeline.end]);
  const traceOf = (key: "speed" | "throttle" | "steering") => {
    const { title, unit } = CHANNELS[key];
    return { key, title: capitalise(title), unit, values: timeline.column(key), scale: 1 };
  };
  const all = [
    { ...traceOf("speed"), range: [0, 50], unit: units, scale: SPEED_UNITS[units] },
    { ...traceOf("throttle"), range: [0, 100] },
    { ...traceOf("steering"), range: [-30, 30] },
    { key: "grip", title: "Grip in use", unit: "m/s²", values: grip, range: [0, 6], scale: 1 },
  ] as const;
  // A signal that the drive lacks takes no room.
  const hasSignal = useMemo(() => all.map(({ values }) => values.some((value) => !Number.isNaN(value))), [grip]);
  const strips = all.filter(({ key }, at) => hasSignal[at] || key === "speed" || key === "grip");
  const data = useMemo(
    () => strips.map(({ values, scale }) => decimate(timeline, values, span, RUNS, scale)),
    [grip, span[0], span[1], units],
  );
  const share = (moment - span[0]) / (span[1] - span[0]);
  const row = timeline.indexAt(moment);

  return (
    <div
      class="strips"
      style={{ "--left": `${TRACE_MARGINS[0]}px`, "--right": `${TRACE_MARGINS[1]}px` }}
      {...useGestures(viewport, onPick)}
    >
      {strips.map(({ key, title, unit, values, range, scale }, at) => (
        <div class="strip" key={key}>
          <h2>
            {title}{" "}
            <b style={{ color: `var(--${key})` }}>
              {timeline.length > 0 && !Number.isNaN(values[row])
                ? `${key === "grip" ? values[row].toFixed(1) : roundTo(values[row] / scale, 0)} ${unit}`
                : "no signal"}
            </b>
          </h2>
          <Trace colour={`--${key}`} data={data[at]} span={span} range={range} showsTime={key === "grip"} />
        </div>
      ))}
      <Ribbon timeline={timeline} span={span} colours={colours} />
      <div class="overlay">
        {share >= 0 && share <= 1 && <div class="playhead" style={{ left: `${100 * share}%` }} />}
      </div>
    </div>
  );
}

function gripOf(timeline: Timeline): Float64Array {
  const [lateral, longitudinal] = [timeline.column("lateral"), timeline.column("longitudinal")];
  const grip = new Float64Array(timeline.length);
  for (let row = 0; row < grip.length; row++) {
    const isKnown = !Number.isNaN(lateral[row]) || !Number.isNaN(longitudinal[row]);
    grip[row] = isKnown ? Math.sqrt((lateral[row] || 0) ** 2 + (longitudinal[row] || 0) ** 2) : Number.NaN;
  }
  return grip;
}

function useGestures({ span, pan, zoom }: Viewport, onPick: (moment: number) => void) {
  const press = useRef<{ x: number; travelled: number }>(undefined);
  const areaOf = (event: Event) =>
    ((event.currentTarget as Element).querySelector(".overlay") as Element).getBoundingClientRect();
  const shareAt = (event: MouseEvent) => (event.clientX - areaOf(event).left) / areaOf(event).width;
  return {
    onWheel(event: WheelEvent) {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / areaOf(event).width);
      else zoom(1.002 ** event.deltaY, shareAt(event));
    },
    onPointerDown(event: PointerEvent) {
      press.current = { x: event.clientX, travelled: 0 };
      (event.target as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      if (!press.current || event.buttons === 0) return;
      const moved = event.clientX - press.current.x;
      press.current = { x: event.clientX, travelled: press.current.travelled + Math.abs(moved) };
      if (press.current.travelled >= CLICK_PIXELS) pan(-moved / areaOf(event).width);
    },
    onPointerUp(event: PointerEvent) {
      if (press.current && press.current.travelled < CLICK_PIXELS)
        onPick(span[0] + shareAt(event) * (span[1] - span[0]));
      press.current = undefined;
    },
  };
}

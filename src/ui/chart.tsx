import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { themeColour } from "./colours.js";
import { clockTime } from "./words.js";

/** The pixels left and right of a trace's plotting area, so that other strips can line up with it. */
export const TRACE_MARGINS = [44, 18] as const;

export interface TraceProps {
  colour: string;
  /** Times, and values with `null` for a gap. */
  data: [number[], (number | null)[]];
  /** The seconds to show. */
  span: readonly [number, number];
  /** The vertical range covers at least this. */
  range: readonly [number, number];
  showsTime: boolean;
}

const AXIS: uPlot.Axis = {
  stroke: () => themeColour("--quiet"),
  grid: { stroke: () => themeColour("--line"), width: 1 },
  ticks: { show: false },
  font: "11px system-ui, sans-serif",
};
const DENSE_SECONDS = 1500;
const TIME_STEPS = [
  0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400, 604_800, 31_536_000,
];

/** One quantity against time. It fills its parent, and shares its cursor with the page's other traces. */
export function Trace({ colour, data, span, range, showsTime }: TraceProps) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);

  useLayoutEffect(() => {
    const element = holder.current as HTMLDivElement;
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const label = (tick: number, step: number) => (showsTime ? clockTime(tick, step < 1 ? 1 : 0) : "");
    const chart = new uPlot(
      {
        ...size(),
        padding: [6, TRACE_MARGINS[1], showsTime ? 0 : 6, 0],
        legend: { show: false },
        cursor: { y: false, drag: { x: false }, sync: { key: "traces" }, bind: { dblclick: () => null } },
        scales: {
          x: { time: false },
          y: { range: (_, low, high) => [Math.min(range[0], 1.1 * (low ?? 0)), Math.max(range[1], 1.1 * (high ?? 0))] },
        },
        axes: [
          {
            ...AXIS,
            size: showsTime ? 22 : 0,
            space: 64,
            incrs: TIME_STEPS,
            values: (_, ticks, _axis, _space, step) => ticks.map((tick) => label(tick, step)),
          },
          { ...AXIS, size: TRACE_MARGINS[0], space: 24 },
        ],
        series: [{}, { stroke: () => themeColour(colour), width: 1.5, pxAlign: 0, points: { show: false } }],
      },
      [[], []],
      element,
    );
    plot.current = chart;
    const observer = new ResizeObserver(() => chart.setSize(size()));
    observer.observe(element);
    // A canvas keeps the colours that it was drawn in.
    const theme = matchMedia("screen and (prefers-color-scheme: dark)");
    theme.onchange = () => chart.redraw();
    return () => {
      theme.onchange = null;
      observer.disconnect();
      chart.destroy();
    };
  }, []);

  useEffect(() => {
    const chart = plot.current as uPlot;
    // A dense zigzag is many times quicker to draw as a hairline.
    chart.series[1].width = span[1] - span[0] > DENSE_SECONDS ? 1 / devicePixelRatio : 1.5;
    chart.setData(data, false);
    chart.setScale("x", { min: span[0], max: span[1] });
  }, [data]);

  return <div class="trace" ref={holder} />;
}

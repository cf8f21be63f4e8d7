import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { clockTime } from "./words.js";

/** A colour of the theme. A canvas cannot use CSS variables, so it is looked up at each draw. */
export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export interface TraceProps {
  /** The theme colour's name. */
  colour: string;
  times: number[];
  /** `null` leaves a gap. */
  values: (number | null)[];
  /** The seconds to show. */
  window: [number, number];
  /** The vertical range covers at least this. */
  range: [number, number];
}

const AXIS: uPlot.Axis = {
  stroke: () => themeColour("quiet"),
  grid: { stroke: () => themeColour("line"), width: 1 },
  ticks: { show: false },
  font: "11px system-ui, sans-serif",
};

/** One quantity against time. It fills its parent. */
export function Trace({ colour, times, values, window, range }: TraceProps) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);

  useEffect(() => {
    const element = holder.current as HTMLDivElement;
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const chart = new uPlot(
      {
        ...size(),
        legend: { show: false },
        cursor: { show: false },
        scales: {
          x: { time: false },
          y: { range: (_, low, high) => [Math.min(range[0], 1.1 * (low ?? 0)), Math.max(range[1], 1.1 * (high ?? 0))] },
        },
        axes: [
          { ...AXIS, size: 22, gap: 2, values: (_, ticks) => ticks.map((tick) => clockTime(tick)) },
          { ...AXIS, size: 38, space: 22 },
        ],
        series: [{}, { stroke: () => themeColour(colour), width: 2, points: { show: false } }],
      },
      [[], []],
      element,
    );
    plot.current = chart;
    const observer = new ResizeObserver(() => chart.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [colour, range[0], range[1]]);

  useEffect(() => {
    plot.current?.setData([times, values], false);
    plot.current?.setScale("x", { min: window[0], max: window[1] });
  });

  return <div class="trace" ref={holder} />;
}

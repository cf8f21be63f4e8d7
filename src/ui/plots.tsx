// Still plots, as SVG, for pages that must stand alone and print well.
import { extent, ticks as roundTicks } from "d3-array";
import type { ComponentChildren } from "preact";
import type { Dendrogram } from "../cluster/hierarchy/dendrogram.js";
import { clamp } from "../drive/units.js";

const [WIDTH, HEIGHT] = [360, 230];
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 10, 8, 36];

export interface PlotAxis {
  title: string;
  range: readonly [number, number];
  /** False where the positions along it mean nothing. */
  ticks?: false;
  format?: (value: number) => string;
}

export function rangeOf(values: Iterable<number | undefined>, ...included: number[]): [number, number] {
  const known = [...values, ...included].filter(Number.isFinite) as number[];
  const [low = 0, high = low] = extent(known);
  return [low, high > low ? high : low + 1];
}

export function ticksOf({ range, ticks }: Pick<PlotAxis, "range" | "ticks">): number[] {
  return ticks === false ? [] : roundTicks(...range, 5);
}

/** From values to places in the picture. */
export interface Frame {
  x(value: number): number;
  y(value: number): number;
}

interface PlotProps {
  x: PlotAxis;
  y: PlotAxis;
  width?: number;
  children: (frame: Frame) => ComponentChildren;
}

export function Plot({ x, y, width = WIDTH, children }: PlotProps) {
  const share = ({ range: [low, high] }: PlotAxis, value: number) => (Math.min(value, high) - low) / (high - low);
  const frame: Frame = {
    x: (value) => Number((LEFT + share(x, value) * (width - LEFT - RIGHT)).toFixed(1)),
    y: (value) => Number((HEIGHT - BOTTOM - share(y, value) * (HEIGHT - TOP - BOTTOM)).toFixed(1)),
  };
  return (
    <svg class="plot" viewBox={`0 0 ${width} ${HEIGHT}`} role="img" aria-label={`${y.title} by ${x.title}`}>
      {ticksOf(y).map((tick) => (
        <g key={tick}>
          <path class="rule" d={`M${LEFT} ${frame.y(tick)}H${width - RIGHT}`} />
          <text x={LEFT - 5} y={frame.y(tick) + 3} text-anchor="end">
            {y.format?.(tick) ?? tick}
          </text>
        </g>
      ))}
      {ticksOf(x).map((tick) => (
        <text key={tick} x={frame.x(tick)} y={HEIGHT - BOTTOM + 14} text-anchor="middle">
          {x.format?.(tick) ?? tick}
        </text>
      ))}
      <text x={(LEFT + width) / 2} y={HEIGHT - 4} text-anchor="middle">
        {x.title}
      </text>
      <text transform={`translate(10 ${(HEIGHT - BOTTOM) / 2}) rotate(-90)`} text-anchor="middle">
        {y.title}
      </text>
      {children(frame)}
    </svg>
  );
}

/** How far up a plot's vertical range a pointer is, from 0 to 1. */
export function heightShareAt(plot: SVGElement, clientY: number): number {
  const { top, height } = plot.getBoundingClientRect();
  const share = (HEIGHT - BOTTOM - (HEIGHT * (clientY - top)) / height) / (HEIGHT - TOP - BOTTOM);
  return clamp(share, 0, 1);
}

export type Spot = readonly [x: number, y: number];

export function Line({
  frame,
  spots,
  colour = "var(--accent)",
  dashed,
}: {
  frame: Frame;
  spots: readonly Spot[];
  colour?: string;
  dashed?: boolean;
}) {
  const d = spots.map(([x, y], at) => `${at === 0 ? "M" : "L"}${frame.x(x)} ${frame.y(y)}`).join("");
  return <path class="line" d={d} stroke={colour} stroke-dasharray={dashed ? "4 4" : undefined} />;
}

/** One path for all, as a thousand circles would make a heavy page. */
export function Dots({
  frame,
  spots,
  colour,
  size = 3.5,
}: {
  frame: Frame;
  spots: readonly Spot[];
  colour: string;
  size?: number;
}) {
  return (
    <path
      class="dots"
      d={spots.map(([x, y]) => `M${frame.x(x)} ${frame.y(y)}h0`).join("")}
      stroke={colour}
      stroke-width={size}
    />
  );
}

function Level({ frame, range, level }: { frame: Frame; range: readonly number[]; level: number | undefined }) {
  if (level === undefined) return null;
  return <Line frame={frame} spots={range.map((x) => [x, level])} colour="var(--grip)" dashed />;
}

export interface CurveProps {
  across: string;
  up: string;
  spots: Spot[];
  /** Marked by a dashed line. */
  level?: number;
}

export function CurvePlot({ across, up, spots, level }: CurveProps) {
  const range = rangeOf(spots.map(([x]) => x));
  const heights = spots.map(([, y]) => y);
  return (
    <Plot x={{ title: across, range }} y={{ title: up, range: rangeOf(heights, 0) }}>
      {(frame) => (
        <>
          <Line frame={frame} spots={spots} />
          <Level frame={frame} range={range} level={level} />
        </>
      )}
    </Plot>
  );
}

const SHOWN_MERGES = 40;

/** The last merges of a hierarchy. Each stub below them stands for a whole cluster. */
export function DendrogramPlot({ dendrogram, level }: { dendrogram: Dendrogram; level?: number }) {
  const { lefts, rights, heights } = dendrogram;
  const points = heights.length + 1;
  const branches: Spot[][] = [];
  let stubs = 0;
  const place = (node: number): Spot => {
    const merge = node - points;
    if (merge < Math.max(0, heights.length - SHOWN_MERGES)) return [++stubs, 0];
    const [left, right] = [place(lefts[merge]), place(rights[merge])];
    branches.push([left, [left[0], heights[merge]], [right[0], heights[merge]], right]);
    return [(left[0] + right[0]) / 2, heights[merge]];
  };
  place(2 * points - 2);
  return (
    <Plot
      x={{ title: "clusters", range: [0, stubs + 1], ticks: false }}
      y={{ title: "merge height", range: rangeOf(heights, 0) }}
    >
      {(frame) => (
        <>
          {branches.map((spots) => (
            <Line key={spots} frame={frame} spots={spots} />
          ))}
          <Level frame={frame} range={[0, stubs + 1]} level={level} />
        </>
      )}
    </Plot>
  );
}

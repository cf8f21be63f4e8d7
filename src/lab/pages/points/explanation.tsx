import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Optics } from "../../../cluster/density/optics.js";
import type { Algorithm } from "../../../cluster/parameters.js";
import { type Points, toRows } from "../../../cluster/points.js";
import { CurvePlot, DendrogramPlot, heightShareAt, rangeOf, type Spot } from "../../../ui/plots.js";
import { brief } from "../../../ui/words.js";
import type { Scene } from "../../points/experiment.js";

const MOST_BARS = 600;
const MOST_LISTED = 12;

interface Props {
  scene: Scene;
  algorithm: Algorithm;
  inOwnUnits: (points: Points) => Points;
  onCut: (level: number) => void;
}

/** The picture or words that explain a method's result. */
export function Explanation({ scene, algorithm, inOwnUnits, onCut }: Props) {
  const { result, kDistances, level = 0, trail } = scene;
  if (result && "dendrogram" in result) {
    return (
      <Cuttable name="Cut" level={level} top={rangeOf(result.dendrogram.heights, 0)[1]} onCut={onCut}>
        {(height) => <DendrogramPlot dendrogram={result.dendrogram} level={height} />}
      </Cuttable>
    );
  }
  if (result && "ordering" in result) return <Reachability result={result} level={level} onCut={onCut} />;
  if (kDistances) {
    return (
      <div class="explanation">
        <p class="quiet">
          Core points are solid, border points hollow or faint, and noise grey. The dashed line is eps, {brief(level)}.
        </p>
        <CurvePlot
          across="points, sorted"
          up="k-distance"
          spots={Array.from(kDistances, (distance, at): Spot => [at, distance])}
          level={level}
        />
      </div>
    );
  }
  if (algorithm === "gridclus")
    return <p class="quiet">The denser a cell, the stronger its shade. Clusters grow from the densest.</p>;
  if (algorithm === "som")
    return <p class="quiet">The net joins the map's units, which unfold over the points round by round.</p>;
  const centres = trail.slice(-1).map(inOwnUnits).flatMap(toRows);
  const listed = centres.slice(0, MOST_LISTED).map((centre) => `(${centre.map(brief).join(", ")})`);
  return (
    <p class="quiet">
      Crosses mark the centres{trail.length > 1 && ", and lines the way that they came"}. In the columns' own units,
      they are at {listed.join(" ")}
      {centres.length > MOST_LISTED && " …"}
    </p>
  );
}

function Reachability({ result, level, onCut }: { result: Optics; level: number; onCut: Props["onCut"] }) {
  const spots = useMemo(() => peaksOf(result), [result.ordering]);
  return (
    <Cuttable
      name="Level of eps"
      level={level}
      top={
        rangeOf(
          spots.map(([, height]) => height),
          0,
        )[1]
      }
      onCut={onCut}
    >
      {(eps) => <CurvePlot across="points, in order" up="reachability" spots={spots} level={eps} />}
    </Cuttable>
  );
}

/** The plot thinned to each stretch's highest bar, as a peak parts two clusters. What is out of reach stands at the top. */
function peaksOf({ ordering, reachability }: Optics): Spot[] {
  const [, top] = rangeOf(reachability, 0);
  const stride = Math.ceil(ordering.length / MOST_BARS);
  return Array.from({ length: Math.ceil(ordering.length / stride) }, (_, bar) => {
    const stretch = ordering.subarray(bar * stride, (bar + 1) * stride);
    return [
      bar * stride,
      Math.min(
        top,
        stretch.reduce((most, point) => Math.max(most, reachability[point]), 0),
      ),
    ];
  });
}

interface CuttableProps {
  name: string;
  level: number;
  top: number;
  onCut: Props["onCut"];
  children: (level: number) => ComponentChildren;
}

/** A plot whose level is set by dragging on it, or by a slider. */
function Cuttable({ name, level, top, onCut, children }: CuttableProps) {
  const [own, setOwn] = useState(level);
  useEffect(() => setOwn(level), [level]);
  const set = (value: number) => {
    setOwn(value);
    onCut(value);
  };
  const drag = ({ buttons, clientY, currentTarget }: PointerEvent) => {
    if (buttons === 1) set(top * heightShareAt((currentTarget as Element).querySelector("svg") as SVGElement, clientY));
  };
  return (
    <div class="explanation">
      <div class="cuttable" onPointerDown={drag} onPointerMove={drag}>
        {children(own)}
      </div>
      <label class="row">
        {name}
        <input
          type="range"
          min={0}
          max={top}
          step="any"
          value={own}
          onInput={(event) => set(event.currentTarget.valueAsNumber)}
        />
        {brief(own)}
      </label>
    </div>
  );
}

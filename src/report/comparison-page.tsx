import type { SpeedUnit } from "../drive/units.js";
import type { Comparison, Trial } from "../learn/compare.js";
import { labelColour } from "../ui/colours.js";
import { renderDocument } from "../ui/document.js";
import { featureAxis } from "../ui/feature-axis.js";
import { CurvePlot, type CurveProps, DendrogramPlot, Dots, Plot, type Spot } from "../ui/plots.js";
import { Table } from "../ui/table.js";
import { percent } from "../ui/words.js";

export const COMPARISON_HEADER = ["Method", "Modes", "Noise", "Silhouette", "Stability", "Time"];

export function comparisonRow({ name, modes, noise, silhouette, stability, seconds }: Trial): string[] {
  return [
    name,
    `${modes}`,
    percent(noise),
    silhouette?.toFixed(2) ?? "-",
    stability?.toFixed(2) ?? "-",
    `${Math.ceil(1000 * seconds)} ms`,
  ];
}

export function recommendation({ recommended }: Comparison): string {
  if (!recommended) return "No method finds stable modes in these drives. Add longer or more varied ones.";
  return `Recommended: ${recommended.name} (learn ${recommended.flags}). No other method gives notably clearer and steadier modes.`;
}

export function comparisonPage(comparison: Comparison, units: SpeedUnit): string {
  const { features, hours, trials, recommended } = comparison;
  return renderDocument(
    "Clustering methods compared",
    <>
      <p class="quiet">
        {hours.toFixed(1)} hours of driving, by {features.join(", ")}. Noise includes the rare driving that lies far
        from every cluster. Silhouette tells how clear the modes are, and stability how well two halves of the drives
        agree; 1 is best for both.
      </p>
      <p>{recommendation(comparison)}</p>
      <Table
        rows={[COMPARISON_HEADER, ...trials.map(comparisonRow)]}
        chosen={recommended && trials.indexOf(recommended)}
      />
      <h2>Modes found; noise is grey</h2>
      <div class="cards">
        {trials.map((trial) => (
          <Scatter key={trial.name} trial={trial} comparison={comparison} units={units} />
        ))}
      </div>
      <h2>The shape of the data, from a sample</h2>
      <Curves comparison={comparison} />
    </>,
  );
}

function Scatter({
  trial,
  comparison: { features, plotted },
  units,
}: {
  trial: Trial;
  comparison: Comparison;
  units: SpeedUnit;
}) {
  // The second axis is the first further feature that is about as well filled as any.
  const known = features.map((_, column) =>
    column === 0 ? -1 : plotted.filter((row) => row[column] !== undefined).length,
  );
  const up = Math.max(
    0,
    known.findIndex((count) => count >= 0.8 * Math.max(...known)),
  );
  const [across, upwards] = [0, up].map((column) =>
    featureAxis(
      features[column],
      plotted.map((row) => row[column]),
      units,
    ),
  );
  const rowsOf = (label: number) =>
    plotted.filter((row, at) => trial.labels[at] === label && row[0] !== undefined && row[up] !== undefined);
  const meanAcross = (label: number) =>
    rowsOf(label).reduce((sum, row, _, all) => sum + (row[0] as number) / all.length, 0);
  const labels = [...new Set(trial.labels)].filter((label) => label >= 0).sort((a, b) => meanAcross(a) - meanAcross(b));
  return (
    <section class="card">
      <h2>{trial.name}</h2>
      <Plot x={across} y={upwards}>
        {(frame) =>
          [-1, ...labels].map((label, rank) => (
            <Dots
              key={label}
              frame={frame}
              colour={labelColour(rank - 1)}
              spots={rowsOf(label).map(
                (row) => [across.show(row[0] as number), upwards.show(row[up] as number)] as Spot,
              )}
            />
          ))
        }
      </Plot>
    </section>
  );
}

function Curves({ comparison: { dendrogram, kDistances, eps, reachability, sweep } }: { comparison: Comparison }) {
  const inOrder = (values: Iterable<number>) => [...values].map((value, at): Spot => [at, value]);
  return (
    <div class="cards">
      <section class="card">
        <h2>Ward's dendrogram</h2>
        <DendrogramPlot dendrogram={dendrogram} />
      </section>
      <Curve
        title="k-distance, and the suggested eps"
        across="rows, sorted"
        up="distance"
        spots={inOrder(kDistances)}
        level={eps}
      />
      <Curve
        title="Reachability"
        across="rows, in OPTICS order"
        up="distance"
        spots={inOrder(reachability)}
        level={eps}
      />
      <Curve
        title="k-sweep: silhouette"
        across="k"
        up="silhouette"
        spots={sweep.map(({ k, silhouette }) => [k, silhouette])}
      />
      <Curve title="k-sweep: error" across="k" up="SSE" spots={sweep.map(({ k, sse }) => [k, sse])} />
    </div>
  );
}

function Curve({ title, ...curve }: CurveProps & { title: string }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      <CurvePlot {...curve} />
    </section>
  );
}

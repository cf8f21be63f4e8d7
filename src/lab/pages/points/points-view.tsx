import { useMemo, useRef, useState } from "preact/hooks";
import { countOf } from "../../../cluster/points.js";
import { scale } from "../../../cluster/scaling.js";
import { download } from "../../../ui/download.js";
import { Checkbox, NumberField, numberIn, Select } from "../../../ui/fields.js";
import { FileButton } from "../../../ui/file-button.js";
import { generate, MOST_POINTS, type Shape } from "../../points/shapes.js";
import { labelledCsv, pickAxes, type Sheet } from "../../points/sheet.js";
import { Fault, useWorker } from "../use-worker.js";
import { Panel } from "./panel.js";
import type { SharedView } from "./scatter.js";
import { viewOf } from "./view.js";

interface Source {
  sheet: Sheet;
  axes: number[];
  isStandardised: boolean;
}

const USUAL_COUNT = 1000;
/** Noise is added to the points that are there, at this share of the count. */
const NOISE_SHARE = 0.1;

const drawn = (data: Float64Array, names = ["x", "y"]): Source => ({
  sheet: { names, rows: { data, dimension: 2 } },
  axes: [0, 1],
  isStandardised: false,
});

function plot({ sheet, axes, isStandardised }: Source) {
  const raw = pickAxes(sheet.rows, axes);
  return { raw, points: isStandardised && countOf(raw) > 0 ? scale(raw, "zscore") : raw };
}

export function PointsView() {
  const worker = useWorker();
  const seed = useRef(1);
  const [source, setSource] = useState(() => drawn(generate("blobs", USUAL_COUNT, seed.current)));
  const { raw, points } = useMemo(() => plot(source), [source]);
  const [view, setView] = useState(() => viewOf(points));
  const [count, setCount] = useState(`${USUAL_COUNT}`);
  const [compares, setCompares] = useState(false);
  const { sheet, axes, isStandardised } = source;
  const names = axes.map((axis) => sheet.names[axis]);

  const show = (next: Source) => {
    setSource(next);
    setView(viewOf(plot(next).points));
  };
  const add = (more: ArrayLike<number>) => {
    const data = new Float64Array(raw.data.length + more.length);
    data.set(raw.data);
    data.set(more, raw.data.length);
    if (data.length <= 2 * MOST_POINTS) setSource(drawn(data, names));
  };
  const make = (shape: Shape) =>
    worker.run(async (jobs) => {
      const wanted = numberIn(count, "the number of points") ?? USUAL_COUNT;
      if (shape === "noise") add(await jobs.generate(shape, Math.ceil(NOISE_SHARE * wanted), ++seed.current));
      else show(drawn(await jobs.generate(shape, wanted, ++seed.current)));
    });
  const load = ([file]: File[]) =>
    worker.run(async (jobs) => {
      const loaded = await jobs.readSheet(file);
      show({ sheet: loaded, axes: [0, 1], isStandardised: loaded.isDrive === true });
    });

  // A point that is placed by hand has no other columns, and no place among standardised ones.
  const takesMore = sheet.names.length === 2 && !isStandardised;
  const shared: SharedView = { points, view, onView: setView, onPlace: takesMore ? (x, y) => add([x, y]) : undefined };
  const onExport = (labels: Int32Array) => download("labels.csv", labelledCsv(names, raw, labels));

  return (
    <>
      <section class="card stack" aria-label="Source of the points">
        <div class="row form">
          <NumberField label="Points" value={count} onChange={setCount} />
          <button type="button" onClick={() => make("blobs")}>
            Blobs
          </button>
          <button type="button" onClick={() => make("rings")}>
            Rings
          </button>
          <button type="button" disabled={!takesMore} onClick={() => make("noise")}>
            Add noise
          </button>
          <button type="button" onClick={() => show(drawn(new Float64Array(0)))}>
            Clear
          </button>
          <FileButton label="Load a drive or CSV" onFiles={load} />
          {["Across", "Up"].map((label, axis) => (
            <Select
              key={label}
              label={label}
              value={`${axes[axis]}`}
              options={Object.keys(sheet.names)}
              titles={Object.fromEntries(sheet.names.entries())}
              onChange={(column) => show({ ...source, axes: axes.with(axis, Number(column)) })}
            />
          ))}
          <Checkbox
            label="Standardise"
            value={isStandardised}
            onChange={(value) => show({ ...source, isStandardised: value })}
          />
          <Checkbox label="Compare two" value={compares} onChange={setCompares} />
          <button type="button" onClick={() => setView(viewOf(points))}>
            Fit
          </button>
        </div>
        <Fault worker={worker} />
        <p class="quiet">
          {countOf(points).toLocaleString("en")} points{isStandardised && ", in standard deviations"}. Drag to pan, and
          scroll to zoom.
          {takesMore && " Click to place a point."}
        </p>
      </section>
      <div class="pair">
        <Panel title="First method" shared={shared} first="kmeans" onExport={onExport} />
        {compares && <Panel title="Second method" shared={shared} first="dbscan" onExport={onExport} />}
      </div>
    </>
  );
}

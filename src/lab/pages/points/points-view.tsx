import { useMemo, useRef, useState } from "preact/hooks";
import { checkWhole, countOf, type Points } from "../../../cluster/points.js";
import { download } from "../../../ui/download.js";
import { Checkbox, NumberField, numberIn, Select } from "../../../ui/fields.js";
import { FileButton } from "../../../ui/file-button.js";
import { generate, MOST_POINTS, type Shape } from "../../points/shapes.js";
import { labelledCsv } from "../../points/sheet.js";
import { drawn, loaded, plot, type Source, takesMore, undone, withAdded } from "../../points/source.js";
import { Fault, useWorker } from "../use-worker.js";
import { Panel } from "./panel.js";
import type { SharedView } from "./scatter.js";
import { isFlattened, viewOf } from "./view.js";

const USUAL_COUNT = 1000;
/** Noise is added to the points that are there, at this share of the count. */
const NOISE_SHARE = 0.1;

const READINGS = { table: "a table", drive: "a drive" };

const figure = (count: number) => count.toLocaleString("en");

/** What is on the plot, and which rows of its file are not. */
function describe({ sheet, file, isStandardised }: Source, points: Points): string {
  const count = countOf(points);
  const lacking = countOf(sheet.rows) - count;
  const origin = file ? ` from ${file.name}` : "";
  const sentences = [
    `${figure(count)} ${count === 1 ? "point" : "points"}${origin}${isStandardised ? ", in standard deviations" : ""}.`,
    sheet.kind === "drive" && "It is read as a drive, so each column is in the unit that its name gives.",
    lacking === 1 && "1 row lacks one of the two numbers, and is left out.",
    lacking > 1 && `${figure(lacking)} rows lack one of the two numbers, and are left out.`,
    lacking > count && sheet.kind === "table" && file?.sheets.length === 2 && "Read it as a drive to fill short gaps.",
    file &&
      isFlattened(points) &&
      "One column spans far more than the other. Tick Standardise to give both the same weight.",
  ];
  return sentences.filter(Boolean).join(" ");
}

export function PointsView() {
  const worker = useWorker();
  const seed = useRef(1);
  const [source, setSource] = useState(() => drawn(generate("blobs", USUAL_COUNT, seed.current)));
  const { raw, points, inOwnUnits } = useMemo(() => plot(source), [source]);
  const description = useMemo(() => describe(source, points), [source]);
  const [view, setView] = useState(() => viewOf(points));
  const [count, setCount] = useState(`${USUAL_COUNT}`);
  const [compares, setCompares] = useState(false);
  const { sheet, axes, isStandardised, file } = source;
  const names = axes.map((axis) => sheet.names[axis]);

  const show = (next: Source) => {
    setSource(next);
    setView(viewOf(plot(next).points));
  };
  const add = (more: ArrayLike<number>) => setSource((before) => withAdded(before, more));
  const make = (shape: Shape) =>
    worker.run(async (jobs) => {
      const wanted = numberIn(count, "the number of points") ?? USUAL_COUNT;
      if (shape !== "noise") return show(drawn(await jobs.generate(shape, wanted, ++seed.current)));
      checkWhole("the number of points", wanted, 1, MOST_POINTS);
      const more = Math.ceil(NOISE_SHARE * wanted);
      if (countOf(raw) + more > MOST_POINTS) throw new Error(`the lab holds at most ${figure(MOST_POINTS)} points`);
      add(await jobs.generate(shape, more, ++seed.current));
    });
  const load = ([chosen]: File[]) =>
    worker.run(async (jobs) => show(loaded({ name: chosen.name, sheets: await jobs.readSheets(chosen) })));
  const clear = () => {
    if (worker.isBusy || worker.fault) worker.cancel();
    show(drawn(new Float64Array(0)));
  };

  const canAdd = takesMore(source) && countOf(raw) < MOST_POINTS;
  const shared: SharedView = {
    points,
    names: isStandardised ? names.map((name) => `${name}, standardised`) : names,
    inOwnUnits,
    view,
    onView: setView,
    onPlace: canAdd ? (x, y) => add([x, y]) : undefined,
  };
  const onExport = (labels: Int32Array) => download("labels.csv", labelledCsv(names, raw, labels));

  return (
    <>
      <section class="card stack" aria-label="Source of the points">
        <div class="row toolbar">
          <NumberField label="Points" value={count} onChange={setCount} />
          <button type="button" onClick={() => make("blobs")}>
            Blobs
          </button>
          <button type="button" onClick={() => make("rings")}>
            Rings
          </button>
          <button type="button" disabled={!canAdd} onClick={() => make("noise")}>
            Add noise
          </button>
          <button type="button" disabled={source.earlierLengths.length === 0} onClick={() => setSource(undone)}>
            Undo
          </button>
          <button type="button" onClick={clear}>
            Clear
          </button>
          <FileButton label="Load a drive or CSV" onFiles={load} />
        </div>
        <div class="row toolbar">
          {file && file.sheets.length > 1 && (
            <Select
              label="Read as"
              value={sheet.kind}
              options={file.sheets.map(({ kind }) => kind)}
              titles={READINGS}
              onChange={(wanted) =>
                show(
                  loaded(
                    file,
                    file.sheets.find(({ kind }) => kind === wanted),
                  ),
                )
              }
            />
          )}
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
        <p class="quiet message" aria-live="polite">
          {worker.isBusy ? "Reading…" : description} Drag to pan, and scroll to zoom.
          {canAdd && " Click to place a point."}
        </p>
        {sheet.remarks.map((remark) => (
          <p key={remark} class="quiet message">
            {remark}
          </p>
        ))}
      </section>
      <div class="pair">
        <Panel title="First method" shared={shared} first="kmeans" onExport={onExport} />
        {compares && <Panel title="Second method" shared={shared} first="dbscan" onExport={onExport} />}
      </div>
    </>
  );
}

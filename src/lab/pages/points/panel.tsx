import { useState } from "preact/hooks";
import type { Algorithm } from "../../../cluster/parameters.js";
import { brief, percent } from "../../../ui/words.js";
import type { Scene } from "../../points/experiment.js";
import { CancelButton, Fault } from "../use-worker.js";
import { Explanation } from "./explanation.js";
import { Legend } from "./legend.js";
import { type Form, isSameForm, MethodForm, TITLES } from "./method-form.js";
import { Scatter, type SharedView } from "./scatter.js";
import { useExperiment } from "./use-experiment.js";

/** These have no rounds to step through. */
const IN_ONE_STEP: readonly Algorithm[] = ["agglomerative", "dbscan", "optics", "gridclus"];

interface Props {
  title: string;
  shared: SharedView;
  first: Algorithm;
  onExport: (labels: Int32Array) => void;
}

/** One method on the shared points. */
export function Panel({ title, shared, first, onExport }: Props) {
  const [form, setForm] = useState<Form>({ algorithm: first });
  const { worker, shown, isCancelled, advance, cut, cancel } = useExperiment(shared.points, form);
  const scene = shown?.scene;
  const algorithm = shown?.form.algorithm;
  // The buttons are not disabled while it works, as that would take the keyboard's focus away.
  const start = (pace: "step" | "finish") => () => advance(pace);
  const labels = worker.isBusy ? undefined : scene?.result?.labels;
  const legend = scene?.labels && <Legend labels={scene.labels} />;
  // A cut changes the legend's height, which would move a plot below it from under the pointer.
  const canBeCut = algorithm === "agglomerative" || algorithm === "optics";
  const status = () => {
    if (worker.isBusy) return "Working…";
    if (!shown) return isCancelled ? "Cancelled" : "";
    if (isSameForm(shown.form, form) && !worker.fault) return progressOf(shown.scene);
    return `Showing the earlier run of ${TITLES[shown.form.algorithm]}`;
  };
  return (
    <section class="card stack panel" aria-label={title}>
      <MethodForm form={form} onChange={setForm} />
      <div class="row">
        <button type="button" class="primary" onClick={start("finish")}>
          Run
        </button>
        <button type="button" disabled={IN_ONE_STEP.includes(form.algorithm)} onClick={start("step")}>
          Step
        </button>
        <CancelButton worker={worker} onCancel={cancel} />
        <button type="button" disabled={!labels} onClick={() => labels && onExport(labels)}>
          Export labels
        </button>
        <p role="status">{status()}</p>
      </div>
      <Fault worker={worker} />
      <div class="findings">
        <Scatter shared={shared} scene={scene} isMap={algorithm === "som"} />
        <div class="stack">
          {!canBeCut && legend}
          {scene && <MeasureList scene={scene} />}
          {scene && algorithm && (
            <Explanation scene={scene} algorithm={algorithm} inOwnUnits={shared.inOwnUnits} onCut={cut} />
          )}
          {canBeCut && legend}
        </div>
      </div>
    </section>
  );
}

function progressOf(scene: Scene): string {
  if (!scene.step) return "Finished";
  const { run, round } = scene.step;
  return `${round === 0 ? "Start" : `Round ${round}`}${run > 0 ? ` of attempt ${run + 1}` : ""}`;
}

function MeasureList({ scene: { measures, noise = 0 } }: { scene: Scene }) {
  if (!measures) return null;
  const shown = {
    Clusters: measures.k,
    Noise: percent(noise),
    Silhouette: brief(measures.silhouette),
    "Davies–Bouldin": brief(measures.daviesBouldin),
    "Calinski–Harabasz": brief(measures.calinskiHarabasz),
    SSE: brief(measures.sse),
  };
  return (
    <dl class="measures">
      {Object.entries(shown).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

import { useState } from "preact/hooks";
import type { SpeedUnit } from "../../../drive/units.js";
import type { Feature } from "../../../model/features.js";
import { definitionOf } from "../../../model/features.js";
import type { Mode, Model } from "../../../model/model.js";
import { featureAxis } from "../../../ui/feature-axis.js";
import type { Spot } from "../../../ui/plots.js";
import { Dots, Plot } from "../../../ui/plots.js";
import { modeColours } from "../trip/mode-colours.js";

/** Some members of each mode, on any two features. A press on a mode in the legend picks it out. */
export function Clusters({ model, units }: { model: Model; units: SpeedUnit }) {
  const { features, modes } = model;
  const [chosen, setChosen] = useState<Feature[]>(["speed", "longitudinal"]);
  const [picked, setPicked] = useState<number>();
  const columns = chosen.map((feature, at) =>
    features.includes(feature) ? features.indexOf(feature) : Math.min(at, features.length - 1),
  );
  const valuesOf = ({ mean, members }: Mode, column: number) =>
    [mean[column], ...(members?.[column] ?? [])].map((value) => value ?? undefined);
  const [x, y] = columns.map((column) =>
    featureAxis(
      features[column],
      modes.flatMap((mode) => valuesOf(mode, column)),
      units,
    ),
  );
  const spotsOf = (mode: Mode) => {
    const [across, up] = columns.map((column) => valuesOf(mode, column));
    return across.flatMap((value, at): Spot[] =>
      value === undefined || up[at] === undefined ? [] : [[x.show(value), y.show(up[at])]],
    );
  };
  const colours = modeColours(model);
  return (
    <section class="card clusters">
      <div class="row">
        <h2 class="message">The clusters</h2>
        {["Across", "Up"].map((label, at) => (
          <label key={label}>
            {label}{" "}
            <select
              value={features[columns[at]]}
              onChange={(event) => setChosen(chosen.with(at, event.currentTarget.value))}
            >
              {features.map((feature) => (
                <option key={feature} value={feature}>
                  {definitionOf(feature).title}
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <Plot x={x} y={y} width={460}>
        {(frame) =>
          modes.map((mode, index) => {
            const [centre, ...members] = spotsOf(mode);
            return (
              <g key={mode.name} opacity={picked === undefined || picked === index ? 1 : 0.1}>
                <Dots frame={frame} spots={members} colour={colours[index]} size={2.5} />
                <circle
                  cx={frame.x(centre[0])}
                  cy={frame.y(centre[1])}
                  r="4"
                  fill={colours[index]}
                  stroke="currentColor"
                >
                  <title>{mode.name}</title>
                </circle>
              </g>
            );
          })
        }
      </Plot>
      <ul class="legend">
        {modes.map(({ name }, index) => (
          <li key={name}>
            <button
              type="button"
              aria-pressed={picked === index}
              onClick={() => setPicked(picked === index ? undefined : index)}
            >
              <span class="swatch" style={{ background: colours[index] }} />
              {name}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

import type { Progress } from "../trip/logbook.js";
import { HABITS, SCORE_NAMES } from "../trip/summary.js";
import { labelColour } from "../ui/colours.js";
import { Line, Plot } from "../ui/plots.js";
import { capitalise } from "../ui/words.js";
import { describeProgress, describeScores } from "./wording.js";

/** One driver's trend, and what they should practise. */
export function ProgressCard({ progress }: { progress: Progress }) {
  const { driver, trips, scores, practise } = progress;
  const tripAt = (point: number) => 1 + (point * (trips - 1)) / (scores.length - 1);
  return (
    <section class="card summary progress">
      <h2>{driver || "Progress"}</h2>
      <p>
        <b>{describeProgress(progress)}</b>{" "}
        {trips > 1 && <span class="quiet">{capitalise(describeScores(progress))}.</span>}
      </p>
      {trips > 1 && (
        <div>
          <Plot
            x={{ title: "trip", range: [1, trips], format: (trip) => (Number.isInteger(trip) ? `${trip}` : "") }}
            y={{ title: "score", range: [0, 100] }}
          >
            {(frame) =>
              SCORE_NAMES.map((name, at) => (
                <Line
                  key={name}
                  frame={frame}
                  colour={labelColour(at)}
                  spots={scores.map((own, point) => [tripAt(point), own[name]])}
                />
              ))
            }
          </Plot>
          <p>
            {SCORE_NAMES.map((name, at) => (
              <span key={name} class="quiet">
                <span class="swatch" style={{ background: labelColour(at) }} />
                {name}{" "}
              </span>
            ))}
          </p>
        </div>
      )}
      {practise.length > 0 && (
        <div>
          <h3>To practise</h3>
          <ol>
            {practise.map((habit) => (
              <li key={habit}>{HABITS[habit].advice}.</li>
            ))}
          </ol>
        </div>
      )}
    </section>
  );
}

import type { ComponentChildren } from "preact";
import { SPEED_UNITS, type Units } from "../drive/units.js";
import type { ScoreName, TripSummary } from "../trip/summary.js";
import { SCORE_NAMES } from "../trip/summary.js";
import { Dots, Line, Plot, rangeOf, type Spot } from "../ui/plots.js";
import { capitalise, clockTime } from "../ui/words.js";
import { blindSpotsOf, describeTip, factsOf, lossesIn, tooShort } from "./wording.js";

const PROFILE_WIDTH = 1080;

/** How one trip was driven, and what to change. The report's page and the dashboard both show it. */
export function SummaryCard({
  summary,
  units,
  title,
  children,
}: {
  summary: TripSummary;
  units: Units;
  title: string;
  children?: ComponentChildren;
}) {
  const { scores, coaching } = summary;
  return (
    <section class="card summary">
      <h2>{title}</h2>
      {scores.safety === null ? (
        <p>{tooShort(units)}</p>
      ) : (
        <div class="scores">
          {SCORE_NAMES.map((name) => (
            <Score key={name} name={name} summary={summary} />
          ))}
        </div>
      )}
      {blindSpotsOf(summary).map((spot) => (
        <p key={spot} class="blind-spot">
          {capitalise(spot)}.
        </p>
      ))}
      {coaching.length > 0 && (
        <div>
          <h3>What would help most</h3>
          <ol>
            {coaching.map((tip) => (
              <li key={tip.habit}>
                <b>{tip.advice}.</b>{" "}
                <span class="quiet">
                  {capitalise(describeTip(tip).where)}; {describeTip(tip).gain}.
                </span>
              </li>
            ))}
          </ol>
        </div>
      )}
      <dl>
        {factsOf(summary, units).map(([name, figure]) => (
          <div key={name}>
            <dt class="quiet">{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {children}
    </section>
  );
}

function Score({ name, summary }: { name: ScoreName; summary: TripSummary }) {
  const { scores } = summary;
  return (
    <div class="score">
      <h3>
        {capitalise(name)} <b>{scores[name]}</b>
      </h3>
      <div class="meter" style={{ "--share": `${scores[name]}%` }} />
      {lossesIn(summary, name).map(({ title, points }) => (
        <p key={title} class="quiet">
          <span>{title}</span> −{points}
        </p>
      ))}
    </div>
  );
}

/** The speed along a trip, with its alerts. */
export function Profile({ summary: { profile }, units: { units } }: { summary: TripSummary; units: Units }) {
  const spotOf = ([time, speed]: readonly [number, number, ...unknown[]]): Spot => [
    time / 60,
    speed / SPEED_UNITS[units],
  ];
  const spots = profile.speeds.map(spotOf);
  const marks = (isUnsafe: boolean) => profile.alerts.filter((alert) => alert[2] === isUnsafe).map(spotOf);
  const x = {
    title: "time, with alerts marked",
    range: rangeOf(spots.map(([time]) => time)),
    format: (minutes: number) => clockTime(60 * minutes),
  };
  return (
    <Plot
      width={PROFILE_WIDTH}
      x={x}
      y={{
        title: units,
        range: rangeOf(
          spots.map(([, speed]) => 1.05 * speed),
          0,
        ),
      }}
    >
      {(frame) => (
        <>
          <Line frame={frame} spots={spots} />
          <Dots frame={frame} spots={marks(false)} colour="var(--caution)" size={9} />
          <Dots frame={frame} spots={marks(true)} colour="var(--unsafe)" size={10} />
        </>
      )}
    </Plot>
  );
}

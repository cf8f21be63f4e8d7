import type { SpeedUnit } from "../drive/units.js";
import type { TripSummary } from "../trip/summary.js";
import { SCORE_NAMES } from "../trip/summary.js";
import { labelColour } from "../ui/colours.js";
import { renderDocument, Table } from "../ui/document.js";
import { Line, Plot } from "../ui/plots.js";
import { rankDrivers, type Trend, trendsOf } from "./ranking.js";
import { Profile, SummaryCard } from "./summary-card.js";
import {
  describeDepartures,
  describeTrend,
  ESTIMATE_NOTE,
  modeRows,
  RANKING_NOTE,
  rankingRows,
  titleOf,
  tripRows,
} from "./wording.js";

export function reportPage(reports: readonly TripSummary[], unreadable: readonly string[], units: SpeedUnit): string {
  const ranking = rankDrivers(reports);
  const trends = trendsOf(reports);
  return renderDocument(
    "Driving report",
    <>
      {unreadable.map((fault) => (
        <p key={fault} class="blind-spot">
          Not read: {fault}
        </p>
      ))}
      {ranking && (
        <>
          <h2>Drivers</h2>
          <Table rows={rankingRows(ranking, units)} />
          <p class="quiet">{RANKING_NOTE}</p>
        </>
      )}
      {trends.length > 0 && (
        <>
          <h2>Trend</h2>
          <div class="cards">
            {trends.map((trend) => (
              <TrendCard key={trend.driver} trend={trend} />
            ))}
          </div>
        </>
      )}
      {reports.length > 1 && (
        <>
          <h2>Trips</h2>
          <Table rows={tripRows(reports, units)} />
          <p class="quiet">{ESTIMATE_NOTE}</p>
        </>
      )}
      {reports.map((report) => (
        <SummaryCard key={report} summary={report} units={units} title={titleOf(report)}>
          {report.departures && <Departures lines={describeDepartures(report)} />}
          {report.modes.length > 0 && <Table rows={modeRows(report)} />}
          {report.km > 0 && (
            <div class="wide profile">
              <Profile summary={report} units={units} />
            </div>
          )}
        </SummaryCard>
      ))}
    </>,
  );
}

function Departures({ lines: [heading, ...lines] }: { lines: string[] }) {
  return (
    <div>
      <h3>{heading}</h3>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

function TrendCard({ trend }: { trend: Trend }) {
  return (
    <section class="card">
      <h2>{describeTrend(trend)}</h2>
      <Plot
        x={{
          title: "trip",
          range: [1, trend.scores.length],
          format: (trip) => (Number.isInteger(trip) ? `${trip}` : ""),
        }}
        y={{ title: "score", range: [0, 100] }}
      >
        {(frame) =>
          SCORE_NAMES.map((name, at) => (
            <Line
              key={name}
              frame={frame}
              colour={labelColour(at)}
              spots={trend.scores.map((scores, trip) => [trip + 1, scores[name]])}
            />
          ))
        }
      </Plot>
      <p class="quiet">
        {SCORE_NAMES.map((name, at) => (
          <span key={name} style={{ color: labelColour(at) }}>
            ■ <span class="quiet">{name}</span>{" "}
          </span>
        ))}
      </p>
    </section>
  );
}

import type { Units } from "../drive/units.js";
import type { TripSummary } from "../trip/summary.js";
import { renderDocument } from "../ui/document.js";
import { Table } from "../ui/table.js";
import { progressIn } from "./progress.js";
import { ProgressCard } from "./progress-card.js";
import { rankDrivers } from "./ranking.js";
import { Profile, SummaryCard } from "./summary-card.js";
import {
  describeDepartures,
  ESTIMATE_NOTE,
  modeRows,
  RANKING_NOTE,
  rankingRows,
  titleOf,
  tripRows,
} from "./wording.js";

/** Beyond this many trips, each is folded away until it is asked for. */
const MOST_UNFOLDED = 5;

export function reportPage(
  reports: readonly TripSummary[],
  unreadable: readonly string[],
  units: Units,
  model: string,
): string {
  const ranking = rankDrivers(reports);
  const trends = progressIn(reports);
  const cardOf = (report: TripSummary) => (
    <SummaryCard key={report} summary={report} units={units} title={titleOf(report)}>
      {report.departures && <Departures lines={describeDepartures(report)} />}
      {report.modes.length > 0 && <Table rows={modeRows(report)} />}
      {report.km > 0 && (
        <div class="wide profile">
          <Profile summary={report} units={units} />
        </div>
      )}
    </SummaryCard>
  );
  const reference = reports[0]?.reference;
  return renderDocument(
    "Driving report",
    <>
      <p class="quiet message">
        Model: {model}
        {reference && `. Reference: ${reference}`}
      </p>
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
              <ProgressCard key={trend.driver} progress={trend} />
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
      {reports.length <= MOST_UNFOLDED ? (
        reports.map(cardOf)
      ) : (
        <details>
          <summary>Each trip in full</summary>
          {reports.map(cardOf)}
        </details>
      )}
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

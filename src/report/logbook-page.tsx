import type { Units } from "../drive/units.js";
import type { Overview, TripFilter } from "../trip/logbook.js";
import { renderDocument } from "../ui/document.js";
import { Table } from "../ui/table.js";
import { ProgressCard } from "./progress-card.js";
import { describeTotals, listedRows, periodRows } from "./wording.js";

export const LISTED_TRIPS = 15;
/** A longer period is told by the month. */
const MOST_PERIODS = 12;

/** A driver or a period, on a sheet or two. It holds no position. `models` names those that judged the listed trips. */
export function logbookPage(
  overview: Overview,
  { driver, vehicle, since, until }: TripFilter,
  units: Units,
  models: string[],
): string {
  const { totals, trips, weeks, months, progress } = overview;
  const title = ["Logbook", driver, vehicle, since && `from ${since}`, until && `to ${until}`]
    .filter(Boolean)
    .join(" · ");
  const periods =
    weeks.length <= MOST_PERIODS
      ? periodRows(weeks, "Week", units)
      : periodRows(months.slice(0, MOST_PERIODS), "Month", units);
  return renderDocument(
    title,
    <>
      <p class="message">
        {describeTotals(totals, units)}. <span class="quiet">Model: {models.join(", ")}</span>
      </p>
      <div class="cards">
        {progress.map((own) => (
          <ProgressCard key={own.driver} progress={own} />
        ))}
      </div>
      <Table rows={periods} />
      <h2>{trips.length < totals.trips ? `The latest ${trips.length} trips` : "Trips"}</h2>
      <Table rows={listedRows(trips, units)} words={2} />
    </>,
  );
}

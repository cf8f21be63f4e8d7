import { useEffect, useMemo, useState } from "preact/hooks";
import type { Alert } from "../../../classify/assessment.js";
import type { Playback } from "../../../monitor/events.js";
import { SummaryCard } from "../../../report/summary-card.js";
import { alertKey } from "../../../trip/identity.js";
import { momentAt } from "../../../trip/timeline.js";
import { addressOf, noteInAddress, route } from "../../../ui/router.js";
import type { Client } from "../../client.js";
import type { ScreenState } from "../../screen.js";
import { RouteMap, routeOf } from "../logbook/route-map.js";
import { AlertList } from "./alert-list.js";
import { Pictures } from "./pictures.js";
import { AFTER_RAISING, ALERT_WIDTH, Remarks, TracesCard } from "./traces-card.js";
import { Transport } from "./transport.js";
import { useViewport } from "./viewport.js";

/** Browsers limit how often a page may rewrite its URL. */
const ADDRESS_MILLISECONDS = 200;
/** A live trip's route is drawn anew after this many seconds. */
const ROUTE_SECONDS = 2;

/** The drive that is live or being replayed. A log of several trips shows one at a time. */
export function TripView({ client, screen }: { client: Client; screen: ScreenState }) {
  const { source, isLive, playback, timeline, trips, settings, summary } = screen;
  /** A moment that this page alone looks at: one of a live trip, or the one that a link names. */
  const [inspected, setInspected] = useState<number>();
  const [marked, setMarked] = useState<string>();
  const moment = Math.min(inspected ?? playback?.position ?? timeline.end, timeline.end);
  const at = Math.max(
    0,
    trips.findLastIndex(({ from }) => from <= moment),
  );
  const trip = isLive ? summary : trips[at];
  const from = trip && (at > 0 || isLive) ? trip.from : timeline.start;
  const until = trips[at + 1]?.from ?? Infinity;
  const bounds = [
    isLive ? timeline.start : from,
    trip && until < Infinity ? trip.from + trip.seconds : timeline.end,
  ] as const;
  const viewport = useViewport(bounds, isLive);
  const alerts = useMemo(() => {
    const own = screen.alerts.filter(({ raisedAt }) => (isLive && !trip) || (raisedAt >= from && raisedAt < until));
    return isLive ? own.reverse() : own;
  }, [screen.alerts, trip, until]);

  const fixes = useMemo(
    () => routeOf(timeline).filter(({ time }) => time >= bounds[0] && time <= bounds[1]),
    [timeline, at, Math.floor(timeline.end / ROUTE_SECONDS)],
  );

  async function control(change: Partial<Playback>): Promise<void> {
    // The page looks at the new place at once, so that moments still on their way do not draw it back.
    const position = change.position ?? inspected;
    setInspected(position);
    await client.send({ type: "control", ...change, position });
    setInspected((latest) => (latest === position ? undefined : latest));
  }
  const goTo = (position: number, playing?: boolean) =>
    playback ? control({ position, playing }) : setInspected(position);
  const pickAlert = (alert: Alert) => {
    setMarked(alertKey(alert));
    void goTo(alert.raisedAt + AFTER_RAISING, false);
    viewport.show(alert.raisedAt, ALERT_WIDTH);
  };

  useEffect(viewport.reset, [source, at]);
  useEffect(() => {
    const [left, right] = viewport.span;
    if (playback && (moment < left || moment > right)) viewport.show(moment + 0.4 * (right - left), right - left);
  }, [moment]);
  useEffect(() => {
    const { query } = route.value;
    const [named, alert, time] = [
      query.get("trip"),
      query.get("alert") ?? undefined,
      Number.parseFloat(query.get("t") ?? ""),
    ];
    // A trip that is not being played may be in the logbook.
    if (named && !trips.some(({ id }) => id === named)) location.replace(addressOf("logbook", { trip: named, alert }));
    setInspected(Number.isFinite(time) ? time : undefined);
    setMarked(alert);
  }, [route.value]);

  const isStill = inspected !== undefined || playback?.playing === false;
  const address = {
    trip: isLive ? undefined : trip?.id,
    alert: isStill ? marked : undefined,
    t: isStill ? moment.toFixed(2) : undefined,
  };
  useEffect(() => {
    const writing = setTimeout(() => noteInAddress("trip", address), ADDRESS_MILLISECONDS);
    return () => clearTimeout(writing);
  }, [JSON.stringify(address)]);

  if (!source)
    return (
      <main class="page">
        <p class="card">No drive is open. Drop a log onto this page, or look in the logbook.</p>
      </main>
    );
  const reset = () => {
    viewport.reset();
    setInspected(undefined);
  };
  return (
    <>
      {((summary && trip) || screen.remarks.length > 0) && (
        <aside class="page" aria-label="Summary">
          <Remarks remarks={screen.remarks} />
          {summary && trip && <SummaryCard summary={trip} units={settings} title={titleOfTrip(at, trips.length)} />}
        </aside>
      )}
      <main class="page trip">
        <TracesCard
          {...{ settings, timeline, viewport, moment }}
          onPick={goTo}
          reset={{ label: isLive ? "Now" : "All", onClick: reset }}
        >
          <h2 class="source">{source}</h2>
          {trips.length > 1 && (
            <select
              aria-label="Trip"
              value={at}
              onChange={({ currentTarget }) => goTo(trips[currentTarget.selectedIndex].from)}
            >
              {trips.map(({ from: key }, index) => (
                <option key={key} value={index}>
                  Trip {index + 1} of {trips.length}
                </option>
              ))}
            </select>
          )}
          {playback && (
            <Transport
              playback={{ ...playback, position: moment, playing: !isStill }}
              bounds={bounds}
              control={control}
            />
          )}
        </TracesCard>
        <AlertList alerts={alerts} settings={settings} marked={marked} onPick={pickAlert} />
        {fixes.length > 0 && (
          <div class="card route-card" key={`${source} ${at}`}>
            <RouteMap route={fixes} {...{ client, alerts, marked, moment }} onPick={goTo} onPickAlert={pickAlert} />
          </div>
        )}
        <Pictures
          screen={screen}
          present={timeline.length > 0 ? momentAt(timeline, timeline.indexAt(moment)) : undefined}
        />
      </main>
    </>
  );
}

export const titleOfTrip = (at: number, count: number) =>
  count > 1 ? `How trip ${at + 1} of ${count} went` : "How this drive went";

import { useEffect, useMemo, useState } from "preact/hooks";
import type { MonitorSettings } from "../../../monitor/events.js";
import { describeSettings } from "../../../monitor/preferences.js";
import { SummaryCard } from "../../../report/summary-card.js";
import { whenOf } from "../../../report/wording.js";
import { alertKey } from "../../../trip/identity.js";
import type { LoggedAlert, LoggedTrip } from "../../../trip/logbook.js";
import type { Timeline } from "../../../trip/timeline.js";
import { noteInAddress, route } from "../../../ui/router.js";
import { clockTime, localTime } from "../../../ui/words.js";
import type { LogbookClient } from "../../client.js";
import { AlertList } from "../trip/alert-list.js";
import { AFTER_RAISING, ALERT_WIDTH, Remarks, TracesCard } from "../trip/traces-card.js";
import { useViewport } from "../trip/viewport.js";
import type { Action } from "../use-action.js";
import { useAction, useLoaded } from "../use-action.js";
import { LimitForm } from "./limit-form.js";
import { fixAt, RouteMap, routeOf } from "./route-map.js";
import { ExcuseForm, TripActions } from "./trip-actions.js";

interface Props {
  id: string;
  client: LogbookClient;
  /** The settings in use now, whose units are shown. */
  present: MonitorSettings;
}

export function LoggedTripView({ id, client, present }: Props) {
  const action = useAction();
  const { value: trip, fault } = useLoaded(async () => (await client.logbook()).trip(id), [action.ended]);
  // Only a new judgement and the loss of the positions change the traces.
  const judgement = trip && JSON.stringify([trip.settings, trip.listed.isPrivate, trip.listed.seconds]);
  const traces = useLoaded(async () => (trip ? (await client.logbook()).traces(id) : undefined), [judgement]);
  if (!trip)
    return (
      <main class="page">
        {fault && (
          <p class="card message fault" role="alert">
            {fault}
          </p>
        )}
      </main>
    );

  const { listed, summary, remarks } = trip;
  const settings = { ...trip.settings, units: present.units };
  return (
    <main class="page logged">
      <SummaryCard
        summary={summary}
        units={present}
        title={[whenOf(listed), listed.driver, listed.vehicle].filter(Boolean).join(" · ")}
      >
        <p class="quiet message">
          {listed.file} · {describeSettings(settings)}
          {listed.isPrivate && " · Private"}
        </p>
      </SummaryCard>
      <Journey
        trip={{ ...trip, settings }}
        traces={traces.value}
        hasRoads={present.roadsPath !== undefined}
        client={client}
        action={action}
      />
      <Remarks remarks={traces.fault ? [`Its readings are gone: ${traces.fault}`] : remarks} />
      <TripActions trip={trip} client={client} action={action} present={present} />
    </main>
  );
}

/** The map, the alerts and the traces, with one moment among them. */
function Journey({
  trip,
  traces,
  hasRoads,
  client,
  action,
}: {
  trip: LoggedTrip;
  traces?: Timeline;
  hasRoads: boolean;
  client: LogbookClient;
  action: Action;
}) {
  const { listed, summary, alerts, settings } = trip;
  const [moment, setMoment] = useState(summary.from);
  const [marked, setMarked] = useState<string>();
  const viewport = useViewport([summary.from, summary.from + summary.seconds], false);
  const fixes = useMemo(() => (traces ? routeOf(traces) : []), [traces]);
  const timeOf = (seconds: number) =>
    listed.started ? localTime(new Date(listed.startedAt + 1000 * (seconds - summary.from)), true) : clockTime(seconds);
  const pickAlert = (alert: LoggedAlert) => {
    setMarked(alertKey(alert));
    setMoment(alert.raisedAt + AFTER_RAISING);
    viewport.show(alert.raisedAt, ALERT_WIDTH);
    noteInAddress("logbook", { trip: listed.id, alert: alertKey(alert) });
  };
  const pickOnMap = (time: number) => {
    const [from, to] = viewport.span;
    setMoment(time);
    if (time < from || time > to) viewport.show(time, to - from);
  };
  useEffect(() => {
    const named = alerts.find((alert) => alertKey(alert) === route.value.query.get("alert"));
    if (named) pickAlert(named);
  }, [route.value]);

  return (
    <div class="journey">
      {fixes.length > 0 && (
        <div class="card">
          <RouteMap route={fixes} {...{ client, alerts, marked, moment }} onPick={pickOnMap} onPickAlert={pickAlert} />
          {hasRoads && <LimitForm client={client} place={fixAt(fixes, moment)} units={settings.units} />}
        </div>
      )}
      <AlertList
        {...{ alerts, settings, marked, timeOf }}
        onPick={pickAlert}
        more={(alert) => <ExcuseForm alert={alert} client={client} onDone={() => action.run(async () => {})} />}
      />
      {traces && (
        <TracesCard
          {...{ settings, viewport, moment }}
          timeline={traces}
          onPick={setMoment}
          reset={{ label: "All", onClick: viewport.reset }}
        >
          <h2 class="source">At {timeOf(moment)}</h2>
        </TracesCard>
      )}
    </div>
  );
}

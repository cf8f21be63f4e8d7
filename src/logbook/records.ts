// A trip's stored rows, and what follows from them.

import type { Alert } from "../classify/assessment.js";
import { InputError } from "../drive/input-error.js";
import type { Model } from "../model/model.js";
import { summarise } from "../report/summarise.js";
import type { ListedTrip, LoggedAlert } from "../trip/logbook.js";
import { alertId } from "../trip/logbook.js";
import type { TripSummary } from "../trip/summary.js";
import { totalsOf } from "../trip/summary.js";
import type { Trip } from "../trip/trip.js";
import type { Details, Entry, Excuse, Transaction } from "./store.js";

export interface Stored {
  entry: Entry;
  details: Details;
}

/** What an entry has that does not follow from its trip's details. */
export type Filing = Pick<Entry, "recording" | "rows" | "fingerprint" | "startedAt" | "driver" | "isPrivate">;

export async function load(tables: Transaction, id: string): Promise<Stored> {
  const [entry, details] = [await tables.get("entries", id), await tables.get("details", id)];
  if (!entry || !details) throw new InputError(`the logbook has no trip ${JSON.stringify(id)}`);
  return { entry, details };
}

export async function save(tables: Transaction, filing: Filing, details: Details): Promise<Entry> {
  const { recording, rows, fingerprint, startedAt, driver, isPrivate } = filing;
  const summary = summaryOf(details);
  const { file, started, vehicle, fuel, co2Kg, alerts, losses } = summary;
  const entry: Entry = {
    ...{ id: details.id, file, started, vehicle, ...totalsOf(summary), driver, fuel, co2Kg, alerts, losses },
    ...{ startedAt, isPrivate, recording, rows, fingerprint, places: placesOf(details) },
  };
  await tables.put("entries", entry);
  await tables.put("details", details);
  return entry;
}

export const summaryOf = ({ id, judged, excusedSummary }: Details): TripSummary => ({
  ...(excusedSummary ?? judged),
  id,
});

export function listedOf({
  recording: _,
  rows: _rows,
  fingerprint: _fingerprint,
  places: _places,
  ...listed
}: ListedTrip & Partial<Entry>): ListedTrip {
  return listed;
}

/** Another judgement raises the same alert at a slightly different time. */
export function excuses(excuse: Excuse, alert: Alert): boolean {
  const overlap = excuse.raisedAt < (alert.clearedAt ?? 0) && alert.raisedAt < (excuse.clearedAt ?? 0);
  return excuse.kind === alert.kind && excuse.level === alert.level && (overlap || excuse.raisedAt === alert.raisedAt);
}

const excuseOf = (details: Pick<Details, "excuses">, alert: Alert) =>
  details.excuses.find((excuse) => excuses(excuse, alert));

export function alertsOf({ entry: { id, driver }, details }: Stored): LoggedAlert[] {
  return details.alerts.map((alert) => {
    const excuse = excuseOf(details, alert);
    return { ...alert, id: alertId(id, alert), trip: id, driver, excused: excuse !== undefined, note: excuse?.note };
  });
}

function placesOf(details: Details): Entry["places"] {
  return details.alerts.flatMap((alert) => {
    const { latitude, longitude, kind, level, raisedAt } = alert;
    const counts = latitude !== undefined && longitude !== undefined && !excuseOf(details, alert);
    return counts ? { latitude, longitude, kind, level, raisedAt } : [];
  });
}

/** Scores the safety again, without the excused alerts. All else stays as it was judged. */
export function rescored<Own extends Pick<Details, "judged" | "alerts" | "excuses">>(
  details: Own,
  trip: Trip,
  model: Model,
): Own & Pick<Details, "excusedSummary"> {
  const { judged } = details;
  const excused = details.alerts.filter((alert) => excuseOf(details, alert));
  if (excused.length === 0) return { ...details, excusedSummary: undefined };
  const alerts = details.alerts.filter((alert) => !excused.includes(alert));
  const anew = summarise({ ...trip, alerts, excused }, { id: judged.file }, model);
  const excusedSummary = {
    ...judged,
    scores: { ...judged.scores, safety: anew.scores.safety },
    losses: { ...judged.losses, safety: anew.losses.safety },
    safetyWithoutBends: anew.safetyWithoutBends,
    alerts: anew.alerts,
    coaching: anew.coaching,
    profile: anew.profile,
  };
  return { ...details, excusedSummary };
}

export const withoutPosition = <Own extends object>(alert: Own) => ({
  ...alert,
  latitude: undefined,
  longitude: undefined,
});

import { useState } from "preact/hooks";
import type { MonitorSettings } from "../../../monitor/events.js";
import { describeSettings } from "../../../monitor/preferences.js";
import type { ExportFormat, Logbook, LoggedAlert, LoggedTrip } from "../../../trip/logbook.js";
import { EXPORT_FORMATS } from "../../../trip/logbook.js";
import { download } from "../../../ui/download.js";
import { TextField } from "../../../ui/fields.js";
import { addressOf } from "../../../ui/router.js";
import type { LogbookClient } from "../../client.js";
import { ResultNote } from "../result-note.js";
import type { Action } from "../use-action.js";
import { useAction } from "../use-action.js";

interface Props {
  trip: LoggedTrip;
  client: LogbookClient;
  action: Action;
  present: MonitorSettings;
}

export function TripActions({ trip: { listed }, client, action, present }: Props) {
  const { id, driver = "", isPrivate } = listed;
  const change = (work: (logbook: Logbook) => Promise<void>) => action.run(async () => work(await client.logbook()));
  const save = (format: ExportFormat) =>
    change(async (logbook) => download(`${id}.${format}`, await logbook.exportTrip(id, format)));
  const askFirst = (label: string, question: string, work: () => unknown) => (
    <button type="button" disabled={action.isBusy} onClick={() => confirm(question) && work()}>
      {label}
    </button>
  );
  const remove = (logbook: Logbook) => logbook.delete(id).then(() => location.replace(addressOf("logbook")));
  return (
    <section class="card summary screen-only">
      <div class="form">
        <TextField
          label="Driver"
          value={driver}
          maxLength={200}
          onChange={(name) => change((logbook) => logbook.setDriver(id, name))}
        />
        {EXPORT_FORMATS.map((format) => (
          <button key={format} type="button" onClick={() => save(format)}>
            Export {format.toUpperCase()}
          </button>
        ))}
        {!client.isShared && (
          <>
            {askFirst("Judge anew", `Replace this trip's alerts and scores? ${describeSettings(present)}`, () =>
              action.run(() => client.send({ type: "judge-anew", trip: id })),
            )}
            {!isPrivate &&
              askFirst("Make private", "Remove this trip's positions for good?", () =>
                change((logbook) => logbook.makePrivate(id)),
              )}
            {askFirst("Delete", "Delete this trip and its readings for good?", () => change(remove))}
          </>
        )}
      </div>
      <ResultNote action={action} />
    </section>
  );
}

export function ExcuseForm({
  alert: { id, excused, note },
  client,
  onDone,
}: {
  alert: LoggedAlert;
  client: LogbookClient;
  onDone(): unknown;
}) {
  const [typed, setTyped] = useState("");
  const action = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    void action.run(async () => {
      await (await client.logbook()).excuse(id, excused ? null : typed);
      onDone();
    });
  };
  return (
    <form class="row excuse" onSubmit={submit}>
      {excused ? (
        <p class="message">Excused{note && `: ${note}`}</p>
      ) : (
        <input
          class="screen-only"
          aria-label="Note"
          placeholder="Why it was justified"
          maxLength={2000}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      <button type="submit" class="screen-only" disabled={action.isBusy}>
        {excused ? "Count it again" : "Excuse"}
      </button>
      <ResultNote action={action} />
    </form>
  );
}

import { render } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import "../../ui/theme.css";
import "../../ui/controls.css";
import { Summary } from "../../report/summary.js";
import { capitalise } from "../../ui/words.js";
import { useAddress, VIEWS } from "./address.js";
import { Connection } from "./connection.js";
import { useAlarm } from "./drive/alarm.js";
import { DriveView } from "./drive/drive-view.js";
import { usePhoneSensor } from "./drive/phone-sensor.js";
import { LevelShape, wordFor } from "./level.js";
import { useDroppedLogs } from "./modes/dropped-logs.js";
import { ModesView } from "./modes/modes-view.js";
import { TripView } from "./trip/trip-view.js";

function App() {
  const [, setChanges] = useState(0);
  const connection = useMemo(() => new Connection(() => setChanges((count) => count + 1)), []);
  const address = useAddress();
  const { view, moment } = address;
  const { state, status } = connection;
  // These outlive a change of view: a driver who looks at the trip is still warned.
  const alarm = useAlarm(status, state?.playback?.playing !== false);
  const phone = usePhoneSensor(connection);
  const dropped = useDroppedLogs(connection);

  useEffect(() => {
    if (state && moment !== undefined) void connection.send({ type: "control", position: moment, playing: false });
  }, [address, state !== undefined]);

  return (
    <div class={`app app-${view}`}>
      <header class="bar">
        <h1>modewatch</h1>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
              {capitalise(name)}
            </a>
          ))}
        </nav>
        {view !== "drive" && (
          <p class={`chip level-${status.level}`} data-level={status.level}>
            <LevelShape level={status.level} />
            {wordFor(status.level)}
            {status.advice && <span>{status.advice}</span>}
          </p>
        )}
      </header>
      {state?.rating && view !== "modes" && (
        <aside class="page" aria-label="Summary">
          <Summary rating={state.rating} units={state.units} title="How this drive went" />
        </aside>
      )}
      {view === "drive" && <DriveView connection={connection} alarm={alarm} phone={phone} />}
      {view === "trip" && state && <TripView connection={connection} state={state} />}
      {view === "modes" && state && <ModesView connection={connection} state={state} dropped={dropped} />}
    </div>
  );
}

render(<App />, document.body);

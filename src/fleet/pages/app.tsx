import { useEffect, useState } from "preact/hooks";
import { LogbookView } from "../../dashboard/pages/logbook/logbook-view.js";
import { DEFAULT_SETTINGS } from "../../monitor/preferences.js";
import { noteInAddress, route, viewAmong } from "../../ui/router.js";
import { mount, Shell } from "../../ui/shell.js";
import type { Live } from "../board/answers.js";
import { FLEET, usePolled } from "./asking.js";
import { CoachingView } from "./coaching-view.js";
import "./fleet.css";
import { Notice } from "./list.js";
import { LiveView } from "./live-view.js";

const VIEWS = ["live", "coaching", "logbook"] as const;
const POLL_MILLISECONDS = 1000;
const ROWS_AT_A_TIME = 50;
/** An index that is fewer events behind than this is only keeping up. */
const NOTABLY_BEHIND = 1000;

function App() {
  const view = viewAmong(VIEWS);
  const [search, setSearch] = useState(route.value.query.get("search") ?? "");
  useEffect(() => setSearch(route.value.query.get("search") ?? ""), [route.value]);
  const [most, setMost] = useState({ vehicles: ROWS_AT_A_TIME, alerts: ROWS_AT_A_TIME });
  const question = view === "live" ? { search, vehicles: `${most.vehicles}`, alerts: `${most.alerts}` } : undefined;
  const { value: live, fault } = usePolled<Live>(`live?${new URLSearchParams(question)}`, POLL_MILLISECONDS);
  const [units, setUnits] = useState(DEFAULT_SETTINGS.units);
  useEffect(() => live && setUnits(live.units), [live?.units]);

  const searchFor = (text: string) => {
    setSearch(text);
    noteInAddress(view, { ...Object.fromEntries(route.value.query), search: text || undefined });
  };
  const searchBox = view !== "logbook" && (
    <input
      type="search"
      aria-label="Search"
      placeholder="Vehicle or driver"
      value={search}
      onInput={(event) => searchFor(event.currentTarget.value)}
    />
  );
  const notices = [
    fault,
    live?.hasWorker === false &&
      "No worker is running, so nothing new is judged. Start “modewatch fleet worker”; it will catch up.",
    live &&
      live.behind > NOTABLY_BEHIND &&
      `Still reading the fleet's history, with ${live.behind.toLocaleString()} events to go.`,
  ].flatMap((words) => (words ? <Notice key={words}>{words}</Notice> : []));
  return (
    <Shell views={VIEWS} tools={searchBox}>
      {notices.length > 0 && <aside class="page notices">{notices}</aside>}
      {view === "logbook" ? (
        <LogbookView client={FLEET} screen={{ settings: { ...DEFAULT_SETTINGS, units }, ended: false }} />
      ) : (
        <main class="page">
          {view === "coaching" && <CoachingView search={search} units={{ units }} />}
          {view === "live" && live && (
            <LiveView
              live={live}
              mostAlerts={most.alerts}
              onMore={(list) => setMost({ ...most, [list]: 2 * most[list] })}
            />
          )}
        </main>
      )}
    </Shell>
  );
}

// So that the search can be noted in the address, and Back finds it.
if (!location.hash) history.replaceState(null, "", `#${VIEWS[0]}`);
mount("modewatch fleet", <App />);

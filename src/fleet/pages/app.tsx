import { useEffect, useState } from "preact/hooks";
import { mount, Shell } from "../../ui/shell.js";
import "./fleet.css";
import type { Overview, VehicleStatus } from "../board/board.js";
import { Lists, statusClass, statusName } from "./lists.js";

const POLL_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 3000;

/** Null while the server or its broker does not answer. */
function useOverview(search: string): Overview | null | undefined {
  const [overview, setOverview] = useState<Overview | null>();
  useEffect(() => {
    let isWanted = true;
    const poll = async () => {
      if (!isWanted) return;
      const fresh = await fetch(`overview?${new URLSearchParams({ search })}`, {
        signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
      })
        .then((response) => (response.ok ? response.json() : null))
        .catch(() => null);
      if (isWanted) setOverview(fresh);
      setTimeout(poll, POLL_MILLISECONDS);
    };
    void poll();
    return () => {
      isWanted = false;
    };
  }, [search]);
  return overview;
}

function App() {
  const [search, setSearch] = useState("");
  const overview = useOverview(search);
  const searchBox = (
    <input
      type="search"
      aria-label="Search"
      placeholder="Vehicle or driver"
      onInput={(event) => setSearch(event.currentTarget.value)}
    />
  );
  return (
    <Shell tools={searchBox}>
      <main class="page">
        {overview === null && (
          <p class="card level-no-data" role="alert">
            No data: the server or its broker does not answer.
          </p>
        )}
        {overview?.hasWorker === false && (
          <p class="card level-no-data" role="alert">
            No worker is running, so nothing new is judged. Start “modewatch fleet worker”; it will catch up.
          </p>
        )}
        {overview && (
          <dl class="counts">
            {(Object.entries(overview.counts) as [VehicleStatus, number][]).map(([status, count]) => (
              <div key={status} class={`card ${count > 0 ? statusClass(status) : ""}`}>
                <dt>{statusName(status)}</dt>
                <dd>{count.toLocaleString()}</dd>
              </div>
            ))}
          </dl>
        )}
        {overview && <Lists overview={overview} />}
      </main>
    </Shell>
  );
}

mount("modewatch fleet", <App />);

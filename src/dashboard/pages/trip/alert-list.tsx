import { useMemo, useState } from "preact/hooks";
import type { Alert } from "../../../classify/assessment.js";
import { explainAlert } from "../../../classify/explain.js";
import { capitalise, clockTime } from "../../../ui/words.js";
import type { Snapshot } from "../../protocol.js";

const keyOf = ({ raisedAt, kind, level }: Alert) => `${raisedAt} ${kind} ${level}`;

export function AlertList({
  state: { alerts, limits, units, isLive },
  onPick,
}: {
  state: Snapshot;
  onPick: { current(alert: Alert): void };
}) {
  const [opened, setOpened] = useState<string>();
  // The list can be long, and changes far less often than the page.
  const items = useMemo(
    () =>
      (isLive ? alerts.toReversed() : alerts).map((alert) => (
        <li key={keyOf(alert)}>
          <button
            type="button"
            aria-expanded={opened === keyOf(alert)}
            onClick={() => {
              setOpened(keyOf(alert));
              onPick.current(alert);
            }}
          >
            <time class="quiet">{clockTime(alert.raisedAt)}</time>
            <span class={`badge level-${alert.level}`}>{capitalise(alert.level)}</span>
            <span>
              {capitalise(alert.kind)} <span class="quiet">· {alert.advice}</span>
            </span>
          </button>
          {opened === keyOf(alert) && <p class="why">{explainAlert(alert, limits, units)}</p>}
        </li>
      )),
    [alerts, opened],
  );
  return (
    <section class="card alerts">
      <h2>Alerts{alerts.length > 0 && `: ${alerts.length}`}</h2>
      {alerts.length === 0 && <p class="quiet">{isLive ? "None so far." : "None."}</p>}
      <ol>{items}</ol>
    </section>
  );
}

import { useMemo, useState } from "preact/hooks";
import type { Alert } from "../../../classify/assessment.js";
import { explainAlert } from "../../../classify/explain.js";
import { alertKey } from "../../../trip/identity.js";
import { capitalise, clockTime } from "../../../ui/words.js";
import type { ScreenState } from "../../screen.js";

export function AlertList({ screen, onPick }: { screen: ScreenState; onPick: { current(alert: Alert): void } }) {
  const { alerts, settings, isLive } = screen;
  const [opened, setOpened] = useState<string>();
  // The list can be long, and changes far less often than the page.
  const items = useMemo(
    () =>
      (isLive ? alerts.toReversed() : alerts).map((alert) => (
        <li key={alertKey(alert)}>
          <button
            type="button"
            aria-expanded={opened === alertKey(alert)}
            onClick={() => {
              setOpened(alertKey(alert));
              onPick.current(alert);
            }}
          >
            <time class="quiet">{clockTime(alert.raisedAt)}</time>
            <span class={`badge level-${alert.level}`}>{capitalise(alert.level)}</span>
            <span>
              {capitalise(alert.kind)} <span class="quiet">· {alert.advice}</span>
            </span>
          </button>
          {opened === alertKey(alert) && <p class="why">{explainAlert(alert, settings.limits, settings.units)}</p>}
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

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Alert } from "../../../classify/assessment.js";
import { explainAlert } from "../../../classify/explain.js";
import type { Settings } from "../../../classify/setup.js";
import { alertKey } from "../../../trip/identity.js";
import { capitalise, clockTime } from "../../../ui/words.js";

interface Props<Own> {
  alerts: readonly Own[];
  settings: Settings;
  /** The key of the one that is open. */
  marked: string | undefined;
  onPick(alert: Own): void;
  timeOf?(seconds: number): string;
  /** What more to show of the open one. */
  more?(alert: Own): ComponentChildren;
}

export function AlertList<Own extends Alert & { excused?: boolean }>(props: Props<Own>) {
  const { alerts, settings, marked, timeOf = clockTime } = props;
  const latest = useRef(props);
  latest.current = props;
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    const open = list.current?.querySelector<HTMLElement>("li:has(.why)");
    if (!open || !list.current) return;
    // The list alone scrolls, and not the page around it.
    const { scrollTop, clientHeight } = list.current;
    list.current.scrollTop = Math.min(
      open.offsetTop,
      Math.max(scrollTop, open.offsetTop + open.offsetHeight - clientHeight),
    );
  }, [marked]);

  // The list can be long, and changes far less often than the page.
  const items = useMemo(
    () =>
      alerts.map((alert) => (
        <li key={alertKey(alert)}>
          <button type="button" aria-expanded={marked === alertKey(alert)} onClick={() => latest.current.onPick(alert)}>
            <time class="quiet">{timeOf(alert.raisedAt)}</time>
            <span class={alert.excused ? "badge" : `badge level-${alert.level}`}>
              {alert.excused ? "Excused" : capitalise(alert.level)}
            </span>
            <span>
              {alert.kind === "bend-ahead" ? "Road" : capitalise(alert.kind)}{" "}
              <span class="quiet">· {alert.advice}</span>
            </span>
          </button>
          {marked === alertKey(alert) && (
            <div class="why">
              <p>{explainAlert(alert, settings.limits, settings.units)}</p>
              {latest.current.more?.(alert)}
            </div>
          )}
        </li>
      )),
    [alerts, marked, settings.units],
  );
  return (
    <section class="card alerts" ref={list}>
      <h2>Alerts{alerts.length > 0 && `: ${alerts.length}`}</h2>
      {alerts.length === 0 && <p class="quiet">None.</p>}
      <ol>{items}</ol>
    </section>
  );
}

import type { Alert } from "../../classify/assessment.js";
import { capitalise, clockTime } from "../../ui/words.js";

export function AlertList({ alerts }: { alerts: Alert[] }) {
  return (
    <section class="card alerts">
      <h2>Alerts</h2>
      {alerts.length === 0 && <p class="quiet">None so far.</p>}
      <ol>
        {alerts.toReversed().map(({ raisedAt, level, kind, advice }) => (
          <li key={`${raisedAt} ${kind} ${level}`}>
            <time class="quiet">{clockTime(raisedAt)}</time>
            <span class={`badge level-${level}`}>{capitalise(level)}</span>
            <span>
              {capitalise(kind)} <span class="quiet">· {advice}</span>
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

import type { Mode, Model } from "../../../model/model.js";
import { riskiestAxis } from "../../../model/model.js";
import { percent } from "../../../ui/words.js";
import type { Client } from "../../client.js";
import type { ScreenState } from "../../screen.js";
import { DropZone } from "../files/drop-zone.js";
import type { DroppedLogs } from "../files/dropped-logs.js";
import { modeColours } from "../trip/mode-colours.js";
import { Clusters } from "./clusters.js";
import { ModeEditor } from "./mode-editor.js";
import "./modes.css";

export function ModesView({ client, screen, dropped }: { client: Client; screen: ScreenState; dropped: DroppedLogs }) {
  const { action, use } = dropped;
  const isBarred = action.isBusy || (screen.isLive && !screen.ended);
  const hasLogs = dropped.files.some(({ name }) => !/\.dbc$/i.test(name));
  const button = (label: string, onClick: () => unknown, isPossible: boolean) => (
    <button type="button" disabled={isBarred || !isPossible} onClick={onClick}>
      {label}
    </button>
  );
  return (
    <main class="page modes">
      <DropZone label="Choose logs" dropped={dropped}>
        {button("Learn from them", () => use("learn"), hasLogs)}
        {button("Replay", () => use("replay"), hasLogs)}
        {button("Add to the logbook", () => use("add"), hasLogs)}
      </DropZone>
      <ModeEditor client={client} settings={screen.settings} />
      <div class="beside">
        <Clusters model={screen.settings.model} units={screen.settings.units} />
        <Successions model={screen.settings.model} />
      </div>
    </main>
  );
}

const SHOWN_SUCCESSORS = 2;
const NOTABLE_RISK = 0.005;

function Successions({ model }: { model: Model }) {
  const colours = modeColours(model);
  const successorsOf = ({ rates }: Mode) => {
    const total = rates.reduce((sum, rate) => sum + rate);
    const next = rates.map((rate, to) => ({ to, share: rate / total })).filter(({ share }) => share > 0);
    return { stay: 1 / total, next: next.sort((a, b) => b.share - a.share) };
  };
  return (
    <section class="card successions">
      <h2>What each mode leads to</h2>
      <ul>
        {model.modes.map((mode) => {
          const { stay, next } = successorsOf(mode);
          const likeliest = next
            .slice(0, SHOWN_SUCCESSORS)
            .map(({ to, share }) => `${model.modes[to].name} ${percent(share)}`);
          return (
            <li key={mode.name}>
              <b>{mode.name}</b>{" "}
              <span class="quiet">
                {next.length > 0
                  ? `for ${Math.max(1, Math.round(stay))} s, then ${likeliest.join(", ")}`
                  : mode.inherited
                    ? "is inherited"
                    : "was never left"}
                {mode.risk >= NOTABLE_RISK && `; ${percent(mode.risk)} passed a limit, mostly by ${riskiestAxis(mode)}`}
              </span>
              <div class="stack">
                {next.map(({ to, share }) => (
                  <span key={to} title={model.modes[to].name} style={{ flexGrow: share, background: colours[to] }} />
                ))}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

import type { Mode, Model } from "../../../model/model.js";
import { riskiestAxis } from "../../../model/model.js";
import { FileButton } from "../../../ui/file-button.js";
import { percent } from "../../../ui/words.js";
import type { Client } from "../../client.js";
import type { ScreenState } from "../../screen.js";
import { modeColours } from "../trip/mode-colours.js";
import { Clusters } from "./clusters.js";
import type { DroppedLogs } from "./dropped-logs.js";
import { ModeEditor } from "./mode-editor.js";
import "./modes.css";
import { ResultNote } from "./result-note.js";

export function ModesView({ client, screen, dropped }: { client: Client; screen: ScreenState; dropped: DroppedLogs }) {
  return (
    <main class="page modes">
      {!screen.isLive && <DropZone dropped={dropped} />}
      <ModeEditor client={client} settings={screen.settings} />
      <div class="beside">
        <Clusters model={screen.settings.model} units={screen.settings.units} />
        <Successions model={screen.settings.model} />
      </div>
      {screen.isLive && (
        <p class="quiet">
          While a car is watched, logs cannot be replayed or learned from here. Start “modewatch replay” for that.
        </p>
      )}
    </main>
  );
}

function DropZone({ dropped: { files, isBusy, result, choose, use } }: { dropped: DroppedLogs }) {
  const logs = files.filter(({ name }) => !/\.dbc$/i.test(name));
  return (
    <section class="card drop" aria-busy={isBusy}>
      <div class="row">
        <FileButton label="Choose logs" takes="many" onFiles={choose} />
        <p class="message">
          {files.length === 0
            ? "or drop them anywhere on this page. CAN logs need their DBC file with them."
            : files.length > 3
              ? `${files.length} files`
              : files.map(({ name }) => name).join(", ")}
        </p>
        <button type="button" class="primary" disabled={isBusy || logs.length === 0} onClick={() => use("learn")}>
          Learn from them
        </button>
        <button type="button" disabled={isBusy || logs.length !== 1} onClick={() => use("replay")}>
          Replay
        </button>
      </div>
      <ResultNote result={isBusy ? { ok: true, messages: ["Working…"] } : result} />
    </section>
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

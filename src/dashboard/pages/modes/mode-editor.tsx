import { useEffect, useState } from "preact/hooks";
import { SEVERITY, VERDICTS, type Verdict } from "../../../drive/limits.js";
import { SPEED_UNITS } from "../../../drive/units.js";
import { formatModel, LONGEST_NAME, sharesOf } from "../../../model/model.js";
import type { MonitorSettings } from "../../../monitor/events.js";
import { download } from "../../../ui/download.js";
import { capitalise, percent } from "../../../ui/words.js";
import type { Client, CommandResult } from "../../client.js";
import { modeColours } from "../trip/mode-colours.js";
import { ResultNote } from "./result-note.js";

export function ModeEditor({ client, settings }: { client: Client; settings: MonitorSettings }) {
  const { model, modelPath, units } = settings;
  const saved = model.modes.map(({ name, verdict, advice = "" }) => ({ name, verdict, advice }));
  const [draft, setDraft] = useState<typeof saved>();
  const [result, setResult] = useState<CommandResult>();
  // A reconnection brings the same model again, and must not cost the user's edits.
  useEffect(() => setDraft(undefined), [JSON.stringify(saved)]);
  const edits = draft?.length === saved.length ? draft : saved;
  const [shares, colours] = [sharesOf(model), modeColours(model)];
  const change = (index: number, edit: Partial<(typeof saved)[number]>) =>
    setDraft(edits.with(index, { ...edits[index], ...edit }));

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    const twice = edits.find(
      ({ name }, index) => edits.findIndex((other) => other.name.trim() === name.trim()) < index,
    );
    setResult(
      twice
        ? { ok: false, messages: [`Two modes are called “${twice.name}”.`] }
        : await client.send({ type: "edit", modes: edits }),
    );
  }

  return (
    <form class="card editor" onSubmit={save}>
      <h2 class="message">What was learned{modelPath && ` · ${modelPath}`}</h2>
      <p class="quiet">A mode's risk is the share of its members that passed a grip limit within the next second.</p>
      <ul>
        {model.modes.map(({ name, typical, risk, learnedVerdict, inherited }, index) => (
          <li key={name}>
            <span class="swatch" style={{ background: colours[index] }} />
            <input
              aria-label={`Name of ${name}`}
              required
              pattern=".*\S.*"
              maxLength={LONGEST_NAME}
              value={edits[index].name}
              onInput={(event) => change(index, { name: event.currentTarget.value })}
            />
            <select
              aria-label={`Verdict on ${name}`}
              value={edits[index].verdict}
              onChange={(event) => change(index, { verdict: event.currentTarget.value as Verdict })}
            >
              {VERDICTS.map((verdict) => (
                <option key={verdict} value={verdict}>
                  {capitalise(verdict)}
                </option>
              ))}
            </select>
            <span class="quiet typical">
              {Math.round(typical.speed / SPEED_UNITS[units])} {units}
              {typical.throttle !== undefined && `, ${Math.round(typical.throttle)}% throttle`}
              {` · ${percent(risk)} risk`}
            </span>
            <span
              class="share"
              style={{ "--share": `${(100 * shares[index]) / Math.max(...shares)}%`, "--colour": colours[index] }}
            >
              {inherited && shares[index] === 0 ? "inherited" : `${percent(shares[index])} of the time`}
            </span>
            {SEVERITY[edits[index].verdict] > SEVERITY[learnedVerdict] && (
              <input
                class="own-advice"
                aria-label={`Advice in ${name}`}
                placeholder="What to tell the driver, in a few words"
                maxLength={LONGEST_NAME}
                value={edits[index].advice}
                onInput={(event) => change(index, { advice: event.currentTarget.value })}
              />
            )}
          </li>
        ))}
      </ul>
      <div class="row">
        <button type="submit" class="primary" disabled={JSON.stringify(edits) === JSON.stringify(saved)}>
          Save
        </button>
        <button type="button" onClick={() => download("model.json", formatModel(model))}>
          Download the model
        </button>
        <ResultNote result={result} />
      </div>
    </form>
  );
}

import { signal } from "@preact/signals";
import { SEVERITY, VERDICTS, type Verdict } from "../../../drive/limits.js";
import { SPEED_UNITS } from "../../../drive/units.js";
import { formatModel, LONGEST_NAME, sharesOf } from "../../../model/model.js";
import type { MonitorSettings } from "../../../monitor/events.js";
import { modelNameOf } from "../../../monitor/preferences.js";
import { download } from "../../../ui/download.js";
import { capitalise, percent } from "../../../ui/words.js";
import type { Client, ModeEdit } from "../../client.js";
import { ResultNote } from "../result-note.js";
import { modeColours } from "../trip/mode-colours.js";
import { useAction } from "../use-action.js";

/** Unsaved edits, and the saved ones that they change. They outlast a look at another view, and a reconnection. */
const draft = signal<{ of: string; edits: Required<ModeEdit>[] } | undefined>(undefined);

export function ModeEditor({ client, settings }: { client: Client; settings: MonitorSettings }) {
  const { model, modelPath = modelNameOf(settings), units } = settings;
  const saved = model.modes.map(({ name, verdict, advice = "" }) => ({ name, verdict, advice }));
  const saving = useAction();
  const edits = draft.value?.of === JSON.stringify(saved) ? draft.value.edits : saved;
  const [shares, colours] = [sharesOf(model), modeColours(model)];
  const change = (index: number, edit: Partial<ModeEdit>) => {
    draft.value = { of: JSON.stringify(saved), edits: edits.with(index, { ...edits[index], ...edit }) };
  };

  function checked(): ModeEdit[] {
    const names = edits.map(({ name }) => name.trim());
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (twice !== undefined) throw new Error(`Two modes are called “${twice}”.`);
    if (names.includes("")) throw new Error("Each mode needs a name.");
    return edits.map(({ verdict, advice }, index) => ({
      name: names[index],
      verdict,
      advice: advice.trim() || undefined,
    }));
  }
  const save = (event: Event) => {
    event.preventDefault();
    void saving.run(async () => client.send({ type: "edit", modes: checked() }));
  };
  const downloadEdited = async () => {
    const modes = checked().map((edit, index) => ({ ...model.modes[index], ...edit }));
    download("model.json", formatModel({ ...model, modes }));
  };

  return (
    <form class="card editor" onSubmit={save}>
      <h2 class="message">What was learned · {modelPath}</h2>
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
              {typical.throttle !== undefined && `, ${Math.min(100, Math.round(typical.throttle))}% throttle`}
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
        <button type="button" onClick={() => saving.run(downloadEdited)}>
          Download the model
        </button>
        <ResultNote action={saving} />
      </div>
    </form>
  );
}

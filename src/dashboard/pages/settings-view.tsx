import type { ComponentChildren } from "preact";
import { LIMIT_PRESETS } from "../../drive/limits.js";
import { FUEL_UNITS, fuelUnitOf, SPEED_UNITS } from "../../drive/units.js";
import { formatModel } from "../../model/model.js";
import type { MonitorSettings } from "../../monitor/events.js";
import type { LimitPreset, Preferences } from "../../monitor/preferences.js";
import { modelNameOf, presetOf } from "../../monitor/preferences.js";
import { download } from "../../ui/download.js";
import { numberIn, Select, TextField } from "../../ui/fields.js";
import { FileButton } from "../../ui/file-button.js";
import { baseName } from "../../ui/words.js";
import type { Client, Command } from "../client.js";
import { muted, speaks } from "./drive/alarm.js";
import { tileSource } from "./logbook/map.js";
import { ResultNote } from "./result-note.js";
import { useAction } from "./use-action.js";

const LIMIT_TITLES = { dry: "Dry road", wet: "Wet road", snow: "Snow", van: "Van", truck: "Truck" } satisfies Record<
  LimitPreset,
  string
>;
const SOUNDS = { voice: "Voice", tone: "Tone only", off: "Off" };
const keysOf = <Table extends object>(table: Table) => Object.keys(table) as (keyof Table & string)[];

/** Each choice is in force at once, and is kept. `children` are further cards. */
export function SettingsView({
  client,
  settings,
  children,
}: {
  client: Client;
  settings: MonitorSettings;
  children?: ComponentChildren;
}) {
  const { limits, units, driver = "" } = settings;
  const action = useAction();
  const choose = (preferences: Preferences) => action.run(() => client.send({ type: "choose", preferences }));
  const chooseTopSpeed = (text: string) =>
    action.run(async () => {
      const speed = numberIn(text, "the top speed");
      if (speed !== undefined && !(speed >= 1 && speed <= 500)) throw new Error("the top speed must be from 1 to 500");
      return client.send({
        type: "choose",
        preferences: { topSpeed: speed === undefined ? null : speed * SPEED_UNITS[units] },
      });
    });
  const chooseSound = (sound: keyof typeof SOUNDS) => {
    muted.value = sound === "off" ? "yes" : "no";
    speaks.value = sound === "tone" ? "no" : "yes";
  };
  const chooseTiles = (address: string) =>
    action.run(async () => {
      const isValid = /^(https?:\/\/([^{}]|\{[xyzs]\})+)?$/.test(address.trim());
      if (!isValid) throw new Error("a tile source is an address with {z}, {x} and {y} in it");
      tileSource.value = address.trim();
    });

  return (
    <main class="page settings">
      <section class="card summary">
        <h2>Settings</h2>
        <div class="form">
          <TextField
            label="Driver"
            value={driver}
            maxLength={200}
            onChange={(name) => choose({ driver: name.trim() })}
          />
          <Select
            label="Limits"
            value={presetOf(limits) ?? "dry"}
            options={keysOf(LIMIT_PRESETS)}
            titles={LIMIT_TITLES}
            onChange={(preset) => choose({ limits: preset })}
          />
          <Select
            label="Units"
            value={units}
            options={keysOf(SPEED_UNITS)}
            onChange={(unit) => choose({ units: unit })}
          />
          <TextField
            label={`Top speed, ${units}`}
            inputMode="numeric"
            placeholder="none"
            value={limits.topSpeed ? `${Math.round(limits.topSpeed / SPEED_UNITS[units])}` : ""}
            onChange={chooseTopSpeed}
          />
          <Select
            label="Fuel use"
            value={fuelUnitOf(settings)}
            options={keysOf(FUEL_UNITS)}
            onChange={(fuelUnit) => choose({ fuelUnit })}
          />
          <Select
            label="Sound"
            value={muted.value === "yes" ? "off" : speaks.value === "yes" ? "voice" : "tone"}
            options={keysOf(SOUNDS)}
            titles={SOUNDS}
            onChange={chooseSound}
          />
          <TextField label="Map tiles" placeholder="none" value={tileSource.value} onChange={chooseTiles} />
        </div>
        <ResultNote action={action} />
      </section>
      <ModelCard client={client} settings={settings} />
      <RoadsCard client={client} settings={settings} />
      {children}
    </main>
  );
}

function ModelCard({ client, settings }: { client: Client; settings: MonitorSettings }) {
  const { model, modelPath, driver } = settings;
  const action = useAction();
  const send = (command: Command) => action.run(() => client.send(command));
  return (
    <section class="card summary">
      <h2>Model: {modelNameOf(settings)}</h2>
      <div class="row">
        <button
          type="button"
          disabled={action.isBusy}
          onClick={() => send({ type: "learn-trips", filter: { driver } })}
        >
          Learn from my trips
        </button>
        <button type="button" onClick={() => download("model.json", formatModel(model))}>
          Export the model
        </button>
        <FileButton label="Import a model" onFiles={(files) => send({ type: "model", files })} />
        {modelPath !== undefined && (
          <button
            type="button"
            onClick={() =>
              confirm("Go back to the built-in model?") && send({ type: "choose", preferences: { modelPath: null } })
            }
          >
            Use the built-in one
          </button>
        )}
      </div>
      <ResultNote action={action} />
    </section>
  );
}

function RoadsCard({ client, settings: { roadsPath } }: { client: Client; settings: MonitorSettings }) {
  const action = useAction();
  const send = (command: Command) => action.run(() => client.send(command));
  return (
    <section class="card summary">
      <h2>Roads: {roadsPath ? baseName(roadsPath) : "from your trips"}</h2>
      <p class="quiet">
        Bends are learned from your trips. A file made by “modewatch roads” adds other roads, and speed limits.
      </p>
      <div class="row">
        <FileButton label="Import roads" onFiles={(files) => send({ type: "roads", files })} />
        {roadsPath && (
          <button type="button" onClick={() => send({ type: "choose", preferences: { roadsPath: null } })}>
            Stop using the file
          </button>
        )}
      </div>
      <ResultNote action={action} />
    </section>
  );
}

import type { Position } from "../../../drive/track.js";
import type { SpeedUnit } from "../../../drive/units.js";
import { SPEED_UNITS } from "../../../drive/units.js";
import { HIGHEST_CORRECTION } from "../../../roads/roads.js";
import { numberIn, TextField } from "../../../ui/fields.js";
import type { LogbookClient } from "../../client.js";
import { ResultNote } from "../result-note.js";
import { useAction } from "../use-action.js";

/** Corrects the map's speed limit at a place. */
export function LimitForm({ client, place, units }: { client: LogbookClient; place: Position; units: SpeedUnit }) {
  const action = useAction();
  const correct = (text: string) =>
    action.run(async () => {
      const limit = numberIn(text, "the speed limit");
      if (limit === undefined) return undefined;
      if (!(limit >= 0 && limit <= HIGHEST_CORRECTION))
        throw new Error(`a speed limit is from 1 to ${HIGHEST_CORRECTION}, or 0 for none`);
      const { latitude, longitude } = place;
      return client.send({ type: "correct", latitude, longitude, limit: limit * SPEED_UNITS[units] });
    });
  return (
    <div class="form screen-only">
      <TextField
        label={`Limit at the dot, ${units}`}
        inputMode="numeric"
        placeholder="0 for none"
        value=""
        onChange={correct}
      />
      <ResultNote action={action} />
    </div>
  );
}

import type { Channel } from "../../../drive/channels.js";
import { CHANNELS } from "../../../drive/channels.js";
import type { Mapping } from "../../../ingest/lexicon/mapping.js";
import { unitsOf } from "../../../ingest/lexicon/units.js";
import { Select } from "../../../ui/fields.js";
import { capitalise } from "../../../ui/words.js";
import type { DroppedLogs } from "./dropped-logs.js";

const PICKED: readonly Channel[] = ["time", "speed", "throttle", "steering", "latitude", "longitude"];

/** Lets the user say which column is which, for a log that could not be read. */
export function ColumnPicker({
  columns,
  dropped: { mappings, setMappings, use },
}: {
  columns: string[];
  dropped: DroppedLogs;
}) {
  const pick = (mapping: Mapping) =>
    setMappings(
      [...mappings.filter(({ channel }) => channel !== mapping.channel), mapping].filter(({ source }) => source),
    );
  return (
    <div class="form">
      {PICKED.map((channel) => {
        const { source = "", unit = "" } = mappings.find((own) => own.channel === channel) ?? {};
        const title = capitalise(CHANNELS[channel].title);
        return (
          <>
            <Select
              label={`${title} column`}
              value={source}
              options={["", ...columns]}
              titles={{ "": "Find it" }}
              onChange={(chosen) => pick({ channel, source: chosen })}
            />
            {source && (
              <Select
                label={`${title} unit`}
                value={unit}
                options={["", ...unitsOf(channel)]}
                titles={{ "": "As stated" }}
                onChange={(chosen) => pick({ channel, source, unit: chosen || undefined })}
              />
            )}
          </>
        );
      })}
      <button type="button" class="primary" disabled={mappings.length === 0} onClick={() => use()}>
        Try again
      </button>
    </div>
  );
}

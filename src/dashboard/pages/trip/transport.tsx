import type { Playback } from "../../../monitor/events.js";
import { clockTime } from "../../../ui/words.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 64];

interface Props {
  playback: Playback;
  /** The seconds of the trip in view. */
  bounds: readonly [number, number];
  control(change: Partial<Playback>): void;
}

export function Transport({ playback: { position, playing, speed }, bounds: [start, duration], control }: Props) {
  return (
    <>
      <button type="button" class="primary play" onClick={() => control({ playing: !playing })}>
        {playing ? "Pause" : "Play"}
      </button>
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={clockTime(position)}
        min={Math.ceil(start)}
        max={Math.ceil(duration)}
        value={position}
        onInput={(event) => control({ position: event.currentTarget.valueAsNumber })}
      />
      <output aria-live="off">
        {clockTime(Math.min(position, duration))} / {clockTime(duration)}
      </output>
      <select
        aria-label="Replay speed"
        value={speed}
        onChange={(event) => control({ speed: Number(event.currentTarget.value) })}
      >
        {[...new Set([...SPEEDS, speed])].map((factor) => (
          <option key={factor} value={factor}>
            {factor}×
          </option>
        ))}
      </select>
    </>
  );
}

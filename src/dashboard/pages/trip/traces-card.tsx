import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Settings } from "../../../classify/setup.js";
import type { Timeline } from "../../../trip/timeline.js";
import { withoutFlags } from "../../without-flags.js";
import { modeColours } from "./mode-colours.js";
import { Strips } from "./strips.js";
import "./trip.css";
import type { Viewport } from "./viewport.js";

/** The seconds that are shown around an alert. */
export const ALERT_WIDTH = 30;
/** Times of alerts are rounded, and the moment that is shown must not fall just before one. */
export const AFTER_RAISING = 0.05;

interface Props {
  settings: Settings;
  timeline: Timeline;
  viewport: Viewport;
  moment: number;
  onPick(moment: number): void;
  reset: { label: string; onClick(): void };
  /** The row above the traces. */
  children: ComponentChildren;
}

export function TracesCard({ settings: { model, units }, timeline, viewport, moment, onPick, reset, children }: Props) {
  const colours = useMemo(() => modeColours(model), [model]);
  const moves = [
    ["Earlier", "‹", () => viewport.pan(-0.3)],
    ["Later", "›", () => viewport.pan(0.3)],
    ["Zoom out", "−", () => viewport.zoom(2)],
    ["Zoom in", "+", () => viewport.zoom(0.5)],
  ] as const;
  return (
    <section class="card timeline">
      <div class="row">{children}</div>
      <Strips timeline={timeline} units={units} viewport={viewport} colours={colours} moment={moment} onPick={onPick} />
      <div class="row">
        <ul class="legend">
          {model.modes.map(({ name }, mode) => (
            <li key={name}>
              <span class="swatch" style={{ background: colours[mode] }} />
              {name}
            </li>
          ))}
        </ul>
        <div class="row screen-only">
          {moves.map(([label, sign, move]) => (
            <button key={label} type="button" aria-label={label} onClick={move}>
              {sign}
            </button>
          ))}
          <button type="button" onClick={reset.onClick}>
            {reset.label}
          </button>
        </div>
      </div>
    </section>
  );
}

/** What was odd about a log. */
export function Remarks({ remarks }: { remarks: readonly string[] }) {
  return (
    <>
      {remarks.map((remark) => (
        <p key={remark} class="blind-spot">
          {withoutFlags(remark)}
        </p>
      ))}
    </>
  );
}

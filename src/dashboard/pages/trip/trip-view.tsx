import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Alert } from "../../../classify/assessment.js";
import type { Playback } from "../../../monitor/events.js";
import { momentAt } from "../../../trip/timeline.js";
import { noteInAddress } from "../../../ui/router.js";
import type { Client } from "../../client.js";
import type { ScreenState } from "../../screen.js";
import { AlertList } from "./alert-list.js";
import { modeColours } from "./mode-colours.js";
import { Pictures } from "./pictures.js";
import { Strips } from "./strips.js";
import { Transport } from "./transport.js";
import "./trip.css";
import { useViewport } from "./viewport.js";

const ALERT_WIDTH = 30;
/** Browsers limit how often a page may rewrite its URL. */
const ADDRESS_MILLISECONDS = 400;

export function TripView({ client, screen }: { client: Client; screen: ScreenState }) {
  const { source, isLive, playback, timeline } = screen;
  const { model } = screen.settings;
  const viewport = useViewport(timeline, isLive);
  const colours = useMemo(() => modeColours(model), [model]);
  /** A live trip cannot be sought, but a moment of it can be looked at. */
  const [inspected, setInspected] = useState<number>();
  const moment = Math.min(playback?.position ?? inspected ?? timeline.end, timeline.end);
  const control = (change: Partial<Playback>) => void client.send({ type: "control", ...change });
  const goTo = (position: number, playing?: boolean) =>
    playback ? control({ position, playing }) : setInspected(position);

  /** Until the server has paused at a picked alert, the moments still on their way must not draw the view back. */
  const isPausing = useRef(false);
  isPausing.current &&= playback?.playing === true;
  const pickAlert = useRef<(alert: Alert) => void>(() => {});
  pickAlert.current = ({ raisedAt }) => {
    // Times of alerts are rounded, and the moment must not fall just before.
    goTo(raisedAt + 0.05, false);
    isPausing.current = true;
    viewport.show(raisedAt, ALERT_WIDTH);
  };

  useEffect(viewport.reset, [source]);
  useEffect(() => {
    const [from, to] = viewport.span;
    if (playback && !isPausing.current && (moment < from || moment > to))
      viewport.show(moment + 0.4 * (to - from), to - from);
  }, [moment]);
  useMomentInAddress(playback?.position);

  if (!source)
    return (
      <main class="page">
        <p class="card">No drive is open. Drop a log onto this page.</p>
      </main>
    );
  return (
    <main class="page trip">
      <section class="card timeline">
        <div class="row">
          <h2 class="source">{source}</h2>
          {playback && <Transport playback={playback} duration={timeline.end} control={control} />}
        </div>
        <Strips screen={screen} viewport={viewport} colours={colours} moment={moment} onPick={goTo} />
        <div class="row">
          <ul class="legend">
            {model.modes.map(({ name }, mode) => (
              <li key={name}>
                <span class="swatch" style={{ background: colours[mode] }} />
                {name}
              </li>
            ))}
          </ul>
          <div class="row">
            <button type="button" aria-label="Earlier" onClick={() => viewport.pan(-0.3)}>
              ‹
            </button>
            <button type="button" aria-label="Later" onClick={() => viewport.pan(0.3)}>
              ›
            </button>
            <button type="button" aria-label="Zoom out" onClick={() => viewport.zoom(2)}>
              −
            </button>
            <button type="button" aria-label="Zoom in" onClick={() => viewport.zoom(0.5)}>
              +
            </button>
            <button
              type="button"
              onClick={() => {
                viewport.reset();
                setInspected(undefined);
              }}
            >
              {isLive ? "Now" : "All"}
            </button>
          </div>
        </div>
      </section>
      <AlertList screen={screen} onPick={pickAlert} />
      <Pictures
        screen={screen}
        colours={colours}
        present={timeline.length > 0 ? momentAt(timeline, timeline.indexAt(moment)) : undefined}
      />
    </main>
  );
}

function useMomentInAddress(position: number | undefined): void {
  const latest = useRef(position);
  latest.current = position;
  useEffect(() => {
    let written: number | undefined;
    const writing = setInterval(() => {
      if (latest.current !== undefined && latest.current !== written)
        noteInAddress("trip", { t: latest.current.toFixed(1) });
      written = latest.current;
    }, ADDRESS_MILLISECONDS);
    return () => clearInterval(writing);
  }, []);
}

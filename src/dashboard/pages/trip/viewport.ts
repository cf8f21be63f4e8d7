import { useState } from "preact/hooks";
import { clamp } from "../../../drive/units.js";

const [NARROWEST, LIVE_WIDTH] = [4, 90];

/** Which seconds of the trip are in view. */
export interface Viewport {
  span: readonly [number, number];
  /** By a share of the width. */
  pan(share: number): void;
  /** About the point at a share of the width. */
  zoom(factor: number, share?: number): void;
  show(moment: number, width: number): void;
  /** Back to the whole of a replay, or the latest of a live trip. */
  reset(): void;
}

/** It keeps within `bounds`. */
export function useViewport([start, last]: readonly [number, number], isLive: boolean): Viewport {
  const [chosen, setChosen] = useState<readonly [number, number]>();
  const end = Math.max(last, start + (isLive ? LIVE_WIDTH : NARROWEST));
  const usual = [isLive ? end - LIVE_WIDTH : start, end] as const;
  const within = (from: number, wanted: number) => {
    const width = clamp(wanted, NARROWEST, end - start);
    const left = clamp(from, start, end - width);
    return [left, left + width] as const;
  };
  const change = (next: (from: number, width: number) => readonly [number, number]) =>
    setChosen(([from, to] = usual) => next(from, to - from));

  return {
    span: chosen ? within(chosen[0], chosen[1] - chosen[0]) : usual,
    pan: (share) => change((from, width) => within(from + share * width, width)),
    zoom: (factor, share = 0.5) =>
      change((from, width) => {
        const next = clamp(width * factor, NARROWEST, end - start);
        return within(from + share * (width - next), next);
      }),
    show: (moment, width) => setChosen(within(moment - width / 2, width)),
    reset: () => setChosen(undefined),
  };
}

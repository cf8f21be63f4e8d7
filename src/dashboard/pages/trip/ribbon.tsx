import { useEffect, useRef } from "preact/hooks";
import type { Timeline } from "../../../trip/timeline.js";
import { forEachRun } from "./decimate.js";

const WIDTH = 1200;

interface Props {
  timeline: Timeline;
  span: readonly [number, number];
  colours: string[];
}

/** The modes along the trip. Where a pixel covers many moments, the gravest one shows. */
export function Ribbon({ timeline, span, colours }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    const [times, mode, level] = [timeline.column("time"), timeline.column("mode"), timeline.column("level")];
    const xOf = (time: number) => Math.round((WIDTH * (time - span[0])) / (span[1] - span[0]));
    pen.clearRect(0, 0, WIDTH, 1);
    forEachRun(timeline, span, WIDTH, (start, end) => {
      let shown = start;
      for (let row = start + 1; row < end; row++)
        if (level[row] >= level[shown] && mode[row] > mode[shown]) shown = row;
      if (Number.isNaN(mode[shown])) return;
      const until = Number.isNaN(mode[end - 1]) ? end - 1 : Math.min(end, timeline.length - 1);
      pen.fillStyle = colours[mode[shown]];
      pen.fillRect(xOf(times[start]), 0, Math.max(1, xOf(times[until]) - xOf(times[start])), 1);
    });
  }, [timeline, timeline.end, span[0], span[1], colours]);
  return (
    <canvas class="ribbon" ref={canvas} width={WIDTH} height={1} role="img" aria-label="The modes along the trip" />
  );
}
